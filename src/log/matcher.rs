//! Runs the rules that pass the prefilter on each line.

use super::context::RuleContext;
use super::formats::FORMATS;
use super::prefilter::Prefilter;
use super::rule::{Format, Handler, Rule};
use super::scanner::Line;
use crate::text::pattern::Pattern;
use crate::text::pattern::encoding::{MAX_LITERAL_LENGTH, fold_digit, fold_text};
use crate::text::pattern::literals::Requirements;
use std::sync::{LazyLock, OnceLock};

pub static ALL_RULES: LazyLock<RuleSet> = LazyLock::new(|| RuleSet::new(FORMATS.to_vec()));

/// The rules of a list of formats, shared by all threads.
pub struct RuleSet {
    pub formats: Vec<&'static Format>,
    /// In the order in which they run: anchored rules first, and otherwise in the order of `formats`.
    pub entries: Vec<RuleEntry>,
    pub prefilter: Prefilter,
    /// The alternation of the anchored rules that `Prefilter::find_by_prefix` alone does not select.
    pattern_without_prefix: OnceLock<Pattern>,
}

pub struct RuleEntry {
    pub format_name: &'static str,
    pub rule: &'static Rule,
    pub pattern: Pattern,
}

impl RuleEntry {
    fn get_requirements(&self) -> Requirements {
        *self.pattern.get_requirements().expect("a rule's regex is a literal that the build script finds")
    }

    fn has_literal_prefix(&self) -> bool {
        self.get_requirements().list_literals().all(|literal| literal.is_prefix())
    }
}

impl RuleSet {
    pub fn new(formats: Vec<&'static Format>) -> Self {
        let entries = formats.iter().flat_map(|format| {
            format.rules.iter().map(|rule| RuleEntry {
                format_name: format.name,
                rule,
                pattern: Pattern::built_in(rule.regex).with_anchor(rule.is_anchored),
            })
        });
        let mut entries: Vec<RuleEntry> = entries.collect();
        entries.sort_by_key(|entry| !entry.rule.is_anchored);
        let prefilter = Prefilter::new(entries.iter().map(RuleEntry::get_requirements));
        RuleSet { formats, entries, prefilter, pattern_without_prefix: OnceLock::new() }
    }

    fn get_pattern_without_prefix(&self) -> &Pattern {
        self.pattern_without_prefix.get_or_init(|| {
            let entries = self.entries.iter().filter(|entry| entry.rule.is_anchored && !entry.has_literal_prefix());
            let branches: Vec<String> = entries.map(|entry| format!("(?:{})", entry.rule.regex)).collect();
            // Group names must be unique within a regex.
            let alternation = crate::text::pattern::pattern!(r"\(\?P?<\w+>").replace_all(&branches.join("|"), "(?:");
            Pattern::built_in(&alternation).with_anchor(true).without_groups()
        })
    }

    /// Returns the end of the first anchored rule's match at the start of `text`. Rules with a literal prefix take
    /// precedence.
    ///
    /// This runs on every word of a log without newlines, which is too often to search `text` for substrings.
    pub fn match_record_start(&self, text: &[u8]) -> Option<usize> {
        let (mut start, mut rule_indices) = ([0; MAX_LITERAL_LENGTH], Vec::new());
        let start = &mut start[..text.len().min(MAX_LITERAL_LENGTH)];
        start.iter_mut().zip(text).for_each(|(folded, byte)| *folded = fold_digit(*byte));
        self.prefilter.find_by_prefix(start, &mut rule_indices);
        let end = self.match_anchored_rules(text, &rule_indices);
        end.or_else(|| self.get_pattern_without_prefix().find_end(text)).filter(|&end| end > 0)
    }

    /// Whether an anchored rule matches the line `text`.
    pub fn is_recognized_line(&self, text: &[u8]) -> bool {
        let mut rule_indices = Vec::new();
        self.prefilter.find_candidates(&fold_text(text), &mut rule_indices);
        self.match_anchored_rules(text, &rule_indices).is_some()
    }

    fn match_anchored_rules(&self, text: &[u8], rule_indices: &[u16]) -> Option<usize> {
        let entries = rule_indices.iter().map(|&index| &self.entries[usize::from(index)]);
        entries.filter(|entry| entry.rule.is_anchored).find_map(|entry| entry.pattern.find_end(text))
    }

    /// Runs the handler of each of `rule_indices` that matches `line`.
    pub fn apply_rules(&self, line: &Line, rule_indices: &[u16], context: &mut RuleContext) {
        for index in rule_indices.iter().copied().map(usize::from) {
            let entry = &self.entries[index];
            context.format = entry.format_name;
            let pattern = &entry.pattern;
            let is_consumed = match entry.rule.handler {
                Handler::Parser(parser) => pattern.find_end(line.text).map(|_| parser(context, line)),
                Handler::MatchParser(parser) => {
                    pattern.with_captures(line.text, |captures| parser(context, line, captures))
                }
                Handler::Action(action) => {
                    pattern.with_captures(line.text, |captures| action(context, captures)).map(|()| false)
                }
            };
            #[cfg(test)]
            context.fired.extend(is_consumed.map(|_| index));
            if is_consumed == Some(true) {
                return;
            }
        }
        context.add_generic_facts(line);
    }
}
