//! Compares generic facts: the versions, variables and options on lines that no rule parsed.
//!
//! A generic fact proves nothing by its absence. It is a change only if both logs have the same name on the same kind
//! of line, and each log has a value there that the other lacks; or if each log has a single, different version of it.

use super::Diff;
use super::change::create_change;
use super::equivalence::are_equivalent;
use super::noise::{NoiseFilter, differ_only_in_generated_parts, is_per_run_change, looks_random};
use super::pairing::{FactsBySide, label_sides, zip_sides};
use crate::limits::MAX_GENERIC_VALUES;
use crate::model::{Change, Fact, Kind, Manifest, Pair, Scope};
use foldhash::HashSet;
use indexmap::IndexMap;

/// Two commands that differ in more options than this are different commands.
const MAX_CHANGED_OPTIONS: usize = 3;
/// The number of versions within one value of a rule's change that are checked for duplicates.
const MAX_VERSIONS_PER_VALUE: usize = 8;

/// Returns the generic changes that are not noise and that `rule_diff` does not already contain.
pub fn compare_generic_facts(manifests: Pair<&Manifest>, noise: &NoiseFilter, rule_diff: &Diff) -> Vec<Change> {
    let mut groups: IndexMap<_, FactsBySide, foldhash::fast::RandomState> = IndexMap::default();
    for (side, fact) in label_sides(manifests.map(|manifest| manifest.generic_facts.iter().collect())) {
        groups.entry((fact.kind, &fact.name, &fact.scope, fact.template)).or_default().side_mut(side).push(fact);
    }
    let pairs = groups.into_values().flat_map(pair_changed_values).chain(pair_unique_versions(manifests));
    let mut changes: Vec<Change> = pairs.flat_map(|facts| create_changes(facts, manifests)).collect();
    changes.retain(|change| !is_noise(change, noise));
    if changes.is_empty() {
        return changes;
    }
    let values = manifests.map(|manifest| {
        let facts = manifest.generic_facts.iter().chain(&manifest.facts);
        facts.map(|fact| (fact.name.as_str(), fact.value.as_str())).collect::<HashSet<_>>()
    });
    let mut reported = ReportedChanges::default();
    rule_diff
        .changes
        .iter()
        .chain(&rule_diff.source)
        .chain(&rule_diff.circumstances)
        .for_each(|change| reported.insert(change));
    let mut distinct = HashSet::default();
    changes.retain(|change| {
        let is_in_log = |log: &HashSet<_>, value: &Option<String>| {
            value.as_deref().is_some_and(|value| log.contains(&(change.name.as_str(), value)))
        };
        let both_logs_have_both_values = is_in_log(&values.bad, &change.good) && is_in_log(&values.good, &change.bad);
        let name = change.name.rsplit('/').next().unwrap_or_default().to_ascii_lowercase();
        !both_logs_have_both_values
            && !reported.contains(change)
            && distinct.insert((name, change.good.clone(), change.bad.clone()))
    });
    changes
}

/// Pairs the values that only the good log has with those that only the bad log has.
fn pair_changed_values(facts: FactsBySide<'_>) -> Vec<Pair<&Fact>> {
    // A name with many values on one kind of line is a measurement or a list of candidates.
    if facts.good.len().max(facts.bad.len()) >= MAX_GENERIC_VALUES {
        return Vec::new();
    }
    let mut unique = facts.clone();
    unique.good.retain(|fact| facts.bad.iter().all(|other| !are_equivalent(Pair::new(fact, other))));
    unique.bad.retain(|fact| facts.good.iter().all(|other| !are_equivalent(Pair::new(other, fact))));
    zip_sides(unique).0
}

/// Pairs the versions of each name that has exactly one version in each log, on lines of any template.
///
/// This finds a version in a list whose other entries changed. It requires three components, which few other numbers have.
fn pair_unique_versions(manifests: Pair<&Manifest>) -> impl Iterator<Item = Pair<&Fact>> {
    let mut groups: IndexMap<_, FactsBySide, foldhash::fast::RandomState> = IndexMap::default();
    let facts =
        manifests.map(|manifest| manifest.generic_facts.iter().filter(|fact| fact.kind == Kind::Package).collect());
    label_sides(facts).for_each(|(side, fact)| groups.entry(&fact.name).or_default().side_mut(side).push(fact));
    fn get_unique_version(facts: Vec<&Fact>) -> Option<&Fact> {
        let first = *facts.first()?;
        (first.value.matches('.').count() >= 2 && facts.iter().all(|fact| fact.value == first.value)).then_some(first)
    }
    let pairs = groups.into_values().filter_map(|facts| facts.map(get_unique_version).transpose());
    pairs.filter(|facts| !are_equivalent(*facts))
}

/// Creates one change, or one for each added or removed option if `facts` are the option lists of a command.
fn create_changes(facts: Pair<&Fact>, manifests: Pair<&Manifest>) -> Vec<Change> {
    let create_generic_change = |facts| Change { generic: true, scope: Scope::GLOBAL, ..create_change(facts) };
    if facts.good.scope != Scope::COMMAND {
        return vec![create_generic_change(facts.map(Some))];
    }
    let mut changes = Vec::new();
    for (side, command) in label_sides(facts.map(|fact| vec![fact])) {
        let other_options: Vec<&str> = facts.side(side.other()).value.split_whitespace().collect();
        for option in command.value.split_whitespace().filter(|option| !other_options.contains(option)) {
            let mut generic_facts = manifests.side(side).generic_facts.iter();
            let with_value = generic_facts.find(|fact| fact.location == command.location && fact.name == option);
            let kind = if option.starts_with('-') { Kind::Flag } else { Kind::Env };
            let without_value = Fact::new(kind, option, "", command.location.clone());
            let change = create_change(Pair::from_side(side, Some(with_value.unwrap_or(&without_value)), None));
            changes.push(Change { generic: true, detail: Some(format!("on the {} command", command.name)), ..change });
        }
    }
    if changes.len() > MAX_CHANGED_OPTIONS { Vec::new() } else { changes }
}

/// Whether `change` is between identifiers, measurements or generated paths.
fn is_noise(change: &Change, noise: &NoiseFilter) -> bool {
    let is_measurement = |value: &str| value.len() >= 4 && value.bytes().all(|byte| byte.is_ascii_digit());
    let are_generated = |values: Pair<&str>| {
        noise.is_noise(values)
            || differ_only_in_generated_parts(values.good, values.bad)
            || change.kind != Kind::Package
                && values.into_array().into_iter().all(|value| is_measurement(value) || looks_random(value))
    };
    is_per_run_change(change) || change.values().transpose().is_some_and(are_generated)
}

/// The names and version changes that rules reported.
#[derive(Default)]
struct ReportedChanges<'d> {
    names: HashSet<&'d str>,
    versions: HashSet<Pair<&'d str>>,
}

impl<'d> ReportedChanges<'d> {
    fn insert(&mut self, change: &'d Change) {
        self.names.insert(&change.name);
        let names = change.good_name.as_deref().map(|good_name| Pair::new(good_name, &change.name));
        names.into_iter().chain(change.values().transpose()).for_each(|texts| self.insert_versions(texts));
    }

    fn insert_versions(&mut self, values: Pair<&'d str>) {
        for good in find_versions(values.good).take(MAX_VERSIONS_PER_VALUE) {
            for bad in find_versions(values.bad).take(MAX_VERSIONS_PER_VALUE) {
                // A path often has fewer components than the version: `python3.11` for 3.11.2.
                self.versions.insert(Pair::new(good, bad));
                self.versions
                    .extend((2..=3).map(|count| Pair::new(good, bad).map(|text| take_components(text, count))));
            }
        }
    }

    fn contains(&self, change: &Change) -> bool {
        let versions = change.values().map(|value| find_versions(value?).next()).transpose();
        self.names.contains(change.name.as_str()) || versions.is_some_and(|versions| self.versions.contains(&versions))
    }
}

/// Iterates over the dotted numbers in `text`.
fn find_versions(text: &str) -> impl Iterator<Item = &str> {
    let numbers = text.split(|character: char| !character.is_ascii_digit() && character != '.');
    numbers.map(|number| number.trim_matches('.')).filter(|number| number.contains('.'))
}

/// Returns the first `count` components of the dotted number `version`.
fn take_components(version: &str, count: usize) -> &str {
    version.match_indices('.').nth(count - 1).map_or(version, |(end, _)| &version[..end])
}
