use super::prelude::*;

pub const FORMAT: Format = Format::new("dart", "Dart and Flutter: the SDK version and the packages of `pub`", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"Dart SDK version: (\d\S*)", |context, captures| context.add_tool("dart", &captures[1]))
        .sample("Dart SDK version: 3.12.1 (stable)", "tool dart 3.12.1"),
    Rule::at_start(r"Downloading packages\.\.\.", |context, _| {
        context.open_block(|context, line| {
            let row = pattern!(r"^(?:[+<>*!] )?(\w+) (\d+\.\d+\.\d\S*)").captures(line);
            row.map(|row| context.add_package(Ecosystem::Dart, &row[1], &row[2])).is_some()
        })
    })
    .sample("Downloading packages...\n  http 1.5.0 (1.6.0 available)", "package http 1.5.0"),
    Rule::at_start(r"Got dependencies!|Changed \d+ dependenc(?:y|ies)!", mark_passed)
        .sample("Changed 1 dependency!", "success"),
];
