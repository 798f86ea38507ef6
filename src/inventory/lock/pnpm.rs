//! pnpm-lock.yaml, versions 5 to 9.

use super::ParseResult;
use super::graph::{PROJECT, PackageGraph};
use super::npm::split_specifier;
use super::syntax::{YamlNode, parse_yaml};

pub fn parse(text: &str, graph: &mut PackageGraph) -> ParseResult {
    for document in parse_yaml(text)? {
        let is_version_5 =
            document.get_scalar("lockfileVersion").ok_or("missing field `lockfileVersion`")?.starts_with('5');
        // Before version 9, a project without workspaces has its dependencies at the top level.
        for importer in document.iter_entries_of("importers").map(|(_, importer)| importer).chain([&document]) {
            add_dependencies(PROJECT, importer, is_version_5, graph);
        }
        for (key, entry) in document.iter_entries_of("packages") {
            let identity = parse_key(&key.scalar, is_version_5);
            // A package from a git repository or a tarball has explicit fields.
            let name = entry.get_scalar("name").or(identity.map(|(name, _)| name));
            let version = entry.get_scalar("version").or(identity.map(|(_, version)| version));
            let (name, version) =
                name.zip(version).ok_or_else(|| format!("invalid package key at line {}", key.line))?;
            let commit = entry.get("resolution").and_then(|resolution| {
                let tarball = resolution.get_scalar("tarball").and_then(|url| url.split_once("/tar.gz/"));
                resolution.get_scalar("commit").or(tarball.map(|(_, commit)| commit))
            });
            super::graph::set_commit(graph.add_package_at(key.line, name, version), commit);
            add_dependencies(name, entry, is_version_5, graph);
        }
        for (key, entry) in document.iter_entries_of("snapshots") {
            if let Some((name, _)) = parse_key(&key.scalar, is_version_5) {
                add_dependencies(name, entry, is_version_5, graph);
            }
        }
    }
    Ok(())
}

/// Parses `/name/1.0.0_peer@2.0.0` (version 5), `/name@1.0.0(peer@2.0.0)` (6) or `name@1.0.0(peer@2.0.0)` (9).
fn parse_key(key: &str, is_version_5: bool) -> Option<(&str, &str)> {
    let key = key.trim_start_matches('/').split('(').next()?;
    let (name, version) = if is_version_5 { key.rsplit_once('/')? } else { split_specifier(key)? };
    Some((name, strip_peer_suffix(version)))
}

fn strip_peer_suffix(version: &str) -> &str {
    version.split(['(', '_']).next().unwrap_or(version)
}

fn add_dependencies(dependent: &str, entry: &YamlNode, is_version_5: bool, graph: &mut PackageGraph) {
    for section in ["dependencies", "devDependencies", "optionalDependencies"] {
        for (name, value) in entry.iter_entries_of(section) {
            let reference = value.get_scalar("version").unwrap_or(&value.scalar);
            let (name, version) = match parse_key(reference, is_version_5) {
                // The reference is a URL or a link.
                _ if reference.contains(':') => (&*name.scalar, None),
                Some((alias_target, version)) => (alias_target, Some(version)),
                None => (&*name.scalar, Some(strip_peer_suffix(reference))),
            };
            graph.add_dependency(dependent, name, version);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn key_omits_peer_dependencies() {
        assert_eq!(parse_key("/@a/b_c/1.0.0_react@18.2.0", true), Some(("@a/b_c", "1.0.0")));
        assert_eq!(parse_key("@a/b_c@1.0.0(react@18.2.0)", false), Some(("@a/b_c", "1.0.0")));
        assert_eq!(parse_key("1.0.0(react@18.2.0)", false), None);
    }
}
