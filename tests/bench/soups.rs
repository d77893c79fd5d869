//! The soup search against apgsearch's method on lifelib.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::time::Instant;

use lifeplane::{Haul, Search};

use crate::{LIFE, ROUNDS, build_lifelib, median};

const SOUPS: u64 = 40_000;

/// The soups in a second, and the output.
fn time(command: &mut Command) -> (f64, String) {
    let started = Instant::now();
    let output = command.output().expect("the program starts");
    let speed = SOUPS as f64 / started.elapsed().as_secs_f64();
    assert!(output.status.success(), "{command:?}");
    (speed, String::from_utf8_lossy(&output.stdout).into_owned())
}

fn search(seed: &str, threads: u8) -> (f64, String) {
    let arguments = format!("search --seed {seed} --count {SOUPS} --threads {threads} --json");
    time(Command::new(env!("CARGO_BIN_EXE_lifeplane")).args(arguments.split(' ')))
}

/// Our count less the peer's, where they differ. The peer guesses when a soup has settled, and
/// counts the debris of one that grows.
fn differences<'a>(ours: &'a Haul, theirs: &'a str) -> BTreeMap<&'a str, i64> {
    let finds = ours.census().into_iter();
    let mut counts: BTreeMap<_, _> = finds
        .map(|find| (find.apgcode(), find.count() as i64))
        .collect();
    for (apgcode, count) in theirs.lines().filter_map(|line| line.split_once(' ')) {
        *counts.entry(apgcode).or_default() -= count.parse::<i64>().expect("a count");
    }
    counts.retain(|_, difference| *difference != 0);
    counts
}

pub fn race(scratch: &Path) {
    let peer = build_lifelib("lifelib_census", LIFE, scratch);
    println!(
        "\nsoups a second\n\n| Seed | Peer | One thread | All cores | Differences |\n|---|--:|--:|--:|---|"
    );
    let (mut ratios, mut gains) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let seed = Search::random_seed();
        let ((one, haul), (all, same_haul)) = (search(&seed, 1), search(&seed, 0));
        assert_eq!(haul, same_haul, "the hauls of {seed}");
        gains.push(all / one);
        let Some(peer) = &peer else {
            println!("| {seed} | | {one:.0} | {all:.0} | |");
            continue;
        };
        let (theirs, census) = time(Command::new(peer).args([&seed, &SOUPS.to_string()]));
        let haul: Haul = haul.parse().expect("a haul");
        let differences = differences(&haul, &census);
        println!("| {seed} | {theirs:.0} | {one:.0} | {all:.0} | {differences:?} |");
        ratios.push(one / theirs);
    }
    println!("\nAll cores: {:.2} times one thread", median(gains));
    if !ratios.is_empty() {
        println!("One thread: {:.2} times the peer", median(ratios));
    }
}
