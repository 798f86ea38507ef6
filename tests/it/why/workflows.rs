//! Checks the workflows that the project ships or documents with actionlint.

use crate::support::{TestDirectory, is_program_installed, run};
use std::process::Command;

#[track_caller]
fn assert_valid_workflow(workflow: &str) {
    if is_program_installed("actionlint") {
        run(Command::new("actionlint").arg(TestDirectory::new().write("workflow.yml", workflow))).assert_status(0);
    }
}

#[test]
fn release_workflow_is_valid() {
    assert_valid_workflow(include_str!("../../../packaging/workflows/release.yml"));
}

#[test]
fn documented_workflow_is_valid() {
    let (_, block) = include_str!("../../../docs/ci.md").split_once("```yaml\n").unwrap();
    assert_valid_workflow(block.split_once("```").unwrap().0);
}
