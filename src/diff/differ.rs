//! Compares the facts that rules extracted, and classifies each difference.

use super::Diff;
use super::absence::proves_absence;
use super::change::create_change;
use super::equivalence::are_equivalent;
use super::extent::LogExtents;
use super::lists;
use super::noise::{NoiseFilter, is_per_run, is_per_run_change};
use super::pairing::{FactsBySide, SidedFact, group_by_name, label_sides, pair_renames, zip_sides};
use crate::limits::MAX_PAIRED_VALUES;
use crate::model::{Change, Fact, Kind, Manifest, Pair, Scope, Side, Status};
use foldhash::HashSet;

/// Names whose values are independent members of a set, so that one value does not replace another.
const SET_VALUED_NAMES: &[&str] = &["-Werror", "-Wno-error", "-l", "-Wl,-z", "patch"];

struct Differ<'m> {
    manifests: Pair<&'m Manifest>,
    noise: &'m NoiseFilter<'m>,
    extents: LogExtents,
    /// Facts whose name is missing from the other log.
    unmatched: Vec<SidedFact<'m>>,
    /// The index in `diff.changes` of the first change for the name that is being compared.
    name_start_index: usize,
    diff: Diff,
}

pub fn compare_facts<'m>(manifests: Pair<&'m Manifest>, noise: &'m NoiseFilter<'m>) -> Diff {
    let extents = LogExtents::new(manifests);
    let mut differ =
        Differ { manifests, noise, extents, unmatched: Vec::new(), name_start_index: 0, diff: Diff::default() };
    group_by_name(manifests).for_each(|facts| differ.compare_name(facts));
    differ.compare_unmatched();
    differ.compare_include_order();
    differ.diff
}

impl<'m> Differ<'m> {
    /// Compares the facts that have one name, scope by scope.
    fn compare_name(&mut self, facts: FactsBySide<'m>) {
        if let ([good], [bad]) = (&facts.good[..], &facts.bad[..])
            && good.scope == bad.scope
            && are_equivalent(Pair::new(good, bad))
        {
            return;
        }
        if [Side::Good, Side::Bad].into_iter().any(|side| self.stopped_before_upgrade(&facts, side)) {
            return;
        }
        let facts =
            facts.map(|facts| facts.into_iter().filter(|fact| fact.scope != Scope::SUPERSEDED).collect::<Vec<_>>());
        if facts.good.is_empty() || facts.bad.is_empty() {
            return self.unmatched.extend(label_sides(facts));
        }
        let mut shared_scopes: Vec<&Scope> = facts.good.iter().map(|fact| &fact.scope).collect();
        shared_scopes.dedup();
        shared_scopes.truncate(MAX_PAIRED_VALUES);
        shared_scopes.retain(|scope| facts.bad.iter().any(|fact| fact.scope == **scope));
        self.name_start_index = self.diff.changes.len();
        if shared_scopes.is_empty() || facts.good[0].kind == Kind::Tool {
            return self.compare_values(facts);
        }
        for scope in shared_scopes {
            self.compare_values(
                facts.as_ref().map(|all| all.iter().copied().filter(|fact| fact.scope == *scope).collect()),
            );
        }
    }

    /// Whether the log of `side` is incomplete and has a version that the other log replaces later.
    fn stopped_before_upgrade(&self, facts: &FactsBySide, side: Side) -> bool {
        let is_superseded = |fact: &&&Fact| fact.scope == Scope::SUPERSEDED;
        let replaced: HashSet<_> =
            facts.side(side.other()).iter().filter(is_superseded).map(|fact| &fact.value).collect();
        self.manifests.side(side).status == Status::Unknown
            && !facts.side(side).iter().any(|fact| is_superseded(&fact))
            && facts.side(side).iter().any(|fact| replaced.contains(&fact.value))
    }

    /// Removes the facts that have an equal value on the other side.
    fn remove_equal_values(facts: &FactsBySide<'m>) -> FactsBySide<'m> {
        let can_compare_pairwise = facts.good.len().max(facts.bad.len()) <= MAX_PAIRED_VALUES;
        Pair::new(Side::Good, Side::Bad).map(|side| {
            let others = facts.side(side.other());
            let mut remaining = facts.side(side).clone();
            if can_compare_pairwise {
                remaining.retain(|fact| !others.iter().any(|other| are_equivalent(Pair::from_side(side, fact, other))));
            } else {
                let other_values: HashSet<_> = others.iter().map(|other| &other.value).collect();
                remaining.retain(|fact| !other_values.contains(&fact.value));
            }
            remaining
        })
    }

    /// Compares the values of one name in one scope.
    fn compare_values(&mut self, facts: FactsBySide<'m>) {
        let Pair { mut good, mut bad } = Self::remove_equal_values(&facts);
        if good.len().max(bad.len()) <= MAX_PAIRED_VALUES {
            good.retain(|old| {
                let index = bad.iter().position(|new| self.noise.is_noise(Pair::new(&old.value, &new.value)));
                index
                    .map(|index| self.add_circumstance(create_change(Pair::new(Some(*old), Some(bad.remove(index))))))
                    .is_none()
            });
        }
        let is_set =
            good.first().is_some_and(|fact| fact.kind != Kind::Package && SET_VALUED_NAMES.contains(&&*fact.name));
        let facts = Pair::new(good, bad);
        let (pairs, surplus) = if is_set { (Vec::new(), facts) } else { zip_sides(facts) };
        for pair in pairs {
            if self.extents.are_comparable(pair) {
                self.add_change(pair.map(Some));
            }
        }
        for (side, fact) in label_sides(surplus) {
            if matches!(fact.kind, Kind::Flag | Kind::Package | Kind::Source) {
                self.add_one_sided(side, fact);
            }
        }
    }

    /// Adds a fact that only the log of `side` has: as a change if it is absent from the other build, else as unseen.
    fn add_one_sided(&mut self, side: Side, fact: &'m Fact) {
        let (own, other) = (*self.manifests.side(side), *self.manifests.side(side.other()));
        let facts = Pair::from_side(side, Some(fact), None);
        let is_new_patch = fact.kind == Kind::Source
            && fact.name == "patch"
            && other.status != Status::Unknown
            && other.subject.is_some()
            && own.formats == other.formats;
        if self.extents.can_be_absent(side, fact)
            && (is_new_patch || proves_absence(other, fact, own, self.extents.get_unmatched_line_count(side)))
        {
            self.add_change(facts);
        } else if fact.kind != Kind::Source && !is_per_run(fact.kind, &fact.name) {
            let change = Change { unseen: true, ..create_change(facts) };
            if self.diff.unseen.last().is_none_or(|last| (&last.name, last.values()) != (&change.name, change.values()))
            {
                self.diff.unseen.push(change);
            }
        }
    }

    fn add_circumstance(&mut self, change: Change) {
        if self.diff.circumstances.last().is_none_or(|last| (last.kind, &last.name) != (change.kind, &change.name)) {
            self.diff.circumstances.push(change);
        }
    }

    /// Adds a difference to `source`, `circumstances` or `changes`.
    fn add_change(&mut self, facts: Pair<Option<&Fact>>) {
        let mut change = create_change(facts);
        if change.kind == Kind::Source {
            return self.diff.source.push(change);
        }
        if is_per_run_change(&change) {
            return self.add_circumstance(change);
        }
        if change.good == change.bad {
            change.detail = Some(describe_hidden_difference(facts));
        } else if change.kind == Kind::Env
            && let Some(values) = change.values().transpose()
            && let Some(list_diff) = lists::compare_list_variable(&change.name, values, self.noise)
        {
            change.detail = list_diff.format_summary();
            if change.detail.is_none() {
                return self.add_circumstance(change);
            }
        }
        // A change that several scopes have is reported once.
        let is_duplicate = |earlier: &&mut Change| {
            earlier.name == change.name && (earlier.values() == change.values() || change.kind == Kind::Env)
        };
        let start_index = self.name_start_index.max(self.diff.changes.len().saturating_sub(MAX_PAIRED_VALUES));
        let reported = match self.diff.changes[start_index..].iter_mut().find(is_duplicate) {
            Some(earlier) => earlier,
            None => self.diff.changes.push_mut(change),
        };
        if let Some(fact) = facts.bad.or(facts.good)
            && let Some(count) = fact.details().commands
        {
            let plural = if count == 1 { "" } else { "s" };
            reported.detail.get_or_insert_with(|| format!("on {count} {} command{plural}", fact.scope));
        }
    }

    /// Adds the facts whose name only one log has, as renames, additions, removals or unseen facts.
    fn compare_unmatched(&mut self) {
        let (renames, unpaired) = pair_renames(std::mem::take(&mut self.unmatched));
        self.diff.changes.extend(renames.into_iter().map(|facts| create_change(facts.map(Some))));
        for same_name_facts in unpaired.chunk_by(|(_, a), (_, b)| a.name == b.name) {
            let unseen_count = self.diff.unseen.len();
            self.name_start_index = self.diff.changes.len();
            same_name_facts.iter().for_each(|(side, fact)| self.add_one_sided(*side, fact));
            if self.diff.changes.len() > self.name_start_index {
                self.diff.unseen.truncate(unseen_count);
            }
        }
    }

    /// Compares the order of the `-I` directories that every compile command has.
    ///
    /// The order of other directories depends on which parallel job ran first.
    fn compare_include_order(&mut self) {
        let facts = self.manifests.map(|manifest| {
            let total =
                manifest.coverage.iter().find(|list| list.scope == Scope::COMPILE).and_then(|list| list.commands);
            let is_on_every_command = |fact: &&Fact| fact.scope == Scope::COMPILE && fact.details().commands == total;
            manifest
                .named(Kind::Flag, "-I")
                .iter()
                .filter(is_on_every_command)
                .take(MAX_PAIRED_VALUES)
                .collect::<Vec<_>>()
        });
        let directories = facts.as_ref().map(|facts| facts.iter().map(|fact| fact.value.clone()).collect::<Vec<_>>());
        if let Some((first, second)) = lists::compare_entries(&directories, self.noise, |_| true).swapped {
            let Pair { good, bad } = directories.map(|directories| Some(directories.join(" ")));
            let detail = Some(format!("now has {first} before {second}"));
            let change = create_change(facts.map(|facts| facts.first().copied()));
            self.diff.changes.push(Change { good, bad, detail, ..change });
        }
    }
}

/// Describes how two facts with the same visible value differ: by their build, or by a masked secret.
fn describe_hidden_difference(facts: Pair<Option<&Fact>>) -> String {
    match facts.map(|fact| fact?.details().build.as_deref()).transpose() {
        Some(builds) => format!("build {} -> {}", builds.good, builds.bad),
        None => "the secret changed".to_owned(),
    }
}
