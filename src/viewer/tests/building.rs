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
    let rule = || Command::SetRule {
        rule: "B03/S23".into(),
    };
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
