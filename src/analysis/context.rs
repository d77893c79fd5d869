//! What every step of an analysis works with.

use super::named_object::Object;
use super::objects::cache::ObjectCache;
use super::objects::cycle::Placed;
use super::runner::Runner;
use crate::error::Result;
use crate::geometry::Point;

pub(super) struct Context<'a, 'r> {
    pub(super) runner: &'a Runner<'r>,
    pub(super) cache: &'a mut ObjectCache,
}

impl Context<'_, '_> {
    /// The objects of `cells`, if those come back within `max_period` generations when run alone.
    pub(super) fn objects(
        &mut self,
        cells: impl IntoIterator<Item = Point>,
        max_period: u64,
    ) -> Result<Option<Vec<Placed>>> {
        let mut objects: Vec<Placed> = Vec::new();
        let comes_back = (self.cache).identify(cells, max_period, &mut objects, self.runner)?;
        Ok(comes_back.then_some(objects))
    }

    pub(super) fn object<'p>(&self, placed: &'p Placed) -> Result<&'p Object> {
        self.cache.object(&placed.cycle, self.runner)
    }
}
