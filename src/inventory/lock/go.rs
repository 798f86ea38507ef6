//! go.mod. Like `go get`, this treats the `go` and `toolchain` directives as modules.

use super::ParseResult;
use super::graph::PackageGraph;
use foldhash::HashMap;

pub fn parse(text: &str, graph: &mut PackageGraph) -> ParseResult {
    let mut requirements = Vec::new();
    // By module, and by version if the replacement applies to only one.
    let mut replacements = HashMap::default();
    let mut block_directive = None;
    for line in text.lines() {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        let words = code.split_whitespace().map(|word| word.trim_matches('"'));
        match block_directive.into_iter().chain(words).collect::<Vec<_>>()[..] {
            [directive, "("] => block_directive = Some(directive),
            [_, ")"] => block_directive = None,
            [directive @ ("go" | "toolchain"), version] => requirements.push((directive, version, true)),
            ["require", name, version] => {
                requirements.push((name, version, !comment.trim_start().starts_with("indirect")))
            }
            ["replace", name, "=>", .., target] => _ = replacements.insert((name, None), target),
            ["replace", name, version, "=>", .., target] => _ = replacements.insert((name, Some(version)), target),
            ["require" | "replace", _, ..] | ["<<<<<<<", ..] => {
                return Err(format!("invalid directive at line {}", graph.find_line(line)).into());
            }
            _ => {}
        }
    }
    if let Some(directive) = block_directive {
        return Err(format!("the `{directive}` block is not closed").into());
    }
    for (name, version, is_direct) in requirements {
        let replacement = replacements.get(&(name, Some(version))).or(replacements.get(&(name, None)));
        // A module that is replaced by a directory is part of the project.
        if replacement.is_none_or(|target| target.starts_with('v')) {
            graph.add_package(name, replacement.unwrap_or(&version)).details_mut().direct = is_direct;
        }
    }
    Ok(())
}
