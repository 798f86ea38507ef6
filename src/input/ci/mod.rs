//! Reads runs, jobs and logs from GitHub Actions, GitLab CI and Jenkins.

mod api;
mod github;
mod gitlab;
mod jenkins;

use super::FetchError;
use super::git::{CommitReader, Repository};
use crate::text::Secrets;
use std::io::Read;
use std::path::Path;
use ureq::http::Uri;

/// A workflow run, pipeline or build.
#[derive(Clone, Debug)]
pub struct Run {
    pub id: u64,
    /// The number that the service displays.
    pub number: u64,
    /// The service's word for the run's result or state.
    pub status: String,
    pub branch: Option<String>,
    pub commit: Option<String>,
    pub url: String,
}

#[derive(Clone, Debug)]
pub struct Job {
    pub id: u64,
    /// Includes the matrix values.
    pub name: String,
    pub result: JobResult,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JobResult {
    Passed,
    Failed,
    /// Canceled, or failed with permission to fail. Analyzed only on request.
    Inconclusive,
    /// Skipped or still running, so there is no complete log.
    NotFinished,
}

/// Where to look for a baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Branch {
    /// The branch of the failed run.
    Same,
    /// The target of its pull request, or else the default branch.
    Base,
}

/// A connection to a CI service, for one failed run.
pub trait Service {
    /// Lists the runs of the same workflow that precede the failed run, newest first.
    fn list_earlier_runs(&self, branch: Branch, only_passed: bool) -> Result<Vec<Run>, FetchError>;

    /// Lists the latest attempt of each job.
    fn list_jobs(&self, run: &Run) -> Result<Vec<Job>, FetchError>;

    fn open_log(&self, run: &Run, job: &Job) -> Result<Box<dyn Read>, FetchError>;

    /// Returns `None` if the service does not host the repository.
    fn get_commit_reader(&self) -> Option<&dyn CommitReader>;
}

/// The run to explain.
pub struct Target {
    pub service: Box<dyn Service>,
    pub run: Run,
    /// The run's jobs, or only the one that the URL names.
    pub jobs: Vec<Job>,
    pub is_single_job: bool,
    /// Where else a failure may be, as a hint for a run without failed jobs.
    pub alternative: Option<String>,
}

/// Opens the run or job at `url`, a page of the service's web interface.
pub fn open_url(url: &str) -> Result<Target, FetchError> {
    let unsupported = || FetchError::UnsupportedUrl { url: Secrets::default().mask_text(url) };
    let uri: Uri = url.parse().ok().filter(|_| super::is_url(url)).ok_or_else(unsupported)?;
    let host = uri.authority().and_then(|authority| authority.as_str().rsplit('@').next()).ok_or_else(unsupported)?;
    let segments: Vec<&str> = uri.path().split('/').filter(|segment| !segment.is_empty()).collect();
    let parse_id = |segment: &str| segment.parse::<u64>().map_err(|_| unsupported());
    if let [owner, name, "actions", "runs", run_id, ref rest @ ..] = segments[..] {
        let part = match rest {
            ["job", id, ..] => github::RunPart::Job(parse_id(id)?),
            ["attempts", number, ..] => github::RunPart::Attempt(parse_id(number)?),
            _ => github::RunPart::LatestAttempt,
        };
        return github::open_run(host, &format!("{owner}/{name}"), parse_id(run_id)?, part);
    }
    if let Some(index) = segments.iter().position(|segment| *segment == "-") {
        let project = segments[..index].join("/");
        return match segments[index + 1..] {
            ["pipelines", id, ..] => gitlab::open_pipeline(host, &project, parse_id(id)?),
            ["jobs", id, ..] => gitlab::open_job(host, &project, parse_id(id)?),
            _ => Err(unsupported()),
        };
    }
    if segments.contains(&"job") { jenkins::open_build(&uri, &segments) } else { Err(unsupported()) }
}

/// Opens the latest failed run of the branch that is checked out in `directory`.
pub fn open_latest_failure(directory: &Path) -> Result<Target, FetchError> {
    let read_checkout = || {
        let repository = Repository::open(directory)?;
        Ok((repository.get_current_branch()?, repository.get_remote_url()?, repository))
    };
    let (branch, remote_url, repository) = read_checkout().map_err(|error| match error {
        FetchError::CommandFailed { .. } => FetchError::NoCurrentBranch,
        other => other,
    })?;
    let host = parse_remote_host(&remote_url);
    log::debug!("branch {branch:?} on host {host:?}");
    let root = repository.get_root();
    if !host.contains("github") && (host.contains("gitlab") || root.join(".gitlab-ci.yml").is_file()) {
        gitlab::open_latest_failure(root, &branch)
    } else {
        // A name without a dot is an SSH alias, for which gh's default host applies.
        github::open_latest_failure(root, host.contains('.').then(|| host.trim_start_matches("ssh.")), &branch)
    }
}

/// Returns the host of `scheme://user@host/path` or `user@host:path`, or an empty string for a local path.
fn parse_remote_host(url: &str) -> &str {
    let address = url.split_once("://").map_or(url, |(_, address)| address);
    let authority = address.split('/').next().filter(|_| url.contains(':')).unwrap_or_default();
    authority.rsplit('@').next().and_then(|host| host.split(':').next()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_host_of_each_remote_syntax() {
        assert_eq!(parse_remote_host("git@example.org:a/b.git"), "example.org");
        assert_eq!(parse_remote_host("https://user:token@example.org/a/b"), "example.org");
        assert_eq!(parse_remote_host("ssh://git@example.org:2222/a/b"), "example.org");
        assert_eq!(parse_remote_host("../b.git"), "");
    }
}
