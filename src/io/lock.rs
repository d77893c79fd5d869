//! A lock that lets several processes take turns to read a file, add to it and replace it.

use std::fs::{File, OpenOptions};
use std::hash::BuildHasher;
use std::io;
use std::path::Path;

use same_file::Handle;

use super::temporary::Temporary;
use crate::support::hash::FxBuildHasher;

/// A lock on the file itself would be lost when the file is replaced. So the lock is on an empty file beside it, which
/// exists only while someone holds the lock.
pub(crate) struct Lock {
    // The lock file is removed before it is unlocked, so that waiting processes find it gone and make another.
    _path: Temporary,
    _file: Locked,
}

struct Locked(File);

/// Unlocks explicitly, because closing the file is not enough if a fork has copied the descriptor.
impl Drop for Locked {
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

impl Lock {
    /// Waits until it holds the lock for `target`.
    pub(super) fn on(target: &Path) -> io::Result<Self> {
        Self::by(File::lock, target)
    }

    fn by(lock: fn(&File) -> io::Result<()>, target: &Path) -> io::Result<Self> {
        let name = target.file_name().unwrap_or_default().to_ascii_lowercase();
        let hash = FxBuildHasher.hash_one(name) as u32;
        let path = target.with_file_name(format!(".lifeplane-{hash:08x}.lock"));
        loop {
            let file = Locked(
                OpenOptions::new()
                    .append(true)
                    .read(true)
                    .create(true)
                    .open(&path)?,
            );
            // Any other error means that the file system has no locks, as on some clusters. Saving without a lock is
            // better than not saving.
            if lock(&file.0).is_err_and(|error| error.kind() == io::ErrorKind::Interrupted) {
                continue;
            }
            let ours = Handle::from_file(file.0.try_clone()?)?;
            if Handle::from_path(&path).is_ok_and(|there| there == ours) {
                return Ok(Self {
                    _path: Temporary::adopt(path)?,
                    _file: file,
                });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_disk_without_locks_gives_the_turn_and_keeps_no_file() {
        /// As Linux numbers it.
        const ENOLCK: i32 = 37;
        let folder = tempfile::tempdir().unwrap();
        let refuse = |_: &File| Err(io::Error::from_raw_os_error(ENOLCK));
        drop(Lock::by(refuse, &folder.path().join("haul.json")).unwrap());
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}
