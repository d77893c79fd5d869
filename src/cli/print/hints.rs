//! Notes on output that may not be what the user expects.

use lifeplane::{Film, Pattern, Rect, Rule, Universe};

use crate::cli::args::numbers::grouped;
use crate::cli::failure::note;
use crate::cli::output::To;

/// A series of arrays with more cells than this gets a note, as it may fill the disk.
const VAST_SERIES: u128 = 1 << 30;

/// Prints the notes that come before the first frame of a series.
pub fn on_series(to: To, film: &Film, window: Rect, zoom: Option<u64>) {
    let frames = film.frames();
    let [width, height] =
        [window.width(), window.height()].map(|side| side.div_ceil(zoom.unwrap_or(1)));
    let cells = u128::from(frames) * u128::from(width.saturating_mul(height));
    if frames > 1 && matches!(to, To::Json | To::Npy) && cells > VAST_SERIES {
        let cells = grouped(cells);
        note(format!(
            "{frames} frames of {width} by {height} are {cells} cells; --window or a larger --every makes fewer"
        ));
    } else if frames == 1 && to == To::Gif {
        note("the animation has one frame: add -g N");
    }
}

/// Prints the notes on a state that has just been written, cropped to `window`.
pub fn on_state(to: To, universe: &Universe, window: Option<Rect>) {
    let rule = universe.rule();
    if to == To::Rle
        && !window
            .or_else(|| universe.bounds())
            .is_none_or(fits_32_bits)
    {
        // Golly reads macrocell only into its HashLife, which refuses B0.
        let advice = match rule.has_b0() {
            true => "write a --window within that",
            false => "write .mc",
        };
        let fault = "Golly misreads RLE with a coordinate or a size beyond 2^31";
        note(format!("{fault}: for Golly, {advice}"));
    } else if to == To::Cells && rule != Rule::default() {
        let message = format!("plaintext does not record the rule {rule}, as rle and mc do");
        note(message);
    }
}

/// Says so if the form has no place for the marks of `pattern`.
pub fn on_marks(to: To, pattern: &Pattern) {
    if pattern.has_history() && !to.shows_marks() {
        let name = to.name();
        note(format!(
            "{name} shows only the live cells: rle, mc, png and gif have the marks too"
        ));
    }
}

/// Whether coordinates and sizes all fit in an `i32`.
fn fits_32_bits(frame: Rect) -> bool {
    let fits = |first: i64, size: u64| {
        let size = i128::from(size);
        [first.into(), size, i128::from(first) + size - 1]
            .iter()
            .all(|&number| i32::try_from(number).is_ok())
    };
    fits(frame.top_left().x(), frame.width()) && fits(frame.top_left().y(), frame.height())
}
