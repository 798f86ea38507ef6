//! Enforces the module layers that CONTRIBUTING.md describes.

use regex::Regex;
use std::path::Path;

/// The library's top-level modules, lowest layer first. A module may refer only to modules in lower layers.
const LAYERS: &[&[&str]] = &[
    &["limits"],
    &["text"],
    &["model"],
    &["ecosystem", "process", "scoring"],
    &["knowledge"],
    &["diffoscope", "input", "log"],
    &["installer", "inventory"],
    &["diff"],
    &["failure", "variation"],
    &["rank"],
    &["workflow"],
    &["report"],
];

fn find_layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

/// Returns each `crate::` path in `source` that `module` may not use. Re-exports at the crate root have no layer, so
/// they are violations too.
fn find_violations(module: &str, source: &str) -> Vec<String> {
    let layer = find_layer(module).unwrap_or_else(|| panic!("`{module}` is missing from LAYERS"));
    let path_pattern = Regex::new(r"\bcrate::(?:(?<single>\w+)|\{(?<group>[^;]*)\};)").unwrap();
    let group_item_pattern = Regex::new(r"(\w+)(?:::(?:\{[^}]*\}|\w+))*").unwrap();
    let paths = path_pattern.captures_iter(source).flat_map(|path| path.name("single").or(path.name("group")));
    let targets = paths.flat_map(|path| group_item_pattern.captures_iter(path.as_str())).map(|item| item[1].to_owned());
    targets.filter(|target| target != module && find_layer(target).is_none_or(|other| other >= layer)).collect()
}

#[test]
fn modules_import_only_from_lower_layers() {
    let mut violations = Vec::new();
    for entry in walkdir::WalkDir::new("src") {
        let path = entry.unwrap().into_path();
        let module = path.iter().nth(1).and_then(|name| Path::new(name).file_stem()?.to_str()).unwrap_or_default();
        if path.extension().is_some_and(|extension| extension == "rs") && !["lib", "main", "cli"].contains(&module) {
            let targets = find_violations(module, &std::fs::read_to_string(&path).unwrap());
            violations.extend(targets.iter().map(|target| format!("{} imports crate::{target}", path.display())));
        }
    }
    assert!(violations.is_empty(), "{violations:#?}");
}

#[test]
fn upward_sideways_and_root_imports_are_violations() {
    let source =
        "use crate::{limits, rank::{Suspect, Verdict}};\nuse crate::log::Line;\ncrate::input::read(crate::Report);";
    assert_eq!(find_violations("log", source), ["rank", "input", "Report"]);
}
