//! The judge, on naive solutions with known mistakes.

use std::collections::{HashMap, HashSet};

use lifeplane::{Edges, Judge, Reply, Report, Rule};
use serde_json::{from_str, to_string};

type Cell = (i64, i64);

fn step(live: &[Cell]) -> Vec<Cell> {
    let (mut counts, live): (HashMap<Cell, u8>, HashSet<_>) =
        (HashMap::new(), live.iter().collect());
    for (x, y) in &live {
        for n in (0..9).filter(|&n| n != 4) {
            *counts.entry((x + n % 3 - 1, y + n / 3 - 1)).or_default() += 1;
        }
    }
    counts.retain(|cell, count| *count == 3 || (*count == 2 && live.contains(cell)));
    counts.into_keys().collect()
}

/// The solution hangs where `answer` gives nothing, and the answers in its buffer are then lost.
fn judge(mut answer: impl FnMut(Vec<Cell>) -> Option<Vec<Cell>>) -> Report {
    let judge = Judge::new(Rule::default(), Edges::Infinite, 7).unwrap();
    let solve = |cases: &[String]| {
        let line =
            |case: &String| Some(to_string(&answer(from_str(case).unwrap())?).unwrap() + "\n");
        let output: Option<String> = cases.iter().map(line).collect();
        Ok(output.map_or(Reply::Hang("It hangs.".into()), Reply::Output))
    };
    judge.run(solve).unwrap()
}

fn case(report: &Report) -> String {
    let text = report.to_string();
    text.lines()
        .find_map(|line| line.strip_prefix("case "))
        .unwrap()
        .trim()
        .to_owned()
}

#[test]
fn a_right_solution_meets_every_neighbourhood_and_far_cells() {
    let (mut blocks, mut furthest) = (HashSet::new(), 0);
    let report = judge(|cells| {
        let bit =
            |&(x, y): &Cell| ((1..4).contains(&x) && (1..4).contains(&y)).then(|| 1 << (3 * y + x));
        blocks.insert(cells.iter().filter_map(bit).sum::<u32>());
        furthest = cells.iter().map(|cell| cell.0).fold(furthest, i64::min);
        Some(step(&cells))
    });
    assert!(report.wrong().is_empty() && blocks.len() == 512 && furthest < -1 << 32);
}

#[test]
fn a_failure_shrinks_until_nothing_more_can_go() {
    let narrow = |cell: Cell| (cell.0 as i32 as i64, cell.1);
    let report = judge(|cells| Some(step(&cells).into_iter().map(narrow).collect()));
    assert!(
        case(&report).matches('(').count() == 3 && case(&report).contains("21474836"),
        "{report}"
    );

    let is_wide = |cells: &[Cell]| cells.iter().any(|a| cells.iter().any(|b| a.0 - b.0 > 1000));
    let report = judge(|cells| (!is_wide(&cells)).then(|| step(&cells)));
    assert!(case(&report).matches('(').count() == 2 && case(&report).contains("(1001, "));
    assert!(report.to_string().ends_with("It hangs."));
}

#[test]
fn a_solution_that_keeps_state_is_told_so() {
    let judge = Judge::new(Rule::default(), Edges::Infinite, 0).unwrap();
    let first_only = |cases: &[String]| {
        Ok(Reply::Output(
            to_string(&step(&from_str::<Vec<Cell>>(&cases[0]).unwrap())).unwrap(),
        ))
    };
    let text = judge.run(first_only).unwrap().to_string();
    assert!(
        text.contains("1 line for 2 cases") && text.contains("no other"),
        "{text}"
    );
}
