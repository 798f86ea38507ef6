//! The causes that compete with the changes: the project's source, the infrastructure, and what the logs omit.

use super::{Feature, FeatureValue, RankingContext};
use crate::diff::Diff;
use crate::failure::error_analysis::{LineRole, MissingKind, Owner, ParsedError};
use crate::inventory::{PathKind, classify_path};
use crate::knowledge::language::Language;
use crate::model::{Change, Ecosystem, ErrorCategory, Fact, Kind, Manifest, Pair, Scope};
use crate::text::pattern::{Pattern, pattern};
use std::path::Path;

/// A cause that is not one of the changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alternative {
    Source,
    Infrastructure,
    NotInLogs,
}

/// What the inputs show about changes to the project's source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceChange {
    Unknown,
    /// Both builds have the same revision or version.
    Unchanged,
    /// The commits changed only lock files, build configuration or documentation.
    OnlyEnvironmentFiles,
    NewRevision,
    NewVersion,
}

impl SourceChange {
    pub fn detect(manifests: Pair<&Manifest>, diff: &Diff) -> Self {
        let shows = |name| manifests.into_array().iter().all(|manifest| manifest.value(Kind::Source, name).is_some());
        let changed_paths = manifests.bad.changed_paths.as_ref();
        let has_no_source_path =
            changed_paths.is_some_and(|paths| paths.iter().all(|path| classify_path(path) != PathKind::Source));
        let is_version = |change: &&Change| change.name == "version";
        match diff.source.iter().filter(|change| !is_binary_rebuild(change)).max_by_key(is_version) {
            Some(change) if is_version(&change) && !has_no_source_path => SourceChange::NewVersion,
            Some(_) if has_no_source_path => SourceChange::OnlyEnvironmentFiles,
            Some(_) => SourceChange::NewRevision,
            None if shows("revision") || shows("version") && is_distribution_build(manifests.bad) => {
                SourceChange::Unchanged
            }
            None => SourceChange::Unknown,
        }
    }

    pub fn is_changed(self) -> bool {
        matches!(self, SourceChange::NewRevision | SourceChange::NewVersion)
    }
}

/// Whether the log is of a distribution package, whose version identifies its source. In CI, commits share a version.
fn is_distribution_build(manifest: &Manifest) -> bool {
    const BUILDERS: &[&str] = &[
        "sbuild",
        "pbuilder",
        "dpkg-buildpackage",
        "mock",
        "rpmbuild",
        "obs",
        "makepkg",
        "poudriere",
        "portage",
        "easybuild",
    ];
    manifest.formats.iter().any(|format| BUILDERS.contains(&format.as_str()))
}

/// Whether `change` is Debian's rebuild of unchanged source, such as `1.2-3` to `1.2-3+b1`.
fn is_binary_rebuild(change: &Change) -> bool {
    let strip_suffix = |version: &str| pattern!(r"\+b[0-9]+$").replace_all(version, "");
    let versions = change.values().transpose().map(|versions| versions.map(strip_suffix));
    change.name == "version" && versions.is_some_and(|versions| versions.good == versions.bad)
}

/// Whether either manifest has versions of packages in `language`, or of any packages if it has no package manager.
pub fn shows_package_versions(manifests: Pair<&Manifest>, language: Option<Language>) -> bool {
    let is_relevant = |package: &Fact| match (package.ecosystem, language) {
        (None | Some(Ecosystem::Image | Ecosystem::Action), _) => false,
        _ if package.scope == Scope::PYTEST => false,
        (Some(ecosystem), Some(Language::Python | Language::JavaScript | Language::Rust)) => {
            ecosystem == Ecosystem::Conda || Language::from_package(&package.name, ecosystem) == language
        }
        _ => true,
    };
    manifests.into_array().iter().any(|manifest| manifest.of_kind(Kind::Package).iter().any(is_relevant))
}

/// Describes the outage that `error` reports, if its message leaves no doubt that there was one.
pub fn find_outage(error: &ParsedError) -> Option<&'static str> {
    let outages: [(&Pattern, &str); 4] = [
        (pattern!(r"No space left on device|Disk quota exceeded|ENOSPC"), "The disk was full."),
        (
            pattern!(
                r"\b429 +Too Many|[Tt]oo ?[Mm]any ?[Rr]equests|[Rr]ate limit (?:exceeded|reached)|pull rate limit|\bE429\b"
            ),
            "A server's rate limit was reached.",
        ),
        (
            pattern!(
                r"\b50[0234]\b.{0,20}(?i:Service (?:Temporarily )?Unavailable|Bad Gateway|Gateway Time|Internal Server Error)|(?i:status(?: code)?|HTTP(?: error)?|returned error|too many|response code):? 50[234]\b|\bE50[234]\b|Temporary failure (?:in name resolution|resolving)|EAI_AGAIN"
            ),
            "A server was unavailable.",
        ),
        (
            pattern!(
                r"runner has received a shutdown signal|lost communication with the server|runner system failure|Agent went offline|stopped hearing from agent"
            ),
            "The CI runner was lost.",
        ),
    ];
    // A test can assert on any of these messages.
    if error.category == ErrorCategory::Test && error.contains_any(&["assert", "Assert", "xpected"]) {
        return None;
    }
    // A server on the same machine is a part of the build, and a changed dependency can break it.
    if error.contains_any(&["://localhost", "://127.0.0.1", "://testserver"]) {
        return None;
    }
    let outage = outages.iter().find(|(pattern, _)| error.message_lines().any(|line| pattern.is_match(&line.text)));
    outage.map(|(_, description)| *description).or((error.category == ErrorCategory::DiskFull).then_some(outages[0].1))
}

impl Alternative {
    pub const ALL: [Alternative; 3] = [Alternative::Source, Alternative::Infrastructure, Alternative::NotInLogs];

    pub fn extract_features(self, context: &RankingContext) -> Vec<FeatureValue> {
        let values = match self {
            Alternative::Source => {
                list_source_conditions(context).into_iter().map(|(feature, holds)| (feature, holds.into())).collect()
            }
            Alternative::Infrastructure => list_infrastructure_values(context.get_root_error()),
            Alternative::NotInLogs => list_not_in_logs_values(context),
        };
        let non_zero = values.into_iter().filter(|(_, value)| *value != 0.0);
        non_zero.map(|(feature, value)| FeatureValue::from(feature).scale(value)).collect()
    }
}

fn list_source_conditions(context: &RankingContext) -> Vec<(Feature, bool)> {
    let root = context.get_root_error();
    let source_change = SourceChange::detect(context.manifests, context.diff);
    let innermost = root.frames.iter().find(|frame| frame.owner != Owner::Toolchain);
    let is_in_dependency = innermost.is_some_and(|frame| matches!(frame.owner, Owner::Package(_)));
    let matches = |pattern: &Pattern| root.message_lines().any(|line| pattern.is_match(&line.text));
    let matches_in_project = |pattern: &Pattern| !is_in_dependency && matches(pattern);
    let is_in_changed_file = !is_in_dependency && is_error_in_changed_file(context);
    let has_conflict_marker =
        root.output_lines().any(|line| pattern!(r"conflict marker|(?:^|\| )(?:<{7}|>{7}) ").is_match(&line.text));
    let syntax_error = pattern!(
        r"SyntaxError: (?:invalid|unexpected EOF|unterminated|unmatched|expected|'.' was never|missing|Unexpected (?:token '?[)}\]]|end))|IndentationError|expected ['`](?:;|,|\)|\}|\])['`]|expected expression|'[;)]' expected|syntax error: unexpected|unclosed delimiter"
    );
    let undefined_name = pattern!(
        r"NameError|UnboundLocalError|is not defined|cannot find symbol|undefined: \w+$|undeclared|not declared|undefined reference|in this scope|Cannot find name|has no member named|missing field"
    );
    let is_setup_error =
        matches!(root.category, ErrorCategory::Resolver | ErrorCategory::Configure | ErrorCategory::Loader)
            || root.reports_missing(&[MissingKind::Command]);
    let is_assertion = root.category == ErrorCategory::Test
        && matches(pattern!(r"\b[Aa]ssert(?:ion\w*)?\b|\b[Ee]xpected\b|FAIL|Failed[ :]|not ok"));
    // A new release of a library changes its output slightly more often than it changes a count or a truth value.
    let quoted_text = pattern!(r#"['"][^'"]{12,}['"]"#);
    let is_build_error = matches!(root.category, ErrorCategory::Compile | ErrorCategory::Link);
    let is_in_source_file = !is_in_dependency && innermost.is_some_and(|frame| !frame.is_test());
    vec![
        (Feature::Source, true),
        (Feature::RevisionUnchanged, source_change == SourceChange::Unchanged),
        (Feature::ProjectVersionChanged, source_change == SourceChange::NewVersion),
        (Feature::NoSourceFileChanged, source_change == SourceChange::OnlyEnvironmentFiles && !is_in_changed_file),
        (Feature::ErrorInChangedFile, is_in_changed_file),
        (Feature::ConflictMarker, has_conflict_marker),
        (Feature::SyntaxError, matches_in_project(syntax_error)),
        (Feature::UndefinedName, matches_in_project(undefined_name)),
        (Feature::InvalidValue, root.reports_invalid_value()),
        (Feature::ProjectAttribute, is_project_attribute_missing(root)),
        (Feature::MissingProjectModule, is_project_module_missing(context)),
        (Feature::ProjectFrame, is_in_source_file && !is_build_error),
        (Feature::ProjectBuildError, is_in_source_file && is_build_error),
        (Feature::TestAssertion, is_assertion),
        (Feature::TextAssertion, is_assertion && matches(quoted_text)),
        (Feature::DeprecationError, matches(pattern!(r"[Dd]eprecat|(?:was|been|were) removed|no longer"))),
        (Feature::DependencyLoadError, root.is_raised_on_load()),
        (Feature::SetupError, is_setup_error),
        (Feature::ProjectInMessage, is_project_in_message(context)),
        (Feature::SpellingSuggestion, matches(pattern!(r"[Dd]id you mean"))),
        (Feature::WarningAsError, root.contains_any(&["Warning:"])),
    ]
}

/// Whether the message or a project frame has a location in a file that the commits changed.
fn is_error_in_changed_file(context: &RankingContext) -> bool {
    let root = context.get_root_error();
    let project_frames = root.frames.iter().filter(|frame| matches!(frame.owner, Owner::Project(_)));
    let lines = root.message_lines().chain(project_frames.map(|frame| &root.lines[frame.line_index]));
    let location = pattern!(r#"([\w./@+-]+\.\w+)(?::\[?[0-9]|\([0-9]|", line )"#);
    let files: Vec<&str> = lines
        .flat_map(|line| location.captures_iter(&line.text))
        .map(|file| file.get(1).trim_start_matches("./"))
        .collect();
    // A log prints absolute paths, or paths relative to a subdirectory of the repository.
    let is_same_file =
        |changed: &str, file: &str| Path::new(file).ends_with(changed) || Path::new(changed).ends_with(file);
    let mut changed_paths = context.manifests.bad.changed_paths.iter().flatten();
    changed_paths
        .any(|path| files.iter().any(|file| is_same_file(path, file)) && classify_path(path) != PathKind::LockFile)
}

/// Whether a Python object lacks an attribute that the failed line reads from `self`.
fn is_project_attribute_missing(root: &ParsedError) -> bool {
    let pattern = pattern!(r"' object has no attribute '(\w+)'");
    root.message_lines().find_map(|line| pattern.captures(&line.text)).is_some_and(|attribute| {
        let expression = format!("self.{}", attribute.get(1));
        root.lines.iter().any(|line| line.role == LineRole::Adjacent && line.text.contains(&expression))
    })
}

/// Whether the message has a qualified name in the project's own package, such as `app.errors.ParseError`.
fn is_project_in_message(context: &RankingContext) -> bool {
    let qualified_name = pattern!(r"(?:^|[ '`<])(\w+)(?:\.|::)[A-Za-z_]");
    let lines = context.get_root_error().message_lines();
    lines.flat_map(|line| qualified_name.captures_iter(&line.text)).any(|name| context.is_project_name(name.get(1)))
}

/// Whether the missing module or namespace is relative, or is in the project's own top-level package.
fn is_project_module_missing(context: &RankingContext) -> bool {
    let root = context.get_root_error();
    let is_project_directory = |name: &str| {
        root.frames
            .iter()
            .any(|frame| matches!(&frame.owner, Owner::Project(path) if path.split('/').next() == Some(name)))
    };
    let modules = root.missing.iter().filter(|item| matches!(item.kind, MissingKind::Module | MissingKind::Namespace));
    modules
        .filter_map(|item| item.name.split(['.', ':', '/']).next())
        .any(|name| matches!(name, "" | "crate") || context.is_project_name(name) || is_project_directory(name))
}

fn list_infrastructure_values(root: &ParsedError) -> Vec<(Feature, f64)> {
    let feature = match root.category {
        _ if find_outage(root).is_some() => Some(Feature::Outage),
        // A connection to the same machine is part of the build or of a test.
        ErrorCategory::Network if root.contains_any(&["localhost", "127.0.0.1"]) => None,
        ErrorCategory::Network => Some(Feature::NetworkError),
        ErrorCategory::Timeout => Some(Feature::TimeoutError),
        category => category.is_infrastructure().then_some(Feature::ResourceError),
    };
    feature.into_iter().chain([Feature::Infrastructure]).map(|feature| (feature, 1.0)).collect()
}

fn list_not_in_logs_values(context: &RankingContext) -> Vec<(Feature, f64)> {
    let root = context.get_root_error();
    let is_installation_error =
        root.category == ErrorCategory::Resolver || root.reports_missing(&[MissingKind::Package]);
    let may_be_intermittent =
        matches!(root.category, ErrorCategory::Test | ErrorCategory::Crash | ErrorCategory::Timeout)
            && SourceChange::detect(context.manifests, context.diff) == SourceChange::Unchanged
            && !is_distribution_build(context.manifests.bad);
    vec![
        (Feature::NotInLogs, 1.0),
        (Feature::NoPackageVersions, (!shows_package_versions(context.manifests, root.language)).into()),
        (Feature::InstallationError, is_installation_error.into()),
        (Feature::SameRevisionTestFailure, may_be_intermittent.into()),
        (Feature::FilteredChanges, (context.diff.omitted_count as f64).ln_1p()),
    ]
}
