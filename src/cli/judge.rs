//! `envdiff judge GOOD BAD -- COMMAND`

use super::Settings;
use super::build::{BuildOptions, EXIT_INTERRUPTED, LogArguments, print_status};
use super::output::Document;
use anyhow::Context;
use envdiff::report::{self, View};
use envdiff::workflow::jobs::select_jobs;
use envdiff::workflow::judge::{EXIT_SKIP, Judge, JudgeResult, Judgement};
use std::ffi::OsString;
use std::io::{self, ErrorKind};

/// Aborts `git bisect run`, which would read the usual status 2 as a bad commit.
pub const EXIT_ERROR: u8 = 128;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    logs: LogArguments,
    #[command(flatten)]
    build: BuildOptions,
    /// The build command. It is run without a shell
    #[arg(trailing_var_arg = true, required = true)]
    command: Vec<OsString>,
}

pub fn run(Arguments { logs, build, command }: &Arguments, settings: Settings) -> anyhow::Result<u8> {
    let Settings { reader, comparer, output, .. } = &settings;
    let manifests = logs.read_with_optional_good(reader)?;
    let manifests = select_jobs(manifests.as_ref());
    let expected = build.get_expected_failure(manifests);
    let expected = expected.context("the bad log shows no error\nhint: --any-error counts every failure as bad")?;
    let judge =
        Judge { command, expected, repeat_count: build.repeat, runner: build.create_runner(reader)?, reader, comparer };
    let judgement = match judge.run(manifests, &mut io::stderr()) {
        Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(EXIT_INTERRUPTED),
        judgement => judgement?,
    };
    print_status(&report::judge::format_drift_warning(&judgement.drift, output.view));
    output.print(&judgement)?;
    Ok(match judgement.ruling.result {
        JudgeResult::Good => 0,
        JudgeResult::Bad => 1,
        JudgeResult::Skip => EXIT_SKIP,
    })
}

impl Document for Judgement {
    fn get_data(&self) -> impl serde::Serialize {
        self
    }

    fn render_text(&self, view: View) -> String {
        report::judge::format_ruling(&self.ruling, view)
    }
}
