//! Generates the lookup tables of `src/knowledge/tables/generated` from APT's indexes.
//!
//! It needs a Debian system with `deb-src` sources and the package `apt-file`, after `apt-get update`.

mod file_owners;
mod python;

use anyhow::{Result, ensure};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::{Command, Stdio};

const TABLE_DIRECTORY: &str = "src/knowledge/tables/generated";
/// The limit for all tables together, which are compiled into the binary.
const MAX_TOTAL_BYTES: usize = 450_000;
/// Selects the rows of `Contents` that a table can use.
const CONTENTS_FILTER: &str =
    r"^((usr/)?s?bin/|usr/include/|usr/share/pkgconfig/|usr/lib/(x86_64-linux-gnu/|python3/dist-packages/))";
/// Selects the fields of `Packages` and `Sources` that a table can use.
const FIELD_FILTER: &str = r"^(Package|Priority|(Build-|Pre-)?Depends(-Indep|-Arch)?):|^$";

/// Maps each key to its words.
type Table = BTreeMap<String, BTreeSet<String>>;

/// A paragraph of `Packages` or `Sources`.
struct Paragraph<'a>(&'a str);

impl<'a> Paragraph<'a> {
    fn get_field(&self, name: &str) -> &'a str {
        self.0.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap_or_default()
    }

    /// Returns each entry of the relationship field `name`, with the name of its first alternative.
    fn list_relations(&self, name: &str) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let entries = self.get_field(name).split(", ").filter(|entry| !entry.is_empty());
        entries.map(|entry| (entry, entry.split([' ', ':']).next().unwrap_or(entry)))
    }
}

fn parse_paragraphs(index: &str) -> Vec<Paragraph<'_>> {
    index.split("\n\n").map(Paragraph).collect()
}

/// Returns the `(path, package)` pairs of a `Contents` index, whose rows have the form `path  section/package,...`.
fn parse_contents(contents: &str) -> impl Iterator<Item = (&str, &str)> {
    contents.lines().filter_map(|row| row.rsplit_once(' ')).flat_map(|(path, packages)| {
        packages.split(',').filter_map(move |package| Some((path.trim_end(), package.rsplit_once('/')?.1)))
    })
}

/// Returns the lines of the APT index `name` that match the regex `filter`.
fn read_index(name: &str, filter: &str) -> Result<String> {
    let script = r#"apt-get indextargets --format '$(FILENAME)' "Created-By: $1" |
        xargs --no-run-if-empty /usr/lib/apt/apt-helper cat-file | LC_ALL=C grep --text -E "$2""#;
    let output = Command::new("sh").args(["-c", script, "sh", name, filter]).stderr(Stdio::inherit()).output()?;
    ensure!(
        output.status.success(),
        "APT has no index {name}\nhint: install apt-file, enable deb-src sources, and run `apt-get update`"
    );
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

fn format_table(table: Table) -> String {
    table.into_iter().map(|(key, words)| format!("{key}: {}\n", Vec::from_iter(words).join(" "))).collect()
}

pub fn run_task() -> Result<()> {
    let contents = read_index("Contents-deb", CONTENTS_FILTER)?;
    let (packages, sources) = (read_index("Packages", FIELD_FILTER)?, read_index("Sources", FIELD_FILTER)?);
    let (packages, sources) = (parse_paragraphs(&packages), parse_paragraphs(&sources));
    let libraries = python::find_libraries(&contents);
    let tables = [
        ("file-owners.txt", file_owners::generate_table(&contents, &packages, &sources)),
        ("python-dependencies.txt", python::generate_dependencies(&libraries, &packages)),
        ("python-imports.txt", python::generate_imports(&libraries)),
    ]
    .map(|(name, table)| (name, format_table(table)));
    let total_bytes: usize = tables.iter().map(|(_, text)| text.len()).sum();
    ensure!(total_bytes <= MAX_TOTAL_BYTES, "the tables have {total_bytes} bytes; the limit is {MAX_TOTAL_BYTES}");
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(TABLE_DIRECTORY);
    tables.iter().try_for_each(|(name, text)| Ok(fs_err::write(directory.join(name), text)?))
}
