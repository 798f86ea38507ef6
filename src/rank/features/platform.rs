//! The operating system, the container image or the clock changed, and the error depends on it.

use super::{Feature, FeatureValue, Observations, RankingContext};
use crate::failure::error_analysis::{MissingKind, ParsedError};
use crate::knowledge::language::Language;
use crate::model::{Change, Ecosystem, ErrorCategory, Kind};
use crate::rank::candidate::{Candidate, is_new_os_release};
use crate::text::pattern::pattern;

/// Returns the feature for a changed operating system release or container image.
pub fn classify_platform(candidate: &Candidate) -> Option<Feature> {
    let classify = |change: &Change| match change.values().transpose()? {
        _ if is_new_os_release(change) => Some(Feature::OsRelease),
        _ if change.ecosystem != Some(Ecosystem::Image) => None,
        references => {
            let tags = references.map(|reference| reference.split('@').next());
            let is_same_tag = tags.good == tags.bad && change.good_name.is_none();
            Some(if is_same_tag { Feature::ImageDigest } else { Feature::ImageTag })
        }
    };
    let changes = candidate.changes.iter().filter(|_| candidate.is_changed() && !candidate.is_in_class("ci-host"));
    changes.filter_map(|change| classify(change)).min()
}

pub fn extract_platform_errors(context: &RankingContext) -> Observations {
    let root = context.get_root_error();
    let observe = |(index, candidate): (usize, &Candidate)| {
        let change = candidate.get_primary_change()?;
        let value = match classify_platform(candidate).is_some() {
            true if is_platform_error(root) => Feature::PlatformError.into(),
            true if root.language.is_some() && get_image_language(&change.name) == root.language => {
                Feature::ImageProvidesToolchain.into()
            }
            false if change.kind == Kind::System && change.name == "date" => observe_clock_shift(change, root)?,
            _ => return None,
        };
        Some((index, value))
    };
    context.candidates.iter().enumerate().filter_map(observe).collect()
}

fn is_platform_error(error: &ParsedError) -> bool {
    use MissingKind::*;
    matches!(error.category, ErrorCategory::Resolver | ErrorCategory::Loader)
        || error.reports_missing(&[Package, IncompatiblePackage, Library, Command, Header])
        || error.contains_any(&["not permitted", "shared librar", "externally-managed", "Release file", "GLIBC_"])
        || error.contains_any(&["Failed to fetch"]) && error.contains_any(&[" 404 "])
}

fn get_image_language(image: &str) -> Option<Language> {
    match image.rsplit('/').next()? {
        "golang" => Some(Language::Go),
        "rust" => Some(Language::Rust),
        "openjdk" | "eclipse-temurin" | "maven" | "gradle" => Some(Language::Java),
        name => Language::from_toolchain(name),
    }
}

fn observe_clock_shift(date: &Change, error: &ParsedError) -> Option<FeatureValue> {
    let parse_year = |value: &str| pattern!(r"\b(20[0-9]{2})\b").captures(value).map(|year| year.get(1).to_owned());
    let years = date.values().transpose()?.map(parse_year).transpose()?;
    let lines = error.output_lines().filter(|_| years.good != years.bad);
    let line = lines.filter(|line| pattern!(r"(?i)(\b|_)(tls|ssl|x509|cert|certificate)(\b|_)").is_match(&line.text));
    Some(FeatureValue::from(Feature::ClockShift).with_error_line(error, line.min_by_key(|line| line.role)?))
}
