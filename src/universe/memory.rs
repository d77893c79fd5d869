//! How much memory a run may take.

use std::sync::LazyLock;

use super::Engine;
use crate::limits::DEFAULT_MEMORY;

/// The part of `limit` that `engine` may hold. The rest is for the quadtree that is made when the
/// cells move to another engine or into a file.
pub(super) fn budget(engine: Engine, limit: usize) -> usize {
    limit / 8 * if engine == Engine::HashLife { 6 } else { 5 }
}

/// 4 GiB, or half of the machine's or the container's memory if that is less.
pub(super) fn default_limit() -> u64 {
    static LIMIT: LazyLock<u64> = LazyLock::new(|| {
        system_memory().map_or(DEFAULT_MEMORY, |bytes| DEFAULT_MEMORY.min(bytes / 2))
    });
    *LIMIT
}

/// `None` where the system does not say it in these files, which is everywhere but on Linux.
fn system_memory() -> Option<u64> {
    let read = |path: &str| std::fs::read_to_string(path).unwrap_or_default();
    let number = |text: &str| {
        text.split_whitespace()
            .find_map(|word| word.parse::<u64>().ok())
    };
    let machine = number(&read("/proc/meminfo")).map(|kibibytes| kibibytes << 10);

    // A limit on any enclosing control group binds too.
    let groups = read("/proc/self/cgroup");
    let own = groups
        .lines()
        .find_map(|line| line.strip_prefix("0::"))
        .unwrap_or("/");
    let enclosing = std::path::Path::new(own).ancestors();
    let files = enclosing.map(|group| format!("/sys/fs/cgroup{}/memory.max", group.display()));
    let files = files.chain(["/sys/fs/cgroup/memory/memory.limit_in_bytes".to_owned()]);
    files
        .filter_map(|file| number(&read(&file)))
        .chain(machine)
        .min()
}
