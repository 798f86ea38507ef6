//! Determines how a build ended, and which lines may be its root error.
//!
//! While the log is scanned, rules report steps, progress and errors to [`Outcome`], which also retains recent lines.
//! After the last line, `status` decides the result, `features` scores the candidate lines, and `quote` formats them.

mod failed_step;
mod features;
mod line_store;
mod matches;
mod output;
mod quote;
mod signals;
mod status;
mod steps;
mod summary;
mod test_name;

pub use features::{Features, WEIGHTS as ROOT_ERROR_WEIGHTS};
pub use matches::Specificity;

use super::errors::languages::classify_exception;
use super::ring_buffer::format_quote;
use super::scanner::Line;
use crate::limits::{MAX_CONTEXT_LINES, MAX_MESSAGES};
use crate::model::{ErrorCategory, Location, LogLine};
use crate::text::pattern::pattern;
use crate::text::template::LineTemplate;
use bstr::ByteSlice;
use foldhash::HashSet;
use line_store::{LineStore, StoredLine};
use matches::{ErrorMatch, ErrorMatchList};
use signals::{Signal, detect_signals};
use std::ops::Range;
use steps::StepTracker;

/// The maximum number of lines between an exception and the report that it was handled.
const MAX_HANDLER_DISTANCE: u64 = 3;
/// The maximum number of lines between a warning and the report that it failed the build.
const MAX_WARNING_DISTANCE: u64 = 300;
/// A CI system's step header without an end marker is taken to end after this many lines.
const MAX_HEADER_LINES: u64 = 500;

/// The state of the CI system or package builder that runs the build and reports its result.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum HarnessState {
    #[default]
    Absent,
    Running,
    Finished,
}

/// Line indexes in this module count non-empty lines, or the records of a log without newlines.
#[derive(Default)]
pub struct Outcome {
    lines: LineStore,
    steps: StepTracker,
    matches: ErrorMatchList,
    warnings: Vec<LogLine>,
    warning_templates: HashSet<LineTemplate>,
    harness_state: HarnessState,
    has_harness_failed: bool,
    /// The build continued after the lines before this index.
    progress_index: u64,
    /// The first line that reported a failure since the build last continued.
    stop_index: Option<u64>,
    /// The last line that reported a success, unless a step has started since.
    success_index: Option<u64>,
    /// The last line that reported the success of a whole build.
    final_success_index: Option<u64>,
    /// The last line that a rule declared not to be an error.
    harmless_index: Option<u64>,
    /// The end of the step header, in which a CI system echoes the step's script and variables.
    header_end: u64,
    /// The text of the line that ends the step header.
    header_end_marker: &'static [u8],
    /// The lines that were recent when the first step failed or cleanup started. They are never evicted.
    pinned_lines: Option<Range<u64>>,
    /// The indentation of the traceback whose exception line is still to come.
    traceback_indent: Option<usize>,
    is_after_blank_line: bool,
    current_template: LineTemplate,
    /// The step column of the previous line, in the output of `gh run view --log`.
    step_column: Vec<u8>,
    /// Whether the input names its steps outside the log text, which makes the names in the text redundant.
    has_external_step_names: bool,
}

/// The interface for `RuleContext`.
impl Outcome {
    /// Starts a text. In the archive of a GitHub Actions run, a `member` named `job/3_Test.txt` is one step.
    pub fn begin_member(&mut self, member: Option<&str>) {
        self.lines.begin_member(member);
        let step_name = member.and_then(|member| pattern!(r"/\d+_([^/]+)\.txt$").captures(member));
        (self.has_external_step_names, self.header_end) = (step_name.is_some(), 0);
        if step_name.is_some() || self.steps.get_outer_name().is_some() {
            self.steps.begin_step(step_name.map(|captures| captures.get(1)), self.lines.get_line_count());
            self.steps.set_cleanup(false);
        }
    }

    pub fn push_blank_line(&mut self) {
        self.is_after_blank_line = true;
    }

    pub fn push_line(&mut self, line: &Line, template: LineTemplate) {
        if let Some(job_step) = line.job_step.filter(|job_step| job_step.step != self.step_column) {
            self.begin_step_from_column(job_step.step);
        }
        self.lines.push_line(line, template, std::mem::take(&mut self.is_after_blank_line));
        self.current_template = template;
        if self.get_line_index() < self.header_end {
            if line.text.contains_str(self.header_end_marker) {
                self.header_end = 0;
            } else {
                self.mark_ci_marker();
            }
        }
        if self.traceback_indent.is_some_and(|indent| line.indent <= indent) {
            self.parse_traceback_line(&line.text.to_str_lossy());
        }
        if self.lines.is_eviction_due() {
            let get_context_range = |found: &ErrorMatch| {
                found.line_index.saturating_sub(MAX_CONTEXT_LINES as u64)..found.line_index + quote::LINES_AFTER as u64
            };
            let context_ranges = self.matches.as_slice().iter().map(get_context_range);
            self.lines.evict_chunks(&context_ranges.chain(self.pinned_lines.clone()).collect::<Vec<_>>());
        }
    }

    /// Records the current line as an error. `text` is the line, or the part of it that holds the message.
    pub fn add_error(
        &mut self,
        specificity: Specificity,
        category: ErrorCategory,
        continuation_count: usize,
        text: &str,
    ) {
        let line_index = self.get_line_index();
        if self.harmless_index == Some(line_index) || line_index < self.header_end {
            return;
        }
        // Progress that the same line reported precedes its error.
        self.progress_index = self.progress_index.min(line_index);
        let is_consequence = self.has_stopped();
        if specificity == Specificity::Wrapper {
            self.mark_stopped();
        }
        match self.matches.get_last_mut().filter(|last| last.line_index == line_index) {
            // Rules run from the most specific, so the first match stands, with two exceptions.
            Some(first) => {
                let is_refinement = first.specificity == Specificity::Vague && specificity > Specificity::Vague;
                if is_refinement || category.is_infrastructure() {
                    (first.specificity, first.category) = (specificity.max(first.specificity), category);
                }
            }
            None => {
                let (text, template) = (format_quote(text.as_bytes()), self.current_template);
                let found = ErrorMatch {
                    line_index,
                    text,
                    template,
                    specificity,
                    category,
                    continuation_count,
                    is_consequence,
                    is_handled: false,
                };
                self.matches.insert(found, self.progress_index);
            }
        }
    }

    /// Records the current line, `summary`, which says that warnings failed the build, and the first of them as the error.
    pub fn promote_first_warning(&mut self, summary: &str) {
        let is_warning = |line: &StoredLine| {
            let signals = detect_signals(line.text);
            signals.contains(Signal::WarningWord)
                && (signals.contains(Signal::SourceLocation) || signals.contains(Signal::InnerSourceLocation))
        };
        let start = self.progress_index.max(self.get_line_index().saturating_sub(MAX_WARNING_DISTANCE));
        let Some(warning) = self.lines.iter_from(start).find(is_warning) else {
            return self.add_error(Specificity::Specific, ErrorCategory::Compile, 0, summary);
        };
        let found = ErrorMatch {
            line_index: warning.index,
            text: format_quote(warning.text),
            template: warning.metadata.template,
            specificity: Specificity::Decisive,
            category: ErrorCategory::Compile,
            continuation_count: 0,
            is_consequence: false,
            is_handled: false,
        };
        self.matches.insert(found, self.progress_index);
        self.add_error(Specificity::Wrapper, ErrorCategory::Wrapper, 0, summary);
    }

    pub fn has_warning_capacity(&self) -> bool {
        self.warnings.len() < MAX_MESSAGES
    }

    /// Records a warning, unless one with the same template of `key` is already stored.
    pub fn add_warning(&mut self, key: &[u8], text: &[u8], location: &Location) {
        if self.has_warning_capacity() && self.warning_templates.insert(LineTemplate::new(key)) {
            self.warnings.push(LogLine { location: location.clone(), text: format_quote(text) });
        }
    }

    /// Returns the index of the current line.
    fn get_line_index(&self) -> u64 {
        self.lines.get_line_count().saturating_sub(1)
    }

    fn begin_step_from_column(&mut self, column: &[u8]) {
        column.clone_into(&mut self.step_column);
        // `gh` prints this placeholder when the run's archive has no file for each step.
        self.has_external_step_names = column != b"UNKNOWN STEP";
        if self.has_external_step_names {
            self.steps.begin_step(Some(&column.to_str_lossy()), self.lines.get_line_count());
        }
    }

    /// Handles a line that is not indented more than the open traceback. The exception's class can have any name.
    fn parse_traceback_line(&mut self, text: &str) {
        if let Some(class) = pattern!(r"^((?:\w+\.)+\w+|[A-Z]\w+)(?:: |:?$)").captures(text) {
            self.traceback_indent = None;
            let (specificity, category, continuation_count) = classify_exception(class.get(1), class.rest());
            self.add_error(specificity, category, continuation_count, text);
        } else if self.lines.get_last_line_mut().is_some_and(|line| line.follows_blank_line) {
            self.traceback_indent = None;
        }
    }
}

/// Steps, for the rules of CI systems.
impl Outcome {
    /// Starts a CI step after the current line.
    pub fn begin_named_step(&mut self, name: &str) {
        self.success_index = None;
        if !self.has_external_step_names {
            self.steps.begin_step(Some(name), self.lines.get_line_count());
        }
    }

    /// Ends the current CI step after the current line.
    pub fn end_named_step(&mut self) {
        self.steps.begin_step(None, self.lines.get_line_count());
    }

    /// Sets the name of the current CI step.
    pub fn rename_step(&mut self, name: &str) {
        self.steps.rename_step(name);
    }

    /// Starts a step within the current CI step, after the current line.
    pub fn begin_nested_step(&mut self, name: &str) {
        self.steps.begin_nested_step(name, self.lines.get_line_count());
    }

    /// Ends the nested step after the current line.
    pub fn end_nested_step(&mut self) {
        self.steps.resume_outer_step(self.lines.get_line_count());
    }

    /// Starts the steps that run after the build, whatever its result.
    pub fn begin_cleanup(&mut self) {
        self.pin_recent_lines();
        self.steps.begin_step(None, self.get_line_index());
        self.steps.set_cleanup(true);
    }

    /// Declares that the current step was skipped because an earlier one failed, as all later ones will be.
    pub fn mark_step_skipped(&mut self) {
        self.steps.set_cleanup(true);
    }

    /// Declares that the current step failed, without deciding the result of the build.
    pub fn mark_step_failed(&mut self) {
        if !self.steps.has_failed_step() {
            self.pinned_lines = None;
            self.pin_recent_lines();
        }
        self.steps.mark_failed();
    }

    /// Treats the following lines as CI markers, up to but excluding the one that contains `end_marker`.
    pub fn begin_step_header(&mut self, end_marker: &'static [u8]) {
        (self.header_end, self.header_end_marker) = (self.get_line_index() + MAX_HEADER_LINES, end_marker);
    }

    /// Declares that the CI system printed the current line. Such a line is never quoted.
    pub fn mark_ci_marker(&mut self) {
        if let Some(line) = self.lines.get_last_line_mut() {
            // In a log without newlines, the record continues with the build's output.
            line.is_marker = line.column.is_none();
            if line.is_marker {
                self.mark_line_harmless();
            }
        }
    }

    fn pin_recent_lines(&mut self) {
        self.pinned_lines.get_or_insert(self.lines.get_first_recent_index()..self.lines.get_line_count());
    }
}

/// Progress and results, for all rules.
impl Outcome {
    /// A harness that always reports a result has started, so a log without that result is truncated.
    pub fn start_harness(&mut self) {
        self.harness_state = HarnessState::Running;
        self.steps.set_cleanup(false);
    }

    /// The harness reports the result of the build. The last result stands.
    pub fn finish_harness(&mut self, is_success: bool) {
        (self.harness_state, self.has_harness_failed) = (HarnessState::Finished, !is_success);
        if is_success {
            self.mark_finished();
            self.progress_index = self.lines.get_line_count();
            self.steps.clear_failures();
            return;
        }
        self.mark_stopped();
        if !self.steps.has_failed_step() {
            self.mark_step_failed();
            self.end_nested_step();
        }
    }

    /// The harness ends without stating a result, which means success unless it reported a failure earlier.
    pub fn end_harness(&mut self) {
        self.finish_harness(!self.has_harness_failed);
    }

    /// The harness will report a failure, although the current step continues.
    pub fn mark_deferred_failure(&mut self) {
        self.has_harness_failed = true;
        self.mark_step_failed();
    }

    /// A stage that always reports its end has started, so earlier successes no longer decide the result.
    pub fn clear_success(&mut self) {
        self.success_index = None;
    }

    /// One tool reports success.
    pub fn mark_passed(&mut self) {
        self.start_phase();
        self.success_index = Some(self.get_line_index());
    }

    /// A tool reports that its whole build passed. Unlike after [`Self::mark_passed`], any output may follow.
    pub fn mark_finished(&mut self) {
        self.mark_passed();
        self.final_success_index = self.success_index;
    }

    /// A phase starts that runs only if everything before it succeeded.
    pub fn start_phase(&mut self) {
        if self.has_harness_failed {
            self.mark_stopped();
        } else {
            self.stop_index = None;
        }
        self.mark_progress();
    }

    /// The build continues, unless it has stopped, in which case the current line is from a replay of its output.
    pub fn mark_progress(&mut self) {
        if !self.has_stopped() && !self.steps.is_in_cleanup() {
            self.progress_index = self.lines.get_line_count();
        }
    }

    /// The build has failed, so later errors are consequences.
    pub fn mark_stopped(&mut self) {
        self.stop_index.get_or_insert(self.get_line_index());
    }

    pub fn has_stopped(&self) -> bool {
        self.stop_index.is_some()
    }

    /// A Python traceback starts on the current line, which is indented by `indent`.
    pub fn begin_traceback(&mut self, indent: usize) {
        self.traceback_indent = Some(indent);
    }

    /// The exception on a line just before the current one was caught.
    pub fn mark_last_error_handled(&mut self) {
        let line_index = self.get_line_index();
        if let Some(last) = self.matches.get_last_mut() {
            last.is_handled |= line_index - last.line_index <= MAX_HANDLER_DISTANCE;
        }
    }

    /// The current line is not an error, whichever rule matches it later.
    pub fn mark_line_harmless(&mut self) {
        self.harmless_index = Some(self.get_line_index());
        // A record of a log without newlines is too long for its signals to be meaningful, so it is not a candidate.
        if let Some(line) = self.lines.get_last_line_mut() {
            line.is_marker |= line.column.is_some();
        }
    }
}
