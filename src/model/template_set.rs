//! The bounded set of line templates that occur in a log.

use crate::limits::MAX_TEMPLATES;
use crate::text::template::LineTemplate;
use base64::prelude::{BASE64_STANDARD, Engine};
use foldhash::HashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The distinct line templates of a log, up to `MAX_TEMPLATES`.
///
/// The set is empty for an input that has no log lines, such as a lock file or a version 1 manifest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "SavedTemplates", into = "SavedTemplates")]
pub struct TemplateSet {
    templates: HashSet<LineTemplate>,
    first: Option<LineTemplate>,
    overflowed: bool,
}

/// Hashes of the log's lines, without the values that differ between runs.
#[derive(Serialize, Deserialize, JsonSchema)]
struct SavedTemplates {
    /// Sorted big-endian 32-bit hashes, concatenated and encoded as Base64.
    hashes: String,
    /// The hash of the first non-empty line.
    first: Option<LineTemplate>,
    /// Whether the log has more distinct templates than the limit.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    overflowed: bool,
}

impl TemplateSet {
    /// Adds `template`, or records an overflow if the set is full.
    pub fn insert(&mut self, template: LineTemplate) {
        self.first.get_or_insert(template);
        if self.templates.len() < MAX_TEMPLATES {
            self.templates.insert(template);
        } else if !self.overflowed {
            self.overflowed = !self.contains(template);
        }
    }

    /// Whether a line of the log has `template`. `false` is conclusive only if [`Self::is_complete`].
    pub fn contains(&self, template: LineTemplate) -> bool {
        self.templates.contains(&template)
    }

    /// Returns the template of the first non-empty line.
    pub fn get_first(&self) -> Option<LineTemplate> {
        self.first
    }

    /// Whether the input has no log lines.
    pub fn is_empty(&self) -> bool {
        self.templates.is_empty()
    }

    /// Whether the set has the template of every line: it is not empty and did not overflow.
    pub fn is_complete(&self) -> bool {
        !self.is_empty() && !self.overflowed
    }
}

impl From<TemplateSet> for SavedTemplates {
    fn from(set: TemplateSet) -> Self {
        let mut hashes: Vec<_> = set.templates.iter().map(|template| template.to_bits().to_be_bytes()).collect();
        hashes.sort_unstable();
        SavedTemplates {
            hashes: BASE64_STANDARD.encode(hashes.as_flattened()),
            first: set.first,
            overflowed: set.overflowed,
        }
    }
}

impl TryFrom<SavedTemplates> for TemplateSet {
    type Error = String;

    fn try_from(saved: SavedTemplates) -> Result<Self, String> {
        let bytes =
            BASE64_STANDARD.decode(saved.hashes).map_err(|error| format!("templates.hashes is not Base64: {error}"))?;
        let (hashes, []) = bytes.as_chunks() else {
            return Err(format!("templates.hashes has {} bytes, which is not a multiple of 4", bytes.len()));
        };
        let mut set = TemplateSet { first: saved.first, overflowed: saved.overflowed, ..TemplateSet::default() };
        hashes.iter().for_each(|hash| set.insert(LineTemplate::from_bits(u32::from_be_bytes(*hash))));
        Ok(set)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overflow_is_recorded_and_saved() {
        let mut set = TemplateSet::default();
        (0..MAX_TEMPLATES as u32).chain([0]).for_each(|bits| set.insert(LineTemplate::from_bits(bits)));
        assert!(set.is_complete());
        set.insert(LineTemplate::from_bits(u32::MAX));
        assert!(!set.is_complete() && !set.contains(LineTemplate::from_bits(u32::MAX)));
        assert_eq!(serde_json::from_str::<TemplateSet>(&serde_json::to_string(&set).unwrap()).unwrap(), set);
    }
}
