//! `envdiff why [RUN_URL]`

use super::output::Document;
use super::repository::RepositoryOptions;
use super::{EXIT_CHANGES, EXIT_NO_CHANGES, Settings};
use envdiff::report::{View, html, markdown, why};
use envdiff::workflow::why::{Analysis, RunReport, WhyOptions, explain_run};

#[derive(clap::Args)]
pub struct Arguments {
    /// A GitHub Actions run or job, a GitLab pipeline or job, or a Jenkins build [default: the current branch's latest
    /// failed run]
    run_url: Option<String>,
    /// Explain only this job, or its matrix entries [default: every failed job]
    #[arg(long, value_name = "NAME")]
    job: Option<String>,
    #[command(flatten)]
    repository: RepositoryOptions,
}

pub fn run(arguments: &Arguments, settings: Settings) -> anyhow::Result<u8> {
    let options = WhyOptions {
        url: arguments.run_url.as_deref(),
        job_name: arguments.job.as_deref(),
        repository: arguments.repository.get_choice(),
    };
    let report = explain_run(&settings.reader, &settings.comparer, &options)?;
    settings.output.print(&report)?;
    // The statuses are those of `envdiff GOOD BAD` and `envdiff BAD`.
    let is_unchanged = report.iter_explanations().all(
        |explanation| matches!(&explanation.analysis, Analysis::Comparison { report, .. } if report.changes.is_empty()),
    );
    Ok(if is_unchanged { EXIT_NO_CHANGES } else { EXIT_CHANGES })
}

impl Document for RunReport {
    fn get_data(&self) -> impl serde::Serialize {
        self
    }

    fn render_text(&self, view: View) -> String {
        why::render_run(self, view)
    }

    fn render_markdown(&self, view: View) -> Option<String> {
        Some(markdown::render_run(self, view))
    }

    /// A page shows one comparison, so there is none for a run with several causes.
    fn render_html(&self) -> Option<impl std::fmt::Display> {
        self.other_failures.is_empty().then(|| {
            why::render_analysis(
                &self.first,
                |logs| html::render_comparison(logs).to_string(),
                |log| html::render_diagnosis(log).to_string(),
            )
        })
    }
}
