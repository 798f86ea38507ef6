//! Records the logs in `fixtures/formats` by running each tool on a small project.
//!
//! `fixtures/formats/README.md` describes the `cases.toml` file that each tool's directory has.

use anyhow::{Context, Result, ensure};
use regex::{Captures, Regex};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const FIXTURE_DIRECTORY: &str = "fixtures/formats";
const INSTALL_DIRECTORY: &str = "target/record";

#[derive(clap::Args)]
pub struct RecordArguments {
    /// Directories of fixtures/formats to record [default: all]
    tools: Vec<String>,
    /// Keep the tools from the previous run instead of installing their latest releases
    #[arg(long)]
    no_upgrade: bool,
}

/// The fields of `cases.toml` that recording uses.
#[derive(Deserialize)]
struct Recipe {
    #[serde(default)]
    conda_packages: Vec<String>,
    #[serde(default)]
    install: String,
    #[serde(default)]
    setup: String,
    #[serde(default)]
    files: BTreeMap<PathBuf, String>,
    cases: BTreeMap<String, Case>,
}

#[derive(Deserialize)]
struct Case {
    #[serde(default)]
    setup: String,
    /// Empty for a log that is not recorded.
    #[serde(default)]
    commands: Vec<String>,
}

/// Records every selected tool, and fails at the end if any of them failed.
pub fn run_task(arguments: &RecordArguments) -> Result<()> {
    let mut tools = arguments.tools.clone();
    if tools.is_empty() {
        for entry in fs_err::read_dir(FIXTURE_DIRECTORY)? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                tools.push(entry.file_name().display().to_string());
            }
        }
        tools.sort();
    }
    let mut failed_tools = Vec::new();
    for tool in tools {
        if let Err(error) = record_tool(&tool, arguments.no_upgrade) {
            eprintln!("error: {tool}: {error:#}");
            failed_tools.push(tool);
        }
    }
    ensure!(failed_tools.is_empty(), "failed to record: {}", failed_tools.join(", "));
    Ok(())
}

fn record_tool(tool: &str, no_upgrade: bool) -> Result<()> {
    let directory = Path::new(FIXTURE_DIRECTORY).join(tool);
    let recipe: Recipe = toml::from_str(&fs_err::read_to_string(directory.join("cases.toml"))?)?;
    let prefix = std::path::absolute(Path::new(INSTALL_DIRECTORY).join(tool))?;
    if !(no_upgrade && prefix.exists()) {
        install_tools(&recipe, &prefix).context("installation failed")?;
    }
    for (name, case) in recipe.cases.iter().filter(|(_, case)| !case.commands.is_empty()) {
        let log = record_case(&recipe, case, &prefix).with_context(|| format!("case `{name}`"))?;
        let path = directory.join(format!("{name}.log"));
        fs_err::write(&path, log)?;
        println!("recorded {}", path.display());
    }
    Ok(())
}

/// Installs the recipe's tools into `prefix`, replacing its contents.
fn install_tools(recipe: &Recipe, prefix: &Path) -> Result<()> {
    if prefix.exists() {
        fs_err::remove_dir_all(prefix)?;
    }
    if !recipe.conda_packages.is_empty() {
        let mut micromamba = Command::new("micromamba");
        micromamba.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--prefix"]).arg(prefix);
        run_command(micromamba.args(&recipe.conda_packages))?;
    }
    if !recipe.install.is_empty() {
        fs_err::create_dir_all(prefix)?;
        run_command(&mut create_shell_command(&format!("set -e\n{}", recipe.install), prefix))?;
    }
    Ok(())
}

/// Runs `case` in a new project directory with an empty home directory, and returns its anonymized output.
fn record_case(recipe: &Recipe, case: &Case, prefix: &Path) -> Result<String> {
    let temporary_directory = tempfile::tempdir()?;
    let root = fs_err::canonicalize(temporary_directory.path())?;
    let (project, home) = (root.join("demo"), root.join("home"));
    fs_err::create_dir(&project)?;
    fs_err::create_dir(&home)?;
    for (name, content) in &recipe.files {
        let path = project.join(name);
        fs_err::create_dir_all(path.parent().unwrap_or(&project))?;
        fs_err::write(path, content)?;
    }

    // Setup output goes to stderr and is shown only on failure. Commands may fail, and are echoed as by `set -x`.
    let mut script = format!("{{\nset -e\n{}\n{}\nset +e\n}} >&2\nexec 2>&1\n", recipe.setup, case.setup);
    for command in &case.commands {
        script += &format!("cat <<'END_OF_COMMAND'\n+ {command}\nEND_OF_COMMAND\n{command}\n");
    }
    script += "exit 0\n";
    let log = run_command(create_shell_command(&script, prefix).current_dir(&project).env("HOME", &home))?;

    let real_home = std::env::home_dir().context("cannot determine the home directory")?;
    let replacements = [(prefix, "/opt/tools"), (&home, "/home/ci"), (&root, "/src"), (&real_home, "/home/ci")];
    let replace_path = |log: String, (path, name): &(&Path, &str)| log.replace(&*path.to_string_lossy(), name);
    replace_hosts(&replacements.iter().fold(log, replace_path))
}

/// Returns a command that runs `script` with `$TOOLS` set to `prefix` and `$TOOLS/bin` first on `PATH`.
fn create_shell_command(script: &str, prefix: &Path) -> Command {
    let mut command = Command::new("bash");
    command.arg("-c").arg(format!("PATH=$TOOLS/bin:$PATH\n{script}"));
    command.env("TOOLS", prefix).env("CI", "true").env("NO_COLOR", "1").env("LC_ALL", "C.UTF-8");
    command
}

/// Returns the standard output of `command`, or an error that quotes its standard error.
fn run_command(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.stdin(Stdio::null()).output().with_context(|| format!("cannot run `{program}`"))?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    ensure!(output.status.success(), "`{program}` failed ({}):\n{stderr}", output.status);
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// Replaces each public host name in `log` with `example.org`.
fn replace_hosts(log: &str) -> Result<String> {
    let dotted_name = Regex::new(r"[\w-]+(?:\.[\w-]+)+")?;
    let replace = |captures: &Captures| {
        let name = &captures[0];
        let is_host = [".org", ".com", ".net", ".io", ".dev"].iter().any(|domain| name.ends_with(domain));
        if is_host && !name.ends_with("example.org") { "example.org" } else { name }.to_owned()
    };
    Ok(dotted_name.replace_all(log, replace).into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replace_hosts_keeps_package_names() {
        let log = "GET https://files.example.com/a-1.0.tar.gz via proxy.example.org: java.io.IOException";
        let expected = "GET https://example.org/a-1.0.tar.gz via proxy.example.org: java.io.IOException";
        assert_eq!(replace_hosts(log).unwrap(), expected);
    }
}
