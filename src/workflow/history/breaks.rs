//! Finds the break in a series of builds, and distinguishes it from flaky failures.

use super::Outcome;
use crate::failure::{revise_bad_status, select_root_error};
use crate::model::{Failure, Manifest, Pair, Status};
use crate::rank::Confidence;
use crate::text::template::LineTemplate;
use crate::workflow::compare::Comparer;
use crate::workflow::symptom::Symptom;
use indexmap::IndexMap;

/// The weight of a build with a persistent error, relative to one with an intermittent or infrastructure error.
const PERSISTENT_ERROR_WEIGHT: usize = 3;

pub struct Series<'m> {
    /// `None` for a log that shows no build.
    pub manifests: &'m [Option<Manifest>],
    passed: Vec<bool>,
    pub errors: Vec<Option<&'m Failure>>,
}

/// One persistent error, as indexes into the series.
pub struct Break {
    pub last_good: Option<usize>,
    /// The builds that have the error, from the first bad one on.
    pub bad: Vec<usize>,
}

impl<'m> Series<'m> {
    pub fn new(manifests: &'m [Option<Manifest>]) -> Self {
        let mut last_passing: Option<&Manifest> = None;
        let usual_ending = find_usual_ending(manifests);
        let passed = manifests.iter().map(|manifest| {
            let Some(manifest) = manifest else { return false };
            if usual_ending.is_some() && get_silent_ending(manifest) == usual_ending {
                return true;
            }
            // A truncated log can end with the success of one step.
            let status = last_passing.map_or(manifest.status, |good| revise_bad_status(Pair::new(good, manifest)));
            if status == Status::Success {
                last_passing = Some(manifest);
            }
            status == Status::Success
        });
        let passed: Vec<bool> = passed.collect();
        let errors = manifests.iter().enumerate().map(|(index, manifest)| {
            let bad = manifest.as_ref()?;
            let good = passed[..index].iter().rposition(|passed| *passed).and_then(|good| manifests[good].as_ref());
            good.map_or(bad.failure.as_ref(), |good| select_root_error(Pair::new(good, bad)))
        });
        Series { manifests, errors: errors.collect(), passed }
    }

    pub fn get_pair(&self, good: usize, bad: usize) -> Option<Pair<&'m Manifest>> {
        Pair::new(good, bad).map(|index| self.manifests[index].as_ref()).transpose()
    }

    /// Returns the persistent error that fails the most builds, preferring one that is still unresolved.
    pub fn find_break(&self, comparer: &Comparer) -> Option<Break> {
        let mut by_symptom: IndexMap<Symptom, Vec<usize>> = IndexMap::new();
        for (index, error) in self.errors.iter().enumerate() {
            error.inspect(|error| by_symptom.entry(Symptom::from_failure(error)).or_default().push(index));
        }
        let candidates = by_symptom.into_values().filter_map(|failed| {
            let bad = self.skip_early_flaky_failures(&failed).to_vec();
            let (first, last) = (bad[0], bad[bad.len() - 1]);
            let is_ongoing = !self.passed[last..].contains(&true);
            let is_repeated = bad.windows(2).any(|next| self.count_passes(next[0], next[1]) == 0);
            let is_infrastructure = self.errors[first]?.problem.is_infrastructure();
            // One more occurrence of an error that has resolved itself before is weak evidence.
            let is_intermittent = is_infrastructure || !is_repeated && failed.len() > 1;
            let weight = bad.len() * if is_intermittent { 1 } else { PERSISTENT_ERROR_WEIGHT };
            let last_good = self.passed[..first].iter().rposition(|passed| *passed);
            let confidence = last_good.and_then(|good| self.get_top_confidence(comparer, good, first));
            let rank = (is_ongoing && !is_intermittent, weight, is_ongoing, confidence, last);
            (is_ongoing || is_repeated && !is_infrastructure).then_some((rank, Break { last_good, bad }))
        });
        candidates.max_by_key(|(rank, _)| *rank).map(|(_, regression)| regression)
    }

    pub fn get_outcome(&self, index: usize, regression: Option<&Break>) -> Outcome {
        match &self.manifests[index] {
            _ if self.passed[index] => Outcome::Good,
            _ if regression.is_some_and(|regression| regression.bad.contains(&index)) => Outcome::Bad,
            Some(manifest) if manifest.status == Status::Failure => Outcome::Flaky,
            _ => Outcome::Unknown,
        }
    }

    /// Returns the suffix of `failed` that minimizes the failures before its start plus the passes within it.
    fn skip_early_flaky_failures<'p>(&self, failed: &'p [usize]) -> &'p [usize] {
        let count_outliers = |start: &usize| start + self.count_passes(failed[*start], failed[failed.len() - 1]);
        &failed[(0..failed.len()).rev().min_by_key(count_outliers).unwrap_or(0)..]
    }

    fn count_passes(&self, from: usize, to: usize) -> usize {
        self.passed[from..to].iter().filter(|passed| **passed).count()
    }

    fn get_top_confidence(&self, comparer: &Comparer, good: usize, bad: usize) -> Option<Confidence> {
        comparer.compare(self.get_pair(good, bad)?).suspects.first().map(|suspect| suspect.confidence)
    }
}

/// Returns how a passing build ends, for a build that prints nothing on success: the last line that most logs without
/// an error share. Truncated logs end at different lines. Returns `None` unless every final status is a failure.
fn find_usual_ending(manifests: &[Option<Manifest>]) -> Option<LineTemplate> {
    let has_status = |status| manifests.iter().flatten().any(|manifest| manifest.status == status);
    if has_status(Status::Success) || !has_status(Status::Failure) {
        return None;
    }
    let endings: Vec<_> = manifests.iter().flatten().filter_map(get_silent_ending).collect();
    let count_logs = |ending: &LineTemplate| endings.iter().filter(|other| *other == ending).count();
    endings.iter().copied().find(|ending| count_logs(ending) > (endings.len() / 2).max(1))
}

/// Returns the template of the last line of a log that has no final status.
fn get_silent_ending(manifest: &Manifest) -> Option<LineTemplate> {
    let last_line = manifest.steps.last()?.last_lines.last().filter(|_| manifest.status == Status::Unknown)?;
    Some(LineTemplate::new(last_line.text.as_bytes()))
}
