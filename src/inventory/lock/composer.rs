//! composer.lock.

use super::ParseResult;
use super::graph::{PackageGraph, set_commit};
use super::syntax::{Keys, Text};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case", bound(deserialize = "'de: 't"))]
struct ComposerLock<'t> {
    packages: Vec<Package<'t>>,
    packages_dev: Option<Vec<Package<'t>>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 't"))]
struct Package<'t> {
    name: Text<'t>,
    version: Text<'t>,
    source: Option<Source>,
    #[serde(default)]
    require: Keys<'t>,
}

#[derive(Deserialize)]
struct Source {
    reference: Option<String>,
}

pub fn parse(text: &str, graph: &mut PackageGraph) -> ParseResult {
    let lock: ComposerLock = serde_json::from_str(text)?;
    for Package { name, version, source, require } in lock.packages.iter().chain(lock.packages_dev.iter().flatten()) {
        let is_branch = version.starts_with("dev-") || version.ends_with("-dev");
        let commit = source.as_ref().filter(|_| is_branch).and_then(|source| source.reference.as_deref());
        set_commit(graph.add_package(name, version), commit);
        for dependency in require.keys() {
            graph.add_dependency(name, dependency, None);
        }
    }
    Ok(())
}
