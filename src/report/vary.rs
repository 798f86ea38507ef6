//! Formats the result of `envdiff vary` as terminal text.

use super::View;
use super::counts::format_count;
use super::page::{BAD, BOLD, DIM, GOOD, PLAIN, Page, WARNING};
use super::repro::{write_source, write_unexplained_file};
use crate::workflow::vary::VaryReport;

const MAX_UNEXPLAINED_FILES: usize = 5;

pub fn render_text(report: &VaryReport, view: View) -> String {
    let mut page = Page::new(view);
    let (builds, leaks) = (format_count(report.trials, "build"), format_count(report.leaks.len(), "leak"));
    if report.reproducible {
        page.push_paragraph(0, GOOD, &format!("Reproducible: the artifacts are identical in {builds}."));
    } else if report.deterministic {
        page.push_paragraph(0, BOLD, &format!("Not reproducible: {leaks}, proved in {builds}."));
    } else {
        page.push_paragraph(
            0,
            BOLD,
            &format!("Not reproducible: the artifacts differ with nothing varied ({builds})."),
        );
    }
    for leak in &report.leaks {
        page.push_blank_line();
        page.push_line(&[(BAD, leak.variation.title())]);
        leak.sources.iter().for_each(|source| write_source(&mut page, source, &leak.log));
    }
    page.push_blank_line();
    if !report.unexplained.is_empty() {
        let max_count = if view.all { usize::MAX } else { MAX_UNEXPLAINED_FILES };
        report.unexplained.iter().take(max_count).for_each(|file| write_unexplained_file(&mut page, file, true));
        super::counts::write_omitted_count(&mut page, report.unexplained.len(), max_count);
        page.push_paragraph(
            0,
            PLAIN,
            "Next: look for random numbers, temporary file names, process IDs and hash order.",
        );
    }
    if !report.unproved.is_empty() {
        let titles: Vec<&str> = report.unproved.iter().map(|variation| variation.title()).collect();
        page.push_paragraph(
            0,
            PLAIN,
            &format!("Also traced, but untested until that is fixed: {}.", titles.join(", ")),
        );
    }
    page.push_blank_line();
    for skipped in &report.skipped {
        page.push_paragraph(
            0,
            WARNING,
            &format!("Not fully varied: {}: {}.", skipped.variation.title(), skipped.reason),
        );
    }
    if let Some(directory) = &report.output_directory {
        if !report.used_diffoscope {
            page.push_paragraph(
                0,
                WARNING,
                "Install diffoscope to locate differences inside the artifacts, and to need fewer builds.",
            );
        }
        page.push_full_line(&[(DIM, &format!("Logs and artifacts: {}", directory.display()))]);
    }
    page.finish().trim_end().to_owned() + "\n"
}
