//! The manifest: everything that is extracted from one log. Later stages do not read the log again.

use super::{Coverage, Fact, Failure, Hazard, Kind, Link, LogLine, Status, Step, TemplateSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The facts, errors and status extracted from one log.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Manifest {
    /// The formats that recognized a line of the log.
    pub formats: Vec<String>,
    /// The name of the CI job, if the log has one.
    pub job: Option<String>,
    /// The manifest of each job, if the log has several. The other fields then describe the first job that failed, and
    /// `facts` also has the facts whose names only other jobs show.
    pub jobs: Vec<Manifest>,
    /// The package or project that was built.
    pub subject: Option<Subject>,
    /// The build result.
    pub status: Status,
    /// The root error, if the build failed.
    pub failure: Option<Failure>,
    /// The other errors, in descending order of their likelihood of being the root error.
    pub errors: Vec<Failure>,
    /// The last steps of the build, in log order.
    pub(crate) steps: Vec<Step>,
    /// The last line that reports success, if the build passed and no CI system or build harness confirms it.
    pub(crate) success_line: Option<LogLine>,
    /// The first line of each distinct warning.
    pub warnings: Vec<LogLine>,
    /// The first occurrence of each kind of reproducibility hazard.
    pub hazards: Vec<Hazard>,
    /// The first commands that link or archive several files.
    pub links: Vec<Link>,
    /// The first commands that write an archive, a linked binary or a generated file.
    pub output_commands: Vec<LogLine>,
    /// The facts that rules extracted, sorted by kind and name.
    pub facts: Vec<Fact>,
    /// Versions, variables and options that were found without a rule, in log order.
    pub(crate) generic_facts: Vec<Fact>,
    /// The lists that the log prints in full. Only these prove that a fact is absent.
    pub coverage: Vec<Coverage>,
    /// Notes about input that was omitted.
    pub notes: Vec<String>,
    /// On the bad build's manifest, the repository paths that differ from the good build's revision, if they are
    /// known. Not saved, because it applies to one comparison.
    pub changed_paths: Option<Vec<String>>,
    /// The templates of the log's lines.
    pub(crate) templates: TemplateSet,
}

/// The package or project that was built.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Subject {
    /// The package or project name.
    pub name: String,
    /// The version, if the log has one.
    #[serde(default)]
    pub version: Option<String>,
}

impl Manifest {
    /// Returns the facts of `kind`, sorted by name.
    pub fn of_kind(&self, kind: Kind) -> &[Fact] {
        let start = self.facts.partition_point(|fact| fact.kind < kind);
        let end = self.facts.partition_point(|fact| fact.kind <= kind);
        &self.facts[start..end]
    }

    /// Returns the facts with `kind` and `name`, in any scope.
    pub fn named(&self, kind: Kind, name: &str) -> &[Fact] {
        let start = self.facts.partition_point(|fact| (fact.kind, fact.name.as_str()) < (kind, name));
        let rest = &self.facts[start..];
        &rest[..rest.partition_point(|fact| fact.kind == kind && fact.name == name)]
    }

    /// Returns the value of the first fact with `kind` and `name`.
    pub fn value(&self, kind: Kind, name: &str) -> Option<&str> {
        self.named(kind, name).first().map(|fact| fact.value.as_str())
    }

    /// Whether a rule recognized the input as the output of a build. If not, it has only generic facts.
    pub(crate) fn is_recognized(&self) -> bool {
        !self.facts.is_empty() || self.subject.is_some() || self.status != Status::Unknown
    }

    /// Whether the input is a standalone .buildinfo or .BUILDINFO file, and not a log that includes one.
    pub(crate) fn is_build_record(&self) -> bool {
        self.status == Status::Unknown && self.formats == ["buildinfo"] && !self.of_kind(Kind::Package).is_empty()
    }

    /// Sorts the facts. The sort is stable, so the values of one name stay in log order.
    pub(crate) fn sort(&mut self) {
        self.facts
            .sort_by(|a, b| (a.kind, &a.name, a.ecosystem, &a.scope).cmp(&(b.kind, &b.name, b.ecosystem, &b.scope)));
    }
}
