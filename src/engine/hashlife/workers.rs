//! Starts a worker on each thread for one jump.

use rayon::ThreadPool;

use super::future::{Worker, Workspace};
use super::jump::{Interrupt, Jump, Orders};
use super::store::Store;
use crate::engine::kernel::Kernel;
use crate::quadtree::Id;

/// A workspace for each thread, kept from one jump to the next.
#[derive(Default)]
pub(super) struct Workspaces(Vec<Workspace>);

/// A stock of ids must not be copied, and the rest is scratch.
impl Clone for Workspaces {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Workspaces {
    /// A table has been swept, so its ids in the stocks are no longer free.
    pub(super) fn void_stocks(&mut self) {
        self.0
            .iter_mut()
            .for_each(|workspace| workspace.stocks.clear());
    }
}

/// The future that `orders` ask for. The calling thread works too.
pub(super) fn run(
    orders: Orders,
    kernel: &Kernel,
    store: &mut Store,
    Workspaces(workspaces): &mut Workspaces,
    pool: Option<&ThreadPool>,
) -> Result<Id, Interrupt> {
    let threads = pool.map_or(1, ThreadPool::current_num_threads);
    workspaces.resize_with(threads.max(workspaces.len()), Workspace::default);
    let jump = &Jump::new(orders, kernel, store, threads);
    let (own, others) = workspaces[..threads].split_at_mut(1);
    let mut work = || Worker::run(jump, 0, &mut own[0]);
    let Some(pool) = pool else {
        return work();
    };
    pool.in_place_scope(|scope| {
        for (workspace, number) in others.iter_mut().zip(1..) {
            scope.spawn(move |_| _ = Worker::run(jump, number, workspace));
        }
        work()
    })
}
