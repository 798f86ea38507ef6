//! Compares the ends of two logs.

use crate::model::{LogLine, Manifest, Pair, Status, Step};
use crate::text::template::LineTemplate;

/// The end of the failing step's output, and of the same step's output in the good log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StepComparison<'a> {
    /// The name of the step, if the log has one.
    pub name: Option<&'a str>,
    /// The last lines of the step in the bad log.
    pub bad_lines: Vec<ComparedLine<'a>>,
    /// The last lines of the step in the good log. Empty if it has no such step.
    pub good_lines: Vec<ComparedLine<'a>>,
}

/// A line of one log, and whether the other log has its template.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ComparedLine<'a> {
    /// The line.
    pub line: &'a LogLine,
    /// Whether the other log is known to have no line with this template.
    pub is_unique: bool,
}

/// Returns the step that failed, or the last step if the status of `bad` is unknown. Returns `None` if `bad` passed.
pub fn compare_failing_step<'a>(good: Option<&'a Manifest>, bad: &'a Manifest) -> Option<StepComparison<'a>> {
    let step = bad.steps.iter().find(|step| step.failed).or(bad.steps.last());
    let step = step.filter(|_| bad.status != Status::Success)?;
    let good_step = good.and_then(|good| {
        let same_step = good.steps.iter().rfind(|other| other.name == step.name);
        same_step.or(good.steps.first().filter(|_| good.steps.len() == 1))
    });
    let compare_lines = |step: &'a Step, other: Option<&Manifest>| {
        let is_unique = |line| other.is_some_and(|other| other.templates.is_complete() && !has_template(other, line));
        step.last_lines.iter().map(|line| ComparedLine { line, is_unique: is_unique(line) }).collect()
    };
    Some(StepComparison {
        name: step.name.as_deref(),
        bad_lines: compare_lines(step, good),
        good_lines: good_step.map(|step| compare_lines(step, Some(bad))).unwrap_or_default(),
    })
}

/// Returns the status of the bad build. Its success becomes unknown if the good log continues past the same line.
pub fn revise_bad_status(Pair { good, bad }: Pair<&Manifest>) -> Status {
    let (Some(good_line), Some(bad_line)) = (&good.success_line, &bad.success_line) else { return bad.status };
    if bad.templates.is_complete() && has_template(good, bad_line) && !has_template(bad, good_line) {
        log::debug!("the bad log ends at line {}, and the good log continues past that message", bad_line.location);
        return Status::Unknown;
    }
    bad.status
}

fn has_template(manifest: &Manifest, line: &LogLine) -> bool {
    manifest.templates.contains(LineTemplate::new(line.text.as_bytes()))
}
