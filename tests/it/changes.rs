//! Which differences between two logs are reported as changes.

use crate::support::{TestDirectory, get_fixture_path, run_json};
use envdiff::{Manifest, Reader, Report, compare};
use insta::assert_snapshot;

fn read_log(text: &str) -> Manifest {
    Reader::default().read_from("log", text.as_bytes()).unwrap()
}

/// Formats the changes of `report`, sorted and one per line.
fn format_changes(report: &Report) -> String {
    let mut lines: Vec<String> = report.changes.iter().map(ToString::to_string).collect();
    lines.sort();
    lines.join("\n")
}

/// Compares two logs, and asserts that their saved manifests have the same changes.
#[track_caller]
fn compare_logs(good: &str, bad: &str) -> String {
    let manifests = [good, bad].map(read_log);
    let changes = format_changes(&compare(&manifests[0], &manifests[1]));
    let [good, bad] = manifests.map(|manifest| read_log(&serde_yaml::to_string(&manifest).unwrap()));
    assert_eq!(format_changes(&compare(&good, &bad)), changes);
    changes
}

/// Compares two passing logs that differ only in `good_lines` and `bad_lines`.
#[track_caller]
fn compare_lines(good_lines: &str, bad_lines: &str) -> String {
    let [good, bad] = [good_lines, bad_lines].map(|lines| format!("git version 2.39.2\n{lines}\nFinished: SUCCESS\n"));
    compare_logs(&good, &bad)
}

fn get_fixture_paths(name: &str) -> [String; 2] {
    ["good", "bad"].map(|side| get_fixture_path(&format!("changes/{name}/{side}.log")))
}

#[track_caller]
fn compare_fixture(name: &str) -> String {
    let [good, bad] = get_fixture_paths(name).map(|path| std::fs::read_to_string(path).unwrap());
    compare_logs(&good, &bad)
}

#[test]
fn versions_of_unknown_tools_are_changes() {
    assert_snapshot!(compare_fixture("unknown-tools"), @"
    Newtonsoft.Json 12.0.3 -> 13.0.3
    fmt 9.1.0 -> 10.2.1
    lwt 4.5.0 -> 5.7.0
    symfony/console v6.4.3 -> v7.0.3
    ");
}

#[test]
fn command_arguments_are_changes() {
    assert_snapshot!(compare_fixture("command-arguments"), @"
    --features=a -> --features=a,b
    -DskipTests=true -> -DskipTests=false
    CC gcc -> clang
    CFLAGS -O2 -> -O3
    DISTRO bookworm -> trixie
    ");
}

#[test]
fn version_in_a_changed_list_is_a_change() {
    assert_eq!(
        compare_lines("bundled quill-1.2.3 reed-1.0.0", "bundled ink-0.4.0 quill-2.0.0 reed-1.0.0"),
        "quill 1.2.3 -> 2.0.0"
    );
}

#[test]
fn last_line_without_newline_differs_unless_it_is_a_prefix() {
    let compare_with = |version: &str| {
        compare_logs(
            "git version 2.39.2\nloaded quill 1.2.34\n",
            &format!("git version 2.39.2\nloaded quill {version}"),
        )
    };
    assert_eq!([compare_with("1.2.3"), compare_with("1.3.0")], ["", "quill 1.2.34 -> 1.3.0"]);
}

#[test]
fn other_build_of_the_same_version_is_a_change() {
    assert_eq!(compare_fixture("same-number-other-build").lines().count(), 4);
}

#[test]
fn added_option_is_a_change() {
    assert_eq!(compare_lines("+ quill build", "+ quill build --release"), "--release added");
}

#[test]
fn arguments_of_different_commands_are_not_compared() {
    assert_eq!(compare_lines("+ quill build --mode=fast", "+ vellum check --mode=slow"), "");
}

#[test]
fn measurements_and_identifiers_are_not_changes() {
    let good = "step took 1.25s, avg:0.81, 3.4 MB from 192.0.2.17\n+ quill serve --listen=41873 TRACE=9f3c2a7e51";
    let bad = "step took 2.75s, avg:0.93, 3.9 MB from 192.0.2.84\n+ quill serve --listen=39120 TRACE=04bd6e11c8";
    assert_eq!(compare_lines(good, bad), "");
}

#[test]
fn generic_change_does_not_duplicate_a_rule() {
    let [good, bad] =
        ["3.11.2", "3.12.1"].map(|version| format!("Python {version}\ncopying to /lib/python{version:.4}/a"));
    assert_eq!(compare_lines(&good, &bad), "python 3.11.2 -> 3.12.1");
}

#[test]
fn generic_facts_omit_secrets() {
    let log = "git version 2.39.2\n+ quill push --password swordfish API_TOKEN=hunter22 --url=https://me:opensesame@example.org\n";
    let saved = serde_json::to_string(&read_log(log)).unwrap();
    assert!(!["swordfish", "hunter22", "opensesame"].iter().any(|secret| saved.contains(secret)), "{saved}");
}

#[test]
fn unrecognized_logs_are_compared_generically() {
    let directory = TestDirectory::new();
    directory.write("good.log", "loaded plugin quill 1.2.3\n");
    directory.write("bad.log", "loaded plugin quill 1.3.0\n");
    let report = directory.run_envdiff(["good.log", "bad.log", "--format", "json"]).assert_status(1).parse_json();
    assert_eq!((&report["changes"][0]["name"], &report["changes"][0]["generic"]), (&"quill".into(), &true.into()));
    directory.run_envdiff(["good.log", "good.log"]).assert_error(&["good.log"]);
}

#[test]
fn longer_version_on_the_same_line_is_a_change() {
    assert_snapshot!(compare_fixture("version-prefix"), @"
    cmake 4.0.0-rc1 -> 4.0.0
    go 1.20 -> 1.20.14
    gradle 8.10 -> 8.10.2
    java 21 -> 21.0.5
    make 4.4 -> 4.4.1
    rustc 1.80.0 -> 1.80.0-nightly
    ");
}

#[test]
fn dated_paths_and_settings_are_not_noise() {
    assert_snapshot!(compare_fixture("real-change-as-circumstance"), @"
    BASE_IMAGE docker.io/debian:bookworm-20240110 -> docker.io/debian:bookworm-20250203
    CI_JOB_IMAGE reg/ci:20240115 -> reg/ci:20250302
    CI_PYTHON_VERSION 3.11 -> 3.12
    HOST x86_64-linux-gnu -> aarch64-linux-gnu
    JAVA_HOME /opt/jdk8u292 -> /opt/jdk11u22
    PATH gains /opt/toolchain/20250302/bin; loses /opt/toolchain/20240115/bin
    RUN_SLOW_TESTS 0 -> 1
    ");
}

#[test]
fn numbered_directory_is_not_noise() {
    let changes = compare_lines("export OPENSSL_DIR=/opt/OpenSSL1", "export OPENSSL_DIR=/opt/OpenSSL3");
    assert_eq!(changes, "OPENSSL_DIR /opt/OpenSSL1 -> /opt/OpenSSL3");
}

#[test]
fn removed_identifier_is_a_change_unless_it_identifies_the_run() {
    let changes = compare_lines("A=1\nB=2\nAWS_ACCOUNT_ID=7\nBUILD_ID=7\nC=3\nPATH=/bin", "A=1\nB=2\nC=3\nPATH=/bin");
    assert_eq!(changes, "AWS_ACCOUNT_ID removed (was 7)");
}

#[test]
fn tail_of_a_log_has_no_removals() {
    assert_eq!(compare_fixture("tail-invents-removals"), "");
}

#[test]
fn truncated_last_line_is_not_a_change() {
    assert_eq!(compare_fixture("cut-mid-line"), "");
}

#[test]
fn packages_that_differ_only_in_digits_are_not_renames() {
    let changes = compare_lines("Package versions: libx11-6_1.8.4-2", "Package versions: libx265-199_3.5-2");
    assert_eq!(changes, "libx11-6 removed (was 1.8.4-2)\nlibx265-199 added (3.5-2)");
}

#[test]
fn each_ecosystem_has_its_own_version_order() {
    let report = run_json(get_fixture_paths("order-labels"));
    let steps: Vec<_> = report["changes"].as_array().unwrap().iter().map(|change| &change["step"]).collect();
    assert_eq!(steps, ["upgrade"; 4]);
}

#[test]
fn maven_artifact_without_a_group_matches_one_with_a_group() {
    let create_manifest = |name: &str, version: &str| {
        let packages = format!("packages: [{{name: '{name}', version: '{version}', ecosystem: maven, line: 1}}]");
        format!(
            "manifest_version: 1\nstatus: unknown\nenv: []\ntools: []\nflags: []\nprobes: []\n{packages}\nsystem: []\n"
        )
    };
    let bad = create_manifest("org.y:core", "5.0");
    assert_eq!(compare_logs(&create_manifest("core", "5.0"), &bad), "");
    assert_eq!(compare_logs(&create_manifest("core", "1.1"), &bad), "core 1.1 -> org.y:core 5.0");
    assert_eq!(compare_logs(&create_manifest("org.x:core", "1.1"), &bad), "");
}

#[test]
fn uppercase_checksum_is_an_artifact() {
    let checksum = "A1".repeat(32);
    let log = format!("+ make\n{checksum}  demo.zip\n");
    let manifest = envdiff::Reader::default().read_from("build.log", log.as_bytes()).unwrap();
    assert_eq!(manifest.value(envdiff::Kind::Artifact, "demo.zip"), Some(&*checksum));
}

#[test]
fn traced_export_is_added_if_the_good_log_traces_the_failed_command() {
    let format_log = |middle: &str| format!("+ git --version\ngit version 2.39.2\n{middle}+ make\n");
    let bad = format_log("+ export 'CFLAGS=-O2 -g'\n") + "a.c:3:5: error: expected ';'\nmake: *** [all] Error 1\n";
    assert_eq!(compare_logs(&format_log(""), &bad), "-O2 added\n-g added\nCFLAGS added (-O2 -g)");
    assert_eq!(compare_logs("git version 2.39.2\n", &bad), "");
}

#[test]
fn equal_first_variable_aligns_logs_that_start_differently() {
    let good = "+ export CFLAGS=-g\ngit version 2.39.2\nFinished: SUCCESS\n";
    let bad = format!("+ export 'CFLAGS=-g -pipe'\n{}git version 2.39.2\nFinished: SUCCESS\n", "waiting\n".repeat(9));
    assert_eq!(compare_logs(good, &bad), "-pipe added\nCFLAGS gains -pipe");
}

#[test]
fn cmake_probe_does_not_show_that_the_flags_of_the_build_were_removed() {
    let probe = "cc -O2 -o CMakeFiles/cmTC_69ba5.dir/test.c.o -c test.c";
    assert_eq!(compare_lines("cc -O2 -Wextra -o a.o -c a.c", probe), "");
}
