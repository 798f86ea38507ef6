//! Inspects machine code, symbol tables and hex dumps. Most differences in them are shifted addresses.

use super::{
    BOTH_SIDES, FileFindings, Inspector, MatchStrength, Trace, get_changed_lines, get_side_lines, order, times,
};
use crate::diffoscope::{Section, get_base_name};
use crate::model::{Pair, Side};
use crate::text::pattern::pattern;
use crate::variation::Variation::{Cpu, Jobs, LinkOrder};
use crate::variation::timestamp::{PLAUSIBLE_TIMES, TimeRange};

/// With more differing bytes, strings or instructions than this, a matching small number is a coincidence.
const MAX_DIFFERENCES: usize = 8;
/// Shorter strings in a hex dump are mostly fragments of binary data.
const MIN_STRING_LENGTH: usize = 8;

pub fn is_binary_view(section: &Section) -> bool {
    let is_tool = ["readelf", "objdump", "otool", "llvm-"].iter().any(|tool| section.view.starts_with(tool));
    is_tool && !section.view.contains("--string-dump") || is_hex_dump(section)
}

fn is_hex_dump(section: &Section) -> bool {
    section.lines.iter().find(|line| line.only_in.is_some()).is_some_and(|line| get_hex_columns(&line.text).is_some())
}

/// Returns the hex digits and spaces of a line from xxd or `readelf --hex-dump`.
fn get_hex_columns(line: &str) -> Option<&str> {
    let (address, columns) = line.trim_start().split_once(' ')?;
    let (address, width) = address
        .strip_prefix("0x")
        .map(|address| (address, 35))
        .or(address.strip_suffix(':').map(|address| (address, 39)))?;
    let is_hex = |text: &str| text.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b' ');
    columns.get(..width).filter(|columns| address.len() == 8 && is_hex(address) && is_hex(columns))
}

fn decode_hex_dump(section: &Section, side: Side) -> Vec<u8> {
    let digits = get_side_lines(section, side)
        .filter_map(get_hex_columns)
        .flat_map(str::chars)
        .filter_map(|digit| digit.to_digit(16));
    let digits: Vec<u8> = digits.map(|digit| digit as u8).collect();
    digits.as_chunks().0.iter().map(|[high, low]| high << 4 | low).collect()
}

impl Inspector<'_> {
    pub(super) fn inspect_binary_view(&self, section: &Section, findings: &mut FileFindings) {
        let lines = get_changed_lines(&section.lines);
        if section.view.contains(".gnu_debug")
            || lines.good.first().is_some_and(|line| line.contains("Build ID: ")) && lines.good.len() == 1
        {
            findings.has_different_build_id = true;
            return;
        }
        if findings.opaque_view.is_none() {
            findings.mark_opaque(&section.view);
            self.inspect_link_command(findings);
        }
        if is_hex_dump(section) {
            return self.inspect_hex_dump(BOTH_SIDES.map(|side| decode_hex_dump(section, side)), findings);
        }
        if section.view.contains("--disassemble") {
            return self.inspect_disassembly(lines, findings);
        }
        if section.view.contains("--symbols") {
            self.inspect_source_order(lines.as_ref(), findings);
        }
        self.search_values(lines, findings);
    }

    /// Searches lines that cannot be paired for logged values and build paths.
    fn search_values(&self, lines: Pair<Vec<&str>>, findings: &mut FileFindings) {
        let lines = lines.map(|lines| {
            lines.into_iter().filter(|line| self.values.has_match(line) || line.contains(": /")).collect::<Vec<_>>()
        });
        let mut traces = Vec::new();
        let mut texts = lines.map(|lines| lines.join("\n"));
        self.values.remove_values(&mut texts, &mut traces);
        self.remove_build_paths(&mut texts, &mut traces);
        findings.add_traces(traces, Pair::default());
    }

    fn inspect_link_command(&self, findings: &mut FileFindings) {
        let name = get_base_name(&findings.file);
        let Some(links) = self.table.reordered_links.iter().find(|links| links.good.output == name) else { return };
        let inputs = links.map(|link| link.inputs.split(' ').collect::<Vec<_>>());
        for mut trace in order::explain_order(self.table, inputs.as_ref().map(Vec::as_slice), "objects", true) {
            if trace.cause.0 == LinkOrder {
                trace =
                    Trace::new(LinkOrder, MatchStrength::Exact, "was linked from the same files in a different order");
            }
            findings.add_trace(trace, links.map(|link| link.inputs.as_str()));
        }
    }

    /// A symbol table lists the source files in link order. The compiler's startup files are
    /// skipped, because their position depends on its options.
    fn inspect_source_order(&self, lines: Pair<&Vec<&str>>, findings: &mut FileFindings) {
        let sources = lines.map(|lines| {
            lines
                .iter()
                .filter(|line| line.contains(" FILE ") && line.contains('.') && !line.contains(" crt"))
                .filter_map(|line| line.rsplit(' ').next())
                .collect::<Vec<_>>()
        });
        if sources.good != sources.bad && order::is_permutation(sources.clone()) {
            let traces = order::explain_order(self.table, sources.as_ref().map(Vec::as_slice), "source files", true);
            findings.add_traces(traces, Pair::default());
        }
    }

    fn inspect_disassembly(&self, lines: Pair<Vec<&str>>, findings: &mut FileFindings) {
        if self.table.is_varied(Cpu)
            && self.table.manifests.into_array().iter().all(|log| log.has_hazard(crate::model::HazardKind::NativeCpu))
        {
            let description = "has different instructions, and was compiled for each machine's CPU";
            findings.add_trace(Trace::new(Cpu, MatchStrength::Indirect, description), Pair::default());
        }
        if lines.good.len() != lines.bad.len() || lines.good.len() > MAX_DIFFERENCES {
            return;
        }
        for lines in lines.good.iter().zip(&lines.bad).map(|(good, bad)| Pair::new(*good, *bad)) {
            let parse_constant =
                |line| i64::from_str_radix(pattern!(r"[$#]0x([0-9a-f]+)").captures(line)?.get(1), 16).ok();
            if let Some(numbers) = lines.map(parse_constant).transpose() {
                findings.add_traces(self.explain_integers(numbers), lines);
            }
        }
    }

    fn inspect_hex_dump(&self, bytes: Pair<Vec<u8>>, findings: &mut FileFindings) {
        let strings = bytes.as_ref().map(|bytes| {
            let valid = bytes.utf8_chunks().flat_map(|chunk| chunk.valid().split(char::is_control));
            valid.filter(|string| !string.is_empty()).collect::<Vec<_>>()
        });
        let unshared = super::lines::remove_shared_lines(strings);
        if unshared.good.len() == unshared.bad.len() && unshared.good.len() <= MAX_DIFFERENCES {
            let mut string_findings = FileFindings::default();
            unshared
                .good
                .iter()
                .zip(&unshared.bad)
                .for_each(|(good, bad)| drop(self.explain_lines(Pair::new(good, bad), false, &mut string_findings)));
            for (mut trace, lines) in string_findings.traces.into_values().filter(|(trace, _)| trace.is_explanation()) {
                // A hunk boundary can truncate a string, so the file's other views take precedence.
                if trace.strength == MatchStrength::Likely {
                    trace.strength = MatchStrength::Indirect;
                }
                findings.add_trace(trace, lines.as_ref().map(String::as_str));
            }
        } else {
            self.search_values(
                unshared
                    .map(|strings| strings.into_iter().filter(|string| string.len() >= MIN_STRING_LENGTH).collect()),
                findings,
            );
        }
        let differing = || (0..bytes.good.len()).filter(|index| bytes.good.get(*index) != bytes.bad.get(*index));
        if bytes.good.len() != bytes.bad.len() || differing().count() > MAX_DIFFERENCES {
            return;
        }
        for start in differing().flat_map(|index| index.saturating_sub(3)..=index) {
            let Some(words) = bytes.as_ref().map(|bytes| bytes[start..].first_chunk().copied()).transpose() else {
                continue;
            };
            for numbers in [words.map(u32::from_le_bytes), words.map(u32::from_be_bytes)] {
                findings.add_traces(self.explain_integers(numbers.map(i64::from)), Pair::default());
            }
        }
    }

    /// Explains two integers in a binary file as times or job counts.
    fn explain_integers(&self, numbers: Pair<i64>) -> Vec<Trace> {
        let mut traces = Vec::new();
        if numbers.good != numbers.bad && numbers.into_array().iter().all(|number| PLAUSIBLE_TIMES.contains(number)) {
            let ranges = numbers.map(|start| TimeRange {
                start,
                length: 1,
                is_time_of_day: false,
                offset: None,
                spans: Vec::new(),
            });
            traces = times::explain_times(self.table, ranges.as_ref());
            traces.retain(|trace| trace.strength == MatchStrength::Exact);
        }
        let formatted = numbers.map(|number| number.to_string());
        traces.extend(
            self.values
                .match_short_values(formatted.as_ref().map(String::as_str))
                .filter(|trace| trace.cause.0 == Jobs),
        );
        traces.iter_mut().for_each(|trace| trace.strength = MatchStrength::Indirect);
        traces
    }
}
