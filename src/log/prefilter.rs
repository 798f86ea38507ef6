//! Selects the rules whose required literals occur in a line.

use crate::text::literal_index::LiteralIndex;
use crate::text::pattern::encoding::KEY_LENGTH;
use crate::text::pattern::literals::{FirstBytes, Literal, Requirements};

/// Its methods take a text after `fold_digit`, and replace `rule_indices` with an ascending list.
pub struct Prefilter {
    prefixes: LiteralIndex<{ 1 << 12 }>,
    substrings: LiteralIndex<{ 1 << 15 }>,
    /// For each byte, the literals that are too short to have a key, of the rules that can match a line that starts
    /// with that byte.
    short_literals: Vec<Vec<(Literal, u16)>>,
    /// For each rule, the bytes with which a line that it matches can start.
    first_bytes: Vec<FirstBytes>,
}

impl Prefilter {
    /// Takes the requirements of each rule, in the order of the rule indices.
    pub fn new(rules: impl Iterator<Item = Requirements>) -> Self {
        let (mut prefixes, mut substrings) = (LiteralIndex::default(), LiteralIndex::default());
        let (mut short_literals, mut first_bytes) = (vec![Vec::new(); 256], Vec::new());
        for (rule_index, requirements) in (0..).zip(rules) {
            first_bytes.push(requirements.first_bytes);
            for literal in requirements.list_literals() {
                let has_key = literal.bytes.len() >= KEY_LENGTH;
                match (literal.key_offset, literal.bytes) {
                    (None, bytes) if has_key => prefixes.insert(rule_index, bytes, 0),
                    (Some(offset), bytes) if has_key => substrings.insert(rule_index, bytes, offset),
                    (None, [first, ..]) => short_literals[usize::from(*first)].push((literal, rule_index)),
                    _ => (0..=u8::MAX)
                        .filter(|byte| requirements.first_bytes.contains(*byte))
                        .for_each(|byte| short_literals[usize::from(byte)].push((literal, rule_index))),
                }
            }
        }
        Prefilter { prefixes, substrings, short_literals, first_bytes }
    }

    /// Finds the rules that have a non-empty prefix of `text` among their literals.
    pub fn find_by_prefix(&self, text: &[u8], rule_indices: &mut Vec<u16>) {
        self.find_by_start(text, |literal| literal.is_prefix(), rule_indices);
        rule_indices.sort_unstable();
    }

    /// Finds the rules that may match `text`.
    pub fn find_candidates(&self, text: &[u8], rule_indices: &mut Vec<u16>) {
        self.find_by_start(text, |_| true, rule_indices);
        self.substrings.find_all(text, |rule_index, _| {
            if self.first_bytes[usize::from(rule_index)].contains(text[0]) && !rule_indices.contains(&rule_index) {
                rule_indices.push(rule_index);
            }
        });
        rule_indices.sort_unstable();
        rule_indices.dedup();
    }

    fn find_by_start(&self, text: &[u8], is_tested: impl Fn(&Literal) -> bool, rule_indices: &mut Vec<u16>) {
        rule_indices.clear();
        for (literal, rule_index) in text.first().map_or(&[][..], |first| &self.short_literals[usize::from(*first)]) {
            if is_tested(literal) && literal.may_occur_in(text) {
                rule_indices.push(*rule_index);
            }
        }
        self.prefixes.find_by_key(text, 0, |rule_index, _| rule_indices.push(rule_index));
    }
}
