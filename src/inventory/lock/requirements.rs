//! pip requirements files, with the `# via` annotations of pip-compile and uv.

use super::ParseResult;
use super::graph::PackageGraph;

pub fn parse(text: &str, graph: &mut PackageGraph) -> ParseResult {
    // The package that a `# via` annotation refers to, and whether that annotation has started.
    let (mut current_package, mut is_in_annotation) = (None, false);
    for line in text.lines().map(str::trim) {
        let comment_start = if line.starts_with('#') { Some(0) } else { line.find(" #").map(|index| index + 1) };
        let (requirement, comment) = line.split_at(comment_start.unwrap_or(line.len()));
        let requirement = requirement.trim_end_matches([' ', '\\']);
        // Options add no package, except for `-e URL`. The files that `-r` includes are separate inputs.
        let is_option = requirement.starts_with('-') && !(requirement.starts_with("-e") && requirement.contains("://"));
        if !requirement.is_empty() && !is_option {
            (current_package, is_in_annotation) = (parse_pin(requirement), false);
            match current_package {
                Some((name, version)) => _ = graph.add_package(name, version),
                None => graph.add_unpinned_entry(requirement),
            }
        }
        let dependents = comment.strip_prefix("# via").or(comment.strip_prefix("#   ").filter(|_| is_in_annotation));
        is_in_annotation = dependents.is_some();
        if let Some(((name, version), dependents)) = current_package.zip(dependents) {
            let dependents = dependents.split(',').map(str::trim);
            for dependent in dependents.filter(|dependent| !dependent.is_empty() && !dependent.starts_with("-c ")) {
                graph.add_dependency(dependent, name, Some(version));
            }
        }
    }
    Ok(())
}

/// Splits a requirement after its name.
pub fn split_requirement(requirement: &str) -> (&str, &str) {
    let name_end = requirement.find(|character: char| !character.is_ascii_alphanumeric() && !"-_.".contains(character));
    requirement.split_at(name_end.unwrap_or(requirement.len()))
}

/// Returns the name and version of `name[extra]==version ; marker`.
fn parse_pin(requirement: &str) -> Option<(&str, &str)> {
    let (name, rest) = split_requirement(requirement);
    let specifier = if rest.starts_with('[') { rest.split_once(']')?.1 } else { rest };
    let version =
        specifier.trim_start().strip_prefix("==")?.trim_start_matches(['=', ' ']).split([' ', ';', ',']).next()?;
    (!name.is_empty() && !version.is_empty() && !version.contains('*')).then_some((name, version))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_exact_versions_are_pins() {
        assert_eq!(parse_pin("a.b[c,d] == 1.0 ; python_version < '3.12'"), Some(("a.b", "1.0")));
        assert_eq!(parse_pin("a==1.*"), None);
        assert_eq!(parse_pin("a>=1; os_name=='nt'"), None);
    }
}
