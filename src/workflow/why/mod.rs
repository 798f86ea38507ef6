//! Explains the failed jobs of a CI run by comparing each with its last passing run.

mod baseline;

use super::compare::{Comparer, Report};
use super::diagnose::{LogReport, diagnose};
use super::read::Reader;
use super::repository::{CommitRange, RepositoryChoice, format_failure_note, get_revision};
use crate::failure::compute_signature;
use crate::input::FetchError;
use crate::input::ci::{self, Branch, Job, JobResult, Run, Service, Target};
use crate::input::git::is_commit_hash;
use crate::limits::MAX_FAILED_JOBS;
use crate::model::{Fact, Kind, Location, Manifest, Pair, Reason, Status};
use crate::rank::Verdict;
use crate::text::escape_control_characters;
use baseline::BaselineFinder;
use indexmap::IndexMap;
use serde::Serialize;
use std::path::Path;

/// The run to explain.
pub struct WhyOptions<'a> {
    /// `None` for the latest failed run of the current branch.
    pub url: Option<&'a str>,
    /// `None` for every failed job.
    pub job_name: Option<&'a str>,
    pub repository: RepositoryChoice<'a>,
}

/// One explanation for each distinct cause in a run.
#[derive(Serialize)]
pub struct RunReport {
    #[serde(flatten)]
    pub first: Explanation,
    pub other_failures: Vec<Explanation>,
}

/// The report on the first of `jobs`, which all failed for the same cause.
#[derive(Serialize)]
pub struct Explanation {
    pub jobs: Vec<FailedJob>,
    #[serde(flatten)]
    pub analysis: Analysis,
}

#[derive(Serialize)]
pub struct FailedJob {
    pub name: String,
    pub run: RunSummary,
    /// The last run in which the job passed.
    pub baseline: Option<RunSummary>,
}

#[derive(Serialize)]
pub struct RunSummary {
    pub number: u64,
    pub branch: Option<String>,
    pub url: String,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Analysis {
    Comparison {
        #[serde(flatten)]
        report: Box<Report>,
        #[serde(skip)]
        manifests: Box<Pair<Manifest>>,
    },
    /// There is no baseline.
    SingleLog {
        #[serde(flatten)]
        report: Box<LogReport>,
        #[serde(skip)]
        manifest: Box<Manifest>,
    },
}

impl RunReport {
    pub fn iter_explanations(&self) -> impl Iterator<Item = &Explanation> {
        [&self.first].into_iter().chain(&self.other_failures)
    }
}

impl Analysis {
    fn get_notes_mut(&mut self) -> &mut Vec<String> {
        match self {
            Analysis::Comparison { report, .. } => &mut report.notes,
            Analysis::SingleLog { report, .. } => &mut report.notes,
        }
    }

    /// Returns the verdict, and the blamed change or else the error's signature. Jobs with equal keys share a cause.
    fn compute_cause_key(&self) -> (Verdict, Option<String>) {
        let (verdict, failure, suspect) = match self {
            Analysis::Comparison { report, .. } => (report.verdict, &report.failure, report.suspects.first()),
            Analysis::SingleLog { report, .. } => (report.diagnosis.verdict, &report.diagnosis.failure, None),
        };
        let cause = suspect.filter(|_| verdict == Verdict::Environment);
        let name = cause.map(|cause| format!("{} {}", cause.change.kind, cause.change.name));
        (verdict, name.or_else(|| failure.as_ref().map(compute_signature)))
    }
}

/// Fetches the run that `options` selects, and explains its failed jobs. Causes in the environment come first.
pub fn explain_run(reader: &Reader, comparer: &Comparer, options: &WhyOptions) -> Result<RunReport, FetchError> {
    let target = match (options.url, options.repository) {
        (Some(url), _) => ci::open_url(url)?,
        (None, RepositoryChoice::Explicit(directory)) => ci::open_latest_failure(directory)?,
        (None, _) => ci::open_latest_failure(Path::new("."))?,
    };
    let (jobs, service) = (select_failed_jobs(&target, options.job_name)?, &*target.service);
    let mut explainer = JobExplainer {
        reader,
        comparer,
        service,
        repository: options.repository,
        baselines: BaselineFinder::new(service),
        commit_ranges: IndexMap::new(),
    };
    let (mut explanations, mut errors) = (Vec::<Explanation>::new(), Vec::new());
    for job in jobs.iter().take(MAX_FAILED_JOBS) {
        let explanation = match explainer.explain_job(&target.run, job) {
            Err(error @ FetchError::LogExpired { .. }) => {
                errors.push(error);
                continue;
            }
            result => result?,
        };
        let key = explanation.analysis.compute_cause_key();
        match explanations.iter_mut().find(|earlier| key.1.is_some() && earlier.analysis.compute_cause_key() == key) {
            Some(earlier) => earlier.jobs.extend(explanation.jobs),
            None => explanations.push(explanation),
        }
    }
    if explanations.is_empty() {
        return Err(errors.remove(0));
    }
    explanations.sort_by_key(|explanation| explanation.analysis.compute_cause_key().0 != Verdict::Environment);
    let mut first = explanations.remove(0);
    let notes = first.analysis.get_notes_mut();
    notes.extend(errors.iter().map(|error| format!("{}.", error.format_summary())));
    if jobs.len() > MAX_FAILED_JOBS {
        notes
            .push(format!("only {MAX_FAILED_JOBS} of {} failed jobs were read; select others with --job.", jobs.len()));
    }
    Ok(RunReport { first, other_failures: explanations })
}

/// Returns at least one job. `job_name` also selects every matrix entry of that job, such as `test (3.12)`.
fn select_failed_jobs<'t>(target: &'t Target, job_name: Option<&str>) -> Result<Vec<&'t Job>, FetchError> {
    let is_named = |job: &&Job| {
        let suffix = job_name.map_or(Some(""), |name| job.name.strip_prefix(name));
        suffix.is_some_and(|suffix| suffix.is_empty() || suffix.starts_with(" (") || suffix.starts_with(": ["))
    };
    let list_with = |result| target.jobs.iter().filter(move |job| job.result == result);
    let mut jobs: Vec<&Job> = list_with(JobResult::Failed).filter(is_named).collect();
    if jobs.is_empty() && (job_name.is_some() || target.is_single_job) {
        jobs.extend(list_with(JobResult::Inconclusive).filter(is_named));
    }
    if !jobs.is_empty() {
        return Ok(jobs);
    }
    let candidates = list_with(JobResult::Failed).chain(list_with(JobResult::Inconclusive)).take(MAX_FAILED_JOBS);
    let names: Vec<_> = candidates.map(|job| format!("`{}`", escape_control_characters(&job.name))).collect();
    let remedy = match &names[..] {
        [] => target.alternative.clone().unwrap_or_else(|| "pass the URL of a run with a failed job".to_owned()),
        names => format!("use --job with a job that failed or was canceled: {}", names.join(", ")),
    };
    let job = job_name.map_or("job".to_owned(), |name| format!("job named `{name}`"));
    Err(FetchError::NoFailedJob { run_number: target.run.number, job, status: target.run.status.clone(), remedy })
}

struct JobExplainer<'a> {
    reader: &'a Reader,
    comparer: &'a Comparer,
    service: &'a dyn Service,
    repository: RepositoryChoice<'a>,
    baselines: BaselineFinder<'a>,
    /// By revisions. The error is a note for the report.
    commit_ranges: IndexMap<Pair<String>, Result<Option<CommitRange>, String>>,
}

impl JobExplainer<'_> {
    fn explain_job(&mut self, run: &Run, job: &Job) -> Result<Explanation, FetchError> {
        let (bad, mut notes) = (self.read_job(run, job)?, Vec::new());
        let (baseline, mut analysis) = match self.read_baseline(job, &mut notes)? {
            Some((baseline, good)) => {
                let mut manifests = Pair::new(good, bad);
                notes.extend(self.add_commit_range(&mut manifests));
                let report = self.comparer.compare(manifests.as_ref()).into();
                (Some(baseline), Analysis::Comparison { report, manifests: manifests.into() })
            }
            None => {
                let report = diagnose(&bad, &self.comparer.catalogue).into();
                (None, Analysis::SingleLog { report, manifest: bad.into() })
            }
        };
        analysis.get_notes_mut().splice(..0, notes);
        let secrets = self.reader.create_secrets();
        let sanitize = |text: &str| escape_control_characters(&secrets.mask_text(text)).into_owned();
        let summarize = |run: &Run| RunSummary {
            number: run.number,
            branch: run.branch.as_deref().map(sanitize),
            url: sanitize(&run.url),
        };
        let job =
            FailedJob { name: sanitize(&job.name), run: summarize(run), baseline: baseline.as_ref().map(summarize) };
        Ok(Explanation { jobs: vec![job], analysis })
    }

    fn read_baseline(&mut self, job: &Job, notes: &mut Vec<String>) -> Result<Option<(Run, Manifest)>, FetchError> {
        for branch in [Branch::Same, Branch::Base] {
            let Some((run, passed_job)) = self.baselines.find_passed_job(branch, &job.name)? else { continue };
            match self.read_job(&run, &passed_job) {
                Err(FetchError::LogExpired { .. }) => {
                    notes.push(format!("the job passed in run {}, but that log has expired.", run.number));
                }
                result => return Ok(Some((run, result?))),
            }
        }
        Ok(None)
    }

    /// Reads the job's log, and completes its manifest with the status and revision that the service reports.
    fn read_job(&self, run: &Run, job: &Job) -> Result<Manifest, FetchError> {
        let expired = || FetchError::LogExpired { job: escape_control_characters(&job.name).into_owned() };
        let log = match self.service.open_log(run, job) {
            Err(FetchError::NotFound { .. }) => return Err(expired()),
            result => result?,
        };
        let mut manifest = match self.reader.read_from(&run.url, log) {
            Err(error) if matches!(error.reason, Reason::Empty) => return Err(expired()),
            Err(error) if matches!(error.reason, Reason::NoBuild) => Manifest::default(),
            result => result?,
        };
        set_status(&mut manifest, job.result);
        if let Some(commit) = run.commit.as_deref().filter(|commit| is_commit_hash(commit)) {
            // The log's own revision has priority: for a pull request it is the merge commit that was built.
            match manifest.facts.iter_mut().find(|fact| fact.kind == Kind::Source && fact.name == "revision") {
                Some(revision) if commit.starts_with(&revision.value) => commit.clone_into(&mut revision.value),
                Some(_) => {}
                None => {
                    manifest.facts.push(Fact::new(
                        Kind::Source,
                        "revision",
                        commit,
                        Location { line: 1, ..Location::default() },
                    ));
                    manifest.sort();
                }
            }
        }
        Ok(manifest)
    }

    /// Adds the lock files and changed paths, and returns notes for the report.
    fn add_commit_range(&mut self, manifests: &mut Pair<Manifest>) -> Vec<String> {
        let revisions = manifests.as_ref().map(|manifest| get_revision(manifest).filter(|text| is_commit_hash(text)));
        let Some(revisions) = revisions.transpose() else { return Vec::new() };
        let key = revisions.map(String::from);
        if !self.commit_ranges.contains_key(&key) {
            let range = self.read_commit_range(revisions).map_err(|error| format_failure_note(&error));
            self.commit_ranges.insert(key.clone(), range);
        }
        match &self.commit_ranges[&key] {
            Ok(range) => range.as_ref().map(|range| range.apply(manifests)).unwrap_or_default(),
            Err(note) => vec![note.clone()],
        }
    }

    /// Uses the local repository if it has both revisions, and the service's API otherwise.
    fn read_commit_range(&self, revisions: Pair<&str>) -> Result<Option<CommitRange>, FetchError> {
        if matches!(self.repository, RepositoryChoice::Disabled) {
            return Ok(None);
        }
        let local = self.repository.resolve(revisions.map(Some));
        match (local, self.service.get_commit_reader()) {
            (Ok(Some((repository, commits))), _) => {
                CommitRange::read(self.reader, &repository, commits.as_ref().map(String::as_str)).map(Some)
            }
            (_, Some(api)) => CommitRange::read(self.reader, api, revisions).map(Some),
            (local, None) => local.map(|_| None),
        }
    }
}

/// The service knows the job's result, where the log may be ambiguous.
fn set_status(manifest: &mut Manifest, result: JobResult) {
    if result == JobResult::Passed {
        (manifest.status, manifest.failure) = (Status::Success, None);
    } else {
        manifest.status = Status::Failure;
    }
}
