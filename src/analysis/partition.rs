//! Union-find.

use crate::hash::HashMap;

/// The numbers from 0, in classes that can be joined.
pub(super) struct Partition {
    parents: Vec<usize>,
}

impl Partition {
    pub(super) fn new(count: usize) -> Self {
        Self {
            parents: (0..count).collect(),
        }
    }

    pub(super) fn class(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    pub(super) fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.class(a), self.class(b));
        self.parents[a.max(b)] = a.min(b);
    }

    /// A list for each class, of the items that come with its members.
    pub(super) fn sort<T>(&mut self, items: impl Iterator<Item = (usize, T)>) -> Vec<Vec<T>> {
        let mut classes: HashMap<usize, Vec<T>> = HashMap::default();
        for (member, item) in items {
            classes.entry(self.class(member)).or_default().push(item);
        }
        classes.into_values().collect()
    }
}
