//! The store of `open` and `watch`: a file for each drawing, in the user's data folder.

use std::fs::{self, DirBuilder, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;
use std::thread::{self, JoinHandle};

use etcetera::BaseStrategy;
use lifeplane::viewer::{Change, Header, Viewer};
use lifeplane::{ErrorKind, Result};

use super::failure::{Failure, Outcome, note};
use super::interrupt;
use super::print::shell;

const EXTENSION: &str = "drawing";

/// A drawing that cannot be stored is printed on exit, unless it has more cells than this.
const MOST_PRINTED: u128 = 100_000;

/// A random seed, so that no two viewers give their drawings the same keys.
pub fn seed() -> io::Result<u64> {
    getrandom::u64().map_err(|error| io::Error::other(error.to_string()))
}

/// `None` if the system names no home.
#[derive(Clone)]
pub struct Folder(Option<PathBuf>);

impl Folder {
    pub fn of_user() -> Self {
        let base = etcetera::choose_base_strategy().ok();
        Self(base.map(|base| base.data_dir().join("lifeplane").join("drawings")))
    }

    #[cfg(test)]
    pub fn at(path: PathBuf) -> Self {
        Self(Some(path))
    }

    fn path(&self) -> io::Result<&PathBuf> {
        (self.0.as_ref()).ok_or_else(|| io::Error::other("there is no home folder"))
    }

    fn file(&self, key: &str) -> Result<PathBuf> {
        Header::check_key(key)?;
        Ok(self.path()?.join(key).with_extension(EXTENSION))
    }

    /// The first line of each record.
    pub fn list(&self) -> Result<Vec<u8>> {
        let entries = match fs::read_dir(self.path()?) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?,
        };
        let paths = entries.flatten().map(|entry| entry.path());
        let records = paths.filter(|path| path.extension().is_some_and(|it| it == EXTENSION));
        let mut lines: Vec<u8> = Vec::new();
        // Another process may remove a record at any moment.
        for file in records.flat_map(File::open) {
            let mut line = Vec::new();
            BufReader::new(file).read_until(b'\n', &mut line)?;
            lines.extend(Header::read(&line).map_or(&[][..], |_| &line));
        }
        Ok(lines)
    }

    pub fn read(&self, key: &str) -> Result<Vec<u8>> {
        fs::read(self.file(key)?).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                io::Error::other("that drawing has been changed or deleted meanwhile").into()
            }
            _ => error.into(),
        })
    }

    /// Stores a change. Only the owner can enter the folder or read its records.
    fn apply(&self, change: &Change) -> Result<()> {
        if let Some(key) = &change.adds {
            let mut builder = DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
            let (folder, record) = (self.path()?, change.record()?);
            builder.recursive(true).create(folder)?;
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(&record)?;
            file.as_file().sync_all()?;
            file.persist(self.file(key)?).map_err(|error| error.error)?;
        }
        let removal = change
            .removes
            .as_deref()
            .map(|key| self.file(key))
            .transpose()?;
        match removal.map(fs::remove_file) {
            // Failing to remove the old record is harmless once its replacement is stored.
            Some(Err(error))
                if change.adds.is_none() && error.kind() != io::ErrorKind::NotFound =>
            {
                Err(error.into())
            }
            _ => Ok(()),
        }
    }

    fn try_change(&self, change: &Change) -> Result<(), String> {
        let place = self
            .0
            .as_deref()
            .map(|path| format!("{}: ", shell::path(path)));
        (self.apply(change)).map_err(|error| format!("{}{error}", place.unwrap_or_default()))
    }
}

/// Stores a viewer's changes on another thread, so that a slow disk holds up no stroke.
pub struct Keeper {
    pub folder: Folder,
    writer: Option<JoinHandle<Result<(), String>>>,
}

impl Keeper {
    pub fn new(folder: Folder) -> Self {
        Self {
            folder,
            writer: None,
        }
    }

    /// Collects a finished write and starts the next. Call it every few milliseconds while changes wait to be stored.
    pub fn tend(&mut self, viewer: &mut Viewer) {
        if self.writer.as_ref().is_some_and(JoinHandle::is_finished) {
            self.wait(viewer);
        }
        if let Some(change) = viewer.next_change() {
            let folder = self.folder.clone();
            match thread::Builder::new().spawn(move || folder.try_change(&change)) {
                Ok(writer) => self.writer = Some(writer),
                Err(error) => viewer.stored(Err(error.to_string())),
            }
        }
        // A signal must not end the process before `finish` has had its turn.
        interrupt::set_saving(viewer.storage().is_behind);
    }

    fn wait(&mut self, viewer: &mut Viewer) {
        if let Some(writer) = self.writer.take() {
            viewer.stored(
                writer
                    .join()
                    .unwrap_or_else(|_| Err("the writer has failed".into())),
            );
        }
    }

    /// Applies the edits that are still queued, and stores every change before the program ends.
    pub fn finish(&mut self, viewer: &mut Viewer) -> Outcome {
        interrupt::set_saving(true);
        viewer.close();
        self.wait(viewer);
        let mut fault: Option<String> = None;
        while let Some(change) = viewer.last_change() {
            if let Err(cause) = self.folder.try_change(&change) {
                let lost = change
                    .pattern()
                    .filter(|it| it.population() <= MOST_PRINTED);
                lost.inspect(|cells| {
                    note(format_args!(
                        "this drawing is not stored, so copy it from here:\n{cells}"
                    ))
                });
                fault = Some(cause);
            }
            // Report success even after a failure, or the viewer would offer the same change for ever.
            viewer.stored(Ok(()));
        }
        match fault {
            Some(cause) => Err(Failure::new(
                ErrorKind::Io,
                format!("cannot store your drawings in {cause}"),
            )),
            None => Ok(()),
        }
    }
}

/// Waits for the write that is under way, even if the main thread panics.
impl Drop for Keeper {
    fn drop(&mut self) {
        let _ = self.writer.take().map(JoinHandle::join);
    }
}
