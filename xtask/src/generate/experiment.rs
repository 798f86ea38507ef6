//! Runs a project in given environments, injects bugs, and saves pairs of logs.

use super::environment::{Cause, Environment};
use super::language::Language;
use super::mutation::list_mutations;
use super::workspace::{CommandOutput, Workspace, summarize_log};
use anyhow::{Result, ensure};
use serde_json::json;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const MAX_MUTATION_TRIALS: usize = 5;
const MAX_LOG_BYTES: usize = 300_000;

/// A third-party project that can be installed and tested in an [`Environment`].
pub trait Project {
    const LANGUAGE: &Language;

    /// Returns the value of `harness` in `case.json`.
    fn get_harness(&self) -> &'static str;

    fn get_workspace(&self) -> &Workspace;

    /// Installs `environment` from scratch, and returns the log that a CI job would have.
    fn record_installation(&self, environment: &Environment) -> Result<String>;

    /// Installs `environment` for a trial whose installation log is not needed.
    fn install_packages(&self, environment: &Environment) -> Result<()> {
        self.record_installation(environment).map(drop)
    }

    /// Builds and tests the project in `environment`, which is the last one installed.
    fn run_tests(&self, environment: &Environment) -> Result<CommandOutput>;

    /// Returns the paths of all copies of each source file that is not a test.
    fn list_sources(&self) -> Result<Vec<Vec<PathBuf>>>;
}

pub struct Experiment<'a, P> {
    name: &'a str,
    pub project: P,
    output_directory: &'a Path,
    pub rng: fastrand::Rng,
    trials: BTreeMap<Environment, CommandOutput>,
    good_logs: BTreeMap<Environment, String>,
    /// The errors of the saved pairs. A second pair with one of them would add nothing.
    saved_errors: BTreeSet<String>,
}

impl<'a, P: Project> Experiment<'a, P> {
    /// Prepares the project with a generator that is seeded by `name`. Returns the environment in which it passes.
    pub fn start(
        name: &'a str,
        output_directory: &'a Path,
        prepare: impl FnOnce(&mut fastrand::Rng) -> Result<(P, Environment)>,
    ) -> Result<(Self, Environment)> {
        let seed = name.bytes().fold(0, |seed: u64, byte| seed.wrapping_mul(31).wrapping_add(byte.into()));
        let mut rng = fastrand::Rng::with_seed(seed);
        let (project, original) = prepare(&mut rng)?;
        let (trials, good_logs, saved_errors) = Default::default();
        let mut experiment = Experiment { name, project, output_directory, rng, trials, good_logs, saved_errors };
        let output = experiment.run_trial(&original)?;
        ensure!(output.exit_code == Some(0), "the original environment fails: {}", summarize_log(&output.log));
        Ok((experiment, original))
    }

    pub fn run_trial(&mut self, environment: &Environment) -> Result<&CommandOutput> {
        if !self.trials.contains_key(environment) {
            self.project.install_packages(environment)?;
            self.trials.insert(environment.clone(), self.project.run_tests(environment)?);
        }
        Ok(&self.trials[environment])
    }

    pub fn is_passing(&mut self, environment: &Environment) -> Result<bool> {
        Ok(self.run_trial(environment)?.exit_code == Some(0))
    }

    pub fn find_error(&mut self, environment: &Environment) -> Result<Option<String>> {
        Ok(P::LANGUAGE.find_error(self.run_trial(environment)?))
    }

    pub fn count_pairs(&self) -> usize {
        self.saved_errors.len()
    }

    /// Mutates the project's source until it fails in `passing` and in `control`, and saves that pair.
    pub fn inject_bug(
        &mut self,
        good: &Environment,
        passing: &Environment,
        control: Option<&Environment>,
    ) -> Result<()> {
        let good_log = self.record_good_log(good)?;
        let mut installation_log = self.project.record_installation(passing)?;
        let sources = self.project.list_sources()?;
        let texts: Vec<_> =
            sources.iter().map(|copies| fs_err::read_to_string(&copies[0]).unwrap_or_default()).collect();
        let mutations = list_mutations(P::LANGUAGE.mutations, &texts, &mut self.rng);
        for mutation in mutations.into_iter().take(MAX_MUTATION_TRIALS) {
            let copies = &sources[mutation.file_index];
            replace_files(copies, &(mutation.text + P::LANGUAGE.mutation_suffix))?;
            let output = self.project.run_tests(passing)?;
            let mut error = P::LANGUAGE.find_error(&output).filter(|error| !self.saved_errors.contains(error));
            // A bug that needs the changed environment to fail would have two causes.
            if let Some(control) = control.filter(|_| error.is_some()) {
                self.project.install_packages(control)?;
                if self.project.run_tests(control)?.exit_code == Some(0) {
                    error = None;
                    installation_log = self.project.record_installation(passing)?;
                }
            }
            replace_files(copies, &texts[mutation.file_index])?;
            if let Some(error) = error {
                let story =
                    format!("The upgraded environment passes until a bug is injected: {}.", mutation.description);
                return self.save_pair([good_log, installation_log + &output.log], &[], &error, &story);
            }
        }
        Ok(())
    }

    fn record_good_log(&mut self, good: &Environment) -> Result<String> {
        if !self.good_logs.contains_key(good) {
            let log = self.project.record_installation(good)? + &self.run_trial(good)?.log;
            self.good_logs.insert(good.clone(), log);
        }
        Ok(self.good_logs[good].clone())
    }

    /// Saves the pair if it has `causes`, and if a new installation of `bad` has an error that no saved pair has. That
    /// error must equal the error of an earlier trial of `bad`, if there was one.
    pub fn save_failure(&mut self, good: &Environment, bad: &Environment, causes: &[Cause], story: &str) -> Result<()> {
        let earlier_error = self.trials.get(bad).map(|output| P::LANGUAGE.find_error(output));
        let is_new = |error: &Option<String>| error.as_ref().is_some_and(|error| !self.saved_errors.contains(error));
        if causes.is_empty() || earlier_error.as_ref().is_some_and(|error| !is_new(error)) {
            return Ok(());
        }
        let good_log = self.record_good_log(good)?;
        let installation_log = self.project.record_installation(bad)?;
        let output = self.project.run_tests(bad)?;
        let error = P::LANGUAGE.find_error(&output);
        if earlier_error.is_some_and(|earlier_error| earlier_error != error) {
            println!("  an error did not repeat: {error:?}");
            return Ok(());
        }
        let Some(error) = error.filter(|error| !self.saved_errors.contains(error)) else { return Ok(()) };
        self.save_pair([good_log, installation_log + &output.log], causes, &error, story)
    }

    fn save_pair(&mut self, logs: [String; 2], causes: &[Cause], error: &str, story: &str) -> Result<()> {
        if logs.iter().any(|log| log.len() > MAX_LOG_BYTES) {
            println!("  a log exceeds {MAX_LOG_BYTES} bytes");
            return Ok(());
        }
        self.saved_errors.insert(error.into());
        let directory = self.output_directory.join(format!("{}-{}", self.name, self.saved_errors.len()));
        fs_err::create_dir_all(&directory)?;
        for (file_name, log) in ["good.log", "bad.log"].iter().zip(logs) {
            fs_err::write(directory.join(file_name), self.project.get_workspace().anonymize_log(&log, self.name))?;
        }
        let label = json!({
            "harness": self.project.get_harness(),
            "project": self.name,
            "outcome": if causes.is_empty() { "source" } else { "fails" },
            "cause": causes,
            "error": regex::escape(error),
            "truth": "experiment",
            "story": story,
        });
        println!("  saved {}", directory.display());
        Ok(fs_err::write(directory.join("case.json"), format!("{label:#}\n"))?)
    }
}

/// Replaces each file without writing to it, because it may be a hard link into a package cache.
fn replace_files(paths: &[PathBuf], text: &str) -> Result<()> {
    for path in paths {
        fs_err::remove_file(path)?;
        fs_err::write(path, text)?;
    }
    Ok(())
}
