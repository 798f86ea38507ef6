//! Downloads the release of one case, and runs its test with chosen dependency versions.

use super::Case;
use super::ddmin::Outcome;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// The version of each package.
pub type Versions = BTreeMap<String, String>;

pub struct Project<'c> {
    case: &'c Case,
    /// The case's absolute directory. Commands run in its subdirectory `source`.
    directory: PathBuf,
}

impl<'c> Project<'c> {
    /// Unpacks the source distribution of `case.release` under `work_directory/name`, unless it is already there.
    pub fn fetch(case: &'c Case, work_directory: &Path, name: &str) -> Result<Self> {
        let project = Project { case, directory: std::path::absolute(work_directory.join(name))? };
        if !project.directory.join("source/PKG-INFO").exists() {
            fs_err::create_dir_all(project.directory.join("source"))?;
            let lock: toml::Value = toml::from_str(&project.compile(&[], &["--no-deps", "--format=pylock.toml"])?)?;
            let url = lock.get("packages").and_then(|packages| packages.get(0)?.get("sdist")?.get("url")?.as_str());
            let url = url.with_context(|| format!("{} has no source distribution", case.release))?;
            project.read_output(&["curl", "--fail", "--location", "--output", "../source.tar.gz", url])?;
            project.read_output(&["tar", "-xf", "../source.tar.gz", "--strip-components=1", "--no-same-owner"])?;
        }
        Ok(project)
    }

    /// Returns the dependencies as of `date`, without the release itself.
    pub fn resolve_versions(&self, date: &str) -> Result<Versions> {
        let name = self.case.release.split(['[', '=']).next().unwrap_or_default();
        let requirements = self.case.requirements.iter().map(String::as_str).chain(["pytest", "setuptools"]);
        let options = ["--exclude-newer", date, "--no-emit-package", name, "--only-binary=:all:", "--no-annotate"];
        let output = self.compile(&Vec::from_iter(requirements), &options)?;
        let pins = output.lines().filter_map(|line| line.split_once("=="));
        Ok(pins.map(|(name, version)| (name.into(), version.into())).collect())
    }

    /// Resolves the release together with `requirements`.
    fn compile(&self, requirements: &[&str], options: &[&str]) -> Result<String> {
        fs_err::write(
            self.directory.join("requirements.in"),
            [&[&*self.case.release], requirements].concat().join("\n"),
        )?;
        fs_err::write(self.directory.join("constraints.in"), self.case.constraints.join("\n"))?;
        let command = ["uv", "pip", "compile", "../requirements.in", "-c", "../constraints.in", "--no-header"];
        self.read_output(&[&command, &["--python", &self.case.python][..], options].concat())
    }

    /// Installs `versions` and runs the test, unless an earlier run did. Returns the outcome and the path of the log.
    ///
    /// An endpoint gets a new environment, so that its log lists every package. Other trials reuse it, and uv's cache.
    pub fn run_trial(
        &self,
        versions: &Versions,
        constraints: &Versions,
        is_endpoint: bool,
    ) -> Result<(Outcome, PathBuf)> {
        let mut hasher = DefaultHasher::new();
        (versions, &self.case.pytest).hash(&mut hasher);
        let get_log_path = |outcome: Outcome| self.directory.join(format!("{:016x}-{outcome:?}.log", hasher.finish()));
        let outcomes = [Outcome::Passed, Outcome::Failed, Outcome::Unresolved];
        if let Some(outcome) = outcomes.into_iter().find(|outcome| get_log_path(*outcome).exists()) {
            return Ok((outcome, get_log_path(outcome)));
        }
        let constraints = constraints.iter().filter(|(name, _)| !versions.contains_key(*name));
        let format_pin = |(name, version)| format!("{name}=={version}\n");
        fs_err::write(self.directory.join("requirements.txt"), String::from_iter(versions.iter().map(format_pin)))?;
        fs_err::write(self.directory.join("constraints.txt"), String::from_iter(constraints.map(format_pin)))?;
        let log_path = self.directory.join("current.log");
        let log = std::fs::File::create(&log_path)?;
        let run_step = |words: &[&str]| {
            let mut command = self.create_command(words)?;
            command.env("UV_OFFLINE", (!is_endpoint).to_string()).stdout(log.try_clone()?).stderr(log.try_clone()?);
            anyhow::Ok(command.status()?.success())
        };
        let require_step = |words: &[&str]| {
            ensure!(run_step(words)?, "`{}` failed; log: {}", words.join(" "), log_path.display());
            Ok(())
        };
        if is_endpoint {
            require_step(&["uv", "venv", "--clear", "--no-project", "--python", &self.case.python])?;
        }
        let install = ["uv", "pip", "install", "--exact", "-r", "../requirements.txt", "-c", "../constraints.txt"];
        let outcome = if run_step(&install)? {
            require_step(&["uv", "pip", "install", "--no-deps", &self.case.release])?;
            if run_step(&self.get_test_command())? { Outcome::Passed } else { Outcome::Failed }
        } else {
            let output = fs_err::read_to_string(&log_path)?;
            let is_conflict = output.contains("No solution found") && !output.contains("network was disabled");
            ensure!(is_conflict, "the installation failed; log: {}", log_path.display());
            Outcome::Unresolved
        };
        fs_err::rename(&log_path, get_log_path(outcome))?;
        Ok((outcome, get_log_path(outcome)))
    }

    /// Runs `envdiff bisect` on the good and bad `logs`, and returns its JSON report.
    pub fn run_bisect(&self, binary: &Path, logs: [&Path; 2]) -> Result<String> {
        let progress_path = self.directory.join("bisect.log");
        let options = ["bisect", "--installer=uv", "--yes", "--restart", "--trials=../trials", "--format=json"];
        let mut command = self.create_command(&[&[&*binary.to_string_lossy()], &options[..]].concat())?;
        command.args(logs).arg("--").args(self.get_test_command());
        let output = command.stderr(std::fs::File::create(&progress_path)?).output()?;
        ensure!(
            output.status.code() == Some(1),
            "envdiff ended with {}; log: {}",
            output.status,
            progress_path.display()
        );
        fs_err::write(self.directory.join("bisect.json"), &output.stdout)?;
        Ok(String::from_utf8(output.stdout)?)
    }

    fn get_test_command(&self) -> Vec<&str> {
        let command = ["python", "-m", "pytest", "-x", "--override-ini=addopts="];
        command.into_iter().chain(self.case.pytest.iter().map(String::as_str)).collect()
    }

    fn create_command(&self, words: &[&str]) -> Result<Command> {
        let source = self.directory.join("source");
        let path = std::env::var_os("PATH").unwrap_or_default();
        let directories = std::iter::once(source.join(".venv/bin")).chain(std::env::split_paths(&path));
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(&source).stdin(Stdio::null());
        command.env("PATH", std::env::join_paths(directories)?).env_remove("VIRTUAL_ENV");
        // Without this, each trial would compile the modules of its new virtual environment again.
        command.env("PYTHONPYCACHEPREFIX", self.directory.with_file_name("bytecode"));
        command.env_remove("PYTHONDONTWRITEBYTECODE");
        // Otherwise envdiff would read the lock files of the repository that contains the work directory.
        command.env("GIT_CEILING_DIRECTORIES", &self.directory);
        Ok(command)
    }

    fn read_output(&self, words: &[&str]) -> Result<String> {
        let output = self.create_command(words)?.output().with_context(|| format!("cannot run {}", words[0]))?;
        ensure!(output.status.success(), "`{}` failed: {}", words.join(" "), String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stdout)?)
    }
}
