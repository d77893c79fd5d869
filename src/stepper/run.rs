//! Takes the boards through a run a share at a time, on one thread or on all.

use std::ops::ControlFlow;
use std::sync::Mutex;

use super::Stepper;
use super::projection::Projection;
use crate::board::Stack;
use crate::engine::dense::{Dense, Layout};
use crate::error::{Error, ErrorKind, Result};
use crate::record::Film;
use crate::support::poll::Progress;
use crate::support::threads::lock;
use crate::support::threads::{MayGoOn, Threads};

/// A shorter run is over before other threads would have started.
const SHARED_NANOSECONDS: f64 = 500e3;

/// Is told how many more generations of one board are done, and fails to stop the run.
pub(super) type Report<'a> = &'a mut dyn FnMut(u64) -> Result<()>;

/// When frames are taken.
#[derive(Clone, Copy)]
pub(super) struct Schedule {
    generations: u64,
    every: Option<u64>,
    frames: usize,
}

impl Schedule {
    pub(super) fn new(generations: u64, every: Option<u64>) -> Result<Self> {
        let film = every
            .map(|every| Film::new(generations, every))
            .transpose()?;
        let frames = film
            .map_or(1, |film| film.frames())
            .try_into()
            .unwrap_or(usize::MAX);
        Ok(Self {
            generations,
            every,
            frames,
        })
    }

    /// The generations that lead up to `frame` from the one before.
    fn stride(self, frame: usize) -> u64 {
        match self.every {
            None => self.generations,
            Some(_) if frame == 0 => 0,
            Some(every) => every.min(self.generations - every * (frame as u64 - 1)),
        }
    }
}

/// Boards that are stepped together, and the room for their frames.
struct Share<'a> {
    first: usize,
    films: &'a mut [u64],
}

impl Stepper {
    pub(super) fn run(
        &self,
        schedule: Schedule,
        poll: &mut dyn FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Stack> {
        let mut shape = self.boards.shape().to_vec();
        if schedule.every.is_some() {
            shape.insert(shape.len() - 2, schedule.frames);
        }
        let mut result = Stack::dead(&shape)?;
        if self.boards.is_empty() || self.boards.area() == 0 {
            return Ok(result);
        }

        let plan = self.plan(schedule.generations);
        let together = plan.dense.map_or(1, |layout| layout.boards);
        let film_words = schedule.frames * self.boards.words_per_board();
        let shares = result.words_mut().chunks_mut(together * film_words);
        let is_shared = shares.len() > 1
            && plan.nanoseconds * schedule.frames.isqrt() as f64 > SHARED_NANOSECONDS;
        let shares = Mutex::new(
            shares
                .zip((0..).step_by(together))
                .map(|(films, first)| Share { first, films }),
        );
        // The generations that all boards have run.
        let done: Mutex<u128> = Mutex::new(0);

        let work = |threads: &Threads, may_go_on: MayGoOn| {
            let mut dense: Option<Dense> = None;
            loop {
                let Some(share) = lock(&shares).next() else {
                    return Ok(());
                };
                let boards = (share.films.len() / film_words) as u128;
                let mut report = |generations: u64| {
                    *lock(&done) += boards * u128::from(generations);
                    match may_go_on() {
                        true => Ok(()),
                        false => Err(Error::new(
                            ErrorKind::Cancelled,
                            "stopped before the boards were stepped",
                        )),
                    }
                };
                match plan.dense {
                    Some(layout) => self.run_on_dense(
                        &mut dense,
                        layout,
                        share,
                        schedule,
                        threads,
                        &mut report,
                    )?,
                    None => self.run_on_plane(share, schedule, threads, &mut report)?,
                }
            }
        };
        let mut may_go_on = || {
            let generation = (*lock(&done) / self.boards.len() as u128) as u64;
            let (target, engine) = (schedule.generations, self.engine);
            poll(Progress {
                generation,
                target,
                engine,
            })
            .is_continue()
        };
        if is_shared {
            let alone = Threads::new(1);
            self.threads
                .run_on_each(|may_go_on| work(&alone, may_go_on), &mut may_go_on)?;
        } else {
            work(&self.threads, &mut may_go_on)?;
        }
        Ok(result)
    }

    /// `dense` is made for a thread's first share, and serves its later ones too.
    fn run_on_dense(
        &self,
        dense: &mut Option<Dense>,
        layout: Layout,
        share: Share,
        schedule: Schedule,
        threads: &Threads,
        report: Report,
    ) -> Result<()> {
        let rule = self.start.rule;
        let dense = match dense {
            Some(dense) => dense,
            None if self.true_cells => dense.insert(Dense::new(layout, &[rule.table; 2])?),
            None => dense.insert(Dense::new(layout, &rule.tables())?),
        };
        let words = self.boards.words_per_board();
        let boards = self.boards.words()[share.first * words..].chunks(words);
        dense.load(boards.take(layout.boards), self.start.generation % 2 == 1);
        for frame in 0..schedule.frames {
            dense.advance(schedule.stride(frame), threads, report)?;
            let films = share.films.chunks_mut(schedule.frames * words);
            dense.store(films.map(|film| &mut film[frame * words..][..words]));
        }
        Ok(())
    }

    fn run_on_plane(
        &self,
        share: Share,
        schedule: Schedule,
        threads: &Threads,
        report: Report,
    ) -> Result<()> {
        let mut projection = Projection::new(self, share.first, threads)?;
        for (frame, board) in share
            .films
            .chunks_mut(self.boards.words_per_board())
            .enumerate()
        {
            projection.advance(schedule.stride(frame), report)?;
            projection.store(board)?;
        }
        Ok(())
    }
}
