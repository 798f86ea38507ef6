//! The reports of `envdiff why`: for each cause, the jobs and runs, followed by the usual report.

use super::diagnosis::{SingleLog, render_diagnosis};
use super::page::{BOLD, DIM, Page};
use super::{Comparison, View, text};
use crate::model::Pair;
use crate::workflow::jobs::select_jobs;
use crate::workflow::why::{Analysis, Explanation, FailedJob, RunReport, RunSummary};

pub fn render_run(report: &RunReport, view: View) -> String {
    let render_section = |explanation: &Explanation| {
        let (mut page, job) = (Page::new(view), &explanation.jobs[0]);
        page.push_paragraph(0, BOLD, &format_heading(job, str::to_owned));
        if let Some(sentence) = format_other_jobs(explanation, str::to_owned) {
            page.push_paragraph(0, BOLD, &sentence);
        }
        page.push_full_line(&[(DIM, &job.run.url)]);
        let body =
            render_analysis(explanation, |logs| text::render_comparison(logs, view), |log| render_diagnosis(log, view));
        format!("{}\n{body}", page.finish())
    };
    report.iter_explanations().map(render_section).collect::<Vec<_>>().join("\n")
}

/// Renders the analysis with the function for its variant.
pub fn render_analysis(
    explanation: &Explanation,
    render_comparison: impl FnOnce(Comparison) -> String,
    render_single_log: impl FnOnce(SingleLog) -> String,
) -> String {
    let job = &explanation.jobs[0];
    let format_log_name = |run: &RunSummary| format!("run-{}", run.number);
    let (good, bad) = (&job.baseline.as_ref().map(format_log_name).unwrap_or_default(), &format_log_name(&job.run));
    match &explanation.analysis {
        Analysis::Comparison { report, manifests } => render_comparison(Comparison {
            report,
            names: Pair::new(good, bad),
            manifests: select_jobs((**manifests).as_ref()),
        }),
        Analysis::SingleLog { report, manifest } => render_single_log(SingleLog { report, name: bad, manifest }),
    }
}

/// `quote` formats a name that comes from the CI service.
pub(super) fn format_heading(job: &FailedJob, quote: fn(&str) -> String) -> String {
    let start = format!("Job {}: run {} (failed)", quote(&job.name), job.run.number);
    match &job.baseline {
        Some(RunSummary { number, branch, .. }) => {
            let branch = branch.as_ref().map_or(String::new(), |branch| format!(" on {}", quote(branch)));
            format!("{start} against run {number} (last passed{branch})")
        }
        None => format!("{start}, with no passing run to compare against"),
    }
}

pub(super) fn format_other_jobs(explanation: &Explanation, quote: fn(&str) -> String) -> Option<String> {
    let names: Vec<_> = explanation.jobs[1..].iter().map(|job| quote(&job.name)).collect();
    (!names.is_empty()).then(|| format!("Same cause in: {}", names.join(", ")))
}
