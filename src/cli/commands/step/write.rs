//! Writes frames as pictures, pattern files or text.

use std::io::Write;

use lifeplane::{Document, ErrorKind, Form, Format, Picture, Result, Universe};

use crate::cli::args::pictures::PictureArgs;
use crate::cli::failure::{Failure, Outcome, note};
use crate::cli::output::{Output, To};
use crate::cli::print::{hints, panels, summary};

/// How many frames are coming.
#[derive(Clone, Copy)]
pub struct Shape {
    pub boards: usize,
    pub frames_each: usize,
    /// Whether the frames are a series, even if there is only one.
    pub is_series: bool,
}

pub fn frames(
    mut frames: impl Iterator<Item = Result<Document>>,
    shape: Shape,
    to: To,
    look: &PictureArgs,
    out: &mut Output,
) -> Outcome {
    if shape.is_series && to == To::Summary {
        return panels::write_frames(frames, shape.frames_each, out);
    }
    let Some(first) = frames.next().transpose()? else {
        let message = format!("the stack has no board to write as {}", to.name());
        return Err(Failure::new(ErrorKind::InvalidInput, message));
    };
    let (state, window) = (Universe::new(first.pattern())?, first.frame());
    let frames = std::iter::once(Ok(first)).chain(frames);
    match (to.form(), window) {
        (Form::Cells(format), _) => {
            for (index, frame) in frames.enumerate() {
                out.write_all(if index == 0 || format == Format::Set {
                    b""
                } else {
                    b"\n"
                })?;
                frame?.write(format, &mut *out)?;
            }
            hints::on_state(to, &state, window);
            if state.rule().has_b0() && matches!(to, To::Rle | To::Mc | To::Life106) {
                note(
                    "the file has the live cells. Under a B0 rule, `lifeplane run` and Golly read a file as \
                     the cells that differ from the background, so go on with `lifeplane step`",
                );
            }
        }
        (Form::Png | Form::Gif, Some(window)) => {
            let count = shape.boards.saturating_mul(shape.frames_each) as u64;
            let mut picture = match (look.scale, to) {
                (scale, To::Gif) => Picture::for_board(window, count, scale)?,
                (Some(scale), _) => Picture::with_scale(window, scale)?,
                (None, _) => Picture::fit(window),
            };
            picture = picture.with_theme(look.theme.unwrap_or_default());
            picture = look.fps.map_or(Ok(picture), |fps| picture.with_fps(fps))?;
            let states = frames.map(|frame| Universe::new(frame?.pattern()));
            picture.write_states((to.form(), count as usize), states, out)?;
        }
        _ => summary::write(&state, window, out)?,
    }
    Ok(())
}
