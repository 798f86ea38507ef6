//! Computes checksums of artifacts, with the modification times from the current run kept apart.
//!
//! libfaketime freezes the clock that programs read, but the kernel stamps new files with the real
//! time. An archive of generated files therefore differs between any two builds, and a plain
//! checksum could not show what else leaks into it.

use crate::limits;
use jiff::Timestamp;
use jiff::tz::Offset;
use liblzma::read::XzDecoder;
use liblzma::stream::{CONCATENATED, Stream};
use std::hash::Hash;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;
use xxhash_rust::xxh3::Xxh3;

/// Times this long after the start count as times of the run. It is less than the smallest
/// difference between the zone offsets, so that a local time identifies its zone.
const WINDOW_SECONDS: i64 = 11 * 3600;
/// Zip archives store times with this resolution.
pub const TIME_RESOLUTION_SECONDS: i64 = 2;
const MAX_NESTING_DEPTH: usize = 6;
const GZIP_HEADER_BYTES: usize = 10;
const TAR_HEADER_BYTES: usize = 512;
const LZIP_MAGIC: &[u8] = b"LZIP";
const AR_MAGIC: &[u8] = b"!<arch>\n";
const AR_HEADER_BYTES: usize = 60;
/// The position of a member's decimal size in its header.
const AR_SIZE_FIELD: Range<usize> = 48..58;
const UNIX_TIME_DIGITS: usize = 10;

/// The checksums of one artifact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Digest {
    /// Of every byte.
    pub exact: u128,
    /// Of the decompressed content, without the times of the run.
    pub content: u128,
    /// Of those times.
    pub times: u128,
}

/// The encodings of the real times during one run of `envdiff vary`.
pub struct TimeWindow {
    unix: Range<i64>,
    /// MS-DOS local times, for each zone offset.
    dos: Vec<Range<u32>>,
}

impl TimeWindow {
    pub fn new(start: Timestamp, zone_offsets: &[Offset]) -> Self {
        let unix = start.as_second() - TIME_RESOLUTION_SECONDS..start.as_second() + WINDOW_SECONDS;
        let encode = |seconds: i64, offset: &Offset| {
            let time = offset.to_datetime(Timestamp::from_second(seconds).unwrap_or(start));
            let [month, day, hour, minute, second] =
                [time.month(), time.day(), time.hour(), time.minute(), time.second()].map(|field| field as u32);
            ((time.year() - 1980) as u32) << 25 | month << 21 | day << 16 | hour << 11 | minute << 5 | (second / 2)
        };
        let dos = zone_offsets.iter().map(|offset| encode(unix.start, offset)..encode(unix.end, offset)).collect();
        TimeWindow { unix, dos }
    }

    /// If `bytes` starts with a time of the run, returns its length and an identifier of its encoding and zone.
    fn match_time(&self, bytes: &[u8]) -> Option<(usize, usize)> {
        let word = u32::from_le_bytes(*bytes.first_chunk()?);
        let parse_decimal = || str::from_utf8(bytes.get(..UNIX_TIME_DIGITS)?).ok()?.parse().ok();
        if self.unix.contains(&word.into()) {
            Some((size_of::<u32>(), 0))
        } else if bytes[0].is_ascii_digit() && parse_decimal().is_some_and(|seconds| self.unix.contains(&seconds)) {
            Some((UNIX_TIME_DIGITS, 1))
        } else {
            self.dos.iter().position(|range| range.contains(&word)).map(|zone| (size_of::<u32>(), 2 + zone))
        }
    }
}

/// Computes the digest of the file at `path`. A file larger than `limits::MAX_ARTIFACT_BYTES` is only checksummed.
pub fn compute_digest(path: &Path, window: &TimeWindow) -> io::Result<Digest> {
    let mut exact = Xxh3::new();
    let mut file = io::BufReader::new(fs_err::File::open(path)?);
    let mut size = 0;
    while let chunk @ [_, ..] = io::BufRead::fill_buf(&mut file)? {
        let length = chunk.len();
        exact.update(chunk);
        io::BufRead::consume(&mut file, length);
        size += length;
    }
    let exact = exact.digest128();
    if size > limits::MAX_ARTIFACT_BYTES {
        return Ok(Digest { exact, content: exact, times: 0 });
    }
    let mut hasher =
        ContentHasher { window, content: Xxh3::new(), times: Xxh3::new(), remaining_bytes: limits::MAX_ARTIFACT_BYTES };
    hasher.add_file(&fs_err::read(path)?, 0);
    Ok(Digest { exact, content: hasher.content.digest128(), times: hasher.times.digest128() })
}

/// Verifies the first header's checksum, because the V7 format, which is Automake's default, has no magic number.
fn is_tar(bytes: &[u8]) -> bool {
    bytes.get(..TAR_HEADER_BYTES).is_some_and(|block| {
        let header = tar::Header::from_byte_slice(block);
        let mut recomputed = header.clone();
        recomputed.set_cksum();
        header.cksum().is_ok_and(|stored| recomputed.cksum().is_ok_and(|checksum| checksum == stored))
    })
}

struct ContentHasher<'a> {
    window: &'a TimeWindow,
    content: Xxh3,
    times: Xxh3,
    /// How many more bytes may be decompressed.
    remaining_bytes: usize,
}

impl ContentHasher<'_> {
    fn add_file(&mut self, bytes: &[u8], depth: usize) {
        let may_nest = depth < MAX_NESTING_DEPTH;
        if may_nest && let Some((format, content)) = self.decompress(bytes) {
            if format == niffler::Format::Gzip {
                self.add_bytes(&bytes[..GZIP_HEADER_BYTES]);
            }
            self.add_file(&content, depth + 1);
        } else if may_nest && let Some(members) = bytes.strip_prefix(AR_MAGIC) {
            self.add_ar(members, depth);
        } else if !may_nest || !is_tar(bytes) || self.add_tar(bytes, depth).is_err() {
            self.add_bytes(bytes);
        }
    }

    /// Returns `None` if `bytes` is not compressed, is corrupt or exceeds the limit.
    fn decompress(&mut self, bytes: &[u8]) -> Option<(niffler::Format, Vec<u8>)> {
        let decoder: (Box<dyn Read>, _) = match niffler::sniff(Box::new(bytes)).ok()?.1 {
            format @ niffler::Format::No if bytes.starts_with(LZIP_MAGIC) => {
                let stream = Stream::new_lzip_decoder(u64::MAX, CONCATENATED).ok()?;
                (Box::new(XzDecoder::new_stream(bytes, stream)), format)
            }
            niffler::Format::No => return None,
            format @ niffler::Format::Lzma => (Box::new(XzDecoder::new_multi_decoder(bytes)), format),
            _ => niffler::get_reader(Box::new(bytes)).ok()?,
        };
        let mut content = Vec::new();
        decoder.0.take(self.remaining_bytes as u64 + 1).read_to_end(&mut content).ok()?;
        self.remaining_bytes = self.remaining_bytes.checked_sub(content.len())?;
        Some((decoder.1, content))
    }

    /// Omits the members' sizes, because the size of a compressed member, as in a .deb, depends on the times in it.
    fn add_ar(&mut self, mut members: &[u8], depth: usize) {
        while let Some((header, rest)) = members.split_first_chunk::<AR_HEADER_BYTES>()
            && let Some(size) =
                str::from_utf8(&header[AR_SIZE_FIELD]).ok().and_then(|size| size.trim().parse::<usize>().ok())
            && let Some(member) = rest.get(..size)
        {
            self.add_bytes(&header[..AR_SIZE_FIELD.start]);
            self.add_file(member, depth + 1);
            members = rest.get(size.next_multiple_of(2)..).unwrap_or_default();
        }
        self.add_bytes(members);
    }

    /// Parses the headers, because their checksums and the lengths of PAX records depend on the times.
    fn add_tar(&mut self, bytes: &[u8], depth: usize) -> io::Result<()> {
        for entry in tar::Archive::new(bytes).entries()? {
            let mut entry = entry?;
            let header = entry.header();
            (entry.path_bytes(), entry.link_name_bytes(), header.entry_type().as_byte(), header.mode()?)
                .hash(&mut self.content);
            (header.uid()?, header.gid()?, header.username_bytes(), header.groupname_bytes()).hash(&mut self.content);
            self.add_decimal_time(header.mtime()?.to_string().as_bytes());
            for record in entry.pax_extensions()?.into_iter().flatten() {
                let record = record?;
                if record.key_bytes().ends_with(b"time") {
                    self.add_decimal_time(record.value_bytes());
                } else {
                    (record.key_bytes(), record.value_bytes()).hash(&mut self.content);
                }
            }
            let (start, size) = (entry.raw_file_position() as usize, entry.size() as usize);
            let member = bytes.get(start..).and_then(|rest| rest.get(..size)).ok_or(io::ErrorKind::UnexpectedEof)?;
            self.add_file(member, depth + 1);
        }
        Ok(())
    }

    /// `time` may have a fractional part.
    fn add_decimal_time(&mut self, time: &[u8]) {
        let is_of_run = self.window.match_time(time).is_some_and(|(length, _)| length == UNIX_TIME_DIGITS);
        time.hash(if is_of_run { &mut self.times } else { &mut self.content });
    }

    fn add_bytes(&mut self, bytes: &[u8]) {
        let (mut hashed_end, mut index) = (0, 0);
        while index < bytes.len() {
            let Some((length, encoding)) = self.window.match_time(&bytes[index..]) else {
                index += 1;
                continue;
            };
            (&bytes[hashed_end..index], encoding).hash(&mut self.content);
            self.times.update(&bytes[index..index + length]);
            index += length;
            hashed_end = index;
        }
        bytes[hashed_end..].hash(&mut self.content);
    }
}
