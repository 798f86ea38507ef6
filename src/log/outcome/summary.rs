//! Writes the status, the errors and the steps of a build to its manifest.

use super::Outcome;
use super::features::{Features, WEIGHTS, extract_candidates};
use super::matches::Specificity;
use super::output::{OutputLine, collect_output};
use super::quote::{Excerpt, LINES_AFTER};
use super::status::decide_status;
use crate::limits::{MAX_CONTEXT_LINES, MAX_SAVED_STEPS};
use crate::model::{Failure, Manifest, Status, Step};
use std::cmp::Reverse;

/// The number of context lines before the root error, unless its traceback is longer.
const ROOT_LINES_BEFORE: usize = 40;
/// The good log may promote another error, so this many of the next best keep a shorter context.
const ALTERNATIVE_COUNT: usize = 6;
const ALTERNATIVE_LINES_BEFORE: usize = 16;
const ALTERNATIVE_LINES_AFTER: usize = 7;
/// A line that no rule matched is kept only if its score is within this distance of the best.
const MAX_SCORE_DISTANCE: i32 = 400;
const FAILED_STEP_LINE_COUNT: usize = 30;
const PASSED_STEP_LINE_COUNT: usize = 10;

impl Outcome {
    pub fn write_to_manifest(mut self, manifest: &mut Manifest) {
        manifest.warnings = std::mem::take(&mut self.warnings);
        let lines = collect_output(&self);
        let (status, success_line) = decide_status(&self, &lines);
        (manifest.status, manifest.success_line) = (status, success_line.map(OutputLine::to_log_line));
        let failed_span = (status == Status::Failure).then(|| self.find_failed_span(&lines));
        manifest.steps = self.summarize_steps(&lines, failed_span);
        match failed_span {
            Some(failed_span) => {
                let mut errors = self.rank_errors(&lines, failed_span).into_iter();
                (manifest.failure, manifest.errors) = (errors.next(), errors.collect());
            }
            None => manifest.errors = self.list_matches(&lines),
        }
    }

    /// Returns every candidate for the root error with its features, unmasked, as if the build had failed.
    pub fn list_candidates(&self) -> Vec<(Failure, Features)> {
        let lines = collect_output(self);
        let candidates = extract_candidates(self, &lines, self.find_failed_span(&lines)).into_iter();
        candidates
            .map(|(index, features)| (Excerpt::new(&lines, index, self.steps.get_spans()).to_failure().0, features))
            .collect()
    }

    /// Returns the index of the first span that is known to have failed, or else of the last that is not cleanup.
    fn find_failed_span(&self, lines: &[OutputLine]) -> usize {
        let spans = self.steps.get_spans();
        let mut span_indexes = lines.iter().map(|line| line.span_index);
        let failed = span_indexes.clone().find(|index| spans[*index].has_failed);
        failed.or_else(|| span_indexes.rfind(|index| !spans[*index].is_cleanup)).unwrap_or(0)
    }

    /// Returns the rule matches of a build that did not fail, in descending order of priority.
    fn list_matches(&self, lines: &[OutputLine]) -> Vec<Failure> {
        let mut matches: Vec<_> =
            lines.iter().enumerate().filter_map(|(index, line)| Some((index, line.error_match?))).collect();
        matches.sort_by_key(|(_, found)| Reverse(found.compute_priority(self.progress_index)));
        matches.iter().map(|(index, _)| Excerpt::new(lines, *index, self.steps.get_spans()).to_failure().0).collect()
    }

    /// Returns the rule matches and the best other candidates, in descending order of score.
    fn rank_errors(&self, lines: &[OutputLine], failed_span: usize) -> Vec<Failure> {
        let score_candidate =
            |(index, features): (usize, Features)| (index, (WEIGHTS.compute_score(features) * 100.0).round() as i32);
        let mut candidates: Vec<_> =
            extract_candidates(self, lines, failed_span).into_iter().map(score_candidate).collect();
        candidates.sort_by_key(|(_, score)| Reverse(*score));
        let (mut errors, mut quoted_indexes): (Vec<Failure>, Vec<u64>) = Default::default();
        for (index, score) in candidates {
            let line = &lines[index];
            let is_alternative = errors.len() <= ALTERNATIVE_COUNT;
            let is_plausible = errors.first().is_none_or(|best| best.score - score <= MAX_SCORE_DISTANCE);
            if line.error_match.is_none()
                && !(is_alternative && is_plausible && !quoted_indexes.contains(&line.stored.index))
            {
                continue;
            }
            let excerpt = Excerpt::new(lines, index, self.steps.get_spans());
            let (failure, message_indexes) = excerpt.to_failure();
            let context = if errors.is_empty() {
                let traceback_distance = excerpt.find_traceback_distance(MAX_CONTEXT_LINES).unwrap_or(0);
                excerpt.collect_context(ROOT_LINES_BEFORE.max(traceback_distance), LINES_AFTER)
            } else if is_alternative
                && line.stored.index >= self.progress_index
                && line.get_specificity() != Some(Specificity::Wrapper)
            {
                excerpt.collect_context(ALTERNATIVE_LINES_BEFORE, ALTERNATIVE_LINES_AFTER)
            } else {
                Vec::new()
            };
            quoted_indexes.extend(message_indexes);
            errors.push(Failure { score, context, ..failure });
        }
        errors
    }

    /// Returns the failed step and the last named steps. A log without named steps yields its last span.
    fn summarize_steps(&self, lines: &[OutputLine], failed_span: Option<usize>) -> Vec<Step> {
        let spans = self.steps.get_spans();
        let has_named_step = spans.iter().any(|span| span.name.is_some() && !span.is_cleanup);
        let mut steps: Vec<Step> = Vec::new();
        for output in lines.chunk_by(|a, b| a.span_index == b.span_index).rev() {
            let span = &spans[output[0].span_index];
            let failed = failed_span == Some(output[0].span_index);
            let is_representative = if has_named_step { span.name.is_some() } else { failed_span.is_none() };
            let is_new = steps.len() < MAX_SAVED_STEPS && steps.iter().all(|step| step.name != span.name);
            if failed || is_representative && is_new && !span.is_cleanup {
                let line_count =
                    if failed || !has_named_step { FAILED_STEP_LINE_COUNT } else { PASSED_STEP_LINE_COUNT };
                let last_lines = output[output.len().saturating_sub(line_count)..].iter().map(OutputLine::to_log_line);
                steps.push(Step { name: span.name.clone(), failed, last_lines: last_lines.collect() });
            }
        }
        steps.reverse();
        steps
    }
}
