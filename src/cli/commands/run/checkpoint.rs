//! Keeps the work of a run that could not end in its output file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use lifeplane::{Counts, ErrorKind, OutputFile, Pattern};

use super::part_file::{self, Bookmark};
use crate::cli::args::numbers::grouped;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::output::{self, SharedFile, unused_path};
use crate::cli::print::shell;

/// A longer file name would leave no room for our endings.
const LONGEST_NAME: usize = 200;

/// An output file beside which work can be saved.
pub struct Rescue<'a> {
    pub output: &'a Path,
    pub file: SharedFile,
}

/// What a run has to show for itself.
pub struct Salvage<'a> {
    pub state: Pattern,
    /// The options of the command that goes on, if any can.
    pub options: Option<String>,
    /// If the state alone is not enough to go on.
    pub bookmark: Option<Bookmark>,
    pub sum: Option<&'a Counts>,
    /// The part that the run was resumed from, which a new one replaces.
    pub earlier_part: Option<&'a Path>,
}

impl<'a> Rescue<'a> {
    /// `None` for a device or a pipe.
    pub fn beside(output: &'a Path, file: &SharedFile) -> Option<Self> {
        let is_device = output
            .parent()
            .is_some_and(|folder| ["/dev", "/dev/fd"].map(Path::new).contains(&folder));
        let is_special = is_device || output.metadata().is_ok_and(|found| !found.is_file());
        (!is_special).then(|| Self {
            output,
            file: file.clone(),
        })
    }

    /// Saves the work, and adds to the failure how to go on from there.
    pub fn save(&self, mut failure: Failure, salvage: Salvage) -> Failure {
        let generation = salvage.state.generation();
        let (state, part) = (
            self.path_for(generation, "mc"),
            self.path_for(generation, "part"),
        );
        let output = shell::path(self.output);
        let outcome = match self.write(&salvage, &state, &part) {
            Err(failure) => format!("The work so far could not be saved: {}", failure.message),
            Ok(()) => {
                let (state, part) = (shell::path(&state), shell::path(&part));
                let mut text = format!("Generation {} is saved in {state}.", grouped(generation));
                if let Some(options) = salvage.options {
                    let advice = match failure.kind {
                        Some(ErrorKind::TooLarge) => ", give this a smaller --window",
                        _ => "",
                    };
                    let resume = salvage
                        .bookmark
                        .map_or(String::new(), |_| format!(" --resume {part}"));
                    text += &format!(
                        " To go on{advice}:\n  lifeplane run {state}{options}{resume} -o {output}"
                    );
                }
                text
            }
        };
        failure.message += &format!("\n{output} is unchanged. {outcome}");
        failure
    }

    fn path_for(&self, generation: u64, extension: &str) -> PathBuf {
        let name = self
            .output
            .file_name()
            .filter(|name| name.len() <= LONGEST_NAME);
        unused_path(|attempt| {
            let mut name = name.unwrap_or("lifeplane".as_ref()).to_owned();
            name.push(format!(".gen{generation}{attempt}.{extension}"));
            self.output.with_file_name(name)
        })
    }

    fn write(&self, salvage: &Salvage, state: &Path, part: &Path) -> Outcome {
        salvage.state.save(state)?;
        let Some(mut bookmark) = salvage.bookmark.clone() else {
            return Ok(());
        };
        bookmark.state = part_file::checksum(File::open(state)?)?;
        bookmark.is_gzip = salvage.sum.is_none() && output::is_gzip(self.output);
        if let Some(bytes) = salvage.sum.map(Counts::as_bytes) {
            (bookmark.length, bookmark.checksum) =
                (bytes.len() as u64, part_file::checksum(bytes)?);
            let mut file = OutputFile::create(part)?;
            file.write_all(bytes)?;
            file.set_aside(part)?;
        } else {
            let file = self.file.lock().file.take();
            file.ok_or_else(|| io::Error::other("the frames could not be written"))?
                .set_aside(part)?;
        }
        bookmark.append_to(part)?;
        salvage
            .earlier_part
            .inspect(|part| _ = fs::remove_file(part));
        Ok(())
    }
}

/// For a run that was interrupted where it could not be saved. What is left is the command as it was
/// given, unless that has used up its standard input.
pub fn nothing_saved(output: &Path, can_repeat: bool) -> Failure {
    let mut message = format!(
        "nothing could be saved at this stage\n{} is unchanged.",
        shell::path(output)
    );
    if can_repeat {
        let words: Vec<String> = std::env::args_os()
            .skip(1)
            .map(|word| shell::word(&word))
            .collect();
        message += &format!(" To run it again:\n  lifeplane {}", words.join(" "));
    }
    Failure::new(ErrorKind::Cancelled, message)
}
