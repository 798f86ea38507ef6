//! Extracts generic facts: versions, variables and options on lines of any format.
//!
//! Each fact has the template of its line or command, and is compared only with facts that have the same template.

mod arguments;
mod versions;

use crate::limits::{MAX_GENERIC_FACTS, MAX_GENERIC_LINE_BYTES, MAX_GENERIC_VALUES, MAX_QUOTE_BYTES, MAX_TEMPLATES};
use crate::model::{Fact, Kind, Location, Scope};
use crate::text::Secrets;
use crate::text::template::LineTemplate;
use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};
use std::hash::BuildHasher;
use std::sync::LazyLock;

/// After this many consecutive lines with one template yield no new fact, further such lines are not scanned.
const MAX_EMPTY_LINES: u8 = 100;

/// A case-insensitive set of words, each at most `MAX_WORD_BYTES` long.
struct WordList(LazyLock<HashSet<WordKey>>);

const MAX_WORD_BYTES: usize = 16;
/// The length of a word, and its lowercase bytes packed into an integer.
type WordKey = (usize, u128);

fn compute_word_key(word: &str) -> WordKey {
    let bytes = word.bytes().take(MAX_WORD_BYTES);
    (word.len(), bytes.fold(0, |packed, byte| packed << 8 | u128::from(byte.to_ascii_lowercase())))
}

/// Creates a `WordList` from a string of space-separated words.
macro_rules! word_list {
    ($words:literal) => {
        WordList(std::sync::LazyLock::new(|| $words.split(' ').map($crate::log::generic::compute_word_key).collect()))
    };
}
use word_list;

impl WordList {
    fn contains(&self, word: &str) -> bool {
        self.0.contains(&compute_word_key(word))
    }
}

/// A name and value found on a line.
struct Match<'a> {
    kind: Kind,
    scope: Scope,
    name: &'a str,
    value: &'a str,
    template: LineTemplate,
}

/// The line that is scanned.
pub struct GenericLine<'a> {
    pub text: &'a [u8],
    /// Whether the log ends without a newline, so that the last word may be incomplete.
    pub is_truncated: bool,
    pub template: LineTemplate,
    pub location: &'a Location,
    /// The concatenated values of the facts that rules extracted from the line.
    pub rule_values: &'a str,
}

/// The kinds of generic fact that a line may have. They do not depend on the values of its digits.
#[derive(Clone, Copy, Default)]
pub struct GenericHints {
    has_version: bool,
    has_argument: bool,
}

impl GenericHints {
    pub fn new(text: &[u8]) -> Self {
        let text = &text[..text.len().min(MAX_GENERIC_LINE_BYTES)];
        GenericHints { has_version: versions::may_have_version(text), has_argument: arguments::may_have_argument(text) }
    }
}

#[derive(Default)]
pub struct GenericExtractor {
    facts: Vec<Fact>,
    /// The hash of the key and value of each fact.
    fact_hashes: HashSet<u64>,
    /// The number of values for each key hash.
    value_counts: HashMap<u64, usize>,
    /// For each template, the number of consecutive lines that yielded no new fact.
    empty_line_counts: HashMap<LineTemplate, u8>,
    /// The location of the first fact that exceeded `MAX_GENERIC_FACTS`.
    overflow_location: Option<Location>,
}

/// Whether `value` is not a path and has a long mix of letters and digits, as a hash or an unrecognized secret does.
fn may_be_token(value: &str) -> bool {
    let is_token =
        |word: &str| word.len() >= 16 && word.contains(char::is_numeric) && word.contains(char::is_alphabetic);
    !value.starts_with('/') && value.split(|character: char| !character.is_alphanumeric()).any(is_token)
}

impl GenericExtractor {
    pub fn scan_line(&mut self, line: &GenericLine, hints: GenericHints, secrets: &Secrets) {
        let text = &line.text[..line.text.len().min(MAX_GENERIC_LINE_BYTES)];
        let GenericHints { has_version, has_argument } = hints;
        if !has_version && !has_argument || self.overflow_location.is_some() {
            return;
        }
        if self.empty_line_counts.len() == MAX_TEMPLATES {
            self.empty_line_counts.clear();
        }
        let empty_line_count = self.empty_line_counts.entry(line.template).or_default();
        if *empty_line_count == MAX_EMPTY_LINES {
            return;
        }
        *empty_line_count += 1;
        let is_overlong = text.len() < line.text.len();
        let text = text[..if is_overlong { text.rfind_byte(b' ').unwrap_or(0) } else { text.len() }].to_str_lossy();
        let mut masked_text = None;
        let mut add_match = |found: Match| {
            let is_ignored = match found.scope == Scope::COMMAND {
                true => is_overlong || line.is_truncated,
                false => line.rule_values.contains(found.value) || may_be_token(found.value),
            };
            if is_ignored {
                return;
            }
            let is_secret = || {
                let masked_text = masked_text.get_or_insert_with(|| secrets.mask_text(&text));
                let mut words = found.value.split(' ').chain([found.name]);
                *masked_text != text && !words.all(|word| masked_text.contains(word))
                    || found.kind != Kind::Package
                        && found.scope != Scope::COMMAND
                        && secrets.is_secret_name(found.name)
            };
            if let Some(fact) = self.try_insert(&found, line.location, is_secret) {
                if line.is_truncated && text.trim_end_matches(['.', '-']).ends_with(found.value) {
                    fact.details_mut().truncated = true;
                }
                self.empty_line_counts.insert(line.template, 0);
            }
        };
        if has_argument {
            arguments::find_arguments(&text, &mut add_match);
        }
        if has_version {
            versions::find_versions(&text, line.template, line.rule_values, &mut add_match);
        }
    }

    /// Stores `found` if it is new, within the limits and not a secret. Returns the stored fact.
    fn try_insert(
        &mut self,
        found: &Match,
        location: &Location,
        is_secret: impl FnOnce() -> bool,
    ) -> Option<&mut Fact> {
        let hasher = foldhash::quality::FixedState::default();
        let key_hash = hasher.hash_one((found.kind, &found.scope, found.name, found.template));
        let fact_hash = hasher.hash_one((key_hash, found.value));
        if self.fact_hashes.contains(&fact_hash)
            || self.value_counts.get(&key_hash) == Some(&MAX_GENERIC_VALUES)
            || found.name.len().max(found.value.len()) > MAX_QUOTE_BYTES
            || is_secret()
        {
            return None;
        }
        if self.facts.len() == MAX_GENERIC_FACTS {
            self.overflow_location.get_or_insert_with(|| location.clone());
            return None;
        }
        self.fact_hashes.insert(fact_hash);
        *self.value_counts.entry(key_hash).or_default() += 1;
        let fact =
            Fact { scope: found.scope.clone(), ..Fact::new(found.kind, found.name, found.value, location.clone()) };
        Some(self.facts.push_mut(Fact { template: Some(found.template), ..fact }))
    }

    /// Returns the facts, and a note if there were too many.
    pub fn finish(mut self) -> (Vec<Fact>, Option<String>) {
        self.facts.shrink_to_fit();
        let format_note = |location| {
            format!(
                "lines that no rule recognizes were not compared from line {location} on (limit: {MAX_GENERIC_FACTS} values)"
            )
        };
        (self.facts, self.overflow_location.map(format_note))
    }
}
