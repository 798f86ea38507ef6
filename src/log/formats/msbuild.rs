use super::prelude::*;

pub const FORMAT: Format =
    Format::new("msbuild", "MSVC and MSBuild: tool versions, the Windows SDK and the build status", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(
        r"(?:Microsoft \(R\) (C/C\+\+ Optimizing Compiler|Build Engine)|MSBuild) [vV]ersion (\d[\d.]*)",
        |context, captures| {
            context.add_tool(if captures[1].starts_with('C') { "msvc" } else { "msbuild" }, &captures[2])
        },
    )
    .sample("Microsoft (R) C/C++ Optimizing Compiler Version 19.38.33133 for x64", "tool msvc 19.38.33133"),
    Rule::at_start(r"-- Selecting Windows SDK version (\S+)", |context, captures| {
        context.add_tool("windows-sdk", &captures[1])
    })
    .sample(
        "-- Selecting Windows SDK version 10.0.22621.0 to target Windows 10.0.20348.",
        "tool windows-sdk 10.0.22621.0",
    ),
    Rule::at_start(r"Build (?:(succeeded)|FAILED)\.", |context, captures| match &captures[1] {
        "" => add_wrapper_error(context, captures),
        _ => context.outcome.mark_passed(),
    })
    .sample("Build succeeded.", "success"),
    Rule::at_start(r"\*\* Visual Studio \d+ Developer [\w ]+ v(\d[\d.]+)", |context, captures| {
        context.add_tool("visual-studio", &captures[1])
    })
    .sample("** Visual Studio 2022 Developer Command Prompt v17.8.3", "tool visual-studio 17.8.3"),
];
