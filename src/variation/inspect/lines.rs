//! Explains text one pair of lines at a time. Each explained part is removed, and the remainders must be equal.

use super::{
    BOTH_SIDES, FileFindings, Inspector, MatchStrength, PLACEHOLDER, Trace, get_changed_lines, get_side_lines, order,
    text_style, times, words,
};
use crate::diffoscope::{RENAME_VIEW, Section};
use crate::model::Pair;
use crate::text::pattern::pattern;
use crate::variation::Variation::{MergedUsr, Path, Toolchain};
use foldhash::{HashMap, HashSet};

/// Views in which differing numbers are sizes, offsets and checksums that follow from other differences.
const METADATA_VIEWS: &[&str] =
    &["file list", "zipinfo", "filetype from", "stat ", "nm ", "unsquashfs", "Python bytecode"];
/// Lines that differ whenever anything else does.
const DERIVED_LINES: &[&str] = &["Installed-Size: ", "Build-Ids: ", "/.build-id/", "-Digest: "];
/// Unexplained line pairs per section, after which the remaining ones are searched for logged values only.
const MAX_UNEXPLAINED_PAIRS: usize = 50;
/// Once this many line pairs of a section that differ only in digits are explained, the others are skipped.
const MAX_PAIRS_PER_TEMPLATE: usize = 4;

impl Inspector<'_> {
    pub(super) fn inspect_text_view(&self, section: &Section, findings: &mut FileFindings) {
        if section.view == RENAME_VIEW && section.file.contains("/.build-id/") {
            return;
        }
        let is_metadata = METADATA_VIEWS.iter().any(|view| section.view.starts_with(view));
        if section.view == "Python bytecode" && !self.inspect_bytecode_header(section, findings) {
            return;
        }
        let manifest_headers;
        let mut hunks: Vec<Pair<Vec<&str>>> = if section.file.ends_with("MANIFEST.MF") && section.view.is_empty() {
            manifest_headers = BOTH_SIDES.map(|side| {
                get_side_lines(section, side)
                    .map(|line| line.trim_end_matches('\r'))
                    .collect::<Vec<_>>()
                    .join("\n")
                    .replace("\n ", "")
            });
            vec![remove_shared_lines(manifest_headers.as_ref().map(|text| text.lines().collect()))]
        } else {
            section.lines.chunk_by(|a, b| a.only_in.is_none() == b.only_in.is_none()).map(get_changed_lines).collect()
        };
        for lines in hunks.iter_mut().flat_map(|hunk| [&mut hunk.good, &mut hunk.bad]) {
            lines.retain(|line| !DERIVED_LINES.iter().any(|marker| line.contains(marker)));
            // A string dump prefixes each string with its offset.
            for line in lines.iter_mut().filter(|_| section.view.contains("--string-dump")) {
                *line = line.split_once("]  ").map_or(line, |(_, string)| string);
            }
        }
        let (mut first_unexplained, mut remainders) = (None, Vec::new());
        let mut explained_counts: HashMap<Pair<Vec<u8>>, usize> = HashMap::default();
        for lines in hunks.into_iter().flat_map(pair_lines) {
            let template = lines.as_ref().map(|line| line.bytes().filter(|byte| !byte.is_ascii_digit()).collect());
            let explained_count = explained_counts.entry(template).or_default();
            if *explained_count >= MAX_PAIRS_PER_TEMPLATE {
                continue;
            }
            let remainder = match remainders.len() < MAX_UNEXPLAINED_PAIRS {
                true => self.explain_lines(lines.as_ref().map(String::as_str), is_metadata, findings),
                false => Some(lines.clone()),
            };
            *explained_count += usize::from(remainder.is_none());
            if let Some(remainder) = remainder {
                first_unexplained.get_or_insert(lines);
                remainders.push(remainder);
            }
        }
        if let Some(lines) = first_unexplained {
            let joined = BOTH_SIDES
                .map(|side| remainders.iter().map(|lines| &**lines.side(side)).collect::<Vec<_>>().join("\n"));
            self.explain_remainder(joined, section, lines.as_ref().map(String::as_str), findings);
        }
    }

    /// Returns whether the other lines of a .pyc file's view are comparable.
    fn inspect_bytecode_header(&self, section: &Section, findings: &mut FileFindings) -> bool {
        findings.mark_opaque(&section.view);
        let lines = get_changed_lines(&section.lines);
        let find_field = |name| lines.as_ref().map(|lines| lines.iter().find_map(|line| line.strip_prefix(name)));
        if let Some(numbers) = find_field("magic:").transpose() {
            let trace = Trace::new(Toolchain, MatchStrength::Likely, "has the magic numbers of two Python versions");
            findings.add_trace(trace.with_values(numbers.map(str::trim)), Pair::default());
            return false;
        }
        let parse_size = |code: Option<&str>| pattern!(r"\(size: (\d+) bytes").captures(code?)?[1].parse::<u32>().ok();
        let sizes = find_field("code:").map(|code| parse_size(code).map(i64::from)).transpose();
        findings.member_size_deltas.extend(sizes.map(|sizes| (section.file.clone(), sizes.bad - sizes.good)));
        // diffoscope prints the two halves of a source hash as if they were a time and a size.
        find_field("files sz:").transpose().is_none()
    }

    /// Retries the unexplained lines as one text, because they may have moved or been wrapped differently.
    fn explain_remainder(
        &self,
        mut texts: Pair<String>,
        section: &Section,
        first_lines: Pair<&str>,
        findings: &mut FileFindings,
    ) {
        let mut traces = Vec::new();
        self.values.remove_values(&mut texts, &mut traces);
        self.remove_build_paths(&mut texts, &mut traces);
        findings.add_traces(traces, Pair::default());
        let texts = texts.as_ref().map(String::as_str);
        let lines = texts.map(|text| text.lines().map(str::trim).filter(|line| !line.is_empty()).collect());
        if findings.has_explanation() && (is_equal_ignoring_whitespace(texts) || order::is_permutation(lines)) {
            return;
        }
        // Pairing by key reorders the lines, and a shell's escapes can span several.
        let explain_original = || {
            let original = get_changed_lines(&section.lines).map(|lines| lines.join("\n"));
            text_style::explain_shell_style(self.table, original.as_ref().map(String::as_str))
        };
        let trace = text_style::explain_shell_style(self.table, texts)
            .or_else(explain_original)
            .or_else(|| text_style::explain_locale_style(self.table, texts))
            .or_else(|| self.explain_entry_count(texts));
        if !findings.add_traces(trace, first_lines) {
            let view = match &*section.view {
                "" if is_equal_ignoring_whitespace(texts) => "whitespace",
                "" if order::is_permutation(texts.map(words::split_words)) => "order of words",
                view => view,
            };
            findings.mark_unexplained(view, first_lines);
        }
    }

    /// Adds the traces in `lines` to `findings`. Returns the remainders, unless every difference is explained.
    pub(super) fn explain_lines(
        &self,
        lines: Pair<&str>,
        is_metadata: bool,
        findings: &mut FileFindings,
    ) -> Option<Pair<String>> {
        let (mut texts, mut traces) = (lines.map(String::from), Vec::new());
        let is_different = |texts: &Pair<String>| !is_equal_ignoring_whitespace(texts.as_ref().map(String::as_str));
        self.values.remove_values(&mut texts, &mut traces);
        // If the logs show one build's value only, the text in its position is taken as the other's.
        let value_counts = texts.as_ref().map(|text| text.matches(PLACEHOLDER).count());
        let is_short = lines.into_array().iter().all(|text| text.matches('\n').count() <= 3);
        let has_one_sided_value = value_counts.good != value_counts.bad && is_short;
        if is_different(&texts) {
            self.remove_build_paths(&mut texts, &mut traces);
            times::remove_times(self.table, &mut texts, &mut traces);
        }
        if is_different(&texts) {
            self.remove_accounts(&mut texts, &mut traces);
            self.remove_modes(&mut texts, &mut traces);
            self.remove_usr_prefixes(&mut texts, &mut traces);
        }
        let remainders = texts.as_ref().map(String::as_str);
        let is_explained = match is_different(&texts) {
            true => has_one_sided_value || self.explain_words(remainders, is_metadata, &mut traces),
            // A difference in whitespace alone is still a difference.
            false => !traces.is_empty() || is_metadata || lines.good == lines.bad,
        };
        // A diff pairs unrelated lines too, and any two of those may have different dates or paths.
        if !is_explained && !words::are_similar(remainders) {
            let inferred = traces.iter_mut().filter(|trace| trace.strength < MatchStrength::Exact);
            inferred.for_each(|trace| trace.strength = MatchStrength::Hint);
            if !traces.iter().any(Trace::is_explanation) {
                texts = lines.map(String::from);
            }
        }
        findings.add_traces(traces, lines);
        (!is_explained).then_some(texts)
    }

    /// Explains `/usr/bin/grep` against `/bin/grep`: one build has a merged /usr, or a different `PATH` order.
    fn remove_usr_prefixes(&self, texts: &mut Pair<String>, traces: &mut Vec<Trace>) {
        if !texts.good.contains("/usr/") && !texts.bad.contains("/usr/") {
            return;
        }
        let merged = texts.as_ref().map(|text| pattern!(r"/usr(/(?:s?bin|lib\w*)\b)").replace_all(text, "$1"));
        if merged.good != merged.bad || texts.good == texts.bad {
            return;
        }
        let is_usr_first =
            |path: Option<&str>| Some(path?.split(':').find(|entry| ["/bin", "/usr/bin"].contains(entry))? != "/bin");
        let path_orders = self.table.get_logged_values(Path).map(is_usr_first).transpose();
        let (variation, strength) = match self.table.is_varied(MergedUsr) {
            true => (MergedUsr, MatchStrength::Exact),
            false if path_orders.is_some_and(|orders| orders.good != orders.bad) => (Path, MatchStrength::Exact),
            false if self.table.may_have_varied(MergedUsr) => (MergedUsr, MatchStrength::Likely),
            false => return,
        };
        traces.push(Trace::new(variation, strength, "names a file with the /usr prefix in one build only"));
        *texts = merged;
    }
}

pub fn remove_shared_lines(mut lines: Pair<Vec<&str>>) -> Pair<Vec<&str>> {
    let sets = lines.as_ref().map(|lines| lines.iter().copied().collect::<HashSet<_>>());
    lines.good.retain(|line| !sets.bad.contains(line));
    lines.bad.retain(|line| !sets.good.contains(line));
    lines
}

/// Pairs the lines of a hunk: by key where they are `key: value` fields, then by position, and otherwise as two blocks.
fn pair_lines(mut lines: Pair<Vec<&str>>) -> Vec<Pair<String>> {
    fn get_key(line: &str) -> Option<&str> {
        Some(line[..line.find([':', '=', '>'])?].trim()).filter(|key| key.len() > 2)
    }
    let mut pairs = Vec::new();
    if lines.good.len() > 1 || lines.bad.len() > 1 {
        let mut by_key: HashMap<&str, Pair<Vec<&str>>> = HashMap::default();
        lines
            .good
            .iter()
            .filter_map(|line| Some((get_key(line)?, line)))
            .for_each(|(key, line)| by_key.entry(key).or_default().good.push(line));
        lines
            .bad
            .iter()
            .filter_map(|line| Some((get_key(line)?, line)))
            .for_each(|(key, line)| by_key.entry(key).or_default().bad.push(line));
        let get_pair =
            |line: &str| by_key.get(get_key(line)?).filter(|lines| lines.good.len() == 1 && lines.bad.len() == 1);
        pairs.extend(
            lines
                .good
                .iter()
                .filter_map(|line| get_pair(line))
                .map(|lines| lines.as_ref().map(|lines| lines[0].to_owned())),
        );
        lines.good.retain(|line| get_pair(line).is_none());
        lines.bad.retain(|line| get_pair(line).is_none());
    }
    if lines.good.len() == lines.bad.len() {
        pairs.extend(lines.good.iter().zip(&lines.bad).map(|(good, bad)| Pair::new(*good, *bad).map(String::from)));
    } else {
        pairs.push(lines.map(|lines| lines.join("\n")));
    }
    pairs
}

/// Columns are padded to fit their values, so whitespace differs with any leak.
fn is_equal_ignoring_whitespace(texts: Pair<&str>) -> bool {
    let bytes = texts.map(|text| text.bytes().filter(|byte| !byte.is_ascii_whitespace()));
    bytes.good.eq(bytes.bad)
}
