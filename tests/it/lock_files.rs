//! Lock files and SBOMs. The package managers wrote the files in fixtures/lock-files, whose names do not identify
//! their formats.

use crate::support::{TestDirectory, get_fixture_path, run_envdiff, run_json, run_with_stdin};
use serde_json::Value;
use std::path::Path;

test_each_file::test_each_path! { in "fixtures/lock-files" as formats => check_format }

fn check_format(path: &Path) {
    let manifest = run_envdiff(["extract", "--format", "json", path.to_str().unwrap()]).assert_status(0).parse_json();
    let packages = manifest["packages"].as_array().unwrap().iter().map(|package| {
        let keys = ["line", "ecosystem", "name", "version", "build", "direct", "needed_by"];
        let fields = keys.iter().filter_map(|key| Some(format!("{key}={}", package.get(key)?).replace('"', "")));
        fields.collect::<Vec<_>>().join(" ") + "\n"
    });
    let summary = format!("{}\n{}", manifest["formats"], packages.collect::<String>());
    insta::assert_snapshot!(path.file_stem().unwrap().to_str().unwrap(), summary);
    let crlf_text = std::fs::read_to_string(path).unwrap().replace('\n', "\r\n");
    assert_eq!(run_with_stdin(crlf_text, ["extract", "-", "--format", "json"]).assert_status(0).parse_json(), manifest);
}

pub fn read_lock_fixture(name: &str) -> String {
    std::fs::read_to_string(get_fixture_path(&format!("lock-files/{name}.lock"))).unwrap()
}

/// Compares two directories that contain the given `(path, content)` files.
fn compare_directories(good_files: &[(&str, &str)], bad_files: &[(&str, &str)]) -> Value {
    let directory = TestDirectory::new();
    for (side, files) in [("good", good_files), ("bad", bad_files)] {
        for (path, content) in files {
            directory.write(&format!("{side}/{path}"), content);
        }
    }
    run_json([directory.path("good"), directory.path("bad")])
}

fn list_changes(report: &Value) -> Vec<String> {
    let format_change = |change: &Value| format!("{} {} {}", change["name"], change["good"], change["bad"]);
    report["changes"].as_array().unwrap().iter().map(|change| format_change(change).replace('"', "")).collect()
}

#[test]
fn reports_change_in_one_of_several_versions() {
    let good = read_lock_fixture("npm-v3");
    let report = compare_directories(&[("a.lock", &good)], &[("b.lock", &good.replace("2.1.2", "2.1.3"))]);
    assert_eq!(list_changes(&report), ["ms 2.1.2 2.1.3"]);
}

#[test]
fn reports_removed_package() {
    let report = compare_directories(&[("requirements.txt", "a==1\nb==2\n")], &[("requirements.txt", "a==1\n")]);
    assert_eq!(list_changes(&report), ["b 2 null"]);
}

#[test]
fn unpinned_requirement_is_noted_and_not_reported_as_removed() {
    let report = compare_directories(&[("requirements.txt", "a==1\nb==2\n")], &[("requirements.txt", "a==1\nb>=2\n")]);
    assert_eq!(list_changes(&report), [""; 0]);
    assert!(report["notes"].to_string().contains("`b>=2`"), "{report:#}");
}

#[test]
fn requirements_file_without_pins_exits_with_error() {
    let path = &TestDirectory::new();
    run_envdiff(["extract", &path.write("requirements.txt", "flask>=2\n")])
        .assert_error(&["exact version", "\nhint: "]);
}

#[test]
fn lock_files_in_different_directories_are_compared_separately() {
    let [old, new] = ["six==1.15.0\n", "six==1.16.0\n"];
    let report = compare_directories(
        &[("api/requirements.txt", old), ("worker/requirements.txt", new)],
        &[("api/requirements.txt", new), ("worker/requirements.txt", new)],
    );
    assert_eq!(list_changes(&report), ["six 1.15.0 1.16.0"]);
}

#[test]
fn log_overrides_lock_file() {
    let lock = read_lock_fixture("uv");
    let log = "Successfully installed six-1.15.0\n";
    let report = compare_directories(&[("uv.lock", &lock)], &[("uv.lock", &lock), ("build.log", log)]);
    assert_eq!(list_changes(&report), ["six 1.17.0 1.15.0"]);
    assert!(report["notes"].to_string().contains("uv.lock has 1.17.0"), "{report:#}");
}

#[test]
fn change_in_both_log_and_lock_file_is_reported_once() {
    let (lock, log) = (read_lock_fixture("uv"), "Successfully installed six-1.17.0\n");
    let [new_lock, new_log] = [&*lock, log].map(|text| text.replace("1.17.0", "1.18.0"));
    let report = compare_directories(
        &[("uv.lock", &lock), ("build.log", log)],
        &[("uv.lock", &new_lock), ("build.log", &new_log)],
    );
    assert_eq!(list_changes(&report), ["six 1.17.0 1.18.0"]);
}

#[test]
fn reports_new_commit_of_git_dependency() {
    let good = read_lock_fixture("composer");
    let bad = good.replace("0123456789abcdef0123", "fedcba98765432100123");
    let report = compare_directories(&[("composer.lock", &good)], &[("composer.lock", &bad)]);
    assert_eq!(list_changes(&report), ["acme/gamma dev-main dev-main"]);
}

#[test]
fn reports_new_revision_of_flake_input() {
    let good = read_lock_fixture("nix");
    let report = compare_directories(&[("flake.lock", &good)], &[("flake.lock", &good.replace("4ec6ef7", "90ab12c"))]);
    assert_eq!(report["changes"][0]["name"], "alpha");
}

#[test]
fn corrupt_lock_file_exits_with_error() {
    let lock = read_lock_fixture("cargo").replace("name = \"fxhash\"", "<<<<<<< HEAD");
    run_with_stdin(lock, ["extract", "-"]).assert_error(&["not a valid Cargo.lock", "line 33", "\nhint: "]);
    let lock = read_lock_fixture("yarn-v1").replace("ms@2.1.2:", "<<<<<<< HEAD\nms@2.1.2:");
    run_with_stdin(lock, ["extract", "-"]).assert_error(&["not a valid yarn.lock"]);
}

#[test]
fn corrupt_lock_file_beside_log_is_noted() {
    let files = [("package-lock.json", "{\"lockfileVersion\": 3,"), ("build.log", "gcc (GCC) 12.2.0\n")];
    assert!(compare_directories(&files, &files)["notes"].to_string().contains("package-lock.json was not read"));
}

#[test]
fn trailing_whitespace_is_ignored() {
    let extract = |text: &str| run_with_stdin(text, ["extract", "-"]).assert_status(0).stdout;
    let lock = read_lock_fixture("yarn-v1");
    assert_eq!(extract(&(lock.replace('\n', " \n") + "\n\n")), extract(&lock));
}

#[test]
fn rejects_lock_file_above_edge_limit() {
    let versions = (0..300).map(|version| format!("    a ({version})\n"));
    let dependents = (0..4000).map(|index| format!("    p{index} (1)\n      a\n"));
    let lock = format!("GEM\n  specs:\n{}DEPENDENCIES\n", versions.chain(dependents).collect::<String>());
    run_with_stdin(lock, ["extract", "-"]).assert_error(&["dependency edges exceeds the limit"]);
}

#[test]
fn sbom_in_a_markdown_fence_has_the_same_packages() {
    let sbom = std::fs::read_to_string(crate::support::get_fixture_path("lock-files/spdx.lock")).unwrap();
    let list_packages = |text: &str| {
        let manifest = envdiff::Reader::default().read_from("pasted.txt", text.as_bytes()).unwrap();
        manifest.facts.into_iter().map(|fact| (fact.name, fact.value)).collect::<Vec<_>>()
    };
    assert_eq!(list_packages(&format!("```json\n{sbom}\n```\n")), list_packages(&sbom));
}
