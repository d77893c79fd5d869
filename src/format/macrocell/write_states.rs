//! The nodes of a pattern with a history. They go down to squares of 2×2 states, and have no leaves.

use std::io::{self, Write};

use crate::pattern::Pattern;
use crate::pattern::marks::state_of;
use crate::quadtree::{Builder, Id, LEAF_LEVEL, Quadtree};
use crate::support::hash::HashMap;

/// One square of the pattern, in each of the five layers. Up to the leaves' level, an entry holds cells laid out as in
/// a leaf. Above that level it holds the builder's id.
type Layers = [u64; 5];

struct NodeWriter<'a> {
    builder: Builder,
    /// The numbers of the lines so far, by level and contents.
    written: HashMap<(u32, Layers), usize>,
    out: &'a mut dyn Write,
}

pub(super) fn write_states(pattern: &Pattern, out: &mut dyn Write) -> io::Result<()> {
    let (trees, mut builder) = (pattern.layers(), Builder::new());
    let level = trees.iter().fold(0, |level, tree| tree.root().0.max(level));
    let root = trees.map(|tree| builder.import(&tree, level).into());
    let written = HashMap::default();
    let mut writer = NodeWriter {
        builder,
        written,
        out,
    };
    writer.node(level, root).map(drop)
}

impl NodeWriter<'_> {
    /// Writes a square after its parts, and returns its node number. For a single cell it returns the state.
    fn node(&mut self, level: u32, layers: Layers) -> io::Result<usize> {
        if level == 0 || layers == [0; 5] {
            return Ok(state_of(layers.map(|cell| cell == 1)).into());
        } else if let Some(&number) = self.written.get(&(level, layers)) {
            return Ok(number);
        }
        let mut parts: [usize; 4] = [0; 4];
        for (quarter, part) in parts.iter_mut().enumerate() {
            let inner = layers.map(|square| self.quarter(level, square, quarter));
            *part = self.node(level - 1, inner)?;
        }
        let ([nw, ne, sw, se], number) = (parts, self.written.len() + 1);
        writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?;
        self.written.insert((level, layers), number);
        Ok(number)
    }

    fn quarter(&self, level: u32, square: u64, quarter: usize) -> u64 {
        if level > LEAF_LEVEL {
            let id = self.builder.quarters(level, square as Id)[quarter];
            return match level - 1 {
                LEAF_LEVEL => self.builder.cells(id),
                _ => id.into(),
            };
        }
        let half: usize = 1 << (level - 1);
        let corner = (0..half).fold(0, |cells, row| cells | ((1 << half) - 1) << (8 * row));
        square >> (half * (quarter % 2 + 8 * (quarter / 2))) & corner
    }
}
