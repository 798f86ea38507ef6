//! The compiler, interpreter, linter or build tool that printed the error changed.

use super::symptom::match_symptom;
use super::warning::is_warning_absent_from_good_log;
use super::{Feature, FeatureValue, Observations, RankingContext};
use crate::failure::error_analysis::{ErrorLine, LineRole, MissingKind, Owner, ParsedError};
use crate::knowledge::language::Language;
use crate::knowledge::names::normalize_name;
use crate::knowledge::symptoms::{Strength, find_tool_symptoms};
use crate::knowledge::tables::PROVIDES;
use crate::model::ErrorCategory;
use crate::rank::candidate::Candidate;
use crate::rank::index::NameMatchKind;

/// Substrings of errors about the language itself, as opposed to the use of a library.
const LANGUAGE_ERROR_MARKERS: &[&str] =
    &["SyntaxError", "SyntaxWarning", "ReferenceError", "[ERR_", "internal compiler error", "std::", "E0658", "E0635"];
/// The factor for a tool that only reports a missing file or symbol, or that had only a patch release.
const UNLIKELY_TOOL_FACTOR: f64 = 0.3;

pub fn extract_roles(context: &RankingContext) -> Observations {
    use MissingKind::*;
    let root = context.get_root_error();
    let lines: Vec<&ErrorLine> = root.output_lines().filter(|line| line.role != LineRole::Context).collect();
    // Every compiler version warns about an undeclared function, so without that warning a header has changed.
    let is_item_missing = root.reports_missing(&[Header, Library, Module, Command])
        || root.category == ErrorCategory::Link && root.reports_missing(&[Symbol])
        || root.contains_any(&["implicit-function-declaration"]) && is_warning_absent_from_good_log(context);
    let mut observations = Observations::new();
    for (index, candidate) in context.list_changed().filter(|(_, tool)| !tool.is_added() && !tool.is_removed()) {
        let symptoms = find_tool_symptoms(&candidate.group).filter_map(|symptom| {
            let is_specific = symptom.strength == Strength::Specific;
            match_symptom(
                symptom,
                if is_specific { Feature::FailedChecker } else { Feature::EmittingTool },
                root,
                &lines,
            )
        });
        let is_unlikely = is_item_missing || candidate.is_toolchain() && candidate.is_patch_release();
        let factor = if is_unlikely { UNLIKELY_TOOL_FACTOR } else { 1.0 };
        observations.extend(symptoms.chain(classify_role(candidate, root)).map(|value| (index, value.scale(factor))));
    }
    observations
}

fn classify_role(candidate: &Candidate, error: &ParsedError) -> Option<FeatureValue> {
    if !candidate.is_toolchain() {
        let value = || FeatureValue::from(Feature::EmittingTool).with_argument("{name} printed the error.");
        return starts_with_program_name(error, candidate).then(value);
    }
    if candidate.language != error.language {
        return None;
    }
    let is_in_standard_library = error.get_origin().is_some_and(|frame| frame.owner == Owner::Toolchain);
    let is_interpreted = matches!(
        error.language?,
        Language::Python | Language::JavaScript | Language::Perl | Language::Ruby | Language::Php
    );
    let feature = match error.category {
        // TypeScript prints these, and Node.js only runs it.
        _ if error.contains_any(&["error TS"]) => return None,
        ErrorCategory::Link | ErrorCategory::Loader | ErrorCategory::Configure => Feature::Toolchain,
        // The assertion functions are in the standard library, but the fault is not.
        _ if error.contains_any(&["AssertionError"]) => Feature::Toolchain,
        _ if error.contains_any(LANGUAGE_ERROR_MARKERS) || deprecates_standard_module(error, candidate) => {
            Feature::LanguageError
        }
        _ if is_in_standard_library => Feature::StandardLibraryFrame,
        // A stable rustc keeps accepting the names and types that it accepted before.
        _ if error.contains_any(&["error[E0"]) => Feature::Toolchain,
        ErrorCategory::Compile if !is_interpreted => Feature::CompilerError,
        _ => Feature::Toolchain,
    };
    Some(feature.into())
}

/// Whether the message deprecates a member of a module of `toolchain`: `ast.Str is deprecated`.
fn deprecates_standard_module(error: &ParsedError, toolchain: &Candidate) -> bool {
    let mut subjects =
        error.message_lines().filter_map(|line| line.text.split_once(" is deprecated")?.0.rsplit(' ').next());
    subjects.any(|subject| {
        let module = subject.split('.').next().unwrap_or(subject).trim_matches(['\'', '`']);
        PROVIDES.contains(&toolchain.group, &normalize_name(module))
    })
}

/// Whether the message has the conventional form `program: text`, where the program is `candidate`.
fn starts_with_program_name(error: &ParsedError, candidate: &Candidate) -> bool {
    let prefix = error.get_first_line().and_then(|line| line.text.split_once(": "));
    let program = prefix.and_then(|(program, _)| program.rsplit('/').next());
    error.category == ErrorCategory::Other && program == Some(&candidate.group) && !candidate.is_in_class("runners")
}

/// Finds the tool that the failed step runs.
pub fn extract_failed_command(context: &RankingContext) -> Observations {
    const LAUNCHERS: &[&str] = &["python", "python3", "-m", "npx", "uv", "uvx", "poetry", "run", "bundle", "exec"];
    let Some(command) = &context.get_root_error().command else { return Observations::new() };
    let program = command.split(' ').find(|word| !LAUNCHERS.contains(word)).and_then(|word| word.rsplit('/').next());
    let owners = program.and_then(|name| context.index.find_candidates(&normalize_name(name), ..=NameMatchKind::Alias));
    let is_specific_tool = |index: &usize| {
        let candidate = &context.candidates[*index];
        candidate.is_changed() && !candidate.is_in_class("runners") && !candidate.is_toolchain()
    };
    owners.into_iter().flatten().filter(is_specific_tool).map(|index| (index, Feature::FailedCommand.into())).collect()
}
