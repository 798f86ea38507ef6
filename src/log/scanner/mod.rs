//! Splits a byte stream into lines without escape sequences or prefixes, in one streaming pass.

mod collapsed;
mod inferred_prefix;
mod prefix;
mod prefix_stripper;
mod tree_branch;
mod unwrap;

pub use collapsed::parse_assigned_name;
pub use tree_branch::parse_tree_branch;

use crate::limits::MAX_RECORD_BYTES;
use crate::text::ansi::{PlainLine, strip_escapes};
use bstr::ByteSlice;
use prefix_stripper::PrefixStripper;
use std::io::{self, Read};
use unwrap::Wrapping;

/// The initial size of the read buffer, which fits in the L2 cache.
pub const BUFFER_BYTES: usize = 256 << 10;
/// Wrapping and unknown prefixes are detected in this many bytes at the start of the input.
const SAMPLE_BYTES: usize = 64 << 10;

/// One line, or one record of a log without newlines.
#[derive(Clone, Copy, Debug, Default)]
pub struct Line<'a> {
    /// The content, without leading or trailing whitespace.
    pub text: &'a [u8],
    /// The number of whitespace bytes between the prefixes and `text`.
    pub indent: usize,
    pub number: u64,
    /// The 1-based byte offset of a record within its physical line.
    pub column: Option<u64>,
    /// The input ends here without a newline, so `text` may be truncated.
    pub is_truncated: bool,
    /// An escape sequence in the line set a red foreground or background.
    pub is_red: bool,
    /// The job and step names that `gh run view --log` prints before the line.
    pub job_step: Option<JobStep<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JobStep<'a> {
    pub job: &'a [u8],
    pub step: &'a [u8],
}

/// Receives the scanner's output.
pub trait Sink {
    fn process_line(&mut self, line: &Line);

    /// If a known record starts `text`, returns the length within which no other record can start.
    fn match_record_start(&self, text: &[u8]) -> Option<usize>;

    /// Whether a known record starts the whole line `text`.
    fn is_recognized_line(&self, text: &[u8]) -> bool;

    /// Line `line_number` exceeds `MAX_RECORD_BYTES` without a record boundary, and was split at an arbitrary space.
    fn report_oversized_record(&mut self, line_number: u64);

    /// The input is hard-wrapped at `width` columns, and its lines will be rejoined.
    fn report_wrapping(&mut self, width: usize);
}

/// A line that the next physical line may continue.
#[derive(Default)]
struct PendingLine {
    text: Vec<u8>,
    /// The last physical line that was added to `text`.
    last_part: Vec<u8>,
    number: u64,
}

struct Scanner<'s, S> {
    sink: &'s mut S,
    prefix_stripper: PrefixStripper,
    wrapping: Option<Wrapping>,
    pending_line: Option<PendingLine>,
    line_number: u64,
    /// How many bytes of the current line were already emitted, if it is longer than the buffer.
    emitted_bytes: u64,
    has_seen_text: bool,
    /// Whether the log uses `\r` instead of `\n`. `None` until the buffer holds a whole line.
    has_cr_newlines: Option<bool>,
    /// Scratch space for a line without its escape sequences.
    stripped: Vec<u8>,
}

/// Sends every line of `input` to `sink`. The result does not depend on `buffer_bytes`.
pub fn scan_lines(input: &mut dyn Read, buffer_bytes: usize, sink: &mut impl Sink) -> io::Result<()> {
    let mut buffer = vec![0; buffer_bytes.max(SAMPLE_BYTES)];
    let mut filled = fill_buffer(input, &mut buffer)?;
    let mut scanner = Scanner::new(&buffer[..filled.min(SAMPLE_BYTES)], sink);
    while filled == buffer.len() {
        let mut consumed = scanner.scan_complete_lines(&buffer, false);
        if consumed == 0 && filled >= MAX_RECORD_BYTES {
            consumed = scanner.scan_partial_line(&buffer);
        } else if consumed == 0 {
            buffer.resize((filled * 2).min(MAX_RECORD_BYTES), 0);
        }
        buffer.copy_within(consumed..filled, 0);
        filled -= consumed;
        filled += fill_buffer(input, &mut buffer[filled..])?;
    }
    scanner.scan_complete_lines(&buffer[..filled], true);
    Ok(())
}

/// Returns the number of bytes read, which is less than `buffer.len()` only at the end of `input`.
fn fill_buffer(input: &mut dyn Read, buffer: &mut [u8]) -> io::Result<usize> {
    let mut filled = 0;
    while filled < buffer.len() {
        match input.read(&mut buffer[filled..]) {
            Ok(0) => break,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            result => filled += result?,
        }
    }
    Ok(filled)
}

impl<'s, S: Sink> Scanner<'s, S> {
    fn new(sample: &[u8], sink: &'s mut S) -> Self {
        let lines: Vec<&[u8]> = sample.lines().collect();
        let wrapping = Wrapping::detect(&lines);
        if let Some(Wrapping::FixedWidth { width, .. }) = wrapping {
            sink.report_wrapping(width);
        }
        Scanner {
            prefix_stripper: PrefixStripper::new(&lines, |text| sink.is_recognized_line(text)),
            sink,
            wrapping,
            pending_line: None,
            line_number: 1,
            emitted_bytes: 0,
            has_seen_text: false,
            has_cr_newlines: None,
            stripped: Vec::new(),
        }
    }

    /// Returns the number of bytes consumed.
    fn scan_complete_lines(&mut self, buffer: &[u8], is_eof: bool) -> usize {
        let can_grow = !is_eof && buffer.len() < MAX_RECORD_BYTES;
        if self.has_cr_newlines.is_none() {
            let has_newline = buffer.contains(&b'\n');
            if !has_newline && can_grow {
                return 0;
            }
            self.has_cr_newlines = Some(!has_newline);
        }
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', buffer) {
            if end < start {
                continue;
            }
            // A lone `\r`, as a progress bar prints, also terminates a record.
            let cr_count = buffer[end..].iter().take_while(|&&byte| byte == b'\r').count();
            let next_byte = buffer.get(end + cr_count);
            let has_newline = next_byte == Some(&b'\n');
            let next_start = end + cr_count + usize::from(has_newline);
            let is_blank = |text: &[u8]| text.trim_ascii_start().is_empty();
            let is_only_line =
                self.is_before_text() && !is_blank(&buffer[start..end]) && is_blank(&buffer[next_start..]);
            if can_grow && (next_byte.is_none() || is_only_line) {
                return start;
            }
            self.scan_physical_line(&buffer[start..end], is_only_line, false);
            self.advance_line_number(cr_count, has_newline);
            start = next_start;
        }
        if is_eof && start < buffer.len() {
            self.scan_physical_line(&buffer[start..], self.is_before_text(), true);
        }
        if is_eof {
            self.flush_pending_line(start < buffer.len());
        }
        start
    }

    fn advance_line_number(&mut self, cr_count: usize, has_newline: bool) {
        if has_newline {
            self.line_number += 1;
        } else if self.has_cr_newlines == Some(true) {
            for _ in 1..cr_count {
                self.line_number += 1;
                self.scan_physical_line(b"", false, false);
            }
            self.line_number += 1;
        }
    }

    fn is_before_text(&self) -> bool {
        !self.has_seen_text && self.pending_line.as_ref().is_none_or(|line| line.text.trim_ascii().is_empty())
    }

    fn scan_physical_line(&mut self, raw: &[u8], is_only_line: bool, is_truncated: bool) {
        let Some(wrapping) = self.wrapping.as_ref().filter(|_| !is_only_line && self.emitted_bytes == 0) else {
            self.flush_pending_line(false);
            return self.scan_logical_line(raw, self.line_number, is_only_line, is_truncated);
        };
        if let Some(pending) = self.pending_line.as_mut().filter(|line| line.text.len() < MAX_RECORD_BYTES)
            && let Some(continuation) = wrapping.get_continuation(&pending.last_part, raw)
        {
            pending.text.extend_from_slice(continuation);
            raw.clone_into(&mut pending.last_part);
        } else {
            self.flush_pending_line(false);
            self.pending_line = Some(PendingLine { text: raw.into(), last_part: raw.into(), number: self.line_number });
        }
    }

    fn flush_pending_line(&mut self, is_truncated: bool) {
        if let Some(line) = self.pending_line.take() {
            self.scan_logical_line(&line.text, line.number, false, is_truncated);
        }
    }

    fn scan_logical_line(&mut self, raw: &[u8], number: u64, is_only_line: bool, is_truncated: bool) {
        let mut stripped = std::mem::take(&mut self.stripped);
        let PlainLine { text, is_red } = strip_escapes(raw, &mut stripped);
        if self.emitted_bytes > 0 || collapsed::is_whitespace_collapsed(text, number, is_only_line) {
            log::debug!("line {number} ({} bytes) has lost its newlines; splitting it into records", text.len());
            self.emit_records(text, number, true, is_truncated);
            self.emitted_bytes = 0;
        } else {
            self.emit_line(Line { text, number, is_truncated, is_red, ..Line::default() });
        }
        self.stripped = stripped;
    }

    /// Emits at least half of a line that fills `buffer`. Returns the number of bytes consumed.
    fn scan_partial_line(&mut self, buffer: &[u8]) -> usize {
        self.flush_pending_line(false);
        let mut consumed = self.emit_records(buffer, self.line_number, false, false);
        if consumed < buffer.len() / 2 {
            let end = buffer.rfind_byte(b' ').filter(|&space| space > buffer.len() / 2).unwrap_or(buffer.len());
            let column = Some(self.emitted_bytes + consumed as u64 + 1);
            self.emit_line(Line {
                text: &buffer[consumed..end],
                number: self.line_number,
                column,
                is_truncated: true,
                ..Line::default()
            });
            self.sink.report_oversized_record(self.line_number);
            consumed = end;
        }
        self.emitted_bytes += consumed as u64;
        consumed
    }

    /// Emits the records of `text`, including the last only if `is_line_complete`. Returns the number of bytes consumed.
    fn emit_records(&mut self, text: &[u8], number: u64, is_line_complete: bool, is_truncated: bool) -> usize {
        let mut start = 0;
        while start < text.len() {
            let end = start + collapsed::find_record_end(&text[start..], |rest| self.sink.match_record_start(rest));
            let is_last = end == text.len();
            if is_last && !is_line_complete {
                break;
            }
            let column = Some(self.emitted_bytes + start as u64 + 1);
            self.emit_line(Line {
                text: &text[start..end],
                number,
                column,
                is_truncated: is_truncated && is_last,
                ..Line::default()
            });
            start = end;
        }
        start
    }

    /// `line.text` still has its prefixes.
    fn emit_line(&mut self, mut line: Line) {
        self.prefix_stripper.strip_line(&mut line);
        self.has_seen_text |= !line.text.is_empty();
        self.sink.process_line(&line);
    }
}
