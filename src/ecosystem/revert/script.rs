//! Formats settings as a script whose pins also survive the next clean install, where the installer supports that.

use super::commands::format_commands;
use super::{Installer, InstallerChoice, Package, Setting, is_project_ecosystem, quote_shell_word};
use crate::model::Ecosystem;
use indexmap::{IndexMap, IndexSet};
use std::cmp::Reverse;

const PINS_FILE: &str = "envdiff-constraints.txt";
const GOOD_VERSIONS_FILE: &str = "envdiff-good.txt";

/// The input of a pin script.
pub struct PinScript<'m> {
    pub settings: Vec<Setting<'m>>,
    /// The commands of `format_tool_switch`.
    pub tool_commands: IndexSet<String>,
    /// Python packages that are reverted only if a pinned package depends on them. Logs rarely show every edge, so
    /// the resolver decides.
    pub constraints: Vec<Package<'m>>,
    pub installers: InstallerChoice<'m>,
}

impl PinScript<'_> {
    /// Returns the shell lines: system packages, tools, project packages, then variables.
    pub fn format(mut self) -> Vec<String> {
        let is_project_package = |package: Package| {
            is_project_ecosystem(package.manager.ecosystem) && package.get_project_directory().is_some()
        };
        let mut projects: IndexMap<(&str, Ecosystem), Vec<Package>> = IndexMap::new();
        let is_extracted = |setting: &mut Setting| setting.get_installed_package().is_some_and(is_project_package);
        for package in self.settings.extract_if(.., is_extracted).filter_map(Setting::get_installed_package) {
            let directory = package.get_project_directory().unwrap_or_default();
            projects.entry((directory, package.manager.ecosystem)).or_default().push(package);
        }
        // Variables come last, because another machine's PATH may not contain this machine's installers.
        let (variables, packages): (Vec<Setting>, Vec<_>) =
            self.settings.iter().partition(|setting| setting.get_ecosystem().is_none());
        let (system_packages, other_packages): (Vec<Setting>, Vec<_>) =
            packages.iter().partition(|setting| setting.get_ecosystem().is_some_and(Ecosystem::is_distribution));
        let mut lines = format_commands(&system_packages, self.installers);
        lines.extend(self.tool_commands.iter().cloned());
        for ((directory, ecosystem), packages) in projects {
            let installer = self.installers.find(ecosystem);
            let is_subdirectory = !directory.is_empty();
            lines.extend(is_subdirectory.then(|| format!("cd {directory}")));
            lines.extend(match ecosystem {
                Ecosystem::Pypi => self.format_python_pins(&packages, installer),
                Ecosystem::Npm => format_node_pins(&packages, installer),
                _ => format_commands(&sort_dependents_first(packages), self.installers),
            });
            lines.extend(is_subdirectory.then(|| r#"cd "$OLDPWD""#.to_owned()));
        }
        lines
            .extend([other_packages, variables].iter().flat_map(|settings| format_commands(settings, self.installers)));
        lines
    }

    fn format_python_pins(&self, packages: &[Package], installer: Option<Installer>) -> Vec<String> {
        let specs: IndexSet<String> = packages.iter().map(Package::format_spec).collect();
        if installer == Some(Installer::Poetry) {
            return Vec::from_iter(format_command("poetry add", specs));
        }
        let has_constraints = !self.constraints.is_empty();
        let is_uv_project =
            installer == Some(Installer::Uv) && packages.iter().any(|package| package.fact.scope.is_locked());
        let uv_add = format_command("uv add", specs.clone()).unwrap_or_default();
        if is_uv_project && !has_constraints {
            return vec![uv_add];
        }
        let mut lines = vec![format!("cat >{PINS_FILE} <<'END'")];
        lines.extend(specs.into_iter().chain(["END".into()]));
        let write_constraints = format_command(r"printf '%s\n'", self.constraints.iter().map(Package::format_spec));
        lines.extend(write_constraints.map(|command| format!("{command} >{GOOD_VERSIONS_FILE}")));
        // An environment that uv created has no pip.
        let uses_uv = installer == Some(Installer::Uv) || self.tool_commands.iter().any(|line| line.starts_with("uv "));
        if !uses_uv {
            let option = if has_constraints { format!(" -c {GOOD_VERSIONS_FILE}") } else { String::new() };
            lines.push(format!("pip install -r {PINS_FILE}{option}  # pass the same files to later installs with -c"));
            return lines;
        }
        let uv_add = if has_constraints {
            let compile = format!("uv pip compile -q --no-header {PINS_FILE} -c {GOOD_VERSIONS_FILE} -o {PINS_FILE}");
            lines.push(format!("{compile}  # adds their dependencies"));
            format!("{uv_add} -c {PINS_FILE}")
        } else {
            uv_add
        };
        // `uv sync` and `uv pip install` print the same, so only the lock file shows which one the project uses.
        let either = format!("if [ -f uv.lock ]; then {uv_add}; else uv pip install -r {PINS_FILE}; fi");
        lines.push(if is_uv_project { uv_add } else { either });
        lines
    }
}

fn format_node_pins(packages: &[Package], installer: Option<Installer>) -> Vec<String> {
    if installer == Some(Installer::Pnpm) {
        let overrides = packages.iter().filter_map(|package| {
            let key = format!(r#"overrides["{}"]"#, package.format_selector());
            format_command("pnpm config set --location project", [key, package.fact.value.clone()])
        });
        return overrides.chain(["pnpm install --no-frozen-lockfile".into()]).collect();
    }
    // npm rejects an override of a direct dependency. Without edges, a package may be one.
    let may_be_direct =
        |package: &&Package| package.fact.details().direct || package.fact.details().needed_by.is_empty();
    let is_yarn = installer == Some(Installer::Yarn);
    // Yarn does not deduplicate, so the dependents of a direct dependency would keep their own copies.
    let needs_override =
        |package: &&Package| !may_be_direct(package) || is_yarn && !package.fact.details().needed_by.is_empty();
    let (add, install) =
        if is_yarn { ("yarn add --exact", "yarn install") } else { ("npm install --save-exact", "npm install") };
    let overrides = packages.iter().filter(needs_override).map(|package| match is_yarn {
        true => format!("resolutions[{}]={}", package.fact.name, package.fact.value),
        false => format!("overrides[{}]={}", package.format_selector(), package.fact.value),
    });
    let install =
        format_command(add, packages.iter().filter(may_be_direct).map(Package::format_spec)).unwrap_or(install.into());
    format_command("npm pkg set", overrides).into_iter().chain([install]).collect()
}

/// Cargo and Bundler revert one package at a time, which fails while a dependent requires its newer version.
fn sort_dependents_first(mut packages: Vec<Package>) -> Vec<Setting> {
    // Without edges, the order of the log is used: a package is built before its dependents.
    packages.sort_by_key(|package| Reverse(&package.fact.location));
    let mut settings = Vec::new();
    while !packages.is_empty() {
        let has_dependent = |package: &Package| {
            let dependents = &package.replaced.unwrap_or(package.fact).details().needed_by;
            packages.iter().any(|other| dependents.contains(&other.fact.name))
        };
        let index = packages.iter().position(|package| !has_dependent(package)).unwrap_or(0);
        settings.push(Setting::Install(packages.remove(index)));
    }
    settings
}

/// Appends the distinct `arguments`, quoted, to `command`. Returns `None` if there are none.
fn format_command(command: &str, arguments: impl IntoIterator<Item = String>) -> Option<String> {
    let arguments: IndexSet<String> = arguments.into_iter().collect();
    let append = |line: String, argument: &String| line + " " + &quote_shell_word(argument);
    (!arguments.is_empty()).then(|| arguments.iter().fold(command.to_owned(), append))
}
