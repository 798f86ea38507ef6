//! The drift model, for a bad log without an error: how likely each change is to alter the build's output.

use super::candidate::{Candidate, create_candidates, is_lost_probe};
use super::change_order::{ChangeOrder, move_variables_to_first};
use super::features::shows_package_versions;
use super::model::MAX_SUSPECTS;
use super::suspect::{Confidence, Evidence, convert_to_points, create_suspect};
use super::{Ranking, Verdict, is_bad_log_incomplete};
use crate::diff::Diff;
use crate::knowledge::symptoms::matches_name;
use crate::model::{Change, Kind, Manifest, Pair, Side, Status, VersionDelta};
use crate::scoring::{Weights, compute_softmax};
use std::sync::LazyLock;

static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| Weights::parse(include_str!("weights/drift.txt")));

/// The weights are not fitted, so no probability gives high confidence.
const MIN_MEDIUM_PROBABILITY: f64 = 0.5;

/// The identifier of a feature in `weights/drift.txt`, and its message.
type DriftFeature = (&'static str, &'static str);

const PROBE_LOST: DriftFeature =
    ("probe_lost", "The check for {} no longer succeeds, so the build omitted what depends on it.");
const ARCHITECTURE: DriftFeature = ("architecture", "The output is for a different architecture.");
const TOOLCHAIN_VERSION: DriftFeature =
    ("toolchain_version", "A different toolchain version generates different code.");
const CODEGEN_FLAG: DriftFeature = ("codegen_flag", "`{}` changes the code that the compiler generates.");
const LINKER_FLAG: DriftFeature = ("linker_flag", "`{}` changes how the code is linked or assembled.");
const OTHER_FLAG: DriftFeature = ("other_flag", "`{}` changes what is compiled or linked.");
const SOURCE_DATE_EPOCH: DriftFeature = ("source_date_epoch", "Tools write `{}` into their output as the build time.");
const PREFIX_MAP: DriftFeature = ("prefix_map", "`{}` determines which paths are written into the output.");
const PROBE_CHANGED: DriftFeature =
    ("probe_changed", "A configure check has a different result, so different code is built.");
const TOOLCHAIN_PATCH: DriftFeature =
    ("toolchain_patch", "A different patch release of the toolchain can generate different code.");
const TIMEZONE: DriftFeature = ("timezone", "Dates in the output are often in local time.");
const DIRECT_DEPENDENCY: DriftFeature = ("direct_dependency", "The project depends on `{}` directly.");
const LOCALE: DriftFeature = ("locale", "Sort order and generated text depend on the locale.");
const USER: DriftFeature = ("user", "Archives and build stamps often record the user.");
const UMASK: DriftFeature = ("umask", "Archives record file modes.");
const TOOL: DriftFeature = ("tool", "`{}` is a build tool.");
const TOOLCHAIN_REBUILD: DriftFeature =
    ("toolchain_rebuild", "The toolchain release is the same, rebuilt or repackaged.");
const MAJOR_UPGRADE: DriftFeature =
    ("major_upgrade", "`{}` is installed in the build environment, and its major version changed.");
const MACHINE: DriftFeature = ("machine", "Scripts and build stamps can record `{}` or depend on it.");
const PACKAGE: DriftFeature = ("package", "`{}` is installed in the build environment.");
const REBUILD: DriftFeature = ("rebuild", "The upstream release is the same, rebuilt or repackaged.");
const OTHER_SETTING: DriftFeature = ("other_setting", "The build may read `{}`.");
const DIAGNOSTIC_FLAG: DriftFeature =
    ("diagnostic_flag", "`{}` changes only the compiler's diagnostics or how it runs.");

/// Name patterns for `matches_name`. The first row that matches applies.
const SETTINGS: &[(&str, DriftFeature)] = &[
    ("-Wl,* -Wp,* -Wa,*", LINKER_FLAG),
    ("-W* -pipe -j -v -fdiagnostics-* -fcolor-* -fmessage-length -pedantic*", DIAGNOSTIC_FLAG),
    ("-ffile-prefix-map -fdebug-prefix-map -fmacro-prefix-map", PREFIX_MAP),
    ("-O* -march -mcpu -mtune -std -f* -m* -g*", CODEGEN_FLAG),
    ("arch", ARCHITECTURE),
    ("SOURCE_DATE_EPOCH", SOURCE_DATE_EPOCH),
    ("TZ timezone", TIMEZONE),
    ("locale LANG LANGUAGE LC_*", LOCALE),
    ("user", USER),
    ("umask", UMASK),
    ("shell jobs kernel os PATH HOME", MACHINE),
];

pub(super) fn rank_drift(manifests: Pair<&Manifest>, diff: &Diff) -> Ranking {
    let mut ranked = create_candidates(diff, &[], &[]);
    ranked.retain(Candidate::is_changed);
    let compute_points =
        |candidate: &Candidate| create_evidence(candidate, manifests).map_or(0, |reason| reason.points);
    ranked.sort_by_cached_key(|candidate| -compute_points(candidate));
    move_variables_to_first(&mut ranked);
    // Only the listed suspects compete, so that thousands of routine upgrades do not outweigh one compiler flag.
    let reasons: Vec<Evidence> =
        ranked.iter().take(MAX_SUSPECTS).map_while(|candidate| create_evidence(candidate, manifests)).collect();
    let identifiers = reasons.iter().map(|reason| reason.feature.as_str()).chain(["no_effect"]);
    let probabilities = compute_softmax(&identifiers.map(|feature| WEIGHTS.get_weight(feature)).collect::<Vec<_>>());

    let is_unexplained = manifests.bad.status == Status::Failure || is_bad_log_incomplete(manifests);
    let create = |((candidate, reason), probability)| {
        let is_likely = probability >= MIN_MEDIUM_PROBABILITY && !is_unexplained;
        let confidence = if is_likely { Confidence::Medium } else { Confidence::Low };
        create_suspect(candidate, vec![reason], probability, confidence, manifests)
    };
    Ranking {
        verdict: match diff.changes.is_empty() {
            _ if is_unexplained => Verdict::Unclear,
            true => Verdict::Same,
            false => Verdict::Drift,
        },
        summary: format_summary(manifests, diff),
        suspects: ranked.iter().zip(reasons).zip(probabilities).filter_map(create).collect(),
        next_steps: Vec::new(),
        change_order: ChangeOrder::from_candidates(&ranked, &diff.changes),
    }
}

/// Returns the feature with the highest weight among the changes of `candidate`.
fn create_evidence(candidate: &Candidate, manifests: Pair<&Manifest>) -> Option<Evidence> {
    let changes = candidate.changes.iter().filter(|_| !candidate.is_low_risk());
    let features = changes.map(|change| (classify_change(change, candidate, manifests), change));
    let weighted =
        features.map(|(feature, change)| (convert_to_points(WEIGHTS.get_weight(feature.0)), feature, change));
    let (points, (identifier, message), change) = weighted.min_by_key(|(points, ..)| -points)?;
    Some(Evidence::new(identifier, points, message.replace("{}", &change.name)))
}

fn classify_change(change: &Change, candidate: &Candidate, manifests: Pair<&Manifest>) -> DriftFeature {
    let is_direct =
        || change.has_dependents && change.find_fact(Side::Bad, manifests).is_some_and(|fact| fact.details().direct);
    let generates_code = candidate.is_toolchain() || matches!(candidate.group.as_str(), "binutils" | "lld");
    let is_rebuild = change.step == Some(VersionDelta::Rebuild);
    let find_setting = || SETTINGS.iter().find(|(names, _)| names.split(' ').any(|name| matches_name(name, change)));
    match change.kind {
        Kind::Probe if is_lost_probe(change) => PROBE_LOST,
        Kind::Probe => PROBE_CHANGED,
        Kind::Tool | Kind::Package if is_rebuild && generates_code => TOOLCHAIN_REBUILD,
        Kind::Tool | Kind::Package if is_rebuild => REBUILD,
        Kind::Tool | Kind::Package if generates_code && candidate.is_patch_release() => TOOLCHAIN_PATCH,
        Kind::Tool | Kind::Package if generates_code => TOOLCHAIN_VERSION,
        Kind::Tool => TOOL,
        Kind::Package if is_direct() => DIRECT_DEPENDENCY,
        Kind::Package if change.step.is_some_and(VersionDelta::is_major) => MAJOR_UPGRADE,
        Kind::Package => PACKAGE,
        _ if let Some((_, feature)) = find_setting() => *feature,
        Kind::Flag => OTHER_FLAG,
        _ => OTHER_SETTING,
    }
}

fn format_summary(manifests: Pair<&Manifest>, diff: &Diff) -> String {
    let status = match manifests.bad.status {
        Status::Failure => Some("The bad build failed, but its log shows no error message."),
        _ if is_bad_log_incomplete(manifests) => {
            Some("The bad log shows neither an error nor the end of the build. It may be truncated.")
        }
        Status::Success if manifests.good.status != Status::Failure && !diff.changes.is_empty() => {
            Some("Nothing failed.")
        }
        _ => None,
    };
    let changes = match diff.changes.is_empty() {
        false => "The changes are ranked by how likely they are to alter the output.",
        true if diff.omitted_count > 0 => "The filters exclude every change.",
        true if shows_package_versions(manifests, None) => "No change in the environment, as far as the logs show it.",
        true => "The logs show no package versions, and nothing else that they show about the environment differs.",
    };
    let source = diff.source.first().filter(|_| diff.changes.is_empty());
    let source = source.map(|change| format!("The source changed ({change})."));
    status.into_iter().chain([changes]).chain(source.as_deref()).collect::<Vec<_>>().join(" ")
}
