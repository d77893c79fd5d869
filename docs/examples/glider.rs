//! Runs a glider for a billion generations, and prints the window in which it then lies.
//!
//! `cargo run --example glider`

use lifeplane::{Pattern, Rect, Universe};

fn main() -> lifeplane::Result<()> {
    let mut universe = Universe::new(&Pattern::named("glider")?)?;
    universe.advance(1_000_000_000)?;

    // A glider moves one cell right and one cell down in four generations.
    let window = Rect::new((249_999_999, 249_999_999), 5, 5)?;
    println!("{}", universe.snapshot(window)?);
    Ok(())
}
