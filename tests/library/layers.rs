//! The source's imports run one way. docs/architecture.md shows the same layers.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// From the bottom up. A module may use those of lower layers, and none of its own.
const LAYERS: &[&[&str]] = &[
    &["support::text", "limits"],
    &["error"],
    &["geometry", "support"],
    &["rule"],
    &["board", "quadtree"],
    &["pattern"],
    &["format", "engine"],
    &["catalog"],
    &["io", "universe"],
    &["analysis", "scene"],
    &["record"],
    &["stepper", "search"],
    &["judge", "reverse"],
    &["serde"],
    &["viewer"],
    &["web"],
    &["cli"],
];

/// The code of each file without its comments and tests, by the path of its module.
fn read_modules(folder: &Path, prefix: &str, modules: &mut BTreeMap<String, String>) {
    for entry in folder.read_dir().unwrap().flatten() {
        let path = entry.path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        if ["python", "tests", "lib", "main"].contains(&name) {
            continue;
        } else if path.is_dir() {
            read_modules(&path, &format!("{prefix}{name}::"), modules);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.split("mod tests {").next().unwrap().lines();
            let code = code.filter(|line| !line.trim_start().starts_with("//"));
            let module = format!("{prefix}{name}").replace("::mod", "");
            modules.insert(module, Vec::from_iter(code).join("\n"));
        }
    }
}

fn modules() -> BTreeMap<String, String> {
    let mut modules = BTreeMap::new();
    read_modules(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("src"),
        "",
        &mut modules,
    );
    assert!(modules.len() > 100);
    modules
}

fn is_within(path: &str, module: &str) -> bool {
    path == module || path.starts_with(&format!("{module}::"))
}

/// The layer of a path, and its entry there.
fn layer(path: &str) -> (usize, &'static str) {
    let mut entries = (LAYERS.iter().enumerate())
        .flat_map(|(height, names)| names.iter().map(move |&name| (height, name)));
    let found = entries.find(|(_, name)| is_within(path, name));
    found.unwrap_or_else(|| panic!("{path} is in no layer"))
}

fn is_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The modules that `code` names by a path from `crate` or from `super`.
fn imports(module: &str, code: &str, modules: &BTreeMap<String, String>) -> BTreeSet<String> {
    let parent = module
        .rsplit_once("::")
        .map_or(String::new(), |(parent, _)| format!("{parent}::"));
    let mut found = BTreeSet::new();
    for (start, prefix) in [("crate::", ""), ("super::", &parent)] {
        for (at, _) in code.match_indices(start) {
            let rest = &code[at + start.len()..];
            let (stem, rest) = rest.split_at(rest.find(|c| !is_name(c) && c != ':').unwrap());
            let list = rest
                .strip_prefix('{')
                .map_or("", |list| list.split('}').next().unwrap());
            for last in list.split(',') {
                let path = format!("{prefix}{stem}{}", last.trim());
                found.extend(modules.keys().rfind(|it| is_within(&path, it)).cloned());
            }
        }
    }
    found
}

#[test]
fn no_import_runs_upward_and_no_two_files_import_each_other() {
    let modules = modules();
    let mut faults = Vec::new();
    for (module, code) in &modules {
        for used in imports(module, code, &modules) {
            let (ours, theirs) = (layer(module), layer(&used));
            if ours != theirs && ours.0 <= theirs.0 {
                faults.push(format!("{module} imports {used}, which is not below it"));
            }
            // A folder's `mod.rs` holds the type that its files share, and names them in turn.
            let is_family = is_within(module, &used) || is_within(&used, module);
            if !is_family && imports(&used, &modules[&used], &modules).contains(module) {
                faults.push(format!("{module} and {used} import each other"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// The name that follows each `keyword` in `code`.
fn names_after<'a>(keyword: &'a str, code: &'a str) -> impl Iterator<Item = &'a str> {
    let rests = code.split(keyword).skip(1);
    rests.filter_map(|rest| rest.split(|c| !is_name(c)).next())
}

/// A module may add methods to a type from below, and a call of those needs no import.
#[test]
fn no_module_calls_a_method_that_a_higher_one_adds() {
    let modules = modules();
    let below = |height: usize| modules.iter().filter(move |(it, _)| layer(it).0 < height);
    let (mut faults, mut added) = (Vec::new(), 0);
    for (owner, code) in &modules {
        let lower: String = below(layer(owner).0).map(|(_, code)| &code[..]).collect();
        for block in code.split("\nimpl ").skip(1) {
            let (name, body) = block.split_once(" {").unwrap();
            if !names_after("pub struct ", &lower).any(|it| it == name) || layer(owner).1 == "cli" {
                continue;
            }
            for method in names_after("fn ", body.split("\n}").next().unwrap()) {
                added += 1;
                // After a dot only the method's name tells, and only if nothing below has it too.
                let is_unique = !names_after("fn ", &lower).any(|it| it == method);
                let calls = |code: &str| {
                    code.contains(&format!("{name}::{method}("))
                        || (is_unique
                            && code.contains(name)
                            && code.contains(&format!(".{method}(")))
                };
                let callers = below(layer(owner).0).filter(|(_, code)| calls(code));
                faults.extend(
                    callers.map(|(it, _)| format!("{it} calls {name}::{method} of {owner}")),
                );
            }
        }
    }
    assert!(added > 0 && faults.is_empty(), "{faults:#?}");
}
