//! Assigns a cause to each failure of a mass rebuild: from its own logs where they suffice, and
//! otherwise from the correlation between changes and failures across all builds.

use super::{Confidence, Verdict};
use foldhash::HashMap;

/// Identifies a group of changes across all builds.
pub type GroupId = u32;
/// Identifies a kind of error across all builds.
pub type ErrorKindId = usize;

/// Minimum failure rate among the builds that have a correlated change.
const MIN_FAILURE_RATE_WITH_CHANGE: f64 = 0.8;
/// Maximum failure rate among the builds that lack it.
const MAX_FAILURE_RATE_WITHOUT_CHANGE: f64 = 0.6;
/// Significance level for a change that most failures with one kind of error share.
const SAME_ERROR_SIGNIFICANCE: f64 = 0.25;
/// Significance level for any other change, after Bonferroni correction for the number of groups.
const ANY_ERROR_SIGNIFICANCE: f64 = 0.001;

/// The ranking of one build that passed before the rebuild and fails now.
pub struct RankedFailure {
    pub error_kind: ErrorKindId,
    pub verdict: Verdict,
    /// Whether the error is independent of the build, such as a full disk.
    pub is_infrastructure: bool,
    /// The groups that changed, sorted.
    pub changed_groups: Vec<GroupId>,
    /// `(group, score)` for each suspect, in descending order of score.
    pub suspects: Vec<(GroupId, i32)>,
    pub first_suspect: Option<Blame>,
}

/// The group of changes that caused a failure.
#[derive(Clone, Copy)]
pub struct Blame {
    pub group: GroupId,
    pub confidence: Confidence,
}

/// Counts of the builds that still pass.
#[derive(Default)]
pub struct PassCounts {
    pub total: usize,
    /// How many passing builds have each group, indexed by [`GroupId`].
    pub by_group: Vec<usize>,
}

/// Returns the cause of each of `failures`, or `None` where it has none.
pub fn assign_causes(failures: &[&RankedFailure], passes: &PassCounts) -> Vec<Option<Blame>> {
    let statistics = Statistics::new(failures, passes);
    let mut causes: Vec<_> = failures.iter().map(|failure| statistics.select_cause(failure)).collect();
    propagate_by_error_kind(failures, &mut causes);
    causes
}

impl RankedFailure {
    /// Returns the first suspect, if the build's own logs blame it.
    fn get_logged_cause(&self) -> Option<Blame> {
        self.first_suspect.filter(|_| self.verdict == Verdict::Environment)
    }

    fn get_high_confidence_cause(&self) -> Option<Blame> {
        self.get_logged_cause().filter(|blame| blame.confidence == Confidence::High)
    }
}

/// Gives an unexplained failure the cause of the others with the same kind of error, if they have
/// exactly one cause and the failed build has that change too.
fn propagate_by_error_kind(failures: &[&RankedFailure], causes: &mut [Option<Blame>]) {
    let mut unique_causes: HashMap<ErrorKindId, Option<GroupId>> = HashMap::default();
    for (failure, cause) in failures.iter().zip(&*causes) {
        if let Some(Blame { group, .. }) = *cause {
            unique_causes.entry(failure.error_kind).or_insert(Some(group)).take_if(|existing| *existing != group);
        }
    }
    for (failure, cause) in failures.iter().zip(causes) {
        if cause.is_none() && failure.verdict != Verdict::Source {
            let group = unique_causes.get(&failure.error_kind).copied().flatten();
            let group = group.filter(|group| failure.changed_groups.binary_search(group).is_ok());
            *cause = group.map(|group| Blame { group, confidence: Confidence::Low });
        }
    }
}

#[derive(Default)]
struct FailureCounts {
    total: usize,
    by_group: HashMap<GroupId, usize>,
}

impl FailureCounts {
    /// A failure with a high-confidence cause counts for that group only.
    fn add(&mut self, failure: &RankedFailure) {
        self.total += 1;
        let cause = failure.get_high_confidence_cause().map(|blame| [blame.group]);
        for group in cause.as_ref().map_or(&failure.changed_groups[..], |cause| cause) {
            *self.by_group.entry(*group).or_default() += 1;
        }
    }

    fn count_with(&self, group: GroupId) -> usize {
        self.by_group.get(&group).copied().unwrap_or(0)
    }
}

struct Statistics<'a> {
    passes: &'a PassCounts,
    failures: FailureCounts,
    failures_by_error_kind: HashMap<ErrorKindId, FailureCounts>,
}

impl<'a> Statistics<'a> {
    fn new(failures: &[&RankedFailure], passes: &'a PassCounts) -> Self {
        let mut statistics =
            Statistics { passes, failures: FailureCounts::default(), failures_by_error_kind: HashMap::default() };
        for failure in failures.iter().filter(|failure| !failure.is_infrastructure) {
            statistics.failures.add(failure);
            statistics.failures_by_error_kind.entry(failure.error_kind).or_default().add(failure);
        }
        statistics
    }

    fn select_cause(&self, failure: &RankedFailure) -> Option<Blame> {
        let logged_cause = failure.get_logged_cause();
        // Libraries are upgraded together, so correlation overrides the logs only if most builds pass with their suspect.
        let is_rare_in_passes = |blame: Blame| self.passes.by_group[blame.group as usize] * 2 <= self.passes.total;
        if failure.get_high_confidence_cause().is_some()
            || failure.is_infrastructure
            || failure.verdict == Verdict::Source
            || logged_cause.is_some_and(is_rare_in_passes)
        {
            return logged_cause;
        }
        let mut correlated = failure.changed_groups.clone();
        correlated.retain(|group| self.is_correlated(*group, failure.error_kind));
        let max_failure_count = correlated.iter().map(|group| self.failures.count_with(*group)).max();
        correlated.retain(|group| Some(self.failures.count_with(*group)) == max_failure_count);
        if let [group] = correlated[..] {
            return Some(Blame { group, confidence: Confidence::Medium });
        }
        // Only the scores from the logs distinguish changes that always occur together.
        let mut suspects = failure.suspects.iter().filter(|(group, _)| correlated.contains(group));
        let best = suspects.next().filter(|(_, score)| suspects.next().is_none_or(|(_, next)| next < score));
        logged_cause.or(best.map(|&(group, _)| Blame { group, confidence: Confidence::Low }))
    }

    fn is_correlated(&self, group: GroupId, error_kind: ErrorKindId) -> bool {
        let compute_rate = |failed: usize, passed: usize| failed as f64 / (failed + passed) as f64;
        let (failed_with, passed_with) = (self.failures.count_with(group), self.passes.by_group[group as usize]);
        let (failed_without, passed_without) = (self.failures.total - failed_with, self.passes.total - passed_with);
        let compute_p_value = |count: usize| compute_rate(self.failures.total, self.passes.total).powf(count as f64);
        let same_error = &self.failures_by_error_kind[&error_kind];
        let same_error_with = same_error.count_with(group);
        let is_significant = same_error_with > 1
            && same_error_with * 2 > same_error.total
            && compute_p_value(same_error_with) <= SAME_ERROR_SIGNIFICANCE
            || compute_p_value(failed_with) * self.passes.by_group.len() as f64 <= ANY_ERROR_SIGNIFICANCE;
        passed_without > 0
            && compute_rate(failed_with, passed_with) >= MIN_FAILURE_RATE_WITH_CHANGE
            && compute_rate(failed_without, passed_without) <= MAX_FAILURE_RATE_WITHOUT_CHANGE
            && is_significant
    }
}
