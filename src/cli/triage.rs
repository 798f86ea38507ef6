//! `envdiff triage GOOD_DIR BAD_DIR`

use super::output::Document;
use super::{EXIT_CHANGES, EXIT_NO_CHANGES, Settings};
use envdiff::Pair;
use envdiff::report::{self, View};
use envdiff::workflow::triage::{Triage, triage_logs};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The logs or manifests from before the rebuild
    good_dir: PathBuf,
    /// The logs or manifests of the rebuild
    bad_dir: PathBuf,
}

pub fn run(arguments: &Arguments, settings: Settings) -> anyhow::Result<u8> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} builds, {eta} left")?;
    let progress = ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear);
    let directories = Pair::new(arguments.good_dir.as_path(), arguments.bad_dir.as_path());
    let triage = triage_logs(directories, &settings.reader, &settings.comparer, &progress)?;
    drop(progress);
    settings.output.print(&triage)?;
    anyhow::ensure!(
        triage.pairs > 0,
        "no log in {} matches a log in {}\nhint: logs are paired by the package that they build, or by file name",
        directories.bad.display(),
        directories.good.display()
    );
    Ok(if triage.count_new_failures() + triage.unfinished.len() == 0 { EXIT_NO_CHANGES } else { EXIT_CHANGES })
}

impl Document for Triage {
    fn get_data(&self) -> impl serde::Serialize {
        self
    }

    fn render_text(&self, view: View) -> String {
        report::triage::render_text(self, view)
    }

    fn render_markdown(&self, view: View) -> Option<String> {
        Some(report::markdown::render_triage(self, view))
    }

    fn render_html(&self) -> Option<impl std::fmt::Display> {
        Some(report::html::render_triage(self))
    }
}
