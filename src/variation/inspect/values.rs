//! Finds the values that the logs show in the text of artifacts: paths, names, versions and variables.

use super::{Cause, MatchStrength, Trace, in_both_orders, remove_spans};
use crate::diff::{find_varying_roots, normalize_architecture};
use crate::ecosystem::get_upstream_version;
use crate::limits;
use crate::model::{Change, Kind, Pair};
use crate::text::MASK;
use crate::variation::Variation::{self, *};
use crate::variation::VariationTable;
use crate::variation::clock::format_utc_offset;
use crate::variation::kind::MARKERS;
use aho_corasick::AhoCorasick;
use indexmap::IndexSet;
use std::ops::Range;

/// The maximum number of value pairs to search for, and of occurrences per text.
const MAX_VALUE_PAIRS: usize = 4_000;
/// The minimum length of a value that only one build has. Shorter ones occur by chance.
const MIN_DISTINCTIVE_LENGTH: usize = 8;

/// The two strings that appear in the same position of the artifacts if a cause leaked.
struct ValuePair {
    cause: Cause,
    /// The name of the variation or change.
    title: String,
    /// Indexes into `ValueMatcher::needles`.
    values: Pair<Option<usize>>,
    length: usize,
}

pub struct ValueMatcher {
    needles: IndexSet<String>,
    /// Longest first, so that a home directory takes precedence over the user name in it.
    pairs: Vec<ValuePair>,
    /// For each needle, the indexes of the pairs that contain it.
    pairs_by_needle: Vec<Vec<usize>>,
    searcher: AhoCorasick,
    /// Values so short that they count only where nothing else in a line differs.
    short: Vec<(Cause, String, Pair<String>)>,
}

#[derive(Default)]
struct ValueCollector {
    needles: IndexSet<String>,
    long: Vec<ValuePair>,
    short: Vec<(Cause, String, Pair<String>)>,
}

impl ValueCollector {
    fn add(&mut self, cause: Cause, title: &str, values: Pair<Option<&str>>) {
        let is_usable = |value: &&str| !value.is_empty() && !value.contains(MASK) && value.len() <= 4096;
        let values = values.map(|value| value.filter(is_usable));
        if values.good == values.bad || self.long.len() + self.short.len() >= MAX_VALUE_PAIRS {
            return;
        }
        let is_short = |value: &str| {
            let is_number = value.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
            value.len() < if is_number { 6 } else { 3 }
        };
        let length = values.into_array().into_iter().flatten().map(str::len).max().unwrap_or(0);
        match values.transpose() {
            Some(both) if both.into_array().into_iter().all(is_short) => {
                self.short.push((cause, title.to_owned(), both.map(String::from)))
            }
            None if length < MIN_DISTINCTIVE_LENGTH => {}
            _ => {
                let values = values.map(|value| Some(self.needles.insert_full(value?.to_owned()).0));
                self.long.push(ValuePair { cause, title: title.to_owned(), values, length });
            }
        }
    }

    fn add_variation(&mut self, variation: Variation, table: &VariationTable) {
        let logged = table.get_logged_values(variation);
        let mut add = |values: Pair<Option<&str>>| self.add((variation, None), variation.title(), values);
        let mut add_part = |part: fn(&str) -> Option<&str>| {
            if let Some(parts) = logged.map(|value| part(value?)).transpose() {
                add(parts.map(Some));
            }
        };
        match variation {
            Hostname => add_part(|name| name.split('.').next()),
            Kernel => add_part(|release| release.split('-').next()),
            Shell => add_part(|shell| shell.rsplit('/').next()),
            Timezone => add_part(|zone| zone.rsplit("zoneinfo/").next()),
            Umask => add_part(|mask| mask.get(1..)),
            Arch => add_part(|arch| Some(normalize_architecture(arch))),
            BuildPath => add_part(|path| path.trim_end_matches('/').rsplit('/').next()),
            _ => {}
        }
        match variation {
            Date | MergedUsr | LinkOrder => {}
            // One value of these variations alone is a common word.
            Shell | Arch | Locale | Timezone if logged.transpose().is_none() => {}
            _ => add(logged),
        }
        // configure looks for bash only where /bin/sh is another shell.
        if variation == Shell && table.is_varied(Shell) {
            add(Pair::new(Some("/bin/bash"), Some("/bin/sh")));
        }
        if variation == BuildPath
            && let Some(paths) = logged.transpose()
        {
            let roots = find_varying_roots(paths);
            add(roots.map(Some));
            // Code generators derive symbol names from paths.
            add(roots
                .map(|root| root.replace(|character: char| !character.is_ascii_alphanumeric(), "_"))
                .as_ref()
                .map(|name| Some(name.as_str())));
        }
        if variation == Timezone
            && let Some(offsets) = table.clocks.as_ref().map(|clock| clock.get_offset()).transpose()
        {
            let short = offsets.map(format_utc_offset);
            let long =
                short.as_ref().map(|short| if short.contains(':') { short.clone() } else { format!("{short}:00") });
            for needle in [long.as_ref().map(|long| long.replace(':', "")), long, short] {
                add(needle.as_ref().map(|offset| Some(offset.as_str())));
            }
        }
    }

    fn add_change(&mut self, cause: Cause, change: &Change) {
        let mut add = |values: Pair<Option<&str>>| self.add(cause, &change.name, values);
        let values = change.values();
        match (change.kind, cause.0) {
            // A macro's value comes from another variation, such as the date.
            (Kind::Flag, _) if change.name.starts_with("-D") => {}
            (Kind::Flag, _) => {
                let separator = if change.name.len() == 2 { "" } else { "=" };
                let formatted = values.map(|value| Some(format!("{}{separator}{}", change.name, value?)));
                add(formatted.as_ref().map(|flag| Some(flag.as_ref()?.trim_end_matches('='))));
            }
            (Kind::Tool | Kind::Package, _) if values.transpose().is_some() => {
                add(values);
                add(values.map(|version| Some(get_upstream_version(version?, change.ecosystem))));
            }
            (Kind::Env, Locale) => {
                add(values);
                for separators in [&['.', ':'][..], &['.', ':', '_']] {
                    add(values.map(|locale| locale?.split(separators).next()));
                }
            }
            (Kind::Env, Path) => {
                add(values);
                for paths in in_both_orders(values.map(Option::unwrap_or_default)) {
                    let added = paths
                        .bad
                        .split(':')
                        .take(100)
                        .filter(|directory| !paths.good.split(':').any(|old| old == *directory));
                    added.for_each(|directory| add(Pair::new(None, Some(directory))));
                }
            }
            (Kind::Env, _) => {
                add(values);
                // An environment dump includes the name, which makes a short value distinctive.
                let assigned = values.map(|value| Some(format!("{}={}", change.name, value?)));
                if values.transpose().is_none() {
                    add(assigned.as_ref().map(Option::as_deref));
                }
            }
            _ => {}
        }
    }
}

impl ValueMatcher {
    pub fn new(table: &VariationTable) -> Self {
        let mut collector = ValueCollector::default();
        for variation in
            Variation::iter().filter(|variation| !variation.is_change_set() && table.may_have_varied(*variation))
        {
            collector.add_variation(variation, table);
        }
        for (index, (variation, change)) in table.changes.iter().enumerate() {
            collector.add_change((*variation, variation.is_change_set().then_some(index)), change);
        }
        for &(variation, good, bad) in MARKERS {
            collector.add((variation, None), variation.title(), Pair::new(good, Some(bad)));
        }
        let ValueCollector { needles, long: mut pairs, short } = collector;
        pairs.sort_by_key(|pair| (pair.values.transpose().is_none(), std::cmp::Reverse(pair.length)));
        let mut pairs_by_needle = vec![Vec::new(); needles.len()];
        for (index, pair) in pairs.iter().enumerate() {
            pair.values.into_array().into_iter().flatten().for_each(|needle| pairs_by_needle[needle].push(index));
        }
        let searcher = AhoCorasick::builder()
            .ascii_case_insensitive(true)
            .build(&needles)
            .expect("MAX_VALUE_PAIRS is far below the automaton's capacity");
        ValueMatcher { needles, pairs, pairs_by_needle, searcher, short }
    }

    /// Removes from `texts` the pairs of values of which each side has its own.
    pub fn remove_values(&self, texts: &mut Pair<String>, traces: &mut Vec<Trace>) {
        let mut hits = texts.as_ref().map(|text| self.find_hits(text));
        let needles = hits.good.iter().chain(&hits.bad).map(|(needle, _)| *needle);
        let needles: std::collections::BTreeSet<usize> = needles.collect();
        let pairs: std::collections::BTreeSet<usize> =
            needles.into_iter().flat_map(|needle| &self.pairs_by_needle[needle]).copied().collect();
        let mut explained: Pair<Vec<Range<usize>>> = Pair::default();
        for pair in pairs.into_iter().map(|pair| &self.pairs[pair]) {
            let count = |hits: &Hits, value: Option<usize>| hits.iter().filter(|hit| Some(hit.0) == value).count();
            let distinguishes_sides = |values: &Pair<Option<usize>>| {
                let own = Pair::new(count(&hits.good, values.good), count(&hits.bad, values.bad));
                let is_present = (own.good > 0 || values.good.is_none()) && (own.bad > 0 || values.bad.is_none());
                is_present && (own.good > count(&hits.bad, values.good) || own.bad > count(&hits.good, values.bad))
            };
            let get_spans = |hits: &Hits, value| {
                hits.iter().filter(|hit| Some(hit.0) == value).map(|hit| hit.1.clone()).collect::<Vec<_>>()
            };
            let Some(values) = in_both_orders(pair.values).into_iter().find(distinguishes_sides) else { continue };
            let matched = Pair::new(get_spans(&hits.good, values.good), get_spans(&hits.bad, values.bad));
            if is_coincidental(texts, &matched) {
                continue;
            }
            let get_first_line = |text: &str, spans: &[Range<usize>]| {
                spans.first().map(|span| get_line_at(text, span.start).to_owned()).unwrap_or_default()
            };
            let lines =
                Some(Pair::new(get_first_line(&texts.good, &matched.good), get_first_line(&texts.bad, &matched.bad)));
            traces.push(Trace { lines, ..self.create_trace(pair) });
            for (text, hits, explained, spans) in [
                (&texts.good, &mut hits.good, &mut explained.good, matched.good),
                (&texts.bad, &mut hits.bad, &mut explained.bad, matched.bad),
            ] {
                hits.retain(|(_, hit)| !overlaps(&spans, hit));
                // A distribution adds its own revision to a tool's version.
                let is_version = matches!(pair.cause.0, Toolchain | Dependencies);
                let is_revision = |byte: &&u8| is_version && (byte.is_ascii_alphanumeric() || b"-+~.".contains(byte));
                let get_revision_length =
                    |end: usize| text.as_bytes()[end..].iter().take(40).take_while(is_revision).count();
                explained.extend(spans.into_iter().map(|span| span.start..span.end + get_revision_length(span.end)));
            }
        }
        remove_spans(texts, explained);
    }

    fn create_trace(&self, pair: &ValuePair) -> Trace {
        let values = pair.values.map(|value| value.map(|value| self.needles[value].as_str()));
        let description = match values.transpose() {
            Some(Pair { good, bad }) => format!("contains each build's {}: {good} and {bad}", pair.title),
            None => format!("contains one build's {}: {}", pair.title, values.bad.or(values.good).unwrap_or_default()),
        };
        // Many packages share a pair of versions, and a short value of one build can occur by chance.
        let is_marker = MARKERS.iter().any(|(.., marker)| values.bad == Some(marker));
        let is_ambiguous = pair.cause.0 == Dependencies
            || values.transpose().is_none() && pair.length < 2 * MIN_DISTINCTIVE_LENGTH && !is_marker;
        Trace {
            cause: pair.cause,
            strength: if is_ambiguous { MatchStrength::Likely } else { MatchStrength::Exact },
            description,
            lines: None,
            values: values.transpose().map(|values| values.map(String::from)),
        }
    }

    pub fn has_match(&self, text: &str) -> bool {
        self.searcher.is_match(text)
    }

    /// Returns a trace of the cause whose short values are `words`.
    pub fn match_short_values(&self, words: Pair<&str>) -> Option<Trace> {
        let is_match = |values: &Pair<String>| in_both_orders(words).contains(&values.as_ref().map(String::as_str));
        let (cause, title, Pair { good, bad }) = self.short.iter().find(|(.., values)| is_match(values))?;
        let description = format!("contains each build's {title}: {good} and {bad}");
        Some(Trace { cause: *cause, strength: MatchStrength::Likely, description, lines: None, values: None })
    }

    /// Finds whole words only, except for values too long to be a substring by chance.
    fn find_hits(&self, text: &str) -> Hits {
        let is_word = |index: Option<usize>| {
            index.and_then(|index| text.as_bytes().get(index)).is_some_and(u8::is_ascii_alphanumeric)
        };
        let splits_word = |index: usize| is_word(index.checked_sub(1)) && is_word(Some(index));
        // The `+14` of `c++14` is not an offset, and the `-g` of `a-g` is not an option.
        let is_suffix = |index: usize| {
            let follows = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-".contains(byte);
            text[index..].starts_with(['+', '-']) && text.as_bytes()[..index].last().is_some_and(follows)
        };
        let hits = self.searcher.find_overlapping_iter(text).take(MAX_VALUE_PAIRS);
        let whole = hits.filter(|hit| {
            hit.len() >= 2 * MIN_DISTINCTIVE_LENGTH
                || !is_suffix(hit.start()) && !splits_word(hit.start()) && !splits_word(hit.end())
        });
        whole.map(|hit| (hit.pattern().as_usize(), hit.range())).collect()
    }
}

/// `(needle index, span)`, sorted by the end of the span.
type Hits = Vec<(usize, Range<usize>)>;

/// Any two short values occur somewhere in a long text, so there they must have the same context.
fn is_coincidental(texts: &Pair<String>, spans: &Pair<Vec<Range<usize>>>) -> bool {
    let is_one_line = |text: &str| text.len() < limits::MAX_QUOTE_BYTES && !text.contains('\n');
    fn get_context<'t>(text: &'t str, span: &Range<usize>) -> (&'t [u8], &'t [u8]) {
        let (before, after) =
            (&text.as_bytes()[span.start.saturating_sub(4)..span.start], &text.as_bytes()[span.end..]);
        let is_newline = |byte: &u8| *byte == b'\n';
        let after = after[..after.len().min(2)].split(is_newline).next();
        (before.rsplit(is_newline).next().unwrap_or_default(), after.unwrap_or_default())
    }
    let Some(shortest) = spans.as_ref().map(|spans| Some(spans.first()?.len())).transpose() else { return false };
    if shortest.good.min(shortest.bad) >= MIN_DISTINCTIVE_LENGTH || is_one_line(&texts.good) && is_one_line(&texts.bad)
    {
        return false;
    }
    let good: foldhash::HashSet<_> = spans.good.iter().map(|span| get_context(&texts.good, span)).collect();
    !spans.bad.iter().any(|span| good.contains(&get_context(&texts.bad, span)))
}

fn get_line_at(text: &str, index: usize) -> &str {
    let start = text[..index].rfind('\n').map_or(0, |end| end + 1);
    text[start..].lines().next().unwrap_or_default()
}

/// `spans` must be sorted and of equal length.
fn overlaps(spans: &[Range<usize>], hit: &Range<usize>) -> bool {
    spans.get(spans.partition_point(|span| span.end <= hit.start)).is_some_and(|span| span.start < hit.end)
}
