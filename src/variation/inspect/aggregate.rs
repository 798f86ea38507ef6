//! Collects the traces in each file, and aggregates them by variation.

use super::quote::Quoter;
use super::{Cause, Inspection, MatchStrength, Trace, UnexplainedFile, VariationMatch};
use crate::diffoscope::ReportGaps;
use crate::limits;
use crate::model::Pair;
use crate::text::Secrets;
use crate::variation::Variation::BuildPath;
use crate::variation::{FileFormat, LeakSource, VariationTable};
use foldhash::HashMap;
use indexmap::IndexMap;

const BUILD_ID_VIEW: &str = "build ID";

/// What the sections of one file have shown so far.
#[derive(Default)]
pub struct FileFindings {
    pub file: String,
    /// The format that the current section shows.
    format: FileFormat,
    /// The strongest trace of each cause in each format, with its lines.
    pub traces: IndexMap<(Cause, FileFormat), (Trace, Pair<String>)>,
    /// The view and the first lines of text that nothing explains.
    unexplained: Option<(String, Pair<String>)>,
    /// The first differing view that has no readable text. Any leak into the file explains it.
    pub opaque_view: Option<String>,
    pub has_different_build_id: bool,
    /// `(member, size in bad - size in good)`.
    pub member_size_deltas: Vec<(String, i64)>,
}

impl FileFindings {
    pub fn new(file: &str) -> Self {
        FileFindings { file: file.to_owned(), ..FileFindings::default() }
    }

    pub fn start_section(&mut self, view: &str) {
        self.format = FileFormat::from_view(&self.file, view);
    }

    pub fn add_trace(&mut self, mut trace: Trace, lines: Pair<&str>) {
        let key = (trace.cause, self.format);
        if self.traces.get(&key).is_none_or(|(existing, _)| existing.strength < trace.strength) {
            let is_line_pair = lines.into_array().iter().all(|line| !line.is_empty() && !line.contains('\n'));
            let matching_lines = trace.lines.take().filter(|_| !is_line_pair);
            self.traces.insert(key, (trace, matching_lines.unwrap_or_else(|| lines.map(String::from))));
        }
    }

    /// Adds `traces`, and returns whether any is an explanation.
    pub fn add_traces(&mut self, traces: impl IntoIterator<Item = Trace>, lines: Pair<&str>) -> bool {
        let mut is_explained = false;
        for trace in traces {
            is_explained |= trace.is_explanation();
            self.add_trace(trace, lines);
        }
        is_explained
    }

    pub fn mark_unexplained(&mut self, view: &str, lines: Pair<&str>) {
        self.unexplained.get_or_insert_with(|| (view.to_owned(), lines.map(String::from)));
    }

    pub fn mark_opaque(&mut self, view: &str) {
        self.opaque_view.get_or_insert_with(|| view.to_owned());
    }

    pub fn has_explanation(&self) -> bool {
        self.traces.values().any(|(trace, _)| trace.is_explanation())
    }
}

pub struct Aggregator<'a> {
    table: &'a VariationTable<'a>,
    quoter: Quoter<'a>,
    matches: IndexMap<Cause, VariationMatch>,
    unexplained: Vec<UnexplainedFile>,
    unexplained_count: u64,
    /// From the archives' member lists, which precede the members.
    size_deltas: HashMap<String, i64>,
}

impl<'a> Aggregator<'a> {
    pub fn new(table: &'a VariationTable<'a>, secrets: &'a Secrets) -> Self {
        Aggregator {
            table,
            quoter: Quoter::new(table.manifests, secrets),
            matches: IndexMap::new(),
            unexplained: Vec::new(),
            unexplained_count: 0,
            size_deltas: HashMap::default(),
        }
    }

    pub fn add_file(&mut self, mut findings: FileFindings) {
        let capacity = limits::MAX_MEMBERS.saturating_sub(self.size_deltas.len());
        self.size_deltas.extend(findings.member_size_deltas.drain(..).take(capacity));
        // The name of a member of a nested archive starts with that archive's name.
        let mut member_names = std::iter::successors(Some(&*findings.file), |name| Some(name.split_once('/')?.1));
        let size_delta = member_names.find_map(|name| self.size_deltas.remove(name));
        if findings.unexplained.is_none() && (!findings.has_explanation() || findings.format == FileFormat::Bytecode) {
            findings.add_traces(self.infer_build_path(&findings, size_delta), Pair::default());
        }
        if findings.traces.values().any(|(trace, _)| trace.strength >= MatchStrength::Likely) {
            let has_unexplained_text = findings.unexplained.is_some();
            findings.traces.retain(|_, (trace, _)| match trace.strength {
                MatchStrength::Hint => has_unexplained_text,
                strength => strength > MatchStrength::Indirect,
            });
        }
        let opaque_view = findings.opaque_view.as_deref().or(findings.has_different_build_id.then_some(BUILD_ID_VIEW));
        if let Some((view, lines)) = &findings.unexplained {
            self.add_unexplained(&findings.file, view, lines.as_ref().map(String::as_str));
        } else if let Some(view) = opaque_view.filter(|_| !findings.has_explanation()) {
            self.add_unexplained(&findings.file, view, Pair::default());
        }
        for ((_, format), (trace, lines)) in findings.traces {
            self.add_match(&findings.file, format, trace, lines);
        }
    }

    /// Infers a build path in a file whose text the report does not show.
    fn infer_build_path(&self, findings: &FileFindings, size_delta: Option<i64>) -> Option<Trace> {
        if !self.table.may_have_varied(BuildPath) {
            return None;
        }
        let lengths = self.table.get_logged_values(BuildPath).transpose().map(|paths| paths.map(str::len));
        let length_delta = lengths.map(|lengths| lengths.good.abs_diff(lengths.bad) as u64);
        let size_delta = size_delta.map(i64::unsigned_abs).filter(|_| findings.opaque_view.is_some());
        let (strength, description) = match size_delta {
            Some(bytes) if length_delta == Some(bytes) => (
                if findings.format == FileFormat::Bytecode { MatchStrength::Likely } else { MatchStrength::Indirect },
                format!("differs in size by {bytes} bytes, as the build paths differ in length"),
            ),
            Some(_) if findings.format == FileFormat::Bytecode && length_delta.is_none() => {
                (MatchStrength::Hint, "differs in size, and bytecode records the path of its source file".into())
            }
            _ if findings.has_different_build_id && findings.opaque_view.is_none() => (
                MatchStrength::Hint,
                "differs only in its build ID, as when debug information with the build path was stripped".into(),
            ),
            _ => return None,
        };
        Some(Trace::new(BuildPath, strength, description))
    }

    fn add_match(&mut self, file: &str, format: FileFormat, trace: Trace, lines: Pair<String>) {
        let (variation, change_index) = trace.cause;
        let previous_strength = self.matches.get(&trace.cause).map(|previous| previous.strength);
        if !trace.is_explanation() && previous_strength > Some(MatchStrength::Hint) {
            return;
        }
        let name = self.quoter.sanitize(file);
        if previous_strength < Some(trace.strength) {
            // Files that had only a hint do not count towards a leak.
            let previous =
                self.matches.swap_remove(&trace.cause).filter(|previous| previous.strength > MatchStrength::Hint);
            let (files, file_count, sources) =
                previous.map(|previous| (previous.files, previous.file_count, previous.sources)).unwrap_or_default();
            let lines = lines.as_ref().map(String::as_str);
            let values = trace.values.as_ref().map(|values| values.as_ref().map(String::as_str));
            let strongest = VariationMatch {
                variation,
                change: change_index.map(|index| self.table.changes[index].1.clone()),
                strength: trace.strength,
                description: format!("{name} {}.", self.quoter.sanitize(&trace.description)),
                lines: self.quoter.quote_lines(lines),
                values: self.quoter.quote_values(values.unwrap_or_default(), lines),
                files,
                file_count,
                sources,
            };
            self.matches.insert(trace.cause, strongest);
        }
        let entry = &mut self.matches[&trace.cause];
        if entry.files.last() != Some(&name) {
            entry.file_count += 1;
            entry.files.extend((entry.files.len() < limits::MAX_MESSAGES).then(|| name.clone()));
        }
        if entry.file_count <= limits::MAX_MESSAGES as u64 {
            let source = LeakSource::locate(variation, &name, format, self.table.manifests.bad);
            if entry.sources.iter().all(|existing| (&existing.part, &existing.fix) != (&source.part, &source.fix)) {
                entry.sources.push(source);
            }
        }
    }

    fn add_unexplained(&mut self, file: &str, view: &str, lines: Pair<&str>) {
        self.unexplained_count += 1;
        if self.unexplained.len() < limits::MAX_MESSAGES {
            let Pair { good, bad } = self.quoter.quote_lines(lines);
            let view = Some(self.quoter.sanitize(view.trim_end_matches(" {}"))).filter(|view| !view.is_empty());
            self.unexplained.push(UnexplainedFile { file: self.quoter.sanitize(file), view, good, bad });
        }
    }

    /// `last_file` is the last file that the report lists as different.
    pub fn finish(mut self, last_file: Option<&str>, gaps: ReportGaps) -> Inspection {
        let is_leak = |entry: &VariationMatch| entry.strength > MatchStrength::Hint;
        // A build ID covers the debug information, which was moved to a separate file.
        if self.matches.values().any(|entry| is_leak(entry) && entry.files.iter().any(|file| file.ends_with(".debug")))
        {
            let removed = self.unexplained.extract_if(.., |file| file.view.as_deref() == Some(BUILD_ID_VIEW));
            self.unexplained_count -= removed.count() as u64;
        }
        self.matches.retain(|_, entry| is_leak(entry) || self.unexplained_count > 0);
        // Sizes and checksums are skipped as effects of other differences, but the report may show nothing else.
        if let Some(file) = last_file.filter(|_| self.matches.is_empty() && self.unexplained_count == 0) {
            self.add_unexplained(file, "", Pair::default());
        }
        let mut matches: Vec<VariationMatch> = self.matches.into_values().collect();
        matches.sort_by_key(|entry| (std::cmp::Reverse((entry.strength, entry.file_count)), entry.variation));
        Inspection { matches, unexplained: self.unexplained, unexplained_count: self.unexplained_count, gaps }
    }
}
