//! Starts and proofs that there are none, against brute force.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use fastrand::Rng;
use lifeplane::{Board, Edges, ErrorKind, Pattern, Reversal, Reverser, Rule, Start, Target};

use crate::support::*;

fn reverse(reverser: Reverser, pattern: &Pattern, generations: u64) -> Start {
    let stop = Target::of_pattern(pattern, generations).unwrap();
    reverser.run(&[stop], go_on).unwrap().remove(0)
}

fn any_rule(rng: &mut Rng) -> Rule {
    let digits = |rng: &mut Rng| String::from_iter(('0'..='8').filter(|_| rng.u8(..3) == 0));
    let rule = match rng.u8(..4) {
        0 => rng
            .choice(["B2-a/S12", "B2/S34H", "B13/S012V", "B3/S2-i34q"])
            .unwrap()
            .into(),
        _ => format!("B{}/S{}", digits(rng), digits(rng)),
    };
    rule.parse().unwrap()
}

#[test]
fn a_board_has_a_start_just_if_brute_force_finds_one() {
    let mut rng = Rng::with_seed(1);
    for round in 0..24 {
        let (width, height) = [(3, 3), (4, 2), (1, 6), (2, 2)][round % 4];
        let (rule, generations) = (any_rule(&mut rng), rng.u64(1..=4));
        let edges = rng.choice([Edges::Dead, Edges::Wrap]).unwrap();
        let board = |bits: u32| {
            let cells = Vec::from_iter((0..width * height).map(|n| (bits >> n & 1) as u8));
            Board::from_bytes(width, height, cells).unwrap()
        };
        let all = Vec::from_iter((0..1 << (width * height)).map(board));
        let later = |board: &Board| board.advanced(generations, rule, edges).unwrap().to_rows();
        let reached = BTreeSet::from_iter(all.iter().map(later));
        let some = rng.choose_multiple(&all, 48);
        let stop = |board: &&Board| Target::of_board(board, rule, edges, generations).unwrap();
        let starts = Reverser::new().run(&Vec::from_iter(some.iter().map(stop)), go_on);
        for (board, start) in some.into_iter().zip(starts.unwrap()) {
            let expected = match reached.contains(&board.to_rows()) {
                true => (Reversal::Found, Some(board.to_rows())),
                false => (Reversal::None, None),
            };
            assert_eq!(
                (start.result(), start.board().map(later)),
                expected,
                "{rule} {edges:?}"
            );
        }
    }
}

#[test]
fn within_a_margin_none_is_what_brute_force_finds() {
    let square = |bits: u32| {
        Cells::from_iter(
            (0..9)
                .filter(|n| bits >> n & 1 == 1)
                .map(|n| (n % 3, n / 3)),
        )
    };
    let reached = BTreeSet::from_iter((0..512).map(|bits| naive(&square(bits), &[3], &[2, 3], 2)));
    let fills_the_square = |cells: &Cells| bounds(cells) == bounds(&square(511));
    let mut found = 0;
    for stop in (0..512).map(square).filter(fills_the_square) {
        let start = reverse(Reverser::new().with_margin(0), &pattern(&stop, "Life"), 2);
        let expected = if reached.contains(&stop) {
            Reversal::Found
        } else {
            Reversal::None
        };
        assert_eq!(start.result(), expected, "{stop:?}");
        found += usize::from(reached.contains(&stop));
    }
    assert!(found > 0);
}

#[test]
fn what_a_soup_becomes_has_a_start_on_the_plane_and_on_any_grid() {
    let mut rng = Rng::with_seed(2);
    for rule in [
        "B3/S23",
        "B36/S23",
        "B017/S1",
        "B0123478/S01234678",
        "B3/S23:K9*,9",
        "B3/S23:S9",
        "B3/S23:T9+2,9",
    ] {
        for generations in 1..=2 {
            let soup = pattern(&soup(&mut rng, (-3, -3), 6, 6), rule);
            let stop = soup.advanced(generations + rng.u64(..2)).unwrap();
            let start = reverse(Reverser::new(), &stop, generations);
            assert_eq!(
                start.pattern().unwrap().advanced(generations).unwrap(),
                stop,
                "{rule}"
            );
        }
    }
}

#[test]
fn a_pattern_that_nothing_leads_to_is_a_garden_of_eden() {
    // Under this rule a live cell was alone, so no two of them ever touch.
    let pair = pattern(&Cells::from([(0, 0), (1, 0)]), "B/S0");
    for generations in [1, 3] {
        assert_eq!(
            reverse(Reverser::new(), &pair, generations).result(),
            Reversal::GardenOfEden
        );
    }
}

#[test]
fn a_stop_whose_parents_are_all_endless_stays_undecided() {
    // Each cell is the parity of its four neighbours, and the corners of a finite parent give more than one cell.
    let cell = pattern(&Cells::from([(0, 0)]), "B13/S13V");
    assert_eq!(
        reverse(Reverser::new().with_effort(3000), &cell, 1).result(),
        Reversal::Undecided
    );
}

#[test]
fn far_objects_and_far_pasts_cost_little_and_a_vast_stop_is_refused() {
    let pentomino = Pattern::named("r-pentomino").unwrap();
    let apart = together(&[(&pentomino, (0, 0)), (&pentomino, (1 << 50, 1 << 40))]);
    assert_eq!(
        reverse(Reverser::new(), &apart, 2).result(),
        Reversal::Found
    );
    let glider = Pattern::named("glider").unwrap();
    assert_eq!(
        reverse(Reverser::new(), &glider, 1 << 40).result(),
        Reversal::Found
    );
    let block = Board::from_rows(&[[1, 1, 0], [1, 1, 0]]).unwrap();
    let still = Target::of_board(&block, Rule::default(), Edges::Dead, 1 << 40).unwrap();
    assert_eq!(
        Reverser::new().run(&[still], go_on).unwrap()[0].board(),
        Some(&block)
    );
    let vast = Pattern::named("gosper-glider-gun")
        .unwrap()
        .advanced(1 << 40)
        .unwrap();
    let error = Reverser::new().predecessor(&vast, 1, go_on).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::TooLarge);
}

#[test]
fn threads_change_nothing_and_a_stopped_search_keeps_what_it_has() {
    let stop = |seed| {
        let board = Board::random(12, 12, 0.4, seed).unwrap();
        let later = board.advanced(6, Rule::default(), Edges::Wrap).unwrap();
        Target::of_board(&later, Rule::default(), Edges::Wrap, 1 + seed % 3).unwrap()
    };
    let (stops, reverser) = (
        Vec::from_iter((0..9).map(stop)),
        Reverser::new().with_effort(2000),
    );
    let [alone, shared] =
        [1, 3].map(|threads| reverser.with_threads(threads).run(&stops, go_on).unwrap());
    assert_eq!(alone, shared);
    let after_two = |now: lifeplane::Progress| match now.generation() {
        ..2 => ControlFlow::Continue(()),
        _ => ControlFlow::Break(()),
    };
    let stopped = reverser.with_threads(1).run(&stops, after_two).unwrap();
    assert_eq!(
        (&stopped[..2], stopped[8].result()),
        (&alone[..2], Reversal::Stopped)
    );
}
