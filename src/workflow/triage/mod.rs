//! Groups the failures of a mass rebuild by cause.

mod causes;
mod pairing;
mod summary;

use crate::model::{Change, Error, Manifest, Pair};
use crate::rank::Confidence;
use crate::workflow::compare::Comparer;
use crate::workflow::read::Reader;
use foldhash::HashSet;
use indicatif::ProgressBar;
use pairing::{BuildLog, TargetIndex, get_build_target};
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;
use std::path::Path;
use std::sync::Mutex;
use summary::RebuildSummary;

/// The failures of a mass rebuild, by cause. A build is named by its log's path within the bad directory.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Triage {
    /// Incremented only when a field is removed or changes its meaning.
    pub report_version: u64,
    /// How many builds have a log in both directories.
    pub pairs: usize,
    /// How many of them pass now.
    pub passing: usize,
    /// In descending order of build count.
    pub causes: Vec<Cause>,
    /// The new failures that no change explains.
    pub unexplained: Vec<String>,
    /// The same builds, by their errors.
    pub unexplained_errors: Vec<ErrorKind>,
    /// Builds that failed before too.
    pub already_failing: Vec<String>,
    /// Builds that did not fail before, and whose new log shows no final status.
    pub unfinished: Vec<String>,
    /// Logs without a matching log in the other directory.
    pub unpaired: Vec<SkippedLog>,
    /// Logs that could not be read.
    pub unreadable: Vec<SkippedLog>,
}

/// One change, and the builds that it broke.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Cause {
    /// The change, as one of those builds shows it.
    #[serde(flatten)]
    pub change: Change,
    /// The highest confidence among its builds.
    pub confidence: Confidence,
    /// The builds that it broke.
    pub builds: Vec<String>,
    /// How many builds pass with it.
    pub still_passing: usize,
    /// The same builds by their errors, most frequent first.
    pub errors: Vec<ErrorKind>,
    /// Shell commands that restore the good value.
    pub undo: Vec<String>,
}

/// Errors that differ only in paths, numbers and the names that they quote.
#[derive(Debug, Serialize, JsonSchema)]
pub struct ErrorKind {
    /// The error text of the first build.
    pub text: String,
    /// The builds that have it.
    pub builds: Vec<String>,
}

/// A log that was not compared.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
pub struct SkippedLog {
    /// Its path, with the directory.
    pub log: String,
    /// Why it was skipped.
    pub reason: String,
}

impl SkippedLog {
    fn new(log: &Path, reason: impl ToString) -> Self {
        SkippedLog { log: crate::workflow::read::format_input_name(log), reason: reason.to_string() }
    }
}

impl Triage {
    /// How many builds passed before and fail now.
    pub fn count_new_failures(&self) -> usize {
        self.unexplained.len() + self.causes.iter().map(|cause| cause.builds.len()).sum::<usize>()
    }
}

/// `progress` counts the logs of the bad directory.
pub fn triage_logs(
    directories: Pair<&Path>,
    reader: &Reader,
    comparer: &Comparer,
    progress: &ProgressBar,
) -> Result<Triage, Error> {
    let mut unreadable = Vec::new();
    let good = pairing::find_logs(directories.good, &mut unreadable)?;
    let mut logs = Pair::new(good, pairing::find_logs(directories.bad, &mut unreadable)?);
    progress.set_length(logs.bad.len() as u64);
    let pair_comparer =
        PairComparer { reader, comparer, progress, summary: Mutex::default(), unreadable: Mutex::new(unreadable) };
    let named_pairs = pairing::take_pairs_by_name(&mut logs);
    for remaining in
        named_pairs.into_par_iter().filter_map(|logs| pair_comparer.compare_named_pair(logs)).collect::<Vec<_>>()
    {
        logs.good.extend(remaining.good);
        logs.bad.extend(remaining.bad);
    }
    let mut unpaired = pair_comparer.compare_by_package(logs.as_ref().map(Vec::as_slice));
    let mut unreadable = pair_comparer.unreadable.into_inner().expect("a panic in a worker aborts the triage");
    let mut summary = pair_comparer.summary.into_inner().expect("a panic in a worker aborts the triage");
    // Threads finish in any order.
    summary.failures.sort_by(|a, b| a.name.cmp(&b.name));
    summary.already_failing.sort();
    summary.unfinished.sort();
    unreadable.sort();
    unpaired.sort();
    let (causes, unexplained) = causes::group_by_cause(&summary);
    Ok(Triage {
        report_version: 1,
        pairs: summary.passes.total + summary.failures.len() + summary.already_failing.len() + summary.unfinished.len(),
        passing: summary.passes.total,
        causes,
        unexplained_errors: causes::group_by_error_kind(&unexplained),
        unexplained: unexplained.iter().map(|build| build.name.clone()).collect(),
        already_failing: summary.already_failing,
        unfinished: summary.unfinished,
        unpaired,
        unreadable,
    })
}

struct PairComparer<'r> {
    reader: &'r Reader,
    comparer: &'r Comparer,
    progress: &'r ProgressBar,
    summary: Mutex<RebuildSummary>,
    unreadable: Mutex<Vec<SkippedLog>>,
}

impl PairComparer<'_> {
    /// Compares `logs`. If they build different packages or one is unreadable, returns the readable ones instead.
    fn compare_named_pair(&self, logs: Pair<BuildLog>) -> Option<Pair<Option<BuildLog>>> {
        let manifests = logs.as_ref().map(|log| self.read_manifest(log));
        let packages =
            manifests.as_ref().map(|manifest| Some(get_build_target(manifest.as_ref()?)?.package)).transpose();
        let is_pair = packages.is_none_or(|packages| packages.good == packages.bad);
        if let Some(manifests) = manifests.as_ref().map(Option::as_ref).transpose().filter(|_| is_pair) {
            summary::add_pair(&self.summary, &logs.bad, manifests, self.comparer);
            self.progress.inc(1);
            return None;
        }
        self.progress.inc(manifests.bad.is_none().into());
        Some(Pair::new(manifests.good.and(Some(logs.good)), manifests.bad.and(Some(logs.bad))))
    }

    /// Pairs `logs` by the package that they build, and returns those that remain unpaired.
    fn compare_by_package(&self, logs: Pair<&[BuildLog]>) -> Vec<SkippedLog> {
        let good: Vec<_> =
            logs.good.par_iter().filter_map(|log| Some((log, get_build_target(&self.read_manifest(log)?)))).collect();
        let readable: Vec<&BuildLog> = good.iter().map(|(log, _)| *log).collect();
        let mut index = TargetIndex::default();
        good.into_iter()
            .filter_map(|(log, target)| Some((log, target?)))
            .for_each(|(log, target)| index.add(target, log));
        let matches = logs.bad.par_iter().filter_map(|log| {
            self.progress.inc(1);
            let bad = self.read_manifest(log)?;
            let good_log = get_build_target(&bad).and_then(|target| index.find_match(&target));
            if let Some(good) = good_log.and_then(|good_log| self.read_manifest(good_log)) {
                summary::add_pair(&self.summary, log, Pair::new(&good, &bad), self.comparer);
            }
            Some((log, good_log))
        });
        let matches: Vec<_> = matches.collect();
        let used: HashSet<&Path> = matches.iter().filter_map(|(_, good_log)| Some(&*good_log.as_ref()?.path)).collect();
        let good = readable.into_iter().filter(|log| !used.contains(&*log.path));
        let bad = matches.iter().filter(|(_, good_log)| good_log.is_none());
        good.map(|log| SkippedLog::new(&log.path, "no new log has the same name or package"))
            .chain(bad.map(|(log, _)| SkippedLog::new(&log.path, "no readable old log has the same name or package")))
            .collect()
    }

    fn read_manifest(&self, log: &BuildLog) -> Option<Manifest> {
        let record_error = |error: Error| {
            self.unreadable
                .lock()
                .expect("a panic in a worker aborts the triage")
                .push(SkippedLog::new(&log.path, error.reason))
        };
        self.reader.read(&log.path).map_err(record_error).ok()
    }
}
