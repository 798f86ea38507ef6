use super::prelude::*;

pub const FORMAT: Format =
    Format::new("mix", "Mix: the versions of Elixir and Erlang, Hex packages, errors and ExUnit results", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"Elixir (\d\S*) \(compiled with", |context, captures| context.add_tool("elixir", &captures[1]))
        .sample("Elixir 1.19.5 (compiled with Erlang/OTP 26)", "tool elixir 1.19.5"),
    Rule::at_start(r"Erlang/OTP (\d+) \[erts-(\d[\d.]*)", |context, captures| {
        super::add_tool_with_build(context, "erlang", &captures[1], &captures[2])
    })
    .sample("Erlang/OTP 29 [erts-17.0.1] [source] [64-bit]", "tool erlang 29 17.0.1"),
    Rule::at_start(r"Resolution completed in \d|Dependency resolution completed:", |context, _| {
        context.open_block(parse_resolution_row)
    })
    .sample(
        "Resolution completed in 0.1s\nUnchanged:\n  log 1.0.0\nUpgraded:\n  greeting 1.0.0 => 1.1.0",
        "package log 1.0.0; package greeting 1.1.0",
    ),
    Rule::at_start(r"Unchecked dependencies for environment ", add_resolver_error::<2>)
        .sample("Unchecked dependencies for environment dev:\n* greeting (Hex package)", "failure resolver"),
    Rule::at_start(r"\*\* \((?:(Mix)|[\w.]*Error)\) ", |context, captures| match &captures[1] {
        "" => add_exception_error(context, captures),
        _ => add_other_error::<0>(context, captures),
    })
    .sample("** (UndefinedFunctionError) function Greeting.hello/0 is undefined", "failure exception"),
    Rule::at_start(r"\d+\) (?:test|doctest|property) .* \([A-Z][\w.]*\)$", add_test_failure::<2>)
        .sample("  1) test rounds numbers (DemoTest)\n     test/demo_test.exs:3", "failure test"),
    Rule::at_start(
        r"(?:\d+ \w+, )*\d+ tests?, (\d+) failures?(?:$|, \d+ (?:excluded|skipped))",
        |context, captures| {
            if &captures[1] == "0" { context.outcome.mark_passed() } else { add_wrapper_error(context, captures) }
        },
    )
    .sample("2 doctests, 9 tests, 0 failures", "success"),
];

/// Parses a heading, a package or a retirement notice in Hex's resolution summary.
fn parse_resolution_row(context: &mut RuleContext, line: &str) -> bool {
    let Some(row) = pattern!(r"^([a-z]\w*) (?:\S+ => )?(\d+\.\d\S*)").captures(line) else {
        return matches!(line, "New:" | "Unchanged:" | "Upgraded:" | "Downgraded:") || line.starts_with('(');
    };
    context.add_package(Ecosystem::Hex, &row[1], &row[2]);
    true
}
