//! Fetches, installs and tests a package from npm whose archive contains its tests.

use super::Release;
use super::changes::{Plan, PlannedProject, choose_assignments};
use super::environment::{Cause, Change, Environment, Month, Values};
use super::experiment::Project;
use super::language::{JAVASCRIPT, Language};
use super::toolchain::{HOST_VERSION, install_toolchain};
use super::workspace::{CommandOutput, Workspace, list_files};
use anyhow::{Context, Result, ensure};
use regex::Regex;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Oldest first.
const NODE_VERSIONS: [&str; 3] = ["18.20.5", "22.22.3", HOST_VERSION];
const LIST_COMMANDS: [&str; 4] = ["npm ls", "npm ls --depth=1", "npm ls --all", "npm ls --all"];
const RISKY_ASSIGNMENTS: [&str; 7] = [
    "NODE_ENV=production",
    "NODE_OPTIONS+=--throw-deprecation --pending-deprecation",
    "NODE_OPTIONS+=--disallow-code-generation-from-strings",
    "NODE_OPTIONS+=--disable-proto=throw",
    "TZ=Pacific/Auckland",
    "FORCE_COLOR=1",
    "LC_ALL=de_DE.UTF-8",
];
const BACKGROUND_ASSIGNMENTS: [&str; 5] =
    ["CI=true", "NODE_OPTIONS+=--max-old-space-size=4096", "NODE_ENV=test", "TZ=UTC", "UV_THREADPOOL_SIZE=8"];

type Resolution = (Option<Month>, Values);

pub struct NpmProject {
    workspace: Workspace,
    manifest: Value,
    list_command: &'static str,
    /// The texts of `package.json` and `package-lock.json` for each month and set of requested versions.
    resolutions: RefCell<BTreeMap<Resolution, [String; 2]>>,
}

impl NpmProject {
    pub fn prepare(release: &Release, workspace: Workspace, rng: &mut fastrand::Rng) -> Result<(Self, Environment)> {
        let month = release.parse_month()?;
        let script = format!(
            "set -e; npm pack --silent --before={month} '{}@*'; tar -xf *.tgz --strip-components=1; rm -f *.tgz .npmrc",
            release.name
        );
        workspace.check_script(&script, &[])?;
        let mut manifest: Value =
            serde_json::from_str(&fs_err::read_to_string(workspace.checkout.join("package.json"))?)?;
        let command = find_test_command(&manifest["scripts"]).context("no script runs a known test runner")?;
        let code: String = list_files(&workspace.checkout)
            .filter(|path| {
                path.strip_prefix(&workspace.checkout).is_ok_and(|path| path.to_string_lossy().contains("test"))
            })
            .flat_map(fs_err::read_to_string)
            .collect();
        ensure!(!code.is_empty(), "the archive has no tests");
        // Linters and coverage tools would take most of the installation time.
        if let Some(dependencies) = manifest["devDependencies"].as_object_mut() {
            let is_imported = |name: &str| ["'", "\""].iter().any(|quote| code.contains(&format!("{quote}{name}")));
            dependencies.retain(|name, _| command.split(' ').any(|word| word == name) || is_imported(name));
        }
        manifest["scripts"] = json!({"test": command});
        let list_command = LIST_COMMANDS[rng.usize(..LIST_COMMANDS.len())];
        let original =
            Environment { toolchain: NODE_VERSIONS[rng.usize(..2)], month: Some(month), ..Environment::default() };
        Ok((NpmProject { workspace, manifest, list_command, resolutions: RefCell::default() }, original))
    }

    /// Writes the manifest and the lock file for `month`, and then installs each of `packages` as of today.
    fn resolve_packages(&self, month: Option<Month>, packages: &Values) -> Result<()> {
        let paths = ["package.json", "package-lock.json"].map(|name| self.workspace.checkout.join(name));
        let key = (month, packages.clone());
        if let Some(texts) = self.resolutions.borrow().get(&key) {
            return Ok(paths.iter().zip(texts).try_for_each(|(path, text)| fs_err::write(path, text))?);
        }
        let install = "npm install --package-lock-only --ignore-scripts --prefer-offline";
        let script = if packages.is_empty() {
            fs_err::write(&paths[0], format!("{:#}\n", self.manifest))?;
            format!(
                "rm -rf package-lock.json node_modules;  {install} {}",
                month.map_or_default(|month| format!("--before={month}"))
            )
        } else {
            self.resolve_packages(month, &Values::new())?;
            packages.iter().fold(install.into(), |script, (name, version)| format!("{script} {name}@{version}"))
        };
        self.workspace.check_script(&script, &[])?;
        let texts = [fs_err::read_to_string(&paths[0])?, fs_err::read_to_string(&paths[1])?];
        self.resolutions.borrow_mut().insert(key, texts);
        Ok(())
    }

    fn run_commands(&self, environment: &Environment, run: Runner, commands: &str) -> Result<CommandOutput> {
        let path = install_toolchain(&self.workspace, "nodejs", environment.toolchain)?;
        let variables = [vec![("PATH", &*path), ("npm_config_prefer_offline", "true")], environment.list_variables()];
        run(&self.workspace, commands, &variables.concat())
    }

    fn list_dependencies(&self) -> impl Iterator<Item = &String> {
        let tables = ["dependencies", "devDependencies"].into_iter().flat_map(|key| self.manifest[key].as_object());
        tables.flat_map(|table| table.keys())
    }
}

type Runner = fn(&Workspace, &str, &[(&str, &str)]) -> Result<CommandOutput>;

impl Project for NpmProject {
    const LANGUAGE: &Language = &JAVASCRIPT;

    fn get_harness(&self) -> &'static str {
        "npm"
    }

    fn get_workspace(&self) -> &Workspace {
        &self.workspace
    }

    fn record_installation(&self, environment: &Environment) -> Result<String> {
        self.resolve_packages(environment.month, &environment.packages)?;
        let commands = format!("node --version; npm --version; npm ci --ignore-scripts; {}", self.list_command);
        let log = self.run_commands(environment, Workspace::trace_commands, &commands)?.check_success()?;
        Ok(environment.format_exports() + &log)
    }

    fn install_packages(&self, environment: &Environment) -> Result<()> {
        self.resolve_packages(environment.month, &environment.packages)?;
        let commands = "npm install --ignore-scripts --no-save";
        self.run_commands(environment, Workspace::trace_commands, commands)?.check_success().map(drop)
    }

    fn run_tests(&self, environment: &Environment) -> Result<CommandOutput> {
        self.run_commands(environment, Workspace::trace_offline_commands, "npm test")
    }

    fn list_sources(&self) -> Result<Vec<Vec<PathBuf>>> {
        Ok(self.workspace.list_sources(&["js"]))
    }
}

impl PlannedProject for NpmProject {
    fn create_plan(&self, original: &Environment, rng: &mut fastrand::Rng) -> Result<Plan> {
        let upgrade = |name: &String| Change::set_package(name, "latest", Cause::name_package(name));
        let mut changes = Vec::from_iter(self.list_dependencies().map(upgrade));
        rng.shuffle(&mut changes);
        changes.truncate(6);
        changes.push(Change::set_toolchain(HOST_VERSION, vec![Cause::new("tool", r"node(\.?js)?")]));
        changes.extend(choose_assignments(&RISKY_ASSIGNMENTS, 2, rng));
        rng.shuffle(&mut changes);
        let background = choose_assignments(&BACKGROUND_ASSIGNMENTS, rng.usize(..2), rng);
        Ok(Plan { updates: Change::list_month_updates(original), changes, background })
    }

    fn list_reverts(&self, original: &Environment, updated: &Environment, _: &str) -> Result<Vec<Change>> {
        let parse_lock = |environment: &Environment| {
            serde_json::from_str::<Value>(&self.resolutions.borrow()[&(environment.month, Values::new())][1])
        };
        let locks = [parse_lock(original)?, parse_lock(updated)?];
        let create_revert = |name: &String| {
            let [old, new] =
                locks.each_ref().map(|lock| lock["packages"][format!("node_modules/{name}")]["version"].as_str());
            old.filter(|_| old != new).map(|old| Change::set_package(name, old, Cause::name_package(name)))
        };
        Ok(self.list_dependencies().filter_map(create_revert).collect())
    }
}

/// Returns the command that runs the unit tests in `scripts`, without the linters and coverage tools around it.
fn find_test_command(scripts: &Value) -> Option<String> {
    let regex =
        Regex::new(r"(?:^|[ _/])((?:mocha|tape|tap|ava|uvu|node)(?: [^&|;]*|$))").expect("the pattern is valid");
    let names = ["tests-only", "test:unit", "unit", "test"];
    let captures = names.iter().find_map(|name| regex.captures(scripts[name].as_str()?))?;
    Some(captures[1].trim().replace(" -- ", " "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn test_command_omits_linters_and_coverage_tools() {
        let scripts = json!({"test": "standard && nyc tape test/*.js | tap-spec"});
        assert_eq!(find_test_command(&scripts).unwrap(), "tape test/*.js");
        assert_eq!(find_test_command(&json!({"test": "grunt"})), None);
    }
}
