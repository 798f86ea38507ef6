//! Compares the checksums that logs and records print.

use crate::model::{Fact, Kind, Manifest, Pair, normalize_package_name};
use schemars::JsonSchema;
use serde::Serialize;

/// A file that a build produced.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Artifact {
    /// The file name, without its directory.
    pub name: String,
    /// Its checksum in the good build, if that shows one.
    pub good: Option<String>,
    /// The corresponding value in the bad build.
    pub bad: Option<String>,
    /// Null unless both builds show a checksum of the same length.
    pub matches: Option<bool>,
}

/// Returns the artifacts of both builds, those that differ first.
pub fn compare_artifacts(manifests: Pair<&Manifest>) -> Vec<Artifact> {
    let facts = manifests.into_array().into_iter().flat_map(|manifest| manifest.of_kind(Kind::Artifact));
    let names: std::collections::BTreeSet<&str> = facts.map(|fact| fact.name.as_str()).collect();
    let compare_artifact = |name: &str| {
        // A file that is written twice ends with its last checksum.
        let checksums =
            manifests.map(|manifest| manifest.named(Kind::Artifact, name).last().map(|fact: &Fact| fact.value.clone()));
        let both = checksums
            .as_ref()
            .map(Option::as_ref)
            .transpose()
            .filter(|checksums| checksums.good.len() == checksums.bad.len());
        let matches = both.map(|checksums| checksums.good.eq_ignore_ascii_case(checksums.bad));
        Artifact { name: name.to_owned(), good: checksums.good, bad: checksums.bad, matches }
    };
    let mut artifacts: Vec<Artifact> = names.into_iter().map(compare_artifact).collect();
    artifacts.sort_by_key(|artifact| (artifact.matches.is_none(), artifact.matches));
    artifacts
}

/// Returns whether the output differs, or `None` if the checksums do not show it. Logs also print
/// the checksums of downloads, so a match counts only if it includes the build's own output.
pub fn compare_outputs(artifacts: &[Artifact], manifests: Pair<&Manifest>) -> Option<bool> {
    let is_product = |artifact: &Artifact| {
        let subjects = manifests.into_array().into_iter().filter_map(|manifest| manifest.subject.as_ref());
        let mut names = subjects.map(|subject| normalize_package_name(&subject.name));
        names.any(|name| normalize_package_name(&artifact.name).starts_with(&name))
            && [".deb", ".rpm", ".whl", ".pkg.tar", ".apk"].iter().any(|kind| artifact.name.contains(kind))
    };
    let has_format = |name: &str| manifests.bad.formats.iter().any(|format| format == name);
    let is_build_record =
        has_format("buildinfo") && manifests.bad.subject.is_some() && manifests.bad.formats.len() == 1;
    let lists_outputs =
        has_format("reprotest") || is_build_record || manifests.into_array().into_iter().all(ends_with_checksum);
    if !artifacts.first()?.matches? {
        return Some(true);
    }
    let all_match = artifacts.iter().all(|artifact| artifact.matches == Some(true));
    (all_match && (lists_outputs || artifacts.iter().any(is_product))).then_some(false)
}

/// Whether the log's last line is a checksum. A download is verified before the build, not after it.
fn ends_with_checksum(manifest: &Manifest) -> bool {
    let last_line = manifest.steps.last().and_then(|step| step.last_lines.last());
    last_line.is_some_and(|line| manifest.of_kind(Kind::Artifact).iter().any(|fact| fact.location == line.location))
}
