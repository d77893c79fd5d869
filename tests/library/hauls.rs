//! Hauls as JSON, and in files.
#![cfg(feature = "haul-files")]

use std::fs;
use std::ops::ControlFlow;

use lifeplane::Haul;
use serde_json::{Value, json};

use crate::search::search;
use crate::support::data;

fn sample() -> String {
    fs::read_to_string(data("saved/haul-1/haul.json")).unwrap()
}

#[test]
fn the_saved_sample_opens_whole() {
    let haul = Haul::load(data("saved/haul-1/haul.json")).unwrap();
    let ranges = [("benchseed", 194_768..194_769), ("k_shared", 0..60)];
    assert_eq!(Vec::from_iter(haul.ranges()), ranges);
    assert_eq!(haul.longest().next(), Some(("k_shared57".into(), 4370)));
    assert_eq!(haul.to_string(), sample().trim_end());
}

#[test]
fn rare_finds_begin_with_the_rarest_of_each_family() {
    let mut haul: Value = serde_json::from_str(&sample()).unwrap();
    let counts = [
        ("xs4_33", 1000),
        ("xp2_7", 11),
        ("xp2_318c", 4),
        ("xp15_4r4z4r4", 3),
        ("xp2_7e", 2),
        ("xs6_696", 1),
        ("xs7_2596", 1),
    ];
    let find = |(code, count)| json!({"apgcode": code, "name": null, "count": count, "samples": ["k_shared1"]});
    haul["census"] = counts.map(find).into();
    haul["ranges"][1]["count"] = json!(9999);
    haul["soups"] = json!(10_000);
    let haul: Haul = haul.to_string().parse().unwrap();
    let rare = Vec::from_iter(haul.rare_finds().iter().map(|find| find.apgcode()));
    assert_eq!(
        rare,
        ["xp2_7e", "xp15_4r4z4r4", "xs7_2596", "xp2_318c", "xs6_696"]
    );
}

#[test]
fn damage_is_refused_with_its_place() {
    let sample = sample();
    for (pointer, value, place) in [
        ("/version", json!(2), "version 2"),
        ("/rule", json!("B0/S"), "rule: "),
        ("/symmetry", json!("C3"), "symmetry: "),
        ("/soups", json!(62), "soups: it says 62"),
        ("/soups", json!(-1), "line 1 column"),
        ("/ranges/1/first", json!(u64::MAX), "ranges[1]: "),
        ("/ranges/1/seed", json!("a\n"), "ranges[1]: "),
        (
            "/ranges/0",
            json!({"seed": "k_shared5", "first": 0, "count": 1}),
            "twice",
        ),
        ("/census/0/count", json!(0), "census[0]: "),
        ("/census/0/count", json!(u64::MAX), "census[1]: "),
        ("/census/2/count", json!(9999), "census: "),
        ("/census/3/apgcode", json!("xs4_33"), "census[3]: "),
        ("/census/3/apgcode", json!("xs\x1b[2J"), "census[3]: "),
        ("/census/1/samples", json!([]), "census[1]: "),
        (
            "/census/1/samples/2",
            json!("k_shared60"),
            "census[1]: samples[2]: ",
        ),
        (
            "/census/1/samples/2",
            json!("k_shared02"),
            "census[1]: samples[2]: ",
        ),
        ("/census/1/samples/0", json!("k_shared59"), "census[1]: "),
        ("/longest/4/lifespan", json!(9999), "longest[4]: "),
        ("/longest/4/id", json!("k_shared57"), "longest[4]: "),
        ("/undecided", json!(["k_shared57"]), "longest[0]: "),
        ("/undecided", json!(["other1"]), "undecided[0]: "),
        ("", json!([[0, 1]]), "no haul"),
    ] {
        let mut damaged: Value = serde_json::from_str(&sample).unwrap();
        *damaged.pointer_mut(pointer).unwrap() = value;
        let error = damaged.to_string().parse::<Haul>().unwrap_err().to_string();
        assert!(error.contains(place), "{pointer}: {error}");
    }
    for end in (0..sample.len() - 1).step_by(7) {
        assert_eq!(sample[..end].parse::<Haul>().unwrap_err().line(), Some(1));
    }
}

#[test]
fn undecided_soups_past_the_first_thousand_are_only_counted() {
    let explosions = |first: u64, count: u64| {
        let ids: Vec<_> = (first..first + count.min(1000))
            .map(|n| format!("a{n}"))
            .collect();
        json!({
            "version": 1, "rule": "B2/S", "symmetry": "C1", "soups": count,
            "ranges": [{"seed": "a", "first": first, "count": count}],
            "census": [], "longest": [],
            "undecided": ids, "more_undecided": count.saturating_sub(1000),
        })
    };
    let haul = |fields: Value| fields.to_string().parse::<Haul>().unwrap();
    let mut sum = haul(explosions(700, 1500));
    sum.add(&haul(explosions(0, 700))).unwrap();
    assert_eq!(sum.undecided_count(), 2200);
    assert_eq!(
        sum.to_string().parse::<Value>().unwrap(),
        explosions(0, 2200)
    );
}

#[test]
fn a_file_is_replaced_only_if_no_soup_is_lost() {
    let folder = tempfile::tempdir().unwrap();
    let haul = |first, count| search("a \"é/1", first, count).run().unwrap();
    for name in ["haul.json", "haul.json.gz"] {
        let path = folder.path().join(name);
        assert_eq!(Haul::open(&path).unwrap(), Haul::default());
        haul(2, 3).save(&path).unwrap();
        let turned = search("a \"é/1", 2, 3).with_symmetry("D8_1".parse().unwrap());
        for other in [
            haul(2, 2),
            haul(3, 5),
            Haul::default(),
            turned.run().unwrap(),
        ] {
            assert!(other.save(&path).is_err());
        }
        assert_eq!(Haul::open(&path).unwrap(), haul(2, 3));
        haul(1, 5).save(&path).unwrap();
        assert_eq!(Haul::load(&path).unwrap(), haul(1, 5));

        fs::write(&path, "precious").unwrap();
        assert!(haul(1, 5).save(&path).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"precious");
    }
}

#[test]
fn of_writers_that_race_for_a_file_none_loses_the_soups_of_another() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("all.json");
    let shards =
        ["a", "b", "c", "d"].map(|seed| lifeplane::Search::new(seed).with_count(1).run().unwrap());
    let add = |shard: &Haul| {
        let mut sum = Haul::open(&path)?;
        sum.add(shard)?;
        sum.save(&path)
    };
    for _ in 0..30 {
        let added = std::thread::scope(|scope| {
            let writers = shards.each_ref().map(|shard| scope.spawn(|| add(shard)));
            writers
                .into_iter()
                .flat_map(|it| it.join().unwrap())
                .count()
        });
        assert_eq!(Haul::load(&path).unwrap().soups(), added as u64);
        fs::remove_file(&path).unwrap();
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn a_search_outlives_a_save_that_fails_once() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path().join("sometimes");
    fs::create_dir(&folder).unwrap();
    let (mut haul, path) = (Haul::default(), folder.join("haul.json"));
    // The first soups are saved before they are reported, and then the folder is missing.
    let mut has_failed = false;
    let poll = |progress: lifeplane::SearchProgress| {
        match (progress.haul().soups(), has_failed) {
            (0, _) => _ = fs::remove_dir(&folder),
            (_, false) => has_failed = fs::create_dir(&folder).is_ok(),
            (_, true) if path.exists() => return ControlFlow::Break(()),
            (_, true) => {}
        }
        ControlFlow::Continue(())
    };
    let outcome = lifeplane::Search::new("a").run_saving(&mut haul, &path, poll);
    assert_eq!(outcome.unwrap_err().kind(), lifeplane::ErrorKind::Cancelled);
    assert!(has_failed && Haul::load(&path).unwrap() == haul);
}
