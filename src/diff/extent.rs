//! Accounts for logs that lack their beginning, as the output of `tail` does, or end in the middle of a line.

use crate::model::{Fact, Kind, Manifest, Pair, Scope, Side};

/// The number of a log's first facts that are used to align it with the other log.
const ANCHOR_COUNT: usize = 8;
/// Two logs whose first facts are at most this many lines apart start at the same point.
const MAX_ALIGNED_OFFSET: u64 = 3;

/// The parts of each log that have no counterpart in the other log.
pub struct LogExtents {
    /// For each log, the number of leading lines that precede the first complete line of the other log.
    unmatched_line_counts: Pair<u64>,
}

impl LogExtents {
    pub fn new(manifests: Pair<&Manifest>) -> Self {
        let count_lines = |side: Side| count_unmatched_lines(manifests.side(side), manifests.side(side.other()));
        let unmatched_line_counts = Pair::new(Side::Good, Side::Bad).map(count_lines);
        log::debug!("leading lines without a counterpart: {unmatched_line_counts:?}");
        LogExtents { unmatched_line_counts }
    }

    pub fn get_unmatched_line_count(&self, side: Side) -> u64 {
        *self.unmatched_line_counts.side(side)
    }

    fn precedes_other_log(&self, side: Side, fact: &Fact) -> bool {
        fact.location.line <= self.get_unmatched_line_count(side)
    }

    /// Whether the other log's silence about `fact` can be evidence that its build does not have it.
    pub fn can_be_absent(&self, side: Side, fact: &Fact) -> bool {
        let is_on_partial_first_line = fact.location.line == 1 && self.get_unmatched_line_count(side.other()) > 0;
        let may_have_truncated_name = fact.kind == Kind::Flag && fact.details().truncated;
        !(self.precedes_other_log(side, fact) || is_on_partial_first_line || may_have_truncated_name)
    }

    /// Whether a difference between `facts` is evidence of a change.
    ///
    /// A manifest keeps only the first or the most explicit value of some facts. A log that lacks its beginning may
    /// therefore have a later value that the other manifest dropped.
    pub fn are_comparable(&self, facts: Pair<&Fact>) -> bool {
        ![Side::Good, Side::Bad].into_iter().any(|side| {
            let other = facts.side(side.other());
            let is_fallback_value = matches!(other.kind, Kind::System | Kind::Probe)
                || other.scope == Scope::FROM_PACKAGE && facts.good.scope != facts.bad.scope;
            is_fallback_value && self.precedes_other_log(side, facts.side(side))
        })
    }
}

/// Estimates how many leading lines of `own` precede the first complete line of `other`.
///
/// Returns 0 unless the logs start differently and the first facts of `other` are all further down in `own`.
fn count_unmatched_lines(own: &Manifest, other: &Manifest) -> u64 {
    let has_members = |manifest: &Manifest| manifest.facts.iter().any(|fact| fact.location.member.is_some());
    let first_templates = Pair::new(own.templates.get_first(), other.templates.get_first()).transpose();
    if first_templates.is_none_or(|pair| pair.good == pair.bad) || has_members(own) || has_members(other) {
        return 0;
    }
    let compute_offset = |fact: &&Fact| {
        let mut counterparts = own.named(fact.kind, &fact.name).iter();
        let counterpart = counterparts.find(|own| own.scope == fact.scope && own.ecosystem == fact.ecosystem)?;
        Some(counterpart.location.line.cast_signed() - fact.location.line.cast_signed())
    };
    let (first_line_facts, mut other_facts): (Vec<&Fact>, Vec<_>) =
        other.facts.iter().partition(|fact| fact.location.line == 1);
    // The first line may be partial, so it can only confirm that the logs are aligned.
    if first_line_facts.iter().filter_map(compute_offset).any(|offset| offset.unsigned_abs() <= MAX_ALIGNED_OFFSET) {
        return 0;
    }
    other_facts.sort_by_key(|fact| fact.location.line);
    let offsets: Vec<i64> = other_facts.iter().filter_map(compute_offset).take(ANCHOR_COUNT).collect();
    // A fact that occurs several times in `own` is stored with its first line, which makes its offset too small.
    let offset = offsets.iter().max().and_then(|offset| u64::try_from(*offset).ok()).unwrap_or(0);
    if offset <= MAX_ALIGNED_OFFSET { 0 } else { offset + 1 }
}
