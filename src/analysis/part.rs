//! What `objects` lists: some of a pattern's cells, in their present phase and place.

use super::census::Census;
use super::context::Context;
use super::named_object::Object;
use super::objects::pose::Pose;
use super::objects::shape::bounds;
use super::separate::Separation;
use crate::error::Result;
use crate::geometry::{Point, Rect};

/// An object where it stands, or a group of cells that is left over. See
/// [`Analyzer::objects`](crate::Analyzer::objects).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    object: Option<Object>,
    pose: Option<Pose>,
    bounds: Rect,
    population: u64,
}

impl Part {
    /// The objects and then the rest, each in the reading order of their top-left corners.
    pub(super) fn all_of(state: &Separation, context: &Context) -> Result<Vec<Self>> {
        let mut parts: Vec<Self> = Vec::new();
        for placed in &state.objects {
            let cells: Vec<Point> = placed.cells(0).collect();
            let (object, pose) = context.cache.posed(&placed.cycle, context.runner)?.clone();
            parts.extend(Self::new(Some(object), pose, &cells));
        }
        parts.extend(
            state
                .rest
                .iter()
                .filter_map(|cells| Self::new(None, None, cells)),
        );
        parts.sort_by_key(|part| {
            (
                part.object.is_none(),
                part.bounds.top_left(),
                part.population,
            )
        });
        Ok(parts)
    }

    fn new(object: Option<Object>, pose: Option<Pose>, cells: &[Point]) -> Option<Self> {
        Some(Self {
            object,
            pose,
            bounds: bounds(cells.iter().copied())?,
            population: cells.len() as u64,
        })
    }

    /// The object, or `None` if these cells did not come back when run alone.
    pub fn object(&self) -> Option<&Object> {
        self.object.as_ref()
    }

    /// The position, turn and phase as a [scene](crate::Scene) writes them, such as `@112,9,flip-y,+1`. In a scene, the
    /// object's apgcode followed by this text gives exactly these cells. `None` for left-over cells, and for an object
    /// too large to spell out.
    pub fn placement(&self) -> Option<String> {
        Some(self.pose?.placement(self.bounds.top_left()))
    }

    /// How many objects of each kind `parts` have, commonest first, as in
    /// [`Analysis::census`](crate::Analysis::census).
    #[doc(hidden)]
    pub fn totals(parts: &[Self]) -> Vec<(Object, u64)> {
        let mut census = Census::default();
        (parts.iter().filter_map(Self::object)).for_each(|object| census.add(object, 1));
        census.by_kind()
    }

    /// The box around its present cells.
    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// The number of its present cells.
    pub fn population(&self) -> u64 {
        self.population
    }
}
