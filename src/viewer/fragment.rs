//! Cells and a view as text for the fragment of an address. It is a saved format: see docs/page.md.
//!
//! A tab writes the fields `drawing` and `edited` only to restore itself after a reload. Opening a link ignores them.

use std::io::{Read, Write};

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use percent_encoding::percent_decode_str;

use crate::error::{Error, ErrorKind, Result};
use crate::format::Format;
use crate::geometry::{Point, Rect};
use crate::io::{Document, Input};
use crate::limits::MAX_INPUT_BYTES;
use crate::pattern::Pattern;
use crate::quadtree::{Quadtree, Tree};
use crate::rule::{Rule, States};
use crate::scene::placement::coordinate;
use crate::support::number::parse_count;
use crate::support::text::{grouped, quoted};

pub(super) const VERSION: &str = "1";

/// RLE is the shorter form, unless a pattern has more cells than this for each node of its tree.
const CELLS_PER_NODE: u128 = 8;

/// All fields of a link, checked.
#[derive(Default)]
pub(super) struct Link {
    input: Option<Input>,
    rule: Option<(Rule, States)>,
    pub(super) generation: Option<u64>,
    pub(super) board: Option<Rect>,
    pub(super) centre: Option<Point>,
    pub(super) scale: Option<f64>,
    pub(super) speed: Option<i32>,
    /// The key of the stored drawing that a snapshot continues.
    pub(super) drawing: Option<String>,
    flags: Vec<String>,
}

impl Link {
    /// `most_bytes` bounds the cells' text once it is unpacked, and with that all work on it.
    pub(super) fn parse(text: &str, most_bytes: u64) -> Result<Self> {
        let fields = text.split('&').filter(|field| !field.is_empty());
        let fields = fields.map(|field| field.split_once('=').unwrap_or((field, "")));
        if let Some((_, version)) = fields
            .clone()
            .find(|&(name, it)| name == "v" && it != VERSION)
        {
            let message = format!(
                "it has version {}, and this page reads {VERSION}",
                quoted(version)
            );
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        let mut link = Self::default();
        for (name, value) in fields {
            let value = percent_decode_str(value).decode_utf8_lossy();
            (link.set(name, &value, most_bytes)).map_err(|error| error.about(quoted(name)))?;
        }
        Ok(link)
    }

    pub(super) fn has(&self, flag: &str) -> bool {
        self.flags.iter().any(|it| it == flag)
    }

    /// The cells under the link's rule, and whether they are an array.
    pub(super) fn take_document(&mut self) -> Result<(Document, bool)> {
        let input =
            (self.input.take()).ok_or(Error::invalid("it has no `cells` and no `pattern`"))?;
        let (rule, states) = self.rule.unwrap_or((input.rule(), States::Two));
        let (is_array, document) = (
            input.stack().is_some(),
            input.with_rule(rule).into_document()?,
        );
        let with_history = || document.pattern().clone().with_history();
        Ok(match (states, document.frame()) {
            (States::Two, _) => (document, is_array),
            (_, Some(frame)) => (Document::new(&with_history(), frame), is_array),
            (_, None) => (with_history().into(), is_array),
        })
    }

    fn set(&mut self, name: &str, value: &str, most_bytes: u64) -> Result<()> {
        let no_number = || Error::invalid(format!("{} is no number that fits here", quoted(value)));
        match name {
            "cells" | "pattern" if self.input.is_some() => {
                return Err(Error::invalid("a link holds only one pattern"));
            }
            "cells" => self.input = Some(unpack(value, most_bytes)?),
            "pattern" => self.input = Some(Input::named(value, None)?),
            "rule" => self.rule = Some(Rule::parse_with_states(value)?),
            "gen" => self.generation = Some(parse_count(value)?),
            "board" => {
                let [x, y, width, height] = coordinates(value)?;
                let sides = [width, height].map(|side| side.max(1) as u64);
                self.board = Some(Rect::new((x, y), sides[0], sides[1])?);
            }
            "at" => {
                self.centre =
                    Some(coordinates(value).and_then(|[x, y]| Point::default().translated(x, y))?)
            }
            "scale" => {
                self.scale = Some(
                    value
                        .parse()
                        .ok()
                        .filter(|&it: &f64| it > 0.0)
                        .ok_or_else(no_number)?,
                )
            }
            "speed" => self.speed = Some(value.parse().map_err(|_| no_number())?),
            "drawing" => self.drawing = Some(value.into()),
            "run" | "follow" | "trails" | "fates" | "edited" => self.flags.push(name.into()),
            // The page reads `embed` by itself.
            "v" | "embed" => {}
            _ => return Err(Error::invalid("a link has no such field")),
        }
        Ok(())
    }
}

fn coordinates<const N: usize>(text: &str) -> Result<[i64; N]> {
    let numbers: Result<Vec<i64>> = text.split(',').map(|it| coordinate("each", it)).collect();
    (numbers?.try_into())
        .map_err(|_| Error::invalid(format!("expected {N} numbers between commas")))
}

fn unpack(value: &str, most_bytes: u64) -> Result<Input> {
    let damaged = || Error::invalid("they are damaged, or were cut short when the link was copied");
    let packed = URL_SAFE_NO_PAD.decode(value).map_err(|_| damaged())?;
    let mut text = Vec::new();
    let mut unpacker = ZlibDecoder::new(&packed[..]).take(most_bytes + 1);
    unpacker.read_to_end(&mut text).map_err(|_| damaged())?;
    if text.len() as u64 > most_bytes {
        let message = format!("they unpack to more than {} bytes", grouped(most_bytes));
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    // Require UTF-8, or the reader would also unpack gzip data and so get past `most_bytes`.
    Input::marked(
        str::from_utf8(&text).map_err(|_| damaged())?.as_bytes(),
        None,
    )
}

pub(super) fn text_of(pattern: &Pattern) -> Result<Vec<u8>> {
    let nodes = pattern.sum_over_layers(|tree| tree.len() as u128);
    let format = match pattern.sum_over_layers(Tree::population) > CELLS_PER_NODE * nodes {
        true => Format::Macrocell,
        false => Format::Rle,
    };
    let mut text = Vec::new();
    Document::from(pattern.clone()).write(format, &mut text)?;
    Ok(text)
}

/// The value of the field `cells`.
pub(super) fn pack(text: &[u8], level: Compression) -> Result<String> {
    let mut packer = ZlibEncoder::new(Vec::new(), level);
    packer.write_all(text)?;
    Ok(URL_SAFE_NO_PAD.encode(packer.finish()?))
}

/// A link of any length to cells and their board, with no view.
pub(super) fn to_snapshot(pattern: &Pattern, window: Option<Rect>) -> Result<String> {
    let window = window.filter(|_| pattern.rule.grid.is_none());
    let board = window
        .map(|window| format!("&board={window}"))
        .unwrap_or_default();
    let cells = pack(&text_of(pattern)?, Compression::fast())?;
    Ok(format!("v={VERSION}{board}&cells={cells}"))
}

/// The cells that a link of any length starts from, and their board.
pub(super) fn from_snapshot(text: &str) -> Result<(Pattern, Option<Rect>)> {
    let mut link = Link::parse(text, MAX_INPUT_BYTES)?;
    Ok((link.take_document()?.0.pattern().clone(), link.board))
}
