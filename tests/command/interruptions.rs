//! Signals are answered at every stage, and a run that was stopped goes on to the same file.
#![cfg(unix)]

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::{BINARY, Done, command, finish, lifeplane_in};

/// Options and an output file for each form of series, and for a single state that is followed.
const FORMS: [(&str, &str); 13] = [
    ("--every 70 --to stats", "a.csv"),
    ("--every 1 --to stats", "a.csv.gz"),
    ("--every 70 --to stats-json", "a.txt"),
    ("--every 700 --to summary", "a.txt"),
    ("--every 70 --window -9,-9,40,30 --follow", "a.json"),
    ("--every 70 --zoom 50", "a.npy"),
    ("--every 7 --window -99,-99,200,200", "a.npy.gz"),
    ("--window -9,-9,40,30 --scale 2", "a.gif"),
    ("--every 700 --follow --zoom 64 --scale 1", "a.gif.gz"),
    (
        "--every 7 --window -9,-9,40,30 --follow --zoom 3 --sum",
        "a.npy",
    ),
    ("--every 70 --zoom 32 --sum", "a.csv.gz"),
    ("--every 70 --window -9,-9,40,30 --sum", "a.png.gz"),
    ("--window -99,-99,200,200 --follow", "a.csv"),
];

const RUN: &str = "run rabbits -g 9001 --engine tiles";

/// Starts a line of `sh` that ends by running `lifeplane` with `arguments`.
fn start(folder: &Path, setup: &str, arguments: &str) -> Child {
    Command::new("sh")
        .args(["-c", &format!("{setup} exec \"$0\" {arguments}"), BINARY])
        .current_dir(folder)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

pub fn send(signal: &str, child: &Child) {
    let kill = format!("kill -{signal} {}", child.id());
    Command::new("sh").args(["-c", &kill]).status().unwrap();
}

/// The arguments of the command that a message offers.
fn offered(done: &Done) -> Option<String> {
    let (_, arguments) = done.err.rsplit_once("\n  lifeplane ")?;
    Some(arguments.trim_end().to_owned())
}

fn has_file(folder: &Path, part_of_name: &str) -> bool {
    let mut names = folder
        .read_dir()
        .unwrap()
        .map(|file| file.unwrap().file_name());
    names.any(|name| name.to_string_lossy().contains(part_of_name))
}

/// Has `attempt` run each form, and then each offered command until one succeeds. Returns how many
/// of those went on from a part.
fn resumes(options: &str, attempt: impl Fn(&Path, &str, u32) -> Done) -> usize {
    let mut resumes = 0;
    for (form, name) in FORMS {
        let folder = tempfile::tempdir().unwrap();
        let (folder, file) = (folder.path(), folder.path().join(name));
        let unbroken = lifeplane_in(folder, &format!("{RUN} {form} -o {name}"), "");
        assert_eq!(unbroken.status, Some(0), "{unbroken:?}");
        let whole = fs::read(&file).unwrap();
        fs::write(&file, "precious").unwrap();

        let mut arguments = format!("{RUN} {form}{options} -o {name}");
        for round in 0.. {
            let done = attempt(folder, &arguments, round);
            assert!(
                round < 40 && !has_file(folder, ".lifeplane-"),
                "{arguments}: {done:?}"
            );
            if fs::read(&file).unwrap() != b"precious" {
                break;
            }
            arguments = offered(&done).unwrap_or(arguments);
            resumes += usize::from(arguments.contains("--resume"));
        }
        assert!(fs::read(&file).unwrap() == whole, "{arguments}");
    }
    resumes
}

#[test]
fn a_series_that_meets_the_memory_limit_goes_on_to_the_same_file() {
    let attempt = |folder: &Path, arguments: &str, _| {
        let done = finish(start(folder, "", arguments));
        assert!(done.status != Some(0) || !has_file(folder, ".part"));
        done
    };
    // Three forms meet the limit while they look for their box, and so start again.
    assert!(resumes(" --memory 64K", attempt) >= FORMS.len() - 3);
}

#[test]
fn parts_that_are_missing_or_do_not_match_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let stopped = format!("{RUN} --every 70 --to stats --memory 64K -o a.csv");
    let arguments = offered(&lifeplane_in(folder, &stopped, "")).unwrap();
    let find = |ending: &str| {
        folder.join(
            arguments
                .split(' ')
                .find(|word| word.ends_with(ending))
                .unwrap(),
        )
    };
    let is_refused = |arguments: &str, reason: &str| {
        let done = lifeplane_in(folder, arguments, "");
        assert!(
            done.status == Some(1) && done.err.contains(reason),
            "{done:?}"
        );
        assert!(!folder.join("a.csv").exists() && !has_file(folder, ".lifeplane-"));
    };
    is_refused(
        &arguments.replace("--every 70", "--every 71"),
        "other options",
    );
    is_refused(&arguments.replace("-g ", "-g 1"), "other options");
    let part = fs::read(find(".part")).unwrap();
    fs::write(find(".part"), [b"G", &part[1..]].concat()).unwrap();
    is_refused(&arguments, "has changed");
    fs::write(find(".part"), &part[..part.len() - 9]).unwrap();
    is_refused(&arguments, "cut short");
    fs::remove_file(find(".part")).unwrap();
    is_refused(&arguments, "cannot resume");
    fs::write(find(".part"), part).unwrap();
    fs::write(find(".mc"), "3o!").unwrap();
    is_refused(&arguments, "another state");
}

#[test]
fn the_command_to_go_on_works_for_any_file_name() {
    let long = [b'x'; 250];
    let mut names: Vec<&[u8]> = vec![
        b"-a",
        b"it's \"$HOME\" `x`!*",
        b"\x1b[2J\n%s\\1",
        b"-\t\n\n",
        &long,
    ];
    if cfg!(target_os = "linux") {
        names.push(b"caf\xe9");
    }
    let form = format!("{RUN} --every 700 --to stats");
    let whole = crate::output(&form, "");
    for name in names.into_iter().map(OsStr::from_bytes) {
        let folder = tempfile::tempdir().unwrap();
        let mut first = command(folder.path(), &format!("{form} --memory 64K"));
        let option = [b"--output=", name.as_bytes()].concat();
        let done = finish(first.arg(OsStr::from_bytes(&option)).spawn().unwrap());
        assert!(!done.err.contains(|c: char| c.is_control() && c != '\n'));
        let arguments = offered(&done).unwrap().replace("200K", "1G");
        let done = finish(start(folder.path(), "", &arguments));
        assert_eq!(done.status, Some(0), "{arguments}: {done:?}");
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), whole);
    }
}

/// Only Linux shows when the handlers are in place, and how much a process has worked.
#[cfg(target_os = "linux")]
mod linux {
    use std::time::Duration;

    use super::*;
    use crate::waiting::{is_blocked, processor_time, wait_for_work, wait_until};

    #[test]
    fn a_series_that_is_interrupted_again_and_again_goes_on_to_the_same_file() {
        let attempt = |folder: &Path, arguments: &str, round: u32| {
            let mut child = start(folder, "", arguments);
            wait_for_work(
                &mut child,
                Duration::from_millis(4).mul_f64(1.4f64.powi(round as i32)),
            );
            if child.try_wait().unwrap().is_none() {
                send(["INT", "TERM"][round as usize % 2], &child);
            }
            finish(child)
        };
        assert!(resumes("", attempt) > 0);
    }

    const INT: u32 = 2;
    const TERM: u32 = 15;

    /// Whether a set of signals in the child's status has this one.
    fn has_signal(child: &Child, set: &str, signal: u32) -> bool {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let bits = status.lines().find_map(|line| line.strip_prefix(set));
        u128::from_str_radix(bits.unwrap().trim(), 16).unwrap() >> (signal - 1) & 1 == 1
    }

    fn is_listening(child: &Child) -> bool {
        has_signal(child, "SigCgt:", TERM)
    }

    #[test]
    fn a_command_that_waits_or_works_without_end_is_stopped() {
        for arguments in [
            "run glider -o pipe.rle",
            "run pipe.rle",
            "run - -o a.rle",
            "step",
            "analyze -",
            "step 'x=9999,y=9999 2o!' --rule Seeds -g 1e15 -o a.npy",
        ] {
            for signal in ["INT", "TERM"] {
                let folder = tempfile::tempdir().unwrap();
                let mut child = start(folder.path(), "mkfifo pipe.rle;", arguments);
                let _input = child.stdin.take();
                wait_until(|| is_listening(&child));
                wait_until(|| {
                    is_blocked(&child) || processor_time(&child) >= Duration::from_millis(50)
                });
                send(signal, &child);
                assert_eq!(finish(child).status, Some(130), "{arguments}");
                assert_eq!(folder.path().read_dir().unwrap().count(), 1, "{arguments}");
            }
        }
    }

    #[test]
    fn a_signal_during_a_write_leaves_no_temporary_file() {
        for (arguments, files) in [
            ("step 'x=16000,y=16000 3o!' -o a.json.gz", 0),
            (
                "run glider -g 4 --window 0,0,30000,30000 --scale 1 -o a.png",
                1,
            ),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let child = start(folder.path(), "", arguments);
            // The check that the file can be written makes one too, for an instant.
            let mut sightings = 0;
            wait_until(|| {
                sightings += u32::from(has_file(folder.path(), ".lifeplane-"));
                sightings > 20
            });
            send("INT", &child);
            let done = finish(child);
            assert_eq!(done.status, Some(130), "{done:?}");
            assert_eq!(folder.path().read_dir().unwrap().count(), files, "{done:?}");
        }
    }

    #[test]
    fn a_signal_that_the_parent_ignores_stays_ignored() {
        let mut child = start(Path::new("."), "trap '' INT;", "run - --to csv");
        wait_until(|| is_listening(&child));
        send("INT", &child);
        // A signal that is ignored is dropped as it is sent, so it cannot arrive later.
        assert!(has_signal(&child, "SigIgn:", INT) && !has_signal(&child, "SigCgt:", INT));
        child.stdin.take().unwrap().write_all(b"3o!").unwrap();
        assert_eq!(finish(child).out, "1,1,1\n");
    }
}

#[test]
fn a_signal_stops_the_run_of_a_part() {
    let folder = tempfile::tempdir().unwrap();
    let arguments = "run block block rabbits@9,9,+1e15 --rule Seeds --memory 64M -o a.rle";
    let child = start(folder.path(), "", arguments);
    // The note on the two blocks comes just before the long run.
    let notes = child.stderr.as_ref().unwrap();
    crate::waiting::wait_until(|| rustix::io::ioctl_fionread(notes).unwrap() > 0);
    send("TERM", &child);
    assert_eq!(finish(child).status, Some(130));
    assert!(!has_file(folder.path(), ""));
}
