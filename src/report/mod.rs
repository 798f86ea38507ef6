//! Renders results as text, Markdown and HTML. JSON and YAML are serialized directly from the result types.

pub mod bisect;
mod counts;
pub mod diagnosis;
pub mod history;
pub mod html;
pub mod judge;
pub mod markdown;
pub mod outline;
pub mod page;
pub mod pin;
pub mod repro;
mod repro_tables;
pub mod text;
pub mod triage;
pub mod vary;
pub mod why;

use crate::failure::{StepComparison, compare_failing_step};
use crate::model::{Manifest, Pair};
use crate::rank::Verdict;
use crate::workflow::compare::Report;

/// A report, with the inputs that rendering it requires.
#[derive(Clone, Copy)]
pub struct Comparison<'a> {
    pub report: &'a Report,
    /// The display name of each log.
    pub names: Pair<&'a str>,
    pub manifests: Pair<&'a Manifest>,
}

impl<'a> Comparison<'a> {
    /// Returns `None` unless the bad build failed or may have failed.
    fn get_failing_step(self) -> Option<StepComparison<'a>> {
        let has_failure = !matches!(self.report.verdict, Verdict::Same | Verdict::Drift);
        compare_failing_step(Some(self.manifests.good), self.manifests.bad).filter(|_| has_failure)
    }
}

/// Display options.
#[derive(Clone, Copy, Debug, Default)]
pub struct View {
    /// Whether to list every change, not only the highest ranked.
    pub all: bool,
    /// Whether to show how each suspect was scored.
    pub verbose: bool,
    /// The terminal's width; `None` for a file or pipe.
    pub width: Option<usize>,
}
