//! The text report of a single log, and the content that its Markdown and HTML reports share.

use super::page::{BOLD, COMMAND, PLAIN, Page, WARNING};
use super::text::{write_build, write_failure, write_fix};
use super::{View, outline};
use crate::failure::{StepComparison, compare_failing_step};
use crate::model::Manifest;
use crate::rank::KnownBreakage;
use crate::workflow::diagnose::LogReport;

/// A single log's report, with the inputs that rendering it requires.
#[derive(Clone, Copy)]
pub struct SingleLog<'a> {
    pub report: &'a LogReport,
    /// The display name of the log.
    pub name: &'a str,
    pub manifest: &'a Manifest,
}

impl SingleLog<'_> {
    pub(super) fn get_failing_step(&self) -> Option<StepComparison<'_>> {
        compare_failing_step(None, self.manifest)
    }

    /// Formats the versions that `breakage` affects, and the version that the log shows.
    pub(super) fn format_affected_versions(&self, breakage: &KnownBreakage) -> String {
        let KnownBreakage { component, since, .. } = breakage;
        let range = if breakage.affects_older { format!("before {since}") } else { format!("{since} and later") };
        match breakage.version.as_ref().zip(breakage.at.as_ref()) {
            Some((version, at)) => {
                format!("{component} {range}; the log shows {version} at {}", at.format_with_log_name(self.name))
            }
            None => format!("{component} {range}; the log shows no version"),
        }
    }
}

pub fn render_diagnosis(log: SingleLog, view: View) -> String {
    let (mut page, LogReport { build, diagnosis, notes, .. }) = (Page::new(view), log.report);
    write_build(&mut page, "", log.name, build, view);
    page.push_blank_line();
    notes.iter().for_each(|note| page.push_paragraph(0, WARNING, &format!("Note: {note}")));
    page.push_blank_line();
    let step_lines = outline::select_step_lines(log.get_failing_step(), diagnosis.failure.as_ref());
    write_failure(&mut page, diagnosis.failure.as_ref(), step_lines, log.name);
    page.push_paragraph(0, BOLD, &diagnosis.summary);
    for breakage in &diagnosis.known_breakages {
        page.push_blank_line();
        page.push_paragraph(0, BOLD, &format!("Known breakage: {}", log.format_affected_versions(breakage)));
        page.push_paragraph(2, PLAIN, &breakage.reason);
        write_fix(&mut page, breakage.fix.as_deref(), breakage.link.as_deref());
        if let Some(command) = &breakage.check {
            page.push_line(&[(PLAIN, "  To check:")]);
            page.push_full_line(&[(PLAIN, "    "), (COMMAND, command)]);
        }
    }
    if !diagnosis.next_steps.is_empty() {
        page.push_blank_line();
    }
    diagnosis.next_steps.iter().for_each(|step| page.push_paragraph(0, PLAIN, &format!("Next: {step}")));
    page.finish()
}
