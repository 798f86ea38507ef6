//! The import names and the dependencies of Python projects, by their names on PyPI.

use super::{Paragraph, Table, parse_contents};
use std::collections::{BTreeMap, BTreeSet};

/// An import name that more projects have is a namespace (`zope`) or an accident (`tests`).
const MAX_IMPORT_OWNERS: usize = 2;

/// What one Debian package installs in `dist-packages`. All names are normalized.
#[derive(Default)]
pub struct Library {
    projects: BTreeSet<String>,
    imports: BTreeSet<String>,
}

type Libraries<'a> = BTreeMap<&'a str, Library>;

impl Library {
    /// Returns the project's name without the prefix `python-`, unless the package bundles several projects.
    fn get_project(&self) -> Option<&str> {
        let project = self.projects.first().filter(|_| self.projects.len() == 1)?;
        Some(project.strip_prefix("python-").unwrap_or(project))
    }
}

pub fn find_libraries(contents: &str) -> Libraries<'_> {
    let mut libraries = Libraries::new();
    let normalize = |name: &str| name.trim_matches('_').replace(['_', '.'], "-").to_lowercase();
    for (path, package) in parse_contents(contents) {
        let Some(path) = path.strip_prefix("usr/lib/python3/dist-packages/") else { continue };
        let (entry, rest) = path.split_once('/').unwrap_or((path, ""));
        if let Some(stem) = entry.strip_suffix(".egg-info").or(entry.strip_suffix(".dist-info")) {
            libraries.entry(package).or_default().projects.extend(stem.split('-').next().map(normalize));
        } else if let Some(module) = entry.strip_suffix(".py").or((rest == "__init__.py").then_some(entry)) {
            libraries.entry(package).or_default().imports.insert(normalize(module));
        }
    }
    libraries
}

/// Maps each project to the import names that are not the name of a project.
pub fn generate_imports(libraries: &Libraries) -> Table {
    let mut owner_counts: BTreeMap<&str, usize> = BTreeMap::new();
    libraries
        .values()
        .flat_map(|library| &library.imports)
        .for_each(|name| *owner_counts.entry(name).or_default() += 1);
    let projects: BTreeSet<&str> = libraries.values().filter_map(Library::get_project).collect();
    let mut table = Table::new();
    for library in libraries.values() {
        let Some(project) = library.get_project() else { continue };
        for name in library.imports.iter().filter(|name| !projects.contains(name.as_str())) {
            if owner_counts[name.as_str()] <= MAX_IMPORT_OWNERS {
                table.entry(project.into()).or_default().insert(name.clone());
            }
        }
    }
    table
}

/// Maps each project to the projects that it requires.
pub fn generate_dependencies(libraries: &Libraries, packages: &[Paragraph]) -> Table {
    let get_project = |package: &str| libraries.get(package)?.get_project();
    let mut table = Table::new();
    for package in packages {
        let Some(project) = get_project(package.get_field("Package")) else { continue };
        // An alternative, as in `python3-tomli | python3 (>> 3.11)`, is a backport of the standard library.
        let is_backport = |entry: &str| ["| python3 ", "| python3:"].iter().any(|text| entry.contains(text));
        let required = package.list_relations("Depends").filter(|(entry, _)| !is_backport(entry));
        for dependency in required.filter_map(|(_, name)| get_project(name)).filter(|name| *name != project) {
            table.entry(project.into()).or_default().insert(dependency.into());
        }
    }
    table
}

#[cfg(test)]
mod tests {
    use super::super::{format_table, parse_paragraphs};
    use super::*;

    const CONTENTS: &str = "usr/lib/python3/dist-packages/python_app-1.0.dist-info/METADATA  python/python3-app\n\
                            usr/lib/python3/dist-packages/app.py  python/python3-app\n\
                            usr/lib/python3/dist-packages/PyYAML-6.0.egg-info  python/python3-yaml\n\
                            usr/lib/python3/dist-packages/yaml/__init__.py  python/python3-yaml\n\
                            usr/lib/python3/dist-packages/tomli-2.0.egg-info  python/python3-tomli\n";

    #[test]
    fn imports_omit_the_name_of_the_project() {
        assert_eq!(format_table(generate_imports(&find_libraries(CONTENTS))), "pyyaml: yaml\n");
    }

    #[test]
    fn dependencies_use_project_names_and_omit_backports() {
        let index =
            "Package: python3-app\nDepends: python3-yaml (>= 5), python3-tomli | python3 (>> 3.11), python3:any";
        let table = generate_dependencies(&find_libraries(CONTENTS), &parse_paragraphs(index));
        assert_eq!(format_table(table), "app: pyyaml\n");
    }
}
