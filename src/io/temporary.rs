//! Temporary files, which are listed so that a signal can remove them all.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};

use once_cell::race::OnceBox;

use crate::support::threads::lock;

/// The temporary files of one process. A fork copies this list with its mutex, which may be locked, so the new process
/// starts a list of its own.
struct Temporaries {
    process: u32,
    /// `None` once no more may be made.
    paths: Mutex<Option<Vec<PathBuf>>>,
    after_fork: OnceBox<Self>,
}

fn temporaries() -> MutexGuard<'static, Option<Vec<PathBuf>>> {
    static FIRST: OnceBox<Temporaries> = OnceBox::new();
    let (mut slot, process) = (&FIRST, std::process::id());
    loop {
        let list = slot.get_or_init(|| {
            Box::new(Temporaries {
                process,
                paths: Mutex::new(Some(Vec::new())),
                after_fork: OnceBox::new(),
            })
        });
        if list.process == process {
            return lock(&list.paths);
        }
        slot = &list.after_fork;
    }
}

/// A file that is removed when this is dropped, and until then is listed in [`Temporaries`].
#[derive(Debug)]
pub(super) struct Temporary(PathBuf);

impl Temporary {
    pub(super) fn create(folder: &Path) -> io::Result<(File, Self)> {
        let create = |path: &Path| OpenOptions::new().write(true).create_new(true).open(path);
        // The list is locked first, so that the process cannot end between making the file and listing it.
        let mut listed = temporaries();
        let listed = listed.as_mut().ok_or_else(ending)?;
        let (file, path) = tempfile::Builder::new()
            .prefix(".lifeplane-")
            .disable_cleanup(true)
            .make_in(folder, create)?
            .into_parts();
        listed.push(path.to_path_buf());
        Ok((file, Self(path.to_path_buf())))
    }

    pub(super) fn path(&self) -> &Path {
        &self.0
    }

    /// Removes the temporary files of all threads, and allows no new ones.
    pub(super) fn remove_all() {
        for path in temporaries().take().unwrap_or_default() {
            let _ = fs::remove_file(path);
        }
    }

    /// Takes over an existing file, to be removed like any other temporary one.
    #[cfg(feature = "haul-files")]
    pub(super) fn adopt(path: PathBuf) -> io::Result<Self> {
        let temporary = Self(path.clone());
        temporaries().as_mut().ok_or_else(ending)?.push(path);
        Ok(temporary)
    }
}

fn ending() -> io::Error {
    io::Error::other("the process is ending")
}

impl Drop for Temporary {
    fn drop(&mut self) {
        if let Some(listed) = temporaries().as_mut() {
            listed.retain(|path| *path != self.0);
            // The file is gone already if it was renamed.
            let _ = fs::remove_file(&self.0);
        }
    }
}
