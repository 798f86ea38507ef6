//! Formats a build history as an HTML timeline, and the triage of a mass rebuild as a bar chart.

use super::comparison::Findings;
use super::differences::Differences;
use super::{Page, render_prose};
use crate::report::counts::format_count;
use crate::report::{self, outline};
use crate::workflow::history::{History, Outcome, Run};
use crate::workflow::triage::Triage;
use askama::Template;

/// How many of its changes a build on the timeline lists.
const MAX_CHANGES_PER_RUN: usize = 100;
/// A longer timeline has thin bars without names.
const MAX_LABELLED_RUNS: usize = 50;

pub fn render_history(history: &History) -> String {
    let comparison = report::history::get_comparison(history);
    let title = report::history::format_headline(history);
    let sections: [&dyn std::fmt::Display; _] =
        [&Timeline { history, title: &title }, &Findings { comparison }, &Differences::new(comparison)];
    Page { title: &title, sections: &sections }.to_string()
}

pub fn render_triage(triage: &Triage) -> String {
    let title = report::triage::format_headline(triage);
    Page { title: &title, sections: &[&Causes { triage, title: &title }] }.to_string()
}

#[derive(Template)]
#[template(path = "timeline.html", config = "src/report/html/askama.toml")]
struct Timeline<'a> {
    history: &'a History,
    title: &'a str,
}

impl Timeline<'_> {
    fn find_max_change_count(&self) -> usize {
        self.history.runs.iter().map(|run| run.changes.len()).max().unwrap_or(0).max(1)
    }

    fn find_first_bad_index(&self) -> Option<usize> {
        self.history.runs.iter().position(|run| self.history.first_bad.as_ref() == Some(&run.log))
    }

    /// Returns the name of `run` without the directory prefix and the suffix that all builds share.
    fn shorten_name<'r>(&self, run: &'r Run) -> &'r str {
        let ends = [self.history.runs.first(), self.history.runs.last()];
        let is_shared = |has: &dyn Fn(&str) -> bool| ends.iter().flatten().all(|end| has(&end.log)) && has(&run.log);
        let log = run.log.as_str();
        let mut directories = log.rmatch_indices('/').map(|(slash, _)| &log[..=slash]);
        let rest =
            &log[directories.find(|directory| is_shared(&|log| log.starts_with(directory))).map_or(0, str::len)..];
        let mut suffixes = rest.match_indices(['.', '/']).map(|(dot, _)| &rest[dot..]);
        &rest[..rest.len() - suffixes.find(|suffix| is_shared(&|log| log.ends_with(suffix))).map_or(0, str::len)]
    }
}

/// Returns the CSS class of `outcome`, and a symbol that identifies it without colour.
fn get_outcome_style(outcome: &Outcome) -> (&'static str, char) {
    match outcome {
        Outcome::Good => ("success", '✓'),
        Outcome::Bad => ("failure", '✕'),
        Outcome::Flaky => ("unknown", '!'),
        Outcome::Unknown => ("unknown", '?'),
    }
}

#[derive(Template)]
#[template(path = "causes.html", config = "src/report/html/askama.toml")]
struct Causes<'a> {
    triage: &'a Triage,
    title: &'a str,
}

impl Causes<'_> {
    fn find_max_build_count(&self) -> usize {
        self.triage.causes.iter().map(|cause| cause.builds.len()).fold(self.triage.unexplained.len(), usize::max)
    }

    /// Partitions the paired builds into `(CSS class, label, count)`.
    fn count_by_category(&self) -> impl Iterator<Item = (&'static str, &'static str, usize)> {
        let triage = self.triage;
        let shares = [
            ("success", "passing", triage.passing),
            ("failure", "explained", triage.count_new_failures() - triage.unexplained.len()),
            ("unknown", "unexplained", triage.unexplained.len()),
            ("other", "already failing or no final status", triage.already_failing.len() + triage.unfinished.len()),
        ];
        shares.into_iter().filter(|(.., count)| *count > 0)
    }
}
