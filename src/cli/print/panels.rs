//! Blocks of text side by side, as many as the terminal has room for.

use std::io::{self, IsTerminal, Write};

use lifeplane::Document;

use super::glyphs::Glyphs;
use crate::cli::args::numbers::grouped;
use crate::cli::failure::Outcome;

const GAP: &str = "    ";

/// The width of output that does not go to a terminal.
const USUAL_COLUMNS: u16 = 80;

/// A title, and the lines under it.
pub type Panel = Vec<String>;

fn columns() -> u16 {
    let size = io::stdout().is_terminal().then(crossterm::terminal::size);
    match size {
        Some(Ok((columns @ 1.., _))) => columns,
        _ => USUAL_COLUMNS,
    }
}

fn width(panel: &Panel) -> usize {
    panel
        .iter()
        .map(|line| line.chars().count())
        .max()
        .unwrap_or(0)
}

/// Panels that are to stand in one row.
pub struct PanelRow {
    room: usize,
    lines: Vec<String>,
    /// Where the next panel would start.
    used: usize,
}

impl PanelRow {
    pub fn new() -> Self {
        Self {
            room: columns().into(),
            lines: Vec::new(),
            used: 0,
        }
    }

    /// Adds a panel. If it does not fit, it starts a new row, and the finished row's text is returned.
    pub fn add(&mut self, panel: &Panel) -> String {
        let is_full = self.used + width(panel) > self.room;
        let done = if is_full { self.clear() } else { String::new() };
        self.lines
            .resize(self.lines.len().max(panel.len()), String::new());
        for (line, more) in self.lines.iter_mut().zip(panel) {
            *line = format!("{line:0$}{more}", self.used);
        }
        self.used += width(panel) + GAP.len();
        done
    }

    /// Returns the text of the row, with an empty line after it, and starts a new one.
    pub fn clear(&mut self) -> String {
        self.used = 0;
        let end = (!self.lines.is_empty()).then(String::new);
        let lines = self.lines.drain(..).chain(end);
        lines.map(|line| format!("{}\n", line.trim_end())).collect()
    }
}

/// Draws frames under their generations. After each `per_board` of them a new row starts.
pub fn write_frames(
    frames: impl Iterator<Item = lifeplane::Result<Document>>,
    per_board: usize,
    out: &mut impl Write,
) -> Outcome {
    let mut row = PanelRow::new();
    for (frame, count) in frames.zip(1usize..) {
        let frame = frame?;
        let universe = lifeplane::Universe::new(frame.pattern())?;
        let mut panel: Panel = vec![format!("gen {}", grouped(universe.generation()))];
        if let Some(window) = frame.frame() {
            let (glyphs, zoom) =
                Glyphs::fitting((window.width(), window.height()), columns(), columns());
            panel.extend(glyphs.lines(&universe.snapshot_zoomed(window, zoom)?));
        }
        out.write_all(row.add(&panel).as_bytes())?;
        if per_board > 1 && count % per_board == 0 {
            out.write_all(row.clear().as_bytes())?;
        }
    }
    Ok(out.write_all(row.clear().as_bytes())?)
}
