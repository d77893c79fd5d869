//! Cells as bits. In a slice of words, cell `i` is bit `i % 64` of word `i / 64`.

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
        let eights = cells.as_chunks().0.iter();
        seen = eights.fold(seen, |seen, &eight| seen | u64::from_le_bytes(eight));
        *word = pack(cells);
    }
    if !rest.is_empty() {
        words[whole.len()] = pack(rest);
    }
    seen & !EACH_BYTE == 0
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

/// Adds the `count` cells from `start` on to those of `to` from `at` on.
#[inline]
pub(crate) fn copy(from: &[u64], start: usize, count: usize, to: &mut [u64], at: usize) {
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
