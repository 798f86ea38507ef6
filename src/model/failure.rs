//! The build status, the steps and the errors of a log.

use super::{Location, LogLine, display_as_saved};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The result of a build.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// The log ends with a report of success.
    Success,
    /// The log reports a failure, or ends with an error.
    Failure,
    /// The log reports no final result: it is truncated, or it is not the log of a build.
    #[default]
    Unknown,
}

/// An error in a log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Failure {
    /// The location of the first line of `text`.
    #[serde(flatten)]
    pub location: Location,
    /// The message, in at most three lines.
    pub text: String,
    /// The category of the error.
    pub problem: ErrorCategory,
    /// The CI step or traced shell command that printed the error.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<String>,
    /// The name of the test that failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test: Option<String>,
    /// The log-odds that this is the root error, times 100, from this log alone. Only differences are meaningful.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub score: i32,
    /// The surrounding lines of the same step.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub context: Vec<LogLine>,
}

fn is_zero(score: &i32) -> bool {
    *score == 0
}

impl Failure {
    /// Creates an error without a step, a test or context.
    pub fn new(location: Location, text: String, problem: ErrorCategory) -> Self {
        Failure { location, text, problem, step: None, test: None, score: 0, context: Vec::new() }
    }
}

/// The end of one CI step's output. A log without CI steps has a single step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Step {
    /// The name of the step, or its command.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Whether this step failed the build.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub failed: bool,
    /// The last lines of output, without CI markers and environment dumps.
    pub last_lines: Vec<LogLine>,
}

/// The category of an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ErrorCategory {
    /// A compiler or assembler rejected the source.
    Compile,
    /// The linker failed.
    Link,
    /// CMake, autoconf or Meson failed.
    Configure,
    /// An interpreter raised an exception.
    Exception,
    /// A test failed.
    Test,
    /// A package manager could not satisfy the requirements.
    Resolver,
    /// The dynamic loader could not start a program.
    Loader,
    /// A command or file does not exist.
    Missing,
    /// A signal or an assertion terminated a program.
    Crash,
    /// The disk is full.
    DiskFull,
    /// A process ran out of memory, or was killed.
    OutOfMemory,
    /// A timeout expired.
    Timeout,
    /// A host was unreachable, untrusted, unavailable or rate-limited, or the CI runner was lost.
    Network,
    /// Any other error.
    Other,
    /// A report that a step or a subprocess failed, without the reason.
    Wrapper,
}
display_as_saved!(Status, ErrorCategory);

impl ErrorCategory {
    /// Whether this category of error can occur in any build, independently of its source and environment.
    pub(crate) fn is_infrastructure(self) -> bool {
        matches!(
            self,
            ErrorCategory::DiskFull | ErrorCategory::OutOfMemory | ErrorCategory::Timeout | ErrorCategory::Network
        )
    }
}
