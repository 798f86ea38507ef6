use super::prelude::*;
use super::tree;

pub const FORMAT: Format = Format::new("pnpm", "pnpm: its version, direct dependencies and errors", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"(?:dependencies|devDependencies|optionalDependencies):$", |context, _| {
        context.open_block(parse_dependency_row)
    })
    .sample(
        "dependencies:\n- zod 3.23.0\n+ zod 3.24.1\ndebug 4.3.4\n└── ms 2.1.2\n↑ chalk 4.1.1 → 4.1.2\n\n",
        "package zod 3.24.1 direct; package debug 4.3.4 direct; package ms 2.1.2 for debug; \
         package chalk 4.1.2 direct; lists npm",
    ),
    Rule::at_start(r"Done in [\d.ms ]+ using pnpm v(\d\S*)", |context, captures| {
        context.add_tool("pnpm", &captures[1])
    })
    .sample("Done in 1.6s using pnpm v12.31.0", "tool pnpm 12.31.0; success"),
    // pnpm 12 prints the message below `Error: CODE`. Earlier versions print it after `[CODE]` or `CODE`.
    Rule::at_start(r"(Error: )?(?:\[|\xe2\x80\x89)?ERR_PNPM_(\w+)", |context, captures| {
        let category = match &captures[2] {
            "NO_MATCHING_VERSION" | "OUTDATED_LOCKFILE" | "PEER_DEP_ISSUES" | "FETCH_404" => ErrorCategory::Resolver,
            // These name the workspace package whose script failed.
            code if code.starts_with("RECURSIVE_") => return add_wrapper_error(context, captures),
            _ => ErrorCategory::Other,
        };
        context.add_error(Specificity::Decisive, category, if captures[1].is_empty() { 0 } else { 2 }, captures)
    })
    .sample("\u{2009}ERR_PNPM_NO_MATCHING_VERSION\u{2009} No matching version found for ms@99", "failure resolver"),
    Rule::at_start(r"(?:\[|\xe2\x80\x89)?ELIFECYCLE", add_wrapper_error)
        .sample("ELIFECYCLE  Command failed with exit code 3.", "failure wrapper"),
];

/// Parses a row of a dependency list: an unindented direct dependency, or a branch of its tree.
fn parse_dependency_row(context: &mut RuleContext, line: &str) -> bool {
    let row = pattern!(r"^(?:(?<marker>[+-]|↑|↓) )?(?<name>@?[\w./-]+) (?:\S+ → )?(?<version>\d+\.\d\S*)");
    let Some(row) = row.captures(line) else { return tree::parse_branch(context, line.as_bytes()) };
    if row.named("marker") != "-" {
        context.add_direct_dependency(row.named("name"));
        context.add_package(Ecosystem::Npm, row.named("name"), row.named("version"));
        tree::start_tree(context, Ecosystem::Npm, row.named("name"));
    }
    true
}
