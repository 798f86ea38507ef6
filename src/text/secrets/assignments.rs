//! Finds values that are assigned to a secret's name. Every result is a slice of the searched text.

use super::names::{ends_with_secret_part, is_specific_name};
use crate::text::byte_set::ByteSet;

const NAME_BYTES: ByteSet = ByteSet::alphanumeric("_-.");
/// In an argument list such as `['--token', 'x']`, each word is quoted.
const LIST_PUNCTUATION: ByteSet = ByteSet::new("[\"',");
/// Words after which `NAME VALUE` is an assignment, as in `aws configure set NAME VALUE`.
const SETTER_WORDS: &[&str] = &["set", "setx", "setenv", "config", "--global", "--local", "ENV"];
/// Prefixes of options that take no value.
const SWITCH_PREFIXES: &[&str] = &["no-", "enable-", "disable-", "with-", "without-", "skip-", "use-", "ask-"];
/// Words that follow an option in a sentence, as in `--token must be set`.
const PROSE_WORDS: &[&str] =
    &["and", "argument", "flag", "for", "must", "not", "option", "requires", "the", "was", "with", "without"];
/// An unquoted value after `name: ` in the middle of a line is prose if it is shorter than this.
const MIN_INLINE_VALUE_LENGTH: usize = 6;

/// Finds the values of `name=value`, `name: value` and `name => value` in a command, URL or data structure.
pub fn find_assigned_values(text: &str, is_secret_name: impl Fn(&str) -> bool) -> impl Iterator<Item = &str> {
    // Separators inside a value are skipped, or `TOKEN=TOKEN=...` would take quadratic time.
    let mut resume_index = 0;
    memchr::memchr2_iter(b'=', b':', text.as_bytes()).filter_map(move |index| {
        let value = (index >= resume_index).then(|| parse_assignment(text, index, &is_secret_name))??;
        resume_index = index + value.len();
        Some(value)
    })
}

/// Finds the values of `--name value`, and of `name value` after a word in `SETTER_WORDS`.
pub fn find_argument_values(text: &str, is_secret_name: impl Fn(&str) -> bool) -> impl Iterator<Item = &str> {
    let (mut word_start, mut previous_word) = (0, "");
    memchr::memchr_iter(b' ', text.as_bytes()).filter_map(move |index| {
        let word = &text[std::mem::replace(&mut word_start, index + 1)..index];
        let follows_setter = SETTER_WORDS.contains(&std::mem::replace(&mut previous_word, word));
        let word = LIST_PUNCTUATION.trim(word);
        let name = word.trim_start_matches('-');
        let is_option = name.len() < word.len()
            && name.bytes().all(|byte| NAME_BYTES.contains(byte))
            && !SWITCH_PREFIXES.iter().any(|prefix| name.starts_with(prefix));
        if !(is_option || follows_setter) || !is_secret_name(name) || is_option && !ends_with_secret_part(name) {
            return None;
        }
        let rest = &text[index + 1..];
        let is_value = |value: &&str| {
            value.len() > 2
                && !PROSE_WORDS.contains(value)
                && !value.starts_with(['-', '<', '='])
                && !is_file_path(value)
        };
        parse_quoted(rest).or_else(|| rest.split(' ').next().filter(is_value))
    })
}

/// Returns the value if the separator at `index` follows a secret's name.
fn parse_assignment(text: &str, index: usize, is_secret_name: impl Fn(&str) -> bool) -> Option<&str> {
    let (left, right) = (&text[..index], &text[index + 1..]);
    let is_equals = text.as_bytes()[index] == b'=';
    // CMake writes `-DNAME:STRING=value`.
    let left = [":STRING", ":INTERNAL"].iter().find_map(|suffix| left.strip_suffix(suffix)).unwrap_or(left);
    let unpadded = left.trim_end_matches(' ');
    let unquoted = unpadded.trim_end_matches([']', '"', '\'', '\\']);
    let (prefix, name) = NAME_BYTES.split_end(unquoted);
    if right.starts_with(['=', ':']) || !is_secret_name(name) {
        return None;
    }
    if is_equals && unquoted.len() == left.len() && !right.starts_with('>') {
        return parse_shell_value(prefix, name, right);
    }
    let is_quoted_name = unquoted.len() < unpadded.len();
    let value = right.trim_start_matches('>').trim_start();
    let is_line_start = prefix.trim_start_matches(['-', ' ']).is_empty();
    let is_key = is_specific_name(name) && (is_line_start || ends_with_secret_part(name));
    if let Some(quoted) = parse_quoted(value) {
        // `Unexpected token: 'x'` is prose.
        return (is_quoted_name || is_key && (is_line_start || is_equals || quoted.len() >= MIN_INLINE_VALUE_LENGTH))
            .then_some(quoted);
    }
    if !is_key || value.len() == right.len() {
        return None;
    }
    // In a dump of environment variables, the value extends to the end of the line.
    if is_line_start && !is_equals && name.contains('_') && !name.contains(char::is_lowercase) {
        return Some(value);
    }
    let word = value.split(' ').next()?;
    let is_generated = word.len() >= MIN_INLINE_VALUE_LENGTH
        && word.contains(char::is_numeric)
        && word.contains(char::is_alphabetic)
        && !word.trim_start_matches(|character: char| character == 'v' || character.is_numeric()).starts_with('.')
        && !is_file_path(word);
    (!word.contains(['(', '[']) && (is_generated || is_line_start && word == value))
        .then(|| word.trim_end_matches([',', ';']))
}

/// Parses the text `right` of `name=`. `prefix` is the text before `name`.
fn parse_shell_value<'t>(prefix: &str, name: &str, right: &'t str) -> Option<&'t str> {
    let is_query_parameter = prefix.ends_with(['?', '&']);
    match parse_quoted(right) {
        Some(quoted) => Some(quoted),
        // `key=len` in a traceback is a keyword argument.
        None if name == "key" && !is_query_parameter || right.starts_with("self.") => None,
        None if is_query_parameter => right.split([' ', '&', '"', '\'']).next(),
        // A shell traces a word that contains spaces as `'NAME=a b'`.
        None if prefix.ends_with(['"', '\'']) => right.split(&prefix[prefix.len() - 1..]).next(),
        None => right.split([' ', '\t']).next().map(|word| word.trim_end_matches([';', ',', '"', '\''])),
    }
}

/// Returns the contents of the string literal that starts `text`: `"x"`, `'x'`, `$'x'`, `b'x'` or `\"x\"`.
fn parse_quoted(text: &str) -> Option<&str> {
    let literal = text.strip_prefix(['$', '\\', 'b']).unwrap_or(text);
    let quote = literal.chars().next().filter(|first| matches!(first, '"' | '\''))?;
    let body = &literal[1..];
    let is_escaped = |index: &usize| body[..*index].ends_with('\\');
    let mut quote_indexes = body.match_indices(quote).map(|(index, _)| index);
    let end = if text.starts_with('\\') {
        quote_indexes.find(is_escaped).map(|index| index - 1)
    } else {
        quote_indexes.find(|index| !is_escaped(index))
    };
    Some(&body[..end.unwrap_or(body.len())])
}

fn is_file_path(value: &str) -> bool {
    value.starts_with(['/', '.', '~']) && value.contains('/') && !value.contains(char::is_uppercase)
}
