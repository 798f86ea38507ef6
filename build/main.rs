//! Derives the literals that each built-in regex requires, and writes the table that `text::pattern::literals` includes.
//!
//! Parsing hundreds of regexes at start-up would take longer than comparing a typical pair of logs. The table is
//! keyed by regex source. A rule's regex must be in it; any other that is missing only loses its precondition.

mod digits;
#[path = "../src/text/pattern/encoding.rs"]
mod encoding;
mod literals;
mod precondition;
mod sources;

use literals::{Position, derive_first_bytes, derive_literals};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Hir, Look};
use std::collections::BTreeSet;
use std::error::Error;
use std::fmt::Write;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src");
    let (mut regexes, mut rule_regexes) = (BTreeSet::new(), BTreeSet::new());
    sources::collect_from_directory(Path::new("src"), &mut regexes)?;
    sources::collect_from_directory(Path::new("src/log"), &mut rule_regexes)?;
    let mut table = String::from("&[\n");
    let mut regexes = Vec::from_iter(regexes);
    regexes.sort_by_key(String::len);
    for regex in regexes {
        // Not every raw string is a regex.
        let Ok(hir) = ParserBuilder::new().unicode(false).utf8(false).build().parse(&regex) else { continue };
        let hir = digits::fold_digits(&hir);
        // Only rules are prefiltered, and deriving literals takes most of this script's time.
        let prefiltered_hir = if rule_regexes.contains(&regex) { &hir } else { &Hir::empty() };
        let [at_start, anywhere] = [Position::Start, Position::Anywhere]
            .map(|position| encode_literals(derive_literals(prefiltered_hir, position)));
        let precondition = precondition::encode_precondition(&hir).escape_ascii().to_string();
        let first_bytes = derive_first_bytes(&hir);
        let is_anchored = hir.properties().look_set_prefix().contains(Look::Start);
        writeln!(
            table,
            "({regex:?}, {is_anchored}, b\"{at_start}\", b\"{anywhere}\", b\"{precondition}\", FirstBytes({first_bytes:?})),"
        )?;
    }
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("literals.rs"), table + "]")?)
}

/// Encodes each literal as its length, its key offset and its bytes. One string per regex, rather than one per
/// literal, avoids thousands of relocations at start-up.
fn encode_literals(literals: Vec<literals::Literal>) -> String {
    let encode = |literal: literals::Literal| {
        [&[literal.bytes.len() as u8, literal.key_offset.unwrap_or(u8::MAX)], &literal.bytes[..]].concat()
    };
    literals.into_iter().flat_map(encode).collect::<Vec<u8>>().escape_ascii().to_string()
}
