use fastrand::Rng;
use lifeplane::{Engine, ErrorKind, Pattern, Rule, Universe};
use sha2::{Digest, Sha256};

use crate::support::*;

const LIFE_AS_MAP: &str =
    "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

#[test]
fn every_spelling_has_its_canonical_form() {
    let life = [
        "b3/s23", "B3S23", "S23/B3", "S23B3", "23/3", "B3/23", "23/B3", "S23/3", "3/S23",
        "B33/S32", "23/3/2",
    ];
    let more = [
        "Life",
        "LifeHistory",
        "23/3Super",
        "B3/S23:",
        "B3/S23:T",
        "B3/S23:T0,0",
        "B3 / S23",
        LIFE_AS_MAP,
    ];
    let others = [
        ("3/23", "B23/S3"),
        ("/2", "B2/S"),
        ("B3", "B3/S"),
        ("Day & Night", "B3678/S34678"),
        ("3-4 Life", "B34/S34"),
        ("b2/s34h", "B2/S34H"),
        ("B1/S0134v", "B1/S0134V"),
        ("B2cekin_S12", "B2-a/S12"),
        ("B4-qjrtwz/S", "B4aceikny/S"),
        ("B2aceikn/S3-aceijknqry", "B2/S"),
        ("LifeHistory:t10", "B3/S23:T10,10"),
        ("Life:K4,3", "B3/S23:K4,3*"),
        ("Life:K4*+3,3", "B3/S23:K4*+1,3"),
        ("Life:K5*+1,3", "B3/S23:K5*,3"),
        ("Life:T10,8-11", "B3/S23:T10,8-3"),
        ("Life:s7", "B3/S23:S7"),
    ];
    for (text, canonical) in life
        .into_iter()
        .chain(more)
        .map(|text| (text, "B3/S23"))
        .chain(others)
    {
        assert_eq!(
            text.parse::<Rule>().unwrap().to_string(),
            canonical,
            "{text}"
        );
    }
}

#[test]
fn what_is_refused_is_named() {
    let invalid = [
        "", "23", "B39/S23", "B5/S1V", "B7/SH", "B1k/S", "B2a2-c/S", "B3-/S", "B3/B4", "MAPAAA",
        "B3/S23x",
    ];
    let grids = [
        "S4,4",
        "K0,4",
        "T4+1,4+1",
        "T0,4+1",
        "P4+1,4",
        "T4*,4",
        "K4*,4*",
        "K4*,4+1",
        "Q4",
        "T2000000001",
    ];
    let grids = grids.map(|grid| format!("B3/S23:{grid}"));
    for text in invalid.into_iter().chain(grids.iter().map(String::as_str)) {
        assert_eq!(
            text.parse::<Rule>().unwrap_err().kind(),
            ErrorKind::InvalidInput,
            "{text}"
        );
    }
    let unsupported = [
        ("345/2/4", "Generations"),
        ("B2/S345/C4", "Generations"),
        ("g4b2s345", "Generations"),
        ("R1,C0,M0,S2..3,B3..3,NM", "Larger than Life"),
        ("W30", "one-dimensional"),
        ("WireWorld", "multi-state"),
        ("StateInvestigator", "21 states"),
    ];
    for (text, cause) in unsupported {
        let error = text.parse::<Rule>().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        assert!(
            error.to_string().contains(text) && error.to_string().contains(cause),
            "{error}"
        );
    }
}

#[test]
fn random_starts_end_as_they_do_in_golly() {
    for row in table("rules.tsv") {
        let pattern = Pattern::load(data(&row["file"])).unwrap();
        assert_eq!(
            pattern.rule().to_string().parse::<Rule>().unwrap(),
            pattern.rule()
        );
        for engine in ENGINES
            .into_iter()
            .filter(|&engine| engine != Engine::HashLife || pattern.rule().grid().is_none())
        {
            let end = normalised(&cells(
                run(&pattern, engine, row["generations"].parse().unwrap()).cells(),
            ));
            let digest = Sha256::digest(format!("{:?}", Vec::from_iter(&end)));
            let digest: String = digest[..8]
                .iter()
                .map(|byte| format!("{byte:02x}"))
                .collect();
            assert_eq!(
                (end.len().to_string(), digest),
                (row["population"].clone(), row["digest"].clone()),
                "{row:?} {engine}"
            );
        }
    }
}

#[test]
fn b0_rules_count_the_cells_that_differ_from_the_background() {
    for engine in ENGINES {
        let one = pattern(&Cells::from([(0, 0)]), "B03/S23");
        assert_eq!(
            [0, 1, 2, 3].map(|generation| run(&one, engine, generation).population()),
            [1, 9, 5, 13]
        );
        let start = soup(&mut Rng::with_seed(1), (0, 0), 30, 30);
        assert_eq!(
            cells(run(&pattern(&start, "AntiLife"), engine, 21).cells()),
            naive(&start, &[3], &[2, 3], 21)
        );
    }
}

type Lookup = fn([i64; 2], [i64; 2]) -> Option<[i64; 2]>;

fn wrap([i, j]: [i64; 2], [w, h]: [i64; 2]) -> Option<[i64; 2]> {
    Some([i.rem_euclid(w), j.rem_euclid(h)])
}

fn outside(at: i64, side: i64) -> bool {
    at < 0 || at >= side
}

/// Each of Golly's bounded grids, by where it looks up a neighbour outside its edge.
const GRIDS: [(&str, Lookup); 10] = [
    ("Pw,h", |_, _| None),
    ("Tw,h", wrap),
    ("Tw+3,h", |[i, j], [w, h]| {
        wrap([i + 3 * j.div_euclid(h), j], [w, h])
    }),
    ("Tw,h-2", |[i, j], [w, h]| {
        wrap([i, j - 2 * i.div_euclid(w)], [w, h])
    }),
    ("Kw*,h", |[i, j], [w, h]| {
        wrap([if outside(j, h) { w - 1 - i } else { i }, j], [w, h])
    }),
    ("Kw*+1,h", |[i, j], [w, h]| {
        wrap(
            [if outside(j, h) { w - 2 + w % 2 - i } else { i }, j],
            [w, h],
        )
    }),
    ("Kw,h*", |[i, j], [w, h]| {
        wrap([i, if outside(i, w) { h - 1 - j } else { j }], [w, h])
    }),
    ("Kw,h*+1", |[i, j], [w, h]| {
        wrap(
            [i, if outside(i, w) { h - 2 + h % 2 - j } else { j }],
            [w, h],
        )
    }),
    ("Cw,h", |[i, j], [w, h]| {
        match (outside(i, w), outside(j, h)) {
            (true, true) => Some([i.clamp(0, w - 1), j.clamp(0, h - 1)]),
            (true, false) => wrap([i, h - 1 - j], [w, h]),
            _ => wrap([w - 1 - i, j], [w, h]),
        }
    }),
    ("Sw", |[i, j], [w, _]| match (i, j) {
        _ if outside(i, w) && outside(j, w) => Some([i.clamp(0, w - 1), j.clamp(0, w - 1)]),
        (_, -1) => Some([0, i]),
        (-1, _) => Some([j, 0]),
        _ if j == w => Some([w - 1, i]),
        _ => Some([j, w - 1]),
    }),
];

#[test]
fn bounded_grids_agree_with_their_definitions() {
    let mut rng = Rng::with_seed(2);
    for (form, lookup) in GRIDS.into_iter().cycle().take(80) {
        let [w, h] = [(); 2].map(|()| rng.choice([1, 2, 3, 6, 13, 56, 70]).unwrap());
        let h = if form == "Sw" { w } else { h };
        let rule = format!(
            "B36/S23:{}",
            form.replace('w', &w.to_string())
                .replace('h', &h.to_string())
        );
        let (start, generations) = (soup(&mut rng, (-(w / 2), -(h / 2)), w, h), rng.u64(1..14));

        let mut expected = start.clone();
        for _ in 0..generations {
            let is_alive = |[i, j]: [i64; 2]| {
                let cell = if outside(i, w) || outside(j, h) {
                    lookup([i, j], [w, h])
                } else {
                    Some([i, j])
                };
                cell.is_some_and(|[i, j]| expected.contains(&(i - w / 2, j - h / 2)))
            };
            let lives = |&[i, j]: &[i64; 2]| {
                let count = (0..9)
                    .filter(|&n| n != 4 && is_alive([i + n % 3 - 1, j + n / 3 - 1]))
                    .count();
                count == 3 || count == if is_alive([i, j]) { 2 } else { 6 }
            };
            expected = (0..w * h)
                .map(|n| [n % w, n / w])
                .filter(lives)
                .map(|[i, j]| (i - w / 2, j - h / 2))
                .collect();
        }
        for engine in [Engine::Auto, Engine::Sparse, Engine::Tiles] {
            assert!(
                cells(run(&pattern(&start, &rule), engine, generations).cells()) == expected,
                "{rule} on {engine}"
            );
        }
    }
}

#[test]
fn tiles_keep_up_with_sparse_on_long_runs_on_grids() {
    let mut rng = Rng::with_seed(3);
    for rule in [
        "Life:T130,61",
        "Life:T0,50",
        "Life:P60,0",
        "Life:P120,57",
        "Life:T70+9,64",
        "Life:K64*,50",
        "B03/S23:T50",
        "B2-a/S12:T59,50",
    ] {
        let start = pattern(&soup(&mut rng, (-25, -25), 50, 50), rule);
        assert!(
            run(&start, Engine::Tiles, 701).to_pattern()
                == run(&start, Engine::Sparse, 701).to_pattern(),
            "{rule}"
        );
    }
}

#[test]
fn the_names_that_explorers_use_are_their_rules() {
    for (name, notation) in [
        ("tlife", "B3/S2-i34q"),
        ("LeapLife", "B2n3/S23-q"),
        ("Pedestrian Life", "B38/S23"),
        ("EightLife", "B3/S238"),
        ("HoneyLife", "B38/S238"),
    ] {
        assert_eq!(name.parse::<Rule>().unwrap().to_string(), notation);
    }
}

#[test]
fn a_grid_that_is_stepped_whole_takes_edits_windows_stops_and_other_engines() {
    let mut rng = Rng::with_seed(31);
    for case in 0..40 {
        let [width, height] = [0; 2].map(|_| rng.choice([1, 2, 9, 63, 64, 65, 130]).unwrap());
        let base = ["B3/S23", "B34/S34", "B026/S1", "tlife"][case % 4];
        let rule: Rule = format!("{base}:{}{width},{height}", ["T", "P"][case / 4 % 2])
            .parse()
            .unwrap();
        let grid = rule.grid().unwrap();
        let board = lifeplane::Board::random(width, height, 0.3, case as u64).unwrap();
        let [mut auto, mut sparse] = [Engine::Auto, Engine::Sparse].map(|engine| {
            let mut universe = Universe::from_board(&board, grid.top_left()).unwrap();
            universe.set_rule(rule).unwrap();
            universe.set_engine(engine).unwrap();
            universe
        });
        for _ in 0..8 {
            let (dx, dy) = (rng.i64(0..width as i64), rng.i64(0..height as i64));
            let (cell, alive) = (grid.top_left().translated(dx, dy).unwrap(), rng.bool());
            let generations = rng.choice([1, 2, 3, 70]).unwrap();
            auto.set_engine(
                rng.choice([Engine::Auto, Engine::Auto, Engine::Tiles])
                    .unwrap(),
            )
            .unwrap();
            for universe in [&mut auto, &mut sparse] {
                universe.set(cell, alive).unwrap();
                universe.advance(generations).unwrap();
            }
            let window = lifeplane::Rect::new(cell.translated(-5, -5).unwrap(), 80, 9).unwrap();
            assert_eq!(auto.to_pattern(), sparse.to_pattern(), "{rule}");
            assert_eq!(
                auto.snapshot(window).unwrap(),
                sparse.snapshot(window).unwrap()
            );
            let figures = |it: &Universe| (it.population(), it.bounds(), it.get(cell));
            assert_eq!(figures(&auto), figures(&sparse));
        }
    }

    let soup = Pattern::from_board(&lifeplane::Board::random(100, 100, 0.4, 1).unwrap());
    let soup = soup
        .translated(-50, -50)
        .unwrap()
        .with_rule("B34/S34:T100,100".parse().unwrap());
    let mut stopped = Universe::new(&soup).unwrap();
    let outcome = stopped.advance_with(1 << 40, |progress| match progress.generation() {
        0 => std::ops::ControlFlow::Continue(()),
        _ => std::ops::ControlFlow::Break(()),
    });
    assert!(outcome.is_err() && stopped.generation() > 0);
    assert_eq!(
        stopped.to_pattern(),
        run(&soup, Engine::Tiles, stopped.generation()).to_pattern()
    );
}

#[test]
fn a_torus_runs_for_any_time() {
    // A glider is back after 4 × lcm(20, 30) generations.
    let glider = Pattern::named("glider")
        .unwrap()
        .with_rule("Life:T20,30".parse().unwrap());
    let far = run(&glider, Engine::Auto, 240 * 10u64.pow(15) + 7);
    assert_eq!(
        cells(far.cells()),
        cells(run(&glider, Engine::Sparse, 7).cells())
    );
}

#[test]
fn grids_refuse_outside_cells_and_hashlife() {
    let glider = Pattern::named("glider").unwrap();
    let error = Universe::new(&glider.clone().with_rule("Life:T4".parse().unwrap())).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OutOfRange);
    let mut universe =
        Universe::new(&glider.clone().with_rule("Life:T8".parse().unwrap())).unwrap();
    assert_eq!(
        universe.set((4, 0), true).unwrap_err().kind(),
        ErrorKind::OutOfRange
    );
    assert_eq!(
        universe.place(&glider, (2, -4)).unwrap_err().kind(),
        ErrorKind::OutOfRange
    );
    assert_eq!(
        universe.set_engine(Engine::HashLife).unwrap_err().kind(),
        ErrorKind::Unsupported
    );
    assert_eq!(universe.population(), 5);
}

#[test]
fn counts_go_to_a_rule_and_back() {
    let rule = Rule::from_counts(&[8, 0, 3, 3], &[]).unwrap();
    assert_eq!(rule.to_string(), "B038/S");
    assert_eq!(rule.counts(), Some((vec![0, 3, 8], vec![])));
    assert_eq!("tlife".parse::<Rule>().unwrap().counts(), None);
    assert!(Rule::from_counts(&[3], &[9]).is_err());
}
