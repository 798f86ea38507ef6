//! The error is raised in a package's files, or passes through them.

use super::missing_item::find_providers;
use super::{Feature, FeatureValue, Observations, RankingContext, shows_package_versions};
use crate::diff::Diff;
use crate::ecosystem::get_project_name;
use crate::failure::error_analysis::{Frame, MissingKind, Owner, ParsedError};
use crate::knowledge::language::Language;
use crate::knowledge::tables::CLASSES;
use crate::model::{Change, ComponentId, Ecosystem, Kind, Manifest, Pair};
use crate::rank::candidate::CandidateState;
use crate::rank::index::NameMatchKind;

pub fn extract_frames(context: &RankingContext) -> Observations {
    let mut observations = Observations::new();
    for error in context.errors {
        let mut providers = error.missing.iter().flat_map(|item| find_providers(context, item));
        // If the provider of the missing item did not change, the code that requests it is new.
        let is_provider_changed =
            requests_missing_item(error) && providers.any(|index| context.candidates[index].is_changed());
        // What the frames inside the current one consist of.
        let (mut has_package, mut has_project, mut has_toolchain) = (false, false, false);
        for frame in &error.frames {
            let Owner::Package(path) = &frame.owner else {
                has_toolchain |= frame.owner == Owner::Toolchain;
                has_project |= frame.owner != Owner::Toolchain;
                continue;
            };
            let owners = context.index.find_owners(path, NameMatchKind::Alias);
            let is_relay = owners.iter().any(|&index| context.candidates[index].is_in_class("relays"));
            let feature = match () {
                _ if is_relay || has_package => Feature::OuterFrame,
                _ if is_declaration(error, frame) && (has_project || has_toolchain) => Feature::DeclarationFrame,
                _ if has_project => Feature::CallingFrame,
                _ if error.original_exception.is_some() => Feature::RethrowingFrame,
                _ if is_provider_changed => Feature::ImportingFrame,
                _ if may_have_invalid_argument(error) => Feature::ArgumentFrame,
                _ if error.is_raise_statement() && !has_toolchain && may_come_from_project(error) => {
                    Feature::RaisingFrame
                }
                _ if has_toolchain => Feature::NearestFrame,
                _ => Feature::InnermostFrame,
            };
            has_package |= !is_relay;
            for index in owners {
                let candidate = &context.candidates[index];
                let feature = match feature {
                    _ if candidate.state == CandidateState::Unseen && !candidate.is_added() => continue,
                    _ if !candidate.is_in_class("runners") => feature,
                    Feature::InnermostFrame
                    | Feature::NearestFrame
                    | Feature::ImportingFrame
                    | Feature::RaisingFrame
                    | Feature::ArgumentFrame => Feature::RunnerFrame,
                    _ => continue,
                };
                let feature =
                    if has_project && feature == Feature::OuterFrame { Feature::CallingFrame } else { feature };
                let file = path.split([':', '(']).next().unwrap_or(path);
                observations.push((
                    index,
                    FeatureValue::from(feature)
                        .with_argument(file)
                        .with_error_line(error, &error.lines[frame.line_index]),
                ));
            }
        }
    }
    observations
}

/// Whether the code that raised `error` only requested an item that another package should provide.
fn requests_missing_item(error: &ParsedError) -> bool {
    use MissingKind::*;
    error.reports_missing(&[Namespace, Module, Header, Library, IncompatiblePackage])
}

/// Whether the function that raised `error` may have received its arguments from the project.
fn may_come_from_project(error: &ParsedError) -> bool {
    !error.is_outside_project() && !error.is_raised_on_load()
}

/// Whether `error` is about a value, which the function that raised it may have received from the project.
fn may_have_invalid_argument(error: &ParsedError) -> bool {
    may_come_from_project(error)
        && (error.reports_invalid_value() || error.contains_any(&["' object has no attribute", "ValidationError"]))
}

/// Whether `frame` is a compiler's note, or includes the standard header that has the error.
fn is_declaration(error: &ParsedError, frame: &Frame) -> bool {
    let text = &error.lines[frame.line_index].text;
    let is_note = (text.contains(": note: ") || text.starts_with("--> ") || text.starts_with("::: "))
        && !requests_missing_item(error);
    is_note || error.get_origin().is_some_and(|origin| origin.line_index == frame.line_index)
}

/// Returns a change with two unknown sides for the package that raised `root`, if the logs show no package versions.
pub fn find_unlisted_package(root: &ParsedError, manifests: Pair<&Manifest>, diff: &Diff) -> Option<Change> {
    let Owner::Package(path) = &root.get_origin()?.owner else { return None };
    let (ecosystem, name) = match root.language? {
        Language::JavaScript => {
            let component_count = if path.starts_with('@') { 2 } else { 1 };
            (Ecosystem::Npm, &path[..path.match_indices('/').nth(component_count - 1)?.0])
        }
        Language::Python => (Ecosystem::Pypi, path.split(['/', '.']).next()?.trim_start_matches('_')),
        _ => return None,
    };
    let group = get_project_name(name, Some(ecosystem));
    let is_unlisted = !shows_package_versions(manifests, root.language)
        && name.starts_with(|character: char| character.is_ascii_alphabetic() || character == '@')
        && !CLASSES.contains("runners", &group)
        && diff.omitted_count == 0;
    is_unlisted.then(|| Change {
        kind: Kind::Package,
        name: name.to_owned(),
        good: None,
        bad: None,
        good_name: None,
        ecosystem: Some(ecosystem),
        scope: Default::default(),
        step: None,
        detail: None,
        unseen: true,
        generic: false,
        group: ComponentId::new(group),
        at: Pair::default(),
        has_dependents: false,
    })
}
