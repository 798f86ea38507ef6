//! `envdiff vary --artifact GLOB -- COMMAND`

use super::build::{EXIT_INTERRUPTED, parse_duration, print_status};
use super::output::Document;
use super::{EXIT_CHANGES, EXIT_NO_CHANGES, Settings};
use envdiff::Variation;
use envdiff::report::{self, View};
use envdiff::workflow::vary::{VaryError, VaryOptions, VaryReport, vary_build};
use std::ffi::OsString;
use std::path::Path;

#[derive(clap::Args)]
pub struct Arguments {
    /// The files or directories to compare, relative to the current directory, such as 'dist/*'. May be repeated
    #[arg(long, value_name = "GLOB", required = true)]
    artifact: Vec<String>,
    /// Terminate a build and its child processes after this long: 90s, 20m, 3h
    #[arg(long, value_name = "TIME", default_value = "2h", value_parser = parse_duration)]
    timeout: std::time::Duration,
    /// The build command. It runs without a shell, in a copy of the current directory
    #[arg(trailing_var_arg = true, required = true)]
    command: Vec<OsString>,
}

pub fn run(arguments: &Arguments, settings: Settings) -> anyhow::Result<u8> {
    let report_progress = |number: usize, varied: &[Variation]| {
        let titles: Vec<&str> = varied.iter().map(|variation| variation.title()).collect();
        print_status(&format!(
            "build {number}: varying {}\n",
            if titles.is_empty() { "nothing".into() } else { titles.join(", ") }
        ));
    };
    let options = VaryOptions {
        source_directory: Path::new("."),
        artifact_globs: &arguments.artifact,
        command: &arguments.command,
        timeout: arguments.timeout,
        report_progress: &report_progress,
    };
    let report = match vary_build(&options, &settings.reader) {
        Err(VaryError::Interrupted) => return Ok(EXIT_INTERRUPTED),
        report => report?,
    };
    settings.output.print(&report)?;
    Ok(if report.reproducible { EXIT_NO_CHANGES } else { EXIT_CHANGES })
}

impl Document for VaryReport {
    fn get_data(&self) -> impl serde::Serialize {
        self
    }

    fn render_text(&self, view: View) -> String {
        report::vary::render_text(self, view)
    }
}
