//! Reads commits of a git repository. No command here writes to the repository or uses the network.

use super::FetchError;
use super::command::{read_bytes, read_output};
use crate::limits::{MAX_API_RESPONSE_BYTES, MAX_CHANGED_PATHS, MAX_LOCK_FILE_BYTES};
use crate::model::Pair;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The paths that differ between two commits.
#[derive(Default)]
pub struct ChangedPaths {
    pub paths: Vec<String>,
    /// Whether a limit truncated the list.
    pub is_truncated: bool,
}

/// Read access to commits, in a local clone or through a service's API. Paths are relative to the repository's root.
pub trait CommitReader {
    fn list_changed_paths(&self, commits: Pair<&str>) -> Result<ChangedPaths, FetchError>;

    /// Lists the files of `commit`. An API lists only the root directory.
    fn list_files(&self, commit: &str) -> Result<Vec<String>, FetchError>;

    /// Returns `None` if `commit` has no file at `path`.
    fn read_file(&self, commit: &str, path: &str) -> Result<Option<Vec<u8>>, FetchError>;
}

/// A local clone.
pub struct Repository {
    /// The root of the working tree, or the directory of a bare repository.
    root: PathBuf,
}

/// Whether `text` is a full or abbreviated commit hash. A revision from a log or an API is used only if it is one.
pub fn is_commit_hash(text: &str) -> bool {
    (7..=64).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl Repository {
    /// Opens the repository that contains `directory`.
    pub fn open(directory: &Path) -> Result<Self, FetchError> {
        let path_to_root = Repository { root: directory.to_owned() }.read_line(&["rev-parse", "--show-cdup"])?;
        Ok(Repository { root: directory.join(path_to_root) })
    }

    /// Opens the repository and expands `hashes`, which are untrusted, with one command, because starting git takes as
    /// long as comparing two small logs. A hash never resolves to a branch or tag that has the same name.
    pub fn open_with_commits(directory: &Path, hashes: Pair<&str>) -> Result<(Self, Pair<String>), FetchError> {
        let to_error = |hash: &str| FetchError::UnknownRevision { revision: hash.to_owned() };
        if let Some(invalid) = hashes.into_array().into_iter().find(|hash| !is_commit_hash(hash)) {
            return Err(to_error(invalid));
        }
        let Pair { good, bad } = hashes.map(|hash| format!("{hash}^{{commit}}"));
        let arguments = ["rev-parse", "--revs-only", &good, &bad, "--show-cdup"];
        let output = Repository { root: directory.to_owned() }.read_line(&arguments)?;
        let mut lines = output.lines();
        let mut take_commit = |hash: &str| {
            let commit = lines.next().filter(|commit| commit.starts_with(&hash.to_ascii_lowercase()));
            commit.map(String::from).ok_or_else(|| to_error(hash))
        };
        let commits = Pair::new(take_commit(hashes.good)?, take_commit(hashes.bad)?);
        Ok((Repository { root: directory.join(lines.next().unwrap_or_default()) }, commits))
    }

    /// Returns `false` if git cannot find a repository from the current directory.
    pub fn may_contain_current_directory() -> bool {
        let is_root = |directory: &Path| [".git", "HEAD"].iter().any(|name| directory.join(name).exists());
        std::env::var_os("GIT_DIR").is_some() || std::env::current_dir().is_ok_and(|path| path.ancestors().any(is_root))
    }

    pub fn get_root(&self) -> &Path {
        &self.root
    }

    /// Returns the hash of the commit that `revision` names, in any syntax that git accepts.
    pub fn resolve_commit(&self, revision: &str) -> Result<String, FetchError> {
        match self.read_line(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")]) {
            Err(FetchError::CommandFailed { .. }) => Err(FetchError::UnknownRevision { revision: revision.to_owned() }),
            result => result,
        }
    }

    pub fn get_current_branch(&self) -> Result<String, FetchError> {
        self.read_line(&["symbolic-ref", "--short", "HEAD"])
    }

    /// Returns the URL of the current branch's remote, or of `origin`.
    pub fn get_remote_url(&self) -> Result<String, FetchError> {
        self.read_line(&["ls-remote", "--get-url"])
    }

    /// Lists the tracked files of the working tree, and the untracked ones that are not ignored.
    pub fn list_working_tree_files(&self) -> Result<Vec<String>, FetchError> {
        self.read_paths(&["ls-files", "-z", "--cached", "--others", "--exclude-standard"])
    }

    /// Lists the tracked files that differ from `HEAD`.
    pub fn list_modified_files(&self) -> Result<Vec<String>, FetchError> {
        let entries = self.read_paths(&["status", "-z", "--porcelain", "--no-renames", "--untracked-files=no"])?;
        Ok(entries.iter().filter_map(|entry| entry.get("XY ".len()..)).map(String::from).collect())
    }

    fn run_git(&self, arguments: &[&str], max_bytes: u64) -> Result<Vec<u8>, FetchError> {
        log::debug!("git {arguments:?}");
        let mut command = Command::new("git");
        // Without `protocol.allow`, git fetches the objects that a partial clone lacks.
        command.args(["--no-optional-locks", "--literal-pathspecs", "-c", "protocol.allow=never", "-C"]);
        read_bytes(read_output(command.arg(&self.root).args(arguments).env("GIT_NO_LAZY_FETCH", "1"), max_bytes)?)
    }

    fn read_line(&self, arguments: &[&str]) -> Result<String, FetchError> {
        Ok(String::from_utf8_lossy(&self.run_git(arguments, MAX_API_RESPONSE_BYTES)?).trim_end().to_owned())
    }

    fn read_paths(&self, arguments: &[&str]) -> Result<Vec<String>, FetchError> {
        let output = self.run_git(arguments, MAX_API_RESPONSE_BYTES)?;
        Ok(String::from_utf8_lossy(&output).split_terminator('\0').map(String::from).collect())
    }
}

impl CommitReader for Repository {
    fn list_changed_paths(&self, commits: Pair<&str>) -> Result<ChangedPaths, FetchError> {
        let mut paths = self.read_paths(&["diff-tree", "-r", "-z", "--name-only", commits.good, commits.bad])?;
        let is_truncated = paths.len() > MAX_CHANGED_PATHS;
        paths.truncate(MAX_CHANGED_PATHS);
        Ok(ChangedPaths { paths, is_truncated })
    }

    fn list_files(&self, commit: &str) -> Result<Vec<String>, FetchError> {
        self.read_paths(&["ls-tree", "-r", "-z", "--name-only", commit])
    }

    fn read_file(&self, commit: &str, path: &str) -> Result<Option<Vec<u8>>, FetchError> {
        // The mode of a regular file starts with 100. The blob of a symbolic link contains only its target.
        if !self.read_line(&["ls-tree", commit, "--", path])?.starts_with("100") {
            return Ok(None);
        }
        self.run_git(&["cat-file", "blob", &format!("{commit}:{path}")], MAX_LOCK_FILE_BYTES).map(Some)
    }
}
