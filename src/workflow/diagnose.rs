//! Explains one log, without a good build to compare it with.

use super::compare::{Build, REPORT_VERSION};
use super::jobs::format_other_failures;
use crate::knowledge::Catalogue;
use crate::model::Manifest;
use crate::rank::{self, Diagnosis};
use schemars::JsonSchema;
use serde::Serialize;

/// The root error of one log, the known breakages that match it, and what to check next.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct LogReport {
    /// Raised only when a field is removed or changes its meaning.
    pub report_version: u64,
    /// The subject and status of the build.
    pub build: Build,
    #[serde(flatten)]
    pub diagnosis: Diagnosis,
    /// Warnings about the input.
    pub notes: Vec<String>,
}

/// Returns the report on `run`. If it has several jobs, the report is about the one that decides its status.
pub fn diagnose(run: &Manifest, catalogue: &Catalogue) -> LogReport {
    let job = run.get_deciding_job();
    let notes = job.notes.iter().cloned().chain(format_other_failures(run, job)).collect();
    LogReport { report_version: REPORT_VERSION, build: job.into(), diagnosis: rank::diagnose(job, catalogue), notes }
}
