//! No output format or written file contains a secret or a terminal control sequence.

use crate::support::{TestDirectory, create_command, run, run_json, run_with_stdin};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

const ERROR_LINE: &str = "a.c:1:1: error: expected ';'";
const BANNER: &str = "gcc (Debian 12.2.0-14) 12.2.0";

/// Each placeholder in fixtures/secrets/forms.txt, and the regex that generates its values.
const PLACEHOLDERS: [(&str, &str); 5] = [
    ("{password}", "[A-Z][a-z]{4}[0-9][a-z]{4}"),
    ("{token}", "[A-Za-z0-9]{32,48}"),
    ("{hex}", "[0-9a-f]{32}"),
    ("{uuid}", "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"),
    ("{base64}", "[A-Za-z0-9+/]{64}"),
];

/// A form whose placeholders have been replaced by random secrets.
struct Sample {
    text: String,
    secrets: Vec<String>,
}

/// Instantiates every form `round_count` times, with a fixed seed.
fn generate_samples(round_count: usize) -> Vec<Sample> {
    let forms = include_str!("../../fixtures/secrets/forms.txt").lines().filter(|line| !line.starts_with("# "));
    assert!(forms.clone().count() >= 100);
    let mut runner = TestRunner::deterministic();
    let strategies = PLACEHOLDERS.map(|(placeholder, regex)| (placeholder, prop::string::string_regex(regex).unwrap()));
    let instantiate = |form: &str| {
        let mut sample = Sample { text: form.replace("\\n", "\n"), secrets: Vec::new() };
        for (placeholder, strategy) in &strategies {
            while sample.text.contains(placeholder) {
                let secret = strategy.new_tree(&mut runner).unwrap().current();
                sample.text = sample.text.replacen(placeholder, &secret, 1);
                sample.secrets.push(secret);
            }
        }
        sample
    };
    std::iter::repeat_n(forms, round_count).flatten().map(instantiate).collect()
}

/// Returns the samples of which 8 consecutive characters of a secret occur in `output`.
fn find_leaks<'s>(samples: &'s [Sample], output: &str) -> Vec<&'s str> {
    let is_leaked = |secret: &String| (8..=secret.len()).any(|end| output.contains(&secret[end - 8..end]));
    samples.iter().filter(|sample| sample.secrets.iter().any(is_leaked)).map(|sample| sample.text.as_str()).collect()
}

/// Returns everything that the commands print for a fixed good log and `bad_log`.
fn collect_outputs(bad_log: &str) -> String {
    let directory = TestDirectory::new();
    directory.write("good.log", format!("A=1\nB=2\nC=3\nPATH=/bin\n{BANNER}\nResult: PASS\n"));
    directory.write("bad.log", bad_log);
    let mut outputs = String::new();
    for arguments in [
        "extract bad.log",
        "extract bad.log --format json",
        "good.log bad.log --all --verbose",
        "good.log bad.log --format json",
        "good.log bad.log --all --format markdown",
        "good.log bad.log --format html",
        "pin bad.log good.log --all",
        "history good.log bad.log --all",
    ] {
        let run = directory.run_envdiff(arguments.split(' '));
        assert!(matches!(run.status, Some(0 | 1)), "{arguments}: {run:?}");
        outputs.extend([run.stdout, run.stderr]);
    }
    outputs
}

#[test]
fn no_output_format_contains_a_planted_secret() {
    let samples = generate_samples(1);
    // The chunks are small enough to be quoted completely as the context of the error.
    let leaks = samples.chunks(5).flat_map(|chunk| {
        let lines: Vec<&str> = chunk.iter().map(|sample| sample.text.as_str()).collect();
        let outputs = collect_outputs(&format!("{BANNER}\n{}\n{ERROR_LINE}\n", lines.join("\n")));
        find_leaks(chunk, &outputs)
    });
    assert_eq!(leaks.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn capture_masks_planted_secrets_in_variables() {
    let samples = generate_samples(1);
    let mut capture = create_command();
    for (index, sample) in samples.iter().enumerate().filter(|(_, sample)| !sample.text.contains('\n')) {
        capture.env(format!("FORM_{index}"), &sample.text);
        capture.envs(
            sample.text.split_once('=').filter(|(name, _)| name.chars().all(|c| c.is_alphanumeric() || c == '_')),
        );
    }
    let output = run(capture.arg("capture")).assert_status(0).stdout;
    assert!(output.contains("FORM_100="));
    assert_eq!(find_leaks(&samples, &output), [""; 0]);
}

#[cfg(unix)]
#[test]
fn judge_and_bisect_mask_build_output_and_write_private_files() {
    use std::os::unix::fs::PermissionsExt;
    let mut samples = generate_samples(10);
    let directory = TestDirectory::new();
    directory.write("output", samples.iter().flat_map(|sample| [&sample.text, "\n"]).collect::<String>());
    directory.write("good.log", "export MODE=a\nmake\n");
    directory.write("bad.log", format!("export MODE=b\nmake\n{ERROR_LINE}\n"));
    // Only the name of the variable identifies this one as a secret.
    samples.push(Sample { text: "API_TOKEN".into(), secrets: vec!["correct-horse".into()] });
    let script = r#"cat output; echo "Error: login failed for $API_TOKEN"; exit 1"#;
    let mut outputs = String::new();
    for arguments in ["judge --format json", "bisect --yes --verbose --trials trials"] {
        let mut envdiff = create_command();
        envdiff.args(arguments.split(' ')).args(["good.log", "bad.log", "--", "sh", "-c", script]);
        let run = run(envdiff.env("API_TOKEN", "correct-horse").current_dir(directory.root()));
        outputs.extend([run.stdout, run.stderr]);
    }
    let log_path = directory.path("trials/1/trial-01.log");
    let log = std::fs::read_to_string(&log_path).unwrap();
    assert!(log.ends_with("Error: login failed for ***\n"));
    assert_eq!(find_leaks(&samples, &(outputs + &log)), [""; 0]);
    let modes =
        [directory.path("trials/1"), log_path].map(|path| std::fs::metadata(path).unwrap().permissions().mode());
    assert_eq!(modes.map(|mode| mode & 0o777), [0o700, 0o600]);
}

#[test]
fn secret_is_masked_where_another_line_repeats_it() {
    let filler = "compiling\n".repeat(100);
    for (definition, repetition) in [
        ("A=1\nB=2\nC=3\nDB_PASSWORD=Zq1 &Zq2\nARGS=-x Zq1 &Zq2", "Zq1 &Zq2 or Zq1%20%26Zq2 or Zq1\\ \\&Zq2"),
        ("+ docker run -e TOKEN=Zq1234 image", "Zq1234"),
        ("$ git clone https://me:Zq1234@example.org/a", "Zq1234"),
        ("#5 [2/3] RUN API_KEY=Zq1234 make", "Zq1234"),
        ("+ token=Zq1234", "Zq1234"),
        ("CREDENTIALS={\"id\":\"Zq0123456789abc\"}", "Zq0123456789abc"),
    ] {
        let outputs =
            collect_outputs(&format!("{BANNER}\n{definition}\n{filler}a.c:1:1: error: rejected {repetition}\n"));
        assert!(outputs.contains("rejected ***") && !outputs.contains("Zq"), "{definition}");
    }
}

#[test]
fn public_values_are_not_masked() {
    let lines = [
        "SSH_AUTH_SOCK=/run/agent",
        "GIT_AUTHOR_NAME=Someone",
        "PWD=/build/here",
        "KEYBOARD=german",
        "PASS: test-parser",
        "SyntaxError: Unexpected token: identifier",
        "names.sort(key=length)",
        "token = lexer.next()",
        "Setting up postgresql-client (15.4-1) ...",
        "+ mkdir -p build",
        "HEAD is now at 3f786850e387550fdab836ed7e6dc881de23001b",
        "GITHUB_SHA=89e6c98d92887913cadf06b2adb97f26cde4849b",
        "FROM debian:12@sha256:87428fc522803d31065e7bce3cf03fe475096631e5e07bbd7a0fde60c4cf25c7",
        "integrity sha512-Xk2mP4Zq8vB7nR1tY5wL9cJ3hF6dS0gAuEoIyTpQ",
        "checksum 60b725f10c9c85c70d97880dfe8191b3 differs",
        "copying /nix/store/0c7c96gikmzv87i7lv3vq5s1cmfjd6zf-zlib-1.3",
        "in testParseUtf8Base64UrlWithIPv6Host2 of HttpXmlRpcV2ClientTest",
        "undefined symbol _ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEED1Ev",
        "GIT_ASKPASS=echo",
        "make: invalid --jobserver-auth string",
        "+ mvn -Dsonar.projectKey=storefront",
        "fetching https://example.org:8080/@scope/name",
    ];
    let is_masked = |line: &&str| {
        let log = format!("POSTGRES_PASSWORD=postgres\nmake\n{line}\n{ERROR_LINE}\n");
        let manifest = run_with_stdin(log, ["extract", "-"]).assert_status(0).stdout;
        !manifest.contains(line.rsplit('=').next().unwrap())
    };
    assert_eq!(lines.into_iter().filter(is_masked).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn only_changed_secrets_are_reported() {
    let directory = TestDirectory::new();
    let log = |name: &str, secret: &str| {
        directory.write(
            name,
            format!("API_TOKEN={secret}\nDB=pg://me:{secret}2@db\nSEAT=Xk2mP4vB7nR1tY5w{secret}\nSAME_TOKEN=Zq0000\nPATH=/bin\n{BANNER}\n"),
        )
    };
    let logs = [log("good.log", "Zq1111"), log("bad.log", "Zq2222")];
    let report = run_json(&logs);
    let changed: Vec<_> = report["changes"].as_array().unwrap().iter().map(|change| &change["name"]).collect();
    assert_eq!(changed, ["API_TOKEN", "DB", "SEAT"]);
    assert!(!report.to_string().contains("Zq"));
    // Nothing saved depends on the secret, so nothing saved can confirm a guess.
    let [good, bad] = logs.map(|log| run_json(["extract", &log]));
    assert_eq!(good, bad);
}

#[test]
fn secret_in_edited_manifest_is_masked_on_read() {
    let saved = run_with_stdin(format!("{BANNER}\nAPI_TOKEN=abcdef\n"), ["extract", "-"]).assert_status(0).stdout;
    let edited = saved.replace("***", "Zq1234");
    assert!(edited.contains("Zq") && !collect_outputs(&edited).contains("Zq"));
    let broken =
        run_with_stdin(saved.replace("unknown", "ghp_Zq0123456789abcdefghij"), ["extract", "-"]).assert_status(2);
    assert!(!broken.stderr.contains("Zq"), "{}", broken.stderr);
}

#[test]
fn empty_lines_in_a_saved_error_do_not_unmask_what_follows() {
    let saved = run_with_stdin(format!("{BANNER}\n{ERROR_LINE}\n"), ["extract", "-", "--format", "json"])
        .assert_status(0)
        .stdout;
    let edited = saved.replacen("';'", r"';'\n\n", 1).replace("12.2.0", "--password Zq1");
    assert!(edited.contains("Zq") && !collect_outputs(&edited).contains("Zq"));
}

#[test]
fn no_control_sequence_reaches_the_terminal() {
    // A title, a link, a clipboard write, bare and eight-bit introducers, a bell, backspaces, a change of direction.
    let sequences = "\x1b]0;t\x07\x1b]8;;x\x1b\\\x1b]52;c;eA==\x07\u{9b}2J\u{9d}0;\x07\x08\x0c\x7f\u{202e}\u{2066}x";
    let log = format!(
        "A={sequences}\nB=2\nC=3\nPATH=/bin:{sequences}\n{BANNER}\nSetting up a\x08b (1\x07) ...\ngcc -c -DA={sequences} a.c\n{}\n{ERROR_LINE} {sequences}\n",
        "padding that keeps this text from looking binary\n".repeat(30)
    );
    let saved = run_with_stdin(&log, ["extract", "-", "--format", "json"]).assert_status(0).stdout;
    let edited = saved.replace("12.2.0", r"\u001b[2J\r13");
    let directory = TestDirectory::new();
    let missing = directory.run_envdiff(["extract", "no\x1b[2J.log"]).assert_status(2).stderr;
    let outputs = collect_outputs(&log) + &collect_outputs(&edited) + &missing;
    let is_control =
        |character: &char| character.is_control() && *character != '\n' || matches!(character, '\u{202e}' | '\u{2066}');
    assert_eq!(outputs.chars().find(is_control), None);
}

#[test]
fn version_of_package_named_passwd_is_not_masked() {
    let log = format!("envdiff.capture 1\nenvdiff.deb login=1:4.13-1 passwd=1:4.13-1\nenvdiff.end\n{ERROR_LINE}\n");
    let manifest = run_with_stdin(log, ["extract", "-", "--format", "json"]).parse_json();
    assert_eq!([0, 1].map(|index| &manifest["packages"][index]["version"]), ["1:4.13-1"; 2]);
}

#[test]
fn password_of_any_7z_program_is_masked() {
    let log = format!("make\n+ 7zG a -pswordfish out.7z src\n{ERROR_LINE}\n");
    let manifest = run_with_stdin(log, ["extract", "-"]).assert_status(0).stdout;
    assert!(manifest.contains("7zG a -p***") && !manifest.contains("swordfish"), "{manifest}");
}
