//! Saves the work of a run that was stopped, beside its output file, and says how to go on.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use lifeplane::{Checkpoint, ErrorKind, OutputFile, Pattern};

use super::part_file::{self, Trailer};
use crate::cli::args::numbers::grouped;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::output::{self, SharedFile, unused_path};
use crate::cli::print::shell;

/// A longer file name would leave no room for the suffix `.genN.mc` or `.genN.part`.
const LONGEST_NAME: usize = 200;

/// An output file beside which work can be saved.
pub struct CheckpointFiles<'a> {
    pub output: &'a Path,
    pub file: SharedFile,
}

pub struct StoppedRun<'a> {
    pub state: Pattern,
    /// The options of the command that resumes the run. `None` if it cannot be resumed.
    pub options: Option<String>,
    /// The recorder's checkpoint and the options that decide what is written, if the state alone is not enough to
    /// resume.
    pub checkpoint: Option<(Checkpoint, String)>,
    /// The `.part` file that this run was resumed from. It is removed once a new one is written.
    pub earlier_part: Option<&'a Path>,
}

impl<'a> CheckpointFiles<'a> {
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
    pub fn save(&self, mut failure: Failure, stopped: StoppedRun) -> Failure {
        let generation = stopped.state.generation();
        let (state, part) = (
            self.path_for(generation, "mc"),
            self.path_for(generation, "part"),
        );
        let output = shell::path(self.output);
        let outcome = match self.write(&stopped, &state, &part) {
            Err(failure) => format!("The work so far could not be saved: {}", failure.message),
            Ok(()) => {
                let (state, part) = (shell::path(&state), shell::path(&part));
                let mut text = format!("Generation {} is saved in {state}.", grouped(generation));
                if let Some(options) = stopped.options {
                    let advice = match failure.kind {
                        Some(ErrorKind::TooLarge) => ", give this a smaller --window",
                        _ => "",
                    };
                    let resume = stopped
                        .checkpoint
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

    fn write(&self, stopped: &StoppedRun, state: &Path, part: &Path) -> Outcome {
        stopped.state.save(state)?;
        let Some((checkpoint, options)) = stopped.checkpoint.clone() else {
            return Ok(());
        };
        let trailer = Trailer {
            options,
            state: part_file::checksum(state)?,
            is_gzip: checkpoint.sum().is_none() && output::is_gzip(self.output),
            checkpoint,
        };
        if let Some(sum) = trailer.checkpoint.sum() {
            let mut file = OutputFile::create(part)?;
            file.write_all(sum.as_bytes())?;
            file.set_aside(part)?;
        } else {
            let file = self.file.lock().take();
            file.ok_or_else(|| io::Error::other("the frames could not be written"))?
                .set_aside(part)?;
        }
        trailer.append_to(part)?;
        stopped
            .earlier_part
            .inspect(|part| _ = fs::remove_file(part));
        Ok(())
    }
}

/// The failure for a run that was interrupted at a stage where it could not be saved. With `can_repeat` it prints the
/// command to run again, which is no use once standard input has been consumed.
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
