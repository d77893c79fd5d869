use fastrand::Rng;
use lifeplane::{Document, ErrorKind, Input, Pattern, Result, Scene, Universe};

use crate::support::*;

type Turn = fn(i64, i64) -> (i64, i64);

const TURNS: [(&str, Turn); 7] = [
    ("rot90", |x, y| (-y, x)),
    ("rot180", |x, y| (-x, -y)),
    ("rot270", |x, y| (y, -x)),
    ("flip-x", |x, y| (-x, y)),
    ("flip-y", |x, y| (x, -y)),
    ("swap-xy", |x, y| (y, x)),
    ("swap-xy-flip", |x, y| (-y, -x)),
];

const HIGHLIFE: &str = "x = 3, y = 1, rule = B36/S23\n3o!";

/// The document and the remarks.
fn scene(arguments: &[&str], rule: Option<&str>) -> Result<(Document, Vec<String>)> {
    let (mut scene, mut remarks) = (Scene::new(rule), Vec::new());
    for argument in arguments {
        scene.add(argument)?;
    }
    let document = scene.into_document(Universe::advance, |remark| remarks.push(remark.into()))?;
    Ok((document, remarks))
}

fn united(arguments: &[&str]) -> Pattern {
    scene(arguments, None).unwrap().0.pattern().clone()
}

fn refusal(arguments: &[&str]) -> String {
    scene(arguments, None).unwrap_err().to_string()
}

#[test]
fn each_turn_moves_the_cells_as_its_name_says() {
    let start = soup(&mut Rng::with_seed(1), (-20, 5), 30, 17);
    for (name, turn) in TURNS {
        let turned = pattern(&start, "Life").turned(name).unwrap();
        let expected: Cells = start.iter().map(|&(x, y)| turn(x, y)).collect();
        assert_eq!(cells(turned.cells()), expected, "{name}");
    }
}

#[test]
fn scenes_match_a_naive_placement() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..100 {
        let (rule, birth) = rng
            .choice([("B3/S23", &[3][..]), ("B36/S23", &[3, 6])])
            .unwrap();
        let (mut arguments, mut expected) = (Vec::new(), Cells::new());
        for _ in 0..rng.usize(1..5) {
            let start = soup(&mut rng, (3, -4), 7, 6);
            let mut argument = pattern(&start, rule).to_string();
            if rng.u8(..5) == 0 {
                expected.extend(start);
                arguments.push(argument);
                continue;
            }
            let ((left, top), generations) = (anywhere(&mut rng), rng.usize(..6));
            let mut part = naive(&start, birth, &[2, 3], generations);
            argument += &format!("@{left},{top}");
            if let Some((name, turn)) = TURNS.get(rng.usize(..9)) {
                argument += &format!(",{name}");
                part = part.iter().map(|&(x, y)| turn(x, y)).collect();
            }
            if generations > 0 {
                argument += &format!(",+{generations}");
            }
            expected.extend(normalised(&part).iter().map(|(x, y)| (x + left, y + top)));
            arguments.push(argument);
        }
        let whole = united(&arguments.iter().map(String::as_str).collect::<Vec<_>>());
        assert_eq!(cells(whole.cells()), expected, "{arguments:?}");
        assert_eq!(whole.rule().to_string(), rule);
    }
}

#[test]
fn a_lone_part_keeps_what_it_has_and_several_start_afresh() {
    for argument in ["acorn", "[[0,0,0],[0,1,1]]", "#CXRLE Pos=4,5 Gen=9\n3o!"] {
        let alone = Input::from_argument(argument, None).unwrap();
        let expected = (alone.into_document().unwrap(), vec![]);
        assert_eq!(scene(&[argument], None).unwrap(), expected);
    }
    let lone = united(&["acorn@0,0,+7"]);
    assert_eq!((lone.name(), lone.generation()), (Some("Acorn"), 7));
    let several = united(&["acorn@0,0,+7", "block@50,0"]);
    assert_eq!((several.name(), several.generation()), (None, 0));
    assert_eq!(united(&[]), Pattern::default());
}

#[test]
fn numbers_are_spelt_as_elsewhere() {
    let plain = united(&["glider@-1000,1024,+1000001"]);
    assert_eq!(united(&["glider@-1e3, 2^10,+1,000,001"]), plain);
    let gun = united(&["gosper-glider-gun@0,0,rot90,+1e12"]);
    assert_eq!(gun.population(), 166_666_666_713);
}

#[test]
fn parts_that_name_a_rule_must_agree() {
    for life in [
        "glider@9,9",
        "weekender@9,9",
        "xq4_153/b3s23@9,9",
        "#Life 1.05\n#N\n**\n",
    ] {
        let message = refusal(&[HIGHLIFE, life]);
        assert!(
            message.contains("has B36/S23, and `") && message.contains("has B3/S23"),
            "{message}"
        );
        let (document, _) = scene(&[HIGHLIFE, life], Some("B2/S")).unwrap();
        assert_eq!(document.pattern().rule().to_string(), "B2/S");
    }
}

#[test]
fn parts_that_name_no_rule_run_under_that_of_the_scene() {
    for silent in ["xq4_153@9,9", ".O\nOO\n@9,9", "[[1,1]]@9,9", "3o!@9,9"] {
        let (document, remarks) = scene(&[silent, HIGHLIFE], None).unwrap();
        assert_eq!(document.pattern().rule().to_string(), "B36/S23");
        assert!(remarks[0].ends_with("names no rule, so it runs under B36/S23"));
    }
    // The middle cell has six neighbours.
    assert!(cells(united(&["3o2$3o!@9,9,+1", HIGHLIFE]).cells()).contains(&(9, 11)));
    assert!(!cells(united(&["3o2$3o!@9,9,+1", "blinker"]).cells()).contains(&(9, 11)));
}

#[test]
fn parts_share_one_background_and_lie_on_the_grid() {
    let under =
        |rule, arguments: &[&str]| scene(arguments, Some(rule)).map(|(document, _)| document);
    let odd = under("B03/S23", &["block@0,0,+1", "block@30,0,+3"]).unwrap();
    assert_eq!(odd.pattern().generation(), 1);
    let mixed = under("B03/S23", &["block@0,0,+1", "block@30,0"]).unwrap_err();
    assert!(mixed.to_string().contains("all even or all odd"));

    let outside = under("B3/S23:T20,20", &["block", "glider@9,0"]).unwrap_err();
    assert!(outside.to_string().starts_with("`glider@9,0`: live cells"));
}

#[test]
fn overlaps_and_empty_parts_are_remarked_on() {
    let remarks = |arguments: &[&str]| scene(arguments, None).unwrap().1;
    assert_eq!(remarks(&["block", "block@2,0"]), [""; 0]);
    assert_eq!(
        remarks(&["block", "block@1,0", "diehard@9,9,+130"]),
        [
            "`block@1,0` overlaps the parts before it in 2 cells",
            "`diehard@9,9,+130` has no live cells"
        ]
    );
}

#[test]
fn a_bad_placement_is_named_with_its_fault() {
    for (argument, fault) in [
        ("glider@", "expected PATTERN@X,Y"),
        ("glider@5", "expected PATTERN@X,Y"),
        ("@5,5", "expected PATTERN@X,Y"),
        ("glider@rot90", "expected PATTERN@X,Y"),
        ("glider@1,2,rot90,flip-x", "expected PATTERN@X,Y"),
        ("xq4_153@a,2", "X must be a whole number"),
        ("3o!@1,2.5", "Y must be a whole number"),
        ("glider@1,2,rot45", "`rot45` is no turn"),
        ("glider@1,2,3", "N needs a plus sign"),
        ("glider@1,2,+3,rot90", "+N comes last"),
        ("glider@1,2,+1e30", "+N: the most is"),
        ("glider@-2^62,0", "X reaches off the plane"),
        ("glider@4611686018427387903,0", "off the plane"),
    ] {
        let message = refusal(&[argument]);
        assert!(
            message.starts_with(&format!("`{argument}`: ")) && message.contains(fault),
            "{message}"
        );
    }
    // The RLE reader would pass over what follows the `!`.
    assert!(refusal(&["x = 3, y = 1\n3o!@x,1"]).contains("X must be"));
    let long = format!("{}o!@1,2,rot45", "ob".repeat(99));
    assert!(refusal(&[&long]).contains("obo!@1,2,rot45`: "));
}

#[test]
fn paths_and_texts_may_hold_an_at_sign() {
    for text in ["#O a@b.org\n3o!", "#C @1,2\n3o!", "3o!\nby @someone"] {
        assert_eq!(united(&[text]), text.parse().unwrap());
        let placed = united(&[&format!("{text}@7,8")]);
        assert_eq!(placed.bounds().unwrap().to_string(), "7,8,3,1");
    }
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    std::fs::write(path("a"), "o!").unwrap();
    std::fs::write(path("a@1,2"), "2o!").unwrap();
    let bounds = |name: &str| united(&[&path(name)]).bounds().unwrap().to_string();
    assert_eq!(bounds("a@1,2"), "0,0,2,1");
    assert_eq!(bounds("a@1,3"), "1,3,1,1");
    assert_eq!(bounds("a@1,2@5,6"), "5,6,2,1");
    for missing in ["me@home.rle", "me@home/a"] {
        assert_eq!(
            scene(&[&path(missing)], None).unwrap_err().kind(),
            ErrorKind::Io
        );
    }
}

#[test]
fn patterns_in_memory_make_the_same_scene_as_their_names() {
    let (mut named, mut given) = (Scene::new(None), Scene::new(None));
    for (name, placement) in [("acorn", None), ("glider", Some("12,1,flip-x,+2"))] {
        let at = placement.map_or(String::new(), |it| format!("@{it}"));
        named.add(format!("{name}{at}")).unwrap();
        given
            .add_pattern(&Pattern::named(name).unwrap(), placement)
            .unwrap();
    }
    let error = given
        .add_pattern(&Pattern::default(), Some("1"))
        .unwrap_err();
    assert!(error.to_string().starts_with("part 3: expected"), "{error}");
    let [named, given] =
        [named, given].map(|it| it.into_document(Universe::advance, |_| ()).unwrap());
    assert_eq!((given.pattern().population(), &given), (12, &named));
}
