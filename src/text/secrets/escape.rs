//! Escapes characters that a terminal would interpret.

use std::borrow::Cow;

/// Returns `text` with control characters and bidirectional overrides escaped, and tabs replaced by spaces.
pub fn escape_control_characters(text: &str) -> Cow<'_, str> {
    let is_unsafe = |character: char| {
        character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    // `fold` vectorizes, unlike the short-circuiting `all`.
    let is_printable_ascii = text.bytes().fold(true, |all, byte| all & (b' '..=b'~').contains(&byte));
    if is_printable_ascii || !text.contains(is_unsafe) {
        return text.into();
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\t' => escaped.push(' '),
            _ if is_unsafe(character) => escaped.extend(character.escape_default()),
            _ => escaped.push(character),
        }
    }
    escaped.into()
}
