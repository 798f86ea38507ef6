//! Removes ANSI escape sequences from a line.

use crate::text::pattern::pattern;
use bstr::ByteSlice;

const ESCAPE: u8 = 0x1b;
const BELL: u8 = 0x07;
/// The start of a control sequence as `gh run view --log`, `cat -v` and `less` show it.
const CARET_INTRODUCER: &[u8] = b"^[[";

/// A line without escape sequences.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlainLine<'a> {
    pub text: &'a [u8],
    /// Whether a removed sequence set a red foreground or background.
    pub is_red: bool,
}

/// Uses `scratch` if `line` has anything to remove.
pub fn strip_escapes<'a>(line: &'a [u8], scratch: &'a mut Vec<u8>) -> PlainLine<'a> {
    let mut is_red = false;
    let is_escape = |index: usize| {
        // A regex such as `^[[:alpha:]]` or `^[[a-z]` is not a control sequence.
        let sequence = line[index..].strip_prefix(CARET_INTRODUCER).map(split_parameters);
        line[index] == ESCAPE
            || matches!(sequence, Some(([_, ..], [b'A'..=b'Z' | b'a'..=b'z', ..]) | ([], [b'm' | b'K', ..])))
    };
    if let Some(index) = memchr::memchr2_iter(ESCAPE, b'^', line).find(|index| is_escape(*index)) {
        let restored = (line[index] != ESCAPE).then(|| line.replace(CARET_INTRODUCER, [ESCAPE, b'[']));
        scratch.clear();
        let rest = strip_common_sequences(restored.as_deref().unwrap_or(line), scratch, &mut is_red);
        anstream::adapter::strip_bytes(rest).for_each(|part| scratch.extend_from_slice(part));
    } else if starts_with_partial_escape(line) {
        *scratch = pattern!(r"\[?\[\??[0-9;]*[mlhK]").replace_all(&line.to_str_lossy(), "").into_bytes();
    } else {
        return PlainLine { text: line, is_red };
    }
    PlainLine { text: scratch, is_red }
}

/// Copies `line` to `output` without control sequences and Buildkite's timestamps, which anstream does not terminate
/// at `BELL`. Returns the rest of `line`, from the first control character of any other kind.
fn strip_common_sequences<'a>(mut line: &'a [u8], output: &mut Vec<u8>, is_red: &mut bool) -> &'a [u8] {
    loop {
        let (text, rest) =
            line.split_at(line.iter().position(|&byte| byte < b' ' && byte != b'\t').unwrap_or(line.len()));
        output.extend_from_slice(text);
        line = match rest {
            [ESCAPE, b'[', sequence @ ..]
                if let (parameters, [command @ (b'A'..=b'Z' | b'a'..=b'z'), rest @ ..]) =
                    split_parameters(sequence) =>
            {
                *is_red |= *command == b'm' && selects_red(parameters);
                rest
            }
            [ESCAPE, b'_', sequence @ ..] if let Some(end) = sequence.find_byte(BELL) => &sequence[end + 1..],
            _ => return rest,
        };
    }
}

fn split_parameters(sequence: &[u8]) -> (&[u8], &[u8]) {
    sequence.split_at(sequence.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b';' | b'?')).count())
}

/// The parameters after 38 or 48 are the components of an extended colour.
fn selects_red(parameters: &[u8]) -> bool {
    let mut codes = parameters.split(|&byte| byte == b';').take_while(|code| !matches!(*code, b"38" | b"48"));
    codes.any(|code| matches!(code, b"31" | b"41" | b"91" | b"101"))
}

/// Matches `[?25l` or `[1;32m`: a sequence whose `ESCAPE` byte was lost when the text was copied.
fn starts_with_partial_escape(text: &[u8]) -> bool {
    let [b'[', sequence @ ..] = text else { return false };
    matches!(split_parameters(sequence), ([_, ..], [b'm' | b'l' | b'h' | b'K', rest @ ..]) if !rest.starts_with(b"]"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn strip(line: &str) -> (String, bool) {
        let mut scratch = Vec::new();
        let PlainLine { text, is_red } = strip_escapes(line.as_bytes(), &mut scratch);
        (text.to_str_lossy().into_owned(), is_red)
    }

    #[test]
    fn complete_and_partial_sequences_are_removed() {
        assert_eq!(strip("\x1b[1merror\x1b(B\x1b]0;title\x07: x").0, "error: x");
        assert_eq!(strip("\x1b_bk;t=1700000000000\x07error: x").0, "error: x");
        assert_eq!(strip("[1;31merror[0m: x").0, "error: x");
        assert_eq!(strip("test_sum ... ^[[31mFAIL^[[0m"), ("test_sum ... FAIL".into(), true));
        assert_eq!(strip("grep '^[[:alpha:]]'").0, "grep '^[[:alpha:]]'");
        assert_eq!(strip("[12m] elapsed").0, "[12m] elapsed");
    }

    #[test]
    fn red_is_detected_among_other_attributes() {
        let lines = ["\x1b[1;31mx", "\x1b[1m\x1b[91mx", "\x1b[32mx", "\x1b[38;5;31mx", "\x1b[31Gx"];
        assert_eq!(lines.map(|line| strip(line).1), [true, true, false, false, false]);
    }
}
