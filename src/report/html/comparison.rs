//! The HTML report of a comparison: the verdict, the error, the suspects, and every difference.

use super::differences::{Differences, Excerpts};
use super::failure::FailureSection;
use super::{Fix, Page, render_prose};
use crate::model::Side;
use crate::report::Comparison;
use crate::report::outline::{self, Finding};
use askama::Template;
use std::fmt::{self, Display};

/// Renders lazily, because the page can be larger than both manifests.
pub fn render_comparison(comparison: Comparison) -> impl Display {
    fmt::from_fn(move |page| {
        let cause = outline::find_cause(comparison.report);
        let title = match &cause {
            Some(cause) => format!("{}: {}", cause.label, cause.suspect.change),
            None => outline::format_conclusion(comparison.report),
        };
        let (reproduction, differences) = (super::repro::Reproduction::new(comparison), Differences::new(comparison));
        let sections: [&dyn Display; _] =
            [&Headline { comparison, cause }, &Findings { comparison }, &reproduction, &differences];
        Page { title: &title, sections: &sections }.fmt(page)
    })
}

#[derive(Template)]
#[template(path = "headline.html", config = "src/report/html/askama.toml")]
struct Headline<'a> {
    comparison: Comparison<'a>,
    cause: Option<Finding<'a>>,
}

#[derive(Template)]
#[template(path = "findings.html", config = "src/report/html/askama.toml")]
pub struct Findings<'a> {
    pub comparison: Comparison<'a>,
}

impl<'a> Findings<'a> {
    fn create_failure_section(&self) -> FailureSection<'a> {
        let Comparison { report, names, .. } = self.comparison;
        FailureSection {
            failure: report.failure.as_ref(),
            step: self.comparison.get_failing_step(),
            log_name: names.bad,
        }
    }
}
