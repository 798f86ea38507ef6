//! Cargo.lock.

use super::ParseResult;
use super::graph::{PROJECT, PackageGraph, parse_git_commit, set_commit};
use super::syntax::{Text, parse_toml};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 't"))]
struct CargoLock<'t> {
    package: Vec<Package<'t>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 't"))]
struct Package<'t> {
    name: Text<'t>,
    version: Text<'t>,
    /// `None` for a workspace member or another path dependency.
    source: Option<Text<'t>>,
    /// `name`, or `name version` if several versions are locked.
    #[serde(default)]
    dependencies: Vec<Text<'t>>,
}

pub fn parse(text: &str, graph: &mut PackageGraph) -> ParseResult {
    for Package { name, version, source, dependencies } in parse_toml::<CargoLock>(text)?.package {
        if let Some(source) = &source {
            set_commit(graph.add_package(&name, &version), parse_git_commit(source));
        }
        for dependency in dependencies {
            let mut words = dependency.split(' ');
            let dependent = if source.is_some() { &name } else { PROJECT };
            graph.add_dependency(dependent, words.next().unwrap_or_default(), words.next());
        }
    }
    Ok(())
}
