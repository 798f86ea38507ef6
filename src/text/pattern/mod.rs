//! Lazily compiled, ASCII-only regular expressions.
//!
//! Compiling regexes dominates the run time on small logs. A regex is therefore not compiled until a text meets its
//! precondition, and is optimized only after it has searched enough text to repay that.

mod captures;
pub mod encoding;
pub mod literals;

pub use captures::Captures;

use bstr::{ByteSlice, ByteVec};
use literals::Requirements;
use regex_automata::meta::Regex;
use regex_automata::nfa::thompson::WhichCaptures;
use regex_automata::util::syntax;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

/// Returns a `&'static Pattern` for a built-in regex.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::LazyLock<$crate::text::pattern::Pattern> =
            std::sync::LazyLock::new(|| $crate::text::pattern::Pattern::built_in($source));
        &*PATTERN
    }};
}
pub(crate) use pattern;

/// Optimizing a regex costs about as much as searching this many bytes without optimization.
const OPTIMIZATION_COST: usize = 4_000;
/// The cost of testing a precondition, in the same unit.
const PRECONDITION_COST: usize = 10;

#[derive(Debug)]
pub struct Pattern {
    source: String,
    /// Whether `source` must match at the start of the text.
    is_anchored: bool,
    has_groups: bool,
    requirements: OnceLock<Option<Requirements>>,
    plain_regex: OnceLock<Regex>,
    optimized_regex: OnceLock<Regex>,
    /// The cost of all searches without `optimized_regex`.
    search_cost: AtomicUsize,
}

impl Pattern {
    /// Defers compilation. The first search that needs the regex panics if `source` is invalid.
    pub fn built_in(source: &str) -> Self {
        Pattern {
            source: source.into(),
            is_anchored: false,
            has_groups: true,
            requirements: OnceLock::new(),
            plain_regex: OnceLock::new(),
            optimized_regex: OnceLock::new(),
            search_cost: AtomicUsize::new(0),
        }
    }

    pub fn with_anchor(self, is_anchored: bool) -> Self {
        Pattern { is_anchored, ..self }
    }

    /// Ignores the capture groups, whose memory use is their number times the size of the regex.
    pub fn without_groups(self) -> Self {
        Pattern { has_groups: false, ..self }
    }

    /// Like [`Pattern::built_in`], but cached by `source` for the lifetime of the process.
    pub fn shared(source: &str) -> Arc<Self> {
        static CACHE: Mutex<BTreeMap<String, Arc<Pattern>>> = Mutex::new(BTreeMap::new());
        let mut cache = CACHE.lock().expect("no code panics while holding the lock");
        cache.entry(source.into()).or_insert_with(|| Pattern::built_in(source).into()).clone()
    }

    /// Returns `None` if the source is not a literal in this crate.
    pub fn get_requirements(&self) -> Option<&Requirements> {
        self.requirements.get_or_init(|| Requirements::find(&self.source, self.is_anchored)).as_ref()
    }

    pub fn get_optimized_regex(&self) -> &Regex {
        self.optimized_regex.get_or_init(|| self.compile_regex(true))
    }

    /// Returns `None` if the regex cannot match `text`.
    fn get_regex_for(&self, text: impl AsRef<[u8]>) -> Option<&Regex> {
        self.optimized_regex.get().or_else(|| {
            let text = text.as_ref();
            // A compiled, anchored regex rejects a text about as fast as its precondition does.
            let may_match = self.is_anchored && self.plain_regex.get().is_some()
                || self.get_requirements().is_none_or(|requirements| requirements.is_precondition_met(text));
            let cost = PRECONDITION_COST + if may_match { text.len() } else { text.len() / 64 };
            if self.search_cost.fetch_add(cost, Ordering::Relaxed) + cost > OPTIMIZATION_COST {
                return Some(self.get_optimized_regex());
            }
            may_match.then(|| self.plain_regex.get_or_init(|| self.compile_regex(false)))
        })
    }

    /// The options affect only the speed. Without them, compiling takes 40% of the time, and searching is far slower.
    fn compile_regex(&self, is_optimized: bool) -> Regex {
        let source = if self.is_anchored { &format!("^(?:{})", self.source) } else { &self.source };
        let options = Regex::config().hybrid(is_optimized).onepass(is_optimized).auto_prefilter(is_optimized);
        let groups = if self.has_groups { WhichCaptures::All } else { WhichCaptures::Implicit };
        let syntax = syntax::Config::new().unicode(false).utf8(false);
        let regex =
            Regex::builder().configure(options.which_captures(groups).utf8_empty(false)).syntax(syntax).build(source);
        regex.unwrap_or_else(|error| panic!("invalid regex {source:?}: {error}"))
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.find_end(text.as_bytes()).is_some()
    }

    pub fn captures<'t>(&'t self, text: &'t str) -> Option<Captures<'t>> {
        let regex = self.get_regex_for(text)?;
        Some(Captures::new(regex, text, regex.find(text.as_bytes())?.range()))
    }

    pub fn captures_iter<'t>(&'t self, text: &'t str) -> impl Iterator<Item = Captures<'t>> {
        self.get_regex_for(text).into_iter().flat_map(move |regex| {
            regex.find_iter(text.as_bytes()).map(move |found| Captures::new(regex, text, found.range()))
        })
    }

    /// Returns the end of the first match in `bytes`, which need not be UTF-8.
    pub fn find_end(&self, bytes: &[u8]) -> Option<usize> {
        self.get_regex_for(bytes)?.find(bytes).map(|found| found.end())
    }

    /// Calls `callback` with the first match in `bytes`, after replacing invalid UTF-8.
    pub fn with_captures<T>(&self, bytes: &[u8], callback: impl FnOnce(&Captures) -> T) -> Option<T> {
        let regex = self.get_regex_for(bytes)?;
        let range = regex.find(bytes)?.range();
        match bytes.to_str() {
            Ok(text) => Some(callback(&Captures::new(regex, text, range))),
            // Replacement characters shift the offsets, so `range` does not apply.
            Err(_) => self.captures(&bytes.to_str_lossy()).as_ref().map(callback),
        }
    }

    /// `replacement` may refer to groups as `${1}` or `${name}`.
    pub fn replace_all(&self, text: &str, replacement: &str) -> String {
        let (mut output, mut offset) = (Vec::with_capacity(text.len()), 0);
        for groups in self.get_regex_for(text).into_iter().flat_map(|regex| regex.captures_iter(text)) {
            let Some(found) = groups.get_match() else { continue };
            output.extend(&text.as_bytes()[std::mem::replace(&mut offset, found.end())..found.start()]);
            groups.interpolate_bytes_into(text.as_bytes(), replacement.as_bytes(), &mut output);
        }
        output.extend(&text.as_bytes()[offset..]);
        output.into_string_lossy()
    }
}

/// Replaces each of `spans` with `replacement`. Overlapping spans are replaced as one.
pub fn replace_spans(text: &str, mut spans: Vec<Range<usize>>, replacement: &str) -> String {
    spans.sort_by_key(|span| span.start);
    let (mut output, mut offset) = (String::with_capacity(text.len()), 0);
    for span in spans {
        if span.start >= offset {
            output.extend([text.get(offset..span.start).unwrap_or_default(), replacement]);
        }
        offset = offset.max(span.end);
    }
    output + text.get(offset..).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replace_all_expands_numbered_and_named_groups() {
        let pattern = Pattern::built_in(r"(?<name>\S+?)-(\d+)(x)?\b");
        assert_eq!(pattern.replace_all("‘zlib-1 a-b-22x c-3y", "${2}:${name}${3}"), "1:‘zlib 22:a-bx c-3y");
    }

    #[test]
    fn regex_is_not_compiled_for_text_without_its_literals() {
        let pattern = Pattern::built_in(r"no (such|other) \w+ option");
        assert!(!pattern.is_match("unrelated text") && pattern.plain_regex.get().is_none());
        assert!(pattern.is_match("error: no such long option") && pattern.plain_regex.get().is_some());
    }

    #[test]
    fn result_is_the_same_after_optimization() {
        let pattern = Pattern::built_in(r"(\w+)-(\d)");
        let replacements = (0..OPTIMIZATION_COST).map(|_| pattern.replace_all("a zlib-1", "${2}${1}"));
        assert_eq!(Vec::from_iter(std::collections::BTreeSet::from_iter(replacements)), ["a 1zlib"]);
        assert!(pattern.optimized_regex.get().is_some());
    }

    #[test]
    fn groups_are_correct_after_invalid_utf8() {
        let version = pattern!(r"zlib-(\d\S*)").with_captures(b"\xff zlib-1.3", |captures| captures[1].to_owned());
        assert_eq!(version.as_deref(), Some("1.3"));
    }
}
