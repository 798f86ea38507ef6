//! Features of a change that do not depend on what the error refers to.

use super::dependency::{compute_involvement, list_dependents};
use super::platform::classify_platform;
use super::{Feature, FeatureValue, RankingContext};
use crate::ecosystem::get_project_name;
use crate::failure::error_analysis::Owner;
use crate::knowledge::language::Language;
use crate::knowledge::names::normalize_name;
use crate::knowledge::tables::{CLASSES, get_dependency_key, list_dependencies};
use crate::model::{Ecosystem, ErrorCategory, Fact, Kind, Pair, VersionDelta};
use crate::rank::candidate::{Candidate, CandidateState};
use foldhash::HashSet;

const TEST_PLUGIN_PREFIXES: &[&str] =
    &["pytest-", "eslint-", "flake8-", "@eslint", "@typescript-eslint", "@jest/", "jest-"];

/// What is known about the project under test.
struct Project {
    /// Normalized names from the log's subject and from the top-level directories of the project's frames.
    names: Vec<String>,
    /// The known dependencies of the project.
    dependencies: HashSet<&'static str>,
    /// The known dependencies of the test runners and their plugins.
    tool_dependencies: HashSet<&'static str>,
    /// The known dependencies of the installed packages.
    indirect_dependencies: HashSet<&'static str>,
}

impl Project {
    /// Whether the project is a plugin or a binding of `candidate`, as `flask-caching` is of `flask`.
    fn is_named_after(&self, candidate: &Candidate) -> bool {
        self.names.iter().any(|name| name.split('-').any(|part| part == candidate.group))
    }
}

/// Appends the prior features of each candidate. `features` must already have the features that depend on the error.
pub fn add_priors(context: &RankingContext, features: &mut [Vec<FeatureValue>]) {
    let project = identify_project(context);
    for (candidate, values) in context.candidates.iter().zip(features) {
        let link_total: f64 = values.iter().map(|value| value.value).sum();
        let is_linked = link_total > 0.0;
        // Any other candidate is a possible cause only if the error points to it.
        if !candidate.is_changed() && (!is_linked || candidate.state == CandidateState::Unchanged) {
            values.clear();
            continue;
        }
        let is_involved =
            values.iter().any(|value| compute_involvement(value) > 0.5 || value.feature == Feature::EmittingTool);
        let is_project = is_project_under_test(candidate, &project);
        let is_library = !candidate.is_setting() && !candidate.is_toolchain() && !is_project;
        let is_replaced = candidate
            .get_primary_change()
            .is_some_and(|change| change.kind == Kind::Tool && change.good_name.is_some());
        let conditions = [
            (Feature::NoLinkToError, !is_linked),
            (Feature::ProjectUnderTest, is_project),
            // Most system facts, such as the kernel, change with the machine and matter only if the error is related.
            (Feature::Setting, is_linked && is_system_setting(candidate)),
            (Feature::ToolReplaced, is_linked && is_replaced),
            (Feature::GenericChange, candidate.changes.iter().all(|change| change.generic)),
            (Feature::LowRisk, candidate.is_low_risk()),
            (Feature::CiHost, candidate.is_in_class("ci-host") && candidate.language.is_none()),
            (Feature::ExtendedPackage, is_library && project.is_named_after(candidate)),
            (Feature::TypeStubs, is_irrelevant_stub_package(context, candidate)),
        ];
        values
            .extend(conditions.into_iter().filter(|(_, holds)| *holds).map(|(feature, _)| FeatureValue::from(feature)));
        // An error about a missing file confirms that the package which provided it is absent.
        let is_absence_confirmed =
            values.iter().any(|value| value.feature == Feature::RemovedProvider && value.value == 1.0);
        values.extend(classify_change(candidate, is_absence_confirmed).map(FeatureValue::from));
        values.extend(classify_platform(candidate).map(FeatureValue::from));
        values.extend(compute_version_distance(candidate));
        values.extend(compare_languages(candidate.language, context.get_root_error().language));
        // A package's role estimates whether the build reaches it. An error that involves the package shows that it does.
        let is_informative =
            |role: &Feature| !is_involved || !matches!(role, Feature::TestTool | Feature::IndirectDependency);
        let role = is_library.then(|| classify_dependency(context, candidate, &project));
        values.extend(role.flatten().filter(is_informative).map(FeatureValue::from));
        values.extend(
            (link_total > 1.0).then(|| FeatureValue::from(Feature::OverlappingEvidence).scale(link_total - 1.0)),
        );
        values.shrink_to_fit();
    }
}

fn identify_project(context: &RankingContext) -> Project {
    let subject = context.get_root_error().project_name.as_deref().unwrap_or_default();
    let source_frames = context.get_root_error().frames.iter().filter(|frame| !frame.is_test());
    let directories = source_frames.filter_map(|frame| match &frame.owner {
        Owner::Project(path) => path.trim_start_matches("src/").split_once('/').map(|(directory, _)| directory),
        _ => None,
    });
    let upstream_name = get_project_name(subject, Some(Ecosystem::Deb));
    let names = [subject, &upstream_name].into_iter().chain(directories).map(normalize_name);
    let names: Vec<String> = names.filter(|name| !name.is_empty()).collect();
    let is_project_name = |name: &str| names.iter().any(|project| project == name);
    let installed = context.candidates.iter().filter(|candidate| !candidate.is_setting() && !candidate.is_removed());
    let installed = installed.filter(|candidate| !is_project_name(&candidate.group));
    let language = context.get_root_error().language;
    let list = |candidate: &Candidate| list_dependencies(&candidate.group, candidate.language);
    Project {
        dependencies: names.iter().flat_map(|name| list_dependencies(name, language)).collect(),
        tool_dependencies: installed
            .clone()
            .filter(|candidate| is_test_tool(&candidate.group))
            .flat_map(list)
            .collect(),
        indirect_dependencies: installed.filter(|candidate| !is_test_tool(&candidate.group)).flat_map(list).collect(),
        names,
    }
}

fn is_project_under_test(candidate: &Candidate, project: &Project) -> bool {
    // A version such as `1.11.0.dev0+a0ac678` comes from building a git checkout.
    let is_checkout_version =
        |version: Option<&str>| version.is_some_and(|text| text.contains(".dev") && text.contains('+'));
    let is_checkout = candidate
        .get_primary_change()
        .is_some_and(|change| change.values().into_array().into_iter().all(is_checkout_version));
    !candidate.is_setting() && !candidate.is_toolchain() && (is_checkout || project.names.contains(&candidate.group))
}

fn is_system_setting(candidate: &Candidate) -> bool {
    let is_system_fact = candidate.get_primary_change().is_some_and(|change| change.kind == Kind::System);
    is_system_fact && candidate.is_changed() && classify_platform(candidate).is_none()
}

fn is_irrelevant_stub_package(context: &RankingContext, candidate: &Candidate) -> bool {
    let root = context.get_root_error();
    candidate.is_type_stubs()
        && root.category != ErrorCategory::Compile
        && !root.contains_any(&["error TS", ": error: "])
}

fn classify_change(candidate: &Candidate, is_absence_confirmed: bool) -> Option<Feature> {
    let change = candidate.get_primary_change()?;
    Some(match (candidate.state, change.step) {
        (CandidateState::Circumstance, _) => Feature::Circumstance,
        _ if is_absence_confirmed => Feature::RemovedPackage,
        (CandidateState::Unseen, _) if change.good.is_some() => Feature::OnlyInGoodLog,
        (CandidateState::Unseen, _) if change.bad.is_some() => Feature::OnlyInBadLog,
        (CandidateState::Unseen, _) => Feature::VersionNotShown,
        _ if matches!(change.kind, Kind::Flag | Kind::Env) => Feature::Setting,
        _ if candidate.is_setting() => return None,
        _ if candidate.is_added() => Feature::AddedPackage,
        _ if candidate.is_removed() => Feature::RemovedPackage,
        (_, Some(VersionDelta::Rebuild)) => Feature::Rebuild,
        (_, Some(VersionDelta::MajorUpgrade)) if !uses_calendar_versions(candidate) => Feature::MajorUpgrade,
        _ if candidate.is_patch_release() => Feature::PatchRelease,
        _ => return None,
    })
}

/// Whether the first version number is a year, as in `2024.1` or, on PyPI, `24.1`.
fn uses_calendar_versions(candidate: &Candidate) -> bool {
    let first_number = candidate.parse_versions().and_then(|versions| versions.good.first().copied());
    first_number.is_some_and(|number| {
        number >= 2000 || (19..30).contains(&number) && candidate.language == Some(Language::Python)
    })
}

/// Returns a value that grows logarithmically with the number of feature releases between the two versions.
fn compute_version_distance(candidate: &Candidate) -> Option<FeatureValue> {
    /// A major release counts as this many minor releases.
    const MINORS_PER_MAJOR: u64 = 5;
    const MAX_RELEASE_COUNT: u64 = 15;
    let Pair { good, bad } = candidate.parse_versions()?;
    let release_count = match good.first()?.abs_diff(*bad.first()?) {
        0 => good.get(1)?.abs_diff(*bad.get(1)?),
        major_count => major_count.saturating_mul(MINORS_PER_MAJOR),
    };
    let value = (release_count.min(MAX_RELEASE_COUNT) as f64).ln_1p() / 2.0;
    (release_count > 0).then(|| FeatureValue::from(Feature::VersionDistance).scale(value))
}

fn compare_languages(candidate: Option<Language>, error: Option<Language>) -> Option<FeatureValue> {
    let languages = [candidate?, error?];
    // Any language can bind a C library, and C extensions use the packages of their language.
    let value = if languages.contains(&Language::Native) { 0.3 } else { 1.0 };
    (languages[0] != languages[1]).then(|| FeatureValue::from(Feature::LanguageMismatch).scale(value))
}

fn is_test_tool(project: &str) -> bool {
    TEST_PLUGIN_PREFIXES.iter().any(|prefix| project.starts_with(prefix))
        || ["runners", "checkers"].iter().any(|class| CLASSES.contains(class, project))
}

fn classify_dependency(context: &RankingContext, candidate: &Candidate, project: &Project) -> Option<Feature> {
    let (key, dependents) = (get_dependency_key(&candidate.group), list_dependents(context, candidate));
    let is_tool_dependency = match dependents.is_empty() {
        true => project.tool_dependencies.contains(key) && !project.indirect_dependencies.contains(key),
        false => dependents.iter().all(|dependent| is_test_tool(dependent)),
    };
    let is_direct =
        |fact: &Fact| fact.details().direct && fact.ecosystem.is_some_and(|ecosystem| !ecosystem.is_distribution());
    Some(match () {
        _ if project.names.iter().any(|name| dependents.contains(name)) => Feature::DirectDependency,
        _ if project.dependencies.contains(key) && key != "setuptools" => Feature::ProjectDependency,
        _ if is_test_tool(&candidate.group) && candidate.language != Some(Language::Native) => Feature::TestTool,
        _ if candidate.find_dependency_facts(context.manifests).any(is_direct) => Feature::DirectDependency,
        _ if candidate.find_dependency_facts(context.manifests).any(|fact| fact.details().direct) => {
            Feature::BuildDependency
        }
        _ if is_tool_dependency => Feature::TestTool,
        _ if !dependents.is_empty() || project.indirect_dependencies.contains(key) => Feature::IndirectDependency,
        _ => return None,
    })
}
