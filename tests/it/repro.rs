//! Two builds that pass: variations, checksums, hazards, build records and reprotest's output.

mod vary;

use crate::support::{TestDirectory, get_fixture_path, run_envdiff, run_json, run_with_stdin};
use serde_json::{Value, json};

/// Defines `mod $module`, with one test for each row that calls `$check` with the row's arguments.
macro_rules! define_cases {
    ($module:ident => $check:ident; $($name:ident: $($argument:expr),+;)+) => {
        mod $module {
            $(#[test]
            fn $name() {
                super::$check($($argument),+);
            })+
        }
    };
}
pub(crate) use define_cases;

fn get_logs(case: &str) -> [String; 2] {
    ["good", "bad"].map(|side| get_fixture_path(&format!("repro/{case}/{side}.log")))
}

fn compare_texts(good: &str, bad: &str) -> Value {
    let directory = TestDirectory::new();
    run_json([directory.write("good.log", good), directory.write("bad.log", bad)])
}

/// Returns the state of a variation, and its two values.
fn get_setting(report: &Value, name: &str) -> Value {
    let mut all = report["reproduction"]["variations"].as_array().unwrap().iter();
    let actual = all.find(|setting| setting["variation"] == name).unwrap();
    json!([actual["state"], actual["good"], actual["bad"]])
}

fn format_checksum(digit: char) -> String {
    format!("Package: a\nSource Version: 1\n{}  a_1_all.deb\n", digit.to_string().repeat(64))
}

#[test]
fn variations_have_normalized_values() {
    let report = run_json(get_logs("link_order"));
    for (name, expected) in [
        ("timezone", json!(["varied", "UTC-12", "UTC+14"])),
        ("date", json!(["varied", "2027-01-03 01:41:58 UTC", "2028-02-05 08:04:58 UTC"])),
        ("merged_usr", json!(["varied", "yes", "no"])),
        ("link_order", json!(["varied", "widen.o stretch.o scale.o", "scale.o stretch.o widen.o"])),
        ("source_date_epoch", json!(["same", "1710504000", "1710504000"])),
        ("toolchain", json!(["same", null, null])),
        ("cpu", json!(["not-shown", null, null])),
    ] {
        assert_eq!(get_setting(&report, name), expected, "{name}");
    }
}

#[test]
fn two_representations_of_one_setting_are_the_same() {
    let format_log = |zone, lang| format!("PATH=/bin\nTZ={zone}\nLANG={lang}\nLC_ALL=C.UTF-8\n");
    let report = compare_texts(
        &format_log("/usr/share/zoneinfo/Etc/GMT-14", "de_DE"),
        &format_log("Pacific/Kiritimati", "fr_FR"),
    );
    assert_eq!(get_setting(&report, "timezone"), json!(["same", "UTC+14", "UTC+14"]));
    assert_eq!(get_setting(&report, "locale"), json!(["same", "C.UTF-8", "C.UTF-8"]));
}

#[test]
fn hook_environment_is_ignored() {
    let format_log = |home| {
        format!(
            "HOME=/root\nPATH=/bin\nPBUILDER_OPERATION=build\nUSER=root\n\
             I: Running cd /build/a-1/ && env HOME=\"{home}\" dpkg-buildpackage -b\n"
        )
    };
    let report = compare_texts(&format_log("/first"), &format_log("/second"));
    assert_eq!(get_setting(&report, "home"), json!(["varied", "/first", "/second"]));
    assert_eq!(get_setting(&report, "user"), json!(["not-shown", null, null]));
}

#[test]
fn failed_build_has_no_reproduction() {
    let [good, bad] = crate::support::get_pair_paths("pip-sitegen");
    let report = run_json([good, bad, "--diffoscope".into(), get_fixture_path("repro/user/diffoscope.txt")]);
    assert_eq!(report["reproduction"], Value::Null);
    assert!(report["notes"].to_string().contains("report was not used"));
}

#[test]
fn checksums_show_which_artifacts_match() {
    let report = run_json(get_logs("timezone"));
    let artifacts = report["reproduction"]["artifacts"].as_array().unwrap().iter();
    let actual: Vec<Value> = artifacts.map(|artifact| json!([artifact["name"], artifact["matches"]])).collect();
    assert_eq!(actual, [json!(["tides_1.0_amd64.deb", false]), json!(["tides-dbgsym_1.0_amd64.deb", true])]);
    let fixed = run_json(get_logs("timezone-fixed"));
    assert_eq!((&fixed["reproduction"]["differs"], &fixed["suspects"]), (&json!(false), &json!([])));
}

#[test]
fn checksum_of_a_download_clears_no_suspect() {
    let format_log = |level| format!("{}  zlib-1.3.tar.gz\ngcc -O{level} -c a.c\n", "a".repeat(64));
    let report = compare_texts(&format_log(1), &format_log(2));
    assert_eq!(report["suspects"][0]["name"], "-O");
    assert_eq!(report["reproduction"]["differs"], Value::Null);
}

#[test]
fn circumstances_become_suspects_only_if_the_artifacts_differ() {
    let format_log = |directory, digit| {
        format!("make[1]: Entering directory '/b/{directory}'\ngcc -g -c a.c\n{}", format_checksum(digit))
    };
    let directory = TestDirectory::new();
    let [good, bad] = [directory.write("good", format_log("one", 'a')), directory.write("bad", format_log("two", 'b'))];
    let report = run_envdiff([&good, &bad, "--format", "json"]).assert_status(0).parse_json();
    let [first, second] =
        [0, 1].map(|rank| json!([report["suspects"][rank]["name"], report["suspects"][rank]["confidence"]]));
    assert_eq!([first, second], [json!(["build_path", "medium"]), json!(["date", "low"])]);
    assert_eq!(report["suspects"][0]["reasons"][0]["lines"][0]["line"], 2);
    run_envdiff([&good, &bad, "--fail-on", "artifact"]).assert_status(1);
    assert_eq!(compare_texts(&format_log("one", 'a'), &format_log("two", 'a'))["suspects"], json!([]));
}

#[test]
fn link_input_order_is_a_suspect_but_command_order_is_not() {
    let format_log = |first, second, digit| format!("cc -o {first}\ncc -o {second}\n{}", format_checksum(digit));
    let good = format_log("x a.o b.o", "y c.o d.o", 'a');
    assert_eq!(compare_texts(&good, &format_log("x b.o a.o", "y c.o d.o", 'b'))["suspects"][0]["name"], "link_order");
    assert_eq!(get_setting(&compare_texts(&good, &format_log("y c.o d.o", "x a.o b.o", 'b')), "link_order")[0], "same");
}

#[test]
fn extract_shows_hazards_and_a_saved_manifest_keeps_them() {
    let log = "Cloning into 'before'...\n==> Starting build()...\nmake[1]: Entering directory '/build/a'\n\
               gcc -g -march=native -ffile-prefix-map=/elsewhere=. -c a.c\n\
               a.c:1:9: warning: macro \"__TIME__\" might prevent reproducible builds [-Wdate-time]\n\
               Downloading https://bot:hunter2hunter2@example.org/a.zip\n\
               ==> WARNING: Package contains reference to $srcdir\n";
    let saved = run_with_stdin(log, ["extract", "-"]).assert_status(0).stdout;
    assert!(!saved.contains("hunter2"), "{saved}");
    let manifest = run_with_stdin(saved, ["extract", "-", "--format", "json"]).parse_json();
    let actual: Vec<Value> =
        manifest["hazards"].as_array().unwrap().iter().map(|hazard| json!([hazard["kind"], hazard["line"]])).collect();
    let expected =
        json!([["date-macro", 5], ["download", 6], ["source-directory", 7], ["unmapped-path", 4], ["native-cpu", 4]]);
    assert_eq!(json!(actual), expected);
    assert_eq!(run_json(["extract", &get_logs("timezone")[0]])["hazards"], json!([]));
}

#[test]
fn rebuild_is_checked_against_its_record() {
    let record = "Source: a\nVersion: 1\nBuild-Architecture: amd64\nInstalled-Build-Depends:\n m4 (= 1.4-1),\n \
                  make (= 4.3-1),\n zlib1g (= 1:1.2-1)\nEnvironment:\n LANG=\"C\"\n TZ=\"UTC\"\n";
    let log = "Host Architecture: amd64\nPackage versions: m4_1.4-1 make_4.4-1 new_1\n\n+ export LANG=de_DE\nStatus: successful\n";
    let entry = |kind, name, recorded, actual: Option<&str>| json!({"kind": kind, "name": name, "recorded": recorded, "found": actual});
    let mut expected = json!({
        "record": "good",
        "matched": 2,
        "mismatched": [
            entry("env", "LANG", "C", Some("de_DE")),
            entry("package", "make", "4.3-1", Some("4.4-1")),
            entry("package", "zlib1g", "1:1.2-1", None),
        ],
        "not_shown": [entry("env", "TZ", "UTC", None)],
    });
    assert_eq!(compare_texts(record, log)["reproduction"]["rebuild"], expected);
    expected["record"] = json!("bad");
    assert_eq!(compare_texts(log, record)["reproduction"]["rebuild"], expected);
    assert!(!compare_texts(record, log)["suspects"].to_string().contains("\"new\""));
    let with_environment_dump = format!("A_1=1\nA_2=2\nA_3=3\nPATH=/bin\n{log}");
    assert_eq!(
        compare_texts(record, &with_environment_dump)["reproduction"]["rebuild"]["mismatched"][1],
        entry("env", "TZ", "UTC", None)
    );
    assert_eq!(compare_texts(log, log)["reproduction"]["rebuild"], Value::Null);
}

fn check_reprotest_log(name: &str, cause: &str, confidence: &str) {
    let report = run_json([get_fixture_path(&format!("reprotest/{name}.log"))]);
    let first = &report["suspects"][0];
    assert_eq!(json!([first["name"], first["confidence"]]), json!([cause, confidence]));
    assert_eq!(report["reproduction"]["unexplained"], json!([]));
}

define_cases! { reprotest_output => check_reprotest_log;
    timezone: "timezone", "timezone", "medium";
    timezone_verbose: "timezone-v", "timezone", "high";
    timezone_very_verbose: "timezone-vv", "timezone", "high";
    build_path: "build_path", "build_path", "high";
    build_path_verbose: "build_path-v", "build_path", "high";
    locale_very_verbose: "locale-sort-vv", "locale", "high";
}

#[test]
fn successful_reprotest_run_is_reproduced() {
    assert_eq!(run_json([get_fixture_path("reprotest/timezone-fixed.log")])["reproduction"]["differs"], false);
}

#[test]
fn matching_checksums_at_the_end_of_both_logs_mean_reproduced() {
    let format_log = |level| format!("gcc -O{level} -c a.c\n{}  a.o\n", "a".repeat(64));
    let report = compare_texts(&format_log(1), &format_log(2));
    assert_eq!([&report["reproduction"]["differs"], &report["suspects"]], [&json!(false), &json!([])]);
}

fn compare_records(case: &str) -> Value {
    run_json(["good", "bad"].map(|side| get_fixture_path(&format!("records/{case}/{side}.buildinfo"))))
}

#[test]
fn binary_only_rebuild_has_the_same_source_version() {
    assert_eq!(compare_records("buildinfo-binnmu")["source"], json!([]));
}

#[test]
fn new_taints_are_a_change() {
    let change = &compare_records("buildinfo-taint")["changes"][0];
    assert_eq!([&change["good"], &change["bad"]], ["none", "usr-local-has-includes usr-local-has-libraries"]);
}

#[test]
fn jvm_records_show_the_jdk_and_the_differing_output() {
    let format_record = |java: &str, digit: &str| {
        format!(
            "buildinfo.version=1.0-SNAPSHOT\n\nartifact-id=app\nversion=1.2\n\n# environment\njava.version={java}\n\n\
             outputs.0.filename=app-1.2.jar\noutputs.0.length=900\noutputs.0.checksums.sha512={}\n",
            digit.repeat(128)
        )
    };
    let report = compare_texts(&format_record("11.0.2", "a"), &format_record("17.0.9", "b"));
    assert_eq!(
        [&report["suspects"][0]["name"], &report["reproduction"]["artifacts"][0]["name"]],
        ["java", "app-1.2.jar"]
    );
    assert_eq!(
        compare_texts(&format_record("11.0.2", "a"), &format_record("17.0.9", "a"))["reproduction"]["differs"],
        false
    );
}

#[test]
fn date_is_reverted_with_faketime_and_not_with_its_variables() {
    let [good, bad] = get_logs("date");
    let report = run_json([good, bad, "--diffoscope".into(), get_fixture_path("repro/date/diffoscope.txt")]);
    let undo = report["suspects"][0]["undo"].to_string();
    assert!(undo.starts_with("[\"faketime @") && !undo.contains("FAKETIME"), "{undo}");
}

#[test]
fn reprotest_line_numbers_survive_a_pipe_and_timestamps() {
    let log = std::fs::read_to_string(get_fixture_path("reprotest/timezone-v.log")).unwrap();
    let stamped: String = log.lines().map(|line| format!("2025-03-04T05:06:07.1234567Z {line}\n")).collect();
    let report = run_with_stdin(stamped, ["-", "--format", "json"]).parse_json();
    let line = report["suspects"][0]["at"]["bad"]["line"].as_u64().unwrap();
    assert!(log.lines().nth(line as usize - 1).unwrap().ends_with("TZ=GMT-14"));
    assert_eq!(report["reproduction"]["leaks"][0]["files"], json!(["usr/share/tides/tides.1"]));
}

#[test]
fn consecutive_builds_in_one_input_are_split() {
    let [good, bad] = crate::support::get_pair_paths("sbuild-relayctl");
    let [first, second] = [&good, &bad].map(|log| std::fs::read_to_string(log).unwrap());
    let report =
        run_with_stdin([&*first, &second, &first].concat(), ["-", "--format", "json"]).assert_status(1).parse_json();
    assert_eq!(report["suspects"][0]["name"], run_json([&good, &bad])["suspects"][0]["name"]);
    assert!(report["notes"][1].as_str().unwrap().contains("omitted"));
}

#[test]
fn fail_on_chooses_the_exit_status() {
    let [good, bad] = get_logs("timezone-fixed");
    for (which, status) in
        [("env:TZ", 1), ("tool", 0), ("tool,system:u*", 1), ("never", 0), ("cause", 0), ("artifact", 0)]
    {
        run_envdiff([&good, &bad, "--fail-on", which]).assert_status(status);
    }
    let [good, bad] = crate::support::get_pair_paths("pip-sitegen");
    run_envdiff([&good, &bad, "--fail-on", "cause"]).assert_status(1);
    run_envdiff([&good, &bad, "--fail-on", "colour:red"]).assert_error(&["not a kind"]);
}
