//! Supplies `cargo xtask causes` with the feature vectors of a pair of logs.

use super::compare::Comparer;
use crate::model::{Manifest, Pair};
pub use crate::rank::CandidateFeatures;

/// Returns the features of each possible cause, or `None` if the bad build has no error.
pub fn extract_candidate_features(manifests: Pair<&Manifest>) -> Option<Vec<CandidateFeatures>> {
    let manifests = super::jobs::select_jobs(manifests);
    crate::rank::extract_candidate_features(manifests, &Comparer::default().diff(manifests))
}
