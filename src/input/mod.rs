//! Opens a path, `-` or a URL as one or more streams of UTF-8 text.

mod archive;
pub mod ci;
mod command;
mod compression_ratio;
mod fetch_error;
pub mod git;
mod url;

use crate::model::Reason;
use compression_ratio::RatioLimiter;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

pub use fetch_error::FetchError;
pub use url::is_url;

/// Receives one text stream, or the reason why it could not be opened. The first argument is the stream's path
/// within its directory or archive, if it is in one.
pub type Visit<'a> = dyn FnMut(Option<&str>, Result<&mut dyn Read, Reason>) -> Result<(), Reason> + 'a;

/// Calls `visit` with the text at `input`. For a directory, zip or tar archive, calls it once for each file.
pub fn visit_members(input: &Path, visit: &mut Visit) -> Result<(), Reason> {
    if input.is_dir() {
        return archive::visit_directory(input, visit);
    }
    let mut bytes: Box<dyn Read> = match input.to_str() {
        Some("-") => Box::new(io::stdin().lock()),
        Some(address) if is_url(address) => url::download(address, None)?,
        _ => Box::new(File::open(input)?),
    };
    let header = read_header(&mut bytes)?;
    if archive::is_zip(&header) {
        let file = if input.is_file() { File::open(input)? } else { archive::spool(header.chain(bytes))? };
        return archive::visit_zip(file, visit);
    }
    let limiter = RatioLimiter::default();
    let mut decompressed = decompress(limiter.count_input(Cursor::new(header).chain(bytes)), &limiter)?;
    let header = read_header(&mut decompressed)?;
    if archive::is_tar(&header) {
        return archive::visit_tar(&archive::spool(header.chain(decompressed))?, &limiter, visit);
    }
    visit(None, Ok(&mut transcode(header.chain(decompressed))))
}

/// Decompresses `bytes` and converts them to UTF-8, as their magic number and byte-order mark indicate.
pub fn decode_text<'a>(bytes: impl Read + 'a) -> Result<impl Read + 'a, Reason> {
    let limiter = RatioLimiter::default();
    decompress(limiter.count_input(bytes), &limiter).map(transcode)
}

/// Reads one tar block, which is enough to identify every archive format.
fn read_header(bytes: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut header = Vec::new();
    bytes.take(size_of::<tar::Header>() as u64).read_to_end(&mut header)?;
    Ok(header)
}

fn decompress<'a, R: Read + 'a>(bytes: R, limiter: &RatioLimiter) -> Result<impl Read + use<'a, R>, Reason> {
    let convert_error = |error| match error {
        niffler::Error::FileTooShort => Reason::Empty,
        other => io::Error::other(other).into(),
    };
    let (bytes, format) = niffler::sniff(Box::new(bytes)).map_err(convert_error)?;
    log::debug!("compression format: {format:?}");
    let decompressed: Box<dyn Read> = match format {
        // niffler's decoder ignores every xz stream after the first.
        niffler::Format::Lzma => Box::new(liblzma::read::XzDecoder::new_multi_decoder(bytes)),
        _ => niffler::get_reader(bytes).map_err(convert_error)?.0,
    };
    Ok(limiter.limit_output(decompressed))
}

fn transcode(bytes: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}
