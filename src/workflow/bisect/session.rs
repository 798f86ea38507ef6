//! Runs trials and records them in the journal.

use super::journal::{Journal, Purpose, TrialKey};
use super::plan::Plan;
use super::resolver::{InstallResult, Resolver};
use super::search::{Adjustment, ChangeSet, Oracle};
use super::{Bisector, Event, Trial};
use crate::installer::{InstallRequest, TrialEnvironment};
use crate::process::Termination;
use crate::workflow::judge::{BuildRun, ExpectedFailure, JudgeResult, Ruling, repeat_build};
use std::hash::{Hash, Hasher};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::Command;

/// A bisection in progress.
pub struct Session<'b, 'm> {
    pub options: Bisector<'b>,
    pub plan: &'b Plan<'m>,
    pub journal: Journal,
    /// `None` if the user's command installs the packages.
    pub resolver: Option<Resolver>,
}

impl<'b, 'm> Session<'b, 'm> {
    pub fn start(options: Bisector<'b>, plan: &'b Plan<'m>) -> io::Result<Self> {
        let environment = plan.installer.map(|installer| TrialEnvironment::create(installer, plan.manifests.good));
        let resolver = environment.transpose()?.map(Resolver::new);
        let journal = Journal::open(options.trials_directory, compute_fingerprint(&options, plan)?, options.restart)?;
        if !journal.trials.is_empty() {
            (options.on_event)(Event::Resumed { trial_count: journal.trials.len() });
        }
        Ok(Session { options, plan, journal, resolver })
    }

    pub fn has_tested(&self, set: &ChangeSet) -> bool {
        self.journal.find_trial(&TrialKey { bad_set: set.clone(), purpose: Purpose::Search }).is_some()
    }

    /// Runs the build with the switches in `set` on their bad side, unless the journal has that trial.
    pub fn run_set(&mut self, set: &ChangeSet, purpose: Purpose, remaining_count: usize) -> io::Result<Trial> {
        self.run_trial(TrialKey { bad_set: set.clone(), purpose }, self.create_request(set), remaining_count)
    }

    /// Installs `request` and runs the build, unless the journal has the trial `key`.
    pub fn run_trial(&mut self, key: TrialKey, request: InstallRequest, remaining_count: usize) -> io::Result<Trial> {
        if let Some(trial) = self.journal.find_trial(&key) {
            return Ok(trial.clone());
        }
        let number = self.journal.trials.len() + 1;
        let changed: Vec<String> =
            key.bad_set.iter().map(|index| self.plan.switches[*index].changes[0].name.clone()).collect();
        let version = match &key.purpose {
            Purpose::Version { name, version } => Some(format!("{name} {version}")),
            Purpose::Search | Purpose::Confirmation => None,
        };
        (self.options.on_event)(Event::TrialStarted {
            number,
            changed: &changed,
            version: version.as_deref(),
            switch_count: self.plan.switches.len(),
            remaining_count,
        });
        let files_directory = self.journal.directory.join(format!("trial-{number:02}"));
        let log_path = files_directory.with_extension("log");
        self.plan.create_trial_settings(&key.bad_set).write_files(&files_directory)?;
        // The first trial with a bad change is the one with all of them.
        let is_bad_endpoint = !key.bad_set.is_empty() && self.journal.expected.is_none();
        let installation = self.install(request)?;
        let ruling = repeat_build(self.options.repeat_count, || {
            let termination = match installation {
                InstallResult::Installed => self.run_command(&key.bad_set, &files_directory, &log_path)?,
                InstallResult::Failed(termination) => {
                    fs_err::copy(self.get_install_log_path(), &log_path).map(|_| termination)?
                }
                InstallResult::Conflict(_) => {
                    fs_err::copy(self.get_install_log_path(), &log_path)?;
                    return Ok(Ruling::new(JudgeResult::Skip, "its packages could not be resolved"));
                }
            };
            let run = BuildRun::read(termination, &log_path, self.options.reader)?;
            if is_bad_endpoint {
                self.journal.expected = Some(self.select_expected_failure(&run)?);
            }
            run.classify(
                self.journal
                    .expected
                    .as_ref()
                    .filter(|_| !key.bad_set.is_empty())
                    .unwrap_or(&self.get_baseline_failure()),
            )
        })?;
        let trial = Trial { changed, version, ruling, log: log_path.to_string_lossy().into_owned() };
        self.journal.trials.push((key, trial.clone()));
        self.journal.save()?;
        (self.options.on_event)(Event::TrialFinished(&trial));
        Ok(trial)
    }

    fn run_command(&mut self, set: &ChangeSet, files_directory: &Path, log_path: &Path) -> io::Result<Termination> {
        let settings = self.plan.create_trial_settings(set);
        let mut command = Command::new(&self.options.command[0]);
        command.args(&self.options.command[1..]);
        for (name, value) in &settings.variables {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        command.env("ENVDIFF_TRIAL", std::path::absolute(files_directory)?);
        self.resolver.iter().try_for_each(|resolver| resolver.environment.activate(&mut command))?;
        match self.options.runner.run(command, settings.umask, log_path, self.options.echo)? {
            Termination::Interrupted => Err(ErrorKind::Interrupted.into()),
            termination => Ok(termination),
        }
    }

    /// The baseline may fail other tests, as long as the test that failed in the bad log passes.
    fn get_baseline_failure(&self) -> ExpectedFailure {
        let has_test = |expected: &ExpectedFailure| matches!(expected, ExpectedFailure::Error { test: Some(_), .. });
        self.options.expected.clone().filter(has_test).unwrap_or(ExpectedFailure::Any)
    }

    /// A test script need not print the bad log's error, but a different recognized error is a different bug.
    fn select_expected_failure(&self, bad_endpoint: &BuildRun) -> io::Result<ExpectedFailure> {
        Ok(match (&self.options.expected, bad_endpoint.get_specific_error()) {
            _ if bad_endpoint.termination == Termination::TimedOut && self.options.may_time_out => {
                ExpectedFailure::Timeout
            }
            (Some(expected), error)
                if error.is_some() || bad_endpoint.classify(expected)?.result == JudgeResult::Bad =>
            {
                expected.clone()
            }
            (None, Some(error)) => ExpectedFailure::from_error(error),
            _ => ExpectedFailure::Unrecognized,
        })
    }
}

impl Oracle for Session<'_, '_> {
    type Error = io::Error;

    fn make_valid(&mut self, set: ChangeSet, adjustment: Adjustment) -> io::Result<Option<ChangeSet>> {
        self.resolve_conflicts(set, adjustment)
    }

    fn test(&mut self, set: &ChangeSet, remaining_count: usize) -> io::Result<JudgeResult> {
        Ok(self.run_set(set, Purpose::Search, remaining_count)?.ruling.result)
    }
}

/// Hashes everything that determines the trials. The command is masked, so the stored hash cannot confirm a secret.
fn compute_fingerprint(options: &Bisector, plan: &Plan) -> io::Result<u64> {
    let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
    options.runner.mask(options.command.join(" ".as_ref()).as_encoded_bytes())?.hash(&mut hasher);
    (&options.expected, options.repeat_count, plan.installer).hash(&mut hasher);
    plan.switches.iter().for_each(|switch| switch.changes[0].name.hash(&mut hasher));
    plan.create_trial_settings(&ChangeSet::new()).hash(&mut hasher);
    plan.create_trial_settings(&(0..plan.switches.len()).collect()).hash(&mut hasher);
    Ok(hasher.finish())
}
