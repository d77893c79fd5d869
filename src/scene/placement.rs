//! What follows the `@` in `PATTERN@X,Y[,TURN][,+N]`.

use std::ffi::OsStr;
use std::path::Path;

use crate::error::{Error, Result};
use crate::geometry::{Point, Rect, Turn, off_the_plane};
use crate::pattern::Pattern;
use crate::support::number::parse_count;
use crate::support::text::quoted;

const FORM: &str = "expected PATTERN@X,Y[,TURN][,+N], as in glider@12,-1,flip-x,+2";

#[derive(Debug)]
pub(super) struct Placement {
    top_left: Point,
    turn: Turn,
    pub(super) generations: u64,
}

impl Placement {
    /// Splits an argument into its pattern and its placement, if it has one.
    pub(super) fn split(argument: &OsStr) -> Result<(&OsStr, Option<Self>)> {
        let path = Path::new(argument);
        let is_file = path.exists() && !path.is_dir();
        let Some((pattern, text)) = split_at_last_at(argument).filter(|_| !is_file) else {
            return Ok((argument, None));
        };
        match Self::parse(text) {
            Ok(_) if pattern.is_empty() => Err(Error::invalid(FORM)),
            Ok(placement) => Ok((pattern, Some(placement))),
            Err(_) if continues_pattern(&pattern.to_string_lossy(), text) => Ok((argument, None)),
            Err(error) => Err(error),
        }
    }

    pub(super) fn parse(text: &str) -> Result<Self> {
        // Split off the number of generations (`,+N`) first, since that number may itself contain commas.
        let (text, generations) = text.split_once(",+").unwrap_or((text, "0"));
        let fields: Vec<&str> = text.split(',').map(str::trim).collect();
        let (x, y, turn) = match fields[..] {
            [x, y] => (x, y, "identity"),
            [x, y, turn] => (x, y, turn),
            _ => return Err(Error::invalid(FORM)),
        };
        let top_left = Point::new(coordinate("X", x)?, coordinate("Y", y)?);
        if parse_count(turn).is_ok() {
            return Err(Error::invalid(format!("N needs a plus sign: {FORM}")));
        }
        let turn: Turn = turn.parse()?;
        if generations
            .split(',')
            .skip(1)
            .any(|field| field.starts_with(char::is_alphabetic))
        {
            return Err(Error::invalid(format!("+N comes last: {FORM}")));
        }
        Ok(Self {
            top_left,
            turn,
            generations: parse_count(generations).map_err(|error| error.about("+N"))?,
        })
    }

    /// Turns and moves a pattern that has been run.
    pub(super) fn place(&self, pattern: Pattern) -> Result<Pattern> {
        let pattern = pattern.turned_by(self.turn)?;
        // The live cells are placed by their own box, so marks do not affect where they land.
        let bounds = pattern.bounds().or(pattern.extent());
        let corner = bounds.map_or(self.top_left, Rect::top_left);
        pattern.translated(self.top_left.x - corner.x, self.top_left.y - corner.y)
    }
}

pub(crate) fn coordinate(name: &str, text: &str) -> Result<i64> {
    let (sign, digits) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let magnitude = parse_count(digits).map_err(|_| {
        Error::invalid(format!(
            "{name} must be a whole number within ±2^62, not {}",
            quoted(text)
        ))
    })?;
    match i64::try_from(magnitude) {
        Ok(magnitude) if magnitude < Rect::PLANE.right => Ok(sign * magnitude),
        _ => Err(off_the_plane(name)),
    }
}

/// Whether what follows an `@` is the rest of a path or of a pattern's text, and not a faulty
/// placement.
fn continues_pattern(before: &str, after: &str) -> bool {
    let has_extension = after
        .rsplit_once('.')
        .is_some_and(|(_, extension)| extension.starts_with(char::is_alphabetic));
    let starts_with_number = after.starts_with(|c: char| c.is_ascii_digit() || c == '-');
    let is_in_last_comment = before.contains('\n') && !before.ends_with('!') && !starts_with_number;
    after.contains(['/', '\\', '\n', '!']) || has_extension || is_in_last_comment
}

/// Splits at the last `@`. It works on bytes, because a path need not be UTF-8.
#[cfg(unix)]
fn split_at_last_at(argument: &OsStr) -> Option<(&OsStr, &str)> {
    use std::os::unix::ffi::OsStrExt;

    let bytes = argument.as_bytes();
    let at = bytes.iter().rposition(|&byte| byte == b'@')?;
    let after = str::from_utf8(&bytes[at + 1..]).ok()?;
    Some((OsStr::from_bytes(&bytes[..at]), after))
}

#[cfg(not(unix))]
fn split_at_last_at(argument: &OsStr) -> Option<(&OsStr, &str)> {
    let (before, after) = argument.to_str()?.rsplit_once('@')?;
    Some((before.as_ref(), after))
}
