//! What `objects` lists: some of a pattern's cells, in their present phase and place.

use super::context::Context;
use super::named_object::Object;
use super::objects::shape::bounds;
use super::separate::Separation;
use crate::error::Result;
use crate::geometry::{Point, Rect};

/// An object where it stands, or a group of cells that is left over. See
/// [`Analyzer::objects`](crate::Analyzer::objects).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    object: Option<Object>,
    bounds: Rect,
    population: u64,
}

impl Part {
    /// The objects and then the rest, each in the reading order of their top-left corners.
    pub(super) fn all_of(state: &Separation, context: &Context) -> Result<Vec<Self>> {
        let mut parts: Vec<Self> = Vec::new();
        for placed in &state.objects {
            let cells: Vec<Point> = placed.cells(0).collect();
            parts.extend(Self::new(Some(context.object(placed)?.clone()), &cells));
        }
        parts.extend(state.rest.iter().filter_map(|cells| Self::new(None, cells)));
        parts.sort_by_key(|part| {
            (
                part.object.is_none(),
                part.bounds.top_left(),
                part.population,
            )
        });
        Ok(parts)
    }

    fn new(object: Option<Object>, cells: &[Point]) -> Option<Self> {
        Some(Self {
            object,
            bounds: bounds(cells.iter().copied())?,
            population: cells.len() as u64,
        })
    }

    /// What it is and how it moves, or `None` if it did not come back alone.
    pub fn object(&self) -> Option<&Object> {
        self.object.as_ref()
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
