//! The soup grid: a fixed field of about 700×500 cells, in which a small pattern runs until it settles.
//!
//! It is to a soup what `tiles` is to a large pattern. A soup's active part is some 20 cells across
//! and lasts a few hundred generations, so making tiles, and stepping 56×56 cells at a time, would be
//! most of the work. The soup grid needs no hash table and is reused from soup to soup. It is cut
//! into *strips* of 24 columns, and those into *segments* of four rows.
//!
//! ```text
//!      strip      strip      strip
//!   |----------|----------|----------|     A sweep steps the segments that are awake (#) by 4
//!   |--------+-|----------|-+--------|     generations. It covers them with blocks that begin
//!   |--------|-|##########|-|--------|     wherever they do, and so steps few that sleep. A block
//!   |--------|-|##########|-|--------|     also reads a segment above and below, and 4 columns on
//!   |--------+-|----------|-+--------|     each side, which come out wrong and are discarded.
//! ```
//!
//! The grid has two *buffers*: the state before a sweep and the state after. If a segment and all
//! around it are the same in both, the next sweep would change nothing there either, so the segment
//! *sleeps*: it is not stepped. That holds for all ash whose period divides 4.
//!
//! A strip is only 512 rows high, so that a set of its segments is one integer. Few soups outgrow
//! that, but some drift up or down, and the soup grid then moves all its cells back to the middle.

mod envelope;

use std::ops::Range;

use super::kernel::{
    Kernel, Region, SEGMENT_ROWS, STRIP_WIDTH, STRIPS, Segments, Strip, StripSweep, Used,
};
use crate::geometry::{Rect, Span, set_bits};
use crate::rule::Rule;
use crate::support::hash::scramble;
use envelope::Envelope;

/// The segments so near the top or bottom that an active area, or a ship that is put back, may cross them in two
/// sweeps.
const RIM: Segments = 0xff | 0xff << (Segments::BITS - 8);

/// Selects one of the two states that the soup grid holds.
#[derive(Clone, Copy)]
pub(crate) enum When {
    Now,
    BeforeLastStep,
}

#[derive(Clone)]
struct Buffer {
    strips: Box<[Strip; STRIPS]>,
    /// The segments that the next sweep from this buffer must step.
    awake: Region,
}

#[derive(Clone)]
pub(crate) struct SoupGrid {
    kernel: Kernel,
    buffers: [Buffer; 2],
    /// The buffer that holds the present.
    current: usize,
    /// All segments outside this set are empty.
    used: Used,
    envelope: Envelope,
}

impl SoupGrid {
    /// The generations of a sweep.
    pub(crate) const SWEEP: u64 = SEGMENT_ROWS as u64;

    const WHOLE: Rect = area_of(0..STRIPS, 0..Segments::BITS as usize);

    /// Where cells may be set.
    pub(crate) const FIELD: Rect = area_of(1..STRIPS - 1, 1..Segments::BITS as usize - 1).grown(-4);

    /// For a rule on the unbounded plane, without B0.
    pub(crate) fn new(rule: &Rule) -> Self {
        let buffer = || Buffer {
            strips: bytemuck::zeroed_box(),
            awake: Region::default(),
        };
        Self {
            kernel: Kernel::new(rule),
            buffers: [buffer(), buffer()],
            current: 0,
            used: Used::default(),
            envelope: Envelope::new(),
        }
    }

    pub(crate) fn clear(&mut self) {
        let [even, odd] = &mut self.buffers;
        for strips in [&mut even.strips, &mut odd.strips, &mut self.envelope.strips] {
            for (strip, segments) in members(&self.used.region) {
                (strips[strip].0.iter_mut()).for_each(|rows| rows[extent(segments)].fill(0));
            }
        }
        (even.awake, odd.awake) = Default::default();
        self.used = Used::default();
    }

    /// Flips the cells of `span`, which lie in [`FIELD`](Self::FIELD). Their place must then be
    /// [woken](Self::wake), unless they are flipped back.
    pub(crate) fn flip(&mut self, Span { x, y, bits }: Span) {
        let (mut strip, y) = ((x / STRIP_WIDTH) as usize, y as usize);
        let mut bits = u128::from(bits) << (x % STRIP_WIDTH);
        while bits != 0 {
            let row = self.buffers[self.current].strips[strip].row_mut(y);
            *row ^= bits as u32 % (1 << STRIP_WIDTH);
            (strip, bits) = (strip + 1, bits >> STRIP_WIDTH);
        }
    }

    /// Makes the next sweep step the cells in and around `area`, which lies in [`FIELD`](Self::FIELD).
    pub(crate) fn wake(&mut self, area: Rect) {
        let (strips, segments) = cover(area.grown(SEGMENT_ROWS as i64));
        for strip in strips {
            self.buffers[self.current].awake.add(strip, mask(&segments));
            self.used.add(strip, mask(&segments));
        }
    }

    /// If the cells have come near the top or the bottom, moves them all to the middle. Returns how
    /// many rows they moved down. The envelope must be empty.
    pub(crate) fn make_room(&mut self) -> i64 {
        if self.used.anywhere & RIM == 0 {
            return 0;
        }
        let Range { start, end } = extent(self.used.anywhere);
        let down = (i64::from(Segments::BITS) - (start + end) as i64) / 2;
        let turn = down.rem_euclid(Segments::BITS.into()) as u32;
        let rotate = |segments: &mut Segments| *segments = segments.rotate_left(turn);
        for buffer in &mut self.buffers {
            for (strip, _) in members(&self.used.region).filter(|_| turn != 0) {
                for rows in &mut buffer.strips[strip].0 {
                    rows[..Segments::BITS as usize].rotate_right(turn as usize);
                }
            }
            buffer.awake.segments.iter_mut().for_each(rotate);
        }
        self.used.region.segments.iter_mut().for_each(rotate);
        rotate(&mut self.used.anywhere);
        down * SEGMENT_ROWS as i64
    }

    fn awake(&self) -> &Region {
        &self.buffers[self.current].awake
    }

    /// Whether the last step has changed nothing.
    pub(crate) fn is_asleep(&self) -> bool {
        self.awake().strips == 0
    }

    /// Runs [`SWEEP`](Self::SWEEP) generations, or returns false if the soup grid is full. It can then
    /// only be cleared.
    pub(crate) fn sweep(&mut self) -> bool {
        self.step(SEGMENT_ROWS as u8)
    }

    /// Like [`sweep`](Self::sweep), but runs one generation and steps sleeping segments too. No sweep may follow.
    pub(crate) fn single_step(&mut self) -> bool {
        for (strip, segments) in members(&self.used.region) {
            self.buffers[self.current].awake.add(strip, segments);
        }
        self.step(1)
    }

    #[inline]
    fn step(&mut self, generations: u8) -> bool {
        let [even, odd] = &mut self.buffers;
        let (from, to) = if self.current == 0 {
            (even, odd)
        } else {
            (odd, even)
        };
        self.current ^= 1;
        self.kernel.step_strips(StripSweep {
            from: &from.strips,
            to: &mut to.strips,
            awake: &mut from.awake,
            woken: &mut to.awake,
            used: &mut self.used,
            generations,
        })
    }

    fn strip(&self, when: When, strip: usize) -> &Strip {
        &self.buffers[self.current ^ when as usize].strips[strip]
    }

    /// A rectangle around every cell that lives or has lived.
    pub(crate) fn extent(&self) -> Rect {
        area_of(
            extent(self.used.region.strips.into()),
            extent(self.used.anywhere),
        )
    }

    /// Whether no cell lives in `area`, rounded up to whole segments in height. `area` may reach outside the grid.
    pub(crate) fn is_empty(&self, area: Rect) -> bool {
        let Some(area) = area.intersection(Self::WHOLE) else {
            return true;
        };
        let (strips, segments) = cover(area);
        let mut live: u32 = 0;
        for strip in strips {
            let ([a, b, c, d], columns) =
                (&self.strip(When::Now, strip).0, columns_of(area, strip));
            if self.used.region.segments[strip] & mask(&segments) != 0 {
                let all = segments
                    .clone()
                    .map(|segment| a[segment] | b[segment] | c[segment] | d[segment]);
                live |= all.fold(0, |live, segment| live | segment) & columns;
            }
        }
        live == 0
    }

    /// The rows of `area`, which lies in the soup grid and is no wider than 64 cells.
    pub(crate) fn rows(&self, when: When, area: Rect) -> impl Iterator<Item = Span> {
        let strips = cover(area).0;
        let (skipped, columns) = (area.left % STRIP_WIDTH, u64::MAX >> (64 - area.width()));
        (area.top..area.bottom).map(move |y| {
            let parts = strips
                .clone()
                .map(|strip| self.strip(when, strip).row(y as usize));
            let row = parts.rfold(0, |row: u128, part| row << STRIP_WIDTH | u128::from(part));
            Span {
                x: area.left,
                y,
                bits: (row >> skipped) as u64 & columns,
            }
        })
    }

    /// All live cells, strip by strip.
    pub(crate) fn spans(&self) -> impl Iterator<Item = Span> {
        let areas = members(&self.used.region)
            .map(|(strip, segments)| area_of(strip..strip + 1, extent(segments)));
        areas
            .flat_map(|area| self.rows(When::Now, area))
            .filter(|span| span.bits != 0)
    }

    /// Adds to `found` the small areas that the last sweep changed. Each is an unbroken range of a
    /// strip's awake segments, cut to the columns that changed. It is left out if, together with the
    /// awake segments of the strips beside it, it is more than `most_rows` high.
    pub(crate) fn small_changed_areas(&self, most_rows: u64, found: &mut Vec<Rect>) {
        let awake = |strip: usize| self.awake().segments.get(strip).copied().unwrap_or(0);
        for (strip, mut own) in members(self.awake()) {
            let around = awake(strip.wrapping_sub(1)) | own | awake(strip + 1);
            while own != 0 {
                let [segments, all] = [own, around]
                    .map(|segments| unbroken_range_around(own.trailing_zeros(), segments));
                own &= !mask(&segments);
                if (all.len() * SEGMENT_ROWS) as u64 <= most_rows {
                    found.extend(self.changes_in(strip, segments));
                }
            }
        }
    }

    fn changes_in(&self, strip: usize, segments: Range<usize>) -> Option<Rect> {
        let [now, before] = [When::Now, When::BeforeLastStep].map(|when| self.strip(when, strip));
        let mut columns: u32 = 0;
        for segment in segments.clone() {
            columns = (0..SEGMENT_ROWS).fold(columns, |all, row| {
                all | (now.0[row][segment] ^ before.0[row][segment])
            });
        }
        let area = area_of(strip..strip + 1, segments);
        (columns != 0).then(|| Rect {
            left: area.left + i64::from(columns.trailing_zeros()),
            right: area.left + 32 - i64::from(columns.leading_zeros()),
            ..area
        })
    }

    /// A hash of all that is awake, and of where it is.
    pub(crate) fn fingerprint(&self) -> u64 {
        let mut hash: u64 = 0;
        for (strip, segments) in members(self.awake()) {
            for rows in &self.strip(When::Now, strip).0 {
                let sum = rows[extent(segments)]
                    .iter()
                    .copied()
                    .fold(0, u32::wrapping_add);
                hash = hash.rotate_left(13) ^ u64::from(sum);
            }
            hash = scramble(hash ^ strip as u64);
            hash = scramble(hash ^ segments as u64 ^ (segments >> 64) as u64);
        }
        hash
    }
}

/// The strips of `region`, each with its segments.
#[inline]
fn members(region: &Region) -> impl Iterator<Item = (usize, Segments)> {
    let strips = set_bits(region.strips.into()).map(|strip| strip as usize % STRIPS);
    strips.map(|strip| (strip, region.segments[strip]))
}

/// The range from the first of `segments` to the last.
fn extent(segments: Segments) -> Range<usize> {
    let end = Segments::BITS - segments.leading_zeros();
    segments.trailing_zeros().min(end) as usize..end as usize
}

/// The unbroken range of `segments` that holds `segment`.
fn unbroken_range_around(segment: u32, segments: Segments) -> Range<usize> {
    let above = (segments << (Segments::BITS - 1 - segment)).leading_ones();
    (segment + 1 - above) as usize..(segment + (segments >> segment).trailing_ones()) as usize
}

fn mask(segments: &Range<usize>) -> Segments {
    let ones = Segments::MAX.checked_shr(Segments::BITS - segments.len() as u32);
    ones.map_or(0, |ones| ones << segments.start)
}

const fn area_of(strips: Range<usize>, segments: Range<usize>) -> Rect {
    Rect {
        left: strips.start as i64 * STRIP_WIDTH,
        top: (segments.start * SEGMENT_ROWS) as i64,
        right: strips.end as i64 * STRIP_WIDTH,
        bottom: (segments.end * SEGMENT_ROWS) as i64,
    }
}

/// A bit for each column of `strip` that `area` has.
fn columns_of(area: Rect, strip: usize) -> u32 {
    let before = |x: i64| 1 << (x - strip as i64 * STRIP_WIDTH).clamp(0, STRIP_WIDTH);
    before(area.right) - before(area.left)
}

/// The strips and the segments that `area` touches. `area` must lie in the soup grid.
fn cover(area: Rect) -> (Range<usize>, Range<usize>) {
    let width = STRIP_WIDTH as usize;
    (
        area.left as usize / width..(area.right as usize).div_ceil(width),
        area.top as usize / SEGMENT_ROWS..(area.bottom as usize).div_ceil(SEGMENT_ROWS),
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::sparse::Sparse;

    #[test]
    fn the_same_cells_in_another_strip_have_another_fingerprint() {
        let [here, there] = [100, 100 + STRIP_WIDTH].map(|x| {
            let mut soup_grid = SoupGrid::new(&Rule::default());
            soup_grid.flip(Span { x, y: 50, bits: 7 });
            soup_grid.wake(Rect::new((x, 50), 3, 1).unwrap());
            soup_grid.fingerprint()
        });
        assert_ne!(here, there);
    }

    #[test]
    fn every_instruction_set_steps_as_sparse_does_until_the_soup_grid_is_full() {
        let mut rng = fastrand::Rng::with_seed(1);
        for rule in [
            "Life",
            "Life",
            "B36/S125",
            "B2-a/S12",
            "B3/S2-i34q",
            "B2/S013V",
            "B357/S238",
            "B3-q/S23-a4i",
            "B2n35/S1e23-q",
        ] {
            let rule: Rule = rule.parse().unwrap();
            for kernel in Kernel::on_each_instruction_set(rule.tables()) {
                let (mut soup_grid, mut sparse) = (
                    SoupGrid {
                        kernel,
                        ..SoupGrid::new(&rule)
                    },
                    Sparse::default(),
                );
                let (x, y) = (rng.i64(28..700), rng.i64(8..60) + 420 * rng.i64(0..2));
                for span in (y..y + 20).map(|y| Span {
                    x,
                    y,
                    bits: rng.u64(..1 << 20),
                }) {
                    soup_grid.flip(span);
                    sparse.live.extend(span.cells());
                }
                soup_grid.wake(Rect::new((x, y), 20, 20).unwrap());
                for _ in 0..60 {
                    let down = soup_grid.make_room();
                    sparse.live = sparse
                        .live
                        .iter()
                        .map(|cell| cell.offset(0, down))
                        .collect();
                    if !soup_grid.sweep() {
                        break;
                    }
                    (0..SoupGrid::SWEEP)
                        .for_each(|_| sparse.step(&rule.table, None, |_| Ok(())).unwrap());
                    let mut cells = Vec::from_iter(soup_grid.spans().flat_map(Span::cells));
                    let mut expected = Vec::from_iter(sparse.live.iter().copied());
                    cells.sort_unstable();
                    expected.sort_unstable();
                    assert_eq!(cells, expected, "{rule}");
                }
                soup_grid.clear();
                let words: Vec<u64> = soup_grid
                    .buffers
                    .iter()
                    .flat_map(|buffer| bytemuck::cast_slice::<_, u64>(&buffer.strips[..]))
                    .copied()
                    .collect();
                assert!(words.iter().all(|&word| word == 0));
            }
        }
    }
}
