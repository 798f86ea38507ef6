//! The error reports an item as missing or unusable, and a candidate provides that item.

use super::{Feature, FeatureValue, Observations, RankingContext};
use crate::failure::error_analysis::{MissingItem, MissingKind, Owner, ParsedError};
use crate::model::{LogLine, Side, VersionDelta};
use crate::rank::candidate::{Candidate, CandidateState};
use crate::rank::index::NameMatchKind;
use crate::text::pattern::pattern;

/// Installer messages that are followed by the name of the package that failed to build.
const FAILED_BUILD_PHRASES: &[&str] = &[
    "could not compile `",
    "custom build command for `",
    "Failed building wheel for ",
    "Failed to build `",
    "Failed to build ",
    "failed to download `",
    "install for ",
];

/// A rebuild of the same release rarely loses a file or a symbol.
const REBUILD_FACTOR: f64 = 0.6;

pub fn extract_providers(context: &RankingContext) -> Observations {
    let mut observations = extract_removed_packages(context);
    for (error, item) in context.errors.iter().flat_map(|error| error.missing.iter().map(move |item| (error, item))) {
        let argument = format_item(error, item);
        for index in find_providers(context, item) {
            if let Some(feature) = classify_provider(&context.candidates[index], error, item) {
                let step = context.candidates[index].get_primary_change().and_then(|change| change.step);
                let factor = if step == Some(VersionDelta::Rebuild) { REBUILD_FACTOR } else { 1.0 };
                let value = FeatureValue::from(feature).with_argument(&argument).scale(factor);
                observations.push((index, value.with_error_line(error, &error.lines[item.line_index])));
            }
        }
    }
    observations
}

/// Returns the name of `item` without its installation directory.
fn get_item_name(item: &MissingItem) -> String {
    match Owner::from_path(&item.name) {
        Owner::Package(path) => path,
        _ => item.name.clone(),
    }
}

/// Returns the name of `item` or, for a namespace, a clause that also names the missing member.
fn format_item(error: &ParsedError, item: &MissingItem) -> String {
    let name = get_item_name(item);
    let mut quoted = pattern!(r#"['`"]([\w./]+)['`"]"#).captures_iter(&error.lines[item.line_index].text);
    match quoted.find(|member| member.get(1) != item.name && member.get(1) != "exports") {
        _ if item.kind != MissingKind::Namespace => name,
        Some(member) => format!("`{}` is missing from `{name}`", member.get(1)),
        None => format!("`{name}` cannot be resolved"),
    }
}

/// Returns the indexes of the candidates that `item` belongs to.
pub fn find_providers(context: &RankingContext, item: &MissingItem) -> Vec<usize> {
    let name = get_item_name(item);
    let max_kind = if item.kind == MissingKind::Symbol { NameMatchKind::Alias } else { NameMatchKind::Provided };
    let mut providers = if name.starts_with('.') { Vec::new() } else { context.index.find_owners(&name, max_kind) };
    for project in item.list_known_providers() {
        providers.extend(context.index.find_candidates(&project, ..=NameMatchKind::Exact).into_iter().flatten());
    }
    providers
}

fn classify_provider(candidate: &Candidate, error: &ParsedError, item: &MissingItem) -> Option<Feature> {
    let is_member = matches!(item.kind, MissingKind::Symbol | MissingKind::Namespace);
    let is_in_package = error.get_origin().is_some_and(|frame| matches!(frame.owner, Owner::Package(_)));
    Some(match item.kind {
        _ if candidate.is_setting() => return None,
        // A package that only the good log shows can explain only its own absence.
        _ if candidate.state == CandidateState::Unseen && candidate.is_removed() && is_member => return None,
        // The header of a library requires a newer C++ standard than the build selects.
        MissingKind::Namespace if item.name == "std" && is_in_package => return None,
        MissingKind::Symbol if candidate.is_in_class("common") && !item.name.contains('_') => return None,
        MissingKind::Symbol => Feature::SymbolPrefix,
        MissingKind::Namespace => Feature::MissingMember,
        MissingKind::Package => Feature::UninstallablePackage,
        MissingKind::IncompatiblePackage => Feature::IncompatibleVersion,
        _ if candidate.is_removed() => Feature::RemovedProvider,
        _ => Feature::ProvidesMissingItem,
    })
}

/// Finds removed packages that could have provided the missing item, although their name does not match it.
fn extract_removed_packages(context: &RankingContext) -> Observations {
    let root = context.get_root_error();
    let observe = |(index, candidate): (usize, &Candidate)| {
        let item_kind = if root.reports_missing(&[MissingKind::Header, MissingKind::Library]) {
            candidate.get_name().contains("-dev").then_some("header or library")
        } else if root.reports_missing(&[MissingKind::Module]) {
            (candidate.language == root.language).then_some("module")
        } else {
            root.reports_missing(&[MissingKind::Command]).then_some("command")
        };
        Some((index, FeatureValue::from(Feature::RemovedPackageOfKind).with_argument(item_kind?).scale(0.5)))
    };
    let removed = context.list_changed().filter(|(_, candidate)| !candidate.is_setting() && candidate.is_removed());
    removed.filter_map(observe).collect()
}

pub fn extract_failed_package(context: &RankingContext) -> Observations {
    let other_errors = context.manifests.bad.errors.iter();
    let summaries = other_errors
        .map(|error| LogLine { location: error.location.clone(), text: error.text.lines().take(1).collect() });
    let mut lines = context.get_root_error().lines.iter().map(|line| line.quote.clone()).chain(summaries);
    let observe = |quote: LogLine| {
        let (_, name) = FAILED_BUILD_PHRASES.iter().find_map(|phrase| quote.text.split_once(phrase))?;
        let value = FeatureValue::from(Feature::FailedPackage).with_citation(Side::Bad, &quote);
        Some(
            context
                .index
                .find_owners(name, NameMatchKind::Exact)
                .into_iter()
                .map(|index| (index, value.clone()))
                .collect(),
        )
    };
    lines.find_map(observe).unwrap_or_default()
}
