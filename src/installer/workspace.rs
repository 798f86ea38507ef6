//! Copies a project, without its installed packages and build caches.

use crate::process::copy_tree;
use std::io;
use std::path::Path;
use walkdir::DirEntry;

/// Files that mark their directory as a virtual environment, a conda environment or a cache.
const GENERATED_DIRECTORY_MARKERS: [&str; 3] = ["pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"];
const GENERATED_NAMES: [&str; 4] = ["node_modules", "__pycache__", ".venv", ".envdiff-bisect"];

/// Copies `source` to `destination`. `scratch_directory` contains `destination`, and may itself be inside `source`.
pub fn copy_project(source: &Path, destination: &Path, scratch_directory: &Path) -> io::Result<()> {
    let git_objects = source.join(".git/objects");
    let is_excluded = |entry: &DirEntry| {
        let path = entry.path();
        GENERATED_NAMES.iter().any(|name| entry.file_name() == *name)
            || [scratch_directory, &git_objects].contains(&path)
            // A `.git` file points to the user's index, and `worktrees` to the user's other checkouts.
            || entry.file_name() == ".git" && !entry.file_type().is_dir()
            || path.ends_with(".git/worktrees")
            || entry.file_type().is_dir() && GENERATED_DIRECTORY_MARKERS.iter().any(|name| path.join(name).exists())
    };
    copy_tree(source, destination, is_excluded)?;
    // Tools such as setuptools-scm read the history. The copy shares the objects read-only.
    if git_objects.is_dir() && destination.join(".git").is_dir() {
        fs_err::create_dir_all(destination.join(".git/objects/info"))?;
        fs_err::write(destination.join(".git/objects/info/alternates"), git_objects.as_os_str().as_encoded_bytes())?;
    }
    Ok(())
}
