//! Finds the regression in a series of builds, and the changes that are unique to it.

mod breaks;

use super::symptom::format_headline;
use crate::diff::diff;
use crate::model::{Change, Error, Kind, Manifest, Pair, Reason, display_as_saved, normalize_package_name};
use crate::workflow::compare::{Comparer, Report};
use crate::workflow::read::Reader;
use breaks::{Break, Series};
use foldhash::HashSet;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use std::path::PathBuf;

/// A series of builds, with the report on the step that broke it. Without such a step, the
/// report compares the first build with the last.
#[derive(Debug, Serialize, JsonSchema)]
pub struct History {
    /// The last build that passed before the break.
    pub last_good: Option<String>,
    /// The first build of the break.
    pub first_bad: Option<String>,
    /// The two logs that the report compares.
    pub compared: Pair<String>,
    /// The report, without the changes that other runs clear.
    #[serde(flatten)]
    pub report: Report,
    /// Changes at the break that another run rules out.
    pub cleared: Vec<Cleared>,
    /// Every build, in the order given.
    pub runs: Vec<Run>,
    /// The manifests of the two compared logs.
    #[serde(skip)]
    pub manifests: Pair<Manifest>,
}

/// One build of a series.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Run {
    /// Its path as given.
    pub log: String,
    /// How it ended.
    pub outcome: Outcome,
    /// Its root error on one line, or why its log could not be used.
    pub error: Option<String>,
    /// The changes since the previous good or bad build. Other builds may have stopped early, and are not compared.
    pub changes: Vec<Change>,
    /// Differences in what was built, since the same build.
    pub source: Vec<Change>,
}

/// How a build of a series ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// It passed.
    Good,
    /// It failed with the error of the break.
    Bad,
    /// It failed, but is not part of the break.
    Flaky,
    /// Its log shows no final status, or no build.
    Unknown,
}
display_as_saved!(Outcome);

/// A change at the break that is not to blame.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Cleared {
    /// The change.
    #[serde(flatten)]
    pub change: Change,
    /// The log that clears it.
    pub by: String,
    /// `good`: that build passed with the change. `bad`: it had the same error without it.
    pub outcome: Outcome,
}

/// `logs` are in the order of their builds, and there is at least one.
pub fn analyze_history(logs: &[PathBuf], reader: &Reader, comparer: &Comparer) -> Result<History, Error> {
    let results: Vec<_> = logs.par_iter().map(|log| reader.read(log)).collect();
    let (mut manifests, mut reasons) = (Vec::new(), Vec::new());
    let has_two_builds = results.iter().flatten().count() >= 2;
    for result in results {
        let (manifest, reason) = match result {
            Ok(manifest) => (Some(manifest), None),
            // A job that crashed before it printed anything is still a build of the series.
            Err(Error { reason: reason @ (Reason::Empty | Reason::NoBuild), .. }) if has_two_builds => {
                (None, Some(reason.to_string()))
            }
            Err(error) => return Err(error),
        };
        manifests.push(manifest);
        reasons.push(reason);
    }
    let series = Series::new(&manifests);
    let regression = series.find_break(comparer);
    let mut runs: Vec<Run> = Vec::new();
    for (index, (log, reason)) in logs.iter().zip(reasons).enumerate() {
        let outcome = series.get_outcome(index, regression.as_ref());
        let previous = runs.iter().rposition(|run| run.outcome.is_conclusive()).filter(|_| outcome.is_conclusive());
        let step = previous.and_then(|previous| series.get_pair(previous, index));
        let step = step.map(|step| comparer.diff(step)).unwrap_or_default();
        let error = series.errors[index].map(format_headline).or(reason);
        runs.push(Run {
            log: crate::workflow::read::format_input_name(log),
            outcome,
            error,
            changes: step.changes,
            source: step.source,
        });
    }
    let compared = select_compared_pair(&series, &runs, regression.as_ref());
    let manifests = series.get_pair(compared.good, compared.bad).expect("only logs with a build are chosen");
    let mut step = comparer.diff(manifests);
    let cleared = regression
        .as_ref()
        .map(|regression| clear_changes(&mut step.changes, &series, &runs, regression))
        .unwrap_or_default();
    let get_name = |index: usize| runs[index].log.clone();
    Ok(History {
        last_good: regression.as_ref().and_then(|regression| regression.last_good).map(get_name),
        first_bad: regression.as_ref().map(|regression| get_name(regression.bad[0])),
        compared: compared.map(get_name),
        report: comparer.report(manifests, step),
        manifests: manifests.map(Manifest::clone),
        cleared,
        runs,
    })
}

impl Outcome {
    fn is_conclusive(self) -> bool {
        matches!(self, Outcome::Good | Outcome::Bad)
    }
}

fn select_compared_pair(series: &Series, runs: &[Run], regression: Option<&Break>) -> Pair<usize> {
    if let Some(regression) = regression {
        return Pair::new(regression.last_good.unwrap_or(regression.bad[0]), regression.bad[0]);
    }
    let has_passes = runs.iter().any(|run| run.outcome == Outcome::Good);
    let is_comparable = |index: &usize| match has_passes {
        true => runs[*index].outcome == Outcome::Good,
        false => series.manifests[*index].is_some(),
    };
    Pair::new((0..runs.len()).find(is_comparable), (0..runs.len()).rfind(is_comparable)).map(Option::unwrap_or_default)
}

/// Removes from `changes` and returns those that a good build also had, or that a bad build lacked.
fn clear_changes(changes: &mut Vec<Change>, series: &Series, runs: &[Run], regression: &Break) -> Vec<Cleared> {
    let Some(last_good) = regression.last_good else { return Vec::new() };
    let first_bad = regression.bad[0];
    // Diffing again preserves the rule that a fact missing from a log is not necessarily absent.
    let find_changes = |good: usize, bad: usize| -> HashSet<ChangeKey> {
        series.get_pair(good, bad).map(diff).unwrap_or_default().changes.iter().map(to_change_key).collect()
    };
    let is_same_source =
        |later: usize| series.get_pair(first_bad, later).is_some_and(|both| diff(both).source.is_empty());
    let mut cleared = Vec::new();
    // Passes after the break come last, to be judged by the changes that nothing else clears.
    let mut order: Vec<usize> = (0..runs.len()).filter(|index| ![last_good, first_bad].contains(index)).collect();
    order.sort_by_key(|index| *index > first_bad && runs[*index].outcome == Outcome::Good);
    for index in order {
        let Run { log, outcome, .. } = &runs[index];
        let ruled_out = match outcome {
            Outcome::Bad => find_changes(index, first_bad),
            Outcome::Good if index < first_bad => find_changes(last_good, index),
            // If the source was fixed or no change was reverted, the pass rules nothing out.
            Outcome::Good if is_same_source(index) => {
                let reverted = find_changes(index, first_bad);
                let has_reverted = changes.iter().any(|change| reverted.contains(&to_change_key(change)));
                if has_reverted { find_changes(last_good, index) } else { continue }
            }
            _ => continue,
        };
        let removed = changes.extract_if(.., |change| ruled_out.contains(&to_change_key(change)));
        cleared.extend(removed.map(|change| Cleared { change, by: log.clone(), outcome: *outcome }));
    }
    cleared
}

type ChangeKey = (Kind, String, Pair<Option<String>>);

fn to_change_key(change: &Change) -> ChangeKey {
    let name = &change.name;
    let name = if change.kind == Kind::Package { normalize_package_name(name) } else { name.to_owned() };
    (change.kind, name, change.values().map(|value| value.map(String::from)))
}
