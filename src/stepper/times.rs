//! The generations at which a run takes frames of its boards.

use std::ops::Range;

use crate::error::{Error, Result};
use crate::record::Film;

/// When a [`Stepper`](super::Stepper) takes its frames. Generations count from the boards as they
/// were given.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Times<'a> {
    /// One frame, after this many generations.
    After(u64),
    /// A frame after 0, `every`, 2 × `every`, … generations, and after the last.
    Every {
        /// The length of the run.
        generations: u64,
        /// The generations between frames: at least 1.
        every: u64,
    },
    /// A frame after each of these numbers of generations, which may come in any order.
    At(&'a [u64]),
    /// One frame of each board, after its own number of generations.
    PerBoard(&'a [u64]),
}

impl Times<'_> {
    /// [`Every`](Self::Every), or without `every` [`After`](Self::After).
    pub fn with_stride(generations: u64, every: Option<u64>) -> Self {
        every.map_or(Self::After(generations), |every| Self::Every {
            generations,
            every,
        })
    }

    /// Whether the result has a dimension for the frames.
    #[doc(hidden)]
    pub fn is_series(&self) -> bool {
        matches!(self, Self::Every { .. } | Self::At(_))
    }

    /// Checks that the times suit this number of boards.
    ///
    /// # Errors
    ///
    /// If the times are per board, and there is not exactly one for each board.
    pub fn check(&self, boards: usize) -> Result<()> {
        match self {
            Self::PerBoard(each) if each.len() != boards => Err(Error::invalid(format!(
                "there are {boards} boards, but generations for {}",
                each.len()
            ))),
            _ => Ok(()),
        }
    }

    /// The times for this range of the boards.
    #[must_use]
    #[doc(hidden)]
    pub fn of_boards(self, boards: Range<usize>) -> Self {
        match self {
            Self::PerBoard(each) => Self::PerBoard(each.get(boards).unwrap_or_default()),
            shared => shared,
        }
    }

    /// The number of frames that each board gets.
    ///
    /// # Errors
    ///
    /// If `every` is 0.
    pub fn frames(&self) -> Result<usize> {
        Ok(match *self {
            Self::Every { generations, every } => {
                usize::try_from(Film::new(generations, every)?.frames()).unwrap_or(usize::MAX)
            }
            Self::At(times) => times.len(),
            Self::After(_) | Self::PerBoard(_) => 1,
        })
    }

    /// How many generations `board` runs before `frame`. Both indices count from 0. The result is 0 if a list of times
    /// has no such entry.
    #[doc(hidden)]
    pub fn generations_to(&self, board: usize, frame: usize) -> u64 {
        match *self {
            Self::After(generations) => generations,
            Self::Every { generations, every } => {
                every.saturating_mul(frame as u64).min(generations)
            }
            Self::At(times) => times.get(frame).copied().unwrap_or(0),
            Self::PerBoard(each) => each.get(board).copied().unwrap_or(0),
        }
    }

    /// The length of the run.
    pub fn last(&self) -> u64 {
        match *self {
            Self::After(generations) | Self::Every { generations, .. } => generations,
            Self::At(times) | Self::PerBoard(times) => times.iter().copied().max().unwrap_or(0),
        }
    }

    /// The points at which a run stops to take a frame, in order. Any times per board must already be sorted.
    pub(super) fn stops(self, boards: usize, frames: usize) -> Box<dyn Iterator<Item = Stop>> {
        let stop = move |generations: u64, frame: usize| Stop {
            generations,
            frame,
            boards: 0..boards,
        };
        let mut listed: Vec<Stop> = Vec::new();
        match self {
            Self::After(generations) => return Box::new([stop(generations, 0)].into_iter()),
            Self::Every { generations, every } => {
                let times = Times::Every { generations, every };
                let stops = (0..frames).map(move |n| stop(times.generations_to(0, n), n));
                return Box::new(stops);
            }
            Self::At(times) => {
                listed.extend(times.iter().zip(0..).map(|(&time, n)| stop(time, n)));
                listed.sort_by_key(|stop| stop.generations);
            }
            Self::PerBoard(each) => {
                for equal in each.chunk_by(|a, b| a == b) {
                    let first = listed.last().map_or(0, |stop| stop.boards.end);
                    listed.push(Stop {
                        boards: first..first + equal.len(),
                        ..stop(equal[0], 0)
                    });
                }
            }
        }
        Box::new(listed.into_iter())
    }
}

/// A moment at which one frame of some boards is taken.
pub(super) struct Stop {
    pub(super) generations: u64,
    pub(super) frame: usize,
    pub(super) boards: Range<usize>,
}
