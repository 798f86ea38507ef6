//! `envdiff BAD`

use super::Settings;
use super::output::Document;
use envdiff::Manifest;
use envdiff::report::diagnosis::{SingleLog, render_diagnosis};
use envdiff::report::{View, html, markdown};
use envdiff::workflow::diagnose::{LogReport, diagnose};

/// Prints the report on the single log `manifest`, and returns it.
pub fn print_report(manifest: &Manifest, name: &str, settings: &Settings) -> anyhow::Result<LogReport> {
    let report = diagnose(manifest, &settings.comparer.catalogue);
    settings.output.print(&SingleLog { report: &report, name, manifest })?;
    Ok(report)
}

impl Document for SingleLog<'_> {
    fn get_data(&self) -> impl serde::Serialize {
        self.report
    }

    fn render_text(&self, view: View) -> String {
        render_diagnosis(*self, view)
    }

    fn render_markdown(&self, view: View) -> Option<String> {
        Some(markdown::render_diagnosis(*self, view))
    }

    fn render_html(&self) -> Option<impl std::fmt::Display> {
        Some(html::render_diagnosis(*self))
    }
}
