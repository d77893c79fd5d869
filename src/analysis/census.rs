//! Counting objects.

use std::cmp::Reverse;

use super::context::Context;
use super::named_object::Object;
use super::objects::cycle::Placed;
use crate::error::Result;
use crate::support::hash::HashMap;

#[derive(Clone, Debug, Default)]
pub(super) struct Census(HashMap<Object, u64>);

impl Census {
    pub(super) fn of(objects: &[Placed], context: &Context) -> Result<Self> {
        let mut census = Self::default();
        for placed in objects {
            census.add(context.object(placed)?, 1);
        }
        Ok(census)
    }

    pub(super) fn add(&mut self, object: &Object, count: u64) {
        *self.0.entry_ref(object).or_default() += count;
    }

    /// An entry for each kind of object and each direction, commonest first.
    pub(super) fn by_direction(self) -> Vec<(Object, u64)> {
        commonest_first(self.0.into_iter().collect())
    }

    /// An entry for each kind, commonest first. Ships that go different ways count together, under
    /// the greatest of their displacements.
    pub(super) fn by_kind(self) -> Vec<(Object, u64)> {
        let mut entries: Vec<(Object, u64)> = self.0.into_iter().collect();
        entries.sort_by_cached_key(|(object, _)| {
            (object.apgcode.clone(), Reverse(object.displacement))
        });
        entries.dedup_by(|(object, count), (first, sum)| {
            let is_same = object.apgcode == first.apgcode;
            *sum += if is_same { *count } else { 0 };
            is_same
        });
        commonest_first(entries)
    }
}

fn commonest_first(mut entries: Vec<(Object, u64)>) -> Vec<(Object, u64)> {
    entries.sort_by_cached_key(|(object, count)| {
        (Reverse(*count), object.apgcode.clone(), object.displacement)
    });
    entries
}
