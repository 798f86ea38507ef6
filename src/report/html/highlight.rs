//! Marks the words in which two long values differ.

use crate::model::Pair;
use askama::Template;
use similar::{Algorithm, DiffTag};

/// Values up to this length are readable without highlighting.
const MAX_UNMARKED_BYTES: usize = 32;
/// The limit on both values' words together. Myers' diff is quadratic when few words are shared.
const MAX_WORDS: usize = 2_000;
/// The characters of an unchanged span that `abbreviate` keeps at each end.
const CONTEXT_CHARACTERS: usize = 14;

/// A text as `(is_marked, text)` spans.
#[derive(Clone, Default, Template)]
#[template(
    ext = "html",
    source = "{% for (is_marked, text) in spans %}\
              {% if is_marked %}<mark>{{ text }}</mark>{% else %}{{ text }}{% endif %}{% endfor %}"
)]
pub struct MarkedText {
    spans: Vec<(bool, String)>,
}

impl MarkedText {
    pub fn unmarked(text: &str) -> Self {
        MarkedText { spans: vec![(false, text.to_owned())] }
    }

    /// Marks `name`, and the `value` that follows it, in a log line.
    pub fn mark_fact(line: &str, name: &str, value: &str) -> Self {
        let (mut marked, mut rest) = (MarkedText::default(), line);
        for (word, next) in [(name, value), (value, "")] {
            if let Some(start) = crate::log::find_fact(rest, word, next).filter(|_| !word.is_empty()) {
                marked.push(false, &rest[..start]);
                marked.push(true, word);
                rest = &rest[start + word.len()..];
            }
        }
        marked.push(false, rest);
        marked
    }

    /// Marks the words that differ. Returns `None` if the values are short or have nothing in common.
    pub fn mark_differences(values: Pair<&str>) -> Option<Pair<MarkedText>> {
        // A list is compared by its entries, and a single path by its parts.
        let is_list = values.into_array().iter().any(|value| value.contains([' ', ':', ';', ',']));
        let words = values.map(|value| split_words(value, if is_list { " :;," } else { "/-_." }));
        if values.good.len().max(values.bad.len()) <= MAX_UNMARKED_BYTES
            || words.good.len() + words.bad.len() > MAX_WORDS
        {
            return None;
        }
        let mut marked = Pair::<MarkedText>::default();
        for operation in similar::capture_diff_slices(Algorithm::Myers, &words.good, &words.bad) {
            let (tag, good, bad) = operation.as_tag_tuple();
            marked.good.push(tag != DiffTag::Equal, &words.good[good].concat());
            marked.bad.push(tag != DiffTag::Equal, &words.bad[bad].concat());
        }
        marked.good.spans.iter().any(|(is_marked, text)| !is_marked && text.len() > 1).then_some(marked)
    }

    /// Elides the middle of each long unmarked span.
    pub fn abbreviate(&self) -> MarkedText {
        let abbreviate_span = |(is_marked, text): &(bool, String)| {
            let characters: Vec<char> = text.chars().collect();
            if *is_marked || characters.len() <= 3 * CONTEXT_CHARACTERS {
                return (*is_marked, text.clone());
            }
            let (start, end) =
                (&characters[..CONTEXT_CHARACTERS], &characters[characters.len() - CONTEXT_CHARACTERS..]);
            (false, start.iter().chain(&['…']).chain(end).collect())
        };
        MarkedText { spans: self.spans.iter().map(abbreviate_span).collect() }
    }

    fn push(&mut self, is_marked: bool, text: &str) {
        if !text.is_empty() {
            self.spans.push((is_marked, text.to_owned()));
        }
    }
}

/// Splits `value` into words and separators, so that a list entry is the same word at any position.
fn split_words<'a>(value: &'a str, separators: &str) -> Vec<&'a str> {
    let is_separator = |character| separators.contains(character);
    let parts =
        value.split_inclusive(is_separator).map(|part| part.split_at(part.trim_end_matches(is_separator).len()));
    parts.flat_map(<[&str; 2]>::from).filter(|word| !word.is_empty()).collect()
}
