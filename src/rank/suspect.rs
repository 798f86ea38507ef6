//! A change that may be the cause, and the evidence against it.

use super::candidate::Candidate;
use super::feature::Feature;
use crate::ecosystem::revert::format_revert_commands;
use crate::model::{Change, Kind, LogLine, Manifest, Pair, Side, display_as_saved};
use crate::text::flags::format_flag;
use schemars::JsonSchema;
use serde::Serialize;

/// A group of changes that may be the cause.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Suspect {
    /// The change that represents its group.
    #[serde(flatten)]
    pub change: Change,
    /// The estimated probability, from 0 to 1, that it is the cause.
    pub probability: f64,
    /// The band that `probability` is in.
    pub confidence: Confidence,
    /// The sum of its reasons' points.
    pub score: i32,
    /// The strongest first.
    pub reasons: Vec<Evidence>,
    /// Shell commands that restore the good value.
    pub undo: Vec<String>,
}

/// How reliable a suspect is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Confidence {
    /// The evidence is not sufficient to name it as the cause.
    Low,
    /// It is the likely cause.
    Medium,
    /// It is almost certainly the cause.
    High,
}
display_as_saved!(Confidence);

/// One reason to suspect a change, or to doubt it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Evidence {
    /// A stable identifier for the kind of evidence.
    pub feature: String,
    /// A sentence.
    pub text: String,
    /// What it adds to the suspect's score. Ten points multiply the odds by e.
    pub points: i32,
    /// The lines that show it.
    pub lines: Vec<Citation>,
    /// How such a breakage is usually fixed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
    /// Where it is documented.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<String>,
}

/// A line of one of the two logs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Citation {
    /// Which log.
    pub log: Side,
    /// The line.
    #[serde(flatten)]
    pub quote: LogLine,
}

impl Suspect {
    /// Whether its reasons are more than the priors of the change. True if nothing failed.
    pub(crate) fn is_linked_to_error(&self) -> bool {
        self.reasons.iter().all(|reason| reason.feature != Feature::NoLinkToError.get_identifier())
    }

    /// Describes how to revert the change, for suspects that have no `undo` command.
    pub(crate) fn describe_revert(&self) -> Option<String> {
        let (change, name) = (&self.change, self.change.get_name(Side::Good));
        Some(match (change.kind, &change.good, &change.bad) {
            // These values describe an artifact or a directory, and are not settings.
            (Kind::System, ..) if change.unseen || name == "link_order" => return None,
            (Kind::Probe, ..) => format!("provide what the good build's check for {name} found, and build again"),
            (Kind::Flag, Some(good), _) => format!("build with {}", format_flag(name, good)),
            (Kind::Flag, None, bad) => format!("build without {}", format_flag(name, bad.as_ref()?)),
            (Kind::System | Kind::Env, Some(good), _) if good.len() <= 60 => {
                format!("build with `{name}` set to `{good}`")
            }
            (_, Some(good), _) if good.len() <= 60 => format!("build with {name} {good}"),
            (_, Some(_), _) => format!("build with the good log's {name}"),
            (_, None, None) => return None,
            (_, None, _) => format!("build without {name}"),
        })
    }
}

impl Evidence {
    pub(crate) fn new(feature: &str, points: i32, text: impl Into<String>) -> Self {
        Evidence { feature: feature.into(), text: text.into(), points, ..Evidence::default() }
    }

    pub(crate) fn with_citation(mut self, log: Side, quote: &LogLine) -> Self {
        self.lines.push(Citation { log, quote: quote.clone() });
        self
    }
}

/// Converts a term of a score from logits to the points that reports show.
pub(super) fn convert_to_points(logits: f64) -> i32 {
    (10.0 * logits).round() as i32
}

/// Creates the suspect for `candidate`, or `None` if it has no change. Reasons with no points are dropped.
pub(super) fn create_suspect(
    candidate: &Candidate,
    mut reasons: Vec<Evidence>,
    probability: f64,
    confidence: Confidence,
    manifests: Pair<&Manifest>,
) -> Option<Suspect> {
    reasons.retain(|reason| reason.points != 0);
    reasons.sort_by_key(|reason| -reason.points);
    Some(Suspect {
        change: candidate.get_primary_change()?.clone(),
        probability: (probability * 1000.0).round() / 1000.0,
        confidence,
        score: reasons.iter().map(|reason| reason.points).sum(),
        reasons,
        undo: if candidate.is_changed() { format_revert_commands(&candidate.changes, manifests) } else { Vec::new() },
    })
}
