//! The revision and the packages of the project in the current directory.

use super::packages::list_directory;
use super::{Entry, Section, create_entry, node_modules};
use crate::input::git::Repository;
use crate::inventory::{PathKind, classify_path, lock};
use crate::model::{Ecosystem, Kind, Manifest, normalize_package_name};
use crate::process::query::run_query;
use crate::text::Secrets;
use crate::text::pattern::pattern;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The source fact whose value is a hash of the tracked source files that differ from the revision.
const UNCOMMITTED_CHANGES: &str = "uncommitted_changes";
const NO_UNCOMMITTED_CHANGES: &str = "none";

/// Returns the hash of the uncommitted changes that a capture in `manifest` recorded, if there were any.
pub fn get_uncommitted_changes(manifest: &Manifest) -> Option<&str> {
    manifest.value(Kind::Source, UNCOMMITTED_CHANGES).filter(|value| *value != NO_UNCOMMITTED_CHANGES)
}

pub fn collect_revision() -> Vec<Section> {
    let read_entries = || {
        let repository = Repository::open(Path::new(".")).ok()?;
        let revision = ("revision".to_owned(), repository.resolve_commit("HEAD").ok()?);
        let changes = hash_uncommitted_changes(&repository).unwrap_or_else(|| NO_UNCOMMITTED_CHANGES.to_owned());
        Some(vec![revision, (UNCOMMITTED_CHANGES.to_owned(), changes)])
    };
    vec![Section::new(Kind::Source, read_entries().unwrap_or_default(), false)]
}

fn hash_uncommitted_changes(repository: &Repository) -> Option<String> {
    let mut paths = repository.list_modified_files().ok()?;
    paths.retain(|path| classify_path(path) == PathKind::Source);
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    for path in &paths {
        hasher.update(path.as_bytes());
        hasher.update(&std::fs::read(repository.get_root().join(path)).unwrap_or_default());
    }
    // Truncated, so that it cannot confirm a guess at a secret in one of the files.
    (!paths.is_empty()).then(|| format!("{:06x}", hasher.digest() >> 40))
}

/// Lists the installed packages. For an ecosystem that has none, lists the lock files in the current directory.
pub fn collect_packages() -> Vec<Section> {
    let virtual_environment = find_virtual_environment();
    let installed = [
        (Ecosystem::Conda, list_conda_packages().unwrap_or_default()),
        (Ecosystem::Pypi, list_python_packages(virtual_environment.as_deref())),
        (Ecosystem::Npm, node_modules::list_packages()),
    ];
    let mut sections: Vec<Section> =
        installed.into_iter().filter_map(|(ecosystem, entries)| Section::from_packages(ecosystem, entries)).collect();
    for (ecosystem, entries) in list_locked_packages() {
        if sections.iter().all(|section| section.heading != ecosystem.to_string()) {
            let section = Section::from_packages(ecosystem, entries);
            sections.extend(section.map(|section| Section { heading: format!("locked_{ecosystem}"), ..section }));
        }
    }
    sections.extend(virtual_environment.as_deref().and_then(read_python_version));
    sections
}

/// The interpreter of a virtual environment may differ from the one on `PATH`.
fn read_python_version(virtual_environment: &Path) -> Option<Section> {
    let config = std::fs::read_to_string(virtual_environment.join("pyvenv.cfg")).ok()?;
    let captures = pattern!(r"(?m)^version(?:_info)? = (\d+(?:\.\d+){1,2})").captures(&config)?;
    Some(Section {
        heading: "venv".into(),
        ..Section::new(Kind::Tool, vec![create_entry(("python", &captures[1]))], false)
    })
}

fn list_locked_packages() -> BTreeMap<Ecosystem, Vec<Entry>> {
    let mut packages: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for name in list_directory(".").into_iter().filter(|name| classify_path(name) == PathKind::LockFile) {
        let file = std::fs::File::open(&name).map_err(Into::into);
        let lock_file = file.and_then(|file| lock::read_lock_file(&name, file, Secrets::default()));
        let lock_file = lock_file.inspect_err(|reason| log::warn!("{name} was not read: {reason}"));
        for package in lock_file.into_iter().flat_map(|lock_file| lock_file.facts) {
            if let Some(ecosystem) = package.ecosystem {
                packages.entry(ecosystem).or_default().push((package.name, package.value));
            }
        }
    }
    packages
}

/// Returns the environment that `uv run` or `poetry run` would use without activating it. Where a virtual environment
/// is active and uv selects no other, `python3` is already the right interpreter.
fn find_virtual_environment() -> Option<PathBuf> {
    let default_path = std::env::var_os("VIRTUAL_ENV").is_none().then(|| ".venv".into());
    let path = PathBuf::from(std::env::var_os("UV_PROJECT_ENVIRONMENT").or(default_path)?);
    path.join("pyvenv.cfg").is_file().then_some(path)
}

/// Lists the first distribution of each name on the interpreter's `sys.path`.
fn list_python_packages(virtual_environment: Option<&Path>) -> Vec<Entry> {
    let relative_path = if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" };
    let interpreter =
        virtual_environment.map_or("python3".into(), |path| path.join(relative_path).display().to_string());
    let search_path = run_query(&[&interpreter, "-c", "import sys; print(*sys.path, sep='\\n')"]).into_output();
    let mut seen_names = foldhash::HashSet::default();
    let parse_file_name = |file_name: String| {
        let captures = pattern!(r"^([^-]+)-([^-]+?)(?:-py[\d.]+)?\.(?:dist|egg)-info$").captures(&file_name)?;
        seen_names.insert(normalize_package_name(&captures[1])).then(|| create_entry((&captures[1], &captures[2])))
    };
    search_path.unwrap_or_default().lines().flat_map(list_directory).filter_map(parse_file_name).collect()
}

/// Each value is `VERSION=BUILD`, as in a conda pin.
fn list_conda_packages() -> Option<Vec<Entry>> {
    let parse_file_name = |file_name: String| {
        let captures = pattern!(r"^(.+)-([^-]+)-([^-]+)\.json$").captures(&file_name)?;
        Some((captures[1].to_owned(), format!("{}={}", &captures[2], &captures[3])))
    };
    let metadata_directory = PathBuf::from(std::env::var_os("CONDA_PREFIX")?).join("conda-meta");
    Some(list_directory(metadata_directory).into_iter().filter_map(parse_file_name).collect())
}
