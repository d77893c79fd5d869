//! Writing macrocell.

use std::io::{self, Write};

use super::write_states::write_states;
use crate::format::notes;
use crate::pattern::Pattern;
use crate::quadtree::{EMPTY, LEAF_LEVEL, Quadtree};

pub(crate) fn write(pattern: &Pattern, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "[M2] (lifeplane)\n#R {}", pattern.rule_for_files())?;
    if pattern.generation > 0 {
        writeln!(out, "#G {}", pattern.generation)?;
    }
    notes::write(&pattern.notes, ["#N ", "#O ", "#C "], out)?;
    if pattern.has_history() {
        return write_states(pattern, out);
    }

    let tree = &pattern.tree;
    let mut line: Vec<u8> = Vec::new();
    for &cells in &tree.leaves()[1..] {
        line.clear();
        for &row in &cells.to_le_bytes()[..=cells.ilog2() as usize / 8] {
            line.extend((0..8 - row.leading_zeros()).map(|x| b".*"[usize::from(row >> x & 1)]));
            line.push(b'$');
        }
        line.push(b'\n');
        out.write_all(&line)?;
    }
    // `below` counts the lines written before the previous level, and `written` those before the current level.
    let (mut below, mut written): (usize, usize) = (0, tree.leaves().len() - 1);
    for level in LEAF_LEVEL + 1..=tree.root().0 {
        let nodes = &tree.nodes(level)[1..];
        for node in nodes {
            let [nw, ne, sw, se] = node.map(|id| if id == EMPTY { 0 } else { below + id as usize });
            writeln!(out, "{level} {nw} {ne} {sw} {se}")?;
        }
        (below, written) = (written, written + nodes.len());
    }
    Ok(())
}
