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
    let fields = |it: Rect| {
        [
            it.left.into(),
            it.top.into(),
            it.width().into(),
            it.height().into(),
        ]
    };
    let [x, y, width, height] = match bounds {
        Some(bounds) => fields(bounds).map(|field: i128| field.to_string()),
        None => ["null"; 4].map(String::from),
    };
    let (rule, engine) = (universe.rule(), universe.engine());
    format!(
        "{{\"generation\":{generation},\"population\":{population},\"x\":{x},\"y\":{y},\
         \"width\":{width},\"height\":{height},\"rule\":\"{rule}\",\"engine\":\"{engine}\"}}\n"
    )
}
