//! The `serde` feature. The JSON here is what programs have stored, so it must keep being read.

use std::fmt::Debug;

use lifeplane::*;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, json, to_value};

fn is_stored_as<T: Serialize + DeserializeOwned + Eq + Debug>(value: T, form: Value) {
    assert_eq!(to_value(&value).unwrap(), form);
    assert_eq!(from_value::<T>(form).unwrap(), value);
}

fn is_refused<T: DeserializeOwned + Debug>(form: Value) {
    from_value::<T>(form).unwrap_err();
}

fn with_cells(cells: &str) -> Value {
    json!({"rule": "B36/S23", "generation": 7, "name": "bar", "author": null, "comments": ["a"], "cells": cells})
}

#[test]
fn values_have_their_documented_forms() -> Result<()> {
    is_stored_as(Point::new(1, -2), json!({"x": 1, "y": -2}));
    is_stored_as(
        Rect::new((1, 2), 3, 4)?,
        json!({"x": 1, "y": 2, "width": 3, "height": 4}),
    );
    is_stored_as("HighLife:t8".parse::<Rule>()?, json!("B36/S23:T8,8"));
    is_stored_as(Engine::HashLife, json!("hashlife"));
    is_stored_as(Format::Life106, json!("life106"));
    is_stored_as(Kind::StillLife, json!("still-life"));
    is_stored_as(Trend::Growing, json!("growing"));
    is_stored_as(
        Board::from_rows(&[[0, 1]])?,
        json!({"width": 2, "height": 1, "cells": [0, 1]}),
    );
    let no_rows = Universe::default().snapshot(Rect::new((0, 0), 5, 0)?)?;
    is_stored_as(no_rows, json!({"width": 5, "height": 0, "cells": []}));
    let bar = Pattern::from_cells([(4, 5), (5, 5)])?.with_rule("HighLife".parse()?);
    is_stored_as(
        bar.with_generation(7).with_name("bar").with_comment("a"),
        with_cells("#CXRLE Pos=4,5\nx = 2, y = 1, rule = B3/S23\n2o!\n"),
    );
    Ok(())
}

#[test]
fn invalid_values_are_refused() {
    is_refused::<Rect>(json!({"x": 1, "y": 2, "width": u64::MAX, "height": 4}));
    is_refused::<Rule>(json!("B9/S23"));
    is_refused::<Engine>(json!("steam"));
    is_refused::<Format>(json!("doc"));
    is_refused::<Board>(json!({"width": 2, "height": 1, "cells": [0, 2]}));
    is_refused::<Board>(json!({"width": 2, "height": 2, "cells": [0, 1]}));
    is_refused::<Board>(json!({"width": 1u64 << 32, "height": 1u64 << 32, "cells": []}));
    is_refused::<Pattern>(with_cells(
        "#CXRLE Pos=4611686018427387903,0\nx = 2, y = 1\n2o!",
    ));
    is_refused::<Pattern>(with_cells("x = 2, y = 1, rule = B2/S\n2o!"));
}

#[test]
fn patterns_come_back_exactly() -> Result<()> {
    let nodes = (4..=50).map(|k| format!("{k} {0} {0} {0} {0}\n", k - 3));
    let vast: Pattern = format!("[M2]\n$$$..***$\n{}", String::from_iter(nodes)).parse()?;
    let glider = Pattern::named("glider")?;
    let odd_ones = [
        Pattern::default(),
        vast.translated(3, -77)?.with_generation(u64::MAX),
        glider
            .clone()
            .with_name(&"long ".repeat(999))
            .with_comment("\n  #R 23/36"),
        glider.translated(99, 0)?.with_rule("B3/S23:T8,8".parse()?),
    ];
    for pattern in Pattern::names().flat_map(Pattern::named).chain(odd_ones) {
        assert_eq!(
            from_value::<Pattern>(to_value(&pattern).unwrap()).unwrap(),
            pattern
        );
    }
    Ok(())
}

#[test]
fn an_analysis_is_written() -> Result<()> {
    let form = to_value(Pattern::named("glider")?.analyze(100)?).unwrap();
    let expected = json!({
        "kind": "spaceship", "lifespan": 0, "population": 5, "period": 4, "displacement": [1, 1],
        "speed": "c/4 diagonal", "apgcode": "xq4_153", "name": "glider",
        "min_population": 5, "max_population": 5, "heat": 4.0, "mod": 2,
        "min_rule": "B3aijn/S2ae3jnr", "max_rule": "B2ikn34-r5-n678/S0234-k5678",
        "census": [{"apgcode": "xq4_153", "name": "glider", "count": 1}]
    });
    assert_eq!(form, expected);
    Ok(())
}
