//! Finds the last run in which a job passed.

use crate::input::FetchError;
use crate::input::ci::{Branch, Job, JobResult, Run, Service};
use crate::limits::MAX_BASELINE_RUNS;
use foldhash::HashMap;
use std::collections::hash_map::Entry;

/// Caches every list, because the failed jobs of one run usually share their baseline run.
pub struct BaselineFinder<'s> {
    service: &'s dyn Service,
    /// By branch, and by whether the list has only passed runs.
    run_lists: HashMap<(Branch, bool), Vec<Run>>,
    /// By the run's URL.
    job_lists: HashMap<String, Vec<Job>>,
}

impl<'s> BaselineFinder<'s> {
    pub fn new(service: &'s dyn Service) -> Self {
        BaselineFinder { service, run_lists: HashMap::default(), job_lists: HashMap::default() }
    }

    /// Searches the most recent runs of `branch`, since a job can pass in a failed run, and then older passed runs.
    pub fn find_passed_job(&mut self, branch: Branch, job_name: &str) -> Result<Option<(Run, Job)>, FetchError> {
        for only_passed in [false, true] {
            let runs = match self.run_lists.entry((branch, only_passed)) {
                Entry::Occupied(entry) => entry.into_mut(),
                Entry::Vacant(entry) => entry.insert(self.service.list_earlier_runs(branch, only_passed)?),
            };
            for run in runs.iter().take(MAX_BASELINE_RUNS) {
                let jobs = match self.job_lists.entry(run.url.clone()) {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => entry.insert(self.service.list_jobs(run)?),
                };
                if let Some(job) = jobs.iter().find(|job| job.name == job_name && job.result == JobResult::Passed) {
                    log::debug!("job {job_name:?} last passed in run {}", run.number);
                    return Ok(Some((run.clone(), job.clone())));
                }
            }
            if runs.len() <= MAX_BASELINE_RUNS {
                break;
            }
        }
        Ok(None)
    }
}
