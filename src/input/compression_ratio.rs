//! Rejects compressed input whose compression ratio exceeds `limits::MAX_COMPRESSION_RATIO`.

use crate::limits::{COMPRESSION_RATIO_THRESHOLD_BYTES, MAX_COMPRESSION_RATIO};
use crate::model::Reason;
use std::cell::Cell;
use std::io::{self, Read, Seek, SeekFrom};
use std::rc::Rc;

/// Counts the input and output bytes of one or more decompressors. Clones share the counts.
#[derive(Clone, Default)]
pub struct RatioLimiter {
    input_bytes: Rc<Cell<u64>>,
    output_bytes: Rc<Cell<u64>>,
}

/// A reader of compressed bytes that adds to the input count.
pub struct CountedInput<R>(R, RatioLimiter);

/// A reader of decompressed bytes that fails once the ratio exceeds the limit.
pub struct LimitedOutput<R>(R, RatioLimiter);

impl RatioLimiter {
    pub fn count_input<R>(&self, compressed: R) -> CountedInput<R> {
        CountedInput(compressed, self.clone())
    }

    pub fn limit_output<R>(&self, decompressed: R) -> LimitedOutput<R> {
        LimitedOutput(decompressed, self.clone())
    }
}

impl<R: Read> Read for CountedInput<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let byte_count = self.0.read(buffer)?;
        self.1.input_bytes.update(|total| total + byte_count as u64);
        Ok(byte_count)
    }
}

impl<R: Seek> Seek for CountedInput<R> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.0.seek(position)
    }
}

impl<R: Read> Read for LimitedOutput<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let byte_count = self.0.read(buffer)?;
        self.1.output_bytes.update(|total| total + byte_count as u64);
        let (input_bytes, output_bytes) = (self.1.input_bytes.get(), self.1.output_bytes.get());
        if output_bytes > COMPRESSION_RATIO_THRESHOLD_BYTES.max(input_bytes * MAX_COMPRESSION_RATIO) {
            return Err(io::Error::other(Reason::LimitExceeded {
                quantity: format!("the decompressed size ({output_bytes} bytes)"),
                limit: format!("{MAX_COMPRESSION_RATIO} times the compressed size ({input_bytes} bytes)"),
                hint: Some("decompress the file and pass it on standard input"),
            }));
        }
        Ok(byte_count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read_past_threshold(input_bytes: u64) -> io::Result<u64> {
        let limiter = RatioLimiter::default();
        io::copy(&mut limiter.count_input(io::repeat(0).take(input_bytes)), &mut io::sink())?;
        io::copy(&mut limiter.limit_output(io::repeat(0).take(COMPRESSION_RATIO_THRESHOLD_BYTES + 1)), &mut io::sink())
    }

    #[test]
    fn rejects_ratio_above_limit() {
        assert!(matches!(read_past_threshold(1000).unwrap_err().into(), Reason::LimitExceeded { .. }));
    }

    #[test]
    fn accepts_large_output_with_ratio_below_limit() {
        assert!(read_past_threshold(COMPRESSION_RATIO_THRESHOLD_BYTES / 100).is_ok());
    }
}
