//! Errors that are not specific to one tool.

use crate::log::formats::prelude::*;

pub const FORMAT: Format =
    Format::new("other-errors", "Missing commands and files, and any other line with an error label", RULES);

const RULES: &[Rule] = &[
    // The name of a test that passed can quote any error.
    Rule::at_start(r"(?:SKIP|PASS|XFAIL)(?:ED)?:? |ok \d|✓|✔", |context, _| context.outcome.mark_line_harmless())
        .sample("PASS: reports a Segmentation fault", ""),
    Rule::at_start(r"Traceback \(most recent call last\):", |context, _| {
        context.outcome.begin_traceback(context.indent)
    })
    .sample(
        "Traceback (most recent call last):\n  File \"a.py\", line 1\napp.Misconfigured: no key",
        "failure exception",
    ),
    Rule::anywhere(r"\S+: (?:command )?not found$|: command not found", add_missing_error)
        .sample("/bin/sh: 1: g++: not found", "failure missing"),
    Rule::anywhere(r"^[\w./\[\]-]+: .*No such file or directory", |context, captures| {
        // Cleanup commands and locale setup print this message in successful builds.
        let is_cleanup = ["rm:", "find:", "ls:", "rmdir:"].iter().any(|command| captures.text().starts_with(command));
        if !is_cleanup && !captures.text().contains("arning") {
            context.add_error(Specificity::Vague, ErrorCategory::Missing, 0, captures);
        }
    })
    .sample("tar: lib/a.so: Cannot stat: No such file or directory", "failure missing"),
    Rule::anywhere(r"^\S+:\d+: \S+\.mk: No such file", add_missing_error)
        .sample("Makefile:12: /usr/share/a/rules.mk: No such file or directory", "failure missing"),
    Rule::at_start(
        concat!(
            r"dh_\w+: (?:error: )?.* returned exit code|E: pybuild|tar: Exiting with failure|scons: \*\*\* ",
            r"|ERROR: (?:Failed building wheel|Command errored|InvocationError)",
            r"|npm (?:ERR!|error) (?:A complete log|Failed at the|This is probably|Test failed)"
        ),
        add_wrapper_error,
    )
    .sample("dh_auto_build: error: make -j2 returned exit code 2", "failure wrapper")
    .negative_sample("dh_auto_build -- V=1"),
    Rule::at_start(
        concat!(
            r"(?:ERROR:?|\[ERROR\]|Error:|fatal:|FATAL:?|E:|error) +(pip's dependency resolver",
            r"|Build failure|Build failed)?\S"
        ),
        |context, captures| {
            if captures[1].is_empty() {
                add_vague_error::<0>(context, captures);
            }
        },
    )
    .sample("ERROR: go.mod is not up to date", "failure other")
    .negative_sample("errors.py\nERRORS 0"),
    // Black, Ruff and Prettier, when they only check the formatting.
    Rule::at_start(r"would reformat \S|Code style issues found in ", add_other_error::<0>)
        .sample("would reformat m.py", "failure other"),
    Rule::at_start(r"unformatted: File would be reformatted", add_other_error::<1>)
        .sample("unformatted: File would be reformatted\n --> m.py:1:2", "failure other"),
    Rule::at_start(r"[1-9]\d* files? would be reformatted", add_wrapper_error)
        .sample("1 file would be reformatted.", "failure wrapper")
        .negative_sample("1 file would be left unchanged."),
    // These tools reject an option without printing an error label.
    Rule::at_start(r"no such option: |nvcc fatal|Unrecognized VM option|javac: invalid ", add_other_error::<0>)
        .sample("no such option: --install-option", "failure other"),
    Rule::anywhere(r"^\S+: (?:error|ERROR|Error): ", add_vague_error::<0>)
        .sample("dh_install: error: missing files, aborting", "failure other"),
];
