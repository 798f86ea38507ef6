//! Derives from a regex a set of literals, at least one of which occurs in any text that the regex matches.

use crate::encoding::{KEY_LENGTH, MAX_LITERAL_LENGTH};
use regex_syntax::hir::literal::{Extractor, rank};
use regex_syntax::hir::{Hir, HirKind, Look};

/// `(class size, literal count)` limits for expanding character classes. The cheapest result is used.
const EXPANSION_LIMITS: [(usize, usize); 3] = [(4, 2000), (16, 400), (64, 400)];
/// The number of positions at which an unanchored literal can occur in a typical line.
const TYPICAL_LINE_LENGTH: f64 = 64.0;
/// The cost of comparing a literal whose key was found, relative to running a regex.
const COMPARISON_COST: f64 = 0.1;
/// The cost of adding a literal to the index, divided among the lines of a typical log.
const INDEXING_COST: f64 = 0.000_2;
/// The cost of a literal that is a single byte, which needs a search of its own and occurs in many lines.
const SINGLE_BYTE_COST: f64 = 0.3;
/// The probability that a line starts with a given byte. Capital letters are as common there as small ones.
const FIRST_BYTE_FREQUENCY: f64 = 1.0 / 32.0;
/// The estimated probability of a digit at one position.
const DIGIT_FREQUENCY: f64 = 1.0 / 12.0;
/// The estimated probability that a digit or a dot continues a number.
const NUMBER_CONTINUATION_FREQUENCY: f64 = 1.0 / 3.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    Start,
    Anywhere,
}

pub struct Literal {
    pub bytes: Vec<u8>,
    /// The offset of the rarest `KEY_LENGTH` bytes (0 for a single byte), or `None` if the literal must start the text.
    pub key_offset: Option<u8>,
}

/// Returns the cheapest set. If `hir` requires no usable literal, that is the empty prefix, which every text has.
pub fn derive_literals(hir: &Hir, position: Position) -> Vec<Literal> {
    let mut candidates = vec![vec![Literal { bytes: Vec::new(), key_offset: None }]];
    candidates.extend(extract_prefixes(hir, position));
    match hir.kind() {
        HirKind::Literal(literal) => {
            let punctuation = literal.0.iter().filter(|byte| byte.is_ascii_punctuation() && !b"-./:_,".contains(byte));
            candidates.extend(punctuation.map(|&byte| vec![Literal { bytes: vec![byte], key_offset: Some(0) }]));
        }
        HirKind::Capture(capture) => candidates.push(derive_literals(&capture.sub, position)),
        HirKind::Repetition(repetition) if repetition.min > 0 => {
            candidates.push(derive_literals(&repetition.sub, position));
        }
        HirKind::Alternation(branches) => {
            candidates.push(branches.iter().flat_map(|branch| derive_literals(branch, position)).collect());
        }
        HirKind::Concat(parts) => {
            let mut position = position;
            for (index, part) in parts.iter().enumerate() {
                candidates.push(derive_literals(part, position));
                let suffix = Hir::concat(parts[index..].to_vec());
                let suffix = if position == Position::Start { suffix } else { trim_leading_repetition(&suffix) };
                candidates.extend(extract_prefixes(&suffix, position));
                position =
                    if *part.kind() == HirKind::Look(Look::Start) { Position::Start } else { Position::Anywhere };
            }
        }
        _ => {}
    }
    let costs = candidates
        .into_iter()
        .map(remove_redundant)
        .map(|literals| (literals.iter().map(|literal| INDEXING_COST + estimate_cost(literal)).sum::<f64>(), literals));
    costs.min_by(|a, b| a.0.total_cmp(&b.0)).expect("the empty prefix is a candidate").1
}

/// Removes each literal that starts with another one.
fn remove_redundant(mut literals: Vec<Literal>) -> Vec<Literal> {
    literals.sort_by(|a, b| (a.key_offset.is_some(), &a.bytes).cmp(&(b.key_offset.is_some(), &b.bytes)));
    literals.dedup_by(|next, kept| {
        next.key_offset.is_some() == kept.key_offset.is_some() && next.bytes.starts_with(&kept.bytes)
    });
    literals
}

/// Returns the bit set of the bytes with which a match of `hir` can start. It is full if the match can be empty.
pub fn derive_first_bytes(hir: &Hir) -> [u64; 4] {
    let prefixes =
        Extractor::new().limit_class(256).limit_total(100_000).limit_literal_len(1).limit_repeat(1).extract(hir);
    let first_bytes = prefixes.literals().and_then(|prefixes| {
        prefixes.iter().map(|prefix| prefix.as_bytes().first().copied()).collect::<Option<Vec<u8>>>()
    });
    let mut bits = [0; 4];
    for byte in first_bytes.unwrap_or_else(|| (0..=u8::MAX).collect()) {
        bits[usize::from(byte / 64)] |= 1 << (byte % 64);
    }
    bits
}

/// Returns a regex that matches a suffix of every match of `hir`, and has longer prefixes: `\d\.\d+` for `\d+\.\d+`.
fn trim_leading_repetition(hir: &Hir) -> Hir {
    match hir.kind() {
        HirKind::Repetition(repetition) if repetition.min == 1 => (*repetition.sub).clone(),
        HirKind::Concat(parts) => Hir::concat([&[trim_leading_repetition(&parts[0])], &parts[1..]].concat()),
        _ => hir.clone(),
    }
}

/// Returns sets of literals, one of which starts every match of `hir`.
fn extract_prefixes(hir: &Hir, position: Position) -> impl Iterator<Item = Vec<Literal>> {
    let sets = EXPANSION_LIMITS.into_iter().flat_map(move |(class_size, literal_count)| {
        let mut extractor = Extractor::new();
        extractor.limit_class(class_size).limit_total(literal_count).limit_literal_len(MAX_LITERAL_LENGTH);
        let prefixes = extractor.extract(hir);
        // Many long literals may have few distinct prefixes.
        [KEY_LENGTH, 5, 8, MAX_LITERAL_LENGTH].map(|length| {
            let mut prefixes = prefixes.clone();
            prefixes.keep_first_bytes(length);
            prefixes
        })
    });
    sets.filter_map(move |prefixes| {
        let convert = |bytes: &[u8]| {
            let key_offset = if position == Position::Start { None } else { Some(find_rarest_key(bytes)?) };
            Some(Literal { bytes: bytes.to_vec(), key_offset })
        };
        prefixes.literals()?.iter().map(|prefix| convert(prefix.as_bytes())).collect()
    })
}

fn find_rarest_key(bytes: &[u8]) -> Option<u8> {
    let frequencies = (0..).zip(bytes.windows(KEY_LENGTH).map(estimate_frequency));
    frequencies.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(offset, _)| offset)
}

/// Estimates the work per line that `literal` causes, where running the regex costs 1.
fn estimate_cost(literal: &Literal) -> f64 {
    let frequency = estimate_frequency(&literal.bytes);
    match literal.key_offset {
        None if literal.bytes.is_empty() => 1.0,
        None => {
            let comparison_frequency =
                if literal.bytes.len() < KEY_LENGTH { 1.0 } else { estimate_frequency(&literal.bytes[1..KEY_LENGTH]) };
            FIRST_BYTE_FREQUENCY
                * (estimate_frequency(&literal.bytes[1..]) + comparison_frequency * COMPARISON_COST / 2.0)
        }
        Some(_) if literal.bytes.len() == 1 => SINGLE_BYTE_COST + frequency * 8.0,
        Some(offset) => {
            let key_frequency = estimate_frequency(&literal.bytes[offset.into()..][..KEY_LENGTH]);
            (frequency + key_frequency * COMPARISON_COST) * TYPICAL_LINE_LENGTH
        }
    }
}

/// Estimates the probability of `bytes` at one position of a log: from 1/16 per byte for the most common bytes.
fn estimate_frequency(bytes: &[u8]) -> f64 {
    let estimate_byte = |byte: u8| (-4.0 - f64::from(u8::MAX - rank(byte)) / 24.0).exp2();
    let previous_bytes = [&b' '].into_iter().chain(bytes);
    let estimate_pair = |pair: (&u8, &u8)| match pair {
        (b'0' | b'.', b'0') | (b'0', b'.') => NUMBER_CONTINUATION_FREQUENCY,
        (_, b'0') => DIGIT_FREQUENCY,
        (_, &byte) => estimate_byte(byte),
    };
    previous_bytes.zip(bytes).map(estimate_pair).product()
}
