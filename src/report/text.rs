//! The text report of a comparison.

use super::counts::{format_count, write_omitted_count};
use super::outline::{self, Finding, StepLines};
use super::page::{BAD, BOLD, COMMAND, DIM, GOOD, PLAIN, Page, WARNING};
use super::{Comparison, View};
use crate::model::{Change, Failure, Kind, LogLine, Side, Status};
use crate::rank::{Confidence, Evidence, Verdict};
use crate::workflow::compare::{Build, Report};
use indexmap::IndexMap;

const MAX_LINES: usize = 50;
/// The number of change groups listed below a named cause.
const MAX_CHANGES_WITH_CAUSE: usize = 8;
const MAX_DISPLAYED_NOTES: usize = 4;

pub fn render_comparison(comparison: Comparison, view: View) -> String {
    let (mut page, Comparison { report, names, .. }) = (Page::new(view), comparison);
    let name_width = names.good.chars().count().max(names.bad.chars().count());
    for (side, label) in [(Side::Good, "good  "), (Side::Bad, "bad   ")] {
        write_build(&mut page, label, &format!("{:name_width$}", names.side(side)), report.builds.side(side), view);
    }
    write_findings(&mut page, comparison, view);
    super::repro::write_reproduction(&mut page, comparison, view);
    write_changes(&mut page, report, view);
    page.finish()
}

/// Writes one line with the name, status and subject of `build`. `--verbose` adds the formats that matched.
pub(super) fn write_build(page: &mut Page, label: &str, name: &str, build: &Build, view: View) {
    let style = match build.status {
        Status::Success => GOOD,
        Status::Failure => BAD,
        Status::Unknown => WARNING,
    };
    let formats = if view.verbose { build.formats.join(", ") } else { String::new() };
    let details = [outline::format_subject(build), formats].into_iter().filter(|detail| !detail.is_empty());
    let details: String = details.map(|detail| format!("  {detail}")).collect();
    let status = outline::format_status(build.status);
    page.push_line(&[(BOLD, label), (PLAIN, &format!("{name}  ")), (style, status), (PLAIN, &details)]);
}

/// Writes the root error, which is wrapped and never truncated, and the lines that supplement it.
pub(super) fn write_failure(page: &mut Page, failure: Option<&Failure>, step_lines: Option<StepLines>, log_name: &str) {
    if let Some(failure) = failure {
        page.push_line(&[(BOLD, "Error "), (DIM, &outline::format_failure_location(failure, log_name))]);
        failure.text.lines().for_each(|line| page.push_paragraph(2, BAD, line));
        page.push_blank_line();
    }
    if let Some(StepLines { title, lines }) = step_lines {
        page.push_line(&[(BOLD, title)]);
        lines.iter().for_each(|line| page.push_line(&[(DIM, &format!("  {}  ", line.location)), (PLAIN, &line.text)]));
        page.push_blank_line();
    }
}

pub(super) fn write_fix(page: &mut Page, fix: Option<&str>, link: Option<&str>) {
    fix.iter().for_each(|fix| page.push_paragraph(2, PLAIN, &format!("Fix: {fix}")));
    link.iter().for_each(|link| page.push_full_line(&[(DIM, "    "), (DIM, link)]));
}

/// Writes the notes, the root error, the verdict and the suspects.
pub fn write_findings(page: &mut Page, comparison: Comparison, view: View) {
    let report = comparison.report;
    page.push_blank_line();
    let notes = if view.all { usize::MAX } else { MAX_DISPLAYED_NOTES };
    report.notes.iter().take(notes).for_each(|note| page.push_paragraph(0, WARNING, &format!("Note: {note}")));
    write_omitted_count(page, report.notes.len(), notes);
    page.push_blank_line();
    let step_lines = outline::select_step_lines(comparison.get_failing_step(), report.failure.as_ref());
    write_failure(
        page,
        report.failure.as_ref(),
        step_lines.filter(|_| outline::find_cause(report).is_none()),
        comparison.names.bad,
    );
    if report.verdict != Verdict::Environment || outline::is_tie(report) {
        page.push_paragraph(0, BOLD, &report.summary);
    }
    let findings =
        if view.verbose { outline::get_all_findings(report).collect() } else { outline::select_findings(report) };
    for (rank, finding) in findings.iter().enumerate() {
        // Three tied suspects with all their details would exceed `MAX_LINES`.
        let is_detailed = view.verbose || finding.is_blamed && (rank < 2 || view.all);
        page.push_blank_line();
        page.push_line(&[
            (BOLD, &format!("{}: ", finding.label)),
            (if is_detailed { BOLD } else { PLAIN }, &finding.suspect.change.to_string()),
        ]);
        if is_detailed {
            write_reasons(page, comparison, finding, view.verbose);
            write_remedies(page, finding);
        } else {
            page.push_paragraph(
                2,
                PLAIN,
                &finding.select_reasons().map(|reason| reason.text.as_str()).collect::<Vec<_>>().join(" "),
            );
        }
    }
    page.push_blank_line();
    report.next_steps.iter().for_each(|step| page.push_paragraph(0, PLAIN, &format!("Next: {step}")));
}

fn write_reasons(page: &mut Page, Comparison { report, names, .. }: Comparison, finding: &Finding, verbose: bool) {
    let suspect = finding.suspect;
    let location =
        |side| suspect.change.at.side(side).as_ref().map(|location| location.format_with_log_name(names.side(side)));
    let locations: Vec<String> = [Side::Good, Side::Bad].into_iter().filter_map(location).collect();
    if !locations.is_empty() {
        page.push_line(&[(DIM, &format!("  shown at {}", locations.join(" and ")))]);
    }
    let reasons: Vec<&Evidence> =
        if verbose { suspect.reasons.iter().collect() } else { finding.select_reasons().collect() };
    let mut quoted: Vec<&LogLine> = Vec::new();
    for reason in reasons {
        let points = if verbose { format!("{:+} {}: ", reason.points, reason.feature) } else { String::new() };
        page.push_paragraph(2, PLAIN, &format!("{points}{}", reason.text));
        for line in outline::get_citations(report, reason).take(2) {
            if !quoted.contains(&&line.quote) {
                quoted.push(&line.quote);
                let location = line.quote.location.format_with_log_name(names.side(line.log));
                page.push_line(&[(DIM, &format!("    {location}  ")), (PLAIN, &line.quote.text)]);
            }
        }
    }
    if verbose {
        page.push_line(&[(
            PLAIN,
            &format!(
                "  = {} points, probability {:.2}, {} confidence",
                suspect.score, suspect.probability, suspect.confidence
            ),
        )]);
    }
}

fn write_remedies(page: &mut Page, finding: &Finding) {
    if let Some(breakage) = finding.find_known_breakage() {
        write_fix(page, breakage.fix.as_deref(), breakage.link.as_deref());
    }
    let suspect = finding.suspect;
    if finding.is_blamed && !suspect.undo.is_empty() {
        page.push_line(&[(PLAIN, "  To confirm, revert it and rebuild:")]);
        suspect.undo.iter().for_each(|command| page.push_full_line(&[(PLAIN, "    "), (COMMAND, command)]));
    } else if let Some(advice) = suspect.describe_revert().filter(|_| finding.is_blamed) {
        page.push_paragraph(2, PLAIN, &format!("To confirm, {advice}."));
    }
}

fn write_changes(page: &mut Page, report: &Report, view: View) {
    page.push_blank_line();
    let cause = outline::find_cause(report).filter(|cause| cause.suspect.confidence == Confidence::High);
    if let Some(cause) = cause.filter(|_| !view.all && !view.verbose) {
        let other_count = report.changes.iter().filter(|change| **change != cause.suspect.change).count();
        if other_count > 0 {
            page.push_line(&[(
                DIM,
                &format!("{} (--all lists every change)", format_count(other_count, "other change")),
            )]);
        }
        return;
    }
    if view.all {
        for list in outline::get_lists(report) {
            page.push_line(&[(BOLD, &format!("{} ({})", list.title, list.changes.len()))]);
            list.changes.iter().for_each(|change| write_change_line(page, change, 0));
            page.push_blank_line();
        }
    } else {
        write_top_changes(page, report, view.verbose);
        let counts = [
            (report.circumstances.len(), "per-run difference", " such as the date"),
            (report.unseen.len(), "fact", " that only one log shows"),
        ];
        let counts =
            counts.iter().filter(|(count, ..)| *count > 0).map(|(count, noun, rest)| format_count(*count, noun) + rest);
        let counts: Vec<String> = counts.collect();
        if !counts.is_empty() {
            page.push_line(&[(DIM, &format!("Not counted as changes: {}", counts.join(", ")))]);
        }
    }
    if !report.not_shown.is_empty() {
        page.push_line(&[(DIM, &format!("Neither log shows: {}", report.not_shown.join(", ")))]);
    }
}

/// Writes one line for each group of changes, up to `MAX_LINES` for the whole report.
fn write_top_changes(page: &mut Page, report: &Report, verbose: bool) {
    const FOOTER_LINES: usize = 4;
    let max_groups = if verbose { MAX_LINES } else { MAX_LINES.saturating_sub(page.get_line_count() + FOOTER_LINES) };
    let is_explained = matches!(report.verdict, Verdict::Environment | Verdict::Source);
    let max_groups = if is_explained { max_groups.min(MAX_CHANGES_WITH_CAUSE) } else { max_groups };
    let mut groups: IndexMap<&str, (&Change, usize)> = IndexMap::new();
    for change in &report.changes {
        if groups.len() < max_groups || groups.contains_key(change.group.as_str()) {
            groups.entry(&change.group).or_insert((change, 0)).1 += 1;
        }
    }
    if !report.changes.is_empty() {
        page.push_line(&[(BOLD, &format!("Changes ({})", report.changes.len()))]);
    }
    groups.values().for_each(|(change, count)| write_change_line(page, change, count - 1));
    write_omitted_count(page, report.changes.len(), groups.len());
}

pub fn write_change_line(page: &mut Page, change: &Change, related: usize) {
    // For other kinds, `Change`'s `Display` already includes the detail.
    let remark = if change.kind == Kind::Flag || change.good != change.bad && change.step.is_some() {
        outline::format_remark(change)
    } else {
        String::new()
    };
    let related = if related > 0 { format!("with {related} related") } else { String::new() };
    let remarks: Vec<String> = [remark, related].into_iter().filter(|remark| !remark.is_empty()).collect();
    let remarks = if remarks.is_empty() { String::new() } else { format!("  ({})", remarks.join(", ")) };
    page.push_line(&[
        (DIM, &format!("  {:8} ", change.kind.to_string())),
        (PLAIN, &change.to_string()),
        (DIM, &remarks),
    ]);
}
