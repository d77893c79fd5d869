//! Several patterns put together, each run, turned and placed.

pub(crate) mod placement;

use std::ffi::OsStr;

use crate::error::{Error, Result};
use crate::format::detect::Wishes;
use crate::io::{Document, Input};
use crate::pattern::Pattern;
use crate::rule::{Rule, States};
use crate::support::text::{printable, quoted};
use crate::universe::Universe;
use placement::Placement;

/// Patterns to be united, each given as on the command line: `PATTERN` or `PATTERN@X,Y[,TURN][,+N]`.
///
/// A part is run N generations, [turned](Pattern::turned), and put with the top-left of its bounding
/// box at X,Y. Without `@` it stays where it is.
///
/// ```
/// use lifeplane::{Scene, Universe};
///
/// let mut scene = Scene::new(None);
/// scene.add("glider")?;
/// scene.add("glider@12,1,flip-x,+2")?;
/// let document = scene.into_document(Universe::advance, |remark| eprintln!("{remark}"))?;
/// assert_eq!(document.pattern().population(), 10);
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Scene {
    /// The rule that replaces those of the parts.
    rule: Option<String>,
    keeps_marks: bool,
    parts: Vec<ScenePart>,
    has_read_standard_input: bool,
}

#[derive(Debug)]
struct ScenePart {
    /// The argument, for messages.
    label: String,
    input: Input,
    placement: Option<Placement>,
}

impl Scene {
    /// An empty scene, with `rule` as the text of `--rule`. Without one, the parts that name a rule
    /// must agree, and the others follow them.
    pub fn new(rule: Option<&str>) -> Self {
        Self {
            rule: rule.map(str::to_owned),
            ..Self::default()
        }
    }

    /// Makes the parts that are added from now on keep their marks, as [`Input::marked`] does. If any has
    /// a [history](Pattern::has_history), so has the whole.
    #[must_use]
    pub fn with_marks(self) -> Self {
        Self {
            keeps_marks: true,
            ..self
        }
    }

    /// Like [`with_marks`](Self::with_marks), unless the scene's rule has two states. That is how the command
    /// reads its parts.
    #[must_use]
    pub fn with_marks_by_rule(self) -> Self {
        let states = self.rule.as_deref().map(Rule::parse_with_states);
        Self {
            keeps_marks: !matches!(states, Some(Ok((_, States::Two)))),
            ..self
        }
    }

    /// Reads one more part, and returns what was read. PATTERN is as for [`Input::from_argument`]. If the whole
    /// argument names a file, an `@` in it does not start a placement.
    ///
    /// # Errors
    ///
    /// Those of [`Input::from_argument`], and if the placement is malformed or standard input is
    /// named twice.
    pub fn add(&mut self, argument: impl AsRef<OsStr>) -> Result<&Input> {
        let label = label(argument.as_ref());
        let (pattern, placement) =
            Placement::split(argument.as_ref()).map_err(|error| error.about(&label))?;
        if pattern == "-" && std::mem::replace(&mut self.has_read_standard_input, true) {
            let message = "standard input can be read only once: save it to a file to use it twice";
            return Err(Error::invalid(message).about(&label));
        }
        let wishes = Wishes {
            keeps_marks: self.keeps_marks,
            ..Wishes::default()
        };
        let input = Input::of_argument(pattern, self.rule.as_deref(), wishes)?;
        self.parts.push(ScenePart {
            label,
            input,
            placement,
        });
        Ok(&self.parts[self.parts.len() - 1].input)
    }

    /// Adds a pattern that is in memory, and reads no file. `placement` is what would follow the `@`.
    ///
    /// # Errors
    ///
    /// If the placement is malformed.
    pub fn add_pattern(&mut self, pattern: &Pattern, placement: Option<&str>) -> Result<()> {
        let label = format!("part {}", self.parts.len() + 1);
        let placement = placement.map(Placement::parse).transpose();
        let mut input = Input::of_pattern(pattern.clone());
        if let Some(rule) = &self.rule {
            input = input.with_rule(rule.parse()?);
        }
        self.parts.push(ScenePart {
            placement: placement.map_err(|error| error.about(&label))?,
            label,
            input,
        });
        Ok(())
    }

    /// Takes [one board](Input::frame) of each part that is a stack. If no part is a stack, each is treated as a stack
    /// of one.
    ///
    /// # Errors
    ///
    /// Those of [`Input::frame`].
    pub fn frame(mut self, index: i64) -> Result<Self> {
        let is_stack = |part: &ScenePart| part.input.is_many();
        let has_stack = self.parts.iter().any(is_stack);
        let pick = |mut part: ScenePart| {
            if is_stack(&part) || !has_stack {
                part.input = part.input.frame(index)?;
            }
            Ok(part)
        };
        self.parts = self.parts.into_iter().map(pick).collect::<Result<_>>()?;
        Ok(self)
    }

    /// The union of the parts. `advance` runs those with `+N`: it is [`Universe::advance`], or
    /// something that also sets limits or can be cancelled. `remark` is told what people should
    /// know, such as that parts overlap.
    ///
    /// A lone part keeps its notes and counts its generations on, and without `@` it keeps its frame
    /// too. Several make a new pattern at generation 0, or at 1 where a B0 rule has left the
    /// background of all of them alive.
    ///
    /// # Errors
    ///
    /// Those of `advance` and [`Input::into_document`], and if the parts' rules differ, a part would
    /// lie off the plane or outside the grid, or the parts mix even and odd generations under a B0
    /// rule whose background flips.
    pub fn into_document(
        self,
        mut advance: impl FnMut(&mut Universe, u64) -> Result<()>,
        mut remark: impl FnMut(&str),
    ) -> Result<Document> {
        let (rule, is_lone) = (self.shared_rule()?, self.parts.len() == 1);
        let mut whole: Option<Pattern> = None;
        for part in self.parts {
            let label = part.label.clone();
            if part.input.rule() != rule {
                remark(&format!("{label} names no rule, so it runs under {rule}"));
            }
            let document = part.into_document(rule, &mut advance, &mut remark)?;
            if is_lone {
                return Ok(document);
            }
            let united = unite(whole, document.pattern(), &label, &mut remark);
            whole = Some(united.map_err(|error| error.about(&label))?);
        }
        Ok(whole.unwrap_or_default().with_rule(rule).into())
    }

    fn shared_rule(&self) -> Result<Rule> {
        if let Some(rule) = &self.rule {
            return rule.parse();
        }
        let mut ruled = self.parts.iter().filter(|part| part.input.names_rule());
        let Some(first) = ruled.next() else {
            return Ok(Rule::default());
        };
        let rule = first.input.rule();
        match ruled.find(|part| part.input.rule() != rule) {
            None => Ok(rule),
            Some(other) => Err(Error::invalid(format!(
                "the rules differ: {} has {rule}, and {} has {}; give one rule for all",
                first.label,
                other.label,
                other.input.rule()
            ))),
        }
    }
}

impl ScenePart {
    fn into_document(
        self,
        rule: Rule,
        advance: impl FnOnce(&mut Universe, u64) -> Result<()>,
        remark: impl FnOnce(&str),
    ) -> Result<Document> {
        let document = self.input.with_rule(rule).into_document()?;
        let Some(placement) = self.placement else {
            return Ok(document);
        };
        let place = |mut pattern: Pattern| {
            if placement.generations > 0 {
                let mut universe = Universe::new(&pattern)?;
                advance(&mut universe, placement.generations)?;
                pattern = universe.to_pattern();
            }
            let placed = placement.place(pattern)?;
            rule.check_holds(placed.extent()).map(|()| placed)
        };
        let placed = place(document.pattern().clone()).map_err(|error| error.about(&self.label))?;
        if placed.extent().is_none() {
            remark(&format!("{} has no live cells", self.label));
        }
        Ok(placed.into())
    }
}

/// Adds `part` to `whole`, which is the union of the earlier parts if there are any.
fn unite(
    whole: Option<Pattern>,
    part: &Pattern,
    label: &str,
    remark: impl FnOnce(&str),
) -> Result<Pattern> {
    part.rule.check_holds(part.extent())?;
    let parity = u64::from(part.rule.alternates()) * (part.generation % 2);
    let Some(whole) = whole else {
        return Ok(part.states_only().with_generation(parity));
    };
    if whole.generation != parity {
        return Err(Error::invalid(format!(
            "under {} the background flips in each generation, so the generations of the parts must be all even or all odd",
            part.rule
        )));
    }
    let united = whole.union(part)?;
    match part.population() - (united.population() - whole.population()) {
        0 => {}
        1 => remark(&format!("{label} overlaps the parts before it in 1 cell")),
        shared => remark(&format!(
            "{label} overlaps the parts before it in {shared} cells"
        )),
    }
    Ok(united)
}

/// The argument as messages show it. A long one is cut to its end, which has the placement.
fn label(argument: &OsStr) -> String {
    const LONGEST: usize = 58;
    let text = argument.to_string_lossy();
    match text.char_indices().nth_back(LONGEST) {
        Some((at, _)) if at > 0 => printable(&quoted(&format!("…{}", &text[at..]))),
        _ => printable(&quoted(&text)),
    }
}
