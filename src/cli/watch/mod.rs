//! `lifeplane watch`: the plane in the terminal.
//!
//! One thread does it all. A long step is cancelled whenever a key waits or a frame is due, and is
//! then taken up where it stopped.

mod camera;
mod screen;
#[cfg(test)]
mod tests;
mod timeline;
mod viewer;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crossterm::event::{self, DisableMouseCapture, EnableMouseCapture};
use lifeplane::ErrorKind;

use super::failure::{Failure, Outcome};
use super::input::{self, PATTERN_HELP, RULE_HELP};
use super::progress;
use viewer::{FRAME, Viewer};

/// How often a paused viewer looks for a signal.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// Watch a pattern run in the terminal: pan, zoom, step back, edit and save
#[derive(clap::Args)]
#[command(
    after_help = "Press ? in the viewer for its keys.\n\nExamples:\n  lifeplane watch acorn\n  cat forum-post.txt | lifeplane watch -"
)]
pub struct Watch {
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,
    #[arg(long, help = RULE_HELP)]
    rule: Option<String>,
}

/// Gives the terminal back when it is dropped, also by a panic.
struct Borrowed;

impl Drop for Borrowed {
    fn drop(&mut self) {
        // Nothing more can be done for a terminal that has gone.
        let _ = crossterm::execute!(io::stdout(), DisableMouseCapture, crossterm::cursor::Show);
        let _ = ratatui::try_restore();
    }
}

impl Watch {
    pub fn execute(self) -> Outcome {
        let no_terminal = || {
            let message = "watch needs a terminal. Without one, `lifeplane run` prints a picture, and with -o FILE.gif makes an animation";
            Failure::new(ErrorKind::Io, message)
        };
        if !io::stdout().is_terminal() {
            return Err(no_terminal());
        }
        let document = input::read(&self.pattern, self.rule.as_deref())?;
        let (columns, rows) = crossterm::terminal::size().map_err(|_| no_terminal())?;
        let mut viewer = Viewer::new(document.pattern(), screen::picture_size(columns, rows))?;

        progress::defer_interrupts();
        let _borrowed = Borrowed;
        let mut terminal = ratatui::try_init().map_err(|_| no_terminal())?;
        crossterm::execute!(io::stdout(), EnableMouseCapture)?;

        while !viewer.quitting {
            if progress::is_interrupted() {
                return Err(Failure::new(ErrorKind::Cancelled, "the viewer was closed"));
            }
            let drawing = Instant::now();
            terminal.draw(|frame| screen::draw(&mut viewer, frame))?;
            // A picture that is slow to draw must leave time to run.
            let next_frame = Instant::now() + FRAME.max(drawing.elapsed());

            let mut wait = viewer.idle_time().min(LONGEST_WAIT);
            while event::poll(std::mem::take(&mut wait))? {
                viewer.handle(&event::read()?);
            }
            viewer.work(|| {
                Instant::now() >= next_frame || event::poll(Duration::ZERO).unwrap_or(true)
            });
        }
        Ok(())
    }
}
