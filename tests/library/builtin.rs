use std::collections::HashSet;

use lifeplane::{Engine, Input, Kind, Pattern};

use crate::support::*;

const NUMBERS: [&str; 11] = [
    "", "", "", "", "four", "five", "six", "seven", "eight", "nine", "ten",
];

#[test]
fn each_pattern_does_what_its_comment_says() {
    for name in Pattern::names() {
        let pattern = Pattern::named(name).unwrap();
        let comment = pattern.comments().collect::<String>().to_lowercase();
        let analysis = pattern.analyze(40_000).unwrap();
        let cells_in_words = format!(
            "{} cells",
            NUMBERS.get(pattern.population() as usize).unwrap_or(&"")
        );
        let (period, generation) = (analysis.period().unwrap_or(0), analysis.generation());
        let claims = match analysis.kind() {
            Kind::StillLife => vec!["still life".into(), cells_in_words],
            Kind::Oscillator => vec!["oscillator".into(), format!("period {period}.")],
            Kind::Spaceship => vec![format!(
                "spaceship: {}, with period {period}.",
                analysis.object().unwrap().speed().unwrap()
            )],
            Kind::Gun => {
                let [(ship, 1)] = analysis.emissions() else {
                    panic!("{name} sends one ship")
                };
                vec![format!(
                    "sends a {} every {period} generations",
                    ship.name().unwrap()
                )]
            }
            Kind::Dies => vec![format!(
                "{cells_in_words} that vanish at generation {generation}."
            )],
            Kind::Stabilizes => vec![format!(
                "{cells_in_words} that settle at generation {generation}, as {} cells",
                analysis.population()
            )],
            _ => {
                assert!(
                    matches!(analysis.kind(), Kind::Puffer | Kind::Rake),
                    "{name}"
                );
                let [early, late] = [1_000_000, 10_000_000]
                    .map(|time| run(&pattern, Engine::Auto, time).population());
                assert_eq!(
                    (late as f64 / early as f64).round(),
                    10.0,
                    "{name} grows linearly"
                );
                vec!["without end".into()]
            }
        };
        assert!(
            claims.iter().all(|claim| comment.contains(claim)),
            "{name}: {claims:?}"
        );
    }
    assert_eq!(
        run(
            &Pattern::named("puffer-train").unwrap(),
            Engine::Auto,
            100_000
        )
        .bounds()
        .map(|b| b.top_left().x() + b.width() as i64),
        Some(50_005)
    );
}

#[test]
fn every_file_in_the_folder_is_built_in() {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/patterns")).unwrap();
    let mut files: Vec<String> = folder
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    let mut names: Vec<String> = Pattern::names().map(|name| format!("{name}.rle")).collect();
    names.extend(["names.tsv", "lexicon.tsv", "extract_lexicon.py"].map(String::from));
    files.sort();
    names.sort();
    assert_eq!(files, names);
}

/// The apgcodes and names of the table.
fn named_objects() -> impl Iterator<Item = (&'static str, &'static str)> {
    let lines = include_str!("../../patterns/names.tsv").lines();
    lines
        .filter(|line| !line.starts_with('#'))
        .map(|line| line.split_once('\t').unwrap())
}

#[test]
fn each_name_is_an_argument_that_gives_its_object() {
    assert_eq!(named_objects().count(), 714);
    for (code, name) in named_objects() {
        let input = Input::from_argument(name, None).unwrap();
        let document = input.into_document().unwrap();
        let analysis = document.pattern().analyze(1000).unwrap();
        let object = analysis.object().expect(name);
        assert_eq!((object.apgcode(), object.name()), (code, Some(name)));
    }
}

#[test]
fn each_diagram_of_the_lexicon_is_an_argument() {
    let lines = include_str!("../../patterns/lexicon.tsv").lines();
    let rows = lines.filter_map(|line| line.split_once('\t'));
    let read = |name: &str| {
        let input = Input::from_argument(name, None).expect(name);
        input.into_document().unwrap().pattern().clone()
    };
    let mut diagrams = 0;
    for (name, text) in rows {
        match text.strip_prefix('=') {
            Some(_) => assert!(read(name).population() > 0, "{name}"),
            None => {
                let own = [read(name), read(&format!("{name} diagram 1"))];
                assert!(own[1].same_cells(&text.parse().unwrap()), "{name}");
                for credit in ["Life Lexicon", "creativecommons.org/licenses/by-sa/3.0/"] {
                    assert!(own[1].comments().any(|line| line.contains(credit)));
                }
                diagrams += 1;
            }
        }
    }
    assert_eq!(diagrams, 733);
}

#[test]
fn the_lexicon_adds_names_and_changes_none() {
    let period = |name: &str| named(name).analyze(1000).unwrap().period();
    assert_eq!(
        [period("traffic light"), period("honey farm")],
        [Some(2), Some(1)]
    );
    assert_eq!(
        named("bunnies").analyze(20_000).unwrap().lifespan(),
        Some(17_332)
    );
    assert_eq!(
        named("fishhook").analyze(9).unwrap().object(),
        named("eater").analyze(9).unwrap().object()
    );
    assert_eq!(named("infinite growth"), named("infinite-growth"));
    assert!(Pattern::search_names("fx77").any(|name| name == "Fx77"));
}

#[test]
fn names_are_forgiving() {
    for (typed, name) in [
        ("koks-galaxy", "Kok's galaxy"),
        ("Kok’s Galaxy", "Kok's galaxy"),
        ("rats", "$rats"),
        ("25p3h1v0.1", "25P3H1V0.1"),
        ("figure eight", "Figure eight"),
    ] {
        assert_eq!(Pattern::named(typed).unwrap().name(), Some(name));
    }
    assert_eq!(
        Pattern::named("Gosper glider_gun").unwrap().population(),
        36
    );
    for (typed, meant) in [
        ("gilder", "glider"),
        ("gosper", "gosper-glider-gun"),
        ("weekendr", "weekender"),
        ("pentadecathalon", "pentadecathlon"),
    ] {
        assert!(
            Pattern::named(typed)
                .unwrap_err()
                .to_string()
                .contains(&format!("did you mean `{meant}`"))
        );
    }
    assert!(
        !Pattern::named("zzzzzz")
            .unwrap_err()
            .to_string()
            .contains("did you mean")
    );
}

#[test]
fn a_pattern_becomes_the_board_of_its_bounding_box() {
    let board = named("glider")
        .translated(-9, 70)
        .unwrap()
        .to_board()
        .unwrap();
    assert_eq!(board.to_rows(), [[0, 1, 0], [0, 0, 1], [1, 1, 1]]);
    assert_eq!(Pattern::default().to_board().unwrap().to_rows(), [[0]]);
}

#[test]
fn a_search_lists_each_object_once() {
    let mut listed = std::collections::HashMap::new();
    for name in Pattern::search_names("").filter(|name| named(name).population() < 40) {
        let verdict = named(name).analyze(20).unwrap();
        if let Some(object) = verdict.object().filter(|_| verdict.lifespan() == Some(0)) {
            assert_eq!(
                listed.insert(object.apgcode().to_owned(), name),
                None,
                "{name}"
            );
        }
    }
    assert!(Pattern::search_names("lightweight spaceship").any(|name| name == "lwss"));
}

#[test]
fn a_search_finds_names_descriptions_and_codes() {
    let found = |text: &str| Pattern::search_names(text).collect::<Vec<_>>();
    assert_eq!(
        found("Glider Gun")[..2],
        ["gosper-glider-gun", "simkin-glider-gun"]
    );
    assert_eq!(found("corderman"), ["acorn", "switch-engine"]);
    assert_eq!(found("xq4_153"), ["glider"]);
    assert_eq!(found("no such thing"), [""; 0]);

    let triples = named_objects().filter(|(code, _)| code.starts_with("xp3_"));
    let triples: Vec<&str> = triples.map(|(_, name)| name).collect();
    assert_eq!(found("xp3"), triples);
    assert_eq!(found("oscillator with period 3"), triples);

    let all: Vec<Pattern> = found("").into_iter().flat_map(Pattern::named).collect();
    let distinct: HashSet<&Pattern> = all.iter().collect();
    assert_eq!(distinct.len(), found("").len());
    let is_listed = |(code, _): (&str, &str)| {
        found(code)
            .into_iter()
            .any(|name| distinct.contains(&named(name)))
    };
    assert!(named_objects().step_by(7).all(is_listed));
}
