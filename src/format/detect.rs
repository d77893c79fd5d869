//! Tells the format from the content, and hands the text to its parser.

use std::io::Read;

use super::bytes::Stream;
use super::markup::{self, Unwrapped};
use super::source::{Draft, Source, is_prose, split_tag};
use super::{apgcode, array, bytes, life, macrocell, npy, plaintext, rle};
use crate::error::{Error, ErrorKind, Result};
use crate::limits::MAX_INPUT_BYTES;
use crate::rule::Rule;

/// Files that people may take for a pattern, by their first bytes.
const OTHER_FILES: [(&[u8], &str); 5] = [
    (
        b"PK\x03\x04",
        "a zip archive (as .npz and .xlsx are): unpack it, or save one array as .npy or .csv",
    ),
    (
        b"\x89PNG",
        "a PNG picture, which lifeplane writes but does not read",
    ),
    (
        b"GIF8",
        "a GIF picture, which lifeplane writes but does not read",
    ),
    (b"\xff\xd8\xff", "a JPEG picture, not a pattern"),
    (b"#MCell", "an MCell file: save it as RLE"),
];

/// Arrays may be far longer than other input, so they are packed as they come.
pub(super) fn read(stream: Stream, rule: Option<Rule>) -> Result<Draft> {
    let start = stream.start();
    if start.starts_with(npy::MAGIC) {
        return npy::read(&mut stream.into_reader()).map(Draft::of_stack);
    } else if !array::tidy::starts(&start) {
        return parse(stream.into_bytes()?, rule);
    }
    let (mut rest, mut text): (_, Vec<u8>) = (stream.into_reader(), Vec::new());
    rest.by_ref()
        .take(MAX_INPUT_BYTES + 1)
        .read_to_end(&mut text)?;
    match bytes::check_length(text.len() as u64) {
        Err(too_long) => array::tidy::read(&mut text.chain(rest))?
            .ok_or(too_long)
            .map(Draft::of_stack),
        // JSON has no titles or headers to tell from cells, so there the quick way can go first.
        Ok(()) if text.starts_with(b"[") => match array::tidy::read(&mut &text[..])? {
            Some(stack) => Ok(Draft::of_stack(stack)),
            None => parse(text, rule),
        },
        Ok(()) => parse(text, rule),
    }
}

fn parse(bytes: Vec<u8>, rule: Option<Rule>) -> Result<Draft> {
    if let Some((_, what)) = OTHER_FILES
        .iter()
        .find(|(magic, _)| bytes.starts_with(magic))
    {
        return Err(Error::new(
            ErrorKind::Unsupported,
            format!("this is {what}"),
        ));
    }
    let decoded = bytes::decode(bytes);
    if markup::is_html_page(&decoded) {
        return Err(Error::invalid(
            "this is an HTML page, not a pattern: the download may have failed",
        ));
    }
    let Unwrapped { text, blocks } = markup::unwrap(&decoded);
    let mut source = Source {
        whole: &text,
        text: &text,
        rule,
    };
    if text.trim().is_empty() {
        return Err(Error::invalid("the input is empty"));
    }

    // RLE knows its own start and end. Any other format is what its code block holds.
    if let Some(header) = rle::find_header(&text) {
        return rle::parse(&source, header);
    }
    match &blocks[..] {
        [] => {}
        [block] => source.text = &text[block.clone()],
        [_, second, ..] => {
            return Err(source.fault(
                text[second.clone()].trim_start(),
                "a second code block: give one pattern",
            ));
        }
    }
    parse_headerless(&source)
}

fn parse_headerless(source: &Source) -> Result<Draft> {
    let mut has_blocks = false;
    for line in source
        .text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
    {
        let tag = split_tag(line).map(|(tag, _)| tag.to_ascii_lowercase());
        match tag.as_deref() {
            _ if macrocell::is_signature(line) => return macrocell::parse(source),
            Some("life") if life::is_signature(line) => return life::parse(source),
            Some("p") => has_blocks = true,
            Some(_) if plaintext::is_drawn_with_hashes(line, source.text) => {
                return plaintext::parse(source);
            }
            Some(_) => {}
            _ if line.starts_with('!') => {}
            _ if apgcode::is_one(line) => return apgcode::parse(source, line),
            _ if rle::looks_like_body(line, source.text) => return rle::parse(source, line),
            _ if plaintext::looks_like_row(line) && has_blocks => return life::parse(source),
            _ if plaintext::looks_like_row(line) => return plaintext::parse(source),
            _ if is_prose(line) && !array::has_brackets(line) && !array::is_row(line) => {}
            _ => break,
        }
    }
    let is_collapsed = |line: &&str| {
        line.starts_with('#') && line.contains("x =") && line.trim_end().ends_with('!')
    };
    if let Some(line) = source.text.trim().lines().next_back().filter(is_collapsed) {
        return Err(source.fault(
            line,
            "the line ends were lost, so all of this is a comment: start a new line at `x =`",
        ));
    }
    match array::parse(source)? {
        Some(draft) => Ok(draft),
        None => Err(source.fault(
            source.text.trim_start(),
            "no pattern found: expected RLE, plaintext, Life 1.05 or 1.06, macrocell, an apgcode, \
             or an array of 0 and 1",
        )),
    }
}
