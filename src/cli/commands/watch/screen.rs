//! Draws the viewer's frame in characters.

use lifeplane::Board;
use lifeplane::viewer::{Area, Frame, Header};
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Position, Rect};
use ratatui::style::{Color, Modifier, Stylize};
use ratatui::text::{Line, Text};
use ratatui::widgets::{Block, Clear, Padding, Paragraph, Widget};

use super::keys::{CHARACTER, CLOSEST_SCALE, Controls, KEYS, Prompt};
use super::list::{List, Question};
use crate::cli::args::numbers::grouped;
use crate::cli::print::glyphs::Glyphs;
use crate::cli::print::shell;

const STATUS_ROWS: u16 = 2;
const CURVE_COLUMNS: usize = 16;

/// The characters that a terminal of this size has for the picture.
pub fn picture_size(columns: u16, rows: u16) -> (u16, u16) {
    (columns, rows.saturating_sub(STATUS_ROWS))
}

pub fn draw(controls: &mut Controls, buffer: &mut Buffer) {
    let area = buffer.area;
    let size = picture_size(area.width, area.height);
    let frame = controls.frame(size);
    let [picture, status] =
        Layout::vertical([Constraint::Length(size.1), Constraint::Fill(1)]).areas(area);
    draw_cells(&frame, picture, buffer);
    draw_marks(&frame, controls.has_colours, picture, buffer);
    let lines = vec![figures(&frame), state(controls, &frame)];
    Paragraph::new(lines).reversed().render(status, buffer);
    if let Some(list) = &controls.list {
        draw_list(list, picture, buffer);
    } else if controls.showing_keys {
        let lines: Vec<Line> = KEYS
            .iter()
            .map(|(keys, action)| format!("{keys:17}{action}").into())
            .collect();
        let panel = area.centered(
            Constraint::Length(51),
            Constraint::Length(lines.len() as u16 + 2),
        );
        let border = Block::bordered()
            .title(" Keys ")
            .padding(Padding::horizontal(1));
        Clear.render(panel, buffer);
        Paragraph::new(lines).block(border).render(panel, buffer);
    }
}

/// The drawings, and beside them the picture of the one that is chosen.
fn draw_list(list: &List, area: Rect, buffer: &mut Buffer) {
    let border = Block::bordered()
        .title(" Your drawings ")
        .padding(Padding::horizontal(1));
    let [names, picture] =
        Layout::horizontal([Constraint::Fill(1), Constraint::Length(32)]).areas(border.inner(area));
    Clear.render(area, buffer);
    border.render(area, buffer);
    let Some(chosen) = list.drawings.get(list.chosen) else {
        return Paragraph::new("None yet. Whatever you draw is kept here.").render(names, buffer);
    };
    let line = |(index, drawing): (usize, &Header)| {
        let text = format!(
            "{}: {}",
            drawing.name.as_deref().unwrap_or("Untitled"),
            drawing.about
        );
        let line = Line::from(text.replace(shell::steers_terminal, " "));
        if index == list.chosen {
            line.reversed()
        } else {
            line
        }
    };
    let hidden = (list.chosen + 1).saturating_sub(names.height.into());
    Text::from_iter(list.drawings.iter().enumerate().skip(hidden).map(line)).render(names, buffer);
    let rows: Vec<Vec<bool>> = (chosen.picture.iter())
        .map(|row| row.chars().map(|c| c == 'O').collect())
        .collect();
    let board = Board::from_rows(&rows).unwrap_or_default();
    let size = (board.width() as u64, board.height() as u64);
    let (glyphs, _) = Glyphs::fitting(size, picture.width.max(1), picture.height.max(1));
    Paragraph::new(Text::from_iter(glyphs.lines(&board))).render(picture, buffer);
}

fn draw_cells(frame: &Frame, picture: Rect, buffer: &mut Buffer) {
    let (glyphs, dot) = match frame.scale {
        CLOSEST_SCALE => (Glyphs::Wide, CLOSEST_SCALE),
        2.0 => (Glyphs::Halves, 2.0),
        _ => (Glyphs::Braille, 1.0),
    };
    let (across, down) = glyphs.cells_in(picture.width, picture.height);
    let is_alive = |n: u64| {
        let pixel = [n % across, n / across].map(|dots| dots as f64 * dot);
        u8::from(frame.dots.at(pixel).is_some_and(|shade| shade > 0))
    };
    let cells = Vec::from_iter((0..across * down).map(is_alive));
    let board = Board::from_bytes(across as usize, down as usize, cells).unwrap_or_default();
    let text = Text::from_iter(glyphs.lines(&board));
    Paragraph::new(text).green().render(picture, buffer);
}

/// Whether the character at `place` shows any of `area`.
fn meets(place: Position, area: Area) -> bool {
    let [width, height] = CHARACTER.map(f64::from);
    let (x, y) = (f64::from(place.x) * width, f64::from(place.y) * height);
    x < area.x + area.width && area.x < x + width && y < area.y + area.height && area.y < y + height
}

/// The wall around a grid, the preview's colour, and the cursor.
fn draw_marks(frame: &Frame, has_colours: bool, picture: Rect, buffer: &mut Buffer) {
    for place in picture.positions() {
        let cell = &mut buffer[place];
        if frame.board.is_some_and(|(_, grid)| !meets(place, grid)) {
            cell.set_symbol("░");
        }
        if frame
            .preview
            .is_some_and(|(_, preview)| meets(place, preview))
        {
            cell.fg = Color::Yellow;
        } else if matches!(cell.symbol(), "·" | "░") {
            cell.fg = Color::DarkGray;
        }
        if !frame.is_running && frame.preview.is_none() && meets(place, frame.centre.1) {
            (cell.fg, cell.bg, cell.modifier) = (Color::Yellow, Color::Blue, Modifier::BOLD);
            // Without colours, a reversed full block would look like a dead cell.
            if !has_colours {
                cell.modifier = Modifier::REVERSED;
                if cell.symbol() == "█" {
                    cell.set_symbol("▒");
                }
            }
        }
        if !has_colours {
            // With NO_COLOR, crossterm writes a reset in place of each colour, and that would also end reverse video.
            (cell.fg, cell.bg) = (Color::Reset, Color::Reset);
        }
    }
}

fn figures(frame: &Frame) -> Line<'static> {
    let (generation, population) = frame.curve.last().copied().unwrap_or_default();
    let (centre, rule) = (frame.centre.0, frame.rule);
    let (generation, population) = (grouped(generation), grouped(population));
    let curve = curve(&frame.curve[frame.curve.len().saturating_sub(CURVE_COLUMNS)..]);
    format!(" gen {generation}  pop {population} {curve}  at {centre}  {rule}").into()
}

/// A bar for each population, scaled from the lowest to the highest.
fn curve(latest: &[(u64, u128)]) -> String {
    let points = || latest.iter().map(|point| point.1);
    let (low, high) = (points().min().unwrap_or(0), points().max().unwrap_or(0));
    let bar = |population: u128| {
        let height = (population - low) as f64 / (high - low).max(1) as f64;
        ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][(7.0 * height).round() as usize]
    };
    format!("{:CURVE_COLUMNS$}", points().map(bar).collect::<String>())
}

fn state(controls: &Controls, frame: &Frame) -> Line<'static> {
    let list = controls.list.as_ref();
    let text = match (&controls.prompt, &controls.message) {
        (Some(prompt), _) if prompt.warned => {
            format!("{} exists: enter replaces it, esc cancels", prompt.name)
        }
        (Some(Prompt { name, window, .. }), _) => {
            let what = if window.is_some() { "window" } else { "state" };
            format!("save the {what} as: {name}▏")
        }
        (None, Some(message)) => message.clone(),
        (None, None) if list.is_some() => match list.and_then(|list| list.question.as_ref()) {
            Some(Question::Name(_, name)) => format!("call it: {name}▏"),
            Some(Question::Delete(_)) => "y deletes this drawing for good".into(),
            None => "enter opens, r renames, x deletes, esc goes back".into(),
        },
        (None, None) if frame.storage.fault.is_some() => {
            let fault = frame.storage.fault.as_deref().unwrap_or_default();
            format!("not stored yet, so save with s: {fault}")
        }
        (None, None) if frame.preview.is_some() => {
            "arrows move it, < > x y turn it, enter puts it down, esc cancels".into()
        }
        (None, None) => {
            let state = match (frame.is_running, frame.target) {
                (true, _) => "running",
                (_, Some(_)) if frame.waiting > 0 => "working, with edits waiting",
                (_, Some(_)) => "working",
                _ => "paused",
            };
            let following = if frame.is_following {
                "  following"
            } else {
                ""
            };
            let (speed, zoom) = (&frame.speed, grouped(frame.dots.zoom));
            format!("? keys  q quit  {state}  {speed}  zoom 1:{zoom}{following}")
        }
    };
    format!(" {text}").into()
}
