//! The options that select a git repository.

use envdiff::workflow::repository::RepositoryChoice;
use std::ffi::OsString;

#[derive(clap::Args)]
#[group(skip)]
pub struct RepositoryOptions {
    /// Read lock files and changed paths from this git repository [default: the current one, if it has both revisions]
    // Not a `PathBuf`, which would forbid `-o` inside the directory.
    #[arg(long, value_name = "DIR")]
    repo: Option<OsString>,
    /// Do not read lock files or changed paths from git
    // An `Option`, so that `validate_args` can tell whether it was given.
    #[arg(long, conflicts_with = "repo", num_args = 0, default_missing_value = "true")]
    no_repo: Option<bool>,
}

impl RepositoryOptions {
    pub fn get_choice(&self) -> RepositoryChoice<'_> {
        match (&self.repo, self.no_repo) {
            (Some(directory), _) => RepositoryChoice::Explicit(directory.as_ref()),
            (None, Some(_)) => RepositoryChoice::Disabled,
            (None, None) => RepositoryChoice::Current,
        }
    }
}
