//! The error contains a package's name, version or API identifiers.

use super::{Feature, FeatureValue, Observations, RankingContext};
use crate::ecosystem::parse_version_numbers;
use crate::failure::error_analysis::{ErrorLine, LineRole, Owner, ParsedError};
use crate::knowledge::language::Language;
use crate::knowledge::names::{TokenContext, find_names, normalize_name};
use crate::knowledge::tables::CLASSES;
use crate::model::{ErrorCategory, Pair};
use crate::rank::candidate::{Candidate, CandidateState};
use crate::rank::index::NameMatchKind;
use crate::text::pattern::pattern;
use std::collections::BTreeMap;

/// The upper bound of `api_name`, which sums over distinct identifiers.
const MAX_API_NAME_VALUE: f64 = 1.5;
const MAX_API_NAMES_SHOWN: usize = 3;

/// An occurrence of a candidate's name.
pub struct Mention<'t> {
    pub candidate_index: usize,
    /// From 0 to 1: how unlikely the word is to have another meaning.
    pub reliability: f64,
    pub identifier: &'t str,
}

pub fn find_mentions<'t>(context: &RankingContext, text: &'t str) -> Vec<Mention<'t>> {
    let mut mentions = Vec::new();
    for name in find_names(text, |name| context.index.find_candidates(name, ..=NameMatchKind::Alias)) {
        let reliability = match (name.context, CLASSES.contains("common", &name.key)) {
            _ if is_uncallable_import(text, name.identifier) => 1.0,
            (TokenContext::Explicit | TokenContext::Qualifier | TokenContext::Prefix, false) => 1.0,
            (TokenContext::Word, false) if name.key.len() > 3 => 1.0,
            (TokenContext::Word, false) if name.key.len() == 3 => 0.6,
            (TokenContext::Explicit, true) => 0.6,
            (TokenContext::Inner, false) if name.key.len() > 2 => 0.4,
            (TokenContext::Qualifier, true) => 0.4,
            _ => continue,
        };
        let identifier = name.identifier;
        mentions.extend(name.value.iter().map(|&candidate_index| Mention { candidate_index, reliability, identifier }));
    }
    mentions
}

/// Whether `text` says that `identifier`, or a member of it, cannot be called. JavaScript reports that when a module
/// changes the form of its exports, and programs name an import after its package.
fn is_uncallable_import(text: &str, identifier: &str) -> bool {
    let message = pattern!(r"TypeError: (?:\(0 ?, )?(\w+)(?:\.\w+)*\)? is not a (?:function|constructor)");
    text.contains(" is not a ") && message.captures(text).is_some_and(|callee| callee.get(1) == identifier)
}

pub fn extract_mentions(context: &RankingContext) -> Observations {
    let mut observations = Observations::new();
    for (error, line) in context.list_error_lines() {
        let mentions = match line.role {
            LineRole::Command => find_linked_libraries(context, &line.text),
            _ => find_mentions(context, &line.text_without_paths),
        };
        // The name of the project may start with that of a package: `XMLStarlet`.
        let mentions = mentions.into_iter().filter(|mention| !context.is_project_name(mention.identifier));
        for Mention { candidate_index, reliability, identifier } in mentions {
            if let Some(feature) = classify_mention(&context.candidates[candidate_index], error, line, identifier) {
                let value = FeatureValue::from(feature).with_argument(identifier).with_error_line(error, line);
                observations.push((candidate_index, value.scale(reliability)));
            }
        }
    }
    observations
}

fn classify_mention(candidate: &Candidate, error: &ParsedError, line: &ErrorLine, identifier: &str) -> Option<Feature> {
    let is_missing_item = error.missing.iter().any(|item| {
        // The adjacent lines quote the statement that requests the item.
        (error.lines[item.line_index].quote == line.quote || line.role == LineRole::Adjacent)
            && normalize_name(&item.name).contains(&normalize_name(identifier))
    });
    let is_ubiquitous = candidate.is_in_class("runners") || candidate.is_toolchain() || candidate.is_low_risk();
    // `CMake Error` and `java.lang.Exception` identify the emitting tool, which is a different feature.
    let is_tool_prefix = line.text.starts_with(identifier) || identifier == "java";
    let is_exception_module =
        line.text.trim_start_matches(['E', ' ']).strip_prefix(identifier).is_some_and(|rest| rest.starts_with('.'))
            && error.language == Some(Language::Python);
    Some(match line.role {
        _ if candidate.state == CandidateState::Unseen && !candidate.is_added() => return None,
        // The probe that a configure error names is the error itself, not its cause.
        _ if candidate.is_setting() && error.category == ErrorCategory::Configure => return None,
        LineRole::Message if is_ubiquitous && !is_tool_prefix => Feature::RunnerInMessage,
        _ if is_ubiquitous => return None,
        // `missing_item` reports this name.
        _ if is_missing_item && candidate.state != CandidateState::Unchanged => return None,
        _ if error.original_exception.as_ref() == Some(&line.quote.location) && is_exception_module => {
            Feature::OriginalException
        }
        LineRole::Message if is_exception_module => Feature::ExceptionModule,
        LineRole::Message => Feature::NameInMessage,
        LineRole::Adjacent => Feature::NameInAdjacentLine,
        LineRole::Context => Feature::NameInContext,
        LineRole::Command => Feature::NameInCommand,
    })
}

/// Returns the libraries that the `-l`, `-D` and `-I` options of `command` refer to.
fn find_linked_libraries<'t>(context: &RankingContext, command: &'t str) -> Vec<Mention<'t>> {
    let find_libraries = |option: &'t str| {
        let name = option
            .strip_prefix("-l")
            .or_else(|| option.strip_prefix("-D").filter(|name| name.len() > 6))
            .or_else(|| option.strip_prefix("-I")?.split_once("/include/").map(|(_, directory)| directory))?;
        let owners = context.index.find_owners(name, NameMatchKind::Alias).into_iter();
        Some(owners.map(move |candidate_index| Mention { candidate_index, reliability: 1.0, identifier: option }))
    };
    command.split(' ').filter_map(find_libraries).flatten().collect()
}

/// Finds the package whose function rejects the arguments of a call: `quill.write(pen=1)` for `write() got an ...`.
pub fn extract_callees(context: &RankingContext) -> Observations {
    let root = context.get_root_error();
    let mismatch = pattern!(r"(\w+)(?:\.__\w+__)?\(\) (?:got|missing|takes) ");
    let Some(callee) = root.message_lines().find_map(|line| mismatch.captures(&line.text)) else { return Vec::new() };
    let mut observations = Observations::new();
    for line in root.output_lines().filter(|line| line.offset < 0) {
        let calls = pattern!(r"(\w+)\.(?:\w+\.)*(\w+)\(").captures_iter(&line.text);
        for call in calls.filter(|call| call.get(2) == callee.get(1)) {
            let owners = context.index.find_candidates(&normalize_name(call.get(1)), ..=NameMatchKind::Alias);
            let value = FeatureValue::from(Feature::CalledFunction).with_argument(call.get(0).trim_end_matches('('));
            let value = value.with_error_line(root, line);
            observations.extend(owners.into_iter().flatten().map(|index| (index, value.clone())));
        }
    }
    observations
}

/// Finds package names and API identifiers in the name of the failed test and of the project's files in its trace.
pub fn extract_test_names(context: &RankingContext) -> Observations {
    let root = context.get_root_error();
    let frames = root.frames.iter().enumerate().filter(|(depth, frame)| *depth == 0 || frame.is_test());
    let file_names = frames.filter_map(|(_, frame)| match &frame.owner {
        Owner::Project(path) => path.rsplit('/').next()?.split('.').next(),
        _ => None,
    });
    let look_up = |name: &str| {
        let is_distinctive = name.len() > 2 && !CLASSES.contains("common", name);
        let find = |kinds| context.index.find_candidates(name, kinds);
        find(NameMatchKind::Exact..=NameMatchKind::Alias)
            .or_else(|| find(NameMatchKind::ApiName..=NameMatchKind::ApiName))
            .filter(|_| is_distinctive)
    };
    let mut observations = Observations::new();
    let test_words = root.test_name.as_deref().map(separate_camel_case);
    let texts = root.test_name.iter().chain(&test_words).map(String::as_str).chain(file_names);
    for name in texts.flat_map(|text| find_names(text, look_up)) {
        let value = FeatureValue::from(Feature::NameInTest).with_argument(&name.key);
        let changed = name.value.into_iter().filter(|&index| context.candidates[index].is_changed());
        observations.extend(changed.map(|index| (index, value.clone())));
    }
    observations
}

/// Converts `TestFalconParser` to `Test_Falcon_Parser`.
fn separate_camel_case(name: &str) -> String {
    pattern!(r"([a-z])([A-Z])").replace_all(name, "${1}_${2}")
}

/// Finds `Gradle 9.6.0` and `chrono-0.4.40/`, where the version is newer than the good one and at most the bad one.
pub fn extract_versions(context: &RankingContext) -> Observations {
    let root = context.get_root_error();
    let mut observations = Observations::new();
    let lines = root.output_lines().filter(|line| line.offset >= 0 || line.role != LineRole::Context);
    // The tests of a pytest plugin quote pytest's banner in any failure.
    for line in lines.filter(|line| !line.text.contains(" -- Python ")) {
        for captures in pattern!(r"([A-Za-z][A-Za-z0-9_-]*)[ @-]v?([0-9]+(?:\.[0-9]+)+)(/?)").captures_iter(&line.text)
        {
            let numbers: Vec<u64> = parse_version_numbers(captures.get(2)).collect();
            let feature = if captures.get(3).is_empty() { Feature::VersionInMessage } else { Feature::VersionInPath };
            let owners = context.index.find_candidates(&normalize_name(captures.get(1)), ..=NameMatchKind::Alias);
            for index in owners.into_iter().flatten() {
                let candidate = &context.candidates[index];
                let is_new_version = |Pair { good, bad }: Pair<Vec<u64>>| good < numbers && numbers <= bad;
                let is_installation_path = feature == Feature::VersionInPath && candidate.is_toolchain();
                if candidate.parse_versions().is_some_and(is_new_version) && !is_installation_path {
                    let argument = format!("{} {}", captures.get(1), captures.get(2));
                    observations
                        .push((index, FeatureValue::from(feature).with_argument(argument).with_error_line(root, line)));
                }
            }
        }
    }
    observations
}

pub fn extract_api_names(context: &RankingContext) -> Observations {
    let mut matches: BTreeMap<usize, Vec<(String, FeatureValue)>> = BTreeMap::new();
    for (error, line) in context.list_error_lines() {
        let proximity = match line.role {
            LineRole::Message => 1.0,
            LineRole::Adjacent => 0.6,
            _ => 0.3,
        };
        let look_up = |name: &str| context.index.find_candidates(name, NameMatchKind::ApiName..);
        for name in find_names(&line.text_without_paths, look_up) {
            let reliability = if CLASSES.contains("common", &name.key) { 0.5 } else { 1.0 };
            let value =
                FeatureValue::from(Feature::ApiName).with_error_line(error, line).scale(proximity * reliability);
            // The output of a test runner uses its API names around any error.
            let is_relevant = |candidate: &Candidate| {
                candidate.is_changed() && (line.role == LineRole::Message || !candidate.is_in_class("runners"))
            };
            for &index in name.value.iter().filter(|&&index| is_relevant(&context.candidates[index])) {
                matches.entry(index).or_default().push((name.key.replace('-', "_"), value.clone()));
            }
        }
    }
    let combine = |(index, mut matches): (usize, Vec<(String, FeatureValue)>)| {
        matches.sort_by(|(_, left), (_, right)| right.value.total_cmp(&left.value));
        let (mut names, mut total): (Vec<&str>, f64) = (Vec::new(), 0.0);
        for (name, value) in &matches {
            if !names.contains(&name.as_str()) {
                names.push(name);
                total += value.value;
            }
        }
        names.truncate(MAX_API_NAMES_SHOWN);
        let value = matches[0].1.clone().with_argument(names.join(", "));
        (index, FeatureValue { value: total.min(MAX_API_NAME_VALUE), ..value })
    };
    matches.into_iter().map(combine).collect()
}
