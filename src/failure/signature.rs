//! Decides whether two errors are the same.

use crate::model::{ErrorCategory, Failure};
use crate::text::pattern::pattern;

/// Returns a string that is equal for two occurrences of the same error: the test's name and the normalized message.
pub fn compute_signature(failure: &Failure) -> String {
    let text = get_identifying_text(failure);
    let message = normalize_message(text);
    // Without a test's name, only the operands distinguish `assert 3 == 4` from `assert 200 == 404`.
    match (&failure.test, pattern!(r"\bassert (-?\d{1,4} \S+ -?\d{1,4})$").captures(text)) {
        (Some(test), _) => format!("{test}: {message}"),
        (None, Some(comparison)) => format!("{message} {}", &comparison[1]),
        (None, None) => message,
    }
}

/// Returns the text that distinguishes `failure` from other errors.
///
/// A wrapper such as "exit code 1" is the same for every failure, so the line before it is used instead.
pub fn get_identifying_text(failure: &Failure) -> &str {
    let previous_line = failure.context.iter().take_while(|line| line.location != failure.location).last();
    match previous_line {
        Some(line) if failure.problem == ErrorCategory::Wrapper => &line.text,
        _ => &failure.text,
    }
}

/// Removes from `text` what differs between two occurrences of an error: source locations, absolute directories,
/// numbers, versions, hashes and spacing. Relative paths and file names identify the error, and are kept.
pub fn normalize_message(text: &str) -> String {
    let line_count = if text.lines().next().is_some_and(|line| line.ends_with(':')) { 2 } else { 1 };
    let words = text.lines().take(line_count).flat_map(str::split_whitespace);
    let words = words.filter(|word| !is_source_location(word)).map(strip_absolute_directory);
    let message = words.collect::<Vec<_>>().join(" ").replace(['‘', '’', '`'], "'");
    let message = pattern!(r"\d+(?:[.:]\d+)+|\b(?:0x[0-9a-f]+|[0-9a-f]{7,}|tmp\w{6,})\b").replace_all(&message, "");
    message.split(' ').filter(|word| word.contains(char::is_alphabetic)).collect::<Vec<_>>().join(" ")
}

/// Whether `word` has the form `file.c:12`, `File.java:[12,3]`, `file.cs(12,3)` or `file.o:(.text+0x9)`.
fn is_source_location(word: &str) -> bool {
    pattern!(r"\.[A-Za-z]\w*(?::\[?\d|\(\d|:\(\.)").is_match(word)
}

/// Returns the last component of `word` if it is an absolute path or a URL, and otherwise `word`.
fn strip_absolute_directory(word: &str) -> &str {
    let path = word.trim_start_matches(|character: char| !character.is_alphanumeric() && !"/~.".contains(character));
    let is_absolute =
        path.starts_with(['/', '~']) || path.contains(":\\") || path.contains(":/") || path.contains("=/");
    if is_absolute { word.rsplit(['/', '\\']).next().unwrap_or(word) } else { word }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Location;

    #[test]
    fn missing_headers_are_distinguished() {
        assert_ne!(
            normalize_message("a.c:1:10: fatal error: openssl/ssl.h: No such file or directory"),
            normalize_message("b.c:9:10: fatal error: foo/foo.h: No such file or directory")
        );
    }

    #[test]
    fn locations_directories_and_versions_are_ignored() {
        assert_eq!(
            normalize_message("src/a.c:1:10: error: cannot open '/build/one/data.txt' with zlib 1.3"),
            normalize_message("../a.c:7:2: error:  cannot open ‘/work/two/data.txt’ with zlib 1.3.1")
        );
    }

    #[test]
    fn assertions_without_a_test_name_are_distinguished_by_their_operands() {
        let [first, second] = ["E   assert 3 == 4", "E   assert 200 == 404"]
            .map(|text| compute_signature(&Failure::new(Location::default(), text.into(), ErrorCategory::Test)));
        assert_ne!(first, second);
    }

    #[test]
    fn same_assertion_in_different_tests_is_distinguished() {
        let failure = Failure::new(Location::default(), "E   assert 1 == 2".into(), ErrorCategory::Test);
        let [first, second] = ["test_sum", "test_login"]
            .map(|test| compute_signature(&Failure { test: Some(test.into()), ..failure.clone() }));
        assert_ne!(first, second);
    }
}
