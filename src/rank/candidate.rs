//! The candidates that evidence can point to: each group of changes, and the unchanged packages.

use crate::diff::Diff;
use crate::ecosystem::{get_project_name, get_upstream_version, parse_version_numbers};
use crate::failure::error_analysis::MissingItem;
use crate::knowledge::language::Language;
use crate::knowledge::names::normalize_name;
use crate::knowledge::tables::{CLASSES, PROVIDES};
use crate::model::{Change, Ecosystem, Fact, Kind, Manifest, Pair, Scope, Side, VersionDelta};
use foldhash::{HashMap, HashSet};
use std::borrow::Cow;
use std::cmp::Reverse;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CandidateState {
    Changed,
    /// At most one log shows it, so it may not have changed.
    Unseen,
    /// It differs between any two runs.
    Circumstance,
    /// Never a suspect, but evidence against it propagates to its dependencies.
    Unchanged,
}

pub struct Candidate<'a> {
    /// The group of `changes`; for a package, its project name.
    pub group: String,
    pub state: CandidateState,
    /// The primary change, which represents the group, comes first. Empty if `state` is `Unchanged`.
    pub changes: Vec<&'a Change>,
    /// The names of its packages and tools. Empty for a setting.
    pub packages: Vec<(&'a str, Option<Ecosystem>)>,
    pub language: Option<Language>,
}

/// Creates a candidate for each group in `diff`, each of `unlisted_packages`, and each unchanged `installed` package.
pub fn create_candidates<'a>(
    diff: &'a Diff,
    unlisted_packages: &'a [Change],
    installed: &'a [Fact],
) -> Vec<Candidate<'a>> {
    let mut candidates: Vec<Candidate> = Vec::new();
    let mut indexes: HashMap<(Cow<str>, CandidateState), usize> = HashMap::default();
    let mut add = |group: Cow<'a, str>,
                   state: CandidateState,
                   change: Option<&'a Change>,
                   package: Option<(&'a str, Option<Ecosystem>)>| {
        let key = (group, CandidateState::Changed);
        if state != CandidateState::Changed && indexes.contains_key(&key) {
            return;
        }
        let index = *indexes.entry((key.0, state)).or_insert_with_key(|(group, _)| {
            candidates.push(Candidate {
                group: group.to_string(),
                state,
                // There may be 100,000 candidates, and most have one entry.
                changes: Vec::with_capacity(change.iter().len()),
                packages: Vec::with_capacity(package.iter().len()),
                language: None,
            });
            candidates.len() - 1
        });
        candidates[index].changes.extend(change);
        candidates[index].packages.extend(package);
    };
    for (state, changes) in [
        (CandidateState::Changed, &diff.changes[..]),
        (CandidateState::Unseen, &diff.unseen),
        (CandidateState::Unseen, unlisted_packages),
        (CandidateState::Circumstance, &diff.circumstances),
    ] {
        for change in changes {
            let is_versioned = matches!(change.kind, Kind::Package | Kind::Tool);
            let package = is_versioned.then_some((change.name.as_str(), change.ecosystem));
            let group =
                find_image_content(change, &diff.changes).map_or(change.group.as_str(), |content| &content.group);
            add(Cow::from(group), state, Some(change), package);
        }
    }
    let changed_names: HashSet<&str> = diff.changes.iter().map(|change| change.name.as_str()).collect();
    for package in installed {
        if !is_runtime_library(package) && !changed_names.contains(package.name.as_str()) {
            let group = get_project_name(&package.name, package.ecosystem);
            add(group.into(), CandidateState::Unchanged, None, Some((&package.name, package.ecosystem)));
        }
    }
    for candidate in &mut candidates {
        candidate.changes.sort_by_cached_key(|change| compute_sort_key(change, &candidate.group));
        let package_languages =
            candidate.packages.iter().filter_map(|(name, ecosystem)| Language::from_package(name, (*ecosystem)?));
        candidate.language = Language::from_toolchain(&candidate.group)
            .or_else(|| package_languages.min_by_key(|language| *language != Language::Native));
    }
    candidates
}

/// Whether `package` contains only a shared library. Errors refer to headers, which are in a separate package.
fn is_runtime_library(package: &Fact) -> bool {
    let has_sources = ["-dev", "-devel", "-perl", "-java"].iter().any(|suffix| package.name.ends_with(suffix));
    matches!(package.ecosystem, Some(Ecosystem::Deb | Ecosystem::Rpm))
        && package.name.starts_with("lib")
        && !has_sources
}

/// Returns a key that is lowest for the change whose name a user would use for the whole `group`.
fn compute_sort_key(change: &Change, group: &str) -> (u8, bool, usize, Reverse<usize>) {
    let has_group_name = normalize_name(&change.name).trim_end_matches('3') == group;
    let is_toolchain = Language::from_toolchain(group).is_some();
    let priority = match (change.kind, change.ecosystem) {
        _ if is_new_os_release(change) => 0,
        (Kind::Package, _) if change.scope == Scope::PYTEST => 6,
        (Kind::Package, Some(Ecosystem::Pypi | Ecosystem::Npm | Ecosystem::Cargo | Ecosystem::Gem)) => 0,
        (Kind::Tool, _) if change.scope != Scope::FROM_PACKAGE || is_toolchain => 1,
        (Kind::Package, Some(Ecosystem::Library)) => 6,
        (Kind::Package, _) if has_group_name && is_toolchain => 2,
        (Kind::Package, _) if change.name.ends_with("-dev") || change.name.ends_with("-devel") => {
            3 + u8::from(get_project_name(&change.name, change.ecosystem) != group)
        }
        (Kind::Package, _) => 5 - 2 * u8::from(has_group_name),
        (Kind::Tool, _) => 6,
        (Kind::Flag, _) => 7,
        (Kind::Env, _) if change.name == "TZ" || change.name.starts_with("LC_") || change.name.starts_with("LANG") => 8,
        (Kind::System, _) => 9,
        (Kind::Env, _) => 10,
        _ => 11,
    };
    let has_new_version = change.step.is_some_and(|step| step != VersionDelta::Rebuild);
    let name_length = if has_group_name { 0 } else { change.name.len() };
    (priority, !has_new_version, name_length, Reverse(change.bad.as_ref().map_or(0, String::len)))
}

impl<'a> Candidate<'a> {
    /// Returns the change that represents the group.
    pub fn get_primary_change(&self) -> Option<&'a Change> {
        self.changes.first().copied()
    }

    /// Makes the package that provides `item` the primary change.
    pub fn promote_provider(&mut self, item: &MissingItem) {
        let (name, known_providers) = (normalize_name(&item.name), item.list_known_providers());
        let is_provider = |change: &&Change| {
            let project = get_project_name(&change.name, change.ecosystem);
            project == name || PROVIDES.contains(&project, &name) || known_providers.contains(&project)
        };
        if let Some(index) = self.changes.iter().position(is_provider) {
            self.changes[..=index].rotate_right(1);
        }
    }

    pub fn get_name(&self) -> &'a str {
        let package_name = self.packages.first().map(|(name, _)| *name);
        self.get_primary_change().map(|change| change.name.as_str()).or(package_name).unwrap_or_default()
    }

    /// Returns the facts, from both logs, of the changed packages that have dependency edges.
    pub fn find_dependency_facts<'m>(&self, manifests: Pair<&'m Manifest>) -> impl Iterator<Item = &'m Fact> {
        let packages = self.changes.iter().filter(|change| change.has_dependents);
        packages.flat_map(move |change| [Side::Good, Side::Bad].map(|side| change.find_fact(side, manifests))).flatten()
    }

    /// Returns the numbers of the good and the bad upstream version.
    pub fn parse_versions(&self) -> Option<Pair<Vec<u64>>> {
        let change = self.get_primary_change().filter(|change| change.step.is_some())?;
        let versions = change.values().transpose().filter(|_| change.step != Some(VersionDelta::Replaced))?;
        Some(versions.map(|version| parse_version_numbers(get_upstream_version(version, change.ecosystem)).collect()))
    }

    pub fn is_changed(&self) -> bool {
        self.state == CandidateState::Changed
    }

    /// Whether it is a variable, flag, probe or system fact, as opposed to a package or tool.
    pub fn is_setting(&self) -> bool {
        self.packages.is_empty()
    }

    /// Whether `classes.txt` lists it in `class`.
    pub fn is_in_class(&self, class: &str) -> bool {
        CLASSES.contains(class, &self.group)
    }

    pub fn is_low_risk(&self) -> bool {
        self.is_in_class(if self.is_setting() { "low-risk-variables" } else { "low-risk" })
    }

    pub fn is_toolchain(&self) -> bool {
        Language::from_toolchain(&self.group).is_some()
    }

    /// Whether it contains only type declarations for another package.
    pub fn is_type_stubs(&self) -> bool {
        let name = self.get_name();
        ["types-", "types_", "@types/"].iter().any(|prefix| name.starts_with(prefix)) || name.ends_with("-stubs")
    }

    pub fn is_added(&self) -> bool {
        self.get_primary_change().is_some_and(|change| change.good.is_none())
    }

    pub fn is_removed(&self) -> bool {
        self.get_primary_change().is_some_and(|change| change.good.is_some() && change.bad.is_none())
    }

    /// Whether the first two version numbers are unchanged.
    pub fn is_patch_release(&self) -> bool {
        let is_major = self.get_primary_change().and_then(|change| change.step).is_some_and(VersionDelta::is_major);
        !is_major && self.parse_versions().is_some_and(|Pair { good, bad }| good.iter().take(2).eq(bad.iter().take(2)))
    }
}

/// Whether the two values differ in more than their third version number.
fn is_new_release(change: &Change) -> bool {
    let releases = change.values().transpose().map(|values| values.map(|value| value.split('.').take(2)));
    releases.is_some_and(|releases| releases.good.ne(releases.bad))
}

pub fn is_new_os_release(change: &Change) -> bool {
    change.kind == Kind::System && change.name == "os" && is_new_release(change)
}

/// If `image` is a container image, returns the change that is the same cause: a new release of the tool that the
/// image is named after, or else of the operating system.
fn find_image_content<'a>(image: &Change, changes: &'a [Change]) -> Option<&'a Change> {
    if image.ecosystem != Some(Ecosystem::Image) || image.unseen || CLASSES.contains("ci-host", &image.group) {
        return None;
    }
    let is_tool = |change: &&Change| change.kind == Kind::Tool && image.name.rsplit('/').next() == Some(&change.name);
    let tool = changes.iter().filter(is_tool).find(|tool| is_new_release(tool));
    tool.or_else(|| changes.iter().find(|change| is_new_os_release(change)))
}

/// Whether `change` is a configure check that succeeded only in the good build.
pub fn is_lost_probe(change: &Change) -> bool {
    change.kind == Kind::Probe && change.bad.as_deref() == Some("missing") && change.good.is_some()
}
