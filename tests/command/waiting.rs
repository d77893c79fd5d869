//! Every wait of these tests is for something that can be seen, and has a deadline.

use std::process::Child;
use std::time::{Duration, Instant};

/// Only what never happens takes this long.
pub const PATIENCE: Duration = Duration::from_secs(120);

#[track_caller]
pub fn wait_until(mut is_so: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !is_so() {
        assert!(Instant::now() < deadline, "the wait has no end");
        std::thread::sleep(Duration::from_millis(1));
    }
}

/// Waits until the child has ended, or has had so much processor time. A busy machine only makes this take longer.
#[cfg(target_os = "linux")]
#[track_caller]
pub fn wait_for_work(child: &mut Child, time: Duration) {
    wait_until(|| child.try_wait().unwrap().is_some() || processor_time(child) >= time);
}

/// Of all its threads, as Linux counts it: in hundredths of a second.
#[cfg(target_os = "linux")]
pub fn processor_time(child: &Child) -> Duration {
    let ticks = status_fields(child)[11..13]
        .iter()
        .map(|field| field.parse::<u64>().unwrap())
        .sum::<u64>();
    Duration::from_millis(10 * ticks)
}

/// Whether its main thread waits for something, such as input.
#[cfg(target_os = "linux")]
pub fn is_blocked(child: &Child) -> bool {
    status_fields(child)[0] == "S"
}

/// The fields of `/proc/PID/stat` that follow the name.
#[cfg(target_os = "linux")]
fn status_fields(child: &Child) -> Vec<String> {
    let line = std::fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
    let (_, fields) = line.rsplit_once(") ").unwrap();
    fields.split(' ').map(String::from).collect()
}

/// The status of a child that has ended in time. Otherwise it is killed, and the test fails.
#[track_caller]
pub fn wait_for_end(child: &mut Child) -> Option<i32> {
    let deadline = Instant::now() + PATIENCE;
    let mut status = None;
    wait_until(|| {
        if Instant::now() + Duration::from_secs(1) > deadline {
            child.kill().unwrap();
            panic!("the command does not end");
        }
        status = child.try_wait().unwrap();
        status.is_some()
    });
    status.and_then(|status| status.code())
}
