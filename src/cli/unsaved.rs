//! Saves the edits of a viewer that is being closed.

use std::path::PathBuf;

use lifeplane::Pattern;
use lifeplane::viewer::Viewer;

use super::failure::{Outcome, note};
use super::interrupt;
use super::output::unused_path;
use super::print::shell;

/// A pattern with more cells goes into a macrocell file.
const MANY_CELLS: u128 = 100_000;

/// The format that suits a pattern of this population.
pub fn extension(population: u128) -> &'static str {
    if population > MANY_CELLS { "mc" } else { "rle" }
}

/// Keeps a signal from ending the process before [`save`] has had its turn.
pub fn guard(viewer: &Viewer) {
    interrupt::set_saving(viewer.has_unsaved_edits());
}

/// Writes new files in the working folder, or failing that among the temporary files, and says where.
pub fn save(viewer: &mut Viewer) -> Outcome {
    for pattern in viewer.unsaved() {
        let path = save_in(PathBuf::new(), &pattern)
            .or_else(|_| save_in(std::env::temp_dir(), &pattern))?;
        note(format_args!(
            "your edits are saved in {}",
            shell::path(&path)
        ));
    }
    Ok(())
}

fn save_in(folder: PathBuf, pattern: &Pattern) -> Outcome<PathBuf> {
    let extension = extension(pattern.population());
    let path = unused_path(|attempt| folder.join(format!("lifeplane-edits{attempt}.{extension}")));
    pattern.save(&path)?;
    Ok(path)
}
