//! The `.part` file of a run that was stopped: the output so far, and then a line of JSON that says how far the run had
//! come and which command it belongs to.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use flate2::CrcWriter;
use flate2::read::GzDecoder;
use lifeplane::{Checkpoint, ErrorKind};
use serde::{Deserialize, Serialize};

use crate::cli::failure::{Failure, Outcome};
use crate::cli::print::shell;

const LONGEST_LINE: u64 = 4096;

/// The last line of the file.
#[derive(Serialize, Deserialize)]
pub struct Trailer {
    /// The options that decide what is written.
    pub options: String,
    /// The checksum of the file with the saved state.
    pub state: u32,
    #[serde(flatten)]
    pub checkpoint: Checkpoint,
    pub is_gzip: bool,
}

impl Trailer {
    pub fn append_to(&self, part: &Path) -> io::Result<()> {
        let mut file = File::options().append(true).open(part)?;
        write!(file, "\n{}\n", serde_json::to_string(self)?)
    }

    pub fn load(part: &Path) -> Outcome<Self> {
        let mut end: Vec<u8> = Vec::new();
        let read = File::open(part).and_then(|mut file| {
            let length = file.metadata()?.len();
            file.seek(SeekFrom::Start(length.saturating_sub(LONGEST_LINE)))?;
            file.take(LONGEST_LINE).read_to_end(&mut end)
        });
        read.map_err(|error| refusal(part, error))?;
        let line = end.trim_ascii_end().rsplit(|&byte| byte == b'\n').next();
        serde_json::from_slice(line.unwrap_or_default()).map_err(|_| {
            refusal(
                part,
                "it is not what a stopped run leaves, or it is cut short",
            )
        })
    }

    /// Opens the output so far, decompressed. The trailer follows it, so the caller must stop at the checkpoint's
    /// length.
    pub fn open(&self, part: &Path) -> io::Result<Box<dyn Read>> {
        let file = File::open(part)?;
        Ok(match self.is_gzip {
            true => Box::new(GzDecoder::new(file)),
            false => Box::new(file),
        })
    }
}

pub fn checksum(path: &Path) -> io::Result<u32> {
    let mut sink = CrcWriter::new(io::sink());
    io::copy(&mut File::open(path)?, &mut sink)?;
    Ok(sink.crc().sum())
}

pub fn refusal(part: &Path, reason: impl Display) -> Failure {
    let message = format!("cannot resume from {}: {reason}", shell::path(part));
    Failure::new(ErrorKind::InvalidInput, message)
}
