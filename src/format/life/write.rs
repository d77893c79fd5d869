//! Writing Life 1.06.

use std::io::{self, Write};

use crate::pattern::Pattern;
use crate::rule::Rule;

/// Writes Life 1.06. Strict readers take no comments, so only a rule other than Life gets a line.
pub(crate) fn write(pattern: &Pattern, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "#Life 1.06")?;
    if pattern.rule != Rule::default() {
        writeln!(out, "#R {}", pattern.rule.for_files())?;
    }
    if pattern.rule.alternates() && pattern.generation > 0 {
        // Under an alternating rule, the generation says whether the background is alive.
        writeln!(out, "#G {}", pattern.generation)?;
    }
    pattern.tree.try_for_each_span(|span| {
        span.cells()
            .try_for_each(|cell| writeln!(out, "{} {}", cell.x, cell.y))
    })
}
