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
