use super::*;
use crate::viewer::Dots;

#[test]
fn commands_keep_their_order_and_the_view_in_which_they_were_given() {
    let mut viewer = open("blinker");
    let at = viewer.pixel((1, -1));
    for command in [
        STEP,
        Command::Draw { at, alive: None },
        Command::Pan { by: [500.0; 2] },
    ] {
        viewer.send(command).unwrap();
    }
    viewer.act(Command::Fit);
    assert_eq!(viewer.live(), Cells::from([(1, 0), (1, 1)]));
}

#[test]
fn a_step_that_never_ends_gives_way_and_a_pause_lets_edits_through() {
    let mut viewer = open("acorn");
    viewer.act(set_rule("Seeds"));
    for command in [
        go_to(1 << 40),
        STEP,
        Command::SelectAll,
        Command::Clear,
        STEP,
        zoom(0.5),
    ] {
        viewer.send(command).unwrap();
        viewer.work(|| true);
    }
    let frame = viewer.frame();
    assert!(frame.target == Some((1 << 40) + 1) && frame.scale == 7.0 && !viewer.live().is_empty());
    assert_eq!(frame.waiting, 3);
    viewer.send(Command::RunOrPause).unwrap();
    assert!(viewer.frame().target.is_none() && viewer.live().is_empty());
}

#[test]
fn bad_input_names_its_place_and_changes_nothing() {
    let mut viewer = open("glider");
    viewer.toggle((9, 9));
    viewer.select((0, 0), (9, 9));
    let before = format!("{:?} {:?}", viewer.pattern(), viewer.frame());
    let (text, at) = (|text: &str| text.to_owned(), None);
    for (command, cause) in [
        (opening("x = 3, y = 3\nbo$2b?o!"), "line 2, column 6"),
        (
            Command::Paste {
                input: "[[0,1],\n[1,7]]".into(),
                at,
            },
            "line 2",
        ),
        (
            Command::Paste {
                input: "Cargo.toml".into(),
                at,
            },
            "",
        ),
        (opening("patterns/glider.rle"), ""),
        (opening(vec![0x1f, 0x8b, 8, 0]), "gzip"),
        (set_rule("B9/S"), "B9/S"),
        (set_rule("B3/S23:T4,4"), "outside the 4 by 4 grid"),
        (
            Command::GoTo {
                generation: text("soon"),
            },
            "whole number",
        ),
        (
            Command::LookAt {
                x: text("2^62"),
                y: text("0"),
            },
            "2^62",
        ),
        (
            Command::Fill {
                density: 2.0,
                seed: 0,
            },
            "density",
        ),
        (
            Command::SetEdges {
                edges: text("dead"),
            },
            "no board",
        ),
    ] {
        let error = viewer.send(command.clone()).unwrap_err().to_string();
        assert!(error.contains(cause), "{command:?}: {error}");
        assert_eq!(
            format!("{:?} {:?}", viewer.pattern(), viewer.frame()),
            before
        );
    }
}

#[test]
fn an_unknown_turn_is_refused_by_name() {
    let message = r#"{"do": "turn", "turn": "inside-out"}"#;
    let error = serde_json::from_str::<Command>(message).unwrap_err();
    assert!(error.to_string().contains("`inside-out` is no turn"));
}

#[test]
fn a_preview_shows_and_changes_nothing_until_it_is_put_down() {
    let mut viewer = open("block");
    let shade = |viewer: &mut Viewer, cell| viewer.frame().dots.at(viewer.pixel(cell).unwrap());
    viewer.select((0, 0), (1, 0));
    viewer.act(Command::Grab { at: None });
    viewer.act(Command::Nudge { by: [5, -2] });
    let shades = [(0, 0), (0, 1), (5, -2)].map(|cell| shade(&mut viewer, cell).unwrap());
    assert_eq!(shades, [0, Dots::ALIVE, Dots::PREVIEW]);
    assert_eq!(viewer.pattern(), later("block", 0));
    viewer.act(Command::Cancel);
    assert_eq!(shade(&mut viewer, (0, 0)), Some(Dots::ALIVE));

    viewer.act(Command::Grab { at: None });
    viewer.act(Command::Nudge { by: [0, 2] });
    viewer.act(STEP);
    assert_eq!(viewer.live(), Cells::from([(0, 1), (1, 1), (0, 2), (1, 2)]));
}

#[test]
fn four_turns_bring_a_selection_of_any_shape_back() {
    for corner in [(6, 2), (7, 2), (7, 3), (6, 9)] {
        let mut viewer = open("acorn");
        viewer.select((0, 0), corner);
        for count in 1..=4 {
            viewer.act(turn("rot270"));
            assert_eq!(viewer.pattern() == later("acorn", 0), count == 4);
        }
    }
}

#[test]
fn a_copy_pastes_as_the_same_cells_and_brings_its_rule_to_an_empty_plane() {
    let mut viewer = open("x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!");
    viewer.select((1, 1), (5, 5));
    let copy = viewer.text(Command::Copy).unwrap();
    let mut other = open("x = 0, y = 0\n!");
    other.paste_at(&copy, (10, 10));
    other.act(Command::PutDown);
    assert_eq!(other.live(), Cells::from([(10, 9), (9, 10), (10, 10)]));
    assert_eq!(other.universe().rule().to_string(), "B36/S23");
    other.paste_at("x = 1, y = 1, rule = B2/S\no!", (0, 0));
    assert!(other.take_notices()[0].contains("meant for B2/S"));
}

#[test]
fn a_fill_stays_in_the_selection() {
    let mut viewer = open("block");
    viewer.select((1, -20), (20, 19));
    viewer.act(Command::Fill {
        density: 0.25,
        seed: 1,
    });
    let (inside, outside): (Cells, Cells) =
        (viewer.live().iter()).partition(|(x, y)| (1..=20).contains(x) && (-20..20).contains(y));
    assert_eq!(outside, Cells::from([(0, 0), (0, 1)]));
    assert!((150..250).contains(&inside.len()));
    viewer.act(Command::Cancel);
    viewer.act(zoom(1e-9));
    let error = viewer
        .send(Command::Fill {
            density: 0.5,
            seed: 1,
        })
        .unwrap_err();
    assert_eq!(error.kind(), crate::ErrorKind::TooLarge);
}

#[test]
fn vast_patterns_are_edited_without_listing_their_cells() {
    let mut viewer = open("gosper-glider-gun");
    viewer.act(go_to(1 << 60));
    let before = viewer.pattern();
    viewer.act(Command::Fit);
    viewer.act(Command::SelectAll);
    viewer.act(turn("rot180"));
    assert!(viewer.pattern() != before && viewer.pattern().population() == before.population());
    assert!(
        viewer
            .text(Command::Copy)
            .unwrap_err()
            .to_string()
            .contains("macrocell")
    );
    assert!(
        viewer
            .send(Command::Draw {
                at: Some([9.0; 2]),
                alive: None
            })
            .is_err()
    );
    viewer.act(Command::Undo);
    assert_eq!(viewer.pattern(), before);
}

#[test]
fn what_may_surprise_is_said() {
    let notices = |input: &str, commands: &[Command]| {
        let mut viewer = open(input);
        commands
            .iter()
            .for_each(|command| viewer.act(command.clone()));
        viewer.take_notices().concat()
    };
    let hexagonal = "x = 3, y = 3, rule = B2/S34H\nbo$2bo$3o!";
    assert!(notices(hexagonal, &[turn("rot90")]).contains("run differently"));
    assert_eq!(notices(hexagonal, &[turn("rot180"), turn("swap-xy")]), "");
    assert!(notices("glider", &[STEP, turn("rot90"), BACK]).contains("edit in generation 1"));
    let dead = Command::SetEdges {
        edges: "dead".into(),
    };
    let one_cell = [Command::Select { at: None }, Command::MarkBoard, dead];
    assert!(notices("glider", &one_cell).contains("outside the board"));
}

#[test]
fn a_selection_floats_over_the_cells_that_it_comes_to_lie_among() {
    let mut viewer = open("3b2o$3b2o2$7o!");
    let start = viewer.live();
    viewer.select((0, 3), (6, 3));
    viewer.act(turn("rot90"));
    assert_eq!(
        viewer.text(Command::Copy).unwrap().matches('o').count() - 1,
        7
    );
    for command in [turn("rot90"), Command::Undo, turn("rot90")] {
        viewer.act(command);
    }
    assert_eq!(viewer.live(), start);
    viewer.act(turn("rot90"));
    viewer.act(Command::Clear);
    assert_eq!(viewer.live().len(), 4);
}

#[test]
fn a_cut_takes_just_what_it_copies() {
    let mut viewer = open("gosper-glider-gun");
    viewer.select((0, 0), (40, 40));
    let tickets = [go_to(3000), Command::Cut].map(|command| viewer.ask(command));
    while viewer.has_waiting_commands() {
        viewer.work(|| true);
    }
    let cut = viewer
        .take_events()
        .into_iter()
        .find_map(|event| match event {
            Event::Answer(ticket, Ok(Answer::Text(text))) if ticket == tickets[1] => Some(text),
            _ => None,
        });
    let cut: Pattern = str::from_utf8(&cut.unwrap()).unwrap().parse().unwrap();
    assert_eq!(
        viewer.pattern().union(&cut).unwrap(),
        later("gosper-glider-gun", 3000)
    );
    assert!(
        viewer
            .text(Command::Cut)
            .unwrap_err()
            .to_string()
            .contains("no cell")
    );

    let rest = viewer.pattern();
    viewer.paste_at("block", (0, 0));
    assert!(viewer.text(Command::Cut).unwrap().contains("2o$2o!"));
    assert!(viewer.text(Command::Cut).is_err() && !viewer.has_preview());
    viewer.act(Command::Clear);
    assert_eq!(viewer.pattern(), rest);
}

#[test]
fn the_rule_enters_and_leaves_a_torus_and_a_choice_of_it_stays() {
    let rule = |viewer: &Viewer| viewer.universe().rule().to_string();
    let mut viewer = open("gosper-glider-gun");
    viewer.act(set_rule("B3/S23:T64,64"));
    assert_eq!(
        (rule(&viewer).as_str(), viewer.live().len()),
        ("B3/S23:T64,64", 36)
    );
    let torus = viewer.text(Command::Copy).unwrap();
    viewer.act(set_rule("HighLife"));
    viewer.clear_all();
    viewer.paste_at("glider", (0, 0));
    viewer.act(Command::PutDown);
    assert_eq!(rule(&viewer), "B36/S23");
    viewer.act(Command::Pencil { state: 6 });
    viewer.act(opening("[[1,1],[0,1]]"));
    assert_eq!(
        (rule(&viewer).as_str(), viewer.frame().pencil),
        ("B36/S23:P2,2", 1)
    );

    let mut empty = open("x = 0, y = 0\n!");
    empty.paste_at(&torus, (0, 0));
    assert_eq!(rule(&empty), "B3/S23:T64,64");
}
