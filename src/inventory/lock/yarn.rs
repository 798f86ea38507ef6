//! yarn.lock, as Yarn 1 and later versions write it.

use super::ParseResult;
use super::graph::{PROJECT, PackageGraph, parse_git_commit, set_commit};
use super::npm::split_specifier;
use foldhash::HashMap;
use yarn_lock_parser::Entry;

pub fn parse(text: &str, graph: &mut PackageGraph) -> ParseResult {
    let entries = yarn_lock_parser::parse_str(text)?.entries;
    // The parser stops without an error at text that it does not recognize.
    let is_entry_header = |line: &&str| !line.is_empty() && !line.starts_with([' ', '#']) && *line != "__metadata:";
    let header_count = text.lines().filter(is_entry_header).count();
    if entries.len() != header_count {
        return Err(format!("only {} of {header_count} entries could be parsed", entries.len()).into());
    }
    let entries_by_descriptor: HashMap<_, _> = entries
        .iter()
        .flat_map(|entry| entry.descriptors.iter().map(move |(name, range)| ((*name, strip_protocol(range)), entry)))
        .collect();
    for entry in &entries {
        let is_workspace = entry.resolved.contains("@workspace:");
        if !is_workspace {
            let commit = entry.resolved.split_once("#commit=").map(|(_, commit)| commit);
            set_commit(graph.add_package(get_name(entry), entry.version), commit.or(parse_git_commit(entry.resolved)));
        }
        let dependent = if is_workspace { PROJECT } else { get_name(entry) };
        for (name, range) in entry.dependencies.iter().chain(&entry.optional_dependencies) {
            match entries_by_descriptor.get(&(*name, strip_protocol(range))) {
                Some(resolved) => graph.add_dependency(dependent, get_name(resolved), Some(resolved.version)),
                None => graph.add_dependency(dependent, name, None),
            }
        }
    }
    Ok(())
}

fn strip_protocol(range: &str) -> &str {
    range.strip_prefix("npm:").unwrap_or(range)
}

/// Returns the package's own name, also for an alias such as `alias@npm:name@1.0.0`.
fn get_name<'t>(entry: &Entry<'t>) -> &'t str {
    let range = entry.descriptors.first().map_or("", |(_, range)| strip_protocol(range));
    split_specifier(range).filter(|_| !range.contains(':')).map_or(entry.name, |(name, _)| name)
}
