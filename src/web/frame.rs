//! A frame as a message: `Status` in page/messages.js, then the packed shades, then any fates. Counts go as
//! text, since JavaScript's numbers could not hold them.

use serde_json::{Value, json};

use super::message::encode;
use crate::geometry::Rect;
use crate::stepper::border::Border;
use crate::support::text::grouped;
use crate::viewer::{Area, Frame, Matches};

/// `seen` is the last request that the frame takes in, and `edits` changes with each edit.
pub(super) fn message(frame: &Frame, seen: u64, edits: u64) -> Vec<u8> {
    let (generation, population) = frame.curve.last().copied().unwrap_or_default();
    let curve = frame
        .curve
        .iter()
        .map(|&(earlier, population)| [-((generation - earlier) as f64), population as f64]);
    let storage = &frame.storage;
    let (dots, (centre, centre_area)) = (&frame.dots, frame.centre);
    let (depth, packed) = pack(&dots.shades);
    let status = json!({
        "seen": seen,
        "edits": edits,
        "dots": {"area": dots.area, "columns": dots.columns, "count": dots.shades.len(), "depth": depth},
        "scale": frame.scale,
        "centre": {"x": centre.x.to_string(), "y": centre.y.to_string(), "area": centre_area},
        "selection": frame.selection.map(marked),
        "preview": frame.preview.map(marked),
        "board": frame.board.map(marked),
        "edges": frame.edges.map(|edges| edges.to_string()),
        "border": frame.border.as_ref().map(border),
        "generation": grouped(generation),
        "population": grouped(population),
        "target": frame.target.map(grouped),
        "curve": Vec::from_iter(curve),
        "name": frame.name,
        "rule": frame.rule.to_string(),
        "isLife": frame.rule.without_grid() == Default::default(),
        "ruleName": frame.rule.by_name(),
        "speed": frame.speed,
        "speedPower": frame.speed_power,
        "bearing": frame.bearing,
        "running": frame.is_running,
        "following": frame.is_following,
        "matches": frame.matches.as_ref().map(matches),
        "history": frame.has_history,
        "pencil": frame.pencil,
        "trails": frame.has_trails,
        "fates": frame.shows_fates,
        "fateCount": frame.fates.len(),
        "arrayPasted": frame.is_array_pasted,
        "canGoBack": frame.can_go_back,
        "canUndo": frame.can_undo,
        "canRedo": frame.can_redo,
        "waiting": frame.waiting,
        "task": frame.task,
        "storage": {"changes": storage.changes, "isBehind": storage.is_behind, "fault": storage.fault, "key": storage.key},
    });
    encode(&json!({"frame": status}), &[&packed, &frame.fates])
}

/// Packs the shades, because a browser receives only about 50 MB a second and a screen has 2 million dots. Dots go in
/// *groups* of 8: first comes a bit for each group, set if any of its dots is not 0, and then only those groups. A dot
/// takes *depth* bits, the fewest of 1, 2, 4 and 8 that hold every shade. Low bits come first.
pub(super) fn pack(shades: &[u8]) -> (usize, Vec<u8>) {
    let bits = shades.iter().fold(1, |all, shade| all | shade).ilog2() + 1;
    let depth = bits.next_power_of_two() as usize;
    let (groups, rest) = shades.as_chunks::<8>();
    let last = std::array::from_fn(|dot| rest.get(dot).copied().unwrap_or(0));
    let mut packed = vec![0; shades.len().div_ceil(64)];
    for (index, group) in groups.iter().chain([&last]).enumerate() {
        if *group != [0; 8] {
            packed[index / 8] |= 1 << (index % 8);
            let dots = (group.iter()).rfold(0, |dots: u64, &dot| dots << depth | u64::from(dot));
            packed.extend(dots.to_le_bytes());
            packed.truncate(packed.len() - 8 + depth);
        }
    }
    (depth, packed)
}

fn marked((cells, area): (Rect, Area)) -> Value {
    json!({"area": area, "columns": grouped(cells.width()), "rows": grouped(cells.height())})
}

fn matches(matches: &Matches) -> Value {
    let listed = |(bounds, placement): &(Rect, String)| {
        let centre = bounds.centre();
        json!({"placement": placement, "x": centre.x.to_string(), "y": centre.y.to_string()})
    };
    let first = Vec::from_iter(matches.first.iter().map(listed));
    json!({"count": grouped(matches.count as u64), "first": first, "areas": matches.on_screen})
}

fn border((border, cells): &(Border, Vec<Area>)) -> Value {
    let (kind, generation) = match *border {
        Border::Matters(generation, _) => ("matters", generation),
        Border::NotYet(generation) => ("notYet", generation),
        Border::NeverMatters => ("never", 0),
    };
    json!({"kind": kind, "generation": grouped(generation), "cells": cells})
}
