//! Finds the logs of a mass rebuild, and pairs them by file name or by package.

use super::SkippedLog;
use crate::model::{Error, Kind, Manifest, Pair, Reason, normalize_package_name};
use crate::text::pattern::pattern;
use foldhash::HashMap;
use std::path::{Path, PathBuf};

/// One build's log: a file, or a directory of results.
#[derive(Clone, Debug)]
pub struct BuildLog {
    /// Its path within the directory that was given.
    pub name: String,
    pub path: PathBuf,
}

/// Lists every file below `root`, sorted by name; a directory with a `build.log` is one build.
pub fn find_logs(root: &Path, unreadable: &mut Vec<SkippedLog>) -> Result<Vec<BuildLog>, Error> {
    std::fs::read_dir(root).map_err(|error| Reason::from(error).with_input(&root.to_string_lossy()))?;
    let mut logs = Vec::new();
    let walk = walkdir::WalkDir::new(root).follow_links(true).min_depth(1).sort_by_file_name();
    let mut walk = walk.into_iter().filter_entry(|entry| entry.file_name() != ".git");
    while let Some(entry) = walk.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                unreadable.push(SkippedLog::new(error.path().unwrap_or(root), &error));
                continue;
            }
        };
        if entry.file_type().is_dir() {
            if !["build.log", "build.log.gz"].iter().any(|name| entry.path().join(name).is_file()) {
                continue;
            }
            walk.skip_current_dir();
        } else if !entry.file_type().is_file() {
            // Opening a FIFO would block indefinitely.
            unreadable.push(SkippedLog::new(entry.path(), "not a regular file"));
            continue;
        }
        let name = crate::workflow::read::format_input_name(entry.path().strip_prefix(root).unwrap_or(entry.path()));
        logs.push(BuildLog { name, path: entry.into_path() });
    }
    Ok(logs)
}

/// Removes from `logs` and returns the pairs that have the same name, or else the same name up to a version.
/// This heuristic avoids reading each log twice; [`get_build_target`] confirms it.
pub fn take_pairs_by_name(logs: &mut Pair<Vec<BuildLog>>) -> Vec<Pair<BuildLog>> {
    let mut pairs = take_pairs_by_key(logs, |name| name);
    pairs.extend(take_pairs_by_key(logs, |name| {
        let file = name.rsplit('/').next().unwrap_or(name);
        pattern!(r"^(.+?)(?:[_-]\d|\.log|\.build|\.txt)").captures(file).map_or(file, |captures| captures.get(1))
    }));
    pairs
}

fn take_pairs_by_key(logs: &mut Pair<Vec<BuildLog>>, key: fn(&str) -> &str) -> Vec<Pair<BuildLog>> {
    let mut by_key: indexmap::IndexMap<String, Pair<Vec<BuildLog>>> = Default::default();
    for log in logs.good.drain(..) {
        by_key.entry(key(&log.name).to_owned()).or_default().good.push(log);
    }
    for log in logs.bad.drain(..) {
        by_key.entry(key(&log.name).to_owned()).or_default().bad.push(log);
    }
    let mut pairs = Vec::new();
    for same_key_logs in by_key.into_values() {
        if let ([good], [bad]) = (&same_key_logs.good[..], &same_key_logs.bad[..]) {
            pairs.push(Pair::new(good.clone(), bad.clone()));
        } else {
            logs.good.extend(same_key_logs.good);
            logs.bad.extend(same_key_logs.bad);
        }
    }
    pairs
}

/// The package and architecture that a log builds.
pub struct BuildTarget {
    pub package: String,
    architecture: Option<String>,
}

pub fn get_build_target(manifest: &Manifest) -> Option<BuildTarget> {
    let architecture = manifest.value(Kind::System, "arch").map(String::from);
    Some(BuildTarget { package: normalize_package_name(&manifest.subject.as_ref()?.name), architecture })
}

/// The good logs, by the package that each builds.
#[derive(Default)]
pub struct TargetIndex<'l>(HashMap<String, Vec<(Option<String>, &'l BuildLog)>>);

impl<'l> TargetIndex<'l> {
    pub fn add(&mut self, target: BuildTarget, log: &'l BuildLog) {
        self.0.entry(target.package).or_default().push((target.architecture, log));
    }

    /// Returns the last log of the same package, preferring the same architecture.
    pub fn find_match(&self, target: &BuildTarget) -> Option<&'l BuildLog> {
        let logs = self.0.get(&target.package)?;
        logs.iter().max_by_key(|(architecture, _)| *architecture == target.architecture).map(|(_, log)| *log)
    }
}
