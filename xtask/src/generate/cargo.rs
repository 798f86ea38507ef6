//! Fetches, builds and tests a crate.

use super::Release;
use super::changes::{Plan, PlannedProject, choose_assignments};
use super::environment::{Cause, Change, Environment, Month, Values};
use super::experiment::Project;
use super::language::{Language, RUST};
use super::toolchain::{HOST_VERSION, install_toolchain};
use super::workspace::{CommandOutput, Workspace, recreate_directory};
use anyhow::{Context, Result};
use regex::Regex;
use std::path::PathBuf;

/// The earliest version that shares its download cache with the host's.
const ORIGINAL_VERSION: &str = "1.85.1";
/// Crates that only benchmarks use, and that take long to build.
const BENCHMARK_CRATES: [&str; 2] = ["criterion", "bencher"];
const TEST_COMMANDS: [&str; 3] = ["cargo test --tests", "cargo test --tests", "cargo test -q --tests"];
const RISKY_ASSIGNMENTS: [&str; 7] = [
    "CARGO_FLAGS=--no-default-features",
    "CARGO_FLAGS=--all-features",
    "RUSTFLAGS+=-Dwarnings",
    "RUSTFLAGS+=-Drust-2018-idioms",
    "RUSTFLAGS+=-Funsafe-code",
    "RUSTFLAGS+=-Cpanic=abort",
    "RUSTFLAGS+=-Clink-arg=-fuse-ld=mold",
];
const BACKGROUND_ASSIGNMENTS: [&str; 5] =
    ["RUST_BACKTRACE=1", "CARGO_INCREMENTAL=0", "RUST_TEST_THREADS=1", "RUST_LOG=debug", "CARGO_NET_RETRY=10"];

pub struct CargoProject {
    workspace: Workspace,
    /// The text of `Cargo.toml`, as normalized by `cargo publish`.
    manifest: String,
    test_command: &'static str,
}

impl CargoProject {
    pub fn prepare(release: &Release, workspace: Workspace, rng: &mut fastrand::Rng) -> Result<(Self, Environment)> {
        let (name, month) = (release.name, release.parse_month()?);
        let manifest_path = workspace.checkout.join("Cargo.toml");
        let fetcher =
            format!("[workspace]\n[package]\nname = 'fetcher'\n[lib]\npath = 'a.rs'\n[dependencies]\n{name} = '*'");
        fs_err::write(&manifest_path, fetcher)?;
        let script = format!(
            "set -e; {}; cargo vendor -q .vendor; rm Cargo.*; cp -r .vendor/{name}/. .; rm -rf .vendor rust-toolchain*",
            format_lock_command(Some(month))
        );
        workspace.check_script(&script, &[])?;
        let manifest = remove_benchmarks(&fs_err::read_to_string(manifest_path)?) + "\n[workspace]\n";
        let project =
            CargoProject { workspace, manifest, test_command: TEST_COMMANDS[rng.usize(..TEST_COMMANDS.len())] };
        let original = Environment { toolchain: ORIGINAL_VERSION, month: Some(month), ..Environment::default() };
        // Many projects deny warnings in CI.
        let strict = Change::parse_assignment("RUSTFLAGS=-Dwarnings").apply(&original);
        project.install_packages(&original)?;
        let is_strict = rng.bool() && project.run_tests(&strict)?.exit_code == Some(0);
        recreate_directory(&project.workspace.checkout.join("target"))?;
        Ok((project, if is_strict { strict } else { original }))
    }

    /// Returns the version of each crate in the lock file for `month`. Of several versions, returns the latest.
    fn resolve_packages(&self, month: Option<Month>) -> Result<Values> {
        fs_err::write(self.workspace.checkout.join("Cargo.toml"), &self.manifest)?;
        self.workspace.check_script(&format_lock_command(month), &[])?;
        let lock = fs_err::read_to_string(self.workspace.checkout.join("Cargo.lock"))?;
        let regex = Regex::new(r#"name = "(.+)"\nversion = "([^"+]+)"#)?;
        Ok(regex.captures_iter(&lock).map(|captures| (captures[1].into(), captures[2].into())).collect())
    }

    fn list_variables<'a>(path: &'a str, environment: &'a Environment) -> Vec<(&'a str, &'a str)> {
        let defaults = vec![
            ("PATH", path),
            ("CARGO_BUILD_JOBS", "1"),
            ("CARGO_PROFILE_DEV_DEBUG", "0"),
            ("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS", "fallback"),
            ("RUST_BACKTRACE", "0"),
        ];
        [defaults, environment.list_variables()].concat()
    }
}

impl Project for CargoProject {
    const LANGUAGE: &Language = &RUST;

    fn get_harness(&self) -> &'static str {
        "cargo"
    }

    fn get_workspace(&self) -> &Workspace {
        &self.workspace
    }

    /// A value of `environment.packages` is a requirement such as `>1.2.3`, or a version for the lock file.
    fn install_packages(&self, environment: &Environment) -> Result<()> {
        let locked = self.resolve_packages(environment.month)?;
        let (mut manifest, mut script) = (self.manifest.clone(), String::new());
        for (name, version) in &environment.packages {
            if version.starts_with('>') {
                manifest = replace_requirement(&manifest, name, version);
            } else {
                let locked_version = locked.get(name).with_context(|| format!("{name} is not in Cargo.lock"))?;
                script += &format!("cargo update {name}@{locked_version} --precise {version} && ");
            }
        }
        fs_err::write(self.workspace.checkout.join("Cargo.toml"), manifest)?;
        // The original toolchain resolves upgrades, so that a change of toolchain does not change them.
        let path = install_toolchain(&self.workspace, "rust", ORIGINAL_VERSION)?;
        self.workspace.check_script(&(script + "cargo fetch"), &Self::list_variables(&path, environment)).map(drop)
    }

    fn record_installation(&self, environment: &Environment) -> Result<String> {
        self.install_packages(environment)?;
        if !self.test_command.contains("-q") {
            recreate_directory(&self.workspace.checkout.join("target"))?;
        }
        let path = install_toolchain(&self.workspace, "rust", environment.toolchain)?;
        let commands = "rustc --version; cargo --version; cargo tree";
        let output = self.workspace.trace_commands(commands, &Self::list_variables(&path, environment))?;
        Ok(environment.format_exports() + &output.check_success()?)
    }

    fn run_tests(&self, environment: &Environment) -> Result<CommandOutput> {
        let path = install_toolchain(&self.workspace, "rust", environment.toolchain)?;
        let commands = format!("{} $CARGO_FLAGS", self.test_command);
        self.workspace.trace_offline_commands(&commands, &Self::list_variables(&path, environment))
    }

    fn list_sources(&self) -> Result<Vec<Vec<PathBuf>>> {
        Ok(self.workspace.list_sources(&["rs"]))
    }
}

impl PlannedProject for CargoProject {
    fn create_plan(&self, original: &Environment, rng: &mut fastrand::Rng) -> Result<Plan> {
        let (old, new) = (self.resolve_packages(original.month)?, self.resolve_packages(None)?);
        let is_direct = |name: &str| self.manifest.contains(&format!("dependencies.{name}]"));
        // A version above the latest compatible one is a breaking release.
        let upgrades = new.iter().filter(|(name, _)| is_direct(name) && old.contains_key(*name));
        let mut changes = Vec::from_iter(
            upgrades
                .map(|(name, version)| Change::set_package(name, &format!(">{version}"), Cause::name_package(name))),
        );
        rng.shuffle(&mut changes);
        changes.truncate(5);
        let toolchain = Change::set_toolchain(HOST_VERSION, vec![Cause::new("tool", "(rustc?|cargo)")]);
        changes.insert(rng.usize(..=changes.len()), toolchain);
        changes.extend(choose_assignments(&RISKY_ASSIGNMENTS, 2, rng));
        let background = choose_assignments(&BACKGROUND_ASSIGNMENTS, rng.usize(..2), rng);
        Ok(Plan { updates: Change::list_month_updates(original), changes, background })
    }

    fn list_reverts(&self, original: &Environment, updated: &Environment, log: &str) -> Result<Vec<Change>> {
        let (old, new) = (self.resolve_packages(original.month)?, self.resolve_packages(updated.month)?);
        let errors = log.split_once("\nerror").map_or(log, |(_, errors)| errors);
        let suspects = old
            .iter()
            .filter(|(name, version)| new.get(*name).is_some_and(|new| new != *version) && errors.contains(*name));
        Ok(suspects.map(|(name, version)| Change::set_package(name, version, Cause::name_package(name))).collect())
    }
}

/// `--publish-time` is unstable, so this command enables unstable options.
fn format_lock_command(month: Option<Month>) -> String {
    let option = month.map_or_default(|month| format!("-Zunstable-options --publish-time={month}T00:00:00Z"));
    format!("RUSTC_BOOTSTRAP=1 cargo generate-lockfile {option}")
}

fn remove_benchmarks(manifest: &str) -> String {
    let is_benchmark = |table: &str| {
        table.starts_with("[bench]]")
            || BENCHMARK_CRATES.iter().any(|name| table.starts_with(&format!("dev-dependencies.{name}]")))
    };
    Vec::from_iter(manifest.split("\n[").filter(|table| !is_benchmark(table))).join("\n[")
}

fn replace_requirement(manifest: &str, name: &str, requirement: &str) -> String {
    let regex = Regex::new(&format!(r#"(dependencies\.{name}\]\nversion = )".*""#)).expect("a crate name is a literal");
    regex.replace_all(manifest, format!(r#"$1"{requirement}""#)).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn manifest_edits_keep_other_tables() {
        let manifest =
            "[lib]\n[[bench]]\nname = 'a'\n[dependencies.log]\nversion = \"0.3\"\n[dev-dependencies.criterion]";
        let edited = replace_requirement(&remove_benchmarks(manifest), "log", ">0.3.9");
        assert_eq!(edited, "[lib]\n[dependencies.log]\nversion = \">0.3.9\"");
    }
}
