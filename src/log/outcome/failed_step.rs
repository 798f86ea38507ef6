//! Finds the candidate lines of a failed step, and computes the features of their position in it.

use super::features::FeatureList;
use super::output::OutputLine;
use super::signals::Signal;
use super::test_name::parse_test_title;
use crate::text::template::LineTemplate;
use foldhash::{HashMap, HashSet};

/// This many of a failed step's last lines are candidates, whatever they say.
const LAST_LINE_COUNT: usize = 10;
/// The maximum number of lines in one test's failure report, or in a usage message.
const MAX_REPORT_LENGTH: usize = 40;
const MAX_HEADER_WORDS: usize = 6;

/// A line of a failed step is a candidate if it has one of these signals.
const CANDIDATE_SIGNALS: [Signal; 12] = [
    Signal::FailWord,
    Signal::ErrorWord,
    Signal::ExceptionClass,
    Signal::ProblemWord,
    Signal::Negation,
    Signal::AssertionWord,
    Signal::Termination,
    Signal::FailureCount,
    Signal::CrossMark,
    Signal::SourceLocation,
    Signal::NumberedItem,
    Signal::DiffHeader,
];

/// The ascending indexes of the lines that have some property.
struct IndexList(Vec<usize>);

impl IndexList {
    fn new(lines: &[OutputLine], has_property: impl Fn(&OutputLine) -> bool) -> Self {
        IndexList((0..lines.len()).filter(|index| has_property(&lines[*index])).collect())
    }

    fn count_before(&self, index: usize) -> usize {
        self.0.partition_point(|other| *other < index)
    }

    /// Returns the greatest element that is at most `index`.
    fn find_previous(&self, index: usize) -> Option<usize> {
        self.0[..self.count_before(index + 1)].last().copied()
    }

    /// Returns the least element that is at least `index`.
    fn find_next(&self, index: usize) -> Option<usize> {
        self.0.get(self.count_before(index)).copied()
    }
}

/// The output of a failed step, and the positions that features are relative to.
pub struct FailedStep<'o, 'l> {
    lines: &'o [OutputLine<'l>],
    reports: IndexList,
    verdicts: IndexList,
    wrappers: IndexList,
    passes: IndexList,
    usage_messages: IndexList,
    failure_counts: IndexList,
    first_red_line: Option<usize>,
    /// The first index, the last index and the number of lines of each template.
    occurrences: HashMap<LineTemplate, (usize, usize, usize)>,
    first_word_counts: HashMap<&'l [u8], usize>,
    /// The number of lines before the wrappers and advice that end the step.
    message_end: usize,
    /// The index after the last traced shell command.
    command_end: usize,
}

impl<'o, 'l> FailedStep<'o, 'l> {
    pub fn new(lines: &'o [OutputLine<'l>]) -> Self {
        let wrappers = IndexList::new(lines, |line| line.is_wrapper());
        let wrapper_labels: HashSet<&[u8]> = wrappers.0.iter().map(|index| lines[*index].get_first_word()).collect();
        let is_epilogue = |line: &OutputLine| {
            use Signal::{Advice, Cleanup, Separator, StackFrame, Uninformative};
            let is_from_wrapper = wrapper_labels.contains(line.get_first_word());
            let is_aside = line.has_any_signal(&[Advice, Cleanup, Separator, StackFrame, Uninformative]);
            line.is_wrapper() || line.error_match.is_none() && (line.is_command() || is_from_wrapper || is_aside)
        };
        let message_end = lines.iter().rposition(|line| !is_epilogue(line)).map_or(0, |index| index + 1);
        let (mut occurrences, mut first_word_counts) = (HashMap::default(), HashMap::default());
        for (index, line) in lines.iter().enumerate() {
            let (_, last, count) = occurrences.entry(line.stored.metadata.template).or_insert((index, index, 0));
            (*last, *count) = (index, *count + 1);
            *first_word_counts.entry(line.get_first_word()).or_default() += 1;
        }
        FailedStep {
            lines,
            reports: IndexList::new(lines, is_failure_report),
            verdicts: IndexList::new(lines, is_test_verdict),
            wrappers,
            passes: IndexList::new(lines, |line| line.has_signal(Signal::PassWord)),
            usage_messages: IndexList::new(lines, |line| line.has_signal(Signal::Usage)),
            failure_counts: IndexList::new(lines, |line| line.has_signal(Signal::FailureCount)),
            first_red_line: lines.iter().position(|line| line.stored.metadata.is_red && !line.is_wrapper()),
            occurrences,
            first_word_counts,
            message_end,
            command_end: lines[..message_end].iter().rposition(OutputLine::is_command).map_or(0, |index| index + 1),
        }
    }

    /// Whether the line at `index` is notable, and the first or last with its template.
    ///
    /// The build continued after the lines before `progress_index`, so only an explicit report among them is notable.
    pub fn is_candidate(&self, index: usize, progress_index: u64) -> bool {
        let line = &self.lines[index];
        if line.stored.index < progress_index && !is_failure_report(line) && !is_test_verdict(line) {
            return false;
        }
        let (first, last, _) = self.occurrences[&line.stored.metadata.template];
        let is_at_boundary = index + LAST_LINE_COUNT >= self.message_end || index == self.command_end;
        let precedes_wrapper = self.wrappers.find_next(index + 1) == Some(index + 1);
        let follows_report =
            self.lines[..index].last().is_some_and(|line| is_failure_report(line) || is_failure_header(line));
        (index == first || index == last)
            && (is_at_boundary
                || precedes_wrapper
                || follows_report
                || line.stored.metadata.is_red
                || line.has_any_signal(&CANDIDATE_SIGNALS))
            && !line.has_signal(Signal::Separator)
            && !line.is_command()
    }

    pub fn add_position_features(&self, index: usize, is_top_match: bool, features: &mut FeatureList) {
        let line = &self.lines[index];
        let is_report = self.reports.find_next(index) == Some(index);
        let is_verdict = self.verdicts.find_next(index) == Some(index);
        let is_within_report = |start: &usize| index - start <= MAX_REPORT_LENGTH;
        let verdict = self.verdicts.find_previous(index).filter(is_within_report);
        let is_in_test_report = verdict.is_some() && self.passes.find_previous(index) <= verdict;
        let (first, _, occurrence_count) = self.occurrences[&line.stored.metadata.template];
        // A test runner continues after a failure, so a verdict may be anywhere in the step.
        let distance_feature = if is_verdict || is_top_match { "verdict_distance" } else { "wrapper_distance" };
        features.add_count(distance_feature, self.wrappers.find_next(index).unwrap_or(self.lines.len()) - index);
        features.add_flag("last_message", index + 1 == self.message_end);
        features.add_flag("in_epilogue", index >= self.message_end);
        let previous_wrapper = self.wrappers.find_previous(index).map(|wrapper| &self.lines[wrapper]);
        let has_wrapper_label =
            previous_wrapper.is_some_and(|wrapper| wrapper.get_first_word() == line.get_first_word());
        features.add_flag("continues_wrapper", has_wrapper_label && line.error_match.is_none());
        features.add_flag("first_output", index == self.command_end);
        features.add_flag("before_last_command", index < self.command_end);
        features.add_flag("failure_report", is_report);
        features.add_flag("first_failure_report", self.reports.0.first() == Some(&index));
        features.add_count("earlier_report_count", self.reports.count_before(index));
        features.add_flag("first_test_verdict", self.verdicts.0.first() == Some(&index));
        features.add_count(
            "earlier_verdict_count",
            self.verdicts.count_before(index).saturating_sub(usize::from(!is_verdict)),
        );
        features.add_flag("outside_test_report", !is_in_test_report && !self.verdicts.0.is_empty());
        features.add_flag("in_usage", self.usage_messages.find_previous(index).filter(is_within_report).is_some());
        features.add_flag("first_red", self.first_red_line == Some(index));
        features.add_flag("after_summary", self.failure_counts.count_before(index) > 0);
        features.add_flag("before_summary", self.failure_counts.find_next(index + 1).is_some());
        features.add_count("repeat_count", occurrence_count - 1);
        features.add_flag("is_repeat", index != first);
        features.add_count("first_word_count", self.first_word_counts[line.get_first_word()] - 1);
        let is_unmarked = line.error_match.is_none() && !line.has_any_signal(&CANDIDATE_SIGNALS);
        features.add_flag("unmarked", is_unmarked && self.message_end - self.command_end > LAST_LINE_COUNT);
    }
}

/// Whether `line` says that one test or check failed.
pub fn is_test_verdict(line: &OutputLine) -> bool {
    let has_fail_label = line.has_signal(Signal::FailWord) && line.has_signal(Signal::UppercaseLabel);
    (has_fail_label || line.has_signal(Signal::CrossMark) || parse_test_title(line).is_some())
        && !line.is_wrapper()
        && !line.has_any_signal(&[Signal::FailureCount, Signal::Uninformative])
}

/// Whether `line` introduces a list of failures, as `Failures:` does.
pub fn is_failure_header(line: &OutputLine) -> bool {
    line.has_any_signal(&[Signal::FailWord, Signal::ErrorWord, Signal::FailureCount])
        && (line.has_signal(Signal::EndsWithColon) || line.text.starts_with(b"==="))
        && memchr::memchr_iter(b' ', line.text).count() < MAX_HEADER_WORDS
}

/// Whether `line` states that something specific failed.
pub fn is_failure_report(line: &OutputLine) -> bool {
    use Signal::{CrossMark, ExceptionClass, Label, PassWord, StackFrame, Uninformative, UppercaseLabel, WarningWord};
    let is_labelled = line.has_any_signal(&[Label, UppercaseLabel, ExceptionClass, CrossMark]);
    !line.is_wrapper()
        && (line.error_match.is_some()
            || is_labelled && !line.has_any_signal(&[PassWord, WarningWord, StackFrame, Uninformative]))
}
