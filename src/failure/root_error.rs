//! Selects the root error of the bad log, given the good log.
//!
//! Each error has a score from its own log. The features here, of the same model, add what the good log shows.

use super::compute_signature;
use crate::log::{Extractor, Features, ROOT_ERROR_WEIGHTS};
use crate::model::{ErrorCategory, Failure, Manifest, Pair, Status};
use crate::text::Secrets;
use crate::text::template::LineTemplate;
use foldhash::HashSet;
use std::io::Read;

/// The errors and lines that did not fail the good build. Empty if that build failed too.
struct Baseline<'a> {
    manifest: Option<&'a Manifest>,
    error_signatures: HashSet<String>,
}

impl<'a> Baseline<'a> {
    fn new(good: Option<&'a Manifest>) -> Self {
        let manifest = good.filter(|good| good.status != Status::Failure);
        let errors = manifest.into_iter().flat_map(|good| &good.errors);
        Baseline { manifest, error_signatures: errors.map(compute_signature).collect() }
    }

    fn has_error(&self, error: &Failure) -> bool {
        !self.error_signatures.is_empty() && self.error_signatures.contains(&compute_signature(error))
    }

    fn extract_features(&self, error: &Failure) -> Features {
        let has_template = |good: &Manifest| {
            error.text.lines().all(|line| good.templates.contains(LineTemplate::new(line.as_bytes())))
        };
        let is_in_good_log = self.manifest.map(has_template);
        let flags = [
            ("template_in_good_log", is_in_good_log == Some(true)),
            ("new_message", is_in_good_log == Some(false) && error.problem != ErrorCategory::Wrapper),
            ("error_in_good_log", self.has_error(error)),
        ];
        flags.into_iter().filter(|(_, is_set)| *is_set).map(|(feature, _)| (feature, 1.0)).collect()
    }
}

/// Returns the bad log's errors that the good log does not have, in descending order of score.
pub fn find_new_errors(Pair { good, bad }: Pair<&Manifest>) -> impl Iterator<Item = &Failure> + Clone {
    let baseline = Baseline::new(Some(good));
    bad.failure.iter().chain(&bad.errors).filter(|error| !baseline.has_error(error)).collect::<Vec<_>>().into_iter()
}

/// Returns the error with the highest score given both logs, or `None` if the bad build did not fail.
pub fn select_root_error(Pair { good, bad }: Pair<&Manifest>) -> Option<&Failure> {
    let baseline = Baseline::new(Some(good));
    let compute_score = |error: &Failure| {
        f64::from(error.score) / 100.0 + ROOT_ERROR_WEIGHTS.compute_score(baseline.extract_features(error))
    };
    let errors = [bad.failure.as_ref()?].into_iter().chain(&bad.errors);
    let (root, score) = errors.map(|error| (error, compute_score(error))).min_by(|a, b| b.1.total_cmp(&a.1))?;
    log::debug!("the root error is on line {}, with score {score:.2}", root.location);
    Some(root)
}

/// Whether the good build failed with the same error as `failure`.
pub fn is_shared_failure(manifests: Pair<&Manifest>, failure: &Failure) -> bool {
    manifests.good.failure.as_ref().is_some_and(|earlier| compute_signature(earlier) == compute_signature(failure))
}

/// Returns every candidate for the root error in `bad_log` with its features, for fitting. Secrets are not masked.
pub fn list_root_error_candidates(
    good: Option<&Manifest>,
    mut bad_log: impl Read,
) -> std::io::Result<Vec<(Failure, Features)>> {
    let mut extractor = Extractor::new(&[], Secrets::default(), false);
    extractor.read(None, &mut bad_log)?;
    let (baseline, mut candidates) = (Baseline::new(good), extractor.list_error_candidates());
    candidates.iter_mut().for_each(|(error, features)| features.extend(baseline.extract_features(error)));
    Ok(candidates)
}
