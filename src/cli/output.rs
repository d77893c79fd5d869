//! Where output goes, and in which form.

use std::io::{self, BufWriter, StdoutLock, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use clap::ValueEnum;
use lifeplane::{Form, Format, OutputFile};

use super::failure::{CLOSED_PIPE, Failure, Outcome, note};
use super::interrupt;
use super::print::summary;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum To {
    /// Generation, population, bounds and a picture, for people
    Summary,
    /// CSV: generation,population,x,y,width,height
    Stats,
    /// The same with rule and engine, one JSON object a line
    StatsJson,
    /// The window as [[0,1,0],[0,0,1]]
    Json,
    /// The window as comma-separated 0 and 1
    Csv,
    /// The window as a numpy array of uint8
    Npy,
    /// The live cells as {(1, 0), (2, 1)}
    Set,
    /// Run-length encoding, with rule, position and generation
    Rle,
    /// Plaintext: a picture of . and O
    Cells,
    /// Life 1.06: a pair of coordinates a line
    Life106,
    /// Macrocell: like RLE, for patterns of any size
    Mc,
    /// A picture
    Png,
    /// An animation
    Gif,
}

impl To {
    pub fn name(self) -> String {
        self.to_possible_value()
            .map(|value| value.get_name().to_owned())
            .unwrap_or_default()
    }

    pub fn of_path(path: &Path) -> Option<Self> {
        if let Some(format) = Format::from_path(path) {
            let writes_it = |to: &Self| matches!(to.form(), Form::Cells(own) if own == format);
            return Self::value_variants().iter().copied().find(writes_it);
        }
        let name = match is_gzip(path) {
            true => Path::new(path.file_stem()?),
            false => path,
        };
        match name.extension()?.to_ascii_lowercase().to_str()? {
            "png" => Some(Self::Png),
            "gif" => Some(Self::Gif),
            _ => None,
        }
    }

    fn is_kind_of(self, other: Self) -> bool {
        self == other
            || matches!(
                (self, other),
                (Self::Stats, Self::Csv) | (Self::StatsJson, Self::Json)
            )
    }

    pub fn shows_marks(self) -> bool {
        matches!(self, Self::Rle | Self::Mc | Self::Png | Self::Gif)
    }

    pub fn form(self) -> Form {
        match self {
            Self::Summary => Form::Text(summary::write),
            Self::Stats => Form::Stats,
            Self::StatsJson => Form::StatsJson,
            Self::Json => Form::Cells(Format::Json),
            Self::Csv => Form::Cells(Format::Csv),
            Self::Npy => Form::Cells(Format::Npy),
            Self::Set => Form::Cells(Format::Set),
            Self::Rle => Form::Cells(Format::Rle),
            Self::Cells => Form::Cells(Format::Cells),
            Self::Life106 => Form::Cells(Format::Life106),
            Self::Mc => Form::Cells(Format::Macrocell),
            Self::Png => Form::Png,
            Self::Gif => Form::Gif,
        }
    }
}

pub fn is_gzip(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

#[derive(clap::Args)]
pub struct Destination {
    /// What to write. With -o the default follows the extension
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<To>,
    /// Write to FILE, whole or not at all. After .gz it is compressed
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Destination {
    pub fn path(&self) -> Option<&Path> {
        self.output
            .as_deref()
            .filter(|path| *path != Path::new("-"))
    }

    pub fn is_given(&self) -> bool {
        self.to.is_some() || self.output.is_some()
    }

    /// Whether `--to` or the name of a file says what to write.
    pub fn names_form(&self) -> bool {
        self.to.is_some() || self.path().is_some()
    }

    /// Whether `--to` asks for a form other than the summary on standard output.
    pub fn asks_for_data_on_stdout(&self) -> bool {
        self.path().is_none() && self.to.is_some_and(|to| to != To::Summary)
    }

    /// `usual` is the form for standard output.
    pub fn to(&self, usual: To) -> Outcome<To> {
        let to = match (self.to, self.path()) {
            (Some(to), _) => to,
            (None, None) => usual,
            (None, Some(path)) => To::of_path(path).ok_or_else(|| {
                Failure::usage(format!(
                    "the extension of {path:?} names no format: add --to FORMAT, or use \
                     .rle, .mc, .cells, .lif, .json, .csv, .npy, .png or .gif"
                ))
            })?,
        };
        if matches!(to, To::Npy | To::Png | To::Gif)
            && self.path().is_none()
            && io::IsTerminal::is_terminal(&io::stdout())
        {
            return Err(Failure::usage(format!(
                "{} is binary, and would garble the terminal: add -o FILE",
                to.name()
            )));
        }
        let named = self.path().and_then(To::of_path);
        if let Some(named) = named.filter(|&named| !to.is_kind_of(named)) {
            let (to, named) = (to.name(), named.name());
            note(format_args!(
                "the file will hold {to}, though its name says {named}"
            ));
        }
        Ok(to)
    }

    /// Fails at once if the file cannot be written.
    pub fn open(&self) -> Outcome<Output> {
        self.path()
            .map_or_else(|| Ok(Output::stdout()), Output::file)
    }
}

pub enum Output {
    Stdout(BufWriter<StdoutLock<'static>>),
    File(SharedFile),
}

/// An output file that can still be reached, from any thread, while a recorder owns the [`Output`].
#[derive(Clone)]
pub struct SharedFile(Arc<Mutex<Option<OutputFile>>>);

impl SharedFile {
    /// It holds `None` once the file is committed or set aside.
    pub fn lock(&self) -> MutexGuard<'_, Option<OutputFile>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Output {
    pub fn stdout() -> Self {
        Self::Stdout(BufWriter::with_capacity(1 << 16, io::stdout().lock()))
    }

    pub fn file(path: &Path) -> Outcome<Self> {
        let file = Mutex::new(Some(OutputFile::create(path)?));
        Ok(Self::File(SharedFile(Arc::new(file))))
    }

    pub fn finish(mut self) -> Outcome {
        match self {
            Self::Stdout(_) => Ok(self.flush()?),
            Self::File(shared) => {
                // The lock is held to the end, so that no other thread saves meanwhile.
                let mut pending = shared.lock();
                let file = pending.take_if(|_| !interrupt::is_raised());
                Ok(file
                    .ok_or_else(|| io::Error::other("interrupted"))?
                    .commit()?)
            }
        }
    }
}

/// Ends the process quietly if the reader has gone, as other filters do.
fn explain(error: io::Error) -> io::Error {
    if error.kind() == io::ErrorKind::BrokenPipe {
        std::process::exit(CLOSED_PIPE.into());
    }
    io::Error::new(
        error.kind(),
        format!("cannot write to standard output: {error}"),
    )
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Stdout(out) => out.write(bytes).map_err(explain),
            Self::File(shared) => match &mut *shared.lock() {
                Some(file) if !interrupt::is_raised() => file.write(bytes),
                _ => Err(io::Error::other("interrupted")),
            },
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        match self {
            Self::Stdout(out) => out.flush().map_err(explain),
            // No flush is needed, since the file appears only once it is finished.
            Self::File(_) => Ok(()),
        }
    }
}

pub fn print(write: impl FnOnce(&mut Output) -> io::Result<()>) -> Outcome {
    let mut out = Output::stdout();
    write(&mut out)?;
    out.finish()
}

/// The first of `name("")`, `name("-2")`, `name("-3")` and so on that does not exist yet.
pub fn unused_path(name: impl Fn(&str) -> PathBuf) -> PathBuf {
    let mut path = name("");
    for attempt in 2u64.. {
        if path.symlink_metadata().is_err() {
            break;
        }
        path = name(&format!("-{attempt}"));
    }
    path
}
