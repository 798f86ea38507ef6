//! Reads lock files and SBOMs, and adds their packages to a manifest.

mod cargo;
mod composer;
mod formats;
mod go;
mod gradle;
mod graph;
mod merge;
mod nix;
mod npm;
mod nuget;
mod pixi;
mod pnpm;
mod python;
mod requirements;
mod ruby;
mod sbom;
mod syntax;
mod yarn;

use crate::limits::{MAX_LOCK_FILE_BYTES, MAX_LOCK_FILE_SEPARATORS};
use crate::model::{Manifest, Reason};
use crate::text::{Secrets, strip_code_fence};
use formats::LockFormat;
use graph::PackageGraph;
use std::io::Read;

pub use formats::detect_format;
pub use merge::merge_lock_files;

/// A parser's failure. [`LockFormat::read`] converts it to [`Reason::InvalidLockFile`].
type ParseResult = Result<(), Box<dyn std::error::Error>>;

/// The number of leading bytes in which [`detect_format`] looks for a signature.
const SIGNATURE_BYTES: u64 = 4096;

/// Reads the file at `path` in a repository, whose name indicates a lock file.
pub fn read_lock_file(path: &str, bytes: impl Read, secrets: Secrets) -> Result<Manifest, Reason> {
    let (mut text, mut head) = (crate::input::decode_text(bytes)?, Vec::new());
    text.by_ref().take(SIGNATURE_BYTES).read_to_end(&mut head)?;
    let unrecognized = || Reason::InvalidLockFile { format: "lock file", message: "unrecognized format".into() };
    detect_format(path, &head).ok_or_else(unrecognized)?.read(Some(path), head.chain(text), secrets)
}

impl LockFormat {
    /// Parses `text`. `member` is the file's path within its directory, archive or repository.
    pub fn read(&self, member: Option<&str>, text: impl Read, secrets: Secrets) -> Result<Manifest, Reason> {
        let mut bytes = Vec::new();
        if text.take(MAX_LOCK_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_LOCK_FILE_BYTES {
            return Err(Reason::LimitExceeded {
                quantity: format!("the size of the {}", self.name),
                limit: format!("{} MB", MAX_LOCK_FILE_BYTES >> 20),
                hint: None,
            });
        }
        if memchr::memchr2_iter(b'\n', b',', &bytes).count() > MAX_LOCK_FILE_SEPARATORS {
            return Err(Reason::LimitExceeded {
                quantity: format!("the number of lines and commas in the {}", self.name),
                limit: MAX_LOCK_FILE_SEPARATORS.to_string(),
                hint: None,
            });
        }
        // The line-based parsers expect LF, and no trailing whitespace.
        let text: String =
            strip_code_fence(&String::from_utf8_lossy(&bytes)).trim_end().lines().flat_map(split_line).collect();
        let mut graph = PackageGraph::new(&text, self.ecosystem);
        (self.parse)(&text, &mut graph)
            .map_err(|error| Reason::InvalidLockFile { format: self.name, message: error.to_string() })?;
        let mut manifest = graph.into_manifest(self.name, member)?;
        secrets.mask_manifest(&mut manifest)?;
        Ok(manifest)
    }
}

/// Returns the parts of `line`, which has no LF, each without trailing whitespace and followed by an LF.
fn split_line(line: &str) -> impl Iterator<Item = &str> {
    line.split('\r').map(str::trim_end).flat_map(|part| [if is_download_entry(part) { "" } else { part }, "\n"])
}

/// Whether `line` lists one wheel of a Python package. No parser needs these lines, which are most of a lock file.
fn is_download_entry(line: &str) -> bool {
    let entry = line.trim_start();
    entry.ends_with("},") && ["{ url = \"", "{url = \"", "{file = \""].iter().any(|prefix| entry.starts_with(prefix))
}
