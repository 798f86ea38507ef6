//! Explains the words that still differ after values, times and modes are removed from two lines.

use super::{Inspector, MatchStrength, Trace, in_both_orders, order};
use crate::diff::normalize_architecture;
use crate::model::Pair;
use crate::variation::Variation::{self, *};
use foldhash::HashSet;

const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];
/// The most lines that one job is assumed to add to a file.
const MAX_LINES_PER_JOB: usize = 8;

/// Why two words in the same position differ.
enum WordDifference {
    Leak(Trace),
    /// An effect of another difference, such as a size.
    Derived,
}

impl Inspector<'_> {
    /// Adds the traces in the words of `texts`, and returns whether every differing word is explained.
    pub(super) fn explain_words(&self, texts: Pair<&str>, is_metadata: bool, traces: &mut Vec<Trace>) -> bool {
        let words = texts.map(split_words);
        if words.good != words.bad && order::is_permutation(words.clone()) {
            let order_traces = order::explain_order(self.table, words.as_ref().map(Vec::as_slice), "words", false);
            let is_explained = order_traces.iter().any(Trace::is_explanation);
            traces.extend(order_traces);
            return is_explained;
        }
        if let Some(trace) = self.explain_recorded_flags(texts) {
            traces.push(trace);
            return true;
        }
        let keyed_values = self.find_keyed_values(texts);
        let key = keyed_values.map(|(variation, _)| variation);
        let differing = words.good.iter().zip(&words.bad).filter(|(good, bad)| good != bad);
        let mut differing = differing.map(|(good, bad)| strip_shared_letters(Pair::new(good, bad)));
        let has_other_traces = !traces.is_empty();
        let explain = |words| self.explain_word_pair(words, key, is_metadata, has_other_traces);
        let differences: Option<Vec<_>> = differing.clone().map(explain).collect();
        if let Some(differences) =
            differences.filter(|differences| !differences.is_empty() && words.good.len() == words.bad.len())
        {
            traces.extend(differences.into_iter().filter_map(|difference| match difference {
                WordDifference::Leak(trace) => Some(trace),
                WordDifference::Derived => None,
            }));
            return true;
        }
        if let Some((variation, values)) = keyed_values {
            let trace = self.explain_keyed_values(variation, values);
            let is_only_difference = texts.good.replacen(values.good, "", 1) == texts.bad.replacen(values.bad, "", 1);
            let is_explained = trace.is_explanation() && is_only_difference;
            traces.push(trace);
            return is_explained;
        }
        traces.extend(differing.next().filter(|_| !is_metadata).and_then(|words| self.find_hint(words)));
        false
    }

    /// `key` is the variation that the line's key names.
    fn explain_word_pair(
        &self,
        words: Pair<&str>,
        key: Option<Variation>,
        is_metadata: bool,
        has_other_traces: bool,
    ) -> Option<WordDifference> {
        let are_all = |test: fn(&str) -> bool| words.into_array().into_iter().all(test);
        let architectures =
            self.table.get_logged_values(Arch).transpose().map(|names| names.map(normalize_architecture));
        let trace = if are_all(is_weekday) {
            if has_other_traces {
                return Some(WordDifference::Derived);
            }
            let variation = if self.table.is_varied(Timezone) { Timezone } else { Date };
            Trace::new(variation, MatchStrength::Indirect, "names two different weekdays")
        } else if words.into_array().into_iter().any(is_weekday) && self.table.is_varied(Locale) {
            Trace::new(Locale, MatchStrength::Likely, "names a weekday in two languages")
        } else if is_metadata {
            let is_number =
                |word: &str| word.trim_start_matches("0x").bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'.');
            return (key != Some(User) && are_all(is_number)).then_some(WordDifference::Derived);
        } else if let Some(mut trace) = self.values.match_short_values(words) {
            if key == Some(trace.cause.0) || trace.cause.0 == Umask {
                trace.strength = MatchStrength::Exact;
            }
            trace
        } else if architectures.is_some_and(|names| {
            names.good != names.bad && in_both_orders(words.map(normalize_architecture)).contains(&names)
        }) {
            Trace::new(
                Arch,
                MatchStrength::Exact,
                format!("contains each build's architecture: {} and {}", words.good, words.bad),
            )
        } else {
            return None;
        };
        Some(WordDifference::Leak(trace))
    }

    /// Finds a variation that two unexplained words may be computed from.
    fn find_hint(&self, words: Pair<&str>) -> Option<Trace> {
        let numbers = words.map(|word| word.parse::<i32>().ok().map(i64::from)).transpose();
        let jobs = self.get_job_counts().map(|jobs| jobs.map(i64::from));
        // A day of the year has three digits, and a date without its century has six.
        let is_next_day = |days: Pair<i64>| matches!(words.good.len(), 3 | 6) && (days.bad - days.good).abs() <= 2;
        if numbers.zip(jobs).is_some_and(|(numbers, jobs)| numbers.good * jobs.bad == numbers.bad * jobs.good) {
            Some(Trace::new(Jobs, MatchStrength::Hint, "has two numbers in the ratio of the job counts"))
        } else if self.table.is_varied(Timezone) && numbers.is_some_and(is_next_day) {
            Some(Trace::new(Timezone, MatchStrength::Hint, "has two numbers that may be consecutive days"))
        } else {
            None
        }
    }

    /// Detects a text with one word, or a few lines, for each job.
    pub(super) fn explain_entry_count(&self, texts: Pair<&str>) -> Option<Trace> {
        let jobs = self.get_job_counts()?.map(usize::from);
        let is_proportional = |counts: Pair<usize>, max_per_job: usize| {
            (1..=max_per_job).any(|per_job| counts.bad.abs_diff(counts.good) == per_job * jobs.bad.abs_diff(jobs.good))
                && (counts.bad > counts.good) == (jobs.bad > jobs.good)
        };
        let line_counts = texts.map(|text| text.lines().filter(|line| !line.is_empty()).count());
        (is_proportional(line_counts, MAX_LINES_PER_JOB)
            || is_proportional(texts.map(|text| split_words(text).len()), 1))
        .then(|| Trace::new(Jobs, MatchStrength::Hint, "has more entries in the build with more jobs"))
    }

    fn get_job_counts(&self) -> Option<Pair<u16>> {
        self.table
            .get_logged_values(Jobs)
            .map(|jobs| jobs?.parse().ok())
            .transpose()
            .filter(|jobs| jobs.good != jobs.bad)
    }
}

pub fn split_words(text: &str) -> Vec<&str> {
    let parts = text.split(|character: char| !character.is_alphanumeric() && !matches!(character, '_' | '.'));
    parts.map(|word| word.trim_matches('.')).filter(|word| !word.is_empty()).collect()
}

/// Whether the texts share at least half of the words of the shorter one.
pub fn are_similar(texts: Pair<&str>) -> bool {
    let words = texts.map(|text| split_words(text).into_iter().collect::<HashSet<_>>());
    words.good.intersection(&words.bad).count() * 2 >= words.good.len().min(words.bad.len())
}

fn is_weekday(word: &str) -> bool {
    WEEKDAYS.iter().any(|day| word == *day || word == &day[..3])
}

/// Reduces `j3` and `j4` to `3` and `4`.
fn strip_shared_letters(words: Pair<&str>) -> Pair<&str> {
    let numbers = words.map(|word| word.trim_matches(|character: char| !character.is_ascii_digit()));
    let letters = Pair::new(words.good.replacen(numbers.good, "", 1), words.bad.replacen(numbers.bad, "", 1));
    if !numbers.good.is_empty() && !numbers.bad.is_empty() && letters.good == letters.bad { numbers } else { words }
}
