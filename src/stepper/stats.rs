//! The population and the bounding box of each frame, read from its packed rows.

use std::io::Write;
use std::ops::ControlFlow;

use bytemuck::Zeroable;

use super::group::Group;
use super::run::Room;
use super::{Stepper, Times};
use crate::board::bits;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::record::Form;
use crate::record::stats::{CSV_HEADER, Row};
use crate::support::allocate::zeroed;
use crate::support::engine_name::Engine;
use crate::support::poll::Progress;

/// Roughly how many frames are measured before their lines are written.
const BATCH_FRAMES: usize = 1 << 20;

/// Text is buffered until it reaches this many bytes.
const WRITTEN_BYTES: usize = 1 << 16;

/// The statistics of one frame. 32 bits are enough, since a board has at most 2^30 cells.
#[derive(Clone, Copy, Zeroable)]
struct Measures {
    population: u32,
    /// The left, top, right and bottom of the live cells, if there are any.
    sides: [u32; 4],
}

impl Measures {
    fn of(frame: &[u64], width: usize) -> Self {
        let first = frame.iter().position(|&word| word != 0);
        let Some((first, last)) = first.zip(frame.iter().rposition(|&word| word != 0)) else {
            return Self::zeroed();
        };
        let top = (64 * first + frame[first].trailing_zeros() as usize) / width;
        let bottom = (64 * last + frame[last].ilog2() as usize) / width + 1;
        // The left and right bounds of the live cells in the 64 columns from `x` on, if there are any.
        let columns = |x: usize| {
            let rows = (top..bottom).map(|y| bits::read(frame, y * width + x, (width - x).min(64)));
            let any = rows.fold(0, |any, row| any | row);
            (any != 0).then(|| (x as u32 + any.trailing_zeros(), x as u32 + any.ilog2() + 1))
        };
        let mut strips = (0..width).step_by(64).filter_map(columns);
        let (left, right) = strips.next().unwrap_or_default();
        let right = strips.next_back().map_or(right, |(_, right)| right);
        Self {
            population: frame.iter().map(|word| word.count_ones()).sum(),
            sides: [left, top as u32, right, bottom as u32],
        }
    }

    fn row(self, generation: u64, window: Rect) -> Row {
        let [left, top, right, bottom] = self.sides.map(i64::from);
        let bounds = Rect {
            left,
            top,
            right,
            bottom,
        };
        Row {
            generation,
            population: self.population.into(),
            bounds: (self.population > 0).then(|| bounds.offset(window.left, window.top)),
        }
    }
}

impl Stepper {
    /// Writes a line for each frame that [`frames`](Self::frames) would give, board after board, as
    /// [`Form::Stats`] or [`Form::StatsJson`]. It keeps no frame.
    ///
    /// # Errors
    ///
    /// Those of `frames` but for its limit on the size, for any other form, and if writing fails.
    #[doc(hidden)]
    pub fn write_stats(
        &self,
        times: Times,
        form: Form,
        mut out: impl Write,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut text: Vec<u8> = match form {
            Form::Stats => CSV_HEADER.into(),
            Form::StatsJson => Vec::new(),
            _ => return Err(Error::invalid("statistics are written as CSV or JSON")),
        };
        let (count, frames, window) = (self.boards.len(), times.frames()?, self.window());
        let rule = self.start.rule.to_string();
        times.check(count)?;
        let measure = |groups: &[Group], room: Room<Measures>| {
            let mut frame: Vec<u64> = zeroed(self.frame_area().div_ceil(64))?;
            room.places().try_for_each(|(board, place)| {
                frame.fill(0);
                groups[0].store(board, &mut frame)?;
                place[0] = Measures::of(&frame, window.width() as usize);
                Ok(())
            })
        };
        let together = (BATCH_FRAMES / frames.max(1)).max(1);
        for first in (0..count).step_by(together) {
            let boards = first..count.min(first + together);
            let times = times.of_boards(boards.clone());
            let batch = self.with_boards(self.boards.select(&Vec::from_iter(boards.clone()))?);
            let mut found: Vec<Measures> = zeroed(boards.len().saturating_mul(frames))?;
            let overall = &mut |now: Progress| {
                let done = u128::from(now.target) * first as u128
                    + u128::from(now.generation) * boards.len() as u128;
                let generation = (done / count as u128) as u64;
                poll(Progress { generation, ..now })
            };
            batch.run(times, None, &mut found, &measure, overall)?;
            for (board, film) in found.chunks(frames.max(1)).enumerate() {
                for (frame, measures) in film.iter().enumerate() {
                    let generation = self.start.generation + times.generations_to(board, frame);
                    let row = measures.row(generation, window);
                    match form {
                        Form::Stats => row.push_csv(&mut text),
                        _ => row.push_json(&rule, Engine::Auto, &mut text),
                    }
                    if text.len() >= WRITTEN_BYTES {
                        out.write_all(&text)?;
                        text.clear();
                    }
                }
            }
        }
        out.write_all(&text)?;
        Ok(out.flush()?)
    }
}
