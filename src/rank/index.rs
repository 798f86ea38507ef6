//! Maps a name in a log to the candidates that it can refer to.

use super::candidate::Candidate;
use crate::ecosystem::get_project_name;
use crate::knowledge::language::Language;
use crate::knowledge::names::{TokenContext, find_names, normalize_name};
use crate::knowledge::tables::{API_NAMES, PROVIDES, list_aliases};
use crate::model::Kind;
use std::hash::BuildHasher;
use std::ops::RangeBounds;

/// Affixes that packagers and authors add to a project name.
const PREFIXES: &[&str] = &[
    "python-", "py-", "py", "node-", "ruby-", "rubygem-", "perl-", "p5-", "rust-", "golang-", "types-", "lib",
    "r-cran-", "r-",
];
const SUFFIXES: &[&str] = &[
    "-python", "-py", "-perl", "-java", "-js", "-rs", "-sys", "-cpp", "-c", "-cxx", "-binary", "-core", "-api",
    "-split",
];

/// The relation of a name to a candidate, from the most to the least direct.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameMatchKind {
    Exact,
    /// The name without its affixes, or a result of `list_aliases`.
    Alias,
    /// An entry of `provides.txt`.
    Provided,
    /// An entry of `api-names.txt`.
    ApiName,
}

/// `(name_hash, candidate_index, kind)`. Storing hashes takes a tenth of the memory of storing names.
type IndexEntry = (u64, usize, NameMatchKind);

/// The entries are sorted.
pub struct NameIndex(Vec<IndexEntry>);

fn hash_name(name: &str) -> u64 {
    foldhash::quality::FixedState::default().hash_one(name)
}

impl NameIndex {
    pub fn new(candidates: &[Candidate]) -> Self {
        let mut index = NameIndex(Vec::new());
        for (candidate_index, candidate) in candidates.iter().enumerate() {
            let probes =
                candidate.changes.iter().filter(|change| change.kind == Kind::Probe && !change.name.starts_with('-'));
            let mut exact_names: Vec<String> =
                probes.map(|probe| normalize_name(probe.name.split(' ').next().unwrap_or_default())).collect();
            for (name, ecosystem) in &candidate.packages {
                let last_part = name.rsplit([':', '/']).next().filter(|_| !name.starts_with('@')).unwrap_or(name);
                let project = get_project_name(name, *ecosystem);
                let others =
                    [last_part, &project].into_iter().filter(|other| other != name && *other != candidate.group);
                exact_names.extend(others.chain([*name]).map(normalize_name));
            }
            exact_names.extend(candidate.packages.first().map(|_| normalize_name(&candidate.group)));
            exact_names.sort_unstable();
            exact_names.dedup();
            for name in &exact_names {
                index.add(name, candidate_index, NameMatchKind::Exact);
                let stem = PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
                let stem = SUFFIXES.iter().find_map(|suffix| stem.strip_suffix(suffix)).unwrap_or(stem);
                for alias in [stem, stem.trim_end_matches(|character: char| character.is_ascii_digit())]
                    .into_iter()
                    .filter(|alias| alias.len() > 2 && alias != name)
                {
                    index.add(alias, candidate_index, NameMatchKind::Alias);
                }
                for alias in list_aliases(name, candidate.language) {
                    index.add(alias, candidate_index, NameMatchKind::Alias);
                }
                for (table, kind) in [(&PROVIDES, NameMatchKind::Provided), (&API_NAMES, NameMatchKind::ApiName)] {
                    table.get_words(name).for_each(|word| index.add(word, candidate_index, kind));
                }
            }
        }
        index.0.sort_unstable();
        index.0.dedup_by_key(|(name, candidate, _)| (*name, *candidate));
        index.remove_shadowed_aliases(candidates);
        index
    }

    /// Removes an alias that is the name of another package of the same language: `pydantic` for `pydantic-core`.
    fn remove_shadowed_aliases(&mut self, candidates: &[Candidate]) {
        let is_shadowed = |&(_, index, kind): &IndexEntry, same_name_entries: &[IndexEntry]| {
            let language = candidates[index].language.filter(|language| *language != Language::Native);
            let is_owner =
                |&(_, other, kind): &IndexEntry| kind == NameMatchKind::Exact && candidates[other].language == language;
            kind == NameMatchKind::Alias
                && language.is_some()
                && !candidates[index].is_type_stubs()
                && same_name_entries.iter().any(is_owner)
        };
        let groups = self.0.chunk_by(|left, right| left.0 == right.0);
        self.0 = groups.flat_map(|group| group.iter().filter(|entry| !is_shadowed(entry, group))).copied().collect();
    }

    fn add(&mut self, name: &str, candidate: usize, kind: NameMatchKind) {
        self.0.push((hash_name(name), candidate, kind));
    }

    /// Returns the indexes of the candidates that have `name` as one of `kinds`, or `None` if there are none.
    pub fn find_candidates(&self, name: &str, kinds: impl RangeBounds<NameMatchKind>) -> Option<Vec<usize>> {
        let name = hash_name(name);
        let tail = &self.0[self.0.partition_point(|(other, ..)| *other < name)..];
        let entries = tail.iter().take_while(|(other, ..)| *other == name).filter(|(.., kind)| kinds.contains(kind));
        let candidates: Vec<_> = entries.map(|&(_, candidate, _)| candidate).collect();
        (!candidates.is_empty()).then_some(candidates)
    }

    /// Returns the candidates that own `path`, which is a module name or starts at a package's directory.
    pub fn find_owners(&self, path: &str, max_kind: NameMatchKind) -> Vec<usize> {
        let has_namespace = ["org", "com", "google"].iter().any(|namespace| path.starts_with(namespace));
        let first = find_names(path, |name| self.find_candidates(name, ..=max_kind)).into_iter().next();
        first.filter(|name| name.context != TokenContext::Inner || has_namespace).map_or_default(|name| name.value)
    }
}
