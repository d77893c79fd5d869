//! A run under way. It answers a signal at any point by saving its work.

use std::fs;
use std::path::Path;
use std::time::Instant;

use lifeplane::{Checkpoint, ErrorKind, Film, Pattern, Recorder, Rect, Universe};

use super::checkpoint::{self, CheckpointFiles, StoppedRun};
use super::part_file::{self, Trailer};
use super::{Run, with_hint, with_other_way};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::interrupt;
use crate::cli::output::{Output, To};
use crate::cli::print::hints;
use crate::cli::print::progress::RunProgress;

pub struct Recording<'a> {
    run: &'a Run,
    to: To,
    film: Film,
    /// The state that this command was given, and the generation at which it ends.
    first: Pattern,
    target: u64,
    /// `None` unless the output is an ordinary file.
    files: Option<CheckpointFiles<'a>>,
}

/// How far a recorder had come when it was last asked.
struct Reached {
    window: Option<Rect>,
    checkpoint: Option<Checkpoint>,
}

impl Reached {
    fn by(recorder: &Recorder<Output>) -> Self {
        Self {
            window: recorder.window(),
            checkpoint: recorder.checkpoint(),
        }
    }
}

impl<'a> Recording<'a> {
    pub fn execute(run: &'a Run, to: To, out: Output) -> Outcome {
        let files = match (&out, run.destination.path()) {
            (Output::File(file), Some(path)) => CheckpointFiles::beside(path, file),
            _ => None,
        };
        let mut first = run.start()?;
        let mut universe = run.universe(&first)?;
        hints::on_marks(to, &first);
        if !to.shows_marks() && first.has_history() {
            universe.drop_idle_marks();
            first = universe.to_pattern();
        }
        let options = run.film_options();
        let film = {
            let mut bar = RunProgress::without_end();
            (options.plan(to.form(), &mut universe, |now| bar.poll(now))).map_err(with_other_way)?
        };
        if run.loops {
            first = universe.to_pattern();
        }
        let now = first.generation();
        let target = now
            .checked_add(film.generations_to(u64::MAX))
            .ok_or_else(|| {
                let message = format!("from {now} the generation would pass 2^64 - 1");
                Failure::new(ErrorKind::OutOfRange, message)
            })?;
        if let Some(files) = &files {
            let (output, can_repeat) = (files.output.to_owned(), !run.parts.use_standard_input());
            interrupt::defer(move || _ = checkpoint::nothing_saved(&output, can_repeat).report());
        }
        let recording = Self {
            run,
            to,
            film,
            first,
            target,
            files,
        };
        recording.record(options.recorder(out, to.form(), film), &mut universe)
    }

    fn record(&self, mut recorder: Recorder<Output>, universe: &mut Universe) -> Outcome {
        if let Some(part) = &self.run.resume {
            self.resume(part, &mut recorder, universe)?;
        }
        let written = self.write_frames(&mut recorder, universe);
        let reached = Reached::by(&recorder);
        let finish = || recorder.finish()?.finish();
        let outcome = written.and_then(|()| self.saving_on_signal(universe, &reached, finish));
        outcome.map_err(|failure| self.save(with_hint(failure), universe, &reached))?;
        if self.film.every().is_none() {
            hints::on_state(self.to, universe, self.film.window_on(universe)?);
        }
        (self.run.resume.iter()).for_each(|part| _ = fs::remove_file(part));
        Ok(())
    }

    fn resume(
        &self,
        part: &Path,
        recorder: &mut Recorder<Output>,
        universe: &mut Universe,
    ) -> Outcome {
        let saved = Trailer::load(part)?;
        let state = match &self.run.parts.arguments[..] {
            [file] => part_file::checksum(file).ok(),
            _ => None,
        };
        if state != Some(saved.state) {
            return Err(part_file::refusal(part, "it was saved with another state"));
        }
        if saved.checkpoint.target() != self.target
            || saved.options != self.signature(self.run.window)
        {
            return Err(part_file::refusal(part, "it was saved with other options"));
        }
        let Some(files) = &self.files else {
            return Err(part_file::refusal(part, "-o must name an ordinary file"));
        };
        let resumed = recorder.resume(&saved.checkpoint, universe, saved.open(part)?);
        resumed.map_err(|error| match interrupt::is_raised() {
            true => checkpoint::nothing_saved(files.output, true),
            false => part_file::refusal(part, error),
        })
    }

    fn write_frames(&self, recorder: &mut Recorder<Output>, universe: &mut Universe) -> Outcome {
        let has_frames = self.film.every().is_some() && !self.run.sum;
        let is_plain = !self.run.loops && self.run.generations >= 0;
        let prints = has_frames && self.run.destination.path().is_none();
        let now = self.first.generation();
        let mut bar = RunProgress::new(now, self.target - now, prints);
        // Watching for a signal starts a thread, so quick frames are watched only once in each tick.
        let mut last_watched: Option<Instant> = None;
        while recorder.advance(universe, |progress| bar.poll(progress))? {
            if self.film.every().is_none() {
                bar.clear();
            }
            if self.run.sum {
                // A sum that holds half a frame is useless, so a signal must wait until this frame is added.
                interrupt::set_saving(true);
                recorder.write(universe)?;
                interrupt::set_saving(false);
            } else if last_watched.is_some_and(|then| then.elapsed() < interrupt::TICK) {
                recorder.write(universe)?;
            } else {
                let is_first = last_watched.replace(Instant::now()).is_none();
                if let Some(window) = recorder
                    .window()
                    .filter(|_| is_first && has_frames && is_plain)
                {
                    hints::on_series(self.to, &self.film, window, self.run.zoom);
                }
                let reached = Reached::by(recorder);
                self.saving_on_signal(universe, &reached, || Ok(recorder.write(universe)?))?;
            }
        }
        Ok(())
    }

    /// Calls `write`, which may be slow to notice a signal. Since `write` only reads the state, another thread can
    /// answer a signal meanwhile by saving the state and ending the process.
    fn saving_on_signal(
        &self,
        state: &Universe,
        reached: &Reached,
        write: impl FnOnce() -> Outcome,
    ) -> Outcome {
        let Some(files) = &self.files else {
            return write();
        };
        interrupt::during(write, || {
            interrupt::set_saving(true);
            let is_committed = files.file.lock().is_none();
            if !is_committed {
                let failure = Failure::interrupted(state.generation());
                self.save(failure, state, reached).report();
                interrupt::exit();
            }
        })
    }

    /// Saves what is worth saving, and adds to the failure how to go on.
    fn save(&self, mut failure: Failure, universe: &Universe, reached: &Reached) -> Failure {
        if interrupt::is_raised() {
            failure = Failure::interrupted(universe.generation());
        }
        let (can_go_on, has_work) = match failure.kind {
            Some(ErrorKind::Io) => return failure,
            Some(ErrorKind::Cancelled | ErrorKind::OutOfMemory) => (true, true),
            _ => (false, universe.generation() > self.first.generation()),
        };
        let Some(files) = self.files.as_ref().filter(|_| has_work) else {
            return failure;
        };
        interrupt::set_saving(true);

        let (every, checkpoint) = (
            self.film.every(),
            reached.checkpoint.clone().filter(|_| can_go_on),
        );
        let has_frames = every.is_some() && reached.checkpoint.is_some();
        let has_command = can_go_on || (failure.kind == Some(ErrorKind::TooLarge) && !has_frames);
        let (state, window) = match (every, &checkpoint) {
            // The film stopped before its first frame, so the command that goes on must begin with the first state.
            (Some(_), None) if has_command => (self.first.clone(), reached.window),
            (None, None) => (
                universe.to_pattern(),
                self.film.window_on(universe).unwrap_or(reached.window),
            ),
            _ => (universe.to_pattern(), reached.window),
        };
        let options = format!(
            " -g {}{}{}",
            self.target - state.generation(),
            self.run.view_options(self.to, window, every),
            self.run.tuning_options(&failure)
        );
        let stopped = StoppedRun {
            state,
            options: has_command.then_some(options),
            checkpoint: checkpoint.map(|it| (it, self.signature(reached.window))),
            earlier_part: self.run.resume.as_deref(),
        };
        files.save(failure, stopped)
    }

    /// The options that a resumed command must share with the stopped one, so that both write the same kind of file.
    fn signature(&self, window: Option<Rect>) -> String {
        self.to.name() + &self.run.view_options(self.to, window, self.film.every())
    }
}
