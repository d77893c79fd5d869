//! From the PATTERN arguments to a document.

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use lifeplane::{Document, Haul, Input, Scene, Stack, Universe};

use crate::cli::failure::{Failure, Outcome, note};
use crate::cli::print::progress::RunProgress;
use crate::cli::print::shell;

pub const PATTERN_HELP: &str =
    "A file, - for standard input, a built-in name, an apgcode, soup:ID or text:WORDS";
pub const RULE_HELP: &str =
    "Run under this rule and not the pattern's own: B36/S23, HighLife, B3/S23:T64,64";
pub const HISTORY_HELP: &str = "Begin a history on a plain pattern, so that it gains its envelope: the cells that have ever lived";
const SCENE_HELP: &str = "Several are united. PATTERN@X,Y[,TURN][,+N] runs one N generations, turns \
    it, and puts its top-left at X,Y. TURN is rot90 (clockwise), rot180, rot270, flip-x, flip-y, \
    swap-xy or swap-xy-flip";

/// Hides the hyphen of `-@X,Y` from clap, which would take it for an option. No argument can hold
/// this character.
const MASK: &str = "\0";

#[derive(clap::Args)]
pub struct SceneArgs {
    #[arg(value_name = "PATTERN", required = true, help = format!("{PATTERN_HELP}. {SCENE_HELP}"))]
    #[arg(value_parser = PathBufValueParser::new().map(unmasked))]
    pub arguments: Vec<PathBuf>,
}

/// How a command reads its parts.
#[derive(Clone, Copy, Default)]
pub struct Reading<'a> {
    /// Whether marks are kept even under a two-state rule.
    pub history: bool,
    /// The board to take of each stack.
    pub frame: Option<i64>,
    /// The file that the result is to replace.
    pub output: Option<&'a Path>,
}

impl SceneArgs {
    /// The live cells that the arguments make together.
    pub fn read(&self, rule: Option<&str>) -> Outcome<Document> {
        Ok(self
            .read_parts(Scene::new(rule), Reading::default(), |_| Ok(()))?
            .0)
    }

    /// Like `read`, but keeps any marks, and also returns whether the input is a single array.
    pub fn read_board(&self, rule: Option<&str>) -> Outcome<(Document, bool)> {
        self.read_parts(
            Scene::new(rule).with_marks_by_rule(),
            Reading::default(),
            |_| Ok(()),
        )
    }

    /// Like `read`, with the options in `reading`. `tune` sets up the universe for each part that has to be run.
    pub fn read_with(
        &self,
        rule: Option<&str>,
        reading: Reading,
        tune: impl Fn(&mut Universe) -> lifeplane::Result<()>,
    ) -> Outcome<Document> {
        let scene = match reading.history {
            true => Scene::new(rule).with_marks(),
            false => Scene::new(rule).with_marks_by_rule(),
        };
        Ok(self.read_parts(scene, reading, tune)?.0)
    }

    /// Like `read`, but returns the boards instead if the only argument is a stack.
    pub fn read_or_stack(&self, rule: Option<&str>) -> Outcome<Result<Document, Stack>> {
        let mut boards: Option<Stack> = None;
        let scene = self.open(Scene::new(rule), |input| {
            boards = input
                .stack()
                .filter(|stack| is_many(stack))
                .cloned()
                .or(boards.take())
        })?;
        let has_stack = boards.is_some();
        match boards.filter(|_| self.arguments.len() == 1) {
            Some(boards) => Ok(Err(boards)),
            None => unite(scene, has_stack, |_| Ok(())).map(Ok),
        }
    }

    fn read_parts(
        &self,
        scene: Scene,
        reading: Reading,
        tune: impl Fn(&mut Universe) -> lifeplane::Result<()>,
    ) -> Outcome<(Document, bool)> {
        let (mut has_stack, mut is_array, mut has_lost_states) = (false, false, false);
        let mut scene = self.open(scene, |input| {
            has_stack |= input.stack().is_some_and(is_many);
            is_array = self.arguments.len() == 1 && input.stack().is_some();
            has_lost_states |= input.has_lost_states();
        })?;
        if let Some(frame) = reading.frame {
            (scene, has_stack) = (scene.frame(frame)?, false);
        }
        let document = unite(scene, has_stack, tune)?;
        // If the result has no history, the user asked to drop the states, so there is nothing to protect.
        if has_lost_states && document.pattern().has_history() {
            (reading.output).map_or(Ok(()), |path| Input::check_replacing(path, true))?;
        }
        Ok((document, is_array))
    }

    /// Reads the parts, and shows each to `look`.
    fn open(&self, mut scene: Scene, mut look: impl FnMut(&Input)) -> Outcome<Scene> {
        for argument in &self.arguments {
            announce(argument);
            let input = scene
                .add(argument)
                .map_err(|error| with_hint(error, argument))?;
            for remark in input.remarks() {
                match self.arguments.len() {
                    1 => note(remark),
                    _ => note(format!("{}: {remark}", shell::path(argument))),
                }
            }
            look(input);
        }
        Ok(scene)
    }

    pub fn use_standard_input(&self) -> bool {
        self.arguments
            .iter()
            .any(|argument| is_standard_input(argument))
    }
}

pub fn is_many(stack: &Stack) -> bool {
    stack.shape().len() > 2
}

fn unite(
    scene: Scene,
    has_stack: bool,
    tune: impl Fn(&mut Universe) -> lifeplane::Result<()>,
) -> Outcome<Document> {
    let advance = |universe: &mut Universe, generations| {
        tune(universe)?;
        let mut bar = RunProgress::new(universe.generation(), generations, false);
        universe.advance_with(generations, |progress| bar.poll(progress))
    };
    let document = scene.into_document(advance, |remark| note(remark));
    document.map_err(|error| {
        let mut failure = Failure::from(error);
        if has_stack {
            failure.message +=
                "\n`lifeplane run --frame K` takes one board, and `lifeplane step` takes them all.";
        }
        failure
    })
}

/// Reads the live cells of one argument without a placement, and passes on any remarks about it. Fails if the
/// result would replace an `output` and lose its marks.
pub fn open(argument: &Path, rule: Option<&str>, output: Option<&Path>) -> Outcome<Input> {
    let input = open_with(argument, |argument| Input::from_argument(argument, rule))?;
    if input.has_lost_states() && rule.is_none() {
        output.map_or(Ok(()), |path| Input::check_replacing(path, false))?;
    }
    Ok(input)
}

/// Like `open`, but `read` does the reading, and no output is checked.
pub fn open_with(
    argument: &Path,
    read: impl FnOnce(&Path) -> lifeplane::Result<Input>,
) -> Outcome<Input> {
    announce(argument);
    let input = read(argument).map_err(|error| with_hint(error, argument))?;
    input.remarks().for_each(note);
    Ok(input)
}

/// The program's arguments for clap, with `MASK` in front of each `-@X,Y`.
pub fn masked(arguments: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    let (mut has_options, mut is_output) = (true, false);
    arguments.map(move |argument| {
        let may_be_part = has_options && !is_output;
        has_options &= argument != "--";
        is_output = argument == "-o" || argument == "--output";
        match argument.to_str() {
            Some(text) if may_be_part && text.starts_with("-@") => format!("{MASK}{text}").into(),
            _ => argument,
        }
    })
}

fn unmasked(argument: PathBuf) -> PathBuf {
    let bare = argument.to_str().and_then(|text| text.strip_prefix(MASK));
    bare.map(PathBuf::from).unwrap_or(argument)
}

fn is_standard_input(argument: &Path) -> bool {
    argument == Path::new("-") || argument.to_string_lossy().starts_with("-@")
}

fn announce(argument: &Path) {
    if is_standard_input(argument) && io::stdin().is_terminal() {
        note("reading from the keyboard: paste a board or a pattern, then press Ctrl-D");
    }
}

fn with_hint(error: lifeplane::Error, argument: &Path) -> Failure {
    let is_missing = error.io_kind() == Some(io::ErrorKind::NotFound);
    let is_json = argument
        .extension()
        .is_some_and(|extension| extension == "json");
    let word = shell::path(argument);
    let mut failure = Failure::from(error);
    if is_missing && word.starts_with("k_") && word.ends_with(|c: char| c.is_ascii_digit()) {
        failure.message += &format!("\nThe soup with that id is soup:{word}.");
    } else if is_missing && argument.extension().is_none() {
        failure.message +=
            "\n`lifeplane patterns` lists the built-in names, and with a word searches them.";
    } else if is_json && argument.is_file() && Haul::load(argument).is_ok() {
        failure.message =
            format!("{word} is a haul and no pattern: `lifeplane merge {word}` shows it");
    }
    failure
}
