//! Takes the boards through a run a group at a time, on one thread or on all. What is kept of each
//! frame is the caller's choice: its cells, their number, or their bounds.

use std::ops::Range;
use std::sync::Mutex;

use bytemuck::Zeroable;

use super::group::Group;
use super::{Stepper, Times};
use crate::board::Stack;
use crate::error::Result;
use crate::support::allocate::zeroed;
use crate::support::poll::{Poll, Progress};
use crate::support::threads::{Threads, lock};

/// A run that is estimated to take less than this uses one thread, since it would end before others had started.
const SHARED_NANOSECONDS: f64 = 500e3;

/// Progress is reported only once in this many frames, because a report takes a lock that would slow quick frames.
const FRAMES_PER_REPORT: usize = 16;

/// A callback that writes one frame's results into a `Room`. It gets one group for each stack that is running.
pub(super) type Take<'a, T> = &'a (dyn Fn(&[Group], Room<T>) -> Result<()> + Sync);

/// Where the results of one frame go, for some boards of a group.
pub(super) struct Room<'a, T> {
    boards: Range<usize>,
    /// The results of all the group's frames. Each board has `film` entries, of which `frame` is this frame's range.
    results: &'a mut [T],
    film: usize,
    frame: Range<usize>,
}

impl<'a, T> Room<'a, T> {
    /// Each board's number in its group, and its room.
    pub(super) fn places(self) -> impl Iterator<Item = (usize, &'a mut [T])> {
        let films = self.results.chunks_mut(self.film).skip(self.boards.start);
        (self.boards).zip(films.map(move |film| &mut film[self.frame.clone()]))
    }
}

impl Stepper {
    /// Runs the boards and lets `take` fill `results`, which must start as zeros and have equal space for each frame of
    /// each board. The boards of `beside` run alongside, for comparison.
    pub(super) fn run<T: Copy + Send + Zeroable>(
        &self,
        times: Times,
        beside: Option<&Stack>,
        results: &mut [T],
        take: Take<T>,
        poll: Poll,
    ) -> Result<()> {
        times.check(self.boards.len())?;
        self.generation_after(times.last())?;
        let each = match times {
            _ if results.is_empty() || self.boards.area().min(self.frame_area()) == 0 => {
                return Ok(());
            }
            Times::PerBoard(each) => each,
            _ => return self.run_in_order(times, beside, results, take, poll),
        };
        // A group runs until its last board is done, so boards with similar run lengths are grouped together.
        let mut order: Vec<usize> = (0..each.len()).collect();
        order.sort_by_key(|&board| each[board]);
        let (size, magnitude) = (results.len() / each.len(), u64::leading_zeros);
        for alike in order.chunk_by(|&a, &b| magnitude(each[a]) == magnitude(each[b])) {
            let sorted: Vec<u64> = alike.iter().map(|&board| each[board]).collect();
            let beside = beside.map(|stack| stack.select(alike)).transpose()?;
            let mut found: Vec<T> = zeroed(alike.len() * size)?;
            let (part, times) = (self.boards.select(alike)?, Times::PerBoard(&sorted));
            (self.with_boards(part)).run_in_order(
                times,
                beside.as_ref(),
                &mut found,
                take,
                poll,
            )?;
            for (&board, found) in alike.iter().zip(found.chunks(size)) {
                results[board * size..][..size].copy_from_slice(found);
            }
        }
        Ok(())
    }

    /// Like `run`, but any times per board must be sorted.
    fn run_in_order<T: Send>(
        &self,
        times: Times,
        beside: Option<&Stack>,
        results: &mut [T],
        take: Take<T>,
        poll: Poll,
    ) -> Result<()> {
        let (frames, generations) = (times.frames()?, times.last());
        let plan = self.plan(generations, frames);
        let together = plan.dense.map_or(1, |layout| layout.boards);
        let film = results.len() / self.boards.len();
        let shares = results.chunks_mut(together * film);
        let is_shared = shares.len() > 1 && plan.nanoseconds > SHARED_NANOSECONDS;
        let shares = Mutex::new(shares.zip((0..).step_by(together)));
        // The sum of the generations that the boards have run.
        let done: Mutex<u128> = Mutex::new(0);

        let work = |threads: &Threads, poll: Poll| {
            let mut groups: Vec<Group> = Vec::new();
            loop {
                let Some((results, first)) = lock(&shares).next() else {
                    return Ok(());
                };
                groups.iter_mut().try_for_each(|group| group.load(first))?;
                for stack in [&self.boards].into_iter().chain(beside).skip(groups.len()) {
                    groups.push(Group::new(self, (stack, first), plan.dense, threads)?);
                }
                let (boards, mut counted) = (results.len() / film, 0u64);
                let count = &mut |now: Progress| {
                    let more = now.generation.saturating_sub(counted);
                    counted += more;
                    *lock(&done) += boards as u128 * u128::from(more);
                    poll(now)
                };
                let times = times.of_boards(first..first + boards);
                play(&mut groups, times, (boards, frames), results, take, count)?;
            }
        };
        let poll_average = &mut |_| {
            poll(Progress {
                generation: (*lock(&done) / self.boards.len() as u128) as u64,
                target: generations,
                engine: self.engine,
            })
        };
        if is_shared {
            let alone = Threads::new(1);
            (self.threads).run_on_each(|poll| work(&alone, poll), poll_average)
        } else {
            work(&self.threads, poll_average)
        }
    }
}

/// Runs the groups to each frame in turn, and calls `take` there. `poll` gets generations counted from the start.
fn play<T>(
    groups: &mut [Group],
    times: Times,
    (boards, frames): (usize, usize),
    results: &mut [T],
    take: Take<T>,
    poll: Poll,
) -> Result<()> {
    let (film, end) = (results.len() / boards, times.last());
    let (size, mut now): (usize, u64) = (film / frames, 0);
    for (stop, number) in times.stops(boards, frames).zip(1usize..) {
        for group in &mut *groups {
            let from_start = &mut |part: Progress| poll(Progress::of(now + part.generation, end));
            group.advance(stop.generations - now, from_start)?;
        }
        now = stop.generations;
        let room = Room {
            boards: stop.boards,
            results,
            film,
            frame: stop.frame * size..(stop.frame + 1) * size,
        };
        take(groups, room)?;
        if number.is_multiple_of(FRAMES_PER_REPORT) || now == end {
            Progress::of(now, end).report(poll)?;
        }
    }
    Ok(())
}
