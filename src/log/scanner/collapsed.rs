//! Finds record boundaries in a log whose whitespace was collapsed, as in text copied from a web page.

use super::prefix::strip_known_prefix;
use bstr::ByteSlice;
use memchr::{memchr, memchr_iter, memchr2, memchr2_iter};

/// The number of lines that a title and an introduction may take up before a pasted log.
const MAX_TITLE_LINES: u64 = 8;
/// An input that is one line of at most this length is one pasted message.
const MAX_SINGLE_MESSAGE_LENGTH: usize = 160;
const MIN_LENGTH_AFTER_TITLE: usize = 2 << 10;
const MIN_LENGTH: usize = 32 << 10;
/// How many bytes a rule may examine to recognize the start of its record.
const LOOKAHEAD_BYTES: usize = 600;
const HEADING_WIDTHS: [usize; 4] = [79, 80, 100, 120];

pub fn is_whitespace_collapsed(text: &[u8], line_number: u64, is_only_line: bool) -> bool {
    if is_only_line {
        return text.len() > MAX_SINGLE_MESSAGE_LENGTH;
    }
    let min_length = if line_number <= MAX_TITLE_LINES { MIN_LENGTH_AFTER_TITLE } else { MIN_LENGTH };
    text.len() > min_length && (!text.contains_str("  ") || text.contains_str("...==> "))
}

/// Returns the `NAME` of `NAME=value`.
pub fn parse_assigned_name(text: &[u8]) -> Option<&[u8]> {
    let length = text.iter().position(|byte| !(byte.is_ascii_alphanumeric() || *byte == b'_'))?;
    let is_assignment = text[length] == b'=' && text.get(length + 1) != Some(&b'=');
    (is_assignment && length > 0 && !text[0].is_ascii_digit()).then(|| &text[..length])
}

/// Returns the length of the record at the start of `text`, which is never 0. `match_rule` is as
/// [`Sink::match_record_start`](super::Sink::match_record_start).
pub fn find_record_end(text: &[u8], mut match_rule: impl FnMut(&[u8]) -> Option<usize>) -> usize {
    let get_window = |offset: usize| &text[offset..text.len().min(offset + LOOKAHEAD_BYTES)];
    let mut body = text.trim_ascii_start();
    while let Some(rest) = strip_known_prefix(body) {
        body = rest.trim_ascii_start();
    }
    let start = text.len() - body.len();
    if let Some(length) = find_heading_end(body) {
        return start + length;
    }
    let match_length = match_rule(get_window(start)).or_else(|| is_unparsed_record(get_window(start)).then_some(1));
    let match_end = start + match_length.unwrap_or(0);
    let value_start = find_value_start(body).map(|offset| start + offset);
    let quoted_end = value_start.and_then(|offset| Some(offset + find_quoted_end(&text[offset..])?));
    let search_start = match_end.saturating_sub(1).max(quoted_end.unwrap_or(0)).max(start);
    let is_option = |offset: usize| matches!(text[offset..], [b'-', b'a'..=b'z' | b'A'..=b'Z', ..]);
    let is_record_start = |&offset: &usize| {
        // Without this, each word of `a=1 b=2 c=3` would search to the end of `text`.
        let is_next_assignment =
            || match_length.is_none() && value_start.is_some() && parse_assigned_name(&text[offset..]).is_some();
        !is_option(offset)
            && !is_message_continuation(&text[start..offset.max(start)], &text[offset..])
            && (strip_known_prefix(&text[offset..]).is_some()
                || is_unparsed_record(get_window(offset))
                || match_rule(get_window(offset)).is_some()
                || is_next_assignment())
    };
    let end = find_word_starts(text, search_start).find(is_record_start).unwrap_or(text.len());
    match value_start {
        // Only a following assignment delimits an unquoted value; otherwise its end is estimated.
        Some(offset) if offset <= end && find_value_start(&text[end..]).is_none() => {
            quoted_end.unwrap_or_else(|| offset + estimate_value_length(&text[offset..end]))
        }
        _ => end,
    }
}

/// Returns the length of a heading such as `==== FAILURES ====` that is centered in a terminal's width.
fn find_heading_end(text: &[u8]) -> Option<usize> {
    let filler = *text.first().filter(|first| matches!(first, b'=' | b'_' | b'!' | b'-'))?;
    let is_ruler = |byte: &&u8| **byte == filler;
    let left_length = text.iter().take(HEADING_WIDTHS[0]).take_while(is_ruler).count();
    HEADING_WIDTHS.into_iter().find(|&width| {
        let Some((heading, [] | [b' ', ..])) = text.split_at_checked(width) else { return false };
        let right_length = heading.iter().rev().take_while(is_ruler).count();
        left_length >= 3 && left_length.abs_diff(right_length) <= 1 && left_length + right_length + 2 < width
    })
}

/// Returns the offsets after `start` that follow a space. Where newlines were deleted rather than replaced, `==>` and
/// the `error:` of `...error:` also start a word.
fn find_word_starts(text: &[u8], start: usize) -> impl Iterator<Item = usize> {
    let separators = memchr2_iter(b' ', b'>', &text[start..]).map(move |offset| start + offset);
    separators.filter_map(move |offset| match text[offset] {
        b' ' if offset > start + 9 && text[..offset].ends_with(b"...error:") => Some(offset - "error:".len()),
        b' ' => Some(offset + 1),
        _ => (offset > start + 2 && text[..offset].ends_with(b"==") && !matches!(text[offset - 3], b'=' | b' '))
            .then(|| offset - 2),
    })
}

/// No record starts directly after `error: `. That label starts one, except after `a.c:1:2: ` or `symbol lookup `.
fn is_message_continuation(before: &[u8], text: &[u8]) -> bool {
    before.ends_with(b"error: ")
        || starts_with_any(text, ["error: ", "ERROR: ", "warning: "])
            && [&b": "[..], b" lookup ", b" fatal ", b" compiler "].iter().any(|suffix| before.ends_with(suffix))
}

/// Whether `text` starts with a line that no anchored rule matches, but that terminates the previous record.
fn is_unparsed_record(text: &[u8]) -> bool {
    let has_known_start = match text.first() {
        Some(b'B') => starts_with_any(text, ["BASH_FUNC_"]),
        Some(b'I') => starts_with_any(text, ["I: ", "In file included ", "Installing collected "]),
        Some(b'W') => starts_with_any(text, ["W: "]),
        Some(b'+') => starts_with_any(text, ["+ ", "++ ", "+---"]),
        Some(b'-') => starts_with_any(text, ["-- ", "-----"]),
        Some(b'=') => starts_with_any(text, ["==> ", "===> ", "====="]),
        Some(b'm') => starts_with_any(text, ["make[", "make: "]),
        // The digit check excludes package list entries such as `dpkg-dev_1.22`.
        Some(b'd') => {
            starts_with_any(text, ["dh_", "dpkg-"])
                && !text.iter().take_while(|byte| **byte != b' ').any(u8::is_ascii_digit)
        }
        Some(b'E') => starts_with_any(text, ["E "]),
        Some(b'F') => starts_with_any(text, ["File \""]),
        Some(b'T') => starts_with_any(text, ["Traceback "]),
        Some(b'a') => starts_with_any(text, ["at Object.", "at Module.", "at Function."]),
        Some(b'_') => starts_with_any(text, ["____"]),
        _ => false,
    };
    has_known_start || starts_with_diagnostic(text)
}

fn starts_with_any<const N: usize>(text: &[u8], prefixes: [&str; N]) -> bool {
    prefixes.iter().any(|prefix| text.starts_with(prefix.as_bytes()))
}

/// Matches `src/main.c:12:`, `main.c: In function`, `ld: error:`, and the `12 |` before quoted source code.
fn starts_with_diagnostic(text: &[u8]) -> bool {
    match memchr2(b':', b' ', text).map(|offset| text.split_at(offset)) {
        Some((file, [b':', b'1'..=b'9', rest @ ..])) => {
            rest.iter().find(|byte| !byte.is_ascii_digit()) == Some(&b':') && file.contains(&b'.')
        }
        Some((number, [b' ', b'|', b' ', ..])) => number.iter().all(u8::is_ascii_digit),
        Some((_, [b':', rest @ ..])) => starts_with_any(rest, [" In ", " error: ", " fatal error: "]),
        _ => false,
    }
}

/// Returns the offset of the value in an assignment such as `+ export NAME=value`.
fn find_value_start(record: &[u8]) -> Option<usize> {
    let prefixes = [&b"+"[..], b"+", b" ", b"$ ", b"export ", b"declare -x "];
    let rest = prefixes.iter().fold(record, |rest, prefix| rest.strip_prefix(*prefix).unwrap_or(rest));
    parse_assigned_name(rest).map(|name| record.len() - rest.len() + name.len() + 1)
}

/// Returns the offset after the closing quote, if `value` starts with a quote.
fn find_quoted_end(value: &[u8]) -> Option<usize> {
    let quote = *value.first().filter(|first| matches!(first, b'"' | b'\''))?;
    memchr(quote, &value[1..value.len().min(8 * LOOKAHEAD_BYTES)]).map(|offset| offset + 2)
}

/// Assumes that the value is one word plus any options that follow it.
fn estimate_value_length(value: &[u8]) -> usize {
    memchr_iter(b' ', value).find(|&space| value.get(space + 1) != Some(&b'-')).unwrap_or(value.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn error_label_is_not_separated_from_its_message() {
        let text = b"dpkg-buildpackage: error: debian/rules build failed";
        assert_eq!(find_record_end(text, |rest| rest.starts_with(b"debian/rules ").then_some(12)), text.len());
    }

    #[test]
    fn centered_heading_is_one_record() {
        let text = format!("{:=^80} collected 2 items", " 1 error in 0.1s ");
        assert_eq!(find_record_end(text.as_bytes(), |rest| rest.starts_with(b"error ").then_some(6)), 80);
    }
}
