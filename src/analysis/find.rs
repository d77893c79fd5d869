//! Finds one pattern, the *needle*, in another, and replaces it.
//!
//! The needle is written out in each phase and turn: these are its *variants*. A variant matches at a place if its
//! cells are alive there and all cells that touch them are dead, which is compared 64 cells at a time. It is tried only
//! at cells whose 3×3 block equals the block around its own first cell.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::analyzer::Analyzer;
use super::objects::apgcode::symmetries;
use super::objects::cycle::{MOST_CELLS_IN_CYCLE, explosion};
use super::objects::pose::Pose;
use super::objects::shape::{Shape, bounds, fits_a_shape};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Point, Rect, Span};
use crate::limits::MAX_SEARCHED_CELLS;
use crate::pattern::Pattern;
use crate::quadtree::{Quadtree, Tree};
use crate::rule::table::{AROUND, FULL, HEXAGON, Neighbourhood, bit_at};
use crate::support::hash::{HashMap, HashSet};
use crate::support::poll::{Poll, Progress};
use crate::universe::Universe;
use crate::universe::bitmap::Bitmap;

/// A needle that does not repeat within this many generations is sought only in the phase in which it is given.
const LONGEST_PERIOD: u64 = 1 << 15;

/// The caller is polled after this many words have been compared.
const WORDS_PER_POLL: usize = 1 << 16;

#[derive(PartialEq, Eq)]
struct Variant {
    pose: Pose,
    /// The box of the needle in this pose.
    bounds: Rect,
    /// The live cells, relative to the top-left of `bounds`.
    cells: Vec<Point>,
    first_block: Neighbourhood,
    /// Runs of 64 cells to compare: the start of each relative to `bounds`, a mask of the cells that matter, and the
    /// live cells.
    words: Vec<(Point, u64, u64)>,
}

impl Variant {
    /// `touching` is the mask of the neighbours that count as touching a cell.
    fn new(pose: Pose, bounds: Rect, shape: &Shape, touching: Neighbourhood) -> Self {
        let cells = shape.cells().to_vec();
        let live = Bitmap::of_cells(cells.iter().copied());
        let around = (AROUND.iter()).filter(|&&(x, y)| touching & bit_at(x, y) != 0);
        // Shift the cells one column right, so that their neighbours left of the box need no word of their own.
        let moved = |&(x, y): &(i64, i64)| cells.iter().map(move |cell| cell.offset(x + 1, y));
        let word = |Span { x, y, bits }: Span| {
            let first = Point::new(x - 1, y);
            (first, bits, live.bits_from(first))
        };
        Self {
            pose,
            bounds,
            first_block: live.block(cells[0]) & touching,
            words: (Bitmap::of_cells(around.flat_map(moved)).spans().map(word)).collect(),
            cells,
        }
    }
}

/// A place where [`Pattern::find`] has found its needle.
#[derive(Clone, PartialEq, Eq)]
pub struct Match {
    variant: Arc<Variant>,
    top_left: Point,
}

impl Match {
    /// The box around its cells.
    pub fn bounds(&self) -> Rect {
        let (dx, dy) = self.shift();
        self.variant.bounds.offset(dx, dy)
    }

    /// The position, turn and phase as a [scene](crate::Scene) writes them, such as `@112,9,flip-y,+1`. In a scene, the
    /// needle followed by this text gives exactly the matched cells.
    pub fn placement(&self) -> String {
        self.variant.pose.placement(self.top_left)
    }

    /// The offset from the needle, in the variant's pose, to this match.
    fn shift(&self) -> (i64, i64) {
        let from = self.variant.bounds.top_left();
        (self.top_left.x - from.x, self.top_left.y - from.y)
    }

    fn cells(&self) -> impl Iterator<Item = Point> {
        let Point { x, y } = self.top_left;
        (self.variant.cells.iter()).map(move |cell| cell.offset(x, y))
    }
}

impl fmt::Debug for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Match").field(&self.placement()).finish()
    }
}

impl Pattern {
    /// Each place where the live cells of `needle` stand with only dead cells touching them: in any
    /// orientation that this pattern's rule allows, and in any phase if the needle is periodic under it.
    ///
    /// A set of cells is listed once, in its earliest phase, and the list is in reading order. `poll` is
    /// as for [`Universe::advance_with`].
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use lifeplane::Pattern;
    ///
    /// let go_on = |_| ControlFlow::Continue(());
    /// let gun = Pattern::named("gosper-glider-gun")?;
    /// let blocks = gun.find(&Pattern::named("block")?, go_on)?;
    /// assert!(blocks.iter().map(|block| block.placement()).eq(["@34,2", "@0,4"]));
    /// assert_eq!(gun.replaced(&blocks, &Pattern::default(), go_on)?.population(), 28);
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the needle is empty, either is too large, or the rule has a grid or B0.
    pub fn find(
        &self,
        needle: &Self,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Vec<Match>> {
        self.rule.check_is_plane("patterns are found")?;
        check_size(self.population(), "search")?;
        let mut by_first_block: Vec<Vec<Arc<Variant>>> = vec![Vec::new(); usize::from(FULL) + 1];
        let (variants, touching) = variants(&needle.cells_only().with_rule(self.rule), &mut poll)?;
        for variant in variants {
            by_first_block[usize::from(variant.first_block)].push(variant.into());
        }

        let live = Bitmap::of_tree(&self.tree);
        let (mut matches, mut compared): (Vec<Match>, usize) = (Vec::new(), 0);
        for (cell, block) in live.blocks(&live) {
            for variant in &by_first_block[usize::from(block & touching)] {
                let first = variant.cells[0];
                let top_left = cell.offset(-first.x, -first.y);
                let is_there = variant.words.iter().all(|&(first, mask, alive)| {
                    compared += 1;
                    live.bits_from(first.offset(top_left.x, top_left.y)) & mask == alive & mask
                });
                if is_there {
                    let variant = Arc::clone(variant);
                    matches.push(Match { variant, top_left });
                }
            }
            compared += 1;
            if compared >= WORDS_PER_POLL {
                compared = 0;
                Progress::UNKNOWN.report(&mut poll)?;
            }
        }
        matches.sort_unstable_by_key(|found| (found.top_left, found.variant.pose));
        Ok(matches)
    }

    /// This pattern with `with` in the place of each of `matches`.
    ///
    /// `with` is drawn in the needle's coordinates. It is run, turned and moved as the needle was to
    /// make the match, and brings its marks along.
    ///
    /// # Errors
    ///
    /// Those of [`Universe::advance_with`], and if the new cells are too many or leave the plane.
    pub fn replaced(
        &self,
        matches: &[Match],
        with: &Self,
        mut poll: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Self> {
        let old = matches
            .iter()
            .map(|found| found.variant.cells.len() as u128);
        check_size(old.sum(), "replace")?;
        let mut result =
            self.difference(&Self::from_cells(matches.iter().flat_map(Match::cells))?)?;

        let mut shifts: HashMap<Pose, Vec<(i64, i64)>> = HashMap::default();
        (matches.iter()).for_each(|it| shifts.entry(it.variant.pose).or_default().push(it.shift()));
        let mut shifts = Vec::from_iter(shifts);
        shifts.sort_unstable();
        let mut universe = Universe::new(&with.states_only().with_rule(self.rule))?;
        for (pose, shifts) in shifts {
            universe.advance_with(pose.phase - universe.generation(), &mut poll)?;
            let posed = universe.to_pattern().turned_by(pose.turn)?;
            result = result.union(&posed.mapped(|tree| copies(tree, &shifts))?)?;
        }
        Ok(result)
    }
}

fn check_size(cells: u128, job: &str) -> Result<()> {
    if cells <= MAX_SEARCHED_CELLS.into() {
        return Ok(());
    }
    let most = MAX_SEARCHED_CELLS.ilog2();
    let message = format!("{cells} cells are too many to {job}: the limit is 2^{most}");
    Err(Error::new(ErrorKind::TooLarge, message))
}

/// Each shape that `needle` takes, in the plainest pose that gives it, and the mask of the neighbours that count as
/// touching a cell.
fn variants(needle: &Pattern, poll: Poll) -> Result<(Vec<Variant>, Neighbourhood)> {
    if needle.bounds().is_none() {
        return Err(Error::invalid("the pattern to find has no live cells"));
    }
    let cells = needle.population().min(MOST_CELLS_IN_CYCLE) as usize;
    let mut analyzer = Analyzer::giving_up_at(explosion(cells));
    analyzer.set_max_generations(LONGEST_PERIOD);
    let analysis = analyzer.analyze_with(needle, &mut *poll)?;
    let phases = analysis.object().map_or(1, |object| object.period());
    if needle.population().saturating_mul(phases.into()) > MOST_CELLS_IN_CYCLE
        || !fits_a_shape(needle.bounds())
    {
        let message = "the pattern to find is too large: the limit is 2^22 cells in all its phases";
        return Err(Error::new(ErrorKind::TooLarge, message));
    }

    let turns = symmetries(&needle.rule.table);
    let mut touching = FULL;
    for &turn in turns.iter().filter(|turn| turn.is_hexagonal()) {
        // A hexagonal turn may take the needle off the plane, which is an error.
        needle.turned_by(turn)?;
        touching = HEXAGON;
    }
    let mut universe = Universe::new(needle)?;
    let (mut variants, mut seen): (Vec<Variant>, HashSet<Shape>) = Default::default();
    for phase in 0..phases {
        for &turn in &turns {
            let cells = || (universe.cells()).map(|cell| turn.apply(cell));
            let (shape, _) = Shape::of(cells());
            if !seen.contains(&shape) {
                let bounds = bounds(cells()).unwrap_or(Rect::ONE_CELL);
                variants.push(Variant::new(Pose { phase, turn }, bounds, &shape, touching));
                seen.insert(shape);
            }
        }
        universe.advance_with(1, &mut *poll)?;
    }
    Ok((variants, touching))
}

/// The union of `tree` at each of `shifts`.
fn copies(tree: &Tree, shifts: &[(i64, i64)]) -> Result<Tree> {
    check_size(
        tree.population().saturating_mul(shifts.len() as u128),
        "put in",
    )?;
    let cells: Vec<Point> = tree
        .spans(Rect::PLANE)
        .flat_map(|span| span.cells())
        .collect();
    let moved = |&(dx, dy): &(i64, i64)| {
        (cells.iter()).map(move |cell| (cell.x.saturating_add(dx), cell.y.saturating_add(dy)))
    };
    Ok(Arc::unwrap_or_clone(
        Pattern::from_cells(shifts.iter().flat_map(moved))?.tree,
    ))
}
