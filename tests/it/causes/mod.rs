//! Verdicts, suspects and their messages.

mod features;

use crate::support::{TestDirectory, create_command, get_fixture_path, get_pair_paths, run, run_json};
use envdiff::{Confidence, Manifest, Reader, Report, Verdict, compare};

/// The cause of each failing fixture pair, proved by making or reverting that one change.
const CAUSES: &[(&str, &str)] = &[
    ("autotools-spooler", "gcc"),
    ("cargo-probe", "-D"),
    ("cargo-stamp", "rustc"),
    ("cmake-archiver", "Jansson"),
    ("cmake-billing", "TZ"),
    ("cmake-imgtool", "cmake"),
    ("cmake-ringbuf", "-DNDEBUG"),
    ("java-client", "java"),
    ("make-shaders", "PATH"),
    ("make-tiler", "LD_LIBRARY_PATH"),
    ("makepkg-saytime", "-Werror"),
    ("npm-assets", "node"),
    ("pbuilder-sealbox", "libmbedtls-dev"),
    ("pip-session", "PyJWT"),
    ("pip-sitegen", "MarkupSafe"),
    ("sbuild-relayctl", "libgpiod-dev"),
    ("uv-webapp", "werkzeug"),
];
/// Pairs whose cause may be below the threshold of the verdict `environment`.
const KNOWN_MISSES: &[&str] = &["cmake-ringbuf", "pip-session"];
const MIN_FIRST_WITHOUT_CATALOGUE: usize = 15;

fn read_log(text: &str) -> Manifest {
    Reader::default().read_from("build.log", text.as_bytes()).unwrap()
}

fn compare_logs(good: &str, bad: &str) -> Report {
    compare(&read_log(good), &read_log(bad))
}

/// Returns the verdict and the name of the first suspect.
fn get_result(report: &Report) -> (Verdict, &str) {
    (report.verdict, report.suspects.first().map_or("", |suspect| &suspect.change.name))
}

fn format_installed(packages: &str) -> String {
    format!("Successfully installed {packages}\n")
}

/// Formats a Python traceback through `files`, outermost first.
fn format_traceback(files: &[&str], exception: &str) -> String {
    let frames: String = files.iter().map(|file| format!("  File \"{file}\", line 3, in run\n    call()\n")).collect();
    format!("Traceback (most recent call last):\n{frames}{exception}\n")
}

#[test]
fn fixture_causes_are_named_except_the_known_misses() {
    let is_missed = |(name, cause): &&(&str, &str)| {
        let report = run_json(get_pair_paths(name));
        let is_named = report["verdict"] == "environment";
        report["suspects"][0]["name"] != *cause || !is_named && !KNOWN_MISSES.contains(name)
    };
    assert_eq!(CAUSES.iter().filter(is_missed).collect::<Vec<_>>(), Vec::<&(&str, &str)>::new());
}

#[test]
fn most_fixture_causes_rank_first_without_the_catalogue() {
    let is_first = |(name, cause): &&(&str, &str)| {
        let [good, bad] = get_pair_paths(name);
        run_json([&good, &bad, "--no-catalogue"])["suspects"][0]["name"] == *cause
    };
    let (hits, misses): (Vec<&(_, _)>, Vec<_>) = CAUSES.iter().partition(is_first);
    assert!(hits.len() >= MIN_FIRST_WITHOUT_CATALOGUE, "{misses:?}");
}

/// Defines a snapshot test for each directory of `fixtures/pairs`, written with `_` for `-`.
macro_rules! test_reports {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check_report(&stringify!($name).replace('_', "-"));
        }
    )*};
}

test_reports! {
    autotools_spooler cargo_probe cargo_quota cargo_stamp cmake_archiver cmake_billing cmake_imgtool cmake_ringbuf
    conda_notebook java_client make_shaders make_tiler makepkg_saytime meson_daemon npm_assets pbuilder_sealbox
    pbuilder_tagcount pip_report pip_session pip_sitegen rpmbuild_vecsum sbuild_relayctl uv_invoice uv_webapp
}

fn check_report(name: &str) {
    let report =
        run(create_command().args(["good.log", "bad.log"]).current_dir(get_fixture_path(&format!("pairs/{name}"))))
            .stdout;
    assert!(report.lines().count() <= 50, "{report}");
    insta::assert_snapshot!(name, report);
}

#[test]
fn verbose_report_shows_the_points() {
    let directory = get_fixture_path("pairs/autotools-spooler");
    insta::assert_snapshot!(
        run(create_command().args(["good.log", "bad.log", "--verbose"]).current_dir(directory)).stdout
    );
}

#[test]
fn repeated_runs_have_verdict_same() {
    let verdicts =
        ["conda-notebook", "meson-daemon", "pip-report"].map(|name| run_json(get_pair_paths(name))["verdict"].clone());
    assert_eq!(verdicts, ["same"; 3]);
}

#[test]
fn source_bugs_are_not_blamed_on_the_environment() {
    let verdicts = ["pbuilder-tagcount", "uv-invoice", "cargo-quota"]
        .map(|name| run_json(get_pair_paths(name))["verdict"].clone());
    assert!(verdicts[0] == "source" && verdicts.iter().all(|verdict| verdict != "environment"), "{verdicts:?}");
}

#[test]
fn crash_without_a_source_change_is_not_blamed_on_the_source() {
    let crash = "+ ./test.sh\n./test.sh: line 3:  41 Aborted                 (core dumped) python t.py\n";
    let report = compare_logs(&format_installed("numpy-1.26.4"), &(format_installed("numpy-2.0.0") + crash));
    assert_eq!(get_result(&report), (Verdict::Unclear, "numpy"));
}

#[test]
fn conflict_marker_has_verdict_source_despite_a_new_compiler() {
    let error = "src/util.c:41:1: error: version control conflict marker in file\n";
    let report = compare_logs("gcc (GCC) 12.2.0\n", &format!("gcc (GCC) 14.2.0\n{error}"));
    assert_eq!(report.verdict, Verdict::Source);
}

#[test]
fn only_change_is_not_blamed_without_evidence() {
    let bad = format_installed("quill-2.0") + &format_traceback(&["/src/app.py"], "ValueError: invalid input");
    assert_ne!(compare_logs(&format_installed("quill-1.0"), &bad).verdict, Verdict::Environment);
}

#[test]
fn requested_package_without_a_link_to_the_error_is_not_displayed_as_a_suspect() {
    let directory = TestDirectory::new();
    let install = |version| format!("+ apt-get install -y quill\nSetting up quill ({version}) ...\n+ ./check\n");
    let good = directory.write("good.log", install("1.0"));
    for (exception, is_displayed) in [("ValueError: invalid input", false), ("ValueError: quill needs a name", true)] {
        let bad = directory.write("bad.log", install("2.0") + &format_traceback(&["tests/test_main.py"], exception));
        let report = run(create_command().args([&good, &bad])).stdout;
        assert_eq!(report.contains("): quill 1.0 -> 2.0"), is_displayed, "{report}");
    }
}

#[test]
fn only_option_does_not_raise_the_probability_of_a_change() {
    let directory = TestDirectory::new();
    let good = directory.write("good.log", format_installed("quill-1.0 reed-1.0 vellum-1.0"));
    let error = format_traceback(&["/v/site-packages/quill/core.py"], "ValueError: invalid input");
    let bad = directory.write("bad.log", format_installed("quill-2.0 reed-2.0 vellum-2.0") + &error);
    let report = run_json([&good, &bad, "--only", "vellum"]);
    assert!(report["suspects"][0]["probability"].as_f64().unwrap() < 0.2, "{report}");
}

#[test]
fn new_revision_does_not_override_direct_evidence() {
    let format_log =
        |revision: &str, package: &str| format!("HEAD is now at {revision} Update\n{}", format_installed(package));
    let error = format_traceback(&["/src/app.py"], "ImportError: cannot import name 'Pen' from 'quill'");
    let report = compare_logs(&format_log("4f2a9c1", "quill-1.0"), &(format_log("b81d7e3", "quill-2.0") + &error));
    assert_eq!(get_result(&report), (Verdict::Environment, "quill"));
}

#[test]
fn prerelease_suffix_is_a_source_change_and_binary_rebuild_suffix_is_not() {
    let get_verdict = |good_version: &str, bad_version: &str| {
        let format_log = |version| {
            format!("dpkg-buildpackage: info: source package app\ndpkg-buildpackage: info: source version {version}\n")
        };
        compare_logs(&format_log(good_version), &(format_log(bad_version) + "a.c:3:1: error: too many initializers\n"))
            .verdict
    };
    assert_eq!(get_verdict("1.0+beta1-1", "1.0+beta2-1"), Verdict::Source);
    assert_eq!(get_verdict("1.0-1", "1.0-1+b1"), Verdict::Unclear);
}

#[test]
fn swapped_arguments_get_a_note() {
    let [good, bad] = get_pair_paths("pip-sitegen");
    assert!(run_json([bad, good])["notes"][0].as_str().unwrap().contains("swapped"));
}

#[test]
fn error_in_both_builds_has_no_suspects() {
    let error = format_traceback(&["/v/site-packages/quill/core.py"], "TypeError: quill needs a name");
    let report = compare_logs(&(format_installed("quill-1.0") + &error), &(format_installed("quill-2.0") + &error));
    assert_eq!(get_result(&report), (Verdict::Unclear, ""));
    assert!(report.summary.contains("same error"));
}

#[test]
fn error_in_a_passing_good_log_is_not_the_root_error() {
    let harmless = format_traceback(&["/src/probe.py"], "OSError: no display");
    let fatal = format_traceback(&["/v/site-packages/quill/core.py"], "TypeError: takes 2 arguments");
    let good =
        format_installed("quill-1.0 reed-1.0") + &harmless + "Successfully built app\n==> Finished making: app 1-1\n";
    let report = compare_logs(&good, &(format_installed("quill-2.0 reed-2.0") + &harmless + &fatal));
    assert_eq!(report.failure.as_ref().unwrap().text, "TypeError: takes 2 arguments");
    assert_eq!(get_result(&report).1, "quill");
}

#[test]
fn outages_have_verdict_infrastructure() {
    let errors = [
        "OSError: [Errno 28] No space left on device",
        "OSError: [Errno 122] Disk quota exceeded",
        "quill.HTTPError: 503 Server Error: Service Unavailable",
        "quill.HTTPError: 429 Client Error: Too Many Requests",
    ];
    let verdicts = errors.map(|error| {
        let bad = format_installed("quill-2.0") + &format_traceback(&["/v/site-packages/quill/core.py"], error);
        compare_logs(&format_installed("quill-1.0"), &bad).verdict
    });
    assert_eq!(verdicts, [Verdict::Infrastructure; 4]);
}

#[test]
fn error_response_from_a_local_server_is_not_an_outage() {
    let error = "quill.HTTPError: 500 Internal Server Error for http://localhost/echo";
    let bad = format_installed("quill-2.0") + &format_traceback(&["/v/site-packages/quill/core.py"], error);
    assert_ne!(compare_logs(&format_installed("quill-1.0"), &bad).verdict, Verdict::Infrastructure);
}

#[test]
fn evidence_propagates_from_an_unchanged_package_to_its_dependency() {
    let edge = "Collecting reed (from quill)\n";
    let error = format_traceback(&["/v/site-packages/quill/core.py"], "TypeError: takes 2 arguments");
    let good = edge.to_owned() + &format_installed("quill-1.0 reed-1.1 vellum-1.0");
    let bad = edge.to_owned() + &format_installed("quill-1.0 reed-1.2 vellum-9.0") + &error;
    assert_eq!(get_result(&compare_logs(&good, &bad)).1, "reed");
}

#[test]
fn tie_is_unclear_and_has_a_shortlist() {
    let error = format_traceback(&["/src/app.py"], "ValueError: quill.Pen does not fit reed.Tip");
    let report =
        compare_logs(&format_installed("quill-1.0 reed-1.0"), &(format_installed("quill-2.0 reed-2.0") + &error));
    assert_eq!(report.verdict, Verdict::Unclear);
    assert_eq!(report.suspects[0].probability, report.suspects[1].probability);
    assert!(report.summary.contains("quill (") && report.summary.contains("reed ("), "{}", report.summary);
}

#[test]
fn missing_package_versions_are_reported_with_the_package_that_has_the_error() {
    let error = "node_modules/@types/node/http.d.ts(235,47): error TS1005: ',' expected.\n";
    let report = compare_logs("git version 2.39.2\n", &format!("git version 2.39.2\n{error}"));
    assert_eq!(get_result(&report), (Verdict::Unclear, "@types/node"));
    assert!(report.summary.contains("no versions") && report.next_steps[0].contains("lock file"), "{report:#?}");
}

#[test]
fn unfinished_bad_log_is_not_reported_as_passing() {
    let report = compare_logs(
        &(format_installed("quill-1.0") + "Finished: SUCCESS\n"),
        &(format_installed("quill-2.0") + "+ make test\n"),
    );
    assert_eq!(report.verdict, Verdict::Unclear);
    assert!(!report.summary.contains("Nothing failed"));
}

#[test]
fn known_breakage_requires_its_version_to_be_crossed() {
    let error = format_traceback(&["/src/app.py"], "ModuleNotFoundError: No module named 'imp'");
    let has_link = |good: &str, bad: &str| {
        let report = compare_logs(&format!("Python {good}\n"), &format!("Python {bad}\n{error}"));
        report.suspects[0].reasons.iter().any(|reason| reason.link.is_some())
    };
    assert!(has_link("3.11.9", "3.12.1"));
    assert!(!has_link("3.12.1", "3.13.0"));
}

#[test]
fn lost_probe_ranks_first_if_both_builds_pass() {
    let format_log = |result: &str, package: &str| {
        format!("checking for lzma.h... {result}\nchecking for stdio.h... yes\n{}", format_installed(package))
    };
    let report = compare_logs(&format_log("yes", "quill-1.0"), &format_log("no", "quill-2.0"));
    assert_eq!(get_result(&report), (Verdict::Drift, "lzma.h"));
    assert_eq!(report.suspects[0].confidence, Confidence::Medium);
}

#[test]
fn revert_command_resets_the_variable_that_has_the_blamed_flag() {
    let format_log = |flags: &str| format!("CFLAGS={flags}\nHOME=/h\nPATH=/bin\nUSER=u\ncc {flags} -c a.c -o a.o\n");
    let error = "a.c:1:16: error: unused variable 'x' [-Werror=unused-variable]\n";
    let report = compare_logs(&format_log("-O2"), &(format_log("-O2 -Wall -Werror") + error));
    assert_eq!(get_result(&report), (Verdict::Environment, "-Werror"));
    assert_eq!(report.suspects[0].undo[0], "export CFLAGS=-O2");
}

/// Returns the verdict and the first suspect if `variable` gains `options`, and the build then prints `error`.
fn add_options(variable: &str, options: &str, error: &str) -> (Verdict, String) {
    let format_log = |options: &str| format!("+ export '{variable}=-g {options}'\n+ make\n");
    let report = compare_logs(&format_log(""), &format!("{}{error}\nmake: *** [all] Error 1\n", format_log(options)));
    (report.verdict, report.suspects[0].change.to_string())
}

#[test]
fn flag_that_explains_the_error_is_named_among_other_new_flags() {
    let broken_compiler = "CMake Error at /usr/share/cmake/Modules/CMakeTestCCompiler.cmake:70 (message):\n  \
                           The C compiler\n    \"/usr/bin/cc\"\n    collect2: fatal error: cannot find 'ld'";
    let relocation = "/usr/bin/ld: /lib/libc.a(malloc.o): relocation R_X86_64_TPOFF32 against `cache' can not be used";
    let lint = "error: usage of an `unsafe` block\n --> src/a.rs:3:5\n  = note: requested with `-F unsafe-code`";
    let cases = [
        ("CFLAGS", "-Werror=conversion", "a.c:3:5: error: the sign may change [-Werror=sign-conversion]"),
        ("CFLAGS", "-pedantic-errors", "a.c:3:5: error: ISO C forbids empty initializer braces [-Wpedantic]"),
        ("LDFLAGS", "-fuse-ld=lld", broken_compiler),
        ("LDFLAGS", "-static", relocation),
        ("LDFLAGS", "-m32", "/usr/bin/ld: cannot find Scrt1.o: No such file or directory"),
        ("RUSTFLAGS", "-Funsafe_code", lint),
        ("RUSTFLAGS", "-Dunsafe-code", &lint.replace("-F", "-D")),
    ];
    for (variable, option, error) in cases {
        let result = add_options(variable, &format!("-pipe -Werror=return-type {option}"), error);
        assert_eq!(result, (Verdict::Environment, format!("{option} added")));
    }
}

#[test]
fn installed_project_is_identified_by_the_directory_of_its_checkout() {
    let bad = |checkout: &str| {
        let file = format!("/work/{checkout}/.venv/lib/python3.12/site-packages/flask/app.py");
        format_installed("flask-2.0 werkzeug-3.0") + &format_traceback(&[&file], "ValueError: invalid input")
    };
    let is_dependency_linked = |checkout| {
        let report = compare_logs(&format_installed("flask-2.0 werkzeug-2.0"), &bad(checkout));
        report.suspects[0].reasons.iter().any(|reason| reason.feature == "dependency_of_unchanged")
    };
    assert_eq!(["app", "flask"].map(is_dependency_linked), [true, false]);
}

#[test]
fn import_that_is_no_longer_callable_points_to_its_package() {
    let format_log = |version| format!("app@1.0.0 /app\n+-- ms@{version}.0.0\n`-- quill@{version}.0.0\n\n");
    let report =
        compare_logs(&format_log(1), &(format_log(2) + "TypeError: ms is not a function\n    at /app/a.js:3:5\n"));
    assert_eq!(get_result(&report), (Verdict::Environment, "ms"));
}

#[test]
fn camel_case_test_name_points_to_a_package() {
    let failure = "=== FAILURES ===\n___ TestVellumParser.test_run ___\nE   assert 1 == 2\n=== 1 failed in 0.1s ===\n";
    let bad = format_installed("quill-2.0 vellum-2.0") + failure;
    assert_eq!(get_result(&compare_logs(&format_installed("quill-1.0 vellum-1.0"), &bad)).1, "vellum");
}

#[test]
fn changed_crate_api_points_to_the_crate_and_its_dependent() {
    let format_log = |rustc: &str, version: &str| {
        format!(
            "rustc {rustc} (4d91de4e4 2025-02-17)\napp v1.0.0 (/app)\n└── quill v{version}\n    └── ink v{version}\n\n"
        )
    };
    let error = "error[E0599]: no function named `refill` found for struct `Pen`\n --> src/a.rs:7:27\n  |\n\
                 help: there is a function `fill`\n --> /h/.cargo/registry/src/index-6f17/ink-0.9.0/src/lib.rs:5:5\n";
    let report = compare_logs(&format_log("1.85.0", "0.8.0"), &(format_log("1.90.0", "0.9.0") + error));
    let mut names: Vec<&str> = report.suspects[..2].iter().map(|suspect| suspect.change.name.as_str()).collect();
    names.sort_unstable();
    assert_eq!(names, ["ink", "quill"]);
}
