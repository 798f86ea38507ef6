//! Extracts the training examples of the root error model from labelled logs.

use crate::fit::write_examples;
use anyhow::{Context, Result};
use envdiff::scoring::{Example, ExampleCandidate};
use envdiff::workflow::list_root_error_candidates;
use envdiff::{ErrorCategory, Failure, Manifest, Reader};
use liblzma::read::XzDecoder;
use regex::Regex;
use serde::Deserialize;
use std::io::Read;
use std::path::{Path, PathBuf};

/// A candidate this many lines outside a labelled range is correct, because labels often omit a title.
const LINE_TOLERANCE: u64 = 2;
/// A shorter message is too common to identify a labelled error by its text.
const MIN_MESSAGE_LENGTH: usize = 20;

#[derive(clap::Args)]
pub struct RootErrorArguments {
    /// A directory of labels: `NAME.json` beside `NAME.log`, or `case.json` beside `bad.log` and `good.log`
    corpus: PathBuf,
    /// The examples file to write
    #[arg(long, default_value = "xtask/data/root-errors.jsonl.xz")]
    output: PathBuf,
    /// Include each candidate's text, for inspection. Do not commit such a file
    #[arg(long)]
    with_text: bool,
}

#[derive(Deserialize)]
struct Label {
    project: Option<String>,
    /// A regex that matches a line of the root error's text.
    error: Option<String>,
    /// The inclusive ranges of line numbers that contain the root error.
    error_lines: Option<Vec<(u64, u64)>>,
}

/// Decides which candidates a label accepts.
enum Matcher {
    Text(Regex),
    Lines { ranges: Vec<(u64, u64)>, labelled_text: String },
}

impl Matcher {
    fn from_ranges(ranges: Vec<(u64, u64)>, log: &[u8]) -> Result<Self> {
        let log = String::from_utf8_lossy(log);
        let is_labelled = |number| ranges.iter().any(|(first, last)| (first..=last).contains(&&number));
        let lines = log.split('\n').zip(1..).filter(|(_, number)| is_labelled(*number)).map(|(line, _)| line);
        let text = lines.collect::<Vec<_>>().join(" ");
        let labelled_text = collapse_whitespace(&Regex::new(r"\x1b\[[0-9;?]*[A-Za-z]")?.replace_all(&text, ""));
        Ok(Matcher::Lines { ranges, labelled_text })
    }

    fn accepts(&self, failure: &Failure) -> bool {
        match self {
            Matcher::Text(regex) => failure.text.lines().any(|line| regex.is_match(line)),
            Matcher::Lines { ranges, labelled_text } => {
                let tolerance = if failure.problem == ErrorCategory::Wrapper { 0 } else { LINE_TOLERANCE };
                let line = failure.location.line;
                let message = collapse_whitespace(failure.text.lines().next().unwrap_or_default());
                ranges.iter().any(|(first, last)| *first <= line + tolerance && line <= last + tolerance)
                    || message.len() >= MIN_MESSAGE_LENGTH && labelled_text.contains(&message)
            }
        }
    }
}

fn collapse_whitespace(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

pub fn run_task(arguments: &RootErrorArguments) -> Result<()> {
    let mut examples = Vec::new();
    for entry in walkdir::WalkDir::new(&arguments.corpus).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "json") {
            examples.extend(extract_examples(&path, arguments).with_context(|| format!("label {}", path.display()))?);
        }
    }
    println!("{} examples", examples.len());
    write_examples(&arguments.output, &examples)
}

/// Returns one example without the good log and, if the case has a good log, one with it.
fn extract_examples(label_path: &Path, arguments: &RootErrorArguments) -> Result<Vec<Example>> {
    let is_pair = label_path.ends_with("case.json");
    let bad_path = if is_pair { label_path.with_file_name("bad.log") } else { label_path.with_extension("log") };
    let Some(bad_log) = read_log(&bad_path)? else { return Ok(Vec::new()) };
    let label: Label = serde_json::from_slice(&fs_err::read(label_path)?)?;
    let matcher = match (label.error, label.error_lines) {
        (Some(regex), _) => Matcher::Text(Regex::new(&regex)?),
        (None, Some(ranges)) if !ranges.is_empty() => Matcher::from_ranges(ranges, &bad_log)?,
        _ => return Ok(Vec::new()),
    };
    let good_log = if is_pair { read_log(&label_path.with_file_name("good.log"))? } else { None };
    let good = good_log.and_then(|log| Reader::default().read_from("good.log", &log[..]).ok());
    let id = label_path.strip_prefix(&arguments.corpus)?.with_extension("").to_string_lossy().replace("/case", "");
    let source = id.trim_start_matches("sets/").split('/').next().unwrap_or_default();
    let create_example = |good: Option<&Manifest>| {
        let create_candidate = |(failure, features): (Failure, Vec<(&str, f64)>)| ExampleCandidate {
            name: if arguments.with_text { format!("{}: {}", failure.location, failure.text) } else { String::new() },
            correct: matcher.accepts(&failure),
            features: features.into_iter().map(|(feature, value)| (feature.to_owned(), value)).collect(),
        };
        Ok(Example {
            id: id.clone(),
            source: format!("{source}{}", if good.is_some() { " with good log" } else { "" }),
            project: label.project.clone().unwrap_or_else(|| id.clone()),
            candidates: list_root_error_candidates(good, &bad_log[..])?.into_iter().map(create_candidate).collect(),
        })
    };
    [None].into_iter().chain(good.as_ref().map(Some)).map(create_example).collect()
}

/// Reads the file at `path`, or the same with an `.xz` suffix. Returns `None` if neither exists.
fn read_log(path: &Path) -> Result<Option<Vec<u8>>> {
    let compressed_path = path.with_added_extension("xz");
    if !compressed_path.exists() {
        return Ok(path.exists().then(|| fs_err::read(path)).transpose()?);
    }
    let mut log = Vec::new();
    XzDecoder::new(fs_err::File::open(compressed_path)?).read_to_end(&mut log)?;
    Ok(Some(log))
}
