//! The packages that provide each command, header and library that builds commonly use.

use super::{Paragraph, Table, parse_contents};
use std::collections::{BTreeMap, BTreeSet};

/// A package is included if this many source packages build-depend on it.
const MIN_BUILD_DEPENDENTS: usize = 6;
/// A file that more packages provide identifies none of them.
const MAX_OWNERS: usize = 3;
/// A package with more rows is a collection, such as TeX Live, and would fill the table.
const MAX_ROWS_PER_PACKAGE: usize = 130;

/// Maps `bin/NAME`, `include/NAME` and `lib/NAME` to packages, unless the package is named after the file.
pub fn generate_table(contents: &str, packages: &[Paragraph], sources: &[Paragraph]) -> Table {
    let included = select_packages(packages, sources);
    let mut keys_by_package: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
    for (path, package) in parse_contents(contents).filter(|(_, package)| included.contains(package)) {
        let project = package.trim_start_matches("lib").trim_end_matches("-dev");
        if let Some((directory, name)) = classify_path(path).filter(|(_, name)| name != project) {
            keys_by_package.entry(package).or_default().insert(format!("{directory}/{name}"));
        }
    }
    let mut table = Table::new();
    for (package, keys) in keys_by_package.into_iter().filter(|(_, keys)| keys.len() <= MAX_ROWS_PER_PACKAGE) {
        keys.into_iter().for_each(|key| _ = table.entry(key).or_default().insert(package.into()));
    }
    table.retain(|_, owners| owners.len() <= MAX_OWNERS);
    table
}

/// Returns the packages of a standard system, and the common build dependencies.
fn select_packages<'a>(packages: &[Paragraph<'a>], sources: &[Paragraph<'a>]) -> BTreeSet<&'a str> {
    let mut dependent_counts: BTreeMap<&str, usize> = BTreeMap::new();
    for field in ["Build-Depends", "Build-Depends-Arch", "Build-Depends-Indep"] {
        let relations = sources.iter().flat_map(|source| source.list_relations(field));
        relations.for_each(|(_, name)| *dependent_counts.entry(name).or_default() += 1);
    }
    let is_included = |package: &&Paragraph| {
        matches!(package.get_field("Priority"), "required" | "important" | "standard")
            || dependent_counts.get(package.get_field("Package")).is_some_and(|count| *count >= MIN_BUILD_DEPENDENTS)
    };
    packages.iter().filter(is_included).map(|package| package.get_field("Package")).collect()
}

/// Returns the kind of file at `path`, and the lower-case name under which an error reports it as missing.
fn classify_path(path: &str) -> Option<(&'static str, String)> {
    let path = path.trim_start_matches("usr/").replace("/x86_64-linux-gnu/", "/").to_lowercase();
    let (directory, name) = match path.split('/').collect::<Vec<_>>()[..] {
        // A name such as `x86_64-linux-gnu-gcc` is a link to the plain one.
        ["bin" | "sbin", name] if !name.contains("-linux-") => ("bin", name),
        ["include", name, ..] => ("include", name.split('.').next()?),
        ["lib", name] => ("lib", name.strip_suffix(".so")?.strip_prefix("lib")?),
        [_, "pkgconfig", name] => ("lib", name.strip_suffix(".pc")?.trim_start_matches("lib")),
        _ => return None,
    };
    Some((directory, name.into()))
}

#[cfg(test)]
mod tests {
    use super::super::{format_table, parse_paragraphs};
    use super::*;

    #[test]
    fn rows_cover_common_packages_that_are_not_named_after_the_file() {
        let contents = "bin/ps  admin/procps\nusr/bin/rare  misc/other\nusr/include/pen.h  libdevel/libpen-dev\n\
                        usr/include/x86_64-linux-gnu/ink/a.h  libdevel/libpen-dev\n\
                        usr/lib/x86_64-linux-gnu/libNib.so  libdevel/libpen-dev\n";
        let packages =
            parse_paragraphs("Package: procps\nPriority: important\n\nPackage: other\n\nPackage: libpen-dev");
        let sources = "Build-Depends: libpen-dev (>= 1)\n\n".repeat(MIN_BUILD_DEPENDENTS);
        let table = generate_table(contents, &packages, &parse_paragraphs(&sources));
        assert_eq!(format_table(table), "bin/ps: procps\ninclude/ink: libpen-dev\nlib/nib: libpen-dev\n");
    }
}
