//! Line templates: hashes that identify a log line regardless of the values that differ between runs.

use super::byte_set::ByteSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// Only this many leading bytes of a line contribute to its template.
const MAX_TEMPLATE_BYTES: usize = 200;
/// Shorter words do not contribute, because many are units.
const MIN_WORD_LENGTH: usize = 3;

/// A stable hash of a line without its numbers, times, hashes, assigned values and temporary paths.
///
/// Templates are saved in manifests, so they must not reveal a secret. Words that contain a digit, and values after
/// `=`, a credential keyword or a URL scheme, do not contribute. Every other space-separated token contributes only
/// an 8-bit checksum, which one in 256 of all possible tokens matches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct LineTemplate(u32);

/// How a word affects the template.
enum WordClass {
    /// The word contributes.
    Literal,
    /// The word does not contribute: a month, a weekday or a unit.
    Variable,
    /// The rest of the token does not contribute.
    EndsToken,
    /// Neither the rest of the token nor the next token contributes.
    CredentialKeyword,
}

/// Packs the last eight letters of a lowercase `word` into an integer, as `LineTemplate::new` does.
const fn pack_word(word: &str) -> u64 {
    let (mut packed, mut index) = (0, 0);
    while index < word.len() {
        packed = packed << 8 | word.as_bytes()[index] as u64;
        index += 1;
    }
    packed
}

macro_rules! is_one_of {
    ($packed:expr, $($word:literal)+) => { $(($packed == const { pack_word($word) }))||+ };
}

fn classify_word(packed: u64, length: usize) -> WordClass {
    match length {
        3 if is_one_of!(packed, "jan" "feb" "mar" "apr" "may" "jun" "jul" "aug" "sep" "oct" "nov" "dec")
            || is_one_of!(packed, "mon" "tue" "wed" "thu" "fri" "sat" "sun" "sec" "min" "kib" "mib" "gib") =>
        {
            WordClass::Variable
        }
        3 | 4 if is_one_of!(packed, "tmp" "temp") => WordClass::EndsToken,
        5.. if is_one_of!(packed, "password" "passwd" "passphrase" "secret" "token" "bearer" "apikey") => {
            WordClass::CredentialKeyword
        }
        _ => WordClass::Literal,
    }
}

impl LineTemplate {
    /// Computes the template of `line`, which has no escape sequences or per-line prefix.
    pub fn new(line: &[u8]) -> Self {
        let mut checksums = [0; MAX_TEMPLATE_BYTES / 2];
        let mut checksum_count = 0;
        let mut skips_token = false;
        let mut rest = &line[..line.len().min(MAX_TEMPLATE_BYTES)];
        while !rest.is_empty() {
            let token = scan_token(rest);
            rest = rest.get(token.length + 1..).unwrap_or_default();
            if token.has_word && std::mem::replace(&mut skips_token, token.has_credential_keyword) {
                continue;
            }
            if token.hash != 0 {
                checksums[checksum_count] = token.hash.to_be_bytes()[0];
                checksum_count += 1;
            }
        }
        LineTemplate(xxh3_64(&checksums[..checksum_count]) as u32)
    }

    pub(crate) fn from_bits(bits: u32) -> Self {
        LineTemplate(bits)
    }

    pub(crate) fn to_bits(self) -> u32 {
        self.0
    }
}

#[derive(Default)]
struct Token {
    length: usize,
    /// Zero if no word contributes.
    hash: u64,
    has_word: bool,
    has_credential_keyword: bool,
}

/// Scans `text` up to its first space, tab or control character.
fn scan_token(text: &[u8]) -> Token {
    const WORD_BYTES: ByteSet = ByteSet::alphanumeric("");
    let mut token = Token::default();
    let mut rest = text;
    loop {
        let (word, mut packed, mut common_bits) = (rest, 0, u8::MAX);
        while let [byte, tail @ ..] = rest
            && WORD_BYTES.contains(*byte)
        {
            (packed, common_bits, rest) = (packed << 8 | u64::from(*byte), common_bits & byte, tail);
        }
        let length = word.len() - rest.len();
        token.has_word |= length > 0;
        // Bit 6 is set in every ASCII letter and in no digit. Bit 5 makes a letter lowercase.
        if length >= MIN_WORD_LENGTH && common_bits & 0x40 != 0 {
            let packed = packed | packed >> 1 & u64::from_ne_bytes([0x20; 8]);
            let class = classify_word(packed, length);
            if !matches!(class, WordClass::Variable) {
                let first_letter = u64::from(word[0] | 0x20);
                token.hash =
                    (token.hash.rotate_left(29) ^ packed ^ first_letter << 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            }
            if matches!(class, WordClass::EndsToken | WordClass::CredentialKeyword) {
                token.has_credential_keyword = matches!(class, WordClass::CredentialKeyword);
                break;
            }
        }
        match rest {
            [] | [..=b' ' | b'=', ..] | [b':', b'/', b'/', ..] => break,
            [_, tail @ ..] => rest = tail,
        }
    }
    token.length = text.len() - rest.len() + rest.iter().take_while(|byte| **byte > b' ').count();
    token
}

#[cfg(test)]
mod tests {
    use super::*;

    fn have_same_template(first: &str, second: &str) -> bool {
        LineTemplate::new(first.as_bytes()) == LineTemplate::new(second.as_bytes())
    }

    #[test]
    fn per_run_values_do_not_contribute() {
        assert!(have_same_template("Fetched 12 kB in 3s (4 kB/s)", "Fetched 1.5 MiB in 1min 2s (900 B/s)"));
        assert!(have_same_template("Started Mon Jan  4 10:00:01 2027", "Started Tue Feb 16 09:12:44 2027"));
        assert!(have_same_template("HEAD is now at 3f2a9c1", "HEAD is now at 77b0e4d"));
        assert!(have_same_template("Created /tmp/pip-qwerty/a.py", "Created /tmp/pip-asdfgh/a.py"));
        assert!(have_same_template("using quill 1.2.3", "using  quill 2.0.0-rc1"));
    }

    #[test]
    fn words_contribute() {
        assert!(!have_same_template("tests/a.py::test_sum PASSED", "tests/a.py::test_sum FAILED"));
        assert!(!have_same_template("No module named 'quill'", "No module named 'vellum'"));
        assert!(!have_same_template("build failed", "failed build"));
    }

    #[test]
    fn credentials_do_not_contribute() {
        assert!(have_same_template("export ANY=swordfish", "export ANY=hunter"));
        assert!(have_same_template("login --password swordfish now", "login --password hunter now"));
        assert!(have_same_template("DB_PASSWORD : swordfish", "DB_PASSWORD : hunter"));
        assert!(have_same_template("get https://me:swordfish@example.org", "get https://me:hunter@example.org"));
    }

    /// Saved manifests contain templates, so a different hash requires a new `manifest_version`.
    #[test]
    fn hash_is_stable() {
        assert_eq!(LineTemplate::new(b"Compiling quill v1.2.3").to_bits(), 1_891_665_050);
    }
}
