//! Collects facts into a manifest: deduplication, limits, lists, dependency edges and superseded versions.

use super::budget::FactBudget;
use super::coverage::ListTracker;
use super::{Coverage, Ecosystem, Fact, Kind, Location, Manifest, Scope, Subject, name_key, normalize_package_name};
use crate::limits;
use crate::text::Secrets;
use foldhash::HashMap;
use std::collections::BTreeSet;
use std::hash::{BuildHasher, Hash};

/// A borrowed fact. [`ManifestBuilder::add_fact`] copies it only if it is new.
#[derive(Clone, Copy)]
pub struct FactRef<'a> {
    pub kind: Kind,
    pub ecosystem: Option<Ecosystem>,
    pub scope: &'a str,
    pub name: &'a str,
    pub value: &'a str,
    pub location: &'a Location,
}

/// Builds a [`Manifest`] from any source of facts. It has no parser state.
#[derive(Default)]
pub struct ManifestBuilder {
    /// The lists that are found line by line. See also [`Self::add_list`].
    pub list_tracker: ListTracker,
    facts: Vec<Fact>,
    /// `fact_keys[i]` is the deduplication key of `facts[i]`.
    fact_keys: Vec<u64>,
    /// For each key, the value of `occurrence_count` at its latest occurrence.
    last_occurrences: HashMap<u64, u64>,
    occurrence_count: u64,
    budget: FactBudget,
    lists: Vec<Coverage>,
    /// `(dependency, dependent)` names. An empty dependent is the subject.
    edges: BTreeSet<(String, String)>,
    subject: Option<Subject>,
    formats: Vec<&'static str>,
    notes: Vec<String>,
}

/// Hashes a key for use within this process. The result is never saved.
fn hash_key(key: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(key)
}

impl ManifestBuilder {
    /// Adds `fact`, which `format` extracted, and returns the stored copy, or `None` if it is a duplicate or exceeds a limit.
    ///
    /// For a probe or a system fact other than `os`, only the first value of each name is stored.
    pub fn add_fact(&mut self, fact: FactRef, format: &'static str, secrets: &mut Secrets) -> Option<&mut Fact> {
        let FactRef { kind, ecosystem, scope, name, value, location } = fact;
        let keeps_first_value = kind == Kind::Probe || kind == Kind::System && name != "os";
        let key = hash_key((kind, ecosystem, scope, name_key(name, ecosystem), (!keeps_first_value).then_some(value)));
        self.occurrence_count += 1;
        if let Some(last_occurrence) = self.last_occurrences.get_mut(&key) {
            *last_occurrence = self.occurrence_count;
            return None;
        }
        if name.is_empty() {
            return None;
        }
        if !self.budget.try_reserve(kind, name.len() + value.len()) {
            self.record_omitted(fact, secrets);
            return None;
        }
        self.add_format(format);
        self.last_occurrences.insert(key, self.occurrence_count);
        self.fact_keys.push(key);
        Some(self.facts.push_mut(Fact {
            scope: scope.into(),
            ecosystem,
            ..Fact::new(kind, name, value, location.clone())
        }))
    }

    /// Records that `fact` exceeds a limit and is not stored.
    pub fn record_omitted(&mut self, FactRef { kind, name, value, location, .. }: FactRef, secrets: &mut Secrets) {
        self.list_tracker.invalidate(kind);
        if kind == Kind::Env && value.len() <= limits::MAX_QUOTE_BYTES {
            secrets.record_if_secret(name, value);
        }
        let value = if secrets.is_secret_name(name) { "" } else { value };
        self.budget.record_omitted(kind, &secrets.mask_text(&format!("{name}={value}")), location);
    }

    /// Returns the facts in insertion order.
    pub fn get_facts(&self) -> &[Fact] {
        &self.facts
    }

    /// Removes the facts for which `should_keep` returns `false`.
    pub fn retain_facts(&mut self, mut should_keep: impl FnMut(&mut Fact) -> bool) {
        for (mut fact, key) in std::mem::take(&mut self.facts).into_iter().zip(std::mem::take(&mut self.fact_keys)) {
            if should_keep(&mut fact) {
                self.facts.push(fact);
                self.fact_keys.push(key);
            } else {
                self.last_occurrences.remove(&key);
            }
        }
    }

    /// Adds a list whose extent the caller knows, such as the packages of a lock file.
    pub fn add_list(&mut self, list: Coverage) {
        if self.lists.len() < limits::MAX_LISTS {
            self.lists.push(list);
        }
    }

    /// Records that `dependent` requires `dependency`. An empty `dependent` makes it a direct dependency.
    pub fn add_dependency(&mut self, dependent: &str, dependency: &str) {
        if self.edges.len() < limits::MAX_FACTS_PER_KIND && dependent.len() + dependency.len() < limits::MAX_QUOTE_BYTES
        {
            self.edges.insert((normalize_package_name(dependency), dependent.to_owned()));
        }
    }

    /// Sets the subject unless it is set already. Returns whether `version` became its version.
    pub fn set_subject(&mut self, name: &str, version: &str) -> bool {
        let subject = self.subject.get_or_insert_with(|| Subject { name: name.to_owned(), version: None });
        let sets_version = subject.name == name && subject.version.is_none() && !version.is_empty();
        if sets_version {
            subject.version = Some(version.to_owned());
        }
        sets_version
    }

    pub fn get_subject_name(&self) -> Option<&str> {
        self.subject.as_ref().map(|subject| subject.name.as_str())
    }

    /// Adds `format` to [`Manifest::formats`], unless it is empty.
    pub fn add_format(&mut self, format: &'static str) {
        if !format.is_empty() && !self.formats.contains(&format) {
            self.formats.push(format);
        }
    }

    pub fn add_note(&mut self, note: String) {
        if self.notes.len() < limits::MAX_MESSAGES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Returns the manifest. The caller must pass it to `Secrets::mask_manifest`, which also sorts its facts.
    pub fn build(mut self) -> Manifest {
        self.mark_superseded_versions();
        self.attach_edges();
        for (note, digest_fact) in self.budget.summarize_omitted() {
            log::debug!("{note}");
            self.notes.push(note);
            self.facts.push(digest_fact);
        }
        self.formats.sort_unstable();
        self.facts.shrink_to_fit();
        Manifest {
            formats: self.formats.into_iter().map(String::from).collect(),
            subject: self.subject,
            facts: self.facts,
            coverage: self.list_tracker.into_coverage(self.lists),
            notes: self.notes,
            ..Manifest::default()
        }
    }

    /// In an ecosystem that installs one version of a package, marks all but the latest occurrence as superseded.
    fn mark_superseded_versions(&mut self) {
        let mut latest_indices: HashMap<u64, usize> = HashMap::default();
        let get_occurrence = |index: usize| self.last_occurrences[&self.fact_keys[index]];
        for index in 0..self.facts.len() {
            let fact = &self.facts[index];
            if !fact.ecosystem.is_some_and(Ecosystem::is_single_version) || fact.scope == Scope::SUPERSEDED {
                continue;
            }
            let latest =
                latest_indices.entry(hash_key((fact.ecosystem, &fact.scope, fact.name_key()))).or_insert(index);
            if *latest != index {
                let is_newer = get_occurrence(index) > get_occurrence(*latest);
                let older_index = if is_newer { std::mem::replace(latest, index) } else { index };
                self.facts[older_index].scope = Scope::SUPERSEDED;
            }
        }
    }

    /// Copies the dependency edges to `Details::direct` and `Details::needed_by`.
    fn attach_edges(&mut self) {
        if self.edges.is_empty() {
            return;
        }
        let subject_name = self.get_subject_name().map(normalize_package_name);
        let mut dependents: HashMap<&str, Vec<&String>> = HashMap::default();
        for (dependency, dependent) in &self.edges {
            dependents.entry(dependency).or_default().push(dependent);
        }
        for package in self.facts.iter_mut().filter(|fact| fact.kind == Kind::Package) {
            for &dependent in dependents.get(&*normalize_package_name(&package.name)).into_iter().flatten() {
                if dependent.is_empty() || Some(normalize_package_name(dependent)) == subject_name {
                    package.details_mut().direct = true;
                } else {
                    package.details_mut().needed_by.push(dependent.clone());
                }
            }
        }
    }
}
