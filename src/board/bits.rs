//! Cells as bits. In a slice of words, cell `i` is bit `i % 64` of word `i / 64`.

use bytemuck::{Pod, cast, cast_slice, cast_slice_mut};

use crate::support::simd::{EACH_BYTE, InstructionSet, Job, Lanes};

/// Up to 64 cells, each 0 or 1, as a word.
#[inline]
pub(super) fn pack(cells: &[u8]) -> u64 {
    let byte = |eight: &[u8; 8]| u64::from_le_bytes(*eight).to_bits();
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
    let (whole, rest) = cells.as_chunks();
    if !rest.is_empty() {
        words[whole.len()] = pack(rest);
    }
    InstructionSet::chosen().run(Pack(whole, words)) && rest.iter().all(|&cell| cell <= 1)
}

struct Pack<'a>(&'a [[u8; 64]], &'a mut [u64]);

impl Job for Pack<'_> {
    type Output = bool;

    #[inline(always)]
    fn run<V: Lanes>(self) -> bool {
        let mut seen = V::splat(0);
        for (cells, word) in self.0.iter().zip(self.1) {
            let cells = V::load(&cast::<_, [u64; 8]>(*cells).map(u64::from_le));
            (seen, *word) = (seen | cells, cells.to_bits());
        }
        (seen & V::splat(!EACH_BYTE)).nonzero() == 0
    }
}

/// Fills `cells` with 0 or 1 from the start of `words`.
pub(crate) fn unpack(words: &[u64], cells: &mut [u8]) {
    let (whole, rest) = cells.as_chunks_mut();
    for (eight, first) in rest.chunks_mut(8).zip((0..).step_by(8)) {
        let bytes = u64::of_bits(words[whole.len()] >> first).to_le_bytes();
        eight.copy_from_slice(&bytes[..eight.len()]);
    }
    InstructionSet::chosen().run(Unpack(words, whole));
}

struct Unpack<'a>(&'a [u64], &'a mut [[u8; 64]]);

impl Job for Unpack<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Lanes>(self) {
        for (&word, cells) in self.0.iter().zip(self.1) {
            let mut eights = [0; 8];
            V::of_bits(word).store(&mut eights);
            *cells = cast(eights.map(u64::to_le));
        }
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

/// Whether none of the `count` cells from `at` on lives.
#[inline]
pub(crate) fn are_dead(words: &[u64], at: usize, count: usize) -> bool {
    let mut parts = (0..count).step_by(64);
    parts.all(|done| read(words, at + done, (count - done).min(64)) == 0)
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

impl Rows {
    /// The rows of a board that is packed as in a stack: from bit 0, with no gap between rows.
    pub(crate) fn packed(width: usize) -> Self {
        Self {
            first: 0,
            pitch: width,
        }
    }
}

/// Copies `height` rows of `width` cells.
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

/// Like `copy_rows`, for rows that start and end on the boundaries of a `Unit`, and so need no shift.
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

/// Copies the `count` cells from `start` on to those of `to` from `at` on.
#[inline]
fn copy(from: &[u64], start: usize, count: usize, to: &mut [u64], at: usize) {
    let mut done: usize = 0;
    while done < count {
        // Copy as many cells as fill the rest of a word of `to`.
        let (word, shift) = ((at + done) / 64, (at + done) % 64);
        if shift == 0 && count - done > 4 * 64 {
            // Whole words, in a loop that the compiler makes into vectors.
            let (words, first, offset) = (
                (count - done) / 64 - 1,
                (start + done) / 64,
                (start + done) % 64,
            );
            let pairs = from[first..][..words]
                .iter()
                .zip(&from[first + 1..][..words]);
            for (to, (low, high)) in to[word..][..words].iter_mut().zip(pairs) {
                *to = low >> offset | high << 1 << (63 - offset);
            }
            done += 64 * words;
            continue;
        }
        let cells = (count - done).min(64 - shift);
        let kept = !(u64::MAX >> (64 - cells) << shift);
        to[word] = to[word] & kept | read(from, start + done, cells) << shift;
        done += cells;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_packs_and_unpacks_each_cell_and_sees_each_stray() {
        let mut rng = fastrand::Rng::with_seed(1);
        for instructions in InstructionSet::available() {
            for stray in 0..128 {
                let words = [rng.u64(..), rng.u64(..)];
                let cells = words.map(|word| std::array::from_fn(|i| (word >> i & 1) as u8));
                let (mut packed, mut unpacked) = ([0; 2], [[9; 64]; 2]);
                assert!(instructions.run(Pack(&cells, &mut packed)));
                instructions.run(Unpack(&words, &mut unpacked));
                assert_eq!((packed, unpacked), (words, cells), "{instructions:?}");
                unpacked[stray / 64][stray % 64] = 2 << (stray % 7);
                assert!(!instructions.run(Pack(&unpacked, &mut packed)));
            }
        }
    }
}
