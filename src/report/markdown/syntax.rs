//! Builds Markdown in which log text cannot become markup.
//!
//! Backslash escapes do not stop GitHub or GitLab from turning `@name` into a mention or `#1` into a reference.
//! Code spans do, so every token that is not a plain word is rendered as code.

use crate::report::View;
use crate::report::outline::split_code_spans;
use crate::text::escape_control_characters;
use crate::text::pattern::pattern;

/// GitHub accepts 65,536 characters in an issue or comment. The remainder is left for the user's own text.
const MAX_COMMENT_BYTES: usize = 60_000;
/// GitHub accepts 1 MiB in a job summary.
const MAX_SUMMARY_BYTES: usize = 1_000_000;
/// Capacity that a table may not use, so that the blocks after it still fit.
const RESERVED_BYTES: usize = 6_000;
const MAX_CODE_CHARACTERS: usize = 300;
const OMISSION_NOTICE: &str = "Some sections exceed the size limit and were omitted; `--format html` includes them.\n";

/// A document of at most `limit` bytes. A block that does not fit is omitted, never truncated.
pub struct Markdown {
    text: String,
    limit: usize,
    has_omissions: bool,
}

impl Markdown {
    pub fn new(view: View) -> Self {
        let limit = if view.all { MAX_SUMMARY_BYTES } else { MAX_COMMENT_BYTES } - OMISSION_NOTICE.len();
        Markdown { text: String::new(), limit, has_omissions: false }
    }

    /// Appends `block` as Markdown. Log text in it must have been escaped by [`format_code`], [`escape_prose`] or [`format_code_block`].
    pub fn push_block(&mut self, block: &str) {
        if self.text.len() + block.len() + 2 > self.limit {
            self.has_omissions = true;
        } else if !block.is_empty() {
            self.text.extend([block, "\n\n"]);
        }
    }

    /// Appends a collapsed section. `title` is not escaped, so it must not contain log text.
    pub fn push_collapsed(&mut self, title: &str, body: &str) {
        self.push_block(&format!("<details><summary>{title}</summary>\n\n{body}\n\n</details>"));
    }

    /// Formats a table with as many of `rows` as fit in the remaining capacity.
    pub fn format_table(&self, headings: &[&str], rows: impl ExactSizeIterator<Item = Vec<String>>) -> String {
        let remaining_bytes = self.limit.saturating_sub(self.text.len());
        let capacity = remaining_bytes.saturating_sub(RESERVED_BYTES).max(remaining_bytes / 2);
        let mut table = format!("| {} |\n|{}", headings.join(" | "), "---|".repeat(headings.len()));
        let count = rows.len();
        for (shown, cells) in rows.enumerate() {
            // A `|` ends a cell even inside a code span.
            let cells: Vec<String> = cells.iter().map(|cell| cell.replace('|', "\\|")).collect();
            let row = format!("\n| {} |", cells.join(" | "));
            if table.len() + row.len() > capacity {
                return format!(
                    "{table}\n\n{} more rows exceed the size limit; `--format html` includes them.",
                    count - shown
                );
            }
            table += &row;
        }
        table
    }

    pub fn finish(self) -> String {
        if self.has_omissions { self.text + OMISSION_NOTICE } else { self.text.trim_end().to_owned() + "\n" }
    }
}

/// Returns a run of at least `min_length` backticks that is longer than any run in `text`.
fn create_delimiter(text: &str, min_length: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(min_length.max(longest + 1))
}

/// Formats `text` as a code span, truncated to `MAX_CODE_CHARACTERS`.
pub fn format_code(text: &str) -> String {
    let text = escape_control_characters(text);
    let text = match text.char_indices().nth(MAX_CODE_CHARACTERS) {
        Some((end, _)) => format!("{} ...", &text[..end]),
        None if text.is_empty() => return String::new(),
        None => text.into_owned(),
    };
    let ticks = create_delimiter(&text, 1);
    let padding = if ticks.len() > 1 { " " } else { "" };
    format!("{ticks}{padding}{text}{padding}{ticks}")
}

/// Formats a fenced code block. It is never truncated, because it may be a command to copy.
pub fn format_code_block<'a>(language: &str, lines: impl IntoIterator<Item = &'a str>) -> String {
    let text = lines.into_iter().map(escape_control_characters).collect::<Vec<_>>().join("\n");
    let fence = create_delimiter(&text, 3);
    format!("{fence}{language}\n{text}\n{fence}")
}

/// Escapes a sentence that may contain log text.
pub fn escape_prose(sentence: &str) -> String {
    let sentence = escape_control_characters(sentence.trim());
    let mut spans: Vec<(bool, String)> = Vec::new();
    let mut add = |is_code: bool, text: &str| match spans.last_mut() {
        _ if text.is_empty() => (),
        // Adjacent code spans are merged, because their backticks would form one run.
        Some((was_code, previous)) if *was_code == is_code => previous.push_str(text),
        _ => spans.push((is_code, text.to_owned())),
    };
    for (is_code, part) in split_code_spans(&sentence) {
        for word in part.split_inclusive(' ') {
            let trimmed = word.trim_start_matches('(');
            let core = trimmed.trim_end_matches([' ', ',', '.', ';', ':', ')', '?']);
            let starts_a_list = sentence.starts_with(word) && pattern!(r"^\d+[.)] ?$").is_match(word);
            add(is_code, &word[..word.len() - trimmed.len()]);
            add(is_code || starts_a_list || !is_plain(core), core);
            add(is_code, &trimmed[core.len()..]);
        }
    }
    spans.into_iter().map(|(is_code, text)| if is_code { format_code(&text) } else { text }).collect()
}

fn is_plain(word: &str) -> bool {
    let is_linked = pattern!(r"(?i)www\.|gh-\d").is_match(word);
    let is_literal = |character: char| character.is_alphanumeric() || "-+.,/'\"()‘’“”".contains(character);
    word == "->" || word.chars().all(is_literal) && !word.starts_with(['-', '+', '/']) && !is_linked
}
