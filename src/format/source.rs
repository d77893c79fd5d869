//! What the parsers share: the text that errors point into, and the pattern that they fill.

use std::sync::Arc;

use nom::branch::alt;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::{i64 as integer, one_of, space0};
use nom::combinator::{all_consuming, opt, peek};
use nom::{IResult, Parser};

use super::text::before;
use crate::board::Stack;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Point, Rect, Span, off_the_plane};
use crate::limits::MAX_LISTED_CELLS;
use crate::pattern::Pattern;
use crate::quadtree::Tree;
use crate::rule::{Rule, States};
use crate::support::text::quoted;

/// The input of a parser.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    /// The whole input, for line numbers.
    pub(crate) whole: &'a str,
    /// The slice of `whole` that holds the pattern.
    pub(crate) text: &'a str,
    /// The rule that replaces the file's own.
    pub(crate) rule: Option<Rule>,
    /// If set, the parser reads the cells whose state this function accepts, instead of the live cells.
    pub(crate) layer: Option<fn(u32) -> bool>,
    /// Whether pairs in brackets are coordinates of live cells, even where they could be a board of two columns.
    pub(crate) expects_places: bool,
}

impl Source<'_> {
    /// Says where `error` lies: at the start of `part`, a slice of the input.
    pub(crate) fn locate(&self, error: Error, part: &str) -> Error {
        error.pointing_at(part, self.whole)
    }

    pub(crate) fn fault(&self, part: &str, message: impl Into<String>) -> Error {
        self.locate(Error::invalid(message), part)
    }

    /// The error for an unexpected character at the start of `part`.
    pub(crate) fn unexpected(&self, part: &str, expected: &str) -> Error {
        let found = match part.chars().next() {
            None | Some('\n') => "end of line".to_owned(),
            Some(c) => quoted(&c.to_string()),
        };
        self.fault(part, format!("unexpected {found}: expected {expected}"))
    }

    /// A cell on the plane, written as two integers.
    pub(crate) fn point(&self, text: &str) -> Result<Point> {
        let (_, point) = all_consuming(pair).parse(text).map_err(|_| {
            self.fault(
                text.trim_start(),
                "expected x and y: two whole numbers within ±2^62",
            )
        })?;
        match Rect::PLANE.contains(point) {
            true => Ok(point),
            false => Err(self.locate(off_the_plane("this position"), text.trim_start())),
        }
    }

    pub(crate) fn generation(&self, text: &str) -> Result<u64> {
        let digits = text.trim().replace(',', "");
        digits.parse().map_err(|_| {
            self.fault(
                text.trim_start(),
                "a generation is a whole number below 2^64",
            )
        })
    }
}

pub(crate) fn pair(input: &str) -> IResult<&str, Point> {
    let gap = (peek(one_of(" \t,;")), space0, opt(one_of(",;")), space0);
    (space0, integer, gap, integer, space0)
        .map(|(_, x, _, y, _)| Point::new(x, y))
        .parse(input)
}

/// One of the things in a file that has several sets, or boards of several sizes.
pub(crate) enum Item {
    Boards(Stack),
    Set(Arc<Tree>),
}

impl Item {
    pub(crate) fn count(&self) -> usize {
        match self {
            Self::Boards(stack) => stack.len(),
            Self::Set(_) => 1,
        }
    }
}

/// A pattern while it is being read.
#[derive(Default)]
pub(crate) struct Draft {
    pub(crate) pattern: Pattern,
    pub(crate) states: States,
    /// The size that the file gives itself, with dead margins. Its top-left is `position`.
    pub(crate) size: Option<(u64, u64)>,
    /// `None` if the file states no position, and its cells start at 0,0.
    pub(crate) position: Option<Point>,
    /// The cells, if they came as arrays. The pattern then has none.
    pub(crate) stack: Option<Stack>,
    /// The cells, if they came as several things that make no stack. The pattern then has none.
    pub(crate) items: Vec<Item>,
    /// Whether the input gives the place of each live cell, one by one.
    pub(crate) lists_cells: bool,
    /// Warnings for the user about input that could still be read.
    pub(crate) remarks: Vec<String>,
    /// Whether the input names a rule, and does not just leave it at Life.
    pub(crate) names_rule: bool,
    /// Whether an RLE header gave the rule, which then wins over any `#r` line.
    pub(crate) has_header_rule: bool,
    /// The highest state above 1 that some cell had, or 0.
    pub(crate) highest_state: u32,
    /// The error for the first cell in state 6. It is reported unless a two-state rule replaces the file's.
    pub(crate) state_6_error: Option<Error>,
}

impl Draft {
    pub(crate) fn of_stack(stack: Stack) -> Self {
        Self {
            stack: Some(stack),
            ..Self::default()
        }
    }

    pub(crate) fn of_item(item: Item) -> Self {
        match item {
            Item::Boards(stack) => Self::of_stack(stack),
            Item::Set(tree) => {
                let mut draft = Self::absolute();
                (draft.pattern.tree, draft.lists_cells) = (tree, true);
                draft
            }
        }
    }

    /// For the formats whose coordinates are absolute.
    pub(crate) fn absolute() -> Self {
        Self {
            position: Some(Point::default()),
            ..Self::default()
        }
    }

    pub(crate) fn with_tree(mut self, tree: Tree) -> Self {
        self.pattern.tree = Arc::new(tree);
        self
    }

    /// Reads the file's rule. An invalid rule is no error if the caller's rule replaces it.
    pub(crate) fn read_rule(&mut self, text: &str, source: &Source) -> Result<()> {
        self.names_rule = true;
        match Rule::parse_with_states(text) {
            Ok((rule, states)) => (self.pattern.rule, self.states) = (rule, states),
            Err(_) if source.rule.is_some() => self.states = States::Unknown,
            Err(error) => return Err(source.locate(error, text.trim_start())),
        }
        Ok(())
    }

    /// Whether a cell in `state` is read as alive: if the state is odd, or in the source's layer if it has one.
    /// `locate` adds the cell's position to an error.
    #[inline]
    pub(crate) fn is_alive(
        &mut self,
        state: u32,
        source: &Source,
        locate: impl Fn(Error) -> Error,
    ) -> Result<bool> {
        if state > 1 {
            self.states.check(state).map_err(&locate)?;
            self.highest_state = self.highest_state.max(state);
            if self.states.kills(state) && self.state_6_error.is_none() {
                let message = "state 6 (F) of a History or Super rule kills its neighbours and has no \
                               two-state equal: `lifeplane run` and the page heed it. \
                               Give a two-state rule, such as B3/S23, to read it as dead";
                self.state_6_error = Some(locate(Error::new(ErrorKind::Unsupported, message)));
            }
        }
        Ok(source.layer.map_or(state % 2 == 1, |has| has(state)))
    }

    /// Adds a remark about the line that holds `part`, unless the same remark was already made about another line.
    pub(crate) fn remark(&mut self, source: &Source, part: &str, message: &str) {
        if !self.remarks.iter().any(|said| said.ends_with(message)) {
            let line = before(part, source.whole).matches('\n').count() + 1;
            self.remarks.push(format!("line {line}: {message}"));
        }
    }

    /// Reads a line that holds no cells: a rule, which must be valid, or else a note.
    pub(crate) fn read_line(&mut self, line: &str, source: &Source) -> Result<()> {
        match rule_in(line) {
            Some(rule) => self.read_rule(rule, source)?,
            None => self.read_note(line),
        }
        Ok(())
    }

    /// Adds a remark if `line` gives a rule that is not used, as happens in pictures and arrays, which have no rule.
    pub(crate) fn remark_on_unused_rule(&mut self, line: &str) {
        let is_unused = |rule: &str| rule.parse::<Rule>().ok() != Some(self.pattern.rule);
        if rule_in(line).is_some_and(is_unused)
            && !self.remarks.iter().any(|said| said.contains("rule"))
        {
            self.remarks
                .push(format!("the rule in {} is not used", quoted(line.trim())));
        }
    }

    /// Keeps a line that says nothing about the cells: `#N name`, `#O author`, or any other text.
    pub(crate) fn read_note(&mut self, line: &str) {
        self.remark_on_unused_rule(line);
        let notes = &mut self.pattern.notes;
        match split_tag(line) {
            Some(("N" | "n", name)) if notes.name.is_none() => notes.set_name(name),
            Some(("O" | "o", author)) if notes.author.is_none() => notes.set_author(author),
            Some((tag, text)) if tag.len() <= 1 => notes.add_comment(text),
            _ if line.trim().is_empty() => {}
            _ => notes.add_comment(line.trim_start().trim_start_matches('#')),
        }
    }
}

/// The tree of cells that lie on the plane, in any order.
pub(crate) fn tree_of(mut cells: Vec<Point>) -> Result<Tree> {
    cells.sort_unstable();
    Tree::try_from_spans(cells.into_iter().map(Span::of_cell))
}

/// The letters after a line's `#`, and the rest without the one space before it.
pub(crate) fn split_tag(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start().strip_prefix('#')?;
    let (tag, rest) = line.split_at(
        line.find(|c: char| !c.is_ascii_alphabetic())
            .unwrap_or(line.len()),
    );
    Some((tag, rest.strip_prefix([' ', '\t']).unwrap_or(rest)))
}

/// The rule on a line such as `#R 23/36`, `#RB36/S23` or `#Rule: HighLife`, even if it is faulty or
/// unknown. `#Rake by X` and `#R is for rake` have none.
pub(crate) fn rule_in(line: &str) -> Option<&str> {
    let after_tag = line.trim().strip_prefix('#')?.strip_prefix(['R', 'r'])?;
    let rest_of_word: IResult<&str, &str> =
        alt((tag_no_case("ules"), tag_no_case("ule"))).parse(after_tag);
    let text = rest_of_word
        .map_or(after_tag, |(rest, _)| rest)
        .trim_start_matches([' ', '\t', ':', '=']);
    let first = text.split_whitespace().next()?;

    let is_spelt = match first.to_ascii_lowercase().as_bytes() {
        [b'b' | b's', b'0'..=b'9' | b'/', ..] | [b'r' | b'g', b'0'..=b'9', ..] => true,
        [b'0'..=b'9' | b'/', ..] => first.contains('/'),
        _ => first.starts_with("MAP"),
    };
    // A rule's name follows the tag after a space, or else starts with a capital, as in `#RWireWorld`.
    let is_name = first == text
        && (line.trim().contains([' ', '\t'])
            || matches!(
                first.as_bytes(),
                [b'A'..=b'Z', b'a'..=b'z' | b'0'..=b'9', ..]
            ));
    (is_spelt || is_name || text.parse::<Rule>().is_ok()).then_some(text)
}

/// Whether a line is words, and could not be a damaged line of cells.
pub(crate) fn is_prose(line: &str) -> bool {
    let mut foreign = line
        .chars()
        .filter(|&c| c.is_alphabetic() && !"boxBOX".contains(c));
    foreign.nth(1).is_some() && !line.contains('$')
}

pub(crate) fn too_many_cells() -> Error {
    let message = format!(
        "more than 2^{} live cells are too many to list: use macrocell (.mc), or a window",
        MAX_LISTED_CELLS.ilog2()
    );
    Error::new(ErrorKind::TooLarge, message)
}
