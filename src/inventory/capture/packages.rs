//! The packages of the system's package managers. The database of a manager that starts slowly is read directly.

use super::{Entry, Section, create_entry};
use crate::model::Ecosystem;
use crate::process::query::{map_in_parallel, run_query};
use crate::text::pattern::pattern;
use std::path::Path;

/// Returns `None` if the package manager is not installed.
type PackageLister = fn() -> Option<Vec<Entry>>;

const PACKAGE_LISTERS: &[(Ecosystem, PackageLister)] = &[
    (Ecosystem::Deb, list_deb_packages),
    (Ecosystem::Rpm, || query_packages(&["rpm", "-qa", "--qf", "%{NAME} %|EPOCH?{%{EPOCH}:}|%{VERSION}-%{RELEASE}\n"])),
    (Ecosystem::Pacman, || query_packages(&["pacman", "-Q"])),
    (Ecosystem::Freebsd, || query_packages(&["pkg-static", "query", "%n %v"])),
    (Ecosystem::Apk, list_apk_packages),
    (Ecosystem::Portage, list_portage_packages),
    (Ecosystem::Homebrew, list_homebrew_packages),
    (Ecosystem::Module, list_loaded_modules),
];

pub fn collect_system_packages() -> Vec<Section> {
    let sections = map_in_parallel(PACKAGE_LISTERS, |(ecosystem, list)| Section::from_packages(*ecosystem, list()?));
    sections.into_iter().flatten().collect()
}

/// Runs a command that prints `NAME VERSION` on each line.
fn query_packages(command: &[&str]) -> Option<Vec<Entry>> {
    let output = run_query(command).into_output()?;
    let rows = output.lines().filter_map(|line| line.split_once(' '));
    Some(rows.filter(|(name, version)| *name != "gpg-pubkey" && !version.contains(' ')).map(create_entry).collect())
}

/// Returns the file names in `directory`, or none if it cannot be read.
pub fn list_directory(directory: impl AsRef<Path>) -> Vec<String> {
    let entries = std::fs::read_dir(directory).into_iter().flatten().flatten();
    entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect()
}

fn list_deb_packages() -> Option<Vec<Entry>> {
    let output = run_query(&["dpkg-query", "-W", "-f", "${db:Status-Status} ${Package} ${Version}\n"]).into_output()?;
    let rows = output.lines().filter_map(|line| line.split_once(' '));
    // In every other state, such as `triggers-pending`, the package's files are present.
    let installed = rows.filter(|(status, _)| !matches!(*status, "not-installed" | "config-files"));
    Some(installed.filter_map(|(_, package)| package.split_once(' ')).map(create_entry).collect())
}

fn list_apk_packages() -> Option<Vec<Entry>> {
    let database = std::fs::read_to_string("/lib/apk/db/installed").ok()?;
    let records = pattern!(r"(?m)^P:(.+)\nV:(.+)").captures_iter(&database);
    Some(records.map(|captures| create_entry((&captures[1], &captures[2]))).collect())
}

fn list_portage_packages() -> Option<Vec<Entry>> {
    let database = Path::new("/var/db/pkg");
    let atoms = list_directory(database).into_iter().flat_map(|category| {
        list_directory(database.join(&category)).into_iter().map(move |package| format!("{category}/{package}"))
    });
    let parse_atom = |atom: String| {
        let captures = pattern!(r"^(.+?)-(\d[^-]*(?:-r\d+)?)$").captures(&atom)?;
        Some(create_entry((&captures[1], &captures[2])))
    };
    Some(atoms.filter_map(parse_atom).collect())
}

/// `opt/NAME` is a symbolic link to the active version.
fn list_homebrew_packages() -> Option<Vec<Entry>> {
    let search_path = std::env::var_os("PATH")?;
    let bin_directory = std::env::split_paths(&search_path).find(|directory| directory.join("brew").is_file())?;
    let prefix = bin_directory.parent()?;
    let read_active_version = |name: String| {
        let keg = std::fs::read_link(prefix.join("opt").join(&name)).ok()?;
        Some((name, keg.file_name()?.to_string_lossy().into_owned()))
    };
    Some(list_directory(prefix.join("Cellar")).into_iter().filter_map(read_active_version).collect())
}

fn list_loaded_modules() -> Option<Vec<Entry>> {
    let modules = std::env::var("LOADEDMODULES").ok()?;
    Some(modules.split(':').filter_map(|module| module.rsplit_once('/')).map(create_entry).collect())
}
