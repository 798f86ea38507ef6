//! conda, mamba and micromamba. Each trial has a new environment, linked from the shared package cache.

use super::{
    Backend, InstallRequest, Query, VersionRange, create_command, create_parse_error, read_optional_file, remove_path,
};
use crate::ecosystem::revert::Installer;
use crate::process::query::run_query;
use serde::Deserialize;
use serde_json::Value;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

const ENVIRONMENT_FILES: [&str; 2] = ["environment.yml", "environment.yaml"];

#[derive(Deserialize)]
struct EnvironmentFile {
    #[serde(default)]
    channels: Vec<String>,
}

pub struct Conda {
    installer: Installer,
    /// The channels of the project's environment file. The user's configuration supplies any others.
    channels: Vec<String>,
    prefix: PathBuf,
}

impl Conda {
    pub fn new(installer: Installer, source: &Path, project: &Path) -> io::Result<Self> {
        let mut channels = Vec::new();
        for name in ENVIRONMENT_FILES {
            if let Some(text) = read_optional_file(&source.join(name))? {
                let file: EnvironmentFile =
                    serde_yaml::from_str(&text).map_err(|error| create_parse_error(name, error))?;
                channels.extend(file.channels);
            }
        }
        Ok(Conda { installer, channels, prefix: project.with_file_name("envdiff-conda") })
    }

    fn create_conda_command(&self, arguments: &[&str]) -> Command {
        let mut command = create_command(self.installer.get_program(), arguments);
        command.args(self.channels.iter().map(|channel| match channel.as_str() {
            "nodefaults" => "--override-channels".to_owned(),
            channel => format!("--channel={channel}"),
        }));
        command
    }
}

impl Backend for Conda {
    fn prepare_install(&self, _: &Path, request: &InstallRequest) -> io::Result<Vec<Command>> {
        remove_path(&self.prefix)?;
        let mut command = self.create_conda_command(&["create", "--yes"]);
        command.arg("--prefix").arg(&self.prefix);
        command.args(request.requirements.iter().map(|fact| match &fact.details().build {
            Some(build) => format!("{}={}={build}", fact.name, fact.value),
            None => format!("{}=={}", fact.name, fact.value),
        }));
        Ok(vec![command])
    }

    fn find_conflict<'o>(&self, output: &'o str) -> Option<&'o str> {
        let markers = ["Could not solve for environment specs", "UnsatisfiableError", "PackagesNotFound"];
        markers.iter().find_map(|marker| Some(output.split_once(marker)?.1))
    }

    fn list_versions(&self, query: &Query, name: &str, _: VersionRange) -> io::Result<Vec<String>> {
        let command = self.create_conda_command(&["search", name, "--json"]);
        let Some(output) = query.read_output(command)? else { return Ok(Vec::new()) };
        let document: Value = serde_json::from_str(&output)?;
        // mamba lists the builds under `result.pkgs`, and conda under the package's name.
        let builds = document["result"]["pkgs"].as_array().or(document[name].as_array());
        Ok(builds.into_iter().flatten().filter_map(|build| Some(build["version"].as_str()?.to_owned())).collect())
    }

    fn activate(&self, _: &Path, command: &mut Command) -> Option<PathBuf> {
        command.env("CONDA_PREFIX", &self.prefix);
        Some(self.prefix.join("bin"))
    }
}

impl Drop for Conda {
    /// Removes the environment from the user's list of environments, to which `create` added it.
    fn drop(&mut self) {
        run_query(&[
            self.installer.get_program(),
            "env",
            "remove",
            "--yes",
            "--prefix",
            &self.prefix.to_string_lossy(),
        ]);
    }
}
