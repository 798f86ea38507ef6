//! The content that the text, Markdown and HTML reports share, independent of layout.

use super::counts::format_count;
use crate::failure::StepComparison;
use crate::model::{Change, ErrorCategory, Failure, Kind, LogLine, Side, Status, VersionDelta};
use crate::rank::{self, Citation, Confidence, Evidence, Suspect, Verdict};
use crate::workflow::compare::{Build, Report};

const MAX_DISPLAYED_SUSPECTS: usize = 3;
const MAX_DISPLAYED_REASONS: usize = 3;
/// Reasons with fewer points are listed only by `--verbose`.
const MIN_SIGNIFICANT_POINTS: i32 = 15;

/// Less probable causes of a failure are listed only by `--verbose`.
const MIN_DISPLAYED_PROBABILITY: f64 = 0.05;
/// The number of lines of the failing step that the text and Markdown reports quote.
const MAX_STEP_LINES: usize = 8;

/// A suspect with its heading.
pub struct Finding<'a> {
    /// The heading, such as `Cause (high confidence)`.
    pub label: String,
    pub suspect: &'a Suspect,
    /// Whether the report blames the suspect, as opposed to listing it as an alternative.
    pub is_blamed: bool,
}

impl Finding<'_> {
    /// Returns the reasons to display: the strongest, other significant ones, and any counterevidence.
    pub fn select_reasons(&self) -> impl Iterator<Item = &Evidence> {
        let max_count = if self.is_blamed { MAX_DISPLAYED_REASONS } else { 1 };
        let is_displayed = move |(rank, reason): &(usize, &Evidence)| {
            let is_against = is_counterevidence(reason) || reason.points < 0 && self.suspect.change.unseen;
            *rank == 0 && (self.is_blamed || !self.suspect.reasons.iter().any(is_counterevidence))
                || *rank < max_count && reason.points >= MIN_SIGNIFICANT_POINTS
                || is_against
        };
        self.suspect.reasons.iter().enumerate().filter(is_displayed).map(|(_, reason)| reason)
    }

    /// Returns the reason that has a fix or a link from the catalogue.
    pub fn find_known_breakage(&self) -> Option<&Evidence> {
        self.suspect.reasons.iter().find(|reason| reason.fix.is_some() || reason.link.is_some())
    }
}

/// Returns every suspect with its heading.
pub fn get_all_findings(report: &Report) -> impl Iterator<Item = Finding<'_>> {
    report.suspects.iter().enumerate().map(|(index, suspect)| {
        let first = &report.suspects[0];
        let is_drift = report.verdict == Verdict::Drift;
        let is_named = rank::is_blamed(&report.suspects, 0);
        let leads = suspect.score == first.score;
        let has_leaks = report.reproduction.as_ref().is_some_and(|reproduction| !reproduction.leaks.is_empty());
        let label = match (is_named, leads, suspect.confidence) {
            // Several variations can leak at once, so they are not alternatives.
            (true, _, confidence) if has_leaks && confidence > Confidence::Low => {
                format!("Cause ({confidence} confidence)")
            }
            (true, true, _) if is_tie(report) => "Tied".to_owned(),
            (true, true, Confidence::High) => "Cause (high confidence)".to_owned(),
            (true, true, _) if is_drift => "Most likely to matter".to_owned(),
            (true, true, confidence) => format!("Likely cause ({confidence} confidence)"),
            (true, false, Confidence::High) => "Also (high confidence)".to_owned(),
            (true, false, _) => "Less likely".to_owned(),
            (false, ..) if is_drift => "May matter".to_owned(),
            (false, ..) if suspect.probability < 0.01 => "Unlikely".to_owned(),
            (false, ..) => format!("Possible ({:.0}%)", suspect.probability * 100.0),
        };
        Finding { label, suspect, is_blamed: rank::is_blamed(&report.suspects, index) }
    })
}

/// Returns the findings that a report displays without `--verbose`.
pub fn select_findings(report: &Report) -> Vec<Finding<'_>> {
    let is_significant = |finding: &Finding| {
        finding.suspect.is_linked_to_error()
            && finding.select_reasons().any(|reason| reason.points >= MIN_SIGNIFICANT_POINTS)
    };
    let is_far_behind = |finding: &Finding| {
        finding.suspect.score * 3 < report.suspects[0].score
            || report.failure.is_some() && finding.suspect.probability < MIN_DISPLAYED_PROBABILITY
    };
    // A reader would suspect this change, so the report shows the evidence against that.
    let is_cleared = |finding: &Finding| finding.suspect.reasons.iter().any(is_counterevidence);
    let is_probable =
        |finding: &Finding| report.failure.is_some() && finding.suspect.probability >= rank::MIN_REVERT_PROBABILITY;
    let is_shown = |finding: &Finding| {
        finding.is_blamed
            || is_cleared(finding)
            || is_probable(finding)
            || is_significant(finding) && !is_far_behind(finding)
    };
    get_all_findings(report).filter(is_shown).take(MAX_DISPLAYED_SUSPECTS).collect()
}

fn is_counterevidence(reason: &Evidence) -> bool {
    reason.points < 0 && !reason.lines.is_empty()
}

pub fn is_tie(report: &Report) -> bool {
    matches!(&report.suspects[..], [first, second, ..] if first.score == second.score)
}

/// Returns the log lines that `reason` cites, except those of the root error, which is already displayed.
pub fn get_citations<'a>(report: &'a Report, reason: &'a Evidence) -> impl Iterator<Item = &'a Citation> {
    let is_the_error = |line: &Citation| {
        line.log == Side::Bad && report.failure.as_ref().is_some_and(|failure| failure.text.contains(&line.quote.text))
    };
    reason.lines.iter().filter(move |line| !is_the_error(line))
}

/// Returns the single blamed suspect, if the build failed or its artifacts differ.
pub fn find_cause(report: &Report) -> Option<Finding<'_>> {
    rank::find_cause(report.verdict, &report.suspects, report.artifacts_differ()).and(get_all_findings(report).next())
}

/// Formats the title of a report that has no single cause.
pub fn format_conclusion(report: &Report) -> String {
    match report.verdict {
        Verdict::Environment => "More than one change may be the cause".into(),
        Verdict::Source => "The code is the likelier cause".into(),
        Verdict::Infrastructure => "The infrastructure failed".into(),
        Verdict::Unclear => "No cause found".into(),
        Verdict::Drift => format!("{} in the environment", format_count(report.changes.len(), "change")),
        Verdict::Same => "No changes".into(),
    }
}

/// Formats the location of `failure`, with its step and test if the log shows them.
pub fn format_failure_location(failure: &Failure, log_name: &str) -> String {
    let mut text = failure.location.format_with_log_name(log_name);
    text.extend(failure.step.iter().map(|step| format!(", step: {step}")));
    text.extend(failure.test.iter().map(|test| format!(", test: {test}")));
    text
}

/// Lines from the end of the failing step.
pub struct StepLines<'a> {
    pub title: &'static str,
    pub lines: Vec<&'a LogLine>,
}

/// Returns the lines of `step` to quote if `failure` gives no specific diagnostic: those that the good log lacks, or
/// else the last ones.
pub fn select_step_lines<'a>(step: Option<StepComparison<'a>>, failure: Option<&Failure>) -> Option<StepLines<'a>> {
    let is_unspecific = |failure: &Failure| matches!(failure.problem, ErrorCategory::Wrapper | ErrorCategory::Other);
    let mut lines = step.filter(|_| failure.is_none_or(is_unspecific))?.bad_lines;
    let has_new_lines = lines.iter().any(|compared| compared.is_unique);
    lines.retain(|compared| {
        (compared.is_unique || !has_new_lines)
            && failure.is_none_or(|failure| !failure.text.contains(&compared.line.text))
    });
    let lines: Vec<_> =
        lines[lines.len().saturating_sub(MAX_STEP_LINES)..].iter().map(|compared| compared.line).collect();
    let title = if has_new_lines { "Last lines that the good log does not have" } else { "Last lines of output" };
    (!lines.is_empty()).then_some(StepLines { title, lines })
}

/// One of a report's lists of differences.
pub struct ChangeList<'a> {
    pub title: &'static str,
    pub changes: &'a [Change],
    /// The placeholder for a side that has no value.
    pub missing: &'static str,
}

/// Returns the non-empty lists of `report`.
pub fn get_lists(report: &Report) -> impl Iterator<Item = ChangeList<'_>> {
    let lists = [
        ChangeList { title: "Changes", changes: &report.changes, missing: "absent" },
        ChangeList { title: "Source changes", changes: &report.source, missing: "absent" },
        ChangeList { title: "Per-run differences", changes: &report.circumstances, missing: "absent" },
        ChangeList { title: "Shown by one log only, so not compared", changes: &report.unseen, missing: "not shown" },
    ];
    lists.into_iter().filter(|list| !list.changes.is_empty())
}

/// Returns the placeholder for a value that is present but empty.
pub fn get_empty_placeholder(kind: Kind) -> &'static str {
    if matches!(kind, Kind::Flag | Kind::Package | Kind::Tool) { "present" } else { "empty" }
}

/// Formats the version delta and the detail of `change`.
pub fn format_remark(change: &Change) -> String {
    let step = change.step.filter(|step| !matches!(step, VersionDelta::Upgrade | VersionDelta::Replaced));
    let step = step.map(|step| step.to_string().replace('-', " "));
    step.into_iter().chain(change.detail.clone()).collect::<Vec<_>>().join(", ")
}

pub fn format_status(status: Status) -> &'static str {
    match status {
        Status::Success => "passed",
        Status::Failure => "failed",
        Status::Unknown => "unknown",
    }
}

/// Formats the CI job and the name and version of what was built, as far as the log shows them.
pub fn format_subject(build: &Build) -> String {
    let words = build.subject.iter().flat_map(|subject| [Some(subject.name.as_str()), subject.version.as_deref()]);
    let subject = words.flatten().collect::<Vec<_>>().join(" ");
    match &build.job {
        Some(job) => format!("job {job}  {subject}").trim_end().to_owned(),
        None => subject,
    }
}

/// Whether `link` is a plain HTTP(S) URL. Links from a user-defined catalogue are untrusted.
pub fn is_http_url(link: &str) -> bool {
    crate::text::pattern::pattern!(r"^https?://[\w.~:/?#=&%+,-]+$").is_match(link)
}

/// Splits `sentence` into `(is_code, text)` spans at its backticks.
pub fn split_code_spans(sentence: &str) -> Vec<(bool, &str)> {
    let (mut parts, mut done) = (Vec::new(), 0);
    for quoted in crate::text::pattern::pattern!(r"`([^`]+)`").captures_iter(sentence) {
        parts.extend([(false, &sentence[done..quoted.range().start]), (true, quoted.get(1))]);
        done = quoted.range().end;
    }
    parts.push((false, &sentence[done..]));
    parts
}
