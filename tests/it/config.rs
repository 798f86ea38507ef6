//! `.envdiff.yaml`

use crate::support::TestDirectory;

const GOOD: &str = "forge: using widgets@1.9\nforge: sdk 7\nexport SEAT=blue-heron-42\nexport MOTTO=a\nforge: done\n";
const BAD: &str = "forge: using widgets@2.0\nforge: sdk 8\nexport SEAT=grey-plover-17\nexport MOTTO=b\nforge: done\n";
const CONFIG: &str = r"
ignore: [env:MOT*]
secrets: [SEAT]
patterns:
  - kind: package
    pattern: '^forge: using (?<name>\S+)@(?<value>\S+)'
    sample: 'forge: using zlib@1.3'
  - {kind: tool, name: forge-sdk, pattern: '^forge: sdk (?<value>\d+)'}
";

fn create_project(config: &str) -> TestDirectory {
    let directory = TestDirectory::new();
    directory.write("good.log", GOOD);
    directory.write("bad.log", BAD);
    directory.write(".envdiff.yaml", config);
    directory
}

fn describe_changes(run: crate::support::Run) -> Vec<String> {
    let report = run.parse_json();
    let changes = report["changes"].as_array().unwrap().iter();
    let described = |change: &serde_json::Value| format!("{} {} {}", change["name"], change["good"], change["bad"]);
    let mut changes: Vec<String> = changes.map(|change| described(change).replace('"', "")).collect();
    changes.sort();
    changes
}

const COMPARE: [&str; 4] = ["good.log", "bad.log", "--format", "json"];

#[test]
fn config_adds_ignores_secrets_and_patterns() {
    let expected = ["SEAT *** ***", "forge-sdk 7 8", "widgets 1.9 2.0"];
    assert_eq!(describe_changes(create_project(CONFIG).run_envdiff(COMPARE)), expected);
    let with_bom_and_crlf = format!("\u{feff}{}", CONFIG.replace('\n', "\r\n"));
    assert_eq!(describe_changes(create_project(&with_bom_and_crlf).run_envdiff(COMPARE)), expected);
}

#[test]
fn empty_config_has_no_effect() {
    for config in ["", "# nothing yet\n", "ignore:\nsecrets: []\n"] {
        assert_eq!(
            describe_changes(create_project(config).run_envdiff(COMPARE)),
            ["MOTTO a b", "SEAT blue-heron-42 grey-plover-17", "widgets 1.9 2.0"]
        );
    }
}

#[test]
fn config_search_stops_at_repository_root() {
    let directory = create_project(CONFIG);
    directory.write("build/out/x", "");
    let is_masked = || {
        let mut command = crate::support::create_command();
        command.args(["extract", "../../good.log"]).current_dir(directory.path("build/out"));
        !crate::support::run(&mut command).assert_status(0).stdout.contains("blue-heron-42")
    };
    assert!(!is_masked());
    directory.write(".git/HEAD", "");
    assert!(is_masked());
    directory.write("build/.git/HEAD", "");
    assert!(!is_masked());
}

#[test]
fn config_option_requires_existing_file() {
    let directory = create_project(CONFIG);
    directory.write("other.yaml", "ignore: [SEAT]");
    assert_eq!(
        describe_changes(directory.run_envdiff(COMPARE.into_iter().chain(["--config", "other.yaml"]))),
        ["MOTTO a b", "widgets 1.9 2.0"]
    );
    directory
        .run_envdiff(["good.log", "bad.log", "--config", "typo.yaml"])
        .assert_error(&["typo.yaml", "No such file"]);
}

#[test]
fn config_error_has_file_line_and_hint() {
    let entry = "catalogue:\n  - component: [widgets]\n    reason: It is gone.\n";
    let cases: &[(&str, u32, &str)] = &[
        ("ignore: []\nsecret: [A]", 2, "expected one of `ignore`, `secrets`, `patterns`, `catalogue`"),
        ("\nmask: false", 2, "unknown field `mask`"),
        ("ignore: tzdata", 1, "write a list"),
        ("ignore:\n  - tzdata\n  - pakage:zlib", 3, "use env, tool"),
        ("ignore:\n  - tzdata\n  - env: CI", 3, "no space after the colon"),
        ("ignore:\n  - *-doc", 2, "quotes"),
        ("ignore:\n\t- tzdata", 2, "not tabs"),
        ("secrets:\n  - A\n  - ACME_*", 3, "whole name"),
        ("patterns:\n  - kind: tool\n    pattern: \"sdk \\d\"", 3, "single quotes"),
        ("patterns:\n  - kind: tool\n    pattern: sdk: 1", 3, "single quotes"),
        ("patterns:\n  - pattern: x\n    kind: program", 3, "expected one of `env`, `tool`"),
        ("patterns:\n  - kind: tool", 2, "missing field `pattern`\nhint: add it"),
        ("patterns:\n  - {kind: tool, name: a, pattern: 'sdk (1'}", 2, "unclosed group"),
        ("patterns:\n  - {kind: tool, pattern: 'sdk (?<value>.+)'}", 2, "add a group (?<name>...)"),
        ("patterns:\n  - {kind: tool, name: a, pattern: 'sdk (.+)'}", 2, "put (?<value>...)"),
        ("patterns:\n\n  - {kind: tool, name: a, pattern: 'sdk (?<value>.)', sample: SDK 1}", 3, "not match `sample`"),
        (&format!("{entry}    since: '2'\n    error: 'gone ['"), 2, "`error` is not a regular expression"),
        (&format!("{entry}    since: '2'\n    error: '.*'"), 2, "matches an empty line"),
        (&format!("{entry}    since: latest\n    error: gone"), 2, "`since` is not a version"),
        (&format!("{entry}    since: '2'\n    error: gone\n    run: make"), 6, "unknown field `run`"),
    ];
    for (config, line, hint) in cases {
        create_project(config)
            .run_envdiff(["extract", "good.log"])
            .assert_error(&[&format!(".envdiff.yaml:{line}: "), hint]);
    }
}

#[test]
fn custom_pattern_cannot_capture_secret() {
    let directory = create_project(
        r"
patterns:
  - {kind: tool, name: tail, pattern: 'ghp_(?<value>\w+)'}
  - {kind: system, name: login, pattern: 'https://ci:(?<value>[^@]+)'}
  - {kind: flag, pattern: '--password (?<name>\w+)'}
  - {kind: system, pattern: 'forge: set (?<name>\w+) to (?<value>\w+)'}
",
    );
    let log = "got ghp_zq0123456789abcdefghij\nfrom https://ci:zq1@example.org\nlogin --password zq2\n\
               forge: set vault_token to zq3456\nforge: set colour to blue\n";
    let manifest = directory.run_envdiff(["extract", &directory.write("secret.log", log)]).assert_status(0).stdout;
    assert!(!manifest.contains("zq") && manifest.contains("name: tail") && manifest.contains("blue"), "{manifest}");
}

#[test]
fn custom_catalogue_entry_names_cause_and_fix() {
    let entry = r"
catalogue:
  - component: [widgets]
    since: 2.0
    error: 'no knob called \w+'
    reason: Widgets 2 drops knobs, says @zq.
    fix: Use <zq>dials</zq>.
    link: javascript:zq()
";
    let directory = create_project(&format!("{CONFIG}{entry}"));
    directory.write("bad.log", format!("{BAD}error: no knob called volume\n"));
    let report = directory.run_envdiff(COMPARE).assert_status(1).parse_json();
    assert_eq!(report["suspects"][0]["name"], "widgets");
    assert_eq!(report["suspects"][0]["reasons"][0]["fix"], "Use <zq>dials</zq>.");

    let printed = |format| directory.run_envdiff(["good.log", "bad.log", "--format", format]).stdout;
    for code in ["says `@zq`.", "Use `<zq>dials</zq>`.", "`javascript:zq()`"] {
        assert!(printed("markdown").contains(code), "{code}");
    }
    assert!(printed("html").contains("<code>javascript:zq()</code>") && !printed("html").contains("<zq>"));
}

#[test]
fn config_error_does_not_quote_file_content() {
    let run = create_project("DEPLOY_TOKEN=zq123456\nHOST=a\n").run_envdiff(["extract", "good.log"]);
    run.assert_error(&[".envdiff.yaml:1: ", "expected settings"]);
    assert!(!run.stderr.contains("zq"), "{}", run.stderr);
}
