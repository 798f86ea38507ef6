//! The most recent lines of a log, for quoting the context of an error or a fact.

use crate::limits::MAX_QUOTE_BYTES;
use crate::log::scanner::Line;
use crate::model::{Location, LogLine};
use bstr::ByteSlice;

/// The maximum `line_count` that [`LineRingBuffer::copy_last`] returns.
const CAPACITY: usize = 64;

#[derive(Clone, Default)]
struct StoredLine {
    text: Vec<u8>,
    number: u64,
    column: Option<u64>,
}

/// Copies of the last `CAPACITY` lines. Slots are reused, so `push_line` does not allocate in the steady state.
pub struct LineRingBuffer {
    slots: [StoredLine; CAPACITY],
    pushed_count: usize,
}

/// Consecutive lines copied out of a [`LineRingBuffer`].
#[derive(Default)]
pub struct LineWindow {
    lines: Vec<StoredLine>,
}

impl Default for LineRingBuffer {
    fn default() -> Self {
        LineRingBuffer { slots: std::array::repeat(StoredLine::default()), pushed_count: 0 }
    }
}

impl LineRingBuffer {
    pub fn push_line(&mut self, line: &Line) {
        let slot = &mut self.slots[self.pushed_count % CAPACITY];
        // The extra byte lets `format_quote` detect that the line was truncated.
        line.text[..line.text.len().min(MAX_QUOTE_BYTES + 1)].clone_into(&mut slot.text);
        (slot.number, slot.column) = (line.number, line.column);
        self.pushed_count += 1;
    }

    /// Returns up to `line_count` of the most recent lines, oldest first.
    pub fn copy_last(&self, line_count: usize) -> LineWindow {
        let indices = self.pushed_count.saturating_sub(line_count.min(CAPACITY))..self.pushed_count;
        LineWindow { lines: indices.map(|index| self.slots[index % CAPACITY].clone()).collect() }
    }
}

impl LineWindow {
    /// `member` is the archive member that the lines came from.
    pub fn to_log_lines(&self, member: Option<&str>) -> Vec<LogLine> {
        let convert_line = |line: &StoredLine| LogLine {
            location: Location { member: member.map(String::from), line: line.number, column: line.column },
            text: format_quote(&line.text),
        };
        self.lines.iter().map(convert_line).collect()
    }
}

/// Truncates `text` to `MAX_QUOTE_BYTES` at a space, because masking would not recognize a partial secret.
pub fn format_quote(text: &[u8]) -> String {
    if text.len() <= MAX_QUOTE_BYTES {
        return text.to_str_lossy().into_owned();
    }
    let end = text[..MAX_QUOTE_BYTES].rfind_byte(b' ').unwrap_or(0);
    format!("{} ...", text[..end].to_str_lossy())
}
