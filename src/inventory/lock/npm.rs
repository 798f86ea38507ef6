//! package-lock.json (versions 1 to 3) and bun.lock. Both key a package by its position in node_modules.

use super::ParseResult;
use super::graph::{PROJECT, PackageGraph, parse_git_commit, set_commit};
use super::syntax::{Keys, Map, Text};
use serde::Deserialize;
use serde::de::IgnoredAny;

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 't"))]
struct PackageLock<'t> {
    #[serde(rename = "lockfileVersion")]
    _version: IgnoredAny,
    packages: Option<Map<'t, Entry<'t>>>,
    /// Used only by version 1.
    #[serde(default)]
    dependencies: Map<'t, LegacyEntry<'t>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 't"))]
struct Entry<'t> {
    /// Present if the directory's name is an alias.
    name: Option<Text<'t>>,
    version: Option<Text<'t>>,
    resolved: Option<Text<'t>>,
    dependencies: Keys<'t>,
    dev_dependencies: Keys<'t>,
    optional_dependencies: Keys<'t>,
    peer_dependencies: Keys<'t>,
}

impl Entry<'_> {
    fn iter_dependencies(&self) -> impl Iterator<Item = &str> {
        [&self.dependencies, &self.dev_dependencies, &self.optional_dependencies, &self.peer_dependencies]
            .into_iter()
            .flat_map(|dependencies| dependencies.keys().map(|name| &**name))
    }

    /// Returns the name and version, or `None` for a workspace member or a link to one.
    fn identify<'e>(&'e self, path: &'e str) -> Option<(&'e str, &'e str)> {
        let directory_name = path.rsplit_once("node_modules/")?.1;
        Some((self.name.as_deref().unwrap_or(directory_name), self.version.as_deref()?))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 't"))]
struct LegacyEntry<'t> {
    version: Text<'t>,
    requires: Keys<'t>,
    dependencies: Map<'t, LegacyEntry<'t>>,
}

pub fn parse_package_lock(text: &str, graph: &mut PackageGraph) -> ParseResult {
    let lock: PackageLock = serde_json::from_str(text)?;
    let Some(entries) = &lock.packages else {
        add_legacy_entries(&lock.dependencies, graph);
        return Ok(());
    };
    let entries_by_path: foldhash::HashMap<&str, &Entry> =
        entries.iter().map(|(path, entry)| (&**path, entry)).collect();
    for (path, entry) in entries {
        let identity = entry.identify(path);
        if let Some((name, version)) = identity {
            set_commit(graph.add_package(name, version), entry.resolved.as_deref().and_then(parse_git_commit));
        }
        for dependency in entry.iter_dependencies() {
            let resolved = iter_lookup_prefixes(path)
                .find_map(|prefix| entries_by_path.get_key_value(&*[&prefix, "node_modules/", dependency].concat()));
            if let Some((name, version)) = resolved.and_then(|(path, entry)| entry.identify(path)) {
                graph.add_dependency(identity.map_or(PROJECT, |(name, _)| name), name, Some(version));
            }
        }
    }
    Ok(())
}

/// Returns `a/b/`, `a/` and the empty string for `a/b`: the order in which Node.js searches for a dependency.
fn iter_lookup_prefixes(path: &str) -> impl Iterator<Item = String> {
    let ancestors = path.rmatch_indices('/').map(|(index, _)| path[..=index].to_owned());
    // The `take` keeps the cost linear in the length of `path`.
    std::iter::once(format!("{path}/"))
        .chain(ancestors.take(crate::limits::MAX_NODE_MODULES_DEPTH))
        .chain([String::new()])
}

fn add_legacy_entries(entries: &Map<LegacyEntry>, graph: &mut PackageGraph) {
    for (name, entry) in entries {
        let alias_target = entry.version.strip_prefix("npm:").and_then(split_specifier);
        let (name, version) = alias_target.unwrap_or((name, &entry.version));
        graph.add_package(name, version);
        for dependency in entry.requires.keys() {
            graph.add_dependency(name, dependency, entry.dependencies.get(dependency).map(|nested| &*nested.version));
        }
        add_legacy_entries(&entry.dependencies, graph);
    }
}

/// Splits `name@version`, where `name` may start with `@scope/`.
pub fn split_specifier(specifier: &str) -> Option<(&str, &str)> {
    let index = specifier.get(1..)?.find('@')? + 1;
    Some((&specifier[..index], &specifier[index + 1..]))
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 't"))]
struct BunLock<'t> {
    workspaces: Map<'t, Entry<'t>>,
    /// Each value starts with `name@version`. Which of the later elements holds the dependencies varies by source.
    #[serde(default)]
    packages: Map<'t, Vec<BunElement<'t>>>,
}

#[derive(Deserialize)]
#[serde(untagged, bound(deserialize = "'de: 't"))]
enum BunElement<'t> {
    Text(Text<'t>),
    Entry(Entry<'t>),
}

pub fn parse_bun_lock(text: &str, graph: &mut PackageGraph) -> ParseResult {
    // Trailing commas become spaces, so byte offsets are the same in `json` and `text`.
    let mut json = text.to_owned();
    json_strip_comments::strip(&mut json)?;
    let lock: BunLock = serde_json::from_str(&json)?;
    let identify = |path: &str| match lock.packages.get(path)?.first()? {
        BunElement::Text(specifier) => {
            split_specifier(specifier).filter(|(_, version)| !version.starts_with("workspace:"))
        }
        BunElement::Entry(_) => None,
    };
    let mut dependents: Vec<(&str, &str, &Entry)> =
        lock.workspaces.values().map(|entry| (entry.name.as_deref().unwrap_or_default(), PROJECT, entry)).collect();
    for (path, elements) in &lock.packages {
        let Some((name, version)) = identify(path) else { continue };
        graph.add_package(json.substr_range(name).and_then(|range| text.get(range)).unwrap_or(name), version);
        for element in elements {
            if let BunElement::Entry(entry) = element {
                dependents.push((path, name, entry));
            }
        }
    }
    for (path, dependent, entry) in dependents {
        for dependency in entry.iter_dependencies() {
            // `@types/` is a scope, not a directory with its own dependencies.
            let is_package =
                |prefix: &String| prefix.strip_suffix('/').is_none_or(|path| lock.packages.contains_key(path));
            let mut prefixes = iter_lookup_prefixes(path).filter(is_package);
            if let Some((name, version)) = prefixes.find_map(|prefix| identify(&(prefix + dependency))) {
                graph.add_dependency(dependent, name, Some(version));
            }
        }
    }
    Ok(())
}
