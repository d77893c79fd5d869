//! Whatever a file holds: one pattern, or a stack of boards.

use std::ffi::OsStr;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::mem::take;
use std::path::Path;

use super::Document;
use super::argument::Argument;
use crate::board::Stack;
use crate::catalog::builtin::{self, Builtin};
use crate::catalog::{lexicon, soup, text};
use crate::error::{Error, ErrorKind, Result};
use crate::format::detect::Wishes;
use crate::format::source::{Draft, Item};
use crate::format::stream::Stream;
use crate::format::text::decode;
use crate::format::{apgcode, detect};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::quadtree::Tree;
use crate::rule::{Rule, States};

/// What a file holds, be it one pattern or a stack of boards, and any remarks on it.
///
/// [`Document`] reads the same, and is enough where one pattern is expected.
///
/// ```
/// use lifeplane::Input;
///
/// let input = Input::read("[[1,1]]\n[[0,1]]\n[[0,0]]".as_bytes(), None)?;
/// assert_eq!(input.stack().map(|stack| stack.shape()), Some(&[3, 1, 2][..]));
/// assert_eq!(input.frame(-2)?.into_document()?.pattern().population(), 1);
/// # Ok::<(), lifeplane::Error>(())
/// ```
pub struct Input {
    draft: Box<Draft>,
    /// The file, for errors.
    path: Option<String>,
}

fn highest_kept(has_history: bool) -> u32 {
    if has_history { 6 } else { 1 }
}

impl Input {
    /// Reads any format, gzipped or not. `rule` replaces the one in the input.
    ///
    /// # Errors
    ///
    /// If reading fails, or the input is malformed, unsupported or too large.
    pub fn read(input: impl Read, rule: Option<Rule>) -> Result<Self> {
        Self::read_as(input, Wishes::of_rule(rule))
    }

    pub(crate) fn read_as(input: impl Read, wishes: Wishes) -> Result<Self> {
        Self::of_stream(Stream::new(input, 0)?, wishes)
    }

    /// Like [`read`](Self::read). Input under a History or Super rule keeps its states, and so
    /// [has a history](Pattern::has_history).
    ///
    /// # Errors
    ///
    /// Those of [`read`](Self::read), but walls are no error.
    pub fn marked(input: impl Read, rule: Option<Rule>) -> Result<Self> {
        let wishes = Wishes {
            keeps_marks: true,
            ..Wishes::of_rule(rule)
        };
        Self::read_as(input, wishes)
    }

    /// Like [`read`](Self::read), from a file, whose name is then part of any error.
    ///
    /// # Errors
    ///
    /// Those of [`read`](Self::read), and if the file cannot be opened.
    pub fn load(path: impl AsRef<Path>, rule: Option<Rule>) -> Result<Self> {
        Self::of_file(path.as_ref(), Wishes::of_rule(rule))
    }

    fn of_file(path: &Path, wishes: Wishes) -> Result<Self> {
        let load = || {
            let file = File::open(path)?;
            Self::of_stream(Stream::new(&file, file.metadata()?.len())?, wishes)
        };
        let name = path.display().to_string();
        let input = load().map_err(|error| error.about(&name))?;
        Ok(Self {
            path: Some(name),
            ..input
        })
    }

    /// Like [`read`](Self::read), for a built-in pattern, an apgcode, a soup or `text:WORDS`. A misspelt name gets
    /// a suggestion.
    ///
    /// # Errors
    ///
    /// If the name is unknown, or the apgcode or the soup's symmetry is not one that can be read.
    pub fn named(name: &str, rule: Option<Rule>) -> Result<Self> {
        let words = name.strip_prefix(text::PREFIX).map(text::parse);
        if let Some(draft) = name.strip_prefix(soup::PREFIX).map(soup::parse).or(words) {
            let (draft, path) = (Box::new(draft?), None);
            return Ok(Self { draft, path }.with_rule(rule.unwrap_or_default()));
        }
        if apgcode::is_one(name) || apgcode::has_no_cells(name) {
            return Self::read(name.as_bytes(), rule);
        }
        let (text, name, comment) =
            match builtin::get(name).ok_or_else(|| builtin::unknown(name))? {
                Builtin::File(text) => return Self::read(text.as_bytes(), rule),
                Builtin::Object(row) => (
                    format!("{}/b3s23", row.apgcode),
                    row.name,
                    row.description(),
                ),
                Builtin::Diagram(name, rle) => {
                    (format!("#r B3/S23\n{rle}"), name, lexicon::CREDIT.into())
                }
            };
        let mut input = Self::read(text.as_bytes(), rule)?;
        input.draft.pattern.notes.set_name(name);
        input.draft.pattern.notes.add_comment(&comment);
        Ok(input)
    }

    /// Reads what the command line takes as a pattern, with `rule` as the text of `--rule`.
    ///
    /// That is `-` for standard input, a file, the text of a board or of RLE, an apgcode, a soup, or
    /// a built-in name. A file wins over the others.
    ///
    /// # Errors
    ///
    /// If `rule` is no rule, and those of [`load`](Self::load) and [`named`](Self::named). An
    /// argument that is none of the above gives the error of a missing file.
    ///
    /// ```
    /// use lifeplane::Input;
    ///
    /// for argument in ["glider", "xq4_153/b3s23", "bo$2bo$3o!", "board = [[0,1,0],[0,0,1],[1,1,1]]"] {
    ///     let document = Input::from_argument(argument, None)?.into_document()?;
    ///     assert_eq!(document.pattern().population(), 5);
    /// }
    /// # Ok::<(), lifeplane::Error>(())
    /// ```
    pub fn from_argument(argument: impl AsRef<OsStr>, rule: Option<&str>) -> Result<Self> {
        Self::of_argument(argument.as_ref(), rule, Wishes::default())
    }

    /// `rule` takes the place of the one in `wishes`.
    pub(crate) fn of_argument(
        argument: &OsStr,
        rule: Option<&str>,
        wishes: Wishes,
    ) -> Result<Self> {
        let (rule, states) = rule.map(Rule::parse_with_states).transpose()?.unzip();
        let (path, text) = (Path::new(&argument), argument.to_string_lossy());
        let wishes = Wishes { rule, ..wishes };
        let mut input = match Argument::of(path) {
            Argument::StandardInput => Self::read_as(io::stdin().lock(), wishes),
            Argument::File => Self::of_file(path, wishes),
            Argument::Text => Self::read_as(text.as_bytes(), wishes),
            Argument::Made => Self::named(&text, rule),
            Argument::Name => Self::named(&text, rule).map_err(|error| {
                io::Error::new(
                    io::ErrorKind::NotFound,
                    format!("there is no such file, and {error}"),
                )
                .into()
            }),
        }?;
        // State 6 may be read as dead only if the caller gave a two-state rule. Under a History or Super rule that
        // state kills its neighbours, so the error is reported.
        match input.draft.state_6_error.take() {
            Some(error) if states != Some(States::Two) => Err(input.name_in(error)),
            _ => Ok(input),
        }
    }

    /// Boards that are in memory, as if they had been read from an array's file under `rule`.
    pub fn from_stack(boards: Stack, rule: Rule) -> Self {
        let draft = Box::new(Draft::of_stack(boards));
        Self { draft, path: None }.with_rule(rule)
    }

    pub(crate) fn of_pattern(pattern: Pattern) -> Self {
        let mut draft = Box::new(Draft::absolute());
        (draft.pattern, draft.names_rule) = (pattern, true);
        Self { draft, path: None }
    }

    fn of_stream(stream: Stream, wishes: Wishes) -> Result<Self> {
        let rule = wishes.rule;
        let (start, leftovers) = (stream.start(), stream.leftovers.clone());
        let mut draft = Box::new(detect::read(stream, wishes)?);
        if let Some(error) = draft.state_6_error.take_if(|_| rule.is_none()) {
            return Err(error);
        }
        // The array readers skip comments, so look for an unused rule here. The last line of `start` may be cut short.
        if let (None, Some((whole_lines, _))) = (rule, decode(&start).0.rsplit_once('\n')) {
            let comments = whole_lines.lines().take_while(|line| line.starts_with('#'));
            comments.for_each(|line| draft.remark_on_unused_rule(line));
        }
        let has_channel = |stack: &Stack| matches!(stack.shape(), &[.., height, width, 1] if height.min(width) > 1);
        let losses = [
            (
                draft.stack.as_ref().is_some_and(has_channel),
                "these are read as boards that are 1 cell wide: if the last axis is a channel, save boards[..., 0]",
            ),
            (
                leftovers.get(),
                "the bytes after the gzip stream are ignored",
            ),
            (
                draft.highest_state > 1 && !wishes.keeps_marks,
                "History and Super marks are not kept: odd states are read as alive, and even ones as dead. \
                 `lifeplane run` keeps them, unless it is given a two-state rule",
            ),
            (
                wishes.keeps_marks
                    && draft.highest_state > highest_kept(draft.pattern.has_history()),
                "not all states are those of LifeHistory: of the others, odd ones are read as alive and even ones as dead",
            ),
            (
                draft.state_6_error.is_some(),
                "state 6 (F) is read as dead, and no longer kills its neighbours",
            ),
        ];
        let remarks = losses.iter().filter(|(is_so, _)| *is_so);
        draft
            .remarks
            .extend(remarks.map(|&(_, remark)| remark.to_owned()));
        draft.pattern.rule = rule.unwrap_or(draft.pattern.rule);
        Ok(Self { draft, path: None })
    }

    /// Warnings for the user about input that could still be read.
    pub fn remarks(&self) -> impl Iterator<Item = &str> {
        self.draft.remarks.iter().map(String::as_str)
    }

    /// Whether the input had states that its pattern does not hold: marks that were not kept, or a Super rule's states
    /// above 6.
    #[doc(hidden)]
    pub fn has_lost_states(&self) -> bool {
        self.draft.highest_state > highest_kept(self.draft.pattern.has_history())
    }

    /// Fails if the file at `path` has states that would be lost if a pattern took its place.
    ///
    /// # Errors
    ///
    /// If it has states above 6, or any marks unless the pattern `has_history`.
    #[doc(hidden)]
    pub fn check_replacing(path: impl AsRef<Path>, has_history: bool) -> Result<()> {
        let (path, kept) = (path.as_ref(), highest_kept(has_history));
        let old = (path.is_file()).then(|| Self::load(path, Some(Rule::default())));
        if !matches!(old, Some(Ok(old)) if old.draft.highest_state > kept) {
            return Ok(());
        }
        let message = format!(
            "will not replace {}: its states above {kept} would be lost. Write another file, or give a \
             two-state rule such as B3/S23 to drop them",
            path.display()
        );
        Err(Error::new(ErrorKind::Unsupported, message))
    }

    /// The boards, if the input was arrays.
    pub fn stack(&self) -> Option<&Stack> {
        self.draft.stack.as_ref()
    }

    /// How many boards and sets it holds. Any other pattern counts as one.
    pub fn count(&self) -> usize {
        match &self.draft.items[..] {
            [] => self.stack().map_or(1, Stack::len),
            items => items.iter().map(Item::count).sum(),
        }
    }

    /// Whether it holds a stack, or several sets or boards of different sizes.
    #[doc(hidden)]
    pub fn is_many(&self) -> bool {
        !self.draft.items.is_empty() || self.stack().is_some_and(|stack| !stack.is_lone())
    }

    /// Only one of many boards or sets: counted from 0, or from the end if `index` is negative. Any
    /// other input is a stack of one.
    ///
    /// # Errors
    ///
    /// If there is no such board.
    pub fn frame(mut self, index: i64) -> Result<Self> {
        let count = self.count() as i64;
        if !(-count..count).contains(&index) {
            return Err(self.fault(format!(
                "there is no frame {index}: the input has {count}, counted from 0"
            )));
        }
        let (mut index, remarks) = (
            index.rem_euclid(count) as usize,
            take(&mut self.draft.remarks),
        );
        let holds_it = |part: &Self| {
            let rest = index.checked_sub(part.count());
            index = rest.unwrap_or(index);
            rest.is_none()
        };
        let mut part = self
            .into_parts()
            .find(holds_it)
            .expect("the index is below the count");
        if let Some(stack) = &mut part.draft.stack {
            *stack = stack.lone(index)?;
        }
        part.draft.remarks = remarks;
        Ok(part)
    }

    /// Each set, and each run of boards of one size. Any other input is its only part.
    pub(crate) fn into_parts(mut self) -> impl Iterator<Item = Self> {
        let items = take(&mut self.draft.items);
        let (rule, names_rule, path) = (self.rule(), self.names_rule(), self.path.clone());
        let whole = items.is_empty().then_some(self);
        let part = move |item: Item| {
            let draft = Box::new(Draft {
                names_rule,
                ..Draft::of_item(item)
            });
            let path = path.clone();
            Self { draft, path }.with_rule(rule)
        };
        whole.into_iter().chain(items.into_iter().map(part))
    }

    /// The one pattern.
    ///
    /// # Errors
    ///
    /// For a stack, and if the pattern needs too many quadtree nodes.
    pub fn into_document(mut self) -> Result<Document> {
        if !self.draft.items.is_empty() {
            let count = self.count();
            return Err(self.fault(format!(
                "these are {count} boards or sets, not one: pick a frame"
            )));
        }
        let mut draft = take(&mut *self.draft);
        if let Some(stack) = draft.stack.take() {
            if !stack.is_lone() {
                let sides: Vec<String> = stack.shape().iter().map(usize::to_string).collect();
                return Err(self.fault(format!(
                    "this is a series of arrays of shape ({}), not one board: pick a frame",
                    sides.join(", ")
                )));
            }
            let (width, height) = (stack.width() as u64, stack.height() as u64);
            draft.size = Some((width, height));
            draft = draft.with_tree(Tree::try_from_spans(
                stack.spans(0, Rect::new((0, 0), width, height)?),
            )?);
        }
        Document::of_draft(draft).map_err(|error| self.name_in(error))
    }

    pub(crate) fn rule(&self) -> Rule {
        self.draft.pattern.rule
    }

    pub(crate) fn names_rule(&self) -> bool {
        self.draft.names_rule
    }

    pub(crate) fn states_place(&self) -> bool {
        self.draft.position.is_some()
    }

    pub(crate) fn lists_cells(&self) -> bool {
        self.draft.lists_cells
    }

    pub(crate) fn states_size(&self) -> bool {
        self.draft.size.is_some()
    }

    pub(crate) fn with_rule(mut self, rule: Rule) -> Self {
        self.draft.pattern.rule = rule;
        self
    }

    /// The boards if the input was arrays and they are `wanted`, and otherwise the input again.
    pub(crate) fn into_stack_if(
        mut self,
        wanted: impl FnOnce(&Stack) -> bool,
    ) -> Result<Stack, Self> {
        self.draft.stack.take_if(|stack| wanted(stack)).ok_or(self)
    }

    fn fault(&self, message: String) -> Error {
        self.name_in(Error::invalid(message))
    }

    fn name_in(&self, error: Error) -> Error {
        match &self.path {
            Some(path) => error.about(path),
            None => error,
        }
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Input")
            .field("path", &self.path)
            .field("shape", &self.stack().map(Stack::shape))
            .field("remarks", &self.draft.remarks)
            .finish_non_exhaustive()
    }
}
