//! From bytes to text, once for all parsers: gzip, encodings and line ends.

use std::io::{self, Read};

use flate2::read::MultiGzDecoder;

use crate::error::{Error, ErrorKind, Result};
use crate::limits::MAX_INPUT_BYTES;
use crate::text::plain;

const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// More than this is measured before it is unpacked, so that refusing it takes no memory.
const TRUSTED_BYTES: u64 = 1 << 24;

pub(super) fn check_length(bytes: u64) -> Result<()> {
    if bytes <= MAX_INPUT_BYTES {
        return Ok(());
    }
    let message = "the input is over the limit of 256 MiB after unpacking: \
                   use a part of it, or its macrocell (.mc) form";
    Err(Error::new(ErrorKind::TooLarge, message))
}

/// All of `reader`, unpacked if it is gzip. `expected` is a guess at its length.
pub(super) fn read(reader: impl Read, expected: u64) -> Result<Vec<u8>> {
    check_length(expected)?;
    let mut bytes: Vec<u8> = Vec::with_capacity(expected as usize);
    check_length(reader.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)? as u64)?;
    // Browsers sometimes pack a download a second time.
    for _ in 0..2 {
        if bytes.starts_with(&GZIP_MAGIC) {
            bytes = unpack(&bytes)?;
        }
    }
    Ok(bytes)
}

fn unpack(packed: &[u8]) -> Result<Vec<u8>> {
    let broken = |error: io::Error| match error.kind() {
        io::ErrorKind::UnexpectedEof => {
            Error::invalid("the gzip stream ends early: the file is truncated")
        }
        _ => Error::invalid(format!("the gzip stream is damaged: {error}")),
    };
    let stream = |limit: u64| MultiGzDecoder::new(packed).take(limit + 1);
    let mut bytes: Vec<u8> = Vec::new();
    if stream(TRUSTED_BYTES)
        .read_to_end(&mut bytes)
        .map_err(broken)? as u64
        > TRUSTED_BYTES
    {
        let length = io::copy(&mut stream(MAX_INPUT_BYTES), &mut io::sink()).map_err(broken)?;
        check_length(length)?;
        bytes = Vec::with_capacity(length as usize);
        stream(length).read_to_end(&mut bytes).map_err(broken)?;
    }
    Ok(bytes)
}

/// UTF-8 with `\n` line ends and plain spaces, whatever came in.
pub(super) fn decode(bytes: Vec<u8>) -> String {
    let utf16 = |unit: fn([u8; 2]) -> u16| -> String {
        let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
        char::decode_utf16(units)
            .map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER))
            .collect()
    };
    let mut text = match bytes[..] {
        [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8(bytes).unwrap_or_else(|error| with_latin1(error.as_bytes())),
    };
    if !text.is_ascii() {
        text = text.chars().filter_map(plain).collect();
    }
    if text.contains('\r') {
        // The first is CRLF that was converted to CRLF once more.
        text = text
            .replace("\r\r\n", "\n")
            .replace("\r\n", "\n")
            .replace('\r', "\n");
    }
    // DOS ends a file with Ctrl-Z.
    text.truncate(text.trim_end_matches(['\x1a', '\0']).len());
    text
}

/// Bytes that are not UTF-8 are nearly always Latin-1, in a comment.
fn with_latin1(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| char::from(byte)));
    }
    text
}
