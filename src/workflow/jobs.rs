//! Pairs the jobs of two CI runs, so that a passing job cannot hide a change in the failing one.

use crate::diff::{self, Diff};
use crate::failure::revise_bad_status;
use crate::model::{Change, Manifest, Pair, Status};
use std::borrow::Cow;

/// Returns the differences of each pair of jobs. A difference that several jobs share is listed once.
pub(super) fn diff_jobs(runs: Pair<&Manifest>) -> Diff {
    let merge = |changes: &mut Vec<Change>, additions: Vec<Change>| {
        let get_key = |change: &Change| (change.kind, change.name.clone(), change.good.clone(), change.bad.clone());
        let known: foldhash::HashSet<_> = changes.iter().map(get_key).collect();
        changes.extend(additions.into_iter().filter(|change| !known.contains(&get_key(change))));
    };
    let diff_job = |jobs: Pair<&Manifest>| diff::diff(Pair::new(jobs.good, &revise_bad_job(jobs)));
    let merged = pair_jobs(runs).into_iter().map(diff_job).reduce(|mut merged, diff| {
        merge(&mut merged.changes, diff.changes);
        merge(&mut merged.circumstances, diff.circumstances);
        merge(&mut merged.unseen, diff.unseen);
        merge(&mut merged.source, diff.source);
        merged
    });
    merged.expect("a run has at least one job")
}

/// Returns `jobs.bad`, with the status `unknown` if the good log shows that it ends before the build does.
pub(super) fn revise_bad_job(jobs: Pair<&Manifest>) -> Cow<'_, Manifest> {
    match revise_bad_status(jobs) {
        status if status == jobs.bad.status => Cow::Borrowed(jobs.bad),
        status => Cow::Owned(Manifest { status, ..jobs.bad.clone() }),
    }
}

/// Returns the pairs of jobs to compare. If a job of the bad run failed, that is the only pair. Otherwise each job of
/// the bad run is paired, or only the matching one if the good run has a single job.
fn pair_jobs(runs: Pair<&Manifest>) -> Vec<Pair<&Manifest>> {
    let mut pairs: Vec<_> = runs.bad.get_jobs().iter().map(|job| Pair::new(find_baseline(runs, job), job)).collect();
    let has_failure = runs.bad.status == Status::Failure;
    if has_failure || runs.good.jobs.is_empty() {
        // A job that failed in both runs is not what broke.
        pairs.sort_by_key(|Pair { good, bad }| {
            (bad.status != Status::Failure, good.status == Status::Failure, good.job != bad.job, bad.get_job_priority())
        });
        pairs.truncate(1);
    }
    pairs
}

/// Returns the manifests that a report on `runs` is about: one pair of jobs, or the runs if all jobs are compared.
pub fn select_jobs(runs: Pair<&Manifest>) -> Pair<&Manifest> {
    match pair_jobs(runs)[..] {
        [jobs] => jobs,
        _ => runs,
    }
}

/// Returns the job of `runs.good` whose name is most similar to that of `job`, as `test (3.11)` is to `test (3.12)`.
/// Unnamed jobs are matched by their position in the log.
fn find_baseline<'m>(runs: Pair<&'m Manifest>, job: &Manifest) -> &'m Manifest {
    let (candidates, bad_jobs) = (runs.good.get_jobs(), runs.bad.get_jobs());
    let Some(name) = &job.job else {
        return bad_jobs.element_offset(job).and_then(|index| candidates.get(index)).unwrap_or(&candidates[0]);
    };
    let find_named = |name: &str| candidates.iter().find(|candidate| candidate.job.as_deref() == Some(name));
    let find_most_similar = || {
        let names = candidates.iter().filter_map(|candidate| candidate.job.as_deref());
        // A job that still exists in the bad run was not renamed, so it is the baseline only as a last resort.
        let (kept, removed): (Vec<_>, Vec<_>) =
            names.partition(|name| bad_jobs.iter().any(|other| other.job.as_deref() == Some(name)));
        let closest = |names: &[&'m str], cutoff| similar::get_close_matches(name.as_str(), names, 1, cutoff).pop();
        find_named(closest(&removed, 0.6).or_else(|| closest(&[kept, removed].concat(), 0.0))?)
    };
    find_named(name).or_else(find_most_similar).unwrap_or(&candidates[0])
}

/// Returns the notes that say which jobs of `runs` were compared, and which failed jobs were not.
pub(super) fn format_job_notes(runs: Pair<&Manifest>) -> impl Iterator<Item = String> {
    let Pair { good, bad } = select_jobs(runs);
    let renamed = (good.job.is_some() && bad.job.is_some() && good.job != bad.job).then(|| {
        let (good, bad) = (format_job_name(good), format_job_name(bad));
        format!("job {bad} is compared with job {good}, because the good run has no job of that name.")
    });
    let has_other_jobs = runs.good.jobs.is_empty() && runs.bad.status != Status::Failure && !runs.bad.jobs.is_empty();
    let omitted = has_other_jobs.then(|| {
        let (name, count) = (format_job_name(bad), runs.bad.jobs.len());
        format!("only job {name} of the bad run's {count} jobs is compared, because the good log has one job.")
    });
    renamed.into_iter().chain(omitted).chain(format_other_failures(runs.bad, bad))
}

/// Returns a note that lists the failed jobs of `run` other than `explained`, if there are any.
pub(super) fn format_other_failures<'m>(run: &'m Manifest, explained: &'m Manifest) -> Option<String> {
    let get_identity = |job: &'m Manifest| (&job.job, job.failure.as_ref().map(|failure| &failure.text));
    let others =
        run.jobs.iter().filter(|job| job.status == Status::Failure && get_identity(job) != get_identity(explained));
    let names: Vec<_> = others.map(format_job_name).collect();
    (!names.is_empty()).then(|| {
        format!(
            "this report is about job {}. These jobs also failed: {}.",
            format_job_name(explained),
            names.join(", ")
        )
    })
}

fn format_job_name(job: &Manifest) -> String {
    format!("`{}`", job.job.as_deref().unwrap_or("unnamed"))
}
