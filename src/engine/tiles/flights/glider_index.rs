//! An index of all lone gliders, in flight or landed, sorted so as to find which will meet and which
//! lie in a window.
//!
//! Two gliders can touch only while their boxes are at most 4 cells apart along both axes. If they go
//! the same way along one axis, their distance along it never changes, so only those in a narrow
//! *lane* matter, and the first to be met is the next in order along it. Head-on, the lanes are
//! diagonal. Lanes are numbered by *crossings*: the times at which a glider passes column 0 and row
//! 0.
//!
//! ```text
//!   a        b         a
//!    \      /           \          a and b: the same row, so the lane is their crossing of row 0
//!     \    /             \         a and c: the same diagonal, so it is the difference of both
//!      \  /               c        crossings
//! ```

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::glider::{ACROSS, DOWN, Glider, HEADINGS, Heading, Time, crossings_for};
use crate::geometry::Rect;

/// Boxes that are 4 cells apart along an axis differ by at most this much in their crossings of it.
const NEAR: Time = 4 * 4 + 3;

/// Two gliders touch at most this long before or after the time of their meeting.
pub(super) const MEETING_LASTS: Time = 12;

/// A lane, and a place along it.
type LanePlace = (Time, Time);

/// The directions from which another glider can approach. Each direction has its own lanes.
#[derive(Clone, Copy)]
enum Approach {
    /// The other glider goes the opposite way horizontally, and the same way vertically.
    InRows,
    InColumns,
    HeadOn,
}

impl Approach {
    const ALL: [Self; 3] = [Self::InRows, Self::InColumns, Self::HeadOn];

    fn key(self, glider: &Glider) -> LanePlace {
        let [across, down] = glider.crossings;
        match self {
            Self::InRows => (down, 2 * across),
            Self::InColumns => (across, 2 * down),
            Self::HeadOn => (across - down, across + down),
        }
    }

    /// The heading and the lanes of the gliders that can touch `glider` on this approach.
    fn partners(self, glider: &Glider) -> (Heading, RangeInclusive<Time>) {
        let lane = self.key(glider).0;
        match self {
            Self::InRows => (glider.heading ^ 1 << ACROSS, lane - NEAR..=lane + NEAR),
            Self::InColumns => (glider.heading ^ 1 << DOWN, lane - NEAR..=lane + NEAR),
            Self::HeadOn => (glider.heading ^ 3, -lane - 2 * NEAR..=-lane + 2 * NEAR),
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct GliderIndex {
    /// The gliders, indexed by heading and approach. Two gliders meet at the time that is a quarter of the sum of their
    /// places along their lanes.
    sorted: [[BTreeSet<LanePlace>; 3]; HEADINGS],
}

impl GliderIndex {
    pub(super) fn insert(&mut self, glider: &Glider) {
        for (set, approach) in self.sorted[glider.heading].iter_mut().zip(Approach::ALL) {
            set.insert(approach.key(glider));
        }
    }

    pub(super) fn remove(&mut self, glider: &Glider) {
        for (set, approach) in self.sorted[glider.heading].iter_mut().zip(Approach::ALL) {
            set.remove(&approach.key(glider));
        }
    }

    /// The time of the first meeting of `glider` that is not over by `now`.
    pub(super) fn next_meeting(&self, glider: &Glider, now: Time) -> Option<Time> {
        let first_by = |approach: Approach| {
            let ((heading, lanes), own) = (approach.partners(glider), approach.key(glider).1);
            let (set, least) = (
                &self.sorted[heading][approach as usize],
                4 * (now - MEETING_LASTS) - own,
            );
            let (mut from, mut first): (LanePlace, Option<Time>) = ((*lanes.start(), least), None);
            while let Some(&(lane, place)) = set
                .range(from..)
                .next()
                .filter(|key| lanes.contains(&key.0))
            {
                if place < least {
                    from = (lane, least);
                } else {
                    (from, first) = (
                        (lane + 1, least),
                        Some(first.map_or(place, |first| first.min(place))),
                    );
                }
            }
            first.map(|place| (own + place) >> 2)
        };
        Approach::ALL.into_iter().filter_map(first_by).min()
    }

    /// The gliders whose boxes overlap `window` at `time`.
    pub(super) fn within(&self, window: Rect, time: Time) -> impl Iterator<Item = Glider> {
        (0..HEADINGS).flat_map(move |heading| {
            let across = crossings_for(heading, ACROSS, window.left - 2..=window.right - 1, time);
            let down = crossings_for(heading, DOWN, window.top - 2..=window.bottom - 1, time);
            let set = &self.sorted[heading][Approach::InRows as usize];
            let (least, most) = (2 * across.start(), 2 * across.end());
            let mut keys = set.range((*down.start(), least)..);
            // On meeting a glider outside the window, search the sorted set again to jump over the others beside it.
            std::iter::from_fn(move || {
                loop {
                    let &(lane, place) = keys.next().filter(|key| key.0 <= *down.end())?;
                    if (least..=most).contains(&place) {
                        return Some(Glider {
                            heading,
                            crossings: [place / 2, lane],
                        });
                    }
                    keys = set.range((lane + Time::from(place > most), least)..);
                }
            })
        })
    }

    /// A few of the `wanted` gliders, among which is the outermost one on each side.
    pub(super) fn outermost(&self, wanted: impl Fn(&Glider) -> bool) -> Vec<Glider> {
        let mut found: Vec<Glider> = Vec::new();
        for (heading, [in_rows, in_columns, _]) in self.sorted.iter().enumerate() {
            let glider = |crossings: [Time; 2]| Glider { heading, crossings };
            let mut down = in_rows
                .iter()
                .map(|&(lane, place)| glider([place / 2, lane]))
                .filter(&wanted);
            let mut across = in_columns
                .iter()
                .map(|&(lane, place)| glider([lane, place / 2]))
                .filter(&wanted);
            found.extend(
                [
                    down.next(),
                    down.next_back(),
                    across.next(),
                    across.next_back(),
                ]
                .into_iter()
                .flatten(),
            );
        }
        found
    }
}
