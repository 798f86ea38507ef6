//! One difference between two manifests.

use super::{ComponentId, Ecosystem, Fact, Kind, Location, Manifest, Pair, Scope, Side, VersionDelta};
use crate::text::flags::format_flag;
use schemars::JsonSchema;
use serde::Serialize;
use std::fmt;

/// One difference between two builds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Change {
    /// The category of the changed fact.
    pub kind: Kind,
    /// The name in the bad build, or in the good build if it was removed.
    pub name: String,
    /// The value in the good build, or null if it is absent.
    pub good: Option<String>,
    /// The value in the bad build, or null if it is absent.
    pub bad: Option<String>,
    /// The name in the good build, if it differs from `name`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub good_name: Option<String>,
    /// The package manager, for a package.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ecosystem: Option<Ecosystem>,
    /// The part of the build that the change applies to.
    #[serde(skip_serializing_if = "Scope::is_global")]
    pub scope: Scope,
    /// The direction and size of a version change.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<VersionDelta>,
    /// The entries added to or removed from a list, or the number of commands that have a flag.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// Whether a null value is unknown, because that log does not mention the fact, and not absent.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub unseen: bool,
    /// Whether the change was found by comparing similar lines, without a rule for their format.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub generic: bool,
    /// Equal for changes that are one cause, such as the binary packages of one source package.
    pub group: ComponentId,
    /// The location of the fact in each log.
    pub at: Pair<Option<Location>>,
    /// Whether either fact has dependency edges. This avoids a call to `find_fact` for most changes.
    #[serde(skip)]
    pub(crate) has_dependents: bool,
}

impl Change {
    pub(crate) fn values(&self) -> Pair<Option<&str>> {
        Pair::new(self.good.as_deref(), self.bad.as_deref())
    }

    pub(crate) fn get_name(&self, side: Side) -> &str {
        self.good_name.as_deref().filter(|_| side == Side::Good).unwrap_or(&self.name)
    }

    /// Whether this is a variable such as `CFLAGS` or `LDFLAGS`.
    pub(crate) fn is_flags_variable(&self) -> bool {
        self.kind == Kind::Env && self.name.contains("FLAGS")
    }

    /// Whether `flag` is one of the options that changed in this variable.
    pub(crate) fn contains_flag(&self, flag: &Change) -> bool {
        let values = || self.values().into_array().into_iter().flatten();
        let changed_texts: Vec<&str> = self.detail.as_deref().map_or_else(|| values().collect(), |detail| vec![detail]);
        let mut options = changed_texts.iter().flat_map(|text| text.split([' ', ';']));
        self.is_flags_variable() && flag.kind == Kind::Flag && options.any(|option| option.starts_with(&flag.name))
    }

    /// Returns the fact for `side` of the change. A generic change has none.
    pub(crate) fn find_fact<'m>(&self, side: Side, manifests: Pair<&'m Manifest>) -> Option<&'m Fact> {
        let value = (*self.values().side(side))?;
        let facts = manifests.side(side).named(self.kind, self.get_name(side));
        // This runs once per change, so an unbounded search would be quadratic in the values of one name.
        let mut candidates = facts.iter().take(3 * crate::limits::MAX_PAIRED_VALUES);
        candidates.find(|fact| Some(&fact.location) == self.at.side(side).as_ref() && fact.value == value)
    }

    /// Formats the change without its name: `1.0 -> 2.0`, `removed (was 1.0)`.
    pub(crate) fn format_values(&self) -> String {
        let or_empty = |value: &str| if value.is_empty() { "(empty)".to_owned() } else { value.to_owned() };
        match (self.good.as_deref(), self.bad.as_deref(), &self.detail) {
            (Some(_), Some(_), Some(detail)) if self.kind == Kind::Env => detail.clone(),
            (Some(good), Some(bad), Some(detail)) if good == bad => format!("{good}: {detail}"),
            (Some(good), Some(bad), _) => format!("{} -> {}", or_empty(good), or_empty(bad)),
            (Some(good), ..) if self.unseen => format!("{good} (not in the bad log)").trim_start().to_owned(),
            (None, Some(bad), _) if self.unseen => format!("{bad} (not in the good log)").trim_start().to_owned(),
            (None, None, _) if self.unseen => "(not in either log)".into(),
            (Some(""), ..) => "removed".into(),
            (Some(good), ..) => format!("removed (was {good})"),
            (None, Some("") | None, _) => "added".into(),
            (None, Some(bad), _) => format!("added ({bad})"),
        }
    }

    /// Formats the name as a user would write it. A flag such as `-D warnings` includes its value.
    pub(crate) fn format_label(&self) -> String {
        match (self.kind, self.bad.as_ref().xor(self.good.as_ref())) {
            (Kind::Flag, Some(value)) => format_flag(&self.name, value),
            _ => self.name.clone(),
        }
    }

    /// Formats the name, or both names of a renamed package.
    pub(crate) fn format_title(&self) -> String {
        self.good_name.as_ref().map_or(self.name.clone(), |good| format!("{good} -> {}", self.name))
    }
}

impl fmt::Display for Change {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match (&self.good_name, self.values().transpose()) {
            (Some(good_name), Some(values)) => {
                write!(formatter, "{good_name} {} -> {} {}", values.good, self.name, values.bad)
            }
            (_, Some(values)) if self.kind == Kind::Flag && self.name != "-I" && values.good != values.bad => {
                write!(formatter, "{} -> {}", format_flag(&self.name, values.good), format_flag(&self.name, values.bad))
            }
            (_, None) if self.kind == Kind::Flag && !self.unseen => {
                write!(formatter, "{} {}", self.format_label(), if self.bad.is_some() { "added" } else { "removed" })
            }
            (_, Some(values)) if self.kind == Kind::Source && self.name != "version" && values.good.len() >= 40 => {
                write!(formatter, "{} {:.12} -> {:.12}", self.name, values.good, values.bad)
            }
            _ => write!(formatter, "{} {}", self.name, self.format_values()),
        }
    }
}
