//! A configure check succeeded in the good build and failed in the bad build.

use super::name_match::find_mentions;
use super::{Feature, FeatureValue, Observations, RankingContext};
use crate::model::{Change, ErrorCategory};
use crate::rank::candidate::is_lost_probe;

/// A configure error within this many lines of a check is about that check.
const MAX_ERROR_DISTANCE: u64 = 3;
/// More lost probes than this have a common cause, which is none of them.
const MAX_INDEPENDENT_PROBES: usize = 3;

pub fn extract_lost_probes(context: &RankingContext) -> Observations {
    let root = context.get_root_error();
    let error_line = root.get_first_line().map_or(0, |line| line.quote.location.line);
    let lost_probes: Vec<(usize, &Change)> = context
        .list_changed()
        .filter_map(|(index, candidate)| Some((index, *candidate.changes.iter().find(|change| is_lost_probe(change))?)))
        .collect();
    let mut observations = Observations::new();
    for &(index, probe) in &lost_probes {
        let is_near_error = probe.at.bad.as_ref().is_some_and(|at| error_line.abs_diff(at.line) <= MAX_ERROR_DISTANCE);
        let relevance = match root.category {
            ErrorCategory::Configure if is_near_error => 0.8,
            _ if lost_probes.len() > MAX_INDEPENDENT_PROBES => 0.2,
            ErrorCategory::Missing | ErrorCategory::Wrapper | ErrorCategory::Link => 1.0,
            _ => 0.4,
        };
        let observe = |feature| FeatureValue::from(feature).with_argument(&probe.name).scale(relevance);
        observations.push((index, observe(Feature::ProbeLost)));
        // With its extension, the name of a header would match only the probe itself.
        let owners = find_mentions(context, probe.name.trim_end_matches(".h"))
            .into_iter()
            .map(|mention| mention.candidate_index);
        let changed_owners = owners.filter(|&owner| owner != index && context.candidates[owner].is_changed());
        observations.extend(changed_owners.map(|owner| (owner, observe(Feature::OwnsLostProbe))));
    }
    observations
}
