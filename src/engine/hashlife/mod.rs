//! The `hashlife` engine: a quadtree whose nodes remember their futures.
//!
//! Equal squares are one node, found by hashing. Nothing travels faster than a cell a generation,
//! so a node of side 2^k fixes its own middle half for 2^(k-2) generations. That *future* is worked
//! out once, and then serves wherever and whenever the square turns up again.
//!
//! # The nine and the four
//!
//! A future is made from thirteen futures of nodes half as wide, each going half of the way.
//!
//! ```text
//!      the node         the nine's futures    the four's futures
//! ┌───┬───┬───┬───┐     ┌───────────────┐     ┌───────────────┐
//! │   │   │   │   │     │ ┌───┬───┬───┐ │     │               │
//! ├───a───b───c───┤     │ │ a │ b │ c │ │     │   ┌───┬───┐   │
//! │   │   │   │   │     │ ├───W───X───┤ │     │   │ W │ X │   │
//! ├───d───e───f───┤  →  │ │ d │ e │ f │ │  →  │   ├───┼───┤   │
//! │   │   │   │   │     │ ├───Y───Z───┤ │     │   │ Y │ Z │   │
//! ├───g───h───i───┤     │ │ g │ h │ i │ │     │   └───┴───┘   │
//! │   │   │   │   │     │ └───┴───┴───┘ │     │               │
//! └───┴───┴───┴───┘     └───────────────┘     └───────────────┘
//!         now                half way              the future
//! ```
//!
//! A letter on a crossing is the node made of the four squares around it, and the same letter in
//! the next picture is its future. Of *the nine*, `a`, `c`, `g` and `i` are the node's quarters.
//! The other five, *the four* and the result are found by hashing: ten look-ups in all. To go fewer
//! generations, the nine or the four go less than their full way. Such a *short future* depends on
//! the distance, and is kept in a table apart.
//!
//! The leaves are 32×32 cells, and the kernel steps four of them 16 generations in one go, which is
//! cheaper than the hashing that smaller leaves would need. Each level has its own table, id 0 is
//! the empty square, and the root is centred as in [`crate::quadtree`].
//!
//! # Jumps
//!
//! A run is a series of *jumps* of doubling length. A jump only adds nodes and replaces the root
//! last, so it can be dropped at any moment; when resumed, it finds its work remembered. Jumps end on
//! multiples of their length, so cells that come back from another engine meet known futures.
//!
//! # Marks
//!
//! For LifeHistory, a leaf is a stack of four *planes*: the live cells, those that have ever lived, those
//! alive since the start, and the walls. Each plane is a plain leaf, and the stack is a node whose "quarters"
//! they are. So only the kernel's step differs, and the planes that are empty or full are stored once.
//!
//! # Threads
//!
//! There is no queue of tasks. Every thread starts at the root, and *claims* a batch of unknown
//! futures before it works them out. One that needs only futures which others have claimed does not
//! wait: it *joins* in on them, and finds unclaimed work a level down, where the threads of a joined
//! batch claim fewer at a time. A future is the same whoever works it out, so a race costs only time.
//!
//! # Memory
//!
//! Most futures belong to nodes between the quarters, which the root does not hold. So when memory
//! runs short, futures are marked as they are asked for, and a collection keeps those: what the
//! pattern uses over and over, and what the jump under way has achieved. Only if that leaves too
//! little room are all futures forgotten, and if it happens again the jump is shortened.

mod cells;
mod collect;
mod jump;
mod planes;
mod recursion;
mod store;
mod table;
mod workers;

use std::time::Duration;

use super::kernel::Kernel;
use super::run::{Run, Stop};
use crate::quadtree::{EMPTY, Id, Quadtree, Quarters};
use crate::rule::Rule;
use collect::Keep;
use jump::{Interrupt, JumpRequest};
use store::Store;
use workers::Workspaces;

const LEAF_LEVEL: u32 = 5;

/// The level whose nodes go to the kernel.
const BASE_LEVEL: u32 = LEAF_LEVEL + 1;

const FIRST_JUMP: u64 = 64;
const LONGEST_JUMP: u64 = 1 << 62;

/// A jump that takes longer is not doubled, so that progress shows and little is lost to Ctrl-C.
const SLOW_JUMP: Duration = Duration::from_secs(2);

/// Other threads are woken only for jumps that take this long.
const SHARED_JUMP: Duration = Duration::from_millis(1);

/// Short futures that take less memory than about 400 KB are not worth dropping.
const MANY_SHORT_FUTURES: usize = 1 << 14;

/// A jump that fills the memory this often is shortened, so that progress shows.
const MOST_COLLECTIONS: u32 = 8;

#[derive(Clone)]
pub(crate) struct HashLife {
    kernel: Kernel,
    store: Store,
    workspaces: Workspaces,
    level: u32,
    root: Id,
    /// The most generations in the next jump, a power of two, and the time that it has taken so far.
    jump: u64,
    jump_time: Duration,
    /// The length in generations of a jump that was interrupted and is to be resumed, or 0.
    unfinished: u64,
    /// The length of the longest jump begun, and the time of the last one finished.
    longest_jump: u64,
    last_time: Duration,
    /// How often memory filled up since the last jump ended.
    collections: u32,
    /// The bytes that the last collection kept.
    kept: usize,
    /// Whether the next collection is near, so that futures are marked as they are asked for.
    marking: bool,
}

impl HashLife {
    pub(crate) fn new(rule: &Rule) -> Self {
        Self {
            kernel: Kernel::new(rule),
            store: Store::new(None),
            workspaces: Workspaces::default(),
            level: BASE_LEVEL,
            root: EMPTY,
            jump: FIRST_JUMP,
            jump_time: Duration::ZERO,
            unfinished: 0,
            longest_jump: 0,
            last_time: Duration::ZERO,
            collections: 0,
            kept: 0,
            marking: false,
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.store.bytes()
    }

    /// The length in generations of the unfinished jump, or 0 if there is none.
    pub(crate) fn unfinished_jump(&self) -> u64 {
        self.unfinished
    }

    pub(crate) fn run(&mut self, run: &mut Run) -> Result<(), Stop> {
        while run.remaining() > 0 {
            if self.root == EMPTY {
                run.generation = run.target;
                break;
            }
            // Remembered futures all start from even generations.
            let from_odd = self.kernel.is_odd(run.generation);
            let generations = self.next_jump(run.generation, run.remaining());
            let started = run.clock.now();
            let outcome = self.jump_by(generations, from_odd, run);
            self.jump_time += run.clock.since(started);
            let was_dropped = self.unfinished > 0;
            self.unfinished = outcome.map_or(generations, |()| 0);
            match outcome {
                Ok(()) => {
                    run.generation += generations;
                    self.finish_jump(run.remaining() > 0 && !from_odd);
                }
                Err(Interrupt::Late) => break,
                Err(Interrupt::OffPlane) => self.shorten(generations).ok_or(Stop::OffPlane)?,
                Err(Interrupt::Full) if !self.marking => self.marking = true,
                Err(Interrupt::Full) => self.make_room(generations, run.memory)?,
            }
            // Return after a resumed jump: a change of engine loses no work at this point.
            if run.is_late() || (was_dropped && self.unfinished == 0) {
                break;
            }
        }
        Ok(())
    }

    /// How many generations the jump from `generation` goes.
    fn next_jump(&self, generation: u64, remaining: u64) -> u64 {
        if self.kernel.is_odd(generation) {
            1
        } else if remaining <= self.jump {
            remaining
        } else {
            self.jump - generation % self.jump
        }
    }

    fn finish_jump(&mut self, was_too_short: bool) {
        if was_too_short && self.jump_time < SLOW_JUMP && self.collections == 0 {
            self.jump = LONGEST_JUMP.min(2 * self.jump);
        }
        self.last_time = self.jump_time;
        (self.jump_time, self.collections) = (Duration::ZERO, 0);
    }

    /// Drops the short futures when a jump is longer than any before it, since they serve only jumps of the length that
    /// made them. A table that is too small to matter is kept.
    fn drop_stale_futures(&mut self, generations: u64) {
        let is_longest = generations > self.longest_jump;
        self.longest_jump = self.longest_jump.max(generations);
        if is_longest && self.store.short.len() > MANY_SHORT_FUTURES {
            self.store.short.truncate(1);
            self.workspaces.clear_reserved_ids();
        }
    }

    /// The memory use at which a jump is interrupted. At the lower threshold marking starts, and at the full `memory`
    /// garbage is collected.
    fn allowance(&self, memory: usize) -> usize {
        match self.marking {
            true => memory,
            false => memory - memory.saturating_sub(self.kept) / 2,
        }
    }

    /// Collects garbage, and shortens a jump that is too much for the memory.
    fn make_room(&mut self, generations: u64, memory: usize) -> Result<(), Stop> {
        self.collections += 1;
        self.collect(Keep::WantedFutures);
        let is_tight = self.store.is_full(memory / 4 * 3);
        if is_tight {
            self.collect(Keep::Cells);
        }
        let is_stuck = is_tight && self.collections > 1;
        if is_stuck || self.collections > MOST_COLLECTIONS {
            self.collections = 1;
            if self.shorten(generations).is_none() && is_stuck {
                self.collections = 0;
                return Err(Stop::OutOfMemory);
            }
        }
        Ok(())
    }

    fn shorten(&mut self, generations: u64) -> Option<()> {
        self.jump = 1 << (generations - 1).checked_ilog2()?;
        self.jump_time = Duration::ZERO;
        Some(())
    }

    fn jump_by(
        &mut self,
        generations: u64,
        from_odd: bool,
        run: &mut Run,
    ) -> Result<(), Interrupt> {
        self.drop_stale_futures(generations);
        let before = (self.level, self.root);
        // The result is the padded root's middle half, and must hold all that the cells can reach.
        let reach = (1u128 << (self.level - 1)) + u128::from(generations);
        let level = reach.next_power_of_two().ilog2() + 2;
        let request = JumpRequest {
            level,
            root: (self.level..level).fold(self.root, |root, level| self.padded(level, root)),
            generations,
            from_odd,
            memory: self.allowance(run.memory),
            marking: self.marking,
            clock: run.clock,
            deadline: run.deadline,
        };
        let is_long = self.jump_time.max(self.last_time) >= SHARED_JUMP;
        self.root = run.share(is_long, |pool, _| {
            let (store, workspaces) = (&mut self.store, &mut self.workspaces);
            let known = store.len();
            let future = workers::run(request, &self.kernel, store, workspaces, pool);
            // Work is measured in new nodes and not in futures, which two threads may both work out.
            (future, store.len() - known)
        })?;
        self.level = level - 1;
        self.trim();
        if !self.is_on_plane() {
            (self.level, self.root) = before;
            return Err(Interrupt::OffPlane);
        }
        Ok(())
    }

    fn node(&mut self, level: u32, quarters: Quarters) -> Id {
        self.store.nodes_mut(level).id(&quarters)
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
