//! Converts a variation and its features to a suspect.

use crate::ecosystem::revert::format_revert_commands;
use crate::model::{Change, ComponentId, Kind, Pair, Scope};
use crate::rank::suspect::convert_to_points;
use crate::rank::{Confidence, Evidence, Suspect};
use crate::scoring::{Weights, compute_softmax};
use crate::variation::{LeakSource, Variation, VariationMatch, VariationTable};
use schemars::JsonSchema;
use serde::Serialize;
use std::sync::LazyLock;

static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| Weights::parse(include_str!("weights.txt")));
const MIN_MEDIUM_PROBABILITY: f64 = 0.6;
const MIN_HIGH_PROBABILITY: f64 = 0.94;

/// A variation that affects the output.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Leak {
    /// The variation.
    pub variation: Variation,
    /// The confidence of the corresponding suspect.
    pub confidence: Confidence,
    /// A sentence that describes its strongest trace.
    pub text: String,
    /// The line with that trace in the good artifact, if it is safe to show.
    pub good: Option<String>,
    /// The corresponding line in the bad artifact.
    pub bad: Option<String>,
    /// The first affected files inside the artifacts.
    pub files: Vec<String>,
    /// The number of affected files.
    pub file_count: u64,
    /// The first affected file of each format, with the command that wrote it.
    pub sources: Vec<LeakSource>,
    /// The fix for the first source.
    pub fix: String,
    /// The documentation of this kind of leak.
    pub link: String,
}

impl Leak {
    pub(crate) fn new(entry: &VariationMatch, confidence: Confidence) -> Self {
        let VariationMatch { variation, description, lines, files, file_count, sources, .. } = entry.clone();
        let fix = sources.first().map_or(variation.get_generic_fix(), |source| &source.fix).to_owned();
        let (Pair { good, bad }, link) = (lines, variation.format_documentation_url());
        Leak { variation, confidence, text: description, good, bad, files, file_count, sources, fix, link }
    }
}

pub(super) fn create_evidence(feature: &str, value: f64, text: impl Into<String>) -> Evidence {
    Evidence::new(feature, convert_to_points(WEIGHTS.compute_score([(feature, value)])), text)
}

/// `member` selects one change of a variation that is a set of changes.
pub(super) fn create_suspect(
    table: &VariationTable,
    variation: Variation,
    member: Option<&Change>,
    reasons: Vec<Evidence>,
) -> Suspect {
    let belongs = |(owner, change): &&(Variation, &Change)| match member {
        Some(member) => change.group == member.group,
        None => *owner == variation && !variation.is_change_set(),
    };
    let mut changes: Vec<&Change> = table.changes.iter().filter(belongs).map(|(_, change)| *change).collect();
    let (kind, name) = variation.get_fact_key();
    let primary =
        changes.iter().find(|change| change.kind == Kind::Tool || (change.kind, &change.name) == (kind, &name));
    let primary = primary.or(changes.iter().find(|change| variation == Variation::Locale && change.kind == Kind::Env));
    let setting = table.get_setting(variation);
    let change = primary.copied().or(member).cloned().unwrap_or_else(|| Change {
        unseen: !table.is_varied(variation),
        at: setting.at.clone(),
        ..create_change(variation, Pair::new(setting.good.clone(), setting.bad.clone()))
    });
    changes.retain(|change| change.kind != Kind::Flag || variation == Variation::Flags);
    let undo = match variation {
        // The variables that faketime exported are valid only while that process runs.
        Variation::Date => Vec::from_iter(table.clocks.good.now.map(|now| format!("faketime @{now} \"$SHELL\""))),
        _ => format_revert_commands(&changes, table.manifests),
    };
    score_suspect(variation, change, reasons, undo)
}

/// Creates the suspect for a variation that `envdiff vary` proved by rebuilding with `values`.
pub fn create_proved_suspect(variation: Variation, values: Pair<String>, text: String, fix: Option<String>) -> Suspect {
    let proof = Evidence { fix, ..create_evidence("proved_by_rebuild", 1.0, text) };
    score_suspect(variation, create_change(variation, values.map(Some)), vec![proof], Vec::new())
}

/// `reasons` must not be empty. The first receives the fix and the link.
fn score_suspect(variation: Variation, change: Change, mut reasons: Vec<Evidence>, undo: Vec<String>) -> Suspect {
    reasons[0].fix.get_or_insert_with(|| variation.get_generic_fix().into());
    reasons[0].link = Some(variation.format_documentation_url());
    let score: i32 = reasons.iter().map(|reason| reason.points).sum();
    let probability = compute_softmax(&[f64::from(score) / 10.0, WEIGHTS.get_weight("no_leak")])[0];
    let confidence = match probability {
        MIN_HIGH_PROBABILITY.. => Confidence::High,
        MIN_MEDIUM_PROBABILITY.. => Confidence::Medium,
        _ => Confidence::Low,
    };
    Suspect { change, probability: (probability * 1000.0).round() / 1000.0, confidence, score, reasons, undo }
}

/// Creates the change for a variation that the diff does not contain, as when only one log shows it.
fn create_change(variation: Variation, values: Pair<Option<String>>) -> Change {
    let (kind, name) = variation.get_fact_key();
    Change {
        kind,
        generic: false,
        group: ComponentId::new(&name),
        name,
        good: values.good,
        bad: values.bad,
        good_name: None,
        ecosystem: None,
        scope: Scope::GLOBAL,
        step: None,
        detail: None,
        has_dependents: false,
        unseen: false,
        at: Pair::default(),
    }
}
