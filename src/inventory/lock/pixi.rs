//! pixi.lock.

use super::ParseResult;
use super::graph::PackageGraph;
use super::requirements::split_requirement;
use super::syntax::{YamlNode, parse_yaml};
use crate::model::Ecosystem;

pub fn parse(text: &str, graph: &mut PackageGraph) -> ParseResult {
    let documents = parse_yaml(text)?;
    let packages = documents.first().and_then(|document| document.get("packages")).ok_or("missing field `packages`")?;
    for entry in &packages.children {
        let Some((name, version, build)) = identify(entry) else {
            graph.add_unpinned_entry(entry.children.get(1).map_or("", |location| &location.scalar));
            continue;
        };
        let package = graph.add_package_at(entry.line, name, version);
        package.details_mut().build = build.map(String::from);
        if entry.get("pypi").is_some() || entry.get_scalar("kind") == Some("pypi") {
            package.ecosystem = Some(Ecosystem::Pypi);
        }
        let requirements =
            entry.get("depends").or(entry.get("requires_dist")).into_iter().flat_map(|list| &list.children);
        for requirement in requirements.filter(|requirement| !requirement.scalar.contains("extra ==")) {
            graph.add_dependency(name, split_requirement(&requirement.scalar).0, None);
        }
    }
    Ok(())
}

/// Returns the name, version and build string. A conda entry has them only in its file name.
fn identify<'n>(entry: &'n YamlNode) -> Option<(&'n str, &'n str, Option<&'n str>)> {
    if let Some((name, version)) = entry.get_scalar("name").zip(entry.get_scalar("version")) {
        return Some((name, version, entry.get_scalar("build")));
    }
    let file_name = entry.get_scalar("conda")?.rsplit('/').next()?;
    let (rest, build) = file_name.strip_suffix(".conda").or(file_name.strip_suffix(".tar.bz2"))?.rsplit_once('-')?;
    let (name, version) = rest.rsplit_once('-')?;
    Some((name, version, Some(build)))
}
