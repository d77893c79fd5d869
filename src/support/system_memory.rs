//! The memory of the machine, or of the container or batch job that the process runs in.
//!
//! The `sysinfo` crate would do, but on our oldest compiler it sees only the topmost control group,
//! and so misses the limit of a systemd service or a Slurm job.

use std::path::{Path, PathBuf};

/// The bytes of memory that the machine and its control groups allow. `None` on any system but Linux.
pub(crate) fn total() -> Option<u64> {
    system_memory(Path::new("/proc"))
}

/// The text of one of the system's files, which is empty if it cannot be read.
pub(super) fn read(path: impl AsRef<Path>) -> String {
    String::from_utf8_lossy(&std::fs::read(path).unwrap_or_default()).into_owned()
}

fn system_memory(proc: &Path) -> Option<u64> {
    let number = |path: PathBuf| {
        read(path)
            .split_whitespace()
            .find_map(|word| word.parse::<u64>().ok())
    };
    let machine = number(proc.join("meminfo")).map(|kibibytes| kibibytes << 10);
    let groups = read(proc.join("self/cgroup"));
    read(proc.join("self/mountinfo"))
        .lines()
        .filter_map(|mount| limit_files(mount, &groups))
        .flatten()
        .filter_map(number)
        .chain(machine)
        .min()
}

/// The files that hold the memory limits of the process's control group and of its ancestors, whose limits apply too.
/// `None` unless `mount`, a line of `mountinfo`, mounts control groups that limit memory.
fn limit_files(mount: &str, groups: &str) -> Option<Vec<PathBuf>> {
    let lists = |list: &str, name: &str| list.split(',').any(|item| item == name);
    let (place, system) = mount.split_once(" - ")?;
    let (controller, file) = match system.split(' ').collect::<Vec<&str>>()[..] {
        ["cgroup2", ..] => ("", "memory.max"),
        ["cgroup", _, options] if lists(options, "memory") => ("memory", "memory.limit_in_bytes"),
        _ => return None,
    };
    let own = groups.lines().find_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        lists(controllers, controller).then_some(Path::new(group))
    })?;
    // A container sees only the groups from `top` down.
    let mut fields = place.split(' ').skip(3);
    let (top, folder) = (fields.next()?, Path::new(fields.next()?));
    let groups = own.strip_prefix(top).unwrap_or(Path::new("")).ancestors();
    Some(groups.map(|group| folder.join(group).join(file)).collect())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// On a machine of 1,024,000 bytes, with the groups from `top` down mounted as `system`.
    fn memory(groups: &str, top: &str, system: &str, limits: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        let mount = format!(
            "40 36 0:36 {top} {} rw shared:9 - {system}",
            root.path().display()
        );
        let files = [
            ("meminfo", "MemTotal: 1000 kB\nMemFree: 5 kB"),
            ("self/cgroup", groups),
            ("self/mountinfo", &mount),
        ];
        for (name, text) in files.iter().chain(limits) {
            let path = root.path().join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        system_memory(root.path())
    }

    #[test]
    fn the_least_limit_of_the_own_group_and_those_above_it_binds() {
        let limits = [
            ("memory.limit_in_bytes", "9223372036854771712\n"),
            ("a/memory.limit_in_bytes", "700\n"),
            ("a/tight/memory.limit_in_bytes", "500\n"),
            ("a/loose/memory.limit_in_bytes", "900\n"),
            ("a/memory.max", "300\n"),
            ("a/loose/memory.max", "max\n"),
        ];
        let (v1, v2) = ("cgroup cgroup rw,cpu,memory", "cgroup2 cgroup2 rw");
        for (groups, top, system, expected) in [
            ("5:pids:/b\n4:cpu,memory:/a/tight\n0::/", "/", v1, 500),
            ("4:memory:/a/loose", "/", v1, 700),
            ("4:memory:/box/a/tight", "/box", v1, 500),
            ("5:pids:/a\n4:memory:/b", "/", v1, 1_024_000),
            ("4:memory:/a", "/", "cgroup cgroup rw,pids", 1_024_000),
            ("4:memory:/b\n0::/a/loose", "/", v2, 300),
        ] {
            assert_eq!(
                memory(groups, top, system, &limits),
                Some(expected),
                "{groups}"
            );
        }
    }
}
