//! The Markdown report of a single log.

use super::comparison::{format_build, write_failure, write_fix};
use super::syntax::{Markdown, escape_prose, format_code_block};
use crate::report::diagnosis::SingleLog;
use crate::report::{View, outline};
use crate::workflow::diagnose::LogReport;

pub fn render_diagnosis(log: SingleLog, view: View) -> String {
    let (mut markdown, LogReport { build, diagnosis, notes, .. }) = (Markdown::new(view), log.report);
    markdown.push_block(&format!("### {}", escape_prose(&diagnosis.summary)));
    markdown.push_block(&format_build("Log", log.name, build));
    notes.iter().for_each(|note| markdown.push_block(&format!("> **Note:** {}", escape_prose(note))));
    let step_lines = outline::select_step_lines(log.get_failing_step(), diagnosis.failure.as_ref());
    write_failure(&mut markdown, diagnosis.failure.as_ref(), step_lines, log.name);
    for breakage in &diagnosis.known_breakages {
        let versions = escape_prose(&log.format_affected_versions(breakage));
        markdown.push_block(&format!("**Known breakage:** {versions}. {}", escape_prose(&breakage.reason)));
        write_fix(&mut markdown, breakage.fix.as_deref(), breakage.link.as_deref());
        if let Some(command) = &breakage.check {
            markdown.push_block(&format!("**To check:**\n\n{}", format_code_block("sh", [command.as_str()])));
        }
    }
    diagnosis.next_steps.iter().for_each(|step| markdown.push_block(&format!("**Next:** {}", escape_prose(step))));
    markdown.finish()
}
