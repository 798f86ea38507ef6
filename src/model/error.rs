//! Errors about an input that could not be used.

use crate::text::{Secrets, escape_control_characters};
use std::fmt;

/// An input that could not be used: its name and the reason.
///
/// It displays as `input: reason`, followed by a `hint:` line if [`Reason::get_hint`] returns one.
#[derive(Debug, thiserror::Error)]
pub struct Error {
    /// The path or URL as it was given, with any password masked.
    pub input: String,
    /// Why the input was rejected.
    pub reason: Reason,
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        // Parser messages can quote the input.
        let reason = Secrets::default().mask_text(&self.reason.to_string());
        write!(formatter, "{}: {}", escape_control_characters(&self.input), escape_control_characters(&reason))?;
        self.reason.get_hint().map_or(Ok(()), |hint| write!(formatter, "\nhint: {hint}"))
    }
}

/// Why an input was rejected.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Reason {
    /// Opening, downloading or decompressing the input failed.
    #[error("{0}")]
    Unreadable(std::io::Error),
    /// The input has no content.
    #[error("the input is empty, or too short to be a log")]
    Empty,
    /// The input is not text.
    #[error("the input is binary data, not a log")]
    Binary,
    /// The input is text, but nothing in it indicates a build.
    #[error("no trace of a build was found: no variable, tool, package, compiler command or error")]
    NoBuild,
    /// The input is a manifest with this `manifest_version`, which is higher than the supported one.
    #[error("manifest_version {0} was written by a newer envdiff")]
    NewerManifest(u64),
    /// The input starts like a manifest, but does not parse as one.
    #[error("not a valid manifest: {0}")]
    InvalidManifest(String),
    /// The input is a lock file or SBOM that could not be parsed.
    #[error("not a valid {format}: {message}")]
    InvalidLockFile {
        /// The format's conventional file name, such as `uv.lock`.
        format: &'static str,
        /// The parser's message.
        message: String,
    },
    /// The input is a requirements file or SBOM in which no entry has an exact version.
    #[error("no entry has an exact version")]
    NoExactVersions,
    /// The server responded with this error status.
    #[error("the server responded with HTTP status {0}")]
    HttpStatus(u16),
    /// The server's TLS certificate failed verification.
    #[error("the server's certificate was rejected: {0}")]
    InvalidCertificate(String),
    /// The input exceeds one of the limits in docs/limits.md.
    #[error("{quantity} exceeds the limit of {limit}")]
    LimitExceeded {
        /// What was measured, with the measured value if it is known: `the file count (10001)`.
        quantity: String,
        /// The limit with its unit: `64 MB`.
        limit: String,
        /// How to work around the limit.
        hint: Option<&'static str>,
    },
    /// One file of a directory or archive was rejected.
    #[error("{member}: {reason}")]
    InMember {
        /// The file's path within the directory or archive.
        member: String,
        /// Why the file was rejected.
        reason: Box<Reason>,
    },
}

impl Reason {
    /// Returns what the user can do about it, if anything.
    pub fn get_hint(&self) -> Option<&str> {
        match self {
            Reason::Binary => Some("if the file is UTF-16 text, save it with a byte-order mark or as UTF-8"),
            Reason::NewerManifest(_) => Some("upgrade envdiff, or extract the manifest again from the log"),
            Reason::InvalidLockFile { .. } => Some("check the file for truncation and merge conflict markers"),
            Reason::NoExactVersions => Some("pass a lock file, or the output of `pip freeze`"),
            Reason::HttpStatus(401 | 403) => Some("sign in, download the log and pass its path"),
            Reason::InvalidCertificate(_) => {
                Some("for a private certificate authority, set SSL_CERT_FILE to a PEM file with its certificate")
            }
            Reason::LimitExceeded { hint, .. } => *hint,
            Reason::InMember { reason, .. } => reason.get_hint(),
            _ => None,
        }
    }

    /// Attaches the name of the input.
    pub(crate) fn with_input(self, input: &str) -> Error {
        Error { input: input.to_owned(), reason: self }
    }
}

/// A `Read` implementation reports a typed reason as `io::Error::other(reason)`, which this conversion unwraps.
impl From<std::io::Error> for Reason {
    fn from(error: std::io::Error) -> Self {
        error.downcast().unwrap_or_else(Reason::Unreadable)
    }
}
