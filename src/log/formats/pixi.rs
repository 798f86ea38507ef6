use super::prelude::*;

pub const FORMAT: Format =
    Format::new("pixi", "`pixi list`, with its conda and PyPI packages; resolution errors", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"(?:Name|Package) +Version +Build +Size +Kind +Source", |context, captures| {
        parse_rows(context, captures.rest());
        context.open_block(parse_rows);
    })
    .sample(
        "Name   Version  Build       Size       Kind   Source\n\
     bzip2  1.0.8    hda65f42_10 251.77 KiB conda  https://conda.example.org/conda-forge\n\
     six    1.16.0               10.79 KiB  pypi   six-1.16.0-py2.py3-none-any.whl\n+ pytest",
        "package bzip2 1.0.8 hda65f42_10; package six 1.16.0; lists conda",
    ),
    Rule::anywhere(r"Cannot solve the request because of: ", add_resolver_error::<0>).sample(
        "  ╰─▶ Cannot solve the request because of: No candidates were found for zlib 99.*.",
        "failure resolver",
    ),
];

/// Parses the rows in `line`. In a log without newlines there are several.
fn parse_rows(context: &mut RuleContext, line: &str) -> bool {
    let add_row = |row: Captures| {
        let ecosystem = if &row[4] == "conda" { Ecosystem::Conda } else { Ecosystem::Pypi };
        super::add_package_with_build(context, ecosystem, "", &row[1], &row[2], &row[3]);
        context.mark_package_list(Ecosystem::Conda, &Scope::GLOBAL);
    };
    let row = pattern!(r"([\w.-]+) +(\d\S*) +(?:(\S+) +)??(?:[\d.]+ \w*B +)?(conda|pypi)\b");
    row.captures_iter(line).map(add_row).count() > 0
}
