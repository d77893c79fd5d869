//! Files that appear whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::Compression;
use flate2::write::GzEncoder;

use super::temporary::Temporary;
use crate::error::{Error, Result};
use crate::format::is_gzip;

const BLOCK: usize = 1 << 16;

/// A file that replaces what is at its path only when it is complete.
///
/// The bytes go to a temporary file beside the path, which [`commit`](Self::commit) renames. If it
/// is dropped before, nothing has changed. A path that ends in `.gz` is compressed. A link is
/// followed, and a device or a pipe is written directly.
///
/// ```
/// use std::io::Write;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("notes.txt");
/// let mut file = lifeplane::OutputFile::create(&path)?;
/// writeln!(file, "all or nothing")?;
/// assert!(!path.exists());
/// file.commit()?;
/// assert!(path.exists());
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Debug)]
pub struct OutputFile {
    /// `name` is the path as it was given, and `target` is that path with its links followed.
    name: PathBuf,
    target: PathBuf,
    /// Opened at the first byte, so that a process killed while it computes leaves nothing behind.
    open: Option<(BufWriter<Sink>, Option<Temporary>)>,
    failed: bool,
}

#[derive(Debug)]
enum Sink {
    Plain(File),
    /// The encoder gets whole blocks, as its output depends on how its input is cut.
    Gzip(Box<GzEncoder<File>>, Vec<u8>),
}

impl OutputFile {
    /// Prepares to write the file at `path`.
    ///
    /// # Errors
    ///
    /// If `path` cannot be written. That is checked at once, unless it is a device or a pipe.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let name = path.as_ref().to_owned();
        let file = Self {
            target: links(&name).last().unwrap_or_default(),
            name,
            open: None,
            failed: false,
        };
        if !file.is_special() {
            file.temporary().map_err(|error| file.explain(error))?;
        }
        Ok(file)
    }

    /// Puts the complete file in its place.
    ///
    /// # Errors
    ///
    /// If any write has failed, or the file cannot be put in its place.
    pub fn commit(mut self) -> Result<()> {
        let outcome = self.finish().and_then(|(file, temporary)| {
            let Some(temporary) = temporary else {
                return Ok(());
            };
            file.sync_all()?;
            drop(file);
            replace(&self.target, temporary.path())
        });
        outcome.map_err(|error| self.explain(error))
    }

    /// Moves what was written so far to `path`, compressed if the file would have been, and leaves
    /// the file's own place as it was.
    ///
    /// # Errors
    ///
    /// If any write has failed or the move fails, and for a device or a pipe.
    #[doc(hidden)]
    pub fn set_aside(mut self, path: impl AsRef<Path>) -> Result<()> {
        let outcome = self.finish().and_then(|(file, temporary)| {
            drop(file);
            let temporary = temporary.ok_or(io::ErrorKind::Unsupported)?;
            match fs::rename(temporary.path(), &path) {
                Err(error) if error.kind() == io::ErrorKind::CrossesDevices => {
                    fs::copy(temporary.path(), &path).map(drop)
                }
                outcome => outcome,
            }
        });
        self.name = path.as_ref().to_owned();
        outcome.map_err(|error| self.explain(error))
    }

    /// Removes the temporary files of all threads, for a process that is about to exit without
    /// dropping them. From then on no file can be created or committed.
    #[doc(hidden)]
    pub fn discard_all() {
        Temporary::remove_all();
    }

    fn finish(&mut self) -> io::Result<(File, Option<Temporary>)> {
        if self.failed {
            return Err(io::Error::other("an earlier write failed"));
        }
        let (sink, temporary) = self.open.take().map_or_else(|| self.start(), Ok)?;
        let file = match sink.into_inner()? {
            Sink::Plain(file) => file,
            Sink::Gzip(mut encoder, block) => {
                encoder.write_all(&block)?;
                encoder.finish()?
            }
        };
        Ok((file, temporary))
    }

    /// Waits until no other writer has the lock on this path. A device or a pipe needs none.
    #[cfg(feature = "haul-files")]
    pub(crate) fn lock(&self) -> Result<Option<super::lock::Lock>> {
        let lock = (!self.is_special()).then(|| super::lock::Lock::on(&self.target));
        lock.transpose().map_err(|error| self.explain(error))
    }

    /// Whether it is written directly, and not replaced.
    pub(crate) fn is_special(&self) -> bool {
        // `/dev/stdout` may lead to a file that the shell has opened, perhaps to append to it.
        let is_descriptor =
            |path: PathBuf| path.starts_with("/dev/fd") || path.starts_with("/proc");
        links(&self.name).any(is_descriptor)
            || fs::metadata(&self.name).is_ok_and(|found| !found.is_file() && !found.is_dir())
    }

    fn start(&self) -> io::Result<(BufWriter<Sink>, Option<Temporary>)> {
        let (file, temporary) = match self.is_special() {
            true => (OpenOptions::new().append(true).open(&self.name)?, None),
            false => self.temporary().map(|(file, path)| (file, Some(path)))?,
        };
        let sink = match is_gzip(&self.name) {
            true => Sink::Gzip(
                Box::new(GzEncoder::new(file, Compression::default())),
                Vec::new(),
            ),
            false => Sink::Plain(file),
        };
        Ok((BufWriter::with_capacity(BLOCK, sink), temporary))
    }

    /// A new file beside the target, with the permissions that the target has or would get.
    fn temporary(&self) -> io::Result<(File, Temporary)> {
        let existing = match fs::metadata(&self.target) {
            Ok(found) if found.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            Ok(found) => OpenOptions::new()
                .append(true)
                .open(&self.target)
                .map(|_| Some(found))?,
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            Err(_) => None,
        };
        let ends_in_name = |name: &std::ffi::OsStr| {
            self.target
                .as_os_str()
                .as_encoded_bytes()
                .ends_with(name.as_encoded_bytes())
        };
        if !self.target.file_name().is_some_and(ends_in_name) {
            return Err(io::Error::other("the path names no file"));
        }
        let folder = self.target.parent().unwrap_or(Path::new("."));
        let (file, path) = Temporary::create(folder)?;
        if let Some(existing) = existing {
            file.set_permissions(existing.permissions())?;
        }
        Ok((file, path))
    }

    fn explain(&self, error: io::Error) -> Error {
        Error::from(error).about(format_args!("cannot write {}", self.name.display()))
    }

    fn with_sink<T>(
        &mut self,
        act: impl FnOnce(&mut BufWriter<Sink>) -> io::Result<T>,
    ) -> io::Result<T> {
        let outcome = match &mut self.open {
            Some((sink, _)) => act(sink),
            None => self
                .start()
                .and_then(|open| act(&mut self.open.insert(open).0)),
        };
        self.failed |= outcome
            .as_ref()
            .is_err_and(|error| error.kind() != io::ErrorKind::Interrupted);
        outcome.map_err(|error| io::Error::new(error.kind(), self.explain(error)))
    }
}

/// Renames `new` to `target`. On Windows it retries, because renaming fails while another program, such as a virus
/// scanner, has either file open.
fn replace(target: &Path, new: &Path) -> io::Result<()> {
    let retries: u32 = if cfg!(windows) { 20 } else { 0 };
    for _ in 0..retries {
        match fs::rename(new, target) {
            Ok(()) => return Ok(()),
            Err(_) => std::thread::sleep(std::time::Duration::from_millis(25)),
        }
    }
    fs::rename(new, target)
}

/// `path`, and each path that its symbolic links lead to, even if the last does not exist.
fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    const MOST_LINKS: usize = 40;
    let next = |path: &PathBuf| Some(path.parent()?.join(fs::read_link(path).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS)
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.with_sink(|sink| sink.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.with_sink(BufWriter::flush)
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Plain(file) => file.write(bytes),
            Self::Gzip(encoder, block) => {
                if block.len() == BLOCK {
                    encoder.write_all(block)?;
                    block.clear();
                }
                block.write(&bytes[..bytes.len().min(BLOCK - block.len())])
            }
        }
    }

    /// Does nothing: a plain file has no buffer, and compressed output is not needed before the end.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
