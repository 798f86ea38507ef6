//! Formats the plan, the progress and the result of `envdiff bisect` for a terminal.

use super::View;
use super::counts::{format_count, write_omitted_count};
use super::judge::format_ruling;
use super::page::{BOLD, COMMAND, DIM, PLAIN, Page, WARNING};
use super::text::write_change_line;
use crate::ecosystem::revert::{Setting, quote_shell_word};
use crate::workflow::bisect::{Bisection, Culprit, Event, Plan};
use crate::workflow::judge::JudgeResult;
use std::path::Path;

const MAX_NOT_APPLIED_ROWS: usize = 10;
/// A trial with more changes is described by their count.
const MAX_TRIAL_NAMES: usize = 3;

/// Lists every value that the build may be given. None is truncated, because the user is asked to trust them.
pub fn format_plan(plan: &Plan, view: View) -> String {
    let mut page = Page::new(view);
    if !plan.switches.is_empty() {
        page.push_line(&[(BOLD, "Each trial sets each of these to its good or its bad value:")]);
    }
    for switch in &plan.switches {
        let settings = switch.settings.good.iter().zip(&switch.settings.bad);
        for (index, (change, settings)) in switch.changes.iter().zip(settings).enumerate() {
            let (text, warning) = match settings {
                (Setting::Variable { name, value: good }, Setting::Variable { value: bad, .. }) => {
                    let [good, bad] = [good, bad].map(|value| value.map_or("(unset)".into(), quote_shell_word));
                    (format!("{name} {good} -> {bad}"), if selects_code(name) { "  (selects code to run)" } else { "" })
                }
                _ => (change.to_string(), ""),
            };
            let label = if index == 0 { change.kind.to_string() } else { "  with".to_owned() };
            page.push_full_line(&[(DIM, &format!("  {label:8} ")), (PLAIN, &text), (WARNING, warning)]);
        }
    }
    let file_names: Vec<String> = plan.create_trial_settings(&Default::default()).files.into_keys().collect();
    if let Some(program) = plan.installer.map(|installer| installer.get_program()) {
        page.push_paragraph(
            0,
            PLAIN,
            &format!("{program} installs the packages into a temporary copy of this directory."),
        );
    } else if !file_names.is_empty() {
        let text = format!(
            "The command must install the packages from {} in $ENVDIFF_TRIAL, which also lists the good build's other \
             packages. With --install, envdiff installs them.",
            file_names.join(", ")
        );
        page.push_paragraph(0, PLAIN, &text);
    }
    if !plan.not_applied.is_empty() {
        page.push_line(&[(BOLD, "These cannot be applied, and keep their values on this machine:")]);
    }
    let row_limit = if view.all { usize::MAX } else { MAX_NOT_APPLIED_ROWS };
    for unapplied in plan.not_applied.iter().take(row_limit) {
        let (label, reason) =
            (format!("  {:8} ", unapplied.change.kind.to_string()), format!("  ({})", unapplied.reason));
        page.push_line(&[(DIM, &label), (PLAIN, &unapplied.change.to_string()), (DIM, &reason)]);
    }
    write_omitted_count(&mut page, plan.not_applied.len(), row_limit);
    page.push_blank_line();
    page.finish()
}

/// Whether `variable` is known to select executable code. A build can execute the value of any variable.
fn selects_code(variable: &str) -> bool {
    let suffixes = ["PATH", "FLAGS", "OPTIONS", "OPT", "OPTS", "HOME", "LIB", "WRAPPER"];
    ["LD_", "DYLD_", "GIT_", "PIP_", "UV_"].iter().any(|prefix| variable.starts_with(prefix))
        || suffixes.iter().any(|suffix| variable.ends_with(suffix))
        || ["BASH_ENV", "ENV", "SHELL", "CC", "CXX", "LD", "AR", "MAKE", "RUSTC", "PYTHON"].contains(&variable)
}

pub fn format_event(event: Event, view: View) -> String {
    let line = match event {
        Event::TrialFinished(trial) => return format!("  {}", format_ruling(&trial.ruling, view)),
        Event::Resumed { trial_count } => {
            format!("Resuming after {} (--restart discards them)", format_count(trial_count, "trial"))
        }
        Event::Unpinned(name) => format!("The logged version of {name} cannot be installed here, so it is not pinned."),
        Event::VersionsUnavailable { name, error } => format!("Cannot list the releases of {name}: {error}"),
        Event::TrialStarted { number, changed, version, switch_count, remaining_count } => {
            let subject = match changed.len() {
                _ if let Some(version) = version => version.to_owned(),
                0 => "no change".to_owned(),
                count if count == switch_count => "every change".to_owned(),
                1..=MAX_TRIAL_NAMES => changed.join(", "),
                count => format!("{count} of {switch_count} changes"),
            };
            format!("Trial {number} of about {}: {subject}", number + remaining_count)
        }
    };
    let mut page = Page::new(view);
    page.push_line(&[(PLAIN, &line)]);
    page.finish()
}

pub fn format_result(bisection: &Bisection, view: View) -> String {
    let mut page = Page::new(view);
    let Some(first_trial) = bisection.runs.first() else {
        page.push_line(&[(BOLD, "Nothing changed, so there is nothing to bisect.")]);
        return page.finish();
    };
    for culprits in bisection.culprits.chunk_by(|a, b| a.cause == b.cause) {
        let also = if culprits[0].cause > 1 { " also" } else { "" };
        let title = match culprits.len() {
            1 => format!("This change{also} breaks the build:"),
            count => format!("These {count} changes together{also} break the build:"),
        };
        page.push_line(&[(BOLD, &title)]);
        culprits.iter().for_each(|culprit| write_culprit(&mut page, culprit));
    }
    if !bisection.minimal {
        page.push_paragraph(0, WARNING, "A subset may be enough: the trials that would show it were skipped.");
    }
    if bisection.flaky {
        page.push_paragraph(
            0,
            WARNING,
            "The command is not deterministic, so a trial that passed may have done so by chance.",
        );
    }
    match bisection.without_culprits {
        Some(JudgeResult::Good) => page.push_paragraph(0, PLAIN, "With every other change applied, it passes."),
        Some(JudgeResult::Bad) => {
            page.push_paragraph(0, WARNING, "Other changes break it too. To find them, pass these to --ignore.")
        }
        _ => page.push_paragraph(0, WARNING, "With every other change applied, it fails in another way."),
    }
    if !bisection.pin.is_empty() {
        page.push_line(&[(PLAIN, "To pin it:")]);
        // Not indented, because the terminator of a here-document must start its line.
        bisection.pin.iter().for_each(|command| page.push_full_line(&[(COMMAND, command)]));
    }
    let directory = Path::new(&first_trial.log).parent().unwrap_or(Path::new("."));
    page.push_full_line(&[(
        DIM,
        &format!("{}; logs: {}", format_count(bisection.trials, "trial"), directory.display()),
    )]);
    page.finish()
}

fn write_culprit(page: &mut Page, Culprit { change, versions, moves_with, .. }: &Culprit) {
    write_change_line(page, change, 0);
    if let (Some(first_bad), Some(last_good)) = (&versions.first_bad_version, &versions.last_good_version) {
        page.push_paragraph(4, PLAIN, &format!("First bad version: {first_bad} ({last_good} passes)."));
    }
    if !versions.skipped_versions.is_empty() {
        page.push_paragraph(4, WARNING, &format!("Could not be tested: {}.", versions.skipped_versions.join(", ")));
    }
    if !moves_with.is_empty() {
        let changes: Vec<String> = moves_with.iter().map(ToString::to_string).collect();
        page.push_paragraph(4, PLAIN, &format!("It can only be applied together with {}.", changes.join(", ")));
    }
}
