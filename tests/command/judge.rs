//! `judge` on programs that are made of `lifeplane step` and the shell.
#![cfg(unix)]

use std::process::Command;

use serde_json::{Value, json};

use crate::waiting::wait_until;
use crate::{BINARY, run_to_end};

/// The exit status and the report for a script, in which `$0` is the binary.
fn judge(edges: &str, script: &str) -> (Option<i32>, Value) {
    let arguments = [
        "judge", "--json", "--edges", edges, "--", "sh", "-c", script, BINARY,
    ];
    let done = run_to_end(Command::new(BINARY).args(arguments));
    (done.status, serde_json::from_str(&done.out).unwrap())
}

#[test]
fn a_right_program_passes_and_a_wrong_one_gets_its_smallest_case() {
    let (status, report) = judge("wrap", "$0 step --edges wrap");
    assert!(status == Some(0) && report["wrong"] == 0 && report["cases"].as_u64() > Some(1000));

    let (status, report) = judge("dead", "$0 step --rule B3/S238");
    assert_eq!(
        (status, &report["case"]),
        (Some(1), &json!([[1, 1, 1], [1, 1, 1], [1, 1, 1]]))
    );
    assert_eq!(
        (&report["expected"][1], &report["got"][1]),
        (&json!([0, 0, 0]), &json!([0, 1, 0]))
    );
}

#[test]
fn a_crash_and_stray_output_are_reported_with_their_case() {
    let on_a_row = |act: &str| {
        let script = format!(
            r#"cases=$(cat); echo "$cases" | grep -qF '[[1,1,1]]' && {act}; echo "$cases" | $0 step"#
        );
        let (status, report) = judge("dead", &script);
        assert_eq!(
            (status, &report["case"], &report["got"]),
            (Some(1), &json!([[1, 1, 1]]), &Value::Null)
        );
        report["reasons"].to_string()
    };
    assert!(on_a_row("{ echo oops >&2; exit 3; }").contains("oops"));
    assert!(on_a_row("echo debugging").contains("debugging"));
    assert!(on_a_row("echo [[1,1,1]]").contains("2 lines for 1 case"));
    assert!(on_a_row("yes").contains("far more"));
}

#[test]
fn a_source_file_in_place_of_a_command_gets_an_example() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("mine.py"), "").unwrap();
    for (program, cause) in [("mine.py", "-- python3"), ("missing.py", "No such file")] {
        let error = crate::lifeplane_in(folder.path(), &format!("judge {program}"), "").err;
        assert!(error.contains(program) && error.contains(cause), "{error}");
    }
}

#[test]
fn no_process_is_left_behind() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("id");
    let (status, _) = judge(
        "dead",
        &format!("sleep 600 & echo $! > {}; $0 step", file.display()),
    );
    assert_eq!(status, Some(0));
    // A process that nobody has reaped yet has no arguments.
    let id = std::fs::read_to_string(file).unwrap();
    let arguments = || std::fs::read(format!("/proc/{}/cmdline", id.trim())).unwrap_or_default();
    wait_until(|| arguments().is_empty());
}
