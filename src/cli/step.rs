//! `lifeplane step`: the bounded problem, solved by projection onto the plane.

use std::path::PathBuf;

use clap::ValueEnum;
use lifeplane::{Board, Document, Pattern, Point, Rect, Rule, Universe};

use super::failure::{Outcome, tell};
use super::frames::{Frames, Plan, one_cell};
use super::input::{self, PATTERN_HELP, RULE_HELP};
use super::numbers;
use super::output::{Destination, To};
use super::progress::Pacer;

const EXAMPLES: &str = "\
Examples:
  echo '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]' | lifeplane step
  lifeplane step board.csv -g 100 --edges wrap -o later.csv";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Edges {
    /// Cells that are always dead
    Dead,
    /// The other side of the board, as on a torus
    Wrap,
    /// The rest of the plane, of which the board is a window
    Infinite,
}

/// Step an m×n board, and write a board of the same shape
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Step {
    #[arg(default_value = "-", help = PATTERN_HELP)]
    board: PathBuf,
    /// How many generations to run: 1000, 1,000,000, 1e6, 10^6, 2^20
    #[arg(short, long, value_name = "N", default_value = "1", value_parser = numbers::count, allow_negative_numbers = true)]
    generations: u64,
    /// What lies beyond the border [default: dead, or the grid that the rule names]
    #[arg(long, ignore_case = true)]
    edges: Option<Edges>,
    #[arg(long, help = RULE_HELP)]
    rule: Option<String>,
    #[command(flatten)]
    destination: Destination,
}

impl Step {
    pub fn execute(self) -> Outcome {
        let to = self.destination.form(To::Json)?;
        let out = self.destination.open()?;
        let document = input::read(&self.board, self.rule.as_deref())?;
        let pattern = document.pattern();
        // A grid that the rule names is the board, unless it has an unbounded side.
        let is_board = |grid: &Rect| {
            self.edges.is_none() && Board::check_size(grid.width(), grid.height()).is_ok()
        };
        let grid = pattern.rule().grid().filter(is_board);
        let frame = grid
            .map(|grid| grid.union(pattern.bounds().unwrap_or(grid)))
            .or(document.frame());
        let frame = frame.map_or_else(one_cell, Ok)?;
        let board = Document::new(pattern, frame).to_board()?;

        let plane = pattern.rule().without_grid();
        let edges = self
            .edges
            .or(pattern.rule().grid().is_none().then_some(Edges::Dead));
        let bounded = |letter: char| {
            format!("{plane}:{letter}{},{}", frame.width(), frame.height()).parse::<Rule>()
        };
        let rule = match edges {
            _ if board.as_bytes().is_empty() => plane,
            None => pattern.rule(),
            Some(Edges::Dead) => bounded('P')?,
            Some(Edges::Wrap) => bounded('T')?,
            Some(Edges::Infinite) => plane,
        };

        // Onto the plane, where a grid lies around the origin; step there; and back through a window.
        let corner = rule
            .grid()
            .filter(|_| edges.is_some())
            .unwrap_or(frame)
            .top_left();
        let window = Rect::new(corner, frame.width(), frame.height())?;
        let mut universe = project(&board, corner, rule, pattern.generation())?;
        Pacer::new(&universe, self.generations, false).advance(&mut universe, self.generations)?;
        let stepped = Pattern::from_board(&universe.snapshot(window)?)
            .translated(frame.top_left().x(), frame.top_left().y())?;

        let kept_rule = if edges.is_some() { plane } else { rule };
        let result = Universe::new(
            &with_notes(stepped, pattern)
                .with_rule(kept_rule)
                .with_generation(universe.generation()),
        )?;
        Frames::write_one(
            Plan {
                to,
                window: Some(frame),
                scale: None,
                series: None,
            },
            &result,
            out,
        )?;

        if edges == Some(Edges::Dead) {
            let free = project(&board, corner, plane, pattern.generation())?;
            if let Some(generation) = first_birth_outside(free, window, universe.generation())? {
                tell(
                    "note",
                    format_args!(
                        "at generation {generation} the border first suppressed a birth. \
                     To run without a border, add --edges infinite or use `lifeplane run`."
                    ),
                );
            }
        }
        Ok(())
    }
}

fn project(board: &Board, corner: Point, rule: Rule, generation: u64) -> Outcome<Universe> {
    let mut universe = Universe::from_board(board, corner)?;
    universe.set_rule(rule)?;
    universe.set_generation(generation);
    Ok(universe)
}

fn with_notes(pattern: Pattern, source: &Pattern) -> Pattern {
    let named = pattern
        .with_name(source.name().unwrap_or_default())
        .with_author(source.author().unwrap_or_default());
    source.comments().fold(named, Pattern::with_comment)
}

/// Until a cell is born outside `board`, the plane and the bounded board are the same.
fn first_birth_outside(mut free: Universe, board: Rect, until: u64) -> Outcome<Option<u64>> {
    let state = |universe: &Universe| {
        universe
            .to_pattern()
            .with_generation(universe.generation() % 2)
    };
    let mut mark: Option<(u128, Rect, Pattern)> = None;
    for look in 1u64.. {
        let Some(bounds) = free.bounds() else { break };
        if board.union(bounds) != board {
            return Ok(Some(free.generation()));
        }
        // A state that comes back will never reach the border.
        let population = free.population();
        let is_back = |mark: &(u128, Rect, Pattern)| {
            (mark.0, mark.1) == (population, bounds) && mark.2 == state(&free)
        };
        if free.generation() == until || mark.as_ref().is_some_and(is_back) {
            break;
        }
        if look > 1 && look.is_power_of_two() {
            mark = Some((population, bounds, state(&free)));
        }
        // Nothing travels faster than a cell a generation.
        let (left, top) = (
            bounds.top_left().x().abs_diff(board.top_left().x()),
            bounds.top_left().y().abs_diff(board.top_left().y()),
        );
        let margin = left
            .min(top)
            .min(board.width() - bounds.width() - left)
            .min(board.height() - bounds.height() - top);
        free.advance((margin + 1).min(until - free.generation()))?;
    }
    Ok(None)
}
