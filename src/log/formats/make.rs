//! make, ninja and SCons output.

use super::prelude::*;

pub const FORMAT: Format =
    Format::new("make", "make, ninja and SCons: the job count, the directory, and which failures they ignore", RULES);

const RULES: &[Rule] = &[
    // In a log without newlines, this match keeps make's variable arguments from being parsed as an environment dump.
    Rule::at_start(
        r#"(?:g|\+ |/usr/bin/)?make(?: +(?:-\S+|install|all))*(?: +'?\w+=(?:"[^"]*"|\S*))+"#,
        |context, captures| context.secrets.record_secrets_in(captures.text()),
    )
    .sample("make -s API_KEY=hunter2\n+ export ARGS=hunter2", "env ARGS ***"),
    Rule::at_start(
        r"(?:(?:[+$] |NOTE: |\+ /usr/bin/|g)?make|(?:\+ )?ninja) (?:(?:-\w+|\w+=\S+) )*-j ?(\d+)",
        |context, captures| context.add_system_hint("jobs", &captures[1]),
    )
    .sample("+ /usr/bin/make -O -j2 V=1", "system jobs 2"),
    Rule::at_start(r"make\[1\]: Entering directory ['`](/[^']*)'", |context, captures| {
        context.add_system_hint("build_path", &captures[1])
    })
    .sample("make[1]: Entering directory '/build/a-1.0'", "system build_path /build/a-1.0"),
    Rule::anywhere(r"\] Error \d+ \(ignored\)", |context, _| context.outcome.start_phase())
        .sample("make[2]: *** [Makefile:3: clean] Error 1\nmake[1]: [debian/rules:9: clean] Error 2 (ignored)", ""),
    Rule::at_start(r"g?make(?:\[\d+\])?: \*\*\* (\[|Waiting|Deleting)?", |context, captures| {
        if captures[1].is_empty() {
            add_missing_error(context, captures);
        }
        add_wrapper_error(context, captures);
    })
    .sample("make[1]: *** No rule to make target 'a.o', needed by 'a'.  Stop.", "failure missing"),
    Rule::at_start(r"ninja: build stopped", add_wrapper_error)
        .sample("ninja: build stopped: subcommand failed.", "failure wrapper"),
    Rule::at_start(r"scons: done building targets\.", |context, _| context.outcome.mark_passed())
        .sample("scons: done building targets.", "success"),
];
