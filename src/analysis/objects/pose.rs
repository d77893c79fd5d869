//! The phase and the turn that make one pattern into another, and how a scene spells them.

use crate::geometry::{Point, Turn};

/// A pattern is run `phase` generations, and then turned. The plainest pose sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::analysis) struct Pose {
    pub(in crate::analysis) phase: u64,
    pub(in crate::analysis) turn: Turn,
}

impl Pose {
    /// The pose at `top_left` as a scene writes it: `@X,Y[,TURN][,+N]`.
    pub(in crate::analysis) fn placement(self, top_left: Point) -> String {
        let turn = (self.turn != Turn::Identity).then(|| format!(",{}", self.turn));
        let phase = (self.phase > 0).then(|| format!(",+{}", self.phase));
        let (turn, phase) = (turn.unwrap_or_default(), phase.unwrap_or_default());
        format!("@{top_left}{turn}{phase}")
    }
}
