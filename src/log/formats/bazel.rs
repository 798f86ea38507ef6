use super::autoconf;
use super::prelude::*;

pub const FORMAT: Format =
    Format::new("bazel", "Bazel: its version, the options from rc files, and the build status", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"(?:Build label: |Downloading http\S+/bazel-)(\d[\w.]*)", |context, captures| {
        context.add_tool("bazel", &captures[1])
    })
    .sample(
        "2026/05/28 04:49:25 Downloading https://example.org/7.1.0/release/bazel-7.1.0-linux-x86_64...",
        "tool bazel 7.1.0",
    ),
    // The line with `--isatty` has the client's terminal options, which do not affect the build.
    Rule::at_start(
        concat!(
            r"(?:(?:Inherited '\w+'|'build'|'test') options|Found applicable config definition \S+ in file \S+)",
            r": (--isatty)?"
        ),
        |context, captures| {
            if captures[1].is_empty() {
                autoconf::add_configure_options(context, &captures.rest().replace("--define ", "--define="));
            }
        },
    )
    .sample(
        "  Inherited 'common' options: --isatty=1\n  'build' options: --cxxopt=-std=c++17",
        "flag --cxxopt -std=c++17; lists flag",
    ),
    Rule::at_start(
        r"(Build completed s)|Build completed, \d+ tests? FAILED|(?:ERROR|FAILED): Build did NOT",
        |context, captures| context.set_result(!captures[1].is_empty(), captures),
    )
    .sample("INFO: Build completed successfully, 9 total actions", "success"),
    Rule::anywhere(r"module \S+ not found in registries", add_resolver_error::<0>)
        .sample("ERROR: <root> -> greeting@9.9: module greeting@9.9 not found in registries:", "failure resolver"),
];
