//! flake.lock. An input has no version, so its date and revision serve as one.

use super::ParseResult;
use super::graph::{PackageGraph, abbreviate_commit};
use super::syntax::Map;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 't"))]
struct FlakeLock<'t> {
    nodes: Map<'t, Node<'t>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 't"))]
struct Node<'t> {
    /// Each value is a node name, or an array for an input that follows another.
    #[serde(default)]
    inputs: Map<'t, serde_json::Value>,
    /// `None` for the root node.
    locked: Option<Locked>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Locked {
    last_modified: Option<i64>,
    rev: Option<String>,
    nar_hash: Option<String>,
}

pub fn parse(text: &str, graph: &mut PackageGraph) -> ParseResult {
    for (name, node) in serde_json::from_str::<FlakeLock>(text)?.nodes {
        if let Some(Locked { last_modified, rev, nar_hash }) = node.locked
            && let Some(revision) = rev.or(nar_hash)
        {
            let date = jiff::Timestamp::from_second(last_modified.unwrap_or(0))?.strftime("%Y.%m.%d");
            graph.add_package(&name, &format!("{date}+{}", abbreviate_commit(revision.trim_start_matches("sha256-"))));
        }
        for input in node.inputs.values().filter_map(|input| input.as_str()) {
            graph.add_dependency(&name, input, None);
        }
    }
    Ok(())
}
