//! Cargo. It keeps the versions of an existing lock file wherever they are valid, so a trial writes one without edges
//! and lets Cargo complete it.

use super::{
    Backend, InstallRequest, Query, VersionRange, create_command, create_parse_error, list_by_resolving,
    read_optional_file, remove_path, replace_file,
};
use crate::model::Fact;
use semver::{Version, VersionReq};
use serde::Deserialize;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

const LOCK_FILE: &str = "Cargo.lock";
/// The source identifier of the default registry. It stays the same when a mirror replaces that registry.
const DEFAULT_SOURCE: &str = "registry+https://github.com/rust-lang/crates.io-index";

#[derive(Deserialize)]
struct LockFile {
    #[serde(default)]
    package: Vec<LockedCrate>,
}

#[derive(Deserialize)]
struct LockedCrate {
    name: String,
    version: String,
    source: Option<String>,
}

pub struct Cargo {
    /// The crates in the project's own lock file.
    locked_crates: Vec<LockedCrate>,
}

impl Cargo {
    pub fn new(source: &Path) -> io::Result<Self> {
        Ok(Cargo { locked_crates: read_locked_crates(source)? })
    }
}

impl Backend for Cargo {
    fn prepare_install(&self, project: &Path, request: &InstallRequest) -> io::Result<Vec<Command>> {
        let mut entries: Vec<(&str, &str, &str)> = Vec::new();
        let requested = request.requirements.iter().chain(&request.preferences).map(|Fact { name, value, .. }| {
            let source =
                self.locked_crates.iter().find(|locked| locked.name == *name).map(|locked| locked.source.as_deref());
            (name, value, source.unwrap_or(Some(DEFAULT_SOURCE)))
        });
        let existing =
            self.locked_crates.iter().map(|locked| (&locked.name, &locked.version, locked.source.as_deref()));
        for (name, version, source) in requested.chain(existing) {
            // Cargo selects one version from each compatible range, so only the first is listed.
            let is_listed = entries.iter().any(|entry| entry.0 == name && is_compatible(entry.1, version));
            entries.extend(source.filter(|_| !is_listed).map(|source| (name.as_str(), version.as_str(), source)));
        }
        let format_entry = |(name, version, source)| {
            format!("[[package]]\nname = {name:?}\nversion = {version:?}\nsource = {source:?}\n")
        };
        replace_file(
            &project.join(LOCK_FILE),
            "version = 3\n".to_owned() + &entries.into_iter().map(format_entry).collect::<String>(),
        )?;
        Ok(vec![create_command("cargo", &["update", "--workspace"])])
    }

    fn find_conflict<'o>(&self, output: &'o str) -> Option<&'o str> {
        Some(output.split_once("failed to select a version for")?.1)
    }

    fn list_versions(&self, query: &Query, name: &str, range: VersionRange) -> io::Result<Vec<String>> {
        let probe = query.get_project().with_file_name("envdiff-probe");
        fs_err::create_dir_all(&probe)?;
        list_by_resolving(range, |upper| {
            let header = "[workspace]\n[lib]\npath = 'lib.rs'\n[package]\nname = 'envdiff-probe'\nedition = '2021'";
            let bounds = [range.lower, upper].map(|version| version.split('+').next().unwrap_or(version));
            let dependency = format!("version = '>{}, <{}', default-features = false", bounds[0], bounds[1]);
            replace_file(
                &probe.join("Cargo.toml"),
                format!("{header}\n[dependencies]\nprobed = {{ package = '{name}', {dependency} }}"),
            )?;
            remove_path(&probe.join(LOCK_FILE))?;
            let command =
                create_command("cargo", &["generate-lockfile", "--manifest-path", "../envdiff-probe/Cargo.toml"]);
            if query.read_output(command)?.is_none() {
                return Ok(None);
            }
            // An old release may depend on a newer one of the same crate.
            let is_in_range = |version: &str| {
                let requirement = VersionReq::parse(&format!(">{}, <{}", bounds[0], bounds[1]));
                requirement
                    .is_ok_and(|requirement| Version::parse(version).is_ok_and(|version| requirement.matches(&version)))
            };
            let mut locked = read_locked_crates(&probe)?.into_iter();
            Ok(locked.rfind(|locked| locked.name == name && is_in_range(&locked.version)).map(|locked| locked.version))
        })
    }

    fn activate(&self, project: &Path, command: &mut Command) -> Option<PathBuf> {
        command.env("CARGO_TARGET_DIR", project.join("target"));
        None
    }
}

fn read_locked_crates(directory: &Path) -> io::Result<Vec<LockedCrate>> {
    let text = read_optional_file(&directory.join(LOCK_FILE))?.unwrap_or_default();
    Ok(toml::from_str::<LockFile>(&text).map_err(|error| create_parse_error(LOCK_FILE, error))?.package)
}

/// Whether two versions have the same leftmost non-zero component.
fn is_compatible(first: &str, second: &str) -> bool {
    let get_range = |version: &str| {
        let Version { major, minor, patch, .. } = Version::parse(version).ok()?;
        Some(if major > 0 {
            (major, 0, 0)
        } else if minor > 0 {
            (0, minor, 0)
        } else {
            (0, 0, patch)
        })
    };
    get_range(first) == get_range(second)
}
