//! A builder's commands: marks, `find`, going back, and pictures to post.

use super::*;

const MARKED: &str = "x = 7, y = 1, rule = LifeHistory\nCEA.D.F!";

/// The width, and each frame's delay and first pixel.
fn gif(arguments: &str, input: &str) -> (u16, Vec<(u16, [u8; 3])>) {
    let folder = tempfile::tempdir().unwrap();
    let done = lifeplane_in(folder.path(), &format!("{arguments} -o a.gif"), input);
    assert_eq!(done.status, Some(0), "{done:?}");
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let file = std::fs::File::open(folder.path().join("a.gif")).unwrap();
    let decoder = options.read_info(file).unwrap();
    let width = decoder.width();
    let frames = decoder.into_iter().map(Result::unwrap);
    (
        width,
        frames
            .map(|frame| (frame.delay, frame.buffer[..3].try_into().unwrap()))
            .collect(),
    )
}

#[test]
fn marks_are_kept_unless_the_rule_has_two_states() {
    assert!(output("run - -g 1 --to rle", MARKED).ends_with("LifeHistory\n.A$DEB.D.F$.A!\n"));
    let plain = lifeplane("run - --rule Life --to rle", MARKED);
    assert!(plain.out.contains("B3/S23") && plain.err.contains("not kept"));
    assert!(lifeplane("analyze -", MARKED).err.contains("state 6"));
    assert!(
        lifeplane("run - --to cells", MARKED)
            .err
            .contains("only the live cells")
    );
    assert!(
        output("run blinker --rule B36/S23 --history --to rle", "")
            .contains("rule = B36/S23History")
    );
}

#[test]
fn a_file_is_not_replaced_by_one_that_has_lost_its_states() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("post.rle");
    for (command, row) in [("run", "3A.H"), ("step", "3A.D")] {
        let text = format!("x = 5, y = 1, rule = LifeSuper\n{row}!");
        std::fs::write(&file, &text).unwrap();
        let line = format!("{command} {0} -o {0}", file.display());
        assert!(lifeplane(&line, "").err.contains("will not replace"));
        assert_eq!(std::fs::read_to_string(&file).unwrap(), text);
        lifeplane(&format!("{line} --rule Life"), "");
        assert!(std::fs::read_to_string(&file).unwrap().contains("B3/S23"));
    }
}

#[test]
fn each_state_has_a_colour_of_its_own_in_each_theme() {
    for theme in ["dark", "light"] {
        let colour = |state: char| {
            let text = format!("x = 2, y = 1, rule = LifeHistory\n{state}A!");
            gif(
                &format!("run - --history --window 0,0,2,1 --theme {theme}"),
                &text,
            )
            .1[0]
                .1
        };
        let colours: std::collections::HashSet<[u8; 3]> = ".ABCDEF".chars().map(colour).collect();
        assert_eq!(colours.len(), 7);
    }
}

#[test]
fn a_loop_has_one_period_at_the_pace_and_in_the_theme_that_are_asked_for() {
    let (width, frames) = gif(
        "run pulsar --loop --fps 4 --theme light --margin 5 --scale 2",
        "",
    );
    assert_eq!((width, frames), (2 * (15 + 10), vec![(25, [255; 3]); 3]));
    assert_eq!(gif("run gosper-glider-gun --loop", "").1.len(), 30);
}

#[test]
fn a_small_board_is_animated_large_and_slowly() {
    let (width, frames) = gif("step -g 8", "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]");
    assert!(width >= 300 && frames.len() == 9 && frames.iter().all(|frame| frame.0 == 50));
    assert_eq!(
        gif("step -g 2 --fps 10 --scale 3", "[[1,1]]"),
        (
            6,
            vec![
                (10, [167, 243, 208]),
                (10, [15, 23, 42]),
                (10, [15, 23, 42])
            ]
        )
    );
}

#[test]
fn find_lists_and_replaces() {
    let scene = "eater@9,9,rot90 glider@30,0,flip-x,+1 block";
    assert_eq!(
        output(&format!("find eater {scene}"), "").lines().last(),
        Some("1 match.")
    );
    let found: serde_json::Value =
        serde_json::from_str(&output(&format!("find glider {scene} --json"), "")).unwrap();
    let cells = |parts: &str| output(&format!("run {parts} --to life106"), "");
    assert_eq!(
        cells(&format!("glider{}", found["placement"].as_str().unwrap())),
        cells("glider@30,0,flip-x,+1")
    );
    let without = output(
        &format!("find glider {scene} --replace b! --to life106"),
        "",
    );
    assert_eq!(without, cells("eater@9,9,rot90 block"));
}

#[test]
fn a_negative_count_goes_back() {
    assert!(output("run glider -g -4e3 --to stats", "").ends_with("\n0,5,-1000,-1000,3,3\n"));
    let done = lifeplane("run r-pentomino -g -1", "");
    assert!(done.status == Some(1) && done.err.contains("cannot go back 1 generation"));
}

#[test]
fn options_that_would_do_nothing_are_refused() {
    for arguments in [
        "run glider --fps 5",
        "run glider --fps 60 -o a.gif",
        "run glider --fps nan -o a.gif",
        "run glider --theme light",
        "run glider --margin 2 --to rle",
        "run glider --track",
        "run glider --track --follow -o a.gif",
        "run glider --loop -o a.png",
        "run glider -g -4 --every 1",
        "step glider --fps 5",
        "find block block -o a.rle",
    ] {
        assert_eq!(lifeplane(arguments, "").status, Some(2), "{arguments}");
    }
}

#[test]
fn the_first_and_the_last_frame_are_held() {
    let (_, frames) = gif("run glider -g 3 --fps 10 --hold 2.5", "");
    assert!(frames.iter().map(|frame| frame.0).eq([250, 10, 10, 250]));
    assert!(
        lifeplane("run glider -g 3 --to gif --hold -1", "")
            .err
            .contains("0.02 to 600")
    );
}
