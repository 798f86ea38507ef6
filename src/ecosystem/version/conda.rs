//! conda's version order.

use super::{compare_padded, split_runs};
use std::cmp::Ordering;

/// The variants are in ascending order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Token {
    Dev,
    Text(String),
    Number(u64),
    Post,
}

pub fn compare_versions(first: &str, second: &str) -> Ordering {
    let compare_components = |a: &Vec<Token>, b: &Vec<Token>| compare_padded(a, b, &Token::Number(0), Token::cmp);
    let [first, second] = [first, second].map(parse_version);
    let mut orderings = first.iter().zip(&second).map(|(a, b)| compare_padded(a, b, &Vec::new(), compare_components));
    orderings.find(|ordering| ordering.is_ne()).unwrap_or(Ordering::Equal)
}

/// Parses `EPOCH!RELEASE+LOCAL` into the components of each of the three parts.
fn parse_version(version: &str) -> [Vec<Vec<Token>>; 3] {
    let (epoch, rest) = version.split_once('!').unwrap_or(("0", version));
    let (release, local) = rest.split_once('+').unwrap_or((rest, "0"));
    [epoch, release, local].map(parse_part)
}

/// A trailing separator is text in the last component, so that OpenSSL's `1.0.2_` precedes `1.0.2a`.
fn parse_part(part: &str) -> Vec<Vec<Token>> {
    let trimmed = part.trim_end_matches(['_', '-']);
    let mut components: Vec<_> = trimmed.to_ascii_lowercase().split(['.', '_', '-']).map(parse_component).collect();
    if let Some(last) = components.last_mut().filter(|_| trimmed != part) {
        last.push(Token::Text("_".into()));
    }
    components
}

/// Parses the text between two dots. A leading letter implies a 0 before it.
fn parse_component(component: &str) -> Vec<Token> {
    let implied_zero = component.starts_with(char::is_alphabetic).then_some(Token::Number(0));
    let parse_run = |run: &str| match run {
        "dev" => Token::Dev,
        "post" => Token::Post,
        _ => run.parse().map_or_else(|_| Token::Text(run.to_owned()), Token::Number),
    };
    implied_zero.into_iter().chain(split_runs(component).map(parse_run)).collect()
}
