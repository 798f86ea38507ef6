//! GitHub Actions, through `gh api`.

use super::api::{ApiClient, DirectoryEntry, PAGE_SIZE, encode_component};
use super::{Branch, Job, JobResult, Run, Service, Target};
use crate::input::FetchError;
use crate::input::git::{ChangedPaths, CommitReader};
use crate::model::Pair;
use serde::Deserialize;
use std::io::Read;
use std::path::Path;

/// A comparison lists at most this many files.
const MAX_COMPARED_FILES: usize = 300;

/// The part of a run that a URL names.
#[derive(Clone, Copy)]
pub enum RunPart {
    LatestAttempt,
    Attempt(u64),
    Job(u64),
}

struct GitHub {
    client: ApiClient,
    /// `repos/OWNER/NAME`.
    prefix: String,
    failed_run: WorkflowRun,
}

#[derive(Deserialize)]
struct WorkflowRun {
    id: u64,
    run_number: u64,
    run_attempt: Option<u64>,
    workflow_id: u64,
    status: Option<String>,
    conclusion: Option<String>,
    head_branch: Option<String>,
    head_sha: String,
    html_url: String,
    created_at: String,
    repository: RepositoryName,
    /// Differs from `repository` for a pull request from a fork. `None` if the fork was deleted.
    head_repository: Option<RepositoryName>,
    pull_requests: Option<Vec<PullRequest>>,
}

#[derive(Deserialize, PartialEq)]
struct RepositoryName {
    full_name: String,
}

#[derive(Deserialize)]
struct PullRequest {
    base: GitReference,
}

#[derive(Deserialize)]
struct GitReference {
    r#ref: String,
}

#[derive(Deserialize)]
struct RunList {
    workflow_runs: Vec<WorkflowRun>,
}

#[derive(Deserialize)]
struct WorkflowJob {
    id: u64,
    name: String,
    conclusion: Option<String>,
}

#[derive(Deserialize)]
struct JobList {
    jobs: Vec<WorkflowJob>,
}

#[derive(Deserialize)]
struct Comparison {
    /// `ahead`, `behind`, `diverged` or `identical`.
    status: String,
    #[serde(default)]
    files: Vec<ChangedFile>,
}

#[derive(Deserialize)]
struct ChangedFile {
    filename: String,
    previous_filename: Option<String>,
}

impl From<&WorkflowRun> for Run {
    fn from(run: &WorkflowRun) -> Self {
        let status = run.conclusion.clone().or_else(|| run.status.clone()).unwrap_or_default();
        Run {
            id: run.id,
            number: run.run_number,
            status,
            branch: run.head_branch.clone(),
            commit: Some(run.head_sha.clone()),
            url: run.html_url.clone(),
        }
    }
}

impl From<WorkflowJob> for Job {
    fn from(WorkflowJob { id, name, conclusion }: WorkflowJob) -> Self {
        let result = match conclusion.as_deref() {
            Some("success") => JobResult::Passed,
            Some("failure" | "timed_out") => JobResult::Failed,
            Some("cancelled") => JobResult::Inconclusive,
            _ => JobResult::NotFinished,
        };
        Job { id, name, result }
    }
}

pub fn open_run(host: &str, repository: &str, run_id: u64, part: RunPart) -> Result<Target, FetchError> {
    let client = ApiClient::new("gh", host);
    let run = client.get_json(&format!("repos/{repository}/actions/runs/{run_id}"))?;
    create_target(client, run, part)
}

pub fn open_latest_failure(directory: &Path, host: Option<&str>, branch: &str) -> Result<Target, FetchError> {
    let client = ApiClient { program: "gh", host: host.map(String::from), directory: directory.to_owned() };
    let query = format!("branch={}&status=failure&per_page={PAGE_SIZE}", encode_component(branch));
    let mut runs = client.get_json::<RunList>(&format!("repos/{{owner}}/{{repo}}/actions/runs?{query}"))?.workflow_runs;
    // A pull request from a fork's `main` is listed under that name too.
    runs.sort_by_key(|run| run.head_repository.as_ref() != Some(&run.repository));
    let run = runs.into_iter().next().ok_or_else(|| FetchError::NoFailedRun { branch: branch.to_owned() })?;
    create_target(client, run, RunPart::LatestAttempt)
}

fn create_target(client: ApiClient, failed_run: WorkflowRun, part: RunPart) -> Result<Target, FetchError> {
    let run = Run::from(&failed_run);
    let attempt = if let RunPart::Attempt(number) = part { number } else { failed_run.run_attempt.unwrap_or(1) };
    let service = GitHub { client, prefix: format!("repos/{}", failed_run.repository.full_name), failed_run };
    let jobs = match part {
        RunPart::LatestAttempt => service.list_jobs(&run)?,
        RunPart::Attempt(number) => service.read_job_list(&format!("{}/attempts/{number}", run.id))?,
        RunPart::Job(id) => {
            vec![service.client.get_json::<WorkflowJob>(&format!("{}/actions/jobs/{id}", service.prefix))?.into()]
        }
    };
    let alternative =
        (attempt > 1).then(|| format!("for the previous attempt, pass {}/attempts/{}", run.url, attempt - 1));
    Ok(Target { service: Box::new(service), run, jobs, is_single_job: matches!(part, RunPart::Job(_)), alternative })
}

impl GitHub {
    fn read_job_list(&self, run_path: &str) -> Result<Vec<Job>, FetchError> {
        let resource = format!("{}/actions/runs/{run_path}/jobs", self.prefix);
        self.client.get_pages(&resource, |page: JobList| page.jobs.into_iter().map(Job::from).collect())
    }

    fn get_base_branch(&self) -> Result<String, FetchError> {
        #[derive(Deserialize)]
        struct RepositoryDetails {
            default_branch: String,
        }
        match self.failed_run.pull_requests.iter().flatten().next() {
            Some(pull_request) => Ok(pull_request.base.r#ref.clone()),
            None => Ok(self.client.get_json::<RepositoryDetails>(&self.prefix)?.default_branch),
        }
    }
}

impl Service for GitHub {
    fn list_earlier_runs(&self, branch: Branch, only_passed: bool) -> Result<Vec<Run>, FetchError> {
        let failed = &self.failed_run;
        let own_head = (failed.head_branch.clone().unwrap_or_default(), failed.head_repository.as_ref());
        let head =
            if branch == Branch::Base { (self.get_base_branch()?, Some(&failed.repository)) } else { own_head.clone() };
        if branch == Branch::Base && head == own_head {
            return Ok(Vec::new());
        }
        let resource = format!(
            "{}/actions/workflows/{}/runs?branch={}&created={}&per_page={PAGE_SIZE}{}",
            self.prefix,
            failed.workflow_id,
            encode_component(&head.0),
            encode_component(&format!("<={}", failed.created_at)),
            if only_passed { "&status=success" } else { "" },
        );
        let runs = self.client.get_json::<RunList>(&resource)?.workflow_runs;
        let is_candidate =
            |run: &&WorkflowRun| run.run_number < failed.run_number && run.head_repository.as_ref() == head.1;
        Ok(runs.iter().filter(is_candidate).map(Run::from).collect())
    }

    fn list_jobs(&self, run: &Run) -> Result<Vec<Job>, FetchError> {
        self.read_job_list(&run.id.to_string())
    }

    fn open_log(&self, _: &Run, job: &Job) -> Result<Box<dyn Read>, FetchError> {
        self.client.get_log(&format!("{}/actions/jobs/{}/logs", self.prefix, job.id))
    }

    fn get_commit_reader(&self) -> Option<&dyn CommitReader> {
        Some(self)
    }
}

impl CommitReader for GitHub {
    fn list_changed_paths(&self, Pair { good, bad }: Pair<&str>) -> Result<ChangedPaths, FetchError> {
        let mut changed = ChangedPaths::default();
        // A comparison starts at the merge base. Unless that is `good`, the changes on its side count too.
        for (base, head) in [(good, bad), (bad, good)] {
            let comparison: Comparison =
                self.client.get_json(&format!("{}/compare/{base}...{head}?per_page=1", self.prefix))?;
            changed.is_truncated |= comparison.files.len() >= MAX_COMPARED_FILES;
            let paths = comparison.files.into_iter().flat_map(|file| [Some(file.filename), file.previous_filename]);
            changed.paths.extend(paths.flatten());
            if !matches!(&*comparison.status, "behind" | "diverged") {
                break;
            }
        }
        changed.paths.sort();
        changed.paths.dedup();
        Ok(changed)
    }

    fn list_files(&self, commit: &str) -> Result<Vec<String>, FetchError> {
        let entries: Vec<DirectoryEntry> = self.client.get_json(&format!("{}/contents?ref={commit}", self.prefix))?;
        Ok(entries.into_iter().map(|entry| entry.path).collect())
    }

    fn read_file(&self, commit: &str, path: &str) -> Result<Option<Vec<u8>>, FetchError> {
        let resource = format!("{}/contents/{}?ref={commit}", self.prefix, encode_component(path).replace("%2F", "/"));
        self.client.get_file(&resource, &["--header", "Accept: application/vnd.github.raw+json"])
    }
}
