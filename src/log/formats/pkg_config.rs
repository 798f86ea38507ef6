use super::prelude::*;
use super::{PendingPackage, add_pending_packages};

pub const FORMAT: Format = Format::new(
    "pkg-config",
    "Lists of `name version`, as `pkg-config --modversion` loops and `pacman -Q` print them; missing modules",
    RULES,
);

const RULES: &[Rule] = &[
    Rule::at_start(r"[a-z][\w+.-]* \d[\w:+~-]*\.[\w.+~-]+(?:$| [a-z][\w+.-]* \d+\.\d)", |context, captures| {
        let words: Vec<&str> = captures.text().split(' ').collect();
        if words[0].len() > MAX_NAME_BYTES || super::dnf::has_architecture(words[0]) {
            return;
        }
        let is_row = |[_, version]: &&[&str; 2]| starts_with_digit(version) && version.contains('.');
        for [name, version] in words.as_chunks().0.iter().take_while(is_row) {
            add_row(context, name, version);
        }
    })
    .sample(
        "zlib 1.3.1\nexpat 2.6.4\nlibpcre2-8 10.44",
        "package expat 2.6.4; package libpcre2-8 10.44; package zlib 1.3.1",
    ),
    Rule::at_start(
        concat!(
            r"(?:Package (\S+) was not found in the pkg-config|Package '(\S+)',.{0,60} not found",
            r"|No package '(\S+)' found)"
        ),
        |context, captures| context.add_probe(captures.any(), "missing"),
    )
    .sample("Package udev was not found in the pkg-config search path.", "probe udev missing"),
];

const MAX_NAME_BYTES: usize = 31;
/// A single `name version` line is ambiguous. This many consecutive ones are a package list.
const MIN_ROW_COUNT: usize = 3;

#[derive(Default)]
struct LibraryList {
    pending: Vec<PendingPackage>,
    row_count: usize,
    last_record: u64,
}

fn add_row(context: &mut RuleContext, name: &str, version: &str) {
    let (record, package) = (context.record, PendingPackage::new(context, name, version));
    let list = context.get_state::<LibraryList>();
    if record - list.last_record > 1 {
        *list = LibraryList::default();
    }
    list.pending.push(package);
    (list.row_count, list.last_record) = (list.row_count + 1, record);
    if list.row_count >= MIN_ROW_COUNT {
        let pending = std::mem::take(&mut list.pending);
        add_pending_packages(context, Ecosystem::Library, pending);
    }
}
