//! The `.part` file of a run that was stopped: what it had made, and then a line of JSON that says
//! how far it had come and to which command it belongs.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use flate2::CrcWriter;
use flate2::read::GzDecoder;
use lifeplane::{ErrorKind, Rect};
use serde::{Deserialize, Serialize};

use crate::cli::failure::{Failure, Outcome};
use crate::cli::print::shell;

const LONGEST_LINE: u64 = 4096;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Bookmark {
    /// The options that decide what is written.
    pub options: String,
    /// The generations at which the whole run starts and ends.
    pub start: u64,
    pub target: u64,
    /// The bounding box at the start, for `--follow`: left, top, width and height.
    pub followed: Option<(i64, i64, u64, u64)>,
    /// The checksum of the file with the saved state.
    pub state: u32,
    /// The whole frames that were made, and the length and checksum of their bytes or of their sum.
    /// The beginning of another frame may follow those.
    pub frames: u64,
    pub length: u64,
    pub checksum: u32,
    pub is_gzip: bool,
}

impl Bookmark {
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
        read.map_err(|error| refusal(part, &error.to_string()))?;
        let line = end.trim_ascii_end().rsplit(|&byte| byte == b'\n').next();
        serde_json::from_slice(line.unwrap_or_default()).map_err(|_| {
            refusal(
                part,
                "it is not what a stopped run leaves, or it is cut short",
            )
        })
    }

    pub fn followed(&self) -> Outcome<Option<Rect>> {
        let rect = |(x, y, width, height)| Rect::new((x, y), width, height);
        Ok(self.followed.map(rect).transpose()?)
    }

    /// Copies what was made to `out`, and fails if it is not as it was saved.
    pub fn restore(&self, part: &Path, out: impl Write) -> Outcome {
        let file = File::open(part)?;
        let made: Box<dyn Read> = match self.is_gzip {
            true => Box::new(GzDecoder::new(file)),
            false => Box::new(file),
        };
        let mut out = CrcWriter::new(out);
        let length = io::copy(&mut made.take(self.length), &mut out)
            .map_err(|error| refusal(part, &error.to_string()))?;
        match (length, out.crc().sum()) == (self.length, self.checksum) {
            true => Ok(()),
            false => Err(refusal(part, "it has changed since it was saved")),
        }
    }
}

pub fn checksum(mut bytes: impl Read) -> io::Result<u32> {
    let mut sink = CrcWriter::new(io::sink());
    io::copy(&mut bytes, &mut sink)?;
    Ok(sink.crc().sum())
}

pub fn refusal(part: &Path, reason: &str) -> Failure {
    let message = format!("cannot resume from {}: {reason}", shell::path(part));
    Failure::new(ErrorKind::InvalidInput, message)
}
