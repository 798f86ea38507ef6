//! uv and pip. Each trial has a virtual environment with exactly the requested packages.

use super::{
    Backend, InstallRequest, Query, VersionRange, create_command, create_parse_error, list_by_resolving,
    read_optional_file, remove_path, replace_file,
};
use crate::ecosystem::revert::Installer;
use crate::model::{Fact, normalize_package_name};
use crate::process::query::run_query;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

const ENVIRONMENT_DIRECTORY: &str = ".venv";
const SCRIPTS_DIRECTORY: &str = if cfg!(windows) { ".venv/Scripts" } else { ".venv/bin" };
/// These files are beside the copy of the project.
const REQUIREMENTS_FILE: &str = "../envdiff-requirements.txt";
const PROJECT_FILE: &str = "../envdiff-project.txt";
const CONSTRAINTS_FILE: &str = "../envdiff-constraints.txt";

pub struct Python {
    is_uv: bool,
    /// The absolute path of the interpreter from which the environments are created.
    interpreter: String,
    /// The normalized name of the project, which is installed from the copy and not from the index.
    project_name: Option<String>,
    /// Whether the project has a build backend.
    is_package: bool,
}

impl Python {
    /// `logged_version` is the version of Python in the good log.
    pub fn new(installer: Installer, source: &Path, logged_version: Option<&str>) -> io::Result<Self> {
        let text = read_optional_file(&source.join("pyproject.toml"))?.unwrap_or_default();
        let pyproject: toml::Table = text.parse().map_err(|error| create_parse_error("pyproject.toml", error))?;
        let is_package = pyproject.contains_key("build-system") || source.join("setup.py").exists();
        let declared_name = pyproject.get("project").and_then(|project| project.get("name")?.as_str());
        // An unpacked source distribution has PKG-INFO.
        let metadata = read_optional_file(&source.join("PKG-INFO"))?.unwrap_or_default();
        let name = declared_name.or_else(|| metadata.lines().find_map(|line| line.strip_prefix("Name: ")));
        let is_uv = installer == Installer::Uv;
        let interpreter = find_interpreter(logged_version, is_uv)?;
        Ok(Python { is_uv, interpreter, project_name: name.map(normalize_package_name), is_package })
    }

    /// Creates a `uv pip` or `pip` command for the trial's environment. That environment need not contain pip.
    fn create_pip_command(&self, subcommand: &str, arguments: &[&str]) -> Command {
        let mut command = if self.is_uv {
            create_command("uv", &["pip", subcommand, "--python", ENVIRONMENT_DIRECTORY])
        } else {
            let options = ["-m", "pip", "--disable-pip-version-check", "--python", ENVIRONMENT_DIRECTORY, subcommand];
            create_command(&self.interpreter, &options)
        };
        command.args(arguments);
        command
    }

    fn format_specs(&self, facts: &[Fact]) -> String {
        let dependencies = facts.iter().filter(|fact| Some(normalize_package_name(&fact.name)) != self.project_name);
        dependencies.map(|fact| format!("{}=={}\n", fact.name, fact.value)).collect()
    }
}

impl Backend for Python {
    fn prepare_install(&self, project: &Path, request: &InstallRequest) -> io::Result<Vec<Command>> {
        replace_file(&project.join(REQUIREMENTS_FILE), self.format_specs(&request.requirements))?;
        replace_file(&project.join(CONSTRAINTS_FILE), self.format_specs(&request.preferences))?;
        remove_path(&project.join(ENVIRONMENT_DIRECTORY))?;
        let mut commands = vec![if self.is_uv {
            create_command("uv", &["venv", "--no-project", "--python", &self.interpreter, ENVIRONMENT_DIRECTORY])
        } else {
            create_command(&self.interpreter, &["-m", "venv", "--without-pip", ENVIRONMENT_DIRECTORY])
        }];
        commands.push(
            self.create_pip_command("install", &["--no-compile", "-r", REQUIREMENTS_FILE, "-c", CONSTRAINTS_FILE]),
        );
        if self.is_package {
            // uv rebuilds a directory that is named on the command line every time, but caches one in a file.
            replace_file(&project.join(PROJECT_FILE), "--editable .")?;
            // Without its dependencies: the project's current bounds may exclude the good versions.
            commands.push(self.create_pip_command("install", &["--no-deps", "-r", PROJECT_FILE]));
        }
        Ok(commands)
    }

    fn find_conflict<'o>(&self, output: &'o str) -> Option<&'o str> {
        // A failure to resolve the build requirements of a package is a build failure.
        if ["Failed to build", "subprocess-exited-with-error"].iter().any(|marker| output.contains(marker)) {
            return None;
        }
        let markers = ["No solution found", "The conflict is caused by:", "No matching distribution found"];
        let (_, explanation) = markers.iter().find_map(|marker| output.split_once(marker))?;
        explanation.split("To fix this").next()?.split("hint:").next()
    }

    fn list_versions(&self, query: &Query, name: &str, range: VersionRange) -> io::Result<Vec<String>> {
        if !self.is_uv {
            let output = query.read_output(self.create_pip_command("index", &["versions", name]))?.unwrap_or_default();
            let list = output.lines().find_map(|line| line.strip_prefix("Available versions: "));
            return Ok(list.into_iter().flat_map(|list| list.split(", ")).map(String::from).collect());
        }
        list_by_resolving(range, |upper| {
            replace_file(&query.get_project().join(REQUIREMENTS_FILE), format!("{name}>{},<{upper}", range.lower))?;
            let options = ["--no-deps", "--no-header", "--no-annotate", "--color=never", REQUIREMENTS_FILE];
            let output = query.read_output(self.create_pip_command("compile", &options))?.unwrap_or_default();
            Ok(output.lines().find_map(|line| Some(line.split_once("==")?.1.trim().to_owned())))
        })
    }

    fn activate(&self, project: &Path, command: &mut Command) -> Option<PathBuf> {
        let environment = project.join(ENVIRONMENT_DIRECTORY);
        command.env("VIRTUAL_ENV", &environment).env("UV_PROJECT_ENVIRONMENT", &environment);
        // `uv run` would otherwise reinstall the versions in uv.lock.
        command.env("UV_NO_SYNC", "1").env_remove("UV_SYSTEM_PYTHON").env_remove("UV_PYTHON");
        Some(project.join(SCRIPTS_DIRECTORY))
    }
}

/// Returns the first that runs: the interpreter of the project's environment, `logged_version`, or the default Python.
fn find_interpreter(logged_version: Option<&str>, is_uv: bool) -> io::Result<String> {
    let numbers: Vec<u64> =
        crate::ecosystem::parse_version_numbers(logged_version.unwrap_or_default()).take(2).collect();
    let minor_version = numbers.as_array().map(|[major, minor]| format!("{major}.{minor}"));
    let find_with_uv = |request: Option<&str>| {
        let arguments: Vec<&str> = ["uv", "python", "find"].into_iter().chain(request).collect();
        is_uv.then(|| run_query(&arguments).into_output())?.map(|path| path.trim().to_owned())
    };
    let candidates = std::iter::once(format!("{SCRIPTS_DIRECTORY}/python"))
        .chain(minor_version.iter().map(|version| format!("python{version}")))
        .chain(minor_version.iter().filter_map(|version| find_with_uv(Some(version))))
        .chain(std::iter::once(None).filter_map(find_with_uv))
        .chain(["python3", "python"].map(String::from));
    let mut paths = candidates.filter_map(|program| {
        let script = if is_uv { "import sys; print(sys.executable)" } else { "import pip, sys; print(sys.executable)" };
        run_query(&[&program, "-c", script]).into_output()
    });
    let missing = || io::Error::new(io::ErrorKind::NotFound, "no Python interpreter for the trials was found on PATH");
    paths.next().map(|path| path.trim().to_owned()).ok_or_else(missing)
}
