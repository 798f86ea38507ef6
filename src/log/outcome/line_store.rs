//! Retains a bounded subset of a log's lines, for the analysis that follows the last line.

use crate::limits::{MAX_QUOTE_BYTES, MAX_RECENT_OUTPUT_BYTES};
use crate::log::scanner::Line;
use crate::model::Location;
use crate::text::template::LineTemplate;
use std::num::NonZero;
use std::ops::Range;

const CHUNK_BYTES: usize = 16 << 10;
const CHUNK_LINES: usize = 256;
const RECENT_CHUNK_COUNT: usize = MAX_RECENT_OUTPUT_BYTES / CHUNK_BYTES;
/// The number of new chunks between two evictions.
const EVICTION_INTERVAL: usize = 16;

/// The properties of a stored line other than its text.
#[derive(Clone, Copy)]
pub struct LineMetadata {
    number: u64,
    pub column: Option<NonZero<u64>>,
    /// The end of the text within the chunk.
    text_end: u32,
    pub template: LineTemplate,
    pub indent: u8,
    pub follows_blank_line: bool,
    pub is_red: bool,
    /// Whether the CI system printed the line, as opposed to the build.
    pub is_marker: bool,
}

/// Consecutive non-empty lines of one archive member. A chunk is the unit of eviction.
#[derive(Default)]
struct Chunk {
    first_index: u64,
    member: Option<String>,
    text: Vec<u8>,
    lines: Vec<LineMetadata>,
}

impl Chunk {
    fn overlaps(&self, range: &Range<u64>) -> bool {
        range.start < self.first_index + self.lines.len() as u64 && self.first_index < range.end
    }
}

/// A view of one stored line.
#[derive(Clone, Copy)]
pub struct StoredLine<'a> {
    /// The number of non-empty lines before this one.
    pub index: u64,
    /// At most `MAX_QUOTE_BYTES + 1` bytes. The extra byte lets `format_quote` detect truncation.
    pub text: &'a [u8],
    pub member: Option<&'a str>,
    pub metadata: &'a LineMetadata,
}

impl StoredLine<'_> {
    pub fn get_location(&self) -> Location {
        let LineMetadata { number, column, .. } = *self.metadata;
        Location { member: self.member.map(String::from), line: number, column: column.map(NonZero::get) }
    }
}

/// The most recent non-empty lines, and the older ones that the caller asks to keep.
#[derive(Default)]
pub struct LineStore {
    full_chunks: Vec<Chunk>,
    current_chunk: Chunk,
    chunks_since_eviction: usize,
}

impl LineStore {
    /// Returns the number of lines pushed, which is the index of the next line.
    pub fn get_line_count(&self) -> u64 {
        self.current_chunk.first_index + self.current_chunk.lines.len() as u64
    }

    /// Returns the index of the oldest line that is retained only because it is recent.
    pub fn get_first_recent_index(&self) -> u64 {
        let first_recent = self.full_chunks.len().saturating_sub(RECENT_CHUNK_COUNT);
        self.full_chunks.get(first_recent).unwrap_or(&self.current_chunk).first_index
    }

    pub fn begin_member(&mut self, member: Option<&str>) {
        self.begin_chunk();
        self.current_chunk.member = member.map(String::from);
    }

    pub fn push_line(&mut self, line: &Line, template: LineTemplate, follows_blank_line: bool) {
        if self.current_chunk.text.len() >= CHUNK_BYTES || self.current_chunk.lines.len() == CHUNK_LINES {
            self.begin_chunk();
        }
        let chunk = &mut self.current_chunk;
        chunk.text.extend_from_slice(&line.text[..line.text.len().min(MAX_QUOTE_BYTES + 1)]);
        chunk.lines.push(LineMetadata {
            number: line.number,
            column: line.column.and_then(NonZero::new),
            text_end: chunk.text.len() as u32,
            template,
            indent: line.indent.try_into().unwrap_or(u8::MAX),
            follows_blank_line,
            is_red: line.is_red,
            is_marker: false,
        });
    }

    pub fn get_last_line_mut(&mut self) -> Option<&mut LineMetadata> {
        self.current_chunk.lines.last_mut()
    }

    fn begin_chunk(&mut self) {
        let next_chunk = Chunk {
            first_index: self.get_line_count(),
            member: self.current_chunk.member.clone(),
            text: Vec::with_capacity(CHUNK_BYTES + MAX_QUOTE_BYTES),
            lines: Vec::with_capacity(CHUNK_LINES),
        };
        self.full_chunks.push(std::mem::replace(&mut self.current_chunk, next_chunk));
        self.chunks_since_eviction += 1;
    }

    pub fn is_eviction_due(&self) -> bool {
        self.chunks_since_eviction >= EVICTION_INTERVAL
    }

    /// Drops the chunks that are not recent and overlap none of `kept_ranges`, which are ranges of line indexes.
    pub fn evict_chunks(&mut self, kept_ranges: &[Range<u64>]) {
        let recent = self.get_first_recent_index()..u64::MAX;
        self.full_chunks.retain(|chunk| chunk.overlaps(&recent) || kept_ranges.iter().any(|kept| chunk.overlaps(kept)));
        self.chunks_since_eviction = 0;
    }

    pub fn count_retained(&self) -> usize {
        self.full_chunks.iter().chain([&self.current_chunk]).map(|chunk| chunk.lines.len()).sum()
    }

    /// Iterates in log order over the retained lines whose index is at least `start`.
    pub fn iter_from(&self, start: u64) -> impl Iterator<Item = StoredLine<'_>> {
        let chunks = self.full_chunks.iter().chain([&self.current_chunk]);
        let lines = chunks.filter(move |chunk| chunk.overlaps(&(start..u64::MAX))).flat_map(|chunk| {
            let mut text_start = 0;
            chunk.lines.iter().zip(chunk.first_index..).map(move |(metadata, index)| {
                let text_end = metadata.text_end as usize;
                let text = &chunk.text[std::mem::replace(&mut text_start, text_end)..text_end];
                StoredLine { index, text, member: chunk.member.as_deref(), metadata }
            })
        });
        lines.filter(move |line| line.index >= start)
    }
}
