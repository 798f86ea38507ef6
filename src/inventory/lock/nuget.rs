//! NuGet's packages.lock.json.

use super::ParseResult;
use super::graph::{PROJECT, PackageGraph};
use super::syntax::{Keys, Map, Text};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 't"))]
struct NugetLock<'t> {
    /// By target framework, then by package name.
    dependencies: Map<'t, Map<'t, Package<'t>>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 't"))]
struct Package<'t> {
    r#type: Text<'t>,
    /// `None` for a reference to another project.
    resolved: Option<Text<'t>>,
    #[serde(default)]
    dependencies: Keys<'t>,
}

pub fn parse(text: &str, graph: &mut PackageGraph) -> ParseResult {
    for (name, package) in serde_json::from_str::<NugetLock>(text)?.dependencies.values().flatten() {
        if let Some(version) = &package.resolved {
            graph.add_package(name, version);
        }
        if &*package.r#type == "Direct" {
            graph.add_dependency(PROJECT, name, package.resolved.as_deref());
        }
        for dependency in package.dependencies.keys() {
            graph.add_dependency(name, dependency, None);
        }
    }
    Ok(())
}
