//! Installs a chosen set of package versions into a scratch copy of a project.

mod cargo;
mod conda;
mod node;
mod python;
mod workspace;

use crate::ecosystem::revert::Installer;
use crate::model::{Ecosystem, Fact, Kind, Manifest, Pair};
use crate::process::query::{QueryResult, run_query};
use crate::process::{Runner, Termination};
use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// The installers that can prepare a trial, in order of preference.
pub const SUPPORTED_INSTALLERS: [Installer; 8] = {
    use Installer::*;
    [Uv, Pip, Npm, Pnpm, Cargo, Micromamba, Mamba, Conda]
};

/// The packages of one trial. Every fact has been validated by `Package::new`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct InstallRequest {
    /// Versions that must be installed.
    pub requirements: Vec<Fact>,
    /// Versions to use if a package is needed and no requirement satisfies that need.
    pub preferences: Vec<Fact>,
}

/// The result of `TrialEnvironment::install`.
#[derive(Clone, Debug)]
pub enum InstallOutcome {
    Installed,
    /// The resolver rejected the request. The text names the packages involved.
    Conflict(String),
    /// The request was resolved, but building or installing it failed.
    Failed(Termination),
}

/// The operations that differ between installers. `project` is the scratch copy.
trait Backend {
    /// Writes the files for `request`, and returns the commands that install it.
    fn prepare_install(&self, project: &Path, request: &InstallRequest) -> io::Result<Vec<Command>>;

    /// Returns the part of an installer's `output` that explains why resolution failed.
    fn find_conflict<'o>(&self, output: &'o str) -> Option<&'o str>;

    /// Returns releases of `name` in any order, including all that are strictly inside `range` and not yanked.
    fn list_versions(&self, query: &Query, name: &str, range: VersionRange) -> io::Result<Vec<String>>;

    /// Sets the variables that make `command` use the installed packages. Returns the directory to prepend to `PATH`.
    fn activate(&self, project: &Path, command: &mut Command) -> Option<PathBuf>;
}

/// An open interval of versions.
#[derive(Clone, Copy)]
pub struct VersionRange<'a> {
    pub lower: &'a str,
    pub upper: &'a str,
}

/// A scratch copy of the working directory with its own packages. It is deleted on drop.
pub struct TrialEnvironment {
    installer: Installer,
    backend: Box<dyn Backend>,
    project: PathBuf,
    _directory: TempDir,
}

/// Selects the installer for `ecosystem` from the lock file in the working directory, or else from the logs.
pub fn select_installer(ecosystem: Ecosystem, manifests: Pair<&Manifest>) -> Option<Installer> {
    let from_lock_file = Installer::find_by_lock_file(ecosystem, |name| Path::new(name).exists());
    let shown = from_lock_file.or_else(|| Installer::detect(ecosystem, manifests.bad));
    // The installers of one ecosystem read the same registries, so any that is available can replace a missing one.
    let candidates =
        shown.into_iter().chain(SUPPORTED_INSTALLERS).filter(|installer| installer.get_ecosystem() == ecosystem);
    let is_available = |installer: &Installer| {
        !matches!(run_query(&[installer.get_program(), "--version"]), QueryResult::NotInstalled)
    };
    let supported: Vec<Installer> = candidates.filter(|installer| SUPPORTED_INSTALLERS.contains(installer)).collect();
    supported.iter().copied().find(is_available).or(supported.first().copied())
}

impl TrialEnvironment {
    /// Copies the working directory. `good` is the manifest whose interpreter version is preferred.
    pub fn create(installer: Installer, good: &Manifest) -> io::Result<Self> {
        let source = std::env::current_dir()?;
        let directory = tempfile::Builder::new().prefix("envdiff-").tempdir()?;
        // Some tests depend on the name of the project's directory.
        let project = directory.path().join("copy").join(source.file_name().unwrap_or("project".as_ref()));
        workspace::copy_project(&source, &project, directory.path())?;
        let backend: Box<dyn Backend> = match installer.get_ecosystem() {
            Ecosystem::Pypi => Box::new(python::Python::new(installer, &source, good.value(Kind::Tool, "python"))?),
            Ecosystem::Npm => Box::new(node::Node::new(installer, &source)?),
            Ecosystem::Cargo => Box::new(cargo::Cargo::new(&source)?),
            _ => Box::new(conda::Conda::new(installer, &source, &project)?),
        };
        Ok(TrialEnvironment { installer, backend, project, _directory: directory })
    }

    /// Replaces the installed packages with `request`. The output of the last command is written to `log_path`.
    pub fn install(
        &self,
        request: &InstallRequest,
        runner: &Runner,
        log_path: &Path,
        echo: &mut dyn Write,
    ) -> io::Result<InstallOutcome> {
        for mut command in self.backend.prepare_install(&self.project, request)? {
            self.activate(&mut command)?;
            match runner.run(command, None, log_path, echo)? {
                Termination::Interrupted => return Err(ErrorKind::Interrupted.into()),
                Termination::Exited(status) if status.success() => {}
                termination => {
                    let output = String::from_utf8_lossy_owned(fs_err::read(log_path)?);
                    let output = anstream::adapter::strip_str(&output).to_string();
                    let conflict = self.backend.find_conflict(&output).map(String::from);
                    return Ok(conflict.map_or(InstallOutcome::Failed(termination), InstallOutcome::Conflict));
                }
            }
        }
        Ok(InstallOutcome::Installed)
    }

    /// Returns the lock file that records the result of `install`, for installers that may ignore a requirement.
    pub fn get_lock_path(&self) -> Option<PathBuf> {
        let is_exact = self.installer.get_ecosystem().is_single_version();
        self.installer.get_lock_file().filter(|_| !is_exact).map(|name| self.project.join(name))
    }

    /// Returns the releases of `name` that are strictly inside `range`, in ascending order.
    pub fn list_versions(&self, name: &str, range: VersionRange, runner: &Runner) -> io::Result<Vec<String>> {
        let compare = |a: &str, b: &str| {
            crate::ecosystem::compare_versions(Pair::new(a, b), Some(self.installer.get_ecosystem()))
        };
        let mut versions = self.backend.list_versions(&Query { environment: self, runner }, name, range)?;
        versions.retain(|version| compare(range.lower, version).is_lt() && compare(version, range.upper).is_lt());
        versions.sort_by(|a, b| compare(a, b));
        versions.dedup();
        Ok(versions)
    }

    /// Makes `command` run in the scratch copy, with the installed packages.
    pub fn activate(&self, command: &mut Command) -> io::Result<()> {
        command.current_dir(&self.project).env("PWD", &self.project);
        if let Some(directory) = self.backend.activate(&self.project, command) {
            let assigned =
                command.get_envs().find(|(name, _)| *name == "PATH").map(|(_, value)| value.map(OsString::from));
            let path = assigned.unwrap_or_else(|| std::env::var_os("PATH")).unwrap_or_default();
            let directories = std::iter::once(directory).chain(std::env::split_paths(&path));
            command.env("PATH", std::env::join_paths(directories).map_err(io::Error::other)?);
        }
        Ok(())
    }
}

/// Runs an installer's read-only commands in the scratch copy.
struct Query<'a> {
    environment: &'a TrialEnvironment,
    runner: &'a Runner,
}

impl Query<'_> {
    /// Returns the standard output of `command`, or `None` if its resolver found no matching version.
    fn read_output(&self, mut command: Command) -> io::Result<Option<String>> {
        self.environment.activate(&mut command)?;
        let program = command.get_program().display().to_string();
        let output = self.runner.read_output(command)?;
        match output.termination {
            Termination::Interrupted => Err(ErrorKind::Interrupted.into()),
            Termination::Exited(status) if status.success() => Ok(Some(output.stdout)),
            _ if self.environment.backend.find_conflict(&output.stderr).is_some() => Ok(None),
            _ => Err(io::Error::other(format!(
                "{program} failed: {}",
                output.stderr.trim().lines().next().unwrap_or_default()
            ))),
        }
    }

    fn get_project(&self) -> &Path {
        &self.environment.project
    }
}

/// Lists versions for an installer that can only resolve. `find_highest` returns the highest version below its
/// argument and above `range.lower`.
fn list_by_resolving(
    range: VersionRange,
    mut find_highest: impl FnMut(&str) -> io::Result<Option<String>>,
) -> io::Result<Vec<String>> {
    let mut versions: Vec<String> = Vec::new();
    while let Some(version) = find_highest(versions.last().map_or(range.upper, String::as_str))? {
        if versions.len() == crate::limits::MAX_LISTED_VERSIONS {
            return Err(io::Error::other(format!("more than {} releases are in the range", versions.len())));
        }
        versions.push(version);
    }
    Ok(versions)
}

fn create_command(program: impl AsRef<std::ffi::OsStr>, arguments: &[&str]) -> Command {
    let mut command = Command::new(program);
    command.args(arguments);
    command
}

/// Returns `None` if `path` does not exist.
fn read_optional_file(path: &Path) -> io::Result<Option<String>> {
    match fs_err::read_to_string(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

fn create_parse_error(file_name: &str, error: impl std::fmt::Display) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, format!("cannot parse {file_name}: {error}"))
}

/// Removes the file or directory at `path`, if it exists.
fn remove_path(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_dir() => fs_err::remove_dir_all(path),
        Ok(_) => fs_err::remove_file(path),
        Err(_) => Ok(()),
    }
}

/// Writes a new file at `path`. Writing through an existing symbolic link could modify a file of the user's.
fn replace_file(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    remove_path(path)?;
    fs_err::write(path, contents)
}
