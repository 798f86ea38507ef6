//! A fact extracted from a log, and its location.

use super::Scope;
use crate::text::template::LineTemplate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::fmt;

/// The category of a fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// An environment variable.
    Env,
    /// A compiler, interpreter or build tool.
    Tool,
    /// An option of a compiler, linker or configure step.
    Flag,
    /// A package, module, image or action.
    Package,
    /// The result of a configure check.
    Probe,
    /// A property of the machine or the run.
    System,
    /// A revision, checksum or patch of the source.
    Source,
    /// The checksum of a build output.
    Artifact,
}

/// A package manager. It determines the version order and the command that pins a version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Ecosystem {
    Deb,
    Rpm,
    Pacman,
    Freebsd,
    Portage,
    Apk,
    Nix,
    Yocto,
    Homebrew,
    Spack,
    /// An environment module.
    Module,
    Conda,
    Pypi,
    Cargo,
    Npm,
    Go,
    Maven,
    Gem,
    Cran,
    Haskell,
    Dart,
    /// A container image.
    Image,
    /// A step of a CI workflow.
    Action,
    /// A library that the build found, whose package manager is unknown.
    Library,
    Composer,
    Nuget,
    Jsr,
    Hex,
    Opam,
    Swift,
    Cocoapods,
    Conan,
    Julia,
    Terraform,
}

/// Implements `Display` with the serialized name of each variant.
macro_rules! display_as_saved {
    ($($name:ty),*) => {$(
        impl std::fmt::Display for $name {
            fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
                serde::Serialize::serialize(self, formatter)
            }
        }
    )*};
}
pub(crate) use display_as_saved;
display_as_saved!(Kind, Ecosystem);

impl Ecosystem {
    /// Whether installing one version of a package replaces another.
    pub(crate) fn is_single_version(self) -> bool {
        use Ecosystem::*;
        matches!(self, Deb | Rpm | Pacman | Freebsd | Apk | Conda | Pypi)
    }

    /// Whether this ecosystem provides compilers and system libraries, and not only the packages of one language.
    pub(crate) fn is_distribution(self) -> bool {
        use Ecosystem::*;
        matches!(self, Deb | Rpm | Pacman | Freebsd | Portage | Apk | Nix | Homebrew | Spack | Module | Conda)
    }
}

/// A position in a log.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Location {
    /// The path of the file within a directory or archive.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub member: Option<String>,
    /// The 1-based line number.
    pub line: u64,
    /// The 1-based byte offset in the line. Set only if the log has no newlines.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<u64>,
}

impl Location {
    /// Formats the location as editors expect it: `bad.log:240`.
    pub fn format_with_log_name(&self, log: &str) -> String {
        let separator = if self.member.is_some() { '/' } else { ':' };
        format!("{}{separator}{self}", log.trim_end_matches('/'))
    }
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if let Some(member) = &self.member {
            write!(formatter, "{member}:")?;
        }
        write!(formatter, "{}", self.line)?;
        self.column.map_or(Ok(()), |column| write!(formatter, ":{column}"))
    }
}

/// A line of a log, without escape sequences or its per-line prefix.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LogLine {
    /// The location of the line.
    #[serde(flatten)]
    pub location: Location,
    /// The text of the line.
    pub text: String,
}

/// A named value extracted from a log, such as a package version or an environment variable.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fact {
    /// The category.
    pub kind: Kind,
    /// The name as it appears in the log. Tool names are lowercase.
    pub name: String,
    /// The value or version, with secrets masked.
    pub value: String,
    /// The part of the build that the fact applies to.
    pub scope: Scope,
    /// The package manager, for a package.
    pub ecosystem: Option<Ecosystem>,
    /// The location of the first occurrence.
    pub location: Location,
    /// The template of the line or command, for a tool or a generic fact.
    pub(crate) template: Option<LineTemplate>,
    /// Boxed because most facts have none, and a log may have 100,000 facts.
    pub(crate) details: Option<Box<Details>>,
}

/// The optional attributes of a fact.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Details {
    /// The build string, revision or hash that distinguishes builds of one version.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub build: Option<String>,
    /// Whether the project depends directly on this package.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub direct: bool,
    /// The packages that depend on this one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub needed_by: Vec<String>,
    /// The number of commands that have this flag.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commands: Option<u64>,
    /// The 1-based index, within the scope, of the first command that has this flag.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_command: Option<u64>,
    /// Whether the log ends with this fact and without a newline, so that the value may be incomplete.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
    /// A keyed hash that distinguishes masked values within one process. It is never saved.
    #[serde(skip)]
    pub fingerprint: Option<u64>,
    /// The lines up to and including the fact, if excerpts were requested.
    #[serde(skip)]
    pub excerpt: Vec<LogLine>,
}

impl Fact {
    pub(crate) fn new(kind: Kind, name: &str, value: &str, location: Location) -> Self {
        let (name, value) = (name.to_owned(), value.to_owned());
        Fact { kind, name, value, scope: Scope::GLOBAL, ecosystem: None, location, template: None, details: None }
    }

    pub(crate) fn name_key(&self) -> Cow<'_, str> {
        name_key(&self.name, self.ecosystem)
    }

    pub(crate) fn details(&self) -> &Details {
        static EMPTY_DETAILS: Details = Details {
            build: None,
            direct: false,
            needed_by: Vec::new(),
            commands: None,
            first_command: None,
            truncated: false,
            fingerprint: None,
            excerpt: Vec::new(),
        };
        self.details.as_deref().unwrap_or(&EMPTY_DETAILS)
    }

    pub(crate) fn details_mut(&mut self) -> &mut Details {
        self.details.get_or_insert_default()
    }
}

/// Returns the key by which `name` is compared. Only PyPI names have several equivalent forms.
pub fn name_key(name: &str, ecosystem: Option<Ecosystem>) -> Cow<'_, str> {
    let needs_normalization = ecosystem == Some(Ecosystem::Pypi)
        && name.bytes().any(|byte| byte.is_ascii_uppercase() || matches!(byte, b'_' | b'.'));
    if needs_normalization { normalize_package_name(name).into() } else { name.into() }
}

/// Returns the artifact ID of a Maven `group:artifact` name, or `name` for any other ecosystem.
pub fn strip_maven_group(name: &str, ecosystem: Option<Ecosystem>) -> &str {
    if ecosystem == Some(Ecosystem::Maven) { name.split_once(':').map_or(name, |(_, artifact)| artifact) } else { name }
}

/// Converts `Foo_Bar` and `foo.bar` to `foo-bar`.
pub fn normalize_package_name(name: &str) -> String {
    let key = name.bytes().map(|byte| if matches!(byte, b'_' | b'.') { b'-' } else { byte.to_ascii_lowercase() });
    String::from_utf8(key.collect()).expect("only ASCII bytes were changed")
}
