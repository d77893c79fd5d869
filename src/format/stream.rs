//! Input as bytes: within its limit, and unpacked if it is gzip.

use std::borrow::Cow;
use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read};
use std::rc::Rc;

use flate2::bufread::GzDecoder;

use crate::error::{Error, ErrorKind, Result};
use crate::limits::MAX_INPUT_BYTES;
use crate::support::allocate::reserve;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Browsers sometimes pack a download a second time.
const GZIP_LAYERS: usize = 2;

/// `HEAD_BYTES` are read ahead, and up to `START_BYTES` are unpacked from them to tell the format.
const HEAD_BYTES: u64 = 1 << 14;
const START_BYTES: u64 = 1 << 10;

/// Data that unpacks to more than this is measured before it is stored, so that refusing it takes no memory.
const TRUSTED_BYTES: u64 = 1 << 24;

pub(crate) fn check_length(bytes: u64) -> Result<()> {
    if bytes <= MAX_INPUT_BYTES {
        return Ok(());
    }
    let message = "the input is over the limit of 256 MiB after unpacking: \
                   use a part of it, or its macrocell (.mc) form";
    Err(Error::new(ErrorKind::TooLarge, message))
}

/// Set once bytes other than zeros have been found after a gzip stream.
pub(crate) type Leftovers = Rc<Cell<bool>>;

/// Input, with its start at hand to tell what it is before the rest is read.
pub(crate) struct Stream<'a> {
    head: Vec<u8>,
    rest: Box<dyn Read + 'a>,
    /// A guess at the whole length.
    expected: u64,
    pub(crate) leftovers: Leftovers,
}

impl<'a> Stream<'a> {
    pub(crate) fn new(mut reader: impl Read + 'a, expected: u64) -> Result<Self> {
        let mut head: Vec<u8> = Vec::new();
        reader.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
        // Do not read again after the end of input: a terminal would wait for more.
        let rest: Box<dyn Read> = match (head.len() as u64) < HEAD_BYTES {
            true => Box::new(io::empty()),
            false => Box::new(reader),
        };
        Ok(Self {
            head,
            rest,
            expected,
            leftovers: Leftovers::default(),
        })
    }

    /// The first few bytes, unpacked. Damage shows only when all is read.
    pub(crate) fn start(&self) -> Vec<u8> {
        start_of(unpacking(
            Box::new(&self.head[..]),
            &self.head,
            &Leftovers::default(),
        ))
    }

    /// The bytes as they come, unpacked, with no limit on their number.
    pub(crate) fn into_reader(self) -> Box<dyn Read + 'a> {
        let whole = io::Cursor::new(self.head.clone()).chain(self.rest);
        unpacking(Box::new(whole), &self.head, &self.leftovers)
    }

    /// All bytes, unpacked.
    pub(crate) fn into_bytes(self) -> Result<Vec<u8>> {
        let Self {
            head: mut bytes,
            rest,
            expected,
            leftovers,
        } = self;
        check_length(expected)?;
        reserve(&mut bytes, expected as usize)?;
        rest.take(MAX_INPUT_BYTES).read_to_end(&mut bytes)?;
        check_length(bytes.len() as u64)?;
        for _ in 0..GZIP_LAYERS {
            if bytes.starts_with(&GZIP_MAGIC) {
                bytes = unpack(&bytes, &leftovers)?;
            }
        }
        Ok(bytes)
    }
}

/// The first few bytes, as far as they can be read.
fn start_of(reader: impl Read) -> Vec<u8> {
    let mut start: Vec<u8> = Vec::new();
    let _ = reader.take(START_BYTES).read_to_end(&mut start);
    start
}

/// `reader` without the layers of gzip that its first bytes, `head`, show.
fn unpacking<'a>(
    mut reader: Box<dyn Read + 'a>,
    head: &[u8],
    leftovers: &Leftovers,
) -> Box<dyn Read + 'a> {
    let mut head = Cow::Borrowed(head);
    for _ in 0..GZIP_LAYERS {
        if head.starts_with(&GZIP_MAGIC) {
            head = start_of(Unpacker::new(&head[..], &Leftovers::default())).into();
            let packed = BufReader::with_capacity(1 << 15, reader);
            reader = Box::new(Unpacker::new(packed, leftovers));
        }
    }
    reader
}

/// Unpacks gzip streams that follow one another. Like `gzip`, it ignores other bytes after them,
/// which flate2's `MultiGzDecoder` refuses.
struct Unpacker<R> {
    /// `None` after the last stream.
    stream: Option<GzDecoder<R>>,
    leftovers: Leftovers,
}

impl<R: BufRead> Unpacker<R> {
    fn new(packed: R, leftovers: &Leftovers) -> Self {
        Self {
            stream: Some(GzDecoder::new(packed)),
            leftovers: leftovers.clone(),
        }
    }

    fn next_stream(&self, mut rest: R) -> io::Result<Option<GzDecoder<R>>> {
        loop {
            let ahead = rest.fill_buf()?;
            match ahead {
                [] => return Ok(None),
                // Archivers may add zeros after gzip data, to fill a block.
                [0, ..] => rest.consume(1),
                _ if GZIP_MAGIC.starts_with(&ahead[..ahead.len().min(2)]) => {
                    return Ok(Some(GzDecoder::new(rest)));
                }
                _ => {
                    self.leftovers.set(true);
                    return Ok(None);
                }
            }
        }
    }
}

impl<R: BufRead> Read for Unpacker<R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        while let Some(stream) = &mut self.stream {
            let length = stream.read(bytes).map_err(in_our_words)?;
            if length > 0 || bytes.is_empty() {
                return Ok(length);
            } else if let Some(ended) = self.stream.take() {
                self.stream = self.next_stream(ended.into_inner())?;
            }
        }
        Ok(0)
    }
}

fn in_our_words(error: io::Error) -> io::Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => io::Error::other(Error::invalid(
            "the gzip stream ends early: the file is truncated",
        )),
        io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => io::Error::other(
            Error::invalid(format!("the gzip stream is damaged: {error}")),
        ),
        _ => error,
    }
}

fn unpack(packed: &[u8], leftovers: &Leftovers) -> Result<Vec<u8>> {
    let stream = |limit: u64| Unpacker::new(packed, leftovers).take(limit + 1);
    let mut bytes: Vec<u8> = Vec::new();
    if stream(TRUSTED_BYTES).read_to_end(&mut bytes)? as u64 > TRUSTED_BYTES {
        let length = io::copy(&mut stream(MAX_INPUT_BYTES), &mut io::sink())?;
        check_length(length)?;
        bytes = Vec::new();
        reserve(&mut bytes, length as usize)?;
        stream(length).read_to_end(&mut bytes)?;
    }
    Ok(bytes)
}
