//! Parses the report that `--json` writes: nested objects, each with a whole diff in one string.
//!
//! Such a string can be most of a report of hundreds of megabytes. serde_json would hold it in
//! memory, and reject a truncated report, so this module tokenizes the JSON itself.

use super::{SectionBuilder, create_format_error};
use crate::limits;
use crate::model::Pair;
use std::io::{self, BufRead};

pub fn parse_json(report: &mut impl BufRead, builder: &mut SectionBuilder) -> io::Result<()> {
    let mut is_bare_root = false;
    let (mut key, mut good_name, mut string) = (Vec::new(), None, Vec::new());
    let (mut depth, mut is_value) = (0_usize, false);
    while let Some(byte) = read_byte(report)? {
        match byte {
            b'{' => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            b':' => key.clone_from(&string),
            b'"' if is_value && key == b"unified_diff" => {
                check_node_has_name(builder, depth)?;
                while read_string_line(report, &mut string)? {
                    builder.add_diff_line(&string);
                }
                // A truncated line could match another value.
                if !report.fill_buf()?.is_empty() {
                    builder.add_diff_line(&string);
                }
            }
            b'"' => {
                while read_string_line(report, &mut string)? {}
                match &key[..] {
                    b"source1" if is_value => good_name = Some(string.clone()),
                    b"source2" if is_value => {
                        check_node_has_name(builder, depth.saturating_sub(1))?;
                        let good_name = good_name.take();
                        let names = Pair::new(good_name.as_deref().unwrap_or(&string), &string);
                        is_bare_root = depth == 1;
                        builder.start_node(depth.saturating_sub(1), names)?;
                    }
                    _ => is_bare_root &= !(string == b"comments" || string == b"comment"),
                }
            }
            _ => {}
        }
        is_value = byte == b':' || is_value && byte.is_ascii_whitespace();
    }
    builder.gaps.is_truncated |= depth > 0;
    // For identical inputs, diffoscope writes a root node with no diff, comment or child.
    builder.is_node_empty &= !(is_bare_root && depth == 0);
    Ok(())
}

/// Streaming requires a node's names to precede its diff, as diffoscope writes them.
fn check_node_has_name(builder: &SectionBuilder, depth: usize) -> io::Result<()> {
    if builder.path.len() < depth {
        return Err(create_format_error(
            "the JSON keys are not in diffoscope's order, which has source1 and source2 first",
        ));
    }
    Ok(())
}

fn read_byte(report: &mut impl BufRead) -> io::Result<Option<u8>> {
    let byte = report.fill_buf()?.first().copied();
    report.consume(usize::from(byte.is_some()));
    Ok(byte)
}

/// Decodes a string up to its next `\n`. Returns whether the string continues.
fn read_string_line(report: &mut impl BufRead, line: &mut Vec<u8>) -> io::Result<bool> {
    // Two extra bytes keep the diff marker, and show that the line exceeded the limit.
    let append = |line: &mut Vec<u8>, bytes: &[u8]| {
        line.extend_from_slice(&bytes[..bytes.len().min(limits::MAX_VALUE_BYTES + 2 - line.len())])
    };
    line.clear();
    loop {
        let buffer = report.fill_buf()?;
        let literal_length = memchr::memchr2(b'"', b'\\', buffer).unwrap_or(buffer.len());
        append(line, &buffer[..literal_length]);
        report.consume(literal_length);
        if literal_length > 0 {
            continue;
        }
        if read_byte(report)? != Some(b'\\') {
            return Ok(false);
        }
        let character = match read_byte(report)? {
            None => return Ok(false),
            Some(b'n') => return Ok(true),
            Some(b't') => '\t',
            Some(b'r') => '\r',
            Some(b'b') => '\u{8}',
            Some(b'f') => '\u{c}',
            Some(b'u') => read_code_unit(report)?,
            Some(other) => char::from(other),
        };
        append(line, character.encode_utf8(&mut [0; 4]).as_bytes());
    }
}

/// Half of a surrogate pair becomes U+FFFD: no variation's value contains such characters.
fn read_code_unit(report: &mut impl BufRead) -> io::Result<char> {
    let mut unit = 0;
    for _ in 0..4 {
        unit = unit * 16 + read_byte(report)?.and_then(|digit| char::from(digit).to_digit(16)).unwrap_or(0);
    }
    Ok(char::from_u32(unit).unwrap_or(char::REPLACEMENT_CHARACTER))
}
