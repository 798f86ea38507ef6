//! Compares two manifests and assembles the report.

use super::jobs::{diff_jobs, format_job_notes, revise_bad_job, select_jobs};
use crate::diff::{Diff, Selector};
use crate::knowledge::Catalogue;
use crate::model::{Change, Failure, Manifest, Pair, Status, Subject};
use crate::rank::reproducibility::{Reproduction, explain_artifacts};
use crate::rank::{self, Suspect, Verdict};
use crate::variation::Inspection;
use schemars::JsonSchema;
use serde::Serialize;

pub(super) const REPORT_VERSION: u64 = 1;

/// What differs between two builds, and which difference is to blame.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Report {
    /// Raised only when a field is removed or changes its meaning.
    pub report_version: u64,
    /// The subject and status of each build.
    pub builds: Pair<Build>,
    /// The kind of cause.
    pub verdict: Verdict,
    /// The verdict as a sentence.
    pub summary: String,
    /// The bad build's root error.
    pub failure: Option<Failure>,
    /// Most likely first.
    pub suspects: Vec<Suspect>,
    /// Actions to take if the logs do not determine the cause.
    pub next_steps: Vec<String>,
    /// Warnings about the inputs.
    pub notes: Vec<String>,
    /// Commonly relevant facts that neither log shows.
    pub not_shown: Vec<String>,
    /// What was varied and whether it reached the output. Null if a build failed.
    pub reproduction: Option<Reproduction>,
    /// Every change of the environment, the highest ranked first.
    pub changes: Vec<Change>,
    /// Differences that occur between any two runs, such as the date.
    pub circumstances: Vec<Change>,
    /// Differences in what was built.
    pub source: Vec<Change>,
    /// Facts that only one log shows. A null side is unknown, not absent.
    pub unseen: Vec<Change>,
}

impl Report {
    /// Whether any suspect is blamed, as opposed to listed as a possibility.
    pub fn has_blamed_suspect(&self) -> bool {
        !self.suspects.is_empty() && rank::is_blamed(&self.suspects, 0)
    }

    /// Whether checksums or a diffoscope report show that the artifacts differ.
    pub fn artifacts_differ(&self) -> bool {
        self.reproduction.as_ref().is_some_and(|reproduction| reproduction.differs == Some(true))
    }
}

/// The subject and status of one build.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Build {
    /// The formats whose rules matched in the log.
    pub formats: Vec<String>,
    /// The CI job, if the log names it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub job: Option<String>,
    /// What was being built.
    pub subject: Option<Subject>,
    /// How the build ended.
    pub status: Status,
}

impl From<&Manifest> for Build {
    fn from(manifest: &Manifest) -> Self {
        let Manifest { formats, job, subject, status, .. } = manifest;
        Build { formats: formats.clone(), job: job.clone(), subject: subject.clone(), status: *status }
    }
}

/// Compares two builds, and ranks their differences by the evidence against each.
pub fn compare(good: &Manifest, bad: &Manifest) -> Report {
    Comparer::default().compare(Pair::new(good, bad))
}

/// A comparison with the filters and catalogue from the command line and `.envdiff.yaml`.
#[derive(Debug, Default)]
pub struct Comparer {
    pub only: Vec<Selector>,
    pub ignore: Vec<Selector>,
    pub catalogue: Catalogue,
}

impl Comparer {
    pub fn compare(&self, manifests: Pair<&Manifest>) -> Report {
        self.report(manifests, self.diff(manifests))
    }

    /// Returns the differences that pass the `only` and `ignore` filters.
    pub fn diff(&self, manifests: Pair<&Manifest>) -> Diff {
        let mut diff = diff_jobs(manifests);
        let any = |selectors: &[Selector], change: &Change| selectors.iter().any(|selector| selector.matches(change));
        let unfiltered_count = diff.changes.len();
        for changes in [&mut diff.changes, &mut diff.circumstances, &mut diff.unseen] {
            changes.retain(|change| (self.only.is_empty() || any(&self.only, change)) && !any(&self.ignore, change));
        }
        diff.omitted_count = unfiltered_count - diff.changes.len();
        diff
    }

    /// Ranks only the changes in `diff`, so a caller may first remove those that other builds rule out.
    pub fn report(&self, manifests: Pair<&Manifest>, diff: Diff) -> Report {
        self.report_with(manifests, diff, None)
    }

    /// Like `report`, with the evidence from a diffoscope report.
    pub fn report_with(&self, runs: Pair<&Manifest>, mut diff: Diff, inspection: Option<Inspection>) -> Report {
        let jobs = select_jobs(runs);
        let bad = revise_bad_job(jobs);
        let manifests = Pair::new(jobs.good, &*bad);
        let (mut explanation, change_order) = rank::explain(manifests, &diff, &self.catalogue);
        change_order.apply(&mut diff.changes);
        let reproduction = explain_artifacts(manifests, &diff, inspection, &mut explanation);
        if reproduction.is_some() {
            let find_rank =
                |change: &Change| explanation.suspects.iter().position(|suspect| suspect.change.group == change.group);
            diff.changes.sort_by_key(|change| find_rank(change).unwrap_or(usize::MAX));
        }
        if diff.omitted_count > 0 {
            let note = format!("changes omitted by --only, --ignore or the settings file: {}.", diff.omitted_count);
            explanation.notes.push(note);
        }
        explanation.notes.extend(format_job_notes(runs));
        Report {
            report_version: REPORT_VERSION,
            builds: manifests.map(Build::from),
            verdict: explanation.verdict,
            summary: explanation.summary,
            failure: explanation.failure,
            suspects: explanation.suspects,
            next_steps: explanation.next_steps,
            notes: explanation.notes,
            not_shown: explanation.not_shown,
            reproduction,
            changes: diff.changes,
            circumstances: diff.circumstances,
            source: diff.source,
            unseen: diff.unseen,
        }
    }
}
