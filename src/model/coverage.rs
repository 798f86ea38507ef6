//! Complete lists. A fact that is missing from a log is known to be absent only if such a list would contain it.

use super::{Ecosystem, Kind, Location, Scope};
use crate::limits::MAX_LISTS;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;

/// Entries that are further apart than this many records belong to different lists.
const MAX_ENTRY_GAP: u64 = 4;

/// A list that the log prints in full.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Coverage {
    /// The kind of the listed facts.
    pub kind: Kind,
    /// The ecosystem, for a list of packages.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ecosystem: Option<Ecosystem>,
    /// The scope of the listed facts.
    #[serde(default, skip_serializing_if = "Scope::is_global")]
    pub scope: Scope,
    /// The location of the last entry.
    #[serde(flatten)]
    pub end: Location,
    /// The number of commands in the log, for a list of flags.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commands: Option<u64>,
    /// Whether the log ends inside the list, so that entries may be missing.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub open: bool,
}

impl Coverage {
    /// Creates a complete list whose last entry is at `end`.
    pub(crate) fn new(kind: Kind, ecosystem: Option<Ecosystem>, scope: &str, end: Location) -> Self {
        Coverage { kind, ecosystem, scope: scope.into(), end, commands: None, open: false }
    }
}

/// One line of a list in a log.
pub struct ListEntry<'a> {
    pub kind: Kind,
    pub ecosystem: Option<Ecosystem>,
    pub scope: &'a str,
    pub location: &'a Location,
    /// The sequence number of the line.
    pub record: u64,
    /// The list is discarded unless it has at least this many entries.
    pub min_entry_count: usize,
}

struct TrackedList {
    coverage: Coverage,
    last_record: u64,
    entry_count: usize,
    min_entry_count: usize,
}

/// Joins consecutive list entries into lists.
#[derive(Default)]
pub struct ListTracker {
    lists: Vec<TrackedList>,
    /// Kinds of which a fact was omitted, so that none of their lists is complete.
    incomplete_kinds: BTreeSet<Kind>,
}

impl ListTracker {
    /// Extends the last list with `entry`, or starts a list. Returns `None` if there are `MAX_LISTS` already.
    pub fn add_entry(&mut self, entry: ListEntry) -> Option<&mut Coverage> {
        let ListEntry { kind, ecosystem, scope, location, record, min_entry_count } = entry;
        let continues_list = self.lists.last().is_some_and(|TrackedList { coverage, last_record, .. }| {
            (coverage.kind, coverage.ecosystem, &*coverage.scope) == (kind, ecosystem, scope)
                && record - last_record <= MAX_ENTRY_GAP
        });
        if !continues_list {
            self.lists.pop_if(|list| list.entry_count < list.min_entry_count);
            if self.lists.len() == MAX_LISTS {
                return None;
            }
            let coverage = Coverage::new(kind, ecosystem, scope, Location::default());
            self.lists.push(TrackedList { coverage, last_record: record, entry_count: 0, min_entry_count });
        }
        let list = self.lists.last_mut()?;
        list.coverage.end.clone_from(location);
        list.last_record = record;
        list.entry_count += 1;
        list.min_entry_count = list.min_entry_count.min(min_entry_count);
        Some(&mut list.coverage)
    }

    /// Marks the last list as open if it extends to `last_complete_record`, where the text ends.
    pub fn end_text(&mut self, last_complete_record: u64) {
        for list in self.lists.iter_mut().rev().take_while(|list| list.last_record >= last_complete_record) {
            list.coverage.open = list.coverage.commands.is_none();
        }
    }

    /// Discards every list of `kind`, including later ones.
    pub fn invalidate(&mut self, kind: Kind) {
        self.incomplete_kinds.insert(kind);
    }

    /// Returns the valid lists, followed by the valid ones of `other_lists`.
    pub fn into_coverage(self, other_lists: Vec<Coverage>) -> Vec<Coverage> {
        let lists = self.lists.into_iter().filter(|list| list.entry_count >= list.min_entry_count);
        let lists = lists.map(|list| list.coverage).chain(other_lists);
        lists
            .filter(|list| list.open && list.kind == Kind::Flag || !self.incomplete_kinds.contains(&list.kind))
            .collect()
    }
}
