//! The error matches a known breakage that affects the bad version and not the good one.

use super::warning::is_warning_absent_from_good_log;
use super::{CONTEXT_FACTOR, Feature, FeatureValue, Observations, RankingContext};
use crate::failure::error_analysis::LineRole;
use crate::knowledge::language::Language;
use crate::rank::candidate::Candidate;
use crate::text::pattern::Pattern;

pub fn extract_matches(context: &RankingContext) -> Observations {
    let language = context.get_root_error().language;
    // Python's C API can break C code, but gcc cannot break Python code.
    let can_cause_error = |candidate: &Candidate| {
        !candidate.is_toolchain() || matches!(language, None | Some(Language::Native)) || candidate.language == language
    };
    let mut lines: Vec<_> = context.list_error_lines().filter(|(error, line)| error.is_searchable(line)).collect();
    lines.sort_by_key(|(error, line)| (!error.is_root, line.role));
    let mut observations = Observations::new();
    for (index, candidate) in context.list_changed() {
        if candidate.is_setting() || !can_cause_error(candidate) {
            continue;
        }
        for breakage in context.catalogue.find_crossed(&candidate.changes) {
            // User-defined patterns were validated when the configuration was read.
            let pattern = Pattern::shared(&breakage.error);
            let Some((error, line)) = lines.iter().find(|(_, line)| pattern.is_match(&line.text)) else {
                continue;
            };
            let value = if breakage.was_warning && is_warning_absent_from_good_log(context) {
                FeatureValue::from(Feature::CatalogueContradicted)
            } else {
                let feature = if breakage.generic { Feature::CatalogueGeneric } else { Feature::CatalogueSpecific };
                FeatureValue::from(feature).with_remedy(breakage)
            };
            let factor = if line.role == LineRole::Context { CONTEXT_FACTOR } else { 1.0 };
            observations
                .push((index, value.with_argument(&breakage.reason).with_error_line(error, line).scale(factor)));
        }
    }
    observations
}
