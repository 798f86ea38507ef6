//! Runs `reprotest --auto-build` with its default variations, and counts its builds.

use super::ToolResult;
use super::project::Project;
use super::reference::NONDETERMINISTIC;
use anyhow::Result;

/// Printed before each build, so that the count does not depend on reprotest's messages.
const BUILD_MARKER: &str = "benchmark-build-started";
/// reprotest changes `HOME`, where Rust's tools are by default. Its exit status is 1 if the artifacts differ.
const SCRIPT: &str = r#"export CARGO_HOME="${CARGO_HOME:-$HOME/.cargo}" RUSTUP_HOME="${RUSTUP_HOME:-$HOME/.rustup}"
    export RUSTC_WRAPPER="$PWD/../without-preload"
    reprotest --auto-build --no-diffoscope --build-command "$1" . "$2" || [ $? = 1 ]"#;

pub fn run_reprotest(project: &Project) -> Result<ToolResult> {
    let command = format!("echo {BUILD_MARKER}; {}", project.case.command);
    let output = project.run_script_once("reprotest", SCRIPT, &[&command, &project.case.artifact])?;
    let conclusion = output.rsplit(BUILD_MARKER).next().unwrap_or_default();
    let leaks = match conclusion.lines().skip_while(|line| !line.starts_with("Observed ")).nth(1) {
        Some(names) => names,
        None if conclusion.contains("Not reproducible") => NONDETERMINISTIC,
        None => "",
    };
    Ok(ToolResult {
        leaks: leaks.split_whitespace().map(String::from).collect(),
        build_count: output.lines().filter(|line| *line == BUILD_MARKER).count(),
    })
}
