//! A frame's population and bounding box, as a line of CSV or of JSON.

use crate::geometry::Rect;
use crate::support::engine_name::Engine;
use crate::universe::Universe;

pub(crate) const CSV_HEADER: &str = "generation,population,x,y,width,height\n";

pub(crate) struct Row {
    pub(crate) generation: u64,
    pub(crate) population: u128,
    pub(crate) bounds: Option<Rect>,
}

impl Row {
    /// The statistics of the cells within `window`, or of all cells.
    pub(super) fn of(universe: &Universe, window: Option<Rect>) -> Self {
        let (population, bounds) = match window {
            Some(window) => (universe.population_in(window), universe.bounds_in(window)),
            None => (universe.population(), universe.bounds()),
        };
        Self {
            generation: universe.generation(),
            population,
            bounds,
        }
    }

    pub(crate) fn push_csv(&self, text: &mut Vec<u8>) {
        self.push(["", ",", ",", ",", ",", ","], "", text);
        text.push(b'\n');
    }

    /// The rule and the engine are not escaped, since their names have no character that JSON would escape.
    pub(crate) fn push_json(&self, rule: &str, engine: Engine, text: &mut Vec<u8>) {
        let keys = [
            r#"{"generation":"#,
            r#","population":"#,
            r#","x":"#,
            r#","y":"#,
            r#","width":"#,
            r#","height":"#,
        ];
        self.push(keys, "null", text);
        text.extend(format!(",\"rule\":\"{rule}\",\"engine\":\"{engine}\"}}\n").bytes());
    }

    /// The six numbers, each after its entry of `before`. An empty frame has `missing` for its bounds.
    #[inline(always)]
    fn push(&self, before: [&str; 6], missing: &str, text: &mut Vec<u8>) {
        let mut digits = itoa::Buffer::new();
        let mut field = |index: usize, value: &str| {
            text.extend_from_slice(before[index].as_bytes());
            text.extend_from_slice(value.as_bytes());
        };
        field(0, digits.format(self.generation));
        field(1, digits.format(self.population));
        let Some(bounds) = self.bounds else {
            return (2..6).for_each(|index| field(index, missing));
        };
        field(2, digits.format(bounds.left));
        field(3, digits.format(bounds.top));
        field(4, digits.format(bounds.width()));
        field(5, digits.format(bounds.height()));
    }
}
