//! Macrocell (`.mc`): the quadtree itself, a node a line, children first.

mod write;
mod write_states;

pub(crate) use write::write;

use nom::bytes::complete::is_a;
use nom::character::complete::{char, space1, u32 as whole, u64 as large};
use nom::combinator::all_consuming;
use nom::sequence::preceded;
use nom::{IResult, Parser};

use super::source::{Draft, Source, split_tag};
use super::text::written_lines;
use crate::error::Result;
use crate::geometry::{Span, off_the_plane};
use crate::quadtree::{Builder, CENTRE_ROW, Id, LEAF_LEVEL, Tree};
use crate::rule::States;
use crate::support::allocate::reserve;

/// A root may be padded far beyond the plane, but no honest file goes past this.
const HIGHEST_LEVEL: u32 = 1024;

pub(super) fn is_signature(line: &str) -> bool {
    line.get(..4)
        .is_some_and(|start| start.eq_ignore_ascii_case("[M2]"))
}

/// A node, which is one line of the file. Up to the leaves' level, `contents` holds cells laid out as in a leaf. Above
/// that level it holds the builder's id.
#[derive(Clone, Copy)]
struct Node {
    level: u32,
    contents: u64,
}

struct NodeReader<'a> {
    source: &'a Source<'a>,
    draft: Draft,
    builder: Builder,
    nodes: Vec<Node>,
    has_lifelib_states: bool,
}

pub(super) fn parse(source: &Source) -> Result<Draft> {
    let mut reader = NodeReader {
        source,
        draft: Draft::absolute(),
        builder: Builder::new(),
        nodes: Vec::new(),
        has_lifelib_states: false,
    };
    let mut lines = written_lines(source.text);
    lines
        .by_ref()
        .take_while(|line| !is_signature(line))
        .try_for_each(|line| reader.draft.read_line(line, source))?;
    // A timeline has the lines `#FRAMES count first base^exponent` and `#FRAME index node`.
    let (mut timeline, mut frames) = (None, Vec::new());
    let mut last_line = source.text;
    for line in lines {
        match split_tag(line) {
            Some(("R" | "r", rule)) => reader.draft.read_rule(rule, source)?,
            Some(("G" | "g", generation)) => {
                reader.draft.pattern.generation = source.generation(generation)?
            }
            Some(("FRAMES", heading)) => timeline = Some(heading),
            Some(("FRAME", frame)) => frames.push(frame),
            Some(("CLL", text)) if text.starts_with("state-numbering") => {
                reader.has_lifelib_states = text.ends_with("lifelib");
            }
            Some(_) => reader.draft.read_line(line, source)?,
            None => {
                let node = if line.starts_with(['.', '*', '$']) {
                    reader.leaf(line)?
                } else {
                    reader.inner(line)?
                };
                reader.builder.check_size(0)?;
                reserve(&mut reader.nodes, 1)?;
                reader.nodes.push(node);
                last_line = line;
            }
        }
    }

    let root = match timeline {
        Some(heading) => reader.last_frame(heading, &frames)?,
        None => reader.only_root(last_line)?,
    };
    let Some(root) = root else {
        return Ok(reader.draft);
    };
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

/// The number of frames, the first one's generation, and the step between two as a power.
fn timeline_heading(input: &str) -> IResult<&str, (u64, &str, (u64, u32))> {
    let step = (large, preceded(char('^'), whole));
    all_consuming((
        large,
        preceded(space1, is_a("0123456789,")),
        preceded(space1, step),
    ))
    .parse(input)
}

/// A frame's index and its node.
fn frame(input: &str) -> IResult<&str, (u64, u32)> {
    all_consuming((large, preceded(space1, whole))).parse(input)
}

impl NodeReader<'_> {
    fn only_root(&self, last_line: &str) -> Result<Option<Node>> {
        let Some((&root, earlier)) = self.nodes.split_last() else {
            return Ok(None);
        };
        if let Some(rival) = earlier.iter().rposition(|node| node.level >= root.level) {
            let message = format!(
                "the file is truncated: it has no single root, since node {} is as large as the last node",
                rival + 1
            );
            return Err(self.source.fault(last_line, message));
        }
        Ok(Some(root))
    }

    /// The root of a timeline's last frame, whose generation becomes the pattern's. It need not be
    /// the last node, as a frame that has been seen before adds none.
    fn last_frame(&mut self, heading: &str, frames: &[&str]) -> Result<Option<Node>> {
        let source = self.source;
        let (_, (count, first, (base, exponent))) = timeline_heading(heading.trim_start())
            .map_err(|_| {
                source.fault(
                    heading,
                    "expected the number of frames, the first generation, and a step such as 2^3",
                )
            })?;
        let Some(line) = frames.last().filter(|_| frames.len() as u64 >= count) else {
            let message = format!(
                "the file is truncated: it has {} of {count} frames",
                frames.len()
            );
            return Err(source.fault(heading, message));
        };
        let (_, (index, number)) = frame(line.trim_start())
            .ok()
            .filter(|(_, (_, number))| *number as usize <= self.nodes.len())
            .ok_or_else(|| {
                source.fault(line, "expected a frame's number, and a node of this file")
            })?;
        let first = source.generation(first)?;
        self.draft.pattern.generation = (base.checked_pow(exponent))
            .and_then(|step| step.checked_mul(index)?.checked_add(first))
            .ok_or_else(|| source.fault(line, "this frame's generation is not below 2^64"))?;
        if frames.len() > 1 {
            self.draft.remark(
                source,
                heading,
                "this is a timeline, and only its last frame is read",
            );
        }
        Ok(number.checked_sub(1).map(|at| self.nodes[at as usize]))
    }

    fn leaf(&self, line: &str) -> Result<Node> {
        let (mut contents, mut x, mut y): (u64, u32, u32) = (0, 0, 0);
        for (at, byte) in line.bytes().enumerate() {
            match byte {
                b'$' => (x, y) = (0, y.saturating_add(1)),
                b'.' | b'*' if x < 8 && y < 8 => {
                    contents |=
                        u64::from(byte == b'*' && self.source.layer.is_none()) << (8 * y + x);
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
        if self.has_lifelib_states && self.draft.states != States::Unknown {
            self.draft.states = States::Layers;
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
                    .is_alive(number, source, |error| source.locate(error, line))?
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
