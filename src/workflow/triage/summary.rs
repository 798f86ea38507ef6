//! Accumulates a compact summary of each compared pair, because the manifests of a whole rebuild
//! do not fit in memory.

use super::pairing::BuildLog;
use crate::diff::group_changes;
use crate::ecosystem::revert::format_revert_commands;
use crate::model::{Change, Manifest, Pair, Status};
use crate::rank::mass_rebuild::{Blame, GroupId, PassCounts, RankedFailure};
use crate::workflow::compare::Comparer;
use crate::workflow::symptom::{Symptom, format_headline};
use foldhash::fast::RandomState;
use indexmap::{IndexMap, IndexSet};
use std::sync::Mutex;

#[derive(Default)]
pub struct RebuildSummary {
    /// By group name; an entry's index is its [`GroupId`]. The value is the change as shown by
    /// the failed build whose name sorts first, with that name.
    pub groups: IndexMap<String, Option<(String, Box<RevertibleChange>)>, RandomState>,
    error_kinds: IndexSet<Symptom, RandomState>,
    pub failures: Vec<FailedBuild>,
    pub passes: PassCounts,
    pub already_failing: Vec<String>,
    pub unfinished: Vec<String>,
}

/// A change, and the shell commands that revert it.
#[derive(Clone)]
pub struct RevertibleChange {
    pub change: Change,
    pub undo: Vec<String>,
}

/// A build that did not fail before the rebuild and fails now.
pub struct FailedBuild {
    pub name: String,
    pub error: String,
    pub ranking: RankedFailure,
    pub first_suspect: Option<Box<RevertibleChange>>,
}

/// Compares `manifests` outside the lock, and adds the result to `summary`.
pub fn add_pair(summary: &Mutex<RebuildSummary>, log: &BuildLog, manifests: Pair<&Manifest>, comparer: &Comparer) {
    let lock = || summary.lock().expect("a panic in a worker aborts the triage");
    match (manifests.good.status, crate::failure::revise_bad_status(manifests)) {
        (Status::Failure, Status::Failure | Status::Unknown) => lock().already_failing.push(log.name.clone()),
        (_, Status::Unknown) => lock().unfinished.push(log.name.clone()),
        (_, Status::Success) => {
            let changes = comparer.diff(manifests).changes;
            let groups = group_changes(&changes);
            let mut summary = lock();
            summary.passes.total += 1;
            for group in groups.keys() {
                let id = summary.intern_group(group);
                summary.passes.by_group[id as usize] += 1;
            }
        }
        (_, Status::Failure) => {
            let report = comparer.compare(manifests);
            let groups = group_changes(&report.changes);
            let (error, first_suspect) = (report.failure.as_ref(), report.suspects.first());
            let error_kind = error.map_or(Symptom::from_text(""), Symptom::from_failure).strip_quoted_names();
            let mut summary = lock();
            let mut changed_groups = Vec::with_capacity(groups.len());
            for (group, changes) in groups {
                let id = summary.intern_group(group);
                changed_groups.push(id);
                let example = &mut summary.groups[id as usize];
                if example.as_ref().is_none_or(|(name, _)| log.name < *name) {
                    let undo = format_revert_commands(&changes, manifests);
                    *example =
                        Some((log.name.clone(), Box::new(RevertibleChange { change: changes[0].clone(), undo })));
                }
            }
            changed_groups.sort_unstable();
            let suspects = report.suspects.iter();
            let ranking = RankedFailure {
                error_kind: summary.error_kinds.insert_full(error_kind).0,
                verdict: report.verdict,
                is_infrastructure: error.is_some_and(|error| error.problem.is_infrastructure()),
                changed_groups,
                suspects: suspects
                    .map(|suspect| (summary.intern_group(&suspect.change.group), suspect.score))
                    .collect(),
                first_suspect: first_suspect.map(|suspect| Blame {
                    group: summary.intern_group(&suspect.change.group),
                    confidence: suspect.confidence,
                }),
            };
            summary.failures.push(FailedBuild {
                name: log.name.clone(),
                error: error.map(format_headline).unwrap_or_default(),
                ranking,
                first_suspect: first_suspect.map(|suspect| {
                    Box::new(RevertibleChange { change: suspect.change.clone(), undo: suspect.undo.clone() })
                }),
            });
        }
    }
}

impl RebuildSummary {
    fn intern_group(&mut self, group: &str) -> GroupId {
        let index = self.groups.get_index_of(group).unwrap_or_else(|| {
            self.passes.by_group.push(0);
            self.groups.insert_full(group.to_owned(), None).0
        });
        index as GroupId
    }
}
