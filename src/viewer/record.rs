//! The stored form of a drawing: a line of JSON with all that a list of drawings needs, and then a link of any length.
//! The JSON has `version` (1), `key`, `name`, `time`, `about` and `picture`. This is a saved format, so old records
//! must keep opening.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::fragment;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::Rect;
use crate::pattern::Pattern;
use crate::support::text::{counted, grouped};
use crate::universe::Universe;

const VERSION: u32 = 1;

/// A larger pattern is zoomed out to this many dots along its longer side.
const PICTURE_SIDE: u64 = 64;

/// The first line of a record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Header {
    version: u32,
    /// The record's key in the store: 16 hexadecimal digits.
    pub key: String,
    /// The pattern's name.
    pub name: Option<String>,
    /// When it was stored, in milliseconds since 1970.
    pub time: u64,
    /// The rule, the generation and the population, in words.
    pub about: String,
    /// A thumbnail of the pattern, as rows of `.` and `O`.
    pub picture: Vec<String>,
}

impl Header {
    /// Reads the first line of `record`.
    ///
    /// # Errors
    ///
    /// If it is damaged, or from a later release.
    pub fn read(record: &[u8]) -> Result<Self> {
        let line = record
            .split(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default();
        let header: Self = serde_json::from_slice(line).map_err(|_| damaged())?;
        if header.version != VERSION {
            let message = "this drawing is from a later release of lifeplane";
            return Err(Error::new(ErrorKind::Unsupported, message));
        }
        Self::check_key(&header.key).map(|()| header)
    }

    /// Checks that `key` could be a record's, and so is safe as the name of a file.
    ///
    /// # Errors
    ///
    /// Unless it is 16 hexadecimal digits.
    pub fn check_key(key: &str) -> Result<()> {
        let is_key = key.len() == 16 && key.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_key.then_some(()).ok_or_else(damaged)
    }

    /// Turns a tab's snapshot, saved by a release that had no drawings, into a record. Equal cells get equal keys.
    ///
    /// # Errors
    ///
    /// If the snapshot is damaged.
    pub fn record_of_snapshot(snapshot: &str, time: u64) -> Result<Vec<u8>> {
        let content = Content::of_snapshot(snapshot)?;
        let digest = Sha256::digest(fragment::to_snapshot(&content.pattern, content.window)?);
        let key: String = digest[..8]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        content.to_record(&key, Some(time))
    }
}

fn damaged() -> Error {
    Error::invalid("this drawing is damaged")
}

/// What a record holds.
#[derive(Clone, Debug)]
pub(super) struct Content {
    pub(super) pattern: Arc<Pattern>,
    /// A board with infinite edges.
    pub(super) window: Option<Rect>,
    /// A name given by the user, which overrides the pattern's own.
    pub(super) name: Option<String>,
}

impl Content {
    pub(super) fn read(record: &[u8]) -> Result<(Header, Self)> {
        let text = str::from_utf8(record).map_err(|_| damaged())?;
        let (_, snapshot) = text.split_once('\n').ok_or_else(damaged)?;
        Ok((
            Header::read(record)?,
            Self::of_snapshot(snapshot.trim_end())?,
        ))
    }

    fn of_snapshot(snapshot: &str) -> Result<Self> {
        let (pattern, window) = fragment::from_snapshot(snapshot)?;
        Ok(Self {
            pattern: pattern.into(),
            window,
            name: None,
        })
    }

    pub(super) fn named_pattern(&self) -> Pattern {
        let pattern = Pattern::clone(&self.pattern);
        match &self.name {
            Some(name) => pattern.with_name(name),
            None => pattern,
        }
    }

    /// If `time` is `None`, the record gets the current time.
    pub(super) fn to_record(&self, key: &str, time: Option<u64>) -> Result<Vec<u8>> {
        let (pattern, now) = (
            self.named_pattern(),
            web_time::SystemTime::UNIX_EPOCH.elapsed(),
        );
        let mut about = format!(
            "{}, {}",
            counted(pattern.population(), "cell"),
            pattern.rule_for_files()
        );
        if pattern.generation > 0 {
            about += &format!(", generation {}", grouped(pattern.generation));
        }
        let header = Header {
            version: VERSION,
            key: key.into(),
            name: pattern.name().map(String::from),
            time: time.unwrap_or(now.unwrap_or_default().as_millis() as u64),
            about,
            picture: thumbnail(&pattern)?,
        };
        let header = serde_json::to_string(&header).map_err(|_| damaged())?;
        Ok(format!(
            "{header}\n{}\n",
            fragment::to_snapshot(&pattern, self.window)?
        )
        .into_bytes())
    }
}

/// A small picture of the live cells, the marked ones and the walls, as rows of `.` and `O`.
pub(crate) fn thumbnail(pattern: &Pattern) -> Result<Vec<String>> {
    let mut shown = pattern.cells_only();
    for state in [4, 6].into_iter().filter(|_| pattern.has_history()) {
        shown = shown.union(&pattern.cells_in_state(state)?)?;
    }
    let bounds = shown.bounds().unwrap_or(Rect::ONE_CELL);
    let zoom = bounds.width().max(bounds.height()).div_ceil(PICTURE_SIDE);
    let picture = Universe::new(&shown)?.snapshot_zoomed(bounds, zoom)?;
    Ok(picture.to_string().lines().map(String::from).collect())
}
