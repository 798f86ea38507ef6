//! Compares the error with the warnings of the good log.

use super::name_match::find_mentions;
use super::setting::makes_warning_fatal;
use super::{Feature, FeatureValue, Observations, RankingContext};
use crate::failure::error_analysis::{Owner, ParsedError, normalize_quotes, strip_paths};
use crate::knowledge::language::Language;
use crate::knowledge::tables::CLASSES;
use crate::model::{Change, ErrorCategory, Kind, LogLine, Scope, Side};
use crate::rank::candidate::Candidate;
use crate::rank::index::NameMatchKind;

/// Warnings that compilers enable by default. A good log without one shows that the code did not trigger it.
pub const DEFAULT_WARNINGS: &[&str] =
    &["implicit-function-declaration", "incompatible-pointer-types", "int-conversion", "deprecated-declarations"];

/// Returns a compiler diagnostic without its location, severity and option.
fn parse_diagnostic(line: &str) -> Option<String> {
    let (_, message) = line.split_once("warning: ").or_else(|| line.split_once("error: "))?;
    Some(normalize_quotes(message.split(" [-").next()?.split("; did you mean").next()?))
}

/// Returns the good log's warning that has the same message as the root error.
fn find_matching_warning<'a>(context: &RankingContext<'a>) -> Option<&'a LogLine> {
    let lines = context.get_root_error().message_lines();
    let messages: Vec<String> = lines.filter_map(|line| parse_diagnostic(&line.text)).collect();
    let mut warnings = context.manifests.good.warnings.iter();
    warnings.find(|warning| parse_diagnostic(&warning.text).is_some_and(|message| messages.contains(&message)))
}

/// Whether the good log shows compiler output and has no warning that corresponds to the root error.
pub fn is_warning_absent_from_good_log(context: &RankingContext) -> bool {
    let (good, root) = (context.manifests.good, context.get_root_error());
    let shows_compiler_output =
        good.coverage.iter().any(|list| list.commands.is_some() && list.scope != Scope::CONFIGURE)
            || good.warnings.iter().any(|warning| warning.text.contains(" [-W"));
    let option = root.message_lines().find_map(|line| line.text.rsplit_once(" [-W"));
    let option = option.map(|(_, option)| option.trim_start_matches("error=").trim_end_matches(']'));
    let identifiers = list_quoted_identifiers(root);
    // A different compiler uses a different message, with the same option and identifier.
    let is_equivalent = |warning: &LogLine| {
        option.is_some_and(|option| warning.text.contains(option))
            && identifiers.first().is_none_or(|identifier| warning.text.contains(identifier))
    };
    shows_compiler_output
        && good.warnings.len() < crate::limits::MAX_MESSAGES
        && find_matching_warning(context).is_none()
        && !good.warnings.iter().any(is_equivalent)
}

fn list_quoted_identifiers(error: &ParsedError) -> Vec<&str> {
    let quoted = error.message_lines().flat_map(|line| line.text.split(['\'', '`', '"']).skip(1).step_by(2));
    let names = quoted.filter_map(|name| name.rsplit(['.', ':']).next()).map(|name| name.trim_end_matches("()"));
    let is_identifier = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    names.filter(|name| name.len() > 2 && is_identifier(name) && !CLASSES.contains("common", name)).collect()
}

/// Finds the flag or compiler that turned a warning into the error.
pub fn extract_promoted_warnings(context: &RankingContext) -> Observations {
    let root = context.get_root_error();
    let contains_any =
        |markers: &[&str]| root.output_lines().any(|line| markers.iter().any(|marker| line.text.contains(marker)));
    let is_compiler = |candidate: &Candidate| candidate.is_toolchain() && candidate.language == root.language;
    if let Some(warning) = find_matching_warning(context) {
        let is_werror = |change: &&Change| {
            change.kind == Kind::Flag
                && change.bad.as_deref().is_some_and(|value| change.name == "-Werror" || value == "warnings")
        };
        let is_promoted_by_flag = contains_any(&["-Werror", "-D warnings", "#[deny(warnings)]"]);
        let causes = context.list_changed().filter(|(_, candidate)| {
            if is_promoted_by_flag { candidate.changes.iter().any(is_werror) } else { is_compiler(candidate) }
        });
        let value = FeatureValue::from(Feature::PromotedWarning).with_citation(Side::Good, warning);
        return causes.map(|(index, _)| (index, value.clone())).collect();
    }
    let is_fatal_warning = root.category == ErrorCategory::Compile && root.contains_any(&["[-Werror"])
        || root.language == Some(Language::Rust) && contains_any(&["implied by", "#[deny("]);
    let is_caused_by_header = root.contains_any(DEFAULT_WARNINGS) || root.contains_any(&["deprecated"]);
    let is_caused_by_flag = || {
        let mut changes = context.diff.changes.iter().filter(|change| change.kind == Kind::Flag);
        changes.any(|flag| {
            flag.bad.as_deref() == Some("warnings")
                || root.output_lines().any(|line| makes_warning_fatal(flag, &line.text))
        })
    };
    if !is_fatal_warning || is_caused_by_header || is_caused_by_flag() {
        return Observations::new();
    }
    let compilers = context
        .list_changed()
        .filter(|(_, candidate)| is_compiler(candidate) && !candidate.is_patch_release() && !candidate.is_removed());
    compilers.map(|(index, _)| (index, Feature::NewWarningUnderWerror.into())).collect()
}

/// Finds the packages that issue, or are named in, a deprecation warning of the good log.
pub fn extract_deprecations(context: &RankingContext) -> Observations {
    let identifiers = list_quoted_identifiers(context.get_root_error());
    let mut observations = Observations::new();
    for warning in &context.manifests.good.warnings {
        let is_deprecation = ["eprecat", "emoved", "Future"].iter().any(|word| warning.text.contains(word));
        let Some((location, message)) = warning.text.split_once("arning").filter(|_| is_deprecation) else { continue };
        let words = || message.split(|character: char| !character.is_ascii_alphanumeric() && character != '_');
        let Some(identifier) = identifiers.iter().find(|identifier| words().any(|word| word == **identifier)) else {
            continue;
        };
        let value = FeatureValue::from(Feature::DeprecationInGoodLog).with_argument(*identifier);
        let value = value.with_citation(Side::Good, warning);
        let message = strip_paths(message);
        let mut sources: Vec<(usize, f64)> =
            find_mentions(context, &message).iter().map(|mention| (mention.candidate_index, 1.0)).collect();
        // Python attributes a warning to either the deprecated code or its caller.
        if let Owner::Package(path) = Owner::from_path(location) {
            sources
                .extend(context.index.find_owners(&path, NameMatchKind::Alias).into_iter().map(|index| (index, 0.7)));
        }
        sources.retain(|(index, _)| context.candidates[*index].is_changed());
        observations.extend(sources.into_iter().map(|(index, factor)| (index, value.clone().scale(factor))));
    }
    observations
}
