//! The error names a changed flag or variable, or comes from a toolchain that reads it.

use super::warning::{DEFAULT_WARNINGS, is_warning_absent_from_good_log};
use super::{CONTEXT_FACTOR, Feature, FeatureValue, Observations, RankingContext};
use crate::failure::error_analysis::{ErrorLine, LineRole, MissingItem, MissingKind, ParsedError};
use crate::knowledge::language::Language;
use crate::knowledge::names::normalize_name;
use crate::knowledge::tables::CLASSES;
use crate::model::{Change, ErrorCategory, Kind};
use crate::text::flags::format_flag;

/// The prefixes of each toolchain's variables.
const VARIABLE_PREFIXES: &[(Language, &[&str])] = &[
    (Language::Rust, &["CARGO_", "RUST"]),
    (Language::Go, &["GO", "CGO_"]),
    (Language::Java, &["JAVA_", "_JAVA_", "JDK_", "MAVEN_", "GRADLE_"]),
    (Language::Python, &["PYTHON", "PYTEST_", "SETUPTOOLS_", "DJANGO_"]),
    (Language::JavaScript, &["NODE_", "BABEL_", "TS_NODE_"]),
    (Language::Perl, &["PERL"]),
    (Language::Ruby, &["RUBY", "BUNDLE_"]),
];
/// Substrings of variables and options that only affect memory, speed, logging or caching.
const TUNING_MARKERS: &str =
    "-Xm -XX: --max-old GC PROCS PROXY SUMDB CACHE _HOME _DIR INCREMENTAL CODEGEN_UNITS _TERM_ _LOG _NET_";
/// Shorter words and list entries match unrelated text.
const MIN_DISTINCTIVE_LENGTH: usize = 6;
const MAX_LIST_ENTRIES: usize = 100;
/// The factor for an observation that is true but rarely decisive.
const WEAK_FACTOR: f64 = 0.4;

pub fn extract_mentions(context: &RankingContext) -> Observations {
    let root = context.get_root_error();
    let mut observations = Observations::new();
    for (index, candidate) in context.candidates.iter().enumerate() {
        for change in candidate.changes.iter().filter(|change| matches!(change.kind, Kind::Flag | Kind::Env)) {
            observations.extend(root.output_lines().filter_map(|line| {
                let value = match change.kind {
                    Kind::Flag => match_flag(context, change, line),
                    _ => match_variable(change, line),
                };
                // Directories that differ between any two runs, and flags that one log omits, appear in many errors.
                let value = value.filter(|value| candidate.is_changed() || value.feature == Feature::SettingInMessage);
                let factor = if line.role == LineRole::Message { 1.0 } else { CONTEXT_FACTOR };
                Some((index, value?.with_error_line(root, line).scale(factor)))
            }));
        }
    }
    observations
}

/// Whether `text` contains `word` other than as part of a longer name.
fn contains_word(text: &str, word: &str) -> bool {
    let is_name_part = |character: char| character.is_ascii_alphanumeric() || matches!(character, '_' | '-');
    let is_delimited =
        |start: usize| !text[..start].ends_with(is_name_part) && !text[start + word.len()..].starts_with(is_name_part);
    text.match_indices(word).any(|(start, _)| is_delimited(start))
}

/// Returns `unused-variable` for a line that ends with `[-Werror=unused-variable]`.
fn parse_fatal_warning(line: &str) -> Option<&str> {
    let (_, option) = line.rsplit_once("[-Werror")?;
    Some(option.trim_start_matches(['=', ',']).trim_start_matches("-W").trim_end_matches([']', '=']))
}

/// Whether `line` is a fatal warning that the change of `flag` enabled or made fatal.
pub fn makes_warning_fatal(flag: &Change, line: &str) -> bool {
    let Some(warning) = parse_fatal_warning(line) else { return false };
    // `-Wconversion` includes `-Wsign-conversion`, and `-Wunused` includes `-Wunused-variable`.
    let includes_warning = |group: &str| group == warning || warning.split('-').any(|word| word == group);
    let applies =
        |value: &Option<String>| value.as_deref().is_some_and(|value| value.is_empty() || includes_warning(value));
    match flag.name.as_str() {
        "-Werror" => applies(&flag.bad),
        "-Wno-error" => flag.bad.is_none() && applies(&flag.good),
        name if flag.bad.is_none() => name.strip_prefix("-Wno-").is_some_and(includes_warning),
        name => name.strip_prefix("-W").is_some_and(includes_warning),
    }
}

fn match_flag(context: &RankingContext, change: &Change, line: &ErrorLine) -> Option<FeatureValue> {
    if let Some(warning) = parse_fatal_warning(&line.text) {
        return makes_warning_fatal(change, &line.text).then(|| {
            let is_new_warning = DEFAULT_WARNINGS.contains(&warning) && is_warning_absent_from_good_log(context);
            FeatureValue::from(Feature::FlagMakesWarningFatal).scale(if is_new_warning { WEAK_FACTOR } else { 1.0 })
        });
    }
    let value = change.bad.as_deref().or(change.good.as_deref())?;
    let is_library_symbol = |item: &MissingItem| {
        item.kind == MissingKind::Symbol && normalize_name(&item.name).split('-').next() == Some(value)
    };
    let is_removed_library = change.name == "-l" && change.bad.is_none() && !change.unseen;
    if is_removed_library && context.get_root_error().missing.iter().any(is_library_symbol) {
        return Some(Feature::LibraryNotLinked.into());
    }
    let flag = format_flag(&change.name, value);
    let is_named = contains_word(&line.text, &flag) || contains_word(&line.text, flag.trim_start_matches("-Wl,"));
    let is_suggestion = line.text.contains("recompile with") && change.bad.is_some();
    if change.bad.is_some() && quotes_lint_option(&line.text, &flag) {
        return Some(Feature::FlagMakesWarningFatal.into());
    }
    if flag.len() > 3 && is_named && !is_suggestion {
        let is_other_warning = line.role != LineRole::Message && line.text.contains("warning: ");
        return Some(match line.is_command_line() || is_other_warning {
            true => FeatureValue::from(Feature::SettingInContext).with_argument(flag).scale(WEAK_FACTOR),
            false => observe_name(flag, line),
        });
    }
    let macro_name = change.name.strip_prefix("-D").filter(|name| name.len() > 3 && contains_word(&line.text, name))?;
    Some(FeatureValue::from(Feature::SettingInContext).with_argument(macro_name))
}

/// Whether `line` is a note in which rustc quotes `flag`. It writes `-Funsafe_code` as `-F unsafe-code`.
fn quotes_lint_option(line: &str, flag: &str) -> bool {
    let is_quoted =
        |(level, lint): (&str, &str)| line.contains(&format!("`{level} {}`", lint.trim().replace('_', "-")));
    line.contains("= note: ") && flag.split_at_checked(2).is_some_and(is_quoted)
}

fn observe_name(name: impl Into<String>, line: &ErrorLine) -> FeatureValue {
    let feature = if line.role == LineRole::Context { Feature::SettingInContext } else { Feature::SettingInMessage };
    FeatureValue::from(feature).with_argument(name)
}

fn match_variable(change: &Change, line: &ErrorLine) -> Option<FeatureValue> {
    let is_distinctive_name = change.name.len() > 2 && change.name.contains(char::is_uppercase);
    if is_distinctive_name && line.role != LineRole::Context && contains_word(&line.text, &change.name) {
        let is_boilerplate = line.text.contains("Consider adjusting")
            || line.text.starts_with("Picked up ")
            || CLASSES.contains("low-risk-variables", &change.name);
        // The line that sets the variable is not part of the error.
        let is_assignment = line.role != LineRole::Message && change.at.bad.as_ref() == Some(&line.quote.location);
        return (!is_boilerplate && !is_assignment).then(|| observe_name(&change.name, line));
    }
    if change.is_flags_variable() || line.role == LineRole::Context {
        return None;
    }
    // These variables name a program, which is too short to be distinctive in any other variable.
    if let ("CC" | "CXX" | "FC" | "AR" | "LD", Some(program)) = (change.name.as_str(), &change.bad) {
        let is_named = line.role == LineRole::Message && contains_word(&line.text, program);
        return is_named.then(|| FeatureValue::from(Feature::ValueInMessage).with_argument(program));
    }
    let entries = change.values().map(|value| value.unwrap_or_default().split([':', ' ', ';']));
    let is_distinctive = |entry: &&str| {
        entry.len() >= MIN_DISTINCTIVE_LENGTH
            && entry.contains(char::is_alphabetic)
            && entry.contains(['/', '-', '_'])
            && !matches!(*entry, "/usr/bin" | "/usr/lib")
    };
    let mut distinctive = entries.bad.take(MAX_LIST_ENTRIES).filter(is_distinctive);
    let added =
        distinctive.find(|entry| contains_word(&line.text, entry) && !entries.good.clone().any(|old| old == *entry))?;
    Some(FeatureValue::from(Feature::ValueInMessage).with_argument(added))
}

/// Finds variables that can affect the failed code, whether or not the error names them.
pub fn extract_toolchain_variables(context: &RankingContext) -> Observations {
    let mut observations = Observations::new();
    for (index, candidate) in
        context.list_changed().filter(|(_, setting)| setting.is_setting() && !setting.is_low_risk())
    {
        let variables = candidate.changes.iter().filter(|change| change.kind == Kind::Env);
        let values = variables.filter_map(|variable| classify_variable(variable, context.get_root_error()));
        observations.extend(values.map(|value| (index, value)));
    }
    observations
}

fn classify_variable(variable: &Change, root: &ParsedError) -> Option<FeatureValue> {
    if CLASSES.contains("high-risk-variables", &variable.name) {
        return Some(Feature::HighRiskVariable.into());
    }
    let (_, prefixes) = VARIABLE_PREFIXES.iter().find(|(language, _)| Some(*language) == root.language)?;
    let suffix =
        prefixes.iter().find_map(|prefix| variable.name.strip_prefix(prefix)).filter(|_| !is_tuning(variable))?;
    let is_distinctive = |word: &&str| word.len() >= MIN_DISTINCTIVE_LENGTH && !CLASSES.contains("common", word);
    for word in normalize_name(suffix).split('-').filter(is_distinctive) {
        if let Some(line) =
            root.message_lines().find(|line| normalize_name(&line.text).split('-').any(|part| part == word))
        {
            return Some(
                FeatureValue::from(Feature::VariableWordInMessage).with_argument(word).with_error_line(root, line),
            );
        }
    }
    let has_options = ["OPT", "OPTS", "OPTIONS", "FLAGS"].iter().any(|suffix| variable.name.ends_with(suffix));
    let is_runtime_error =
        matches!(root.category, ErrorCategory::Test | ErrorCategory::Exception | ErrorCategory::Crash);
    Some(FeatureValue::from(Feature::ToolchainVariable).scale(if has_options && is_runtime_error {
        1.0
    } else {
        WEAK_FACTOR
    }))
}

fn is_tuning(variable: &Change) -> bool {
    let has_marker = |text: &str| TUNING_MARKERS.split(' ').any(|marker| text.contains(marker));
    let options = variable
        .values()
        .map(|value| value.unwrap_or_default().split_whitespace().filter(|option| !has_marker(option)));
    has_marker(&variable.name) || options.good.eq(options.bad)
}
