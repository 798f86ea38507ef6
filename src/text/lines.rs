//! Reads lines of bounded length.

use std::io::{self, BufRead, Read};

/// Reads one line, or its first `max_bytes` bytes if it is longer. Returns false at the end of `text`.
pub fn read_line(text: &mut impl BufRead, max_bytes: usize, line: &mut Vec<u8>) -> io::Result<bool> {
    line.clear();
    if text.take(max_bytes as u64).read_until(b'\n', line)? == max_bytes && !line.ends_with(b"\n") {
        text.skip_until(b'\n')?;
        line.push(b'\n');
    }
    Ok(!line.is_empty())
}
