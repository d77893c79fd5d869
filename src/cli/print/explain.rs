//! `step --explain`: each step as tables of the board's shape.

use lifeplane::Explanation;

use super::panels::PanelRow;

const LEGEND: &str = "\
The marks are the board between the two passes of the in-place method:
-1 is a live cell that dies, and -2 a dead one that is born.

";

pub fn text(steps: &[Explanation]) -> String {
    let (mut text, mut row) = (String::new(), PanelRow::new());
    for (step, number) in steps.iter().zip(1..) {
        text.extend(step.tables(number).iter().map(|panel| row.add(panel)));
        text += &row.clear();
    }
    text + LEGEND
}
