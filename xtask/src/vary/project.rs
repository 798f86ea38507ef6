//! Downloads the source of one case, and runs scripts in it.

use anyhow::{Result, ensure};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// One table of the cases file, which describes the fields.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    registry: String,
    version: String,
    pub command: String,
    pub artifact: String,
}

pub struct Project<'c> {
    pub case: &'c Case,
    /// The case's absolute directory. Scripts run in its subdirectory `source`.
    directory: PathBuf,
}

impl<'c> Project<'c> {
    /// Unpacks the source of `case` under `work_directory/name`, unless an earlier run did.
    pub fn fetch(name: &str, case: &'c Case, work_directory: &Path) -> Result<Self> {
        let project = Project { case, directory: std::path::absolute(work_directory.join(name))? };
        fs_err::create_dir_all(project.directory.join("source"))?;
        project.run_script_once("fetch", include_str!("fetch.sh"), &[&case.registry, name, &case.version])?;
        Ok(project)
    }

    /// Runs a shell `script` with positional `arguments`, and returns its standard output. `name` names its log.
    pub fn run_script(&self, name: &str, script: &str, arguments: &[&str]) -> Result<String> {
        let log_path = self.directory.join(format!("{name}.log"));
        let path = std::env::var_os("PATH").unwrap_or_default();
        let directories = std::iter::once(self.directory.join("venv/bin")).chain(std::env::split_paths(&path));
        let mut command = Command::new("sh");
        command.args(["-euc", script, name]).args(arguments).current_dir(self.directory.join("source"));
        command.env("PATH", std::env::join_paths(directories)?).env_remove("SOURCE_DATE_EPOCH");
        let output = command.stdin(Stdio::null()).stderr(std::fs::File::create(&log_path)?).output()?;
        ensure!(output.status.success(), "{name} ended with {}; log: {}", output.status, log_path.display());
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }

    /// Like `run_script`, but returns the saved output if the script has succeeded under this `name` before.
    pub fn run_script_once(&self, name: &str, script: &str, arguments: &[&str]) -> Result<String> {
        let output_path = self.directory.join(format!("{name}.out"));
        if !output_path.exists() {
            fs_err::write(&output_path, self.run_script(name, script, arguments)?)?;
        }
        Ok(fs_err::read_to_string(output_path)?)
    }
}
