//! Finds the facts of two manifests that describe the same thing: by name, or by rename.

use crate::ecosystem::compute_rename_key;
use crate::model::{Ecosystem, Fact, Kind, Manifest, Pair, Side, strip_maven_group};
use indexmap::IndexMap;
use std::borrow::Cow;

pub type FactsBySide<'m> = Pair<Vec<&'m Fact>>;
pub type SidedFact<'m> = (Side, &'m Fact);

/// Iterates over the good facts, then the bad facts.
pub fn label_sides<'m>(facts: FactsBySide<'m>) -> impl Iterator<Item = SidedFact<'m>> {
    let good = facts.good.into_iter().map(|fact| (Side::Good, fact));
    good.chain(facts.bad.into_iter().map(|fact| (Side::Bad, fact)))
}

/// Pairs the facts of each side in order. Also returns the surplus of the longer side.
pub fn zip_sides<'m>(mut facts: FactsBySide<'m>) -> (Vec<Pair<&'m Fact>>, FactsBySide<'m>) {
    let pair_count = facts.good.len().min(facts.bad.len());
    let pairs = facts.good.drain(..pair_count).zip(facts.bad.drain(..pair_count));
    (pairs.map(|(good, bad)| Pair::new(good, bad)).collect(), facts)
}

/// Returns the name by which `fact` is matched. It omits a Maven group, which some logs do not show.
pub fn get_match_name(fact: &Fact) -> Cow<'_, str> {
    match fact.ecosystem {
        Some(Ecosystem::Maven) => strip_maven_group(&fact.name, fact.ecosystem).into(),
        _ => fact.name_key(),
    }
}

/// Groups all facts except artifacts by kind, ecosystem and name.
pub fn group_by_name(manifests: Pair<&Manifest>) -> impl Iterator<Item = FactsBySide<'_>> {
    let facts = manifests.map(|manifest| manifest.facts.iter().filter(|fact| fact.kind != Kind::Artifact).collect());
    let mut keyed: Vec<_> = label_sides(facts)
        .map(|(side, fact)| ((fact.kind, fact.ecosystem, get_match_name(fact)), side, fact))
        .collect();
    keyed.sort_by(|a, b| a.0.cmp(&b.0));
    let mut keyed = keyed.into_iter().peekable();
    let groups = std::iter::from_fn(move || {
        let (key, side, fact) = keyed.next()?;
        let mut group = FactsBySide::default();
        group.side_mut(side).push(fact);
        while let Some((_, side, fact)) = keyed.next_if(|next| next.0 == key) {
            group.side_mut(side).push(fact);
        }
        Some(group)
    });
    groups.flat_map(split_maven_groups)
}

/// Splits the facts of one Maven artifact ID by group. Returns any other `facts` as one group.
///
/// A fact without a group is dropped if its log has the same version with a group. If one remains, it may belong to
/// any group, so the facts are not split.
fn split_maven_groups(facts: FactsBySide) -> Vec<FactsBySide> {
    if facts.good.iter().chain(&facts.bad).all(|fact| fact.ecosystem != Some(Ecosystem::Maven)) {
        return vec![facts];
    }
    let has_group = |fact: &Fact| fact.name.contains(':');
    let facts = facts.map(|mut facts| {
        let qualified = facts.iter().filter(|fact| has_group(fact));
        let versions: foldhash::HashSet<&str> = qualified.map(|fact| fact.value.as_str()).collect();
        facts.retain(|fact| has_group(fact) || !versions.contains(fact.value.as_str()));
        facts
    });
    if !facts.good.iter().chain(&facts.bad).all(|fact| has_group(fact)) {
        return vec![facts];
    }
    let mut groups: IndexMap<&str, FactsBySide> = IndexMap::new();
    label_sides(facts).for_each(|(side, fact)| groups.entry(&fact.name).or_default().side_mut(side).push(fact));
    groups.into_values().collect()
}

/// Pairs facts that replace each other under different names, such as `libicu72` and `libicu76`, or gcc and clang.
///
/// Returns the pairs and the facts that remain unpaired.
pub fn pair_renames<'m>(facts: Vec<SidedFact<'m>>) -> (Vec<Pair<&'m Fact>>, Vec<SidedFact<'m>>) {
    let mut groups: IndexMap<(Option<Ecosystem>, String), FactsBySide> = IndexMap::new();
    let (mut renames, mut unpaired) = (Vec::new(), Vec::new());
    for (side, fact) in facts {
        match get_rename_key(fact) {
            Some(key) => groups.entry((fact.ecosystem, key)).or_default().side_mut(side).push(fact),
            None => unpaired.push((side, fact)),
        }
    }
    for (pairs, surplus) in groups.into_values().map(zip_sides) {
        renames.extend(pairs);
        unpaired.extend(label_sides(surplus));
    }
    (renames, unpaired)
}

fn get_rename_key(fact: &Fact) -> Option<String> {
    use Ecosystem::{Apk, Deb, Freebsd, Homebrew, Rpm};
    match (fact.kind, fact.name.as_str(), fact.ecosystem) {
        (Kind::Tool, "gcc" | "clang" | "apple-clang" | "icx" | "msvc", _) => Some("compiler".to_owned()),
        (Kind::Tool, "ld" | "lld" | "gold" | "mold", _) => Some("linker".to_owned()),
        (Kind::Package, name, Some(Deb | Rpm | Freebsd | Apk | Homebrew)) => Some(compute_rename_key(name)),
        _ => None,
    }
}
