//! Decides whether a build passed or failed.

use super::matches::{ErrorMatch, Specificity};
use super::output::OutputLine;
use super::signals::Signal;
use super::{HarnessState, Outcome};
use crate::model::Status;

/// While a harness is running, a specific error ends the build only within this many lines of the end of the log.
const MAX_SPECIFIC_ERROR_DISTANCE: u64 = 40;
/// The same for an error that no rule recognizes, with or without a harness.
const MAX_VAGUE_ERROR_DISTANCE: u64 = 10;
/// The number of final lines in which a generic report of failure decides the status.
const FINAL_LINE_COUNT: usize = 5;

/// Returns the status, and the line that reports the success if no harness confirms it.
pub fn decide_status<'o, 'l>(outcome: &Outcome, lines: &'o [OutputLine<'l>]) -> (Status, Option<&'o OutputLine<'l>>) {
    let is_harness_running = outcome.harness_state == HarnessState::Running;
    let is_confirmed = outcome.success_index.is_some() && outcome.success_index == outcome.final_success_index;
    // Only the lines after the last reported progress can show that the build ended otherwise.
    let ending = &lines[lines.partition_point(|line| line.stored.index < outcome.progress_index)..];
    let summary = find_success_summary(ending).filter(|_| !is_harness_running);
    let is_fatal = |found: &ErrorMatch| {
        let distance = outcome.get_line_index() - found.line_index;
        let precedes_summary = summary.is_some_and(|line| found.line_index < line.stored.index);
        found.line_index >= outcome.progress_index
            && match found.specificity {
                Specificity::Wrapper | Specificity::Decisive => true,
                _ if precedes_summary => false,
                Specificity::Specific => !is_harness_running || distance < MAX_SPECIFIC_ERROR_DISTANCE,
                Specificity::Vague => distance < MAX_VAGUE_ERROR_DISTANCE,
            }
    };
    if outcome.has_harness_failed || outcome.matches.as_slice().iter().any(is_fatal) {
        return (Status::Failure, None);
    }
    if summary.is_some() && !is_confirmed {
        return (Status::Success, summary);
    }
    if let Some(line) = ending.iter().rev().take(FINAL_LINE_COUNT).find(|line| reports_failure(line)) {
        log::debug!("line {} reports a failure at the end of the log", line.stored.get_location());
        return (Status::Failure, None);
    }
    let Some(success_index) = outcome.success_index.filter(|_| !is_harness_running) else {
        return (Status::Unknown, None);
    };
    let (before, after) = lines.split_at(lines.partition_point(|line| line.stored.index <= success_index));
    let success_line = before.last().filter(|_| !is_confirmed);
    // A script that follows a whole build does not continue it if the script reports its own success.
    let after = after.rsplit(|line| is_confirmed && line.has_signal(Signal::SuccessSummary)).next().unwrap_or(after);
    let continues_build = |line: &&OutputLine| match success_line {
        Some(success_line) => {
            let is_detail = line.stored.metadata.indent > success_line.stored.metadata.indent;
            let has_same_label =
                line.get_first_word().ends_with(b":") && line.get_first_word() == success_line.get_first_word();
            !is_trailer(line) && !is_detail && !has_same_label && !line.has_signal(Signal::EndsWithColon)
        }
        None => line.is_command(),
    };
    match after.iter().find(continues_build) {
        Some(line) => {
            log::debug!("the build continues at line {} after its last success", line.stored.get_location());
            (Status::Unknown, None)
        }
        None => (Status::Success, success_line),
    }
}

/// Returns the line that says that everything passed, if only trailers follow it in `ending`.
fn find_success_summary<'o, 'l>(ending: &'o [OutputLine<'l>]) -> Option<&'o OutputLine<'l>> {
    let is_summary = |line: &OutputLine| line.has_signal(Signal::SuccessSummary) && !line.is_command();
    let mut final_lines = ending.iter().rev().take(FINAL_LINE_COUNT);
    let has_failure = final_lines.clone().any(|line| line.has_any_signal(&[Signal::FailureCount, Signal::ExitFailure]));
    let line = final_lines.find(|line| is_summary(line) || !is_trailer(line))?;
    (is_summary(line) && !has_failure && !line.has_any_signal(&[Signal::FailWord, Signal::ErrorWord])).then_some(line)
}

/// Whether `line`, at the end of a log, means that the build failed.
fn reports_failure(line: &OutputLine) -> bool {
    let is_labelled = line.has_any_signal(&[Signal::Label, Signal::UppercaseLabel, Signal::ExceptionClass]);
    let has_failure_word =
        is_labelled || line.has_any_signal(&[Signal::FailWord, Signal::Termination, Signal::CrossMark]);
    let is_benign = line.has_any_signal(&[Signal::PassWord, Signal::WarningWord, Signal::Progress]);
    !line.is_command()
        && (line.has_any_signal(&[Signal::FailureCount, Signal::ExitFailure]) || has_failure_word && !is_benign)
}

/// Whether `line` is what a tool prints after its result: a notice, a statistic, a cleanup message or another success.
fn is_trailer(line: &OutputLine) -> bool {
    use Signal::{Advice, Cleanup, DurationWord, PassWord, Separator, Statistic, SuccessSummary, WarningWord};
    !line.is_command()
        && line.has_any_signal(&[
            WarningWord,
            Cleanup,
            Statistic,
            Advice,
            DurationWord,
            Separator,
            PassWord,
            SuccessSummary,
        ])
}
