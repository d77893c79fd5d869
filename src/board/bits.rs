//! Cells as bits. In a slice of words, cell `i` is bit `i % 64` of word `i / 64`.

use bytemuck::{Pod, cast_slice, cast_slice_mut};

const EACH_BYTE: u64 = u64::MAX / 0xff;

/// Up to 64 cells, each 0 or 1, as a word.
#[inline]
pub(super) fn pack(cells: &[u8]) -> u64 {
    // The multiplication moves the low bit of byte `i` to bit `56 + i`.
    let byte =
        |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    let (eights, rest) = cells.as_chunks();
    let last = rest
        .iter()
        .rfold(0, |bits, &cell| bits << 1 | u64::from(cell));
    eights
        .iter()
        .rfold(last, |bits, eight| bits << 8 | byte(eight))
}

/// Packs `cells` into the start of `words`, and tells whether all were 0 or 1.
pub(crate) fn pack_all(cells: &[u8], words: &mut [u64]) -> bool {
    let (whole, rest) = cells.as_chunks::<64>();
    let mut seen = rest.iter().fold(0, |seen, &cell| seen | u64::from(cell));
    for (cells, word) in whole.iter().zip(&mut *words) {
        let eights = (cells.as_chunks().0.iter()).map(|&eight| u64::from_le_bytes(eight));
        seen = eights.clone().fold(seen, |seen, eight| seen | eight);
        // Cell `8 * i + j` comes to bit `i` of byte `j`. Vectors can do that, unlike `pack`.
        *word = transposed(eights.rfold(0, |bits, eight| (bits << 1).wrapping_add(eight)));
    }
    if !rest.is_empty() {
        words[whole.len()] = pack(rest);
    }
    seen & !EACH_BYTE == 0
}

/// Swaps bit `i` of byte `j` with bit `j` of byte `i`: within squares of 2, then of 4, then of 8.
#[inline]
fn transposed(bits: u64) -> u64 {
    let swap = |bits: u64, distance: u32, lower: u64| {
        let differing = (bits ^ bits >> distance) & lower;
        bits ^ differing ^ differing << distance
    };
    let bits = swap(bits, 7, 0x00aa_00aa_00aa_00aa);
    let bits = swap(bits, 14, 0x0000_cccc_0000_cccc);
    swap(bits, 28, 0x0000_0000_f0f0_f0f0)
}

/// Eight cells as bytes of 0 or 1, the first lowest.
#[inline]
pub(super) const fn spread(byte: u8) -> u64 {
    // The multiplication copies the byte eight times; each copy then keeps its own bit.
    let picked = (byte as u64 * EACH_BYTE) & 0x8040_2010_0804_0201;
    ((picked + 0x7f * EACH_BYTE) >> 7) & EACH_BYTE
}

/// Fills `cells` with 0 or 1 from the start of `words`.
pub(crate) fn unpack(words: &[u64], cells: &mut [u8]) {
    static SPREAD: [[u8; 8]; 256] = {
        let (mut table, mut byte) = ([[0; 8]; 256], 0);
        while byte < 256 {
            table[byte] = spread(byte as u8).to_le_bytes();
            byte += 1;
        }
        table
    };
    let fill = |cells: &mut [u8; 64], word: u64| {
        for (eight, byte) in cells.as_chunks_mut().0.iter_mut().zip(word.to_le_bytes()) {
            *eight = SPREAD[usize::from(byte)];
        }
    };
    let (whole, rest) = cells.as_chunks_mut::<64>();
    whole
        .iter_mut()
        .zip(words)
        .for_each(|(cells, &word)| fill(cells, word));
    if !rest.is_empty() {
        let mut last = [0; 64];
        fill(&mut last, words[whole.len()]);
        rest.copy_from_slice(&last[..rest.len()]);
    }
}

/// The `count` cells from `at` on, of which there are 1 to 64.
#[inline]
pub(crate) fn read(words: &[u64], at: usize, count: usize) -> u64 {
    let (index, shift) = (at / 64, at % 64);
    let mut bits = words[index] >> shift;
    if shift + count > 64 {
        bits |= words[index + 1] << (64 - shift);
    }
    bits & u64::MAX >> (64 - count)
}

/// Brings to life the cell `at + i` for each bit `i` that is set.
#[inline]
pub(crate) fn add(words: &mut [u64], at: usize, bits: u64) {
    let (index, shift) = (at / 64, at % 64);
    words[index] |= bits << shift;
    let overflow = bits >> 1 >> (63 - shift);
    if let Some(next) = words.get_mut(index + 1) {
        *next |= overflow;
    }
}

/// Where rows of cells lie in a slice of words.
#[derive(Clone, Copy)]
pub(crate) struct Rows {
    /// The cell that starts the first row.
    pub(crate) first: usize,
    /// The cells from the start of one row to that of the next.
    pub(crate) pitch: usize,
}

/// Copies `height` rows of `width` cells to where all cells are dead.
#[inline]
pub(crate) fn copy_rows(from: (&[u64], Rows), to: (&mut [u64], Rows), width: usize, height: usize) {
    let (a, b) = (from.1, to.1);
    let alignment = (width | a.first | a.pitch | b.first | b.pitch).trailing_zeros();
    match alignment {
        6.. => copy_units::<u64>(from, to, width, height),
        5 if cfg!(target_endian = "little") => copy_units::<u32>(from, to, width, height),
        4 if cfg!(target_endian = "little") => copy_units::<u16>(from, to, width, height),
        3 if cfg!(target_endian = "little") => copy_units::<u8>(from, to, width, height),
        _ => {
            for y in 0..height {
                copy(
                    from.0,
                    a.first + y * a.pitch,
                    width,
                    to.0,
                    b.first + y * b.pitch,
                );
            }
        }
    }
}

/// The same for rows that start and end where a `Unit` does, and so need no shift.
fn copy_units<Unit: Pod>(
    (source, a): (&[u64], Rows),
    (target, b): (&mut [u64], Rows),
    width: usize,
    height: usize,
) {
    let cells = 8 * size_of::<Unit>();
    let sources = cast_slice::<_, Unit>(source)[a.first / cells..].chunks(a.pitch / cells);
    let targets = cast_slice_mut(target)[b.first / cells..].chunks_mut(b.pitch / cells);
    let rows = sources.zip(targets).take(height);
    match width / cells {
        1 => rows.for_each(|(source, target)| target[0] = source[0]),
        units => {
            rows.for_each(|(source, target)| target[..units].copy_from_slice(&source[..units]))
        }
    }
}

/// Adds the `count` cells from `start` on to those of `to` from `at` on.
#[inline]
fn copy(from: &[u64], start: usize, count: usize, to: &mut [u64], at: usize) {
    let mut done: usize = 0;
    while done < count {
        add(
            to,
            at + done,
            read(from, start + done, (count - done).min(64)),
        );
        done += 64;
    }
}
