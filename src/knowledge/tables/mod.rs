//! Facts about well-known projects that logs do not show. Each table has rows of the form `key: word word`.
//! The key of a project is the result of `get_project_name`.

use super::language::Language;
use foldhash::{HashMap, HashSet};
use std::cmp::Ordering;
use std::sync::OnceLock;

pub struct Table {
    text: &'static str,
    rows: OnceLock<HashMap<&'static str, &'static str>>,
    pairs: OnceLock<HashSet<(&'static str, &'static str)>>,
}

static ALIASES: Table = Table::new(include_str!("aliases.txt"));
pub static PROVIDES: Table = Table::new(include_str!("provides.txt"));
pub static API_NAMES: Table = Table::new(include_str!("api-names.txt"));
static DEPENDENCIES: Table = Table::new(include_str!("dependencies.txt"));
pub static CLASSES: Table = Table::new(include_str!("classes.txt"));

// `cargo xtask tables` generates these from Debian's indexes. Their rows are sorted by key.
const FILE_OWNERS: &str = include_str!("generated/file-owners.txt");
const PYTHON_DEPENDENCIES: &str = include_str!("generated/python-dependencies.txt");
const PYTHON_IMPORTS: &str = include_str!("generated/python-imports.txt");

/// Returns the known dependencies of `project`, as keys for [`get_dependency_key`].
pub fn list_dependencies(project: &str, language: Option<Language>) -> impl Iterator<Item = &'static str> + use<> {
    let generated = list_python_words(PYTHON_DEPENDENCIES, project, language);
    DEPENDENCIES.get_words(project).map(get_dependency_key).chain(generated)
}

/// Returns the other names of `project`, such as its import names.
pub fn list_aliases(project: &str, language: Option<Language>) -> impl Iterator<Item = &'static str> + use<> {
    ALIASES.get_words(project).chain(list_python_words(PYTHON_IMPORTS, project, language))
}

/// Returns the Debian packages that have the file `name` in `directory`, which is `bin`, `include` or `lib`.
pub fn list_file_owners(directory: &str, name: &str) -> impl Iterator<Item = &'static str> + use<> {
    search_row(FILE_OWNERS, &format!("{directory}/{name}")).unwrap_or_default().split_ascii_whitespace()
}

fn list_python_words(
    rows: &'static str,
    project: &str,
    language: Option<Language>,
) -> impl Iterator<Item = &'static str> + use<> {
    let row = (language == Some(Language::Python)).then(|| search_row(rows, get_dependency_key(project)));
    row.flatten().unwrap_or_default().split_ascii_whitespace()
}

/// Removes the prefix `python-`, which Debian and PyPI use inconsistently.
pub fn get_dependency_key(project: &str) -> &str {
    project.strip_prefix("python-").unwrap_or(project)
}

/// Finds the row of `key` by binary search, so that a large table needs no parsing.
fn search_row(mut rows: &'static str, key: &str) -> Option<&'static str> {
    while !rows.is_empty() {
        let start = memchr::memrchr(b'\n', &rows.as_bytes()[..rows.len() / 2]).map_or(0, |newline| newline + 1);
        let (row, later_rows) = rows[start..].split_once('\n')?;
        let (row_key, words) = row.split_once(": ")?;
        rows = match key.cmp(row_key) {
            Ordering::Equal => return Some(words),
            Ordering::Less => &rows[..start],
            Ordering::Greater => later_rows,
        };
    }
    None
}

impl Table {
    const fn new(text: &'static str) -> Self {
        Table { text, rows: OnceLock::new(), pairs: OnceLock::new() }
    }

    fn parse_rows(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "))
    }

    fn get_row(&self, key: &str) -> &'static str {
        self.rows.get_or_init(|| self.parse_rows().collect()).get(key).copied().unwrap_or_default()
    }

    pub fn get_words(&self, key: &str) -> impl Iterator<Item = &'static str> + use<> {
        self.get_row(key).split_ascii_whitespace()
    }

    pub fn contains(&self, key: &str, word: &str) -> bool {
        let pairs = || self.parse_rows().flat_map(|(key, row)| row.split(' ').map(move |word| (key, word))).collect();
        self.pairs.get_or_init(pairs).contains(&(key, word))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::knowledge::names::normalize_name;

    #[test]
    fn binary_search_finds_every_generated_row() {
        for table in [FILE_OWNERS, PYTHON_DEPENDENCIES, PYTHON_IMPORTS] {
            let mut rows = table.lines().map(|row| row.split_once(": ").unwrap());
            assert_eq!(rows.find(|(key, words)| search_row(table, key) != Some(words)), None);
            assert_eq!(search_row(table, "no-such-project"), None);
        }
    }

    #[test]
    fn keys_are_unique_and_words_are_normalized() {
        for table in [&ALIASES, &PROVIDES, &API_NAMES, &DEPENDENCIES, &CLASSES] {
            for (key, row) in table.parse_rows() {
                assert_eq!(table.get_row(key), row, "{key} is duplicated");
                assert!(
                    key.ends_with("variables") || row.split(' ').all(|word| normalize_name(word) == word),
                    "{key}: {row}"
                );
            }
        }
    }
}
