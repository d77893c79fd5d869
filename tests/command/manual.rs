//! The `console` blocks of the README and the manual, run as they stand.
#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::BINARY;

fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = root
        .join("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .chain([root.join("README.md")])
        .collect()
}

#[test]
fn each_command_prints_what_its_page_shows() {
    let path = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let mut commands = 0;
    for page in pages() {
        let (text, folder) = (
            std::fs::read_to_string(&page).unwrap(),
            tempfile::tempdir().unwrap(),
        );
        for block in text
            .split("```console")
            .skip(1)
            .map(|rest| rest.split("\n```").next().unwrap())
        {
            for example in block.split("\n$ ").skip(1) {
                let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
                let script = format!("exec 2>&1; {command}");
                let done = crate::run_to_end(
                    Command::new("sh")
                        .args(["-c", &script])
                        .env("PATH", &path)
                        .current_dir(&folder),
                );
                assert_eq!(
                    done.out.trim_end(),
                    shown.trim_end(),
                    "{command} in {page:?}"
                );
                assert_eq!(
                    done.status == Some(0),
                    !shown.contains("error:"),
                    "{command} in {page:?}"
                );
                commands += 1;
            }
        }
    }
    assert!(commands > 10);
}

#[test]
fn each_link_leads_to_a_file() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let links = text
            .split("](")
            .skip(1)
            .map(|rest| rest.split([')', '#']).next().unwrap());
        for link in links.filter(|link| !link.starts_with("http")) {
            assert!(
                page.parent().unwrap().join(link).exists(),
                "{link} in {page:?}"
            );
        }
    }
}
