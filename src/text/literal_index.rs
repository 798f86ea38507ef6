//! Finds which of many literals occur in a text.
//!
//! An Aho-Corasick DFA over the same literals takes milliseconds to build at start-up, and its NFA is several times
//! slower to search. Here each literal is indexed by a key of three of its bytes.

use super::pattern::encoding::KEY_LENGTH;
use std::ops::Range;

/// A hash table with chaining, from keys to literals. `SLOT_COUNT` must be a power of two, and should be many times
/// the number of literals, because a search slows down at each slot that is not empty.
pub struct LiteralIndex<const SLOT_COUNT: usize> {
    /// For each hash of a key, the 1-based index in `entries` of its first literal, or 0.
    heads: Box<[u16; SLOT_COUNT]>,
    entries: Vec<Entry>,
    /// The concatenated literals.
    bytes: Vec<u8>,
}

struct Entry {
    /// The literal's range in `LiteralIndex::bytes`.
    range: Range<u32>,
    key: [u8; KEY_LENGTH],
    key_offset: u8,
    id: u16,
    /// As in `LiteralIndex::heads`.
    next: u16,
}

impl<const SLOT_COUNT: usize> Default for LiteralIndex<SLOT_COUNT> {
    fn default() -> Self {
        let heads = vec![0; SLOT_COUNT].try_into().expect("the lengths are equal");
        LiteralIndex { heads, entries: Vec::new(), bytes: Vec::new() }
    }
}

/// Indexes each `(id, literal)` by its first bytes.
impl<const SLOT_COUNT: usize, S: AsRef<[u8]>> FromIterator<(u16, S)> for LiteralIndex<SLOT_COUNT> {
    fn from_iter<I: IntoIterator<Item = (u16, S)>>(literals: I) -> Self {
        let mut index = Self::default();
        literals.into_iter().for_each(|(id, literal)| index.insert(id, literal.as_ref(), 0));
        index
    }
}

impl<const SLOT_COUNT: usize> LiteralIndex<SLOT_COUNT> {
    /// Adds `literal`, whose key is the `KEY_LENGTH` bytes at `key_offset`.
    pub fn insert(&mut self, id: u16, literal: &[u8], key_offset: u8) {
        let key = *literal[key_offset.into()..].first_chunk().expect("the key lies within the literal");
        let start = self.bytes.len() as u32;
        self.bytes.extend_from_slice(literal);
        let head = &mut self.heads[Self::compute_slot(&key)];
        self.entries.push(Entry { range: start..self.bytes.len() as u32, key, key_offset, id, next: *head });
        *head = self.entries.len().try_into().expect("there are fewer than 65,536 literals");
    }

    /// Calls `visit` with the id and the span of each occurrence of a literal in `text`.
    pub fn find_all(&self, text: &[u8], mut visit: impl FnMut(u16, Range<usize>)) {
        let (mut keys, heads) = (text.array_windows(), &*self.heads);
        while let Some(key) = keys.find(|key| heads[Self::compute_slot(key)] != 0) {
            self.find_by_key(text, text.len() - keys.len() - key.len(), &mut visit);
        }
    }

    /// Like [`Self::find_all`], for the occurrences whose key is at `offset` in `text`.
    pub fn find_by_key(&self, text: &[u8], offset: usize, mut visit: impl FnMut(u16, Range<usize>)) {
        let Some(key) = text[offset..].first_chunk() else { return };
        let mut position = self.heads[Self::compute_slot(key)];
        while let Some(entry) = position.checked_sub(1).map(|index| &self.entries[usize::from(index)]) {
            position = entry.next;
            let Some(start) = offset.checked_sub(entry.key_offset.into()).filter(|_| entry.key == *key) else {
                continue;
            };
            let literal = &self.bytes[entry.range.start as usize..entry.range.end as usize];
            let span = start..start + literal.len();
            // Comparing the last byte first rejects most literals without a call to `memcmp`.
            if text.get(span.clone()).is_some_and(|found| found.last() == literal.last() && found == literal) {
                visit(entry.id, span);
            }
        }
    }

    /// Fibonacci hashing.
    fn compute_slot(&[first, second, third]: &[u8; KEY_LENGTH]) -> usize {
        let hash = u32::from_le_bytes([first, second, third, 0]).wrapping_mul(0x9e37_79b1);
        (hash >> (u32::BITS - SLOT_COUNT.ilog2())) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlapping_literals_are_found_despite_collisions() {
        let mut index: LiteralIndex<2> = (0..).zip(["error", "err", "terror"]).collect();
        index.insert(3, b"an error", 5);
        let mut found = Vec::new();
        index.find_all(b"error, an err", |id, span| found.push((id, span)));
        found.sort_by_key(|(id, span)| (span.start, *id));
        assert_eq!(found, [(0, 0..5), (1, 0..3), (1, 10..13)]);
    }
}
