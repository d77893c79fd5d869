use super::*;
use crate::viewer::Header;

fn populations(store: &Store) -> Vec<u128> {
    store.patterns().iter().map(Pattern::population).collect()
}

fn only_record(store: &Store) -> (String, Vec<u8>) {
    assert_eq!(store.0.len(), 1);
    store.0.clone().pop_first().unwrap()
}

#[test]
fn looking_running_and_trying_rules_and_boards_make_no_drawing() {
    let (mut viewer, mut store) = (open("glider"), Store::default());
    let dead = Command::SetEdges {
        edges: "dead".into(),
    };
    let history = Command::KeepHistory { is_on: true };
    for command in [
        go_to(9),
        set_rule("Seeds"),
        STEP,
        history,
        Command::MarkBoard,
        dead,
        Command::Undo,
    ] {
        viewer.act(command);
        store.update(&mut viewer);
    }
    assert!(store.0.is_empty());
}

#[test]
fn a_drawing_outlives_runs_boards_and_other_patterns() {
    let (mut viewer, mut store) = (open("glider"), Store::default());
    viewer.toggle((9, 9));
    let drawn = viewer.pattern();
    let dead = || Command::SetEdges {
        edges: "dead".into(),
    };
    viewer.select((0, 0), (3, 3));
    for command in [
        Command::MarkBoard,
        dead(),
        go_to(50),
        Command::MarkBoard,
        dead(),
        opening("acorn"),
    ] {
        viewer.act(command);
    }
    viewer.act(go_to(1));
    viewer.toggle((20, 20));
    viewer.clear_all();
    store.update(&mut viewer);
    assert_eq!(store.patterns()[0], drawn);
    assert_eq!(populations(&store), [6, later("acorn", 1).population() + 1]);
}

#[test]
fn two_viewers_that_edit_one_drawing_lose_nothing() {
    let (mut first, mut second, mut store) = (open("block"), open("glider"), Store::default());
    first.toggle((9, 9));
    store.update(&mut first);
    second.act(Command::OpenDrawing {
        input: only_record(&store).1,
    });
    first.toggle((8, 8));
    store.update(&mut first);
    second.toggle((0, 0));
    store.update(&mut second);
    assert_eq!(populations(&store), [4, 6]);
}

#[test]
fn a_name_stays_through_undo_and_a_deletion_through_all_but_an_edit() {
    let (mut viewer, mut store) = (open("block"), Store::default());
    viewer.toggle((9, 9));
    viewer.toggle((8, 8));
    store.update(&mut viewer);
    let (input, name) = (only_record(&store).1, "Mine".into());
    viewer.act(Command::RenameDrawing { input, name });
    viewer.act(Command::Undo);
    store.update(&mut viewer);
    let (key, record) = only_record(&store);
    let header = Header::read(&record).unwrap();
    assert_eq!(
        (header.name.as_deref(), header.about.as_str()),
        (Some("Mine"), "5 cells, B3/S23")
    );
    assert_eq!(viewer.frame().name, header.name);

    for command in [
        Command::DeleteDrawing { key },
        set_rule("Seeds"),
        Command::Undo,
    ] {
        viewer.act(command);
    }
    store.update(&mut viewer);
    assert!(store.0.is_empty());
    viewer.toggle((7, 7));
    store.update(&mut viewer);
    assert_eq!(populations(&store), [6]);
}

#[test]
fn a_failure_shows_until_the_change_has_been_stored() {
    let (mut viewer, mut store) = (open("block"), Store::default());
    viewer.toggle((9, 9));
    viewer.next_change().unwrap();
    viewer.stored(Err("full".into()));
    viewer.act(opening("glider"));
    assert_eq!(viewer.frame().storage.fault.as_deref(), Some("full"));
    assert!(viewer.time_to_next_change().as_secs() <= 2);
    store.update(&mut viewer);
    assert_eq!(
        (viewer.frame().storage.fault, populations(&store)),
        (None, vec![5])
    );
}

#[test]
fn closing_makes_the_edits_that_wait() {
    let (mut viewer, mut store) = (open("x = 3, y = 2, rule = B2/S\nobo$2o!"), Store::default());
    for command in [go_to(1 << 40), turn("rot90"), STEP] {
        viewer.send(command).unwrap();
    }
    viewer.close();
    store.update(&mut viewer);
    assert_eq!(store.patterns(), [viewer.pattern()]);
}

#[test]
fn a_snapshot_goes_on_with_its_drawing_and_stores_what_was_behind() {
    let (mut viewer, mut store) = (open("block"), Store::default());
    viewer.toggle((9, 9));
    store.update(&mut viewer);
    viewer.toggle((8, 8));
    let mut reloaded = open("glider");
    reloaded.restore(&viewer.snapshot().unwrap()).unwrap();
    store.update(&mut reloaded);
    assert_eq!(populations(&store), [6]);
}

#[test]
fn the_samples_of_stored_drawings_open() {
    let snapshot = include_str!("../../../tests/data/saved/link-1/snapshot.txt").trim();
    let taken = Header::record_of_snapshot(snapshot, 1).unwrap();
    let record = include_bytes!("../../../tests/data/saved/drawing-1/0123456789abcdef.drawing");
    for input in [taken, record.to_vec()] {
        let mut viewer = open("block");
        viewer.act(Command::OpenDrawing { input });
        assert_eq!(viewer.board(), Rect::new((-1, -1), 5, 6).ok());
        assert_eq!(viewer.live(), Cells::from([(2, 1), (2, 2), (2, 3)]));
        assert_eq!(viewer.universe().rule().to_string(), "B36/S23");
    }
    for end in 0..record.len() - 1 {
        let input = record[..end].to_vec();
        assert!(
            open("block")
                .attempt(Command::OpenDrawing { input })
                .is_err()
        );
    }
}
