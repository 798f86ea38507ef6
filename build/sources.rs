//! Finds the regexes in Rust source files and in the built-in YAML files.

use proc_macro2::{Group, TokenStream, TokenTree};
use saphyr_parser::{Event, Parser, ScanError};
use std::collections::{BTreeSet, HashMap};
use std::error::Error;
use std::path::Path;

/// Functions and macros whose first argument is a regex, even if it is not a raw string.
const REGEX_CALLEES: &[&str] = &["pattern", "at_start", "anywhere", "parse_at_start", "parse_anywhere"];

/// YAML keys whose value is a regex.
const REGEX_KEYS: &[&str] = &["error", "pattern"];

/// The value of each `macro_rules! name { () => { "value" }; }` in a file, which `concat!` accepts unlike a constant.
type StringMacros = HashMap<String, String>;

/// Adds every raw string, every `concat!` that contains one, the first argument of each of `REGEX_CALLEES`, and the
/// value of each of `REGEX_KEYS`.
pub fn collect_from_directory(directory: &Path, regexes: &mut BTreeSet<String>) -> Result<(), Box<dyn Error>> {
    for entry in std::fs::read_dir(directory)? {
        let path = entry?.path();
        if path.is_dir() {
            collect_from_directory(&path, regexes)?;
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            // The compiler reports a syntax error better than this script could.
            let tokens: TokenStream = std::fs::read_to_string(path)?.parse().unwrap_or_default();
            collect_from_tokens(tokens.clone(), false, &find_string_macros(tokens), regexes);
        } else if path.extension().is_some_and(|extension| extension == "yaml") {
            collect_from_yaml(&std::fs::read_to_string(path)?, regexes)?;
        }
    }
    Ok(())
}

fn collect_from_yaml(text: &str, regexes: &mut BTreeSet<String>) -> Result<(), ScanError> {
    let events: Vec<_> = Parser::new_from_str(text).collect::<Result<_, _>>()?;
    regexes.extend(events.array_windows().filter_map(|[(key, _), (value, _)]| match (key, value) {
        (Event::Scalar(key, ..), Event::Scalar(value, ..)) if REGEX_KEYS.contains(&&**key) => Some(value.to_string()),
        _ => None,
    }));
    Ok(())
}

fn collect_from_tokens(
    tokens: TokenStream,
    mut is_regex_expected: bool,
    macros: &StringMacros,
    regexes: &mut BTreeSet<String>,
) {
    let mut callee = String::new();
    for token in tokens {
        match &token {
            TokenTree::Ident(name) => callee = name.to_string(),
            TokenTree::Punct(punctuation) => is_regex_expected &= punctuation.as_char() != ',',
            TokenTree::Literal(_) if is_regex_expected || is_raw_string(&token) => regexes.extend(parse_string(token)),
            TokenTree::Literal(_) => {}
            TokenTree::Group(group) if callee == "concat" => {
                if is_regex_expected || group.stream().into_iter().any(|token| is_raw_string(&token)) {
                    regexes.insert(evaluate_concat(group, macros));
                }
                callee.clear();
            }
            TokenTree::Group(group) => {
                collect_from_tokens(group.stream(), REGEX_CALLEES.contains(&&*callee), macros, regexes)
            }
        }
    }
}

fn is_raw_string(token: &TokenTree) -> bool {
    matches!(token, TokenTree::Literal(literal) if literal.to_string().starts_with('r'))
}

fn find_string_macros(tokens: TokenStream) -> StringMacros {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let parse_definition = |window: &[TokenTree; 4]| {
        let [TokenTree::Ident(keyword), _, TokenTree::Ident(name), TokenTree::Group(arms)] = window else {
            return None;
        };
        let TokenTree::Group(body) = arms.stream().into_iter().nth(3).filter(|_| keyword == "macro_rules")? else {
            return None;
        };
        Some((name.to_string(), parse_string(body.stream().into_iter().next()?)?))
    };
    tokens.array_windows().filter_map(parse_definition).collect()
}

fn evaluate_concat(arguments: &Group, macros: &StringMacros) -> String {
    let evaluate = |token: TokenTree| macros.get(&token.to_string()).cloned().or_else(|| parse_string(token));
    arguments.stream().into_iter().filter_map(evaluate).collect()
}

fn parse_string(token: TokenTree) -> Option<String> {
    syn::parse2::<syn::LitStr>(token.into()).ok().map(|literal| literal.value())
}
