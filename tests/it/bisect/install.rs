//! `envdiff bisect --install`, `envdiff bisect --good` and `envdiff pin`, with the real installers.

use super::get_names;
use super::registries::{Project, Release, release};
use crate::support::is_program_installed;
use serde_json::Value;

const fn gadget(version: &'static str, minimum_base: &'static str, works: bool) -> Release {
    Release { name: "gadget", version, dependency: Some(("base", minimum_base)), works }
}

const OLD_RELEASES: [Release; 3] =
    [release("base", "1.0.0"), release("extra", "1.0.0"), gadget("1.0.0", "1.0.0", true)];
/// gadget breaks the project from 1.3.0, and cannot be upgraded without base.
const NEW_RELEASES: [Release; 6] = [
    release("base", "1.1.0"),
    release("extra", "1.1.0"),
    gadget("1.1.0", "1.0.0", true),
    gadget("1.2.0", "1.1.0", true),
    gadget("1.3.0", "1.1.0", false),
    gadget("1.4.0", "1.1.0", false),
];
const PYTHON_BUILD: &str = "python -c 'from gadget import spin'";
const PYPROJECT: &str =
    "[project]\nname = 'app'\nversion = '1'\nrequires-python = '>=3.8'\ndependencies = ['gadget', 'extra']";
const LOG_INPUTS: &str = "../good.log ../bad.log --install --yes";

/// How one installer builds the test project.
struct Scenario {
    program: &'static str,
    publish: fn(&Project, &Release),
    files: &'static [(&'static str, &'static str)],
    /// Installs the latest releases from scratch.
    install: &'static str,
    /// Makes the installed packages available to `build` and to the pin script.
    activate: &'static str,
    build: &'static str,
    /// Prints something that contains the installed version of `extra`.
    show_extra: &'static str,
    bisect_inputs: &'static str,
}

impl Scenario {
    /// Returns a project that failed with the new releases, after it was committed and passed with the old ones.
    fn create_project(&self) -> Project {
        let project = Project::new();
        self.files.iter().for_each(|(name, content)| drop(project.directory.write(&format!("app/{name}"), content)));
        let script = format!("{}; {}; {}", self.install, self.activate, self.build);
        OLD_RELEASES.iter().for_each(|release| (self.publish)(&project, release));
        project.shell(&format!("({script}) >../good.log 2>&1 || {{ cat ../good.log; exit 1; }}"));
        project.commit();
        NEW_RELEASES.iter().for_each(|release| (self.publish)(&project, release));
        project.shell(&format!("rm -rf ../cache; ! ({script}) >../bad.log 2>&1"));
        project
    }

    fn check_bisect(&self) {
        if !is_program_installed(self.program) {
            return;
        }
        let project = self.create_project();
        let hash_tree = "find . -type f -exec sha256sum {} + | sort";
        let tree = project.shell(hash_tree);
        let run = project.run_script(&format!("envdiff bisect {} --format json -- {}", self.bisect_inputs, self.build));
        let bisection = run.assert_status(1).parse_json();
        assert_eq!(get_names(&bisection["culprits"]), ["gadget"], "{bisection:#}");
        let culprit = &bisection["culprits"][0];
        assert_eq!([&culprit["last_good_version"], &culprit["first_bad_version"]], ["1.2.0", "1.3.0"], "{bisection:#}");
        assert_eq!(get_names(&culprit["moves_with"]), ["base"]);
        assert!(bisection["runs"].as_array().unwrap().iter().all(|trial| trial["ruling"] != "skip"), "{bisection:#}");
        assert_eq!(project.shell(hash_tree), tree);
        self.check_script(&project, &bisection["pin"]);
    }

    fn check_pin(&self, inputs: &str) {
        if is_program_installed(self.program) {
            let project = self.create_project();
            self.check_script(
                &project,
                &project.run_script(&format!("{inputs} --format json")).assert_status(1).parse_json()["commands"],
            );
        }
    }

    /// Checks that `commands` fix the build and keep the new version of the unrelated package.
    fn check_script(&self, project: &Project, commands: &Value) {
        let lines: Vec<String> = serde_json::from_value(commands.clone()).unwrap();
        project.directory.write("pin.sh", lines.join("\n"));
        let output = project
            .shell(&format!("{}; (yes | sh -ex ../pin.sh; {}) >&2; {}", self.activate, self.build, self.show_extra));
        assert!(output.contains("1.1.0"), "{lines:?} {output}");
    }
}

const PIP: Scenario = Scenario {
    program: "python3",
    publish: Project::publish_wheel,
    files: &[],
    install: "python3 -m venv --clear .venv; .venv/bin/pip install gadget extra",
    activate: ". .venv/bin/activate",
    build: PYTHON_BUILD,
    show_extra: "pip show extra",
    bisect_inputs: LOG_INPUTS,
};
const UV_PIP: Scenario = Scenario {
    program: "uv",
    install: "uv venv --clear; uv pip install gadget extra",
    show_extra: "uv pip show extra",
    ..PIP
};
const UV_PROJECT: Scenario = Scenario {
    files: &[("pyproject.toml", PYPROJECT)],
    install: "rm -rf .venv uv.lock; uv sync",
    activate: ":",
    build: "uv run python -c 'from gadget import spin'",
    bisect_inputs: "--good HEAD",
    ..UV_PIP
};
const NPM: Scenario = Scenario {
    program: "npm",
    publish: Project::publish_npm,
    files: &[(
        "package.json",
        r#"{"name": "app", "version": "1.0.0", "dependencies": {"gadget": "^1", "extra": "^1"}}"#,
    )],
    install: "rm -rf node_modules package-lock.json; npm install; npm ls --all",
    activate: ":",
    build: r#"node -e 'require("gadget").spin()'"#,
    show_extra: "cat node_modules/extra/package.json",
    bisect_inputs: "--good HEAD",
};
const PNPM: Scenario = Scenario {
    program: "pnpm",
    install: "rm -rf node_modules pnpm-lock.yaml; pnpm install; pnpm list --depth 9",
    ..NPM
};
const CARGO: Scenario = Scenario {
    program: "cargo",
    publish: Project::publish_crate,
    files: &[
        (
            "Cargo.toml",
            "[package]\nname = 'app'\nversion = '0.1.0'\nedition = '2021'\n[dependencies]\ngadget = '1'\nextra = '1'",
        ),
        ("src/lib.rs", "pub use gadget::spin;"),
    ],
    install: "rm -rf Cargo.lock target",
    activate: ":",
    build: "cargo check",
    show_extra: "cargo tree --package extra",
    bisect_inputs: "--good HEAD",
};
const MICROMAMBA: Scenario = Scenario {
    program: "micromamba",
    publish: Project::publish_conda,
    files: &[],
    install: "rm -rf ../env ../mamba; micromamba create --yes --prefix \"$PWD/../env\" gadget extra",
    activate: "export CONDA_PREFIX=\"$PWD/../env\"; PATH=\"$CONDA_PREFIX/bin:$PATH\"",
    build: "gadget",
    show_extra: "ls ../env/conda-meta/extra-*",
    bisect_inputs: LOG_INPUTS,
};

/// Defines a module with a `bisect` and a `pin` test for each scenario.
macro_rules! installer_tests {
    ($($name:ident: $scenario:ident,)*) => {$(
        mod $name {
            #[test]
            fn bisect_finds_the_first_bad_version() {
                super::$scenario.check_bisect();
            }

            #[test]
            fn pin_fixes_the_build() {
                super::$scenario.check_pin("envdiff pin ../good.log ../bad.log");
            }
        }
    )*};
}

installer_tests! {
    pip: PIP,
    uv_pip: UV_PIP,
    uv_project: UV_PROJECT,
    npm: NPM,
    pnpm: PNPM,
    cargo: CARGO,
    micromamba: MICROMAMBA,
}

/// Publishes 1.0 and 2.0 of `count` modules, commits a lock file with 1.0, and upgrades it. Returns `None` without uv.
fn create_upgraded_project(count: usize) -> Option<Project> {
    is_program_installed("uv").then(|| {
        let project = Project::new();
        let names: Vec<&str> = (0..count).map(|index| &*format!("m{index:02}").leak()).collect();
        project.directory.write("app/pyproject.toml", PYPROJECT.replace("['gadget', 'extra']", &format!("{names:?}")));
        let publish =
            |version, code| names.iter().for_each(|name| project.publish_module(&release(name, version), code));
        publish("1.0", "new = False");
        project.shell("uv lock");
        project.commit();
        publish("2.0", "new = True");
        project.shell("uv lock --upgrade --refresh");
        project
    })
}

#[test]
fn two_interacting_packages_among_40_take_at_most_20_trials() {
    let Some(project) = create_upgraded_project(40) else { return };
    let script =
        "envdiff bisect --good HEAD --format json -- python -c 'import m13, m37; assert not (m13.new and m37.new)'";
    let bisection = project.run_script(script).assert_status(1).parse_json();
    assert_eq!(get_names(&bisection["culprits"]), ["m13", "m37"]);
    assert_eq!([0, 1].map(|index| &bisection["culprits"][index]["cause"]), [1, 1]);
    assert!(bisection["trials"].as_u64().unwrap() <= 20, "{bisection:#}");
}

#[test]
fn independent_causes_are_all_reported() {
    let Some(project) = create_upgraded_project(8) else { return };
    let script =
        "envdiff bisect --good HEAD --format json -- python -c 'import m02, m05; assert not (m02.new or m05.new)'";
    let bisection = project.run_script(script).assert_status(1).parse_json();
    assert_eq!(get_names(&bisection["culprits"]), ["m02", "m05"]);
    assert_eq!([0, 1].map(|index| &bisection["culprits"][index]["cause"]), [1, 2]);
    assert_eq!(bisection["without_culprits"], "good");
}

#[test]
fn error_of_the_first_failing_trial_orders_the_search() {
    let Some(project) = create_upgraded_project(20) else { return };
    project.publish_module(&release("m17", "2.0"), "");
    let script = "envdiff bisect --good HEAD --format json -- python -c 'from m17 import new'";
    let bisection = project.run_script(script).assert_status(1).parse_json();
    assert_eq!((get_names(&bisection["culprits"]), &bisection["trials"]), (vec!["m17"], &4.into()));
}

#[test]
fn uninstallable_release_is_skipped_without_a_trial() {
    let Some(project) = create_upgraded_project(2) else { return };
    project.publish_module(&Release { dependency: Some(("missing", "1")), ..release("m01", "1.5") }, "new = True");
    let script = "envdiff bisect --good HEAD --format json -- python -c 'import m01; assert not m01.new'";
    let bisection = project.run_script(script).assert_status(1).parse_json();
    let culprit = &bisection["culprits"][0];
    assert_eq!([&culprit["first_bad_version"], &culprit["skipped_versions"][0]], ["2.0", "1.5"]);
    assert!(bisection["runs"].as_array().unwrap().iter().all(|trial| trial["version"].is_null()));
}

#[test]
fn interruption_leaves_the_project_unchanged_and_removes_the_copy() {
    let Some(project) = create_upgraded_project(2) else { return };
    let status = project.shell("mkdir ../tmp; git status --porcelain --ignored");
    let script = "TMPDIR=$PWD/../tmp envdiff bisect --good HEAD -- sh -c 'rm uv.lock; touch new; kill $PPID; sleep 30'";
    project.run_script(script).assert_status(130);
    assert_eq!(project.shell("git status --porcelain --ignored; find ../tmp -name 'envdiff-*'"), status);
}

#[test]
fn pin_reverts_the_dependencies_of_the_suspect() {
    if !is_program_installed("uv") {
        return;
    }
    let project = UV_PROJECT.create_project();
    // The old gadget declares no upper bound, but works only with the old base.
    project.publish_module(&OLD_RELEASES[2], "from base import old as spin");
    project.publish_module(&OLD_RELEASES[0], "old = 1");
    project.shell("rm -rf ../cache uv.lock; uv lock");
    UV_PROJECT.check_script(
        &project,
        &project.run_script("envdiff pin ../good.log ../bad.log --format json").parse_json()["commands"],
    );
}

#[test]
fn npm_pin_of_a_transitive_dependency_survives_a_clean_install() {
    if !is_program_installed("npm") {
        return;
    }
    let project = NPM.create_project();
    let script = format!("envdiff pin ../good.log ../bad.log --changed >../pin.sh || . ../pin.sh; {}", NPM.install);
    let tree = project.shell(&script);
    assert!(tree.contains("base@1.0.0") && tree.contains("extra@1.0.0"), "{tree}");
}
