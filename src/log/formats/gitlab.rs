//! GitLab CI job logs.

use super::docker;
use super::prelude::*;

pub const FORMAT: Format =
    Format::new("gitlab", "GitLab CI: the runner, the image with its digest, and the status", RULES);

/// The sections that the runner itself prints, and whose failure fails the job.
const RUNNER_SECTIONS: [&str; 7] = [
    "prepare_executor",
    "prepare_script",
    "get_sources",
    "restore_cache",
    "download_artifacts",
    "step_script",
    "upload_artifacts_on_success",
];

/// Whether the log is a GitLab job, in which each echoed command is a step.
#[derive(Default)]
struct IsGitLabJob(bool);

const RULES: &[Rule] = &[
    Rule::at_start(r"Running with gitlab-\S*runner (\S+)", |context, captures| {
        context.outcome.start_harness();
        context.get_state::<IsGitLabJob>().0 = true;
        context.add_tool("gitlab-runner", &captures[1]);
    })
    .sample("Running with gitlab-runner 17.2.1 (bc99a056)", "tool gitlab-runner 17.2.1"),
    Rule::at_start(r"Using docker image (\S+) for (\S+)(?: with digest \S+@(\S+))?", |context, captures| {
        let digest = if captures[3].is_empty() { &captures[1] } else { &captures[3] };
        docker::add_image(context, &format!("{}@{digest}", &captures[2]));
    })
    .sample("Using docker image sha256:aa for maven:3 with digest maven@sha256:bb ...", "package maven 3@sha256:bb"),
    Rule::at_start(r"Running on (\S+?)(?: via |\.\.\.)", |context, captures| {
        context.add_system("hostname", &captures[1])
    })
    .sample("Running on runner-1 via host-2...", "system hostname runner-1"),
    Rule::at_start(r"(Job succeeded)|ERROR: Job failed", |context, captures| {
        context.set_result(!captures[1].is_empty(), captures)
    })
    .sample("Job succeeded", "success"),
    Rule::at_start(r"section_(start|end):\d+:([\w.-]*)", |context, captures| {
        context.outcome.mark_ci_marker();
        // A script can print sections of its own, which are not steps.
        if &captures[1] == "start" && RUNNER_SECTIONS.contains(&&captures[2]) {
            context.outcome.start_phase();
            context.outcome.begin_named_step(&captures[2]);
        }
    })
    .sample("a.c:1:1: error: expected ';'\nsection_start:1700000000:step_script", ""),
    Rule::at_start(r"\$ ", |context, captures| {
        if context.get_state::<IsGitLabJob>().0 {
            context.outcome.start_phase();
            context.outcome.begin_named_step(captures.rest().trim_end_matches(" # collapsed multi-line command"));
        }
    })
    .sample("Running with gitlab-runner 17.2.1\na.c:1:1: error: expected ';'\n$ make", "tool gitlab-runner 17.2.1"),
    Rule::at_start(
        concat!(
            r"Running after[_ ]script|Uploading artifacts for failed job|Saving cache for failed job",
            r"|Cleaning up (?:project directory and )?file based variables"
        ),
        |context, _| context.outcome.begin_cleanup(),
    )
    .sample(
        "a.c:1:1: error: expected ';'\nRunning after_script\nBUILD SUCCESSFUL\nERROR: Job failed",
        "failure compile",
    ),
    // This executor prints no digest.
    Rule::at_start(r"Using Kubernetes executor with image ([^\s$]+) ", |context, captures| {
        docker::add_image(context, &captures[1])
    })
    .sample("Using Kubernetes executor with image node:22-alpine ...", "package node 22-alpine"),
];
