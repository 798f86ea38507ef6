//! gradle.lockfile.

use super::ParseResult;
use super::graph::PackageGraph;

pub fn parse(text: &str, graph: &mut PackageGraph) -> ParseResult {
    for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#') && !line.starts_with("empty=")) {
        let coordinates = line.split('=').next().and_then(|coordinates| coordinates.rsplit_once(':'));
        let (name, version) = coordinates
            .ok_or_else(|| format!("expected `group:artifact:version` at line {}", graph.find_line(line)))?;
        graph.add_package(name, version);
    }
    Ok(())
}
