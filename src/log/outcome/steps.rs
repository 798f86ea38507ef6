//! Divides a log into the steps of its CI job.

use crate::limits::MAX_TRACKED_STEPS;
use crate::log::ring_buffer::format_quote;

/// A run of lines that one step printed. A step has several spans if nested steps interrupt it.
#[derive(Clone, Default)]
pub struct StepSpan {
    pub name: Option<String>,
    /// The index of the first line.
    pub start: u64,
    pub has_failed: bool,
    /// Whether the span runs after the build, whatever its result, and so cannot be where the build failed.
    pub is_cleanup: bool,
}

pub struct StepTracker {
    /// In log order, and never empty. Each span ends where the next starts.
    spans: Vec<StepSpan>,
    /// The name of the CI step that nested steps belong to.
    outer_name: Option<String>,
    is_in_cleanup: bool,
}

impl Default for StepTracker {
    fn default() -> Self {
        StepTracker { spans: vec![StepSpan::default()], outer_name: None, is_in_cleanup: false }
    }
}

impl StepTracker {
    pub fn get_spans(&self) -> &[StepSpan] {
        &self.spans
    }

    pub fn get_outer_name(&self) -> Option<&str> {
        self.outer_name.as_deref()
    }

    /// Starts a CI step at line `start`. A `name` of `None` starts output that belongs to no known step.
    pub fn begin_step(&mut self, name: Option<&str>, start: u64) {
        self.outer_name = name.map(|name| format_quote(name.trim().as_bytes()));
        self.resume_outer_step(start);
    }

    /// Starts a step within the current CI step, such as a Dockerfile instruction.
    pub fn begin_nested_step(&mut self, name: &str, start: u64) {
        let name = format_quote(name.trim().as_bytes());
        self.push_span(Some(self.outer_name.as_ref().map_or(name.clone(), |outer| format!("{outer} / {name}"))), start);
    }

    pub fn resume_outer_step(&mut self, start: u64) {
        self.push_span(self.outer_name.clone(), start);
    }

    /// Renames the current step, for CI systems that print the name after the output.
    pub fn rename_step(&mut self, name: &str) {
        self.outer_name = Some(format_quote(name.as_bytes()));
        self.get_current_mut().name = self.outer_name.clone();
    }

    /// Sets whether the current span and all later ones are cleanup.
    pub fn set_cleanup(&mut self, is_cleanup: bool) {
        self.is_in_cleanup = is_cleanup;
        self.get_current_mut().is_cleanup = is_cleanup;
    }

    pub fn is_in_cleanup(&self) -> bool {
        self.is_in_cleanup
    }

    pub fn has_failed_step(&self) -> bool {
        self.spans.iter().any(|span| span.has_failed)
    }

    /// Marks the last span that is not cleanup as failed.
    pub fn mark_failed(&mut self) {
        let index = self.spans.iter().rposition(|span| !span.is_cleanup).unwrap_or(0);
        self.spans[index].has_failed = true;
    }

    pub fn clear_failures(&mut self) {
        self.spans.iter_mut().for_each(|span| span.has_failed = false);
    }

    fn get_current_mut(&mut self) -> &mut StepSpan {
        self.spans.last_mut().expect("spans is never empty")
    }

    fn push_span(&mut self, name: Option<String>, start: u64) {
        self.spans.pop_if(|span| span.start >= start && !span.has_failed);
        if self.spans.len() >= MAX_TRACKED_STEPS {
            // The older half becomes one unnamed span, apart from the first failed span and what precedes it.
            let first_merged = self.spans.iter().position(|span| span.has_failed).map_or(0, |index| index + 1);
            let first_merged = if first_merged < MAX_TRACKED_STEPS / 4 { first_merged } else { 0 };
            let merged = StepSpan { start: self.spans[first_merged].start, ..StepSpan::default() };
            self.spans.splice(first_merged..first_merged + MAX_TRACKED_STEPS / 4, [merged]);
        }
        self.spans.push(StepSpan { name, start, has_failed: false, is_cleanup: self.is_in_cleanup });
    }
}
