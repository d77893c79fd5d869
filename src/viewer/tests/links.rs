use std::io::Write;

use base64::Engine;
use fastrand::Rng;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};

use super::*;
use crate::{Edges, ErrorKind};

fn open_link(link: &str) -> crate::Result<Viewer> {
    let mut viewer = open("block");
    viewer.send(Command::OpenLink { link: link.into() })?;
    viewer.act(zoom(1.0));
    Ok(viewer)
}

fn cells(bytes: &[u8]) -> String {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::fast());
    packer.write_all(bytes).unwrap();
    let packed = packer.finish().unwrap();
    format!(
        "cells={}",
        base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(packed)
    )
}

#[test]
fn the_samples_of_version_1_open() {
    let sample = |text: &str| open_link(text.trim()).unwrap();
    let mut gun = sample(include_str!("../../../tests/data/saved/link-1/gun.txt"));
    let frame = gun.frame();
    assert_eq!(gun.pattern(), later("gosper-glider-gun", 60));
    assert_eq!((frame.centre.0, frame.scale), (Point::new(20, -3), 7.0));
    assert!(frame.has_trails && frame.speed == "240 gen/s");

    let far = sample(include_str!("../../../tests/data/saved/link-1/far.txt"));
    assert_eq!(far.pattern(), later("gosper-glider-gun", 1 << 40));

    let mut board = sample(include_str!(
        "../../../tests/data/saved/link-1/snapshot.txt"
    ));
    assert_eq!(board.board(), Rect::new((-1, -1), 5, 6).ok());
    assert_eq!(board.live(), Cells::from([(1, 2), (2, 2), (3, 2)]));
    assert_eq!(board.universe().rule().to_string(), "B36/S23");
    assert_eq!(
        (
            board.universe().generation(),
            board.timeline.origin().generation()
        ),
        (3, 0)
    );
}

#[test]
fn a_link_and_a_snapshot_give_back_the_cells_and_the_view() {
    let inputs = [
        "acorn",
        "x = 0, y = 0\n!",
        "[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]",
        "x = 3, y = 1, rule = B026/S1\n3o!",
    ];
    for input in inputs {
        let mut viewer = open(input);
        viewer.act(go_to(7));
        viewer.toggle((0, 0));
        viewer.act(go_to(20));
        viewer.act(Command::LookAt {
            x: "-5".into(),
            y: "2".into(),
        });
        viewer.act(zoom(0.25));
        let mut restored = open("block");
        restored.restore(&viewer.snapshot().unwrap()).unwrap();
        restored.act(zoom(1.0));
        assert_eq!(restored.timeline.origin(), viewer.timeline.origin());
        for mut other in [restored, open_link(&viewer.link().unwrap()).unwrap()] {
            assert_eq!(other.pattern(), viewer.pattern());
            assert_eq!(other.frame().dots, viewer.frame().dots);
            assert_eq!(other.edges(), input.starts_with('[').then_some(Edges::Dead));
        }
    }
}

#[test]
fn too_many_cells_are_linked_by_their_start_or_refused() {
    let mut viewer = open("x = 3, y = 2, rule = B2/S\nobo$2o!");
    viewer.act(go_to(1200));
    let link = viewer.link().unwrap();
    assert!(link.len() < 300 && link.contains("&gen=1200"));
    viewer.act(Command::Fit);
    viewer.act(Command::Fill {
        density: 0.5,
        seed: 1,
    });
    assert_eq!(viewer.link().unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn a_link_that_is_cut_or_changed_anywhere_never_gives_other_cells() {
    let (link, mut rng) = (open("gosper-glider-gun").link().unwrap(), Rng::with_seed(1));
    let start = link.find("cells=").unwrap();
    for end in 0..link.len() {
        assert!(open_link(&link[..end]).is_err(), "{end}");
        let changed = format!("{}{}{}", &link[..end], rng.alphanumeric(), &link[end + 1..]);
        if let Some(viewer) = open_link(&changed).ok().filter(|_| end >= start) {
            assert_eq!(viewer.pattern(), later("gosper-glider-gun", 0));
        }
    }
}

#[test]
fn a_hostile_link_is_refused_with_its_field() {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::fast());
    gzip.write_all(b"o!").unwrap();
    for (link, cause) in [
        (cells(&[b'o'; 1 << 21]), "unpack to more than"),
        (cells(&gzip.finish().unwrap()), "damaged"),
        (cells(b"x = 1, y = 1\n99999999999o!"), "`cells`"),
        (
            cells(b"x=99999999999,y=99999999999 o!") + "&rule=B3/S23:T4,4&gen=x",
            "`gen`",
        ),
        ("a".repeat(60_001), "too long"),
        ("pattern=glider&pattern=block".into(), "only one"),
        ("pattern=Cargo.toml".into(), "no built-in"),
        ("pattern=glider&scale=NaN".into(), "`scale`"),
        ("pattern=glider&at=1".into(), "`at`"),
        ("pattern=glider&at=9e18,0".into(), "`at`"),
        ("pattern=glider&board=0,0,9e18,1".into(), "`board`"),
        ("pattern=glider&colour=red".into(), "no such field"),
        ("future&v=2".into(), "version"),
        ("run".into(), "no `cells`"),
    ] {
        let error = open_link(&link).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    open_link("pattern=glider&scale=inf&speed=-2147483648&board=0,0,0,-1")
        .unwrap()
        .frame();
}

#[test]
fn a_link_without_a_view_fits_the_generation_that_it_names() {
    let viewer = open_link("pattern=acorn&gen=2000").unwrap();
    assert!(
        viewer
            .visible()
            .encloses(later("acorn", 2000).bounds().unwrap())
    );
}

#[test]
fn a_link_begins_a_history_if_its_rule_says_so() {
    assert!(
        open_link("pattern=glider&rule=LifeHistory")
            .unwrap()
            .pattern()
            .has_history()
    );
}

#[test]
fn the_small_viewer_shows_all_that_the_large_one_does() {
    for zoomed_in in [1.0, 3.0] {
        let mut viewer = open("gosper-glider-gun");
        viewer.act(zoom(zoomed_in));
        let shown = viewer
            .visible()
            .intersection(viewer.universe().bounds().unwrap());
        let Ok(Answer::Links { embedded, .. }) = viewer.attempt(Command::Link) else {
            panic!("there is no link");
        };
        let mut small = open_link("pattern=block").unwrap();
        small.act(Command::Resize(Screen {
            width: 480,
            height: 310,
            ..SCREEN
        }));
        small.act(Command::OpenLink { link: embedded });
        assert!(small.visible().encloses(shown.unwrap()));
    }
}
