//! Parses the lines of a tree drawn with ASCII or box-drawing characters.

/// Bounds the search, which runs again for each `|` that is stripped from a line as a prefix.
const MAX_COLUMN: usize = 120;

/// If `text` is a branch such as `│ ├── a` or `|  \- a`, returns the column of its connector and its label.
pub fn parse_tree_branch(text: &[u8]) -> Option<(usize, &[u8])> {
    let (mut rest, mut column) = (text, 0);
    while let Some(stripped) = strip_any_prefix(rest, [" ", "| ", "│"]).filter(|_| column < MAX_COLUMN) {
        column += if rest[0].is_ascii() { rest.len() - stripped.len() } else { 1 };
        rest = stripped;
    }
    rest = strip_any_prefix(rest, ["├", "└", "+-", "`-", "\\-", "|-"])?;
    while let Some(stripped) = strip_any_prefix(rest, ["─", "┬", "-"]) {
        rest = stripped;
    }
    Some((column, rest.strip_prefix(b" ")?))
}

fn strip_any_prefix<'a, const N: usize>(text: &'a [u8], prefixes: [&str; N]) -> Option<&'a [u8]> {
    prefixes.iter().find_map(|prefix| text.strip_prefix(prefix.as_bytes()))
}
