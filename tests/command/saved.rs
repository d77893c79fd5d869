//! Runs that an earlier release left unfinished still go on.

use std::fs;
use std::path::Path;

use crate::lifeplane_in;

/// The run of which each sample is the first part.
const WHOLE_RUN: &str = "run soup:k_saved1 --rule B34/S34:T64,64 -g 1e5";

#[test]
fn a_saved_part_goes_on_to_the_file_of_an_unbroken_run() {
    let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/saved/part-1");
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    for sample in samples.read_dir().unwrap().flatten() {
        fs::write(
            folder.join(sample.file_name()),
            fs::read(sample.path()).unwrap(),
        )
        .unwrap();
    }
    let commands = fs::read_to_string(samples.join("commands.txt")).unwrap();
    assert_eq!(commands.lines().count(), 4);
    for command in commands.lines() {
        let words: Vec<&str> = command.split(' ').collect();
        let [_, _, _, "-g", _, options @ .., "--resume", _, "-o", name] = &words[..] else {
            panic!("{command}");
        };
        let unbroken = format!("{WHOLE_RUN} {} -o whole-{name}", options.join(" "));
        for arguments in [words[1..].join(" "), unbroken] {
            let done = lifeplane_in(folder, &arguments, "");
            assert_eq!(done.status, Some(0), "{arguments}: {done:?}");
        }
        let read = |name: &str| fs::read(folder.join(name)).unwrap();
        assert!(read(name) == read(&format!("whole-{name}")), "{name}");
    }
}
