//! The phase and the turn that make one pattern into another, and how a scene spells them.

use crate::geometry::{HEXAGON_TURNS, ORIENTATIONS, Orientation, Point};

/// The names of [`ORIENTATIONS`].
const TURNS: [Option<&str>; 8] = [
    None,
    Some("rot90"),
    Some("rot180"),
    Some("rot270"),
    Some("flip-x"),
    Some("swap-xy"),
    Some("flip-y"),
    Some("swap-xy-flip"),
];

/// The turns of the square, and then the other ones of the hexagon.
pub(in crate::analysis) fn turns() -> impl Iterator<Item = (Option<&'static str>, Orientation)> {
    let hexagon = HEXAGON_TURNS.map(|(name, orient)| (Some(name), orient));
    TURNS.into_iter().zip(ORIENTATIONS).chain(hexagon)
}

/// A pattern is run `phase` generations, and then turned. The plainest pose sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::analysis) struct Pose {
    pub(in crate::analysis) phase: u64,
    /// An index into [`turns`].
    pub(in crate::analysis) turn: usize,
}

impl Pose {
    /// The pose that turns back what `orient` does.
    pub(super) fn undoing(orient: Orientation, phase: u64) -> Self {
        // No two turns take this cell to the same place.
        let (x, y) = orient(3, 7);
        let turn = turns().position(|(_, back)| back(x, y) == (3, 7));
        let turn = turn.unwrap_or_default();
        Self { phase, turn }
    }

    pub(in crate::analysis) fn is_hexagonal(self) -> bool {
        self.turn >= ORIENTATIONS.len()
    }

    pub(in crate::analysis) fn turn_name(self) -> Option<&'static str> {
        turns().nth(self.turn)?.0
    }

    /// `@X,Y[,TURN][,+N]`.
    pub(in crate::analysis) fn placement(self, top_left: Point) -> String {
        let turn = self.turn_name().map(|turn| format!(",{turn}"));
        let phase = (self.phase > 0).then(|| format!(",+{}", self.phase));
        let (turn, phase) = (turn.unwrap_or_default(), phase.unwrap_or_default());
        format!("@{top_left}{turn}{phase}")
    }
}
