//! Ranks the variations of two builds that did not fail. Several can leak at once, so each
//! is scored against its own `no_leak` alternative, not against the others.

mod features;
mod suspect;

pub use suspect::{Leak, create_proved_suspect};

use super::{Confidence, Explanation, Suspect, Verdict};
use crate::diff::Diff;
use crate::model::{Manifest, Pair, Status};
use crate::variation::Variation::{self, Arch, Dependencies, Flags, Toolchain};
use crate::variation::{
    Artifact, Inspection, MatchStrength, RebuildCheck, UnexplainedFile, VariationSetting, VariationTable,
    check_rebuild, compare_artifacts, compare_outputs,
};
use indexmap::IndexSet;
use schemars::JsonSchema;
use serde::Serialize;

/// Scales the probability of a change that the logs rank, if the diffoscope report has no trace of it.
const UNTRACED_CHANGE_FACTOR: f64 = 0.3;
/// With more suspects from the logs than this, a hazard is not the obvious explanation.
const MAX_FEW_ALTERNATIVES: usize = 2;

/// The comparison of two builds that did not fail.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Reproduction {
    /// Whether the output differs. Null if neither checksums nor a diffoscope report show it.
    pub differs: Option<bool>,
    /// Every variation, whether or not it differed.
    pub variations: Vec<VariationSetting>,
    /// The files with a checksum in either build, those that differ first.
    pub artifacts: Vec<Artifact>,
    /// Set if one input is a build record, such as a .buildinfo.
    pub rebuild: Option<RebuildCheck>,
    /// The variations that the diffoscope report shows with at least medium confidence, most probable first.
    pub leaks: Vec<Leak>,
    /// The first files of that report whose difference no variation explains.
    pub unexplained: Vec<UnexplainedFile>,
    /// The number of such files.
    pub unexplained_count: u64,
}

/// Revises `explanation` with the evidence from checksums and `inspection`. Returns `None` if a build failed.
pub fn explain_artifacts(
    manifests: Pair<&Manifest>,
    diff: &Diff,
    inspection: Option<Inspection>,
    explanation: &mut Explanation,
) -> Option<Reproduction> {
    if manifests.into_array().iter().any(|manifest| manifest.status == Status::Failure) {
        explanation.notes.extend(inspection.map(|_| "a build failed, so the diffoscope report was not used.".into()));
        return None;
    }
    let table = VariationTable::new(manifests, diff);
    let artifacts = compare_artifacts(manifests);
    let checksums_differ = compare_outputs(&artifacts, manifests);
    let report_differs = inspection.as_ref().map(Inspection::has_differences);
    if checksums_differ.zip(report_differs).is_some_and(|(checksums, report)| checksums != report) {
        let note = "the logs' checksums contradict the diffoscope report, which may be of other files or other builds.";
        explanation.notes.push(note.into());
    }
    let rebuild = check_rebuild(manifests, diff);
    if let Some(rebuild) = &rebuild {
        explanation.summary = match rebuild.mismatched.len() {
            0 => "The rebuild matches every recorded value that it shows.".into(),
            count => format!("The rebuild fails to match {count} of the recorded values."),
        };
    }
    let (inspection, mut leaks) = (inspection.unwrap_or_default(), Vec::new());
    match (report_differs, checksums_differ) {
        (Some(true), _) => leaks = rank_matches(&table, &inspection, explanation),
        (_, Some(true)) => rank_without_report(&table, explanation),
        (Some(false), None) => clear_suspects(explanation, "The build is reproduced: diffoscope found no difference."),
        (_, Some(false)) => {
            clear_suspects(explanation, "The build is reproduced: every artifact has the same checksum in both.")
        }
        (None, None) => merge_suspects(&mut explanation.suspects, features::find_varied_hazards(&table)),
    }
    log::debug!("checksums differ: {checksums_differ:?}; report differs: {report_differs:?}; leaks: {}", leaks.len());
    Some(Reproduction {
        differs: report_differs.max(checksums_differ),
        variations: table.settings,
        artifacts,
        rebuild,
        leaks,
        unexplained: inspection.unexplained,
        unexplained_count: inspection.unexplained_count,
    })
}

fn clear_suspects(explanation: &mut Explanation, summary: &str) {
    explanation.suspects.clear();
    explanation.next_steps.clear();
    explanation.summary = summary.into();
}

/// Replaces the suspects with the variations that `inspection` matched, and returns those that leaked.
fn rank_matches(table: &VariationTable, inspection: &Inspection, explanation: &mut Explanation) -> Vec<Leak> {
    let suspects = inspection.matches.iter().map(|entry| (features::score_match(table, entry), entry));
    let mut suspects: Vec<_> = suspects.collect();
    suspects.sort_by_key(|(suspect, _)| -suspect.score);
    let confident = suspects.iter().filter(|(suspect, _)| suspect.confidence > Confidence::Low);
    let leaks: Vec<Leak> = confident.map(|(suspect, entry)| Leak::new(entry, suspect.confidence)).collect();
    let from_logs = std::mem::take(&mut explanation.suspects);
    merge_suspects(&mut explanation.suspects, suspects.into_iter().map(|(suspect, _)| suspect));
    if inspection.unexplained_count > 0 {
        let has_explanation = inspection.matches.iter().any(|entry| entry.strength > MatchStrength::Hint);
        // Any other variation would have left its value in the report.
        let can_change_code = |suspect: &Suspect| {
            !(has_explanation && suspect.change.name.starts_with("-D"))
                && matches!(
                    Variation::from_change(&suspect.change),
                    None | Some(Toolchain | Flags | Dependencies | Arch)
                )
        };
        let untraced = from_logs.into_iter().filter(can_change_code).map(|suspect| Suspect {
            probability: (suspect.probability * UNTRACED_CHANGE_FACTOR * 1000.0).round() / 1000.0,
            confidence: Confidence::Low,
            ..suspect
        });
        merge_suspects(&mut explanation.suspects, untraced.chain(features::find_varied_hazards(table)));
        let step = "run `envdiff vary --artifact GLOB -- COMMAND` in the source directory to test each variation.";
        explanation.next_steps = vec![step.into()];
    }
    explanation.verdict = Verdict::Drift;
    explanation.summary = format_summary(&leaks, inspection);
    if inspection.gaps.is_truncated {
        explanation.notes.push("the diffoscope report is truncated, so it may not show every leak.".into());
    }
    if let count @ 1.. = inspection.gaps.lines_over_limit {
        explanation
            .notes
            .push(format!("{count} lines of the diffoscope report exceed a size limit and were truncated or skipped."));
    }
    leaks
}

fn format_summary(leaks: &[Leak], inspection: &Inspection) -> String {
    let titles: IndexSet<&str> = leaks.iter().map(|leak| leak.variation.title()).collect();
    if titles.is_empty() {
        return "The artifacts differ, and no variation explains the difference.".into();
    }
    let unexplained = match inspection.unexplained_count {
        0 => String::new(),
        1 => " The cause in 1 file is unconfirmed.".into(),
        count => format!(" The cause in {count} files is unconfirmed."),
    };
    format!("The artifacts differ. Leaked into them: {}.{unexplained}", Vec::from_iter(titles).join(", "))
}

/// The checksums differ, so the differences between any two runs become suspects too.
fn rank_without_report(table: &VariationTable, explanation: &mut Explanation) {
    let has_changes = explanation.verdict == Verdict::Drift;
    let has_few_alternatives = explanation.suspects.len() <= MAX_FEW_ALTERNATIVES
        && explanation.suspects.iter().all(|suspect| suspect.confidence == Confidence::Low);
    merge_suspects(&mut explanation.suspects, features::score_circumstances(table, has_changes, has_few_alternatives));
    explanation.verdict = Verdict::Drift;
    explanation.summary = match has_changes {
        true => "The artifacts differ. The suspects are ranked by how likely they are to alter the output.".into(),
        false => "The artifacts differ, and the logs show only per-run differences such as the date.".into(),
    };
    let step =
        "run `diffoscope --text REPORT` on the two artifacts, and add `--diffoscope REPORT` here to see what leaked.";
    explanation.next_steps.push(step.into());
}

/// Inserts `additions` in descending order of probability, skipping groups that are already suspects.
fn merge_suspects(suspects: &mut Vec<Suspect>, additions: impl IntoIterator<Item = Suspect>) {
    for suspect in additions {
        if suspects.iter().all(|existing| existing.change.group != suspect.change.group) {
            suspects.insert(suspects.partition_point(|existing| existing.probability >= suspect.probability), suspect);
        }
    }
}
