//! Matches the differences in a diffoscope report to variations, by the values that the logs show
//! and by the form of the differences themselves.

mod aggregate;
mod binary;
mod embedded;
mod lines;
mod listing;
mod modes;
mod order;
mod quote;
mod text_style;
mod times;
mod values;
mod words;

use super::{LeakSource, Variation, VariationTable};
use crate::diff::Diff;
use crate::diffoscope::{self, DiffLine, ReportGaps, Section};
use crate::model::{Change, Manifest, Pair, Side};
use crate::text::Secrets;
use crate::text::pattern::replace_spans;
use aggregate::{Aggregator, FileFindings};
use schemars::JsonSchema;
use serde::Serialize;
use std::io::{self, Read};
use values::ValueMatcher;

/// Replaces explained text, so that the two sides of a fully explained line become equal.
const PLACEHOLDER: &str = "\0";

/// The result of matching a diffoscope report to variations.
#[derive(Debug, Default)]
pub struct Inspection {
    /// In descending order of strength, then of file count.
    pub matches: Vec<VariationMatch>,
    /// The first `limits::MAX_MESSAGES` unexplained files.
    pub unexplained: Vec<UnexplainedFile>,
    pub unexplained_count: u64,
    pub gaps: ReportGaps,
}

/// The traces of one variation in a report.
#[derive(Clone, Debug)]
pub struct VariationMatch {
    pub variation: Variation,
    /// The matched member of a variation that is a set of changes.
    pub change: Option<Change>,
    pub strength: MatchStrength,
    /// A sentence that describes the strongest trace.
    pub description: String,
    /// The lines with that trace, where they are safe to show.
    pub lines: Pair<Option<String>>,
    /// The variation's values as that trace shows them.
    pub values: Pair<Option<String>>,
    /// The first `limits::MAX_MESSAGES` files with a trace.
    pub files: Vec<String>,
    pub file_count: u64,
    /// The first such file of each format.
    pub sources: Vec<LeakSource>,
}

/// A file inside the artifacts whose difference no variation explains.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct UnexplainedFile {
    /// Its path inside the artifact.
    pub file: String,
    /// The diffoscope view or the kind of difference; null for the file's own text.
    pub view: Option<String>,
    /// The first differing line in the good artifact, if it is safe to show.
    pub good: Option<String>,
    /// The corresponding line in the bad artifact.
    pub bad: Option<String>,
}

/// How specifically a difference identifies a variation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MatchStrength {
    /// Consistent with the variation, but not an explanation: the file stays unexplained.
    Hint,
    /// Another leak into the same file could have this effect too.
    Indirect,
    /// The difference has the form that the variation produces.
    Likely,
    /// The difference consists of the values that the logs show.
    Exact,
}

/// A variation and, if it is a set of changes, an index into `VariationTable::changes`.
type Cause = (Variation, Option<usize>);

/// One difference that a variation accounts for.
#[derive(Clone, Debug)]
struct Trace {
    cause: Cause,
    strength: MatchStrength,
    /// The predicate of a sentence whose subject is the file.
    description: String,
    /// The matching lines, if the trace was found in a multi-line text.
    lines: Option<Pair<String>>,
    values: Option<Pair<String>>,
}

impl Trace {
    fn new(variation: Variation, strength: MatchStrength, description: impl Into<String>) -> Self {
        Trace { cause: (variation, None), strength, description: description.into(), lines: None, values: None }
    }

    fn with_values(self, values: Pair<&str>) -> Self {
        Trace { values: Some(values.map(String::from)), ..self }
    }

    fn is_explanation(&self) -> bool {
        self.strength > MatchStrength::Hint
    }
}

impl Inspection {
    /// Whether the report shows any difference.
    pub fn has_differences(&self) -> bool {
        !self.matches.is_empty() || self.unexplained_count > 0
    }
}

struct Inspector<'a> {
    table: &'a VariationTable<'a>,
    values: ValueMatcher,
}

/// Reads a diffoscope report on the artifacts of the builds that `manifests` describe. They may be empty.
pub fn inspect_report(
    report: impl Read,
    manifests: Pair<&Manifest>,
    diff: &Diff,
    secrets: &Secrets,
) -> io::Result<Inspection> {
    let table = &VariationTable::new(manifests, diff);
    let inspector = Inspector { table, values: ValueMatcher::new(table) };
    let mut aggregator = Aggregator::new(table, secrets);
    let (mut findings, mut has_sections) = (FileFindings::default(), false);
    let gaps = diffoscope::read_report(report, &mut |section| {
        if section.file != findings.file {
            aggregator.add_file(std::mem::replace(&mut findings, FileFindings::new(&section.file)));
        }
        if !is_derived_metadata(&section.file) {
            inspector.inspect_section(section, &mut findings);
        }
        has_sections = true;
    })?;
    let last_file = has_sections.then(|| findings.file.clone());
    aggregator.add_file(findings);
    Ok(aggregator.finish(last_file.as_deref(), gaps))
}

/// Whether `file` is a checksum list, or a build record whose purpose is to contain the environment.
fn is_derived_metadata(file: &str) -> bool {
    let is_build_record = !file.contains('/') && (file.ends_with(".buildinfo") || file.ends_with(".changes"));
    is_build_record || file == "md5sums" || file == ".MTREE" || file.ends_with("-info/RECORD")
}

impl Inspector<'_> {
    fn inspect_section(&self, section: &Section, findings: &mut FileFindings) {
        findings.start_section(&section.view);
        if section.lines.is_empty() {
            findings.mark_opaque("");
        } else if section.view == "encoding" {
            let is_varied = self.table.is_varied(Variation::Locale);
            let strength = if is_varied { MatchStrength::Indirect } else { MatchStrength::Hint };
            findings.add_trace(Trace::new(Variation::Locale, strength, "has text in two encodings"), Pair::default());
            findings.mark_opaque(&section.view);
        } else if binary::is_binary_view(section) {
            self.inspect_binary_view(section, findings);
        } else if listing::is_member_list(&section.view) {
            self.inspect_member_list(section, findings);
        } else if listing::is_zip_structure(&section.view) {
            self.inspect_zip_structure(section, findings);
        } else if order::is_permutation(get_changed_lines(&section.lines)) {
            let lines = BOTH_SIDES.map(|side| get_side_lines(section, side).collect::<Vec<_>>());
            let traces = order::explain_order(self.table, lines.as_ref().map(Vec::as_slice), "lines", false);
            if !findings.add_traces(traces, Pair::default()) {
                findings.mark_unexplained("order of lines", Pair::default());
            }
        } else {
            self.inspect_text_view(section, findings);
        }
    }

    /// Returns `Exact` if the logs show that `variation` differed, and otherwise `Likely`.
    fn get_form_strength(&self, variation: Variation) -> MatchStrength {
        if self.table.is_varied(variation) { MatchStrength::Exact } else { MatchStrength::Likely }
    }
}

const BOTH_SIDES: Pair<Side> = Pair { good: Side::Good, bad: Side::Bad };

/// Returns the lines that only one side has.
fn get_changed_lines(lines: &[DiffLine]) -> Pair<Vec<&str>> {
    BOTH_SIDES.map(|side| lines.iter().filter(|line| line.only_in == Some(side)).map(|line| &*line.text).collect())
}

/// Returns the lines of one side, including context lines.
fn get_side_lines(section: &Section, side: Side) -> impl Iterator<Item = &str> {
    section.lines.iter().filter(move |line| line.only_in.is_none_or(|only| only == side)).map(|line| &*line.text)
}

/// Returns `pair` in both orders, because diffoscope may have been given the bad artifact first.
fn in_both_orders<T: Copy>(pair: Pair<T>) -> [Pair<T>; 2] {
    [pair, Pair::new(pair.bad, pair.good)]
}

/// Replaces the explained `spans` of each text with `PLACEHOLDER`.
fn remove_spans(texts: &mut Pair<String>, spans: Pair<Vec<std::ops::Range<usize>>>) {
    for (text, spans) in [(&mut texts.good, spans.good), (&mut texts.bad, spans.bad)] {
        if !spans.is_empty() {
            *text = replace_spans(text, spans, PLACEHOLDER);
        }
    }
}
