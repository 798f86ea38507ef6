//! Copies a source tree, so that a build can run without modifying the original.

use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

/// Copies the canonical directory `source` to `destination`, without the entries for which `is_excluded` is true.
///
/// Returns the path of each copied file and directory, parents first, with the metadata of its original.
pub fn copy_tree(
    source: &Path,
    destination: &Path,
    is_excluded: impl Fn(&DirEntry) -> bool,
) -> io::Result<Vec<(PathBuf, Metadata)>> {
    let mut copies = Vec::new();
    let entries = WalkDir::new(source).sort_by_file_name().into_iter();
    for entry in entries.filter_entry(|entry| entry.depth() == 0 || !is_excluded(entry)) {
        let entry = entry?;
        let target = destination.join(entry.path().strip_prefix(source).map_err(io::Error::other)?);
        if entry.file_type().is_dir() {
            fs_err::create_dir_all(&target)?;
        } else if entry.file_type().is_file() {
            fs_err::copy(entry.path(), &target)?;
        } else {
            if entry.file_type().is_symlink() {
                copy_symlink(&entry, &target, source)?;
            }
            continue;
        }
        copies.push((target, fs_err::metadata(entry.path())?));
    }
    Ok(copies)
}

/// Recreates `link` at `target`. A link into `source` refers to the copy, and any other to the same file as before.
#[cfg(unix)]
fn copy_symlink(link: &DirEntry, target: &Path, source: &Path) -> io::Result<()> {
    let text = fs_err::read_link(link.path())?;
    let referent = link.path().canonicalize().unwrap_or_else(|_| text.clone());
    let text = match (text.is_absolute(), referent.strip_prefix(source)) {
        (true, Ok(relative)) => Path::new(".").join("../".repeat(link.depth() - 1)).join(relative),
        (false, Err(_)) => referent,
        _ => text,
    };
    fs_err::os::unix::fs::symlink(text, target)
}

/// Copies the referent, because creating a symbolic link needs a privilege on Windows.
#[cfg(not(unix))]
fn copy_symlink(link: &DirEntry, target: &Path, _: &Path) -> io::Result<()> {
    fs_err::copy(link.path(), target).map(drop)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn links_refer_to_the_copy_or_to_the_same_external_file() {
        let directory = tempfile::tempdir().unwrap();
        let root = directory.path().canonicalize().unwrap();
        let (source, copy, external) = (root.join("source"), root.join("scratch/copy"), root.join("external"));
        fs_err::create_dir_all(source.join("links")).unwrap();
        [&source.join("file"), &external].into_iter().for_each(|path| fs_err::write(path, "").unwrap());
        let links: [(PathBuf, PathBuf); _] = [
            (source.join("file"), "./../file".into()),
            ("../file".into(), "../file".into()),
            ("../../external".into(), external),
            ("dangling".into(), "dangling".into()),
        ];
        for (index, (text, _)) in links.iter().enumerate() {
            std::os::unix::fs::symlink(text, source.join(format!("links/{index}"))).unwrap();
        }
        copy_tree(&source, &copy, |_| false).unwrap();
        for (index, (_, expected)) in links.iter().enumerate() {
            assert_eq!(fs_err::read_link(copy.join(format!("links/{index}"))).unwrap(), *expected);
        }
    }
}
