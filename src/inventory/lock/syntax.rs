//! JSON, TOML and YAML parsing that preserves the position of each string.

use crate::limits::{MAX_TOML_BYTES, MAX_YAML_DEPTH, MAX_YAML_NODES};
use saphyr_parser::{Event, Parser};
use serde::Deserialize;
use serde::de::IgnoredAny;
use std::borrow::{Borrow, Cow};
use std::collections::BTreeMap;
use std::error::Error;

/// A string that borrows from the file unless it has escape sequences. A plain `Cow` in a collection never borrows.
#[derive(Default, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
pub struct Text<'t>(#[serde(borrow)] Cow<'t, str>);

impl std::ops::Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Text<'_> {
    fn borrow(&self) -> &str {
        self
    }
}

pub type Map<'t, V> = BTreeMap<Text<'t>, V>;

/// A map of which only the keys are needed.
pub type Keys<'t> = Map<'t, IgnoredAny>;

/// Parses TOML. The error has a line number in place of the parser's multi-line excerpt.
pub fn parse_toml<'t, T: Deserialize<'t>>(text: &'t str) -> Result<T, String> {
    if text.len() > MAX_TOML_BYTES {
        return Err(format!("the size exceeds the limit of {} MB", MAX_TOML_BYTES >> 20));
    }
    toml::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start.min(text.len()));
        let line = memchr::memchr_iter(b'\n', &text.as_bytes()[..offset]).count() + 1;
        format!("{} at line {line}", error.message())
    })
}

/// A YAML scalar, sequence or mapping. Building this from parser events takes one pass, where `serde_yaml` needs a
/// second one to enforce limits.
#[derive(Default)]
pub struct YamlNode<'t> {
    pub line: u64,
    /// Empty for a sequence or mapping.
    pub scalar: Cow<'t, str>,
    /// A sequence's items, or a mapping's keys and values in alternation.
    pub children: Vec<YamlNode<'t>>,
}

impl<'t> YamlNode<'t> {
    pub fn iter_entries(&self) -> impl Iterator<Item = (&Self, &Self)> {
        self.children.as_chunks().0.iter().map(|[key, value]| (key, value))
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.iter_entries().find(|(candidate, _)| candidate.scalar == key).map(|(_, value)| value)
    }

    pub fn get_scalar(&self, key: &str) -> Option<&str> {
        self.get(key).map(|value| &*value.scalar)
    }

    /// Returns the entries of the mapping at `key`, or none if `key` is missing.
    pub fn iter_entries_of(&self, key: &str) -> impl Iterator<Item = (&Self, &Self)> {
        self.get(key).into_iter().flat_map(Self::iter_entries)
    }
}

/// Returns the root node of each document in `text`.
pub fn parse_yaml(text: &str) -> Result<Vec<YamlNode<'_>>, Box<dyn Error>> {
    let mut ancestors = Vec::new();
    let mut parent = YamlNode::default();
    for (event_count, event) in Parser::new_from_str(text).enumerate() {
        let (event, span) = event?;
        let line = span.start.line() as u64;
        match event {
            Event::Scalar(scalar, ..) => parent.children.push(YamlNode { line, scalar, children: Vec::new() }),
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                ancestors.push(std::mem::replace(&mut parent, YamlNode { line, ..YamlNode::default() }));
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let node = std::mem::replace(&mut parent, ancestors.pop().unwrap_or_default());
                parent.children.push(node);
            }
            Event::Alias(_) => return Err(format!("YAML aliases are not supported (line {line})").into()),
            _ => {}
        }
        if ancestors.len() > MAX_YAML_DEPTH || event_count > MAX_YAML_NODES {
            return Err(format!("line {line} exceeds {MAX_YAML_DEPTH} nesting levels or {MAX_YAML_NODES} nodes").into());
        }
    }
    Ok(parent.children)
}
