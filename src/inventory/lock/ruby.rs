//! Gemfile.lock.

use super::ParseResult;
use super::graph::{PROJECT, PackageGraph, set_commit};

pub fn parse(text: &str, graph: &mut PackageGraph) -> ParseResult {
    let (mut section, mut commit, mut dependent) = ("", None, PROJECT);
    let mut has_dependencies_section = false;
    for line in text.lines().filter(|line| !line.trim().is_empty()) {
        let content = line.trim_start();
        let (name, constraint) = content.split_once(" (").unwrap_or((content, ""));
        match (section, line.len() - content.len()) {
            (_, 0) if line.starts_with("<<<<<<<") => {
                return Err(format!("merge conflict at line {}", graph.find_line(line)).into());
            }
            (_, 0) => {
                (section, commit) = (line, None);
                has_dependencies_section |= section == "DEPENDENCIES";
            }
            ("GIT", 2) => commit = commit.or(content.strip_prefix("revision: ")),
            ("GEM" | "GIT", 4) => {
                // The platform follows the version: `1.16.0-x86_64-linux`.
                let version = constraint.split([')', '-']).next().unwrap_or_default();
                set_commit(graph.add_package(name, version), commit);
                dependent = name;
            }
            ("GEM" | "GIT", 6) => graph.add_dependency(dependent, name, None),
            ("PATH", 6) | ("DEPENDENCIES", 2) => graph.add_dependency(PROJECT, name.trim_end_matches('!'), None),
            _ => {}
        }
    }
    if has_dependencies_section { Ok(()) } else { Err("missing section `DEPENDENCIES`".into()) }
}
