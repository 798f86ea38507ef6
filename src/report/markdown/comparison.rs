//! The Markdown report of a comparison: the conclusion, the error, the revert commands, and collapsed lists.

use super::syntax::{Markdown, escape_prose, format_code, format_code_block};
use crate::model::{Change, Failure, Side};
use crate::rank::Evidence;
use crate::report::outline::{self, ChangeList, Finding, StepLines};
use crate::report::{Comparison, View};
use crate::workflow::compare::Build;

pub fn render_comparison(comparison: Comparison, view: View) -> String {
    let mut markdown = Markdown::new(view);
    markdown.push_block(&format!("### {}", format_headline(comparison)));
    write_findings(&mut markdown, comparison);
    super::repro::write_reproduction(&mut markdown, comparison, view);
    write_lists(&mut markdown, comparison);
    markdown.finish()
}

pub fn format_headline(Comparison { report, .. }: Comparison) -> String {
    match outline::find_cause(report) {
        Some(cause) => format!("{}: {}", cause.label, format_code(&cause.suspect.change.to_string())),
        None => outline::format_conclusion(report),
    }
}

/// Writes the builds, the root error and the suspects.
pub fn write_findings(markdown: &mut Markdown, comparison: Comparison) {
    let Comparison { report, names, .. } = comparison;
    let cause = outline::find_cause(report);
    if cause.is_none() {
        markdown.push_block(&escape_prose(&report.summary));
    }
    let builds = [(Side::Good, "Good"), (Side::Bad, "Bad")]
        .map(|(side, label)| format_build(label, names.side(side), report.builds.side(side)));
    markdown.push_block(&builds.join("\n"));
    report.notes.iter().for_each(|note| markdown.push_block(&format!("> **Note:** {}", escape_prose(note))));
    let step_lines = outline::select_step_lines(comparison.get_failing_step(), report.failure.as_ref());
    write_failure(markdown, report.failure.as_ref(), step_lines.filter(|_| cause.is_none()), names.bad);
    let (blamed, others): (Vec<_>, Vec<_>) =
        outline::select_findings(report).into_iter().partition(|finding| finding.is_blamed);
    for (rank, finding) in blamed.iter().enumerate() {
        let is_headline = rank == 0 && cause.is_some();
        markdown.push_block(&if is_headline { "**Why**".into() } else { format_title(finding) });
        write_evidence(markdown, comparison, finding);
    }
    let others = others.iter().map(|finding| {
        let reasons: Vec<String> = finding.select_reasons().map(|reason| escape_prose(&reason.text)).collect();
        format!("- {}. {}", format_title(finding), reasons.join(" "))
    });
    let others: Vec<String> = others.collect();
    if blamed.is_empty() {
        markdown.push_block(&others.join("\n"));
    }
    report.next_steps.iter().for_each(|step| markdown.push_block(&format!("**Next:** {}", escape_prose(step))));
    if !blamed.is_empty() && !others.is_empty() {
        markdown.push_collapsed(&format!("Other suspects ({})", others.len()), &others.join("\n"));
    }
}

pub fn format_build(label: &str, name: &str, build: &Build) -> String {
    let subject = Some(format_code(&outline::format_subject(build))).filter(|subject| !subject.is_empty());
    let details: Vec<String> = subject.into_iter().chain([outline::format_status(build.status).into()]).collect();
    format!("- {label}: {} ({})", format_code(name), details.join(", "))
}

pub fn write_failure(
    markdown: &mut Markdown,
    failure: Option<&Failure>,
    step_lines: Option<StepLines>,
    log_name: &str,
) {
    if let Some(failure) = failure {
        let location = format_code(&outline::format_failure_location(failure, log_name));
        markdown.push_block(&format!("**Error** at {location}\n\n{}", format_code_block("text", failure.text.lines())));
    }
    if let Some(StepLines { title, lines }) = step_lines {
        markdown.push_block(&format!(
            "**{title}**\n\n{}",
            format_code_block("text", lines.iter().map(|line| line.text.as_str()))
        ));
    }
}

pub fn write_fix(markdown: &mut Markdown, fix: Option<&str>, link: Option<&str>) {
    let link = link.map(|link| if outline::is_http_url(link) { format!("<{link}>") } else { format_code(link) });
    let parts: Vec<String> = fix.map(escape_prose).into_iter().chain(link).collect();
    if !parts.is_empty() {
        markdown.push_block(&format!("**Fix:** {}", parts.join(" ")));
    }
}

fn format_title(finding: &Finding) -> String {
    format!("**{}:** {}", finding.label, format_code(&finding.suspect.change.to_string()))
}

fn write_evidence(markdown: &mut Markdown, comparison: Comparison, finding: &Finding) {
    let reasons: Vec<String> = finding.select_reasons().map(|reason| format_reason(comparison, reason)).collect();
    markdown.push_block(&reasons.join("\n"));
    if let Some(Evidence { fix, link, .. }) = finding.find_known_breakage() {
        write_fix(markdown, fix.as_deref(), link.as_deref());
    }
    if !finding.suspect.undo.is_empty() {
        let commands = format_code_block("sh", finding.suspect.undo.iter().map(String::as_str));
        markdown.push_block(&format!("**To confirm,** revert it and rebuild:\n\n{commands}"));
    } else if let Some(advice) = finding.suspect.describe_revert() {
        markdown.push_block(&format!("**To confirm,** {}.", escape_prose(&advice)));
    }
}

fn format_reason(comparison: Comparison, reason: &Evidence) -> String {
    let lines = outline::get_citations(comparison.report, reason).map(|line| {
        let location = line.quote.location.format_with_log_name(comparison.names.side(line.log));
        format!("\n  - {}: {}", format_code(&location), format_code(&line.quote.text))
    });
    format!("- {}{}", escape_prose(&reason.text), lines.collect::<String>())
}

/// Writes each list of differences as a collapsed table.
pub fn write_lists(markdown: &mut Markdown, Comparison { report, .. }: Comparison) {
    for list in outline::get_lists(report) {
        let rows = list.changes.iter().map(|change| format_row(&list, change));
        let table = markdown.format_table(&["Kind", "Name", "Good", "Bad", "Note"], rows);
        markdown.push_collapsed(&format!("{} ({})", list.title, list.changes.len()), &table);
    }
    if !report.not_shown.is_empty() {
        markdown.push_block(&format!("Neither log shows: {}.", escape_prose(&report.not_shown.join(", "))));
    }
}

fn format_row(list: &ChangeList, change: &Change) -> Vec<String> {
    let values = change.values().map(|value| match value {
        None => format!("*{}*", list.missing),
        Some("") => format!("*{}*", outline::get_empty_placeholder(change.kind)),
        Some(value) => format_code(value),
    });
    vec![
        change.kind.to_string(),
        format_code(&change.format_title()),
        values.good,
        values.bad,
        escape_prose(&outline::format_remark(change)),
    ]
}
