//! The states of LifeHistory, as layers of marks beside the live cells.
//!
//! | State | Means | Is in |
//! |---|---|---|
//! | 1 | Alive | the live cells |
//! | 2 | Once alive | `envelope` |
//! | 3, 4 | Marked, alive and dead | `marked`, and 3 in the live cells |
//! | 5 | Alive since the start | `start`, `marked` and the live cells |
//! | 6 | A wall | `walls` |

use std::sync::Arc;

use super::Pattern;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Point, Rect};
#[cfg(feature = "pictures")]
use crate::quadtree::zoom::count_tree;
use crate::quadtree::{Quadtree, Tree};

/// The layers of marks. A cell is in exactly the layers that its state requires, so equal states give equal marks.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Marks {
    pub(crate) envelope: Arc<Tree>,
    pub(crate) marked: Arc<Tree>,
    pub(crate) start: Arc<Tree>,
    pub(crate) walls: Arc<Tree>,
}

/// The state of a cell, given whether it is in each of [`Pattern::layers`].
pub(crate) fn state_of([is_alive, envelope, marked, start, wall]: [bool; 5]) -> u8 {
    match (is_alive, marked) {
        (true, true) if start => 5,
        (true, true) => 3,
        (true, false) => 1,
        (false, true) => 4,
        (false, false) if wall => 6,
        (false, false) => 2 * u8::from(envelope),
    }
}

/// The state to draw for a zoomed square. `painted` is the last state that [`Marks::paint`] gave the square, or 0.
#[cfg(feature = "pictures")]
pub(crate) fn shown_state(has_live_cells: bool, painted: u8) -> u8 {
    match (has_live_cells, painted) {
        (true, 4) => 3,
        (true, 5) | (false, _) => painted,
        (true, _) => 1,
    }
}

// Most layers are empty, so these set operations avoid copying a tree when either side is empty.

pub(crate) fn union(a: &Arc<Tree>, b: &Arc<Tree>) -> Result<Arc<Tree>> {
    Ok(match (a.is_empty(), b.is_empty()) {
        (_, true) => Arc::clone(a),
        (true, _) => Arc::clone(b),
        _ => a.united(b)?.into(),
    })
}

fn intersection(a: &Arc<Tree>, b: &Arc<Tree>) -> Result<Arc<Tree>> {
    Ok(match a.is_empty() || b.is_empty() {
        true => Arc::default(),
        false => a.combined(b, |a, b| a & b)?.into(),
    })
}

pub(crate) fn difference(a: &Arc<Tree>, b: &Arc<Tree>) -> Result<Arc<Tree>> {
    Ok(match a.is_empty() || b.is_empty() {
        true => Arc::clone(a),
        false => a.combined(b, |a, b| a & !b)?.into(),
    })
}

impl Marks {
    fn layers(&self) -> [&Arc<Tree>; 4] {
        [&self.envelope, &self.marked, &self.start, &self.walls]
    }

    pub(crate) fn mapped<E>(
        &self,
        mut change: impl FnMut(&Arc<Tree>) -> Result<Arc<Tree>, E>,
    ) -> Result<Self, E> {
        Ok(Self {
            envelope: change(&self.envelope)?,
            marked: change(&self.marked)?,
            start: change(&self.start)?,
            walls: change(&self.walls)?,
        })
    }

    pub(crate) fn cropped(&self, window: Rect) -> Self {
        let crop = |tree: &Arc<Tree>| Ok::<_, ()>(Arc::new(tree.tree_in(window)));
        self.mapped(crop).unwrap_or_default()
    }

    pub(super) fn united(&self, other: &Self) -> Result<Self> {
        Ok(Self {
            envelope: union(&self.envelope, &other.envelope)?,
            marked: union(&self.marked, &other.marked)?,
            start: union(&self.start, &other.start)?,
            walls: union(&self.walls, &other.walls)?,
        })
    }

    /// Settles where layers overlap: a live cell wins over a wall, a wall over a mark, and all over
    /// the envelope. A cell of the start that is dead stays marked.
    pub(crate) fn beside(&self, live: &Arc<Tree>) -> Result<Self> {
        let walls = difference(&self.walls, live)?;
        let marked = difference(&self.marked, &walls)?;
        let taken = union(live, &union(&marked, &walls)?)?;
        Ok(Self {
            envelope: difference(&self.envelope, &taken)?,
            start: intersection(&self.start, live)?,
            marked,
            walls,
        })
    }

    /// The smallest rectangle that holds `cells` and all marks.
    pub(crate) fn extent(marks: Option<&Self>, cells: Option<Rect>) -> Option<Rect> {
        let layers = marks.into_iter().flat_map(Self::layers);
        let boxes = layers.filter_map(|layer| layer.bounds());
        boxes.chain(cells).reduce(Rect::hull)
    }

    /// The smallest rectangle that holds the marked cells and the walls, the two layers that a run never adds to.
    pub(crate) fn fixed_bounds(&self) -> Option<Rect> {
        let boxes = [&self.marked, &self.walls].map(|layer| layer.bounds());
        boxes.into_iter().flatten().reduce(Rect::hull)
    }

    /// Calls `paint` with the column, the row and the state of each `zoom` by `zoom` square of `window`
    /// that has a mark. The state is 2, 4, 5 or 6, and a later call for a square wins.
    #[cfg(feature = "pictures")]
    pub(crate) fn paint(&self, window: Rect, zoom: u64, mut paint: impl FnMut(usize, usize, u8)) {
        for (layer, state) in self.layers().into_iter().zip([2, 4, 5, 6]) {
            count_tree(&**layer, window, zoom, &mut |x, y, _| paint(x, y, state));
        }
    }
}

/// A pattern *has a history* if it keeps the states of LifeHistory: 0 never alive, 1 alive, 2 once
/// alive, 3 and 4 marked and alive or dead, 5 alive since the start, and 6 a wall. Odd states are the
/// live cells. A wall is never alive, and a live cell beside one dies.
///
/// The states are run by a [`Universe`](crate::Universe), moved and turned with the cells, drawn in
/// pictures, and written as RLE and macrocell. [`Input::marked`](crate::Input::marked) reads them.
///
/// ```
/// use lifeplane::{Pattern, Universe};
///
/// let mut universe = Universe::new(&Pattern::named("blinker")?.with_history())?;
/// universe.advance(1_000_000_000_001)?;
/// assert!(universe.to_pattern().to_string().ends_with("rule = LifeHistory\n.A$BAB$.A!\n"));
/// # Ok::<(), lifeplane::Error>(())
/// ```
impl Pattern {
    /// Whether it keeps the states of LifeHistory.
    pub fn has_history(&self) -> bool {
        self.marks.is_some()
    }

    /// The same pattern, keeping the states of LifeHistory from now on.
    #[must_use]
    pub fn with_history(mut self) -> Self {
        self.marks.get_or_insert_default();
        self
    }

    /// The same pattern with its live cells alone.
    #[must_use]
    pub fn without_history(self) -> Self {
        Self {
            marks: None,
            ..self
        }
    }

    /// The smallest rectangle that holds every cell whose state is not 0. Without a history it is the
    /// [`bounds`](Self::bounds).
    pub fn extent(&self) -> Option<Rect> {
        Marks::extent(self.marks.as_deref(), self.bounds())
    }

    /// The state of a cell, from 0 to 6.
    pub fn state(&self, cell: impl Into<Point>) -> u8 {
        let cell = cell.into();
        state_of(self.layers().map(|layer| layer.get(cell)))
    }

    /// The cells that are in `state`, as the live cells of a plain pattern.
    ///
    /// # Errors
    ///
    /// Unless `state` is from 1 to 6, and if the work needs too many quadtree nodes.
    pub fn cells_in_state(&self, state: u8) -> Result<Self> {
        let [live, envelope, marked, start, walls] = self.layers();
        let tree = match state {
            1 => difference(&live, &marked)?,
            2 => envelope,
            3 => difference(&intersection(&marked, &live)?, &start)?,
            4 => difference(&marked, &live)?,
            5 => start,
            6 => walls,
            _ => return Err(no_state(state, 1)),
        };
        Ok(Self {
            tree,
            ..Self::default()
        })
    }

    /// The same pattern with the live cells of `cells` put in `state`. A state above 1 gives the pattern a history.
    ///
    /// # Errors
    ///
    /// Unless `state` is from 0 to 6, and if the work needs too many quadtree nodes.
    pub fn with_state(&self, cells: &Self, state: u8) -> Result<Self> {
        if state > 6 {
            return Err(no_state(state, 0));
        }
        let put = |layer: &Arc<Tree>, states: &[u8]| match states.contains(&state) {
            true => union(layer, &cells.tree),
            false => difference(layer, &cells.tree),
        };
        let [live, envelope, marked, start, walls] = self.layers();
        let marks = Marks {
            envelope: put(&envelope, &[2])?,
            marked: put(&marked, &[3, 4, 5])?,
            start: put(&start, &[5])?,
            walls: put(&walls, &[6])?,
        };
        Ok(Self {
            tree: put(&live, &[1, 3, 5])?,
            marks: (self.has_history() || state > 1).then(|| marks.into()),
            ..self.clone()
        })
    }

    /// The live cells, the envelope, the marked cells, those of the start, and the walls.
    pub(crate) fn layers(&self) -> [Arc<Tree>; 5] {
        let marks = self.marks.as_deref().cloned().unwrap_or_default();
        let live = Arc::clone(&self.tree);
        [live, marks.envelope, marks.marked, marks.start, marks.walls]
    }

    pub(crate) fn sum_over_layers(&self, measure: impl Fn(&Tree) -> u128) -> u128 {
        self.layers().iter().map(|tree| measure(tree)).sum()
    }

    /// The rule as RLE and macrocell name it.
    pub(crate) fn rule_for_files(&self) -> String {
        match self.has_history() {
            true => self.rule.for_history_files(),
            false => self.rule.for_files(),
        }
    }

    /// Fails if cells lie outside the grid, or a B0 rule has a history.
    #[cfg(feature = "viewer")]
    pub(crate) fn check_runs(&self) -> Result<()> {
        self.rule.check_holds(self.extent())?;
        (self.marks.as_ref()).map_or(Ok(()), |_| self.rule.check_keeps_history())
    }

    /// The pattern without its history, for work that knows only two states. Fails if the pattern has walls.
    pub(crate) fn two_state(&self) -> Result<Self> {
        match self.marks.as_ref().and_then(|marks| marks.walls.bounds()) {
            Some(walls) => Err(Error::new(
                ErrorKind::Unsupported,
                format!("walls (state 6) kill their neighbours: remove those within {walls} first"),
            )),
            None => Ok(self.clone().without_history()),
        }
    }
}

fn no_state(state: u8, least: u8) -> Error {
    Error::invalid(format!(
        "the state must be from {least} to 6, and not {state}"
    ))
}
