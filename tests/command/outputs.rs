use serde_json::{Value, json};

use crate::{lifeplane, lifeplane_in, output};

#[test]
fn a_window_anywhere_in_space_and_time() {
    let far = "run glider -g 1e18 --at -9,-9 --window 249999999999999991,249999999999999991,3,3 --to json";
    assert_eq!(output(far, ""), "[[0,1,0],[0,0,1],[1,1,1]]\n");
    assert_eq!(
        output("run glider --window -1,1,3,2 --to rle", "")
            .lines()
            .last(),
        Some("$b2o!")
    );
    assert_eq!(
        output("run glider --window 1,0,9,9 --to stats", "")
            .lines()
            .last(),
        Some("0,4,1,0,2,3")
    );
}

#[test]
fn an_empty_plane() {
    assert_eq!(output("run diehard -g 130 --to json", ""), "[[0]]\n");
    assert_eq!(
        output("run diehard -g 130 --to stats", ""),
        "generation,population,x,y,width,height\n130,0,,,,\n"
    );
    assert!(
        output("run diehard -g 130 --to rle", "").ends_with("x = 0, y = 0, rule = B3/S23\n!\n")
    );
}

#[test]
fn a_series_ends_with_the_last_generation_and_shares_one_box() {
    let rows = output("run glider -g 10 --every 4 --to stats", "");
    assert_eq!(
        Vec::from_iter(rows.lines().skip(1)),
        ["0,5,0,0,3,3", "4,5,1,1,3,3", "8,5,2,2,3,3", "10,5,2,3,3,3"]
    );
    assert_eq!(
        output("run blinker -g 1 --every 1 --to json", ""),
        "[[0,0,0],[1,1,1],[0,0,0]]\n[[0,1,0],[0,1,0],[0,1,0]]\n"
    );
    let object: Value =
        serde_json::from_str(&output("run block -g 1 --engine tiles --to stats-json", "")).unwrap();
    assert_eq!(
        object,
        json!({"generation": 1, "population": 4, "x": 0, "y": 0, "width": 2, "height": 2, "rule": "B3/S23", "engine": "tiles"})
    );
}

#[test]
fn windows_follow_zoom_and_sum() {
    let cases = [
        ("glider --zoom 2 --to csv", "1,1\n2,1\n"),
        (
            "glider -g 4 --every 4 --zoom 2 --to json",
            "[[1,1],[2,1]]\n[[0,1],[1,3]]\n",
        ),
        (
            "blinker -g 2 --every 1 --sum --to csv",
            "0,1,0\n2,3,2\n0,1,0\n",
        ),
        (
            "glider -g 4e9 --follow --window 0,1,3,2 --to json",
            "[[0,0,1],[1,1,1]]\n",
        ),
        (
            "glider -g 4e9 --every 4e8 --follow --sum --zoom 2 --to json",
            "[[11,11],[22,11]]\n",
        ),
        ("diehard -g 130 --zoom 9 --to json", "[[0]]\n"),
    ];
    for (arguments, expected) in cases {
        assert_eq!(
            output(&format!("run {arguments}"), ""),
            expected,
            "{arguments}"
        );
    }
}

#[test]
fn a_followed_ship_stands_still_in_an_animation() {
    let folder = tempfile::tempdir().unwrap();
    let gif = |arguments: &str| {
        lifeplane_in(
            folder.path(),
            &format!("run {arguments} -g 8 --every 4 -o a.gif"),
            "",
        );
        std::fs::read(folder.path().join("a.gif")).unwrap()
    };
    // Under this rule nothing changes.
    assert_eq!(
        gif("glider --follow --zoom 2"),
        gif("glider --rule B/S012345678 --zoom 2")
    );
}

#[test]
fn a_saved_run_goes_on_also_in_its_own_file() {
    let folder = tempfile::tempdir().unwrap();
    for file in ["a.rle", "a.mc", "a.RLE.gz"] {
        let run = |arguments: String| lifeplane_in(folder.path(), &arguments, "").out;
        run(format!("run acorn --rule HighLife -g 30 -o {file}"));
        run(format!("run {file} -g 30 -o {file}"));
        assert_eq!(
            run(format!("run {file} -g 7 --to rle")),
            output("run acorn --rule B36/S23 -g 67 --to rle", "")
        );
    }
}

#[test]
fn analysis_as_json() {
    let analyze = |name: &str| {
        serde_json::from_str::<Value>(&output(&format!("analyze {name} --json"), "")).unwrap()
    };
    let glider = json!({
        "kind": "spaceship", "lifespan": 0, "population": 5, "period": 4, "displacement": [1, 1], "speed": "c/4 diagonal",
        "apgcode": "xq4_153", "name": "glider", "census": [{"apgcode": "xq4_153", "name": "glider", "count": 1}],
        "min_population": 5, "max_population": 5, "heat": 4.0, "mod": 2,
        "min_rule": "B3aijn/S2ae3jnr", "max_rule": "B2ikn34-r5-n678/S0234-k5678",
    });
    assert_eq!(analyze("glider"), glider);
    assert_eq!(
        analyze("diehard"),
        json!({"kind": "dies", "lifespan": 130, "population": 0, "name": "diehard", "census": []})
    );
    assert_eq!(
        analyze("gosper-glider-gun")["emits"][0]["direction"],
        "south-east"
    );
    assert_eq!(analyze("acorn --max-generations 100")["generation"], 100);
}

#[test]
fn wrong_usage_is_2_and_failure_is_1() {
    let cases = [
        ("run", 2, "PATTERN"),
        ("run glider -g 1.5", 2, "whole number"),
        ("step glider -g -1", 2, "whole number"),
        ("run glider --every 2 --to rle", 2, "one state"),
        ("run glider --scale 2", 2, "png and gif"),
        ("run glider --zoom 2 --to rle", 2, "--zoom is for"),
        ("run glider --zoom 0 --to json", 2, "--zoom"),
        ("run glider --sum --to json", 2, "--every"),
        ("run glider --every 1 --sum -o a.gif", 2, "one array"),
        ("run glider --follow --to json", 2, "--window or --every"),
        ("run glider --every 1 --follow --to stats", 2, "--window"),
        (
            "run glider --zoom 16 --window 0,0,4e5,4e5 --to csv",
            1,
            "1 GiB",
        ),
        ("run glider -o out.xyz", 2, "--to"),
        ("run gilder", 1, "did you mean `glider`"),
        ("run missing.rle", 1, "missing.rle"),
        ("run glider --rule 345/2/4", 1, "Generations"),
        (
            "run glider --rule Life:T9 --engine hashlife",
            1,
            "bounded grid",
        ),
        (
            "run glider -g 1e18 -o no/folder.rle",
            1,
            "cannot write no/folder.rle",
        ),
        (
            "run glider --rule Seeds -g 1e18 --window 0,0,1e5,1e5 --to json",
            1,
            "2^30",
        ),
        ("run gosper-glider-gun -g 1e15 --to rle", 1, "--window"),
        ("watch glider", 1, "needs a terminal"),
    ];
    for (arguments, status, cause) in cases {
        let done = lifeplane(arguments, "");
        assert!(
            done.status == Some(status) && done.out.is_empty() && done.err.contains(cause),
            "{arguments}: {done:?}"
        );
    }
}

#[test]
fn completions_name_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(output(&format!("completions {shell}"), "").contains("max-generations"));
    }
}

#[test]
fn json_keeps_its_order_and_all_digits() {
    // Blocks 4 cells apart fill a square of side 2^40, so a quarter of its cells live.
    let mut blocks = "[M2]\n**..**$**..**$$$**..**$**..**$\n".to_owned();
    for level in 4..=40 {
        blocks += &format!("{level} {0} {0} {0} {0}\n", level - 3);
    }
    let start = format!(r#"{{"generation":0,"population":{},"x":"#, 1u128 << 78);
    assert!(output("run - --to stats-json", &blocks).starts_with(&start));
    assert!(output("analyze gosper-glider-gun --json", "").contains(
        r#""emits":[{"apgcode":"xq4_153","name":"glider","count":1,"direction":"south-east","displacement":[1,1],"period":4,"speed":"c/4 diagonal"}]"#
    ));
}

#[test]
fn a_dependent_gets_serde_json_without_further_features() {
    assert_eq!(json!({"b": 1, "a": 2}).to_string(), r#"{"a":2,"b":1}"#);
    assert_eq!(
        serde_json::from_str::<Value>("1.50").unwrap().to_string(),
        "1.5"
    );
}

#[test]
fn rle_beyond_32_bits_gets_a_note() {
    for (arguments, has_note) in [
        ("block --at 2147483646,-2147483648 --to rle", false),
        ("block --at 2147483647,0 --to rle", true),
        ("block --at 0,-2147483649 --to rle", true),
        ("block --window -2e9,0,4e9,2 --to rle", true),
        ("block --at 1e12,0 --to mc", false),
    ] {
        let done = crate::lifeplane(&format!("run {arguments}"), "");
        assert_eq!(
            (done.status, done.err.contains("Golly")),
            (Some(0), has_note),
            "{arguments}"
        );
    }
}

#[test]
fn any_form_can_be_compressed() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.png", "a.gif", "a.jsonl"] {
        let [plain, packed] = [name.to_owned(), format!("{name}.gz")].map(|name| {
            crate::lifeplane_in(folder.path(), &format!("run glider -g 2 -o {name}"), "");
            std::fs::read(folder.path().join(name)).unwrap()
        });
        let mut unpacked: Vec<u8> = Vec::new();
        std::io::copy(
            &mut flate2::read::GzDecoder::new(&packed[..]),
            &mut unpacked,
        )
        .unwrap();
        assert_eq!(unpacked, plain);
    }
}

#[test]
fn macrocell_is_not_advised_for_golly_under_b0() {
    let note = |rule: &str| {
        lifeplane(
            &format!("run block --at 3000000000,0 --rule {rule} --to rle"),
            "",
        )
        .err
    };
    assert!(note("B3/S23").contains(".mc"));
    assert!(note("B03/S23").contains("Golly") && !note("B03/S23").contains(".mc"));
}

#[test]
fn a_file_that_is_named_for_another_form_gets_a_note() {
    for (options, is_misnamed) in [
        ("stats -o curve.png", true),
        ("rle -o a.mc.gz", true),
        ("stats -o curve.csv", false),
        ("stats-json -o curve.jsonl", false),
        ("rle -o a.txt", false),
    ] {
        let done = lifeplane(&format!("run glider --to {options}"), "");
        assert_eq!(
            (done.status, done.err.contains("its name says")),
            (Some(0), is_misnamed),
            "{options}"
        );
    }
}
