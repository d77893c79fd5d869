use super::*;

const MARKED: &str = "x = 6, y = 2, rule = LifeHistory\n2C2.DF$2E.B!";

fn find(needle: &str) -> Command {
    let needle = needle.into();
    Command::Find { needle }
}

#[test]
fn marks_go_through_a_turn_a_link_and_an_undo() {
    let mut viewer = open(MARKED);
    let start = viewer.pattern();
    assert_eq!([0, 4, 5].map(|x| start.state((x, 0))), [3, 4, 6]);
    viewer.act(turn("flip-x"));
    assert_eq!([5, 1, 0].map(|x| viewer.pattern().state((x, 0))), [3, 4, 6]);

    let (link, mut other) = (viewer.link().unwrap(), open("block"));
    other.act(Command::OpenLink { link });
    assert_eq!(other.pattern(), viewer.pattern());
    viewer.act(Command::Undo);
    assert_eq!(viewer.pattern(), start);
}

#[test]
fn the_pencil_draws_its_state_and_a_second_stroke_takes_it_away() {
    let mut viewer = open("block");
    viewer.act(Command::Pencil { state: 6 });
    viewer.toggle((2, 0));
    viewer.act(STEP);
    assert_eq!([0, 1, 2].map(|x| viewer.pattern().state((x, 0))), [1, 2, 6]);
    viewer.toggle((2, 0));
    assert_eq!(viewer.pattern().state((2, 0)), 0);
    viewer.act(Command::KeepHistory { is_on: false });
    assert!(!viewer.pattern().has_history());
}

#[test]
fn no_history_meets_a_b0_rule() {
    let rule = || set_rule("B03/S23");
    assert!(open(MARKED).send(rule()).is_err());
    let mut viewer = open("block");
    viewer.act(rule());
    assert!(viewer.send(Command::KeepHistory { is_on: true }).is_err());
    viewer.act(Command::Pencil { state: 4 });
    assert!(
        viewer
            .send(Command::Draw {
                at: None,
                alive: None
            })
            .is_err()
    );
}

#[test]
fn matches_hold_until_the_cells_change() {
    let mut viewer = open("gosper-glider-gun");
    viewer.select((0, 4), (1, 5));
    viewer.act(find(""));
    assert_eq!(viewer.frame().matches.map(|it| it.count), Some(2));
    viewer.act(STEP);
    assert!(viewer.frame().matches.is_none());
    assert!(
        viewer
            .send(find("blokc"))
            .unwrap_err()
            .to_string()
            .contains("did you mean `block`")
    );
}

#[test]
fn an_earlier_generation_of_the_selection_runs_into_it_and_can_be_undone() {
    let mut viewer = open("b2o27b2o$2o28b2o$bo!");
    let now = viewer.universe().to_pattern();
    viewer.select((0, 0), (3, 3));
    viewer.act(Command::Reverse {
        generations: "2".into(),
    });
    let earlier = viewer.universe().to_pattern();
    assert!(earlier.advanced(2).unwrap().same_cells(&now) && !earlier.same_cells(&now));
    viewer.act(Command::Undo);
    assert_eq!(viewer.universe().to_pattern(), now);
}

#[test]
fn only_the_selected_objects_go_back() {
    let mut viewer = open("bo7b2o$2bo6b2o$3o!");
    viewer.select((0, 0), (3, 3));
    viewer.act(Command::Rewind {
        generations: "8".into(),
    });
    let wanted = [
        (-1, -2),
        (0, -1),
        (-2, 0),
        (-1, 0),
        (0, 0),
        (9, 0),
        (10, 0),
        (9, 1),
        (10, 1),
    ];
    assert_eq!(viewer.live(), Cells::from(wanted));
}

#[test]
fn a_selection_does_not_go_back_into_or_through_other_objects() {
    let mut viewer = open("2o$2o7$9bo$10bo$8b3o!");
    let start = viewer.pattern();
    viewer.select((7, 7), (11, 11));
    for (generations, is_free) in [(32, false), (400, false), (8, true)] {
        let generations = generations.to_string();
        assert_eq!(
            viewer.attempt(Command::Rewind { generations }).is_ok(),
            is_free
        );
        assert_eq!(viewer.pattern() == start, !is_free);
    }
}

#[test]
fn a_replacement_that_was_copied_lands_on_the_match() {
    let mut viewer = open("#CXRLE Pos=-12,-12\nx = 4, y = 4\n2o$obo$2bo$2b2o!");
    let (needle, with) = (
        "eater".into(),
        "#CXRLE Pos=19,9\nx = 2, y = 2\n2o$2o!".into(),
    );
    viewer.act(Command::Replace { needle, with });
    assert_eq!(viewer.universe().bounds(), Rect::new((-12, -12), 2, 2).ok());
}

#[test]
fn edits_wait_for_a_task_and_the_view_does_not() {
    let mut viewer = open("block");
    let toggle = Command::Draw {
        at: None,
        alive: None,
    };
    for command in [find("block"), toggle, zoom(0.5)] {
        viewer.send(command).unwrap();
    }
    let frame = viewer.frame();
    assert_eq!(
        (frame.task, frame.waiting, frame.scale),
        (Some("finding"), 1, 7.0)
    );
    viewer.send(Command::StopTask).unwrap();
    assert_eq!((viewer.frame().task, viewer.live().len()), (None, 3));
}
