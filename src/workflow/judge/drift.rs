//! Detects that a build ran in an environment that matches neither log.

use crate::model::{Change, Kind, Manifest, Pair};
use crate::workflow::compare::Comparer;

/// Variables that differ between any two machines.
const MACHINE_VARIABLES: &[&str] = &["HOME", "USER", "LOGNAME", "SHELL", "PATH", "TERM", "MAIL", "EDITOR", "PAGER"];

/// Returns the facts that differ from both `logs`, taken from the build's `output`, or else from `machine`.
pub fn find_drift(logs: Pair<&Manifest>, output: &Manifest, machine: &Manifest, comparer: &Comparer) -> Vec<Change> {
    let is_same_fact = |a: &Change, b: &Change| (a.kind, &a.name, &a.bad) == (b.kind, &b.name, &b.bad);
    let diff_with_both = |current: &Manifest| {
        let Pair { good, bad } = logs.map(|log| comparer.diff(Pair::new(log, current)));
        // A failed build exits early, so the bad log may lack a fact that the good log has.
        let is_unseen = |change: &Change| logs.bad.named(change.kind, &change.name).is_empty() && change.good.is_some();
        let mut changes = good.changes;
        changes.retain(|change| is_unseen(change) || bad.changes.iter().any(|other| is_same_fact(change, other)));
        changes
    };
    let mut drift = diff_with_both(output);
    // Flags, probes and missing facts depend on the commit.
    drift.retain(|change| matches!(change.kind, Kind::Tool | Kind::Package | Kind::Env) && change.bad.is_some());
    let is_absent_from_output = |change: &Change| output.named(change.kind, &change.name).is_empty();
    drift.extend(diff_with_both(machine).into_iter().filter(is_absent_from_output).filter(can_affect_build));
    drift.sort_by_key(|change| (change.kind != Kind::Tool, change.kind));
    drift
}

/// Whether a `change` between a log and this machine is likely to reach the build.
fn can_affect_build(change: &Change) -> bool {
    let is_on_both_sides = change.good.is_some() && change.bad.is_some();
    match change.kind {
        Kind::Env if is_on_both_sides => !MACHINE_VARIABLES.contains(&change.name.as_str()),
        Kind::Env if change.good.as_ref().or(change.bad.as_ref()).is_none_or(String::is_empty) => false,
        Kind::Env => {
            change.name.ends_with("FLAGS") || matches!(&*change.name, "CC" | "CXX" | "LD_LIBRARY_PATH" | "LD_PRELOAD")
        }
        Kind::System => matches!(&*change.name, "arch" | "os"),
        // The build may install its own packages.
        _ => is_on_both_sides,
    }
}
