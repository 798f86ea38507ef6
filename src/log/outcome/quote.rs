//! Formats a candidate line as a `Failure`: its complete message, its step and test, and its context.

use super::output::{OutputLine, strip_annotation};
use super::signals::Signal;
use super::steps::StepSpan;
use super::test_name::{find_test_name, parse_test_title};
use crate::model::{ErrorCategory, Failure, LogLine};
use bstr::ByteSlice;

/// The number of context lines after an error.
pub const LINES_AFTER: usize = 14;
const MAX_MESSAGE_LINES: usize = 3;
/// The maximum number of lines between a test's title and the line that says why it failed.
const MAX_REASON_DISTANCE: usize = 10;
/// The maximum number of lines between an assertion and its operands.
const MAX_OPERAND_DISTANCE: usize = 6;

/// One line, with the lines of the same step and command around it.
pub struct Excerpt<'o, 'l> {
    preceding: &'o [OutputLine<'l>],
    line: &'o OutputLine<'l>,
    following: &'o [OutputLine<'l>],
    /// The traced shell command that printed `line`.
    command: Option<&'o OutputLine<'l>>,
    step_name: Option<&'o str>,
}

impl<'o, 'l> Excerpt<'o, 'l> {
    pub fn new(lines: &'o [OutputLine<'l>], index: usize, spans: &'o [StepSpan]) -> Self {
        let line = &lines[index];
        let is_same_span =
            |other: &OutputLine| (other.span_index, other.stored.member) == (line.span_index, line.stored.member);
        let is_boundary = |other: &OutputLine| !is_same_span(other) || other.is_command();
        let boundary = lines[..index].iter().rposition(is_boundary);
        let following_count =
            lines[index + 1..].iter().take(LINES_AFTER).take_while(|other| !is_boundary(other)).count();
        Excerpt {
            preceding: &lines[boundary.map_or(0, |boundary| boundary + 1)..index],
            line,
            step_name: spans[line.span_index].name.as_deref(),
            following: &lines[index + 1..][..following_count],
            command: boundary.map(|boundary| &lines[boundary]).filter(|other| is_same_span(other)),
        }
    }

    /// Returns the error without its context, and the line indexes of its message.
    pub fn to_failure(&self) -> (Failure, Vec<u64>) {
        let message = self.select_message_lines();
        let first_row = match self.line.error_match {
            Some(found) => strip_annotation(found.text.as_bytes()).to_str_lossy().into_owned(),
            None => self.line.format_text(),
        };
        let rows: Vec<String> =
            [first_row].into_iter().chain(message[1..].iter().map(|line| line.format_text())).collect();
        let mut failure = Failure::new(self.line.stored.get_location(), rows.join("\n"), self.infer_category());
        let command = || self.command.map(|line| line.format_text().trim_start_matches(['+', '$', ' ']).to_owned());
        failure.step = self.step_name.map(String::from).or_else(command);
        if matches!(
            failure.problem,
            ErrorCategory::Test
                | ErrorCategory::Exception
                | ErrorCategory::Other
                | ErrorCategory::Crash
                | ErrorCategory::Network
        ) {
            failure.test = find_test_name(self.preceding, &message);
        }
        if failure.test.is_some() && self.line.error_match.is_none() && failure.problem == ErrorCategory::Other {
            failure.problem = ErrorCategory::Test;
        }
        (failure, message.iter().map(|line| line.stored.index).collect())
    }

    /// Returns the line with at most `before_count` lines before it and `after_count` after it.
    pub fn collect_context(&self, before_count: usize, after_count: usize) -> Vec<LogLine> {
        let before = self.command.into_iter().chain(self.preceding);
        let skipped_count = before.clone().count().saturating_sub(before_count);
        let lines = before.skip(skipped_count).chain([self.line]).chain(self.following.iter().take(after_count));
        lines.map(OutputLine::to_log_line).collect()
    }

    /// Returns how many lines before this one its traceback starts, if it is within `max_distance`.
    pub fn find_traceback_distance(&self, max_distance: usize) -> Option<usize> {
        let mut preceding = self.preceding.iter().rev().take(max_distance);
        preceding.position(|line| line.text.starts_with(b"Traceback (")).map(|offset| offset + 1)
    }

    fn infer_category(&self) -> ErrorCategory {
        match self.line.error_match {
            Some(found) => found.category,
            None if self.line.is_wrapper() => ErrorCategory::Wrapper,
            None if self.line.has_signal(Signal::ExceptionClass) => ErrorCategory::Exception,
            None if self.line.has_signal(Signal::Termination) => ErrorCategory::Crash,
            None => ErrorCategory::Other,
        }
    }

    /// Returns the line, followed by the lines that complete its message.
    fn select_message_lines(&self) -> Vec<&'o OutputLine<'l>> {
        let mut message = vec![self.line];
        if self.line.is_wrapper() {
            return message;
        }
        // A line that no rule explains is shown with the rest of the tool's output. The CI system's report is omitted.
        let wrapper_offset = self.following.iter().take(MAX_MESSAGE_LINES - 1).position(|line| line.is_wrapper());
        if let Some(offset) = wrapper_offset.filter(|_| self.line.error_match.is_none()) {
            let is_ci_report = self.step_name.is_some() && offset + 1 == self.following.len();
            message.extend(&self.following[..offset + usize::from(!is_ci_report)]);
            return message;
        }
        let is_same_report = |line: &&OutputLine| {
            !line.is_wrapper() && !line.text.starts_with(b"ok ") && !line.text.starts_with(b"not ok ")
        };
        let mut following = self.following.iter().take_while(is_same_report).filter(|line| !is_blank(line));
        message.extend(following.by_ref().take(self.line.error_match.map_or(0, |found| found.continuation_count)));
        let is_title = parse_test_title(self.line).is_some() || self.infer_category() == ErrorCategory::Test;
        if is_title && !message.iter().any(|line| states_reason(line)) {
            let mut report = following.clone().take(MAX_REASON_DISTANCE);
            if let Some(reason) = report.find(|line| states_reason(line)) {
                message.truncate(MAX_MESSAGE_LINES - 1);
                message.push(reason);
                following.find(|line| line.stored.index == reason.stored.index);
            }
        }
        while message.len() < MAX_MESSAGE_LINES {
            let last = message[message.len() - 1];
            let next = if last.has_signal(Signal::EndsWithColon) {
                following.next()
            } else if message.iter().any(|line| is_assertion(line)) {
                following.by_ref().take(MAX_OPERAND_DISTANCE).find(|line| is_operand(line))
            } else {
                following.next().filter(|next| self.line.error_match.is_none() && is_continuation(self.line, next))
            };
            let Some(next) = next else { break };
            message.push(next);
        }
        message.truncate(MAX_MESSAGE_LINES);
        message
    }
}

/// Whether `line` says why a test failed, as opposed to which test failed.
fn states_reason(line: &OutputLine) -> bool {
    let has_reason_word =
        line.has_any_signal(&[Signal::ExceptionClass, Signal::AssertionWord, Signal::ErrorWord, Signal::ProblemWord]);
    line.text.starts_with(b"E ")
        || has_reason_word
            && !line.has_any_signal(&[Signal::StackFrame, Signal::FailureCount])
            && parse_test_title(line).is_none()
}

/// Whether `line` has no content. pytest prints an empty line of a message as `E`.
fn is_blank(line: &OutputLine) -> bool {
    line.has_signal(Signal::Separator) || line.text == b"E"
}

fn is_assertion(line: &OutputLine) -> bool {
    line.has_signal(Signal::AssertionWord) || line.text.contains_str("Assert") || line.text.contains_str("not equal")
}

/// Whether `line` shows one side of a failed comparison.
fn is_operand(line: &OutputLine) -> bool {
    const LABELS: [&str; 9] = ["expected", "actual", "received", "left", "right", "got", "want", "but", "result"];
    let Some((label, value)) = line.text.split_once_str(":") else { return false };
    let label = label.trim_start_with(|character| !character.is_alphabetic()).to_ascii_lowercase();
    !value.is_empty() && LABELS.iter().any(|expected| label.starts_with_str(expected))
}

/// Whether `next` is the indented rest of the message on `line`.
fn is_continuation(line: &OutputLine, next: &OutputLine) -> bool {
    next.stored.metadata.indent > line.stored.metadata.indent
        && !next.has_any_signal(&[Signal::StackFrame, Signal::PassWord])
}
