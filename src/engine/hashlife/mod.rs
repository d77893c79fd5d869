//! The `hashlife` engine: a quadtree whose nodes remember their futures.
//!
//! Equal squares are one node, found by hashing. Nothing travels faster than a cell a generation,
//! so a node of side 2^k fixes its own middle half for 2^(k-2) generations. That *future* is worked
//! out once, from the futures of smaller nodes, and then serves wherever and whenever the square
//! turns up again.
//!
//! The leaves are 32×32 cells, and the kernel steps four of them 16 generations in one go, which is
//! cheaper than the hashing that smaller leaves would need. Each level has its own table, id 0 is
//! the empty square, and the root is centred as in [`crate::quadtree`].
//!
//! A run is a series of *jumps* of doubling length. A jump only adds nodes and replaces the root
//! last, so it can be dropped at any moment; taken up again, it finds its work remembered.

mod cells;
mod collect;
mod future;
mod table;

use std::time::Duration;

use super::Clock;
use super::kernel::{Kernel, Leaf};
use super::run::{Run, Stop};
use crate::hash::HashMap;
use crate::quadtree::{EMPTY, Id, Quadtree, Quarters};
use crate::rule::Rule;
use future::{Interrupt, Jump};
use table::{Node, Table};

const LEAF_LEVEL: u32 = 5;

/// The level whose nodes go to the kernel.
const BASE_LEVEL: u32 = LEAF_LEVEL + 1;

const FIRST_JUMP: u64 = 64;
const LONGEST_JUMP: u64 = 1 << 62;

/// A jump that takes longer is not doubled, so that progress shows and little is lost to Ctrl-C.
const SLOW_JUMP: Duration = Duration::from_secs(2);

/// A node, how many generations on, and whether from an odd one under a rule where that matters.
type ShortFuture = (u8, bool, Id, u64);

#[derive(Clone)]
pub(crate) struct HashLife {
    kernel: Kernel,
    leaves: Table<Leaf>,
    /// From the base level up.
    levels: Vec<Table<Node>>,
    /// Futures nearer than a node's own. A jump needs at most one such distance at each level.
    short_futures: HashMap<ShortFuture, Id>,
    level: u32,
    root: Id,
    /// The length of the next jump, and the time that it has taken so far.
    jump: u64,
    jump_time: Duration,
    /// Whether memory filled up since the last jump ended.
    collected: bool,
}

impl HashLife {
    pub(crate) fn new(rule: &Rule) -> Self {
        Self {
            kernel: Kernel::new(rule),
            leaves: Table::new(),
            levels: vec![Table::new()],
            short_futures: HashMap::default(),
            level: BASE_LEVEL,
            root: EMPTY,
            jump: FIRST_JUMP,
            jump_time: Duration::ZERO,
            collected: false,
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        // The map's old and new tables stand side by side while it grows.
        let short_futures = 3 * self.short_futures.allocation_size();
        self.leaves.bytes() + self.levels.iter().map(Table::bytes).sum::<usize>() + short_futures
    }

    /// How many generations the jump under way will add, at most.
    pub(crate) fn jump(&self) -> u64 {
        self.jump
    }

    /// How long the jump under way has taken.
    pub(crate) fn jump_time(&self) -> Duration {
        self.jump_time
    }

    /// How many 64×64 squares will be different in 16 generations, which is what stepping them
    /// would cost. `None` if `memory` is too little to tell.
    pub(crate) fn changing_squares(&mut self, memory: usize) -> Option<u128> {
        let level = self.level + 1;
        let now = self.padded(self.level, self.root);
        let mut later = [self.padded(level, now)];
        Jump::new(self, false, memory, Clock::default(), None)
            .advance(level + 1, &mut later, 16)
            .ok()?;

        let mut pairs: HashMap<[Id; 2], u128> = HashMap::from_iter([([now, later[0]], 1)]);
        for level in (BASE_LEVEL + 1..=level).rev() {
            for (pair, count) in std::mem::take(&mut pairs) {
                let [before, after] = pair.map(|id| self.quarters(level, id));
                for (before, after) in std::iter::zip(before, after).filter(|(a, b)| a != b) {
                    *pairs.entry([before, after]).or_default() += count;
                }
            }
        }
        Some(pairs.into_values().sum())
    }

    fn is_full(&self, memory: usize) -> bool {
        let longest = self.levels.iter().map(|table| table.entries.len()).max();
        self.bytes() > memory
            || longest.max(Some(self.leaves.entries.len())) > Some(Table::<Node>::CAPACITY)
    }

    pub(crate) fn run(&mut self, run: &mut Run) -> Result<(), Stop> {
        while run.remaining() > 0 {
            if self.root == EMPTY {
                run.generation = run.target;
                break;
            }
            // Remembered futures all start from even generations.
            let from_odd = self.kernel.is_odd(run.generation);
            let generations = if from_odd {
                1
            } else {
                self.jump.min(run.remaining())
            };
            let started = run.clock.now();
            let outcome = self.jump_by(generations, from_odd, run);
            self.jump_time += run.clock.since(started);
            match outcome {
                Ok(()) => {
                    run.generation += generations;
                    if generations == self.jump && self.jump_time < SLOW_JUMP && !self.collected {
                        self.jump = LONGEST_JUMP.min(2 * self.jump);
                    }
                    (self.jump_time, self.collected) = (Duration::ZERO, false);
                }
                Err(Interrupt::Late) => break,
                Err(Interrupt::OffPlane) => self.shorten(generations).ok_or(Stop::OffPlane)?,
                Err(Interrupt::Full) => self.make_room(generations, run.memory)?,
            }
            if run.is_late() {
                break;
            }
        }
        Ok(())
    }

    /// Collects garbage, and shortens a jump that has filled the memory on its own.
    fn make_room(&mut self, generations: u64, memory: usize) -> Result<(), Stop> {
        let again = std::mem::replace(&mut self.collected, true);
        self.collect(!again);
        if self.bytes() > memory / 2 {
            self.collect(false);
        }
        if again && self.shorten(generations).is_none() {
            self.collected = false;
            return Err(Stop::OutOfMemory);
        }
        Ok(())
    }

    fn shorten(&mut self, generations: u64) -> Option<()> {
        self.jump = 1 << (generations - 1).checked_ilog2()?;
        self.jump_time = Duration::ZERO;
        Some(())
    }

    fn jump_by(&mut self, generations: u64, from_odd: bool, run: &Run) -> Result<(), Interrupt> {
        let before = (self.level, self.root);
        // The result is the padded root's middle half, and must hold all that the cells can reach.
        let reach = (1u128 << (self.level - 1)) + u128::from(generations);
        let level = reach.next_power_of_two().ilog2() + 2;
        let mut root =
            [(self.level..level).fold(self.root, |root, level| self.padded(level, root))];
        Jump::new(self, from_odd, run.memory, run.clock, Some(run.deadline)).advance(
            level,
            &mut root,
            generations,
        )?;
        (self.level, self.root) = (level - 1, root[0]);
        self.trim();
        if !self.is_on_plane() {
            (self.level, self.root) = before;
            return Err(Interrupt::OffPlane);
        }
        Ok(())
    }

    #[inline(always)]
    fn table(&mut self, level: u32) -> &mut Table<Node> {
        &mut self.levels[(level - BASE_LEVEL) as usize]
    }

    fn node(&mut self, level: u32, quarters: Quarters) -> Id {
        let count = self.levels.len().max((level - LEAF_LEVEL) as usize);
        self.levels.resize_with(count, Table::new);
        self.table(level).id(&Node::new(quarters))
    }

    /// The node of the next level that has `id` as its middle.
    fn padded(&mut self, level: u32, id: Id) -> Id {
        let quarters = self.quarters(level, id);
        let corners = std::array::from_fn(|q| {
            let mut corner = [EMPTY; 4];
            corner[3 - q] = quarters[q];
            self.node(level, corner)
        });
        self.node(level + 1, corners)
    }

    /// Drops empty padding from the root.
    fn trim(&mut self) {
        while self.level > BASE_LEVEL {
            let parts = self
                .quarters(self.level, self.root)
                .map(|id| self.quarters(self.level - 1, id));
            let Some(middle) = crate::quadtree::lone_middle(parts) else {
                break;
            };
            self.level -= 1;
            self.root = self.node(self.level, middle);
        }
    }
}
