//! A pattern: cells, with their rule, generation, notes and marks.

pub(crate) mod marks;
mod notes;

pub(crate) use notes::Notes;

use std::fmt;
use std::sync::Arc;

use crate::board::Board;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Point, Rect, Span, Turn, off_the_plane};
use crate::limits::MAX_SEARCHED_CELLS;
use crate::quadtree::{Mirror, Quadtree, Tree};
use crate::rule::Rule;
use marks::Marks;

/// Live cells at their places on the plane, with a rule, a generation and notes.
///
/// A pattern is a value: it is cheap to clone, and it never changes. To run one, make a
/// [`Universe`](crate::Universe) of it.
///
/// `==` and `Hash` take in everything: the cells at their places, the rule, the generation, the name,
/// the author, the comments and any [history](Self::has_history). For the cells alone there are [`same_cells`](Self::same_cells) and
/// [`cells_only`](Self::cells_only).
///
/// ```
/// use lifeplane::{Pattern, Point};
///
/// let blinker = Pattern::from_cells([(0, 0), (1, 0), (2, 0)])?;
/// let upright = blinker.rotated_clockwise()?.translated(10, 0)?;
/// assert!(upright.cells().all(|cell| cell.x() == 10));
/// assert_eq!(upright.bounds().map(|b| b.top_left()), Some(Point::new(10, 0)));
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Pattern {
    pub(crate) tree: Arc<Tree>,
    pub(crate) rule: Rule,
    pub(crate) generation: u64,
    pub(crate) notes: Notes,
    /// `None` without a history.
    pub(crate) marks: Option<Arc<Marks>>,
}

impl Pattern {
    /// These cells under Conway's Life, at generation 0.
    ///
    /// # Errors
    ///
    /// If a cell lies off the plane.
    pub fn from_cells(cells: impl IntoIterator<Item = impl Into<Point>>) -> Result<Self> {
        let cells: Vec<Point> = cells.into_iter().map(Into::into).collect();
        match cells.iter().find(|&&cell| !Rect::PLANE.contains(cell)) {
            Some(cell) => Err(off_the_plane(&format!("the cell at {cell}"))),
            None => Ok(Self::default().with_tree(Tree::from_cells(cells))),
        }
    }

    /// The board's live cells under Conway's Life, with the board's top-left at 0,0.
    pub fn from_board(board: &Board) -> Self {
        Self::default().with_tree(Tree::from_spans(board.spans()))
    }

    /// The number of live cells.
    pub fn population(&self) -> u128 {
        self.tree.population()
    }

    /// The smallest rectangle that holds every live cell, or `None` if there is none.
    pub fn bounds(&self) -> Option<Rect> {
        self.tree.bounds()
    }

    /// Whether a cell is alive.
    pub fn get(&self, cell: impl Into<Point>) -> bool {
        self.tree.get(cell.into())
    }

    /// The live cells, found as they are asked for, in no promised order.
    pub fn cells(&self) -> impl Iterator<Item = Point> {
        self.tree.spans(Rect::PLANE).flat_map(Span::cells)
    }

    /// Whether the same cells live at the same places, whatever the rules, generations and notes.
    pub fn same_cells(&self, other: &Self) -> bool {
        self.tree == other.tree
    }

    /// The same cells under Conway's Life, at generation 0 and without notes: a key that compares
    /// and hashes by cells alone. It copies no cell.
    #[must_use]
    pub fn cells_only(&self) -> Self {
        Self {
            tree: Arc::clone(&self.tree),
            ..Self::default()
        }
    }

    /// The rule that the pattern runs under.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// The generation that these cells belong to.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The name, if it has one.
    pub fn name(&self) -> Option<&str> {
        self.notes.name.as_deref()
    }

    /// Who found or made it, if that is recorded.
    pub fn author(&self) -> Option<&str> {
        self.notes.author.as_deref()
    }

    /// The comments, a line each.
    pub fn comments(&self) -> impl Iterator<Item = &str> {
        self.notes.comments.iter().map(String::as_str)
    }

    /// The same cells under another rule. [`Universe::new`](crate::Universe::new) checks that they
    /// fit its grid.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// The same cells, counted as another generation.
    #[must_use]
    pub fn with_generation(self, generation: u64) -> Self {
        Self { generation, ..self }
    }

    /// The same pattern with this name. In all notes, control codes become spaces.
    #[must_use]
    pub fn with_name(mut self, name: &str) -> Self {
        self.notes.set_name(name);
        self
    }

    /// The same pattern with this author.
    #[must_use]
    pub fn with_author(mut self, author: &str) -> Self {
        self.notes.set_author(author);
        self
    }

    /// The same pattern with one more comment.
    #[must_use]
    pub fn with_comment(mut self, comment: &str) -> Self {
        self.notes.add_comment(comment);
        self
    }

    /// Only the cells inside `window`, at the same places.
    #[must_use]
    pub fn cropped(&self, window: Rect) -> Self {
        Self {
            marks: (self.marks.as_ref()).map(|marks| marks.cropped(window).into()),
            ..self.with_tree(self.tree.tree_in(window))
        }
    }

    /// All but the cells and the marks inside `window`.
    pub(crate) fn erased(&self, window: Rect) -> Result<Self> {
        self.mapped(|tree| tree.combined(&tree.tree_in(window), |a, b| a & !b))
    }

    /// The cells that live in either pattern, with the rule, generation and notes of this one. It has
    /// the marks of both.
    ///
    /// Like [`intersection`](Self::intersection) and [`difference`](Self::difference), it lists no
    /// cells.
    ///
    /// # Errors
    ///
    /// If the work needs too many quadtree nodes.
    pub fn union(&self, other: &Self) -> Result<Self> {
        let mut both = self.with_tree(self.tree.united(&other.tree)?);
        both.marks = match (&self.marks, &other.marks) {
            (Some(ours), Some(theirs)) => Some(ours.united(theirs)?.into()),
            (ours, theirs) => ours.clone().or(theirs.clone()),
        };
        both.tidied()
    }

    /// Only the cells that also live in `other`.
    ///
    /// # Errors
    ///
    /// If the work needs too many quadtree nodes.
    pub fn intersection(&self, other: &Self) -> Result<Self> {
        (self.with_tree(self.tree.combined(&other.tree, |a, b| a & b)?)).tidied()
    }

    /// Only the cells that do not live in `other`.
    ///
    /// # Errors
    ///
    /// If the work needs too many quadtree nodes.
    pub fn difference(&self, other: &Self) -> Result<Self> {
        (self.with_tree(self.tree.combined(&other.tree, |a, b| a & !b)?)).tidied()
    }

    /// The cells that live in just one of the two patterns.
    ///
    /// # Errors
    ///
    /// If the work needs too many quadtree nodes.
    pub fn symmetric_difference(&self, other: &Self) -> Result<Self> {
        (self.with_tree(self.tree.combined(&other.tree, |a, b| a ^ b)?)).tidied()
    }

    /// Moved `dx` to the right and `dy` down.
    ///
    /// # Errors
    ///
    /// If a cell would leave the plane, or the result needs too many quadtree nodes.
    pub fn translated(&self, dx: i64, dy: i64) -> Result<Self> {
        self.mapped(|tree| tree.translated(dx.into(), dy.into()))
    }

    /// Turned a quarter clockwise about the cell 0,0: (x, y) becomes (-y, x).
    ///
    /// Turning and flipping leave the rule as it is.
    ///
    /// # Errors
    ///
    /// If the result needs too many quadtree nodes.
    pub fn rotated_clockwise(&self) -> Result<Self> {
        self.mapped(|tree| {
            let turned = tree.mirrored(Mirror::Diagonal).mirrored(Mirror::LeftRight);
            turned.translated(0, -1)
        })
    }

    /// Mirrored in column 0: (x, y) becomes (-x, y).
    ///
    /// # Errors
    ///
    /// If the result needs too many quadtree nodes.
    pub fn flipped_left_right(&self) -> Result<Self> {
        self.mapped(|tree| tree.mirrored(Mirror::LeftRight).translated(1, 0))
    }

    /// Mirrored in row 0: (x, y) becomes (x, -y).
    ///
    /// # Errors
    ///
    /// If the result needs too many quadtree nodes.
    pub fn flipped_top_bottom(&self) -> Result<Self> {
        self.mapped(|tree| tree.mirrored(Mirror::TopBottom).translated(0, -1))
    }

    /// Turned about the cell 0,0.
    ///
    /// # Errors
    ///
    /// If the result is too large or leaves the plane.
    pub fn turned_by(&self, turn: Turn) -> Result<Self> {
        match turn {
            Turn::Identity => Ok(self.clone()),
            Turn::Rot90 => self.rotated_clockwise(),
            Turn::Rot180 => self.flipped_left_right()?.flipped_top_bottom(),
            Turn::Rot270 => self.rotated_clockwise()?.turned_by(Turn::Rot180),
            Turn::FlipX => self.flipped_left_right(),
            Turn::FlipY => self.flipped_top_bottom(),
            Turn::SwapXy => self.rotated_clockwise()?.flipped_left_right(),
            Turn::SwapXyFlip => self.rotated_clockwise()?.flipped_top_bottom(),
            hexagonal => self.mapped(|tree| turned_cell_by_cell(tree, hexagonal)),
        }
    }

    /// Like `turned_by`, given the name of a [`Turn`], such as `rot90` or `flip-x`.
    ///
    /// # Errors
    ///
    /// If no turn has that name, and those of [`turned_by`](Self::turned_by).
    pub fn turned(&self, name: &str) -> Result<Self> {
        self.turned_by(name.parse()?)
    }

    /// Changes the live cells and each layer of marks alike.
    pub(crate) fn mapped(&self, change: impl Fn(&Tree) -> Result<Tree>) -> Result<Self> {
        let layers = |marks: &Arc<Marks>| marks.mapped(|tree| change(tree).map(Arc::new));
        Ok(Self {
            marks: self.marks.as_ref().map(layers).transpose()?.map(Arc::new),
            ..self.with_tree(change(&self.tree)?)
        })
    }

    /// The same pattern, with any overlaps between its marks and its live cells resolved.
    pub(crate) fn tidied(mut self) -> Result<Self> {
        if let Some(marks) = &self.marks {
            self.marks = Some(marks.beside(&self.tree)?.into());
        }
        Ok(self)
    }

    /// Like [`cells_only`](Self::cells_only), and keeps the marks.
    pub(crate) fn states_only(&self) -> Self {
        Self {
            marks: self.marks.clone(),
            ..self.cells_only()
        }
    }

    fn with_tree(&self, tree: Tree) -> Self {
        Self {
            tree: Arc::new(tree),
            ..self.clone()
        }
    }
}

/// Collects as [`Pattern::from_cells`] does: a cell off the plane is an error.
///
/// ```
/// use lifeplane::{Pattern, Point, Result};
///
/// let diagonal: Result<Pattern> = (0..5).map(|i| Point::new(i, i)).collect();
/// assert_eq!(diagonal?.population(), 5);
/// # Ok::<(), lifeplane::Error>(())
/// ```
impl FromIterator<Point> for Result<Pattern> {
    fn from_iter<Cells: IntoIterator<Item = Point>>(cells: Cells) -> Self {
        Pattern::from_cells(cells)
    }
}

/// Turns a tree one cell at a time. Hexagonal turns shear the square grid, so no quadtree node stays whole.
fn turned_cell_by_cell(tree: &Tree, turn: Turn) -> Result<Tree> {
    if tree.population() > MAX_SEARCHED_CELLS.into() {
        let most = MAX_SEARCHED_CELLS.ilog2();
        let message = format!("a turn of the hexagon takes at most 2^{most} cells");
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    let cells = tree.spans(Rect::PLANE).flat_map(Span::cells);
    let turned = Pattern::from_cells(cells.map(|cell| turn.apply(cell)))?;
    Ok(Arc::unwrap_or_clone(turned.tree))
}

/// Shows all that `==` compares. A hash stands for the cells if there are more than 100.
impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_SHOWN: u128 = 100;

        let population = self.population();
        let shown = if population <= MOST_SHOWN {
            let mut cells: Vec<Point> = self.cells().collect();
            cells.sort_unstable();
            let pairs: Vec<(i64, i64)> = cells.into_iter().map(Into::into).collect();
            format!("{pairs:?}")
        } else {
            format!("<hash {:016x}>", self.tree.digest())
        };
        f.debug_struct("Pattern")
            .field("name", &self.name())
            .field("author", &self.author())
            .field("comments", &self.notes.comments)
            .field("rule", &self.rule)
            .field("generation", &self.generation)
            .field("population", &population)
            .field("bounds", &self.bounds())
            .field("cells", &format_args!("{shown}"))
            .field("has_history", &self.has_history())
            .finish()
    }
}
