//! No way of failing loses a file or passes for success.

use std::fs;
use std::path::Path;

use crate::{lifeplane, lifeplane_in, output};

/// The command that a message says to go on with.
fn offered(message: &str) -> &str {
    message
        .lines()
        .last()
        .unwrap()
        .trim()
        .strip_prefix("lifeplane ")
        .unwrap()
}

fn files(folder: &Path) -> usize {
    folder.read_dir().unwrap().count()
}

#[test]
fn a_run_that_meets_a_limit_can_go_on_from_its_saved_state() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out.txt");
    fs::write(&out, "precious").unwrap();
    let done = lifeplane_in(
        folder.path(),
        "run rabbits -g 9000 --engine tiles --memory 64K --to stats -o out.txt",
        "",
    );
    assert!(
        done.status == Some(1) && done.err.contains("memory limit"),
        "{done:?}"
    );
    assert_eq!(
        (
            fs::read_to_string(&out).unwrap().as_str(),
            files(folder.path())
        ),
        ("precious", 2)
    );

    assert_eq!(
        lifeplane_in(
            folder.path(),
            &offered(&done.err).replace("--memory 128K", "--memory 1G"),
            ""
        )
        .status,
        Some(0)
    );
    assert_eq!(
        fs::read_to_string(&out).unwrap(),
        output("run rabbits -g 9000 --to stats", "")
    );
}

#[test]
fn a_series_that_fails_in_its_first_run_saves_the_state_reached() {
    let done = lifeplane(
        "run glider --at 4611686018427387890,0 -g 1000 --every 4 -o a.npy",
        "",
    );
    assert!(
        done.err.contains("saved in a.npy.gen4") && !done.err.contains("To go on"),
        "{done:?}"
    );
}

#[test]
fn text_from_files_and_arguments_never_steers_the_terminal() {
    let done = [
        lifeplane("run - --to rle", "#N \x1b[2Ja\u{9b}b\nx = 1, y = 1\no!"),
        lifeplane("run -", "x = 1, y = 1, rule = \x1b[2J\no!"),
        lifeplane("run \x1b[2J.rle", ""),
        lifeplane("run \x1b[2J", ""),
        lifeplane("run glider -o \x1b[2J/a.rle", ""),
        lifeplane("run gosper-glider-gun -g 1e15 -o \x1b[2J.rle", ""),
    ];
    for done in done {
        let text = done.out + &done.err;
        assert!(
            !text.is_empty() && !text.contains(|c: char| c.is_control() && c != '\n'),
            "{text:?}"
        );
    }
}

#[cfg(unix)]
mod unix {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    use super::*;
    use crate::{BINARY, command, finish};

    #[test]
    fn a_signal_keeps_the_file_and_saves_the_state() {
        ["INT", "TERM", "XCPU"].into_iter().for_each(interrupt_with);
    }

    fn interrupt_with(signal: &str) {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("out.npy"), "precious").unwrap();
        let child = command(
            folder.path(),
            "run blinker -g 1e15 --every 2 --window 0,0,3,3 -o out.npy",
        )
        .spawn()
        .unwrap();
        // A temporary file with frames in it shows that the run is under way.
        let has_frames = |file: fs::DirEntry| file.metadata().is_ok_and(|found| found.len() > 999);
        while !folder.path().read_dir().unwrap().flatten().any(has_frames) {
            std::thread::yield_now();
        }
        crate::interruptions::send(signal, &child);
        let done = finish(child);
        assert_eq!(
            (done.status, files(folder.path())),
            (Some(130), 3),
            "{done:?}"
        );
        assert_eq!(
            fs::read_to_string(folder.path().join("out.npy")).unwrap(),
            "precious"
        );

        let words: Vec<&str> = offered(&done.err).split(' ').collect();
        let saved = lifeplane::Pattern::load(folder.path().join(words[1])).unwrap();
        assert_eq!(
            (
                saved.population(),
                saved.generation() + words[3].parse::<u64>().unwrap()
            ),
            (3, 10u64.pow(15))
        );
    }

    #[test]
    fn standard_output_by_name_is_appended_to() {
        let folder = tempfile::tempdir().unwrap();
        let script = "echo precious > log; \"$0\" run block --to csv -o /dev/stdout >> log";
        crate::run_to_end(
            Command::new("sh")
                .args(["-c", script, BINARY])
                .current_dir(&folder),
        );
        assert_eq!(
            fs::read_to_string(folder.path().join("log")).unwrap(),
            "precious\n1,1\n1,1\n"
        );
    }

    #[test]
    fn a_closed_pipe_ends_quietly() {
        let mut child = command(Path::new("."), "run - -g 1e15 --every 1 --to stats")
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(b"3o!").unwrap();
        assert!(
            BufReader::new(child.stdout.take().unwrap())
                .lines()
                .next()
                .unwrap()
                .unwrap()
                .starts_with("generation")
        );
        let done = finish(child);
        assert_eq!((done.status, done.err.as_str()), (Some(141), ""));
    }

    #[test]
    fn a_full_disk_spoils_no_file() {
        for file in [
            "a.rle", "a.mc", "a.cells", "a.lif.gz", "a.npy", "a.png", "a.gif",
        ] {
            let folder = tempfile::tempdir().unwrap();
            fs::write(folder.path().join(file), "precious").unwrap();
            let script = format!("ulimit -f 1; exec \"$0\" run acorn -g 2000 -o {file}");
            let child = Command::new("sh")
                .args(["-c", &script, BINARY])
                .current_dir(&folder)
                .stderr(Stdio::piped())
                .spawn();
            let done = finish(child.unwrap());
            assert!(
                done.status == Some(1) && done.err.contains(&format!("cannot write {file}")),
                "{done:?}"
            );
            assert_eq!(
                (
                    fs::read_to_string(folder.path().join(file))
                        .unwrap()
                        .as_str(),
                    files(folder.path())
                ),
                ("precious", 1)
            );
        }
    }

    /// Runs `arguments` with so many mebibytes of address space.
    #[cfg(target_os = "linux")]
    fn cramped(folder: &Path, mebibytes: u32, arguments: &str) -> crate::Done {
        let script = format!("ulimit -v {}; exec \"$0\" {arguments}", mebibytes << 10);
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, BINARY]).current_dir(folder);
        finish(
            shell
                .stdout(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap(),
        )
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_run_that_outgrows_the_address_space_saves_its_state() {
        for mebibytes in [100, 170, 240] {
            let folder = tempfile::tempdir().unwrap();
            let explosion =
                "run soup:a1 --rule B1/S012345678 -g 1e5 --engine tiles --memory 9G -o x.mc";
            let done = cramped(folder.path(), mebibytes, explosion);
            assert!(
                done.status == Some(1)
                    && done.err.contains("ulimit")
                    && done.err.contains("is saved in"),
                "{done:?}"
            );
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_large_board_in_little_address_space_is_run_or_refused() {
        let folder = tempfile::tempdir().unwrap();
        let board = lifeplane::Board::random(8192, 8192, 0.5, 1).unwrap();
        let file = fs::File::create(folder.path().join("a.npy")).unwrap();
        lifeplane::Stack::from_boards([&board])
            .unwrap()
            .write(lifeplane::Format::Npy, file)
            .unwrap();
        for mebibytes in [50, 100, 240] {
            for command in [
                "run -g 1 --to stats",
                "run -g 1 -o b.npy",
                "step --engine tiles --to stats",
            ] {
                let done = cramped(folder.path(), mebibytes, &format!("{command} a.npy"));
                assert!(matches!(done.status, Some(0 | 1)), "{command}: {done:?}");
            }
        }
    }

    /// An allocation that aborts shows only under the few limits at which it is the first to fail.
    #[cfg(target_os = "linux")]
    #[test]
    fn reading_and_drawing_abort_under_no_limit_of_the_address_space() {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        let board = lifeplane::Board::random(2048, 2048, 0.25, 1).unwrap();
        let pattern = lifeplane::Pattern::from_board(&board);
        let is_enough = |&mebibytes: &u32| cramped(folder, mebibytes, "run 3o!").status == Some(0);
        // The thread that waits for signals needs a stack of 2 MiB besides.
        let least = (8..).find(is_enough).unwrap() + 3;
        for (file, output) in [
            ("a.rle", "b.png"),
            ("a.mc", "b.gif"),
            ("a.cells", "b.npy"),
            ("a.lif", "b.rle"),
        ] {
            pattern.save(folder.join(file)).unwrap();
            let command = format!("run {file} -g 1 -o {output}");
            let runs = (least..least + 24).map(|mebibytes| cramped(folder, mebibytes, &command));
            let refusals = Vec::from_iter(runs.take_while(|done| done.status != Some(0)));
            assert!(!refusals.is_empty(), "{command}");
            for done in refusals {
                let names_cause = done.err.contains("no room") || done.err.contains("memory");
                assert!(done.status == Some(1) && names_cause, "{command}: {done:?}");
            }
        }
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_search_with_no_address_space_for_its_threads_gives_the_same_haul() {
        let search = "search --seed a --count 4 --rule B2/S --threads 16 --json";
        assert_eq!(cramped(Path::new("."), 240, search).out, output(search, ""));
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_full_standard_output_is_a_failure() {
        for arguments in [
            "run glider",
            "run glider --to gif",
            "run glider --to png",
            "step 3o!",
            "patterns",
            "analyze block",
            "completions zsh",
        ] {
            let full = fs::File::options().write(true).open("/dev/full").unwrap();
            let done = finish(
                command(Path::new("."), arguments)
                    .stdout(full)
                    .spawn()
                    .unwrap(),
            );
            assert!(
                done.status == Some(1) && done.err.contains("standard output"),
                "{arguments}: {done:?}"
            );
        }
    }
}
