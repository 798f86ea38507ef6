use super::prelude::*;

pub const FORMAT: Format = Format::new("opam", "Packages that opam installs, and its resolution errors", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"The following actions will be performed:", |context, _| context.open_block(parse_action_row))
        .sample(
            "The following actions will be performed:\n=== install 1 package\n  ∗ fmt 0.9.0 [required by logs]",
            "package fmt 0.9.0 for logs",
        ),
    Rule::at_start(r"\[ERROR\] Package conflict!", add_resolver_error::<2>)
        .sample("[ERROR] Package conflict!\n  * No agreement on the version of fmt:", "failure resolver"),
];

/// Parses a row of the plan. opam marks the action with a symbol, a verb or both, depending on its version and locale.
fn parse_action_row(context: &mut RuleContext, line: &str) -> bool {
    let row = pattern!(concat!(
        r"^(?:(?:∗|↗|↘|↻) +(?:(?:install|upgrade|downgrade|recompile) +)?|- (?:install|upgrade|downgrade|recompile) +)",
        r"(?<name>[\w+-]+) +(?:\S+ to )?(?<version>[\w.+~-]+)(?:.*\[required by (?<dependents>[^\]]+))?"
    ));
    let Some(row) = row.captures(line) else {
        return ["=== ", "⊘ ", "- remove "].iter().any(|prefix| line.starts_with(prefix));
    };
    context.add_package(Ecosystem::Opam, row.named("name"), row.named("version"));
    for dependent in row.named("dependents").split_terminator(", ") {
        context.add_dependency(dependent, row.named("name"));
    }
    true
}
