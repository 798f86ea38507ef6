//! Computes the differences between two manifests.

mod absence;
mod change;
mod differ;
mod equivalence;
mod extent;
mod filter;
mod generic;
mod groups;
mod lists;
mod noise;
mod pairing;

pub use equivalence::normalize_architecture;
pub use filter::Selector;
pub use groups::group_changes;
pub use noise::{find_varying_roots, is_per_run};

use crate::model::{Change, Ecosystem, Manifest, Pair, Scope, normalize_package_name};
use std::collections::BTreeSet;

/// The differences between two manifests. Each list is sorted by kind and name.
#[derive(Clone, Debug, Default)]
pub struct Diff {
    /// Differences in the environment.
    pub changes: Vec<Change>,
    /// Values that differ between any two runs, such as the date.
    pub circumstances: Vec<Change>,
    /// Facts that one log has and the other neither has nor proves absent.
    pub unseen: Vec<Change>,
    /// Differences in the source that was built.
    pub source: Vec<Change>,
    /// The number of changes that `--only` and `--ignore` removed.
    pub omitted_count: usize,
}

/// Compares the facts of two manifests.
pub fn diff(manifests: Pair<&Manifest>) -> Diff {
    let noise = noise::NoiseFilter::new(manifests);
    let mut diff = differ::compare_facts(manifests, &noise);
    remove_duplicate_pytest_plugins(&mut diff.changes);
    let generic_changes = generic::compare_generic_facts(manifests, &noise, &diff);
    log::debug!("{} changes from rules, {} generic changes", diff.changes.len(), generic_changes.len());
    diff.changes.extend(generic_changes);
    groups::assign_groups(diff.changes.iter_mut().chain(&mut diff.unseen).chain(&mut diff.circumstances));
    for changes in [&mut diff.changes, &mut diff.circumstances, &mut diff.unseen, &mut diff.source] {
        changes.sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
    }
    diff
}

/// Removes a change from pytest's header (`cov`) if the installer reports the same one (`pytest-cov`).
fn remove_duplicate_pytest_plugins(changes: &mut Vec<Change>) {
    if changes.iter().all(|change| change.scope != Scope::PYTEST) {
        return;
    }
    let get_key = |change: &Change| {
        (normalize_package_name(&change.name).trim_start_matches("pytest-").to_owned(), change.bad.clone())
    };
    let is_installed = |change: &&Change| change.ecosystem == Some(Ecosystem::Pypi) && change.scope != Scope::PYTEST;
    let installed: BTreeSet<_> = changes.iter().filter(is_installed).map(get_key).collect();
    changes.retain(|change| change.scope != Scope::PYTEST || !installed.contains(&get_key(change)));
}
