//! `envdiff history LOG...`

use super::output::Document;
use super::{EXIT_CHANGES, EXIT_NO_CHANGES, Settings, ensure_single_stdin};
use envdiff::report::{self, View};
use envdiff::workflow::history::{History, analyze_history};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The logs or manifests of two or more builds, oldest first
    #[arg(required = true, num_args = 2.., value_name = "LOG")]
    logs: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments, settings: Settings) -> anyhow::Result<u8> {
    ensure_single_stdin(arguments.logs.iter().map(PathBuf::as_path))?;
    let history = analyze_history(&arguments.logs, &settings.reader, &settings.comparer)?;
    settings.output.print(&history)?;
    Ok(if history.first_bad.is_none() && history.report.changes.is_empty() { EXIT_NO_CHANGES } else { EXIT_CHANGES })
}

impl Document for History {
    fn get_data(&self) -> impl serde::Serialize {
        self
    }

    fn render_text(&self, view: View) -> String {
        report::history::render_text(self, view)
    }

    fn render_markdown(&self, view: View) -> Option<String> {
        Some(report::markdown::render_history(self, view))
    }

    fn render_html(&self) -> Option<impl std::fmt::Display> {
        Some(report::html::render_history(self))
    }
}
