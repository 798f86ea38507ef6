//! Computes the properties of a line that do not depend on its digits, once for each distinct line.
//!
//! In real CI logs, about six lines in ten repeat an earlier line if digits are ignored.

use super::generic::GenericHints;
use super::prefilter::Prefilter;
use crate::text::pattern::encoding::fold_digit;
use crate::text::template::LineTemplate;
use foldhash::HashMap;
use std::hash::BuildHasher;
use std::ops::Range;

/// The cache is cleared when it has this many lines, which is the capacity of a table with 65,536 slots.
const MAX_CACHED_LINES: usize = 57_344;

#[derive(Clone, Copy)]
pub struct LineProperties<'a> {
    pub template: LineTemplate,
    pub generic_hints: GenericHints,
    /// The rules that may match the line, in ascending order.
    pub rule_indices: &'a [u16],
}

struct Entry {
    template: LineTemplate,
    generic_hints: GenericHints,
    /// A range of `LineCache::rule_indices`.
    rules: Range<u32>,
}

#[derive(Default)]
pub struct LineCache {
    /// The key is a 64-bit hash of the folded line.
    entries: HashMap<u64, Entry>,
    rule_indices: Vec<u16>,
    hasher: foldhash::quality::RandomState,
    /// Buffers that are reused between lines.
    folded_text: Vec<u8>,
    candidates: Vec<u16>,
}

impl LineCache {
    pub fn get_properties(&mut self, text: &[u8], prefilter: &Prefilter) -> LineProperties<'_> {
        if self.entries.len() == MAX_CACHED_LINES {
            self.entries.clear();
            self.rule_indices.clear();
        }
        self.folded_text.clear();
        self.folded_text.extend(text.iter().copied().map(fold_digit));
        let text = &self.folded_text;
        let Entry { template, generic_hints, rules } =
            self.entries.entry(self.hasher.hash_one(text)).or_insert_with(|| {
                prefilter.find_candidates(text, &mut self.candidates);
                let start = self.rule_indices.len() as u32;
                self.rule_indices.extend(&self.candidates);
                let rules = start..self.rule_indices.len() as u32;
                Entry { template: LineTemplate::new(text), generic_hints: GenericHints::new(text), rules }
            });
        let rule_indices = &self.rule_indices[rules.start as usize..rules.end as usize];
        LineProperties { template: *template, generic_hints: *generic_hints, rule_indices }
    }
}
