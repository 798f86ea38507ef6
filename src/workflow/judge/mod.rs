//! Runs a build and decides whether it failed in the same way as the bad build.

mod drift;
mod expected;
mod test_results;

pub use expected::{BuildRun, ExpectedFailure};

use crate::inventory::capture::capture_environment;
use crate::model::{Change, Failure, Manifest, Pair, display_as_saved};
use crate::process::{Runner, Termination};
use crate::workflow::compare::Comparer;
use crate::workflow::read::Reader;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::io::{self, ErrorKind, Write};
use std::num::NonZeroUsize;
use std::process::Command;

/// The exit status with which `git bisect run` skips a commit.
pub const EXIT_SKIP: u8 = 125;

/// The classification of a build.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum JudgeResult {
    /// The build, or the test that failed in the bad build, passed.
    Good,
    /// The build failed in the same way as the bad build.
    Bad,
    /// The build failed in another way, so it is inconclusive.
    Skip,
}
display_as_saved!(JudgeResult);

/// The classification of one or more runs of a build.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Ruling {
    /// The classification.
    #[serde(rename = "ruling")]
    pub result: JudgeResult,
    /// The reason for it.
    pub reason: String,
    /// Whether repeated runs had different results.
    pub flaky: bool,
}

impl Ruling {
    pub(crate) fn new(result: JudgeResult, reason: impl Into<String>) -> Self {
        Ruling { result, reason: reason.into(), flaky: false }
    }
}

/// The output of `envdiff judge`.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Judgement {
    /// The classification of the build.
    #[serde(flatten)]
    pub ruling: Ruling,
    /// The build's root error, unless the ruling is good.
    pub failure: Option<Failure>,
    /// The facts that differ from both logs. `bad` is the value in this build.
    pub drift: Vec<Change>,
}

/// The options of `envdiff judge`.
pub struct Judge<'a> {
    /// The program and its arguments.
    pub command: &'a [OsString],
    pub expected: ExpectedFailure,
    pub repeat_count: NonZeroUsize,
    pub runner: Runner,
    pub reader: &'a Reader,
    pub comparer: &'a Comparer,
}

impl Judge<'_> {
    /// Runs the build, copying its output to `echo`. Fails with `ErrorKind::Interrupted` on a termination signal.
    pub fn run(&self, logs: Pair<&Manifest>, echo: &mut dyn Write) -> io::Result<Judgement> {
        let capture = capture_environment(self.reader.create_secrets())?;
        let machine = self.reader.read_from("this machine", capture.as_bytes()).map_err(io::Error::other)?;
        let log = tempfile::NamedTempFile::new()?;
        let mut output = Manifest::default();
        let ruling = repeat_build(self.repeat_count, || {
            let mut command = Command::new(&self.command[0]);
            command.args(&self.command[1..]);
            match self.runner.run(command, None, log.path(), echo) {
                Ok(Termination::Interrupted) => Err(ErrorKind::Interrupted.into()),
                Ok(termination) => {
                    let run = BuildRun::read(termination, log.path(), self.reader)?;
                    let ruling = run.classify(&self.expected)?;
                    output = run.manifest;
                    Ok(ruling)
                }
                // An old commit may not have the script yet.
                Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::PermissionDenied) => {
                    Ok(Ruling::new(JudgeResult::Skip, error.to_string()))
                }
                Err(error) => Err(error),
            }
        })?;
        let drift = drift::find_drift(logs, &output, &machine, self.comparer);
        Ok(Judgement { failure: output.failure.filter(|_| ruling.result != JudgeResult::Good), ruling, drift })
    }
}

/// Calls `run_build` up to `repeat_count` times. One bad run makes the result bad; otherwise one good run makes it good.
pub(crate) fn repeat_build(
    repeat_count: NonZeroUsize,
    mut run_build: impl FnMut() -> io::Result<Ruling>,
) -> io::Result<Ruling> {
    let mut combined = run_build()?;
    for run_number in 2..=repeat_count.get() {
        if combined.result == JudgeResult::Bad {
            break;
        }
        let ruling = run_build()?;
        let flaky = combined.flaky || ruling.result != combined.result;
        combined = match ruling.result {
            JudgeResult::Bad => Ruling { reason: format!("{} in run {run_number}", ruling.reason), flaky, ..ruling },
            JudgeResult::Good => Ruling { flaky, ..ruling },
            JudgeResult::Skip => Ruling { flaky, ..combined },
        };
    }
    Ok(combined)
}
