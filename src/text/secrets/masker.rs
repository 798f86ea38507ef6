//! Replaces recorded secrets wherever a text repeats them.

use super::{MASK, MIN_FRAGMENT_LENGTH, MIN_VALUE_LENGTH, Secrets};
use crate::limits::MAX_SECRET_BYTES;
use crate::text::pattern::replace_spans;
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use std::io;
use std::ops::Range;

/// Above this total size of the values, an NFA is used: a DFA takes up to 1 KB per byte of pattern.
const MAX_DFA_PATTERN_BYTES: usize = 4 << 10;

/// A compiled search for the values that a [`Secrets`] has recorded.
pub struct Masker {
    /// `None` if no value was recorded.
    automaton: Option<AhoCorasick>,
}

impl Secrets {
    /// Compiles the recorded values. Fails if they exceed `MAX_SECRET_BYTES`.
    pub fn build_masker(&self) -> io::Result<Masker> {
        if self.value_bytes > MAX_SECRET_BYTES {
            let limit = MAX_SECRET_BYTES >> 20;
            return Err(io::Error::other(format!("the total size of its secrets exceeds the limit of {limit} MB")));
        }
        let kind = (self.value_bytes > MAX_DFA_PATTERN_BYTES).then_some(AhoCorasickKind::NoncontiguousNFA);
        let automaton = (!self.values.is_empty()).then(|| AhoCorasick::builder().kind(kind).build(&self.values));
        Ok(Masker { automaton: automaton.transpose().map_err(io::Error::other)? })
    }
}

impl Masker {
    /// Masks `spans` and every recorded value in `text`. Returns `None` if there is nothing to mask.
    ///
    /// Both are replaced in one pass: masking `ab` in `PASSWORD=ab&cdef` first would hide the value `ab&cdef`.
    pub fn mask(&self, text: &str, mut spans: Vec<Range<usize>>) -> Option<String> {
        if let Some(automaton) = self.automaton.as_ref().filter(|_| text.len() >= MIN_VALUE_LENGTH) {
            let matches = automaton.find_overlapping_iter(text).map(|found| found.range());
            spans.extend(matches.filter(|span| !is_word_prefix(text, span)));
        }
        (!spans.is_empty()).then(|| replace_spans(text, spans, MASK))
    }
}

/// Whether `span` is a short lowercase prefix of a longer word, like the password `postgres` in `postgresql`.
fn is_word_prefix(text: &str, span: &Range<usize>) -> bool {
    span.len() < MIN_FRAGMENT_LENGTH
        && text[span.clone()].bytes().all(|byte| byte.is_ascii_lowercase())
        && text[span.end..].starts_with(|character: char| character.is_ascii_alphabetic())
}
