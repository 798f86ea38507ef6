//! The serialized form of a manifest, which has one section for each kind of fact.

use super::{
    Coverage, Details, Ecosystem, Fact, Failure, Hazard, Kind, Link, Location, LogLine, Manifest, Reason, Scope,
    Status, Step, Subject, TemplateSet,
};
use crate::text::template::LineTemplate;
use crate::text::{check_yaml_size, strip_code_fence};
use bstr::ByteSlice;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

const VERSION: u64 = 2;

/// The facts, errors and status extracted from one log.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ManifestFile {
    manifest_version: u64,
    #[serde(default)]
    formats: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    job: Option<String>,
    subject: Option<Subject>,
    status: Status,
    failure: Option<Failure>,
    env: Vec<FactEntry>,
    tools: Vec<FactEntry>,
    flags: Vec<FactEntry>,
    packages: Vec<FactEntry>,
    probes: Vec<FactEntry>,
    #[serde(default)]
    source: Vec<FactEntry>,
    #[serde(default)]
    artifacts: Vec<FactEntry>,
    #[serde(default)]
    errors: Vec<Failure>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    steps: Vec<Step>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    success_line: Option<LogLine>,
    #[serde(default)]
    warnings: Vec<LogLine>,
    #[serde(default)]
    hazards: Vec<Hazard>,
    #[serde(default)]
    links: Vec<Link>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    output_commands: Vec<LogLine>,
    #[serde(default)]
    notes: Vec<String>,
    #[serde(default)]
    coverage: Vec<Coverage>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    generic_facts: Vec<GenericFactEntry>,
    #[serde(default, skip_serializing_if = "TemplateSet::is_empty")]
    templates: TemplateSet,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    jobs: Vec<ManifestFile>,
    // This field is required and last, so that a truncated file is rejected.
    system: Vec<FactEntry>,
}

/// One fact. Tools and packages have a `version`, other kinds have a `value`.
#[derive(Serialize, Deserialize, JsonSchema)]
struct FactEntry {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ecosystem: Option<Ecosystem>,
    #[serde(default, skip_serializing_if = "Scope::is_global")]
    scope: Scope,
    #[serde(flatten)]
    details: Details,
    /// The template of the line or command, for a tool or a generic fact.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    template: Option<LineTemplate>,
    #[serde(flatten)]
    location: Location,
}

/// A version, variable or option that was found without a rule. Its `scope` identifies the surrounding text.
#[derive(Serialize, Deserialize, JsonSchema)]
struct GenericFactEntry {
    kind: Kind,
    #[serde(flatten)]
    entry: FactEntry,
}

impl From<&Fact> for FactEntry {
    fn from(fact: &Fact) -> Self {
        let is_versioned = matches!(fact.kind, Kind::Tool | Kind::Package);
        FactEntry {
            name: fact.name.clone(),
            value: (!is_versioned).then(|| fact.value.clone()),
            version: is_versioned.then(|| fact.value.clone()),
            ecosystem: fact.ecosystem,
            scope: fact.scope.clone(),
            details: fact.details().clone(),
            template: fact.template,
            location: fact.location.clone(),
        }
    }
}

impl FactEntry {
    fn into_fact(self, kind: Kind) -> Fact {
        Fact {
            kind,
            name: self.name,
            value: self.version.or(self.value).unwrap_or_default(),
            scope: self.scope,
            ecosystem: self.ecosystem,
            location: self.location,
            template: self.template,
            details: (self.details != Details::default()).then(|| Box::new(self.details)),
        }
    }
}

impl Serialize for Manifest {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_file().serialize(serializer)
    }
}

impl Manifest {
    fn to_file(&self) -> ManifestFile {
        let to_generic_entry = |fact: &Fact| GenericFactEntry { kind: fact.kind, entry: fact.into() };
        let section = |kind| self.of_kind(kind).iter().map(FactEntry::from).collect();
        ManifestFile {
            manifest_version: VERSION,
            formats: self.formats.clone(),
            subject: self.subject.clone(),
            status: self.status,
            failure: self.failure.clone(),
            env: section(Kind::Env),
            tools: section(Kind::Tool),
            flags: section(Kind::Flag),
            packages: section(Kind::Package),
            probes: section(Kind::Probe),
            source: section(Kind::Source),
            artifacts: section(Kind::Artifact),
            errors: self.errors.clone(),
            steps: self.steps.clone(),
            success_line: self.success_line.clone(),
            warnings: self.warnings.clone(),
            hazards: self.hazards.clone(),
            links: self.links.clone(),
            output_commands: self.output_commands.clone(),
            notes: self.notes.clone(),
            coverage: self.coverage.clone(),
            generic_facts: self.generic_facts.iter().map(to_generic_entry).collect(),
            templates: self.templates.clone(),
            job: self.job.clone(),
            jobs: self.jobs.iter().map(Manifest::to_file).collect(),
            system: section(Kind::System),
        }
    }
}

impl JsonSchema for Manifest {
    fn schema_name() -> Cow<'static, str> {
        "Manifest".into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        ManifestFile::json_schema(generator)
    }
}

/// Whether an input that begins with `head` is a saved manifest, not a log.
pub fn is_manifest(head: &[u8]) -> bool {
    let mut lines = head.lines().map(<[u8]>::trim_ascii);
    let is_preamble =
        |line: &[u8]| matches!(line, [] | [b'#', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..] | b"---");
    let Some(first_line) = lines.find(|line| !is_preamble(line)) else { return false };
    let is_json = first_line.starts_with(b"{");
    let has_version_key = match is_json {
        true => head.contains_str("\"manifest_version\":"),
        false => head.lines().any(|line| line.starts_with(b"manifest_version:")),
    };
    // If another program reordered the keys, `manifest_version` may come after the end of `head`.
    let starts_with_section = || {
        let start = head.subslice_range(first_line).map_or(0, |range| range.start);
        let first_key = head[start..].split_str(":").next().unwrap_or_default().to_str_lossy();
        let keys = schemars::schema_for!(ManifestFile);
        keys.pointer(&format!("/properties/{}", first_key.trim_matches(['{', '"', ' ', '\t', '\r', '\n']))).is_some()
    };
    let has_location = || head.contains_str(if is_json { "\"line\":" } else { "  line: " });
    has_version_key || has_location() && starts_with_section()
}

fn parse_document<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, Reason> {
    let parsed = if text.trim_start().starts_with(['{', '/']) {
        serde_json::from_str(text).map_err(|error| error.to_string())
    } else {
        check_yaml_size(text).and_then(|()| serde_yaml::from_str(text).map_err(|error| error.to_string()))
    };
    parsed.map_err(Reason::InvalidManifest)
}

impl Manifest {
    /// Parses a JSON or YAML manifest of the current or an earlier version.
    pub(crate) fn from_saved(text: &str) -> Result<Self, Reason> {
        #[derive(Deserialize)]
        struct Header {
            manifest_version: u64,
        }
        let text = strip_code_fence(text);
        let saved = parse_document::<ManifestFile>(text);
        let version = match &saved {
            Ok(saved) => saved.manifest_version,
            Err(_) => parse_document::<Header>(text).map_or(VERSION, |header| header.manifest_version),
        };
        if version > VERSION {
            return Err(Reason::NewerManifest(version));
        }
        saved.map(Manifest::from_file)
    }

    fn from_file(saved: ManifestFile) -> Self {
        let sections = [
            (Kind::Env, saved.env),
            (Kind::Tool, saved.tools),
            (Kind::Flag, saved.flags),
            (Kind::Package, saved.packages),
            (Kind::Probe, saved.probes),
            (Kind::System, saved.system),
            (Kind::Source, saved.source),
            (Kind::Artifact, saved.artifacts),
        ];
        let facts = sections
            .into_iter()
            .flat_map(|(kind, entries)| entries.into_iter().map(move |entry| entry.into_fact(kind)));
        Manifest {
            job: saved.job,
            jobs: saved.jobs.into_iter().map(Manifest::from_file).collect(),
            formats: saved.formats,
            subject: saved.subject,
            status: saved.status,
            failure: saved.failure,
            errors: saved.errors,
            steps: saved.steps,
            success_line: saved.success_line,
            warnings: saved.warnings,
            hazards: saved.hazards,
            links: saved.links,
            output_commands: saved.output_commands,
            facts: facts.collect(),
            coverage: saved.coverage,
            notes: saved.notes,
            changed_paths: None,
            generic_facts: saved
                .generic_facts
                .into_iter()
                .map(|generic| generic.entry.into_fact(generic.kind))
                .collect(),
            templates: saved.templates,
        }
    }
}
