//! Markdown reports for a bug report, a pull request or a job summary.

mod comparison;
mod diagnosis;
mod repro;
mod series;
mod syntax;
mod why;

pub use comparison::render_comparison;
pub use diagnosis::render_diagnosis;
pub use series::{render_history, render_triage};
pub use why::render_run;
