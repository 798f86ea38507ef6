//! Enforces the count and size limits on the facts of one manifest, and summarizes the facts that exceed them.

use super::{Fact, Kind, Location};
use crate::limits;
use std::collections::BTreeMap;
use xxhash_rust::xxh3::xxh3_64;

#[derive(Default)]
pub struct FactBudget {
    fact_counts: BTreeMap<Kind, usize>,
    used_bytes: usize,
    omitted: BTreeMap<Kind, OmittedFacts>,
}

struct OmittedFacts {
    first_location: Location,
    /// The sum of the facts' hashes, which does not depend on the order of parallel jobs.
    digest: u32,
}

impl FactBudget {
    /// Reserves capacity for a fact of `size_bytes`. Returns `false` if that would exceed a limit.
    pub fn try_reserve(&mut self, kind: Kind, size_bytes: usize) -> bool {
        let max_count = if kind == Kind::Package { limits::MAX_PACKAGES } else { limits::MAX_FACTS_PER_KIND };
        let count = self.fact_counts.entry(kind).or_default();
        let has_capacity = *count < max_count
            && size_bytes <= limits::MAX_VALUE_BYTES
            && self.used_bytes + size_bytes <= limits::MAX_FACT_BYTES;
        if has_capacity {
            *count += 1;
            self.used_bytes += size_bytes;
        }
        has_capacity
    }

    /// Adds an omitted fact to the digest. `masked_text` must contain no secret, because the digest is saved.
    pub fn record_omitted(&mut self, kind: Kind, masked_text: &str, location: &Location) {
        let omitted =
            self.omitted.entry(kind).or_insert_with(|| OmittedFacts { first_location: location.clone(), digest: 0 });
        omitted.digest = omitted.digest.wrapping_add(xxh3_64(masked_text.as_bytes()) as u32);
    }

    /// Returns a note and a digest fact for each kind that exceeded a limit.
    ///
    /// The digest fact makes two logs differ even if they differ only in omitted facts.
    pub fn summarize_omitted(&self) -> impl Iterator<Item = (String, Fact)> {
        self.omitted.iter().map(|(kind, OmittedFacts { first_location, digest })| {
            let note = format!(
                "{kind} facts exceed a count or size limit; some were omitted, starting at line {first_location}"
            );
            let (name, value) = (format!("{kind}_left_out"), format!("digest {digest:010}"));
            (note, Fact::new(Kind::System, &name, &value, first_location.clone()))
        })
    }
}
