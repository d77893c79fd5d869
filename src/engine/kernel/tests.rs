//! Checks each available instruction set, with each kind of circuit, directly against `sparse`.

use bytemuck::Zeroable;
use fastrand::Rng;

use super::*;
use crate::engine::sparse::Sparse;
use crate::geometry::Point;
use crate::rule::hensel;
use crate::rule::table::{AROUND, CENTRE, FULL, Neighbourhood, Table, bit_at, neighbours};
use named::{NAMED, Named};

fn kernels(rng: &mut Rng) -> Vec<(Kernel, Rule)> {
    let mut rules: Vec<Rule> = [
        "Life",
        "B36/S0125",
        "B1/S8",
        "B03/S23",
        "B2-a/S12",
        "B3/S2-i34q",
        "HighLife",
        "B3-cq6i/S23-a",
        "B2-a5k/S14",
    ]
    .map(|rule| rule.parse().unwrap())
    .into();
    rules.push(Rule {
        table: Table::from_fn(|_| rng.bool()),
        grid: None,
    });
    let kernels =
        |rule: Rule| Kernel::on_each_instruction_set(rule.tables()).map(move |it| (it, rule));
    rules.into_iter().flat_map(kernels).collect()
}

/// Random cells in a square whose corner is 0,0, and those cells after `stride`.
fn before_and_after(rng: &mut Rng, side: i64, rule: &Rule, stride: Stride) -> [Sparse; 2] {
    let (mut before, density) = (Sparse::default(), rng.u8(1..8));
    before.live.extend(
        (0..side * side)
            .filter(|_| rng.u8(..8) < density)
            .map(|n| Point::new(n % side, n / side)),
    );
    if rng.bool() {
        let bands = rng.u16(..) & rng.u16(..);
        before.live.retain(|cell| bands >> (cell.y / 8) & 1 == 1);
    }
    let mut after = before.clone();
    for done in 0..stride.generations {
        after
            .step(
                &rule.tables()[usize::from(done + u8::from(stride.from_odd)) % 2],
                None,
                |_| Ok(()),
            )
            .unwrap();
    }
    [before, after]
}

fn row(cells: &Sparse, left: i64, y: i64, length: i64) -> u64 {
    (0..length)
        .map(|x| u64::from(cells.live.contains(&Point::new(left + x, y))) << x)
        .sum()
}

#[test]
fn leaves_step_as_on_sparse() {
    let leaf = |cells: &Sparse, x: i64, y: i64| {
        let mut leaf = Leaf::zeroed();
        (0..32).for_each(|n| leaf.flip(n, row(cells, x, y + n as i64, 32) as u32));
        leaf
    };
    let mut rng = Rng::with_seed(1);
    for (kernel, rule) in kernels(&mut rng) {
        for generations in [0, 1, 7, 8, 9, 16] {
            let stride = Stride {
                generations,
                from_odd: rng.bool(),
            };
            let [before, after] = before_and_after(&mut rng, 64, &rule, stride);
            let quarters = [(0, 0), (32, 0), (0, 32), (32, 32)].map(|(x, y)| leaf(&before, x, y));
            assert!(
                kernel.step_leaves(quarters.each_ref(), stride) == leaf(&after, 16, 16),
                "{rule} {:?}",
                kernel.instructions
            );
        }
    }
}

#[test]
fn tiles_step_as_on_sparse() {
    let tile = |cells: &Sparse, x: i64, y: i64| {
        let row = |n: usize| {
            if n < 56 {
                row(cells, x, y + n as i64, 56)
            } else {
                0
            }
        };
        Tile(std::array::from_fn(|i| {
            std::array::from_fn(|band| row(8 * band + i))
        }))
    };
    let mut rng = Rng::with_seed(2);
    for (kernel, rule) in kernels(&mut rng) {
        let rounds = if rule == Rule::default() { 400 } else { 24 };
        for generations in [1, 4, 3, 2].into_iter().cycle().take(rounds) {
            let stride = Stride {
                generations,
                from_odd: rng.bool(),
            };
            let [before, after] = before_and_after(&mut rng, 112, &rule, stride);
            let from = [(0, 0), (56, 0), (0, 56), (56, 56)].map(|(x, y)| tile(&before, x, y));
            let (mut to, mut reached) = ([Tile::zeroed(); 4], [0; 4]);
            let mut report = |visit: [u32; 4], reach: u8| reached[visit[0] as usize] |= reach;
            for (id, south_east) in [(0, true), (3, false)] {
                let neighbours = &[[0, 1, 2, 3], [0; 4], [0; 4], [3, 2, 1, 0]];
                let visits = Visits {
                    ids: &[id],
                    neighbours,
                    south_east,
                    from: &from,
                    to: &mut to,
                    first: 0,
                    stride,
                    clip: None,
                    is_cached: true,
                };
                kernel.step_tiles(visits, &mut report);
            }
            assert!(
                to[0] == tile(&after, 4, 4) && to[3] == tile(&after, 52, 52),
                "{rule} {:?}",
                kernel.instructions
            );

            let lives_in = |xs: std::ops::Range<i64>, ys: std::ops::Range<i64>| {
                after
                    .live
                    .iter()
                    .any(|c| xs.contains(&c.x) && ys.contains(&c.y))
            };
            let expected = [
                lives_in(4..60, 4..60),
                lives_in(52..60, 4..60),
                lives_in(4..60, 52..60),
                lives_in(52..60, 52..60),
            ];
            assert_eq!(
                [0, 1, 2, 3].map(|side| reached[0] >> side & 1 == 1),
                expected
            );
        }
    }
}

/// Every named rule, each letter changed alone, and random rules of each other form.
fn tables_of_every_form(rng: &mut Rng) -> Vec<Table> {
    let flipped = |base: Table, samples: &[Neighbourhood]| {
        let class = |block| (block & CENTRE, neighbours(block), hensel::letter(block));
        Table::from_fn(|block| {
            base.lives(block) != samples.iter().any(|&it| class(it) == class(block))
        })
    };
    let mut tables = vec![Table::life()];
    tables.extend(
        NAMED
            .iter()
            .map(|(notation, _)| notation.parse::<Rule>().unwrap().table),
    );
    tables.extend((0..=FULL).map(|block| flipped(Table::life(), &[block])));
    for letters in (0..15).cycle().take(240) {
        let samples = Vec::from_iter((0..letters).map(|_| rng.u16(..=FULL)));
        let base = Table::from_counts(rng.u16(..512), rng.u16(..512));
        tables.extend([flipped(base, &samples), flipped(Table::life(), &samples)]);
    }
    tables.extend((0..10).map(|_| Table::from_fn(|_| rng.bool())));
    tables.dedup();
    tables
}

#[test]
fn every_form_of_circuit_has_its_rule_on_all_neighbourhoods() {
    // Each neighbourhood gets 3 by 3 cells of one of two blocks.
    let centre = |block: Neighbourhood| {
        (
            1 + 3 * i64::from(block % 16),
            1 + 3 * i64::from(block / 16 % 16),
        )
    };
    let mut forms = std::collections::HashSet::new();
    for table in tables_of_every_form(&mut Rng::with_seed(3)) {
        let kernels = Kernel::on_each_instruction_set([table; 2]);
        for (kernel, half) in kernels.flat_map(|it| [(it.clone(), 0..256), (it, 256..512)]) {
            forms.insert(std::mem::discriminant(&kernel.circuits[0]));
            let mut words = Words([[0; 8]; 8]);
            for (block, (dx, dy)) in half
                .clone()
                .flat_map(|block| AROUND.map(|step| (block, step)))
            {
                let (x, y) = (centre(block).0 + dx, (centre(block).1 + dy) as usize);
                words.0[y % 8][y / 8] |= u64::from(block & bit_at(dx, dy) != 0) << x;
            }
            let stride = Stride {
                generations: 1,
                from_odd: false,
            };
            kernel.advance_words(&mut words, 8, stride, None);
            for block in half {
                let (x, y) = (centre(block).0, centre(block).1 as usize);
                let lives = words.0[y % 8][y / 8] >> x & 1 == 1;
                assert_eq!(
                    lives,
                    table.lives(block),
                    "{block:o} {table:?} {:?}",
                    kernel.instructions
                );
            }
        }
    }
    assert_eq!(
        forms.len(),
        5 + usize::from(InstructionSet::available().count() > 1)
    );
}

#[test]
fn every_rule_with_a_name_has_a_circuit_of_its_own() {
    for (name, _) in crate::rule::NAMES {
        let [table, _] = name.parse::<Rule>().unwrap().tables();
        assert!(
            table == Table::life() || Named::of(&table).is_some(),
            "{name}"
        );
    }
}
