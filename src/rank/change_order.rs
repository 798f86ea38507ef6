//! The order in which a report lists the changes.

use super::candidate::Candidate;
use crate::model::{Change, ComponentId, Kind};

/// A permutation of `Diff::changes`.
pub struct ChangeOrder {
    /// The current index of each change, in the new order.
    indexes: Vec<usize>,
    /// The group of the first candidate and its number of changes, which includes those that it took over.
    first_group: Option<(ComponentId, usize)>,
}

impl ChangeOrder {
    pub(super) fn new(indexes: Vec<usize>) -> Self {
        ChangeOrder { indexes, first_group: None }
    }

    /// Orders `changes` like their candidates in `ranked`.
    pub(super) fn from_candidates(ranked: &[Candidate], changes: &[Change]) -> Self {
        let ranked_changes = ranked.iter().flat_map(|candidate| &candidate.changes);
        let first = ranked.first().filter(|first| first.is_changed());
        ChangeOrder {
            indexes: ranked_changes.filter_map(|change| changes.element_offset(change)).collect(),
            first_group: first.map(|first| (ComponentId::new(&first.group), first.changes.len())),
        }
    }

    /// Sorts `changes` in place, because a copy would be the largest allocation of a comparison.
    pub fn apply(self, changes: &mut [Change]) {
        assert_eq!(self.indexes.len(), changes.len(), "each change belongs to exactly one candidate");
        let mut destinations = vec![0; changes.len()];
        self.indexes.iter().enumerate().for_each(|(destination, &index)| destinations[index] = destination);
        for index in 0..changes.len() {
            while destinations[index] != index {
                let destination = destinations[index];
                changes.swap(index, destination);
                destinations.swap(index, destination);
            }
        }
        if let Some((group, change_count)) = self.first_group {
            changes[..change_count].iter_mut().for_each(|change| change.group.clone_from(&group));
        }
    }
}

/// If the first candidate is a flag, moves the variables that contain it into that candidate, so that its revert
/// command resets them. A variable in which several flags changed is otherwise grouped with only one of them.
pub(super) fn move_variables_to_first(ranked: &mut [Candidate]) {
    let Some((first, others)) = ranked.split_first_mut() else { return };
    let Some(flag) = first.get_primary_change().filter(|_| first.is_changed()) else { return };
    let is_flag = |other: &&mut Candidate| other.get_primary_change().is_some_and(|change| change.kind == Kind::Flag);
    for other in others.iter_mut().filter(is_flag).filter(|other| other.is_changed()) {
        first.changes.extend(other.changes.extract_if(.., |variable| variable.contains_flag(flag)));
    }
}
