//! Runs in WebAssembly, where there are no threads, no mapped memory and only the host's clock.
//! `.ci/other-targets` builds it. The populations are published ones.

use lifeplane::{Board, Edges, Engine, Pattern, Rule, Stack, Stepper, Universe};

fn population(name: &str, engine: Engine, generations: u64) -> u128 {
    let mut universe = Universe::new(&Pattern::named(name).unwrap()).unwrap();
    universe.set_engine(engine).unwrap();
    universe.set_threads(4);
    universe.advance(generations).unwrap();
    universe.population()
}

/// Each kind of circuit, under each of the kernel's callers, against `sparse`.
fn the_vectors_agree_with_sparse() {
    let rules = [
        "B3/S23",
        "B36/S23",
        "B3678/S34678",
        "B3/S2-i34q",
        "B357/S1358",
        "B3-q6i/S23-a",
        "B2-a/S12",
        "B2/S34H",
        "B026/S1",
    ];
    for (rule, seed) in rules.into_iter().zip(0..) {
        let rule: Rule = rule.parse().unwrap();
        let soup =
            Pattern::from_board(&Board::random(150, 130, 0.4, seed).unwrap()).with_rule(rule);
        let after = |engine: Engine, generations: u64| {
            let mut universe = Universe::new(&soup).unwrap();
            universe.set_engine(engine).unwrap();
            universe.advance(generations).unwrap();
            universe.to_pattern()
        };
        for generations in [1, 3, 37] {
            let expected = after(Engine::Sparse, generations);
            assert_eq!(after(Engine::Tiles, generations), expected);
            assert_eq!(after(Engine::HashLife, generations), expected);
        }
        for (width, edges) in [(7, Edges::Dead), (64, Edges::Wrap), (131, Edges::Wrap)] {
            let boards = (0..9).map(|n| Board::random(width, 20, 0.4, seed + n).unwrap());
            let mut stepper = Stepper::new(
                Stack::from_boards(&Vec::from_iter(boards)).unwrap(),
                rule,
                edges,
            );
            let dense = stepper.after(11).unwrap();
            stepper.set_engine(Engine::Sparse);
            assert_eq!(dense, stepper.after(11).unwrap());
        }
    }
    // The analysis begins in the soup grid.
    let analysis = Pattern::named("r-pentomino")
        .unwrap()
        .analyze(10_000)
        .unwrap();
    assert_eq!(
        (analysis.lifespan(), analysis.population()),
        (Some(1103), 116)
    );
}

fn main() {
    the_vectors_agree_with_sparse();
    for engine in [
        Engine::Auto,
        Engine::Sparse,
        Engine::Tiles,
        Engine::HashLife,
    ] {
        assert_eq!(population("r-pentomino", engine, 1103), 116);
        assert_eq!(population("acorn", engine, 5206), 633);
    }
    assert_eq!(
        population("gosper-glider-gun", Engine::Auto, 10u64.pow(12)),
        166_666_666_713
    );

    // So many busy tiles would go to threads and to mapped memory. Each is an R-pentomino's.
    let (pentomino, mut field) = (Pattern::named("r-pentomino").unwrap(), Universe::default());
    field.set_engine(Engine::Tiles).unwrap();
    field.set_threads(4);
    for index in 0..900 {
        field
            .place(&pentomino, (index % 30 * 1000, index / 30 * 1000))
            .unwrap();
    }
    field.advance(1103).unwrap();
    assert_eq!(field.population(), 900 * 116);
}
