//! `search` and `merge`: nothing is lost, and what they print can be pasted.

use std::fs;

use crate::{lifeplane_in, output};

#[test]
fn a_file_grows_with_its_own_search_and_is_safe_from_others() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| lifeplane_in(folder.path(), arguments, "");
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    let first = run("search --count 5 -o a.json");
    let seed = first
        .err
        .trim_end()
        .strip_prefix("note: the seed is ")
        .unwrap();
    assert_eq!(run("search --count 9 -o a.json").status, Some(0));
    let nine = output(&format!("search --seed {seed} --count 9 --json"), "");
    assert_eq!(read("a.json"), nine);

    run(&format!(
        "search --seed {seed} --first 9 --count 3 -o b.json"
    ));
    fs::write(folder.path().join("board.json"), "[[1]]").unwrap();
    for (arguments, cause) in [
        ("search --seed other --count 20 -o a.json", "another search"),
        (
            "search --symmetry D8_1 --count 20 -o a.json",
            "symmetries differ",
        ),
        ("search --count 8 -o a.json", "9 soups already"),
        ("search --count 1 -o board.json", "no haul"),
        ("search -o missing/a.json", "cannot write"),
        ("merge b.json -o a.json", "will not replace a.json"),
        ("merge b.json -o board.json", "will not replace board.json"),
        ("merge a.json b.json a.json -o a.json", "counted twice"),
        ("merge a.json board.json", "board.json: this is no haul"),
        ("analyze a.json", "`lifeplane merge a.json` shows it"),
        ("analyze k_abc7", "soup:k_abc7"),
    ] {
        let done = run(arguments);
        assert!(
            done.status == Some(1) && done.out.is_empty(),
            "{arguments}: {done:?}"
        );
        assert!(done.err.contains(cause), "{arguments}: {done:?}");
        assert_eq!([read("a.json"), read("board.json")], [&nine, "[[1]]"]);
    }
    assert_eq!(run("merge b.json a.json -o a.json").status, Some(0));
    let twelve = output(&format!("search --seed {seed} --count 12 --json"), "");
    assert_eq!(read("a.json"), twelve);
}

#[test]
fn without_a_seed_the_file_names_the_whole_search() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| lifeplane_in(folder.path(), arguments, "");
    let whole = "search --seed k_a --rule B38/S23 --symmetry D4_x1 --json";
    run(&format!("{whole} --count 2 -o a.json"));
    assert_eq!(run("search --seed k_a --count 4 -o a.json").status, Some(1));
    assert_eq!(
        run("search --count 4 -o a.json --json").out,
        output(&format!("{whole} --count 4"), "")
    );
}

#[cfg(unix)]
#[test]
fn printed_commands_show_their_soups() {
    use std::process::Command;

    let table = crate::run_to_end(
        Command::new(crate::BINARY)
            .args(["search", "--seed=-a/b@1,2 '$(x)", "--count=4"])
            .args(["--rule=B36/S125", "--symmetry=D2_+1"]),
    )
    .out;
    let rows: Vec<_> = (table.lines())
        .filter_map(|line| line.split_once("  lifeplane "))
        .collect();
    assert!(rows.len() >= 4, "{table}");
    for (row, arguments) in rows {
        let script = format!("\"$0\" {arguments} --json");
        let shown = crate::run_to_end(Command::new("sh").args(["-c", &script, crate::BINARY])).out;
        let wanted = match row.split_whitespace().collect::<Vec<_>>()[..] {
            [lifespan] => format!("\"lifespan\":{},", lifespan.replace(',', "")),
            [_, title, ..] => format!("\"{}", title.split("...").next().unwrap()),
            [] => "undecided".into(),
        };
        assert!(shown.contains(&wanted), "{row}: {shown}");
    }
}

#[cfg(unix)]
#[test]
fn the_same_command_goes_on_after_any_signal() {
    use lifeplane::Haul;

    use crate::interruptions::send;
    use crate::{command, finish};

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.json");
    let soups = || Haul::load(&path).map_or(0, |haul| haul.soups());
    for signal in ["KILL", "TERM"] {
        let before = soups();
        let child = command(folder.path(), "search --threads 2 -o a.json").spawn();
        let mut child = child.unwrap();
        crate::waiting::wait_until(|| {
            assert_eq!(child.try_wait().unwrap(), None);
            soups() != before
        });
        send(signal, &child);
        let done = finish(child);
        if signal == "TERM" {
            assert_eq!(done.status, Some(130), "{done:?}");
            assert!(done.err.contains("going on from"), "{done:?}");
            assert_eq!(
                done.out,
                lifeplane_in(folder.path(), "merge a.json", "").out
            );
        }
    }
    let haul = Haul::load(&path).unwrap();
    let (seed, numbers) = haul.ranges().next().unwrap();
    let unbroken = format!("search --seed {seed} --count {} --json", numbers.end);
    assert_eq!(fs::read_to_string(&path).unwrap(), output(&unbroken, ""));
}
