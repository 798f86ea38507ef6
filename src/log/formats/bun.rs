use super::prelude::*;

pub const FORMAT: Format = Format::new("bun", "Bun: its version, direct dependencies, errors and test results", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"bun [a-z]+ v(\d\S*) \(", |context, captures| context.add_tool("bun", &captures[1]))
        .sample("bun install v1.5.0 (9749a871a)", "tool bun 1.5.0"),
    // Without a note about a newer version, a `+` row has npm's format.
    Rule::at_start(r"\+ (@?[\w./-]+)@(\d\S*) \(v\S+ available\)", |context, captures| {
        context.add_package(Ecosystem::Npm, &captures[1], &captures[2])
    })
    .sample("+ debug@4.3.4 (v4.4.3 available)", "package debug 4.3.4"),
    Rule::at_start(r"installed (@?[\w./-]+)@(\d+\.\d+\.\d\S*)(?:$| with binaries)", |context, captures| {
        context.add_package(Ecosystem::Npm, &captures[1], &captures[2])
    })
    .sample("installed ms@2.1.3", "package ms 2.1.3"),
    Rule::at_start(r"\d+ packages? installed \[", mark_passed).sample("2 packages installed [80.00ms]", "success"),
    Rule::at_start(r#"error: No version matching ""#, add_resolver_error::<0>)
        .sample("error: No version matching \"99\" found for specifier \"ms\"", "failure resolver"),
    Rule::at_start(r#"error: script "[^"]+" exited with code|[1-9]\d* fail$"#, add_wrapper_error)
        .sample("error: script \"check\" exited with code 3", "failure wrapper")
        .negative_sample("0 fail"),
];
