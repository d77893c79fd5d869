//! However many threads share the sweeps of `tiles`, the cells are those of another engine.

use fastrand::Rng;
use lifeplane::Engine;

use crate::support::*;

/// Thousands of small soups, a tile or two each, which burn out at different times, and a dense one.
fn uneven_scene(rng: &mut Rng) -> Cells {
    let mut cells = soup(rng, (-1700, -1700), 300, 200);
    for n in 0..2500 {
        let side = rng.i64(4..9);
        cells.extend(soup(
            rng,
            (n % 50 * 61 - 1500, n / 50 * 59 - 1480),
            side,
            side,
        ));
    }
    cells
}

#[test]
fn any_number_of_threads_gives_the_same_cells() {
    let scene = uneven_scene(&mut Rng::with_seed(1));
    for rule in ["B3/S23", "B36/S23", "B3/S2-i34q"] {
        let pattern = pattern(&scene, rule);
        let expected = cells(run(&pattern, Engine::HashLife, 107).cells());
        for threads in [1, 2, 3, 7, 16, 64] {
            let mut universe = universe(&pattern, Engine::Tiles);
            universe.set_threads(threads);
            // Threads join in once an advance has shown how many tiles are awake.
            for generations in [4, 3, 60, 40] {
                universe.advance(generations).unwrap();
            }
            assert!(cells(universe.cells()) == expected, "{rule} on {threads}");
        }
    }
}

#[test]
fn threads_share_a_bounded_grid() {
    let scene = soup(&mut Rng::with_seed(2), (-4000, -40), 8000, 80);
    for rule in ["B36/S23:T8000,90", "B36/S23:P8000,90"] {
        let pattern = pattern(&scene, rule);
        let [one, many] = [1, 16].map(|threads| {
            let mut universe = universe(&pattern, Engine::Tiles);
            universe.set_threads(threads);
            universe.advance(4).unwrap();
            universe.advance(21).unwrap();
            cells(universe.cells())
        });
        assert!(one == many && !one.is_empty(), "{rule}");
    }
}
