//! Runs builds under sets of variations, and compares their artifacts.

use super::digest::{Digest, TIME_RESOLUTION_SECONDS, TimeWindow, compute_digest};
use super::environment::{Environment, VARIATIONS, ZONE_OFFSETS, select};
use super::workspace::{Workspace, compute_checkout_age};
use super::{VaryError, VaryOptions};
use crate::diff::diff;
use crate::model::{Manifest, Pair};
use crate::process::query::run_query;
use crate::process::{Runner, Termination};
use crate::variation::{Inspection, Variation, inspect_report};
use crate::workflow::read::Reader;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

/// One finished build.
pub struct Trial {
    /// Sorted.
    varied: Vec<Variation>,
    pub log: PathBuf,
    artifact_directory: PathBuf,
    /// How the build failed, if it did.
    pub failure: Option<String>,
    pub digests: BTreeMap<String, Digest>,
}

impl Trial {
    /// Returns one checksum of each artifact, with its name.
    pub fn get_checksums(&self, select_checksum: fn(&Digest) -> u128) -> Vec<(String, u128)> {
        self.digests.iter().map(|(name, digest)| (name.clone(), select_checksum(digest))).collect()
    }
}

pub struct TrialRunner<'a> {
    options: &'a VaryOptions<'a>,
    reader: &'a Reader,
    pub environment: Environment,
    pub workspace: Workspace,
    runner: Runner,
    window: TimeWindow,
    output_directory: PathBuf,
    pub has_diffoscope: bool,
    first_build_end: Option<Instant>,
    pub trials: Vec<Trial>,
    /// The index of the first successful trial, which has nothing varied.
    pub baseline: usize,
}

impl<'a> TrialRunner<'a> {
    /// `output_directory` must be a canonical path.
    pub fn new(options: &'a VaryOptions, reader: &'a Reader, output_directory: &Path) -> Result<Self, VaryError> {
        let mut globs = globset::GlobSetBuilder::new();
        for glob in options.artifact_globs {
            let glob = glob.trim_start_matches("./").trim_end_matches('/');
            globs.add(globset::GlobBuilder::new(glob).literal_separator(true).build()?);
        }
        let source = fs_err::canonicalize(options.source_directory)?;
        // The time of a fresh checkout would count as a time of this run, and varying it would seem to have no effect.
        let min_source_age = Duration::from_secs(2 * TIME_RESOLUTION_SECONDS as u64 + 1);
        std::thread::sleep(min_source_age.saturating_sub(compute_checkout_age(&source).unwrap_or(Duration::MAX)));
        let environment = Environment::probe(&output_directory.join("work"))?;
        let checkout_time = std::time::SystemTime::now() + Duration::from_secs(TIME_RESOLUTION_SECONDS as u64);
        Ok(TrialRunner {
            options,
            reader,
            workspace: Workspace::new(source, output_directory.join("work"), globs.build()?, checkout_time),
            runner: Runner::new(options.timeout)?.with_secrets(reader.create_secrets()),
            window: TimeWindow::new(environment.start_time, &ZONE_OFFSETS),
            environment,
            output_directory: output_directory.to_owned(),
            has_diffoscope: run_query(&["diffoscope", "--version"]).into_output().is_some(),
            first_build_end: None,
            trials: Vec::new(),
            baseline: 0,
        })
    }

    /// Builds with nothing varied, and without libfaketime if that fails: it breaks `time.sleep` in Python, for one.
    pub fn run_baseline(&mut self) -> Result<usize, VaryError> {
        let first = self.run_trial(&[])?;
        if self.trials[first].failure.is_some() && self.environment.disable_faketime() {
            self.first_build_end = None;
            self.baseline = self.run_trial(&[])?;
        }
        self.require_success(self.baseline).map(|_| self.baseline)
    }

    /// Returns the index of the trial with exactly `varied`, and runs it if there is none.
    pub fn get_or_run(&mut self, varied: &[Variation]) -> Result<usize, VaryError> {
        let is_same = |trial: &Trial| {
            trial.varied.len() == varied.len() && varied.iter().all(|variation| trial.varied.contains(variation))
        };
        let index = (self.baseline..self.trials.len()).find(|index| is_same(&self.trials[*index]));
        index.map_or_else(|| self.run_trial(varied), Ok)
    }

    /// Fails unless the trial at `index` succeeded.
    pub fn require_success(&self, index: usize) -> Result<&Trial, VaryError> {
        let trial = &self.trials[index];
        match &trial.failure {
            Some(failure) => {
                Err(VaryError::BuildFailed { number: index + 1, failure: failure.clone(), log: trial.log.clone() })
            }
            None => Ok(trial),
        }
    }

    /// Runs a build, and returns its index.
    pub fn run_trial(&mut self, varied: &[Variation]) -> Result<usize, VaryError> {
        let number = self.trials.len() + 1;
        (self.options.report_progress)(number, varied);
        // Every later build must have other modification times than the first.
        if let Some(end) = self.first_build_end {
            std::thread::sleep(Duration::from_secs(TIME_RESOLUTION_SECONDS as u64).saturating_sub(end.elapsed()));
        }
        let log = self.output_directory.join(format!("build-{number}.log"));
        let artifact_directory = self.output_directory.join(format!("artifacts-{number}"));
        let directory = self.workspace.create_build_directory(varied)?;
        let command = self.environment.create_command(self.options.command, &directory.path, varied);
        let mut failure = match self.runner.run(command, Some(Environment::get_umask(varied)), &log, &mut io::sink())? {
            Termination::Interrupted => return Err(VaryError::Interrupted),
            Termination::TimedOut => Some(format!("timed out after {:?}", self.options.timeout)),
            Termination::Exited(status) => (!status.success()).then(|| format!("failed with {status}")),
        };
        self.first_build_end.get_or_insert_with(Instant::now);
        let mut digests = BTreeMap::new();
        for (name, path) in directory.collect_artifacts(&artifact_directory)? {
            digests.insert(name, compute_digest(&path, &self.window)?);
        }
        if digests.is_empty() {
            failure.get_or_insert_with(|| {
                format!("wrote no file that matches {}", self.options.artifact_globs.join(" or "))
            });
        }
        log::debug!("build {number} with {varied:?}: failure {failure:?}, {digests:x?}");
        let mut varied = varied.to_vec();
        varied.sort_unstable();
        self.trials.push(Trial { varied, log, artifact_directory, failure, digests });
        Ok(number - 1)
    }

    pub fn format_values(&self, variation: Variation) -> Pair<String> {
        self.environment.format_values(variation, self.workspace.get_build_paths().as_ref().map(PathBuf::as_path))
    }

    /// Creates a manifest with the values that the trial at `index` was given, and the commands that its log shows.
    pub fn create_manifest(&self, index: usize) -> Result<Manifest, VaryError> {
        let trial = &self.trials[index];
        let mut text = String::from("\nenvdiff.capture 1\n");
        for variation in VARIATIONS.into_iter().filter(|variation| *variation != Variation::LinkOrder) {
            let value = select(self.format_values(variation), variation, &trial.varied);
            text += &format!("envdiff.system {variation}={}\n", shlex::try_quote(&value).unwrap_or_default());
        }
        let mut manifest = self.reader.read_from("variations", text.as_bytes())?;
        // The appended values make a log readable even if it is empty or has nothing else that is recognized.
        let log = io::Read::chain(fs_err::File::open(&trial.log)?, text.as_bytes());
        manifest.output_commands = self.reader.read_from("log", log).map(|log| log.output_commands).unwrap_or_default();
        Ok(manifest)
    }

    /// Runs diffoscope on the artifacts of two trials. Returns an empty inspection if it is missing or fails.
    pub fn inspect_artifacts(&self, indexes: Pair<usize>) -> Result<Inspection, VaryError> {
        if !self.has_diffoscope {
            return Ok(Inspection::default());
        }
        let report = self.output_directory.join(format!("diffoscope-{}-{}.txt", indexes.good + 1, indexes.bad + 1));
        let mut command = Command::new("diffoscope");
        command.args(["--exclude-directory-metadata=yes", "--text"]).arg(&report);
        command.args(indexes.map(|index| &self.trials[index].artifact_directory).into_array());
        match self.runner.run(command, None, &report.with_extension("log"), &mut io::sink())? {
            Termination::Interrupted => return Err(VaryError::Interrupted),
            Termination::Exited(status) if status.code() == Some(1) && report.exists() => {}
            termination => {
                log::warn!("diffoscope ended with {termination:?}; see {}", report.with_extension("log").display());
                return Ok(Inspection::default());
            }
        }
        let manifests = Pair::new(self.create_manifest(indexes.good)?, self.create_manifest(indexes.bad)?);
        let secrets = self.reader.create_secrets();
        let mut inspection =
            inspect_report(fs_err::File::open(report)?, manifests.as_ref(), &diff(manifests.as_ref()), &secrets)?;
        // The build could have copied any of its variables into an artifact.
        if std::env::vars_os().any(|(name, _)| secrets.is_secret_name(&name.to_string_lossy())) {
            inspection.unexplained.iter_mut().for_each(|file| (file.good, file.bad) = (None, None));
        }
        Ok(inspection)
    }
}
