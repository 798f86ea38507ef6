//! GitHub Actions job logs.

use super::prelude::*;

pub const FORMAT: Format = Format::new(
    "github-actions",
    "GitHub Actions: the runner and its image, actions with their commits, `env:` groups, setup steps \
     and the status",
    RULES,
);

const RULES: &[Rule] = &[
    Rule::at_start(r"Current runner version: '([^']+)'", |context, captures| {
        context.outcome.start_harness();
        context.add_tool("actions-runner", &captures[1]);
    })
    .sample("Current runner version: '2.329.0'", "tool actions-runner 2.329.0"),
    Rule::at_start(r"(?:Image|Environment): ((?:ubuntu|windows|macos)-[\w.-]+)", |context, captures| {
        context.add_system("os", &captures[1]);
        context.open_block(|context, next| {
            next.strip_prefix("Version: ")
                .and_then(|rest| rest.split(' ').next())
                .inspect(|version| context.add_package(Ecosystem::Image, "runner-image", version));
            false
        });
    })
    .sample(
        "Image: ubuntu-24.04\nVersion: 20251102.77.1",
        "package runner-image 20251102.77.1; system os ubuntu-24.04",
    ),
    Rule::at_start(r"Download action repository '([^'@]+)@([^']+)'(?: \(SHA:(\w+))?", |context, captures| {
        add_action(context, &captures[1], &captures[2], &captures[3])
    })
    .sample("Download action repository 'actions/checkout@v4' (SHA:08eba0b)", "package actions/checkout v4 08eba0b"),
    Rule::at_start(r"(?:##\[group\])?Download immutable action [^']*'([^'@]+)@([^']+)'", |context, captures| {
        *context.get_state() = PendingAction(captures[1].to_owned(), captures[2].to_owned());
        context.open_block(|context, line| {
            let is_detail = line.starts_with("Version: ") || line.starts_with("Digest: ");
            if !is_detail {
                let PendingAction(name, version) = std::mem::take(context.get_state());
                add_action(
                    context,
                    &name,
                    &version,
                    line.strip_prefix("Source commit SHA: ")
                        .and_then(|rest| rest.split(' ').next())
                        .unwrap_or_default(),
                );
            }
            is_detail
        });
    })
    .sample(
        "##[group]Download immutable action package 'actions/cache@v4'\nVersion: 4.2.2\n\
         Source commit SHA: 11bd719",
        "package actions/cache v4 11bd719",
    ),
    Rule::at_start(r"(?:(Machine) name:|Working directory is) '([^']+)'", |context, captures| {
        context.add_system_hint(if captures[1].is_empty() { "build_path" } else { "hostname" }, &captures[2])
    })
    .sample("Machine name: 'runner-3'", "system hostname runner-3"),
    Rule::at_start(r"env:(?:$| [A-Za-z_]+: )", |context, captures| {
        parse_variable(context, captures.text()["env:".len()..].trim_start());
        context.open_block(parse_variable);
    })
    .sample("env:\n  JAVA_HOME: /opt/jdk\n##[endgroup]", "env JAVA_HOME /opt/jdk (step)"),
    Rule::at_start(r"##\[group\]Run ", |context, captures| {
        context.outcome.mark_ci_marker();
        context.outcome.start_phase();
        context.outcome.begin_named_step(&captures.text()["##[group]".len()..]);
        context.outcome.begin_step_header(b"##[endgroup]");
        *context.get_state() = IsScriptStep(false);
    })
    .sample("a.c:1:1: error: expected ';'\n##[group]Run make", ""),
    Rule::at_start(r"shell: \S.*\{0\}", |context, _| *context.get_state() = IsScriptStep(true)).sample(
        "##[group]Run lint\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n##[error]a.py is not sorted\n\
         Cleaning up orphan processes",
        "success",
    ),
    Rule::at_start(r"Resolved (?:Java|latest version as) (\d\S*)", |context, captures| {
        context.add_tool("java", &captures[1])
    })
    .sample("Resolved Java 17.0.4+1 from tool-cache", "tool java 17.0.4+1"),
    Rule::at_start(
        r"(?:Successfully set ?up C?(\w+)(?: \(| version )|(flutter)-version: )(\d+\.[^\s)]+)",
        |context, captures| context.add_tool(&[&captures[1], &captures[2]].concat(), &captures[3]),
    )
    .sample("Successfully set up CPython (3.12.3)", "tool python 3.12.3"),
    Rule::at_start(
        concat!(
            r"##\[error\](Process completed|The process |[\w.]+ exited with|\w+ failed with",
            r"|The operation was canceled|Docker (?:build|pull) failed with)?"
        ),
        |context, captures| {
            if captures[1].is_empty() {
                add_vague_error::<0>(context, captures);
                // Only its exit status fails a script. An action can fail by this annotation alone.
                if !context.get_state::<IsScriptStep>().0 {
                    context.outcome.mark_deferred_failure();
                }
            } else {
                context.outcome.mark_step_failed();
                context.set_failed(captures);
                context.outcome.end_named_step();
            }
        },
    )
    .sample("##[error]Process completed with exit code 1.", "failure wrapper"),
    Rule::at_start(r"##\[(?:group|endgroup|section|debug)\]", |context, _| context.outcome.mark_ci_marker())
        .sample("##[debug]Error: no cache entry", ""),
    Rule::at_start(r"Post job cleanup\.", |context, _| {
        context.outcome.begin_cleanup();
        *context.get_state() = IsScriptStep(false);
    })
    .sample("Post job cleanup.", ""),
    Rule::at_start(r"Cleaning up orphan processes", |context, _| context.outcome.end_harness())
        .sample("Cleaning up orphan processes", "success"),
];

/// Whether the current step is a `run:` script, and not an action.
#[derive(Default)]
struct IsScriptStep(bool);

/// The name and version of an action whose commit hash is on a later line.
#[derive(Default)]
struct PendingAction(String, String);

fn add_action(context: &mut RuleContext, name: &str, version: &str, commit: &str) {
    super::add_package_with_build(context, Ecosystem::Action, "", name, version, commit);
}

/// Parses one `NAME: value` line of an `env:` block. Returns `false` at the end of the block.
fn parse_variable(context: &mut RuleContext, line: &str) -> bool {
    let Some((name, value)) = line.split_once(':').filter(|(name, _)| !name.contains([' ', '#'])) else { return false };
    context.add_env("step", name, value.split(" ##[").next().unwrap_or(value));
    true
}
