//! Formats the triage of a mass rebuild as terminal text.

use super::View;
use super::counts::{format_count, write_omitted_count};
use super::page::{BAD, BOLD, COMMAND, DIM, PLAIN, Page};
use crate::workflow::triage::{Cause, ErrorKind, SkippedLog, Triage};

const MAX_CAUSES: usize = 20;
const MAX_ERRORS: usize = 3;
const MAX_BUILD_NAMES: usize = 3;
const MAX_LOGS: usize = 10;

pub fn render_text(triage: &Triage, view: View) -> String {
    let mut page = Page::new(view);
    let get_limit = |default: usize| if view.all { usize::MAX } else { default };
    page.push_paragraph(0, BOLD, &format_headline(triage));
    for cause in triage.causes.iter().take(get_limit(MAX_CAUSES)) {
        page.push_blank_line();
        page.push_line(&[(BOLD, &cause.change.to_string())]);
        page.push_paragraph(2, PLAIN, &format_build_counts(cause));
        write_errors(&mut page, &cause.errors, get_limit(MAX_ERRORS), get_limit(MAX_BUILD_NAMES));
        for command in cause.undo.iter().filter(|_| view.all || view.verbose) {
            page.push_full_line(&[(PLAIN, "  undo: "), (COMMAND, command)]);
        }
    }
    if triage.causes.len() > get_limit(MAX_CAUSES) {
        page.push_blank_line();
        write_omitted_count(&mut page, triage.causes.len(), MAX_CAUSES);
    }
    if !triage.unexplained.is_empty() {
        page.push_blank_line();
        page.push_line(&[(BOLD, "Unexplained: "), (PLAIN, &format_count(triage.unexplained.len(), "build"))]);
        write_errors(&mut page, &triage.unexplained_errors, get_limit(MAX_LOGS), get_limit(MAX_BUILD_NAMES));
    }
    for (title, logs) in group_untriaged_logs(triage) {
        page.push_blank_line();
        page.push_line(&[(BOLD, &format!("{title} ({})", logs.len()))]);
        logs.iter().take(get_limit(MAX_LOGS)).for_each(|log| page.push_line(&[(PLAIN, "  "), (PLAIN, log)]));
        write_omitted_count(&mut page, logs.len(), get_limit(MAX_LOGS));
    }
    page.finish()
}

/// Summarizes the rebuild in one sentence.
pub fn format_headline(triage: &Triage) -> String {
    let (pairs, failures) = (format_count(triage.pairs, "build"), triage.count_new_failures());
    let explained = match failures - triage.unexplained.len() {
        0 => String::new(),
        explained => format!(", {explained} of them from {}", format_count(triage.causes.len(), "cause")),
    };
    format!("{pairs}: {} passing, {failures} newly failing{explained}.", triage.passing)
}

/// `212 builds, 3 kinds of error (high confidence; 9000 still pass with it)`
pub fn format_build_counts(cause: &Cause) -> String {
    let (builds, kinds) = (format_count(cause.builds.len(), "build"), format_count(cause.errors.len(), "kind"));
    let passing = match cause.still_passing {
        0 => "none passes".to_owned(),
        1 => "1 still passes".to_owned(),
        many => format!("{many} still pass"),
    };
    format!("{builds}, {kinds} of error ({} confidence; {passing} with it)", cause.confidence)
}

fn write_errors(page: &mut Page, kinds: &[ErrorKind], max_kinds: usize, max_builds: usize) {
    for kind in kinds.iter().take(max_kinds) {
        page.push_line(&[(PLAIN, &format!("{:6}  ", kind.builds.len())), (BAD, &kind.text)]);
        let named = &kind.builds[..kind.builds.len().min(max_builds)];
        let rest = if named.len() < kind.builds.len() { ", ..." } else { "" };
        page.push_paragraph(8, DIM, &format!("{}{rest}", named.join(", ")));
    }
    write_omitted_count(page, kinds.len(), max_kinds);
}

/// Returns the non-empty lists of logs that are neither passes nor new failures, with their headings.
pub fn group_untriaged_logs(triage: &Triage) -> Vec<(&'static str, Vec<String>)> {
    let format_skipped =
        |logs: &[SkippedLog]| logs.iter().map(|skipped| format!("{}: {}", skipped.log, skipped.reason)).collect();
    let lists = [
        ("Already failing", triage.already_failing.clone()),
        ("No final status", triage.unfinished.clone()),
        ("Unpaired", format_skipped(&triage.unpaired)),
        ("Unreadable", format_skipped(&triage.unreadable)),
    ];
    lists.into_iter().filter(|(_, logs)| !logs.is_empty()).collect()
}
