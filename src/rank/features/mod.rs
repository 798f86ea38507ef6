//! Feature extractors for a failed build. They cannot read weights or scores, so their order does not matter.

mod alternatives;
mod catalogue_match;
mod dependency;
mod frames;
mod missing_item;
mod name_match;
mod platform;
mod prior;
mod probe;
mod setting;
mod symptom;
mod tool;
mod warning;

pub use alternatives::{Alternative, SourceChange, find_outage, shows_package_versions};
pub use frames::find_unlisted_package;

use super::candidate::Candidate;
use super::feature::Feature;
use super::index::NameIndex;
use super::suspect::Citation;
use crate::diff::Diff;
use crate::failure::error_analysis::{ErrorLine, ParsedError, is_import_name};
use crate::knowledge::{Breakage, Catalogue};
use crate::model::{LogLine, Manifest, Pair, Side};

/// The factor for evidence from an error other than the root error.
const OTHER_ERROR_FACTOR: f64 = 0.5;
/// The factor for a pattern that matches the context of an error instead of its message.
const CONTEXT_FACTOR: f64 = 0.75;

/// The input of every extractor.
#[derive(Clone, Copy)]
pub struct RankingContext<'a> {
    pub manifests: Pair<&'a Manifest>,
    pub diff: &'a Diff,
    /// The root error comes first.
    pub errors: &'a [ParsedError],
    pub catalogue: &'a Catalogue,
    pub candidates: &'a [Candidate<'a>],
    pub index: &'a NameIndex,
}

/// One observation of a feature.
#[derive(Clone, Debug)]
pub struct FeatureValue {
    pub feature: Feature,
    /// 1 for a clear observation, and less for a less reliable one.
    pub value: f64,
    /// Boxed because most values have none, and there may be several for each of 100,000 candidates.
    pub details: Option<Box<FeatureDetails>>,
}

/// What a report shows for a [`FeatureValue`].
#[derive(Clone, Debug, Default)]
pub struct FeatureDetails {
    /// Replaces `{}` in the feature's message.
    pub argument: String,
    pub citation: Option<Citation>,
    /// Whether `citation` belongs to an error other than the root error.
    pub is_other_error: bool,
    pub fix: Option<String>,
    pub link: Option<String>,
}

/// `(candidate_index, value)` pairs from one extractor. Only the most specific pair per candidate is kept.
type Observations = Vec<(usize, FeatureValue)>;
type Extractor = fn(&RankingContext) -> Observations;

/// Extractors for changes that can cause even a network or resource error.
const KNOWN_CAUSE_EXTRACTORS: &[Extractor] = &[catalogue_match::extract_matches, symptom::extract_symptoms];
const ERROR_EXTRACTORS: &[Extractor] = &[
    frames::extract_frames,
    missing_item::extract_providers,
    missing_item::extract_failed_package,
    name_match::extract_mentions,
    name_match::extract_callees,
    name_match::extract_test_names,
    name_match::extract_versions,
    name_match::extract_api_names,
    tool::extract_roles,
    tool::extract_failed_command,
    warning::extract_promoted_warnings,
    warning::extract_deprecations,
    setting::extract_mentions,
    setting::extract_toolchain_variables,
    probe::extract_lost_probes,
    platform::extract_platform_errors,
];

/// Returns the feature values of each of `context.candidates`.
pub fn extract_features(context: &RankingContext) -> Vec<Vec<FeatureValue>> {
    let mut features = vec![Vec::new(); context.candidates.len()];
    // An outage is reported from the files of whichever package was using the failed resource.
    let error_extractors = if find_outage(context.get_root_error()).is_some() { &[] } else { ERROR_EXTRACTORS };
    for extractor in KNOWN_CAUSE_EXTRACTORS.iter().chain(error_extractors) {
        add_observations(extractor(context), &mut features);
    }
    add_observations(dependency::extract_dependencies(context, &features), &mut features);
    prior::add_priors(context, &mut features);
    features
}

fn add_observations(mut observations: Observations, features: &mut [Vec<FeatureValue>]) {
    observations.sort_by(|(left_index, left), (right_index, right)| {
        let get_key = |index: &usize, value: &FeatureValue| (*index, value.value <= OTHER_ERROR_FACTOR, value.feature);
        get_key(left_index, left).cmp(&get_key(right_index, right)).then(right.value.total_cmp(&left.value))
    });
    observations.dedup_by_key(|(index, _)| *index);
    observations.into_iter().for_each(|(index, value)| features[index].push(value));
}

impl<'a> RankingContext<'a> {
    fn get_root_error(&self) -> &'a ParsedError {
        &self.errors[0]
    }

    /// Whether `name` is the name or an import name of the project under test.
    fn is_project_name(&self, name: &str) -> bool {
        self.get_root_error().project_name.as_ref().is_some_and(|project| is_import_name(name, project))
    }

    /// Returns the candidates that both logs show to have changed, with their indexes.
    fn list_changed(&self) -> impl Iterator<Item = (usize, &'a Candidate<'a>)> + use<'a> {
        self.candidates.iter().enumerate().filter(|(_, candidate)| candidate.is_changed())
    }

    /// Returns every line of every error.
    fn list_error_lines(&self) -> impl Iterator<Item = (&'a ParsedError, &'a ErrorLine)> + use<'a> {
        self.errors.iter().flat_map(|error| error.lines.iter().map(move |line| (error, line)))
    }
}

impl From<Feature> for FeatureValue {
    fn from(feature: Feature) -> Self {
        FeatureValue { feature, value: 1.0, details: None }
    }
}

impl FeatureValue {
    fn scale(mut self, factor: f64) -> Self {
        self.value *= factor;
        self
    }

    fn with_argument(mut self, argument: impl Into<String>) -> Self {
        self.details.get_or_insert_default().argument = argument.into();
        self
    }

    fn with_citation(mut self, log: Side, quote: &LogLine) -> Self {
        self.details.get_or_insert_default().citation = Some(Citation { log, quote: quote.clone() });
        self
    }

    /// Cites `line`, and scales the value if `error` is not the root error.
    fn with_error_line(mut self, error: &ParsedError, line: &ErrorLine) -> Self {
        self.details.get_or_insert_default().is_other_error = !error.is_root;
        self.with_citation(Side::Bad, &line.quote).scale(if error.is_root { 1.0 } else { OTHER_ERROR_FACTOR })
    }

    fn with_remedy(mut self, breakage: &Breakage) -> Self {
        let details = self.details.get_or_insert_default();
        (details.fix, details.link) = (breakage.fix.clone(), breakage.link.clone());
        self
    }
}
