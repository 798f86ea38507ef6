//! Formats a build history as terminal text.

use super::counts::{format_count, write_omitted_count};
use super::page::{BAD, BOLD, DIM, GOOD, PLAIN, Page, WARNING};
use super::text::{write_change_line, write_findings};
use super::{Comparison, View};
use crate::model::Change;
use crate::rank::Verdict;
use crate::workflow::history::{Cleared, History, Outcome, Run};
use indexmap::IndexSet;

const MAX_NAMES_PER_ROW: usize = 4;
const MAX_CHANGES: usize = 8;
/// In a longer series, only the first and last of each sequence of builds with one outcome are shown.
const MAX_ROWS: usize = 20;

pub fn render_text(history: &History, view: View) -> String {
    let mut page = Page::new(view);
    write_timeline(&mut page, history, view);
    page.push_blank_line();
    page.push_paragraph(0, BOLD, &format_headline(history));
    if history.last_good.is_some() || history.report.verdict == Verdict::Drift {
        write_findings(&mut page, get_comparison(history), view);
    }
    let max_count = if view.all { usize::MAX } else { MAX_CHANGES };
    let changes = &history.report.changes;
    if !changes.is_empty() {
        page.push_blank_line();
        let title = if history.last_good.is_some() { "Changes only at the break" } else { "Changes, first to last" };
        page.push_line(&[(BOLD, &format!("{title} ({})", changes.len()))]);
        changes.iter().take(max_count).for_each(|change| write_change_line(&mut page, change, 0));
        write_omitted_count(&mut page, changes.len(), max_count);
    }
    if !history.cleared.is_empty() {
        page.push_blank_line();
        page.push_line(&[(BOLD, &format!("Cleared by other runs ({})", history.cleared.len()))]);
        for cleared in history.cleared.iter().take(max_count) {
            let proof = format_clearing_outcome(cleared);
            page.push_line(&[(PLAIN, &format!("  {}", cleared.change)), (DIM, &format!("  ({} {proof})", cleared.by))]);
        }
        write_omitted_count(&mut page, history.cleared.len(), max_count);
    }
    page.finish()
}

/// Returns the comparison of the two builds that the report describes.
pub fn get_comparison(history: &History) -> Comparison<'_> {
    let names = history.compared.as_ref().map(String::as_str);
    Comparison { report: &history.report, names, manifests: history.manifests.as_ref() }
}

/// Describes the position of the break in one sentence.
pub fn format_headline(history: &History) -> String {
    let last_bad = history.runs.iter().rposition(|run| run.outcome == Outcome::Bad).unwrap_or(0);
    let recovery = history.runs[last_bad..].iter().find(|run| run.outcome == Outcome::Good);
    let recovery = recovery.map(|run| format!(" The build passes again in {}.", run.log)).unwrap_or_default();
    match (&history.last_good, &history.first_bad) {
        (Some(good), Some(bad)) => format!("The build broke between {good} and {bad}.{recovery}"),
        (None, Some(bad)) => format!("No build passed before {bad}; add older logs to find the break.{recovery}"),
        (_, None) if history.runs.iter().any(|run| run.outcome == Outcome::Flaky) => {
            "There is no break: every failure was intermittent.".to_owned()
        }
        (_, None) => "There is no break: no log shows a failure.".to_owned(),
    }
}

fn write_timeline(page: &mut Page, history: &History, view: View) {
    let runs = &history.runs;
    let width = runs.iter().map(|run| run.log.chars().count()).max().unwrap_or(0);
    for sequence in runs.chunk_by(|a, b| a.outcome == b.outcome) {
        if let [first, between @ .., last] = sequence
            && between.len() > 1
            && runs.len() > MAX_ROWS
            && !view.all
        {
            write_row(page, history, first, width, view);
            let changes = format_count(between.iter().map(|run| run.changes.len()).sum(), "change");
            page.push_line(&[(DIM, &format!("  {} more {} builds, {changes}", between.len(), first.outcome))]);
            write_row(page, history, last, width, view);
        } else {
            sequence.iter().for_each(|run| write_row(page, history, run, width, view));
        }
    }
}

fn write_row(page: &mut Page, history: &History, run: &Run, width: usize, view: View) {
    let style = match run.outcome {
        Outcome::Good => GOOD,
        Outcome::Bad => BAD,
        Outcome::Flaky | Outcome::Unknown => WARNING,
    };
    let is_first_bad = history.first_bad.as_ref() == Some(&run.log);
    let detail = match run.outcome {
        Outcome::Good | Outcome::Bad => format_changes(run, history, is_first_bad),
        Outcome::Flaky | Outcome::Unknown => run.error.clone().unwrap_or("the log shows no final status".into()),
    };
    let outcome = format!("{:7}  ", run.outcome.to_string());
    page.push_line(&[
        (
            if is_first_bad { BOLD } else { PLAIN },
            &format!("{} {:width$}  ", if is_first_bad { '>' } else { ' ' }, run.log),
        ),
        (style, if detail.is_empty() { outcome.trim_end() } else { &outcome }),
        (if is_first_bad { PLAIN } else { DIM }, &detail),
    ]);
    if view.all {
        run.source.iter().chain(&run.changes).for_each(|change| write_change_line(page, change, 0));
    }
}

/// `12 changes: werkzeug, arrow, ...`, with suspects and major version changes first.
fn format_changes(run: &Run, history: &History, is_first_bad: bool) -> String {
    let suspects = history.report.suspects.iter().filter(|_| is_first_bad).map(|suspect| &suspect.change);
    let major = run.changes.iter().filter(|change| change.step.is_some_and(|step| step.is_major()));
    let names: IndexSet<&str> =
        suspects.chain(major).chain(&run.changes).map(|change: &Change| &*change.name).collect();
    let shown: Vec<&str> = names.iter().copied().take(MAX_NAMES_PER_ROW).collect();
    let rest = if names.len() > shown.len() { ", ..." } else { "" };
    let source = (!run.source.is_empty()).then(|| "new source".to_owned());
    let changes = (!run.changes.is_empty())
        .then(|| format!("{}: {}{rest}", format_count(run.changes.len(), "change"), shown.join(", ")));
    [source, changes].into_iter().flatten().collect::<Vec<_>>().join("; ")
}

/// Describes how the build that clears a change ended.
pub fn format_clearing_outcome(cleared: &Cleared) -> &'static str {
    if cleared.outcome == Outcome::Good { "passed with it" } else { "failed without it" }
}
