//! Ranks the changes between two builds by the probability that each caused the outcome, and decides the verdict.

mod candidate;
mod change_order;
mod diagnosis;
mod drift;
mod feature;
mod features;
mod index;
pub mod mass_rebuild;
mod messages;
mod model;
mod notes;
pub mod reproducibility;
mod suspect;

pub use change_order::ChangeOrder;
pub use diagnosis::{Diagnosis, KnownBreakage, diagnose};
pub use messages::MIN_REVERT_PROBABILITY;
pub use model::{CandidateFeatures, extract_candidate_features};
pub use suspect::{Citation, Confidence, Evidence, Suspect};

use crate::diff::Diff;
use crate::failure;
use crate::knowledge::Catalogue;
use crate::model::{Failure, Manifest, Pair, Status, display_as_saved};
use schemars::JsonSchema;
use serde::Serialize;

/// The kind of cause that explains the outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// A change in the environment explains the failure.
    Environment,
    /// The project's source is the likely cause.
    Source,
    /// An outage, rate limit, full disk, lost runner or out-of-memory kill, with no change to blame.
    Infrastructure,
    /// The logs do not explain the failure, or do not show how the bad build ended.
    Unclear,
    /// The logs show changes and no failure.
    Drift,
    /// The logs show no change and no failure.
    Same,
}
display_as_saved!(Verdict);

pub struct Explanation {
    pub verdict: Verdict,
    pub summary: String,
    pub failure: Option<Failure>,
    pub suspects: Vec<Suspect>,
    pub next_steps: Vec<String>,
    pub notes: Vec<String>,
    pub not_shown: Vec<String>,
}

/// The result of one of the two models.
struct Ranking {
    verdict: Verdict,
    summary: String,
    suspects: Vec<Suspect>,
    next_steps: Vec<String>,
    change_order: ChangeOrder,
}

/// Explains the outcome of the bad build. Also returns the order of `diff.changes` by decreasing evidence.
pub fn explain(manifests: Pair<&Manifest>, diff: &Diff, catalogue: &Catalogue) -> (Explanation, ChangeOrder) {
    let failure = failure::select_root_error(manifests);
    let Ranking { verdict, summary, suspects, next_steps, change_order } = match failure {
        Some(failure) if failure::is_shared_failure(manifests, failure) => Ranking {
            verdict: Verdict::Unclear,
            summary: "Both builds failed with the same error, so the changes between them do not explain it.".into(),
            suspects: Vec::new(),
            next_steps: vec!["compare the bad log with the log of a build that passed.".into()],
            change_order: ChangeOrder::new((0..diff.changes.len()).collect()),
        },
        Some(failure) => model::rank_failure(manifests, diff, catalogue, failure),
        None => drift::rank_drift(manifests, diff),
    };
    log::debug!("verdict: {verdict}");
    let (notes, not_shown) = (notes::list_notes(manifests, diff), notes::list_not_shown(manifests));
    (Explanation { verdict, summary, failure: failure.cloned(), suspects, next_steps, notes, not_shown }, change_order)
}

/// Whether a report blames `suspects[index]`, as opposed to listing it as a possibility.
pub fn is_blamed(suspects: &[Suspect], index: usize) -> bool {
    let suspect = &suspects[index];
    suspect.confidence == Confidence::High || suspect.confidence > Confidence::Low && suspect.score == suspects[0].score
}

/// Returns the one suspect that is named as the cause of a failure or of differing artifacts.
pub fn find_cause(verdict: Verdict, suspects: &[Suspect], artifacts_differ: bool) -> Option<&Suspect> {
    let is_tie = matches!(suspects, [first, second, ..] if first.score == second.score);
    suspects
        .first()
        .filter(|_| (verdict == Verdict::Environment || artifacts_differ) && is_blamed(suspects, 0) && !is_tie)
}

/// Whether the good log shows that its build ended, and the bad log shows neither an end nor an error.
fn is_bad_log_incomplete(Pair { good, bad }: Pair<&Manifest>) -> bool {
    good.status == Status::Success && bad.status == Status::Unknown && !bad.is_build_record()
}
