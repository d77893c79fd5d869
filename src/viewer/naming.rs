//! The name of the object that is pointed at.

use super::Viewer;
use super::camera::{Area, Pixel};
use crate::analysis::{Analyzer, Object, recognise};
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;
use crate::support::hash::HashSet;
use crate::support::text::{grouped, shortened};

/// Limits on the analysis of a group of cells, since a chaotic group never separates into objects. Work is counted in
/// cells times generations.
const LONGEST_PERIOD: u64 = 1 << 9;
const MOST_WORK: u128 = 1 << 15;

/// How far from a live cell the pointer may be: this many pixels, and at least one cell.
const POINTER_PIXELS: f64 = 5.0;
const FARTHEST_CELL: f64 = 16.0;

/// Cells are grouped by gaps of up to each of these lengths in turn. No single length will do: some objects fall into
/// distant pieces in some phases, and others lie close to chaotic cells.
const LINKS: [i64; 3] = [2, 4, 12];
const MOST_CELLS: usize = 600;

const LONGEST_CODE: usize = 40;

impl Viewer {
    /// Where the object under `pixel` lies, and what it is in words.
    pub fn name_at(&self, pixel: Pixel) -> Option<(Area, String)> {
        let pointer = self.view.camera.cell_at(pixel);
        let reach = (POINTER_PIXELS / self.view.camera.scale()).ceil();
        let around = Rect::of_cell(pointer).grown(reach.min(FARTHEST_CELL) as i64);
        let distance = |cell: &Point| (cell.x - pointer.x).pow(2) + (cell.y - pointer.y).pow(2);
        let cell = self.universe().cells_in(around).min_by_key(distance)?;

        let mut groups: Vec<Pattern> = LINKS
            .iter()
            .map_while(|&link| self.group(cell, link))
            .collect();
        groups.dedup();
        let famous = |group: &Pattern| Some((group.bounds()?, recognise(group)?.to_owned()));
        let mut analyzer = Analyzer::with_budget(LONGEST_PERIOD, MOST_WORK);
        let periodic = |group: &Pattern| {
            let parts = analyzer.objects(group).ok()?;
            let part = parts.iter().find(|part| part.bounds().contains(cell))?;
            Some((part.bounds(), describe(part.object()?)))
        };
        // Try the widest group of cells first, since a piece of a larger object may be an object too.
        let widest_first = || groups.iter().rev();
        let (bounds, words) = widest_first()
            .find_map(famous)
            .or_else(|| widest_first().find_map(periodic))?;
        Some((self.view.camera.area_of(bounds), words))
    }

    /// The live cells that `first` reaches by steps of up to `link`, unless they are too many.
    fn group(&self, first: Point, link: i64) -> Option<Pattern> {
        let (mut found, mut pending) = (HashSet::from_iter([first]), vec![first]);
        while let Some(cell) = pending.pop().filter(|_| found.len() <= MOST_CELLS) {
            let near = self.universe().cells_in(Rect::of_cell(cell).grown(link));
            pending.extend(near.filter(|&cell| found.insert(cell)));
        }
        let group = Pattern::from_cells(found.iter().copied()).ok()?;
        let rule = self.universe().rule().without_grid();
        (found.len() <= MOST_CELLS).then(|| group.with_rule(rule))
    }
}

fn describe(object: &Object) -> String {
    let name =
        (object.name()).map_or_else(|| shortened(object.apgcode(), LONGEST_CODE), String::from);
    match (object.speed(), object.direction(), object.period()) {
        (Some(speed), Some(direction), _) => {
            format!("{name}: spaceship, {speed}, going {direction}")
        }
        (.., 1) => format!("{name}: still life"),
        (.., period) => format!("{name}: oscillator with period {}", grouped(period)),
    }
}
