//! The reproducibility section as tables, which the Markdown and HTML reports lay out.

use super::repro::{NO_VALUE, format_names, format_rebuild_summary, has_leaked, select_reproduction};
use super::{Comparison, View};
use crate::rank::reproducibility::{Leak, Reproduction};
use crate::variation::{Artifact, RebuildCheck, RecordedValue, UnexplainedFile, VariationSetting, VariationState};

const MAX_FILES_PER_CELL: usize = 5;
/// The displayed prefix of a checksum.
const CHECKSUM_DIGITS: usize = 16;

pub struct Table {
    /// Trusted text.
    pub title: String,
    pub headings: &'static [&'static str],
    pub rows: Vec<Vec<Cell>>,
    /// Whether it is initially expanded.
    pub is_open: bool,
}

pub enum Cell {
    /// A sentence, which may have code between backticks.
    Prose(String),
    /// Text from a log or an artifact.
    Code(String),
    /// A trusted placeholder for a missing value.
    Missing(&'static str),
    /// A trusted word that is highlighted as a problem.
    Warning(&'static str),
}

pub fn create_tables(comparison: Comparison, view: View) -> Vec<Table> {
    let Some(reproduction) = select_reproduction(comparison.report, view) else { return Vec::new() };
    let Reproduction { leaks, unexplained, unexplained_count, artifacts, variations, rebuild, .. } = reproduction;
    let create_table = |title, headings, rows, is_open| Table { title, headings, rows, is_open };
    let mut tables = vec![
        create_table(
            format!("Leaks ({})", leaks.len()),
            &["Variation", "Files", "Good", "Bad", "Command", "Fix"],
            leaks.iter().map(create_leak_row).collect(),
            true,
        ),
        create_table(
            format!("Unexplained files ({unexplained_count})"),
            &["File", "View", "Good", "Bad"],
            unexplained.iter().map(create_unexplained_row).collect(),
            true,
        ),
    ];
    tables.extend(rebuild.iter().map(|rebuild| {
        let title = format!("Rebuild check: {}", format_rebuild_summary(rebuild));
        create_table(
            title,
            &["Kind", "Name", "Recorded", "Found"],
            create_rebuild_rows(rebuild),
            !rebuild.mismatched.is_empty(),
        )
    }));
    let varied = variations.iter().filter(|setting| setting.state == VariationState::Varied).count();
    tables.extend([
        create_table(
            format!("Artifacts ({})", artifacts.len()),
            &["Artifact", "State", "Good", "Bad"],
            artifacts.iter().map(create_artifact_row).collect(),
            false,
        ),
        create_table(
            format!("Variations ({varied} varied)"),
            &["Variation", "State", "Good", "Bad"],
            variations.iter().map(|setting| create_setting_row(reproduction, setting)).collect(),
            false,
        ),
    ]);
    tables.retain(|table| !table.rows.is_empty());
    tables
}

fn create_value_cell(value: &Option<String>, missing: &'static str) -> Cell {
    value.clone().map_or(Cell::Missing(missing), Cell::Code)
}

fn create_leak_row(leak: &Leak) -> Vec<Cell> {
    let files = format_names(&leak.files, leak.file_count as usize, MAX_FILES_PER_CELL);
    let command = leak.sources.first().and_then(|source| Some(source.command.as_ref()?.text.clone()));
    vec![
        Cell::Prose(leak.variation.title().into()),
        Cell::Code(files),
        create_value_cell(&leak.good, ""),
        create_value_cell(&leak.bad, ""),
        create_value_cell(&command, ""),
        Cell::Prose(leak.fix.clone()),
    ]
}

fn create_unexplained_row(UnexplainedFile { file, view, good, bad }: &UnexplainedFile) -> Vec<Cell> {
    vec![Cell::Code(file.clone()), create_value_cell(view, ""), create_value_cell(good, ""), create_value_cell(bad, "")]
}

fn create_rebuild_rows(rebuild: &RebuildCheck) -> Vec<Vec<Cell>> {
    let create_row = |RecordedValue { kind, name, recorded, found }: &RecordedValue, missing| {
        vec![
            Cell::Prose(kind.to_string()),
            Cell::Code(name.clone()),
            Cell::Code(recorded.clone()),
            create_value_cell(found, missing),
        ]
    };
    let mismatched = rebuild.mismatched.iter().map(|entry| create_row(entry, "absent"));
    mismatched.chain(rebuild.not_shown.iter().map(|entry| create_row(entry, "not shown"))).collect()
}

fn create_artifact_row(artifact: &Artifact) -> Vec<Cell> {
    let state = match artifact.matches {
        Some(true) => Cell::Prose("matches".into()),
        Some(false) => Cell::Warning("differs"),
        None => Cell::Missing("not compared"),
    };
    let abbreviate = |checksum: &Option<String>| {
        create_value_cell(&checksum.as_ref().map(|checksum| checksum.chars().take(CHECKSUM_DIGITS).collect()), NO_VALUE)
    };
    vec![Cell::Code(artifact.name.clone()), state, abbreviate(&artifact.good), abbreviate(&artifact.bad)]
}

fn create_setting_row(reproduction: &Reproduction, setting: &VariationSetting) -> Vec<Cell> {
    let (state, missing) = match setting.state {
        VariationState::Varied => (Cell::Prose("varied".into()), NO_VALUE),
        VariationState::Same => (Cell::Prose("the same".into()), ""),
        VariationState::NotShown => (Cell::Missing("not shown"), ""),
    };
    let state = if has_leaked(reproduction, setting.variation) { Cell::Warning("leaked") } else { state };
    vec![
        Cell::Prose(setting.variation.title().into()),
        state,
        create_value_cell(&setting.good, missing),
        create_value_cell(&setting.bad, missing),
    ]
}
