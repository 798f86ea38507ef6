//! Upgrades the dependencies of a PyPI project, and bisects the upgrades that fail.

use super::environment::{Cause, Environment, Month, Values};
use super::experiment::{Experiment, Project};
use super::python::{INTERPRETERS, PythonProject};
use anyhow::Result;

const MAX_FAILING_UPGRADES: usize = 4;
const VARIABLES: [(&str, &str); 8] = [
    ("TZ", "Pacific/Auckland"),
    ("PYTHONWARNINGS", "error"),
    ("PYTHONOPTIMIZE", "2"),
    ("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1"),
    ("PYTHONIOENCODING", "ascii"),
    ("LC_ALL", "POSIX"),
    ("FORCE_COLOR", "1"),
    ("COLUMNS", "60"),
];

/// Upgrades the dependencies of `original` in two steps, changes the interpreter and a variable, and injects bugs.
pub fn generate_pairs(mut experiment: Experiment<PythonProject>, original: Environment, month: Month) -> Result<()> {
    let month = Month(month.0 + experiment.rng.u32(6..30));
    let intermediate = experiment.upgrade_packages(&original, &original, Some(month))?;
    let good = if experiment.rng.u8(..3) == 0 { &intermediate } else { &original };
    let mut passing = experiment.upgrade_packages(good, &intermediate, None)?;
    let with_later_interpreter = experiment.change_interpreter(good, passing.clone())?;
    let with_variable = experiment.change_variable(good, passing.clone())?;
    // Some bugs coincide with a harmless change of either kind.
    match experiment.rng.u8(..4) {
        0 => passing = with_later_interpreter,
        1 => passing = with_variable,
        _ => {}
    }
    // A project with a failure has about two, so one bug in each makes a third of the pairs.
    if experiment.count_pairs() > 0 {
        experiment.inject_bug(good, &passing, None)?;
    }
    if experiment.count_pairs() > 3 && intermediate != original {
        experiment.inject_bug(&original, &intermediate, None)?;
    }
    Ok(())
}

impl Experiment<'_, PythonProject> {
    /// Upgrades `base` to `month`, and saves a pair for each upgrade that fails. Returns the others, applied to `base`.
    fn upgrade_packages(
        &mut self,
        good: &Environment,
        base: &Environment,
        month: Option<Month>,
    ) -> Result<Environment> {
        let unpinned = Environment { packages: Values::new(), ..base.clone() };
        let target = self.project.resolve_packages(&unpinned, month, &Values::new())?;
        if self.is_passing(&target)? {
            return Ok(target);
        }
        let target_log = self.run_trial(&target)?.log.to_lowercase();
        let upgrades = target
            .packages
            .clone()
            .into_iter()
            .filter(|(name, version)| base.packages.get(name).is_some_and(|base_version| base_version != version));
        // The partition only saves trials.
        let (mentioned, others) = upgrades.partition(|(name, _)| {
            ["packages/", "packages/_", "'"].iter().any(|prefix| target_log.contains(&format!("{prefix}{name}")))
        });
        let mut pending: Vec<Vec<(String, String)>> = vec![mentioned, others];
        let mut passing = base.clone();
        let mut failing_upgrades = Values::new();
        while let Some(mut upgrades) = pending.pop().filter(|_| failing_upgrades.len() < MAX_FAILING_UPGRADES) {
            let trial = self.project.resolve_packages(&passing, month, &upgrades.iter().cloned().collect())?;
            if self.is_passing(&trial)? {
                passing = trial;
            } else if upgrades.len() > 1 {
                pending.push(upgrades.split_off(upgrades.len() / 2));
                pending.push(upgrades);
            } else {
                failing_upgrades.extend(upgrades);
            }
        }
        for upgrade in failing_upgrades {
            let failing = self.project.resolve_packages(&passing, month, &Values::from([upgrade.clone()]))?;
            let causes = self.prove_causes(&passing, &failing, &upgrade.0)?;
            // If upgrading everything gives the same error, that pair is the more natural one.
            let is_same_error = self.find_error(&failing)? == self.find_error(&target)?;
            let story = "A package upgrade fails among other upgrades. Applying only the others passes.";
            let bad = if is_same_error { &target } else { &failing };
            self.save_failure(good, bad, &causes, story)?;
        }
        Ok(passing)
    }

    /// Returns the packages that make `failing` fail. It differs from `passing` in `upgraded` and in what that requires.
    fn prove_causes(&mut self, passing: &Environment, failing: &Environment, upgraded: &str) -> Result<Vec<Cause>> {
        if self.is_passing(failing)? {
            return Ok(Vec::new());
        }
        let differs = |(name, version): &(&String, &String)| failing.packages.get(*name) != Some(version);
        let changes: Vec<_> = passing.packages.iter().filter(differs).collect();
        let is_only_upgrade =
            changes.iter().all(|(name, _)| *name == upgraded || !failing.packages.contains_key(*name));
        let mut causes = Vec::new();
        for (name, version) in changes {
            let mut reverted = failing.clone();
            reverted.packages.insert(name.clone(), version.clone());
            if (is_only_upgrade && name == upgraded) || self.is_passing(&reverted)? {
                causes.extend(Cause::name_package(name));
            }
        }
        Ok(causes)
    }

    /// Tries `passing` with a later interpreter. Returns the changed environment if it passes, otherwise `passing`.
    fn change_interpreter(&mut self, good: &Environment, passing: Environment) -> Result<Environment> {
        let later = INTERPRETERS.iter().skip_while(|(version, _)| *version != passing.toolchain).skip(1);
        let interpreter = self.rng.choice(Vec::from_iter(later)).map_or(passing.toolchain, |(version, _)| version);
        let changed = Environment { toolchain: interpreter, ..passing.clone() };
        if let Err(error) = self.project.install_packages(&changed) {
            println!("  Python {interpreter} is skipped: {error:#}");
            return Ok(passing);
        }
        self.apply_change(good, passing, changed, Cause::new("tool", "python"))
    }

    /// Tries `passing` with another variable. Returns the changed environment if it passes, otherwise `passing`.
    fn change_variable(&mut self, good: &Environment, passing: Environment) -> Result<Environment> {
        let (name, value) = VARIABLES[self.rng.usize(..VARIABLES.len())];
        let changed = Environment { variables: Values::from([(name.into(), value.into())]), ..passing.clone() };
        self.apply_change(good, passing, changed, Cause::new("env", name))
    }

    fn apply_change(
        &mut self,
        good: &Environment,
        passing: Environment,
        changed: Environment,
        cause: Cause,
    ) -> Result<Environment> {
        if self.is_passing(&changed)? {
            return Ok(changed);
        }
        self.save_failure(good, &changed, &[cause], "The upgraded packages pass without this change.")?;
        Ok(passing)
    }
}
