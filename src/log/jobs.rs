//! Finds where one CI job ends and the next begins, in `gh run view --log` output, a run's zip or concatenated logs.

use super::scanner::Line;
use bstr::ByteSlice;

/// The line that a CI runner prints once per job, at or near its start.
const RUNNER_BANNERS: [&str; 3] =
    ["Current runner version: ", "Running with gitlab-runner ", "##[section]Starting: Initialize job"];
/// GitHub prints this while the job is queued, so it precedes the banner.
const QUEUE_HEADER: &str = "Requested labels: ";
const JOB_NAME_HEADER: &str = "Complete job name: ";

/// The state of the job that is being read.
#[derive(Default)]
pub struct JobTracker {
    /// The job name in the line prefix of `gh run view --log`.
    prefix_name: Option<Vec<u8>>,
    /// The job name that the runner printed.
    printed_name: Option<String>,
    has_banner: bool,
}

impl JobTracker {
    /// Whether `line` belongs to a job after the current one.
    pub fn is_next_job(&self, line: &Line) -> bool {
        match (&self.prefix_name, line.job_step) {
            (Some(name), Some(prefix)) => name != prefix.job,
            _ => self.has_banner && (is_banner(line.text) || line.text.starts_with_str(QUEUE_HEADER)),
        }
    }

    /// Records `line` as part of the current job.
    pub fn record_line(&mut self, line: &Line) {
        if self.prefix_name.is_none() {
            self.prefix_name = line.job_step.map(|prefix| prefix.job.to_vec());
        }
        self.has_banner = self.has_banner || is_banner(line.text);
        if self.printed_name.is_none() {
            self.printed_name = line.text.strip_prefix(JOB_NAME_HEADER.as_bytes()).map(decode_name);
        }
    }

    pub fn into_name(self) -> Option<String> {
        self.prefix_name.as_deref().map(decode_name).or(self.printed_name)
    }
}

fn is_banner(text: &[u8]) -> bool {
    RUNNER_BANNERS.iter().any(|banner| text.starts_with_str(banner))
}

fn decode_name(name: &[u8]) -> String {
    name[..name.len().min(crate::limits::MAX_QUOTE_BYTES)].to_str_lossy().into_owned()
}
