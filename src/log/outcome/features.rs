//! Selects the candidates for the root error, and computes their features. `weights.txt` lists them.

use super::Outcome;
use super::failed_step::{FailedStep, is_failure_header, is_failure_report, is_test_verdict};
use super::matches::Specificity;
use super::output::OutputLine;
use super::signals::Signal;
use super::test_name::parse_test_title;
use crate::model::ErrorCategory;
use crate::scoring::Weights;
use std::cmp::Reverse;
use std::sync::LazyLock;

/// The weights of the root error model.
pub static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| Weights::parse(include_str!("weights.txt")));

/// The non-zero `(feature, value)` pairs of one candidate.
pub type Features = Vec<(&'static str, f64)>;

/// The number of lines on each side of a candidate that count as its neighbors.
const NEIGHBOR_COUNT: usize = 3;
const MAX_SHORT_LINE_BYTES: usize = 20;
const MIN_LONG_LINE_BYTES: usize = 200;

/// The signals that are features of the line itself.
const SIGNAL_FEATURES: &[(Signal, &str)] = &[
    (Signal::Uninformative, "uninformative"),
    (Signal::FailWord, "fail_word"),
    (Signal::ErrorWord, "error_word"),
    (Signal::Label, "label"),
    (Signal::UppercaseLabel, "uppercase_label"),
    (Signal::ExceptionClass, "exception_class"),
    (Signal::ProblemWord, "problem_word"),
    (Signal::Negation, "negation"),
    (Signal::AssertionWord, "assertion_word"),
    (Signal::Termination, "termination"),
    (Signal::WarningWord, "warning_word"),
    (Signal::PassWord, "pass_word"),
    (Signal::Advice, "advice"),
    (Signal::FailureCount, "failure_count"),
    (Signal::ExitFailure, "exit_status"),
    (Signal::CrossMark, "cross_mark"),
    (Signal::SourceLocation, "source_location"),
    (Signal::InnerSourceLocation, "inner_source_location"),
    (Signal::NumberedItem, "numbered_item"),
    (Signal::StackFrame, "stack_frame"),
    (Signal::DiffHeader, "diff_header"),
    (Signal::Progress, "progress"),
    (Signal::Timestamp, "timestamp"),
    (Signal::SourceCode, "source_code"),
    (Signal::Statistic, "statistic"),
    (Signal::EndsWithColon, "ends_with_colon"),
];

#[derive(Default)]
pub struct FeatureList(Features);

impl FeatureList {
    pub fn add_flag(&mut self, feature: &'static str, is_set: bool) {
        self.0.extend(is_set.then_some((feature, 1.0)));
    }

    /// Adds `ln(1 + count)`, rounded so that the training file compresses well.
    pub fn add_count(&mut self, feature: &'static str, count: usize) {
        self.0.extend((count > 0).then(|| (feature, ((count as f64).ln_1p() * 10.0).round() / 10.0)));
    }
}

/// Returns each candidate's index in `lines`, and its features. `failed_span` is the span where the build failed.
pub fn extract_candidates(outcome: &Outcome, lines: &[OutputLine], failed_span: usize) -> Vec<(usize, Features)> {
    let spans = outcome.steps.get_spans();
    // Output that follows a failure outside any step may be a replay of the failed step's log.
    let is_other_step = |line: &OutputLine| {
        let span = &spans[line.span_index];
        !span.has_failed
            && line.span_index != failed_span
            && (span.is_cleanup || span.name.is_some() && span.name != spans[failed_span].name)
    };
    let matches = lines.iter().filter(|line| line.get_specificity() > Some(Specificity::Vague) && !is_other_step(line));
    let matches = matches.filter_map(|line| line.error_match);
    let top_match = matches.min_by_key(|found| Reverse(found.compute_priority(outcome.progress_index)));
    let mut candidates = Vec::new();
    for output in lines.chunk_by(|a, b| a.span_index == b.span_index) {
        let (span_index, span) = (output[0].span_index, &spans[output[0].span_index]);
        let is_earlier_part = span_index < failed_span && span.name.is_some() && span.name == spans[failed_span].name;
        let is_failed_step = span_index == failed_span || is_earlier_part;
        let step = (is_failed_step || span.has_failed).then(|| FailedStep::new(output));
        for (index, line) in output.iter().enumerate() {
            if line.error_match.is_none()
                && !step.as_ref().is_some_and(|step| step.is_candidate(index, outcome.progress_index))
            {
                continue;
            }
            let mut features = FeatureList::default();
            features.add_flag("before_failed_step", !is_failed_step && span_index < failed_span);
            features.add_flag("after_failed_step", span_index > failed_span);
            features.add_flag("in_other_step", is_other_step(line));
            features.add_flag("build_continued", line.stored.index < outcome.progress_index);
            features.add_flag("after_wrapper", outcome.stop_index.is_some_and(|stop| stop < line.stored.index));
            let is_top_match = top_match.is_some_and(|found| found.line_index == line.stored.index);
            features.add_flag("top_match", is_top_match);
            add_match_features(line, &mut features);
            add_line_features(line, &mut features);
            add_neighbor_features(output, index, &mut features);
            if let Some(step) = &step {
                step.add_position_features(index, is_top_match, &mut features);
            }
            candidates.push((lines.element_offset(line).expect("output is a slice of lines"), features.0));
        }
    }
    candidates
}

fn add_match_features(line: &OutputLine, features: &mut FeatureList) {
    let Some(found) = line.error_match else { return };
    let specificity_feature = match found.specificity {
        Specificity::Wrapper => "wrapper_match",
        Specificity::Vague => "vague_match",
        Specificity::Specific => "specific_match",
        Specificity::Decisive => "decisive_match",
    };
    features.add_flag(specificity_feature, true);
    features.add_flag("handled_exception", found.is_handled);
    features.add_flag("infrastructure_match", found.category.is_infrastructure());
    features.add_flag("test_match", found.category == ErrorCategory::Test);
}

fn add_line_features(line: &OutputLine, features: &mut FeatureList) {
    SIGNAL_FEATURES.iter().for_each(|(signal, feature)| features.add_flag(feature, line.has_signal(*signal)));
    features.add_flag("test_verdict", is_test_verdict(line));
    features.add_flag("failure_header", is_failure_header(line));
    features.add_flag("short", line.text.len() <= MAX_SHORT_LINE_BYTES);
    features.add_flag("long", line.text.len() >= MIN_LONG_LINE_BYTES);
    features.add_flag("red", line.stored.metadata.is_red);
    features.add_flag("follows_blank_line", line.stored.metadata.follows_blank_line);
}

fn add_neighbor_features(lines: &[OutputLine], index: usize, features: &mut FeatureList) {
    let before = &lines[index.saturating_sub(NEIGHBOR_COUNT)..index];
    let after = &lines[index + 1..lines.len().min(index + 1 + NEIGHBOR_COUNT)];
    let has_signal =
        |neighbors: &[OutputLine], signals: &[Signal]| neighbors.iter().any(|line| line.has_any_signal(signals));
    features.add_flag("follows_header", before.iter().any(is_failure_header));
    features.add_flag(
        "follows_skip_header",
        before.last().is_some_and(|line| {
            line.has_signal(Signal::EndsWithColon) && line.has_any_signal(&[Signal::PassWord, Signal::WarningWord])
        }),
    );
    features.add_flag("precedes_usage", after.first().is_some_and(|line| line.has_signal(Signal::Usage)));
    let has_indented_body =
        after.first().is_some_and(|line| line.stored.metadata.indent > lines[index].stored.metadata.indent);
    features.add_flag("verdict_with_body", has_indented_body && is_test_verdict(&lines[index]));
    features.add_flag("follows_test_title", before.iter().any(|line| parse_test_title(line).is_some()));
    features.add_flag("follows_stack_frame", has_signal(before, &[Signal::StackFrame]));
    features.add_flag("follows_summary", has_signal(before, &[Signal::FailureCount]));
    features.add_flag("follows_warning", has_signal(before, &[Signal::WarningWord]));
    features.add_flag("precedes_report", after.iter().any(is_failure_report));
    features.add_flag("precedes_stack_frame", has_signal(after, &[Signal::StackFrame]));
    features.add_flag("precedes_assertion", has_signal(after, &[Signal::AssertionWord]));
}
