//! Finds the changes that break a build by running it with subsets of them applied.

mod journal;
mod plan;
mod resolver;
mod search;
mod session;
mod versions;

pub use crate::ecosystem::revert::Installer;
pub use crate::installer::SUPPORTED_INSTALLERS;
pub use plan::{InstallMode, Plan};

use super::compare::{Comparer, Report};
use super::judge::{ExpectedFailure, JudgeResult, Ruling};
use super::read::Reader;
use super::repository::read_lock_files;
use crate::ecosystem::revert::{InstallerChoice, PinScript, Setting, SettingError, UnappliedChange};
use crate::input::FetchError;
use crate::input::git::Repository;
use crate::model::{Change, Manifest, Pair, Status};
use crate::process::Runner;
use journal::Purpose;
use schemars::JsonSchema;
use search::{Cause, ChangeSet, find_cause, test_without};
use serde::{Deserialize, Serialize};
use session::Session;
use std::ffi::OsString;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

/// The result of a bisection.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Bisection {
    /// The changes that break the build. Those with the same `cause` break it only together.
    pub culprits: Vec<Culprit>,
    /// The number of trials, including the version search and those before an interruption.
    pub trials: usize,
    /// Whether each culprit was shown to be necessary. Skipped trials can leave that open.
    pub minimal: bool,
    /// Whether repeated runs of one trial had different results.
    pub flaky: bool,
    /// The result of the bad build with only the culprits reverted.
    pub without_culprits: Option<JudgeResult>,
    /// Shell lines that pin the culprits, if envdiff installed the packages.
    pub pin: Vec<String>,
    /// The changes that no trial could apply.
    pub not_applied: Vec<UnappliedChange>,
    /// Every trial, in order.
    pub runs: Vec<Trial>,
}

/// A change that breaks the build.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Culprit {
    /// The change.
    #[serde(flatten)]
    pub change: Change,
    /// The number of the independent cause that it belongs to, counted from 1.
    pub cause: usize,
    /// The release at which it starts to break the build.
    #[serde(flatten)]
    pub versions: VersionBoundary,
    /// Changes without which it could not be installed or tested.
    pub moves_with: Vec<Change>,
}

/// The result of the search over a package's releases.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct VersionBoundary {
    /// The first release, going from the good version to the bad one, that was observed to fail.
    pub first_bad_version: Option<String>,
    /// The last release that was observed to pass.
    pub last_good_version: Option<String>,
    /// The releases between those two, which could not be tested.
    pub skipped_versions: Vec<String>,
}

/// The runs of the build with one subset of the changes.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Trial {
    /// The names of the changes that were at their bad values.
    pub changed: Vec<String>,
    /// In the version search, the package and the version that replaced its bad one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    /// The result.
    #[serde(flatten)]
    pub ruling: Ruling,
    /// The path of the build's output.
    pub log: String,
}

/// Why a bisection has no result.
#[derive(Debug, thiserror::Error)]
pub enum BisectError {
    #[error("baseline trial (every change at its good value) must pass, but {}; log: {}", .0.ruling.reason, .0.log)]
    BaselineFailed(Trial),
    #[error(
        "the build passes with every change at its bad value; log: {}\n\
         hint: the cause may be the source or a change that cannot be applied. Check that the command builds from \
         scratch, and that it uses the trial's packages", .0.log
    )]
    NotReproduced(Trial),
    #[error(
        "the trial with every change at its bad value must fail as the bad build did, but {}; log: {}\n\
         hint: --any-error counts every failure as bad", .0.ruling.reason, .0.log
    )]
    DifferentFailure(Trial),
    #[error(
        "the command is not deterministic: a trial that failed was run again, and {}; log: {}\n\
         hint: use --repeat N to run each trial up to N times", .0.ruling.reason, .0.log
    )]
    Flaky(Trial),
    #[error("the installer cannot resolve the packages of the {side} build; log: {}", log.display())]
    Unresolvable { side: &'static str, log: PathBuf },
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A progress notification.
pub enum Event<'e> {
    Resumed {
        trial_count: usize,
    },
    TrialStarted {
        number: usize,
        changed: &'e [String],
        version: Option<&'e str>,
        switch_count: usize,
        remaining_count: usize,
    },
    TrialFinished(&'e Trial),
    /// The logged version of this package cannot be installed.
    Unpinned(&'e str),
    VersionsUnavailable {
        name: &'e str,
        error: &'e io::Error,
    },
}

/// The options of a bisection.
pub struct Bisector<'b> {
    /// The program and its arguments.
    pub command: &'b [OsString],
    /// `None` if the bad input shows no error.
    pub expected: Option<ExpectedFailure>,
    /// Whether the bad build may have been killed by a timeout.
    pub may_time_out: bool,
    pub repeat_count: NonZeroUsize,
    pub trials_directory: &'b Path,
    pub restart: bool,
    pub runner: Runner,
    pub reader: &'b Reader,
    pub comparer: &'b Comparer,
    /// Receives the output of the builds.
    pub echo: &'b mut dyn Write,
    pub on_event: &'b dyn Fn(Event),
}

/// Reads the lock files at `good_revision` and in the working tree of the current repository.
pub fn read_revisions(good_revision: &str, reader: &Reader) -> Result<Pair<Manifest>, FetchError> {
    let repository = Repository::open(Path::new("."))?;
    Ok(Pair::new(
        read_lock_files(reader, &repository, Some(good_revision))?,
        read_lock_files(reader, &repository, None)?,
    ))
}

impl<'b> Bisector<'b> {
    /// `plan` must have a switch. Fails with `io::ErrorKind::Interrupted` on a termination signal.
    pub fn run(self, plan: &'b Plan, report: &Report) -> Result<Bisection, BisectError> {
        let mut session = Session::start(self, plan)?;
        let result = session.find_culprits(report);
        if !matches!(result, Err(BisectError::Io(_))) {
            session.journal.close()?;
        }
        let runs: Vec<Trial> = session.journal.trials.into_iter().map(|(_, trial)| trial).collect();
        Ok(Bisection { trials: runs.len(), flaky: runs.iter().any(|trial| trial.ruling.flaky), runs, ..result? })
    }
}

impl Session<'_, '_> {
    fn find_culprits(&mut self, report: &Report) -> Result<Bisection, BisectError> {
        let (all_switches, endpoints) = self.check_endpoints()?;
        let (order, mut suspect_count) = match report.failure {
            Some(_) => self.plan.rank_switches(report),
            None => self.plan.rank_switches(&self.compare_with_output(endpoints)),
        };
        let mut bisection =
            Bisection { minimal: true, not_applied: self.list_not_applied(&all_switches), ..Bisection::default() };
        let mut remaining = all_switches.clone();
        for cause_number in 1.. {
            let candidates: Vec<usize> = order.iter().copied().filter(|index| remaining.contains(index)).collect();
            let cause = find_cause(self, &candidates, std::mem::replace(&mut suspect_count, 1))?;
            let culprit_set = match self.resolver {
                Some(_) => cause.necessary_parts.iter().flatten().copied().collect(),
                None => cause.failing_set.clone(),
            };
            let (rest, result) = test_without(self, &remaining, &culprit_set, 0)?;
            // A predicted failure whose complement does not fail is already confirmed by two independent trials.
            if !cause.was_predicted || result == JudgeResult::Bad {
                let trial = self.run_set(&cause.failing_set, Purpose::Confirmation, 0)?;
                if trial.ruling.result != JudgeResult::Bad {
                    return Err(BisectError::Flaky(trial));
                }
            }
            bisection.culprits.extend(self.create_culprits(&cause, cause_number, &order)?);
            bisection.minimal &= cause.is_minimal;
            bisection.without_culprits = Some(result);
            let has_next_cause = result == JudgeResult::Bad && self.resolver.is_some() && rest != remaining;
            remaining = rest;
            if !has_next_cause {
                break;
            }
        }
        bisection.pin = self.format_pin(&(&all_switches - &remaining), &bisection.culprits);
        Ok(bisection)
    }

    /// Checks that no change passes and every change fails. Returns the usable switches and the two trials.
    fn check_endpoints(&mut self) -> Result<(ChangeSet, Pair<Trial>), BisectError> {
        self.install_endpoint(&ChangeSet::new())?;
        let good = self.run_set(&ChangeSet::new(), Purpose::Search, 3)?;
        if good.ruling.result != JudgeResult::Good {
            return Err(BisectError::BaselineFailed(good));
        }
        let mut switches: ChangeSet = (0..self.plan.switches.len()).collect();
        self.install_endpoint(&switches)?;
        if let Some(resolver) = &self.resolver {
            switches.retain(|index| {
                self.plan.switches[*index].get_package_name().is_none_or(|name| !resolver.unpinned.contains(&name))
            });
        }
        let bad = self.run_set(&switches, Purpose::Search, 2)?;
        match bad.ruling.result {
            JudgeResult::Good => Err(BisectError::NotReproduced(bad)),
            JudgeResult::Skip => Err(BisectError::DifferentFailure(bad)),
            JudgeResult::Bad => Ok((switches, Pair::new(good, bad))),
        }
    }

    /// Ranks the changes by the output of the `endpoints`, for inputs that show no error, such as lock files.
    fn compare_with_output(&self, endpoints: Pair<Trial>) -> Report {
        let merge = |input: &Manifest, trial: &Trial, status| {
            let output = self.options.reader.read(&trial.log).unwrap_or_default();
            Manifest { status, facts: input.facts.clone(), coverage: input.coverage.clone(), ..output }
        };
        let good = merge(self.plan.manifests.good, &endpoints.good, Status::Success);
        let bad = merge(self.plan.manifests.bad, &endpoints.bad, Status::Failure);
        self.options.comparer.compare(Pair::new(&good, &bad))
    }

    fn list_not_applied(&self, usable: &ChangeSet) -> Vec<UnappliedChange> {
        let unusable = self.plan.switches.iter().enumerate().filter(|(index, _)| !usable.contains(index));
        let unusable = unusable.map(|(_, switch)| SettingError::Uninstallable.attach_to(switch.changes[0]));
        self.plan.not_applied.iter().cloned().chain(unusable).collect()
    }

    /// Without a resolver, every change in the failing set is a culprit. With one, each necessary part has one.
    fn create_culprits(&mut self, cause: &Cause, cause_number: usize, order: &[usize]) -> io::Result<Vec<Culprit>> {
        let switches = &self.plan.switches;
        let create_culprit = |change: &Change, versions, moves_with| Culprit {
            change: change.clone(),
            cause: cause_number,
            versions,
            moves_with,
        };
        if self.resolver.is_none() {
            let changes = cause.failing_set.iter().flat_map(|index| &switches[*index].changes);
            return Ok(changes.map(|change| create_culprit(change, VersionBoundary::default(), Vec::new())).collect());
        }
        let required = cause.necessary_parts.iter().fold(cause.failing_set.clone(), |rest, part| &rest - part);
        let mut culprits = Vec::new();
        for part in &cause.necessary_parts {
            let mut changes: Vec<&Change> =
                order.iter().filter(|index| part.contains(index)).map(|index| switches[*index].changes[0]).collect();
            // `pydantic` represents `pydantic-core`. Otherwise the most probable change represents the part.
            let stem_index =
                changes.iter().position(|stem| changes[0].name.starts_with(&stem.name) && stem.name != changes[0].name);
            let change = changes.remove(stem_index.unwrap_or(0));
            let moves_with =
                changes.into_iter().chain(required.iter().map(|index| switches[*index].changes[0])).cloned().collect();
            culprits.push(create_culprit(change, self.find_version_boundary(change, &cause.failing_set)?, moves_with));
        }
        Ok(culprits)
    }

    /// Formats the commands that revert the switches in `reverted`. If those are only the culprits, each is pinned to
    /// its last good version. Otherwise only the good versions are known to be compatible with each other.
    fn format_pin(&self, reverted: &ChangeSet, culprits: &[Culprit]) -> Vec<String> {
        let Some(installer) = self.plan.installer else { return Vec::new() };
        let switches = reverted.iter().map(|index| &self.plan.switches[*index]);
        let last_good_facts: Vec<_> = (switches.clone())
            .map(|switch| {
                let culprit = culprits
                    .iter()
                    .find(|culprit| culprit.change == *switch.changes[0] && reverted.len() == culprits.len())?;
                let mut fact = switch.settings.good[0].get_installed_package()?.fact.clone();
                fact.value = culprit.versions.last_good_version.clone().filter(|version| *version != fact.value)?;
                fact.details_mut().build = None;
                Some(fact)
            })
            .collect();
        let settings = switches.zip(&last_good_facts).map(|(switch, fact)| match (switch.settings.good[0], fact) {
            (Setting::Install(package), Some(fact)) => Setting::Install(package.with_fact(fact)),
            (setting, _) => setting,
        });
        let installers = InstallerChoice { manifest: self.plan.manifests.bad, preferred: Some(installer) };
        PinScript {
            settings: settings.collect(),
            tool_commands: Default::default(),
            constraints: Vec::new(),
            installers,
        }
        .format()
    }
}
