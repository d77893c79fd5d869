//! The loop of a game: edit the cells, step them, and draw what has changed.
//!
//! `cargo run --example game_loop`

use lifeplane::{Board, Pattern, Rect, Universe};

fn main() -> lifeplane::Result<()> {
    let mut universe = Universe::default();
    universe.place(&Pattern::named("acorn")?, (16, 6))?;
    let (window, mut screen) = (Rect::new((0, 0), 40, 16)?, Board::default());

    for frame in 0..30 {
        if frame == 10 {
            // The player drops a glider.
            universe.place(&Pattern::named("glider")?, (0, 0))?;
        }
        let changes = universe.step()?;
        let (born, died) = (changes.born().population(), changes.died().population());
        universe.snapshot_into(window, 1, &mut screen)?;
        println!(
            "generation {}: {born} born, {died} died\n{screen}",
            universe.generation()
        );
    }
    Ok(())
}
