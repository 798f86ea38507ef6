//! The summary and the next steps of a report on a failure.

use super::Verdict;
use super::features::{SourceChange, find_outage, shows_package_versions};
use super::model::MIN_ALTERNATIVE_PROBABILITY;
use super::suspect::{Confidence, Suspect};
use crate::diff::Diff;
use crate::failure::error_analysis::{Owner, ParsedError};
use crate::model::{ErrorCategory, Manifest, Pair};

const MAX_SHORTLIST_LENGTH: usize = 3;
const MIN_SHORTLIST_PROBABILITY: f64 = 0.05;
/// With this probability, reverting one suspect is a better next step than bisecting.
pub const MIN_REVERT_PROBABILITY: f64 = 0.4;
const GIT_BISECT_COMMAND: &str = "`git bisect run envdiff judge GOOD BAD -- COMMAND`";

/// The result of the failure model, as far as the messages depend on it.
pub struct FailureSummary<'a> {
    pub verdict: Verdict,
    pub manifests: Pair<&'a Manifest>,
    pub diff: &'a Diff,
    pub root: &'a ParsedError,
    pub suspects: &'a [Suspect],
    pub source_change: SourceChange,
    /// The probability of the alternative `source`.
    pub source: f64,
    /// The probability of the alternative `not_in_logs`.
    pub not_in_logs: f64,
}

/// Describes an error that any build can have, whatever its source and environment.
fn describe_infrastructure_error(error: &ParsedError) -> Option<&'static str> {
    find_outage(error).or(match error.category {
        ErrorCategory::OutOfMemory => Some("The build ran out of memory."),
        ErrorCategory::Timeout => Some("The error is a timeout."),
        ErrorCategory::Network => Some("A network request failed."),
        category => category.is_infrastructure().then_some("The machine that ran the build failed."),
    })
}

impl FailureSummary<'_> {
    pub fn format_summary(&self) -> String {
        match (self.verdict, self.suspects.first()) {
            (Verdict::Environment, Some(first)) if first.confidence == Confidence::High => {
                format!("The cause is {}.", first.change)
            }
            (Verdict::Environment, Some(first)) => format!("The likely cause is {}.", first.change),
            (Verdict::Infrastructure, _) => {
                let description = describe_infrastructure_error(self.root).unwrap_or_default();
                format!("{description} No change in the logs is likely to have caused that.")
            }
            (Verdict::Source, _) => match self.diff.source.first().filter(|_| self.source_change.is_changed()) {
                Some(change) => format!("The likely cause is the project's source, which changed ({change})."),
                None => {
                    "The likely cause is the project's source: the error is typical of a mistake in the code.".into()
                }
            },
            _ => self.format_unclear_summary(),
        }
    }

    fn shows_package_versions(&self) -> bool {
        shows_package_versions(self.manifests, self.root.language)
    }

    fn format_unclear_summary(&self) -> String {
        let mut sentences: Vec<String> =
            describe_infrastructure_error(self.root).into_iter().map(String::from).collect();
        sentences.push("The logs do not identify the cause.".into());
        if !self.shows_package_versions() {
            sentences.push(match self.root.get_origin().map(|frame| &frame.owner) {
                Some(Owner::Package(path)) => {
                    let file = path.split([':', '(']).next().unwrap_or(path);
                    format!("They show no versions of the project's dependencies, and the error is in one: `{file}`.")
                }
                _ => "They show no versions of the project's dependencies.".into(),
            });
        } else if self.diff.changes.is_empty() && self.diff.omitted_count == 0 {
            sentences.push("Nothing that both logs show about the environment differs.".into());
        }
        sentences.extend(self.format_shortlist());
        sentences.join(" ")
    }

    /// Lists the most probable causes, if a change is among them.
    fn format_shortlist(&self) -> Option<String> {
        self.suspects.first().filter(|first| first.probability >= MIN_SHORTLIST_PROBABILITY)?;
        let alternatives = [(self.source, "the project's source"), (self.not_in_logs, "something that the logs omit")];
        let suspects = self.suspects.iter().map(|suspect| (suspect.probability, suspect.change.format_label()));
        let mut causes: Vec<(f64, String)> =
            suspects.chain(alternatives.map(|(probability, name)| (probability, name.into()))).collect();
        causes.sort_by(|(left, _), (right, _)| right.total_cmp(left));
        let likely = causes.iter().take_while(|(probability, _)| *probability >= MIN_SHORTLIST_PROBABILITY);
        let entries = likely.map(|(probability, name)| format!("{name} ({:.0}%)", 100.0 * probability));
        Some(format!("Most probable: {}.", entries.take(MAX_SHORTLIST_LENGTH).collect::<Vec<_>>().join(", ")))
    }

    pub fn list_next_steps(&self) -> Vec<String> {
        let step = match self.verdict {
            Verdict::Infrastructure => {
                "run the build again. If the error persists, check the machine or the service.".into()
            }
            Verdict::Source if !self.source_change.is_changed() => "check the code at the error's location.".into(),
            Verdict::Source if self.diff.changes.is_empty() => format!("find the commit with {GIT_BISECT_COMMAND}."),
            Verdict::Source => format!(
                "build the good revision in the bad environment. If it passes, find the commit with {GIT_BISECT_COMMAND}."
            ),
            Verdict::Unclear => self.format_deciding_step(),
            _ => return Vec::new(),
        };
        vec![step]
    }

    /// Returns the one action that is most likely to identify the cause.
    fn format_deciding_step(&self) -> String {
        let is_captured =
            self.manifests.into_array().iter().all(|log| log.formats.iter().any(|name| name == "capture"));
        let first = self.suspects.first().filter(|first| first.probability >= MIN_REVERT_PROBABILITY);
        if let Some((first, [command])) = first.map(|first| (first, &first.undo[..])) {
            format!("revert {} with `{command}`, and build again.", first.change.format_label())
        } else if self.source >= MIN_ALTERNATIVE_PROBABILITY && self.source_change == SourceChange::Unknown {
            "check whether the source changed between the builds. The logs do not show both revisions.".into()
        } else if !self.shows_package_versions() && !is_captured {
            "give envdiff the lock file of each build, or run both builds under `envdiff capture -- COMMAND`.".into()
        } else if !self.diff.changes.is_empty() {
            "find the change with `envdiff bisect GOOD BAD -- COMMAND`.".into()
        } else if self.source_change.is_changed() {
            format!("find the commit with {GIT_BISECT_COMMAND}.")
        } else if !is_captured {
            "run both builds under `envdiff capture -- COMMAND`, so that their logs show the whole environment.".into()
        } else if self.source_change == SourceChange::Unknown {
            "check whether the two builds had the same source.".into()
        } else {
            "run the bad build again, because the failure may be intermittent.".into()
        }
    }
}
