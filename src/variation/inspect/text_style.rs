//! Recognizes text that contains no value of a variation, but shows the effect of a shell or a locale.

use super::{MatchStrength, Trace, in_both_orders};
use crate::model::Pair;
use crate::text::pattern::pattern;
use crate::variation::Variation::{Locale, Shell};
use crate::variation::VariationTable;
use foldhash::HashSet;

/// Frequent words of French, German, Spanish, Italian, Dutch and Estonian that are not English words.
const FOREIGN_WORDS: &str = "le la les des du une est pas pour dans avec sur ou et aucun fichier utilisation afficher \
    der das und nicht ein eine ist mit oder datei aufruf el los una para por il di che uso het een niet voor ja ei kui kasutamine";

pub fn explain_shell_style(table: &VariationTable, texts: Pair<&str>) -> Option<Trace> {
    check_against_logs(table, find_shell_syntax(texts)?)
}

pub fn explain_locale_style(table: &VariationTable, texts: Pair<&str>) -> Option<Trace> {
    check_against_logs(table, find_language_difference(texts)?)
}

/// Drops `trace` if the logs show that its variation was the same, and weakens it if they do not show it.
fn check_against_logs(table: &VariationTable, mut trace: Trace) -> Option<Trace> {
    if !table.is_varied(trace.cause.0) {
        trace.strength =
            if trace.strength == MatchStrength::Exact { MatchStrength::Likely } else { MatchStrength::Hint };
    }
    table.may_have_varied(trace.cause.0).then_some(trace)
}

fn find_shell_syntax(texts: Pair<&str>) -> Option<Trace> {
    let echo_syntax = pattern!(r"(?m)(^|[\s\x22'=])-[neE]{1,2}(?: |$)|\\(?:[abcefnrtv]|0[0-7]{0,3}|x1[bB])|\$'");
    let is_echo_difference = || {
        let stripped =
            texts.map(|text| pattern!(r"\^\[|[\x00-\x20\\$']").replace_all(&echo_syntax.replace_all(text, "$1"), ""));
        stripped.good == stripped.bad
    };
    let braces = pattern!(r"\{(\w[\w.-]*)(?:,[\w.,-]*?|\.\.)(\w+)\}");
    let is_expanded = |texts: Pair<&str>| {
        braces.captures(texts.good).is_some_and(|list| {
            texts.good.matches('{').count() > texts.bad.matches('{').count()
                && texts.bad.contains(&list[1])
                && texts.bad.contains(&list[2])
        })
    };
    let syntax =
        texts.map(|text| echo_syntax.captures_iter(text).map(|captures| captures.get(0).trim()).collect::<Vec<_>>());
    let description = if syntax.good != syntax.bad && is_echo_difference() {
        "has `echo` escapes or options that one shell interprets and the other prints"
    } else if in_both_orders(texts).into_iter().any(is_expanded) {
        "has braces that bash expands and a POSIX shell does not"
    } else if texts.good.contains(")-release") != texts.bad.contains(")-release") {
        "contains bash's version in one build only"
    } else {
        return None;
    };
    Some(Trace::new(Shell, MatchStrength::Exact, description))
}

fn find_language_difference(texts: Pair<&str>) -> Option<Trace> {
    let alphanumerics = texts.map(|text| text.bytes().filter(u8::is_ascii_alphanumeric));
    if alphanumerics.good.eq(alphanumerics.bad) {
        let without_separators = texts.map(|text| pattern!(r"(\d)[,.'](\d)").replace_all(text, "$1$2"));
        let has_other_separators = texts.good != texts.bad && without_separators.good == without_separators.bad;
        let is_typographic = texts.good.is_ascii() != texts.bad.is_ascii() || has_other_separators;
        return is_typographic.then(|| {
            Trace::new(Locale, MatchStrength::Likely, "has the quotes, letters or decimal separators of two locales")
        });
    }
    let words = texts.map(|text| {
        let words = text.split(|character: char| !character.is_alphanumeric());
        words
            .filter(|word| word.len() > 1 && word.chars().all(char::is_alphabetic))
            .map(str::to_lowercase)
            .collect::<HashSet<_>>()
    });
    let [good, bad] = in_both_orders(words.as_ref()).map(|words| words.good.difference(words.bad).collect::<Vec<_>>());
    let is_foreign = |word: &&&String| {
        !word.is_ascii() || word.len() <= 11 && FOREIGN_WORDS.split(' ').any(|foreign| foreign == **word)
    };
    let counts = [&good, &bad].map(|words| words.iter().filter(is_foreign).count());
    let (min_count, max_count) = (counts[0].min(counts[1]), counts[0].max(counts[1]));
    // A long list of identifiers contains a few short foreign words by chance.
    let is_prose = !good.is_empty() && !bad.is_empty() && max_count * 12 >= good.len().max(bad.len());
    let strength = match max_count {
        3.. if is_prose && max_count > 3 * min_count => MatchStrength::Exact,
        1.. if is_prose && min_count == 0 => MatchStrength::Likely,
        _ => return None,
    };
    Some(Trace::new(Locale, strength, "has text in two languages"))
}
