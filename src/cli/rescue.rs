//! Keeps the work of a run that could not end in its output file.

use std::path::{Path, PathBuf};

use lifeplane::{ErrorKind, Universe};

use super::failure::Failure;
use super::numbers::grouped;

/// Saves the state beside `output`, and adds to the failure how to go on from there. `options` are
/// those to repeat.
pub fn save_state(
    mut failure: Failure,
    universe: &Universe,
    target: u64,
    output: &Path,
    options: &str,
) -> Failure {
    if output.metadata().is_ok_and(|found| !found.is_file()) {
        return failure;
    }
    let generation = universe.generation();
    let saved = unused_path(|attempt| {
        let mut name = output.as_os_str().to_owned();
        name.push(format!(".gen{generation}{attempt}.mc"));
        name.into()
    });
    let advice = match failure.kind {
        Some(ErrorKind::OutOfMemory) => " with a larger --memory",
        Some(ErrorKind::TooLarge) => " with a smaller --window",
        _ => "",
    };
    let (output, state) = (for_shell(output), for_shell(&saved));
    failure.message += &match universe.to_pattern().save(&saved) {
        Ok(()) => format!(
            "\n{output} is unchanged. Generation {} is saved in {state}. To go on{advice}:\n  \
             lifeplane run {state} -g {}{options} -o {output}",
            grouped(generation),
            target - generation,
        ),
        Err(error) => {
            format!("\n{output} is unchanged. The state reached could not be saved: {error}")
        }
    };
    failure
}

/// The first of `name("")`, `name("-2")`, `name("-3")` and so on at which nothing is.
pub fn unused_path(name: impl Fn(&str) -> PathBuf) -> PathBuf {
    let mut path = name("");
    for attempt in 2u64.. {
        if path.symlink_metadata().is_err() {
            break;
        }
        path = name(&format!("-{attempt}"));
    }
    path
}

/// The path as one word of a command, which no shell expands and no terminal obeys.
fn for_shell(path: &Path) -> String {
    let text = path.to_string_lossy().replace(char::is_control, "?");
    let text = if text.starts_with('-') {
        format!("./{text}")
    } else {
        text
    };
    match text
        .chars()
        .all(|c| c.is_alphanumeric() || "/._-+,:".contains(c))
    {
        true => text,
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
