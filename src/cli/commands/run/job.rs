//! A run under way, which can be stopped at any point and resumed.

use std::fs::{self, File};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use lifeplane::{Counts, ErrorKind, Film, Pattern, Rect, Universe};

use super::checkpoint::{self, Rescue, Salvage};
use super::part_file::{self, Bookmark};
use super::{Run, with_hint};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::frames::{FramePlan, Frames, one_cell};
use crate::cli::interrupt;
use crate::cli::output::Output;
use crate::cli::print::progress::Pacer;

pub struct Job<'a> {
    run: &'a Run,
    plan: FramePlan,
    every: Option<u64>,
    film: Film,
    /// Where the window is in the first frame.
    window: Option<Rect>,
    /// The state that this command was given.
    first: Pattern,
    bookmark: Mutex<Bookmark>,
    rescue: Option<Rescue<'a>>,
}

impl<'a> Job<'a> {
    pub fn execute(run: &'a Run, plan: FramePlan, every: Option<u64>, out: Output) -> Outcome {
        let rescue = match (&out, run.destination.path()) {
            (Output::File(file), Some(path)) => Rescue::beside(path, file),
            _ => None,
        };
        let mut job = Self::new(run, plan, every, rescue)?;
        let (mut universe, mut sum) = (run.universe(&job.first)?, None);
        if let Some(rescue) = &job.rescue {
            let (output, can_repeat) = (rescue.output.to_owned(), !run.parts.use_standard_input());
            interrupt::defer(move || _ = checkpoint::nothing_saved(&output, can_repeat).report());
        }
        if let Some(part) = &run.resume {
            sum = job.restore(part)?;
        }
        let outcome = match every {
            Some(_) => job.write_series(&mut universe, &mut sum, out),
            None => job.write_last(&mut universe, out),
        };
        outcome.map_err(|failure| job.save(with_hint(failure), &universe, sum.as_ref()))?;
        run.resume.iter().for_each(|part| _ = fs::remove_file(part));
        Ok(())
    }

    fn new(
        run: &'a Run,
        plan: FramePlan,
        every: Option<u64>,
        rescue: Option<Rescue<'a>>,
    ) -> Outcome<Self> {
        let first = run.start()?;
        let now = first.generation();
        let target = now.checked_add(run.generations).ok_or_else(|| {
            let message = format!("from {now} the generation would pass 2^64 - 1");
            Failure::new(ErrorKind::OutOfRange, message)
        })?;
        let bookmark = match &run.resume {
            None => Bookmark {
                start: now,
                target,
                followed: run.follow.then(|| first.bounds()).flatten().map(|bounds| {
                    let corner = bounds.top_left();
                    (corner.x(), corner.y(), bounds.width(), bounds.height())
                }),
                ..Bookmark::default()
            },
            Some(part) => {
                let saved = Bookmark::load(part)?;
                let state = match &run.parts.arguments[..] {
                    [file] => File::open(file).and_then(part_file::checksum).ok(),
                    _ => None,
                };
                if state != Some(saved.state) || saved.start > now {
                    return Err(part_file::refusal(part, "it was saved with another state"));
                }
                if saved.target != target
                    || saved.options != signature(run, plan, run.window, every)
                {
                    return Err(part_file::refusal(part, "it was saved with other options"));
                }
                saved
            }
        };

        let mut film = Film::new(target - bookmark.start, every.unwrap_or(u64::MAX))?;
        if let Some(window) = run.window {
            film = film.with_window(window);
        }
        if let Some(bounds) = bookmark.followed()? {
            film = film.following_from(bounds);
        }
        if every.is_some() {
            film = film.resumed(bookmark.frames, now - bookmark.start)?;
        }
        Ok(Self {
            run,
            plan,
            every,
            film,
            window: run.window,
            first,
            bookmark: Mutex::new(bookmark),
            rescue,
        })
    }

    fn bookmark(&self) -> MutexGuard<'_, Bookmark> {
        self.bookmark.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Copies the earlier frames to the output, or returns their sum.
    fn restore(&self, part: &Path) -> Outcome<Option<Counts>> {
        let Some(rescue) = &self.rescue else {
            return Err(part_file::refusal(part, "-o must name an ordinary file"));
        };
        let mut sum = self.run.sum.then(|| self.zeros()).transpose()?;
        let restored = match &mut sum {
            Some(sum) => self.bookmark().restore(part, sum.as_bytes_mut()),
            None => self.bookmark().restore(part, rescue.file.clone()),
        };
        match restored {
            Err(_) if interrupt::is_raised() => Err(checkpoint::nothing_saved(rescue.output, true)),
            restored => restored.map(|()| sum),
        }
    }

    fn zeros(&self) -> Outcome<Counts> {
        let window = self.window.map_or_else(one_cell, Ok)?;
        let zoom = self.run.zoom_of_sum(self.plan, window)?;
        Ok(Counts::zeros(window, zoom, self.film.frames())?)
    }

    fn write_last(&self, universe: &mut Universe, out: Output) -> Outcome {
        let (generations, zoom, mut plan) = (self.run.generations, self.run.zoom, self.plan);
        Pacer::new(universe.generation(), generations, false).advance(universe, generations)?;
        self.guarded(universe, None, || {
            plan.window = self.film.window_on(universe)?;
            if zoom.is_none() {
                return Frames::write_one(plan, universe, out);
            }
            plan.window = plan.window.or_else(|| universe.bounds());
            let mut frames = Frames::zoomed(plan, zoom, out)?;
            frames.push(universe)?;
            frames.finish()
        })
    }

    fn write_series(
        &mut self,
        universe: &mut Universe,
        sum: &mut Option<Counts>,
        out: Output,
    ) -> Outcome {
        if self.plan.to.needs_window() && self.window.is_none() {
            let mut pacer = self.pacer();
            let advance =
                |universe: &mut Universe, generations| pacer.advance(universe, generations);
            let check = |window| self.run.check_size(self.plan, window);
            self.film = self.film.fitted(universe, advance, check)?;
            self.window = self.film.window_on(universe)?;
            self.plan.window = self.window;
        }
        match sum {
            Some(sum) => self.write_sum(universe, sum, out),
            None if self.run.sum => self.write_sum(universe, sum.insert(self.zeros()?), out),
            None => self.write_frames(universe, out),
        }
    }

    fn write_frames(&self, universe: &mut Universe, out: Output) -> Outcome {
        let mut frames = self.open_frames(universe, out)?;
        // A guard costs a thread, which quick frames need not pay for.
        let mut last_guarded: Option<Instant> = None;
        self.film.play(universe, self.advancer(), |state, window| {
            if last_guarded.is_some_and(|then| then.elapsed() < interrupt::TICK) {
                return frames.push_through(state, window);
            }
            last_guarded = Some(Instant::now());
            self.guarded(state, None, || frames.push_through(state, window))
        })?;
        self.guarded(universe, None, || frames.finish())
    }

    /// Every form writes its header with the first frame, and later frames alike. So after earlier
    /// frames, the encoder is given a first one whose bytes are dropped.
    fn open_frames(&self, universe: &Universe, out: Output) -> Outcome<Frames> {
        let earlier = self.bookmark().frames;
        let Some(rescue) = self.rescue.as_ref().filter(|_| earlier > 0) else {
            return Frames::zoomed(self.plan, self.run.zoom, out);
        };
        let plan = FramePlan {
            series: Some(self.film.frames() - earlier + 1),
            ..self.plan
        };
        rescue.file.lock().is_muted = true;
        let mut frames = Frames::zoomed(plan, self.run.zoom, out)?;
        self.guarded(universe, None, || frames.push(universe))?;
        rescue.file.lock().is_muted = false;
        Ok(frames)
    }

    fn write_sum(&self, universe: &mut Universe, sum: &mut Counts, mut out: Output) -> Outcome {
        let window = self.window.map_or_else(one_cell, Ok)?;
        let zoom = self.run.zoom_of_sum(self.plan, window)?;
        let mut advance = self.advancer();
        self.film
            .add_to(sum, universe, zoom, |universe, generations| {
                interrupt::set_saving(false);
                // A sum with half a frame in it is worth nothing, so saving it begins with that frame.
                advance(universe, generations).inspect(|()| interrupt::set_saving(true))
            })?;
        drop(advance);
        self.bookmark().frames = self.film.frames();
        self.guarded(universe, Some(sum), || {
            match self.plan.to.format() {
                Some(format) => sum.write(format, &mut out)?,
                None => self
                    .plan
                    .picture(window, self.run.zoom)?
                    .write_heat_map(sum, &mut out)?,
            }
            out.finish()
        })
    }

    fn pacer(&self) -> Pacer {
        let prints = self.run.destination.path().is_none() && !self.run.sum;
        Pacer::new(self.first.generation(), self.run.generations, prints)
    }

    /// Advances from frame to frame. Each call shows that the frames before it are whole.
    fn advancer(&self) -> impl FnMut(&mut Universe, u64) -> Outcome {
        let (mut pacer, mut whole) = (self.pacer(), self.bookmark().frames.max(1));
        move |universe, generations| {
            if let Some(rescue) = &self.rescue {
                let (draft, mut bookmark) = (rescue.file.lock(), self.bookmark());
                bookmark.frames = whole;
                (bookmark.length, bookmark.checksum) = (draft.length, draft.checksum.sum());
                whole += 1;
            }
            pacer.advance(universe, generations)
        }
    }

    /// Does `write`, which may be slow to notice a signal. It only reads the state, so another thread
    /// can save that meanwhile and end the process.
    fn guarded(
        &self,
        state: &Universe,
        sum: Option<&Counts>,
        write: impl FnOnce() -> Outcome,
    ) -> Outcome {
        let Some(rescue) = &self.rescue else {
            return write();
        };
        interrupt::during(write, || {
            interrupt::set_saving(true);
            let is_committed = rescue.file.lock().file.is_none();
            if !is_committed {
                self.save(Failure::interrupted(state.generation()), state, sum)
                    .report();
                interrupt::exit();
            }
        })
    }

    /// Saves what is worth saving, and adds to the failure how to go on.
    fn save(&self, mut failure: Failure, universe: &Universe, sum: Option<&Counts>) -> Failure {
        if interrupt::is_raised() {
            failure = Failure::interrupted(universe.generation());
        }
        let (can_go_on, has_work) = match failure.kind {
            Some(ErrorKind::Io) => return failure,
            Some(ErrorKind::Cancelled | ErrorKind::OutOfMemory) => (true, true),
            _ => (false, universe.generation() > self.first.generation()),
        };
        let Some(rescue) = self.rescue.as_ref().filter(|_| has_work) else {
            return failure;
        };
        interrupt::set_saving(true);

        let mut bookmark = self.bookmark().clone();
        bookmark.options = signature(self.run, self.plan, self.window, self.every);
        let needs_bookmark = match self.every {
            Some(_) => can_go_on && bookmark.frames > 0,
            None => can_go_on && bookmark.followed.is_some(),
        };
        let has_command =
            can_go_on || (failure.kind == Some(ErrorKind::TooLarge) && bookmark.frames == 0);
        let (state, window) = match self.every {
            // The first frame is still to be made.
            Some(_) if has_command && !needs_bookmark => (self.first.clone(), self.window),
            None if !needs_bookmark => (
                universe.to_pattern(),
                self.film.window_on(universe).unwrap_or(self.window),
            ),
            _ => (universe.to_pattern(), self.window),
        };
        let options = format!(
            " -g {}{}{}",
            bookmark.target - state.generation(),
            self.run.view_options(self.plan.to, window, self.every),
            self.run.tuning_options(&failure)
        );
        let salvage = Salvage {
            state,
            options: has_command.then_some(options),
            bookmark: needs_bookmark.then_some(bookmark),
            sum,
            earlier_part: self.run.resume.as_deref(),
        };
        rescue.save(failure, salvage)
    }
}

/// What two commands must share to make parts of one file.
fn signature(run: &Run, plan: FramePlan, window: Option<Rect>, every: Option<u64>) -> String {
    plan.to.name() + &run.view_options(plan.to, window, every)
}
