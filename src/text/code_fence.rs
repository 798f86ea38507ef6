//! Accepts a document that was copied from an issue or a chat.

/// Removes the Markdown code fence around `text`, if it has one.
pub fn strip_code_fence(text: &str) -> &str {
    let inside = || text.trim().strip_prefix("```")?.strip_suffix("```");
    inside().map_or(text, |inside| inside.trim_start_matches(char::is_alphabetic))
}
