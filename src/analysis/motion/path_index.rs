//! Paths of one velocity, in a tree of boxes that finds those near another path.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};

use super::path::{Path, Velocity};
use crate::geometry::Rect;

struct Member {
    index: usize,
    hull: Rect,
    /// The bounding box of the subtree whose root is this member.
    branch: Rect,
}

/// The tree is implicit: the middle member is the root, and those before and after it are its
/// subtrees.
pub(in crate::analysis) struct PathIndex {
    pub(super) velocity: Velocity,
    members: Vec<Member>,
}

impl PathIndex {
    /// One `PathIndex` for each velocity among `paths`. Each path is known by its position in
    /// `paths`.
    pub(in crate::analysis) fn all_of(paths: impl Iterator<Item = Path>) -> Vec<Self> {
        let mut by_velocity: BTreeMap<Velocity, Vec<Member>> = BTreeMap::new();
        for (index, Path { hull, velocity }) in paths.enumerate() {
            by_velocity.entry(velocity).or_default().push(Member {
                index,
                hull,
                branch: hull,
            });
        }
        let arranged = |(velocity, mut members): (Velocity, Vec<Member>)| {
            arrange(&mut members);
            Self { velocity, members }
        };
        by_velocity.into_iter().map(arranged).collect()
    }

    pub(super) fn indices(&self) -> impl Iterator<Item = usize> {
        self.members.iter().map(|member| member.index)
    }

    /// The members that come near `path` within `times`, and when.
    pub(in crate::analysis) fn near(
        &self,
        path: Path,
        times: &Range<i64>,
    ) -> Vec<(usize, Range<i64>)> {
        let mut found = Vec::new();
        let keep = &mut |index, times| {
            found.push((index, times));
            ControlFlow::Continue(())
        };
        let _ = search(&self.members, &self.when(path, times), keep);
        found
    }

    pub(in crate::analysis) fn any_near(&self, path: Path, times: &Range<i64>) -> bool {
        let stop = &mut |_, _| ControlFlow::Break(());
        search(&self.members, &self.when(path, times), stop).is_break()
    }

    /// A function that tells when a box that moves at this index's velocity is near `path`.
    fn when(&self, path: Path, times: &Range<i64>) -> impl Fn(Rect) -> Option<Range<i64>> {
        let velocity = self.velocity;
        move |hull| path.near(Path { hull, velocity }, times)
    }
}

/// Builds the tree: splits the members in half across the longer side of their box, and recurses.
fn arrange(members: &mut [Member]) {
    let Some(all) = members.iter().map(|member| member.hull).reduce(Rect::hull) else {
        return;
    };
    let position = |member: &Member| match all.width() > all.height() {
        true => member.hull.left,
        false => member.hull.top,
    };
    let (before, middle, after) = members.select_nth_unstable_by_key(members.len() / 2, position);
    middle.branch = all;
    arrange(before);
    arrange(after);
}

fn search(
    members: &[Member],
    when: &impl Fn(Rect) -> Option<Range<i64>>,
    visit: &mut impl FnMut(usize, Range<i64>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let half = members.len() / 2;
    if let Some(middle) = members.get(half)
        && when(middle.branch).is_some()
    {
        if let Some(times) = when(middle.hull) {
            visit(middle.index, times)?;
        }
        search(&members[..half], when, visit)?;
        search(&members[half + 1..], when, visit)?;
    }
    ControlFlow::Continue(())
}
