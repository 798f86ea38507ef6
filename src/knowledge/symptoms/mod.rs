//! Errors that point to a setting or a tool without naming it.

use super::lazy_list::LazyEntry;
use crate::model::{Change, ErrorCategory};
use serde::Deserialize;
use std::sync::LazyLock;

/// One entry of `settings.yaml` or `tools.yaml`. The first file documents the fields.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Symptom {
    #[serde(rename = "names")]
    _names: Vec<String>,
    pub strength: Strength,
    pub pattern: Option<String>,
    #[serde(rename = "sample")]
    _sample: Option<String>,
    #[serde(default)]
    pub categories: Vec<ErrorCategory>,
    #[serde(default)]
    pub reordered: bool,
    pub reason: String,
}

/// How reliably a symptom identifies its cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Strength {
    Specific,
    Likely,
    Weak,
}

/// Entries with their `names`.
type SymptomList = LazyLock<Vec<(Vec<&'static str>, LazyEntry<Symptom>)>>;

static SETTINGS: SymptomList = LazyLock::new(|| index_entries(include_str!("settings.yaml")));
static TOOLS: SymptomList = LazyLock::new(|| index_entries(include_str!("tools.yaml")));

fn index_entries(file: &'static str) -> Vec<(Vec<&'static str>, LazyEntry<Symptom>)> {
    LazyEntry::split_file(file).map(|entry| (entry.list_keys().collect(), entry)).collect()
}

/// Returns the symptoms that `change`, a variable, flag or system fact, can cause.
pub fn find_setting_symptoms(change: &Change) -> impl Iterator<Item = &'static Symptom> {
    let entries = SETTINGS.iter().filter(|(names, _)| names.iter().any(|name| matches_name(name, change)));
    entries.map(|(_, entry)| entry.get())
}

/// Returns the messages that identify the tool `project`.
pub fn find_tool_symptoms(project: &str) -> impl Iterator<Item = &'static Symptom> {
    TOOLS.iter().filter(move |(names, _)| names.contains(&project)).map(|(_, entry)| entry.get())
}

/// Whether `pattern`, which has the form `NAME`, `PREFIX*` or `NAME=BAD_VALUE`, matches `change`.
pub fn matches_name(pattern: &str, change: &Change) -> bool {
    if let Some(prefix) = pattern.strip_suffix('*') {
        return change.name.starts_with(prefix);
    }
    pattern.strip_prefix(change.name.as_str()).is_some_and(|suffix| {
        suffix.is_empty() || suffix.strip_prefix(['=', ',']).is_some_and(|value| Some(value) == change.bad.as_deref())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use regex::Regex;

    fn find_entries(predicate: impl Fn(&[&str], &Symptom) -> bool) -> Vec<&'static Symptom> {
        let entries = SETTINGS.iter().chain(TOOLS.iter());
        entries.filter(|(names, entry)| predicate(names, entry.get())).map(|(_, entry)| entry.get()).collect()
    }

    #[test]
    fn index_has_the_names_of_each_entry() {
        let invalid = find_entries(|names, symptom| symptom._names != names);
        assert!(invalid.is_empty(), "{invalid:#?}");
    }

    #[test]
    fn patterns_match_their_sample_and_not_a_syntax_error() {
        let invalid = find_entries(|_, symptom| {
            symptom.pattern.as_deref().map(|pattern| Regex::new(pattern).unwrap()).is_some_and(|pattern| {
                !pattern.is_match(symptom._sample.as_ref().unwrap())
                    || pattern.is_match("main.c:4:75: error: expected ';' before '}' token")
            })
        });
        assert!(invalid.is_empty(), "{invalid:#?}");
    }
}
