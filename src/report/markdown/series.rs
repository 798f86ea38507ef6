//! Formats a build history and the triage of a mass rebuild as Markdown.

use super::comparison::{format_headline, write_findings, write_lists};
use super::syntax::{Markdown, escape_prose, format_code, format_code_block};
use crate::rank::Verdict;
use crate::report::counts::format_count;
use crate::report::{self, View};
use crate::workflow::history::History;
use crate::workflow::triage::{ErrorKind, Triage};

/// Build names per kind of error; the HTML report names every build.
const MAX_BUILD_NAMES: usize = 10;
const MAX_ERRORS: usize = 10;

pub fn render_history(history: &History, view: View) -> String {
    let mut markdown = Markdown::new(view);
    let (comparison, summary) =
        (report::history::get_comparison(history), escape_prose(&report::history::format_headline(history)));
    if history.last_good.is_some() {
        markdown.push_block(&format!("### {}\n\n{summary}", format_headline(comparison)));
    } else {
        markdown.push_block(&format!("### {summary}"));
    }
    if history.last_good.is_some() || history.report.verdict == Verdict::Drift {
        write_findings(&mut markdown, comparison);
    }
    let runs = history.runs.iter().map(|run| {
        let is_first_bad = history.first_bad.as_ref() == Some(&run.log);
        let outcome = if is_first_bad { "**first bad**".into() } else { run.outcome.to_string() };
        vec![
            format_code(&run.log),
            outcome,
            run.changes.len().to_string(),
            format_code(run.error.as_deref().unwrap_or_default()),
        ]
    });
    let table = markdown.format_table(&["Build", "Outcome", "Changes", "Error"], runs);
    markdown.push_collapsed(&format!("Timeline ({})", format_count(history.runs.len(), "build")), &table);
    if !history.cleared.is_empty() {
        let rows = history.cleared.iter().map(|cleared| {
            vec![
                format_code(&cleared.change.to_string()),
                format!("{} {}", format_code(&cleared.by), report::history::format_clearing_outcome(cleared)),
            ]
        });
        let table = markdown.format_table(&["Change", "Proof"], rows);
        markdown.push_collapsed(&format!("Cleared by other runs ({})", history.cleared.len()), &table);
    }
    write_lists(&mut markdown, comparison);
    markdown.finish()
}

pub fn render_triage(triage: &Triage, view: View) -> String {
    let mut markdown = Markdown::new(view);
    markdown.push_block(&format!("### {}", report::triage::format_headline(triage)));
    if !triage.causes.is_empty() {
        let rows = triage.causes.iter().enumerate().map(|(rank, cause)| {
            let counts = [cause.builds.len(), cause.still_passing].map(|count| count.to_string());
            let names = [(rank + 1).to_string(), format_code(&cause.change.to_string()), cause.confidence.to_string()];
            names.into_iter().chain(counts).collect()
        });
        markdown.push_block(
            &markdown.format_table(&["No.", "Cause", "Confidence", "Builds broken", "Still passing"], rows),
        );
    }
    for (rank, cause) in triage.causes.iter().enumerate() {
        let mut body = format!("{}\n\n{}", format_code(&cause.change.to_string()), format_errors(&cause.errors, view));
        if !cause.undo.is_empty() {
            body += &format!("\n\nTo undo it:\n\n{}", format_code_block("sh", cause.undo.iter().map(String::as_str)));
        }
        markdown.push_collapsed(&format!("Cause {} ({})", rank + 1, format_count(cause.builds.len(), "build")), &body);
    }
    if !triage.unexplained.is_empty() {
        let title = format!("Unexplained ({})", format_count(triage.unexplained.len(), "build"));
        markdown.push_collapsed(&title, &format_errors(&triage.unexplained_errors, view));
    }
    for (title, logs) in report::triage::group_untriaged_logs(triage) {
        let table = markdown.format_table(&["Log"], logs.iter().map(|log| vec![format_code(log)]));
        markdown.push_collapsed(&format!("{title} ({})", logs.len()), &table);
    }
    markdown.finish()
}

fn format_errors(kinds: &[ErrorKind], view: View) -> String {
    let join_truncated = |items: Vec<String>, limit: usize, separator: &str| match items.len().saturating_sub(limit) {
        more if more == 0 || view.all => items.join(separator),
        more => format!("{}{separator}and {more} more", items[..limit].join(separator)),
    };
    let items = kinds.iter().map(|kind| {
        let builds =
            join_truncated(kind.builds.iter().map(|build| format_code(build)).collect(), MAX_BUILD_NAMES, ", ");
        format!("{}\n  - {builds}", format_code(&kind.text))
    });
    format!("- {}", join_truncated(items.collect(), MAX_ERRORS, "\n- "))
}
