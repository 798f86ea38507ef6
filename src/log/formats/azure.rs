//! Azure Pipelines job logs.

use super::prelude::*;

pub const FORMAT: Format = Format::new("azure", "Azure Pipelines: the agent, its image, tasks and the status", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"(Agent machine name|Current (?:agent|image) version): '([^']+)'", |context, captures| {
        match &captures[1] {
            "Agent machine name" => {
                context.outcome.start_harness();
                context.add_system("hostname", &captures[2]);
            }
            "Current agent version" => context.add_tool("azure-agent", &captures[2]),
            _ => context.add_package(Ecosystem::Image, "runner-image", &captures[2]),
        }
    })
    .sample("Agent machine name: 'vm-1'", "system hostname vm-1"),
    Rule::at_start(r"##\[section\]Finishing: Finalize Job", |context, _| context.outcome.end_harness())
        .sample("##[section]Finishing: Finalize Job", "success"),
    Rule::at_start(r"Downloading task: (\S+) \((\d[\d.]*)\)", |context, captures| {
        context.add_package(Ecosystem::Action, &captures[1], &captures[2])
    })
    .sample("Downloading task: CmdLine (2.250.1)", "package CmdLine 2.250.1"),
    Rule::at_start(r"Agent running as: '([^']+)'", |context, captures| context.add_system("user", &captures[1]))
        .sample("Agent running as: 'vsts'", "system user vsts"),
    Rule::at_start(r"##\[section\]Starting: ", |context, captures| {
        context.outcome.start_phase();
        context.outcome.begin_named_step(captures.rest());
    })
    .sample("a.c:1:1: error: expected ';'\n##[section]Starting: Test", ""),
];
