//! Removes everything that precedes a line's own text: CI columns, known prefixes and an inferred prefix.

use super::inferred_prefix::InferredPrefix;
use super::prefix::{BYTE_ORDER_MARK, strip_elapsed_seconds, strip_prefixes, strip_timestamp};
use super::{JobStep, Line};
use crate::text::ansi::strip_escapes;
use bstr::ByteSlice;

/// After this many consecutive lines without job and step columns, the log is not from `gh run view --log`.
const MAX_LINES_WITHOUT_JOB: u32 = 50;
/// The number of lines from which a prefix is inferred.
const INFERENCE_LINES: usize = 200;

/// The position within the summary that BuildKit prints for a failed step: a ruler, a title, output, and a ruler.
#[derive(Clone, Copy, Default, PartialEq)]
enum SummaryState {
    #[default]
    Outside,
    AfterRuler,
    InOutput,
}

#[derive(Default)]
pub struct PrefixStripper {
    inferred_prefix: Option<InferredPrefix>,
    lines_without_job: u32,
    summary_state: SummaryState,
}

impl PrefixStripper {
    /// `first_lines` are raw lines from the start of the log. `matches_rule` says whether an anchored rule matches.
    pub fn new(first_lines: &[&[u8]], mut matches_rule: impl FnMut(&[u8]) -> bool) -> Self {
        let (mut stripper, mut scratch) = (PrefixStripper::default(), Vec::new());
        // The lines are spread out, so that one long section at the start does not pass for a prefix.
        let lines = first_lines.iter().step_by(first_lines.len().div_ceil(INFERENCE_LINES).max(1));
        let texts = lines.map(|raw| stripper.parse_line(strip_escapes(raw, &mut scratch).text).text.to_vec());
        let texts: Vec<Vec<u8>> = texts.filter(|text| !text.is_empty()).collect();
        let texts: Vec<&[u8]> = texts.iter().map(Vec::as_slice).collect();
        let inferred_prefix = InferredPrefix::infer(&texts, |text| matches_rule(strip_prefixes(text).0));
        if let Some(prefix) = &inferred_prefix {
            log::debug!("inferred the line prefix {prefix:?}");
        }
        PrefixStripper { inferred_prefix, ..PrefixStripper::default() }
    }

    /// Removes the prefixes from `line.text`, and sets `line.indent` and `line.job_step`.
    pub fn strip_line(&mut self, line: &mut Line) {
        (line.job_step, line.text) = self.split_job_step(line.text);
        let mut stripped = strip_prefixes(line.text);
        if let Some(rest) = self.inferred_prefix.as_ref().and_then(|prefix| prefix.strip_from(stripped.0)) {
            stripped = strip_prefixes(rest);
        }
        (line.text, line.indent) = self.strip_summary_seconds(stripped.0).map_or(stripped, strip_prefixes);
    }

    fn parse_line<'a>(&mut self, text: &'a [u8]) -> Line<'a> {
        let mut line = Line { text, ..Line::default() };
        self.strip_line(&mut line);
        line
    }

    /// Splits off the first two columns of `job<TAB>step<TAB>timestamp text`, as `gh run view --log` prints.
    fn split_job_step<'a>(&mut self, line: &'a [u8]) -> (Option<JobStep<'a>>, &'a [u8]) {
        if self.lines_without_job >= MAX_LINES_WITHOUT_JOB {
            return (None, line);
        }
        let mut columns = line.splitn_str(3, "\t");
        if let [Some(job), Some(step), Some(rest)] = std::array::from_fn(|_| columns.next())
            && strip_timestamp(rest.strip_prefix(BYTE_ORDER_MARK).unwrap_or(rest)).is_some()
        {
            self.lines_without_job = 0;
            // Another tool may have prefixed the output of `gh`.
            return (Some(JobStep { job: strip_prefixes(job).0, step }), rest);
        }
        self.lines_without_job += 1;
        (None, line)
    }

    /// Strips `3.101 `, which is a prefix only within a BuildKit summary.
    fn strip_summary_seconds<'a>(&mut self, text: &'a [u8]) -> Option<&'a [u8]> {
        let state = self.summary_state;
        self.summary_state = match state {
            _ if text == b"------" => SummaryState::AfterRuler,
            SummaryState::AfterRuler if text.ends_with(b":") => SummaryState::InOutput,
            SummaryState::AfterRuler => SummaryState::Outside,
            _ => state,
        };
        (state == SummaryState::InOutput).then(|| strip_elapsed_seconds(text))?
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn job_and_step_columns_are_split_off() {
        let line = PrefixStripper::default().parse_line(b"#7 1.5 test\tRun make\t2025-03-04T05:06:07.1Z ok");
        assert_eq!((line.job_step, line.text), (Some(JobStep { job: b"test", step: b"Run make" }), &b"ok"[..]));
    }

    #[test]
    fn elapsed_seconds_are_stripped_only_within_a_buildkit_summary() {
        let mut stripper = PrefixStripper::default();
        let lines = ["1.5 a", "------", " > [2/2] RUN make:", "3.101 b", "------", "ERROR: failed", "1.5 c"];
        let texts = lines.map(|line| stripper.parse_line(line.as_bytes()).text.as_bstr());
        assert_eq!([texts[0], texts[3], texts[6]], ["1.5 a", "b", "1.5 c"]);
    }
}
