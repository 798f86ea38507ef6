//! Formats this machine's environment as the `envdiff.*` lines that the `capture` log format parses.

mod node_modules;
mod packages;
mod project;
mod system;
mod tools;

use crate::model::{Ecosystem, Fact, Kind, Location, Manifest, Scope};
use crate::process::query::map_in_parallel;
use crate::text::Secrets;
use std::io;

pub use project::get_uncommitted_changes;

/// Entries share a line up to this width. Some CI services truncate or wrap longer lines.
const MAX_LINE_WIDTH: usize = 200;

/// A name, and its value or version.
type Entry = (String, String);

/// The entries under one heading.
struct Section {
    heading: String,
    kind: Kind,
    entries: Vec<Entry>,
    /// Whether a name that is not in `entries` is known to be absent.
    is_complete: bool,
}

type Collector = fn() -> Vec<Section>;

/// What a build starts with.
const MACHINE_COLLECTORS: [Collector; 5] =
    [project::collect_revision, system::collect, collect_variables, tools::collect, packages::collect_system_packages];

/// What a build may install.
const PROJECT_COLLECTORS: [Collector; 1] = [project::collect_packages];

/// Returns the block that describes the machine and the project in the current directory, with secrets masked.
pub fn capture_environment(secrets: Secrets) -> io::Result<String> {
    format_block(&[&MACHINE_COLLECTORS[..], &PROJECT_COLLECTORS].concat(), secrets)
}

/// Returns the block to print before a command. It omits what [`capture_project`] returns.
pub fn capture_machine(secrets: Secrets) -> io::Result<String> {
    format_block(&MACHINE_COLLECTORS, secrets)
}

/// Returns the block to print after a command: the packages of the project in the current directory, if it has any.
pub fn capture_project(secrets: Secrets) -> io::Result<String> {
    format_block(&PROJECT_COLLECTORS, secrets)
}

fn format_block(collectors: &[Collector], secrets: Secrets) -> io::Result<String> {
    let sections: Vec<Section> = map_in_parallel(collectors, |collect| collect()).into_iter().flatten().collect();
    if sections.is_empty() {
        return Ok(String::new());
    }
    // All sections are masked as one manifest, so that a secret is also masked where another value contains it.
    let mut manifest = Manifest { facts: sections.iter().flat_map(Section::to_facts).collect(), ..Manifest::default() };
    secrets.mask_manifest(&mut manifest)?;
    let lines: String = sections.iter().map(|section| section.format_lines(&manifest)).collect();
    Ok(format!("envdiff.capture 1\n{lines}envdiff.end\n"))
}

fn collect_variables() -> Vec<Section> {
    let variables = std::env::vars_os().map(|(name, value)| (name.display().to_string(), value.display().to_string()));
    // The shell sets `_` to the path of this program.
    vec![Section::new(Kind::Env, variables.filter(|(name, _)| name != "_").collect(), true)]
}

fn create_entry((name, value): (&str, &str)) -> Entry {
    (name.to_owned(), value.to_owned())
}

impl Section {
    fn new(kind: Kind, entries: Vec<Entry>, is_complete: bool) -> Self {
        Section { heading: kind.to_string(), kind, entries, is_complete }
    }

    /// Returns `None` if `entries` is empty: a Debian system can have an `rpm` that has installed nothing.
    fn from_packages(ecosystem: Ecosystem, mut entries: Vec<Entry>) -> Option<Self> {
        entries.sort();
        entries.dedup();
        (!entries.is_empty())
            .then(|| Section { heading: ecosystem.to_string(), ..Section::new(Kind::Package, entries, true) })
    }

    /// The scope of each fact is the heading, by which `format_lines` finds it again after masking.
    fn to_facts(&self) -> impl Iterator<Item = Fact> {
        self.entries.iter().map(|(name, value)| Fact {
            scope: Scope::from(&*self.heading),
            ..Fact::new(self.kind, name, value, Location::default())
        })
    }

    /// Every line repeats the heading, and a complete list ends with its entry count, because a log may interleave
    /// other output or lose lines.
    fn format_lines(&self, masked: &Manifest) -> String {
        let heading = &self.heading;
        let facts = masked.of_kind(self.kind).iter().filter(|fact| *fact.scope == **heading);
        let mut lines: Vec<String> = Vec::new();
        for fact in facts.clone() {
            let entry = format!(" {}={}", quote_word(&fact.name), quote_word(&fact.value));
            match lines.last_mut() {
                // Each variable has its own line, for grep.
                Some(line) if self.kind != Kind::Env && line.len() + entry.len() <= MAX_LINE_WIDTH => *line += &entry,
                _ => lines.push(format!("envdiff.{heading}{entry}")),
            }
        }
        if self.is_complete {
            lines.push(format!("envdiff.total {heading}={}", facts.count()));
        }
        lines.into_iter().map(|line| line + "\n").collect()
    }
}

/// Quotes `text` for `shlex`. Unlike `shlex::try_quote`, this leaves typical versions and paths unquoted.
fn quote_word(text: &str) -> String {
    if text.contains([' ', '\'', '"', '\\', '#']) { format!("'{}'", text.replace('\'', r"'\''")) } else { text.into() }
}
