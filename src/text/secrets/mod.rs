//! Detects secrets by name, format, position and entropy, and masks them.

mod assignments;
mod entropy;
mod escape;
mod masker;
mod names;
mod patterns;
mod writer;

pub use escape::escape_control_characters;

use crate::limits::{MAX_FACTS_PER_KIND, MAX_SECRET_BYTES};
use crate::text::pattern::replace_spans;
use std::collections::BTreeSet;
use std::ops::Range;

/// The replacement for a secret.
pub const MASK: &str = "***";

/// A shorter secret is not searched for in other strings, where it would match ordinary words and versions.
const MIN_VALUE_LENGTH: usize = 6;
/// An alphanumeric fragment of a secret is also searched for if it has this length, letters and digits.
const MIN_FRAGMENT_LENGTH: usize = 12;

/// Finds secrets, and records their values so that strings that repeat them can be masked too.
#[derive(Clone, Default)]
pub struct Secrets {
    /// The user-defined names of secrets.
    extra_names: Vec<String>,
    /// Every recorded secret, in each encoding that is searched for.
    values: BTreeSet<String>,
    /// The total length of `values`.
    value_bytes: usize,
    /// High-entropy strings that are known to be commits, checksums or versions.
    public_tokens: BTreeSet<String>,
    /// Whether the last line given to `find_in_next_line` was the header or a full line of a PEM block.
    follows_pem_line: bool,
}

impl Secrets {
    /// Creates a detector for which `extra_names` are secrets too.
    pub fn new(extra_names: &[String]) -> Self {
        Secrets { extra_names: extra_names.to_vec(), ..Secrets::default() }
    }

    /// Whether a variable, option or key called `name` holds a secret.
    pub fn is_secret_name(&self, name: &str) -> bool {
        names::is_secret_name(name) || self.extra_names.iter().any(|extra| extra.eq_ignore_ascii_case(name))
    }

    /// Records `value` and returns true if `name` marks it as a secret.
    pub fn record_if_secret(&mut self, name: &str, value: &str) -> bool {
        // `key` is the input of CI cache steps.
        let is_secret = !is_placeholder(value) && name != "key" && self.is_secret_name(name);
        if is_secret {
            self.record_value(value);
        }
        is_secret
    }

    /// Records the secrets in a `text` that is discarded, because a retained string may repeat them.
    ///
    /// This runs on many lines, so it skips the entropy test, which finds a token wherever it is repeated.
    pub fn record_secrets_in(&mut self, text: &str) {
        for span in self.find_by_syntax(text) {
            self.record_value(&text[span]);
        }
    }

    /// Records the secrets in this process's environment variables.
    pub fn record_process_environment(&mut self) {
        let variables: Vec<_> = std::env::vars_os()
            .map(|(name, value)| (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned()))
            .collect();
        variables.iter().for_each(|(name, value)| self.record_public_variable(name, value));
        for (name, value) in &variables {
            if !self.record_if_secret(name, value) {
                self.record_secrets_in_value(value);
            }
        }
    }

    /// Records the secrets inside the `value` of a variable or flag, and returns whether it has any.
    pub fn record_secrets_in_value(&mut self, value: &str) -> bool {
        let spans = self.find_spans(value, entropy::find_pem_data(value, false));
        spans.iter().for_each(|span| self.record_value(&value[span.clone()]));
        !spans.is_empty()
    }

    /// Exempts the tokens in `text`, which is a commit, checksum or version, from the entropy test.
    pub fn record_public(&mut self, text: &str) {
        if text.len() >= entropy::MIN_TOKEN_LENGTH && !text.contains("://") {
            self.public_tokens.extend(entropy::find_tokens("", text).into_iter().map(|span| text[span].to_owned()));
        }
    }

    /// Calls `record_public` if `name` shows that `value` is a commit, checksum, version or public identifier.
    pub fn record_public_variable(&mut self, name: &str, value: &str) {
        if names::PUBLIC_NAMES.contains(&name) || entropy::find_tokens(name, value).is_empty() {
            self.record_public(value);
        }
    }

    /// Removes `value` from the recorded secrets.
    pub fn forget_value(&mut self, value: &str) {
        self.values.remove(value);
    }

    /// Returns the spans of the secrets in `text`, and records them. Consecutive lines must be passed in order.
    ///
    /// A hexadecimal string is not recorded on the evidence of one line: another may show that it is a checksum.
    pub fn find_and_record(&mut self, text: &str) -> Vec<Range<usize>> {
        let spans = self.find_in_next_line(text);
        let is_hex = |span: &&Range<usize>| text[(*span).clone()].bytes().all(|byte| byte.is_ascii_hexdigit());
        spans.iter().filter(|span| !is_hex(span)).for_each(|span| self.record_value(&text[span.clone()]));
        if spans.iter().any(|span| is_hex(&span)) {
            self.record_secrets_in(text);
        }
        spans
    }

    /// Masks the secrets that `text` shows by itself, such as the password in a URL.
    pub fn mask_text(&self, text: &str) -> String {
        replace_spans(text, self.find_spans(text, entropy::find_pem_data(text, false)), MASK)
    }

    fn find_in_next_line(&mut self, line: &str) -> Vec<Range<usize>> {
        let pem_data = entropy::find_pem_data(line, self.follows_pem_line);
        let is_header = line.ends_with("PRIVATE KEY-----") && line.contains("-----BEGIN ");
        self.follows_pem_line = is_header || pem_data.as_ref().is_some_and(|span| span.len() >= 64);
        self.find_spans(line, pem_data)
    }

    fn find_spans(&self, text: &str, pem_data: Option<Range<usize>>) -> Vec<Range<usize>> {
        let mut spans = self.find_by_syntax(text);
        let tokens = entropy::find_tokens("", text).into_iter().chain(pem_data);
        spans.extend(tokens.filter(|span| !self.public_tokens.contains(&text[span.clone()])));
        spans
    }

    /// Returns the spans of the secrets that a name, a format or a position in a command identifies.
    fn find_by_syntax(&self, text: &str) -> Vec<Range<usize>> {
        // Most package names and versions are short and contain no separator.
        let has_separator = || text.bytes().any(|byte| matches!(byte, b'=' | b'@' | b' ' | b'"'));
        if text.len() < MIN_VALUE_LENGTH || text.len() < 20 && !has_separator() {
            return Vec::new();
        }
        let is_secret_name = |name: &str| self.is_secret_name(name);
        patterns::find_pattern_matches(text)
            .chain(assignments::find_assigned_values(text, is_secret_name))
            .chain(assignments::find_argument_values(text, is_secret_name))
            .filter(|value| !is_placeholder(value))
            .filter_map(|value| text.substr_range(value))
            .map(Range::from)
            .collect()
    }

    /// Records `value`, its percent-encoded and shell-escaped forms, and the fragments that any quoting preserves.
    fn record_value(&mut self, value: &str) {
        let is_full = self.values.len() >= MAX_FACTS_PER_KIND || self.value_bytes > MAX_SECRET_BYTES;
        if value.len() < MIN_VALUE_LENGTH || is_full || self.values.contains(value) {
            return;
        }
        let is_unreserved = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte);
        let percent_encoded = value
            .bytes()
            .map(|byte| if is_unreserved(byte) { char::from(byte).into() } else { format!("%{byte:02X}") });
        let shell_escaped = value.chars().flat_map(|character| {
            " !\"$&'()*;<>?\\`|".contains(character).then_some('\\').into_iter().chain([character])
        });
        let is_generated = |fragment: &&str| {
            fragment.len() >= MIN_FRAGMENT_LENGTH
                && fragment.contains(char::is_numeric)
                && fragment.contains(char::is_alphabetic)
        };
        let fragments = value.split(|character: char| !character.is_ascii_alphanumeric()).filter(is_generated);
        let lines = value.lines().map(str::trim).filter(|line| line.len() >= MIN_FRAGMENT_LENGTH);
        let encodings = [value.to_owned(), percent_encoded.collect(), shell_escaped.collect()];
        for encoding in encodings.into_iter().chain(fragments.chain(lines).map(String::from)) {
            let length = encoding.len();
            self.value_bytes += if self.values.insert(encoding) { length } else { 0 };
        }
    }
}

/// Whether `value` is a boolean, a variable reference or an existing mask, which is no secret under any name.
fn is_placeholder(value: &str) -> bool {
    const CONSTANTS: [&str; 13] =
        ["", "0", "1", "true", "false", "yes", "no", "on", "off", "none", "null", "[masked]", "[secure]"];
    let is_reference =
        |name: &str| name.starts_with(['{', '(']) || name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    CONSTANTS.iter().any(|constant| value.eq_ignore_ascii_case(constant))
        || value.strip_prefix('$').is_some_and(is_reference)
        || value.starts_with('<') && value.ends_with('>')
        || value.bytes().all(|byte| byte == b'*')
}
