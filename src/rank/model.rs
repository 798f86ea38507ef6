//! The failure model: a softmax over the candidates and the alternatives.

use super::candidate::{Candidate, create_candidates};
use super::change_order::{ChangeOrder, move_variables_to_first};
use super::feature::Feature;
use super::features::{self, Alternative, FeatureValue, RankingContext, SourceChange};
use super::index::NameIndex;
use super::messages::FailureSummary;
use super::suspect::{Confidence, Evidence, Suspect, convert_to_points, create_suspect};
use super::{Ranking, Verdict};
use crate::diff::Diff;
use crate::failure::error_analysis::{ParsedError, parse_errors};
use crate::failure::{find_new_errors, select_root_error};
use crate::knowledge::Catalogue;
use crate::model::{Change, Failure, Kind, Manifest, Pair};
use crate::scoring::{Weights, compute_softmax};
use std::collections::BTreeMap;
use std::sync::LazyLock;

pub const MAX_SUSPECTS: usize = 10;
/// Suspects after the first `MIN_SUSPECTS` are listed only if they have `MIN_LISTED_PROBABILITY`.
const MIN_SUSPECTS: usize = 3;
const MIN_LISTED_PROBABILITY: f64 = 0.01;
/// The probability that an alternative needs to become the verdict.
pub const MIN_ALTERNATIVE_PROBABILITY: f64 = 0.6;
/// The probability that `source` needs if the logs do not show that the source changed.
const MIN_UNCONFIRMED_SOURCE_PROBABILITY: f64 = 0.9;
/// `source` also needs one of these features if the logs do not show that the source changed.
const CODE_MISTAKES: &[Feature] = &[
    Feature::ErrorInChangedFile,
    Feature::ConflictMarker,
    Feature::SyntaxError,
    Feature::UndefinedName,
    Feature::InvalidValue,
    Feature::ProjectAttribute,
    Feature::MissingProjectModule,
];

static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| Weights::parse(include_str!("weights/failure.txt")));
static THRESHOLDS: LazyLock<Weights> = LazyLock::new(|| Weights::parse(include_str!("weights/confidence.txt")));

/// The features of every possible cause of one failure.
struct FeatureTable<'a> {
    candidates: Vec<(Candidate<'a>, Vec<FeatureValue>)>,
    /// In the order of `Alternative::ALL`.
    alternatives: [Vec<FeatureValue>; 3],
}

/// Extracts the features for `failure`, and passes them to `consume` with the parsed root error.
fn with_feature_table<T>(
    manifests: Pair<&Manifest>,
    diff: &Diff,
    catalogue: &Catalogue,
    failure: &Failure,
    consume: impl FnOnce(FeatureTable, &ParsedError) -> T,
) -> T {
    let errors = parse_errors(failure, find_new_errors(manifests), manifests.bad);
    let unlisted = features::find_unlisted_package(&errors[0], manifests, diff);
    let candidates = create_candidates(diff, unlisted.as_slice(), manifests.bad.of_kind(Kind::Package));
    let index = NameIndex::new(&candidates);
    let context =
        RankingContext { manifests, diff, errors: &errors, catalogue, candidates: &candidates, index: &index };
    let values = features::extract_features(&context);
    let alternatives = Alternative::ALL.map(|alternative| alternative.extract_features(&context));
    let mut candidates: Vec<_> = candidates.into_iter().zip(values).collect();
    candidates.retain(|(candidate, values)| candidate.is_changed() || !values.is_empty());
    if let Some(item) = errors[0].missing.first() {
        let is_provider =
            |value: &FeatureValue| matches!(value.feature, Feature::RemovedProvider | Feature::ProvidesMissingItem);
        let providers = candidates.iter_mut().filter(|(_, values)| values.iter().any(is_provider));
        providers.for_each(|(candidate, _)| candidate.promote_provider(item));
    }
    consume(FeatureTable { candidates, alternatives }, &errors[0])
}

fn compute_score(values: &[FeatureValue]) -> f64 {
    WEIGHTS.compute_score(values.iter().map(|value| (value.feature.get_identifier(), value.value)))
}

pub(super) fn rank_failure(
    manifests: Pair<&Manifest>,
    diff: &Diff,
    catalogue: &Catalogue,
    failure: &Failure,
) -> Ranking {
    with_feature_table(manifests, diff, catalogue, failure, |table, root| {
        let mut scored: Vec<_> = table
            .candidates
            .into_iter()
            .map(|(candidate, values)| (compute_score(&values), candidate, values))
            .collect();
        // The sort is stable, so ties keep the order of the diff.
        scored.sort_by(|(left, ..), (right, ..)| right.total_cmp(left));
        let alternative_scores = table.alternatives.iter().map(|values| compute_score(values));
        let scores: Vec<f64> = alternative_scores.chain(scored.iter().map(|(score, ..)| *score)).collect();
        let all_probabilities = compute_softmax(&scores);
        let (&[source, infrastructure, not_in_logs], probabilities) =
            all_probabilities.split_first_chunk().expect("each alternative has a score");
        log::debug!("source: {source:.3}, infrastructure: {infrastructure:.3}, not in logs: {not_in_logs:.3}");
        let (mut ranked, values): (Vec<_>, Vec<_>) =
            scored.into_iter().map(|(_, candidate, values)| (candidate, values)).unzip();
        move_variables_to_first(&mut ranked);

        let is_infrastructure = infrastructure >= MIN_ALTERNATIVE_PROBABILITY;
        let likely_count = probabilities.partition_point(|probability| *probability >= MIN_LISTED_PROBABILITY);
        let suspect_count = likely_count.clamp(if is_infrastructure { 0 } else { MIN_SUSPECTS }, MAX_SUSPECTS);
        let create = |((candidate, values), &probability): ((&Candidate, &Vec<FeatureValue>), &f64)| {
            let name = candidate.get_primary_change()?.format_label();
            let reasons = values.iter().map(|value| create_evidence(value, &name)).collect();
            create_suspect(candidate, reasons, probability, compute_confidence(probability, values), manifests)
        };
        let suspects: Vec<Suspect> =
            ranked.iter().zip(&values).zip(probabilities).take(suspect_count).filter_map(create).collect();

        let source_change = SourceChange::detect(manifests, diff);
        let is_code_mistake = table.alternatives[0].iter().any(|value| CODE_MISTAKES.contains(&value.feature));
        let is_source = if source_change.is_changed() {
            source >= MIN_ALTERNATIVE_PROBABILITY
        } else {
            is_code_mistake && source >= MIN_UNCONFIRMED_SOURCE_PROBABILITY
        };
        let verdict = match suspects.first() {
            Some(first) if first.confidence > Confidence::Low => Verdict::Environment,
            _ if is_infrastructure => Verdict::Infrastructure,
            _ if is_source => Verdict::Source,
            _ => Verdict::Unclear,
        };
        let summary =
            FailureSummary { verdict, manifests, diff, root, suspects: &suspects, source_change, source, not_in_logs };
        Ranking {
            verdict,
            summary: summary.format_summary(),
            next_steps: summary.list_next_steps(),
            change_order: ChangeOrder::from_candidates(&ranked, &diff.changes),
            suspects,
        }
    })
}

fn compute_confidence(probability: f64, values: &[FeatureValue]) -> Confidence {
    // A package whose version neither log shows is never named as the cause.
    if values.iter().any(|value| value.feature == Feature::VersionNotShown) {
        Confidence::Low
    } else if probability >= THRESHOLDS.get_weight("high") {
        Confidence::High
    } else if probability >= THRESHOLDS.get_weight("medium") {
        Confidence::Medium
    } else {
        Confidence::Low
    }
}

fn create_evidence(value: &FeatureValue, suspect_name: &str) -> Evidence {
    let details = value.details.as_deref().cloned().unwrap_or_default();
    let identifier = value.feature.get_identifier();
    let error = if details.is_other_error { "Another error" } else { "The error" };
    let mut template = value.feature.get_message_template().replace("{error}", error);
    if details.argument.eq_ignore_ascii_case(suspect_name) {
        template = template.replace(", which is associated with {name}", "");
    }
    let text = template.replace("{}", &details.argument);
    let text = text.replace("{name}", suspect_name);
    let evidence = Evidence::new(identifier, convert_to_points(WEIGHTS.get_weight(identifier) * value.value), text);
    Evidence { lines: details.citation.into_iter().collect(), fix: details.fix, link: details.link, ..evidence }
}

/// The feature vector of one possible cause, for fitting the weights.
pub struct CandidateFeatures {
    /// The change that a report would show, or `None` for an alternative.
    pub change: Option<Change>,
    /// The non-zero values, by feature identifier.
    pub features: BTreeMap<String, f64>,
}

/// Returns the feature vectors of the alternatives and the candidates, or `None` if the bad build has no error.
///
/// Each alternative has a constant feature with its name: `source`, `infrastructure` or `not_in_logs`.
pub fn extract_candidate_features(manifests: Pair<&Manifest>, diff: &Diff) -> Option<Vec<CandidateFeatures>> {
    let create = |change: Option<&Change>, values: &[FeatureValue]| CandidateFeatures {
        change: change.cloned(),
        features: values.iter().map(|value| (value.feature.get_identifier().to_owned(), value.value)).collect(),
    };
    Some(with_feature_table(manifests, diff, &Catalogue::default(), select_root_error(manifests)?, |table, _| {
        let candidates =
            table.candidates.iter().map(|(candidate, values)| create(candidate.get_primary_change(), values));
        table.alternatives.iter().map(|values| create(None, values)).chain(candidates).collect()
    }))
}
