//! What `ulimit -v` and `ulimit -d` leave to the process.
//!
//! These limits count memory that is only reserved, which is far more than is used: the allocator sets 64 MiB aside for
//! each thread, and a table has room for twice its entries. So no fixed share of a limit is safe, and the free space is
//! looked up as a run goes.

use std::cell::Cell;
use std::time::{Duration, Instant};

use super::lazy::Lazy;
use super::system_memory::read;

/// Reading `/proc` takes as long as a small job, so an answer is reused for this long.
const CACHE_TIME: Duration = Duration::from_millis(1);

/// For each limit, its name in `/proc/self/limits`, and the field of `/proc/self/status` that shows how much is in use.
const NAMES: [(&str, &str); 2] = [
    ("Max address space", "VmSize:"),
    ("Max data size", "VmData:"),
];

/// The bytes that can still be reserved. `None` if there is no limit, or the system is not Linux.
pub(crate) fn free() -> Option<u64> {
    static LIMITS: Lazy<Vec<(u64, &str)>> = Lazy::new(|| limits(&read("/proc/self/limits")));
    thread_local! {
        static LAST: Cell<Option<(Instant, Option<u64>)>> = const { Cell::new(None) };
    }
    if LIMITS.is_empty() {
        return None;
    }
    let fresh = LAST.get().filter(|(then, _)| then.elapsed() < CACHE_TIME);
    let look = || (Instant::now(), left(&LIMITS, &read("/proc/self/status")));
    let last = fresh.unwrap_or_else(look);
    LAST.set(Some(last));
    last.1
}

fn number_after(name: &str, text: &str) -> Option<u64> {
    let values = text.lines().find_map(|line| line.strip_prefix(name))?;
    values.split_whitespace().next()?.parse().ok()
}

/// Each limit that is set, with the name of the status field that shows how much of it is in use.
fn limits(text: &str) -> Vec<(u64, &'static str)> {
    let limit = |(name, used)| Some((number_after(name, text)?, used));
    NAMES.into_iter().filter_map(limit).collect()
}

fn left(limits: &[(u64, &str)], status: &str) -> Option<u64> {
    let left = |&(limit, used): &(u64, &str)| {
        Some(limit.saturating_sub(number_after(used, status)? << 10))
    };
    limits.iter().filter_map(left).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_soft_limit_that_leaves_least_binds() {
        let status = "VmPeak:\t  9 kB\nVmSize:\t  5 kB\nVmData:\t  1 kB";
        for (data, space, expected) in [
            ("unlimited", "unlimited", None),
            ("2000", "unlimited", Some(2000 - 1024)),
            ("2000", "6000", Some(6000 - 5 * 1024)),
            ("2000", "10", Some(0)),
        ] {
            let text = format!(
                "Max file size  5  5  bytes\nMax data size  {data}  unlimited  bytes\nMax address space  {space}  unlimited  bytes"
            );
            assert_eq!(left(&limits(&text), status), expected);
        }
    }
}
