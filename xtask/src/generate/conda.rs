//! Tests the source of a PyPI project in an environment of conda-forge packages.

use super::Release;
use super::changes::{Plan, PlannedProject, choose_assignments};
use super::environment::{Cause, Change, Environment};
use super::experiment::Project;
use super::language::{Language, PYTHON};
use super::pytest::Pytest;
use super::python::{fetch_release, read_tests};
use super::workspace::{CommandOutput, Workspace};
use anyhow::Result;
use std::cell::RefCell;
use std::path::PathBuf;

const ANY_VERSION: &str = "*";
/// The pins of every original environment, which a row can override.
const DEFAULT_PINS: [&str; 4] = ["python=3.10", "pytest=7.2", "setuptools=68", "packaging=23"];
const INSTALL_STYLES: [(&str, &str); 3] = [("", ""), ("", ""), ("-q", "; micromamba list -n test")];
const RISKY_ASSIGNMENTS: [&str; 4] =
    ["PYTHONWARNINGS=error", "PYTHONOPTIMIZE=2", "TZ=Pacific/Auckland", "NPY_PROMOTION_STATE=weak"];
const BACKGROUND_ASSIGNMENTS: [&str; 3] = ["OMP_NUM_THREADS=1", "MPLBACKEND=agg", "PYTHONFAULTHANDLER=1"];

pub struct CondaProject {
    workspace: Workspace,
    pytest: Pytest,
    /// The options of `micromamba create`, and the commands after it.
    install_style: (&'static str, &'static str),
    /// The pins and the log of the last installation.
    installation: RefCell<[String; 2]>,
}

impl CondaProject {
    pub fn prepare(release: &Release, workspace: Workspace, rng: &mut fastrand::Rng) -> Result<(Self, Environment)> {
        fetch_release(release, "3.10", &workspace)?;
        read_tests(&workspace.checkout)?;
        let pins =
            DEFAULT_PINS.iter().chain(&release.arguments).map(|pin| pin.split_once('=').unwrap_or((pin, ANY_VERSION)));
        let packages = pins.map(|(name, version)| (name.into(), version.into())).collect();
        let original = Environment { packages, ..Environment::default() };
        let install_style = INSTALL_STYLES[rng.usize(..INSTALL_STYLES.len())];
        let mut project =
            CondaProject { workspace, pytest: Pytest::new(rng), install_style, installation: RefCell::default() };
        project.install_packages(&original)?;
        let activated = project.activate(&original)?;
        project.pytest.select_tests(&project.workspace, &activated, rng)?;
        Ok((project, original))
    }

    /// Returns `environment` with the variables that select the conda environment and the project's source.
    fn activate(&self, environment: &Environment) -> Result<Environment> {
        let mut activated = environment.clone();
        let path = format!("{}/micromamba/envs/test/bin:{}", self.workspace.root.display(), std::env::var("PATH")?);
        activated.variables.extend([("PATH".into(), path), ("PYTHONPATH".into(), "src".into())]);
        Ok(activated)
    }
}

impl Project for CondaProject {
    const LANGUAGE: &Language = &PYTHON;

    fn get_harness(&self) -> &'static str {
        "conda"
    }

    fn get_workspace(&self) -> &Workspace {
        &self.workspace
    }

    fn record_installation(&self, environment: &Environment) -> Result<String> {
        let format_pin = |(name, version): (&String, &String)| format!("  - {name}={version}\n").replace("=*", "");
        let pins: String = environment.packages.iter().map(format_pin).collect();
        let mut installation = self.installation.borrow_mut();
        if installation[0] != pins {
            *installation = Default::default();
            let text = format!("name: test\nchannels: [conda-forge]\ndependencies:\n{pins}");
            fs_err::write(self.workspace.checkout.join("environment.yml"), text)?;
            let (options, suffix) = self.install_style;
            let commands = format!("micromamba create -y {options} --no-pyc -f environment.yml{suffix}");
            let root = self.workspace.root.join("micromamba");
            let output = self.workspace.trace_commands(&commands, &[("MAMBA_ROOT_PREFIX", &root.to_string_lossy())])?;
            *installation = [pins, output.check_success()?];
        }
        Ok(environment.format_exports() + &installation[1])
    }

    fn run_tests(&self, environment: &Environment) -> Result<CommandOutput> {
        self.pytest.run_tests(&self.workspace, &self.activate(environment)?)
    }

    fn list_sources(&self) -> Result<Vec<Vec<PathBuf>>> {
        Ok(self.workspace.list_sources(&["py"]))
    }
}

impl PlannedProject for CondaProject {
    fn create_plan(&self, original: &Environment, rng: &mut fastrand::Rng) -> Result<Plan> {
        let unpin_all = Change::new("the latest packages".into(), Vec::new(), |environment| {
            let libraries = environment.packages.iter_mut().filter(|(name, _)| *name != "python");
            libraries.for_each(|(_, version)| *version = ANY_VERSION.into());
        });
        let unpin = |name: &str| Change::set_package(name, ANY_VERSION, Cause::name_package(name));
        let is_library = |(name, version): &(&String, &String)| {
            *version != ANY_VERSION && !["python", "packaging"].contains(&name.as_str())
        };
        let mut changes = Vec::from_iter(original.packages.iter().filter(is_library).map(|(name, _)| unpin(name)));
        changes.push(Change::set_package("python", "3.11", Cause::name_package("python")));
        changes.extend(choose_assignments(&RISKY_ASSIGNMENTS, 1, rng));
        let mut background = choose_assignments(&BACKGROUND_ASSIGNMENTS, rng.usize(..2), rng);
        background.push(unpin("packaging"));
        Ok(Plan { updates: vec![unpin_all], changes, background })
    }
}
