//! Rewrites a regex for text in which every digit was replaced with `0`.

use crate::encoding::fold_text;
use regex_syntax::hir::{Class, ClassBytes, ClassBytesRange, Hir, HirKind};

/// Returns a regex without groups that matches the folded form of every text that `hir` matches.
pub fn fold_digits(hir: &Hir) -> Hir {
    match hir.kind() {
        HirKind::Literal(literal) => Hir::literal(fold_text(&literal.0)),
        HirKind::Class(Class::Bytes(class)) => fold_class(class),
        // The parser turns an alternation of single characters into such a class.
        HirKind::Class(Class::Unicode(class)) => match class.to_byte_class() {
            Some(class) => fold_class(&class),
            None => {
                let characters = class.iter().flat_map(|range| range.start()..=range.end());
                Hir::alternation(
                    characters.map(|one| fold_digits(&Hir::literal(one.to_string().into_bytes()))).collect(),
                )
            }
        },
        HirKind::Capture(capture) => fold_digits(&capture.sub),
        HirKind::Repetition(repetition) => Hir::repetition(repetition.with(fold_digits(&repetition.sub))),
        HirKind::Concat(parts) => Hir::concat(parts.iter().map(fold_digits).collect()),
        HirKind::Alternation(branches) => Hir::alternation(branches.iter().map(fold_digits).collect()),
        HirKind::Empty | HirKind::Look(_) => hir.clone(),
    }
}

fn fold_class(class: &ClassBytes) -> Hir {
    let mut folded = class.clone();
    folded.difference(&ClassBytes::new([ClassBytesRange::new(b'0', b'9')]));
    if folded != *class {
        folded.push(ClassBytesRange::new(b'0', b'0'));
    }
    Hir::class(Class::Bytes(folded))
}
