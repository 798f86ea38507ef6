//! Decides whether two values of a fact are representations of the same value.

use crate::model::{Fact, Kind, Pair, Scope};

/// Version suffixes that denote a release other than the one without the suffix.
const PRERELEASE_LABELS: &[&str] = &["alpha", "beta", "dev", "ea", "nightly", "pre", "rc", "snapshot"];

/// Whether two facts with the same name have the same value.
pub fn are_equivalent(facts: Pair<&Fact>) -> bool {
    let details = facts.map(Fact::details);
    let fingerprints = details.map(|details| details.fingerprint).transpose();
    let builds = details.map(|details| details.build.as_deref()).transpose();
    if fingerprints.is_some_and(|pair| pair.good != pair.bad) || builds.is_some_and(|pair| pair.good != pair.bad) {
        return false;
    }
    let Pair { good, bad } = facts.map(|fact| fact.value.as_str());
    good == bad
        || is_truncated_copy(facts.good, facts.bad)
        || is_truncated_copy(facts.bad, facts.good)
        || match (facts.good.kind, facts.good.name.as_str()) {
            (Kind::Tool, _) => is_abbreviation(facts.good, facts.bad) || is_abbreviation(facts.bad, facts.good),
            (Kind::Package, _) => is_tag_of(good, bad) || is_tag_of(bad, good),
            (Kind::Source, "revision") => good.starts_with(bad) || bad.starts_with(good),
            (Kind::System, "arch") => normalize_architecture(good) == normalize_architecture(bad),
            (Kind::System, "timezone") => normalize_timezone(good) == normalize_timezone(bad),
            (Kind::Env, _) => good.split_whitespace().eq(bad.split_whitespace()),
            _ => false,
        }
}

/// Whether `version` is the image tag `tag` followed by a digest.
fn is_tag_of(tag: &str, version: &str) -> bool {
    version.strip_prefix(tag).is_some_and(|rest| rest.starts_with("@sha256:"))
}

/// Whether `partial` ends a truncated log, and its value is a prefix of the value of `complete`.
fn is_truncated_copy(partial: &Fact, complete: &Fact) -> bool {
    // The opening quote of a truncated value is not removed, because the closing one is missing.
    let prefix = partial.value.trim_start_matches(['"', '\'']);
    partial.details().truncated && !complete.details().truncated && complete.value.starts_with(prefix)
}

/// Whether the version of the tool `short` is that of `long` with fewer components, such as `3.11` for `3.11.2`.
///
/// A tool prints its version with the same precision on the same line, so `go1.20` and `go1.20.14` are different
/// versions if their lines have the same template.
fn is_abbreviation(short: &Fact, long: &Fact) -> bool {
    let Some(suffix) = long.value.strip_prefix(&short.value).and_then(|rest| rest.strip_prefix(['.', '+', '-', '_']))
    else {
        return false;
    };
    let is_derived = [Scope::FROM_PACKAGE, Scope::FROM_PATH].contains(&short.scope);
    let is_prerelease = PRERELEASE_LABELS.iter().any(|label| suffix.to_ascii_lowercase().starts_with(label));
    let templates = Pair::new(short.template, long.template).transpose();
    is_derived || !is_prerelease && templates.is_none_or(|pair| pair.good != pair.bad)
}

/// Returns the name that `uname -m` prints on Linux for the architecture `name`.
pub fn normalize_architecture(name: &str) -> &str {
    match name {
        "amd64" | "x64" => "x86_64",
        "arm64" => "aarch64",
        "armhf" | "armv7" | "armv7h" => "armv7l",
        "i386" | "i586" | "x86" => "i686",
        "ppc64el" | "powerpc64le" => "ppc64le",
        other => other,
    }
}

/// Maps aliases and daylight saving abbreviations to the standard abbreviation.
fn normalize_timezone(name: &str) -> &str {
    match name {
        "Etc/UTC" | "GMT" | "BST" | "+0000" | "+00" | "UTC0" => "UTC",
        "CEST" => "CET",
        "EEST" => "EET",
        "EDT" => "EST",
        "CDT" => "CST",
        "MDT" => "MST",
        "PDT" => "PST",
        other => other,
    }
}
