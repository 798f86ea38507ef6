//! Reduces a failing set of changes to a minimal one. Changes are identified by index.

use crate::workflow::judge::JudgeResult;
use std::collections::BTreeSet;

/// The changes that are at their bad values.
pub type ChangeSet = BTreeSet<usize>;

/// How `Oracle::make_valid` may alter a set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Adjustment {
    Grow,
    Shrink,
}

pub trait Oracle {
    type Error;

    /// Adds or removes changes until `set` can be installed. Returns `None` if that is impossible. Costs no trial.
    fn make_valid(&mut self, set: ChangeSet, adjustment: Adjustment) -> Result<Option<ChangeSet>, Self::Error>;

    /// Runs the build for a valid `set`, or returns the result of an earlier run. `remaining_count` estimates the
    /// trials that will follow.
    fn test(&mut self, set: &ChangeSet, remaining_count: usize) -> Result<JudgeResult, Self::Error>;
}

/// A set of changes that breaks the build.
pub struct Cause {
    /// A valid set that was observed to fail.
    pub failing_set: ChangeSet,
    /// The smallest parts of `failing_set` without which the build was observed to pass. A part has several changes if
    /// they cannot be installed separately. Any other change in `failing_set` is only required by these.
    pub necessary_parts: Vec<ChangeSet>,
    /// False if a skipped trial left open whether a change is necessary.
    pub is_minimal: bool,
    /// Whether a suspect failed by itself, so that no search was needed.
    pub was_predicted: bool,
}

/// Finds one cause among `candidates`, which are ordered by probability. The first `suspect_count` are tried alone.
///
/// The empty set must be known to pass, and the set of all candidates to fail.
pub fn find_cause<O: Oracle>(oracle: &mut O, candidates: &[usize], suspect_count: usize) -> Result<Cause, O::Error> {
    let mut passing_length = 0;
    for (index, suspect) in candidates.iter().enumerate().take(suspect_count) {
        if let Some(set) = find_failure(oracle, [*suspect].into(), 1)? {
            // If reverting only the suspect fixes the bad build, the changes that it requires need no trials.
            let part = ChangeSet::from([*suspect]);
            let (rest, result) = test_without(oracle, &candidates.iter().copied().collect(), &part, 0)?;
            if result == JudgeResult::Good && &set - &rest == part {
                return Ok(Cause {
                    failing_set: set,
                    necessary_parts: vec![part],
                    is_minimal: true,
                    was_predicted: true,
                });
            }
            return Ok(Cause { was_predicted: true, ..minimize(oracle, set)? });
        }
        passing_length += usize::from(index == 0);
    }
    // Invariant: `necessary` and `open` together fail, and `failing_set` is that set made valid.
    let (mut necessary, mut open) = (ChangeSet::new(), candidates);
    let mut failing_set: ChangeSet = candidates.iter().copied().collect();
    while !open.is_empty() {
        // Binary search for the shortest prefix that fails. A skipped trial counts as not failing: the expected error
        // appears with all candidates, so another error does not usually hide it.
        let mut failing_length = open.len();
        while passing_length + 1 < failing_length {
            let length = passing_length.midpoint(failing_length);
            let set = necessary.iter().chain(&open[..length]).copied().collect();
            match find_failure(oracle, set, (failing_length - passing_length).ilog2() as usize + 2)? {
                Some(set) => (failing_length, failing_set) = (length, set),
                None => passing_length = length,
            }
        }
        necessary.insert(open[failing_length - 1]);
        (open, passing_length) = (&open[..failing_length - 1], 0);
        if let Some(set) = find_failure(oracle, necessary.clone(), 2)? {
            failing_set = set;
            break;
        }
    }
    minimize(oracle, failing_set)
}

/// Grows `set` to a valid one, and returns that if it fails.
fn find_failure<O: Oracle>(
    oracle: &mut O,
    set: ChangeSet,
    remaining_count: usize,
) -> Result<Option<ChangeSet>, O::Error> {
    let Some(set) = oracle.make_valid(set, Adjustment::Grow)? else { return Ok(None) };
    Ok((oracle.test(&set, remaining_count)? == JudgeResult::Bad).then_some(set))
}

/// Tests `set` without `removed` and the changes that require those. Returns the tested set and the result.
pub fn test_without<O: Oracle>(
    oracle: &mut O,
    set: &ChangeSet,
    removed: &ChangeSet,
    remaining_count: usize,
) -> Result<(ChangeSet, JudgeResult), O::Error> {
    match oracle.make_valid(set - removed, Adjustment::Shrink)? {
        Some(rest) => oracle.test(&rest, remaining_count).map(|result| (rest, result)),
        None => Ok((set - removed, JudgeResult::Skip)),
    }
}

/// Removes changes from `failing_set` for as long as it still fails.
fn minimize<O: Oracle>(oracle: &mut O, mut failing_set: ChangeSet) -> Result<Cause, O::Error> {
    'reduce: loop {
        let (mut parts, mut undecided) = (Vec::<ChangeSet>::new(), ChangeSet::new());
        for change in &failing_set {
            let Some(rest) = oracle.make_valid(&failing_set - &[*change].into(), Adjustment::Shrink)? else {
                undecided.insert(*change);
                continue;
            };
            let part = &failing_set - &rest;
            // Removing a required change also removes its dependent, which may already be known to be necessary.
            if parts.iter().any(|necessary| part.is_superset(necessary)) {
                continue;
            }
            match oracle.test(&rest, 2)? {
                JudgeResult::Bad => {
                    failing_set = rest;
                    continue 'reduce;
                }
                JudgeResult::Good => parts.push(part),
                JudgeResult::Skip => drop(undecided.insert(*change)),
            }
        }
        // Changes that cannot be removed one at a time may be removable together.
        if !undecided.is_empty() {
            match test_without(oracle, &failing_set, &undecided, 1)? {
                (rest, JudgeResult::Bad) => {
                    failing_set = rest;
                    continue;
                }
                (rest, JudgeResult::Good) => parts.push(&failing_set - &rest),
                (_, JudgeResult::Skip) => {}
            }
        }
        parts.sort_by_key(ChangeSet::len);
        let mut necessary_parts: Vec<ChangeSet> = Vec::new();
        for part in parts {
            if necessary_parts.iter().all(|smaller| smaller.is_disjoint(&part)) {
                necessary_parts.push(part);
            }
        }
        if necessary_parts.is_empty() {
            necessary_parts.push(failing_set.clone());
        }
        return Ok(Cause { failing_set, necessary_parts, is_minimal: undecided.is_empty(), was_predicted: false });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use std::convert::Infallible;

    const CHANGE_COUNT: usize = 40;

    struct FakeBuild<F> {
        run: F,
        /// `(a, b)` means that the bad value of `a` requires that of `b`.
        requirements: &'static [(usize, usize)],
        tested_sets: BTreeSet<ChangeSet>,
    }

    impl<F: Fn(&ChangeSet) -> JudgeResult> Oracle for FakeBuild<F> {
        type Error = Infallible;

        fn make_valid(&mut self, mut set: ChangeSet, adjustment: Adjustment) -> Result<Option<ChangeSet>, Infallible> {
            while let Some((a, b)) = self.requirements.iter().find(|(a, b)| set.contains(a) && !set.contains(b)) {
                if adjustment == Adjustment::Grow {
                    set.insert(*b)
                } else {
                    set.remove(a)
                };
            }
            Ok(Some(set))
        }

        fn test(&mut self, set: &ChangeSet, _: usize) -> Result<JudgeResult, Infallible> {
            self.tested_sets.insert(set.clone());
            Ok((self.run)(set))
        }
    }

    /// Returns the necessary parts, and the number of trials including both endpoints.
    fn search(
        requirements: &'static [(usize, usize)],
        run: impl Fn(&ChangeSet) -> JudgeResult,
    ) -> (Vec<Vec<usize>>, usize) {
        let candidates: Vec<usize> = (0..CHANGE_COUNT).collect();
        let tested_sets = [ChangeSet::new(), candidates.iter().copied().collect()].into();
        let mut build = FakeBuild { run, requirements, tested_sets };
        let Ok(cause) = find_cause(&mut build, &candidates, 1);
        (cause.necessary_parts.into_iter().map(Vec::from_iter).collect(), build.tested_sets.len())
    }

    fn fail_with(set: &ChangeSet, culprits: &[usize]) -> JudgeResult {
        if culprits.iter().all(|culprit| set.contains(culprit)) { JudgeResult::Bad } else { JudgeResult::Good }
    }

    /// The caller adds two trials: the confirmation, and the complement of the culprits.
    #[test]
    fn any_pair_among_40_takes_at_most_18_trials() {
        let pairs = (0..CHANGE_COUNT).flat_map(|second| (0..second).map(move |first| [first, second]));
        let is_wrong = |pair: &[usize; 2]| {
            let (parts, trial_count) = search(&[], |set| fail_with(set, pair));
            parts != pair.map(|culprit| vec![culprit]) || trial_count > 18
        };
        assert_eq!(pairs.filter(is_wrong).collect::<Vec<_>>(), [[0; 2]; 0]);
    }

    #[test]
    fn required_changes_cost_no_trials_if_another_error_follows_the_culprit() {
        let (parts, trial_count) = search(&[(0, 1), (0, 2), (0, 3), (0, 4)], |set| match fail_with(set, &[0]) {
            JudgeResult::Good if set.contains(&30) => JudgeResult::Skip,
            result => result,
        });
        assert_eq!((parts, trial_count), (vec![vec![0]], 5));
    }

    proptest! {
        #[test]
        fn required_change_is_blamed_only_if_it_is_the_culprit(culprit in 0..CHANGE_COUNT) {
            let (parts, _) = search(&[(0, 7), (7, 30), (3, 4), (4, 3), (4, 30)], |set| fail_with(set, &[culprit]));
            prop_assert_eq!(parts, [if [3, 4].contains(&culprit) { vec![3, 4] } else { vec![culprit] }]);
        }

        #[test]
        fn changes_that_build_only_together_are_blamed_together(culprit in 0..CHANGE_COUNT) {
            let is_split = |set: &ChangeSet| set.contains(&9) != set.contains(&20);
            let (parts, _) = search(&[], |set| if is_split(set) { JudgeResult::Skip } else { fail_with(set, &[culprit]) });
            prop_assert_eq!(parts, [if [9, 20].contains(&culprit) { vec![9, 20] } else { vec![culprit] }]);
        }
    }
}
