//! The Markdown report of `envdiff why`.

use super::syntax::format_code;
use super::{render_comparison, render_diagnosis};
use crate::report::View;
use crate::report::why::{format_heading, format_other_jobs, render_analysis};
use crate::workflow::why::{Explanation, RunReport};

pub fn render_run(report: &RunReport, view: View) -> String {
    let render_section = |explanation: &Explanation| {
        let heading = format_heading(&explanation.jobs[0], format_code);
        let other_jobs =
            format_other_jobs(explanation, format_code).map_or(String::new(), |sentence| sentence + "\n\n");
        let body =
            render_analysis(explanation, |logs| render_comparison(logs, view), |log| render_diagnosis(log, view));
        format!("## {heading}\n\n{other_jobs}{body}")
    };
    report.iter_explanations().map(render_section).collect::<Vec<_>>().join("\n")
}
