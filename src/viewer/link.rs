//! The viewer as text for the fragment of an address. It is a saved format: see docs/page.md.

use std::io::{Read, Write};
use std::sync::Arc;

use base64::Engine as _;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use percent_encoding::percent_decode_str;

use super::{Command, Viewer};
use crate::error::{Error, ErrorKind, Result};
use crate::format::Format;
use crate::geometry::{Point, Rect};
use crate::io::{Document, Input};
use crate::limits::{MAX_INPUT_BYTES, MAX_LINK_BYTES, MAX_LINK_LENGTH};
use crate::pattern::Pattern;
use crate::quadtree::{Quadtree, Tree};
use crate::rule::Rule;
use crate::scene::placement::coordinate;
use crate::support::number::parse_count;
use crate::support::text::{grouped, quoted};

const VERSION: &str = "1";

/// RLE is the shorter form, unless a pattern has more cells than this for each node of its tree.
const CELLS_PER_NODE: u128 = 8;

/// All fields of a link, checked.
#[derive(Default)]
struct Link {
    input: Option<Input>,
    rule: Option<Rule>,
    generation: Option<u64>,
    board: Option<Rect>,
    centre: Option<Point>,
    scale: Option<f64>,
    speed: Option<i32>,
    flags: Vec<String>,
}

impl Link {
    /// `most_bytes` bounds the cells' text once it is unpacked, and with that all work on it.
    fn parse(text: &str, most_bytes: u64) -> Result<Self> {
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

    fn set(&mut self, name: &str, value: &str, most_bytes: u64) -> Result<()> {
        let no_number = || Error::invalid(format!("{} is no number that fits here", quoted(value)));
        match name {
            "cells" | "pattern" if self.input.is_some() => {
                return Err(Error::invalid("a link holds only one pattern"));
            }
            "cells" => self.input = Some(unpack(value, most_bytes)?),
            "pattern" => self.input = Some(Input::named(value, None)?),
            "rule" => self.rule = Some(value.parse()?),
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
    // The reader would unpack gzip too, and past that limit.
    Input::marked(
        str::from_utf8(&text).map_err(|_| damaged())?.as_bytes(),
        None,
    )
}

fn text_of(pattern: &Pattern) -> Result<Vec<u8>> {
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
fn pack(text: &[u8], level: Compression) -> Result<String> {
    let mut packer = ZlibEncoder::new(Vec::new(), level);
    packer.write_all(text)?;
    Ok(URL_SAFE_NO_PAD.encode(packer.finish()?))
}

/// The state that the last snapshot began from, and its packed cells.
pub(super) type PackedOrigin = Option<(Arc<Pattern>, String)>;

impl Viewer {
    /// A link to the present. If its cells are too many, the link has the latest edit and runs on from it.
    pub(crate) fn link(&mut self) -> Result<String> {
        self.finish_move()?;
        let states = [self.timeline.present(), self.timeline.origin()];
        // No node takes less than a byte, so a larger tree need not be written to know.
        let candidates = states
            .iter()
            .filter(|it| it.tree.len() as u64 <= MAX_LINK_BYTES / 2);
        let mut links = candidates.filter_map(|state| {
            let text = text_of(state)
                .ok()
                .filter(|it| it.len() as u64 <= MAX_LINK_BYTES)?;
            let link = self.link_from(state, &pack(&text, Compression::default()).ok()?);
            (link.len() <= MAX_LINK_LENGTH).then_some(link)
        });
        links.next().ok_or_else(|| {
            let most = grouped(MAX_LINK_LENGTH as u64);
            let message = format!(
                "this pattern is too large for a link of {most} characters: save it as a file"
            );
            Error::new(ErrorKind::TooLarge, message)
        })
    }

    /// Like a link of any length, for [`restore`](Self::restore). Between edits it costs little.
    ///
    /// # Errors
    ///
    /// If the cells are too many for a file.
    pub fn snapshot(&mut self) -> Result<String> {
        let origin = self.timeline.origin();
        let cells = match self.packed_origin.take() {
            Some((known, cells)) if Arc::ptr_eq(&known, &origin) => cells,
            _ => pack(&text_of(&origin)?, Compression::fast())?,
        };
        let flag = if self.timeline.has_unsaved_edits() {
            "&edited"
        } else {
            ""
        };
        let snapshot = self.link_from(&origin, &cells) + flag;
        self.packed_origin = Some((origin, cells));
        Ok(snapshot)
    }

    /// The cells come last, so that a link that is cut short is known to be.
    fn link_from(&self, start: &Pattern, cells: &str) -> String {
        let (generation, camera) = (self.timeline.generation(), &self.camera);
        let scale = camera.scale() as f32;
        let mut link = format!(
            "v={VERSION}&at={}&scale={scale}&speed={}",
            camera.centre(),
            self.speed
        );
        if generation != start.generation {
            link += &format!("&gen={generation}");
        }
        if let Some(window) = self.window.filter(|_| start.rule.grid.is_none()) {
            link += &format!("&board={window}");
        }
        let flags = [
            ("&run", self.is_running),
            ("&follow", self.follow.is_some()),
            ("&trails", self.trails.is_some()),
            ("&fates", self.shows_fates),
        ];
        link.extend(flags.iter().filter(|flag| flag.1).map(|flag| flag.0));
        link + "&cells=" + cells
    }

    pub(super) fn open_link(&mut self, text: &str) -> Result<()> {
        let link = match text.len() {
            ..=MAX_LINK_LENGTH => Link::parse(text, MAX_LINK_BYTES),
            _ => Err(Error::new(ErrorKind::TooLarge, "it is too long")),
        };
        // What was there before the first link is not worth an undo.
        let is_untouched = self.edits() == 0;
        (link.and_then(|link| self.show(link)))
            .map_err(|error| error.about("this link cannot be opened"))?;
        if is_untouched {
            self.history.forget();
        }
        Ok(())
    }

    /// Goes to a snapshot, and forgets all else.
    ///
    /// # Errors
    ///
    /// If it is damaged.
    pub fn restore(&mut self, snapshot: &str) -> Result<()> {
        self.show(Link::parse(snapshot, MAX_INPUT_BYTES)?)?;
        self.history.forget();
        Ok(())
    }

    fn show(&mut self, link: Link) -> Result<()> {
        let input = link
            .input
            .ok_or(Error::invalid("it has no `cells` and no `pattern`"))?;
        let (is_array, rule) = (input.stack().is_some(), link.rule.unwrap_or(input.rule()));
        let document = input.with_rule(rule).into_document()?;
        let generation = link.generation.unwrap_or(document.pattern().generation);
        if generation < document.pattern().generation {
            return Err(Error::invalid(
                "`gen` is before the generation of the cells",
            ));
        }
        self.open_document(&document, is_array)?;

        let has = |flag: &str| link.flags.iter().any(|it| it == flag);
        self.window = link.board;
        self.fit();
        self.shows_fates |= has("fates");
        self.set_trails(has("trails"));
        self.change_speed(
            link.speed
                .map_or(0, |speed| speed.saturating_sub(self.speed)),
        );
        if has("edited") {
            self.timeline.mark_unsaved();
        }
        if has("follow") {
            self.begin_following();
        }
        // The view is that of the generation to come, and one that follows gets there by itself.
        if let Some(centre) = link
            .centre
            .filter(|_| self.follow.is_none() || link.generation.is_none())
        {
            self.camera.look_at(Rect::of_cell(centre));
        }
        if let Some(scale) = link.scale {
            self.camera
                .magnify(scale / self.camera.scale(), self.camera.middle());
        }
        self.run_again_to(generation);
        if link.centre.is_none() && link.scale.is_none() {
            self.waiting.push_back((Command::Fit, self.camera));
        }
        self.is_running = has("run");
        Ok(())
    }
}
