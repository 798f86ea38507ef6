//! Finds the `NAME=value` arguments and the long options of a command.

use super::{Match, WordList, word_list};
use crate::model::{Kind, Scope};
use crate::text::flags::parse_option;
use crate::text::template::LineTemplate;

/// The prefixes with which shells and CI systems echo a command.
const PROMPTS: &[&str] = &["+ ", "++ ", "$ ", "> ", "Run ", "RUN ", "[command]"];
/// Programs whose arguments select revisions or files, and not the environment.
const IGNORED_PROGRAMS: &[&str] = &["git", "tar"];
/// Last words of names whose value is a credential, a message or specific to one run.
static IGNORED_NAME_WORDS: WordList = word_list!(
    "seed port id pid time date timestamp sha commit branch ref message header data user login label name tag since until"
);
/// First words of common options that take no value, so that the next word is an operand.
static SWITCH_WORDS: WordList = word_list!(
    "no enable disable with without skip ignore allow force update upgrade yes quiet silent verbose debug release recursive global save locked frozen offline batch rm all"
);

/// Whether `text` has an assignment or a long option, or is an echoed command.
pub fn may_have_argument(text: &[u8]) -> bool {
    let is_argument = |index: usize| match (text[index], index.checked_sub(1).map(|before| text[before])) {
        (b'=', before) => before.is_some_and(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit()),
        (_, Some(b' ' | b'\'' | b'"') | None) => {
            matches!(text[index + 1..], [b'-', b'a'..=b'z', ..] | [b'D' | b'O', ..] | [b's', b't', b'd', b'=', ..])
        }
        _ => false,
    };
    matches!(text, [b'+' | b'$', b' ', ..]) || memchr::memchr2_iter(b'=', b'-', text).any(is_argument)
}

/// Calls `add_match` for each argument of `text` that has a value, and for the list of argument names.
///
/// The template of an argument is that of the words before the first argument, which identify the command.
pub fn find_arguments(text: &str, add_match: &mut impl FnMut(Match)) {
    let command_line = PROMPTS.iter().find_map(|prompt| text.strip_prefix(prompt));
    // The quoted script of `sh -c` is split too.
    let split_script =
        |word: String| if word.contains(' ') && !is_argument(&word) { split_words(&word) } else { vec![word] };
    let words: Vec<String> = split_words(command_line.unwrap_or(text)).into_iter().flat_map(split_script).collect();
    let command_words = words.iter().skip_while(|word| is_argument(word)).take_while(|word| !is_argument(word));
    let command = command_words.map(String::as_str).collect::<Vec<_>>().join(" ");
    let program = command.split(' ').next().and_then(|path| path.rsplit(['/', '\\']).next()).unwrap_or_default();
    if IGNORED_PROGRAMS.contains(&program.trim_end_matches(".exe")) {
        return;
    }
    let template = LineTemplate::new(command.as_bytes());
    let mut names = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let Some((kind, name, value)) = parse_argument(word, words.get(index + 1)) else { continue };
        let last_word = name.rsplit(['-', '_', '.']).next().unwrap_or_default();
        if IGNORED_NAME_WORDS.contains(last_word) {
            continue;
        }
        if !value.is_empty() {
            add_match(Match { kind, scope: Scope::GLOBAL, name: &name, value: value.trim(), template });
        }
        names.push(name);
    }
    let is_command = command_line.is_some()
        || program.starts_with(char::is_lowercase) && names.iter().any(|name| name.starts_with('-'));
    if is_command && !program.is_empty() && !["export", "declare", "local", "echo"].contains(&program) {
        names.sort_unstable();
        names.dedup();
        add_match(Match { kind: Kind::Flag, scope: Scope::COMMAND, name: program, value: &names.join(" "), template });
    }
}

/// Splits `text` as a shell does, or at spaces if its quotes are unbalanced or it has Windows paths or a comment sign.
fn split_words(text: &str) -> Vec<String> {
    let words = (text.contains(['"', '\'']) && !text.contains(['\\', '#'])).then(|| shlex::split(text)).flatten();
    let unquote = |word: &str| if word.contains(['"', '\'']) { word.replace(['"', '\''], "") } else { word.to_owned() };
    words.unwrap_or_else(|| text.split_ascii_whitespace().map(unquote).collect())
}

fn is_argument(word: &str) -> bool {
    word.starts_with('-') || parse_assignment(word).is_some()
}

/// Parses `NAME=value`, where the name is uppercase.
fn parse_assignment(word: &str) -> Option<(&str, &str)> {
    let is_name_byte = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_';
    word.split_once('=').filter(|(name, _)| name.starts_with(char::is_alphabetic) && name.bytes().all(is_name_byte))
}

/// Parses an assignment, a long option, or a `-D`, `-O` or `-std` option, whose value may be `next_word`.
fn parse_argument(word: &str, next_word: Option<&String>) -> Option<(Kind, String, String)> {
    if let Some((name, value)) = parse_assignment(word) {
        return Some((Kind::Env, name.to_owned(), value.to_owned()));
    }
    let is_option = match word.as_bytes() {
        [b'-', b'-', b'a'..=b'z', _, ..] | [b'-', b'D', b'A'..=b'Z' | b'a'..=b'z' | b'_', ..] | [b'-', b'O', _] => true,
        _ => ["-std=", "-march=", "-mtune=", "-mcpu="].iter().any(|prefix| word.starts_with(prefix)),
    };
    if !is_option {
        return None;
    }
    let (name, value) = parse_option(word).pop()?;
    let first_word = word.strip_prefix("--").and_then(|name| name.split('-').next());
    let takes_next_word = !word.contains('=') && first_word.is_some_and(|word| !SWITCH_WORDS.contains(word));
    let is_plain_value = |word: &&String| {
        word.starts_with(char::is_alphanumeric)
            && word.chars().all(|character| character.is_alphanumeric() || "_-.,+/".contains(character))
    };
    let value = next_word.filter(|_| takes_next_word).filter(is_plain_value).cloned().unwrap_or(value);
    name.chars().all(|character| character.is_ascii_alphanumeric() || "-_.".contains(character)).then_some((
        Kind::Flag,
        name,
        value,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format_arguments(text: &str) -> String {
        let mut arguments = Vec::new();
        find_arguments(text, &mut |found| arguments.push(format!("{}[{}]", found.name, found.value)));
        arguments.join(" ")
    }

    #[test]
    fn assignments_and_options_are_found() {
        assert_eq!(format_arguments("+ make CFLAGS='-O2 -g' all"), "CFLAGS[-O2 -g] make[CFLAGS]");
        assert_eq!(
            format_arguments("cargo build --features a,b --locked"),
            "--features[a,b] cargo[--features --locked]"
        );
        assert_eq!(format_arguments("$ mvn -DskipTests=true"), "-DskipTests[true] mvn[-DskipTests]");
    }

    #[test]
    fn lowercase_assignments_and_per_run_options_are_ignored() {
        assert_eq!(format_arguments("level=info count=3"), "");
        assert_eq!(format_arguments("+ rspec --seed 4711"), "rspec[]");
    }
}
