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
    let is_device = output
        .parent()
        .is_some_and(|folder| ["/dev", "/dev/fd"].map(Path::new).contains(&folder));
    if is_device || output.metadata().is_ok_and(|found| !found.is_file()) {
        return failure;
    }
    let generation = universe.generation();
    let saved = unused_path(|attempt| {
        let mut name = output.as_os_str().to_owned();
        name.push(format!(".gen{generation}{attempt}.mc"));
        name.into()
    });
    let (output, state) = (for_shell(output), for_shell(&saved));
    let command = format!(
        "lifeplane run {state} -g {}{options} -o {output}",
        target - generation
    );
    let next = match failure.kind {
        Some(ErrorKind::OutOfRange) => String::new(),
        Some(ErrorKind::TooLarge) => {
            format!(" To go on, give this a smaller --window:\n  {command}")
        }
        _ => format!(" To go on:\n  {command}"),
    };
    let outcome = match universe.to_pattern().save(&saved) {
        Ok(()) => format!(
            "Generation {} is saved in {state}.{next}",
            grouped(generation)
        ),
        Err(error) => format!("The state reached could not be saved: {error}"),
    };
    failure.message += &format!("\n{output} is unchanged. {outcome}");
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
