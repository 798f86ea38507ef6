//! Finds versions on a line, and names each from the text before it.

use super::{Match, WordList, word_list};
use crate::model::{Kind, Scope};
use crate::text::byte_set::ByteSet;
use crate::text::literal_index::LiteralIndex;
use crate::text::template::LineTemplate;
use std::sync::LazyLock;

/// The number of words before a version that are searched for its name.
const MAX_NAME_DISTANCE: usize = 4;
/// Phrases of lines that advertise an update, or that name an output of the build.
static IGNORED_PHRASES: LazyLock<LiteralIndex<{ 1 << 10 }>> = LazyLock::new(|| {
    (0..)
        .zip([
            "available",
            "ew release",
            "ew version",
            "latest version",
            "ewer version",
            "npm notice",
            "Building jar",
            "Building war",
            "Building zip",
            "Building tar",
            "Wrote: ",
            "BUILT",
            "Built ",
        ])
        .collect()
});
/// The words that can follow the number within a version.
static VERSION_LABELS: WordList =
    word_list!("a b p r m rc cr ga ea sp dev pre post alpha beta final release snapshot nightly preview");
static UNITS: WordList = word_list!(
    "s ms us ns m h msec nsec usec sec secs second seconds min mins minute minutes hours b k kb mb gb kib mib gib g bytes \
    x ops ghz mhz"
);
/// Words that precede a version without naming it.
static FILLER_WORDS: WordList = word_list!(
    "v ver version versions release is to of at for from with as the a on and or now using use \
    found installed installing download downloads downloading downloaded tag tags refs archive jar pom info debug \
    current latest stable default"
);
/// Words that precede a measurement, a reference or a constraint.
static NON_VERSION_WORDS: WordList = word_list!(
    "in took after time elapsed duration total real user sys section since than before \
    least above below until http https seed line min max avg mean median score rate loss coverage"
);

/// Whether `text` has a dot between two digits.
pub fn may_have_version(text: &[u8]) -> bool {
    find_dots_between_digits(text).next().is_some()
}

fn find_dots_between_digits(text: &[u8]) -> impl Iterator<Item = usize> {
    let is_digit = move |index: usize| text.get(index).is_some_and(u8::is_ascii_digit);
    memchr::memchr_iter(b'.', text).filter(move |index| is_digit(index + 1) && is_digit(index.wrapping_sub(1)))
}

/// Calls `add_match` for each version in `text` that has a name and is not a part of `known_values`.
pub fn find_versions<'a>(
    text: &'a str,
    template: LineTemplate,
    known_values: &str,
    add_match: &mut impl FnMut(Match<'a>),
) {
    let (mut end, mut is_ignored) = (0, None);
    for dot_index in find_dots_between_digits(text.as_bytes()) {
        if dot_index < end {
            continue;
        }
        let start = end + text[end..dot_index].trim_end_matches(|last: char| last.is_ascii_digit()).len();
        if start == dot_index {
            continue;
        }
        end = find_number_end(text, start);
        let before = &text[..start];
        if !is_version(before, &text[start..end], &text[end..]) {
            continue;
        }
        end = find_suffix_end(text, end);
        let value = &text[start..end];
        if !known_values.contains(value)
            && !starts_with_commit_suffix(&text[end..])
            && let Some(name) = find_name(before).or_else(|| find_banner_name(before))
            && !*is_ignored.get_or_insert_with(|| has_ignored_phrase(text))
        {
            add_match(Match { kind: Kind::Package, scope: Scope::GLOBAL, name, value, template });
        }
    }
}

/// Whether `text` is the `-gHASH` of `git describe`, whose version is that of the project's own commit.
fn starts_with_commit_suffix(text: &str) -> bool {
    text.strip_prefix("-g").is_some_and(|hash| hash.bytes().take_while(u8::is_ascii_hexdigit).count() >= 7)
}

fn has_ignored_phrase(text: &str) -> bool {
    let mut is_found = false;
    IGNORED_PHRASES.find_all(text.as_bytes(), |_, _| is_found = true);
    is_found
}

/// Returns the end index of the dotted number that starts at `start`.
fn find_number_end(text: &str, start: usize) -> usize {
    let length = text[start..].bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b'.').count();
    start + text[start..start + length].trim_end_matches('.').len()
}

/// Returns the end index of the pre-release and revision labels that start at `start`, as in `rc1`, `-3` or `.Final`.
fn find_suffix_end(text: &str, start: usize) -> usize {
    let mut end = start;
    loop {
        let rest = &text[end..];
        let label = rest.strip_prefix(['-', '.', '+', '~', '_']).unwrap_or(rest);
        let has_separator = label.len() < rest.len();
        let label = take_word(label);
        let word = label.trim_end_matches(|character: char| character.is_ascii_digit());
        let is_label = !label.is_empty() && label.len() - word.len() <= 8 && VERSION_LABELS.contains(word)
            || word.is_empty() && (1..=4).contains(&label.len())
            || !has_separator && word.len() == 1;
        // In `libapt7.0_3.0.4`, the underscore separates the name from the version.
        if !is_label || rest.starts_with('_') && rest[1 + label.len()..].starts_with('.') {
            return end;
        }
        end += usize::from(has_separator) + label.len();
    }
}

/// Whether the dotted `number` between `before` and `after` is a version, and not a measurement, address or constraint.
fn is_version(before: &str, number: &str, after: &str) -> bool {
    let mut components = number.as_bytes().split(|byte| *byte == b'.');
    let has_version_shape = match std::array::from_fn::<_, 4, _>(|_| components.next().map(<[u8]>::len)) {
        [_, Some(0), ..] | [_, _, Some(0), _] => false,
        [Some(major_length), Some(minor_length), None, _] => {
            major_length <= 4 && has_version_marker(before, minor_length, after) && !starts_with_unit(after)
        }
        // `04.01.2027` and `04.01.27` are dates, unless they are joined to a name.
        [Some(2), Some(2), Some(year_length), None]
            if year_length == 4 || year_length == 2 && number[3..].starts_with('0') =>
        {
            before.ends_with(['-', '=', '@', 'v', '/', '_'])
        }
        [.., None] => true,
        _ => !is_ip_address(before, number, after),
    };
    let operator = || before.trim_end_matches([' ', 'v']);
    let is_constraint = || {
        operator().trim_end_matches('=').ends_with(['<', '~', '^', '!'])
            || operator().ends_with(">=")
            || operator().ends_with("~>")
    };
    has_version_shape && !is_constraint()
}

/// Whether `number` is an IPv4 address. An address rarely starts with one non-zero digit, and a version usually does.
fn is_ip_address(before: &str, number: &str, after: &str) -> bool {
    let starts_like_version = matches!(number.as_bytes(), [b'1'..=b'9', b'.', ..]);
    (!starts_like_version || after.starts_with(':') || before.ends_with("//"))
        && number.split('.').take(4).all(|component| component.parse::<u8>().is_ok())
}

fn starts_with_unit(text: &str) -> bool {
    let text = text.strip_prefix(' ').unwrap_or(text);
    text.starts_with('%') || UNITS.contains(take_word(text))
}

/// Returns the leading letters and digits of `text`.
fn take_word(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_alphanumeric).count()]
}

/// Whether the text around a two-component number marks it as a version, since most such numbers are measurements.
fn has_version_marker(before: &str, minor_length: usize, after: &str) -> bool {
    let ends_with_letter = |text: &str| text.ends_with(|last: char| last.is_ascii_alphabetic() || last == '+');
    let ends_with_name = |text: &str| ends_with_letter(text.trim_end_matches(|last: char| last.is_ascii_digit()));
    let label = before.trim_end_matches([' ', ':', '=', '"', '\'']);
    let is_short = minor_length <= 2;
    label.get(label.len().saturating_sub(7)..).is_some_and(|word| word.eq_ignore_ascii_case("version"))
        || before.ends_with("==")
        || before.ends_with("(= ")
        || before.strip_suffix(['-', '_', '/', '@']).is_some_and(ends_with_name)
        || before.ends_with(" (") && after.starts_with(['-', '+', '~'])
        || is_short
            && (ends_with_letter(before.strip_suffix(':').unwrap_or(before))
                || before.ends_with(" (") && after.starts_with(')'))
}

/// Returns the nearest word in `before` that is neither a filler word nor a number, if it can be a name.
fn find_name(before: &str) -> Option<&str> {
    const NAME_BYTES: ByteSet = ByteSet::alphanumeric("_-+./@");
    let words = NAME_BYTES.rsplit_runs(before).flat_map(split_path).map(trim_name);
    let mut words = words.filter(|word| !word.is_empty()).take(MAX_NAME_DISTANCE);
    let name = words.find(|word| !FILLER_WORDS.contains(word))?;
    ((name.len() > 1 || name == "R") && !NON_VERSION_WORDS.contains(name)).then_some(name)
}

/// Names a version that has only a label before it, as in `Version: 1.2`, after that label.
fn find_banner_name(before: &str) -> Option<&str> {
    let label = before.trim_matches(|character: char| !character.is_ascii_alphabetic());
    label.eq_ignore_ascii_case("version").then_some(label)
}

/// Iterates over the components of a path or URL in reverse. A name such as `vendor/package` is not split.
fn split_path(word: &str) -> impl Iterator<Item = &str> {
    let is_path = word.starts_with(['/', '.'])
        || word.ends_with(['-', '_'])
        || memchr::memchr_iter(b'/', word.as_bytes()).nth(1).is_some();
    word.rsplitn(if is_path { usize::MAX } else { 1 }, '/')
}

/// Removes the separator and `v` that join a name to its version, and any sequence number before the name.
fn trim_name(word: &str) -> &str {
    const SEPARATORS: [char; 5] = ['-', '_', '.', '/', '@'];
    let word = word.strip_suffix('v').filter(|name| name.ends_with(SEPARATORS)).unwrap_or(word);
    word.trim_end_matches(SEPARATORS).trim_start_matches(|first: char| !first.is_ascii_alphabetic() && first != '@')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format_versions(text: &str) -> String {
        let mut versions = Vec::new();
        find_versions(text, LineTemplate::default(), "", &mut |found| {
            versions.push(format!("{}={}", found.name, found.value))
        });
        versions.join(" ")
    }

    #[test]
    fn versions_are_named_from_the_preceding_word() {
        assert_eq!(format_versions("- Installing acme/console (v7.0.3): Extracting"), "acme/console=7.0.3");
        assert_eq!(format_versions("fmt/10.2.1: Already installed! (1 of 2)"), "fmt=10.2.1");
        assert_eq!(format_versions("-> installed lwt.5.7.0"), "lwt=5.7.0");
        assert_eq!(format_versions("quill version is 2.0.0-rc1, reed==1.4"), "quill=2.0.0-rc1 reed=1.4");
        assert_eq!(format_versions("GET https://example.org/files/quill-1.2.tar.gz"), "quill=1.2");
        assert_eq!(format_versions("org.example:core:jar:6.0.0.Final:compile"), "core=6.0.0.Final");
    }

    #[test]
    fn measurements_are_not_versions() {
        assert_eq!(format_versions("done in 1.25s, 3.4 MB at 12.5 kB/s, 85.3% of quill 0.52"), "");
        assert_eq!(format_versions("started 10:00:01.123 on 04.01.2027 from host 192.0.2.17"), "");
    }

    #[test]
    fn outputs_of_the_build_are_not_versions() {
        assert_eq!(format_versions("BUILT: lib/quill-v0.3.33.jar"), "");
        assert_eq!(format_versions("zip -r out/quill_1.2.0-80-gec421fe02.zip dist"), "");
    }

    #[test]
    fn constraints_and_notices_are_not_versions() {
        assert_eq!(format_versions("needs quill>=1.2.3, reed (~> 2.0.1)"), "");
        assert_eq!(format_versions("A new release of quill is available: 23.0.1 -> 24.0.1"), "");
    }
}
