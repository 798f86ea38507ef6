//! One match of a [`Pattern`](super::Pattern).

use regex_automata::meta::Regex;
use regex_automata::util::captures::Captures as Groups;
use regex_automata::{Anchored, Input, Span};
use std::cell::OnceCell;
use std::ops::{Index, Range};

/// Indexing returns the text of a capture group, which is empty if the group did not participate.
pub struct Captures<'t> {
    text: &'t str,
    range: Range<usize>,
    regex: &'t Regex,
    /// Resolved on first use, because that costs several times as much as finding the match.
    groups: OnceCell<Groups>,
}

impl<'t> Captures<'t> {
    /// `range` must be a match of `regex` in `text`.
    pub(super) fn new(regex: &'t Regex, text: &'t str, range: Range<usize>) -> Self {
        Captures { text, range, regex, groups: OnceCell::new() }
    }

    pub fn get(&self, index: usize) -> &'t str {
        match index {
            0 => self.text.get(self.range()).unwrap_or_default(),
            _ => self.get_group_text(|groups| groups.get_group(index)),
        }
    }

    pub fn named(&self, name: &str) -> &'t str {
        self.get_group_text(|groups| groups.get_group_by_name(name))
    }

    /// The first group that participated, for regexes with one group in each alternative.
    pub fn any(&self) -> &'t str {
        self.get_group_text(|groups| groups.iter().skip(1).flatten().next())
    }

    /// The first `N` words of the match, padded with empty strings. Much cheaper than capture groups.
    pub fn words<const N: usize>(&self) -> [&'t str; N] {
        let mut words = self.get(0).split_ascii_whitespace();
        std::array::from_fn(|_| words.next().unwrap_or_default())
    }

    /// The last `N` words of the match, padded at the front with empty strings.
    pub fn last_words<const N: usize>(&self) -> [&'t str; N] {
        let mut reversed_words = self.get(0).split_ascii_whitespace().rev();
        let mut words = std::array::from_fn(|_| reversed_words.next().unwrap_or_default());
        words.reverse();
        words
    }

    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// The whole text that was searched.
    pub fn text(&self) -> &'t str {
        self.text
    }

    /// The text after the match.
    pub fn rest(&self) -> &'t str {
        self.text.get(self.range.end..).unwrap_or_default()
    }

    fn get_group_text(&self, select_group: impl FnOnce(&Groups) -> Option<Span>) -> &'t str {
        let groups = self.groups.get_or_init(|| {
            let mut groups = self.regex.create_captures();
            self.regex.search_captures(&Input::new(self.text).range(self.range()).anchored(Anchored::Yes), &mut groups);
            groups
        });
        select_group(groups).and_then(|group| self.text.get(group.range())).unwrap_or_default()
    }
}

impl Index<usize> for Captures<'_> {
    type Output = str;

    fn index(&self, index: usize) -> &str {
        self.get(index)
    }
}
