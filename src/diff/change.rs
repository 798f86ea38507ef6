//! Builds a `Change` from the facts on each side.

use crate::ecosystem::classify_delta;
use crate::model::{Change, ComponentId, Fact, Kind, Pair};

/// Creates a change without a group or detail. At least one of `facts` must be `Some`.
pub fn create_change(facts: Pair<Option<&Fact>>) -> Change {
    let fact = facts.bad.or(facts.good).expect("at least one side has a fact");
    let Pair { good, bad } = facts.map(|fact| fact.map(|fact| fact.value.clone()));
    let versioned_facts = facts.transpose().filter(|_| matches!(fact.kind, Kind::Tool | Kind::Package));
    let has_edges = |fact: &Fact| fact.details().direct || !fact.details().needed_by.is_empty();
    Change {
        kind: fact.kind,
        name: fact.name.clone(),
        good,
        bad,
        good_name: facts.good.map(|good| &good.name).filter(|name| **name != fact.name).cloned(),
        ecosystem: fact.ecosystem,
        scope: fact.scope.clone(),
        step: versioned_facts.map(|facts| classify_delta(facts.map(|fact| &*fact.value), fact.ecosystem)),
        detail: None,
        unseen: false,
        generic: false,
        group: ComponentId::default(),
        at: facts.map(|fact| fact.map(|fact| fact.location.clone())),
        has_dependents: facts.into_array().into_iter().flatten().any(has_edges),
    }
}
