//! Converts labelled pairs of logs to training examples.
//!
//! A pair is a directory with `good.log`, `bad.log` (both optionally `.xz`) and a [`Label`] in `case.json`.

use anyhow::{Context, Result};
use envdiff::scoring::{Example, ExampleCandidate};
use envdiff::workflow::training::{CandidateFeatures, extract_candidate_features};
use envdiff::{Change, Fact, Kind, Manifest, Pair, Reader};
use regex::RegexBuilder;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Ends the `id` of an example in which both builds have the same revision.
pub const SAME_REVISION_SUFFIX: &str = "+same-revision";
/// Ends the `id` of such an example if its failure stands for an intermittent test.
pub const INTERMITTENT_SUFFIX: &str = "+intermittent+same-revision";

/// A named data set.
#[derive(Clone)]
pub struct PairSource {
    pub name: String,
    path_prefix: String,
}

impl std::str::FromStr for PairSource {
    type Err = &'static str;

    fn from_str(argument: &str) -> Result<Self, Self::Err> {
        let (name, path_prefix) = argument.split_once('=').ok_or("expected SOURCE=PREFIX")?;
        Ok(PairSource { name: name.into(), path_prefix: path_prefix.into() })
    }
}

#[derive(Deserialize)]
struct Label {
    project: Option<String>,
    /// `fails` (the default if `cause` is not empty), `source` or `infrastructure`. Other pairs are not used.
    outcome: Option<String>,
    /// The accepted causes.
    #[serde(default)]
    cause: Vec<Cause>,
    /// The names of files that exist as `good.NAME` and `bad.NAME`, and are read with the logs.
    #[serde(default)]
    attachments: Vec<String>,
}

#[derive(Deserialize)]
struct Cause {
    kind: Kind,
    /// A case-insensitive regex for the name of the change.
    name: String,
}

pub fn extract_examples(sources: &[PairSource]) -> Result<Vec<Example>> {
    let mut source_by_directory: BTreeMap<PathBuf, &str> = BTreeMap::new();
    for source in sources {
        let parent = source.path_prefix.rsplit_once('/').map_or(".", |(parent, _)| parent);
        for entry in fs_err::read_dir(parent)? {
            let directory = entry?.path();
            if directory.to_string_lossy().starts_with(&source.path_prefix) && directory.join("case.json").exists() {
                source_by_directory.entry(directory).or_insert(&source.name);
            }
        }
    }
    let read_revision =
        |hash| Reader::default().read_from("revision", format!("HEAD is now at {hash} Update\n").as_bytes());
    let revisions = Pair::new(read_revision("4f2a9c1")?, read_revision("b81d7e3")?);
    let mut examples = Vec::new();
    for (directory, source) in source_by_directory {
        let pair_examples = extract_pair(&directory, source, revisions.as_ref());
        examples.extend(pair_examples.with_context(|| format!("cannot use the pair in {}", directory.display()))?);
    }
    Ok(examples)
}

/// Returns one example with a changed revision and one with equal revisions, so that the model cannot learn the
/// outcome from which data sets happen to show one. Logs that show no revision have the features of the first.
///
/// A code bug needs a changed revision. With equal ones, its failed assertion stands for an intermittent test, whose
/// cause is `not_in_logs`, and any other error gives no example.
fn extract_pair(directory: &Path, source: &str, revisions: Pair<&Manifest>) -> Result<Vec<Example>> {
    let label: Label = serde_json::from_str(&fs_err::read_to_string(directory.join("case.json"))?)?;
    let expected_alternative = match label.outcome.as_deref() {
        Some("fails") | None if !label.cause.is_empty() => None,
        Some(outcome @ ("source" | "infrastructure")) => Some(outcome),
        _ => return Ok(Vec::new()),
    };
    let name = directory.file_name().unwrap_or_default().to_string_lossy();
    let project = label.project.as_deref().unwrap_or(name.rsplit_once('-').map_or(&name, |(project, _)| project));
    let (Ok(mut good), Ok(mut bad)) = (read_side(directory, "good", &label)?, read_side(directory, "bad", &label)?)
    else {
        eprintln!("skipped {name}: envdiff cannot read its logs");
        return Ok(Vec::new());
    };
    let mut examples = Vec::new();
    for (suffix, bad_revision) in [("", revisions.bad), (SAME_REVISION_SUFFIX, revisions.good)] {
        replace_revision(&mut good, revisions.good);
        replace_revision(&mut bad, bad_revision);
        let Some(candidates) = extract_candidate_features(Pair::new(&good, &bad)) else {
            eprintln!("skipped {name}: envdiff finds no error in the bad log");
            break;
        };
        let may_be_intermittent = candidates.iter().any(|candidate| candidate.features.contains_key("test_assertion"));
        let (expected_alternative, suffix) = match (expected_alternative, suffix) {
            (Some("source"), SAME_REVISION_SUFFIX) if !may_be_intermittent => break,
            (Some("source"), SAME_REVISION_SUFFIX) => (Some("not_in_logs"), INTERMITTENT_SUFFIX),
            other => other,
        };
        examples.push(Example {
            id: format!("{name}{suffix}"),
            source: source.into(),
            project: project.into(),
            candidates: label_candidates(candidates, &label.cause, expected_alternative)?,
        });
    }
    Ok(examples)
}

fn read_side(directory: &Path, side: &str, label: &Label) -> Result<Result<Manifest, envdiff::Error>> {
    let compressed = directory.join(format!("{side}.log.xz"));
    let log = if compressed.exists() { compressed } else { directory.join(format!("{side}.log")) };
    if label.attachments.is_empty() {
        return Ok(Reader::default().read(log));
    }
    let input = tempfile::tempdir()?;
    fs_err::copy(log, input.path().join("build.log"))?;
    for name in &label.attachments {
        fs_err::copy(directory.join(format!("{side}.{name}")), input.path().join(name))?;
    }
    Ok(Reader::default().read(input.path()))
}

/// Replaces the revision in `manifest` with that of `replacement`.
fn replace_revision(manifest: &mut Manifest, replacement: &Manifest) {
    let is_revision = |fact: &Fact| fact.kind == Kind::Source && fact.name == "revision";
    manifest.facts.retain(|fact| !is_revision(fact));
    manifest.facts.extend(replacement.facts.iter().filter(|fact| is_revision(fact)).cloned());
    manifest.facts.sort_by(|left, right| (left.kind, &left.name).cmp(&(right.kind, &right.name)));
}

/// Marks the candidates that match `causes`. If none does, marks `expected_alternative`, by default `not_in_logs`.
fn label_candidates(
    candidates: Vec<CandidateFeatures>,
    causes: &[Cause],
    expected_alternative: Option<&str>,
) -> Result<Vec<ExampleCandidate>> {
    let compile = |cause: &Cause| Ok((cause.kind, RegexBuilder::new(&cause.name).case_insensitive(true).build()?));
    let causes = causes.iter().map(compile).collect::<Result<Vec<_>>>()?;
    let is_cause =
        |change: &Change| causes.iter().any(|(kind, name)| *kind == change.kind && name.is_match(&change.name));
    let has_cause = candidates.iter().any(|candidate| candidate.change.as_ref().is_some_and(is_cause));
    let alternative = expected_alternative.unwrap_or("not_in_logs");
    let convert = |CandidateFeatures { change, features }| ExampleCandidate {
        correct: change.as_ref().map_or(!has_cause && features.contains_key(alternative), is_cause),
        name: change.map_or_default(|change| change.name),
        features: features.into_iter().map(|(name, value)| (name, (value * 1000.0).round() / 1000.0)).collect(),
    };
    Ok(candidates.into_iter().map(convert).collect())
}
