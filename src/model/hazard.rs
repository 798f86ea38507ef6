//! Sources of nondeterminism that a single log shows.

use super::{Location, LogLine, Manifest};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A mechanism by which the environment can affect the build's output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Hazard {
    /// The mechanism.
    pub kind: HazardKind,
    /// The first line or flag that shows it.
    #[serde(flatten)]
    pub quote: LogLine,
}

/// The mechanisms that can be detected in a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum HazardKind {
    /// Debug information is written, and no `-ffile-prefix-map` covers the build path.
    UnmappedPath,
    /// `-march=native` or an equivalent flag.
    NativeCpu,
    /// The compiler warned of `__DATE__`, `__TIME__` or `__TIMESTAMP__`.
    DateMacro,
    /// makepkg found `$srcdir` or `$pkgdir` in the package.
    SourceDirectory,
    /// Something was fetched after the packaging tool had begun to build.
    Download,
}

/// A command that links or archives several files. Their order affects its output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Link {
    /// The output's file name.
    pub output: String,
    /// The names of the objects and sources, in order and separated by spaces.
    pub inputs: String,
    /// The command's location in the log.
    #[serde(flatten)]
    pub location: Location,
}

impl Manifest {
    pub(crate) fn has_hazard(&self, kind: HazardKind) -> bool {
        self.hazards.iter().any(|hazard| hazard.kind == kind)
    }
}
