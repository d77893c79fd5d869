//! `lifeplane reverse`, and the lesson that it is for.

use crate::{lifeplane, output};

#[test]
fn a_name_comes_out_of_its_start() {
    let start = output("reverse text:Hi -g 2", "");
    assert_eq!(
        output("run - -g 2 --to set", &start),
        output("run text:Hi --to set", "")
    );
    assert!(lifeplane("run text:☃", "").err.contains("the font has no"));
}

#[test]
fn what_was_found_is_written_though_another_has_no_start() {
    let stack = "[[[1,1],[1,1]],[[1,0],[0,0]]]";
    let written = lifeplane("reverse -", stack);
    assert!(
        written
            .err
            .contains("1 have a start, 1 are proved to have none")
    );
    assert_eq!(
        output("step -", &written.out),
        output("step - -g 0", "[[[1,1],[1,1]],[[0,0],[0,0]]]")
    );
    assert!(
        lifeplane("reverse - --json", stack)
            .out
            .ends_with("{\"result\":\"none\"}\n")
    );
}

#[test]
fn going_back_names_the_search_where_it_refuses() {
    assert!(
        lifeplane("run r-pentomino -g -1", "")
            .err
            .contains("lifeplane reverse")
    );
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_keeps_the_starts_that_were_found() {
    use std::io::Write;

    let block = output("run block --window -15,-15,30,30 --to json", "");
    let hard = output(
        "run soup:a --rule B3/S23:T30,30 -g 40 --window -15,-15,30,30 --to json",
        "",
    );
    let folder = tempfile::tempdir().unwrap();
    let arguments = "reverse - -g 9 --edges wrap --effort 1e12 --threads 1 -o starts.json";
    let mut child = crate::command(folder.path(), arguments).spawn().unwrap();
    // The blank lines are more than a pipe holds, so the command has begun once they are written.
    let input = format!("{block}{hard}{}", "\n".repeat(1 << 18));
    (child.stdin.take().unwrap().write_all(input.as_bytes())).unwrap();
    // The block takes a moment, and the soup has no end.
    crate::waiting::wait_for_work(&mut child, std::time::Duration::from_secs(1));
    crate::interruptions::send("TERM", &child);
    assert_eq!(crate::finish(child).status, Some(130));
    let starts = std::fs::read_to_string(folder.path().join("starts.json")).unwrap();
    assert!(starts.starts_with(&block));
}
