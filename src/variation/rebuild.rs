//! Checks a rebuild against the values that a .buildinfo records.

use super::table::find_variable;
use crate::diff::{Diff, normalize_architecture};
use crate::model::Scope;
use crate::model::{Fact, Kind, Manifest, Pair, Side};
use schemars::JsonSchema;
use serde::Serialize;

/// dpkg-buildpackage sets these after any dump of the environment.
const SET_BY_DPKG: &[&str] = &["SOURCE_DATE_EPOCH", "DEB_BUILD_OPTIONS"];

/// A build checked against the record of another.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RebuildCheck {
    /// Which of the two inputs is the record.
    pub record: Side,
    /// How many recorded packages, variables, paths and architectures the rebuild had.
    pub matched: usize,
    /// The recorded values that the rebuild did not have.
    pub mismatched: Vec<RecordedValue>,
    /// The recorded values that its log does not show.
    pub not_shown: Vec<RecordedValue>,
}

/// One entry of a record.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RecordedValue {
    /// The kind of fact.
    pub kind: Kind,
    /// Its name in the record.
    pub name: String,
    /// Its value in the record.
    pub recorded: String,
    /// Its value in the rebuild; null if it is absent or not shown.
    pub found: Option<String>,
}

/// Returns `None` unless one of `manifests` is a build record.
pub fn check_rebuild(manifests: Pair<&Manifest>, diff: &Diff) -> Option<RebuildCheck> {
    let sides = [(Side::Good, Side::Bad), (Side::Bad, Side::Good)];
    let (record, other) = sides.into_iter().find(|(side, _)| manifests.side(*side).is_build_record())?;
    let changed: foldhash::HashSet<_> =
        diff.changes.iter().map(|change| (change.kind, change.get_name(record))).collect();
    let lists_variables = manifests.side(other).coverage.iter().any(|list| list.kind == Kind::Env && !list.open);
    let mut rebuild = RebuildCheck { record, matched: 0, mismatched: Vec::new(), not_shown: Vec::new() };
    for fact in manifests.side(record).facts.iter().filter(|fact| must_match(fact)) {
        let values = find_rebuild_values(fact, manifests.side(other));
        if values.iter().any(|value| {
            normalize_architecture(value.trim_end_matches('/'))
                == normalize_architecture(fact.value.trim_end_matches('/'))
        }) {
            rebuild.matched += 1;
            continue;
        }
        let is_unset = fact.kind == Kind::Env && lists_variables && !SET_BY_DPKG.contains(&fact.name.as_str());
        let is_known = !values.is_empty() || is_unset || changed.contains(&(fact.kind, fact.name.as_str()));
        let entry = RecordedValue {
            kind: fact.kind,
            name: fact.name.clone(),
            recorded: fact.value.clone(),
            found: values.first().map(|value| value.to_string()),
        };
        if is_known { &mut rebuild.mismatched } else { &mut rebuild.not_shown }.push(entry);
    }
    Some(rebuild)
}

fn must_match(fact: &Fact) -> bool {
    matches!((fact.kind, fact.name.as_str()), (Kind::Package | Kind::Env, _) | (Kind::System, "arch" | "build_path"))
}

fn find_rebuild_values<'m>(fact: &Fact, rebuild: &'m Manifest) -> Vec<&'m str> {
    if fact.kind == Kind::Env {
        return find_variable(rebuild, &fact.name).iter().map(|other| other.value.as_str()).collect();
    }
    let named = rebuild.named(fact.kind, &fact.name).iter();
    let current = named.filter(|other| other.ecosystem == fact.ecosystem && other.scope != Scope::SUPERSEDED);
    current.map(|other| other.value.as_str()).collect()
}
