//! Exports the cells to a file, and builds the command line that writes the same file.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use super::Viewer;
use crate::error::{Error, ErrorKind, Result};
use crate::format::Format;
use crate::limits::MAX_INPUT_BYTES;
use crate::pattern::Pattern;
use crate::record::{FilmOptions, Form, Theme};
use crate::support::number::parse_count;
use crate::support::poll::Poll;
use crate::support::text::quoted;
use crate::universe::Universe;

/// A pattern of up to this many cells is written into the command line as RLE. A larger one needs a file.
const MOST_SPELT_OUT: u128 = 200;

const LONGEST_STEM: usize = 40;

/// Which cells are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Scope {
    All,
    Selection,
    Board,
    Screen,
}

/// The options of an export, as the user typed them. Without `generations`, only the present frame is written.
#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct ExportOptions {
    pub(crate) extension: String,
    pub(crate) scope: Scope,
    pub(crate) generations: Option<String>,
    pub(crate) every: Option<String>,
    pub(crate) margin: Option<String>,
    pub(crate) fps: Option<String>,
    pub(crate) theme: Option<Theme>,
    #[serde(default)]
    pub(crate) tracks: bool,
    #[serde(default)]
    pub(crate) loops: bool,
}

/// What to write of a pattern.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Export {
    extension: String,
    options: FilmOptions,
}

impl Viewer {
    /// Checks the options, and returns them with a copy of the present cells so that a task can write the file.
    pub(super) fn export(&mut self, options: ExportOptions) -> Result<(Export, Pattern)> {
        let window = match options.scope {
            Scope::All => None,
            Scope::Selection => Some(
                self.tool
                    .selected_area()
                    .ok_or(Error::invalid("nothing is selected"))?,
            ),
            Scope::Board => Some(self.board().ok_or(Error::invalid("there is no board"))?),
            Scope::Screen => Some(self.visible()),
        };
        let count = |text: Option<String>| text.map(|text| parse_count(text.trim())).transpose();
        let (generations, every) = (count(options.generations)?, count(options.every)?);
        let fps = |text: String| {
            let fault = || Error::invalid(format!("{} is no number of frames", quoted(&text)));
            text.trim().parse::<f64>().map_err(|_| fault())
        };
        let export = Export {
            extension: options.extension,
            options: FilmOptions {
                generations: generations.unwrap_or(0),
                every: generations.map(|_| every.unwrap_or(1)),
                window,
                margin: count(options.margin)?,
                track: options.tracks,
                loops: options.loops,
                theme: options.theme,
                fps: options.fps.map(fps).transpose()?,
                ..FilmOptions::default()
            },
        };
        let form = export.form()?;
        (export
            .options
            .recorder(io::sink(), form, export.options.film(form)?))
        .check()?;
        let present = self.timeline.present();
        Ok((export, self.named(&present)))
    }
}

impl Export {
    fn form(&self) -> Result<Form> {
        match self.extension.as_str() {
            "png" => Ok(Form::Png),
            "gif" => Ok(Form::Gif),
            other => Format::from_path(format!("a.{other}"))
                .filter(|_| other.chars().all(char::is_alphanumeric))
                .map(Form::Cells)
                .ok_or_else(|| Error::invalid(format!("{} is no format", quoted(other)))),
        }
    }

    /// The file's bytes.
    pub(crate) fn write(&self, pattern: &Pattern, poll: Poll) -> Result<Vec<u8>> {
        let mut universe = Universe::new(pattern)?;
        // The generation affects how a moving window is rounded. RLE on a command line starts at generation 0, so start
        // there too, to write the same file as the command.
        if self.form()?.needs_window() && spelt_out(pattern).is_some() {
            universe.set_generation(0);
        }
        let film = (self.options).plan(self.form()?, &mut universe, &mut *poll)?;
        let recorder = (self.options).recorder(Download(Vec::new()), self.form()?, film);
        Ok(recorder.record(&mut universe, poll)?.0)
    }

    /// The number of frames in a series. `None` for a single frame or a loop.
    pub(crate) fn frames(&self) -> Option<u64> {
        self.options.every.filter(|_| !self.options.loops)?;
        Some(self.options.film(self.form().ok()?).ok()?.frames())
    }

    pub(crate) fn file_name(&self, pattern: &Pattern) -> String {
        format!("{}.{}", stem(pattern), self.extension)
    }

    /// The command that writes the same array or picture, and the pattern file that it needs, if any.
    pub(crate) fn command(&self, pattern: &Pattern) -> Option<(String, Option<String>)> {
        if !self.form().ok()?.needs_window() {
            return None;
        }
        let (source, file) = match spelt_out(pattern) {
            Some(cells) => (cells, None),
            None => (stem(pattern) + ".mc", Some(stem(pattern) + ".mc")),
        };
        let options = &self.options;
        let run = options
            .every
            .map(|_| format!(" -g {}", options.generations));
        let command = format!(
            "lifeplane run {source}{}{}{}",
            run.unwrap_or_default(),
            options.values(),
            options.flags()
        );
        Some((format!("{command} -o {}", self.file_name(pattern)), file))
    }
}

/// A file name, without its extension, that is safe on any system and needs no quoting in a shell.
fn stem(pattern: &Pattern) -> String {
    let name = pattern.name().unwrap_or_default().to_ascii_lowercase();
    let words = name.split(|c: char| !c.is_ascii_alphanumeric());
    let mut stem = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    stem.truncate(LONGEST_STEM);
    let stem = if stem.is_empty() { "pattern" } else { &stem };
    match pattern.generation {
        0 => stem.to_owned(),
        generation => format!("{stem}-{generation}"),
    }
}

/// The pattern as command-line arguments, or `None` if it needs a file. Only a file can hold marks, or the generation,
/// which matters under a B0 rule.
fn spelt_out(pattern: &Pattern) -> Option<String> {
    let (rule, bounds) = (pattern.rule, pattern.bounds()?);
    if pattern.population() > MOST_SPELT_OUT || rule.has_b0() || pattern.has_history() {
        return None;
    }
    let rle = pattern.cells_only().to_string();
    let runs: String = rle
        .lines()
        .filter(|line| !line.starts_with(['#', 'x']))
        .collect();
    let mut words = format!("'{runs}' --at {}", bounds.top_left());
    if rule != Default::default() {
        words += &format!(" --rule '{rule}'");
    }
    Some(words)
}

/// A file in memory, limited to the size of the largest file that can be opened.
struct Download(Vec<u8>);

impl Write for Download {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if (self.0.len() + bytes.len()) as u64 > MAX_INPUT_BYTES {
            let message = "the file would be over 256 MiB: the command can write it";
            return Err(io::Error::other(Error::new(ErrorKind::TooLarge, message)));
        }
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
