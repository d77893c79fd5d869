//! The letters of isotropic rules: Hensel's on the square grid, and `o`, `m` and `p` on the
//! hexagonal one.

use super::hensel;
use super::table::{FULL, HEXAGON, Neighbourhood, bit_at};

/// The letters that `count` neighbours among the cells of `shape` may have, in order.
pub(super) fn of_count(count: u32, shape: Neighbourhood) -> Vec<char> {
    match (shape, count) {
        (FULL, _) => hensel::letters(count).collect(),
        (HEXAGON, 2..=4) => vec!['o', 'm', 'p'],
        _ => Vec::new(),
    }
}

/// The letter of a block's neighbours among the cells of `shape`, if their count has letters.
pub(super) fn of_block(block: Neighbourhood, shape: Neighbourhood) -> Option<char> {
    match shape {
        FULL => hensel::letter(block),
        HEXAGON => hexagonal(block),
        _ => None,
    }
}

/// Ortho, meta and para, as on a benzene ring. Four live cells take the letter of the two dead ones.
fn hexagonal(block: Neighbourhood) -> Option<char> {
    const RING: [(i64, i64); 6] = [(-1, -1), (0, -1), (1, 0), (1, 1), (0, 1), (-1, 0)];
    let ring = RING.map(|(dx, dy)| block & bit_at(dx, dy) != 0);
    let count = ring.iter().filter(|&&alive| alive).count();
    let stretches = (0..6).filter(|&i| ring[i] && !ring[(i + 1) % 6]).count();
    let is_symmetric = ring[..3] == ring[3..];
    match count {
        2..=4 if stretches == 1 => Some('o'),
        2..=4 if stretches == 3 || is_symmetric => Some('p'),
        2..=4 => Some('m'),
        _ => None,
    }
}
