//! Jenkins console logs.

use super::prelude::*;

pub const FORMAT: Format = Format::new("jenkins", "Jenkins: the agent, the workspace and the status", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(
        r"(?:Building|Running) (?:(?:remotely )?on (the built-in node|\S+) (?:\([^)]*\) )?)?in (?:workspace )?((?:/|\w:\\)\S+)",
        |context, captures| {
            context.outcome.start_harness();
            context.add_system("hostname", &captures[1]);
            context.add_system("build_path", &captures[2]);
        },
    )
    .sample(
        "Building remotely on agent-3 (linux) in workspace /ws/app",
        "system build_path /ws/app; system hostname agent-3",
    ),
    Rule::at_start(r"\[Pipeline\] (?:\{ \((.+)\))?", |context, captures| {
        context.outcome.mark_ci_marker();
        match &captures[1] {
            "" => {}
            "Declarative: Post Actions" => context.outcome.begin_cleanup(),
            stage => context.outcome.begin_named_step(stage),
        }
    })
    .sample("[Pipeline] { (Test)\n[Pipeline] error", ""),
    Rule::at_start(r#"Stage ".+" skipped due to earlier failure"#, |context, _| context.outcome.mark_step_skipped())
        .sample("Stage \"Deploy\" skipped due to earlier failure(s)", ""),
    Rule::at_start(
        r"Build step '[^']+' marked build as failure|ERROR: script returned exit code|Failed in branch ",
        set_failed,
    )
    .sample("Build step 'Execute shell' marked build as failure", "failure wrapper"),
    Rule::at_start(r"Finished: (SUCCESS|FAILURE|UNSTABLE|ABORTED)", |context, captures| {
        context.set_result(&captures[1] == "SUCCESS", captures)
    })
    .sample("Finished: SUCCESS", "success"),
    Rule::at_start(r"git --version # 'git version (\d[\w.]*)", |context, captures| {
        context.add_tool("git", &captures[1])
    })
    .sample(" > git --version # 'git version 2.17.1'", "tool git 2.17.1"),
];
