//! The populations of the generations that have been shown.

use std::fmt::Write;

/// Beyond this many points, the older half is thinned out.
const MOST_POINTS: usize = 20_000;

/// A frame has only the latest points, for the small graph.
const LATEST_POINTS: usize = 300;

/// Generations and their populations, the present one last.
#[derive(Default)]
pub(crate) struct Curve(Vec<(u64, u128)>);

impl Curve {
    /// Adds the present generation's point, and drops any points from that generation on.
    pub(super) fn add(&mut self, generation: u64, population: u128) {
        self.0
            .truncate(self.0.partition_point(|point| point.0 < generation));
        self.0.push((generation, population));
        if self.0.len() > MOST_POINTS {
            let mut places = 0usize..;
            (self.0).retain(|_| {
                places
                    .next()
                    .is_some_and(|at| at % 2 == 0 || at > MOST_POINTS / 2)
            });
        }
    }

    pub(super) fn latest(&self) -> &[(u64, u128)] {
        &self.0[self.0.len().saturating_sub(LATEST_POINTS)..]
    }

    pub(crate) fn to_csv(&self) -> String {
        let mut text = String::from("generation,population\n");
        for (generation, population) in &self.0 {
            let _ = writeln!(text, "{generation},{population}");
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_its_start_and_all_its_latest_points() {
        let mut curve = Curve::default();
        (0..100_000).for_each(|generation| curve.add(generation, 5));
        assert!(curve.0.len() <= MOST_POINTS && curve.0[0] == (0, 5));
        assert!(
            curve
                .latest()
                .iter()
                .map(|point| point.0)
                .eq(99_700..100_000)
        );
        curve.add(99_800, 7);
        assert!(curve.to_csv().ends_with("99799,5\n99800,7\n"));
    }
}
