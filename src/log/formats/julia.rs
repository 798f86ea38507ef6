use super::prelude::*;

pub const FORMAT: Format = Format::new("julia", "Julia: its version, Pkg's package lists, errors and tests", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"[jJ]ulia [vV]ersion (\d\S*)", |context, captures| context.add_tool("julia", &captures[1]))
        .sample("julia version 1.12.5", "tool julia 1.12.5"),
    Rule::at_start(r"Installed (\w+) (?:─)+ v(\d\S*)", |context, captures| {
        context.add_package(Ecosystem::Julia, &captures[1], &captures[2])
    })
    .sample("   Installed Greeting ─── v1.1.0", "package Greeting 1.1.0"),
    Rule::at_start(r"(?:Updating|Status) `[^`]*(?:(Project)|Manifest[\w.-]*)\.toml`", |context, captures| {
        context.get_state::<PackageList>().is_direct = !captures[1].is_empty();
        context.open_block(parse_package_row);
    })
    .sample(
        "Updating `/src/Project.toml`\n  [7876af07] - Old v0.1.0\n⌃ [7876af08] ↑ Greeting v1.0.0 ⇒ v1.1.0",
        "package Greeting 1.1.0 direct",
    ),
    Rule::at_start(r"ERROR: (?:LoadError: )?Unsatisfiable requirements detected", add_resolver_error::<2>)
        .sample("ERROR: Unsatisfiable requirements detected for package Greeting [7876af07]:", "failure resolver"),
    Rule::anywhere(r"(?:Test Failed|Error During Test) at \S+:\d+", add_test_failure::<2>)
        .sample("rounding: Test Failed at /src/test/runtests.jl:3\n  Expression: round(2.5) == 3", "failure test"),
    Rule::at_start(r"ERROR: (?:LoadError: )?Some tests did not pass", add_wrapper_error)
        .sample("ERROR: Some tests did not pass: 0 passed, 1 failed, 0 errored, 0 broken.", "failure wrapper"),
];

#[derive(Default)]
struct PackageList {
    /// Whether the rows are from Project.toml, which has only direct dependencies.
    is_direct: bool,
}

/// Parses `[uuid] + Name v1.0.0`. The UUID has been stripped as a line prefix, unless a status symbol precedes it.
fn parse_package_row(context: &mut RuleContext, line: &str) -> bool {
    let row = pattern!(concat!(
        r"^(?:\S+ \[[0-9a-f]{8}\] )?(?:(?<marker>[+~-]|↑|↓) )?(?<name>[A-Za-z]\w*)",
        r"(?:$| (?:v\S+ ⇒ )?v(?<version>\d\S*))"
    ));
    let Some(row) = row.captures(line) else { return false };
    if row.named("marker") != "-" && !row.named("version").is_empty() {
        context.add_package(Ecosystem::Julia, row.named("name"), row.named("version"));
        if context.get_state::<PackageList>().is_direct {
            context.add_direct_dependency(row.named("name"));
        }
    }
    true
}
