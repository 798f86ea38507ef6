//! Groups changes into switches, and derives each trial's variables, files and packages.

use super::search::ChangeSet;
use crate::ecosystem::revert::{Installer, Package, Setting, SettingError, UnappliedChange};
use crate::installer::{InstallRequest, select_installer};
use crate::model::{Change, Ecosystem, Fact, Kind, Manifest, Pair, Side, normalize_package_name};
use crate::workflow::compare::Report;
use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

/// The most suspects that are tried alone. Each wrong one costs a trial.
const MAX_SUSPECT_COUNT: usize = 3;
/// Below this probability, trying a suspect alone saves fewer trials than it costs. The first is always tried.
const MIN_SUSPECT_PROBABILITY: f64 = 0.2;
/// A package with one of these suffixes is released together with the package without it.
const COMPANION_SUFFIXES: &[&str] = &["-core", "-sys", "-derive", "-macros", "-macro", "-impl", "-base", "-binary"];

/// Changes that every trial sets to the same side. The first represents the others.
#[derive(Default)]
pub struct Switch<'m> {
    pub changes: Vec<&'m Change>,
    /// One setting for each of `changes`.
    pub settings: Pair<Vec<Setting<'m>>>,
}

/// Who installs the packages of a trial.
#[derive(Clone, Copy)]
pub enum InstallMode {
    /// The user's command, from the files in `$ENVDIFF_TRIAL`.
    Script,
    /// envdiff, with this installer or else the one that the project uses.
    Automatic(Option<Installer>),
}

pub struct Plan<'m> {
    pub switches: Vec<Switch<'m>>,
    pub not_applied: Vec<UnappliedChange>,
    /// The installer that envdiff runs.
    pub installer: Option<Installer>,
    pub(super) manifests: Pair<&'m Manifest>,
    /// The directory, relative to the lock files' root, of the project whose packages `installer` manages.
    project_directory: &'m str,
    /// The good build's other packages, which would otherwise resolve to their latest versions.
    unchanged: Vec<Package<'m>>,
}

/// The process settings and files of one trial.
#[derive(Default, Hash)]
pub struct TrialSettings<'m> {
    pub variables: BTreeMap<&'m str, Option<&'m str>>,
    pub umask: Option<u32>,
    /// The lines of each file in `$ENVDIFF_TRIAL`.
    pub files: BTreeMap<String, BTreeSet<String>>,
}

impl<'m> Plan<'m> {
    pub fn new(report: &'m Report, manifests: Pair<&'m Manifest>, mode: InstallMode) -> Self {
        let mut changes: Vec<&Change> = report.changes.iter().collect();
        changes.sort_by_cached_key(|change| get_rank(change, report));
        let packages = changes.iter().filter_map(|change| find_package(change, manifests));
        let working_directory = std::env::current_dir().unwrap_or_default();
        let directories = packages.clone().filter_map(|package| package.get_project_directory());
        let directories = directories.filter(|directory| working_directory.ends_with(directory));
        let project_directory = directories.max_by_key(|directory| directory.len()).unwrap_or_default();
        let installer = match mode {
            InstallMode::Script => None,
            InstallMode::Automatic(installer) => installer.or_else(|| {
                let in_project = packages.filter(|package| package.get_project_directory() == Some(project_directory));
                let ecosystems: IndexSet<Ecosystem> = in_project.map(|package| package.manager.ecosystem).collect();
                ecosystems.into_iter().find_map(|ecosystem| select_installer(ecosystem, manifests))
            }),
        };
        let mut plan = Plan {
            switches: Vec::new(),
            not_applied: Vec::new(),
            installer,
            manifests,
            project_directory,
            unchanged: Vec::new(),
        };
        let (mut applicable, mut rejected) = (Vec::new(), Vec::new());
        for change in changes {
            let settings = Pair::new(Side::Good, Side::Bad).map(|side| plan.create_setting(change, side, mode));
            match (settings.good, settings.bad) {
                (Ok(good), Ok(bad)) => applicable.push((change, Pair::new(good, bad))),
                (Err(error), _) | (_, Err(error)) => rejected.push((change, error)),
            }
        }
        let applied_groups: HashSet<&str> = applicable.iter().map(|(change, _)| change.group.as_str()).collect();
        rejected.retain(|(change, error)| match error {
            // The installer adds and removes these together with their dependents.
            SettingError::Transitive => installer.is_none(),
            _ => !error.is_resolved_by_group() || !applied_groups.contains(change.group.as_str()),
        });
        plan.not_applied = rejected.into_iter().map(|(change, error)| error.attach_to(change)).collect();
        plan.switches = group_into_switches(applicable, installer.is_some());
        plan.unchanged = plan.list_unchanged_packages(&report.changes);
        plan
    }

    fn create_setting(&self, change: &'m Change, side: Side, mode: InstallMode) -> Result<Setting<'m>, SettingError> {
        let setting = Setting::from_change(change, side, self.manifests);
        let (InstallMode::Automatic(_), Some(package)) = (mode, find_package(change, self.manifests)) else {
            return setting;
        };
        match change.values().side(side) {
            _ if !self.is_managed(&package) => Err(SettingError::OtherInstaller),
            Some(_) => setting,
            // The resolver still installs it if another package requires it.
            None if package.manager.ecosystem.is_single_version() => Ok(Setting::Remove(package)),
            None => Err(SettingError::Transitive),
        }
    }

    fn is_managed(&self, package: &Package) -> bool {
        self.installer.is_some_and(|installer| installer.get_ecosystem() == package.manager.ecosystem)
            && (package.fact.scope.is_global() || package.get_project_directory() == Some(self.project_directory))
    }

    /// Returns the packages of `manifest` that the installer can be given.
    fn list_managed_packages(&self, manifest: &'m Manifest) -> Vec<Package<'m>> {
        let allows_several = self.installer.is_some_and(|installer| !installer.get_ecosystem().is_single_version());
        let mut packages: Vec<Package> =
            if allows_several { Package::list(manifest).collect() } else { Package::list_unique(manifest).collect() };
        packages.retain(|package| self.installer.is_none() || self.is_managed(package));
        packages
    }

    fn list_unchanged_packages(&self, changes: &[Change]) -> Vec<Package<'m>> {
        let changed: HashSet<_> = changes
            .iter()
            .map(|change| (change.ecosystem, change.get_name(Side::Good), change.good.as_deref()))
            .collect();
        let mut packages = self.list_managed_packages(self.manifests.good);
        packages.retain(|Package { fact, .. }| !changed.contains(&(fact.ecosystem, &fact.name, Some(&fact.value))));
        packages
    }

    /// Returns the indexes of the switches by descending probability in `report`, and how many to try alone.
    pub(super) fn rank_switches(&self, report: &Report) -> (Vec<usize>, usize) {
        let get_best_rank =
            |index: &usize| self.switches[*index].changes.iter().map(|change| get_rank(change, report)).min();
        let mut order: Vec<usize> = (0..self.switches.len()).collect();
        order.sort_by_cached_key(get_best_rank);
        let is_likely = |index: &&usize| {
            let suspect = get_best_rank(index).and_then(|(rank, _)| report.suspects.get(rank));
            suspect.is_some_and(|suspect| suspect.probability >= MIN_SUSPECT_PROBABILITY)
        };
        let likely_count = order.iter().take(MAX_SUSPECT_COUNT).take_while(is_likely).count();
        (order, likely_count.max(1))
    }

    /// Returns each switch's settings for the trial `bad_set`.
    fn select_settings(&self, bad_set: &ChangeSet) -> impl Iterator<Item = Setting<'m>> {
        self.switches.iter().enumerate().flat_map(|(index, switch)| {
            switch.settings.side(if bad_set.contains(&index) { Side::Bad } else { Side::Good }).iter().copied()
        })
    }

    pub fn create_trial_settings(&self, bad_set: &ChangeSet) -> TrialSettings<'m> {
        let mut trial = TrialSettings::default();
        // A command may rely on a file that any trial has, so every trial has it, even if it is empty.
        let all_settings =
            self.switches.iter().flat_map(|switch| switch.settings.good.iter().chain(&switch.settings.bad));
        trial.files.extend(all_settings.filter_map(format_file_line).map(|(name, _)| (name, BTreeSet::new())));
        for setting in self.unchanged.iter().copied().map(Setting::Install).chain(self.select_settings(bad_set)) {
            match setting {
                Setting::Variable { name, value } => drop(trial.variables.insert(name, value)),
                Setting::Umask(mask) => trial.umask = Some(mask),
                Setting::Install(_) | Setting::Remove(_) => {}
            }
            if let Some((name, line)) = format_file_line(&setting) {
                trial.files.entry(name).or_default().insert(line);
            }
        }
        trial
    }

    /// Returns the packages of the trial `bad_set`, without those whose normalized names are in `unpinned`.
    pub(super) fn create_install_request(&self, bad_set: &ChangeSet, unpinned: &BTreeSet<String>) -> InstallRequest {
        let mut seen = HashSet::default();
        let mut select_facts = |packages: Vec<Package>| -> Vec<Fact> {
            let is_selected = |fact: &&Fact| {
                let name = normalize_package_name(&fact.name);
                let version =
                    fact.ecosystem.filter(|ecosystem| !ecosystem.is_single_version()).map(|_| fact.value.clone());
                !unpinned.contains(&name) && seen.insert((name, version))
            };
            packages.iter().map(|package| package.fact).filter(is_selected).cloned().collect()
        };
        let switched = self.select_settings(bad_set).filter_map(Setting::get_installed_package);
        InstallRequest {
            requirements: select_facts(switched.chain(self.unchanged.iter().copied()).collect()),
            preferences: select_facts(
                self.manifests.map(|manifest| self.list_managed_packages(manifest)).into_array().concat(),
            ),
        }
    }
}

impl Switch<'_> {
    /// Returns the normalized name of the package that the first change is about.
    pub(super) fn get_package_name(&self) -> Option<String> {
        (self.changes[0].kind == Kind::Package).then(|| normalize_package_name(&self.changes[0].name))
    }
}

impl TrialSettings<'_> {
    pub(super) fn write_files(&self, directory: &Path) -> io::Result<()> {
        fs_err::create_dir_all(directory)?;
        for (name, lines) in &self.files {
            fs_err::write(directory.join(name), lines.iter().flat_map(|line| [line, "\n"]).collect::<String>())?;
        }
        Ok(())
    }
}

/// Returns the index of the suspect in whose group `change` is, and whether `change` is not that suspect itself.
fn get_rank(change: &Change, report: &Report) -> (usize, bool) {
    let mut suspects = report.suspects.iter().map(|suspect| &suspect.change).enumerate();
    let suspect = suspects.find(|(_, suspect)| suspect.group == change.group);
    suspect.map_or((usize::MAX, true), |(rank, suspect)| {
        (rank, (suspect.kind, &suspect.name) != (change.kind, &change.name))
    })
}

fn find_package<'m>(change: &Change, manifests: Pair<&'m Manifest>) -> Option<Package<'m>> {
    Package::new(change.find_fact(Side::Bad, manifests).or_else(|| change.find_fact(Side::Good, manifests))?).ok()
}

/// Returns the name of the file in `$ENVDIFF_TRIAL` that lists `setting`, and the line in it.
fn format_file_line(setting: &Setting) -> Option<(String, String)> {
    let package = setting.get_package()?;
    let file_name = package.manager.file_name;
    Some(match (setting, package.get_project_directory()) {
        (Setting::Remove(_), _) => (format!("remove-{file_name}"), package.fact.name.clone()),
        (_, Some("")) => (file_name.to_owned(), package.format_spec()),
        (_, Some(directory)) => (format!("{}-{file_name}", directory.replace('/', "-")), package.format_spec()),
        (_, None) => (format!("{}-{file_name}", package.fact.scope), package.format_spec()),
    })
}

/// Merges the changes that share a key, directly or transitively, and preserves their order.
///
/// With a resolver, only changes to the same package are merged: the resolver reports which others move together.
fn group_into_switches<'m>(changes: Vec<(&'m Change, Pair<Setting<'m>>)>, has_resolver: bool) -> Vec<Switch<'m>> {
    // A union-find forest in which each tree's root is its lowest index.
    let mut parents: Vec<usize> = (0..changes.len()).collect();
    let find_root = |parents: &[usize], start: usize| {
        let ancestors =
            std::iter::successors(Some(start), |index| Some(parents[*index]).filter(|parent| parent != index));
        ancestors.last().unwrap_or(start)
    };
    let package_groups: HashSet<&str> =
        changes.iter().filter(|(change, _)| change.kind == Kind::Package).map(|(change, _)| &*change.group).collect();
    let mut first_index_by_key: HashMap<String, usize> = HashMap::default();
    // A variable is independent, unless a package sets it.
    for (index, (change, settings)) in
        changes.iter().enumerate().filter(|(_, (change, _))| package_groups.contains(&*change.group))
    {
        let keys = match change.ecosystem {
            _ if !has_resolver => compute_coupling_keys(change, *settings),
            Some(ecosystem) if ecosystem.is_single_version() => [normalize_package_name(&change.name)].into(),
            _ => [format!("{} {:?}", change.name, change.values())].into(),
        };
        for key in keys {
            let roots =
                [*first_index_by_key.entry(key).or_insert(index), index].map(|index| find_root(&parents, index));
            parents[roots[0].max(roots[1])] = roots[0].min(roots[1]);
        }
    }
    let mut switches: IndexMap<usize, Switch> = IndexMap::new();
    for (index, (change, settings)) in changes.into_iter().enumerate() {
        let switch = switches.entry(find_root(&parents, index)).or_default();
        switch.changes.push(change);
        switch.settings.good.push(settings.good);
        switch.settings.bad.push(settings.bad);
    }
    switches.into_values().collect()
}

/// Returns keys that are shared by packages of one source, companions, a package and the dependent that added it, and
/// packages with the same name prefix and versions.
fn compute_coupling_keys(change: &Change, settings: Pair<Setting>) -> IndexSet<String> {
    let packages = settings.into_array().into_iter().filter_map(Setting::get_installed_package);
    let stems = packages.map(|Package { fact, .. }| {
        let name = normalize_package_name(&fact.name);
        let stem = COMPANION_SUFFIXES.iter().find_map(|suffix| name.strip_suffix(suffix)).unwrap_or(&name);
        format!("{:?} {stem}", fact.ecosystem)
    });
    let versions = change.values().transpose().filter(|_| change.kind == Kind::Package);
    let family = versions
        .map(|versions| format!("{:?} {versions:?}", normalize_package_name(&change.name).split(['-', '/']).next()));
    stems.chain(family).chain([change.group.to_string()]).collect()
}
