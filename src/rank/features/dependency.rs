//! Propagates evidence from a package that the error involves to its dependencies.

use super::{Feature, FeatureValue, Observations, RankingContext};
use crate::ecosystem::get_project_name;
use crate::knowledge::language::Language;
use crate::knowledge::tables::{get_dependency_key, list_dependencies};
use crate::model::{Ecosystem, VersionDelta};
use crate::rank::candidate::{Candidate, CandidateState};

/// The lowest result of `compute_involvement` that is propagated.
const MIN_INVOLVEMENT: f64 = 0.35;

/// Returns the projects that depend on `candidate` according to the logs.
pub fn list_dependents(context: &RankingContext, candidate: &Candidate) -> Vec<String> {
    let facts = candidate.find_dependency_facts(context.manifests);
    facts.flat_map(|fact| fact.details().needed_by.iter().map(|name| get_project_name(name, fact.ecosystem))).collect()
}

/// Returns, from 0 to 1, how directly `value` places the error in its candidate.
pub fn compute_involvement(value: &FeatureValue) -> f64 {
    use Feature::*;
    let directness = match value.feature {
        InnermostFrame | DeclarationFrame | RemovedProvider | UninstallablePackage | IncompatibleVersion => 1.0,
        ProvidesMissingItem | MissingMember | SymbolPrefix | NameInMessage | CalledFunction | OriginalException => 1.0,
        ImportingFrame | RaisingFrame | NearestFrame | RethrowingFrame | RunnerFrame | FailedPackage
        | ExceptionModule | NameInAdjacentLine => 0.6,
        ArgumentFrame | OuterFrame | NameInContext => 0.4,
        _ => 0.0,
    };
    directness * value.value
}

/// Whether `value` says that the root error is raised in a file of its candidate.
fn is_origin(value: &FeatureValue) -> bool {
    use Feature::*;
    matches!(value.feature, InnermostFrame | NearestFrame | RunnerFrame) && value.value == 1.0
}

pub fn extract_dependencies(context: &RankingContext, features: &[Vec<FeatureValue>]) -> Observations {
    let mut observations = Observations::new();
    let mut dependents_by_candidate = None;
    let project = &context.get_root_error().project_name;
    // Every error involves the project under test, whose source may have changed under the same version.
    let is_dependency_package =
        |candidate: &Candidate| !candidate.is_setting() && project.as_ref() != Some(&candidate.group);
    for (involved, values) in
        context.candidates.iter().zip(features).filter(|(candidate, _)| is_dependency_package(candidate))
    {
        let involvements = values.iter().map(|value| (compute_involvement(value), value));
        let strongest = involvements.max_by(|(left, _), (right, _)| left.total_cmp(right));
        let Some((involvement, origin)) = strongest.filter(|(involvement, _)| *involvement >= MIN_INVOLVEMENT) else {
            continue;
        };
        let propagate =
            |feature, value| FeatureValue { feature, value, ..origin.clone() }.with_argument(involved.get_name());
        let changed: &Vec<_> = dependents_by_candidate.get_or_insert_with(|| {
            let with_dependents = |(index, candidate)| (index, candidate, list_dependents(context, candidate));
            context.list_changed().map(with_dependents).collect()
        });
        let known: Vec<&str> = list_dependencies(&involved.group, involved.language).collect();
        let dependencies: Vec<usize> = changed
            .iter()
            .filter(|(_, candidate, dependents)| is_dependency(candidate, dependents, involved, &known))
            .map(|(index, ..)| *index)
            .collect();
        let feature = match involved.state {
            CandidateState::Unchanged => Feature::DependencyOfUnchanged,
            _ => Feature::DependencyOfChanged,
        };
        // The dependencies share the evidence.
        let value = involvement / (dependencies.len() as f64).powf(0.3);
        observations.extend(dependencies.into_iter().map(|index| (index, propagate(feature, value))));
        if involved.state == CandidateState::Unchanged && values.iter().any(is_origin) {
            let toolchains = changed.iter().filter(|(_, toolchain, _)| {
                toolchain.is_toolchain() && toolchain.language == involved.language && !toolchain.is_patch_release()
            });
            observations.extend(toolchains.map(|(index, ..)| (*index, propagate(Feature::ToolchainOfUnchanged, 1.0))));
        }
        if involved.is_changed() && (involved.is_added() || is_incompatible_crate(involved)) {
            let dependents = list_dependents(context, involved);
            let parents = changed.iter().filter(|(_, parent, _)| {
                dependents.contains(&parent.group)
                    || list_dependencies(&parent.group, parent.language)
                        .any(|name| name == get_dependency_key(&involved.group))
            });
            observations
                .extend(parents.map(|(index, ..)| (*index, propagate(Feature::IntroducesPackage, involvement))));
        }
    }
    observations
}

/// Whether `candidate` is a crate with a new major version, which Cargo selects only if a dependent requires it.
fn is_incompatible_crate(candidate: &Candidate) -> bool {
    let change = candidate.get_primary_change().filter(|change| change.ecosystem == Some(Ecosystem::Cargo));
    change.and_then(|change| change.step).is_some_and(VersionDelta::is_major)
}

/// Whether `dependent`, which has `known_dependencies`, requires `candidate`, which has `logged_dependents`.
fn is_dependency(
    candidate: &Candidate,
    logged_dependents: &[String],
    dependent: &Candidate,
    known_dependencies: &[&str],
) -> bool {
    let is_plugin = dependent.group.strip_prefix(&candidate.group).is_some_and(|suffix| suffix.starts_with('-'))
        && dependent.language == candidate.language
        // `rand_core` is a dependency of `rand`, and not its plugin.
        && candidate.language != Some(Language::Rust);
    let is_required = logged_dependents.contains(&dependent.group)
        || known_dependencies.contains(&get_dependency_key(&candidate.group));
    (is_required || is_plugin) && !candidate.is_low_risk() && !candidate.is_toolchain()
}
