//! `envdiff why`, with the real `gh` and `glab` against mock servers.
#![cfg(unix)]

mod github;
mod gitlab;
mod jenkins;
mod mock;
mod workflows;

use crate::support::{BINARY, TestDirectory, run_envdiff};
use serde_json::Value;
use std::path::Path;
use std::process::Command;

/// Creates a command that has no credentials or proxy, and that finds the tested binary on `PATH`.
fn create_isolated_command(program: &str, directory: &TestDirectory) -> Command {
    let search_path = format!("{}:{}", Path::new(BINARY).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut command = Command::new(program);
    command.env_clear().env("PATH", search_path).env("HOME", directory.root()).current_dir(directory.root());
    command.envs([("DO_NOT_TRACK", "1"), ("GH_NO_UPDATE_NOTIFIER", "1"), ("GLAB_SEND_TELEMETRY", "false")]);
    command
}

#[track_caller]
fn assert_blames_types_node(report: &Value, baseline_number: u64) {
    assert_eq!(report["verdict"], "environment", "{report:#}");
    assert_eq!(report["suspects"][0]["name"], "@types/node", "{report:#}");
    assert_eq!(report["jobs"][0]["baseline"]["number"], baseline_number, "{report:#}");
}

#[test]
fn rejects_url_of_other_page() {
    run_envdiff(["why", "https://example.org/acme/app/pull/1"]).assert_error(&["not the URL of a CI run", "\nhint: "]);
}

#[test]
fn requires_url_outside_repository() {
    TestDirectory::new().run_envdiff(["why"]).assert_error(&["not on a branch", "\nhint: "]);
}

#[test]
fn reports_missing_gh() {
    let directory = TestDirectory::new();
    let mut command = create_isolated_command(BINARY, &directory);
    command.env("PATH", "").args(["why", "https://example.org/acme/app/actions/runs/1"]);
    crate::support::run(&mut command).assert_error(&["`gh` is not installed"]);
}
