//! `--to summary`: a state as people like to see it.

use std::io::{self, IsTerminal, Write};

use lifeplane::{Rect, Universe};

use super::glyphs::Glyphs;
use crate::cli::args::numbers::grouped;

/// The rows that the figures and the next prompt take.
const OTHER_ROWS: u16 = 9;

fn describe(rect: Rect) -> String {
    let (width, height) = (grouped(rect.width()), grouped(rect.height()));
    format!("{width} × {height} at {}", rect.top_left())
}

pub fn write(
    universe: &Universe,
    window: Option<Rect>,
    out: &mut dyn Write,
) -> lifeplane::Result<()> {
    let bounds = universe.bounds();
    writeln!(out, "rule        {}", universe.rule())?;
    writeln!(out, "generation  {}", grouped(universe.generation()))?;
    writeln!(out, "population  {}", grouped(universe.population()))?;
    writeln!(
        out,
        "bounds      {}",
        bounds.map_or("none: no cell is alive".to_owned(), describe)
    )?;
    if let Some(window) = window {
        writeln!(out, "window      {}", describe(window))?;
    }
    let Some(shown) = window.or(bounds) else {
        return Ok(());
    };

    let terminal = io::stdout()
        .is_terminal()
        .then(crossterm::terminal::size)
        .and_then(Result::ok);
    let (columns, rows) = terminal
        .filter(|&(columns, rows)| columns > 0 && rows > 0)
        .unwrap_or((80, 33));
    let (glyphs, zoom) = Glyphs::fitting(
        (shown.width(), shown.height()),
        columns,
        rows.saturating_sub(OTHER_ROWS).max(4),
    );
    if zoom > 1 {
        writeln!(out, "each dot    {0} × {0} cells", grouped(zoom))?;
    }
    writeln!(out)?;
    for line in glyphs.lines(&universe.snapshot_zoomed(shown, zoom)?) {
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}
