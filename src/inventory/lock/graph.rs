//! Collects the packages and dependency edges that a parser finds, and converts them to facts.

use crate::limits::{MAX_LOCK_FILE_EDGES, MAX_PACKAGES, MAX_PAIRED_VALUES, MAX_QUOTE_BYTES};
use crate::model::{Coverage, Ecosystem, Fact, Kind, Location, Manifest, Reason, Scope, normalize_package_name};
use foldhash::HashMap;
use std::collections::BTreeSet;

/// The dependent of a direct dependency.
pub const PROJECT: &str = "";

pub struct PackageGraph<'t> {
    text: &'t str,
    newline_offsets: Vec<usize>,
    ecosystem: Ecosystem,
    packages: Vec<Fact>,
    edges: Vec<Edge>,
    /// The entries that have no exact version.
    unpinned_entries: Vec<String>,
}

struct Edge {
    dependent: String,
    /// Normalized.
    name: String,
    version: Option<String>,
}

impl<'t> PackageGraph<'t> {
    pub fn new(text: &'t str, ecosystem: Ecosystem) -> Self {
        let newline_offsets = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let (packages, edges, unpinned_entries) = Default::default();
        PackageGraph { text, newline_offsets, ecosystem, packages, edges, unpinned_entries }
    }

    /// Returns the line number of `slice`, which a parser borrowed from the file's text. A string with escape
    /// sequences is a copy, and gets the line of the previous package.
    pub fn find_line(&self, slice: &str) -> u64 {
        match self.text.substr_range(slice) {
            Some(range) => self.newline_offsets.partition_point(|offset| *offset < range.start) as u64 + 1,
            None => self.packages.last().map_or(1, |package| package.location.line),
        }
    }

    /// Adds a package at the line of `name`. See [`Self::find_line`].
    pub fn add_package(&mut self, name: &str, version: &str) -> &mut Fact {
        self.add_package_at(self.find_line(name), name, version)
    }

    pub fn add_package_at(&mut self, line: u64, name: &str, version: &str) -> &mut Fact {
        let fact = Fact::new(Kind::Package, name, version, Location { line, ..Location::default() });
        self.packages.push_mut(Fact { ecosystem: Some(self.ecosystem), ..fact })
    }

    /// Records that `dependent` requires `name`: only its `version` if that is given, and otherwise every version.
    /// A `dependent` that is not among the packages is part of the project.
    pub fn add_dependency(&mut self, dependent: &str, name: &str, version: Option<&str>) {
        let (name, version) = (normalize_package_name(name), version.map(String::from));
        if dependent.len() <= MAX_QUOTE_BYTES {
            self.edges.push(Edge { dependent: dependent.to_owned(), name, version });
        }
    }

    /// Records an entry without an exact version. The file then no longer shows that a package is absent.
    pub fn add_unpinned_entry(&mut self, entry: &str) {
        self.unpinned_entries.push(entry[..entry.floor_char_boundary(MAX_QUOTE_BYTES)].to_owned());
    }

    pub fn into_manifest(mut self, format: &'static str, member: Option<&str>) -> Result<Manifest, Reason> {
        if self.packages.is_empty() && !self.unpinned_entries.is_empty() {
            return Err(Reason::NoExactVersions);
        }
        self.check_limits()?;
        self.attach_edges()?;
        let scope = match member.and_then(|path| path.rsplit_once('/')) {
            Some((directory, _)) => Scope::from(&*format!("{} in {directory}", Scope::LOCKED)),
            None => Scope::LOCKED,
        };
        let member = member.map(String::from);
        for package in &mut self.packages {
            (package.scope, package.location.member) = (scope.clone(), member.clone());
        }
        let mut ecosystems: BTreeSet<_> = self.packages.iter().map(|package| package.ecosystem).collect();
        if ecosystems.is_empty() {
            ecosystems.insert(Some(self.ecosystem));
        }
        let mut notes = Vec::new();
        if let Some(first_entry) = self.unpinned_entries.first() {
            let (name, count) = (member.as_deref().unwrap_or(format), self.unpinned_entries.len());
            notes.push(format!(
                "{name}: entries without an exact version were ignored: {count}, such as `{first_entry}`"
            ));
            ecosystems.clear();
        }
        let end = Location { member, line: self.newline_offsets.len() as u64 + 1, column: None };
        let coverage =
            ecosystems.into_iter().map(|ecosystem| Coverage::new(Kind::Package, ecosystem, &scope, end.clone()));
        Ok(Manifest {
            formats: vec![format.to_owned()],
            coverage: coverage.collect(),
            facts: self.packages,
            notes,
            ..Manifest::default()
        })
    }

    fn check_limits(&self) -> Result<(), Reason> {
        let exceed = |quantity, limit| Err(Reason::LimitExceeded { quantity, limit, hint: None });
        if self.packages.len() > MAX_PACKAGES {
            return exceed(format!("the package count ({})", self.packages.len()), MAX_PACKAGES.to_string());
        }
        match self.packages.iter().find(|package| package.name.len() + package.value.len() > MAX_QUOTE_BYTES) {
            Some(package) => exceed(
                format!("the length of the package name and version at line {}", package.location.line),
                format!("{MAX_QUOTE_BYTES} bytes"),
            ),
            None => Ok(()),
        }
    }

    /// Removes duplicate packages, and converts the edges to `Details::direct` and `Details::needed_by`.
    fn attach_edges(&mut self) -> Result<(), Reason> {
        let mut seen = foldhash::HashSet::default();
        self.packages.retain(|fact| {
            seen.insert((fact.ecosystem, fact.name.clone(), fact.value.clone(), fact.details().build.clone()))
        });
        let mut indices_by_name: HashMap<String, Vec<usize>> = HashMap::default();
        for (index, package) in self.packages.iter().enumerate() {
            let indices = indices_by_name.entry(normalize_package_name(&package.name)).or_default();
            if indices.len() < MAX_PAIRED_VALUES {
                indices.push(index);
            }
        }
        let (has_edges, mut edge_count) = (!self.edges.is_empty(), 0);
        for Edge { dependent, name, version } in std::mem::take(&mut self.edges) {
            let dependent_key = normalize_package_name(&dependent);
            let is_direct = !indices_by_name.contains_key(&dependent_key);
            for &index in indices_by_name.get(&name).into_iter().flatten() {
                let package = &mut self.packages[index];
                if dependent_key == name || version.as_ref().is_some_and(|version| *version != package.value) {
                    continue;
                } else if is_direct {
                    package.details_mut().direct = true;
                } else {
                    package.details_mut().needed_by.push(dependent.clone());
                    edge_count += 1;
                }
            }
            if edge_count > MAX_LOCK_FILE_EDGES {
                let (quantity, limit) = ("the number of dependency edges".into(), MAX_LOCK_FILE_EDGES.to_string());
                return Err(Reason::LimitExceeded { quantity, limit, hint: None });
            }
        }
        // Some formats have edges but omit the project's own. The project must require what no package requires.
        let infers_direct = has_edges && !self.packages.iter().any(|package| package.details().direct);
        for package in self.packages.iter_mut().filter(|_| has_edges) {
            let details = package.details_mut();
            details.needed_by.sort_unstable();
            details.needed_by.dedup();
            details.direct |= infers_direct && details.needed_by.is_empty();
        }
        Ok(())
    }
}

/// Records the commit of a package from a git repository, whose version alone does not identify its content.
pub fn set_commit(package: &mut Fact, commit: Option<&str>) {
    if let Some(commit) = commit {
        package.details_mut().build = Some(abbreviate_commit(commit).to_owned());
    }
}

pub fn abbreviate_commit(commit: &str) -> &str {
    &commit[..commit.floor_char_boundary(12)]
}

/// Returns the commit in a source URL such as `git+https://example.org/a.git#0123abc`.
pub fn parse_git_commit(url: &str) -> Option<&str> {
    Some(url.strip_prefix("git")?.rsplit_once('#')?.1)
}
