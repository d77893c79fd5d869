//! Boards as lines of terminal characters.

use lifeplane::Board;

/// How many cells a character shows. In each, cells come out about square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Glyphs {
    /// Two characters for a cell.
    Wide,
    /// Half blocks: a character for two cells, one above the other.
    Halves,
    /// A character for two by four cells.
    Braille,
}

impl Glyphs {
    /// The cells that fit across and down this many characters.
    pub fn cells_in(self, columns: u16, rows: u16) -> (u64, u64) {
        let (columns, rows) = (u64::from(columns), u64::from(rows));
        match self {
            Self::Wide => (columns / 2, rows),
            Self::Halves => (columns, 2 * rows),
            Self::Braille => (2 * columns, 4 * rows),
        }
    }

    /// The largest glyphs, and the least zoom, at which `size` cells fit the characters.
    pub fn fitting(size: (u64, u64), columns: u16, rows: u16) -> (Self, u64) {
        let zoom = |glyphs: Self| {
            let (across, down) = glyphs.cells_in(columns, rows);
            size.0
                .div_ceil(across.max(1))
                .max(size.1.div_ceil(down.max(1)))
                .max(1)
        };
        let glyphs = [Self::Wide, Self::Halves]
            .into_iter()
            .find(|&glyphs| zoom(glyphs) == 1);
        glyphs.map_or((Self::Braille, zoom(Self::Braille)), |glyphs| (glyphs, 1))
    }

    pub fn lines(self, board: &Board) -> Vec<String> {
        let (across, down) = self.cells_in(2, 1);
        let (across, down) = (across.div_ceil(2) as usize, down as usize);
        let line = |y: usize| {
            let mut line = String::new();
            (0..board.width())
                .step_by(across)
                .for_each(|x| self.push(&mut line, |i, j| board.get(x + i, y + j)));
            line
        };
        (0..board.height()).step_by(down).map(line).collect()
    }

    fn push(self, line: &mut String, is_alive: impl Fn(usize, usize) -> bool) {
        /// The cell of each dot, in the order of Unicode's bits.
        const DOTS: [(usize, usize); 8] = [
            (0, 0),
            (0, 1),
            (0, 2),
            (1, 0),
            (1, 1),
            (1, 2),
            (0, 3),
            (1, 3),
        ];
        let bits = |dots: &[(usize, usize)]| {
            dots.iter()
                .rfold(0, |bits, &(i, j)| bits << 1 | u32::from(is_alive(i, j)))
        };
        match self {
            Self::Wide => line.push_str(if is_alive(0, 0) { "██" } else { "· " }),
            Self::Halves => line.push([' ', '▀', '▄', '█'][bits(&DOTS[..2]) as usize]),
            Self::Braille => line.push(
                char::from_u32(0x2800 + bits(&DOTS))
                    .filter(|&c| c != '\u{2800}')
                    .unwrap_or(' '),
            ),
        }
    }
}
