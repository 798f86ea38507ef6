//! The error is of a kind that a setting is known to cause, although it does not name the setting.

use super::{CONTEXT_FACTOR, Feature, FeatureValue, Observations, RankingContext};
use crate::failure::error_analysis::{ErrorLine, LineRole, MissingKind, ParsedError};
use crate::knowledge::symptoms::{Strength, Symptom, find_setting_symptoms};
use crate::model::Change;
use crate::rank::candidate::CandidateState;
use crate::text::pattern::Pattern;
use std::collections::BTreeSet;

pub fn extract_symptoms(context: &RankingContext) -> Observations {
    let root = context.get_root_error();
    // Earlier context is unrelated output, unless it is a diff of the expected and the actual result.
    let is_relevant = |line: &&ErrorLine| {
        line.role != LineRole::Context || line.offset > 0 || line.text.starts_with(['+', '-', '<', '>'])
    };
    let mut lines: Vec<&ErrorLine> = root.output_lines().filter(is_relevant).collect();
    lines.sort_by_key(|line| line.role);
    let is_file_missing = root.reports_missing(&[MissingKind::Header, MissingKind::Library, MissingKind::Command]);
    let mut observations = Observations::new();
    for (index, candidate) in context.candidates.iter().enumerate() {
        // A path variable in a tool's group only reflects the tool's version. lld is selected by a flag.
        if !candidate.is_setting() && candidate.group != "lld" {
            continue;
        }
        for change in &candidate.changes {
            for symptom in find_setting_symptoms(change) {
                let feature = match symptom.strength {
                    _ if candidate.state != CandidateState::Changed && !symptom.categories.is_empty() => continue,
                    _ if is_file_missing && is_extended_search_path(change) => Feature::SymptomWeak,
                    Strength::Specific => Feature::SymptomSpecific,
                    Strength::Likely => Feature::SymptomLikely,
                    Strength::Weak => Feature::SymptomWeak,
                };
                observations.extend(match_symptom(symptom, feature, root, &lines).map(|value| (index, value)));
            }
        }
    }
    observations
}

/// Returns a value of `feature` if `error`, or one of its `lines`, shows `symptom`.
pub fn match_symptom(
    symptom: &Symptom,
    feature: Feature,
    error: &ParsedError,
    lines: &[&ErrorLine],
) -> Option<FeatureValue> {
    let value = FeatureValue::from(feature).with_argument(&symptom.reason);
    let Some(pattern) = symptom.pattern.as_deref().map(Pattern::shared) else {
        let is_match = symptom.categories.contains(&error.category) || symptom.reordered && shows_reordering(lines);
        return is_match.then_some(value);
    };
    let line = lines.iter().find(|line| !line.is_command_line() && pattern.is_match(&line.text))?;
    Some(value.with_error_line(error, line).scale(if line.role == LineRole::Message { 1.0 } else { CONTEXT_FACTOR }))
}

/// Whether `change` only adds entries to a search path, which cannot make a file disappear.
fn is_extended_search_path(change: &Change) -> bool {
    let entries = change.values().map(|value| value.iter().flat_map(|value| value.split(':')).collect::<BTreeSet<_>>());
    change.name.ends_with("PATH") && change.name != "CDPATH" && entries.good.is_subset(&entries.bad)
}

/// Whether `lines` have a diff that moves a line, or a comparison of two permutations of one list.
fn shows_reordering(lines: &[&ErrorLine]) -> bool {
    let list_diff_lines = |markers: [char; 2]| {
        let texts = lines.iter().filter_map(move |line| line.text.strip_prefix(markers));
        texts.map(str::trim).filter(|text| text.contains(char::is_alphanumeric))
    };
    let is_permutation = |(left, right): (&str, &str)| {
        let [left, right] = [left.rsplit("assert ").next().unwrap_or(left), right].map(|side| {
            side.split(|character: char| !character.is_alphanumeric())
                .filter(|item| !item.is_empty())
                .collect::<Vec<_>>()
        });
        left != right && left.len() == right.len() && left.iter().all(|item| right.contains(item))
    };
    list_diff_lines(['-', '<']).any(|removed| list_diff_lines(['+', '>']).any(|added| added == removed))
        || lines.iter().any(|line| line.text.split_once(" == ").is_some_and(is_permutation))
}
