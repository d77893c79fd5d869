//! Starts a worker on each thread for one jump.

use rayon::ThreadPool;

use super::jump::{Interrupt, Jump, JumpRequest};
use super::recursion::{JumpWorker, Workspace};
use super::store::Store;
use crate::engine::kernel::Kernel;
use crate::quadtree::Id;

/// A workspace for each thread, kept from one jump to the next.
#[derive(Default)]
pub(super) struct Workspaces(Vec<Workspace>);

/// A clone starts empty: reserved ids must not be copied, and the rest is scratch space.
impl Clone for Workspaces {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Workspaces {
    /// Call this after truncating a table, since the ids reserved in it are no longer free.
    pub(super) fn clear_reserved_ids(&mut self) {
        self.0
            .iter_mut()
            .for_each(|workspace| workspace.reserved_ids.clear());
    }
}

/// The future that `request` asks for. The calling thread works too.
pub(super) fn run(
    request: JumpRequest,
    kernel: &Kernel,
    store: &mut Store,
    Workspaces(workspaces): &mut Workspaces,
    pool: Option<&ThreadPool>,
) -> Result<Id, Interrupt> {
    let threads = pool.map_or(1, ThreadPool::current_num_threads);
    workspaces.resize_with(threads.max(workspaces.len()), Workspace::default);
    let jump = &Jump::new(request, kernel, store, threads);
    let (own, others) = workspaces[..threads].split_at_mut(1);
    let mut work = || JumpWorker::run(jump, 0, &mut own[0]);
    let Some(pool) = pool else {
        return work();
    };
    pool.in_place_scope(|scope| {
        for (workspace, number) in others.iter_mut().zip(1..) {
            scope.spawn(move |_| _ = JumpWorker::run(jump, number, workspace));
        }
        work()
    })
}
