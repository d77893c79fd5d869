//! Many boards of one size.

use std::fmt;

use super::{Board, bits, not_a_cell};
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Rect, Span};
use crate::limits::MAX_STACK_CELLS;
use crate::support::allocate::{reserve, zeroed};

/// Boards of one size, at one bit a cell, and the shape that they have as a numpy array.
///
/// The shape ends in the height and the width. (N, H, W) is N boards, (N, T, H, W) is T frames of
/// each, and (H, W) is one board alone. A stack holds at most 2^35 cells, with each board counted
/// as a multiple of 64.
///
/// ```
/// use lifeplane::{Board, Stack};
///
/// let stack = Stack::from_bytes(&[2, 1, 3], &[1, 1, 1, 0, 1, 0])?;
/// assert_eq!(stack.len(), 2);
/// assert_eq!(stack.get(1), Some(Board::from_rows(&[[0, 1, 0]])?));
/// # Ok::<(), lifeplane::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Stack {
    shape: Vec<usize>,
    /// Board after board, each row after row. Every board starts a word.
    words: Vec<u64>,
}

impl Stack {
    /// A stack of shape (N, H, W).
    ///
    /// # Errors
    ///
    /// If the boards differ in size, or are too many for a stack or for the memory.
    pub fn from_boards<'a>(boards: impl IntoIterator<Item = &'a Board>) -> Result<Self> {
        let mut stack = Self::default();
        boards.into_iter().try_for_each(|board| stack.push(board))?;
        Ok(stack)
    }

    pub(crate) fn dead(shape: &[usize]) -> Result<Self> {
        let &[ref counts @ .., height, width] = shape else {
            let message = format!("a board has 2 dimensions, not {}", shape.len());
            return Err(Error::invalid(message));
        };
        Board::check_size(width as u64, height as u64)?;
        let words_for = |counts: &mut dyn Iterator<Item = usize>| {
            counts.fold(words_per_board(width * height), usize::saturating_mul)
        };
        // Even if one side is 0, the product of the others must not overflow.
        check_words(words_for(&mut counts.iter().map(|&count| count.max(1))))?;
        Ok(Self {
            shape: shape.to_vec(),
            words: zeroed(words_for(&mut counts.iter().copied()))?,
        })
    }

    /// The sides as numpy counts them. The last two are the height and the width.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The number of columns of each board.
    pub fn width(&self) -> usize {
        self.shape[self.shape.len() - 1]
    }

    /// The number of rows of each board.
    pub fn height(&self) -> usize {
        self.shape[self.shape.len() - 2]
    }

    /// The number of boards.
    pub fn len(&self) -> usize {
        self.words.len() / self.words_per_board()
    }

    /// Whether there is no board.
    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    /// A copy of a board, counted from 0 over all the leading sides.
    pub fn get(&self, index: usize) -> Option<Board> {
        (index < self.len()).then(|| {
            let mut cells: Vec<u8> = vec![0; self.area()];
            bits::unpack(self.board(index), &mut cells);
            Board::from_cells(self.width(), self.height(), cells)
        })
    }

    /// Copies of all boards, in order.
    pub fn boards(&self) -> impl Iterator<Item = Board> {
        (0..).map_while(|index| self.get(index))
    }

    /// Like [`get`](Self::get) for a board that exists, and fails if there is no memory for it.
    pub(crate) fn try_board(&self, index: usize) -> Result<Board> {
        let mut board = Board::new(self.width(), self.height())?;
        self.copy_into(index, &mut board);
        Ok(board)
    }

    /// Copies the board at `index` into `board`, which must have the same size.
    pub(crate) fn copy_into(&self, index: usize, board: &mut Board) {
        bits::unpack(self.board(index), &mut board.cells);
    }

    /// Whether the stack is a single board of shape (H, W).
    pub(crate) fn is_lone(&self) -> bool {
        self.shape.len() == 2
    }

    pub(crate) fn area(&self) -> usize {
        self.width() * self.height()
    }

    pub(crate) fn words_per_board(&self) -> usize {
        words_per_board(self.area())
    }

    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }

    pub(crate) fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    /// The words of a board.
    pub(crate) fn board(&self, index: usize) -> &[u64] {
        &self.words[index * self.words_per_board()..][..self.words_per_board()]
    }

    /// Makes the live cells dead and the dead ones alive.
    pub(crate) fn invert(&mut self) {
        let (area, step) = (self.area(), self.words_per_board());
        for (index, word) in self.words.iter_mut().enumerate() {
            let cells = (area - 64 * (index % step)).min(64);
            *word ^= u64::MAX.unbounded_shr(64 - cells as u32);
        }
    }

    /// Each board with its rows as columns.
    pub(crate) fn transposed(&self) -> Result<Self> {
        let (width, height, step) = (self.width(), self.height(), self.words_per_board());
        let mut turned =
            Self::dead(&[&self.shape[..self.shape.len() - 2], &[width, height]].concat())?;
        for (from, to) in self.words.chunks(step).zip(turned.words.chunks_mut(step)) {
            for y in 0..height {
                for x in 0..width {
                    bits::add(to, x * height + y, bits::read(from, y * width + x, 1));
                }
            }
        }
        Ok(turned)
    }

    /// One board as a stack of its own.
    pub(crate) fn lone(&self, index: usize) -> Result<Self> {
        let mut lone = Self::dead(&[self.height(), self.width()])?;
        lone.words.copy_from_slice(self.board(index));
        Ok(lone)
    }

    /// The boards at `indices`, in the shape (N, H, W). If the stack is a lone board, every index gives that board.
    pub(crate) fn select(&self, indices: &[usize]) -> Result<Self> {
        let mut chosen = Self::dead(&[indices.len(), self.height(), self.width()])?;
        for (words, &index) in chosen.words.chunks_mut(self.words_per_board()).zip(indices) {
            words.copy_from_slice(self.board(if self.is_lone() { 0 } else { index }));
        }
        Ok(chosen)
    }

    /// The same boards, with `counts` as the leading sides.
    pub(crate) fn arranged(mut self, counts: &[usize]) -> Self {
        debug_assert_eq!(counts.iter().product::<usize>(), self.len());
        self.shape = [counts, &[self.height(), self.width()]].concat();
        self
    }

    /// Adds a board to a stack of shape (N, H, W). The first one sets the size.
    pub(crate) fn push(&mut self, board: &Board) -> Result<()> {
        let (count, height, width) = (self.len(), board.height, board.width);
        if count > 0 && (height, width) != (self.height(), self.width()) {
            return Err(Error::invalid(format!(
                "board {} has {height} rows of {width} cells, but the first has {} of {}",
                count + 1,
                self.height(),
                self.width()
            )));
        }
        let end = self.words.len() + words_per_board(width * height);
        check_words(end)?;
        reserve(&mut self.words, words_per_board(width * height))?;
        self.shape.copy_from_slice(&[count + 1, height, width]);
        self.words.extend(board.cells.chunks(64).map(bits::pack));
        self.words.resize(end, 0);
        Ok(())
    }

    /// Whether `next` has the shape of this stack, or of each entry along its first side.
    pub(crate) fn can_append(&self, next: &Self) -> bool {
        self.shape == next.shape || self.shape[1..] == next.shape
    }

    /// Adds `next` as one more entry along the first side. If the shapes are equal, the stack gains a first side of 2.
    pub(crate) fn append(&mut self, next: Self) -> Result<()> {
        check_words(self.words.len() + next.words.len())?;
        reserve(&mut self.words, next.words.len())?;
        match self.shape == next.shape {
            true => self.shape.insert(0, 2),
            false => self.shape[0] += 1,
        }
        self.words.extend(next.words);
        Ok(())
    }

    /// Copies `cells` into the stack from cell number `first` on, counted through all boards. The cells there must
    /// still be dead. Fails at a value other than 0 and 1.
    pub(crate) fn put(&mut self, first: u64, mut cells: &[u8]) -> Result<()> {
        let (area, step) = (self.area(), self.words_per_board());
        if let Some(at) = super::find_stray(cells) {
            return Err(self.locate(first + at as u64, not_a_cell(cells[at])));
        }
        let mut board = first.checked_div(area as u64).unwrap_or(0) as usize;
        let mut at = first.checked_rem(area as u64).unwrap_or(0) as usize;
        while !cells.is_empty() {
            let (these, rest) = cells.split_at(cells.len().min(area - at));
            let words = &mut self.words[board * step..][..step];
            let (whole, last) = these.as_chunks::<64>();
            for sixty_four in whole {
                bits::add(words, at, bits::pack(sixty_four));
                at += 64;
            }
            if !last.is_empty() {
                bits::add(words, at, bits::pack(last));
            }
            (board, at, cells) = (board + 1, 0, rest);
        }
        Ok(())
    }

    /// The error for a fault in the cell of this number, counted through all boards.
    pub(crate) fn locate(&self, number: u64, cause: String) -> Error {
        let (board, at) = (number / self.area() as u64, number % self.area() as u64);
        let (y, x) = (at as usize / self.width(), at as usize % self.width());
        let error = super::fault_at(y + 1, x + 1, &cause);
        match self.is_lone() {
            true => error,
            false => error.about(format_args!("board {}", board + 1)),
        }
    }

    /// Gives all cells to `take` as 0 or 1 in C order, a cache's worth at a time.
    pub(crate) fn try_for_each_chunk<E>(
        &self,
        mut take: impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        const CHUNK_WORDS: usize = 1 << 11;
        let mut cells: Vec<u8> = vec![0; 64 * (2 * CHUNK_WORDS).min(self.words.len())];
        let mut filled: usize = 0;
        for board in self.words.chunks(self.words_per_board()) {
            let mut left = self.area();
            for words in board.chunks(CHUNK_WORDS) {
                let count = left.min(64 * CHUNK_WORDS);
                bits::unpack(words, &mut cells[filled..filled + count]);
                (filled, left) = (filled + count, left - count);
                if filled >= 64 * CHUNK_WORDS {
                    take(&cells[..std::mem::take(&mut filled)])?;
                }
            }
        }
        take(&cells[..filled])
    }

    /// The live cells of a board in reading order, with the board lying on `frame`.
    pub(crate) fn spans(&self, index: usize, frame: Rect) -> impl Iterator<Item = Span> {
        let (words, width) = (self.board(index), self.width());
        let starts =
            (0..self.height()).flat_map(move |y| (0..width).step_by(64).map(move |x| (x, y)));
        let spans = starts.map(move |(x, y)| Span {
            x: frame.left + x as i64,
            y: frame.top + y as i64,
            bits: bits::read(words, y * width + x, (width - x).min(64)),
        });
        spans.filter(|span| span.bits != 0)
    }
}

/// Brings to life the cells of `spans` in the packed `board`, which covers `frame`. The spans must lie inside `frame`.
pub(crate) fn paint(board: &mut [u64], frame: Rect, spans: impl Iterator<Item = Span>) {
    spans.for_each(|span| {
        let (x, y) = (span.x.abs_diff(frame.left), span.y.abs_diff(frame.top));
        bits::add(board, (y * frame.width() + x) as usize, span.bits);
    });
}

fn words_per_board(area: usize) -> usize {
    area.div_ceil(64).max(1)
}

fn check_words(count: usize) -> Result<()> {
    if count as u64 <= MAX_STACK_CELLS / 64 {
        return Ok(());
    }
    let message = "the stack is over the limit of 2^35 cells: use fewer boards or frames";
    Err(Error::new(ErrorKind::TooLarge, message))
}

/// No boards: the shape (0, 0, 0).
impl Default for Stack {
    fn default() -> Self {
        Self {
            shape: vec![0; 3],
            words: Vec::new(),
        }
    }
}

/// The board alone, in the shape (H, W).
impl From<&Board> for Stack {
    fn from(board: &Board) -> Self {
        let mut words: Vec<u64> = board.cells.chunks(64).map(bits::pack).collect();
        words.resize(words_per_board(board.cells.len()), 0);
        Self {
            shape: vec![board.height, board.width],
            words,
        }
    }
}

impl fmt::Debug for Stack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN_CELLS: usize = 1 << 12;
        writeln!(f, "Stack of shape {:?}", self.shape)?;
        let shown = SHOWN_CELLS / self.area().max(64);
        self.boards()
            .take(shown)
            .try_for_each(|board| writeln!(f, "{board}"))
    }
}
