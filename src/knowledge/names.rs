//! Finds known names in a line, regardless of case and of the separators between their parts.

use std::ops::Range;

/// The maximum number of parts in a name that is looked up.
const MAX_NAME_PARTS: usize = 5;

/// The syntactic context of a name, from the most to the least reliable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TokenContext {
    /// Quoted, imported, or before `::`.
    Explicit,
    /// Before a `.` or `/`, like a module or an object.
    Qualifier,
    /// The start of an identifier: `gpiod_open`, `xmlChar`.
    Prefix,
    Word,
    /// Inside an identifier: `test_markdown`.
    Inner,
}

pub struct NameMatch<'t, T> {
    pub key: String,
    pub value: T,
    pub context: TokenContext,
    /// The whole identifier that contains the name.
    pub identifier: &'t str,
}

/// Returns the lookup key: lower-case parts joined by `-`, for names such as `@babel/core`, `Foo_Bar` and `Foo::Bar`.
pub fn normalize_name(name: &str) -> String {
    let mut key = String::with_capacity(name.len() + 1);
    split_parts(name).for_each(|part| key.extend([&name[part], "-"]));
    key.pop();
    key.make_ascii_lowercase();
    key
}

fn split_parts(text: &str) -> impl Iterator<Item = Range<usize>> {
    let words = text
        .split(|character: char| !character.is_ascii_alphanumeric() && character != '+')
        .filter(|word| !word.is_empty());
    words.map(|word| {
        word.as_ptr().addr() - text.as_ptr().addr()..word.as_ptr().addr() - text.as_ptr().addr() + word.len()
    })
}

/// Returns each name in `text` that `look_up` knows. Of several that start at the same offset, the longest wins.
pub fn find_names<'t, T>(text: &'t str, look_up: impl Fn(&str) -> Option<T>) -> Vec<NameMatch<'t, T>> {
    let parts: Vec<Range<usize>> = split_parts(text).collect();
    let lower = text.to_ascii_lowercase();
    let is_joined = |index: usize| {
        index > 0 && matches!(&text[parts[index - 1].end..parts[index].start], "_" | "-" | "." | "/" | "::")
    };
    let (mut found, mut index, mut key) = (Vec::new(), 0, String::new());
    while index < parts.len() {
        let joined = 1 + (index + 1..parts.len()).take(MAX_NAME_PARTS - 1).take_while(|next| is_joined(*next)).count();
        key.clear();
        parts[index..index + joined].iter().for_each(|part| key.extend([&lower[part.clone()], "-"]));
        let ends = key.rmatch_indices('-').map(|(end, _)| end).zip((1..=joined).rev());
        let whole = ends
            .filter_map(|(end, count)| Some((&key[..end], look_up(&key[..end])?, count, parts[index + count - 1].end)))
            .next();
        let Range { start, end } = parts[index];
        let stem = || {
            list_stems(&text[start..end]).find_map(|(stem, stop)| {
                Some((&lower[start..][stem.clone()], look_up(&lower[start..][stem])?, 1, start + stop))
            })
        };
        let Some((name, value, count, end)) = whole.or_else(stem) else {
            index += 1;
            continue;
        };
        let is_part = |character: char| character.is_ascii_alphanumeric() || character == '_';
        let identifier = &text
            [text[..start].trim_end_matches(is_part).len()..text.len() - text[end..].trim_start_matches(is_part).len()];
        found.push(NameMatch {
            key: name.to_owned(),
            value,
            context: classify_context(&text[..start], &text[end..]),
            identifier,
        });
        index += count;
    }
    found
}

/// Returns the range of each stem of `word` and the end offset of its match: `xml` for `libxml2` and `xmlChar`.
fn list_stems(word: &str) -> impl Iterator<Item = (Range<usize>, usize)> {
    let start = if word.len() > 3 && word.starts_with("lib") { 3 } else { 0 };
    let end_without_digits = word.trim_end_matches(|character: char| character.is_ascii_digit()).len().max(start);
    let bytes = word.as_bytes();
    let starts_camel_case_part = move |at: &usize| {
        bytes[*at].is_ascii_uppercase()
            && (!bytes[at - 1].is_ascii_uppercase() || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase))
    };
    let camel_case_prefixes = (2..word.len()).rev().filter(starts_camel_case_part).map(|at| (0..at, at));
    let whole =
        [start..word.len(), start..end_without_digits].into_iter().filter(move |stem| *stem != (0..bytes.len()));
    whole.map(|stem| (stem, bytes.len())).chain(camel_case_prefixes)
}

fn classify_context(before: &str, after: &str) -> TokenContext {
    let is_quote = |character: char| matches!(character, '\'' | '"' | '`');
    let follows_name = |separators: &[char]| {
        before.strip_suffix(separators).is_some_and(|before| {
            before.ends_with(|character: char| character.is_ascii_alphanumeric() || character == ')')
        })
    };
    let is_imported = ["import ", "from ", "use ", "require("].iter().any(|keyword| {
        before
            .trim_end_matches(is_quote)
            .strip_suffix(keyword)
            .is_some_and(|start| start.is_empty() || start.ends_with("= "))
    });
    let precedes_name = |separators: &[char]| {
        after
            .strip_prefix(separators)
            .is_some_and(|rest| rest.starts_with(|character: char| character.is_ascii_alphabetic() || character == '_'))
    };
    let is_java_package = ["org.", "com.", "io.", "net.", "org.apache.", "com.google."].iter().any(|domain| {
        before.strip_suffix(domain).is_some_and(|start| start.is_empty() || start.ends_with([' ', '\'']))
    });
    if is_java_package {
        TokenContext::Qualifier
    } else if follows_name(&['_', '-', '.', '/']) || before.ends_with("::") {
        TokenContext::Inner
    } else if after.starts_with("::") || is_imported || before.ends_with(is_quote) && after.starts_with(is_quote) {
        TokenContext::Explicit
    } else if precedes_name(&['.', '/']) {
        TokenContext::Qualifier
    } else if after.starts_with(|character: char| character.is_ascii_alphabetic() || character == '_')
        || precedes_name(&['-'])
    {
        TokenContext::Prefix
    } else {
        TokenContext::Word
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_found_regardless_of_case_and_separators() {
        let known = ["xml", "ruamel-yaml", "yaml", "fmt", "markdown", "av"];
        let find = |text| {
            find_names(text, |key| known.contains(&key).then_some(()))
                .into_iter()
                .map(|found| (found.key, found.context))
                .collect::<Vec<_>>()
        };
        assert_eq!(
            find("const xmlChar *a; libxml2 is old"),
            [("xml".into(), TokenContext::Prefix), ("xml".into(), TokenContext::Word)]
        );
        assert_eq!(
            find("ruamel.yaml.main fmt::print"),
            [("ruamel-yaml".into(), TokenContext::Qualifier), ("fmt".into(), TokenContext::Explicit)]
        );
        assert_eq!(
            find("test_markdown AVFrame average"),
            [("markdown".into(), TokenContext::Inner), ("av".into(), TokenContext::Prefix)]
        );
    }
}
