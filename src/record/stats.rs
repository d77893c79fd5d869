//! A frame's population and bounding box, as a line of CSV or of JSON.

use crate::geometry::Rect;
use crate::universe::Universe;

pub(super) const CSV_HEADER: &str = "generation,population,x,y,width,height\n";

/// The population and the bounding box within `window`.
fn measure(universe: &Universe, window: Option<Rect>) -> (u128, Option<Rect>) {
    match window {
        Some(window) => (universe.population_in(window), universe.bounds_in(window)),
        None => (universe.population(), universe.bounds()),
    }
}

pub(super) fn csv_line(universe: &Universe, window: Option<Rect>) -> String {
    let (generation, (population, bounds)) = (universe.generation(), measure(universe, window));
    match bounds {
        Some(bounds) => format!("{generation},{population},{bounds}\n"),
        None => format!("{generation},{population},,,,\n"),
    }
}

/// No rule and no engine has a character that JSON would escape.
pub(super) fn json_line(universe: &Universe, window: Option<Rect>) -> String {
    let (generation, (population, bounds)) = (universe.generation(), measure(universe, window));
    let or_null = |field: Option<String>| field.unwrap_or_else(|| "null".into());
    let x = or_null(bounds.map(|it| it.left.to_string()));
    let y = or_null(bounds.map(|it| it.top.to_string()));
    let width = or_null(bounds.map(|it| it.width().to_string()));
    let height = or_null(bounds.map(|it| it.height().to_string()));
    let (rule, engine) = (universe.rule(), universe.engine());
    format!(
        "{{\"generation\":{generation},\"population\":{population},\"x\":{x},\"y\":{y},\
         \"width\":{width},\"height\":{height},\"rule\":\"{rule}\",\"engine\":\"{engine}\"}}\n"
    )
}
