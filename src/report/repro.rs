//! Formats the reproducibility section as terminal text: artifacts, leaks, variations and the rebuild check.

use super::counts::{format_count, write_omitted_count};
use super::page::{BAD, BOLD, DIM, GOOD, PLAIN, Page, WARNING};
use super::{Comparison, View};
use crate::model::Pair;
use crate::rank::reproducibility::{Leak, Reproduction};
use crate::variation::{
    LeakSource, RebuildCheck, RecordedValue, UnexplainedFile, Variation, VariationSetting, VariationState,
};
use crate::workflow::compare::Report;

/// The default report's maximum length at the end of this section. The list of changes follows it.
const MAX_PAGE_LINES: usize = 45;
/// This many simultaneous variations indicate a rebuilder.
const MIN_REBUILDER_VARIATIONS: usize = 5;
const MAX_NAMES_PER_LINE: usize = 4;
pub const NO_VALUE: &str = "none shown";

/// Returns the reproducibility section of `report` if the inputs suggest a reproducibility check.
pub fn select_reproduction(report: &Report, view: View) -> Option<&Reproduction> {
    let reproduction = report.reproduction.as_ref()?;
    let varied_count = filter_settings(reproduction, VariationState::Varied)
        .filter(|setting| !setting.variation.is_change_set())
        .count();
    let is_requested = reproduction.differs.is_some() || reproduction.rebuild.is_some() || view.all;
    (is_requested || varied_count >= MIN_REBUILDER_VARIATIONS).then_some(reproduction)
}

fn filter_settings(reproduction: &Reproduction, state: VariationState) -> impl Iterator<Item = &VariationSetting> {
    reproduction.variations.iter().filter(move |setting| setting.state == state)
}

pub fn has_leaked(reproduction: &Reproduction, variation: Variation) -> bool {
    reproduction.leaks.iter().any(|leak| leak.variation == variation)
}

/// Groups the artifact names by whether they match, with a label for each group.
fn group_artifacts(reproduction: &Reproduction) -> impl Iterator<Item = (&'static str, Vec<&str>)> {
    let groups = [
        ("Artifacts that differ", Some(false)),
        ("Artifacts that match", Some(true)),
        ("Artifacts not compared", None),
    ];
    let named = groups.into_iter().map(|(label, matches)| {
        let group = reproduction.artifacts.iter().filter(|artifact| artifact.matches == matches);
        (label, group.map(|artifact| artifact.name.as_str()).collect::<Vec<_>>())
    });
    named.filter(|(_, names)| !names.is_empty())
}

pub fn format_rebuild_summary(rebuild: &RebuildCheck) -> String {
    let recorded = format_count(rebuild.matched + rebuild.mismatched.len() + rebuild.not_shown.len(), "recorded value");
    let (missed, unknown) = (rebuild.mismatched.len(), rebuild.not_shown.len());
    format!("of {recorded}, {} matched, {missed} not matched, {unknown} not shown", rebuild.matched)
}

/// Joins the first `max_count` of `names`, and states how many of `count` are omitted.
pub fn format_names(names: &[impl AsRef<str>], count: usize, max_count: usize) -> String {
    let shown: Vec<&str> = names.iter().take(max_count).map(AsRef::as_ref).collect();
    let more = if count > shown.len() { format!(" and {} more", count - shown.len()) } else { String::new() };
    shown.join(", ") + &more
}

/// Writes the parts in descending order of importance, until the page is full.
struct SectionWriter<'a> {
    page: &'a mut Page,
    view: View,
    reproduction: &'a Reproduction,
    /// The name of the bad log.
    log_name: &'a str,
}

/// Formats the explanation of a diffoscope report that came without logs.
pub fn render_report_only(comparison: Comparison, view: View) -> String {
    let mut page = Page::new(view);
    super::text::write_findings(&mut page, comparison, view);
    if let Some(reproduction) = &comparison.report.reproduction {
        SectionWriter { page: &mut page, view, reproduction, log_name: "" }.write_leaks();
    }
    page.finish()
}

/// Writes the file, the command and the fix of `source`. `log_name` is the log that contains the command.
pub fn write_source(page: &mut Page, source: &LeakSource, log_name: &str) {
    page.push_line(&[(PLAIN, "  "), (PLAIN, &source.file), (DIM, &format!(", {}", source.part))]);
    write_command_and_fix(page, source, log_name);
}

fn write_command_and_fix(page: &mut Page, source: &LeakSource, log_name: &str) {
    if let Some(command) = &source.command {
        page.push_line(&[
            (DIM, &format!("    {}  ", command.location.format_with_log_name(log_name))),
            (PLAIN, &command.text),
        ]);
    }
    page.push_paragraph(4, PLAIN, &format!("Fix: {}", source.fix));
}

pub fn write_unexplained_file(
    page: &mut Page,
    UnexplainedFile { file, view, good, bad }: &UnexplainedFile,
    with_lines: bool,
) {
    let view = view.as_ref().map(|view| format!("  ({view})")).unwrap_or_default();
    page.push_line(&[(PLAIN, "  "), (PLAIN, file), (DIM, &view)]);
    if with_lines {
        write_diff_lines(page, Pair::new(good, bad));
    }
}

fn write_diff_lines(page: &mut Page, lines: Pair<&Option<String>>) {
    for (marker, line) in [("    - ", lines.good), ("    + ", lines.bad)] {
        line.iter().for_each(|line| page.push_line(&[(DIM, marker), (PLAIN, line)]));
    }
}

pub fn write_reproduction(page: &mut Page, comparison: Comparison, view: View) {
    let Some(reproduction) = select_reproduction(comparison.report, view) else { return };
    let mut writer = SectionWriter { page, view, reproduction, log_name: comparison.names.bad };
    writer.write_leaks();
    reproduction.rebuild.iter().for_each(|rebuild| writer.write_rebuild_check(rebuild));
    writer.write_artifacts();
    writer.write_variations();
}

impl SectionWriter<'_> {
    fn get_remaining_lines(&self) -> usize {
        if self.view.all { usize::MAX } else { MAX_PAGE_LINES.saturating_sub(self.page.get_line_count()) }
    }

    fn format_names(&self, names: &[impl AsRef<str>], count: usize) -> String {
        format_names(names, count, if self.view.all { usize::MAX } else { MAX_NAMES_PER_LINE })
    }

    fn write_leaks(&mut self) {
        let Reproduction { leaks, unexplained, unexplained_count, .. } = self.reproduction;
        let reserved_lines = if unexplained.is_empty() { 0 } else { 3 };
        if !leaks.is_empty() {
            self.page.push_blank_line();
            self.page.push_line(&[(BOLD, &format!("Leaks ({})", leaks.len()))]);
        }
        let max_leaks = self.get_remaining_lines().saturating_sub(reserved_lines);
        for (rank, leak) in leaks.iter().enumerate().take(max_leaks) {
            // The first leak's command and fix are already shown with the first suspect.
            let sources = &leak.sources[usize::from(rank == 0).min(leak.sources.len())..];
            let required_lines = leaks.len() - rank + reserved_lines + 2 + 3 * sources.len();
            self.write_leak(leak, (self.get_remaining_lines() >= required_lines).then_some(sources));
        }
        if !unexplained.is_empty() {
            self.page.push_blank_line();
            self.page
                .push_line(&[(BOLD, &format!("Unexplained ({})", format_count(*unexplained_count as usize, "file")))]);
        }
        let max_count =
            if self.view.all { usize::MAX } else { (self.get_remaining_lines() / 3).clamp(1, MAX_NAMES_PER_LINE) };
        for file in unexplained.iter().take(max_count) {
            let with_lines = self.get_remaining_lines() > 2;
            write_unexplained_file(self.page, file, with_lines);
        }
    }

    /// Writes one line if `sources` is `None`, and otherwise the differing lines and those sources too.
    fn write_leak(&mut self, leak: &Leak, sources: Option<&[LeakSource]>) {
        let files = self.format_names(&leak.files, leak.file_count as usize);
        self.page.push_line(&[(BAD, &format!("  {}", leak.variation.title())), (PLAIN, &format!(" in {files}"))]);
        if let Some(sources) = sources {
            write_diff_lines(self.page, Pair::new(&leak.good, &leak.bad));
            sources.iter().for_each(|source| write_command_and_fix(self.page, source, self.log_name));
        }
    }

    fn write_rebuild_check(&mut self, rebuild: &RebuildCheck) {
        self.page.push_blank_line();
        self.page.push_line(&[(BOLD, "Rebuild check: "), (PLAIN, &format_rebuild_summary(rebuild))]);
        let max_count = self.get_remaining_lines().saturating_sub(2);
        for RecordedValue { kind, name, recorded, found } in rebuild.mismatched.iter().take(max_count) {
            let values = format!("{name}: recorded {recorded}, found {}", found.as_deref().unwrap_or("none"));
            self.page.push_line(&[(DIM, &format!("  {:8} ", kind.to_string())), (PLAIN, &values)]);
        }
        write_omitted_count(self.page, rebuild.mismatched.len(), max_count);
        let names: Vec<&str> = rebuild.not_shown.iter().map(|entry| entry.name.as_str()).collect();
        if !names.is_empty() {
            self.page.push_line(&[(DIM, &format!("  Not shown: {}", self.format_names(&names, names.len())))]);
        }
    }

    fn write_artifacts(&mut self) {
        if self.get_remaining_lines() < 4 {
            return;
        }
        self.page.push_blank_line();
        for (label, names) in group_artifacts(self.reproduction) {
            let style = [("differ", BAD), ("match", GOOD)].into_iter().find(|(word, _)| label.ends_with(word));
            let names = self.format_names(&names, names.len());
            self.page.push_line(&[(style.map_or(WARNING, |(_, style)| style), label), (PLAIN, &format!(": {names}"))]);
        }
    }

    fn write_variations(&mut self) {
        const MIN_LINES: usize = 4;
        let reproduction = self.reproduction;
        let varied: Vec<&VariationSetting> = filter_settings(reproduction, VariationState::Varied).collect();
        if self.get_remaining_lines() < MIN_LINES {
            return;
        }
        self.page.push_blank_line();
        let fits_as_table = !varied.is_empty() && self.get_remaining_lines() >= varied.len() + MIN_LINES;
        if fits_as_table {
            self.page.push_line(&[(BOLD, &format!("Varied ({})", varied.len()))]);
            for setting in varied {
                let values = [&setting.good, &setting.bad].map(|value| value.as_deref().unwrap_or(NO_VALUE));
                let mark = if has_leaked(reproduction, setting.variation) { "  leaked" } else { "" };
                let title = format!("  {:18} ", setting.variation.title());
                self.page.push_line(&[(DIM, &title), (PLAIN, &values.join(" -> ")), (BAD, mark)]);
            }
        }
        let lists = [
            ("Varied", VariationState::Varied),
            ("The same", VariationState::Same),
            ("Not shown", VariationState::NotShown),
        ];
        for (label, state) in lists.into_iter().skip(usize::from(fits_as_table)) {
            let titles: Vec<&str> =
                filter_settings(reproduction, state).map(|setting| setting.variation.title()).collect();
            if !titles.is_empty() {
                self.page.push_line(&[(BOLD, &format!("{label}: ")), (PLAIN, &titles.join(", "))]);
            }
        }
    }
}
