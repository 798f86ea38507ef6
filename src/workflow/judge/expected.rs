//! Compares the failure of one run of a build with the expected failure.

use super::test_results::{TestStatus, find_test_status, identify_test, is_same_test};
use super::{EXIT_SKIP, JudgeResult, Ruling};
use crate::failure::{compute_signature, normalize_message, select_root_error};
use crate::limits::MAX_RECORD_BYTES;
use crate::model::{ErrorCategory, Failure, Manifest, Pair};
use crate::process::Termination;
use crate::text::ansi::strip_escapes;
use crate::text::lines::read_line;
use crate::workflow::read::Reader;
use crate::workflow::symptom::format_headline;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

/// How many of a build's last lines are searched for an error that no rule recognizes.
const TAIL_LINE_COUNT: usize = 50;

/// The failure that makes a build bad.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ExpectedFailure {
    /// A specific error.
    Error {
        /// The signature of the error without its test.
        signature: String,
        /// The test that failed.
        test: Option<String>,
    },
    /// A failure without a recognized error.
    Unrecognized,
    Timeout,
    Any,
}

impl ExpectedFailure {
    /// Returns `None` if the bad log shows no error.
    pub fn from_logs(manifests: Pair<&Manifest>) -> Option<Self> {
        select_root_error(manifests).map(ExpectedFailure::from_error)
    }

    pub fn from_error(error: &Failure) -> Self {
        ExpectedFailure::Error { signature: compute_message_signature(error), test: identify_test(error) }
    }
}

/// A finished run of a build.
pub struct BuildRun {
    pub termination: Termination,
    /// Empty if nothing in the output was recognized.
    pub manifest: Manifest,
    log_path: PathBuf,
}

impl BuildRun {
    pub fn read(termination: Termination, log_path: &Path, reader: &Reader) -> io::Result<Self> {
        let manifest = reader.read_from("build output", fs_err::File::open(log_path)?).unwrap_or_default();
        Ok(BuildRun { termination, manifest, log_path: log_path.to_owned() })
    }

    /// Returns the root error, unless it only reports that a step failed.
    pub fn get_specific_error(&self) -> Option<&Failure> {
        self.manifest.failure.as_ref().filter(|error| error.problem != ErrorCategory::Wrapper)
    }

    pub fn classify(&self, expected: &ExpectedFailure) -> io::Result<Ruling> {
        use JudgeResult::{Bad, Good, Skip};
        let status = match self.termination {
            Termination::Exited(status) if status.success() => return Ok(Ruling::new(Good, "it passed")),
            Termination::Exited(status) if status.code() == Some(EXIT_SKIP.into()) => {
                return Ok(Ruling::new(Skip, "it exited 125"));
            }
            Termination::Exited(status) => status,
            Termination::TimedOut | Termination::Interrupted => {
                return Ok(Ruling::new(if *expected == ExpectedFailure::Timeout { Bad } else { Skip }, "it timed out"));
            }
        };
        let error = self.manifest.failure.as_ref().map_or(status.to_string(), format_headline);
        log::debug!("the build failed with {error:?}; expected {expected:?}");
        Ok(match expected {
            ExpectedFailure::Error { signature, test }
                if let Some(ruling) = self.match_error(signature, test.as_deref())? =>
            {
                ruling
            }
            ExpectedFailure::Unrecognized if self.get_specific_error().is_none() => {
                Ruling::new(Bad, format!("it failed: {error}"))
            }
            ExpectedFailure::Any => Ruling::new(Bad, format!("it failed: {error}")),
            _ => Ruling::new(Skip, format!("it failed in another way: {error}")),
        })
    }

    /// Returns `None` if the output shows neither the error nor the result of `test`.
    fn match_error(&self, signature: &str, test: Option<&str>) -> io::Result<Option<Ruling>> {
        // Parallel jobs print their errors in any order, so the expected one need not be the root error.
        let errors = || self.manifest.failure.iter().chain(&self.manifest.errors);
        if let Some(test) = test {
            let is_reported = errors().filter_map(identify_test).any(|other| is_same_test(&other, test));
            match if is_reported { TestStatus::Failed } else { find_test_status(test, self.read_lines()?) } {
                TestStatus::Failed => return Ok(Some(Ruling::new(JudgeResult::Bad, format!("{test} failed")))),
                TestStatus::Passed => {
                    return Ok(Some(Ruling::new(
                        JudgeResult::Good,
                        format!("{test} passed, and something else failed"),
                    )));
                }
                // The same assertion in another test is a different failure.
                TestStatus::Unknown
                    if errors().any(|error| identify_test(error).is_some()) && is_assertion(signature) =>
                {
                    return Ok(None);
                }
                TestStatus::Unknown => {}
            }
        }
        let mut tail = VecDeque::new();
        for (index, line) in self.read_lines()?.enumerate() {
            tail.pop_front_if(|_| index >= TAIL_LINE_COUNT);
            tail.push_back(line);
        }
        let is_match = errors().any(|error| compute_message_signature(error) == signature)
            || !signature.is_empty() && tail.iter().any(|line| normalize_message(line) == signature);
        Ok(is_match.then(|| Ruling::new(JudgeResult::Bad, "it failed with the same error")))
    }

    /// Returns the lines of the output, without escape sequences.
    fn read_lines(&self) -> io::Result<impl Iterator<Item = String>> {
        let mut reader = BufReader::new(fs_err::File::open(&self.log_path)?);
        let (mut line, mut scratch) = (Vec::new(), Vec::new());
        Ok(std::iter::from_fn(move || {
            let has_line = read_line(&mut reader, MAX_RECORD_BYTES, &mut line).ok()?;
            has_line.then(|| String::from_utf8_lossy(strip_escapes(&line, &mut scratch).text).trim().to_owned())
        }))
    }
}

fn compute_message_signature(error: &Failure) -> String {
    compute_signature(&Failure { test: None, ..error.clone() })
}

/// Whether `signature` only reports a failed check, so that it identifies no cause without its test.
fn is_assertion(signature: &str) -> bool {
    let signature = signature.to_ascii_lowercase();
    ["assert", "expect", "fail", "panicked"].iter().any(|word| signature.contains(word))
}
