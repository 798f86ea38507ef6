//! `envdiff triage`

use crate::support::{TestDirectory, get_pair_paths};
use serde_json::{Value, json};

/// Formats an sbuild log in which the `upgraded` packages have a newer version.
fn format_log(package: &str, upgraded: &[&str], error: Option<&str>) -> String {
    let installed = ["libalpha-dev", "libbeta-dev", "tzdata"]
        .iter()
        .enumerate()
        .map(|(index, name)| format!("{name}_{}.{index}-1", if upgraded.contains(name) { 2 } else { 1 }));
    let end = error.map_or("Status: successful".into(), |error| format!("{error}\nStatus: attempted"));
    let installed = installed.collect::<Vec<_>>().join(" ");
    format!("Package: {package}\nSource Version: 1.0-1\nPackage versions: {installed}\n\n{end}\n")
}

fn write_rebuild(builds: &[(&str, &[&str], Option<&str>)]) -> TestDirectory {
    let directory = TestDirectory::new();
    for (package, upgraded, error) in builds {
        directory.write(&format!("good/{package}.log"), format_log(package, &[], None));
        directory.write(&format!("bad/{package}.log"), format_log(package, upgraded, *error));
    }
    directory
}

fn run_triage(directory: &TestDirectory) -> Value {
    directory.run_envdiff(["triage", "good", "bad", "--format", "json"]).parse_json()
}

#[test]
fn real_failures_are_grouped_by_cause_largest_first() {
    let directory = TestDirectory::new();
    for (name, fixture) in
        [("a", "pbuilder-sealbox"), ("b", "sbuild-relayctl"), ("c", "sbuild-relayctl"), ("d", "pip-report")]
    {
        for (side, log) in ["good", "bad"].into_iter().zip(get_pair_paths(fixture)) {
            directory.write(&format!("{side}/{name}.log"), std::fs::read(log).unwrap());
        }
    }
    let report = run_triage(&directory);
    assert_eq!([&report["pairs"], &report["passing"], &report["unexplained"]], [&json!(4), &json!(1), &json!([])]);
    assert_eq!(report["causes"][0]["builds"], json!(["b.log", "c.log"]));
    assert_eq!(report["causes"][1]["builds"], json!(["a.log"]));
    let text = directory.run_envdiff(["triage", "good", "bad"]).assert_status(1).stdout;
    assert!(text.contains("libgpiod-dev 1.6.3-1+b3 -> 2.2.1-2+deb13u1\n  2 builds, 1 kind of error"), "{text}");
}

#[test]
fn passing_builds_identify_the_cause() {
    let (all, some) = (&["libalpha-dev", "libbeta-dev", "tzdata"][..], &["libalpha-dev", "tzdata"][..]);
    let failing =
        [("one", all, Some("x.c:1:1: error: no 'f' here")), ("two", all, Some("y.c:2:1: error: no 'g' here"))];
    assert_eq!(run_triage(&write_rebuild(&failing))["unexplained"], json!(["one.log", "two.log"]));
    let others = [
        ("three", some, None),
        ("four", some, None),
        ("five", some, None),
        ("six", all, Some("cc: No space left on device")),
    ];
    let report = run_triage(&write_rebuild(&[&failing[..], &others].concat()));
    assert_eq!(report["causes"][0]["name"], "libbeta-dev");
    assert_eq!(report["causes"][0]["builds"], json!(["one.log", "two.log"]));
    assert_eq!(report["unexplained"], json!(["six.log"]));
}

#[test]
fn change_correlated_with_the_cause_is_not_blamed() {
    let both = &["libalpha-dev", "libbeta-dev"][..];
    let failing = ["one", "two", "three"].map(|name| (name, both, Some("x.c:1:1: error: 'alpha_open' undeclared")));
    let passing = [("four", &both[..1], None), ("five", &[][..], None), ("six", &[][..], None)];
    let report = run_triage(&write_rebuild(&[failing, passing].concat()));
    assert_eq!(
        [&report["causes"][0]["name"], &report["causes"][0]["still_passing"]],
        [&json!("libalpha-dev"), &json!(1)]
    );
}

#[test]
fn logs_are_paired_by_package_regardless_of_file_name() {
    let directory = TestDirectory::new();
    let error = Some("x.c:1:1: error: no");
    directory.write("good/1.log", format_log("one", &[], None));
    directory.write("good/2.log", format_log("two", &[], error));
    directory.write("good/pool/three_1.0-1.build", format_log("three", &[], None));
    directory.write("bad/1.log", format_log("two", &[], error));
    directory.write("bad/77/build.log", format_log("one", &[], error));
    directory.write("bad/three_1.0-2.build", format_log("three", &[], None));
    let report = run_triage(&directory);
    assert_eq!([&report["already_failing"], &report["unexplained"]], [&json!(["1.log"]), &json!(["77"])]);
    assert_eq!([&report["passing"], &report["unpaired"]], [&json!(1), &json!([])]);
}

#[test]
fn unreadable_and_unpaired_logs_are_listed() {
    let directory = write_rebuild(&[("one", &[], None), ("two", &[], None)]);
    directory.write("bad/two.log", [0; 100]);
    directory.write("bad/new.log", format_log("new", &[], None));
    let report = run_triage(&directory);
    let logs =
        |list: &str| report[list].as_array().unwrap().iter().map(|skipped| skipped["log"].clone()).collect::<Value>();
    assert_eq!(
        [logs("unreadable"), logs("unpaired")],
        [json!(["bad/two.log"]), json!(["bad/new.log", "good/two.log"])]
    );
    let text = directory.run_envdiff(["triage", "good", "bad"]).assert_status(0).stdout;
    assert!(text.contains("bad/two.log: the input is binary data"), "{text}");
    directory.run_envdiff(["triage", "good", "missing"]).assert_error(&["missing"]);
}

#[test]
fn build_without_final_status_never_counts_as_passing() {
    let directory = TestDirectory::new();
    for side in ["good", "bad"] {
        directory.write(&format!("{side}/one.log"), format_log("one", &[], None).replace("Status: successful", ""));
    }
    let report = run_triage(&directory);
    assert_eq!([&report["passing"], &report["unfinished"]], [&json!(0), &json!(["one.log"])]);
}
