//! `--diffoscope`: real reports on real builds, and unusual, malformed or hostile reports.

use crate::support::{Run, TestDirectory, get_fixture_path, run_envdiff, run_with_stdin};
use serde_json::{Value, json};
use std::io::Write;
use std::path::Path;

/// Runs the logs of a pair in which everything but the toolchain varies against `report`.
fn run_with_logs(report: impl AsRef<[u8]>, format: &str) -> Run {
    let [good, bad] = ["good", "bad"].map(|side| get_fixture_path(&format!("repro/timezone/{side}.log")));
    run_with_stdin(report, [&good, &bad, "--diffoscope", "-", "--format", format])
}

fn read_fixture(path: &str) -> String {
    std::fs::read_to_string(get_fixture_path(&format!("repro/{path}"))).unwrap()
}

/// Formats a report on files whose lines all differ.
fn format_report(files: &[(&str, &str, &str)]) -> String {
    let mut text = String::from("--- 1/a.tar\n+++ 2/a.tar\n");
    for (file, good, bad) in files {
        text += &format!("├── {file}\n│ @@ -1,{} +1,{} @@\n", good.lines().count(), bad.lines().count());
        text.extend(
            good.lines().map(|line| format!("│ -{line}\n")).chain(bad.lines().map(|line| format!("│ +{line}\n"))),
        );
    }
    text
}

fn get_leaks(report: &Value) -> Vec<&str> {
    report["reproduction"]["leaks"].as_array().unwrap().iter().map(|leak| leak["variation"].as_str().unwrap()).collect()
}

test_each_file::test_each_path! { for ["txt"] in "fixtures/repro" as real_builds => check_real_build }

/// Checks the text and JSON reports in the directory of `text_report` against its `case.json`.
fn check_real_build([text_report]: [&Path; 1]) {
    let directory = text_report.parent().unwrap();
    let get_path = |name: &str| directory.join(name).to_str().unwrap().to_owned();
    let get_arguments = |report| [get_path("good.log"), get_path("bad.log"), "--diffoscope".into(), get_path(report)];
    let label: Value = serde_json::from_slice(&std::fs::read(get_path("case.json")).unwrap()).unwrap();
    let causes = label["cause"].as_array().unwrap();
    let [report, from_json] =
        ["diffoscope.txt", "diffoscope.json"].map(|name| crate::support::run_json(get_arguments(name)));
    assert_eq!(report, from_json);
    let is_cause = |suspect: &Value| {
        causes.iter().any(|cause| {
            let name = regex::Regex::new(cause["name"].as_str().unwrap()).unwrap();
            cause["kind"] == suspect["kind"] && name.is_match(suspect["name"].as_str().unwrap())
        })
    };
    let suspects = report["suspects"].as_array().unwrap();
    assert!(causes.is_empty() || is_cause(&suspects[0]), "{suspects:#?}");
    assert!(suspects.iter().all(|suspect| is_cause(suspect) || suspect["confidence"] == "low"), "{suspects:#?}");
    // These reports contain no value of either build.
    let is_unexplained = ["build_path-stripped", "jobs-race", "random"].iter().any(|case| directory.ends_with(case));
    assert_eq!(report["reproduction"]["unexplained_count"], u64::from(is_unexplained));
    assert!(!report["notes"].to_string().contains("diffoscope"));
    assert!(run_envdiff(get_arguments("diffoscope.txt")).stdout.lines().count() <= 50);
}

#[test]
fn every_leak_and_unexplained_file_is_listed() {
    let text = format_report(&[
        ("etc/a.conf", "by builder1 on node-amber", "by builder2 on node-cobalt"),
        ("etc/b.conf", "seed 81733", "seed 10294"),
        ("etc/c.conf", "/home/first-build/.cache", "/home/second-build/.cache"),
        ("etc/d.conf", "owner builder1", "owner builder2"),
    ]);
    let result = run_with_logs(&text, "json").parse_json();
    assert_eq!(get_leaks(&result), ["user", "hostname", "home"]);
    let user = &result["reproduction"]["leaks"][0];
    assert_eq!(user["files"], json!(["etc/a.conf", "etc/d.conf"]));
    assert_eq!(user["link"], "https://reproducible-builds.org/docs/archives/");
    let unexplained = json!([{"file": "etc/b.conf", "view": null, "good": "seed 81733", "bad": "seed 10294"}]);
    assert_eq!(result["reproduction"]["unexplained"], unexplained);
    for format in ["text", "markdown", "html"] {
        let output = run_with_logs(&text, format).stdout;
        assert!(["etc/c.conf", "etc/b.conf"].iter().all(|part| output.contains(part)), "{output}");
    }
    assert!(run_with_logs(&text, "text").stdout.lines().count() <= 50);
}

/// Checks that the lines leak `expected`, whichever artifact diffoscope was given first, or else stay unexplained.
fn check_lines(good: &str, bad: &str, expected: &[&str]) {
    for (first, second) in [(good, bad), (bad, good)] {
        let result = run_with_logs(format_report(&[("etc/a", first, second)]), "json").parse_json();
        assert_eq!(get_leaks(&result), expected);
        assert_eq!(result["reproduction"]["unexplained_count"], u64::from(expected.is_empty()));
    }
}

crate::repro::define_cases! { with_logs => check_lines;
    rfc_2822_offsets: "Fri, 15 Mar 2024 00:00:00 -1200", "Sat, 16 Mar 2024 02:00:00 +1400", &["timezone"];
    date_in_version: "version 1.0.20240315", "version 1.0.20240316", &["timezone"];
    date_command: "Fri Mar 15 00:00:00 -12 2024", "Sat Mar 16 02:00:00 +14 2024", &["timezone"];
    upper_case_hostname: "HOST NODE-AMBER", "HOST NODE-COBALT", &["hostname"];
    path_as_symbol: "_build_1st_tides_1_0_logo", "_build_2nd_tides_1_0_logo", &["build_path"];
    time_of_day: "at 00:00:00", "at 02:00:00", &["timezone"];
    day_first_date: "on 03/02/2024", "on 04/02/2024", &["timezone"];
    local_build_time: "built 2027-01-02 13:41:00", "built 2028-02-05 22:04:00", &["date", "timezone"];
    local_file_time: "file 2025-01-02 13:41:00", "file 2025-01-03 15:41:07", &["date", "timezone"];
    octal_mode: "mode 0644", "mode 0664", &["umask"];
    job_count: "make -j2", "make -j5", &["jobs"];
    shell_path: "SHELL = /bin/bash", "SHELL = /bin/sh", &["shell"];
    quotes: "cannot open 'x'", "cannot open ‘x’", &["locale"];
    decimal_separator: "pi 3.14", "pi 3,14", &["locale"];
    collation: "Ant Cat bee dog", "Ant bee Cat dog", &["locale"];
    user_id: "uid=1111", "uid=2222", &["user"];
    triplet: "triplet x86_64-linux", "triplet i386-linux", &["arch"];
    path_prefix: "dir /build/1st/out", "dir /build/2nd/out", &["build_path"];
    translated_month: "March 15, 2024", "mars 16, 2024", &["timezone", "locale"];
    other_time_shift: "2024-03-15 00:00", "2024-03-16 03:00", &[];
    executable_bit: "-rw-r--r--", "-rwxr-xr-x", &[];
    other_version: "version 1.2", "version 1.5", &[];
    name_within_word: "rebuilder1", "rebuilder2", &[];
    both_names_on_each_side: "builder1 builder2 a1", "builder1 builder2 b7", &[];
    digits_within_hash: "id 7e2c41", "id 7e5c41", &[];
    other_words: "first choice", "other option", &[];
    whitespace: "a b", "a  b", &[];
    suffix_like_offset: "gcc-12", "c++14", &[];
    other_year: "Copyright 2021", "Copyright 2022", &[];
    temporary_directory: "/tmp/tmpab12/a.c", "/tmp/tmpcd34/a.c", &[];
}

fn check_report_alone(good: &str, bad: &str, expected: &[&str]) {
    let report = format_report(&[("etc/a", good, bad)]);
    assert_eq!(get_leaks(&run_with_stdin(report, ["--diffoscope", "-", "--format", "json"]).parse_json()), expected);
}

crate::repro::define_cases! { without_logs => check_report_alone;
    account: "made by ann@amber", "made by bob@node-2", &["user", "hostname"];
    e_mail_address: "ann@one.example.org", "bob@two.example.org", &[];
    object_hash: "list@1b6d3586", "map@4554617c", &[];
    symbol: "call puts@plt", "call exit@plt", &[];
    translated_month: "January 05, 2027", "février 09, 2028", &["date", "locale"];
}

#[test]
fn verbose_zip_listing_shows_order_and_modes() {
    let format_entries = |names: [&str; 3], mode: &str| {
        names.map(|name| format!("------------\n\n  {name}\n  Unix file attributes (octal):   {mode}\n")).concat()
    };
    let (good, bad) = (format_entries(["b", "c", "a"], "-rw-r--r--"), format_entries(["a", "c", "b"], "-rw-rw-r--"));
    let result = run_with_logs(format_report(&[("zipinfo -v {}", &good, &bad)]), "json").parse_json();
    assert_eq!(get_leaks(&result), ["umask", "link_order"]);
}

#[test]
fn build_record_among_the_artifacts_is_not_a_leak() {
    let text = format_report(&[
        ("a_1_amd64.buildinfo", "Build-Path: /build/1st/tides-1.0", "Build-Path: /build/2nd/tides-1.0"),
        ("etc/a", "builder1", "builder2"),
    ]);
    assert_eq!(get_leaks(&run_with_logs(text, "json").parse_json()), ["user"]);
}

#[test]
fn compressed_coloured_or_reformatted_report_gives_the_same_result() {
    let (text, compact) = (read_fixture("timezone/diffoscope.txt"), read_fixture("timezone/diffoscope.json"));
    let mut compressed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    compressed.write_all(text.as_bytes()).unwrap();
    let expected = run_with_logs(&text, "json").parse_json();
    for variant in [
        compressed.finish().unwrap(),
        text.replace('\n', "\r\n").into(),
        text.trim_end().into(),
        text.replace("-.TH", "\x1b[31m-.TH").replace("1.0\"\n", "1.0\"\x1b[0m\n").into(),
        compact.replace(", \"", ",\n  \"").into(),
    ] {
        assert_eq!(run_with_logs(variant, "json").parse_json(), expected);
    }
}

#[test]
fn truncated_report_is_read_to_its_end() {
    for variant in ["txt", "json"] {
        let text = read_fixture(&format!("user/diffoscope.{variant}"));
        let result = run_with_logs(&text[..text.find(".shstrtab").unwrap()], "json").parse_json();
        assert_eq!(get_leaks(&result), ["user"]);
        assert!(result["notes"].to_string().contains("truncated"), "{variant}");
    }
}

#[test]
fn truncated_line_is_not_evidence() {
    let text = "--- 1/a\n+++ 2/a\n@@ -1,2 +1,2 @@\n-job 2\n+job 5";
    assert_eq!(get_leaks(&run_with_logs(text, "json").parse_json()), [""; 0]);
    assert_eq!(get_leaks(&run_with_logs(text.replace(",2", ""), "json").parse_json()), ["jobs"]);
}

#[test]
fn short_values_in_a_long_text_need_the_same_context() {
    let text = |value: &str, lines| format!("{}{value}\n", "some other string\n".repeat(lines));
    let result =
        |good, bad| run_with_logs(format_report(&[("bin/a", &text(good, 70), &text(bad, 71))]), "json").parse_json();
    assert_eq!(get_leaks(&result("gcc -12", "ptr +14")), [""; 0]);
    assert_eq!(result("zone -12", "zone +14")["reproduction"]["leaks"][0]["bad"], "zone +14");
}

#[test]
fn invalid_report_exits_with_error() {
    let directory = TestDirectory::new();
    let logs = ["good", "bad"].map(|side| get_fixture_path(&format!("repro/timezone/{side}.log")));
    let run_with_report =
        |name: &str, text: &str| run_envdiff([&logs[0], &logs[1], "--diffoscope", &directory.write(name, text)]);
    run_with_report("build.log", &read_fixture("timezone/bad.log"))
        .assert_error(&["build.log", "not a diffoscope report"]);
    run_with_report("other.json", r#"{"name": "x"}"#).assert_error(&["other.json", "not a diffoscope report"]);
    run_with_report("deep.json", &r#"{"source1": "a", "source2": "a", "details": ["#.repeat(100_000))
        .assert_error(&["deep.json", "nesting depth"]);
    run_with_report("sorted.json", r#"{"details": [{"source1": "a", "source2": "a"}]}"#)
        .assert_error(&["sorted.json", "order"]);
    run_envdiff([&logs[0], &logs[1], "--diffoscope", "missing.txt"]).assert_error(&["missing.txt"]);
    run_envdiff(["-", &logs[1], "--diffoscope", "-"]).assert_error(&["standard input"]);
}

#[test]
fn leak_after_an_oversized_hunk_is_found() {
    let (good, bad) = ("x".repeat(100_000) + "\n", "y".repeat(100_000) + "\n");
    let result = run_with_logs(
        format_report(&[("big", &good.repeat(40), &bad.repeat(40)), ("etc/a", "builder1", "builder2")]),
        "json",
    )
    .parse_json();
    assert_eq!(get_leaks(&result), ["user"]);
    assert!(result["notes"].to_string().contains("80 lines"));
}

#[test]
fn no_secret_or_control_sequence_is_quoted_from_an_artifact() {
    let text = format_report(&[
        ("etc/a", "db_password: hunter2 builder1", "db_password: hunter3 builder2"),
        ("etc/b", "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC", "MIIEvgIBADANBgkqhkiG9w0BAQEFAASD"),
        ("etc/c", "https://bot:swordfish@example.org/1", "https://bot:swordfish@example.org/7"),
        ("etc/<script>\u{7}\u{202e}", "<script>\u{7} 1", "<script>\u{202e} 7"),
    ]);
    for format in ["text", "json", "markdown", "html"] {
        let output = run_with_logs(&text, format).assert_status(1).stdout;
        assert!(output.contains("etc/a"));
        for hidden in ["hunter", "MIIE", "swordfish", "\u{7}", "\u{202e}"] {
            assert!(!output.contains(hidden), "{format}: {hidden}");
        }
    }
    assert!(!run_with_logs(&text, "html").stdout.contains("etc/<script>"));
}

#[test]
fn secret_that_leaked_into_an_artifact_is_not_quoted() {
    let directory = TestDirectory::new();
    let write_log = |name, word| directory.write(name, format!("PATH=/bin\nHOME=/h\nUSER=u\nDEPLOY_TOKEN={word}\n"));
    let report = directory.write("report", format_report(&[("etc/a", "uses plainword", "uses otherword")]));
    let output = run_envdiff([
        write_log("good", "plainword"),
        write_log("bad", "otherword"),
        "--diffoscope".into(),
        report,
        "--all".into(),
    ])
    .stdout;
    assert!(output.contains("etc/a") && !output.contains("plainword") && !output.contains("otherword"), "{output}");
}

fn run_report_only(report: impl AsRef<[u8]>) -> Value {
    run_with_stdin(report, ["--diffoscope", "-", "--format", "json"]).parse_json()
}

fn check_report_only(file: &str, good: &str, bad: &str, expected: &[&str]) {
    let result = run_report_only(format_report(&[(file, good, bad)]));
    assert_eq!(get_leaks(&result), expected, "{result:#}");
    assert_eq!(result["reproduction"]["unexplained_count"], u64::from(expected.is_empty()), "{result:#}");
    assert!(!result["suspects"].to_string().contains("locale") || expected.contains(&"locale"));
}

crate::repro::define_cases! { report_only => check_report_only;
    common_path_tail: "a.conf", "dir=/home/ci/work/app/target/classes", "dir=/Users/me/app/target/classes", &["build_path"];
    home_directory: "a.conf", "cache /home/ci/.m2/repository", "cache /root/.m2/repository", &["home"];
    renamed_cache: "a.conf", "at /home/ci/.m2/repo/a.jar", "at /var/maven/.m2/repo-2/a.jar", &["home"];
    wrapped_manifest_header: "META-INF/MANIFEST.MF", "Source: /home/ci/app/tar\n get/classes", "Source: /var/build/app/t\n arget/classes", &["build_path"];
    system_path: "a.conf", "java /usr/lib/jvm/a/bin/java", "java /usr/lib/jvm/b/bin/java", &[];
    url_path: "a.conf", "get /api/v1/users", "get /api/v2/users", &[];
    jdk_version: "META-INF/MANIFEST.MF", "Created-By: 11.0.2 (One, Inc.)", "Created-By: 17.0.9 (Other)", &["toolchain"];
    compiler_version: "a", "GCC: (Debian 12.2.0-14) 12.2.0", "GCC: (Debian 14.2.0-19) 14.2.0", &["toolchain"];
    user_field: "META-INF/MANIFEST.MF", "Built-By: root", "Built-By: builder", &["user"];
    uuid_field: "a.conf", "uuid=7e2c41", "uuid=7e5c99", &[];
    build_time: "a.h", "built Jan  5 2027", "built Feb  9 2028", &["date"];
    build_time_with_zones: "a.conf", "# Thu Dec 09 21:59:40 CET 2021", "# Sat Mar 12 16:35:38 UTC 2022", &["date", "timezone"];
    one_instant_with_zones: "a.conf", "# Thu Dec 09 21:59:40 CET 2021", "# Thu Dec 09 20:59:40 UTC 2021", &["timezone"];
    java_zone_name: "a.conf", "#Thu Dec 09 20:59:40 UTC 2021", "#Fri Dec 10 05:59:40 GMT+09:00 2021", &["timezone"];
    wheel_generator: "a.dist-info/WHEEL", "Generator: flit 3.9.0", "Generator: flit 3.12.0", &["toolchain"];
    recorded_flags: "a", "GNU C17 12.2.0 -g -O1", "GNU C17 12.2.0 -g -O2", &["flags"];
    bytecode_magic: "Python bytecode", "magic:    0x610d0d0a", "magic:    0xa70d0d0a", &["toolchain"];
    bytecode_source_hash: "Python bytecode", "moddate:  0x00f15365 (Tue Nov 14 22:13:20 2023 UTC)\nfiles sz: 3921", "moddate:  0x0078e768 (Thu Oct  9 08:53:20 2025 UTC)\nfiles sz: 170706", &[];
    one_collated_block: "a.txt", "Makefile\nNEWS\nREADME\nlib.c", "lib.c\nMakefile\nNEWS\nREADME", &["locale"];
    hash_code: "a.java", "case 1674664292:", "case 1636916590:", &[];
    boolean: "a.json", r#""dirty": "true""#, r#""dirty": "false""#, &[];
    reordered_words: "a.conf", "exports=one,two,three", "exports=three,one,two", &[];
    member_modes: "file list", "-rw-r--r--   0 0 0 5 2024-03-15 12:00:00.000000 a", "-rw-rw-r--   0 0 0 5 2024-03-15 12:00:00.000000 a", &["umask"];
    executable_member: "zipinfo {}", "-rw-r--r--  2.0 unx 5 b- defN 24-Mar-15 12:00 a", "-rwxr-xr-x  2.0 unx 5 b- defN 24-Mar-15 12:00 a", &[];
    missing_member: "zipinfo {}", "-rw-r--r--  2.0 unx 5 b- defN 24-Mar-15 12:00 a", "", &[];
}

#[test]
fn reordered_members_are_compared_by_name() {
    let format_list = |mode: &str, time: &str, names: [&str; 4]| {
        names.map(|name| format!("{mode}  3.0 unx 5 t- defN {time} {name}")).join("\n")
    };
    let good = format_list("-rw-r--r--", "24-Mar-15 00:00", ["Beta", "Gamma", "alpha", "delta"]);
    let bad = format_list("-rw-rw-r--", "24-Mar-16 02:00", ["alpha", "Beta", "delta", "Gamma"]);
    assert_eq!(
        get_leaks(&run_report_only(format_report(&[("zipinfo {}", &good, &bad)]))),
        ["timezone", "locale", "umask"]
    );
}

#[test]
fn size_difference_equal_to_the_path_length_difference_is_the_build_path() {
    let directory = TestDirectory::new();
    let write_log = |name: &str| directory.write(name, format!("make[1]: Entering directory '/build/{name}'\n"));
    let format_row = |size| format!("-rw-r--r--   0 0 0 {size} 2024-03-15 12:00:00.000000 lib/a.bin");
    let get_leaks_for = |bad_size| {
        let report = format_report(&[("file list", &format_row(100), &format_row(bad_size))])
            + "├── lib/a.bin\n│┄ Files differ\n";
        let result = crate::support::run_json([
            write_log("a"),
            write_log("abcdef"),
            "--diffoscope".into(),
            directory.write("report", report),
        ]);
        get_leaks(&result).join(" ")
    };
    assert_eq!([get_leaks_for(105), get_leaks_for(106)], ["build_path", ""]);
}

#[test]
fn excerpt_without_the_root_heading_is_read() {
    assert_eq!(
        get_leaks(&run_report_only("# a comment\n├── a.conf\n│ @@ -1 +1 @@\n│ -user.name=a\n│ +user.name=b\n")),
        ["user"]
    );
    let nested = "│ │ ├── a.conf\n│ │ │ @@ -1 +1 @@\n│ │ │ -user.name=a\n│ │ │ +user.name=b\n";
    assert_eq!(run_report_only(nested)["reproduction"]["leaks"][0]["files"], json!(["a.conf"]));
    run_with_stdin(".\n├── src\n│   └── a.c\n", ["--diffoscope", "-"]).assert_error(&["not a diffoscope report"]);
}

#[test]
fn json_report_without_differences_is_reproduced() {
    let report = r#"{"diffoscope-json-version": 1, "source1": "a.tar", "source2": "a.tar", "unified_diff": null}"#;
    let result = run_with_stdin(report, ["--diffoscope", "-", "--format", "json"]).assert_status(0).parse_json();
    assert_eq!([&result["reproduction"]["differs"], &result["suspects"]], [&json!(false), &json!([])]);
}

#[test]
fn empty_report_is_not_evidence_of_identical_artifacts() {
    let expected = ["the diffoscope report is empty", "hint:", "--output-empty"];
    run_with_stdin("", ["--diffoscope", "-"]).assert_error(&expected);

    let directory = TestDirectory::new();
    let log = directory.write("build.log", "gcc -O2 -c a.c\n");
    let arguments = [&log, &log, "--diffoscope", "-"];
    let result = run_with_stdin("", [&arguments[..], &["--format", "json"]].concat()).parse_json();
    assert_eq!(result["reproduction"]["differs"], Value::Null);
    assert!(result["notes"].to_string().contains(expected[0]), "{result:#}");
    run_with_stdin("", [&arguments[..], &["--fail-on", "artifact"]].concat()).assert_error(&expected);
}
