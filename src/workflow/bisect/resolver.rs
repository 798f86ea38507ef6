//! Installs the packages of a trial, and learns from the resolver which changes must move together.

use super::plan::Plan;
use super::search::{Adjustment, ChangeSet};
use super::session::Session;
use super::{BisectError, Event};
use crate::installer::{InstallOutcome, InstallRequest, TrialEnvironment};
use crate::model::{Fact, Kind, Manifest, normalize_package_name};
use crate::process::Termination;
use std::collections::BTreeSet;
use std::io;
use std::path::PathBuf;

/// More uninstallable packages than this indicate an unreachable or wrong registry.
const MAX_UNPINNED_COUNT: usize = 20;

/// The state of a bisection in which envdiff installs the packages.
pub struct Resolver {
    pub environment: TrialEnvironment,
    /// The normalized names of the packages whose logged versions cannot be installed here.
    pub unpinned: BTreeSet<String>,
    last_install: Option<(InstallRequest, InstallResult)>,
    known_conflicts: Vec<KnownConflict>,
}

#[derive(Clone)]
pub enum InstallResult {
    Installed,
    Conflict(Conflict),
    /// A package failed to build, which may be the failure that is searched for.
    Failed(Termination),
}

/// The normalized names of the packages in a request that cannot be satisfied.
#[derive(Clone, Default)]
pub struct Conflict {
    /// The packages that the resolver named, or whose requested versions it did not install.
    pub packages: BTreeSet<String>,
    /// The packages whose ranges may have excluded those versions.
    dependents: BTreeSet<String>,
}

/// A conflict in terms of switches. It recurs in every set that has these switches on the same sides.
#[derive(Clone)]
struct KnownConflict {
    switches: ChangeSet,
    dependents: ChangeSet,
    /// The subset of both that was on the bad side.
    bad_side: ChangeSet,
}

impl Resolver {
    pub fn new(environment: TrialEnvironment) -> Self {
        Resolver { environment, unpinned: BTreeSet::new(), last_install: None, known_conflicts: Vec::new() }
    }
}

impl KnownConflict {
    fn new(conflict: &Conflict, bad_set: &ChangeSet, plan: &Plan) -> Self {
        let find_switches = |names: &BTreeSet<String>| -> ChangeSet {
            let is_named =
                |index: &usize| plan.switches[*index].get_package_name().is_some_and(|name| names.contains(&name));
            (0..plan.switches.len()).filter(is_named).collect()
        };
        let (switches, dependents) = (find_switches(&conflict.packages), find_switches(&conflict.dependents));
        KnownConflict { bad_side: &(&switches | &dependents) & bad_set, switches, dependents }
    }

    fn applies_to(&self, set: &ChangeSet) -> bool {
        !self.switches.is_empty() && &(&self.switches | &self.dependents) & set == self.bad_side
    }

    /// Returns the switches to move, preferring the conflicting packages to their dependents.
    fn select_switches(&self, adjustment: Adjustment) -> Option<ChangeSet> {
        let movable = [&self.switches, &self.dependents].map(|switches| match adjustment {
            Adjustment::Grow => switches - &self.bad_side,
            Adjustment::Shrink => switches & &self.bad_side,
        });
        movable.into_iter().find(|switches| !switches.is_empty())
    }
}

impl Session<'_, '_> {
    pub fn get_install_log_path(&self) -> PathBuf {
        self.journal.directory.join("install.log")
    }

    /// Implements `Oracle::make_valid`.
    pub fn resolve_conflicts(&mut self, mut set: ChangeSet, adjustment: Adjustment) -> io::Result<Option<ChangeSet>> {
        while let Some(resolver) = self.resolver.as_ref().filter(|_| !self.has_tested(&set)) {
            let conflict = match resolver.known_conflicts.iter().find(|conflict| conflict.applies_to(&set)) {
                Some(conflict) => conflict.clone(),
                None => {
                    let InstallResult::Conflict(conflict) = self.install(self.create_request(&set))? else { break };
                    log::debug!("the resolver rejected {:?}", conflict.packages);
                    let conflict = KnownConflict::new(&conflict, &set, self.plan);
                    self.resolver.iter_mut().for_each(|resolver| resolver.known_conflicts.push(conflict.clone()));
                    conflict
                }
            };
            let Some(switches) = conflict.select_switches(adjustment) else { return Ok(None) };
            set = &set ^ &switches;
        }
        Ok(Some(set))
    }

    /// Installs the all-good or all-bad `set`. A package whose version is unavailable here, such as one that a lock
    /// file lists for another platform, is left to the resolver from then on.
    pub fn install_endpoint(&mut self, set: &ChangeSet) -> Result<(), BisectError> {
        while let InstallResult::Conflict(Conflict { packages, .. }) = self.install(self.create_request(set))? {
            let log = self.get_install_log_path();
            let resolver = self.resolver.as_mut().expect("only a resolver reports conflicts");
            let is_unavailable = packages.len() == 1 && resolver.unpinned.len() < MAX_UNPINNED_COUNT;
            let Some(name) = packages.first().filter(|name| is_unavailable && !resolver.unpinned.contains(*name))
            else {
                return Err(BisectError::Unresolvable { side: if set.is_empty() { "good" } else { "bad" }, log });
            };
            resolver.unpinned.insert(name.clone());
            (self.options.on_event)(Event::Unpinned(name));
        }
        Ok(())
    }

    pub fn create_request(&self, set: &ChangeSet) -> InstallRequest {
        let request = self.resolver.as_ref().map(|resolver| self.plan.create_install_request(set, &resolver.unpinned));
        request.unwrap_or_default()
    }

    /// Installs `request`, unless it is already installed or the user's command installs the packages.
    pub fn install(&mut self, request: InstallRequest) -> io::Result<InstallResult> {
        let log_path = self.get_install_log_path();
        let Some(resolver) = &mut self.resolver else { return Ok(InstallResult::Installed) };
        if let Some((_, result)) = resolver.last_install.as_ref().filter(|(installed, _)| *installed == request) {
            return Ok(result.clone());
        }
        let result = match resolver.environment.install(&request, &self.options.runner, &log_path, self.options.echo)? {
            InstallOutcome::Failed(termination) => InstallResult::Failed(termination),
            InstallOutcome::Conflict(explanation) => InstallResult::Conflict(parse_conflict(&explanation, &request)),
            InstallOutcome::Installed => {
                let lock = resolver.environment.get_lock_path().map(|path| self.options.reader.read(path));
                let conflict =
                    lock.transpose().map_err(io::Error::other)?.and_then(|lock| find_mismatch(&request, &lock));
                conflict.map_or(InstallResult::Installed, InstallResult::Conflict)
            }
        };
        resolver.last_install = Some((request, result.clone()));
        Ok(result)
    }
}

/// Returns the requested packages that a resolver's `explanation` names.
fn parse_conflict(explanation: &str, request: &InstallRequest) -> Conflict {
    let words = explanation.split(|character: char| !character.is_alphanumeric() && !"@/._-".contains(character));
    // In `@scope/name@1.0.0`, the version starts at the last `@`.
    let names = words.map(|word| word.rfind('@').filter(|index| *index > 0).map_or(word, |index| &word[..index]));
    let names: BTreeSet<String> = names.map(|name| normalize_package_name(name.trim_end_matches('.'))).collect();
    let requested =
        request.requirements.iter().chain(&request.preferences).map(|fact| normalize_package_name(&fact.name));
    Conflict { packages: requested.filter(|name| names.contains(name)).collect(), ..Conflict::default() }
}

/// Finds a required version in whose place `lock` has a version that was not required.
fn find_mismatch(request: &InstallRequest, lock: &Manifest) -> Option<Conflict> {
    let is_required = |locked: &Fact| {
        request.requirements.iter().any(|fact| (&fact.name, &fact.value) == (&locked.name, &locked.value))
    };
    let substitute = request.requirements.iter().find_map(|required| {
        let locked = lock.named(Kind::Package, &required.name);
        locked.iter().find(|fact| !is_required(fact)).filter(|_| locked.iter().all(|fact| fact.value != required.value))
    })?;
    // A dependent that is not required itself was added by one of its own dependents.
    let (mut dependents, mut queue) = (BTreeSet::new(), vec![substitute]);
    while let Some(fact) = queue.pop() {
        for name in fact.details().needed_by.iter().filter(|name| dependents.insert(normalize_package_name(name))) {
            queue.extend(lock.named(Kind::Package, name).iter().filter(|fact| !is_required(fact)));
        }
    }
    Some(Conflict { packages: [normalize_package_name(&substitute.name)].into(), dependents })
}
