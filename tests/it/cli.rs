//! Exit statuses, error messages and output destinations.

use crate::support::{
    BINARY, TestDirectory, create_command, get_fixture_path, get_pair_paths, is_program_installed, run, run_envdiff,
    run_json,
};
use std::fs::{File, Permissions, read_to_string};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;

#[test]
fn exit_status_matches_diff() {
    let [good, bad] = get_pair_paths("sbuild-relayctl");
    run_envdiff([&good, &good]).assert_status(0);
    run_envdiff([&good, &bad]).assert_status(1);
    run_envdiff(["extract", &bad]).assert_status(0);
    run_envdiff([&good, "--fail-on", "tool"]).assert_error(&["<BAD>"]);
}

#[test]
fn invalid_input_error_names_file_and_reason() {
    let [good, _] = get_pair_paths("sbuild-relayctl");
    let directory = TestDirectory::new();
    let inputs = [
        (directory.path("missing.log"), "No such file"),
        (directory.write("empty.log", ""), "empty"),
        (directory.write("program", (0..=255).cycle().take(9000).collect::<Vec<u8>>()), "binary data"),
        (directory.write("letter.txt", "Dear all,\nthe meeting is on Monday.\n"), "no trace of a build"),
        (directory.write("future.yaml", "manifest_version: 99\nfacts: []\n"), "newer envdiff"),
    ];
    for (input, reason) in &inputs {
        for arguments in [[input, &good], [&good, input], [input, input], [&"extract".into(), input]] {
            run_envdiff(arguments).assert_error(&[input, reason]);
        }
    }
}

#[test]
fn closed_pipe_is_not_an_error() {
    for format in ["text", "json", "yaml"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let run =
            run(create_command().args(get_pair_paths("sbuild-relayctl")).args(["--format", format]).stdout(writer))
                .assert_status(1);
        assert_eq!(run.stderr, "");
    }
}

#[test]
fn invalid_arguments_get_specific_errors() {
    let [good, bad] = get_pair_paths("sbuild-relayctl");
    run_envdiff([&good, "extract", &bad]).assert_error(&["put `extract` first"]);
    run_envdiff(["--fail-on", "never", "history", &good, &bad]).assert_error(&["--fail-on is for comparing"]);
    run_envdiff([&good, &bad, &bad]).assert_error(&["at most two inputs", "envdiff history"]);
    run_envdiff(["histroy", &good, &bad]).assert_error(&["did you mean `envdiff history`"]);
    run_envdiff([&good, &bad, "--only", ""]).assert_error(&["--only"]);
}

#[test]
fn judge_usage_error_aborts_git_bisect() {
    let [good, bad] = get_pair_paths("sbuild-relayctl");
    for argument in ["--config=missing.yaml", "--format=html", "--no-such-option"] {
        run_envdiff(["judge", argument, &good, &bad, "--", "true"]).assert_status(128);
    }
}

#[test]
fn unsupported_format_is_rejected_before_reading_input() {
    run_envdiff(["extract", "missing.log", "--format", "html"]).assert_error(&["`envdiff extract` has no html output"]);
    run_envdiff(["extract", "missing.log", "-o", "notes.md"]).assert_error(&["has no markdown output"]);
}

fn list_changes(options: &[&str]) -> Vec<String> {
    let report = run_json(get_pair_paths("sbuild-relayctl").iter().map(String::as_str).chain(options.iter().copied()));
    let changes = report["changes"].as_array().unwrap().iter();
    changes.map(|change| format!("{}:{}", change["kind"], change["name"]).replace('"', "")).collect()
}

#[test]
fn only_and_ignore_filter_by_kind_and_name() {
    let tools = list_changes(&["--only", "tool"]);
    assert!(tools.contains(&"tool:gcc".into()) && tools.iter().all(|change| change.starts_with("tool:")));
    assert_eq!(list_changes(&["--only", "tool,package:gz*", "--ignore", "tools"]), ["package:gzip"]);
    assert_eq!(list_changes(&["--ignore", "tool:gcc"]).len(), list_changes(&[]).len() - 1);
    let quiet =
        run(create_command().args(get_pair_paths("sbuild-relayctl")).args(["--ignore", "*"])).assert_status(0).stdout;
    assert!(quiet.contains(&format!("the settings file: {}.", list_changes(&[]).len())), "{quiet}");
    run_envdiff(["a", "b", "--only", "pakage:zlib"]).assert_error(&["`pakage` is not a kind"]);
}

#[test]
fn output_extension_selects_format() {
    let (directory, [good, bad]) = (TestDirectory::new(), get_pair_paths("sbuild-relayctl"));
    for (file, format) in [("report.json", "json"), ("report.YML", "yaml"), ("report.txt", "text"), ("report", "text")]
    {
        assert_eq!(directory.run_envdiff([&good, &bad, "-o", file]).assert_status(1).stdout, "");
        assert_eq!(
            read_to_string(directory.path(file)).unwrap(),
            run_envdiff([&good, &bad, "--format", format]).stdout
        );
    }
    assert_eq!(std::fs::read_dir(directory.root()).unwrap().count(), 4, "no temporary file remains");
}

#[test]
fn output_never_overwrites_input() {
    let (directory, [good, bad]) = (TestDirectory::new(), get_pair_paths("sbuild-relayctl"));
    let content = read_to_string(bad).unwrap();
    let log = directory.write("logs/bad.log", &content);
    let config = directory.write(".envdiff.yaml", "ignore: [tzdata]");
    std::fs::hard_link(&log, directory.path("hard")).unwrap();
    symlink(&log, directory.path("soft")).unwrap();
    for output in [&log, "logs/../logs/bad.log", "hard", "soft"] {
        for inputs in [[&good, "logs/bad.log"], ["logs", &good], ["extract", "soft"]] {
            directory.run_envdiff(inputs.into_iter().chain(["-o", output])).assert_error(&[output, "not overwritten"]);
        }
    }
    directory.run_envdiff(["-o", &log, "extract", &log]).assert_error(&["not overwritten"]);
    directory.run_envdiff(["extract", &log, "-o", &config]).assert_error(&["not overwritten"]);
    run(create_command().args(["extract", "-", "-o", &log]).stdin(File::open(&log).unwrap()))
        .assert_error(&["not overwritten"]);
    assert_eq!(read_to_string(log).unwrap(), content);
}

#[test]
fn output_file_is_replaced_atomically() {
    let (directory, [good, _]) = (TestDirectory::new(), get_pair_paths("sbuild-relayctl"));
    let saved = directory.write("saved.yaml", "earlier");
    std::fs::set_permissions(&saved, Permissions::from_mode(0o640)).unwrap();
    symlink("saved.yaml", directory.path("latest.yaml")).unwrap();
    let opened_before = File::open(&saved).unwrap();

    directory.run_envdiff(["extract", "missing.log", "-o", "latest.yaml"]).assert_error(&["missing.log"]);
    assert_eq!(read_to_string(&saved).unwrap(), "earlier");

    directory.run_envdiff(["extract", &good, "-o", "latest.yaml"]).assert_status(0);
    assert!(read_to_string(&saved).unwrap().starts_with("manifest_version: "));
    assert_eq!(std::io::read_to_string(opened_before).unwrap(), "earlier");
    assert_eq!(std::fs::metadata(&saved).unwrap().permissions().mode() & 0o777, 0o640);

    directory
        .run_envdiff(["extract", &good, "-o", "no/such/directory.yaml"])
        .assert_error(&["no/such/directory.yaml", "written"]);
    directory.run_envdiff(["extract", &good, "-o", "."]).assert_error(&["is a directory"]);
}

#[test]
fn output_to_dev_stdout_appends() {
    let (directory, [good, _]) = (TestDirectory::new(), get_pair_paths("sbuild-relayctl"));
    let summary = directory.write("summary", "earlier\n");
    let appending = File::options().append(true).open(&summary).unwrap();
    run(create_command().args(["extract", &good, "-o", "/dev/stdout"]).stdout(appending)).assert_status(0);
    assert!(read_to_string(summary).unwrap().starts_with("earlier\nmanifest_version: "));
    assert!(run_envdiff(["extract", &good, "-o", "/dev/stdout"]).stdout.starts_with("manifest_version: "));
}

/// Returns the output on a pseudo-terminal of 60 columns.
fn run_in_terminal(variables: &str) -> String {
    let line = format!(
        "stty rows 24 cols 60; env -u CI -u COLUMNS -u NO_COLOR TERM=xterm {variables} '{BINARY}' good.log bad.log"
    );
    run(Command::new("script").args(["-qc", &line, "/dev/null"]).current_dir(get_fixture_path("pairs/cmake-archiver")))
        .stdout
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "BSD's script takes other options")]
fn terminal_output_is_colored_and_fits_width() {
    if !is_program_installed("script") {
        return;
    }
    assert!(run_in_terminal("").contains("\x1b[31m"));
    let plain = run_in_terminal("NO_COLOR=1");
    assert!(!plain.contains('\x1b'));
    // Commands and links are indented by four, and are never truncated.
    let widest = plain.lines().filter(|line| !line.starts_with("    ")).map(|line| line.chars().count()).max();
    assert_eq!(widest, Some(60), "{plain}");
    assert!(!run_envdiff(get_pair_paths("cmake-archiver")).stdout.contains('\x1b'));
}

fn list_commands() -> Vec<String> {
    let help = run_envdiff(["--help"]).assert_status(0).stdout;
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<String> = names.filter(|name| !["", "help"].contains(name)).map(String::from).collect();
    assert!(names.contains(&"extract".into()), "{help}");
    names
}

#[test]
fn every_command_has_examples_and_man_section() {
    let page = run_envdiff(["man"]).assert_status(0).stdout;
    for name in list_commands() {
        assert!(run_envdiff([&name, "--help"]).stdout.contains(&format!("\n    envdiff {name} ")), "{name}");
        assert!(page.contains(&format!(".SH \"ENVDIFF {}\"", name.to_uppercase())), "{name}");
    }
}

#[test]
fn man_page_renders_without_warnings() {
    if is_program_installed("groff") {
        let directory = TestDirectory::new();
        directory.run_envdiff(["man", "-o", "envdiff.1"]).assert_status(0);
        let rendered =
            run(Command::new("groff").args(["-man", "-ww", "-Tutf8", "-P-cbou", &directory.path("envdiff.1")]));
        assert_eq!(rendered.stderr, "");
        assert!(rendered.stdout.contains("envdiff good.log bad.log -o report.html"), "{}", rendered.stdout);
    }
}

#[test]
fn bash_completes_commands_and_values() {
    let directory = TestDirectory::new();
    directory.run_envdiff(["completions", "bash", "-o", "envdiff.bash"]).assert_status(0);
    let complete = |before: &str, word: &str| {
        let script = r#"source envdiff.bash; COMP_WORDS=(envdiff $1 $2); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
            _envdiff envdiff "$2" "$1"; echo "${COMPREPLY[@]}""#;
        run(Command::new("bash").args(["-c", script, "bash", before, word]).current_dir(directory.root())).stdout
    };
    assert_eq!(complete("", "extr"), "extract\n");
    assert_eq!(complete("--format", "mark"), "markdown\n");
}

#[test]
fn zsh_completes_commands_and_logs() {
    if !is_program_installed("zsh") {
        return;
    }
    let directory = TestDirectory::new();
    for log in ["good.log", "bad.log"] {
        directory.write(log, "");
    }
    directory.run_envdiff(["completions", "zsh", "-o", "_envdiff"]).assert_status(0);
    // Completion needs a terminal, and a mock of the binary records the completed words.
    let script = r#"zmodload zsh/zpty; zpty shell zsh -fi
        zpty -w shell 'autoload compinit; compinit -u -D; source ./_envdiff; envdiff() { print -r -- $@ >>typed }'
        for keys in $@; do zpty -w shell "envdiff $keys"; done
        zpty -w shell exit; zpty -r shell >/dev/null; cat typed"#;
    let keys = ["extr\tgo\t--format ya\t", "go\tba\t"];
    let typed = run(Command::new("zsh").args(["-fc", script, "zsh"]).args(keys).current_dir(directory.root()));
    assert_eq!(typed.stdout, "extract good.log --format yaml\ngood.log bad.log\n");
}
