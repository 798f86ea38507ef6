//! The part of a build that a fact applies to.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

/// The part of a build that a fact applies to.
///
/// The constants are the scopes that later stages interpret. Any other scope is a label from a log, such as the
/// variable that holds a flag or the name of a conda environment, and is only compared with other scopes.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
#[schemars(inline, description = "")]
pub struct Scope(Cow<'static, str>);

impl Scope {
    /// The whole build.
    pub const GLOBAL: Scope = Scope::from_static("");
    /// The isolated environment in which a package manager builds a package.
    pub const BUILD: Scope = Scope::from_static("build");
    /// A package version that a later installation replaced.
    pub const SUPERSEDED: Scope = Scope::from_static("superseded");
    /// A variable that a script sets while it runs.
    pub const SCRIPT: Scope = Scope::from_static("script");
    /// A variable that a build record, such as a .buildinfo file, lists.
    pub const RECORDED: Scope = Scope::from_static("recorded");
    /// A flag of the compile commands.
    pub const COMPILE: Scope = Scope::from_static("compile");
    /// A flag of the link commands.
    pub const LINK: Scope = Scope::from_static("link");
    /// An option or variable of the configure step.
    pub const CONFIGURE: Scope = Scope::from_static("configure");
    /// A plugin in pytest's header, which omits the `pytest-` prefix of its package name.
    pub const PYTEST: Scope = Scope::from_static("pytest");
    /// A tool whose version is derived from the package that provides it.
    pub const FROM_PACKAGE: Scope = Scope::from_static("package");
    /// A tool whose version is derived from a file or directory name.
    pub const FROM_PATH: Scope = Scope::from_static("path");
    /// A tool that `envdiff capture` found on `PATH`. The build may not have used it.
    pub const CAPTURED: Scope = Scope::from_static("captured");
    /// A package in a lock file or SBOM. For a file in a subdirectory, the scope is `locked in DIRECTORY`.
    pub const LOCKED: Scope = Scope::from_static("locked");
    /// A generic fact whose name is a program and whose value lists the names of its arguments.
    pub(crate) const COMMAND: Scope = Scope::from_static("command");
    /// A system fact that is kept only if the log has no explicit value. It never appears in a finished manifest.
    pub(crate) const HINT: Scope = Scope::from_static("hint");

    const fn from_static(name: &'static str) -> Self {
        Scope(Cow::Borrowed(name))
    }

    /// Whether this is [`Scope::LOCKED`], in any directory.
    pub fn is_locked(&self) -> bool {
        self.split(" in ").next() == Some(&*Scope::LOCKED)
    }

    /// Whether this is [`Scope::GLOBAL`].
    pub fn is_global(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the name, unless it is one of the constants and so does not come from a log.
    pub(crate) fn get_owned_mut(&mut self) -> Option<&mut String> {
        match &mut self.0 {
            Cow::Owned(name) => Some(name),
            Cow::Borrowed(_) => None,
        }
    }
}

impl From<&str> for Scope {
    fn from(name: &str) -> Self {
        Scope(name.to_owned().into())
    }
}

impl Deref for Scope {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self)
    }
}
