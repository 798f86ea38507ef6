//! Parses the report that `--text` writes: a tree drawn with box-drawing characters.

use super::SectionBuilder;
use crate::limits;
use crate::model::Pair;
use crate::text::ansi::strip_escapes;
use crate::text::lines::read_line;
use bstr::ByteSlice;
use std::io::{self, BufRead};

const BAR: &[u8] = "│ ".as_bytes();
const IMPLICIT_ROOT: &[u8] = b"artifact";
const BRANCH: &[u8] = "├── ".as_bytes();
/// A value, the indentation of the deepest tree, and enough to show that a line exceeded the limit.
const MAX_LINE_BYTES: usize = limits::MAX_VALUE_BYTES + (limits::MAX_DIFFOSCOPE_DEPTH + 1) * BAR.len();

pub fn parse_text(report: &mut impl BufRead, builder: &mut SectionBuilder) -> io::Result<()> {
    let (mut buffer, mut scratch, mut good_name) = (Vec::new(), Vec::new(), None::<Vec<u8>>);
    let (mut hunk, mut has_comment) = (Hunk::default(), false);
    // A CI system's timestamp prefix has the same width on every line.
    let mut prefix_width = 0;
    let mut needs_hunk = false;
    while read_line(report, MAX_LINE_BYTES, &mut buffer)? {
        let line = strip_escapes(buffer.strip_suffix(b"\n").unwrap_or(&buffer), &mut scratch).text;
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        if builder.path.is_empty() && good_name.is_none() {
            prefix_width = line.find("--- ").unwrap_or(0);
        }
        let (mut line, mut depth) = (line.get(prefix_width..).unwrap_or_default(), 0);
        while let Some(rest) = line.strip_prefix(BAR) {
            (line, depth) = (rest, depth + 1);
        }
        let first_name = good_name.take();
        // An excerpt that someone pasted may start below the root.
        if builder.path.is_empty() && line.starts_with(BRANCH) {
            (0..=depth).try_for_each(|depth| builder.start_node(depth, Pair::new(IMPLICIT_ROOT, IMPLICIT_ROOT)))?;
            needs_hunk = true;
        }
        let has_root = !builder.path.is_empty();
        if let Some(name) = line.strip_prefix(BRANCH).filter(|_| has_root) {
            let names = first_name.as_deref().zip(name.strip_prefix(b"+++ ")).unwrap_or((name, name));
            builder.start_node(depth + 1, Pair::new(names.0, names.1))?;
            (hunk, has_comment) = (Hunk::default(), false);
        } else if hunk.is_open() && depth + 1 == builder.path.len() {
            hunk.consume_line(line);
            // A truncated line could match another value, but a pasted report may lack only its final newline.
            if buffer.ends_with(b"\n") || !hunk.is_open() {
                builder.add_diff_line(line);
            }
        } else if line.starts_with(b"@@ -") && has_root {
            (hunk, needs_hunk) = (Hunk::from_header(line), false);
        } else if let Some(name) = line.trim_ascii_start().strip_prefix(b"--- ") {
            good_name = Some(name.to_vec());
        } else if let Some((good, bad)) = first_name.as_deref().zip(line.strip_prefix(b"+++ ")) {
            builder.start_node(0, Pair::new(good, bad))?;
        } else if line.starts_with("│┄".as_bytes()) {
            has_comment = true;
        } else if line.starts_with(b"Max text output size reached") {
            builder.gaps.is_truncated = true;
        }
    }
    // `tree` and package managers draw the same branches.
    if needs_hunk {
        builder.path.clear();
    }
    // diffoscope trims blank lines from the end of a diff, although the hunk header counts them.
    builder.gaps.is_truncated |= hunk.0.good != hunk.0.bad || hunk.0.good > 3 || builder.is_node_empty && !has_comment;
    Ok(())
}

/// The remaining line count of each side. Without it, a removed line that starts with `-- `
/// would be parsed as a heading.
#[derive(Default)]
struct Hunk(Pair<u64>);

impl Hunk {
    /// Parses `@@ -3,15 +3 @@`.
    fn from_header(line: &[u8]) -> Self {
        let mut ranges = line.fields().skip(1);
        let mut parse_length = || {
            let length = ranges.next().and_then(|range| range.split_once_str(","));
            length.map_or(1, |(_, length)| length.to_str_lossy().parse().unwrap_or(0))
        };
        Hunk(Pair::new(parse_length(), parse_length()))
    }

    fn is_open(&self) -> bool {
        self.0.good > 0 || self.0.bad > 0
    }

    fn consume_line(&mut self, line: &[u8]) {
        let (good, bad) = match line.first() {
            Some(b'-') => (1, 0),
            Some(b'+') => (0, 1),
            Some(b'\\') => (0, 0),
            // If diffoscope omitted lines, the next hunk starts before the count reaches zero.
            Some(b'@') => return *self = Hunk::from_header(line),
            _ => (1, 1),
        };
        self.0 = Pair::new(self.0.good.saturating_sub(good), self.0.bad.saturating_sub(bad));
    }
}
