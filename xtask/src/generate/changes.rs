//! Tries a project's changes one at a time, and combines each one that fails with those that are harmless.

use super::environment::{Change, Environment};
use super::experiment::{Experiment, Project};
use anyhow::Result;
use std::ops::RangeInclusive;
use std::path::Path;

/// The search for changes that fail ends at a number of pairs in this range.
const FAILURE_LIMITS: RangeInclusive<usize> = 2..=3;
const MAX_CHANGE_TRIALS: usize = 8;
const MAX_HARMLESS_CHANGES: usize = 3;

/// The changes to try on a project.
#[derive(Default)]
pub struct Plan {
    /// Each updates many packages at once. The first one that passes becomes the background of the other pairs.
    pub updates: Vec<Change>,
    /// Each is tried alone, in this order.
    pub changes: Vec<Change>,
    /// These are expected to be harmless, so they are only tried together.
    pub background: Vec<Change>,
}

pub trait PlannedProject: Project {
    fn create_plan(&self, original: &Environment, rng: &mut fastrand::Rng) -> Result<Plan>;

    /// Returns changes of `updated`, each of which restores one package of `original`, in order of likelihood.
    fn list_reverts(&self, _original: &Environment, _updated: &Environment, _log: &str) -> Result<Vec<Change>> {
        Ok(Vec::new())
    }
}

pub fn generate_pairs<P: PlannedProject>(
    name: &str,
    output_directory: &Path,
    prepare: impl FnOnce(&mut fastrand::Rng) -> Result<(P, Environment)>,
) -> Result<()> {
    let (mut experiment, original) = Experiment::start(name, output_directory, prepare)?;
    let Plan { updates, changes, background } = experiment.project.create_plan(&original, &mut experiment.rng)?;
    let updated = apply_updates(&mut experiment, &original, &updates)?;
    let (mut harmless, mut failing, mut errors) = (Vec::new(), Vec::new(), Vec::new());
    let failure_limit = experiment.rng.usize(FAILURE_LIMITS);
    for change in changes.iter().take(MAX_CHANGE_TRIALS) {
        if experiment.count_pairs() + failing.len() >= failure_limit {
            break;
        }
        let changed = change.apply(&original);
        match experiment.is_passing(&changed) {
            Ok(true) => harmless.push(change),
            Ok(false) => {
                if let Some(error) = experiment.find_error(&changed)?.filter(|error| !errors.contains(error)) {
                    errors.push(error);
                    failing.push(change);
                }
            }
            Err(error) => println!("  {} is skipped: {error:#}", change.description),
        }
    }
    harmless.truncate(experiment.rng.usize(1..=MAX_HARMLESS_CHANGES));
    let combine =
        |changes: &[&Change], base: &Environment| changes.iter().fold(base.clone(), |base, change| change.apply(&base));
    let with_background = combine(&Vec::from_iter(&background), &updated);
    let candidates = [combine(&harmless, &with_background), with_background];
    let is_passing = |candidate: &Environment| experiment.is_passing(candidate).unwrap_or(false);
    let passing = candidates.into_iter().find(is_passing).unwrap_or(updated);
    for change in failing {
        let story = format!("One change fails, alone and among others that pass without it: {}.", change.description);

        if let Err(error) = experiment.save_failure(&original, &change.apply(&passing), &change.causes, &story) {
            println!("  {} is skipped: {error:#}", change.description);
        }
    }
    // This makes about a third of the pairs.
    if (experiment.count_pairs() > 1 || experiment.rng.u8(..3) == 0) && passing != original {
        experiment.inject_bug(&original, &passing, Some(&original))?;
    }
    Ok(())
}

/// Saves a pair for each update that one revert fixes. Returns the first update that passes, otherwise `original`.
fn apply_updates<P: PlannedProject>(
    experiment: &mut Experiment<P>,
    original: &Environment,
    updates: &[Change],
) -> Result<Environment> {
    for update in updates {
        let updated = update.apply(original);
        let log = match experiment.run_trial(&updated) {
            Ok(output) if output.exit_code == Some(0) => return Ok(updated),
            Ok(output) => output.log.clone(),
            Err(error) => {
                println!("  {} is skipped: {error:#}", update.description);
                continue;
            }
        };
        let reverts = experiment.project.list_reverts(original, &updated, &log)?;
        let is_fix = |revert: &&Change| experiment.is_passing(&revert.apply(&updated)).unwrap_or(false);
        match reverts.iter().take(MAX_CHANGE_TRIALS).find(is_fix) {
            Some(fix) => {
                let story = format!(
                    "An update to {} fails, and passes after one revert: {}.",
                    update.description, fix.description
                );
                experiment.save_failure(original, &updated, &fix.causes, &story)?;
            }
            None => println!("  no revert fixes {}: {:?}", update.description, experiment.find_error(&updated)?),
        }
    }
    Ok(original.clone())
}

/// Returns `count` random changes from `assignments`, in the syntax of [`Change::parse_assignment`].
pub fn choose_assignments(assignments: &[impl AsRef<str>], count: usize, rng: &mut fastrand::Rng) -> Vec<Change> {
    let mut chosen = rng.choose_multiple(assignments, count);
    rng.shuffle(&mut chosen);
    chosen.into_iter().map(|assignment| Change::parse_assignment(assignment.as_ref())).collect()
}
