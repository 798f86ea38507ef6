//! The identity of the project, tool or setting that a change belongs to.

use schemars::JsonSchema;
use serde::Serialize;
use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

/// Identifies a project, tool or setting regardless of how it is packaged: `libssl3` and `openssl` have the same one.
///
/// Changes with the same identifier are treated as one cause.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline, description = "")]
pub struct ComponentId(String);

impl ComponentId {
    /// Wraps a name that is already canonical. `ecosystem::get_project_name` converts a package name.
    pub(crate) fn new(name: impl Into<String>) -> Self {
        ComponentId(name.into())
    }

    /// Returns the identifier as it is serialized.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Deref for ComponentId {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for ComponentId {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl PartialEq<&str> for ComponentId {
    fn eq(&self, other: &&str) -> bool {
        self.0 == *other
    }
}

impl PartialEq<String> for ComponentId {
    fn eq(&self, other: &String) -> bool {
        self.0 == *other
    }
}

impl From<ComponentId> for String {
    fn from(component: ComponentId) -> Self {
        component.0
    }
}

impl fmt::Display for ComponentId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
