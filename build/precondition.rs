//! Derives from a regex a necessary condition for a match: alternatives, each a sequence of literals and gaps.

use crate::encoding::{ALTERNATIVE_SEPARATOR, END, GAP, START};
use regex_syntax::hir::{Class, Hir, HirKind, Look};

/// A part of a concatenation becomes a gap if it would multiply the number of alternatives beyond this.
const MAX_ALTERNATIVES: usize = 24;
/// A class with more members is a gap.
const MAX_CLASS_SIZE: usize = 2;

type Alternative = Vec<u8>;

pub fn encode_precondition(hir: &Hir) -> Vec<u8> {
    derive_alternatives(hir).join(&ALTERNATIVE_SEPARATOR)
}

/// Returns alternatives of which at least one matches any text that `hir` matches, if a gap matches anything.
fn derive_alternatives(hir: &Hir) -> Vec<Alternative> {
    // A byte that the encoding reserves becomes a gap.
    let encode_byte = |byte: u8| if byte <= END { GAP } else { byte };
    let gap = || vec![vec![GAP]];
    match hir.kind() {
        HirKind::Literal(literal) => vec![literal.0.iter().copied().map(encode_byte).collect()],
        HirKind::Class(Class::Bytes(class))
            if class.iter().map(|range| range.len()).sum::<usize>() <= MAX_CLASS_SIZE =>
        {
            class.iter().flat_map(|range| range.start()..=range.end()).map(|byte| vec![encode_byte(byte)]).collect()
        }
        HirKind::Look(Look::Start) => vec![vec![GAP, START]],
        HirKind::Look(Look::End) => vec![vec![END, GAP]],
        HirKind::Look(_) | HirKind::Empty => vec![Vec::new()],
        HirKind::Repetition(repetition) if repetition.min > 0 => {
            concatenate(derive_alternatives(&repetition.sub), gap())
        }
        HirKind::Alternation(branches) => branches.iter().flat_map(derive_alternatives).collect(),
        HirKind::Concat(parts) => parts.iter().map(derive_alternatives).fold(vec![Vec::new()], concatenate),
        _ => gap(),
    }
}

/// Returns each of `left` followed by each of `right`, or by a gap if that would be too many.
fn concatenate(left: Vec<Alternative>, right: Vec<Alternative>) -> Vec<Alternative> {
    let is_too_large = left.len().min(right.len()) > 1 && left.len() * right.len() > MAX_ALTERNATIVES;
    let right = if is_too_large || right.contains(&vec![GAP]) { vec![vec![GAP]] } else { right };
    let join = |first: &Alternative, second: &Alternative| {
        let mut joined = [first.as_slice(), second].concat();
        joined.dedup_by(|next, previous| (*previous, *next) == (GAP, GAP));
        joined
    };
    let mut alternatives: Vec<_> =
        left.iter().flat_map(|first| right.iter().map(|second| join(first, second))).collect();
    alternatives.sort();
    alternatives.dedup();
    alternatives
}
