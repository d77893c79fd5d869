//! `lifeplane watch`: the plane in the terminal.
//!
//! One thread reads the keys, and the other runs the library's viewer and draws its frames.

mod keys;
mod list;
mod screen;
#[cfg(test)]
mod tests;

use std::io::{self, IsTerminal};
use std::mem::ManuallyDrop;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use crossterm::event::{
    self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
    Event,
};
use lifeplane::{Document, ErrorKind, Pattern};

use crate::cli::args::input::{RULE_HELP, SceneArgs};
use crate::cli::drawings::Folder;
use crate::cli::failure::{Failure, Outcome, note};
use crate::cli::interrupt;
use keys::Controls;

/// How often a paused viewer looks for a signal.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

/// Watch a pattern run in the terminal: pan, zoom, step back, edit and save
#[derive(clap::Args)]
#[command(
    mut_arg("arguments", |it| it.required(false)),
    after_help = "Without a pattern the plane is empty. Press ? in the viewer for its keys.\n\nExamples:\n  lifeplane watch acorn\n  cat forum-post.txt | lifeplane watch -"
)]
pub struct Watch {
    #[command(flatten)]
    parts: SceneArgs,
    #[arg(long, help = RULE_HELP)]
    rule: Option<String>,
}

/// Gives the terminal back when it is dropped, also by a panic.
struct TerminalGuard;

impl Drop for TerminalGuard {
    fn drop(&mut self) {
        restore_terminal();
    }
}

fn restore_terminal() {
    // Errors are ignored, since nothing can be done if the terminal has gone.
    let _ = crossterm::execute!(io::stdout(), DisableMouseCapture, crossterm::cursor::Show);
    let _ = crossterm::execute!(io::stdout(), DisableBracketedPaste);
    let _ = ratatui::try_restore();
}

/// The terminal's events, until it fails. They are read on their own thread because crossterm cannot check for one
/// without waiting, and so that Ctrl-C, which arrives as a key here, is noticed at every stage.
fn events() -> io::Result<Receiver<Event>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        while let Ok(event) = event::read() {
            let is_ctrl_c =
                matches!(event, Event::Key(key) if keys::has_control(key) && key.code.is_char('c'));
            let _ = sender.send(event);
            if is_ctrl_c {
                interrupt::raise();
            }
        }
    })?;
    Ok(receiver)
}

fn no_terminal() -> Failure {
    let message = "watch needs a terminal. Without one, `lifeplane run` prints a picture, and with -o FILE.gif makes an animation";
    Failure::new(ErrorKind::Io, message)
}

impl Watch {
    pub fn execute(self) -> Outcome {
        if !io::stdout().is_terminal() {
            return Err(no_terminal());
        }
        if std::env::var_os("TERM").is_some_and(|name| name == "dumb") {
            let message = "watch must move the cursor, and TERM=dumb says that this terminal cannot. `lifeplane run` prints a picture, and with -o FILE.gif makes an animation";
            return Err(Failure::new(ErrorKind::Unsupported, message));
        }
        let rule = self.rule.as_deref();
        let document = match self.parts.arguments.is_empty() {
            true => Document::from(
                Pattern::default().with_rule(rule.map(str::parse).transpose()?.unwrap_or_default()),
            ),
            false => self.parts.read_board(rule)?.0,
        };
        let (columns, rows) = crossterm::terminal::size().map_err(|_| no_terminal())?;
        let mut controls = Controls::new(
            &document,
            screen::picture_size(columns, rows),
            Folder::of_user(),
        )?;
        interrupt::defer(restore_terminal);
        let outcome = show(&mut controls);
        controls.keeper.finish(&mut controls.viewer)?;
        if controls.viewer.storage().changes > 0 {
            note("your drawings are kept: d lists them in `lifeplane watch`");
        }
        outcome
    }
}

/// Holds the terminal until the user quits, a signal comes or the terminal goes.
fn show(controls: &mut Controls) -> Outcome {
    let _guard = TerminalGuard;
    // The terminal's destructor would panic if the terminal has gone, before the last edits are stored.
    let mut terminal = ManuallyDrop::new(ratatui::try_init().map_err(|_| no_terminal())?);
    crossterm::execute!(io::stdout(), EnableMouseCapture)?;
    // This fails on an old Windows console, which cannot tell a paste from keys.
    let _ = crossterm::execute!(io::stdout(), EnableBracketedPaste);

    let events = events()?;
    let mut waiting: Option<Event> = None;
    loop {
        terminal.draw(|frame| screen::draw(controls, frame.buffer_mut()))?;
        let idle_time = controls.viewer.idle_time();
        if waiting.is_none() {
            waiting = match events.recv_timeout(idle_time.min(LONGEST_WAIT)) {
                Err(RecvTimeoutError::Disconnected) => return Err(no_terminal()),
                event => event.ok(),
            };
        }
        // Read the flag before the events. Ctrl-C's key event is sent before the flag is raised, so it is handled below
        // and quits as `q` does.
        let is_interrupted = interrupt::is_raised();
        for event in waiting.take().into_iter().chain(events.try_iter()) {
            controls.handle(&event);
            // Finish a short step before handling the next key, which may save the result.
            controls.viewer.work(|| true);
        }
        controls.keeper.tend(&mut controls.viewer);
        if controls.quitting {
            return Ok(());
        }
        if is_interrupted {
            return Err(Failure::new(ErrorKind::Cancelled, "the viewer was closed"));
        }
        controls.viewer.work(|| {
            waiting = waiting.take().or_else(|| events.try_recv().ok());
            waiting.is_some()
        });
    }
}
