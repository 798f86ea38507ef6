//! `envdiff vary` on real builds. Each fix that a report suggests is applied, and the project is rebuilt.

use crate::support::{Run, TestDirectory, create_command, is_program_installed, run};
use serde_json::{Value, json};

/// Options that make each tool reproducible. A test omits one of them.
const TAR: &str = "--mtime=@$SOURCE_DATE_EPOCH|--mode=go=rX,u+rw|--owner=0 --group=0 --numeric-owner|--sort=name";
const CREATE_FILES: &str = "mkdir d; for n in Beta alpha Gamma delta; do echo $n >d/$n; done";

struct Project {
    directory: TestDirectory,
}

impl Project {
    /// Returns `None` if one of `programs`, or a program that applies the variations, is missing.
    fn new(programs: &[&str]) -> Option<Self> {
        let required = ["faketime", "unshare", "disorderfs", "diffoscope"].iter().chain(programs);
        required.copied().all(is_program_installed).then(|| Project { directory: TestDirectory::new() })
    }

    fn run_vary(&self, script: &str, format: &str) -> Run {
        self.directory.write("source/build.sh", format!("mkdir -p dist\n{script}\n"));
        let arguments = ["vary", "--format", format, "--artifact", "dist/*", "--", "sh", "-ex", "build.sh"];
        let mut command = create_command();
        command.args(arguments).current_dir(self.directory.path("source"));
        run(command.env("TMPDIR", self.directory.root()).env("SOURCE_DATE_EPOCH", "1700000000"))
    }

    fn vary(&self, script: &str) -> Value {
        self.run_vary(script, "json").parse_json()
    }
}

fn get_suspect_names(report: &Value) -> Vec<&str> {
    report["suspects"].as_array().unwrap().iter().map(|suspect| suspect["name"].as_str().unwrap()).collect()
}

fn is_skipped(report: &Value, variation: &str) -> bool {
    report["skipped"].as_array().unwrap().iter().any(|skipped| skipped["variation"] == variation)
}

/// Checks that `leaky` leaks exactly `variations`, that their fixes mention every one of `fix_parts`, that the
/// report cites a command with `program`, and that `fixed`, which uses those parts, is reproducible.
#[track_caller]
fn assert_fix_works(program: &str, leaky: &str, variations: &[&str], fix_parts: &[&str], fixed: &str) {
    let Some(project) = Project::new(&[program]) else { return };
    let report = project.vary(leaky);
    // A container may forbid FUSE or user namespaces, and the report must then say so.
    if variations.iter().any(|variation| is_skipped(&report, variation)) {
        return;
    }
    assert_eq!(get_suspect_names(&report), variations, "{report:#}");
    assert!(report["trials"].as_u64().unwrap() <= 4 + variations.len() as u64, "{report:#}");
    let sources = report["leaks"].as_array().unwrap().iter().flat_map(|leak| leak["sources"].as_array().unwrap());
    let fixes: String = sources.clone().map(|source| source["fix"].as_str().unwrap()).collect();
    for part in fix_parts {
        assert!(fixes.contains(part) && fixed.contains(part), "{part}: {fixes}");
    }
    assert!(
        sources.into_iter().all(|source| source["command"]["text"].as_str().is_some_and(|text| text.contains(program))),
        "{report:#}"
    );
    let report = project.vary(fixed);
    assert_eq!((&report["reproducible"], &report["trials"]), (&json!(true), &json!(2)), "{report:#}");
}

#[test]
fn gzip_fix_removes_the_date() {
    let format_script = |gzip: &str| format!("echo text >a.1; {gzip} -c a.1 >dist/a.1.gz");
    assert_fix_works("gzip", &format_script("gzip -9"), &["date"], &["gzip -n"], &format_script("gzip -n"));
}

#[test]
fn tar_fixes_remove_date_umask_user_and_file_order() {
    let options: Vec<&str> = TAR.split('|').collect();
    let format_script = |options: &[&str]| format!("{CREATE_FILES}; tar {} -cf dist/a.tar d", options.join(" "));
    let variations = ["date", "user", "umask", "link_order"];
    assert_fix_works("tar", &format_script(&[]), &variations, &options, &format_script(&options));
}

#[test]
fn repacking_fixes_an_archive_from_another_tool() {
    let Some(project) = Project::new(&["python3"]) else { return };
    let leaky = format!("{CREATE_FILES}; python3 -m tarfile -c dist/a.tar d");
    let report = project.vary(&leaky);
    let fix = report["leaks"][0]["sources"][0]["fix"].as_str().unwrap();
    assert!(fix.contains("--mtime") && fix.contains("repack it"), "{fix}");
    let options = TAR.replace('|', " ");
    let fixed = format!("{leaky}; mkdir x; tar -xf dist/a.tar -C x; tar {options} -cf dist/a.tar -C x d");
    assert_eq!(project.vary(&fixed)["reproducible"], true);
}

#[test]
fn zip_fixes_remove_every_leak() {
    let parts = ["touch -d @$SOURCE_DATE_EPOCH", "chmod -R u=rwX,go=rX", "| LC_ALL=C sort |", "TZ=UTC zip", "zip -X"];
    let [touch, chmod, sort, ..] = parts;
    let fixed = format!("{CREATE_FILES}; {touch} d/*; {chmod} d; ls d/* {sort} TZ=UTC zip -X dist/a.zip -@");
    let leaky = format!("{CREATE_FILES}; zip -q dist/a.zip $(ls d/*)");
    assert_fix_works("zip", &leaky, &["date", "timezone", "locale", "user", "umask"], &parts, &fixed);
}

#[test]
fn jar_fix_removes_date_and_time_zone() {
    let format_script = |option: &str| format!("echo text >a.txt; jar {option} --create --file dist/a.jar a.txt");
    let option = "--date=2020-01-01T00:00:00Z";
    assert_fix_works("jar", &format_script(""), &["date", "timezone"], &[option], &format_script(option));
}

#[test]
fn ar_fix_removes_member_metadata() {
    let format_script = |ar: &str| format!("echo text >a.txt; {ar} dist/liba.a a.txt");
    assert_fix_works(
        "ar",
        &format_script("ar rcsU"),
        &["date", "user", "umask"],
        &["ar rcsD"],
        &format_script("ar rcsD"),
    );
}

#[test]
fn prefix_map_removes_the_build_path() {
    let format_script =
        |option: &str| format!("echo 'int main(void) {{ return 0; }}' >a.c; gcc -g {option} a.c -o dist/a");
    let option = "-ffile-prefix-map=$PWD=.";
    assert_fix_works("gcc", &format_script(""), &["build_path"], &[option], &format_script(option));
}

#[test]
fn source_date_epoch_fixes_the_date_macros() {
    let source = r#"echo 'const char *when = __DATE__ " " __TIME__; int main(void) { return 0; }' >a.c"#;
    let format_script = |setup: &str| format!("{source}; {setup}; gcc -O1 a.c -o dist/a");
    let (leaky, fixed) = (format_script("unset SOURCE_DATE_EPOCH"), format_script("export SOURCE_DATE_EPOCH=1"));
    assert_fix_works("gcc", &leaky, &["date", "timezone"], &["SOURCE_DATE_EPOCH="], &fixed);
}

#[test]
fn sorting_the_link_inputs_removes_the_file_order() {
    let sources = "for n in main one two; do echo \"int $n(void) { return 0; }\" >$n.c; done";
    let format_script = |filter: &str| format!("{sources}; gcc -O1 $(find . -name '*.c' {filter}) -o dist/a");
    let filter = "| LC_ALL=C sort";
    assert_fix_works("gcc", &format_script(""), &["link_order"], &[filter], &format_script(filter));
}

#[test]
fn compileall_fixes_remove_build_path_and_date() {
    let format_script = |options: &str| {
        format!(
            "unset SOURCE_DATE_EPOCH; echo 'a = 1' >a.py; python3 -m compileall {options} -b $PWD/a.py; mv a.pyc dist"
        )
    };
    let options = ["-s $PWD", "--invalidation-mode checked-hash"];
    assert_fix_works(
        "python3",
        &format_script(""),
        &["date", "build_path"],
        &options,
        &format_script(&options.join(" ")),
    );
}

#[test]
fn sorted_list_removes_the_file_order_from_a_zip_archive() {
    let setup = format!("{CREATE_FILES}; touch -d @$SOURCE_DATE_EPOCH d/*; chmod 644 d/*");
    let format_script = |filter: &str| format!("{setup}; find d -type f {filter} TZ=UTC zip -X dist/a.zip -@");
    let filter = "| LC_ALL=C sort |";
    assert_fix_works("zip", &format_script("|"), &["link_order"], &[filter], &format_script(filter));
}

#[test]
fn generic_fixes_remove_leaks_from_generated_text() {
    // `(variation, part of its fix, leaking command, fixed command)`
    let cases = [
        ("date", "SOURCE_DATE_EPOCH", "date -u +%F", "date -u -d @$SOURCE_DATE_EPOCH +%F"),
        ("timezone", "`date -u`", "date -d @1700000000 '+%F %T'", "date -u -d @1700000000 '+%F %T'"),
        ("locale", "LC_ALL=C.UTF-8", "date -u -d @1700000000", "LC_ALL=C.UTF-8 date -u -d @1700000000"),
        ("build_path", "relative", "realpath build.sh", "realpath --relative-to=. build.sh"),
        ("user", "fixed value", "echo user=$(id -nu)", "echo user=builder"),
        ("hostname", "fixed value", "uname -n", "echo localhost"),
        ("umask", "`install -m`", "touch a; stat -c %A a", "install -m 644 /dev/null a; stat -c %A a"),
        ("jobs", "Omit the job count", "echo jobs=$(nproc)", "echo jobs="),
    ];
    let Some(project) = Project::new(&[]) else { return };
    let report = project.vary(&cases.map(|(name, _, leaky, _)| format!("({leaky}) >dist/{name}")).join("\n"));
    for (name, fix_part, ..) in cases.iter().filter(|(name, ..)| !is_skipped(&report, name)) {
        let leak = report["leaks"].as_array().unwrap().iter().find(|leak| leak["variation"] == *name);
        let source = &leak.unwrap_or_else(|| panic!("{name} is missing: {report:#}"))["sources"][0];
        assert_eq!(source["file"], format!("dist/{name}"), "{report:#}");
        assert!(source["fix"].as_str().unwrap().contains(fix_part), "{source}");
    }
    let report = project.vary(&cases.map(|(name, .., fixed)| format!("({fixed}) >dist/{name}")).join("\n"));
    assert_eq!(report["reproducible"], true, "{report:#}");
}

/// Checks that the archive that `command` writes from new files is deterministic, and leaks the date and the umask.
fn check_container(programs: &[&str], command: &str) {
    let Some(project) = Project::new(programs) else { return };
    let report = project.vary(&format!("unset SOURCE_DATE_EPOCH; {CREATE_FILES}; {command}"));
    assert_eq!(report["deterministic"], true, "{report:#}");
    assert_eq!(get_suspect_names(&report), ["date", "umask"]);
}

crate::repro::define_cases! { container => check_container;
    v7_tar: &[], "tar --format=v7 --owner=0 --group=0 --sort=name -czf dist/a.tar.gz d";
    compressed_ar_member: &["ar"], "tar --owner=0 --group=0 --sort=name -czf a.tar.gz d; ar rcD dist/a.deb a.tar.gz";
    lzip: &["lzip"], "tar --owner=0 --group=0 --sort=name --lzip -cf dist/a.tar.lz d";
}

#[test]
fn umask_leak_is_found_if_the_build_only_removes_write_permissions() {
    let Some(project) = Project::new(&[]) else { return };
    let report = project.vary("chmod go-w build.sh; stat -c %A build.sh >dist/a");
    assert_eq!(get_suspect_names(&report), ["umask"]);
}

#[test]
fn rustc_runs_without_libfaketime_and_its_fix_removes_the_build_path() {
    let Some(project) = Project::new(&["rustc"]) else { return };
    let format_script = |option: &str| {
        format!("echo 'pub fn run() {{}}' >a.rs; timeout 60 rustc {option} --crate-type=rlib --out-dir dist $PWD/a.rs")
    };
    let option = "--remap-path-prefix=$PWD=.";
    let report = project.vary(&format_script(""));
    assert_eq!(get_suspect_names(&report), ["build_path"]);
    assert!(report["skipped"].to_string().contains("`rustc` ran with the real clock"), "{report:#}");
    let source = &report["leaks"][0]["sources"][0];
    assert!(source["file"].as_str().unwrap().starts_with("dist/liba.rlib"), "{source}");
    assert!(source["fix"].as_str().unwrap().starts_with(&format!("Compile with `{option}`")), "{source}");
    assert_eq!(project.vary(&format_script(option))["reproducible"], true);
}

#[test]
fn build_that_fails_under_libfaketime_runs_with_the_real_clock() {
    let Some(project) = Project::new(&[]) else { return };
    let report = project.vary(r#"test -z "$FAKETIME"; echo $TZ >dist/a"#);
    assert!(is_skipped(&report, "date"), "{report:#}");
    assert_eq!(get_suspect_names(&report), ["timezone"]);
}

#[test]
fn source_times_of_a_fresh_checkout_are_varied() {
    let Some(project) = Project::new(&["gzip"]) else { return };
    project.directory.write("source/.git/HEAD", "ref: refs/heads/main\n");
    assert_eq!(get_suspect_names(&project.vary("gzip -c build.sh >dist/a.gz")), ["date"]);
}

#[test]
fn frozen_clock_is_one_instant_in_every_time_zone() {
    let Some(project) = Project::new(&[]) else { return };
    assert_eq!(get_suspect_names(&project.vary("date -u '+%F %T' >dist/a")), ["date"]);
}

#[test]
fn partly_normalized_modes_are_traced_to_automake_style_tar() {
    let Some(project) = Project::new(&[]) else { return };
    let command = "${TAR-tar} --mtime=@0 --owner=0 --group=0 --sort=name -cf - d | gzip -n >dist/a.tgz";
    project.directory.write("source/Makefile", format!("all:\n\t{}\n", command.replace('$', "$$")));
    let report = project.vary(&format!("{CREATE_FILES}; chmod -R a+r d; make"));
    assert_eq!((get_suspect_names(&report), &report["trials"]), (vec!["umask"], &json!(3)));
    let source = &report["leaks"][0]["sources"][0];
    assert_eq!([&source["file"], &source["part"], &source["command"]["text"]], ["dist/a.tgz", "member modes", command]);
}

#[test]
fn leaks_without_a_recognizable_trace_are_found_by_checksum() {
    let Some(project) = Project::new(&[]) else { return };
    let report = project.vary("echo $LOGNAME $MAKEFLAGS | cksum >dist/a");
    assert_eq!(get_suspect_names(&report), ["user", "jobs"]);
}

#[test]
fn random_output_is_not_blamed_on_a_variation() {
    let Some(project) = Project::new(&[]) else { return };
    let report = project.vary("od -An -N16 -tx8 /dev/urandom >dist/key; echo $LOGNAME >dist/user");
    assert_eq!(
        [&report["deterministic"], &report["suspects"], &report["unproved"]],
        [&json!(false), &json!([]), &json!(["user"])]
    );
    assert_eq!(report["unexplained"][0]["file"], "key");
}

#[test]
fn variation_that_breaks_the_build_is_skipped() {
    let Some(project) = Project::new(&[]) else { return };
    let report = project.vary("test $(umask) = 0022; echo $TZ >dist/a");
    assert!(is_skipped(&report, "umask"), "{report:#}");
    assert_eq!(get_suspect_names(&report), ["timezone"]);
}

#[test]
fn text_report_names_file_command_and_fix_and_leaves_the_source_unchanged() {
    let Some(project) = Project::new(&["gzip"]) else { return };
    let stale_artifact = project.directory.write("source/dist/old", "stale");
    let text = project.run_vary("echo text >a.1; gzip -9 -c a.1 >dist/a.1.gz", "text").assert_status(1).stdout;
    assert!(
        text.contains(
            "dist/a.1.gz, gzip header\n    build-2.log:3  + gzip -9 -c a.1\n    Fix: Compress with `gzip -n`."
        ),
        "{text}"
    );
    assert_eq!(std::fs::read_to_string(stale_artifact).unwrap(), "stale");
    assert!(!std::fs::exists(project.directory.path("source/a.1")).unwrap());
}

#[test]
fn failing_baseline_and_unmatched_glob_are_errors() {
    let project = Project { directory: TestDirectory::new() };
    project.run_vary("exit 3", "text").assert_error(&["failed with exit status: 3", "build-", ".log", "hint:"]);
    project.run_vary("true", "text").assert_error(&["wrote no file that matches dist/*"]);
}
