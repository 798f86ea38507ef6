//! Finds token-like strings by their character statistics, whatever they are assigned to.

use super::names::is_word_boundary;
use crate::text::byte_set::ByteSet;
use std::ops::Range;

/// Shorter strings cannot be told from identifiers and temporary file names.
pub const MIN_TOKEN_LENGTH: usize = 16;
/// Shorter hexadecimal strings are addresses, build identifiers and abbreviated hashes.
const MIN_HEX_LENGTH: usize = 32;
const COMMIT_LENGTH: usize = 40;
/// The score of `score_randomness` above which a string is a token.
const MIN_RANDOMNESS_SCORE: i32 = 0;
/// How many bytes on each side of a token are searched for its context.
const CONTEXT_BYTES: usize = 200;
/// The base64 and base64url alphabets.
const TOKEN_BYTES: ByteSet = ByteSet::alphanumeric("+/-_");

/// Words that mark the token directly after them as public.
const DIGEST_LABELS: &[&str] = &[
    "sha",
    "md",
    "h",
    "hash",
    "hashes",
    "checksum",
    "checksums",
    "digest",
    "integrity",
    "fingerprint",
    "etag",
    "commit",
    "revision",
    "version",
    "shasum",
    "sum",
    "cid",
];
/// Words that also mark a hexadecimal string or UUID as public, anywhere near it.
const HEX_LABELS: &[&str] = &[
    "git",
    "github",
    "rev",
    "ref",
    "refs",
    "head",
    "branch",
    "tag",
    "merge",
    "checkout",
    "commits",
    "id",
    "ids",
    "uuid",
    "guid",
    "build",
    "image",
    "container",
    "layer",
    "cache",
    "cached",
    "base",
    "before",
    "after",
    "expected",
    "actual",
    "got",
    "run",
    "job",
    "instance",
    "hostname",
    "worker",
    "request",
    "trace",
    "object",
    "tree",
    "blob",
    "archive",
    "packages",
    "docker",
    "range",
];

/// For each letter from `a` to `z`, the letters that commonly follow it in English words and identifiers.
const COMMON_SUCCESSORS: [&str; 26] = [
    "bcdfgiklmnprstuvwxy",
    "aceijlorsuy",
    "acehikloprstuy",
    "adegilorstu",
    "abcdefgilmnopqrstvwxy",
    "aefilorstu",
    "aeghilnorsu",
    "aeiortu",
    "abcdefglmnoprstvxz",
    "aesu",
    "aegis",
    "acdeilopstuvy",
    "abeilmopstu",
    "acdefgiklmnopstuv",
    "abcdfgiklmnoprstuvwx",
    "acehikloprstuy",
    "u",
    "acdefgiklmnoprstuvwy",
    "acehiklmopstuwy",
    "acdefhiloprstuy",
    "abcdefgilmnprst",
    "aeio",
    "aehinors",
    "ceipt",
    "cinpst",
    "ei",
];

/// Returns the spans of the tokens in `text`. `name` is the variable that holds `text`, or empty.
pub fn find_tokens(name: &str, text: &str) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    for run in find_runs(text, 0..text.len(), |byte| TOKEN_BYTES.contains(byte)) {
        let context = TokenContext::new(name, text, &run);
        if context.is_url() {
            let segments = find_runs(text, run, |byte| byte != b'/');
            spans.extend(segments.filter(|segment| TokenContext::new(name, text, segment).is_secret()));
        } else if !context.is_file_path() && context.is_secret() {
            spans.push(run);
        }
    }
    spans
}

/// Returns the span of the base64 data that ends `line`, if it could be a line of a PEM block.
///
/// Every line but the last has one of three widths. Inside a block, `follows_pem_line` admits any width.
pub fn find_pem_data(line: &str, follows_pem_line: bool) -> Option<Range<usize>> {
    const PEM_WIDTHS: [usize; 3] = [64, 70, 76];
    if line.len() < PEM_WIDTHS[0] && !follows_pem_line {
        return None;
    }
    let line = line.trim_end_matches([' ', '"', '\'', ',']);
    let line = line.strip_suffix("\\n").unwrap_or(line);
    let unpadded = line.trim_end_matches('=');
    let is_base64 = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/');
    let span = unpadded.len() - unpadded.bytes().rev().take_while(is_base64).count()..line.len();
    let (prefix, data) = (&line[..span.start], &line[span.clone()]);
    let is_full_line = || {
        PEM_WIDTHS.contains(&data.len())
            && data.bytes().filter(u8::is_ascii_uppercase).count() * 4 > data.len()
            && data.contains(char::is_lowercase)
            && !prefix.ends_with(['-', '_', '.', ':'])
            && (data.contains("AAAA") || is_random(data))
    };
    let is_in_block = || follows_pem_line && data.len() >= 4 && data.len().is_multiple_of(2) && !prefix.ends_with('-');
    (is_full_line() || is_in_block()).then_some(span)
}

/// A token candidate and the text around it.
struct TokenContext<'t> {
    name: &'t str,
    before: &'t str,
    token: &'t str,
    after: &'t str,
}

impl<'t> TokenContext<'t> {
    fn new(name: &'t str, text: &'t str, span: &Range<usize>) -> Self {
        let before = &text[text.ceil_char_boundary(span.start.saturating_sub(CONTEXT_BYTES))..span.start];
        let after = &text[span.end..text.floor_char_boundary(span.end + CONTEXT_BYTES)];
        TokenContext { name, before, token: &text[span.clone()], after }
    }

    /// The part of the token's whitespace-delimited word that precedes the token.
    fn get_word_prefix(&self) -> &'t str {
        self.before.rsplit([' ', '"', '\'']).next().unwrap_or_default()
    }

    fn is_url(&self) -> bool {
        let prefix = self.get_word_prefix();
        prefix.contains("://") && !prefix.contains("file://")
            || self.token.starts_with("//") && prefix.ends_with(':') && !prefix.ends_with("file:")
    }

    /// Base64 contains `/` too, so a path needs a dot, a backslash or a directory name that is a word.
    fn is_file_path(&self) -> bool {
        let is_word = |segment: &str| segment.len() >= 3 && segment.bytes().all(|byte| byte.is_ascii_lowercase());
        let directories = self.token.rsplit_once('/').map(|(directories, _)| directories);
        self.before.ends_with('\\') && self.get_word_prefix().matches('\\').count() > 1 && !self.token.starts_with('n')
            || directories.is_some_and(|directories| {
                self.before.ends_with(['.', '~', '@', '}'])
                    || !self.token.contains('+') && directories.split(['/', '-', '_']).any(is_word)
            })
    }

    fn has_file_extension(&self) -> bool {
        let extension = self.after.strip_prefix('.').unwrap_or_default();
        let length = extension.bytes().take_while(u8::is_ascii_alphanumeric).count();
        (1..=5).contains(&length) && !extension[..length].contains(char::is_uppercase)
    }

    fn is_secret(&self) -> bool {
        if self.has_file_extension() || is_mangled_symbol(self.token) || self.token.starts_with("GHSA-") {
            return false;
        }
        let mut pieces = find_runs(self.token, 0..self.token.len(), |byte| byte.is_ascii_alphanumeric());
        let is_hex_like = |text: &str| text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
        if is_hex_like(self.token) {
            return self.is_hex_secret();
        }
        let is_mixed_case = self.token.contains(char::is_uppercase) && self.token.contains(char::is_lowercase);
        let is_token = is_mixed_case && is_random(self.token)
            || pieces.any(|piece| {
                // A lowercase hash after a name, as in `zlib-1.3-HASH`, is a store path.
                let is_store_hash = !is_mixed_case && piece.len() == 32 && piece.len() < self.token.len();
                let piece = &self.token[piece];
                // The first character is skipped for the `h` that starts the hash of a Rust symbol.
                !is_store_hash && !is_hex_like(&piece[1..]) && is_random(piece)
            });
        is_token && !self.has_digest_label()
    }

    fn is_hex_secret(&self) -> bool {
        let is_uuid = self.token.len() == 36 && self.token.matches('-').count() == 4;
        let is_hex = self.token.len() >= MIN_HEX_LENGTH && !self.token.contains('-');
        let is_assigned =
            self.before.is_empty() || self.before.trim_end_matches([' ', '"', '\'']).ends_with(['=', ':']);
        let is_identifier = self.before.ends_with(['@', '#', '.'])
            || !is_assigned && (self.token.len() == COMMIT_LENGTH || is_uuid && !self.is_url());
        let has_label = [self.name, self.before, self.after].into_iter().flat_map(split_words).any(|word| {
            DIGEST_LABELS.iter().chain(HEX_LABELS).any(|label| label.eq_ignore_ascii_case(word) && word.len() > 1)
        });
        (is_uuid || is_hex)
            && self.token.contains(char::is_alphabetic)
            && self.token.contains(char::is_numeric)
            && !self.token.contains("00000000")
            && !is_identifier
            && !has_label
    }

    /// Whether a word in `DIGEST_LABELS` ends the name, directly precedes the token, or starts it as in `sha512-`.
    fn has_digest_label(&self) -> bool {
        let preceding = split_words(self.before).last().or_else(|| split_words(self.name).last());
        let leading = self
            .token
            .split_once('-')
            .and_then(|(label, _)| Some(label.trim_end_matches(char::is_numeric)).filter(|word| word.len() > 1));
        let mut words = preceding.into_iter().chain(leading);
        words.any(|word| DIGEST_LABELS.iter().any(|label| label.eq_ignore_ascii_case(word)))
            && !self.before.ends_with("-H ")
    }
}

/// Returns the maximal runs of at least `MIN_TOKEN_LENGTH` bytes in `range` that satisfy `is_member`.
fn find_runs(text: &str, range: Range<usize>, is_member: impl Fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut start) = (&text.as_bytes()[..range.end], range.start);
    std::iter::from_fn(move || {
        // No run starts before the last other byte of a window, so most bytes are not read.
        while let Some(offset) = bytes.get(start..start + MIN_TOKEN_LENGTH)?.iter().rposition(|byte| !is_member(*byte))
        {
            start += offset + 1;
        }
        let end = start + bytes[start..].iter().take_while(|byte| is_member(**byte)).count();
        Some(std::mem::replace(&mut start, end)..end)
    })
}

/// Splits `text` into runs of letters, and those at camelCase transitions.
fn split_words(text: &str) -> impl Iterator<Item = &str> {
    let ends = (1..=text.len()).filter(|index| text.is_char_boundary(*index) && is_word_boundary(text, *index));
    let words = ends.scan(0, |start, end| Some(&text[std::mem::replace(start, end)..end]));
    words.filter(|word| word.starts_with(|character: char| character.is_ascii_alphabetic()))
}

/// Whether `token` is an Itanium C++, Rust or Swift symbol.
fn is_mangled_symbol(token: &str) -> bool {
    token.starts_with('_') && token.trim_start_matches('_').starts_with(['Z', 'R'])
}

fn is_random(token: &str) -> bool {
    score_randomness(token.as_bytes()) > MIN_RANDOMNESS_SCORE
}

/// Approximates, in half bits, the log-likelihood ratio of "uniform random characters" to "an identifier".
fn score_randomness(token: &[u8]) -> i32 {
    let score_pair = |&[first, second]: &[u8; 2]| {
        let is_common = || {
            let successors = COMMON_SUCCESSORS[usize::from(first.to_ascii_lowercase() - b'a')];
            successors.as_bytes().contains(&second.to_ascii_lowercase())
        };
        match (first, second) {
            (b'a'..=b'z', b'A'..=b'Z') => 3,
            (b'A'..=b'Z', b'A'..=b'Z') => {
                if is_common() {
                    -3
                } else {
                    3
                }
            }
            (b'a'..=b'z' | b'A'..=b'Z', b'a'..=b'z') => {
                if is_common() {
                    -4
                } else {
                    5
                }
            }
            (b'0'..=b'9', b'0'..=b'9') => -2,
            (b'a'..=b'z' | b'A'..=b'Z', b'0'..=b'9') => 3,
            (b'0'..=b'9', b'a'..=b'z' | b'A'..=b'Z') => 2,
            (b'-' | b'_' | b'/', _) | (_, b'-' | b'_' | b'/') => -3,
            // `+` is rare outside base64.
            _ => 2,
        }
    };
    token.array_windows().map(score_pair).sum()
}
