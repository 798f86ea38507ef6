//! The types that define a log format. docs/adding-a-format.md has an example.

use super::context::RuleContext;
use super::scanner::Line;
use crate::text::pattern::Captures;

/// The rules for one tool's output.
pub struct Format {
    pub name: &'static str,
    /// What the rules extract, for the table in docs/formats.md.
    #[cfg_attr(not(test), expect(dead_code))]
    pub description: &'static str,
    pub rules: &'static [Rule],
    /// Runs once, after the last line.
    pub finish: fn(&mut RuleContext),
}

/// Records what a match of the rule's regex shows.
pub type Action = fn(&mut RuleContext, &Captures);

/// Parses a line that the rule's regex matched. Returns `true` to skip the remaining rules for that line.
pub type LineParser = fn(&mut RuleContext, &Line) -> bool;

/// Like [`LineParser`], with the match.
pub type MatchParser = fn(&mut RuleContext, &Line, &Captures) -> bool;

#[derive(Clone, Copy)]
pub enum Handler {
    Action(Action),
    Parser(LineParser),
    MatchParser(MatchParser),
}

/// A regex and its handler. The prefilter is derived from `regex`, which must be a string literal or a `concat!` of
/// literals, either in the call or as a raw string in a constant.
#[derive(Clone, Copy)]
#[cfg_attr(not(test), allow(dead_code))]
pub struct Rule {
    pub regex: &'static str,
    pub is_anchored: bool,
    pub handler: Handler,
    /// Text as the tool prints it.
    pub sample: &'static str,
    /// Everything that all formats together must extract from `sample`.
    pub expected: &'static str,
    /// Lines that `regex` must not match.
    pub negative_sample: &'static str,
}

impl Format {
    pub const fn new(name: &'static str, description: &'static str, rules: &'static [Rule]) -> Self {
        Format { name, description, rules, finish: |_| () }
    }

    pub const fn with_finish(self, finish: fn(&mut RuleContext)) -> Self {
        Format { finish, ..self }
    }
}

impl Rule {
    /// Runs `action` when `regex` matches at the start of a line. In a log without newlines, a match also marks the
    /// start of a record, so `regex` should not rely on `$` or extend beyond the record.
    pub const fn at_start(regex: &'static str, action: Action) -> Self {
        Rule::new(regex, true, Handler::Action(action))
    }

    /// Runs `action` when `regex` matches anywhere in a line, after all anchored rules.
    pub const fn anywhere(regex: &'static str, action: Action) -> Self {
        Rule::new(regex, false, Handler::Action(action))
    }

    /// Like [`Rule::at_start`], but `parser` receives the line instead of capture groups.
    pub const fn parse_at_start(regex: &'static str, parser: LineParser) -> Self {
        Rule::new(regex, true, Handler::Parser(parser))
    }

    /// Like [`Rule::anywhere`], but `parser` receives the line instead of capture groups.
    pub const fn parse_anywhere(regex: &'static str, parser: LineParser) -> Self {
        Rule::new(regex, false, Handler::Parser(parser))
    }

    /// Like [`Rule::parse_at_start`], but `parser` also receives the match.
    pub const fn parse_match_at_start(regex: &'static str, parser: MatchParser) -> Self {
        Rule::new(regex, true, Handler::MatchParser(parser))
    }

    const fn new(regex: &'static str, is_anchored: bool, handler: Handler) -> Self {
        Rule { regex, is_anchored, handler, sample: "", expected: "", negative_sample: "" }
    }

    pub const fn sample(self, sample: &'static str, expected: &'static str) -> Self {
        Rule { sample, expected, ..self }
    }

    pub const fn negative_sample(self, negative_sample: &'static str) -> Self {
        Rule { negative_sample, ..self }
    }
}
