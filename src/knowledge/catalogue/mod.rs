//! Known breakages: a component, the version that introduced an incompatible change, and the resulting error.

use super::lazy_list::LazyEntry;
use crate::ecosystem::{get_project_name, get_upstream_version, parse_version_numbers};
use crate::model::{Change, Ecosystem, Kind};
use foldhash::HashMap;
use serde::Deserialize;
use std::sync::LazyLock;

const FILES: &[&str] = &[
    include_str!("build-tools.yaml"),
    include_str!("compilers.yaml"),
    include_str!("javascript.yaml"),
    include_str!("jvm.yaml"),
    include_str!("libraries.yaml"),
    include_str!("other-languages.yaml"),
    include_str!("python-packages.yaml"),
    include_str!("python.yaml"),
    include_str!("rust.yaml"),
    include_str!("system.yaml"),
];

/// One publicly documented change that breaks builds.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Breakage {
    /// The names of the tool or package.
    pub component: Vec<String>,
    /// The first version that has the change.
    pub since: String,
    #[serde(default)]
    pub direction: Direction,
    /// A pattern for one line of the error or its context.
    pub error: String,
    /// Whether other causes produce the same error.
    #[serde(default)]
    pub generic: bool,
    /// Whether older versions printed the same message as a warning.
    #[serde(default)]
    pub was_warning: bool,
    pub reason: String,
    pub fix: Option<String>,
    pub link: Option<String>,
    /// Output of the tool that `error` matches.
    pub sample: Option<String>,
}

/// The direction in which the version must cross `since`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    #[default]
    Up,
    Down,
}

/// The built-in and the user-defined breakages.
#[derive(Debug, Default)]
pub struct Catalogue {
    /// User-defined entries.
    pub custom_breakages: Vec<Breakage>,
    /// Whether only the user-defined entries apply.
    pub without_built_in: bool,
}

static BUILT_IN: LazyLock<Vec<LazyEntry<Breakage>>> =
    LazyLock::new(|| FILES.iter().flat_map(|file| LazyEntry::split_file(file)).collect());

static BUILT_IN_BY_PROJECT: LazyLock<HashMap<String, Vec<&LazyEntry<Breakage>>>> = LazyLock::new(|| {
    let mut by_project: HashMap<String, Vec<_>> = HashMap::default();
    for entry in BUILT_IN.iter() {
        for component in entry.list_keys() {
            by_project.entry(get_project_name(component, None)).or_default().push(entry);
        }
    }
    by_project
});

impl Catalogue {
    /// Returns every entry. This deserializes the whole built-in catalogue.
    pub fn list_breakages(&self) -> impl Iterator<Item = &Breakage> {
        BUILT_IN.iter().filter(|_| !self.without_built_in).map(LazyEntry::get).chain(&self.custom_breakages)
    }

    /// Returns the entries that affect the bad version of one of `changes` and not its good version.
    pub fn find_crossed(&self, changes: &[&Change]) -> Vec<&Breakage> {
        let mut crossed = Vec::new();
        let mut visited_projects: Vec<String> = Vec::new();
        // A replaced tool, such as gcc 12 by clang 17, crosses no version of either.
        let is_version_change =
            |change: &&&Change| change.step.is_some() && (change.kind == Kind::Package || change.good_name.is_none());
        for change in changes.iter().filter(is_version_change) {
            let project = get_catalogue_key(&change.name, change.ecosystem);
            let Some(versions) = change.values().transpose().filter(|_| !visited_projects.contains(&project)) else {
                continue;
            };
            let built_in = BUILT_IN_BY_PROJECT.get(&project).into_iter().flatten().filter(|_| !self.without_built_in);
            let custom = self.custom_breakages.iter().filter(|breakage| breakage.has_component(&project));
            crossed.extend(built_in.map(|entry| entry.get()).chain(custom).filter(|breakage| {
                let affected = versions.map(|version| breakage.affects_version(&project, version, change.ecosystem));
                (affected.good, affected.bad) == (Some(false), Some(true))
            }));
            visited_projects.push(project);
        }
        crossed
    }
}

/// Returns the name under which the catalogue lists a tool or package.
pub fn get_catalogue_key(name: &str, ecosystem: Option<Ecosystem>) -> String {
    get_project_name(name, ecosystem.filter(|ecosystem| ecosystem.is_distribution()))
}

impl Breakage {
    /// Whether `project`, a result of [`get_catalogue_key`], is one of the components.
    pub fn has_component(&self, project: &str) -> bool {
        self.component.iter().any(|component| get_project_name(component, None) == project)
    }

    /// Whether `version` of `project` produces the error. Returns `None` if `version` has no number.
    pub fn affects_version(&self, project: &str, version: &str, ecosystem: Option<Ecosystem>) -> Option<bool> {
        let version = get_upstream_version(version, ecosystem);
        // Java 8 reports its version as 1.8.
        let version = version.strip_prefix("1.").filter(|_| project == "java").unwrap_or(version);
        let numbers: Vec<u64> = parse_version_numbers(version).collect();
        let mut since: Vec<u64> = parse_version_numbers(&self.since).collect();
        while since.pop_if(|last| *last == 0).is_some() {}
        (!numbers.is_empty()).then(|| (numbers >= since) == (self.direction == Direction::Up))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn index_has_every_entry_under_its_components() {
        let entries = FILES.iter().flat_map(|file| serde_yaml::from_str::<Vec<Breakage>>(file).unwrap());
        let expected: Vec<Vec<String>> = entries.map(|breakage| breakage.component).collect();
        let indexed: Vec<Vec<&str>> = BUILT_IN.iter().map(|entry| entry.list_keys().collect()).collect();
        assert_eq!(indexed, expected);
    }

    #[test]
    fn every_entry_has_a_fix_and_only_an_https_link() {
        let is_valid = |breakage: &Breakage| {
            breakage.fix.is_some() && breakage.link.as_ref().is_none_or(|link| link.starts_with("https://"))
        };
        let invalid: Vec<_> = BUILT_IN.iter().map(LazyEntry::get).filter(|breakage| !is_valid(breakage)).collect();
        assert!(invalid.is_empty(), "{invalid:#?}");
    }

    #[test]
    fn affected_versions_depend_on_since_and_direction() {
        let is_affected = |direction: &str, since: &str, version: &str| {
            let entry = format!("{{component: [a], since: '{since}', direction: {direction}, error: e, reason: r}}");
            serde_yaml::from_str::<Breakage>(&entry).unwrap().affects_version("a", version, None)
        };
        assert_eq!(is_affected("up", "14.0", "14"), Some(true));
        assert_eq!(is_affected("up", "14", "13.9.0"), Some(false));
        assert_eq!(is_affected("down", "3.10", "3.9.18"), Some(true));
        assert_eq!(is_affected("up", "14", "trunk"), None);
    }
}
