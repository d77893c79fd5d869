//! Questions about a whole stack: its frames at any times, their populations, and its fates.

use std::collections::HashMap;
use std::ops::ControlFlow;

use fastrand::Rng;
use lifeplane::{
    Analyzer, Board, Edges, Engine, ErrorKind, Film, Form, Kind, Pattern, Progress, Recorder, Rect,
    Rule, Stack, Stepper, Times, Universe,
};

use crate::stacks::{EDGES, RULES, naive, random_boards, rule, stepper};

fn go_on(_: Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// Counts, widths and heights on both sides of a word, a vector, a band of rows and a group of boards.
const SHAPES: [(usize, usize, usize); 14] = [
    (1, 1, 1),
    (3, 63, 2),
    (2, 64, 3),
    (2, 65, 1),
    (15, 32, 5),
    (17, 32, 4),
    (1, 511, 3),
    (1, 513, 2),
    (2, 7, 63),
    (2, 4, 64),
    (1, 4, 65),
    (1, 3, 131),
    (130, 33, 2),
    (600, 3, 3),
];

fn differences(a: &Board, b: &Board) -> u64 {
    let pairs = a.as_bytes().iter().zip(b.as_bytes());
    pairs.filter(|(a, b)| a != b).count() as u64
}

#[test]
fn frames_populations_and_damage_are_the_naive_ones_at_any_times() {
    let mut rng = Rng::with_seed(1);
    for (number, (count, width, height)) in SHAPES.into_iter().enumerate() {
        for (edges, counts) in EDGES.into_iter().zip(RULES.iter().cycle().skip(number)) {
            let [boards, others] = [(); 2].map(|()| random_boards(&mut rng, count, width, height));
            let [ours, theirs] = [&boards, &others].map(|boards| {
                Vec::from_iter(boards.iter().map(|board| naive(board, *counts, edges, 7)))
            });
            let each: Vec<u64> = (0..count).map(|_| rng.u64(0..8)).collect();
            let every = Times::with_stride(7, Some(3));
            let against = Stack::from_boards(&others).unwrap();
            let mut stepper = stepper(&boards, rule(*counts), edges);
            for (times, listed, engine) in [
                (every, Some(&[0, 3, 6, 7][..]), Engine::Auto),
                (Times::At(&[5, 0, 5, 2]), Some(&[5, 0, 5, 2]), Engine::Auto),
                (Times::PerBoard(&each), None, Engine::Auto),
                (Times::PerBoard(&each), None, Engine::Tiles),
            ] {
                stepper.set_engine(engine);
                let mut frames = Vec::from_iter(stepper.frames(times, go_on).unwrap().boards());
                let alive = stepper.populations(times, None, go_on).unwrap();
                let damage = stepper.populations(times, Some(&against), go_on).unwrap();
                frames.reverse();
                for board in 0..count {
                    let times = listed.unwrap_or(&each[board..=board]);
                    for (frame, &time) in times.iter().enumerate() {
                        let [wanted, other] = [&ours, &theirs].map(|it| &it[board][time as usize]);
                        let case = format!("{count}×{width}×{height} {counts:?} {edges} {engine}");
                        assert_eq!(frames.pop().as_ref(), Some(wanted), "{case}");
                        assert_eq!(
                            alive.get(frame, board),
                            wanted.population() as u64,
                            "{case}"
                        );
                        assert_eq!(
                            damage.get(frame, board),
                            differences(wanted, other),
                            "{case}"
                        );
                    }
                }
                assert!(frames.is_empty());
            }
        }
    }
}

#[test]
fn a_window_shows_what_a_larger_board_would() {
    let mut rng = Rng::with_seed(2);
    for counts in RULES.into_iter().cycle().take(30) {
        const PAD: usize = 30;
        let (boards, generations) = (random_boards(&mut rng, 3, 9, 6), rng.usize(0..12));
        let (x, y) = (rng.i64(-20..10), rng.i64(-20..10));
        let (width, height) = (rng.usize(1..26), rng.usize(1..26));
        let part = |board: &Board, (x, y): (i64, i64), (width, height): (usize, usize)| {
            let get = |n: usize| {
                board.get(
                    (x + (n % width) as i64) as usize,
                    (y + (n / width) as i64) as usize,
                )
            };
            let cells: Vec<u8> = (0..width * height).map(|n| get(n).into()).collect();
            Board::from_bytes(width, height, cells).unwrap()
        };
        let pad = PAD as i64;
        let later = |board: &Board| {
            let wide = part(board, (-pad, -pad), (9 + 2 * PAD, 6 + 2 * PAD));
            let frames = naive(&wide, counts, Edges::Infinite, generations);
            part(&frames[generations], (x + pad, y + pad), (width, height))
        };
        let wanted: Vec<Board> = boards.iter().map(later).collect();
        let mut stepper = stepper(&boards, rule(counts), Edges::Infinite);
        let window = Rect::new((x, y), width as u64, height as u64).unwrap();
        stepper.set_window(window).unwrap();
        for engine in [Engine::Auto, Engine::Tiles] {
            stepper.set_engine(engine);
            let times = Times::After(generations as u64);
            assert_eq!(
                Vec::from_iter(stepper.frames(times, go_on).unwrap().boards()),
                wanted
            );
            let counts = stepper.populations(times, None, go_on).unwrap();
            assert!((0..3).all(|n| counts.get(0, n) == wanted[n].population() as u64));
        }
    }
}

#[test]
fn statistics_are_those_of_each_frame_as_a_pattern() {
    let mut rng = Rng::with_seed(3);
    for (count, width, height) in SHAPES {
        let sparse = |_| Board::random(width, height, rng.f64().powi(3), rng.u64(..)).unwrap();
        let stepper = stepper(
            &Vec::from_iter((0..count).map(sparse)),
            Rule::default(),
            Edges::Wrap,
        );
        let (times, film) = (Times::with_stride(3, Some(1)), stepper.film(3, 1).unwrap());
        for form in [Form::Stats, Form::StatsJson] {
            let plan = Film::new(film.len() as u64 - 1, 1).unwrap();
            let (mut recorder, mut text) = (Recorder::new(Vec::new(), form, plan), Vec::new());
            for index in 0..film.len() {
                let document = stepper.to_document(&film, index, index as u64 % 4).unwrap();
                recorder
                    .write(&Universe::new(document.pattern()).unwrap())
                    .unwrap();
            }
            stepper.write_stats(times, form, &mut text, go_on).unwrap();
            assert_eq!(
                String::from_utf8(text),
                String::from_utf8(recorder.finish().unwrap())
            );
        }
    }
}

const LIMIT: u64 = 300;

/// The lifespan, the period and the population then, by keeping every state.
fn naive_fate(board: &Board, counts: (&str, &str), edges: Edges) -> Option<(u64, u64, u128)> {
    let (mut seen, mut now) = (HashMap::new(), board.clone());
    for time in 0..=2 * LIMIT {
        if let Some(first) = seen.insert(now.as_bytes().to_vec(), time) {
            let is_in_time = first.max(time - first) <= LIMIT;
            return is_in_time.then(|| (first, time - first, now.population() as u128));
        }
        now = naive(&now, counts, edges, 1).remove(1);
    }
    None
}

#[test]
fn fates_are_those_of_a_search_that_keeps_every_state() {
    let mut rng = Rng::with_seed(4);
    let shapes = [
        (1, 1, 1),
        (700, 3, 3),
        (150, 8, 8),
        (20, 13, 11),
        (9, 65, 4),
        (3, 130, 3),
    ];
    let b0 = [(300, 4, 3, RULES[3]), (300, 3, 4, RULES[4])];
    let life = shapes.map(|(count, width, height)| (count, width, height, RULES[0]));
    for (count, width, height, counts) in life.into_iter().chain(b0) {
        for edges in [Edges::Dead, Edges::Wrap] {
            let boards = random_boards(&mut rng, count, width, height);
            let fates = stepper(&boards, rule(counts), edges)
                .fates(LIMIT, go_on)
                .unwrap();
            assert_eq!(fates.boards().len(), count);
            for (board, fate) in boards.iter().zip(fates.boards()) {
                let found = fate.lifespan.zip(fate.period);
                assert_eq!(
                    found.map(|(lifespan, period)| (lifespan, period, fate.population)),
                    naive_fate(board, counts, edges),
                    "{counts:?} {edges}\n{board}"
                );
            }
        }
    }
}

#[test]
fn a_period_far_longer_than_the_lifespan_is_found_too() {
    // A glider crosses a torus of 13 by 11 in 4 × 13 × 11 generations.
    let mut board = Board::new(13, 11).unwrap();
    for (x, y) in [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2), (8, 6)] {
        board.set(x, y, true).unwrap();
    }
    let fates = stepper(&[board], Rule::default(), Edges::Wrap)
        .fates(600, go_on)
        .unwrap();
    let fate = fates.boards()[0];
    assert_eq!(
        (fate.lifespan, fate.period, fate.population),
        (Some(1), Some(572), 5)
    );
}

#[test]
fn a_board_is_decided_just_if_it_settles_in_time() {
    let boards = random_boards(&mut Rng::with_seed(5), 200, 10, 10);
    let stepper = stepper(&boards, Rule::default(), Edges::Dead);
    let all = stepper.fates(10_000, go_on).unwrap();
    for limit in [0, 1, 31, 32, 33, 50] {
        let (early, then) = (
            stepper.fates(limit, go_on).unwrap(),
            stepper.after(limit).unwrap(),
        );
        for ((fate, truth), board) in early.boards().iter().zip(all.boards()).zip(then.boards()) {
            if truth.lifespan.unwrap() <= limit {
                assert_eq!(fate, truth);
            } else {
                assert_eq!(
                    (fate.kind, fate.lifespan, fate.period),
                    (Kind::Undecided, None, None)
                );
                assert_eq!(fate.population, board.population() as u128);
            }
        }
    }
}

#[test]
fn each_verdict_is_that_on_the_board_alone() {
    let boards = random_boards(&mut Rng::with_seed(6), 60, 6, 4);
    for (edges, grid) in [
        (Edges::Infinite, ""),
        (Edges::Dead, ":P6,4"),
        (Edges::Wrap, ":T6,4"),
    ] {
        let rule: Rule = format!("B3/S23{grid}").parse().unwrap();
        let (stepper, mut verdicts) = (stepper(&boards, rule, edges), Vec::new());
        let take = |analysis| {
            verdicts.push(analysis);
            Ok(())
        };
        stepper.analyze(&Analyzer::new(), take, go_on).unwrap();
        let (fates, mut objects) = (stepper.fates(1_000_000, go_on).unwrap(), 0);
        assert_eq!(verdicts.len(), boards.len());
        for ((board, verdict), fate) in boards.iter().zip(&verdicts).zip(fates.boards()) {
            let centred = Pattern::from_board(board).translated(-3, -2).unwrap();
            let alone = centred.with_rule(rule).analyze(1_000_000).unwrap();
            let facts = |it: &lifeplane::Analysis| (it.kind(), it.lifespan(), it.population());
            assert_eq!(
                (facts(verdict), verdict.period()),
                (facts(&alone), alone.period())
            );
            assert_eq!(
                (verdict.census(), verdict.traits()),
                (alone.census(), alone.traits())
            );
            assert_eq!((fate.kind, fate.lifespan, fate.population), facts(&alone));
            objects += alone.census().iter().map(|(_, count)| count).sum::<u64>();
        }
        assert_eq!(
            fates.census().iter().map(|(_, count)| count).sum::<u64>(),
            objects
        );
    }
}

#[test]
fn frames_that_are_not_kept_pass_no_limit_and_a_stop_is_heeded() {
    let boards = random_boards(&mut Rng::with_seed(7), 4, 512, 512);
    let stepper = stepper(&boards, "B34/S34".parse().unwrap(), Edges::Wrap);
    let (times, stop) = (Times::with_stride(1_000_000, Some(1)), |_| {
        ControlFlow::Break(())
    });
    let faults = [
        stepper.frames(times, stop).map(drop),
        stepper.populations(times, None, stop).map(drop),
        stepper.write_stats(times, Form::Stats, Vec::new(), stop),
        stepper.fates(u64::MAX, stop).map(drop),
    ];
    let [first, rest @ ..] = faults.map(|fault| fault.unwrap_err().kind());
    assert_eq!(
        (first, rest),
        (ErrorKind::TooLarge, [ErrorKind::Cancelled; 3])
    );
}

#[test]
fn what_does_not_fit_the_stack_is_refused() {
    let boards = random_boards(&mut Rng::with_seed(8), 3, 4, 4);
    let mut bounded = stepper(&boards, Rule::default(), Edges::Dead);
    let fewer = Stack::from_boards(&boards[..2]).unwrap();
    let unbounded_b0 = Stepper::new(fewer.clone(), rule(RULES[3]), Edges::Infinite);
    for (fault, cause) in [
        (
            bounded.frames(Times::PerBoard(&[1, 2]), go_on).map(drop),
            "3 boards",
        ),
        (
            bounded
                .populations(Times::After(1), Some(&fewer), go_on)
                .map(drop),
            "[2, 4, 4]",
        ),
        (
            bounded.populations_into(Times::After(1), None, &mut [0; 2], go_on),
            "wrong length",
        ),
        (
            bounded.set_window(Rect::new((0, 0), 1, 1).unwrap()),
            "infinite edges",
        ),
        (unbounded_b0.fates(10, go_on).map(drop), "background"),
    ] {
        assert!(fault.unwrap_err().to_string().contains(cause), "{cause}");
    }
    let lone = bounded.populations(Times::After(2), Some(&(&boards[1]).into()), go_on);
    assert_eq!(lone.unwrap().get(0, 1), 0);
}
