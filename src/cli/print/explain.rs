//! `step --explain`: each step as tables of the board's shape.

use lifeplane::Explanation;

use super::panels::{Panel, Shelf};

const LEGEND: &str = "\
The marks are the board between the two passes of the in-place method:
-1 is a live cell that dies, and -2 a dead one that is born.

";

pub fn text(steps: &[Explanation]) -> String {
    let (mut text, mut shelf) = (String::new(), Shelf::new());
    for (step, number) in steps.iter().zip(1..) {
        let (before, after) = (step.before(), step.after());
        let table = |title: &str, cell: &dyn Fn(usize, usize) -> String| -> Panel {
            let row = |y: usize| {
                (0..before.width())
                    .map(|x| cell(x, y))
                    .collect::<Vec<_>>()
                    .join(" ")
            };
            [title.to_owned()]
                .into_iter()
                .chain((0..before.height()).map(row))
                .collect()
        };
        let fate = |x: usize, y: usize| match (before.get(x, y), after.get(x, y)) {
            (true, true) => "lives",
            (true, false) => "dies",
            (false, true) => "born",
            (false, false) => ".",
        };
        let panels = [
            table(&format!("step {number}"), &|x, y| {
                u8::from(before.get(x, y)).to_string()
            }),
            table("neighbours", &|x, y| step.neighbours(x, y).to_string()),
            table("fate", &|x, y| format!("{:5}", fate(x, y))),
            table("marks", &|x, y| format!("{:2}", step.mark(x, y))),
            table("next", &|x, y| u8::from(after.get(x, y)).to_string()),
        ];
        text.extend(panels.iter().map(|panel| shelf.add(panel)));
        text += &shelf.clear();
    }
    text + LEGEND
}
