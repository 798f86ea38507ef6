//! Formats the result of `envdiff judge` for a terminal.

use super::View;
use super::counts::write_omitted_count;
use super::page::{BAD, GOOD, PLAIN, Page, WARNING};
use super::text::write_change_line;
use crate::model::Change;
use crate::workflow::judge::{JudgeResult, Ruling};

const MAX_DRIFT_ROWS: usize = 6;

pub fn format_ruling(ruling: &Ruling, view: View) -> String {
    let style = match ruling.result {
        JudgeResult::Good => GOOD,
        JudgeResult::Bad => BAD,
        JudgeResult::Skip => WARNING,
    };
    let note = if ruling.flaky { " (the command is not deterministic)" } else { "" };
    let mut page = Page::new(view);
    page.push_line(&[(style, &ruling.result.to_string()), (PLAIN, ": "), (PLAIN, &ruling.reason), (WARNING, note)]);
    page.finish()
}

/// Returns an empty string if `drift` is empty.
pub fn format_drift_warning(drift: &[Change], view: View) -> String {
    let mut page = Page::new(view);
    if !drift.is_empty() {
        page.push_paragraph(
            0,
            WARNING,
            "Warning: this environment has drifted from both logs, so the wrong commit may be blamed:",
        );
    }
    let row_limit = if view.all { usize::MAX } else { MAX_DRIFT_ROWS };
    drift.iter().take(row_limit).for_each(|change| write_change_line(&mut page, change, 0));
    write_omitted_count(&mut page, drift.len(), row_limit);
    page.finish()
}
