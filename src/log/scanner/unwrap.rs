//! Rejoins lines that a terminal, a mail client or the GitLab runner split.

use super::prefix::split_gitlab_header;
use bstr::ByteSlice;
use foldhash::HashSet;
use std::ops::RangeInclusive;

const WIDTH_RANGE: RangeInclusive<usize> = 60..=300;
const COMMON_WIDTHS: &[usize] = &[72, 76, 78, 79, 80, 100, 120, 132, 160, 200];
/// The number of split lines that proves wrapping at one of `COMMON_WIDTHS`, and at any other width.
const MIN_SPLITS_AT_COMMON_WIDTH: usize = 2;
const MIN_SPLITS: usize = 5;
/// The number of leading bytes by which the starts of lines are compared.
const LINE_START_BYTES: usize = 6;
const TAB_WIDTH: usize = 8;

/// How a log marks a line that continues the previous one.
#[derive(Debug, PartialEq)]
pub enum Wrapping {
    /// The runner prints `+` after the stream identifier.
    Gitlab,
    /// The previous line has exactly `width` columns.
    FixedWidth {
        width: usize,
        /// The starts of lines that are known not to be continuations, for lines that fill `width` by chance.
        line_starts: HashSet<Vec<u8>>,
    },
}

impl Wrapping {
    /// Detects wrapping from the first lines of a log.
    pub fn detect(lines: &[&[u8]]) -> Option<Self> {
        if lines.iter().take(20).any(|line| split_gitlab_header(line).is_some()) {
            return Some(Wrapping::Gitlab);
        }
        let width = lines.iter().map(|line| count_columns(line)).max().filter(|width| WIDTH_RANGE.contains(width))?;
        let is_full = |line: &[u8]| is_full_width(line, width);
        let min_splits = if COMMON_WIDTHS.contains(&width) { MIN_SPLITS_AT_COMMON_WIDTH } else { MIN_SPLITS };
        let mut splits: Vec<_> = lines.array_windows().filter(|[line, _]| is_full(line) && !is_padded(line)).collect();
        if splits.len() < min_splits {
            return None;
        }
        let unwrapped_lines = lines.array_windows().filter(|[previous, _]| !is_full(previous)).map(|[_, line]| line);
        let line_starts: HashSet<_> =
            lines.iter().take(1).chain(unwrapped_lines).map(|line| get_line_start(line).to_vec()).collect();
        let full_line_count = splits.len();
        splits.retain(|[line, next]| {
            !next.is_empty()
                && !line_starts.contains(get_line_start(next))
                && get_line_start(line) != get_line_start(next)
        });
        // Word-wrapped prose has as many lines just short of the width. Truncated lines are followed by line starts.
        let nearly_full_count = lines.iter().filter(|line| (width - 2..width).contains(&line.len())).count();
        (splits.len() >= min_splits.max(nearly_full_count + 1) && splits.len() * 3 > full_line_count * 2)
            .then_some(Wrapping::FixedWidth { width, line_starts })
    }

    /// If `line` continues `previous`, the physical line before it, returns the text to append.
    pub fn get_continuation<'a>(&self, previous: &[u8], line: &'a [u8]) -> Option<&'a [u8]> {
        match self {
            Wrapping::Gitlab => {
                let header = split_gitlab_header(line).filter(|header| header.is_continuation)?;
                (split_gitlab_header(previous)?.stream == header.stream).then_some(header.text)
            }
            Wrapping::FixedWidth { width, line_starts } => (is_full_width(previous, *width)
                && !line.is_empty()
                && !is_right_aligned(previous)
                && !line_starts.contains(get_line_start(line)))
            .then_some(line),
        }
    }
}

fn get_line_start(line: &[u8]) -> &[u8] {
    &line[..line.len().min(LINE_START_BYTES)]
}

/// Terminals count characters, and `fold` counts bytes.
fn is_full_width(line: &[u8], width: usize) -> bool {
    line.len() == width || count_columns(line) == width
}

fn count_columns(line: &[u8]) -> usize {
    if line.is_ascii() && !line.contains(&b'\t') {
        return line.len();
    }
    line.chars()
        .fold(0, |column, character| (column + 1).next_multiple_of(if character == '\t' { TAB_WIDTH } else { 1 }))
}

/// Whether a tool may have padded or truncated `line` to the terminal's width, as for a table or a progress bar.
fn is_padded(line: &[u8]) -> bool {
    let is_filler = |run: &[u8; 3]| !run[0].is_ascii_alphanumeric() && *run == [run[0]; 3];
    !line.is_ascii() || is_right_aligned(line) || line.trim_ascii_start().array_windows().any(is_filler)
}

/// Whether `line` ends as a ruler or a progress line does.
fn is_right_aligned(line: &[u8]) -> bool {
    ["==", "__", "---", "!!", "%]", "..."].iter().any(|suffix| line.ends_with_str(suffix))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn detect_width(log: &str) -> Option<usize> {
        match Wrapping::detect(&log.as_bytes().lines().collect::<Vec<_>>())? {
            Wrapping::FixedWidth { width, .. } => Some(width),
            Wrapping::Gitlab => None,
        }
    }

    fn format_long_line(index: usize) -> String {
        format!("gcc -c file{index}.c {}", format!("-I/opt/package{index}/include ").repeat(4))
    }

    #[test]
    fn split_lines_are_detected() {
        let lines = (0..3).map(format_long_line).map(|line| format!("{}\n{}\n", &line[..80], &line[80..]));
        assert_eq!(detect_width(&lines.collect::<String>()), Some(80));
    }

    #[test]
    fn truncated_lines_are_not_wrapping() {
        let lines = (0..9).map(format_long_line).map(|line| format!("{}\n", &line[..80]));
        assert_eq!(detect_width(&lines.collect::<String>()), None);
    }

    #[test]
    fn lines_padded_to_the_terminal_width_are_not_wrapping() {
        let log =
            format!("{:=^80}\nplatform linux\n{:74}[100%]\n1 passed\n{:76}1/20\nDone\n", " tests ", "a.py .", "zlib");
        assert_eq!(detect_width(&log), None);
    }
}
