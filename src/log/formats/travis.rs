//! Travis CI job logs.

use super::prelude::*;

pub const FORMAT: Format = Format::new("travis", "Travis CI: the worker, the image and the status", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"(?:Using worker|hostname): ([^\s:]*[\d.][^\s:]*)", |context, captures| {
        context.add_system_hint("hostname", &captures[1])
    })
    .sample("Using worker: worker-3.example.org:linux-6", "system hostname worker-3.example.org"),
    Rule::at_start(r"Build language: \w+", |context, _| context.outcome.start_harness())
        .sample("Build language: java\nBUILD SUCCESSFUL", ""),
    Rule::at_start(r"Build dist: (\w+)", |context, captures| context.add_system_hint("os", &captures[1]))
        .sample("Build dist: jammy", "system os jammy"),
    Rule::at_start(r"travis_(?:fold|time):(start)?", |context, captures| {
        context.outcome.mark_ci_marker();
        if !captures[1].is_empty() {
            context.get_state::<TravisState>().last_start_record = Some(context.record);
        }
    })
    .sample("travis_fold:end:error_report", ""),
    Rule::at_start(r"\$ ", |context, captures| {
        // Tools echo commands with the same prompt, but not directly after a marker.
        if context.get_state::<TravisState>().last_start_record.is_some_and(|record| record + 1 == context.record) {
            context.outcome.start_phase();
            context.outcome.begin_named_step(captures.rest());
        }
    })
    .sample("a.c:1:1: error: expected ';'\ntravis_time:start:0a1b\n$ make", ""),
    Rule::at_start(
        r#"The command "(?:(.+)" (?:(?:failed and )?exited with (\d+)|failed[. ]))?"#,
        |context, captures| {
            match (&captures[1], &captures[2]) {
                ("", _) => {
                    context.get_state::<TravisState>().is_in_multiline_command = true;
                    context.outcome.mark_ci_marker();
                    context.outcome.begin_step_header(b" exited with ");
                }
                // `travis_retry` reports a failed attempt.
                (_, "") => context.outcome.mark_ci_marker(),
                (command, exit_status) => {
                    context.outcome.rename_step(command);
                    end_step(context, exit_status, captures);
                }
            }
        },
    )
    .sample("The command \"make\" exited with 2.", "failure wrapper"),
    Rule::anywhere(r#"" (?:failed and )?exited with (\d+)"#, |context, captures| {
        if std::mem::take(&mut context.get_state::<TravisState>().is_in_multiline_command) {
            end_step(context, &captures[1], captures);
        }
    })
    .sample("The command \"if true; then\n  make\nfi\" exited with 2.", "failure wrapper"),
    Rule::at_start(r"The job exceeded the maximum log length", |context, captures| {
        context.add_error(Specificity::Decisive, ErrorCategory::Other, 0, captures)
    })
    .sample("The job exceeded the maximum log length, and has been terminated.", "failure other"),
    Rule::at_start(r"Done\. Your build exited with (\d+)", |context, captures| {
        context.set_result(&captures[1] == "0", captures)
    })
    .sample("Done. Your build exited with 0.", "success"),
    Rule::at_start(r"instance: \S+ (travis\S*?)[-:](\d{10}\S*)", |context, captures| {
        context.add_package(Ecosystem::Image, "runner-image", &format!("{}-{}", &captures[1], &captures[2]))
    })
    .sample(
        "instance: travis-job-88e7 travis-ci-garnet-trusty-1512502259-986baf0 (via amqp)",
        "package runner-image travis-ci-garnet-trusty-1512502259-986baf0",
    ),
    // Skips the image's creation date and its preinstalled versions, which the build may never select.
    Rule::at_start(r"Pre-installed Node\.js versions|Build image provisioning date[a-z ]*", |context, _| {
        context.open_block(|_, line| line.starts_with('v') || line.contains(" UTC "))
    })
    .sample("Pre-installed Node.js versions\nv10.15.3\nv11.0.0", ""),
];

#[derive(Default)]
struct TravisState {
    /// The record of the last marker that starts a timer or a fold.
    last_start_record: Option<u64>,
    /// Whether the report of a command's result has started, and its exit status is on a later line.
    is_in_multiline_command: bool,
}

/// Ends the current step, whose `exit_status` is on the matched line.
fn end_step(context: &mut RuleContext, exit_status: &str, captures: &Captures) {
    if exit_status == "0" {
        context.outcome.mark_ci_marker();
        context.outcome.start_phase();
    } else {
        context.outcome.mark_step_failed();
        context.set_failed(captures);
    }
    context.outcome.end_named_step();
}
