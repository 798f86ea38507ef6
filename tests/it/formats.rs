//! Checks each log in `fixtures/formats` against its entry in `cases.toml`. The README there describes the fields.

use crate::support::{get_fixture_path, run_json};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Deserialize)]
struct Recipe {
    cases: BTreeMap<String, Case>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    #[serde(rename = "setup")]
    _setup: String,
    commands: Vec<String>,
    origin: String,
    status: Option<String>,
    problem: Option<String>,
    error: Option<String>,
    facts: Vec<String>,
    absent: Vec<String>,
}

test_each_file::test_each_path! { for ["log"] in "./fixtures/formats" as logs => check_log }

fn check_log([path]: [&Path; 1]) {
    let mut recipe: Recipe =
        toml::from_str(&fs_err::read_to_string(path.with_file_name("cases.toml")).unwrap()).unwrap();
    let name = path.file_stem().unwrap().to_str().unwrap();
    let case = recipe.cases.remove(name).expect("the log has an entry in cases.toml");
    assert_ne!(case.commands.is_empty(), case.origin.is_empty(), "a case has either `commands` or `origin`");
    assert!(case.status.is_some() || case.error.is_some() || !case.facts.is_empty(), "the case expects nothing");

    let manifest = run_json(["extract".as_ref(), path.as_os_str()]);
    let facts = describe_facts(&manifest);
    let has_fact = |expected: &&String| facts.iter().any(|fact| contains_words(fact, expected));
    let missing: Vec<_> = case.facts.iter().filter(|expected| !has_fact(expected)).collect();
    let unexpected: Vec<_> = case.absent.iter().filter(has_fact).collect();
    assert!(
        missing.is_empty() && unexpected.is_empty(),
        "missing {missing:?}, unexpected {unexpected:?} in {facts:#?}"
    );

    let failure = &manifest["failure"];
    let error_text = failure["text"].as_str();
    match &case.error {
        Some(expected) => assert!(error_text.is_some_and(|text| text.contains(expected)), "error: {error_text:?}"),
        None => assert_eq!(error_text.is_some(), case.status.as_deref() == Some("failure"), "error: {error_text:?}"),
    }
    if let Some(problem) = case.problem {
        assert_eq!(failure["problem"], problem, "error: {error_text:?}");
    }
    if let Some(status) = case.status {
        assert_eq!(manifest["status"], status);
    }
}

/// Returns one line for each fact, format and subject, such as `packages six 1.17.0 pypi direct`.
fn describe_facts(manifest: &Value) -> Vec<String> {
    let fields = ["name", "kind", "version", "value", "ecosystem", "scope", "build"];
    let describe = |section: &str, entry: &Value| {
        let values = fields.map(|field| entry[field].as_str());
        let direct = entry["direct"].as_bool().map(|_| "direct");
        let words = [Some(section), entry.as_str()].into_iter().chain(values).chain([direct]);
        words.flatten().collect::<Vec<_>>().join(" ")
    };
    let mut lines = vec![describe("subject", &manifest["subject"])];
    for section in ["formats", "env", "tools", "flags", "packages", "probes", "system", "source", "hazards"] {
        lines.extend(manifest[section].as_array().into_iter().flatten().map(|entry| describe(section, entry)));
    }
    lines
}

/// Whether the words of `expected` occur in `line` in the same order.
fn contains_words(line: &str, expected: &str) -> bool {
    let mut words = line.split(' ');
    expected.split(' ').all(|expected_word| words.any(|word| word == expected_word))
}

/// Returns the JSON report for good.log and bad.log in `fixtures/format-pairs/{name}`.
fn compare_pair(name: &str) -> Value {
    run_json(["good", "bad"].map(|side| get_fixture_path(&format!("format-pairs/{name}/{side}.log"))))
}

/// Returns each change of `report` as `name good bad`.
fn describe_changes(report: &Value) -> Vec<String> {
    let changes = report["changes"].as_array().unwrap().iter();
    let describe = |change: &Value| {
        let parts = [&change["name"], &change["good"], &change["bad"]];
        parts.map(|part| part.as_str().unwrap_or("-")).join(" ")
    };
    changes.map(describe).collect()
}

#[test]
fn conda_export_shows_a_changed_build() {
    assert_eq!(describe_changes(&compare_pair("conda-export-build")), ["zlib 1.3.1 1.3.1"]);
}

#[test]
fn maven_artifacts_of_different_groups_are_different_packages() {
    assert_eq!(describe_changes(&compare_pair("maven-group")), ["org.y:core - 5.0", "org.x:core 1.1 -"]);
}

#[test]
fn maven_list_does_not_prove_that_a_download_was_removed() {
    let report = run_json(["verbose-tree", "list"].map(|name| get_fixture_path(&format!("formats/maven/{name}.log"))));
    let changes = describe_changes(&report);
    assert!(!changes.iter().any(|change| change.starts_with("org.example")), "{changes:?}");
}

#[test]
fn unresolved_gradle_dependency_is_not_removed() {
    assert_eq!(describe_changes(&compare_pair("gradle-unresolved")), [""; 0]);
}

#[test]
fn image_tag_without_a_digest_is_unchanged() {
    assert_eq!(describe_changes(&compare_pair("image-not-resolved")), [""; 0]);
}

#[test]
fn maven_plugin_prefix_matches_its_artifact_id() {
    let changes = describe_changes(&compare_pair("maven-plugin-name"));
    assert!(changes.contains(&"maven-compiler-plugin 3.1 3.13.0".into()), "{changes:?}");
}

#[test]
fn yarn_4_reports_success_and_failure() {
    let report = compare_pair("yarn4-status");
    assert_eq!(["good", "bad"].map(|side| &report["builds"][side]["status"]), ["success", "failure"]);
    assert!(report["failure"]["text"].as_str().unwrap().contains("ms@npm:99: No candidates found"));
}

/// Asserts that the first suspect for the pair `name` is `tool`, with a catalogue entry that mentions `identifier`.
fn assert_catalogue_match(name: &str, tool: &str, identifier: &str) {
    let suspect = &compare_pair(name)["suspects"][0];
    assert_eq!(suspect["name"], tool);
    let reasons = suspect["reasons"].as_array().unwrap();
    let is_entry = |reason: &Value| reason["link"].is_string() && reason["text"].as_str().unwrap().contains(identifier);
    assert!(reasons.iter().any(is_entry), "{suspect:#}");
}

#[test]
fn apple_clang_has_its_own_version_boundaries() {
    assert_catalogue_match("libcxx-15", "apple-clang", "unary_function");
}

#[test]
fn node_26_local_storage_error_matches_the_catalogue() {
    assert_catalogue_match("node26-localstorage", "node", "localStorage");
}
