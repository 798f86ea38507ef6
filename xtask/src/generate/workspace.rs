//! The directory in which a project is built, and the commands that run there.

use anyhow::{Context, Result, ensure};
use regex::Regex;
use std::ffi::OsStr;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const TIMEOUT_SECONDS: &str = "120";

pub struct Workspace {
    /// Outlives a project, and holds the bytecode cache.
    pub root: PathBuf,
    /// Has the same path for every project, so that the bytecode of a dependency is compiled once.
    pub checkout: PathBuf,
}

/// The exit status and the interleaved standard output and error of a command.
#[derive(Clone)]
pub struct CommandOutput {
    /// `None` if a signal terminated the command.
    pub exit_code: Option<i32>,
    pub log: String,
}

impl CommandOutput {
    /// Returns the log, or an error if the command failed.
    pub fn check_success(self) -> Result<String> {
        ensure!(self.exit_code == Some(0), "a command failed: {}", summarize_log(&self.log));
        Ok(self.log)
    }
}

impl Workspace {
    /// Creates an empty checkout under `root`.
    pub fn create(root: &Path) -> Result<Self> {
        let root = std::path::absolute(root)?;
        let checkout = root.join("checkout");
        recreate_directory(&checkout)?;
        Ok(Workspace { root, checkout })
    }

    /// Runs `script` with `sh` in the checkout, with its virtual environment active.
    pub fn run_script(&self, script: &str, variables: &[(&str, &str)]) -> Result<CommandOutput> {
        // A pipe would stay open if a test left a process behind.
        let mut file = tempfile::tempfile()?;
        let virtual_environment = self.checkout.join(".venv");
        let status = Command::new("timeout")
            .args(["--signal=KILL", TIMEOUT_SECONDS, "sh", "-c", script])
            .current_dir(&self.checkout)
            .env("PATH", format!("{}/bin:{}", virtual_environment.display(), std::env::var("PATH")?))
            .env("VIRTUAL_ENV", virtual_environment)
            .env("PYTHONPYCACHEPREFIX", self.root.join("bytecode"))
            .env_remove("PYTHONDONTWRITEBYTECODE")
            .envs(variables.iter().copied())
            .stdin(Stdio::null())
            .stdout(file.try_clone()?)
            .stderr(file.try_clone()?)
            .status()?;
        let mut bytes = Vec::new();
        file.rewind()?;
        file.read_to_end(&mut bytes)?;
        let exit_code = status.code().filter(|code| *code < 128);
        Ok(CommandOutput { exit_code, log: String::from_utf8_lossy(&bytes).into_owned() })
    }

    /// Returns the output of `script`, or an error if it fails.
    pub fn check_script(&self, script: &str, variables: &[(&str, &str)]) -> Result<String> {
        self.run_script(script, variables)?.check_success().with_context(|| format!("`{script}`"))
    }

    /// Runs `commands` until one fails. The log has each command before its output.
    pub fn trace_commands(&self, commands: &str, variables: &[(&str, &str)]) -> Result<CommandOutput> {
        self.run_script(&format!("set -ex; {commands}"), variables)
    }

    /// Like [`Self::trace_commands`], in a network namespace that has only a loopback interface.
    pub fn trace_offline_commands(&self, commands: &str, variables: &[(&str, &str)]) -> Result<CommandOutput> {
        let script = r#"exec unshare --map-root-user --net sh -c "ip link set lo up; set -ex; $COMMANDS""#;
        self.run_script(script, &[variables, &[("COMMANDS", commands)]].concat())
    }

    /// Returns the checkout's files that have one of `extensions`, except tests, examples and third-party code.
    pub fn list_sources(&self, extensions: &[&str]) -> Vec<Vec<PathBuf>> {
        let excluded_prefixes =
            [".", "test", "example", "bench", "contrib", "debian", "node_modules", "target", "doc", "setup", "build"];
        let is_excluded =
            |part: &OsStr| excluded_prefixes.iter().any(|prefix| part.to_string_lossy().starts_with(prefix));
        let is_source = |path: &PathBuf| {
            extensions.iter().any(|extension| path.extension() == Some(extension.as_ref()))
                && path.strip_prefix(&self.checkout).is_ok_and(|path| !path.iter().any(is_excluded))
        };
        list_files(&self.checkout).filter(is_source).map(|path| vec![path]).collect()
    }

    /// Replaces this machine's directories in `log` with those of a CI runner, and the hosts of package registries.
    pub fn anonymize_log(&self, log: &str, project_name: &str) -> String {
        let log = log.replace(&*self.checkout.to_string_lossy(), &format!("/home/runner/work/{project_name}"));
        let log = log.replace(&*self.root.to_string_lossy(), "/home/runner/work");
        let home = std::env::home_dir().unwrap_or_else(|| "/home/runner".into());
        let log = log.replace(&format!("{}/.", home.display()), "/home/runner/.");
        let registry = Regex::new(r"(https?://|registry/src/)(deb|registry|conda|index|static)\.[\w.]+")
            .expect("the pattern is valid");
        registry.replace_all(&log, "$1$2.example.org").into_owned()
    }
}

/// Returns the last words of `log` on one line.
pub fn summarize_log(log: &str) -> String {
    let words: Vec<_> = log.split_whitespace().filter(|word| word.contains(char::is_alphanumeric)).collect();
    words[words.len().saturating_sub(25)..].join(" ")
}

pub fn recreate_directory(directory: &Path) -> Result<()> {
    if directory.exists() {
        fs_err::remove_dir_all(directory)?;
    }
    Ok(fs_err::create_dir_all(directory)?)
}

pub fn list_files(directory: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = walkdir::WalkDir::new(directory).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn anonymized_log_has_no_local_path_or_registry_host() {
        let workspace = Workspace { root: "/srv/0".into(), checkout: "/srv/0/checkout".into() };
        assert_eq!(
            workspace.anonymize_log("/srv/0/checkout/a.c /srv/0/env http://deb.mirror.test/pool", "app"),
            "/home/runner/work/app/a.c /home/runner/work/env http://deb.example.org/pool"
        );
    }
}
