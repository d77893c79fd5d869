//! A file of the cells, and the command that writes the same.

use std::io::{self, Write};

use serde::Deserialize;

use super::Viewer;
use crate::error::{Error, ErrorKind, Result};
use crate::format::Format;
use crate::geometry::Rect;
use crate::limits::MAX_INPUT_BYTES;
use crate::pattern::Pattern;
use crate::record::{Film, Form, Recorder};
use crate::support::number::parse_count;
use crate::support::poll::Poll;
use crate::support::text::quoted;
use crate::universe::Universe;

/// Up to this many cells are spelt out in the command. More need a file.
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

/// As they were typed. Without `generations` there is one frame, the present.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct ExportOptions {
    pub(crate) extension: String,
    pub(crate) scope: Scope,
    pub(crate) generations: Option<String>,
    pub(crate) every: Option<String>,
}

/// All that is needed to write the file, so that another thread can do it.
#[derive(Debug)]
pub(crate) struct Export {
    pattern: Pattern,
    extension: String,
    form: Form,
    window: Option<Rect>,
    /// Generations, and those between frames.
    series: Option<(u64, u64)>,
}

impl Viewer {
    pub(crate) fn export(&mut self, options: ExportOptions) -> Result<Export> {
        self.finish_move()?;
        let window = match options.scope {
            Scope::All => None,
            Scope::Selection => Some(
                self.selection
                    .ok_or(Error::invalid("nothing is selected"))?,
            ),
            Scope::Board => Some(self.board().ok_or(Error::invalid("there is no board"))?),
            Scope::Screen => Some(self.visible()),
        };
        Export::new(Pattern::clone(&self.timeline.present()), window, options)
    }
}

impl Export {
    fn new(pattern: Pattern, window: Option<Rect>, options: ExportOptions) -> Result<Self> {
        let extension = options.extension;
        let form = match extension.as_str() {
            "png" => Form::Png,
            "gif" => Form::Gif,
            other => Format::from_path(format!("a.{other}"))
                .filter(|_| other.chars().all(char::is_alphanumeric))
                .map(Form::Cells)
                .ok_or_else(|| Error::invalid(format!("{} is no format", quoted(other))))?,
        };
        let count = |text: Option<String>| text.map(|text| parse_count(text.trim())).transpose();
        let every = count(options.every)?.unwrap_or(1);
        let export = Self {
            pattern,
            extension,
            form,
            window,
            series: count(options.generations)?.map(|generations| (generations, every)),
        };
        export.recorder()?.check()?;
        Ok(export)
    }

    fn recorder(&self) -> Result<Recorder<Download>> {
        let film = match self.series {
            Some((generations, every)) => Film::new(generations, every)?,
            None => Film::with_stride(0, None)?,
        };
        let film = self.window.map_or(film, |window| film.with_window(window));
        Ok(Recorder::new(Download(Vec::new()), self.form, film))
    }

    /// The file's bytes.
    pub(crate) fn write(&self, poll: Poll) -> Result<Vec<u8>> {
        let mut universe = Universe::new(&self.pattern)?;
        Ok(self.recorder()?.record(&mut universe, poll)?.0)
    }

    /// Whether the file holds every cell, and can be opened again.
    pub(crate) fn keeps_all(&self) -> bool {
        let whole = self.window.zip(self.pattern.bounds());
        matches!(self.form, Form::Cells(_)) && whole.is_none_or(|(it, all)| it.encloses(all))
    }

    /// A name that any system and any shell takes as it is.
    fn stem(&self) -> String {
        let name = self.pattern.name().unwrap_or_default().to_ascii_lowercase();
        let words = name.split(|c: char| !c.is_ascii_alphanumeric());
        let mut stem = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
        stem.truncate(LONGEST_STEM);
        let stem = if stem.is_empty() { "pattern" } else { &stem };
        match self.pattern.generation {
            0 => stem.to_owned(),
            generation => format!("{stem}-{generation}"),
        }
    }

    pub(crate) fn file_name(&self) -> String {
        format!("{}.{}", self.stem(), self.extension)
    }

    /// The command that writes the same array or picture, and the pattern file that it needs, if any.
    pub(crate) fn command(&self) -> Option<(String, Option<String>)> {
        if !self.form.needs_window() {
            return None;
        }
        let (source, file) = match self.spelt_out() {
            Some(cells) => (cells, None),
            None => (self.stem() + ".mc", Some(self.stem() + ".mc")),
        };
        let mut command = format!("lifeplane run {source}");
        if let Some((generations, every)) = self.series {
            command += &format!(" -g {generations} --every {every}");
        }
        if let Some(window) = self.window {
            command += &format!(" --window {window}");
        }
        Some((format!("{command} -o {}", self.file_name()), file))
    }

    /// The pattern as arguments. Under a B0 rule the generation matters, and only a file holds that.
    fn spelt_out(&self) -> Option<String> {
        let (rule, bounds) = (self.pattern.rule, self.pattern.bounds()?);
        if self.pattern.population() > MOST_SPELT_OUT || rule.has_b0() {
            return None;
        }
        let rle = self.pattern.cells_only().to_string();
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
}

/// A file in memory, which may be as large as one that can be opened.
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
