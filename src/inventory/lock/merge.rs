//! Combines lock files with the manifest of a log.

use crate::limits::MAX_PAIRED_VALUES;
use crate::model::{Ecosystem, Fact, Kind, Manifest};
use foldhash::{HashMap, HashSet};

type PackageKey = (Option<Ecosystem>, String);

fn get_key(package: &Fact) -> PackageKey {
    (package.ecosystem, package.name_key().into_owned())
}

/// Adds the packages of `lock_files` to `manifest` and to each of its jobs.
///
/// Where the log shows a package only in versions that a lock file
/// does not have, the locked versions are omitted, because the log shows what was installed.
pub fn merge_lock_files(manifest: &mut Manifest, lock_files: Vec<Manifest>) {
    if lock_files.is_empty() {
        return;
    }
    for job in &mut manifest.jobs {
        merge_lock_files(job, lock_files.clone());
    }
    let mut installed: HashMap<PackageKey, Vec<usize>> = HashMap::default();
    for (index, fact) in manifest.facts.iter().enumerate() {
        if fact.kind == Kind::Package && fact.scope.is_global() {
            installed.entry(get_key(fact)).or_default().push(index);
        }
    }
    let get_installed = |package: &Fact| installed.get(&get_key(package)).map_or(&[][..], Vec::as_slice);
    // The packages that the log shows in a version that some lock file has.
    let mut confirmed = HashSet::default();
    for locked in lock_files.iter().flat_map(|lock_file| &lock_file.facts) {
        for &index in get_installed(locked).iter().take(MAX_PAIRED_VALUES) {
            let package = &mut manifest.facts[index];
            if package.value.trim_start_matches('v') == locked.value.trim_start_matches('v') {
                confirmed.insert(get_key(locked));
            }
            copy_edges(locked, package);
        }
    }
    let mut overridden = Vec::new();
    for lock_file in lock_files {
        for locked in lock_file.facts {
            match get_installed(&locked).first().filter(|_| !confirmed.contains(&get_key(&locked))) {
                Some(&index) => overridden.push((index, locked)),
                None => manifest.facts.push(locked),
            }
        }
        manifest.formats.extend(lock_file.formats);
        manifest.coverage.extend(lock_file.coverage);
        manifest.notes.extend(lock_file.notes);
    }
    if let Some((index, locked)) = overridden.first() {
        manifest.notes.push(format!(
            "the log shows {} {}, but {} has {}; the log's version is used (packages that disagree: {})",
            locked.name,
            manifest.facts[*index].value,
            locked.location.member.as_deref().unwrap_or("the lock file"),
            locked.value,
            overridden.len(),
        ));
    }
    manifest.sort();
    manifest.formats.sort();
    manifest.formats.dedup();
}

/// Copies the dependency edges of `locked` to `installed`, unless the log has its own.
fn copy_edges(locked: &Fact, installed: &mut Fact) {
    let details = installed.details_mut();
    details.direct |= locked.details().direct;
    if details.needed_by.is_empty() {
        details.needed_by.clone_from(&locked.details().needed_by);
    }
}
