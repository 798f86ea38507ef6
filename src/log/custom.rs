//! Applies the user-defined patterns of `.envdiff.yaml`.

use super::context::RuleContext;
use crate::log::scanner::Line;
use crate::model::{Ecosystem, Kind};
use crate::text::MASK;
use regex::bytes::Regex;
use std::cell::OnceCell;

/// A user-defined rule that extracts a fact with the capture groups `name` and `value`.
#[derive(Clone, Debug)]
pub struct CustomPattern {
    pub kind: Kind,
    pub ecosystem: Option<Ecosystem>,
    /// Used if the pattern has no `name` group.
    pub name: Option<String>,
    pub pattern: Regex,
}

pub fn apply_patterns(patterns: &[CustomPattern], line: &Line, context: &mut RuleContext) {
    let text = String::from_utf8_lossy(line.text);
    let masked_line = OnceCell::new();
    for custom in patterns {
        for captures in custom.pattern.captures_iter(text.as_bytes()) {
            let get_group = |name| captures.name(name).and_then(|group| text.get(group.range())).unwrap_or_default();
            let (name, value) = (custom.name.as_deref().unwrap_or(get_group("name")), get_group("value"));
            let is_named_secret =
                !matches!(custom.kind, Kind::Package | Kind::Tool) && context.secrets.record_if_secret(name, value);
            // A group can capture a secret without the text that identifies it, which later masking would miss.
            let masked_line = masked_line.get_or_init(|| context.secrets.mask_text(&text));
            let is_safe = |group: &str| masked_line.contains(&context.secrets.mask_text(group));
            let name = if is_safe(get_group("name")) { name } else { MASK };
            let value = match is_named_secret {
                // These are masked later, with a digest that still shows whether they changed.
                true if matches!(custom.kind, Kind::Env | Kind::Flag) => value,
                false if is_safe(value) => value,
                _ => MASK,
            };
            context.format = "site";
            context.add_fact(custom.kind, custom.ecosystem, "", name, value);
        }
    }
}
