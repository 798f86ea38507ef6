//! Groups the failed builds by the cause that `rank` assigned, and by kind of error.

use super::summary::{FailedBuild, RebuildSummary, RevertibleChange};
use super::{Cause, ErrorKind};
use crate::rank::Confidence;
use crate::rank::mass_rebuild::{ErrorKindId, GroupId, assign_causes};
use indexmap::IndexMap;
use std::cmp::Reverse;

/// Returns the causes in descending order of build count, and the failures that have no cause.
pub fn group_by_cause(summary: &RebuildSummary) -> (Vec<Cause>, Vec<&FailedBuild>) {
    let rankings: Vec<_> = summary.failures.iter().map(|build| &build.ranking).collect();
    let mut builds_by_group: IndexMap<GroupId, (Confidence, Vec<&FailedBuild>)> = IndexMap::new();
    let mut unexplained = Vec::new();
    for (build, blame) in summary.failures.iter().zip(assign_causes(&rankings, &summary.passes)) {
        let Some(blame) = blame else {
            unexplained.push(build);
            continue;
        };
        let (max_confidence, builds) = builds_by_group.entry(blame.group).or_insert((blame.confidence, Vec::new()));
        *max_confidence = blame.confidence.max(*max_confidence);
        builds.push(build);
    }
    let causes = builds_by_group.into_iter().map(|(group, (confidence, builds))| {
        let RevertibleChange { change, undo } = select_representative(summary, group, &builds).clone();
        Cause {
            change,
            confidence,
            builds: builds.iter().map(|build| build.name.clone()).collect(),
            still_passing: summary.passes.by_group[group as usize],
            errors: group_by_error_kind(&builds),
            undo,
        }
    });
    let mut causes: Vec<Cause> = causes.collect();
    causes.sort_by_key(|cause| Reverse(cause.builds.len()));
    (causes, unexplained)
}

/// Returns the kinds of error in descending order of build count.
pub fn group_by_error_kind(builds: &[&FailedBuild]) -> Vec<ErrorKind> {
    let mut kinds: IndexMap<ErrorKindId, ErrorKind> = IndexMap::new();
    for build in builds {
        let create_kind = || ErrorKind { text: build.error.clone(), builds: Vec::new() };
        kinds.entry(build.ranking.error_kind).or_insert_with(create_kind).builds.push(build.name.clone());
    }
    kinds.sort_by_cached_key(|_, kind| Reverse(kind.builds.len()));
    kinds.into_values().collect()
}

/// Prefers a first suspect, which has the group's most recognizable name.
fn select_representative<'a>(
    summary: &'a RebuildSummary,
    group: GroupId,
    builds: &[&'a FailedBuild],
) -> &'a RevertibleChange {
    let mut ranked_first =
        builds.iter().filter(|build| build.ranking.first_suspect.is_some_and(|first| first.group == group));
    let get_example = || summary.groups[group as usize].as_ref().map(|(_, change)| change);
    let representative = ranked_first.find_map(|build| build.first_suspect.as_ref()).or_else(get_example);
    representative.expect("a cause is a first suspect or a change of a failed build")
}
