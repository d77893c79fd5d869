//! Runs in WebAssembly, where there are no threads, no mapped memory and only the host's clock.
//! `.ci/other-targets` builds it. The populations are published ones.

use lifeplane::{Engine, Pattern, Universe};

fn population(name: &str, engine: Engine, generations: u64) -> u128 {
    let mut universe = Universe::new(&Pattern::named(name).unwrap()).unwrap();
    universe.set_engine(engine).unwrap();
    universe.set_threads(4);
    universe.advance(generations).unwrap();
    universe.population()
}

fn main() {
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
