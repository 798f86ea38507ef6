//! The retained lines that the build itself printed: no CI markers and no environment dumps.

use super::Outcome;
use super::line_store::StoredLine;
use super::matches::{ErrorMatch, Specificity};
use super::signals::{Signal, Signals, detect_signals};
use crate::log::ring_buffer::format_quote;
use crate::log::scanner::parse_assigned_name;
use crate::model::LogLine;
use std::cell::OnceCell;
use std::ops::Range;

/// This many assignments in close succession are an environment dump.
const MIN_DUMP_LENGTH: usize = 3;
/// A multiline value may put this many other lines between two assignments of a dump.
const MAX_DUMP_GAP: usize = 3;

pub struct OutputLine<'a> {
    pub stored: StoredLine<'a>,
    /// The text without a CI system's annotation prefix.
    pub text: &'a [u8],
    /// An index into `StepTracker::get_spans`.
    pub span_index: usize,
    pub error_match: Option<&'a ErrorMatch>,
    signals: OnceCell<Signals>,
}

impl<'a> OutputLine<'a> {
    pub fn get_first_word(&self) -> &'a [u8] {
        self.text.split(|byte| *byte == b' ').next().unwrap_or_default()
    }

    pub fn get_signals(&self) -> Signals {
        *self.signals.get_or_init(|| detect_signals(self.text))
    }

    pub fn has_signal(&self, signal: Signal) -> bool {
        self.get_signals().contains(signal)
    }

    pub fn has_any_signal(&self, signals: &[Signal]) -> bool {
        signals.iter().any(|signal| self.has_signal(*signal))
    }

    pub fn get_specificity(&self) -> Option<Specificity> {
        self.error_match.map(|found| found.specificity)
    }

    /// Whether the line reports only that something failed.
    pub fn is_wrapper(&self) -> bool {
        match self.get_specificity() {
            Some(Specificity::Wrapper) => true,
            Some(Specificity::Vague) | None => self.has_signal(Signal::ExitFailure),
            Some(_) => false,
        }
    }

    /// Whether the line is a shell's echo of a command. Lines of a diff are indented or have other forms.
    pub fn is_command(&self) -> bool {
        self.stored.metadata.indent == 0 && matches!(self.text, [b'+' | b'$', ..]) && self.has_signal(Signal::Command)
    }

    pub fn format_text(&self) -> String {
        format_quote(self.text)
    }

    pub fn to_log_line(&self) -> LogLine {
        LogLine { location: self.stored.get_location(), text: self.format_text() }
    }
}

/// Returns the build's retained output, in log order.
pub fn collect_output(outcome: &Outcome) -> Vec<OutputLine<'_>> {
    let (spans, matches) = (outcome.steps.get_spans(), outcome.matches.as_slice());
    let (mut span_index, mut matches) = (0, matches.iter().peekable());
    let mut lines = Vec::with_capacity(outcome.lines.count_retained());
    for stored in outcome.lines.iter_from(0).filter(|line| !line.metadata.is_marker) {
        while spans.get(span_index + 1).is_some_and(|next| next.start <= stored.index) {
            span_index += 1;
        }
        while matches.next_if(|found| found.line_index < stored.index).is_some() {}
        let error_match = matches.next_if(|found| found.line_index == stored.index);
        let text = strip_annotation(stored.text);
        lines.push(OutputLine { stored, text, span_index, error_match, signals: OnceCell::new() });
    }
    let dumps = find_environment_dumps(&lines);
    lines.retain(|line| {
        let dump = dumps.get(dumps.partition_point(|dump| dump.end <= line.stored.index));
        line.error_match.is_some() || !dump.is_some_and(|dump| dump.contains(&line.stored.index))
    });
    lines
}

/// Removes the prefix with which GitHub Actions and Azure Pipelines flag an error or a warning.
pub fn strip_annotation(text: &[u8]) -> &[u8] {
    let message = text.strip_prefix(b"##[error]").or(text.strip_prefix(b"##[warning]"));
    message.map(<[u8]>::trim_ascii_start).filter(|message| !message.is_empty()).unwrap_or(text)
}

/// Returns the ranges of line indexes that list environment variables, in log order.
fn find_environment_dumps(lines: &[OutputLine]) -> Vec<Range<u64>> {
    let may_be_assignment = |line: &&OutputLine| memchr::memchr(b'=', line.text).is_some();
    let is_assignment = |line: &&OutputLine| {
        let keywords = [&b"declare -x "[..], b"export ", b"typeset -x "];
        let text = keywords.iter().find_map(|keyword| line.text.strip_prefix(*keyword)).unwrap_or(line.text);
        parse_assigned_name(text).is_some() && !text.ends_with(b",")
    };
    let indexes: Vec<u64> =
        lines.iter().filter(may_be_assignment).filter(is_assignment).map(|line| line.stored.index).collect();
    let groups = indexes.chunk_by(|previous, next| next - previous <= MAX_DUMP_GAP as u64 + 1);
    groups.filter(|group| group.len() >= MIN_DUMP_LENGTH).map(|group| group[0]..group[group.len() - 1] + 1).collect()
}
