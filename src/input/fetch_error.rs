//! Errors from reading a git repository or a CI service.

/// Why data could not be read from git or from a CI service.
#[derive(Debug, thiserror::Error)]
pub enum FetchError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Input(#[from] crate::model::Error),
    #[error("`{program}` is not installed\nhint: install it and add it to PATH")]
    NotInstalled { program: String },
    #[error("`{program}` failed: {stderr}")]
    CommandFailed { program: String, exit_code: Option<i32>, stderr: String },
    #[error("`{program}` exceeded the limit of {limit}")]
    LimitExceeded { program: String, limit: String },
    #[error("the repository has no commit `{revision}`\nhint: run `git fetch`, with `--unshallow` in a shallow clone")]
    UnknownRevision { revision: String },
    #[error("the {side} log shows no git revision\nhint: run the build with `envdiff capture --`, or omit --repo")]
    NoRevisionInLog { side: &'static str },
    #[error(
        "the current directory is not on a branch of a git repository with a remote\n\
         hint: pass the run's URL: envdiff why RUN_URL"
    )]
    NoCurrentBranch,
    #[error(
        "`{url}` is not the URL of a CI run\n\
         hint: pass the URL of a GitHub Actions run or job, a GitLab pipeline or job, or a Jenkins build"
    )]
    UnsupportedUrl { url: String },
    #[error("not logged in to {host}, or the token was rejected\nhint: {remedy}")]
    NotLoggedIn { host: String, remedy: String },
    #[error("the API rate limit of {host} is exceeded\nhint: try again later, or use another token")]
    RateLimited { host: String },
    #[error("access to {resource} is forbidden\nhint: the token needs read access to CI runs and repository contents")]
    Forbidden { resource: String },
    #[error("{resource} was not found\nhint: check the URL, and that your account can read the repository")]
    NotFound { resource: String },
    #[error("unexpected response for {resource}: {message}")]
    InvalidResponse { resource: String, message: String },
    #[error("branch `{branch}` has no failed run\nhint: pass the run's URL: envdiff why RUN_URL")]
    NoFailedRun { branch: String },
    #[error("run {run_number} has no failed {job} (status: {status})\nhint: {remedy}")]
    NoFailedJob { run_number: u64, job: String, status: String, remedy: String },
    #[error("the log of job `{job}` has expired or was deleted\nhint: run the job again")]
    LogExpired { job: String },
}

impl FetchError {
    /// Returns the message without its hint, for use in a note.
    pub fn format_summary(&self) -> String {
        self.to_string().lines().next().unwrap_or_default().to_owned()
    }
}
