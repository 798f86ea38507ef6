//! GitLab CI, through `glab api`.

use super::api::{ApiClient, DirectoryEntry, PAGE_SIZE, encode_component};
use super::{Branch, Job, JobResult, Run, Service, Target};
use crate::input::FetchError;
use crate::input::git::{ChangedPaths, CommitReader};
use crate::model::Pair;
use serde::Deserialize;
use std::io::Read;
use std::path::Path;

struct GitLab {
    client: ApiClient,
    /// `projects/ID`.
    prefix: String,
    failed_pipeline: Pipeline,
}

#[derive(Deserialize)]
struct Pipeline {
    id: u64,
    /// Missing from a merge request's list of pipelines.
    project_id: Option<u64>,
    status: String,
    source: Option<String>,
    /// A branch, a tag, or `refs/merge-requests/NUMBER/head`.
    r#ref: String,
    sha: String,
    web_url: Option<String>,
    created_at: Option<String>,
}

#[derive(Deserialize)]
struct PipelineJob {
    id: u64,
    name: String,
    status: String,
    allow_failure: bool,
    pipeline: Pipeline,
}

#[derive(Deserialize)]
struct MergeRequest {
    iid: u64,
    target_branch: String,
}

#[derive(Deserialize)]
struct Comparison {
    diffs: Vec<ChangedFile>,
    compare_timeout: bool,
}

#[derive(Deserialize)]
struct ChangedFile {
    old_path: String,
    new_path: String,
}

impl From<&Pipeline> for Run {
    fn from(pipeline: &Pipeline) -> Self {
        Run {
            id: pipeline.id,
            number: pipeline.id,
            status: pipeline.status.clone(),
            branch: Some(pipeline.r#ref.clone()),
            commit: Some(pipeline.sha.clone()),
            url: pipeline.web_url.clone().unwrap_or_default(),
        }
    }
}

impl From<&PipelineJob> for Job {
    fn from(job: &PipelineJob) -> Self {
        let result = match &*job.status {
            "success" => JobResult::Passed,
            "failed" if !job.allow_failure => JobResult::Failed,
            "failed" | "canceled" => JobResult::Inconclusive,
            _ => JobResult::NotFinished,
        };
        Job { id: job.id, name: job.name.clone(), result }
    }
}

fn format_prefix(project: &str) -> String {
    format!("projects/{}", encode_component(project))
}

pub fn open_pipeline(host: &str, project: &str, pipeline_id: u64) -> Result<Target, FetchError> {
    create_target(ApiClient::new("glab", host), format_prefix(project), pipeline_id, None)
}

pub fn open_job(host: &str, project: &str, job_id: u64) -> Result<Target, FetchError> {
    let (client, prefix) = (ApiClient::new("glab", host), format_prefix(project));
    let job: PipelineJob = client.get_json(&format!("{prefix}/jobs/{job_id}"))?;
    create_target(client, prefix, job.pipeline.id, Some(Job::from(&job)))
}

pub fn open_latest_failure(directory: &Path, branch: &str) -> Result<Target, FetchError> {
    let client = ApiClient { program: "glab", host: None, directory: directory.to_owned() };
    let (prefix, encoded_branch) = ("projects/:fullpath", encode_component(branch));
    let mut pipelines: Vec<Pipeline> =
        client.get_json(&format!("{prefix}/pipelines?ref={encoded_branch}&status=failed"))?;
    // A merge request's pipelines run on a ref of their own.
    let merge_requests: Vec<MergeRequest> =
        client.get_json(&format!("{prefix}/merge_requests?source_branch={encoded_branch}&state=opened"))?;
    if let Some(MergeRequest { iid, .. }) = merge_requests.first() {
        pipelines.extend(client.get_json::<Vec<Pipeline>>(&format!("{prefix}/merge_requests/{iid}/pipelines"))?);
    }
    let latest = pipelines.iter().filter(|pipeline| pipeline.status == "failed").max_by_key(|pipeline| pipeline.id);
    let latest = latest.ok_or_else(|| FetchError::NoFailedRun { branch: branch.to_owned() })?;
    create_target(client, latest.project_id.map_or(prefix.to_owned(), |id| format!("projects/{id}")), latest.id, None)
}

fn create_target(client: ApiClient, prefix: String, pipeline_id: u64, job: Option<Job>) -> Result<Target, FetchError> {
    let failed_pipeline: Pipeline = client.get_json(&format!("{prefix}/pipelines/{pipeline_id}"))?;
    let (run, is_single_job) = (Run::from(&failed_pipeline), job.is_some());
    let service = GitLab { client, prefix, failed_pipeline };
    let jobs = job.map_or_else(|| service.list_jobs(&run), |job| Ok(vec![job]))?;
    let alternative = Some("for a downstream pipeline or a retried job, pass its own URL".to_owned());
    Ok(Target { service: Box::new(service), run, jobs, is_single_job, alternative })
}

impl GitLab {
    fn get_base_branch(&self) -> Result<String, FetchError> {
        #[derive(Deserialize)]
        struct Project {
            default_branch: String,
        }
        let merge_request = self.failed_pipeline.r#ref.strip_prefix("refs/merge-requests/");
        match merge_request.and_then(|rest| rest.split('/').next()?.parse::<u64>().ok()) {
            Some(iid) => Ok(self
                .client
                .get_json::<MergeRequest>(&format!("{}/merge_requests/{iid}", self.prefix))?
                .target_branch),
            None => Ok(self.client.get_json::<Project>(&self.prefix)?.default_branch),
        }
    }
}

impl Service for GitLab {
    fn list_earlier_runs(&self, branch: Branch, only_passed: bool) -> Result<Vec<Run>, FetchError> {
        let failed = &self.failed_pipeline;
        let name = if branch == Branch::Base { self.get_base_branch()? } else { failed.r#ref.clone() };
        if branch == Branch::Base && name == failed.r#ref {
            return Ok(Vec::new());
        }
        let parameters = [
            ("ref", Some(&*name)),
            ("created_before", failed.created_at.as_deref()),
            ("status", only_passed.then_some("success")),
            // Child pipelines are listed only on request.
            ("source", failed.source.as_deref().filter(|source| *source == "parent_pipeline")),
        ];
        let query: String = parameters
            .iter()
            .filter_map(|(key, value)| Some(format!("&{key}={}", encode_component((*value)?))))
            .collect();
        let pipelines: Vec<Pipeline> =
            self.client.get_json(&format!("{}/pipelines?per_page={PAGE_SIZE}{query}", self.prefix))?;
        Ok(pipelines.iter().filter(|pipeline| pipeline.id < failed.id).map(Run::from).collect())
    }

    fn list_jobs(&self, run: &Run) -> Result<Vec<Job>, FetchError> {
        let resource = format!("{}/pipelines/{}/jobs", self.prefix, run.id);
        self.client.get_pages(&resource, |page: Vec<PipelineJob>| page.iter().map(Job::from).collect())
    }

    fn open_log(&self, _: &Run, job: &Job) -> Result<Box<dyn Read>, FetchError> {
        self.client.get_log(&format!("{}/jobs/{}/trace", self.prefix, job.id))
    }

    fn get_commit_reader(&self) -> Option<&dyn CommitReader> {
        Some(self)
    }
}

impl CommitReader for GitLab {
    fn list_changed_paths(&self, Pair { good, bad }: Pair<&str>) -> Result<ChangedPaths, FetchError> {
        let resource = format!("{}/repository/compare?from={good}&to={bad}&straight=true", self.prefix);
        let comparison: Comparison = self.client.get_json(&resource)?;
        let mut paths: Vec<_> = comparison.diffs.into_iter().flat_map(|file| [file.old_path, file.new_path]).collect();
        paths.dedup();
        Ok(ChangedPaths { paths, is_truncated: comparison.compare_timeout })
    }

    fn list_files(&self, commit: &str) -> Result<Vec<String>, FetchError> {
        let resource = format!("{}/repository/tree?ref={commit}", self.prefix);
        self.client.get_pages(&resource, |page: Vec<DirectoryEntry>| page.into_iter().map(|entry| entry.path).collect())
    }

    fn read_file(&self, commit: &str, path: &str) -> Result<Option<Vec<u8>>, FetchError> {
        self.client
            .get_file(&format!("{}/repository/files/{}/raw?ref={commit}", self.prefix, encode_component(path)), &[])
    }
}
