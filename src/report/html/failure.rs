//! The root error with its context, and the failing step beside the same step of the good log.

use crate::failure::{ComparedLine, StepComparison};
use crate::model::{Failure, LogLine};
use crate::report::outline;
use askama::Template;

#[derive(Template)]
#[template(path = "failure.html", config = "src/report/html/askama.toml")]
pub struct FailureSection<'a> {
    pub failure: Option<&'a Failure>,
    pub step: Option<StepComparison<'a>>,
    /// The display name of the bad log.
    pub log_name: &'a str,
}

impl FailureSection<'_> {
    /// The step is expanded if it has information that the root error lacks.
    fn is_step_expanded(&self) -> bool {
        outline::select_step_lines(self.step.clone(), self.failure).is_some()
    }
}

/// Returns the CSS class and the lines of each log that has the step.
fn list_sides<'a>(step: &'a StepComparison) -> impl Iterator<Item = (&'static str, &'a [ComparedLine<'a>])> {
    [("good", &step.good_lines[..]), ("bad", &step.bad_lines[..])].into_iter().filter(|(_, lines)| !lines.is_empty())
}

fn is_error_line(failure: &Failure, line: &LogLine) -> bool {
    line.location == failure.location || failure.text.lines().any(|text| text == line.text)
}
