//! Each feature fires on one bad log and does not fire on a similar one.

use super::{format_installed, format_traceback, read_log};
use envdiff::Pair;
use envdiff::workflow::training::extract_candidate_features;

fn has_feature(feature: &str, good: &str, bad: &str) -> bool {
    let (good, bad) = (read_log(good), read_log(bad));
    let candidates = extract_candidate_features(Pair::new(&good, &bad)).expect("the bad log has an error");
    candidates.iter().any(|candidate| candidate.features.contains_key(feature))
}

/// Defines one test per row: `feature: environments, error_with_feature, error_without_feature;`.
macro_rules! test_error_features {
    ($($feature:ident: $environments:expr, $positive:expr, $negative:expr;)*) => {$(
        #[test]
        fn $feature() {
            let [good, bad] = $environments.map(String::from);
            assert!(has_feature(stringify!($feature), &good, &format!("{bad}{}\n", $positive)));
            assert!(!has_feature(stringify!($feature), &good, &format!("{bad}{}\n", $negative)));
        }
    )*};
}

/// Defines one test per row: `feature: environments_with_feature, environments_without_feature;`.
macro_rules! test_change_features {
    ($($feature:ident: $positive:expr, $negative:expr;)*) => {$(
        #[test]
        fn $feature() {
            let fires = |[good, bad]: [String; 2]| has_feature(stringify!($feature), &good, &(bad + &raise(OTHER)));
            assert!(fires($positive.map(String::from)));
            assert!(!fires($negative.map(String::from)));
        }
    )*};
}

const OTHER: &str = "ValueError: invalid input";
const REJECTED_CALL: &str = "TypeError: write() got an unexpected keyword argument 'a'";
const C_ERROR: &str = "a.c:3:5: error: invalid operands to binary +";
const GCC: [&str; 2] = ["gcc (GCC) 12.2.0\n", "gcc (GCC) 14.2.0\n"];
const PYTHON: [&str; 2] = ["Python 3.11.9\n", "Python 3.12.1\n"];
const PROBE: [&str; 2] = ["checking for quill.h... yes\n", "checking for quill.h... no\n"];
const QUILL_FILE: &str = "/v/site-packages/quill/core.py";
const REED_FILE: &str = "/v/site-packages/reed/core.py";

fn install(good: &str, bad: &str) -> [String; 2] {
    [good, bad].map(format_installed)
}

fn upgrade(package: &str) -> [String; 2] {
    install(&format!("{package}-1.0 reed-1.0"), &format!("{package}-2.0 reed-1.0"))
}

fn export(name: &str, good: &str, bad: &str) -> [String; 2] {
    [good, bad].map(|value| format!("+ export {name}={value}\n"))
}

fn compile(good_flags: &str, bad_flags: &str) -> [String; 2] {
    [good_flags, bad_flags].map(|flags| format!("gcc -O2 {flags} -c a.c -o a.o\n"))
}

fn check_out(good: &str, bad: &str) -> [String; 2] {
    [good, bad].map(|revision| format!("HEAD is now at {revision} Update\n"))
}

fn pull_image(good: &str, bad: &str) -> [String; 2] {
    [good, bad].map(|reference| format!("#4 [1/3] FROM example.org/library/python:{reference}\n"))
}

fn install_debian(good: &str, bad: &str) -> [String; 2] {
    [good, bad].map(|packages| format!("Package versions: apt_3.0 {packages}\n\n"))
}

fn build_source_package(name: &str, versions: [&str; 2]) -> [String; 2] {
    let banner = "sbuild (Debian sbuild) 0.85.0 (04 January 2023) on vm";
    versions.map(|version| format!("{banner}\nPackage: {name}\nSource Version: {version}\n"))
}

fn finish_in(years: [u32; 2]) -> [String; 2] {
    concatenate(
        build_source_package("app", ["1", "1"]),
        years.map(|year| format!("Finished at {year}-01-02T16:40:06Z\n")),
    )
}

/// Formats a log of uv that installs `project` from its checkout, and upgrades `package`.
fn install_project(project: &str, package: &str) -> [String; 2] {
    ["1.0", "2.0"].map(|version| {
        format!("Installed 2 packages in 5ms\n + {project}==1.0 (from file:///src)\n + {package}=={version}\n")
    })
}

fn concatenate([good, bad]: [impl Into<String>; 2], suffixes: [impl AsRef<str>; 2]) -> [String; 2] {
    [good.into() + suffixes[0].as_ref(), bad.into() + suffixes[1].as_ref()]
}

/// Formats the failure of one pytest test that prints `source` and then `exception`.
fn fail_test(source: &str, exception: &str) -> String {
    format!(
        "=== FAILURES ===\n___ test_run ___\n{source}\nE   {exception}\n\napp/main.py:3: Error\n=== 1 failed in 0.1s ==="
    )
}

fn chain_exceptions(first: &str, file: &str) -> String {
    let marker = "During handling of the above exception, another exception occurred:";
    format!("{}\n{marker}\n\n{}", raise(first), format_traceback(&[file], OTHER))
}

fn append_to_good(text: &str, [good, bad]: [impl Into<String>; 2]) -> [String; 2] {
    [good.into() + text, bad.into()]
}

/// Formats an exception that the project's source raises.
fn raise(exception: &str) -> String {
    format_traceback(&["app/main.py"], exception)
}

test_error_features! {
    catalogue_specific: PYTHON, raise("ModuleNotFoundError: No module named 'imp'"), raise(OTHER);
    catalogue_generic: GCC, "a.c:3:5: error: implicit declaration of function 'f'", C_ERROR;
    catalogue_contradicted: concatenate(GCC, compile("", "")), "a.c:3:5: error: implicit declaration of function 'f'", C_ERROR;
    symptom_specific: export("TZ", "UTC", "Asia/Tokyo"), raise("AssertionError: 2024-01-01 != 2024-01-02"), raise(OTHER);
    symptom_likely: compile("-std=c99", "-std=c17"), C_ERROR, raise(OTHER);
    symptom_weak: export("CPATH", "/a", "/b"), C_ERROR, raise(OTHER);

    innermost_frame: upgrade("quill"), format_traceback(&[QUILL_FILE], OTHER), format_traceback(&[QUILL_FILE, REED_FILE], OTHER);
    outer_frame: upgrade("quill"), format_traceback(&[QUILL_FILE, REED_FILE], OTHER), format_traceback(&[QUILL_FILE], OTHER);
    calling_frame: upgrade("quill"), format_traceback(&[QUILL_FILE, "app/main.py"], OTHER), format_traceback(&["app/main.py", QUILL_FILE], OTHER);
    nearest_frame: upgrade("quill"), format_traceback(&[QUILL_FILE, "/usr/lib/python3.12/json/decoder.py"], OTHER), format_traceback(&[QUILL_FILE], OTHER);
    argument_frame: upgrade("quill"), format_traceback(&["app/main.py", QUILL_FILE], "KeyError: 'a'"), format_traceback(&["app/main.py", QUILL_FILE], OTHER);
    rethrowing_frame: upgrade("quill"), chain_exceptions("OSError: closed", QUILL_FILE), format_traceback(&[QUILL_FILE], OTHER);
    declaration_frame: install_debian("libquill-dev_1.0", "libquill-dev_2.0"), format!("{C_ERROR}\n/usr/include/quill/a.h:9:5: note: declared here"), C_ERROR;
    raising_frame: upgrade("quill"), format_traceback(&["app/main.py", QUILL_FILE], OTHER).replace("call()", "raise error"), format_traceback(&["app/main.py", QUILL_FILE], OTHER);
    importing_frame: install("quill-1.0 reed-1.0", "quill-2.0 reed-2.0"),
        format_traceback(&[QUILL_FILE], "ModuleNotFoundError: No module named 'reed.tip'"),
        format_traceback(&[QUILL_FILE], "ModuleNotFoundError: No module named 'vellum'");
    runner_frame: upgrade("pytest"),
        format_traceback(&["/v/site-packages/_pytest/main.py", "/v/site-packages/pytest/a.py"], OTHER),
        format_traceback(&["/v/site-packages/_pytest/main.py", "app/main.py"], OTHER);

    removed_provider: install("quill-1.0 reed-1.0", "reed-1.0"), raise("ModuleNotFoundError: No module named 'quill'"), raise("ModuleNotFoundError: No module named 'vellum'");
    provides_missing_item: upgrade("quill"), raise("ModuleNotFoundError: No module named 'quill.pen'"), raise("ModuleNotFoundError: No module named 'vellum.pen'");
    missing_member: upgrade("quill"), raise("ImportError: cannot import name 'Pen' from 'quill'"), raise("ImportError: cannot import name 'quill' from 'vellum'");
    symbol_prefix: upgrade("quill"), "a.c:3:5: error: unknown type name 'quill_pen'", "a.c:3:5: error: unknown type name 'pen_quill'";
    uninstallable_package: install_debian("quill_1.0", "quill_2.0"), "E: Unable to locate package quill", "E: Unable to locate package vellum";
    removed_package_of_kind: install("quill-1.0 reed-1.0", "reed-1.0"), raise("ModuleNotFoundError: No module named 'vellum'"), raise(OTHER);
    failed_package: upgrade("quill"), "ERROR: Failed building wheel for quill", "ERROR: Failed building wheel for vellum";
    incompatible_version: upgrade("quill"),
        "ERROR: Package 'quill' requires a different Python: 3.8.1 not in '>=3.9'",
        "ERROR: Package 'vellum' requires a different Python: 3.8.1 not in '>=3.9'";

    name_in_message: upgrade("quill"), raise("ValueError: quill needs a name"), raise("ValueError: tranquillity");
    called_function: upgrade("quill"), fail_test("quill.pen.write(a=1)", REJECTED_CALL), fail_test("write(quill.pen())", REJECTED_CALL);
    exception_module: upgrade("quill"), raise("quill.errors.PenError: empty"), raise("ValueError: quill.Pen is empty");
    original_exception: upgrade("quill"), chain_exceptions("quill.errors.PenError: empty", REED_FILE), raise("quill.errors.PenError: empty");
    name_in_adjacent_line: upgrade("quill"), fail_test("quill.run()", OTHER), fail_test("import quill.pen", "ModuleNotFoundError: No module named 'quill.pen'");
    name_in_context: upgrade("quill"), fail_test("quill.run()\na\nb\nc\nd\ne", OTHER), format!("quill.run()\na\nb\nc\nd\ne\n{}", raise(OTHER));
    name_in_command: install_debian("libquill-dev_1.0", "libquill-dev_2.0"), format!("gcc -O2 a.c -lquill\n{C_ERROR}"), format!("gcc -O2 a.c -lm\n{C_ERROR}");
    runner_in_message: upgrade("pytest"), raise("ValueError: not supported by pytest"), raise(OTHER);
    version_in_path: upgrade("quill"), raise("OSError: cannot read quill-2.0/pen"), raise("OSError: cannot read quill-1.0/pen");
    name_in_test: upgrade("quill"), format_traceback(&["tests/test_quill.py"], OTHER), format_traceback(&["tests/test_main.py"], OTHER);
    version_in_message: upgrade("quill"), raise("ValueError: removed in Quill 2.0"), raise("ValueError: removed in Quill 3.0");
    api_name: upgrade("numpy"), raise("TypeError: unsupported dtype"), raise(OTHER);
    dependency_of_unchanged: install("flask-2.0 werkzeug-2.0", "flask-2.0 werkzeug-2.1"),
        format_traceback(&["/v/site-packages/flask/app.py"], OTHER), raise(OTHER);

    dependency_of_changed: install("flask-2.0 werkzeug-2.0", "flask-2.1 werkzeug-2.1"), format_traceback(&["/v/site-packages/flask/app.py"], OTHER), raise(OTHER);
    toolchain_of_unchanged: concatenate(PYTHON, install("quill-1.0", "quill-1.0")), format_traceback(&[QUILL_FILE], OTHER), format_traceback(&[QUILL_FILE, "app/main.py"], OTHER);
    introduces_package: append_to_good("Finished: SUCCESS\n", install("flask-1.0", "flask-2.0 werkzeug-2.0")), format_traceback(&["/v/site-packages/werkzeug/a.py"], OTHER), raise(OTHER);

    failed_command: upgrade("quill"), format!("+ quill run\n{}", raise(OTHER)), format!("+ vellum run\n{}", raise(OTHER));
    tool_replaced: ["gcc (GCC) 12.2.0\n", "clang version 18.1.0\n"], C_ERROR, raise(OTHER);
    failed_checker: upgrade("mypy"), "app/main.py:3: error: Incompatible return value type  [return-value]", raise(OTHER);
    emitting_tool: upgrade("typescript"), "src/a.ts(1,1): error TS2322: Type 'a' is not assignable", raise(OTHER);
    language_error: PYTHON, raise("SyntaxError: invalid syntax"), raise(OTHER);
    standard_library_frame: PYTHON, format_traceback(&["/usr/lib/python3.12/json/decoder.py"], OTHER), raise(OTHER);
    compiler_error: GCC, C_ERROR, raise(OTHER);
    toolchain: PYTHON, raise(OTHER), C_ERROR;
    language_mismatch: PYTHON, C_ERROR, raise(OTHER);

    promoted_warning: append_to_good("a.c:3:5: warning: invalid operands to binary +\n", GCC), C_ERROR, "a.c:3:5: error: too many initializers";
    new_warning_under_werror: GCC, "a.c:3:5: error: the comparison is always true [-Werror=address]", C_ERROR;
    deprecation_in_good_log: append_to_good("a.py:1: DeprecationWarning: quill will remove 'sharpen'\n", upgrade("quill")),
        raise("TypeError: unexpected keyword argument 'sharpen'"), raise("TypeError: unexpected keyword argument 'refill'");

    flag_makes_warning_fatal: compile("", "-Werror"), "a.c:3:5: error: unused variable 'x' [-Werror=unused-variable]", C_ERROR;
    setting_in_message: export("PEN_MODE", "a", "b"), raise("ValueError: invalid PEN_MODE"), raise("ValueError: invalid PEN_MODE_2");
    value_in_message: export("PEN_DIR", "/opt/old", "/opt/new"), raise("OSError: cannot read /opt/new/pen"), raise("OSError: cannot read /opt/old/pen");
    setting_in_context: compile("", "-DPEN_MODE"), format!("{C_ERROR}\n    3 | PEN_MODE + a"), C_ERROR;
    library_not_linked: ["gcc a.o -o a -lquill -lm\n", "gcc a.o -o a -lm\n"], "a.c:3: undefined reference to `quill_open'", "a.c:3: undefined reference to `reed_open'";
    variable_word_in_message: export("PYTHON_FROZEN_MODULES", "on", "off"), raise("ValueError: not frozen"), raise(OTHER);
    clock_shift: finish_in([2026, 2027]), raise("ValueError: invalid TLS handshake"), raise(OTHER);
    toolchain_variable: export("PYTHONFLAGS", "a", "b"), raise(OTHER), C_ERROR;
    platform_error: pull_image("3.11", "3.12"), "E: Unable to locate package quill", raise(OTHER);
    image_provides_toolchain: pull_image("3.11", "3.12"), raise(OTHER), C_ERROR;
    no_link_to_error: upgrade("quill"), raise(OTHER), raise("ValueError: quill needs a name");
    version_not_shown: PYTHON, format_traceback(&[QUILL_FILE], OTHER), raise(OTHER);

    overlapping_evidence: upgrade("quill"), format_traceback(&[QUILL_FILE], "ValueError: quill needs a name"), format_traceback(&[QUILL_FILE], OTHER);

    project_attribute: upgrade("quill"), fail_test("self.pen.run()", "AttributeError: 'A' object has no attribute 'pen'"), fail_test("a.pen.run()", "AttributeError: 'A' object has no attribute 'pen'");
    test_assertion: upgrade("quill"), raise("AssertionError: 1 != 2"), fail_test("write(a=1)", REJECTED_CALL);
    text_assertion: upgrade("quill"), raise("AssertionError: '<p>a title</p>' != '<p>A title</p>'"), raise("AssertionError: 1 != 2");
    project_in_message: install_project("app", "quill"), raise("app.errors.PenError: empty"), raise("quill.errors.PenError: empty");
    spelling_suggestion: upgrade("quill"), raise("NameError: name 'pne' is not defined. Did you mean: 'pen'?"), raise("NameError: name 'pne' is not defined");
    setup_error: GCC, "/bin/sh: 1: quill: not found", C_ERROR;
    dependency_load_error: upgrade("quill"), format_traceback(&["app/main.py", QUILL_FILE], OTHER).replace("in run", "in <module>"), format_traceback(&["app/main.py", QUILL_FILE], OTHER);
    network_error: upgrade("quill"), "curl: (7) Failed to connect to example.org port 443: Connection refused", "curl: (7) Failed to connect to localhost port 443: Connection refused";
    resource_error: GCC, "gcc: fatal error: Killed signal terminated program cc1", C_ERROR;
    timeout_error: GCC, "E: Build killed with signal TERM after 150 minutes of inactivity", C_ERROR;
    installation_error: GCC, "E: Unable to locate package quill", C_ERROR;
    conflict_marker: GCC, "a.c:3:1: error: version control conflict marker in file", C_ERROR;
    syntax_error: upgrade("quill"), raise("SyntaxError: invalid syntax"), format_traceback(&[QUILL_FILE], "SyntaxError: invalid syntax");
    undefined_name: upgrade("quill"), raise("NameError: name 'x' is not defined"), format_traceback(&[QUILL_FILE], "NameError: name 'x' is not defined");
    invalid_value: upgrade("quill"), raise("IndexError: list index out of range"), raise(OTHER);
    missing_project_module: upgrade("quill"), raise("ModuleNotFoundError: No module named 'app.pen'"), raise("ModuleNotFoundError: No module named 'quill.pen'");
    project_frame: upgrade("quill"), raise(OTHER), format_traceback(&["tests/test_main.py"], OTHER);
    project_build_error: GCC, C_ERROR, "/usr/include/quill/a.h:3:5: error: invalid operands to binary +";
    deprecation_error: upgrade("quill"), raise("AttributeError: pen was removed"), raise(OTHER);
    warning_as_error: upgrade("quill"), raise("UserWarning: pen is slow"), raise(OTHER);
    outage: upgrade("quill"), raise("OSError: HTTP Error 503: Service Unavailable"), raise("OSError: HTTP Error 404: Not Found");
    same_revision_test_failure: check_out("4f2a9c1", "4f2a9c1"), raise("AssertionError: 1 != 2"), raise(OTHER);
}

#[test]
fn facts_that_may_not_have_changed_need_a_link_to_the_error() {
    let failed_build = String::from("ERROR: Failed building wheel for quill\n");
    let cases = [
        ("only_in_good_log", [format_installed("quill-1.0"), PYTHON[0].into()], failed_build),
        ("only_in_bad_log", [PYTHON[0].into(), format_installed("quill-1.0")], raise("ValueError: quill needs a name")),
        ("circumstance", finish_in([2026, 2027]), raise("ValueError: certificate has expired")),
    ];
    for (feature, [good, bad], error) in cases {
        assert!(has_feature(feature, &good, &format!("{bad}{error}")), "{feature}");
        assert!(!has_feature(feature, &good, &(bad + &raise(OTHER))), "{feature}");
    }
}

#[test]
fn missing_module_confirms_that_its_package_was_removed() {
    let bad = format!("{}{}", PYTHON[0], raise("ModuleNotFoundError: No module named 'quill'"));
    let features = ["removed_package", "only_in_good_log"];
    assert_eq!(features.map(|feature| has_feature(feature, &format_installed("quill-1.0"), &bad)), [true, false]);
}

#[test]
fn generated_tables_link_files_and_modules_to_their_packages() {
    let [good, bad] = install_debian("procps_4.0 quill_1.0", "quill_1.0");
    assert!(has_feature("removed_provider", &good, &format!("{bad}/bin/sh: 1: pgrep: not found\n")));
    assert!(!has_feature("removed_provider", &good, &format!("{bad}/bin/sh: 1: vellum: not found\n")));
    let [good, bad] = upgrade("dnspython");
    assert!(has_feature("innermost_frame", &good, &(bad + &format_traceback(&["/v/site-packages/dns/a.py"], OTHER))));
}

#[test]
fn only_a_deprecation_in_the_standard_library_is_a_language_error() {
    let fires = |name: &str| {
        let error = raise(&format!("DeprecationWarning: {name} is deprecated"));
        has_feature("language_error", PYTHON[0], &format!("{}{error}", PYTHON[1]))
    };
    assert_eq!(["ast.Str", "quill.Pen"].map(fires), [true, false]);
}

#[test]
fn name_of_one_package_is_not_an_alias_of_another() {
    let error = raise("ValueError: quill needs a name");
    let [good, bad] = install("quill-core-1.0", "quill-core-2.0");
    assert!(has_feature("name_in_message", &good, &(bad + &error)));
    let [good, bad] = install("quill-1.0 quill-core-1.0", "quill-1.0 quill-core-2.0");
    assert!(!has_feature("name_in_message", &good, &(bad + &error)));
}

#[test]
fn changed_paths_select_the_source_features() {
    let list_features = |changed_path: &str| {
        let [good, bad] = check_out("4f2a9c1", "b81d7e3");
        let (good, mut bad) = (read_log(&good), read_log(&(bad + &raise(OTHER))));
        bad.changed_paths = Some(vec![changed_path.into()]);
        let source = extract_candidate_features(Pair::new(&good, &bad)).unwrap().remove(0);
        ["no_source_file_changed", "error_in_changed_file"].map(|feature| source.features.contains_key(feature))
    };
    assert_eq!(list_features("uv.lock"), [true, false]);
    assert_eq!(list_features("app/main.py"), [false, true]);
    assert_eq!(list_features("app/other.py"), [false, false]);
}

test_change_features! {
    major_upgrade: upgrade("quill"), install("quill-2023.3", "quill-2024.1");
    version_distance: install("quill-1.0.0", "quill-1.1.0"), install("quill-1.0.0", "quill-1.0.1");
    patch_release: install("quill-1.0.0", "quill-1.0.1"), install("quill-0.0.1", "quill-0.1.0");
    added_package: append_to_good("Finished: SUCCESS\n", install("reed-1.0", "quill-1.0 reed-1.0")), upgrade("quill");
    removed_package: install("quill-1.0 reed-1.0", "reed-1.0"), upgrade("quill");
    indirect_dependency: install("flask-2.0 werkzeug-2.0", "flask-2.0 werkzeug-2.1"), upgrade("werkzeug");
    test_tool: upgrade("pytest-cov"), upgrade("quill");
    type_stubs: upgrade("types-quill"), upgrade("quill");
    low_risk: upgrade("certifi"), upgrade("quill");
    ci_host: ["git version 2.39.2\n", "git version 2.40.0\n"], PYTHON;
    project_under_test: upgrade("app"), upgrade("quill");
    high_risk_variable: export("TAR_OPTIONS", "-v", "-p"), export("PEN_MODE", "a", "b");
    image_tag: pull_image("3.11", "3.12"), upgrade("quill");
    rebuild: install_debian("quill_1.0-1", "quill_1.0-1+b1"), install_debian("quill_1.0-1", "quill_1.1-1");
    setting: export("PEN_MODE", "a", "b"), upgrade("quill");
    project_dependency: install_project("flask", "werkzeug"), install_project("flask", "quill");
    direct_dependency: concatenate(["Collecting quill (from -r a.txt (line 1))\n"; 2], upgrade("quill")), concatenate(["Collecting quill (from reed->-r a.txt (line 1))\n"; 2], upgrade("quill"));
    build_dependency: ["1.0", "2.0"].map(|version| format!("+ apt-get install -y quill\nSetting up quill ({version}) ...\n")), install_debian("quill_1.0", "quill_2.0");
    extended_package: install_project("quill-export", "quill"), install_project("app", "quill");
    probe_lost: PROBE, [PROBE[1], PROBE[0]];
    owns_lost_probe: concatenate(upgrade("quill"), PROBE), concatenate(upgrade("vellum"), PROBE);
    os_release: ["22.04.4", "24.04.1"].map(|release| format!("Description:\tUbuntu {release} LTS\n")), ["22.04.4", "22.04.5"].map(|release| format!("Description:\tUbuntu {release} LTS\n"));
    image_digest: pull_image("3.11@sha256:4f2a", "3.11@sha256:b81d"), pull_image("3.11", "3.12");
    generic_change: concatenate([PYTHON[0]; 2], ["Loaded quill version 1.0.0\n", "Loaded quill version 2.0.0\n"]), upgrade("quill");
    project_version_changed: build_source_package("app", ["1.0-1", "1.1-1"]), build_source_package("app", ["1.0-1", "1.0-1+b1"]);
    revision_unchanged: check_out("4f2a9c1", "4f2a9c1"), upgrade("quill");
    no_package_versions: PYTHON, upgrade("quill");
}
