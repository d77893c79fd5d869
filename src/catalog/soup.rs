//! Catagolue's soups: the SHA-256 of an id as a square of 16×16 cells, copied into a symmetry.

use std::array::from_fn;
use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::format::source::Draft;
use crate::geometry::Span;
use crate::quadtree::Tree;
use crate::support::text::quoted;

pub(crate) const PREFIX: &str = "soup:";

/// The symmetry of a soup: one of Catagolue's sixteen, by its name there. The default is `C1`,
/// which is none.
///
/// ```
/// use lifeplane::{Pattern, Symmetry};
///
/// let symmetry: Symmetry = "D8_1".parse()?;
/// let soup = Pattern::named(&symmetry.soup_name("k_abc7"))?;
/// assert_eq!(soup.name(), Some("soup:k_abc7/D8_1"));
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symmetry {
    name: &'static str,
    group: Group,
    /// Whether the mirrors for x and for y lie between cells, and not through them.
    is_even: (bool, bool),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Group {
    C1,
    C2,
    C4,
    D2Plus,
    D2Cross,
    D4Plus,
    D4Cross,
    D8,
}

const SYMMETRIES: [(&str, Group, (bool, bool)); 16] = [
    ("C1", Group::C1, (false, false)),
    ("C2_1", Group::C2, (false, false)),
    ("C2_2", Group::C2, (true, false)),
    ("C2_4", Group::C2, (true, true)),
    ("C4_1", Group::C4, (false, false)),
    ("C4_4", Group::C4, (true, true)),
    ("D2_+1", Group::D2Plus, (false, false)),
    ("D2_+2", Group::D2Plus, (false, true)),
    ("D2_x", Group::D2Cross, (false, false)),
    ("D4_+1", Group::D4Plus, (false, false)),
    ("D4_+2", Group::D4Plus, (true, false)),
    ("D4_+4", Group::D4Plus, (true, true)),
    ("D4_x1", Group::D4Cross, (false, false)),
    ("D4_x4", Group::D4Cross, (true, true)),
    ("D8_1", Group::D8, (false, false)),
    ("D8_4", Group::D8, (true, true)),
];

/// Bit x of row y is the cell x,y.
type SoupCells = [u16; 16];

/// The rows of a whole soup, which has room for four squares. The original square lies at the bottom right.
type Soup = [u32; 32];

impl Symmetry {
    /// All sixteen.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..SYMMETRIES.len()).map(Self::numbered)
    }

    /// What [`Pattern::named`](crate::Pattern::named) and the command line call the soup with this
    /// id: `soup:ID/SYMMETRY`, or `soup:ID` where that is enough.
    pub fn soup_name(self, id: &str) -> String {
        match self == Self::default() && !id.contains(['/', '@']) {
            true => format!("{PREFIX}{id}"),
            false => format!("{PREFIX}{id}/{self}"),
        }
    }

    /// Replaces `spans` with the soup, top row first.
    pub(crate) fn generate(self, id: &str, spans: &mut Vec<Span>) {
        let digest = Sha256::digest(id);
        let row = |y: usize| u16::from_be_bytes([digest[2 * y], digest[2 * y + 1]]).reverse_bits();
        let mut square: SoupCells = from_fn(row);
        // Catagolue has two versions of this symmetry. A soup whose id starts with `l_` has the one that is not
        // transposed.
        if self.name == "C2_2" && !id.starts_with("l_") {
            square = transposed(square);
        }
        let (soup, (width, height)) = (self.copies(square), self.size());
        let rows = soup[32 - height..].iter().zip(0..);
        spans.clear();
        spans.extend(rows.filter(|(row, _)| **row != 0).map(|(row, y)| Span {
            x: 0,
            y,
            bits: (row >> (32 - width)).into(),
        }));
    }

    fn numbered(index: usize) -> Self {
        let (name, group, is_even) = SYMMETRIES[index];
        Self {
            name,
            group,
            is_even,
        }
    }

    fn size(self) -> (usize, usize) {
        let doubled = |is_even| 31 + usize::from(is_even);
        match self.group {
            Group::C1 | Group::D2Cross => (16, 16),
            Group::D2Plus => (16, doubled(self.is_even.1)),
            _ => (doubled(self.is_even.0), doubled(self.is_even.1)),
        }
    }

    fn copies(self, square: SoupCells) -> Soup {
        let (odd_x, odd_y) = (u32::from(!self.is_even.0), usize::from(!self.is_even.1));
        let placed = |square: SoupCells| -> Soup {
            from_fn(|y| y.checked_sub(16).map_or(0, |y| u32::from(square[y]) << 16))
        };
        let across = |soup: Soup| soup.map(|row| row.reverse_bits() << odd_x);
        let down = |soup: Soup| -> Soup { from_fn(|y| *soup.get(31 + odd_y - y).unwrap_or(&0)) };
        let under = |above: SoupCells, below: SoupCells| united(placed(below), down(placed(above)));
        let turned = |soup: Soup| united(soup, across(down(soup)));
        let folded = |half: SoupCells| united(half, transposed(half));
        let upper = || folded(from_fn(|y| square[y] & (u16::MAX << y)));
        let lower = || folded(from_fn(|y| square[y] & (u16::MAX >> (15 - y))));
        match self.group {
            Group::C1 => placed(square),
            Group::C2 => turned(placed(square)),
            Group::C4 => turned(under(transposed(square), square)),
            Group::D2Plus => under(square, square),
            Group::D2Cross => placed(upper()),
            Group::D4Plus => turned(under(square, square)),
            Group::D4Cross => turned(under(lower(), upper())),
            Group::D8 => turned(under(upper(), upper())),
        }
    }
}

fn united<Row: Copy + std::ops::BitOr<Output = Row>, const N: usize>(
    one: [Row; N],
    other: [Row; N],
) -> [Row; N] {
    from_fn(|y| one[y] | other[y])
}

/// Transposes the square, by swapping the off-diagonal quarters of ever smaller blocks.
fn transposed(mut square: SoupCells) -> SoupCells {
    for (side, left) in [(8, 0x00ff), (4, 0x0f0f), (2, 0x3333), (1, 0x5555)] {
        for y in (0..16).filter(|y| y & side == 0) {
            let differences = (square[y] >> side ^ square[y + side]) & left;
            square[y] ^= differences << side;
            square[y + side] ^= differences;
        }
    }
    square
}

/// `name` is `ID` or `ID/SYMMETRY`.
pub(crate) fn parse(name: &str) -> Result<Draft> {
    let (id, symmetry) = name.rsplit_once('/').unwrap_or((name, "C1"));
    let symmetry: Symmetry = symmetry.parse().map_err(|error| {
        Error::invalid(format!("{error}. An id with a slash needs one after it"))
    })?;
    if id.is_empty() {
        return Err(Error::invalid("a soup needs an id, as in soup:k_abc7"));
    }
    let (mut spans, (width, height)) = (Vec::new(), symmetry.size());
    symmetry.generate(id, &mut spans);
    let mut draft = Draft::default().with_tree(Tree::from_spans(spans));
    draft.size = Some((width as u64, height as u64));
    draft.pattern.notes.set_name(&symmetry.soup_name(id));
    Ok(draft)
}

impl Default for Symmetry {
    fn default() -> Self {
        Self::numbered(0)
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl fmt::Debug for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = Self::all().find(|symmetry| symmetry.name.eq_ignore_ascii_case(text));
        found.ok_or_else(|| {
            let names = SYMMETRIES.map(|(name, ..)| name).join(", ");
            Error::invalid(format!("{} is no symmetry: use {names}", quoted(text)))
        })
    }
}
