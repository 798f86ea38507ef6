//! Selects changes by kind and name, for `--only`, `--ignore` and `--fail-on`.

use crate::model::{Change, Kind};
use globset::{GlobBuilder, GlobMatcher};
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use std::str::FromStr;

/// `KIND`, `KIND:NAME` or `NAME`. A name is case-insensitive, and `*` in it matches any text.
#[derive(Clone, Debug)]
pub struct Selector {
    kind: Option<Kind>,
    name: Option<GlobMatcher>,
}

/// Parses the singular or plural name of a kind.
fn parse_kind(word: &str) -> Option<Kind> {
    Kind::deserialize(StrDeserializer::<Error>::new(word.strip_suffix('s').unwrap_or(word))).ok()
}

/// Compiles a glob in which only `*` is special.
fn compile_name_pattern(name: &str) -> Result<GlobMatcher, String> {
    let literals: Vec<String> = name.split('*').map(globset::escape).collect();
    let pattern = literals.join("*");
    let glob = GlobBuilder::new(&pattern).case_insensitive(true).backslash_escape(false).build();
    glob.map(|glob| glob.compile_matcher()).map_err(|error| error.to_string())
}

impl FromStr for Selector {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (kind, name) = match (text.split_once(':'), parse_kind(text)) {
            (Some((word, name)), _) => {
                let kind = parse_kind(word)
                    .ok_or_else(|| format!("`{word}` is not a kind; use env, tool, flag, package, probe or system"))?;
                (Some(kind), Some(name))
            }
            (None, Some(kind)) => (Some(kind), None),
            (None, None) => (None, Some(text)),
        };
        Ok(Selector { kind, name: name.map(compile_name_pattern).transpose()? })
    }
}

impl Selector {
    /// Whether `change` matches. A Maven package also matches by its artifact ID alone.
    pub fn matches(&self, change: &Change) -> bool {
        let names = std::iter::once(&change.name).chain(&change.good_name);
        let mut names = names.flat_map(|name| [name, crate::model::strip_maven_group(name, change.ecosystem)]);
        self.kind.is_none_or(|kind| kind == change.kind)
            && self.name.as_ref().is_none_or(|pattern| names.any(|name| pattern.is_match(name)))
    }
}
