//! `envdiff pin`, except the tests with real installers, which are in `bisect::install`.

use crate::support::{TestDirectory, get_pair_paths, run, run_envdiff};
use std::path::Path;
use std::process::Command;

#[test]
fn sourced_script_restores_exact_values() {
    let values =
        ["a b", "it's", "$(touch ran)", "`touch ran`", "x\"; touch ran; \"", "back\\slash", "!! * ~ #", "é", "-n", ""];
    let directory = TestDirectory::new();
    let good: String = values.iter().enumerate().map(|(number, value)| format!("V{number}={value}\n")).collect();
    let common = "PATH=/usr/bin:/bin\nLANG=C\nKEPT=1\nCI_JOB_ID=7\n";
    directory.write("good.log", format!("{common}{good}API_TOKEN=hunter2hunter2\nmake\n"));
    directory.write("bad.log", format!("{common}V0=other\nADDED=1\nmake\n"));
    let script = directory.run_envdiff(["pin", "good.log", "bad.log", "--all"]).assert_status(1).stdout;
    directory.write("pin.sh", &script);
    assert!(script.contains("# Not restored, because its value is a secret: env API_TOKEN"), "{script}");
    assert!(!script.contains("hunter2") && !script.contains("CI_JOB_ID"), "{script}");
    let environment =
        run(Command::new("sh").args(["-ec", "export ADDED=1; . ./pin.sh; env"]).current_dir(directory.root()))
            .assert_status(0)
            .stdout;
    for line in good.lines().chain(["KEPT=1"]) {
        assert!(environment.lines().any(|found| found == line), "{line} is not in {environment}");
    }
    assert!(!environment.contains("ADDED=") && !directory.root().join("ran").exists());
}

#[test]
fn without_all_only_the_top_suspect_is_restored() {
    let [good, bad] = get_pair_paths("uv-webapp");
    let top = run_envdiff(["pin", &good, &bad]).assert_status(1).stdout;
    assert_eq!(
        top.lines().filter(|line| line.contains("==") && !line.contains(' ')).collect::<Vec<_>>(),
        ["werkzeug==2.2.2"],
        "{top}"
    );
    assert!(run_envdiff(["pin", &good, &bad, "--all"]).stdout.contains("\nflask=="));
    assert_eq!(run_envdiff(["pin", &good, &good]).assert_status(0).stdout, "# Nothing changed.\n");
}

#[test]
fn debian_build_gets_apt_and_debbisect() {
    let [good, bad] = get_pair_paths("sbuild-relayctl");
    let pin = crate::support::run_json(["pin", &good, &bad]);
    let install = pin["commands"][0].as_str().unwrap();
    assert!(
        install.starts_with("apt-get install")
            && install.contains(" 'libgpiod-dev=1.6")
            && install.contains(" 'libgpiod2=")
    );
    let debbisect = |pin: serde_json::Value| pin["debbisect"].as_str().unwrap().to_owned();
    assert!(debbisect(pin.clone()).starts_with("DEBIAN_BISECT_SRCPKG=relayctl debbisect '"), "{pin}");
    let directory = TestDirectory::new();
    let [good, bad] =
        [("1", "Sun Jan  3 06:49:13 +14 2027"), ("2", "Mon Feb  1 00:00:00 UTC 2027")].map(|(version, date)| {
            directory.write(
                version,
                format!(
                    "Package: hello\nSource Version: 1\nI: Current time: {date}\nSetting up make ({version}) ...\n"
                ),
            )
        });
    let line = debbisect(crate::support::run_json(["pin", &good, &bad, "--all"]));
    assert!(line.contains(" '3 Jan 2027 06:49:13 +1400' '1 Feb 2027 00:00:00 UTC' "), "{line}");
}

/// Returns the commands that `pin --all` prints. Each argument is the body of a manifest with complete lists.
fn pin_manifests(good: &str, bad: &str) -> Vec<String> {
    let directory = TestDirectory::new();
    let lists = ["deb", "npm", "pypi"].map(|ecosystem| format!("{{kind: package, ecosystem: {ecosystem}, line: 9}}"));
    let [good, bad] = [("good.yaml", good), ("bad.yaml", bad)].map(|(name, body)| {
        let coverage = format!("coverage: [{{kind: env, line: 9}}, {}]", lists.join(", "));
        let sections = ["env", "tools", "flags", "packages", "probes", "system", "formats"];
        let empty_sections: String =
            sections.iter().filter(|name| !body.starts_with(**name)).map(|name| format!("{name}: []\n")).collect();
        directory.write(name, format!("manifest_version: 1\nstatus: unknown\n{empty_sections}{coverage}\n{body}"))
    });
    let pin = run_envdiff(["pin", &good, &bad, "--all", "--format", "json"]).assert_status(1).parse_json();
    serde_json::from_value(pin["commands"].clone()).unwrap()
}

/// Returns the commands that restore a package from version 99.0.0 to `version`.
fn pin_package(ecosystem: &str, name: &str, version: &str) -> Vec<String> {
    let [good, bad] = [version, "99.0.0"].map(|version| {
        format!("packages: [{{name: '{name}', version: '{version}', ecosystem: {ecosystem}, line: 1}}]")
    });
    pin_manifests(&good, &bad)
}

#[test]
fn version_syntax_follows_the_ecosystem() {
    assert_eq!(
        pin_package("deb", "libfmt-dev", "1:9.1~a-2"),
        ["apt-get install --allow-downgrades 'libfmt-dev=1:9.1~a-2'"]
    );
    assert_eq!(pin_package("rpm", "fmt", "9.1-2.fc40"), ["dnf install --allowerasing fmt-9.1-2.fc40"]);
    assert!(pin_package("conda", "zlib", "1.3")[0].ends_with("a install 'zlib==1.3'"));
    assert_eq!(pin_package("cargo", "time", "0.3.1"), ["cargo update time --precise 0.3.1"]);
    assert_eq!(pin_package("npm", "@types/node", "20.1.0"), ["npm install --save-exact @types/node@20.1.0"]);
}

#[test]
fn name_or_version_that_parses_as_an_option_or_path_gives_no_command() {
    let commands = [
        pin_package("pypi", "--index-url", "1"),
        pin_package("pypi", "a", "1 --pre"),
        pin_package("deb", "./a.deb", "1"),
        pin_package("npm", "someone/repository", "1.0.0"),
        pin_package("npm", "a", "file:b"),
        pin_package("cargo", "a", "--offline"),
    ];
    assert_eq!(commands.concat(), [""; 0]);
    assert_eq!(pin_manifests("", "env: [{name: '-f', value: x, line: 1}]"), [""; 0]);
}

#[test]
fn new_dependency_is_reverted_through_its_dependent() {
    let good = "packages: [{name: z, version: 1.0.0, ecosystem: npm, line: 1}]";
    let bad = "packages: [{name: a, version: 1.0.0, ecosystem: npm, line: 1, needed_by: [z]},
        {name: z, version: 2.0.0, ecosystem: npm, line: 1}]";
    assert_eq!(pin_manifests(good, bad), ["npm install --save-exact z@1.0.0"]);
}

#[test]
fn changed_reverts_every_change_and_nothing_else() {
    let directory = TestDirectory::new();
    let good = directory.write("good.log", "export MODE=a\nexport KEPT=1\nSuccessfully installed a-1.0 b-1.0 c-1.0\n");
    let bad = directory.write("bad.log", "export MODE=b\nexport KEPT=1\nSuccessfully installed a-2.0 b-2.0 c-1.0\n");
    let script = run_envdiff(["pin", &good, &bad, "--changed"]).assert_status(1).stdout;
    assert!(script.contains("\na==1.0\nb==1.0\nEND\n") && script.ends_with("\nexport MODE=a\n"), "{script}");
    assert!(!script.contains("KEPT"));
}

#[test]
fn replaced_module_is_switched() {
    assert_eq!(pin_package("module", "GCC", "12.3.0"), ["module switch GCC/99.0.0 GCC/12.3.0"]);
}

#[test]
fn newer_gem_is_uninstalled() {
    let expected = "gem install foo:1.0.0 && gem uninstall --ignore-dependencies --executables foo:99.0.0";
    assert_eq!(pin_package("gem", "foo", "1.0.0"), [expected]);
}

#[test]
fn image_tag_is_moved_to_the_good_digest() {
    let expected = "docker pull debian:12@sha256:ab && docker tag debian:12@sha256:ab debian:99.0.0";
    assert_eq!(pin_package("image", "debian", "12@sha256:ab"), [expected]);
}

#[test]
fn package_is_removed_after_its_dependents_are_reverted() {
    let good = "packages: [{name: z, version: '1', ecosystem: deb, line: 1}]";
    let bad = "packages: [{name: a, version: '1', ecosystem: deb, line: 1}, {name: z, version: '2', ecosystem: deb, line: 1}]";
    assert_eq!(pin_manifests(good, bad), ["apt-get install --allow-downgrades 'z=1'", "apt-get remove a"]);
}

test_each_file::test_each_path! { for ["sh"] in "fixtures/pin" as scripts => check_script }

/// Compares the script for the inputs beside `expected_script` with that file.
fn check_script([expected_script]: [&Path; 1]) {
    let [good, bad] = ["good.log", "bad.log"].map(|name| expected_script.with_file_name(name));
    let script = run_envdiff([Path::new("pin"), &good, &bad, Path::new("--changed")]).assert_status(1).stdout;
    snapbox::assert_data_eq!(script, snapbox::Data::read_from(expected_script, None).raw());
}
