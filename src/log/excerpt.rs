//! Collects the log lines that the HTML report quotes for each fact.

use super::ring_buffer::LineRingBuffer;
use crate::limits::MAX_QUOTE_BYTES;
use crate::log::scanner::Line;
use crate::model::{Fact, Kind, Location, LogLine};
use crate::text::Secrets;
use bstr::ByteSlice;

const EXCERPT_LINES: usize = 3;
/// A format may defer a fact by this many lines while it classifies it.
const MAX_DEFERRED_LINES: usize = 5;
/// The context kept on each side of a fact in a long line.
const MARGIN_BYTES: usize = 60;
/// The maximum distance between consecutive facts in a long line.
const SEARCH_BYTES: usize = 16 << 10;

#[derive(Default)]
pub struct Excerpts {
    /// The current line, if it exceeds `MAX_QUOTE_BYTES`, as sbuild's package list does. It is masked
    /// before truncation, which could separate a secret from the text that identifies it.
    long_line: String,
    /// The offset of the previous fact in `long_line`. Facts are extracted from left to right.
    search_offset: usize,
    /// The current line's number and column.
    position: (u64, Option<u64>),
    /// Whether the last fact was a secret variable, whose value may span several lines.
    is_after_secret: bool,
    /// Earlier lines are not quoted, because they may be part of such a value.
    first_safe_location: Location,
}

impl Excerpts {
    pub fn begin_line(&mut self, line: &Line, secrets: &Secrets) {
        let long_line = (line.text.len() > MAX_QUOTE_BYTES).then(|| secrets.mask_text(&line.text.to_str_lossy()));
        (self.long_line, self.search_offset, self.position) =
            (long_line.unwrap_or_default(), 0, (line.number, line.column));
    }

    /// Returns the line of `fact`, preceded by its context.
    pub fn create_excerpt(&mut self, fact: &Fact, recent: &LineRingBuffer, secrets: &Secrets) -> Vec<LogLine> {
        let is_secret = fact.kind == Kind::Env && secrets.is_secret_name(&fact.name);
        if std::mem::replace(&mut self.is_after_secret, is_secret) {
            self.first_safe_location = fact.location.clone();
        }
        if let Some(text) = self.extract_from_long_line(fact) {
            return vec![LogLine { location: fact.location.clone(), text }];
        }
        let mut quotes =
            recent.copy_last(EXCERPT_LINES + MAX_DEFERRED_LINES).to_log_lines(fact.location.member.as_deref());
        let Some(index) = quotes.iter().position(|quote| quote.location == fact.location) else { return Vec::new() };
        let is_unsafe =
            |quote: &LogLine| quote.location < self.first_safe_location || quote.text.contains("PRIVATE KEY");
        let first = quotes[..index].iter().rposition(is_unsafe).map_or(0, |last| last + 1);
        quotes.drain(first.max((index + 1).saturating_sub(EXCERPT_LINES))..=index).collect()
    }

    fn extract_from_long_line(&mut self, Fact { name, value, location, .. }: &Fact) -> Option<String> {
        let text = (self.position == (location.line, location.column)).then_some(&self.long_line)?;
        let window = &text[self.search_offset..text.floor_char_boundary(self.search_offset + SEARCH_BYTES)];
        self.search_offset += find_fact(window, name, value)?;
        let before = text.floor_char_boundary(self.search_offset.saturating_sub(MARGIN_BYTES));
        let after = text.floor_char_boundary(self.search_offset + name.len() + value.len() + MARGIN_BYTES);
        let start = text[..before].rfind(' ').unwrap_or(0);
        let end = text[after..].find(' ').map_or(text.len(), |space| after + space + 1);
        let format_ellipsis = |is_truncated| if is_truncated { "..." } else { "" };
        (end - start <= MAX_QUOTE_BYTES)
            .then(|| [format_ellipsis(start > 0), &text[start..end], format_ellipsis(end < text.len())].concat())
    }
}

/// Returns the offset of `name` in `text`: directly before `value` if possible, otherwise as a whole word.
pub fn find_fact(text: &str, name: &str, value: &str) -> Option<usize> {
    let is_word_character = |neighbour: Option<char>| neighbour.is_some_and(char::is_alphanumeric);
    let get_rest = |start: &usize| &text[start + name.len()..];
    let has_value = |start: &usize| {
        !value.is_empty()
            && get_rest(start).trim_start_matches(|character: char| !character.is_alphanumeric()).starts_with(value)
    };
    let starts = text.match_indices(name).map(|(start, _)| start);
    let mut starts = starts.filter(|start| !is_word_character(text[..*start].chars().next_back()));
    starts.clone().find(has_value).or_else(|| starts.find(|start| !is_word_character(get_rest(start).chars().next())))
}
