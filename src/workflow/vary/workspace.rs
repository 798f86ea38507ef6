//! Copies the source for each build, and collects the artifacts afterwards.

use super::environment::{Environment, select};
use crate::model::Pair;
use crate::process::copy_tree;
use crate::process::query::run_query;
use crate::variation::Variation::{self, BuildPath, Date, LinkOrder};
use globset::GlobSet;
use std::fs::FileTimes;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use walkdir::WalkDir;

/// The parents of the build directory. They differ in length and in depth.
const BUILD_ROOTS: Pair<&str> = Pair { good: "build", bad: "varied-build/root" };
/// Holds the files while disorderfs is mounted on the build root.
const BACKING_DIRECTORY: &str = "backing";

pub struct Workspace {
    source: PathBuf,
    scratch: PathBuf,
    artifact_globs: GlobSet,
    /// The modification time of every source file when the date is varied. Git does not
    /// store these times, so they are the time of the checkout. `None` outside a repository.
    checkout_time: Option<SystemTime>,
}

/// One copy of the source. It is unmounted and removed on drop.
pub struct BuildDirectory<'a> {
    workspace: &'a Workspace,
    pub path: PathBuf,
    root: PathBuf,
    is_mounted: bool,
}

fn is_checkout(source: &Path) -> bool {
    source.ancestors().any(|directory| directory.join(".git").exists())
}

/// Returns the time since the last modification under `source`, or `None` outside a git repository.
pub fn compute_checkout_age(source: &Path) -> Option<Duration> {
    let entries = is_checkout(source).then(|| WalkDir::new(source))?.into_iter().flatten();
    entries.filter_map(|entry| entry.metadata().ok()?.modified().ok()?.elapsed().ok()).min()
}

impl Workspace {
    /// `source` and `scratch` must be canonical paths.
    pub fn new(source: PathBuf, scratch: PathBuf, artifact_globs: GlobSet, checkout_time: SystemTime) -> Self {
        let checkout_time = is_checkout(&source).then_some(checkout_time);
        Workspace { source, scratch, artifact_globs, checkout_time }
    }

    pub fn get_build_paths(&self) -> Pair<PathBuf> {
        BUILD_ROOTS.map(|root| self.scratch.join(root).join(self.source.file_name().unwrap_or("source".as_ref())))
    }

    /// Tests whether disorderfs can be mounted.
    pub fn can_vary_file_order(&self) -> bool {
        self.create_build_root(&[LinkOrder]).is_ok()
    }

    fn create_build_root(&self, varied: &[Variation]) -> io::Result<BuildDirectory<'_>> {
        let root = self.scratch.join(select(BUILD_ROOTS, BuildPath, varied));
        fs_err::create_dir_all(&root)?;
        let path = select(self.get_build_paths(), BuildPath, varied);
        let mut directory = BuildDirectory { workspace: self, path, root, is_mounted: false };
        if varied.contains(&LinkOrder) {
            let backing = self.scratch.join(BACKING_DIRECTORY);
            fs_err::create_dir_all(&backing)?;
            let paths = [&backing, &directory.root].map(|path| path.to_string_lossy());
            let arguments = ["disorderfs", "--reverse-dirents=yes", "--pad-blocks=0", &paths[0], &paths[1]];
            run_query(&arguments).into_output().ok_or_else(|| io::Error::other("disorderfs failed to mount"))?;
            directory.is_mounted = true;
        }
        Ok(directory)
    }

    /// Copies the source as a checkout under the `varied` values would have it, without existing artifacts.
    pub fn create_build_directory(&self, varied: &[Variation]) -> io::Result<BuildDirectory<'_>> {
        let directory = self.create_build_root(varied)?;
        let is_output = |entry: &walkdir::DirEntry| {
            entry.path().strip_prefix(&self.source).is_ok_and(|path| self.artifact_globs.is_match(path))
                || Some(entry.path()) == self.scratch.parent()
        };
        // Children come first, because a directory's mode may deny access to them.
        for (path, metadata) in copy_tree(&self.source, &directory.path, is_output)?.into_iter().rev() {
            let modified = self.checkout_time.filter(|_| varied.contains(&Date)).unwrap_or(metadata.modified()?);
            set_metadata(&path, &metadata, modified, varied)?;
        }
        Ok(directory)
    }
}

fn set_metadata(
    path: &Path,
    original: &std::fs::Metadata,
    modified: SystemTime,
    varied: &[Variation],
) -> io::Result<()> {
    fs_err::File::open(path)?.file().set_times(FileTimes::new().set_modified(modified))?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        let mode = original.permissions().mode();
        // A checkout requests the group's write permission, except for private and read-only files.
        let group_write = if mode & 0o240 == 0o240 { 0o020 } else { 0 };
        let mode = (mode | group_write) & !Environment::get_umask(varied);
        fs_err::set_permissions(path, PermissionsExt::from_mode(mode))?;
    }
    Ok(())
}

impl BuildDirectory<'_> {
    /// Copies the files that match an artifact glob, or are in a directory that does, into `destination`.
    /// Returns `(name as the globs see it, copy)` for each. A symlink is copied as a file that contains its target.
    pub fn collect_artifacts(&self, destination: &Path) -> io::Result<Vec<(String, PathBuf)>> {
        let mut artifacts = Vec::new();
        for entry in WalkDir::new(&self.root).sort_by_file_name() {
            let entry = entry?;
            let in_root = entry.path().strip_prefix(&self.root).unwrap_or(entry.path());
            // dpkg-buildpackage writes its packages to the parent of the source directory.
            let in_source = entry.path().strip_prefix(&self.path);
            let name = in_source.as_ref().map_or_else(|_| Path::new("..").join(in_root), PathBuf::from);
            let mut parents = name.ancestors().filter(|path| path.file_name().is_some());
            if !parents.any(|path| self.workspace.artifact_globs.is_match(path)) {
                continue;
            }
            let copy = destination.join(in_source.unwrap_or(in_root));
            fs_err::create_dir_all(copy.parent().unwrap_or(destination))?;
            if entry.file_type().is_file() {
                io::copy(&mut fs_err::File::open(entry.path())?, &mut fs_err::File::create(&copy)?)?;
            } else if entry.file_type().is_symlink() {
                fs_err::write(&copy, fs_err::read_link(entry.path())?.as_os_str().as_encoded_bytes())?;
            } else {
                continue;
            }
            artifacts.push((name.to_string_lossy().into_owned(), copy));
        }
        Ok(artifacts)
    }
}

impl Drop for BuildDirectory<'_> {
    fn drop(&mut self) {
        if self.is_mounted {
            run_query(&["fusermount", "-u", "-z", &self.root.to_string_lossy()]);
        }
        let backing = self.workspace.scratch.join(BACKING_DIRECTORY);
        for directory in [&self.root, &backing].into_iter().filter(|directory| directory.exists()) {
            // Builds create read-only directories, such as Go's module cache.
            run_query(&["chmod", "-R", "u+w", &directory.to_string_lossy()]);
            if let Err(error) = fs_err::remove_dir_all(directory) {
                log::warn!("{error}");
            }
        }
    }
}
