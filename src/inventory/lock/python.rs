//! uv.lock, poetry.lock, pdm.lock and pylock.toml.

use super::ParseResult;
use super::graph::{PROJECT, PackageGraph, abbreviate_commit, set_commit};
use super::requirements::split_requirement;
use super::syntax::{Keys, Map, Text, parse_toml};
use serde::Deserialize;

#[derive(Deserialize)]
struct PackageList<P> {
    #[serde(alias = "packages", default = "Vec::new")]
    package: Vec<P>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 't"))]
struct Dependency<'t> {
    name: Text<'t>,
    /// Present if several versions are locked.
    version: Option<Text<'t>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", bound(deserialize = "'de: 't"))]
struct UvPackage<'t> {
    name: Text<'t>,
    version: Option<Text<'t>>,
    source: Map<'t, Text<'t>>,
    #[serde(default)]
    dependencies: Vec<Dependency<'t>>,
    #[serde(default)]
    optional_dependencies: Map<'t, Vec<Dependency<'t>>>,
    #[serde(default)]
    dev_dependencies: Map<'t, Vec<Dependency<'t>>>,
}

pub fn parse_uv_lock(text: &str, graph: &mut PackageGraph) -> ParseResult {
    for package in parse_toml::<PackageList<UvPackage>>(text)?.package {
        let is_local = ["editable", "virtual", "directory"].iter().any(|kind| package.source.contains_key(*kind));
        if let Some(version) = package.version.as_deref().filter(|_| !is_local) {
            let commit = package.source.get("git").and_then(|url| url.rsplit_once('#')).map(|(_, commit)| commit);
            set_commit(graph.add_package(&package.name, version), commit);
        }
        let groups = package.optional_dependencies.values().chain(package.dev_dependencies.values());
        for Dependency { name, version } in package.dependencies.iter().chain(groups.flatten()) {
            graph.add_dependency(if is_local { PROJECT } else { &package.name }, name, version.as_deref());
        }
    }
    Ok(())
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 't"))]
struct PoetryPackage<'t> {
    name: Text<'t>,
    version: Text<'t>,
    #[serde(default)]
    source: Map<'t, Text<'t>>,
    #[serde(default)]
    dependencies: Keys<'t>,
}

pub fn parse_poetry_lock(text: &str, graph: &mut PackageGraph) -> ParseResult {
    for PoetryPackage { name, version, source, dependencies } in parse_toml::<PackageList<_>>(text)?.package {
        set_commit(graph.add_package(&name, &version), source.get("resolved_reference").map(|commit| &**commit));
        for dependency in dependencies.keys() {
            graph.add_dependency(&name, dependency, None);
        }
    }
    Ok(())
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 't"))]
struct PdmPackage<'t> {
    name: Text<'t>,
    version: Option<Text<'t>>,
    revision: Option<Text<'t>>,
    #[serde(default)]
    dependencies: Vec<Text<'t>>,
}

pub fn parse_pdm_lock(text: &str, graph: &mut PackageGraph) -> ParseResult {
    for PdmPackage { name, version, revision, dependencies } in parse_toml::<PackageList<_>>(text)?.package {
        add_package(&name, version.as_deref(), revision.as_deref(), graph);
        for requirement in dependencies {
            graph.add_dependency(&name, split_requirement(&requirement).0, None);
        }
    }
    Ok(())
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 't"))]
struct PylockPackage<'t> {
    name: Text<'t>,
    version: Option<Text<'t>>,
    #[serde(default)]
    vcs: Map<'t, Text<'t>>,
    directory: Option<serde::de::IgnoredAny>,
    #[serde(default)]
    dependencies: Vec<Dependency<'t>>,
}

pub fn parse_pylock(text: &str, graph: &mut PackageGraph) -> ParseResult {
    for PylockPackage { name, version, vcs, directory, dependencies } in parse_toml::<PackageList<_>>(text)?.package {
        if directory.is_none() {
            add_package(&name, version.as_deref(), vcs.get("commit-id").map(|commit| &**commit), graph);
        }
        for dependency in dependencies {
            graph.add_dependency(&name, &dependency.name, dependency.version.as_deref());
        }
    }
    Ok(())
}

/// Adds a package whose version is optional in its format. The commit replaces a missing version.
fn add_package(name: &str, version: Option<&str>, commit: Option<&str>, graph: &mut PackageGraph) {
    match version.or(commit.map(abbreviate_commit)) {
        Some(version) => set_commit(graph.add_package(name, version), commit),
        None => graph.add_unpinned_entry(name),
    }
}
