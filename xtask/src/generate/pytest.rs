//! Selects and runs the tests of a Python project.

use super::environment::Environment;
use super::workspace::{CommandOutput, Workspace, recreate_directory, summarize_log};
use anyhow::{Result, ensure};
use regex::Regex;
use std::collections::BTreeSet;

const PYTEST_STYLES: [&str; 8] = ["", "", "", " -q", " -v", " -ra --tb=short", " -q --tb=short", " --tb=native"];
/// The tests that finish within this CPU time are selected.
const SELECTION_CPU_SECONDS: u32 = 4;
const TEST_CPU_SECONDS: u32 = 15;

pub struct Pytest {
    style: &'static str,
    /// The pytest option for projects that treat deprecation warnings as errors, or empty.
    warning_option: &'static str,
    /// The pytest arguments that select the tests. They are passed in a variable, so the log omits them.
    selection: String,
}

impl Pytest {
    pub fn new(rng: &mut fastrand::Rng) -> Self {
        let style = PYTEST_STYLES[rng.usize(..PYTEST_STYLES.len())];

        Pytest { style, warning_option: "", selection: String::new() }
    }

    /// Selects the tests that pass in the installed environment, in some projects with warnings as errors.
    pub fn select_tests(
        &mut self,
        workspace: &Workspace,
        environment: &Environment,
        rng: &mut fastrand::Rng,
    ) -> Result<()> {
        self.warning_option = if rng.u8(..3) == 0 { "-W error::DeprecationWarning" } else { "" };
        // The first run may spend its CPU time on compiling bytecode, or stop at an existing warning.
        self.selection = self.find_passing_tests(workspace, environment).or_else(|_| {
            self.warning_option = "";
            self.find_passing_tests(workspace, environment)
        })?;
        Ok(())
    }

    /// Runs the selected tests in the installed environment, until the first failure.
    pub fn run_tests(&self, workspace: &Workspace, environment: &Environment) -> Result<CommandOutput> {
        self.run_pytest(workspace, &format!("-x{}", self.style), environment, TEST_CPU_SECONDS)
    }

    /// Runs pytest without network access.
    fn run_pytest(
        &self,
        workspace: &Workspace,
        arguments: &str,
        environment: &Environment,
        cpu_seconds: u32,
    ) -> Result<CommandOutput> {
        let home = workspace.root.join("home");
        recreate_directory(&home)?;
        let home = home.to_string_lossy();
        let options = format!("--color=no -o addopts= {} {}", self.warning_option, self.selection);
        let mut variables =
            vec![("HOME", &*home), ("TMPDIR", &home), ("PYTEST_ADDOPTS", &options), ("PYTHONUNBUFFERED", "1")];
        variables.push(("PYTHONHASHSEED", "0"));
        variables.extend(environment.list_variables());
        let command = format!("python -m pytest {arguments}");
        let script = format!("exec unshare --map-root-user --net prlimit --cpu={cpu_seconds} {command}");
        let output = workspace.run_script(&script, &variables)?;
        Ok(CommandOutput { log: format!("+ {command}\n{}", output.log), ..output })
    }

    /// Returns the pytest arguments for the tests that pass within `SELECTION_CPU_SECONDS`.
    fn find_passing_tests(&self, workspace: &Workspace, environment: &Environment) -> Result<String> {
        let arguments = "-vv --tb=no --continue-on-collection-errors";
        let output = self.run_pytest(workspace, arguments, environment, SELECTION_CPU_SECONDS)?;
        let regex = Regex::new(r"(?m)^((\S+?\.py)::[\w:.]+).* (PASSED|FAILED|ERROR)\b")?;
        let results: Vec<[&str; 3]> = regex.captures_iter(&output.log).map(|captures| captures.extract().1).collect();
        let interrupted = results.last().filter(|_| output.exit_code.is_none());
        let mut targets = Vec::new();
        let mut exclusions = BTreeSet::new();
        for [test, file, result] in &results {
            let target = if interrupted.is_some_and(|[_, last_file, _]| last_file == file) { test } else { file };
            if *result != "PASSED" {
                exclusions.insert(format!("--deselect={test}"));
            } else if !targets.contains(target) && interrupted.is_none_or(|[last_test, ..]| last_test != test) {
                targets.push(*target);
            }
        }
        ensure!(!targets.is_empty(), "no test passes: {}", summarize_log(&output.log));
        Ok(format!("{} {}", targets.join(" "), Vec::from_iter(exclusions).join(" ")))
    }
}
