//! Maven's version order.

use super::split_runs;
use std::cmp::Ordering;

/// The known qualifiers in ascending order. The empty one is a release. Unknown qualifiers sort after all of them.
const QUALIFIERS: [&str; 7] = ["alpha", "beta", "milestone", "rc", "snapshot", "", "sp"];
const RELEASE: Token = Token::Qualifier(5, String::new());

/// The variants are in ascending order.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Token {
    /// The index in `QUALIFIERS`, and the text of an unknown qualifier.
    Qualifier(usize, String),
    /// A number after a hyphen or a qualifier.
    BuildNumber(u64),
    Number(u64),
}

pub fn compare_versions(first: &str, second: &str) -> Ordering {
    super::compare_padded(&parse_tokens(first), &parse_tokens(second), &RELEASE, Token::cmp)
}

fn parse_tokens(version: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    for (part_index, part) in version.to_ascii_lowercase().split('-').enumerate() {
        for (component_index, component) in part.split('.').enumerate() {
            for (run_index, run) in split_runs(component).enumerate() {
                let token = match run.parse() {
                    Ok(number) if run_index > 0 || part_index > 0 && component_index == 0 => Token::BuildNumber(number),
                    Ok(number) => Token::Number(number),
                    Err(_) => parse_qualifier(run, !component.ends_with(run)),
                };
                if !matches!(token, Token::Number(_)) {
                    remove_trailing_zeros(&mut tokens);
                }
                tokens.push(token);
            }
        }
    }
    remove_trailing_zeros(&mut tokens);
    tokens
}

/// Makes `1.0.0` equal to `1`, and `1.0-rc1` equal to `1-rc1`.
fn remove_trailing_zeros(tokens: &mut Vec<Token>) {
    while tokens.pop_if(|token| matches!(token, Token::Number(0) | Token::BuildNumber(0))).is_some() {}
}

fn parse_qualifier(text: &str, precedes_number: bool) -> Token {
    let text = match (text, precedes_number) {
        ("a", true) => "alpha",
        ("b", true) => "beta",
        ("m", true) => "milestone",
        ("cr", _) => "rc",
        ("final" | "ga" | "release", _) => "",
        _ => text,
    };
    match QUALIFIERS.iter().position(|qualifier| *qualifier == text) {
        Some(index) => Token::Qualifier(index, String::new()),
        None => Token::Qualifier(QUALIFIERS.len(), text.to_owned()),
    }
}
