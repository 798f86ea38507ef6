//! Adds what git knows to a comparison: the lock files at each build's revision, and the paths that changed.

use super::read::Reader;
use crate::input::git::{ChangedPaths, CommitReader, Repository};
use crate::inventory::capture::get_uncommitted_changes;
use crate::inventory::{PathKind, classify_path, lock};
use crate::limits::MAX_LOCK_FILES;
use crate::model::{Kind, Manifest, Pair, Reason, Side};
use crate::text::escape_control_characters;
use std::path::Path;

use crate::input::FetchError;

/// The number of paths that the note about a commit range names.
const MAX_NAMED_PATHS: usize = 3;

/// Which local repository to read.
#[derive(Clone, Copy)]
pub enum RepositoryChoice<'a> {
    /// The repository of the current directory, if it has both revisions.
    Current,
    /// This repository. It is an error if a revision is missing.
    Explicit(&'a Path),
    Disabled,
}

impl RepositoryChoice<'_> {
    /// Returns the repository and the full hashes of `revisions`, or `None` if no repository applies.
    pub(super) fn resolve(
        self,
        revisions: Pair<Option<&str>>,
    ) -> Result<Option<(Repository, Pair<String>)>, FetchError> {
        let resolve_in = |directory| {
            let good = revisions.good.ok_or(FetchError::NoRevisionInLog { side: "good" })?;
            let bad = revisions.bad.ok_or(FetchError::NoRevisionInLog { side: "bad" })?;
            Repository::open_with_commits(directory, Pair::new(good, bad))
        };
        match self {
            RepositoryChoice::Current if !Repository::may_contain_current_directory() => Ok(None),
            RepositoryChoice::Current => {
                Ok(resolve_in(Path::new(".")).inspect_err(|error| log::debug!("git is not used: {error}")).ok())
            }
            RepositoryChoice::Explicit(directory) => resolve_in(directory).map(Some),
            RepositoryChoice::Disabled => Ok(None),
        }
    }
}

pub(super) fn get_revision(manifest: &Manifest) -> Option<&str> {
    manifest.value(Kind::Source, "revision")
}

/// Adds the lock files and changed paths from the repository that `choice` selects, and returns notes for the report.
pub fn add_repository_facts(
    reader: &Reader,
    choice: RepositoryChoice,
    manifests: &mut Pair<Manifest>,
) -> Result<Vec<String>, FetchError> {
    let Some((repository, commits)) = choice.resolve(super::jobs::select_jobs(manifests.as_ref()).map(get_revision))?
    else {
        return Ok(Vec::new());
    };
    match CommitRange::read(reader, &repository, commits.as_ref().map(String::as_str)) {
        Ok(range) => Ok(range.apply(manifests)),
        Err(error) if matches!(choice, RepositoryChoice::Current) => Ok(vec![format_failure_note(&error)]),
        Err(error) => Err(error),
    }
}

pub(super) fn format_failure_note(error: &FetchError) -> String {
    format!("lock files and changed paths were not read: {}.", escape_control_characters(&error.format_summary()))
}

/// Returns the packages of every lock file at `revision`, or in the working tree if `revision` is `None`.
pub fn read_lock_files(
    reader: &Reader,
    repository: &Repository,
    revision: Option<&str>,
) -> Result<Manifest, FetchError> {
    let commit = revision.map(|revision| repository.resolve_commit(revision)).transpose()?;
    let paths = match &commit {
        Some(commit) => repository.list_files(commit)?,
        None => repository.list_working_tree_files()?,
    };
    let (mut manifest, mut lock_files) = (Manifest::default(), Vec::new());
    for path in select_lock_paths(&paths, &mut manifest.notes) {
        let content = match &commit {
            Some(commit) => repository.read_file(commit, path)?,
            None => {
                Some(repository.get_root().join(path)).filter(|path| path.is_file()).map(fs_err::read).transpose()?
            }
        };
        lock_files.extend(content.and_then(|content| parse_lock_file(reader, path, &content, &mut manifest.notes)));
    }
    lock::merge_lock_files(&mut manifest, lock_files);
    Ok(manifest)
}

/// What differs between two commits.
pub(super) struct CommitRange {
    /// `None` if the list is incomplete.
    changed_paths: Option<Vec<String>>,
    lock_files: Pair<Vec<Manifest>>,
    /// `GOOD..BAD`, abbreviated.
    name: String,
    notes: Vec<String>,
}

impl CommitRange {
    /// Reads the lock files that changed or, if none did, those nearest to the root.
    pub fn read(reader: &Reader, source: &dyn CommitReader, commits: Pair<&str>) -> Result<Self, FetchError> {
        let is_same_commit = commits.good == commits.bad;
        let changed = if is_same_commit { ChangedPaths::default() } else { source.list_changed_paths(commits)? };
        let (mut notes, mut lock_files) = (Vec::new(), Pair::<Vec<Manifest>>::default());
        let mut lock_paths: Vec<String> = select_lock_paths(&changed.paths, &mut notes).map(String::from).collect();
        let is_unchanged = lock_paths.is_empty() && !changed.is_truncated;
        if lock_paths.is_empty() {
            let files = source.list_files(commits.bad)?;
            lock_paths = select_lock_paths(&files, &mut Vec::new()).map(String::from).collect();
            let min_depth = lock_paths.first().map(|path| get_depth(path));
            lock_paths.retain(|path| Some(get_depth(path)) == min_depth);
        }
        for path in &lock_paths {
            let mut read_at = |commit| {
                let content = source.read_file(commit, path)?;
                Ok::<_, FetchError>(content.and_then(|content| parse_lock_file(reader, path, &content, &mut notes)))
            };
            let bad = read_at(commits.bad)?;
            lock_files.good.extend(if is_unchanged { bad.clone() } else { read_at(commits.good)? });
            lock_files.bad.extend(bad);
        }
        let name = format!("{:.7}..{:.7}", commits.good, commits.bad);
        if changed.is_truncated {
            notes.push(format!("too many files changed in {name} to list them all."));
        }
        notes.dedup();
        let secrets = reader.create_secrets();
        let sanitize = |text: &String| escape_control_characters(&secrets.mask_text(text)).into_owned();
        let changed_paths = (!changed.is_truncated).then(|| changed.paths.iter().map(sanitize).collect());
        Ok(CommitRange { changed_paths, lock_files, name, notes: notes.iter().map(sanitize).collect() })
    }

    /// Adds the lock files and changed paths to `manifests`, and returns notes for the report.
    pub fn apply(&self, manifests: &mut Pair<Manifest>) -> Vec<String> {
        let [good_changes, bad_changes] = manifests.as_ref().map(get_uncommitted_changes).into_array();
        // The commits do not describe a difference between two modified working trees.
        let changed_paths = self.changed_paths.clone().filter(|_| good_changes == bad_changes);
        for (side, manifest) in [(Side::Good, &mut manifests.good), (Side::Bad, &mut manifests.bad)] {
            // A lock file that the input already includes is the one that the build used.
            let is_included = |lock_file: &&Manifest| {
                lock_file.facts.first().is_some_and(|locked| {
                    manifest.facts.iter().any(|fact| (fact.ecosystem, &fact.scope) == (locked.ecosystem, &locked.scope))
                })
            };
            let lock_files = self.lock_files.side(side).iter().filter(|lock_file| !is_included(lock_file));
            let lock_files = lock_files.cloned().collect();
            lock::merge_lock_files(manifest, lock_files);
        }
        for job in &mut manifests.bad.jobs {
            job.changed_paths.clone_from(&changed_paths);
        }
        let summary = changed_paths.as_deref().and_then(|paths| self.summarize_paths(paths));
        manifests.bad.changed_paths = changed_paths;
        summary.into_iter().chain(self.notes.clone()).collect()
    }

    fn summarize_paths(&self, paths: &[String]) -> Option<String> {
        let source_count = paths.iter().filter(|path| classify_path(path) == PathKind::Source).count();
        let (name, path_count) = (&self.name, paths.len());
        match path_count {
            0 => None,
            1..=MAX_NAMED_PATHS => Some(format!("only {} changed in {name}.", paths.join(", "))),
            _ => Some(format!("{path_count} files changed in {name} (source files: {source_count}).")),
        }
    }
}

fn get_depth(path: &str) -> usize {
    path.matches('/').count()
}

/// Returns the lock files among `paths`, nearest to the root first.
fn select_lock_paths<'p>(paths: &'p [String], notes: &mut Vec<String>) -> impl Iterator<Item = &'p str> + use<'p> {
    let mut lock_paths: Vec<_> = paths.iter().filter(|path| classify_path(path) == PathKind::LockFile).collect();
    lock_paths.sort_by_key(|path| get_depth(path));
    if lock_paths.len() > MAX_LOCK_FILES {
        notes.push(format!("only {MAX_LOCK_FILES} of {} lock files were read.", lock_paths.len()));
    }
    lock_paths.into_iter().take(MAX_LOCK_FILES).map(String::as_str)
}

/// Returns `None`, and adds a note, if the file cannot be parsed.
fn parse_lock_file(reader: &Reader, path: &str, content: &[u8], notes: &mut Vec<String>) -> Option<Manifest> {
    let result = lock::read_lock_file(path, content, reader.create_secrets());
    result.inspect_err(|reason: &Reason| notes.push(format!("{path} was not read: {reason}."))).ok()
}
