//! Sends GET requests through `gh api` or `glab api`, which hold the user's credentials.

use crate::input::FetchError;
use crate::input::command::{read_bytes, read_output};
use crate::limits::{MAX_API_PAGES, MAX_API_RESPONSE_BYTES, MAX_DOWNLOAD_BYTES, MAX_LOCK_FILE_BYTES};
use serde::de::DeserializeOwned;
use std::io::Read;
use std::path::PathBuf;
use std::process::Command;

/// The largest page that GitHub and GitLab return.
pub const PAGE_SIZE: usize = 100;
/// gh's exit status when it has no token.
const GH_EXIT_NOT_LOGGED_IN: i32 = 4;
/// gh 2.102 refuses to print a log with color codes without this flag, which older versions and glab reject.
const GH_ESCAPE_FLAG: &str = "--allow-escape-sequences";

pub struct ApiClient {
    pub program: &'static str,
    /// `None` for the program's default.
    pub host: Option<String>,
    /// The checkout from which the program fills in placeholders such as `{owner}`.
    pub directory: PathBuf,
}

impl ApiClient {
    pub fn new(program: &'static str, host: &str) -> Self {
        ApiClient { program, host: Some(host.to_owned()), directory: ".".into() }
    }

    pub fn get_json<T: DeserializeOwned>(&self, resource: &str) -> Result<T, FetchError> {
        parse_response(resource, self.send_request(resource, &[], MAX_API_RESPONSE_BYTES)?)
    }

    /// Reads every page of a list. `get_items` extracts the items from one page.
    pub fn get_pages<P: DeserializeOwned, T>(
        &self,
        resource: &str,
        get_items: impl Fn(P) -> Vec<T>,
    ) -> Result<Vec<T>, FetchError> {
        let separator = if resource.contains('?') { '&' } else { '?' };
        let mut items = Vec::new();
        for page in 1..=MAX_API_PAGES {
            items.extend(get_items(self.get_json(&format!("{resource}{separator}per_page={PAGE_SIZE}&page={page}"))?));
            if items.len() < page * PAGE_SIZE {
                return Ok(items);
            }
        }
        Err(FetchError::LimitExceeded {
            program: self.program.into(),
            limit: format!("{MAX_API_PAGES} pages for {resource}"),
        })
    }

    pub fn get_log(&self, resource: &str) -> Result<Box<dyn Read>, FetchError> {
        let flags: &[&str] = if self.program == "gh" { &[GH_ESCAPE_FLAG] } else { &[] };
        match self.send_request(resource, flags, MAX_DOWNLOAD_BYTES) {
            Err(FetchError::CommandFailed { stderr, .. }) if stderr.contains("unknown flag") => {
                self.send_request(resource, &[], MAX_DOWNLOAD_BYTES)
            }
            result => result,
        }
    }

    /// Returns `None` if there is no file at `resource`.
    pub fn get_file(&self, resource: &str, flags: &[&str]) -> Result<Option<Vec<u8>>, FetchError> {
        match self.send_request(resource, flags, MAX_LOCK_FILE_BYTES) {
            Err(FetchError::NotFound { .. }) => Ok(None),
            result => read_bytes(result?).map(Some),
        }
    }

    fn send_request(&self, resource: &str, flags: &[&str], max_bytes: u64) -> Result<Box<dyn Read>, FetchError> {
        log::debug!("{} api {resource}", self.program);
        let mut command = Command::new(self.program);
        command.args(["api", resource]).args(flags).args(self.host.iter().flat_map(|host| ["--hostname", host]));
        // These would add color codes to JSON, or a request for a newer version to every call.
        command.env_remove("GH_FORCE_TTY").env_remove("CLICOLOR_FORCE").env("GLAB_CHECK_UPDATE", "false");
        let output = read_output(command.current_dir(&self.directory), max_bytes);
        Ok(Box::new(output.map_err(|error| self.classify_error(resource, error))?))
    }

    /// Both programs report an error response as `MESSAGE (HTTP STATUS)` or `HTTP STATUS`.
    fn classify_error(&self, resource: &str, error: FetchError) -> FetchError {
        let FetchError::CommandFailed { exit_code, stderr, .. } = &error else { return error };
        let status = stderr.rsplit_once("HTTP ").and_then(|(_, rest)| rest.get(..3)?.parse().ok());
        let host = self.host.clone().unwrap_or_else(|| format!("the default host of `{}`", self.program));
        let resource = resource.split('?').next().unwrap_or_default().to_owned();
        if status == Some(401) || self.program == "gh" && *exit_code == Some(GH_EXIT_NOT_LOGGED_IN) {
            let variable = if self.program == "gh" { "GH_TOKEN" } else { "GITLAB_TOKEN" };
            return FetchError::NotLoggedIn {
                host,
                remedy: format!("run `{} auth login`, or set {variable}", self.program),
            };
        }
        match status {
            Some(429) => FetchError::RateLimited { host },
            Some(403) if stderr.contains("rate limit") => FetchError::RateLimited { host },
            Some(403) => FetchError::Forbidden { resource },
            Some(404 | 410) => FetchError::NotFound { resource },
            _ => error,
        }
    }
}

pub fn parse_response<T: DeserializeOwned>(resource: &str, body: impl Read) -> Result<T, FetchError> {
    serde_json::from_slice(&read_bytes(body.take(MAX_API_RESPONSE_BYTES))?)
        .map_err(|error| FetchError::InvalidResponse { resource: resource.to_owned(), message: error.to_string() })
}

/// Percent-encodes one path segment or query value.
pub fn encode_component(text: &str) -> String {
    let encode_byte = |byte: u8| match byte {
        b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'-' | b'.' | b'_' => char::from(byte).to_string(),
        _ => format!("%{byte:02X}"),
    };
    text.bytes().map(encode_byte).collect()
}

/// An item of a repository's directory listing, on either service.
#[derive(serde::Deserialize)]
pub struct DirectoryEntry {
    pub path: String,
}
