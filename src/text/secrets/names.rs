//! Classifies the names of variables, options and keys.

use crate::text::literal_index::LiteralIndex;
use std::ops::Range;
use std::sync::LazyLock;

/// Substrings that mark a secret at any position in a name. `_` stands for any separator.
const SECRET_STEMS: &[&str] = &[
    "TOKEN",
    "SECRET",
    "PASSWORD",
    "PASSWD",
    "PASSPHRASE",
    "CREDENTIAL",
    "APIKEY",
    "ACCESSKEY",
    "PRIVATEKEY",
    "ACCOUNTKEY",
    "CONNECTIONSTRING",
    "CONNECTION_STRING",
    "AUTHORIZATION",
    "SONAR_LOGIN",
];
/// Words that mark a secret only as a whole word: not in `KEYBOARD`, `AUTHOR` or `PATH`.
const SECRET_WORDS: &[&str] = &[
    "KEY",
    "KEYS",
    "PASS",
    "PWD",
    "PW",
    "PSW",
    "PSK",
    "AUTH",
    "PAT",
    "JWT",
    "COOKIE",
    "DSN",
    "WEBHOOK",
    "CREDS",
    "BEARER",
    "SALT",
    "SIG",
    "SIGNATURE",
    "OTP",
    "BASE64",
    "B64",
    "P12",
    "PFX",
];
/// Prefixes that make `KEY` a secret in a compound without a separator, such as `GPGKEY` or `signingKey`.
const SECRET_KEY_PREFIXES: &[&str] = &[
    "SIGNING",
    "SIGN",
    "GPG",
    "PGP",
    "SSH",
    "DEPLOY",
    "LICENSE",
    "MASTER",
    "ENCRYPTION",
    "APP",
    "AUTH",
    "CLIENT",
    "SERVICE",
    "SUBSCRIPTION",
    "MEMORY",
    "SESSION",
    "SHARED",
    "ADMIN",
    "WRITE",
    "UPLOAD",
    "STORAGE",
    "PRIV",
    "NUGET",
];
/// Prefixes with which `PASS` or `PWD` is not a password, as in `BYPASS`, `GIT_ASKPASS` and `OLDPWD`.
const PUBLIC_PASS_PREFIXES: &[&str] =
    &["BY", "COM", "SUR", "ASK", "MULTI", "LOW", "HIGH", "BAND", "FIRST", "RENDER", "SHOULD", "MUST", "OLD", "X"];
/// Last words of names that describe a secret instead of holding it.
const METADATA_SUFFIXES: &[&str] = &[
    "FILE",
    "PATH",
    "DIR",
    "SOCK",
    "TYPE",
    "PARALLELISM",
    "VERSION",
    "USER",
    "USERNAME",
    "STDIN",
    "ERROR",
    "EXCEPTION",
    "HELPER",
    "COUNT",
    "LENGTH",
    "TOKENIZER",
    "TOKENIZERS",
];
/// The working directory, a runner's public identifier, Jenkins' marker for child processes, cache keys, and the pipe
/// of GNU Make.
pub const PUBLIC_NAMES: &[&str] =
    &["PWD", "CI_RUNNER_SHORT_TOKEN", "JENKINS_NODE_COOKIE", "restore-keys", "CACHE_KEY", "jobserver-auth"];
/// Bundler settings with `__` in their names. Any other such name is a host, and its value is the credentials.
const BUNDLER_SETTINGS: &[&str] = &["BUILD", "MIRROR", "LOCAL", "GEM", "PATH"];

/// Whether a variable, option or key called `name` holds a secret.
pub fn is_secret_name(name: &str) -> bool {
    let name = name.strip_prefix("-D").unwrap_or(name);
    let bundler_host = name.strip_prefix("BUNDLE_").and_then(|setting| setting.split_once("__"));
    bundler_host.is_some_and(|(first_word, _)| !BUNDLER_SETTINGS.contains(&first_word))
        || !find_secret_parts(name).is_empty()
            && !PUBLIC_NAMES.contains(&name.trim_start_matches('-'))
            && !METADATA_SUFFIXES.iter().any(|suffix| ends_with_word(name, suffix))
}

/// Whether `name` is more than one ambiguous word. `key` and `PASS` often precede a colon in prose and source code.
pub fn is_specific_name(name: &str) -> bool {
    !SECRET_WORDS.iter().any(|word| word.eq_ignore_ascii_case(name))
}

/// Whether the part that marks `name` as a secret is at its end: `api-token`, but not `token-url`.
pub fn ends_with_secret_part(name: &str) -> bool {
    find_secret_parts(name).iter().any(|part| part.end == name.len())
}

/// Returns the spans of the stems and words that mark `name` as a secret.
fn find_secret_parts(name: &str) -> Vec<Range<usize>> {
    /// A word is followed by `_`, as every separator and the end of a name are in `normalized`.
    static INDEX: LazyLock<LiteralIndex<{ 1 << 12 }>> = LazyLock::new(|| {
        let words = SECRET_WORDS.iter().map(|word| format!("{word}_"));
        (0..).zip(words.chain(SECRET_STEMS.iter().map(|stem| stem.to_string()))).collect()
    });
    let normalize = |byte: u8| if byte.is_ascii_alphanumeric() { byte.to_ascii_uppercase() } else { b'_' };
    let normalized: Vec<u8> = name.bytes().map(normalize).chain(*b"_").collect();
    let mut spans = Vec::new();
    INDEX.find_all(&normalized, |index, span| {
        let Some(&word) = SECRET_WORDS.get(usize::from(index)) else { return spans.push(span) };
        let prefix = &name[..span.start];
        let is_word_start = match word {
            _ if !prefix.ends_with(|character: char| character.is_ascii_alphanumeric()) => true,
            "KEY" => SECRET_KEY_PREFIXES.iter().any(|known| ends_with_ignore_case(prefix, known)),
            "PASS" | "PWD" => !PUBLIC_PASS_PREFIXES.iter().any(|known| ends_with_word(prefix, known)),
            "AUTH" | "CREDS" | "JWT" | "DSN" | "WEBHOOK" => is_word_boundary(name, span.start),
            _ => false,
        };
        spans.extend(is_word_start.then_some(span.start..span.end - 1));
    });
    spans
}

fn ends_with_ignore_case(text: &str, suffix: &str) -> bool {
    text.len() >= suffix.len() && text.as_bytes()[text.len() - suffix.len()..].eq_ignore_ascii_case(suffix.as_bytes())
}

fn ends_with_word(text: &str, word: &str) -> bool {
    ends_with_ignore_case(text, word) && is_word_boundary(text, text.len() - word.len())
}

/// Whether a word starts or ends at `index`: beside a character that is not a letter, or at a camelCase transition.
pub fn is_word_boundary(text: &str, index: usize) -> bool {
    match (text.as_bytes().get(index.wrapping_sub(1)), text.as_bytes().get(index)) {
        (Some(previous), Some(next)) if previous.is_ascii_alphabetic() && next.is_ascii_alphabetic() => {
            previous.is_ascii_lowercase() && next.is_ascii_uppercase()
        }
        _ => true,
    }
}
