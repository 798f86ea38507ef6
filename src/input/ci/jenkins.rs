//! Jenkins, through its remote access API. A build is a run with one job.

use super::api::{PAGE_SIZE, encode_component, parse_response};
use super::{Branch, Job, JobResult, Run, Service, Target};
use crate::input::git::CommitReader;
use crate::input::{FetchError, url};
use crate::model::Reason;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::io::Read;
use ureq::http::Uri;

const BUILD_FIELDS: &str = "number,result,timestamp";

struct Jenkins {
    /// Without credentials or a trailing slash.
    job_url: String,
    job_name: String,
    /// The value of the `Authorization` header.
    authorization: Option<String>,
    /// The start of the failed build, in milliseconds since the epoch.
    failed_timestamp: u64,
}

#[derive(Deserialize)]
struct Build {
    number: u64,
    /// `None` while the build runs.
    result: Option<String>,
    timestamp: u64,
}

#[derive(Deserialize)]
struct BuildList {
    builds: Vec<Build>,
}

#[derive(Deserialize)]
struct ParentItem {
    #[serde(rename = "_class")]
    class: String,
    jobs: Vec<ChildJob>,
}

#[derive(Deserialize)]
struct ChildJob {
    name: String,
}

/// Opens the build in `segments`, the path of `uri`. For the URL of a job, opens its last failed build.
pub fn open_build(uri: &Uri, segments: &[&str]) -> Result<Target, FetchError> {
    // A job's own name may be a number.
    let is_build = |index: &usize| {
        let is_name = segments[index - 1] == "job" || !segments[..*index].contains(&"job");
        !is_name && (segments[*index].parse::<u64>().is_ok() || segments[*index].starts_with("last"))
    };
    let build_index = (1..segments.len()).find(is_build).unwrap_or(segments.len());
    let authority = uri.authority().map_or("", |authority| authority.as_str());
    let (user_info, host) = authority.rsplit_once('@').map_or((None, authority), |(user, host)| (Some(user), host));
    let job_url = format!("{}://{host}/{}", uri.scheme_str().unwrap_or("https"), segments[..build_index].join("/"));
    let credentials = user_info.map(String::from).or_else(|| read_credentials(&job_url));
    let authorization = credentials.map(|credentials| format!("Basic {}", BASE64_STANDARD.encode(credentials)));
    let mut service =
        Jenkins { job_url, job_name: segments[build_index - 1].to_owned(), authorization, failed_timestamp: 0 };
    let build_name = segments.get(build_index).unwrap_or(&"lastFailedBuild");
    let build: Build = service.get_json(&format!("{}/{build_name}", service.job_url), BUILD_FIELDS)?;
    service.failed_timestamp = build.timestamp;
    let run = create_run(&service.job_url, &build);
    Ok(Target {
        jobs: service.list_jobs(&run)?,
        service: Box::new(service),
        run,
        is_single_job: true,
        alternative: None,
    })
}

/// Returns `USER:TOKEN` from the variables of the Jenkins CLI, only for a job on the server at `JENKINS_URL`.
fn read_credentials(job_url: &str) -> Option<String> {
    let [server_url, user, token] =
        ["JENKINS_URL", "JENKINS_USER_ID", "JENKINS_API_TOKEN"].map(|name| std::env::var(name).ok());
    job_url.starts_with(&format!("{}/", server_url?.trim_end_matches('/'))).then_some(format!("{}:{}", user?, token?))
}

fn create_run(job_url: &str, build: &Build) -> Run {
    let status = build.result.as_deref().unwrap_or("running").to_lowercase();
    let url = format!("{job_url}/{}", build.number);
    Run { id: build.number, number: build.number, status, branch: None, commit: None, url }
}

impl Jenkins {
    fn download(&self, url: &str) -> Result<Box<dyn Read>, FetchError> {
        let host = || url.split('/').nth(2).unwrap_or_default().to_owned();
        url::download(url, self.authorization.as_deref()).map_err(|reason| match reason {
            Reason::HttpStatus(401 | 403) => FetchError::NotLoggedIn {
                host: host(),
                remedy: "set JENKINS_URL, JENKINS_USER_ID and JENKINS_API_TOKEN".into(),
            },
            Reason::HttpStatus(404) => {
                FetchError::NotFound { resource: url.split('?').next().unwrap_or(url).to_owned() }
            }
            Reason::HttpStatus(429) => FetchError::RateLimited { host: host() },
            other => other.with_input(url).into(),
        })
    }

    /// Requests the `fields` of the object at `url`.
    fn get_json<T: DeserializeOwned>(&self, url: &str, fields: &str) -> Result<T, FetchError> {
        parse_response(url, self.download(&format!("{url}/api/json?tree={}", encode_component(fields)))?)
    }

    /// In a multibranch project, returns the URL of the job for `main` or `master`.
    fn find_base_job(&self) -> Result<Option<String>, FetchError> {
        let parent_url = self.job_url.rsplit_once("/job/").map(|(parent_url, _)| parent_url);
        let Some(parent_url) = parent_url.filter(|url| url.contains("/job/")) else { return Ok(None) };
        let parent: ParentItem = self.get_json(parent_url, "jobs[name]")?;
        let base = ["main", "master"].into_iter().find(|name| parent.jobs.iter().any(|job| job.name == *name));
        let base = base.filter(|name| parent.class.contains("MultiBranch") && *name != self.job_name);
        Ok(base.map(|name| format!("{parent_url}/job/{name}")))
    }
}

impl Service for Jenkins {
    /// Lists only passed builds, because a failed build has no passed job.
    fn list_earlier_runs(&self, branch: Branch, _only_passed: bool) -> Result<Vec<Run>, FetchError> {
        let job_url = if branch == Branch::Base { self.find_base_job()? } else { Some(self.job_url.clone()) };
        let Some(job_url) = job_url else { return Ok(Vec::new()) };
        let list: BuildList = self.get_json(&job_url, &format!("builds[{BUILD_FIELDS}]{{0,{PAGE_SIZE}}}"))?;
        let earlier = list.builds.iter().filter(|build| build.timestamp < self.failed_timestamp);
        let branch = job_url.rsplit('/').next().filter(|_| branch == Branch::Base).map(String::from);
        let runs = earlier.map(|build| Run { branch: branch.clone(), ..create_run(&job_url, build) });
        Ok(runs.filter(|run| run.status == "success").collect())
    }

    fn list_jobs(&self, run: &Run) -> Result<Vec<Job>, FetchError> {
        let result = match &*run.status {
            "success" => JobResult::Passed,
            "failure" | "unstable" => JobResult::Failed,
            "aborted" => JobResult::Inconclusive,
            _ => JobResult::NotFinished,
        };
        Ok(vec![Job { id: run.id, name: self.job_name.clone(), result }])
    }

    fn open_log(&self, run: &Run, _: &Job) -> Result<Box<dyn Read>, FetchError> {
        self.download(&format!("{}/consoleText", run.url))
    }

    fn get_commit_reader(&self) -> Option<&dyn CommitReader> {
        None
    }
}
