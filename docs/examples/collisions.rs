//! Throws a glider at a block in every turn and lane, and tells what each collision leaves.
//!
//! `cargo run --example collisions`

use std::collections::BTreeMap;

use lifeplane::{Pattern, Turn};

fn main() -> lifeplane::Result<()> {
    let (glider, block) = (Pattern::named("glider")?, Pattern::named("block")?);
    let mut outcomes: BTreeMap<String, u32> = BTreeMap::new();
    for turn in Turn::OF_SQUARE {
        for lane in -6..=6 {
            // The glider flies south-east, so it starts north-west of the block. Then it is turned about 0,0.
            let thrown = glider.translated(lane - 12, -12)?.turned_by(turn)?;
            let analysis = block.union(&thrown)?.analyze(10_000)?;
            let census = analysis.census().iter().map(|(object, count)| {
                format!("{count} {}", object.name().unwrap_or(object.apgcode()))
            });
            *outcomes
                .entry(Vec::from_iter(census).join(", "))
                .or_default() += 1;
        }
    }
    for (objects, count) in outcomes {
        println!("{count:3} collisions leave [{objects}]");
    }
    Ok(())
}
