//! Explains one log, without a good build to compare it with.

use super::Verdict;
use super::features::find_outage;
use crate::failure::error_analysis::{ErrorLine, LineRole, ParsedError, parse_errors};
use crate::knowledge::language::Language;
use crate::knowledge::{Breakage, Catalogue, Direction, get_catalogue_key};
use crate::model::{Ecosystem, Fact, Failure, Kind, Location, Manifest, Scope, Status};
use crate::text::pattern::Pattern;
use schemars::JsonSchema;
use serde::Serialize;

const MAX_KNOWN_BREAKAGES: usize = 5;

/// What one log shows about its failure.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Diagnosis {
    /// `environment` if the log shows an affected version of a known breakage, and `same` if the build passed.
    pub verdict: Verdict,
    /// The verdict in a sentence.
    pub summary: String,
    /// The root error.
    pub failure: Option<Failure>,
    /// The catalogue entries that match the root error. Those with a version in the log come first.
    pub known_breakages: Vec<KnownBreakage>,
    /// What to do to find the cause.
    pub next_steps: Vec<String>,
}

/// A catalogue entry that matches the root error of a log.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct KnownBreakage {
    /// The tool or package.
    pub component: String,
    /// The first version that has the change.
    pub since: String,
    /// Whether the versions before `since` have the error, instead of `since` and later versions.
    pub affects_older: bool,
    /// The affected version that the log shows, or null if it shows no version.
    pub version: Option<String>,
    /// The location of `version` in the log.
    pub at: Option<Location>,
    /// What changed.
    pub reason: String,
    /// How the breakage is usually fixed.
    pub fix: Option<String>,
    /// Where it is documented.
    pub link: Option<String>,
    /// A shell command that installs an unaffected version or, if `version` is null, prints the installed one.
    pub check: Option<String>,
}

pub fn diagnose(manifest: &Manifest, catalogue: &Catalogue) -> Diagnosis {
    let Some(failure) = &manifest.failure else {
        let (verdict, summary) = match manifest.status {
            Status::Success => (Verdict::Same, "The build passed."),
            Status::Failure => (Verdict::Unclear, "The build failed, but its log shows no error message."),
            Status::Unknown => (Verdict::Unclear, "The log shows neither an error nor the end of the build."),
        };
        return Diagnosis {
            verdict,
            summary: summary.into(),
            failure: None,
            known_breakages: vec![],
            next_steps: vec![],
        };
    };
    let root = &parse_errors(failure, std::iter::empty(), manifest)[0];
    let matches = find_known_breakages(manifest, root, catalogue);
    let confirmed: Vec<_> =
        matches.iter().filter(|(is_specific, known)| *is_specific && known.version.is_some()).collect();
    let compare_step = "compare with the log of a build that passed: `envdiff GOOD BAD`.";
    let (verdict, summary, next_step) = match (&confirmed[..], find_outage(root)) {
        ([(_, first), others @ ..], _) if others.iter().all(|(_, other)| other.component == first.component) => {
            let version = first.version.as_deref().unwrap_or_default();
            (
                Verdict::Environment,
                format!("The error matches a known breakage of {} {version}.", first.component),
                compare_step,
            )
        }
        (_, Some(outage)) => (Verdict::Infrastructure, outage.into(), "run the build again."),
        _ if matches.is_empty() => (Verdict::Unclear, "The error matches no known breakage.".into(), compare_step),
        _ => (
            Verdict::Unclear,
            "The error matches a known breakage, but this log cannot confirm it.".into(),
            compare_step,
        ),
    };
    Diagnosis {
        verdict,
        summary,
        failure: Some(failure.clone()),
        known_breakages: matches.into_iter().map(|(_, known)| known).collect(),
        next_steps: vec![next_step.into()],
    }
}

/// Returns each match, and whether its pattern is specific to the breakage and matches the message itself.
fn find_known_breakages(manifest: &Manifest, root: &ParsedError, catalogue: &Catalogue) -> Vec<(bool, KnownBreakage)> {
    let lines: Vec<&ErrorLine> =
        root.lines.iter().filter(|line| root.is_searchable(line) && line.role != LineRole::Context).collect();
    let facts = [Kind::Tool, Kind::Package].into_iter().flat_map(|kind| manifest.of_kind(kind));
    let installed: Vec<(String, &Fact)> = facts
        .filter(|fact| fact.scope != Scope::SUPERSEDED)
        .map(|fact| (get_catalogue_key(&fact.name, fact.ecosystem), fact))
        .collect();
    let match_breakage = |breakage: &Breakage| {
        let pattern = Pattern::shared(&breakage.error);
        let role = lines.iter().filter(|line| pattern.is_match(&line.text)).map(|line| line.role).min()?;
        let projects: Vec<String> = breakage.component.iter().map(|name| get_catalogue_key(name, None)).collect();
        let versions: Vec<_> = installed.iter().filter(|(project, _)| projects.contains(project)).collect();
        let is_affected = |(project, fact): &&&(String, &Fact)| {
            breakage.affects_version(project, &fact.value, fact.ecosystem) == Some(true)
        };
        let fact = versions.iter().find(is_affected).map(|(_, fact)| *fact);
        // Without a version, an error that has other causes too is no evidence.
        let is_possible = fact.is_some() || versions.is_empty() && !breakage.generic;
        let component = fact.map_or(breakage.component.first()?, |fact| &fact.name);
        let known = KnownBreakage {
            component: component.clone(),
            since: breakage.since.clone(),
            affects_older: breakage.direction == Direction::Down,
            version: fact.map(|fact| fact.value.clone()),
            at: fact.map(|fact| fact.location.clone()),
            reason: breakage.reason.clone(),
            fix: breakage.fix.clone(),
            link: breakage.link.clone(),
            check: match fact {
                Some(fact) => format_install_command(fact, breakage),
                None => format_version_command(component, root.language),
            },
        };
        is_possible.then_some((!breakage.generic && role == LineRole::Message, known))
    };
    let mut matches: Vec<_> = catalogue.list_breakages().filter_map(match_breakage).collect();
    matches.sort_by_key(|(is_specific, known)| (known.version.is_none(), !is_specific));
    matches.truncate(MAX_KNOWN_BREAKAGES);
    matches
}

fn format_install_command(package: &Fact, breakage: &Breakage) -> Option<String> {
    let operator = if breakage.direction == Direction::Up { "<" } else { ">=" };
    let (installer, separator) = match package.ecosystem? {
        Ecosystem::Pypi => ("pip", ""),
        Ecosystem::Conda => ("conda", ""),
        Ecosystem::Npm => ("npm", "@"),
        _ => return None,
    };
    shlex::try_join([installer, "install", &format!("{}{separator}{operator}{}", package.name, breakage.since)]).ok()
}

fn format_version_command(component: &str, language: Option<Language>) -> Option<String> {
    let arguments: &[&str] = match (component, language) {
        ("go", _) => &["go", "version"],
        ("java", _) => &["java", "-version"],
        ("cmake" | "make" | "meson" | "gradle" | "git" | "npm" | "pip", _) => &[component, "--version"],
        _ if Language::from_toolchain(component).is_some() => &[component, "--version"],
        (_, Some(Language::Python)) => &["pip", "show", component],
        (_, Some(Language::JavaScript)) => &["npm", "ls", component],
        (_, Some(Language::Rust)) => &["cargo", "tree", "--invert", component],
        _ => return None,
    };
    shlex::try_join(arguments.iter().copied()).ok()
}
