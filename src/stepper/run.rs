//! Takes the boards through a run a group at a time, on one thread or on all.

use std::sync::Mutex;

use super::Stepper;
use super::projection::Projection;
use crate::board::Stack;
use crate::engine::dense::{Dense, Layout};
use crate::error::Result;
use crate::record::Film;
use crate::support::poll::{Poll, Progress};
use crate::support::threads::{Threads, lock};

/// A shorter run is over before other threads would have started.
const SHARED_NANOSECONDS: f64 = 500e3;

/// Boards that are stepped together, and the room for their frames.
struct BoardGroup<'a> {
    first: usize,
    frames: &'a mut [u64],
}

impl Stepper {
    pub(super) fn run(&self, film: &Film, poll: Poll) -> Result<Stack> {
        let frames = usize::try_from(film.frames()).unwrap_or(usize::MAX);
        let mut shape = self.boards.shape().to_vec();
        if film.every().is_some() {
            shape.insert(shape.len() - 2, frames);
        }
        let mut result = Stack::dead(&shape)?;
        if self.boards.is_empty() || self.boards.area() == 0 {
            return Ok(result);
        }

        let plan = self.plan(film.generations());
        let together = plan.dense.map_or(1, |layout| layout.boards);
        let film_words = frames * self.boards.words_per_board();
        let groups = result.words_mut().chunks_mut(together * film_words);
        let is_shared =
            groups.len() > 1 && plan.nanoseconds * frames.isqrt() as f64 > SHARED_NANOSECONDS;
        let groups = Mutex::new(
            groups
                .zip((0..).step_by(together))
                .map(|(frames, first)| BoardGroup { first, frames }),
        );
        // The sum of the generations that the boards have run.
        let done: Mutex<u128> = Mutex::new(0);

        let work = |threads: &Threads, poll: Poll| {
            let mut dense: Option<Dense> = None;
            loop {
                let Some(group) = lock(&groups).next() else {
                    return Ok(());
                };
                let (boards, mut counted) = ((group.frames.len() / film_words) as u128, 0u64);
                let count = &mut |now: Progress| {
                    let more = now.generation - std::mem::replace(&mut counted, now.generation);
                    *lock(&done) += boards * u128::from(more);
                    poll(now)
                };
                match plan.dense {
                    Some(layout) => {
                        self.run_dense(&mut dense, layout, group, film, threads, count)?
                    }
                    None => self.run_on_plane(group, film, threads, count)?,
                }
            }
        };
        let poll_average = &mut |_| {
            poll(Progress {
                generation: (*lock(&done) / self.boards.len() as u128) as u64,
                target: film.generations(),
                engine: self.engine,
            })
        };
        if is_shared {
            let alone = Threads::new(1);
            (self.threads).run_on_each(|poll| work(&alone, poll), poll_average)?;
        } else {
            work(&self.threads, poll_average)?;
        }
        Ok(result)
    }

    /// `dense` is made for a thread's first group, and serves its later ones too.
    fn run_dense(
        &self,
        dense: &mut Option<Dense>,
        layout: Layout,
        group: BoardGroup,
        film: &Film,
        threads: &Threads,
        poll: Poll,
    ) -> Result<()> {
        let rule = self.start.rule;
        let dense = match dense {
            Some(dense) => dense,
            None if self.true_cells => dense.insert(Dense::new(layout, &[rule.table; 2])?),
            None => dense.insert(Dense::new(layout, &rule.tables())?),
        };
        let words = self.boards.words_per_board();
        let boards = self.boards.words()[group.first * words..].chunks(words);
        dense.load(boards.take(layout.boards), self.start.generation % 2 == 1);
        for_each_frame(film, poll, |frame, generations, poll| {
            dense.advance(generations, threads, poll)?;
            let films = group.frames.chunks_mut(film.frames() as usize * words);
            dense.store(films.map(|frames| &mut frames[frame * words..][..words]));
            Ok(())
        })
    }

    fn run_on_plane(
        &self,
        group: BoardGroup,
        film: &Film,
        threads: &Threads,
        poll: Poll,
    ) -> Result<()> {
        let mut projection = Projection::new(self, group.first, threads)?;
        let words = self.boards.words_per_board();
        for_each_frame(film, poll, |frame, generations, poll| {
            projection.advance(generations, poll)?;
            projection.store(&mut group.frames[frame * words..][..words])
        })
    }
}

/// Calls `make` with each frame's number and the generations since the one before. What it reports
/// counts from that frame, and what `poll` is told counts from the start.
fn for_each_frame(
    film: &Film,
    poll: Poll,
    mut make: impl FnMut(usize, u64, Poll) -> Result<()>,
) -> Result<()> {
    let (mut start, end) = (0, film.generations());
    for frame in 0..film.frames() {
        let next = film.generations_to(frame);
        let from_start = &mut |now: Progress| poll(Progress::of(start + now.generation, end));
        make(frame as usize, next - start, from_start)?;
        start = next;
        Progress::of(start, end).report(poll)?;
    }
    Ok(())
}
