//! Draws the viewer.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Modifier, Stylize};
use ratatui::text::{Line, Text};
use ratatui::widgets::{Block, Clear, Padding, Paragraph};

use super::viewer::{KEYS, Prompt, Viewer};
use crate::cli::args::numbers::grouped;
use crate::cli::print::glyphs::Glyphs;

const STATUS_ROWS: u16 = 2;
const CURVE_COLUMNS: usize = 16;

/// The characters that a terminal of this size has for the picture.
pub fn picture_size(columns: u16, rows: u16) -> (u16, u16) {
    (columns, rows.saturating_sub(STATUS_ROWS))
}

pub fn draw(viewer: &mut Viewer, frame: &mut Frame) {
    let area = frame.area();
    viewer.camera.size = picture_size(area.width, area.height);
    let [picture, status] = Layout::vertical([
        Constraint::Length(viewer.camera.size.1),
        Constraint::Fill(1),
    ])
    .areas(area);
    draw_plane(viewer, picture, frame);
    frame.render_widget(
        Paragraph::new(vec![figures(viewer), controls(viewer)]).reversed(),
        status,
    );
    if viewer.showing_keys {
        let lines: Vec<Line> = KEYS
            .iter()
            .map(|(keys, action)| format!("{keys:17}{action}").into())
            .collect();
        let panel = area.centered(
            Constraint::Length(51),
            Constraint::Length(lines.len() as u16 + 2),
        );
        frame.render_widget(Clear, panel);
        frame.render_widget(
            Paragraph::new(lines).block(
                Block::bordered()
                    .title(" Keys ")
                    .padding(Padding::horizontal(1)),
            ),
            panel,
        );
    }
}

fn draw_plane(viewer: &Viewer, area: Rect, frame: &mut Frame) {
    let (camera, universe) = (&viewer.camera, &viewer.timeline.universe);
    let snapshot = |window| universe.snapshot_zoomed(window, camera.zoom).ok();
    let board = camera.window().and_then(snapshot).unwrap_or_default();
    let text = Text::from_iter(camera.glyphs.lines(&board));
    frame.render_widget(Paragraph::new(text).green(), area);
    let buffer = frame.buffer_mut();
    for cell in buffer
        .content
        .iter_mut()
        .filter(|cell| cell.symbol() == "·")
    {
        cell.fg = Color::DarkGray;
    }
    if let (false, Some((column, row))) = (viewer.running, camera.cursor()) {
        let width = if camera.glyphs == Glyphs::Wide { 2 } else { 1 };
        for place in Rect::new(column, row, width, 1)
            .intersection(area)
            .positions()
        {
            let cell = &mut buffer[place];
            (cell.fg, cell.bg, cell.modifier) = (Color::Yellow, Color::Blue, Modifier::BOLD);
            // Without colours, a reversed full block would look like a dead cell.
            if !viewer.has_colours {
                cell.modifier = Modifier::REVERSED;
                if cell.symbol() == "█" {
                    cell.set_symbol("▒");
                }
            }
        }
    }
    if !viewer.has_colours {
        // In place of a colour crossterm would write a reset, which also ends the reversal.
        for cell in &mut buffer.content {
            (cell.fg, cell.bg) = (Color::Reset, Color::Reset);
        }
    }
}

fn figures(viewer: &Viewer) -> Line<'static> {
    let (generation, population) = viewer.curve.back().copied().unwrap_or_default();
    let (centre, rule) = (viewer.camera.centre, viewer.timeline.universe.rule());
    let (generation, population) = (grouped(generation), grouped(population));
    let curve = curve(viewer);
    format!(" gen {generation}  pop {population} {curve}  at {centre}  {rule}").into()
}

/// The latest populations, from their lowest to their highest.
fn curve(viewer: &Viewer) -> String {
    let older = viewer.curve.len().saturating_sub(CURVE_COLUMNS);
    let points = || viewer.curve.range(older..).map(|point| point.1);
    let (low, high) = (points().min().unwrap_or(0), points().max().unwrap_or(0));
    let bar = |population: u128| {
        let height = (population - low) as f64 / (high - low).max(1) as f64;
        ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][(7.0 * height).round() as usize]
    };
    format!("{:CURVE_COLUMNS$}", points().map(bar).collect::<String>())
}

fn controls(viewer: &Viewer) -> Line<'static> {
    let text = match (&viewer.prompt, &viewer.message) {
        (Some(prompt), _) if prompt.warned => {
            format!("{} exists: enter replaces it, esc cancels", prompt.name)
        }
        (Some(Prompt { name, window, .. }), _) => {
            let what = if window.is_some() { "window" } else { "state" };
            format!("save the {what} as: {name}▏")
        }
        (None, Some(message)) => message.clone(),
        (None, None) => {
            let state = match (viewer.running, viewer.timeline.is_busy()) {
                (true, _) => "running",
                (_, true) => "working",
                _ => "paused",
            };
            let pace = match viewer.pace() {
                (1, time) => format!("{:.0} gen/s", 1.0 / time.as_secs_f64()),
                (generations, _) => format!("leaps of 2^{}", generations.ilog2()),
            };
            let following = if viewer.following { "  following" } else { "" };
            format!(
                "? keys  q quit  {state}  {pace}  zoom 1:{}{following}",
                grouped(viewer.camera.zoom)
            )
        }
    };
    format!(" {text}").into()
}
