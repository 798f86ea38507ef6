//! Splits a file that contains two builds, as reprotest writes it.

use crate::limits;
use crate::model::Pair;
use crate::text::lines::read_line;
use aho_corasick::AhoCorasick;
use bstr::ByteSlice;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

/// Text that a harness prints once, at the start of a build.
const START_MARKERS: &[&str] = &[
    "sbuild (Debian sbuild)",
    "I: pbuilder: network access",
    "==> Making package: ",
    "dpkg-buildpackage: info: source package",
];

/// The parts of such a file. Each log has empty lines in place of the other's, which preserves line numbers.
pub struct CombinedLog {
    /// The first build is the good one.
    pub logs: Pair<File>,
    /// The diffoscope report that follows the builds, if any.
    pub report: Option<File>,
    /// The line at which the second build begins.
    pub second_start_line: u64,
    /// The line at which a third build begins. The file is ignored from there on.
    pub third_start_line: Option<u64>,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Good,
    Bad,
    Report,
    /// reprotest's summary of a reproduced build, whose checksums apply to both builds.
    Both,
}

/// Detects the line at which another build starts.
#[derive(Default)]
struct BuildStartDetector {
    is_reprotest: bool,
    /// The first of `START_MARKERS` that the file has.
    start_marker: Option<&'static str>,
    /// In reprotest's output, the first line that the build itself printed.
    first_output: Option<Vec<u8>>,
    build_count: usize,
    /// A build was announced and has printed nothing yet.
    is_announced: bool,
    has_announcements: bool,
}

impl BuildStartDetector {
    fn is_later_build_start(&mut self, line: &[u8]) -> bool {
        let is_reprotest_line = line.contains_str(":reprotest:") || line.contains_str(":reprotest.build:");
        self.is_reprotest |= is_reprotest_line;
        let is_announcement = is_reprotest_line && line.contains_str(":reprotest:build \"");
        self.has_announcements |= is_announcement;
        let is_start = match &self.first_output {
            _ if self.has_announcements => is_announcement,
            // Without -v, at most a warning about the variations separates the builds.
            Some(_) if is_reprotest_line => {
                line.contains_str("WARNING:reprotest.build:") && !std::mem::replace(&mut self.is_announced, true)
            }
            _ if is_reprotest_line || line.trim_ascii().is_empty() => false,
            Some(_) if std::mem::take(&mut self.is_announced) => false,
            Some(first) => self.build_count == 1 && (line == first || line.contains_str("/build-experiment-")),
            None if self.is_reprotest => {
                self.first_output = Some(line.to_vec());
                true
            }
            None => match self.start_marker {
                Some(start_marker) => line.contains_str(start_marker),
                None => {
                    self.start_marker =
                        START_MARKERS.iter().copied().find(|start_marker| line.contains_str(start_marker));
                    self.start_marker.is_some()
                }
            },
        };
        if is_announcement && line.contains_str("\"control\"") {
            self.build_count = 0;
        }
        self.build_count += usize::from(is_start);
        is_start && self.build_count > 1
    }
}

/// Whether `text` has a line of reprotest or two start markers. This is much faster than examining each line.
fn may_have_two_builds(text: impl Read) -> io::Result<bool> {
    let markers = AhoCorasick::new([":reprotest"].iter().chain(START_MARKERS)).map_err(io::Error::other)?;
    let matches: Vec<_> = markers.stream_find_iter(text).take(2).collect::<io::Result<_>>()?;
    Ok(matches.len() == 2 || matches.iter().any(|found| found.pattern().as_usize() == 0))
}

impl CombinedLog {
    /// Returns `None` unless `text` contains two builds. The parts go to temporary files.
    pub fn split(mut text: File) -> io::Result<Option<CombinedLog>> {
        if !may_have_two_builds(&text)? {
            return Ok(None);
        }
        text.rewind()?;
        let create_spool_file = || tempfile::tempfile().map(BufWriter::new);
        let mut files = [
            (Part::Good, create_spool_file()?),
            (Part::Bad, create_spool_file()?),
            (Part::Report, create_spool_file()?),
        ];
        let (mut text, mut line, mut detector) = (BufReader::new(text), Vec::new(), BuildStartDetector::default());
        let (mut part, mut line_number, mut has_report) = (Part::Good, 0, false);
        let (mut second_start_line, mut third_start_line) = (None, None);
        while read_line(&mut text, limits::MAX_RECORD_BYTES, &mut line)? {
            line_number += 1;
            let is_report_line = part == Part::Report && (line.contains_str("│") || line.contains_str("├"));
            if !is_report_line && detector.is_later_build_start(&line) {
                if part != Part::Good {
                    third_start_line = Some(line_number);
                    break;
                }
                (part, second_start_line) = (Part::Bad, Some(line_number));
            } else if part == Part::Bad && detector.is_reprotest {
                if line.contains_str("--- /") && line.contains_str("/control") {
                    (part, has_report) = (Part::Report, true);
                } else if line.contains_str("Reproduction successful") {
                    part = Part::Both;
                }
            }
            for (file_part, file) in &mut files {
                let belongs = part == *file_part || part == Part::Both && *file_part != Part::Report;
                if belongs || matches!(part, Part::Good | Part::Bad) && *file_part != Part::Report {
                    file.write_all(if belongs { &line } else { b"\n" })?;
                }
            }
        }
        let [good, bad, report] = files.map(|(_, file)| {
            let mut file = file.into_inner()?;
            file.rewind().map(|()| file)
        });
        let (logs, report) = (Pair::new(good?, bad?), has_report.then_some(report?));
        Ok(second_start_line.map(|second_start_line| CombinedLog { logs, report, second_start_line, third_start_line }))
    }
}
