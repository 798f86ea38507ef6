//! Masks the secrets in a stream, such as the output of a build.

use super::Secrets;
use super::masker::Masker;
use crate::limits::MAX_RECORD_BYTES;
use std::io::{self, Write};

/// A writer that masks each complete line before passing it on. Call `finish` to write the last line.
pub struct MaskingWriter<W> {
    output: W,
    secrets: Secrets,
    masker: Masker,
    /// The bytes after the last line terminator.
    pending: Vec<u8>,
}

impl Secrets {
    /// Wraps `output` in a writer that masks the recorded values, and the secrets that each line shows by itself.
    pub fn into_writer<W: Write>(self, output: W) -> io::Result<MaskingWriter<W>> {
        Ok(MaskingWriter { output, masker: self.build_masker()?, secrets: self, pending: Vec::new() })
    }
}

impl<W: Write> MaskingWriter<W> {
    /// Writes an unterminated last line and flushes the output.
    pub fn finish(mut self) -> io::Result<()> {
        self.write_pending_line()?;
        self.output.flush()
    }

    fn write_pending_line(&mut self) -> io::Result<()> {
        let length = self.pending.trim_ascii_end().len();
        let text = String::from_utf8_lossy(&self.pending[..length]);
        let spans = self.secrets.find_in_next_line(&text);
        match self.masker.mask(&text, spans) {
            Some(masked) => self.output.write_all(&[masked.as_bytes(), &self.pending[length..]].concat())?,
            None => self.output.write_all(&self.pending)?,
        }
        self.pending.clear();
        Ok(())
    }
}

impl<W: Write> Write for MaskingWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let is_terminator = |byte: &u8| matches!(byte, b'\n' | b'\r');
        for piece in bytes.split_inclusive(is_terminator) {
            self.pending.extend_from_slice(piece);
            if piece.last().is_some_and(is_terminator) || self.pending.len() >= MAX_RECORD_BYTES {
                self.write_pending_line()?;
            }
        }
        Ok(bytes.len())
    }

    /// Keeps an incomplete line, which may end in the middle of a secret.
    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
