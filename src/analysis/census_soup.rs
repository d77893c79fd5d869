//! The analysis of a soup, as far as a search needs it.

use super::analyzer::{Analyzer, DEFAULT_LIMITS};
use super::classify::{Classifier, Finding, Limits};
use super::context::Context;
use super::named_object::Object;
use super::stabilize::{Settled, Stabilization};
use super::verdict::Kind;
use crate::engine::bounds_of;
use crate::error::Result;
use crate::geometry::Span;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::support::poll::Poll;
use crate::support::threads::Threads;

/// A soup's budget. It counts cells and generations, so that it is the same on every machine.
const SOUP_LIMITS: Limits = Limits {
    cells: 1 << 17,
    work: 1 << 30,
    finds_escapes: false,
    ..DEFAULT_LIMITS
};

/// The memory limit for a soup, which is far more than `SOUP_LIMITS` lets it use.
const SOUP_MEMORY: u64 = 768 << 20;

pub(crate) enum SoupEnd {
    /// `by` is an upper bound on the lifespan.
    Settled {
        by: u64,
    },
    Grows,
    Undecided,
}

impl Analyzer {
    pub(crate) fn for_soups() -> Self {
        let mut analyzer = Self::within(SOUP_LIMITS, Threads::new(1));
        analyzer.set_memory_limit(SOUP_MEMORY);
        analyzer
    }

    /// Calls `count` with each object and each front that `cells` become, unless that is undecided.
    /// The cells lie near the origin, top row first.
    pub(crate) fn census_soup(
        &mut self,
        cells: &[Span],
        rule: Rule,
        poll: Poll,
        mut count: impl FnMut(&Object),
    ) -> Result<SoupEnd> {
        // Running out of memory is an error here, not "undecided": a haul must not depend on memory.
        let limits = SOUP_LIMITS;
        self.in_context(rule, poll, |context, stabilizer| {
            let mut count_all = |settled: Settled, context: &Context| {
                for placed in &settled.objects {
                    count(context.object(placed)?);
                }
                Ok(SoupEnd::Settled { by: settled.since })
            };
            let spans = || cells.iter().copied().filter(|span| span.bits != 0);
            let so_far =
                stabilizer.settle(spans(), bounds_of(spans()), limits.generations, context)?;
            if let Stabilization::Settled(settled) = so_far {
                return count_all(settled, context);
            }
            let mut classifier = Classifier::new(pattern(cells, rule)?, limits);
            let analysis = match classifier.run(so_far, context)? {
                Finding::Nothing => return Ok(SoupEnd::Undecided),
                Finding::Settled(settled) => return count_all(settled, context),
                finding => classifier.make_verdict(finding, context)?,
            };
            if analysis.kind() == Kind::Undecided {
                return Ok(SoupEnd::Undecided);
            }
            for (object, times) in analysis.census().iter().chain(analysis.fronts()) {
                (0..*times).for_each(|_| count(object));
            }
            Ok((analysis.lifespan()).map_or(SoupEnd::Grows, |by| SoupEnd::Settled { by }))
        })
    }

    /// The exact lifespan of a soup that settles.
    pub(crate) fn lifespan(
        &mut self,
        cells: &[Span],
        rule: Rule,
        poll: Poll,
    ) -> Result<Option<u64>> {
        let analysis = self.analyze_with(&pattern(cells, rule)?, poll)?;
        Ok(analysis.lifespan())
    }
}

fn pattern(cells: &[Span], rule: Rule) -> Result<Pattern> {
    Ok(Pattern::from_cells(cells.iter().flat_map(|span| span.cells()))?.with_rule(rule))
}
