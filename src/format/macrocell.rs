//! Macrocell (`.mc`): the quadtree itself, a node a line, children first.

use nom::character::complete::{space1, u32 as whole};
use nom::combinator::all_consuming;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::source::{Draft, Source, split_tag};
use crate::error::Result;
use crate::geometry::{Span, off_the_plane};
use crate::quadtree::{Builder, CENTRE_ROW, Id, LEAF_LEVEL, Tree};

/// A root may be padded far beyond the plane, but no honest file goes past this.
const HIGHEST_LEVEL: u32 = 1024;

pub(super) fn is_signature(line: &str) -> bool {
    line.get(..4)
        .is_some_and(|start| start.eq_ignore_ascii_case("[M2]"))
}

/// A line of the file. Up to the leaves' level `contents` is cells, laid out as in a leaf; above it
/// is the builder's id.
#[derive(Clone, Copy)]
struct Node {
    level: u32,
    contents: u64,
}

struct Reader<'a> {
    source: &'a Source<'a>,
    draft: Draft,
    builder: Builder,
    nodes: Vec<Node>,
}

pub(super) fn parse(source: &Source) -> Result<Draft> {
    let mut reader = Reader {
        source,
        draft: Draft::absolute(),
        builder: Builder::new(),
        nodes: Vec::new(),
    };
    let mut lines = source
        .text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty());
    lines
        .by_ref()
        .take_while(|line| !is_signature(line))
        .for_each(|line| reader.draft.read_note(line));
    let (mut is_timeline, mut last_line) = (false, source.text);
    for line in lines {
        match split_tag(line) {
            Some(("R" | "r", rule)) => reader.draft.read_rule(rule, source)?,
            Some(("G" | "g", generation)) => {
                reader.draft.pattern.generation = source.generation(generation)?
            }
            Some(("FRAME" | "FRAMES", _)) => is_timeline = true,
            Some(_) => reader.draft.read_note(line),
            None => {
                let node = if line.starts_with(['.', '*', '$']) {
                    reader.leaf(line)?
                } else {
                    reader.inner(line)?
                };
                reader.nodes.push(node);
                last_line = line;
            }
        }
    }

    let Some((root, earlier)) = reader.nodes.split_last() else {
        return Ok(reader.draft);
    };
    if let Some(rival) = earlier
        .iter()
        .rposition(|node| node.level >= root.level)
        .filter(|_| !is_timeline)
    {
        let message = format!(
            "the file is truncated: it has no single root, since node {} is as large as the last node",
            rival + 1
        );
        return Err(source.fault(last_line, message));
    }
    let tree = if root.level > LEAF_LEVEL {
        let tree = reader
            .builder
            .finish_on_plane(root.level, root.contents as Id);
        tree.map_err(|error| source.locate(error, last_line))?
    } else {
        let radius: i64 = 1 << (root.level - 1);
        let rows = root
            .contents
            .to_le_bytes()
            .into_iter()
            .zip(CENTRE_ROW - radius..);
        Tree::from_spans(rows.map(|(bits, y)| Span {
            x: -radius,
            y,
            bits: bits.into(),
        }))
    };
    Ok(reader.draft.with_tree(tree))
}

fn inner_node(input: &str) -> IResult<&str, (u32, [u32; 4])> {
    let part = || preceded(space1, whole);
    all_consuming((whole, (part(), part(), part(), part()).map(Into::into))).parse(input)
}

impl Reader<'_> {
    fn leaf(&self, line: &str) -> Result<Node> {
        let (mut contents, mut x, mut y): (u64, u32, u32) = (0, 0, 0);
        for (at, byte) in line.bytes().enumerate() {
            match byte {
                b'$' => (x, y) = (0, y.saturating_add(1)),
                b'.' | b'*' if x < 8 && y < 8 => {
                    contents |= u64::from(byte == b'*') << (8 * y + x);
                    x += 1;
                }
                b'.' | b'*' => {
                    return Err(self
                        .source
                        .fault(&line[at..], "a leaf is at most 8 by 8 cells"));
                }
                _ => return Err(self.source.unexpected(&line[at..], "`.`, `*` or `$`")),
            }
        }
        Ok(Node {
            level: LEAF_LEVEL,
            contents,
        })
    }

    fn inner(&mut self, line: &str) -> Result<Node> {
        let source = self.source;
        let (_, (level, parts)) = inner_node(line)
            .ok()
            .filter(|(_, (level, _))| *level > 0)
            .ok_or_else(|| {
                source.fault(line, "expected a node: its level and four node numbers")
            })?;
        if level > HIGHEST_LEVEL {
            return Err(source.locate(off_the_plane("this node"), line));
        }
        let mut quarters: [u64; 4] = [0; 4];
        for (quarter, number) in quarters
            .iter_mut()
            .zip(parts)
            .filter(|(_, number)| *number != 0)
        {
            *quarter = match self.nodes.get(number as usize - 1) {
                _ if level == 1 => self
                    .draft
                    .states
                    .is_alive(number)
                    .map_err(|error| source.locate(error, line))?
                    .into(),
                Some(node) if node.level == level - 1 => node.contents,
                Some(node) => {
                    let message =
                        format!("node {number} has level {}, not {}", node.level, level - 1);
                    return Err(source.fault(line, message));
                }
                None => {
                    return Err(source.fault(
                        line,
                        format!("node {number} is not defined before this line"),
                    ));
                }
            };
        }
        let contents = if level <= LEAF_LEVEL {
            let (half, [nw, ne, sw, se]) = (1 << (level - 1), quarters);
            nw | ne << half | (sw | se << half) << (8 * half)
        } else {
            let ids = quarters.map(|part| {
                if level == LEAF_LEVEL + 1 {
                    self.builder.leaf(part)
                } else {
                    part as Id
                }
            });
            self.builder.node(level, ids).into()
        };
        Ok(Node { level, contents })
    }
}
