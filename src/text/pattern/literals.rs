//! What a text must contain for a built-in regex to match it, as derived by the build script.
//!
//! Every literal here is searched for after [`fold_digit`], so that `\d` can be a part of it.

use super::encoding::{ALTERNATIVE_SEPARATOR, END, GAP, START, fold_digit, fold_text};

/// The regex; whether it starts with `^`; its literals if it is anchored by the caller, and if it is not; its
/// precondition; and the first bytes of its matches. build/main.rs encodes them.
type TableRow = (&'static str, bool, &'static [u8], &'static [u8], &'static [u8], FirstBytes);

/// Sorted by the length of the regex, and then by its text.
static TABLE: &[TableRow] = include!(concat!(env!("OUT_DIR"), "/literals.rs"));

#[derive(Clone, Copy, Debug)]
pub struct Literal {
    pub bytes: &'static [u8],
    /// The offset of the three rarest bytes (0 for a single byte), or `None` if the literal must start the text.
    pub key_offset: Option<u8>,
}

impl Literal {
    pub fn is_prefix(&self) -> bool {
        self.key_offset.is_none() && !self.bytes.is_empty()
    }

    /// Unless the literal is a prefix, its bytes may be in any order.
    pub fn may_occur_in(&self, folded_text: &[u8]) -> bool {
        match self.key_offset {
            Some(_) => self.bytes.iter().all(|byte| memchr::memchr(*byte, folded_text).is_some()),
            None => folded_text.iter().take(self.bytes.len()).eq(self.bytes),
        }
    }
}

/// A bit set of the bytes with which a text can start.
#[derive(Clone, Copy, Debug)]
pub struct FirstBytes([u64; 4]);

impl FirstBytes {
    const ANY: FirstBytes = FirstBytes([u64::MAX; 4]);

    pub fn contains(&self, folded_byte: u8) -> bool {
        self.0[usize::from(folded_byte / 64)] >> (folded_byte % 64) & 1 != 0
    }
}

/// The necessary conditions for a match of one regex.
#[derive(Clone, Copy, Debug)]
pub struct Requirements {
    pub first_bytes: FirstBytes,
    literals: &'static [u8],
    precondition: &'static [u8],
    is_anchored: bool,
}

impl Requirements {
    /// Returns `None` if the build script did not find `regex`.
    pub fn find(regex: &str, is_anchored: bool) -> Option<Self> {
        let index = TABLE.binary_search_by_key(&(regex.len(), regex), |row| (row.0.len(), row.0)).ok()?;
        let (_, has_anchor, anchored_literals, literals, precondition, first_bytes) = TABLE[index];
        Some(Requirements {
            first_bytes: if is_anchored || has_anchor { first_bytes } else { FirstBytes::ANY },
            literals: if is_anchored { anchored_literals } else { literals },
            precondition,
            is_anchored,
        })
    }

    /// Returns literals of which at least one occurs in any matching text. The empty prefix means that none is required.
    pub fn list_literals(&self) -> impl Iterator<Item = Literal> + use<> {
        let mut encoded = self.literals;
        std::iter::from_fn(move || {
            let &[length, key_offset] = encoded.split_off(..2)?.as_array()?;
            let bytes = encoded.split_off(..length.into())?;
            Some(Literal { bytes, key_offset: (key_offset != u8::MAX).then_some(key_offset) })
        })
    }

    /// Whether `text` has, in order, the literals of one alternative of the regex.
    ///
    /// This rejects more texts than `list_literals` does and is slower, so it serves only to avoid compiling the regex.
    pub fn is_precondition_met(&self, text: &[u8]) -> bool {
        if text.first().is_some_and(|first| !self.first_bytes.contains(fold_digit(*first))) {
            return false;
        }
        let folded_text = fold_text(text);
        split_encoded(self.precondition, ALTERNATIVE_SEPARATOR).any(|alternative| {
            let mut literals = alternative.split(|byte| *byte == GAP).enumerate();
            let rest = literals.try_fold(&folded_text[..], |rest, (index, literal)| match literal {
                [START, prefix @ .., END] | [prefix @ .., END] => rest.ends_with(prefix).then_some(&[][..]),
                [START, prefix @ ..] => rest.strip_prefix(prefix),
                prefix if index == 0 && self.is_anchored => rest.strip_prefix(prefix),
                _ => strip_through(rest, literal),
            });
            rest.is_some()
        })
    }
}

fn split_encoded(encoded: &[u8], separator: u8) -> impl Iterator<Item = &[u8]> {
    let ends = memchr::memchr_iter(separator, encoded).chain([encoded.len()]);
    ends.scan(0, |start, end| Some(&encoded[std::mem::replace(start, end + 1)..end]))
}

/// Returns the text after the first occurrence of `literal`. On one line, this is faster than building a searcher.
fn strip_through<'t>(text: &'t [u8], literal: &[u8]) -> Option<&'t [u8]> {
    let Some(&first) = literal.first() else { return Some(text) };
    memchr::memchr_iter(first, text).find_map(|offset| text[offset..].strip_prefix(literal))
}

/// Returns up to `count` texts that are likely to match `regex`.
#[cfg(test)]
pub fn generate_texts(regex: &str, count: usize) -> Vec<Vec<u8>> {
    use proptest::strategy::{Strategy, ValueTree};
    // proptest cannot generate text for assertions, so they are removed.
    let regex = super::pattern!(r"(\\[^b]|\[\^)|\\b|[$^]").replace_all(regex, "${1}");
    let Ok(strategy) = proptest::string::bytes_regex(&format!("(?-u){regex}")) else { return Vec::new() };
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check_precondition(regex: &str, is_anchored: bool, text: &str) -> bool {
        Requirements::find(regex, is_anchored).unwrap().is_precondition_met(text.as_bytes())
    }

    #[test]
    fn precondition_requires_the_literals_of_one_alternative_in_order() {
        let is_met = |text| check_precondition(r"(?:got|found) \d+ items(?: today)?|none left$", false, text);
        assert!(is_met("we found 3 items") && is_met("none left"));
        assert!(!is_met("found 3 files") && !is_met("found no items") && !is_met("2 items found 3"));
        assert!(!is_met("none left out"));
    }

    #[test]
    fn precondition_of_every_regex_holds_for_texts_generated_from_it() {
        let mut match_count = 0;
        for (source, ..) in TABLE {
            let regex = regex::bytes::RegexBuilder::new(source).unicode(false).build().unwrap();
            for text in generate_texts(source, 5).into_iter().filter(|text| regex.is_match(text)) {
                match_count += 1;
                assert!(Requirements::find(source, false).unwrap().is_precondition_met(&text), "{source} on {text:?}");
            }
        }
        assert!(match_count > TABLE.len() * 3);
    }

    #[test]
    fn precondition_of_an_anchored_regex_applies_at_the_start() {
        let is_met = |text| check_precondition(r"[a-z]+ v\d|Version \d", true, text);
        assert!(is_met("quill v2") && is_met("Version 2") && !is_met("Quill v2") && !is_met("The Version 2"));
    }
}
