//! A rule as clauses. Each says that if certain cells of a 3×3 block have certain states, the centre's next state is
//! fixed.

use crate::rule::table::{FULL, Neighbourhood, Table};

/// If the `cells` of a block are as in `states`, its centre `lives` next or does not.
#[derive(Clone, Copy)]
pub(super) struct Cause {
    pub(super) cells: Neighbourhood,
    pub(super) states: Neighbourhood,
    pub(super) lives: bool,
}

/// A bit for each of the 512 blocks.
type Blocks = [u64; 8];

/// The causes of some tables.
pub(super) struct Rules(Vec<(Table, Vec<Cause>)>);

impl Rules {
    pub(super) fn of(tables: impl Iterator<Item = Table>) -> Self {
        let mut rules: Vec<(Table, Vec<Cause>)> = Vec::new();
        for table in tables {
            if rules.iter().all(|(known, _)| *known != table) {
                rules.push((table, few_causes(&table)));
            }
        }
        Self(rules)
    }

    /// The causes of `table`, which must be one of the tables that these rules were made from.
    pub(super) fn causes(&self, table: &Table) -> &[Cause] {
        let rule = self.0.iter().find(|(known, _)| known == table);
        rule.map_or(&[], |(_, causes)| causes)
    }
}

/// A small set of causes that together decide every block. Each step greedily takes the cause that decides the most
/// blocks still undecided.
fn few_causes(table: &Table) -> Vec<Cause> {
    let (mut all, mut chosen, mut left) = (shortest_causes(table), Vec::new(), [u64::MAX; 8]);
    loop {
        let gain =
            |blocks: &Blocks| -> u32 { (0..8).map(|i| (blocks[i] & left[i]).count_ones()).sum() };
        all.retain(|(_, blocks)| gain(blocks) > 0);
        let Some(&(cause, blocks)) = all.iter().max_by_key(|(_, blocks)| gain(blocks)) else {
            return chosen;
        };
        chosen.push(cause);
        left = std::array::from_fn(|i| left[i] & !blocks[i]);
    }
}

/// Every cause of which no cell can be left out, with the blocks that it decides.
fn shortest_causes(table: &Table) -> Vec<(Cause, Blocks)> {
    // `fates[cells][states]` is the centre's next state, if knowing that `cells` have these `states` decides it.
    let mut fates: Vec<[Option<bool>; 512]> = vec![[None; 512]; 512];
    for cells in (0..=FULL).rev() {
        let unknown = (cells + 1) & !cells;
        for states in subsets(cells) {
            let fate =
                |states: Neighbourhood| fates[usize::from(cells | unknown)][usize::from(states)];
            fates[usize::from(cells)][usize::from(states)] = match cells {
                FULL => Some(table.lives(states)),
                _ => fate(states).filter(|&lives| fate(states | unknown) == Some(lives)),
            };
        }
    }
    let fate = |cells, states| fates[usize::from(cells)][usize::from(states)];
    let mut causes: Vec<(Cause, Blocks)> = Vec::new();
    for (cells, states) in
        (0..=FULL).flat_map(|cells| subsets(cells).map(move |states| (cells, states)))
    {
        let is_needed =
            |bit: Neighbourhood| cells & bit == 0 || fate(cells ^ bit, states & !bit).is_none();
        if let Some(lives) = fate(cells, states).filter(|_| (0..9).all(|n| is_needed(1 << n))) {
            let mut blocks: Blocks = [0; 8];
            for block in subsets(FULL ^ cells).map(|others| states | others) {
                blocks[usize::from(block / 64)] |= 1 << (block % 64);
            }
            causes.push((
                Cause {
                    cells,
                    states,
                    lives,
                },
                blocks,
            ));
        }
    }
    causes
}

fn subsets(set: Neighbourhood) -> impl Iterator<Item = Neighbourhood> {
    std::iter::successors(Some(set), move |subset| Some(subset.checked_sub(1)? & set))
}
