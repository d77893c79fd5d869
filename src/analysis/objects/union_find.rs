//! Union-find.

/// The numbers from 0, in classes that can be joined. A class is identified by its least member.
pub(in crate::analysis) struct UnionFind {
    parents: Vec<usize>,
    classes: usize,
}

impl UnionFind {
    pub(in crate::analysis) fn new(count: usize) -> Self {
        Self {
            parents: (0..count).collect(),
            classes: count,
        }
    }

    /// How many classes there are.
    pub(in crate::analysis) fn len(&self) -> usize {
        self.classes
    }

    pub(in crate::analysis) fn class(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    pub(in crate::analysis) fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.class(a), self.class(b));
        self.parents[a.max(b)] = a.min(b);
        self.classes -= usize::from(a != b);
    }

    /// Sorts `items`, each paired with a member, into one list for each class.
    pub(in crate::analysis) fn group_by_class<T>(
        &mut self,
        items: impl Iterator<Item = (usize, T)>,
    ) -> Vec<Vec<T>> {
        let mut lists: Vec<Vec<T>> = Vec::new();
        let mut list_of_class: Vec<Option<usize>> = vec![None; self.parents.len()];
        for (member, item) in items {
            let list = *list_of_class[self.class(member)].get_or_insert(lists.len());
            if list == lists.len() {
                lists.push(Vec::new());
            }
            lists[list].push(item);
        }
        lists
    }
}
