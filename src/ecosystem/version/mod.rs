//! Orders versions by the rules of their ecosystem. The order only labels a change: any two unequal strings differ.

mod apk;
mod conda;
mod maven;

use crate::model::{Ecosystem, Pair, VersionDelta};
use crate::text::pattern::pattern;
use apk::ApkVersion;
use std::cmp::Ordering;

/// Classifies the change from `versions.good` to `versions.bad`.
pub fn classify_delta(versions: Pair<&str>, ecosystem: Option<Ecosystem>) -> VersionDelta {
    let releases = versions.map(|version| get_upstream_version(version, ecosystem));
    let is_same_release = releases.good == releases.bad;
    if is_same_release && !(ecosystem == Some(Ecosystem::Deb) && is_stable_update(versions)) {
        return VersionDelta::Rebuild;
    }
    let first_numbers = releases.map(|release| parse_version_numbers(release).next()).transpose();
    let Some(first_numbers) = first_numbers.filter(|_| !is_digest(versions.bad)) else {
        return VersionDelta::Replaced;
    };
    let major = releases.map(|release| parse_version_numbers(release).enumerate().find(|(_, number)| *number > 0));
    let is_major = major.good != major.bad && !first_numbers.into_array().into_iter().any(is_year_or_date);
    match (compare_versions(versions, ecosystem).is_gt(), is_major) {
        (false, true) => VersionDelta::MajorUpgrade,
        (false, false) => VersionDelta::Upgrade,
        (true, true) => VersionDelta::MajorDowngrade,
        (true, false) => VersionDelta::Downgrade,
    }
}

/// Whether `version` has an image digest or is a full commit hash.
fn is_digest(version: &str) -> bool {
    version.contains("sha256:") || version.len() >= 40 && version.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether `number` starts with a year, as in `2024`, `202401`, `20240115` or `20240115093000`.
fn is_year_or_date(number: u64) -> bool {
    [0, 2, 4, 6, 8, 10].into_iter().any(|digit_count| (1990..2100).contains(&(number / 10u64.pow(digit_count))))
}

/// Whether two Debian versions differ in the suffix of a stable or security update: `+deb12u2` or `ubuntu0.1`.
fn is_stable_update(versions: Pair<&str>) -> bool {
    let suffixes = versions
        .map(|version| pattern!(r"deb\d+u\d+|ubuntu\d+(?:\.\d+)+").captures(version).map(|found| found[0].to_owned()));
    suffixes.good != suffixes.bad
}

/// Splits `text` at each boundary between a digit and another character.
fn split_runs(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.filter_map(|run| str::from_utf8(run).ok())
}

/// Compares two sequences element by element, after extending the shorter one with `padding`.
fn compare_padded<T>(first: &[T], second: &[T], padding: &T, compare: impl Fn(&T, &T) -> Ordering) -> Ordering {
    let compare_at = |index| compare(first.get(index).unwrap_or(padding), second.get(index).unwrap_or(padding));
    (0..first.len().max(second.len())).map(compare_at).find(|ordering| ordering.is_ne()).unwrap_or(Ordering::Equal)
}

/// Compares the good version with the bad one.
pub fn compare_versions(Pair { good, bad }: Pair<&str>, ecosystem: Option<Ecosystem>) -> Ordering {
    fn compare_parsed<V: std::str::FromStr + Ord>(good: &str, bad: &str) -> Option<Ordering> {
        Some(good.parse::<V>().ok()?.cmp(&bad.parse().ok()?))
    }
    let ordering = match ecosystem {
        Some(Ecosystem::Deb) => Some(parse_debian_version(good).cmp(&parse_debian_version(bad))),
        Some(Ecosystem::Rpm) => Some(rpm_version::rpm_evr_compare(good, bad)),
        Some(Ecosystem::Pacman) => {
            Some(rpm_version::rpm_evr_compare(&convert_pacman_to_rpm(good), &convert_pacman_to_rpm(bad)))
        }
        Some(Ecosystem::Maven) => Some(maven::compare_versions(good, bad)),
        Some(Ecosystem::Conda) => Some(conda::compare_versions(good, bad)),
        Some(Ecosystem::Apk) => ApkVersion::parse(good).zip(ApkVersion::parse(bad)).map(|(good, bad)| good.cmp(&bad)),
        Some(Ecosystem::Pypi) => compare_parsed::<pep440_rs::Version>(good, bad),
        Some(Ecosystem::Cargo | Ecosystem::Npm | Ecosystem::Go | Ecosystem::Dart) => {
            compare_parsed::<semver::Version>(good.trim_start_matches('v'), bad.trim_start_matches('v'))
        }
        _ => None,
    };
    ordering.unwrap_or_else(|| libversion::version_compare2(good, bad))
}

/// Avoids `debversion`'s parser, which compiles a regex that costs more than all comparisons of a run.
fn parse_debian_version(version: &str) -> debversion::Version {
    let epoch = version.split_once(':').and_then(|(epoch, rest)| Some((epoch.parse().ok()?, rest)));
    let rest = epoch.map_or(version, |(_, rest)| rest);
    let (release, revision) =
        rest.rsplit_once('-').map_or((rest, None), |(release, revision)| (release, Some(revision)));
    debversion::Version {
        epoch: epoch.map(|(epoch, _)| epoch),
        upstream_version: release.into(),
        debian_revision: revision.map(String::from),
    }
}

/// pacman's order is rpm's, except that letters directly after a number denote a pre-release.
fn convert_pacman_to_rpm(version: &str) -> String {
    pattern!(r"(\d)([A-Za-z])").replace_all(version, "${1}~${2}")
}

/// Returns `version` without its epoch, packaging revision or toolchain suffix.
pub fn get_upstream_version(version: &str, ecosystem: Option<Ecosystem>) -> &str {
    use Ecosystem::*;
    match ecosystem {
        Some(Deb | Rpm | Pacman | Apk | Yocto) => {
            let version = version.split_once(':').map_or(version, |(_, rest)| rest);
            let version = version.rsplit_once('-').map_or(version, |(release, _)| release);
            let version = version.rsplit_once("really").map_or(version, |(_, release)| release);
            version
                .rsplit_once("+b")
                .filter(|(_, count)| count.parse::<u32>().is_ok())
                .map_or(version, |(release, _)| release)
        }
        Some(Conda) => version.split_once('!').map_or(version, |(_, release)| release),
        Some(Portage) => version.split("-r").next().unwrap_or(version),
        Some(Module) => version.split('-').next().unwrap_or(version),
        Some(Freebsd | Homebrew) => version.split(['_', ',']).next().unwrap_or(version),
        _ => version,
    }
}

/// Iterates over the leading numeric components of `version`.
pub fn parse_version_numbers(version: &str) -> impl Iterator<Item = u64> {
    let version = version.trim_start_matches('v');
    let end = version.find(|character: char| !character.is_ascii_digit() && character != '.').unwrap_or(version.len());
    version[..end].split('.').map_while(|number| number.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_ecosystem_orders_by_its_own_rules() {
        for (ecosystem, good, bad, expected) in [
            (Ecosystem::Deb, "1.6.3-1+b3", "2.2.1-2", VersionDelta::MajorUpgrade),
            (Ecosystem::Deb, "1.6.3-1", "1.6.3-1+b1", VersionDelta::Rebuild),
            (Ecosystem::Deb, "1.2-1", "1.2~rc1-1", VersionDelta::Downgrade),
            (Ecosystem::Deb, "1.9-1", "1:1.2-1", VersionDelta::Upgrade),
            (Ecosystem::Pacman, "1.2rc1-1", "1.2-1", VersionDelta::Upgrade),
            (Ecosystem::Rpm, "1.2-1.fc41", "1.10-1.fc41", VersionDelta::Upgrade),
            (Ecosystem::Pypi, "2.0.0rc1", "2.0.0", VersionDelta::Upgrade),
            (Ecosystem::Cargo, "0.10.2", "0.9.7", VersionDelta::MajorDowngrade),
            (Ecosystem::Freebsd, "3.0.13_1,1", "3.0.13_2,1", VersionDelta::Rebuild),
            (Ecosystem::Image, "12@sha256:aa", "12@sha256:bb", VersionDelta::Replaced),
        ] {
            assert_eq!(classify_delta(Pair::new(good, bad), Some(ecosystem)), expected, "{good} -> {bad}");
        }
    }

    #[test]
    fn date_versions_are_never_major() {
        assert_eq!(classify_delta(Pair::new("2023.7.22", "2024.2.2"), Some(Ecosystem::Pypi)), VersionDelta::Upgrade);
        assert_eq!(classify_delta(Pair::new("2025b-1", "2024a-1"), Some(Ecosystem::Deb)), VersionDelta::Downgrade);
        assert_eq!(classify_delta(Pair::new("20240107.1.0", "20240114.1.0"), None), VersionDelta::Upgrade);
    }

    #[test]
    fn stable_updates_are_upgrades() {
        let classify = |good, bad| classify_delta(Pair::new(good, bad), Some(Ecosystem::Deb));
        assert_eq!(classify("2.36-9+deb12u2", "2.36-9+deb12u6"), VersionDelta::Upgrade);
        assert_eq!(classify("3.0.2-0ubuntu1.10", "3.0.2-0ubuntu1.15"), VersionDelta::Upgrade);
        assert_eq!(classify("2.36-9+deb12u2", "2.36-9+deb12u2+b1"), VersionDelta::Rebuild);
    }

    #[track_caller]
    fn assert_ascending(ecosystem: Ecosystem, versions: &str) {
        let versions: Vec<&str> = versions.split_whitespace().collect();
        for [older, newer] in versions.array_windows() {
            assert!(compare_versions(Pair::new(older, newer), Some(ecosystem)).is_lt(), "{older} < {newer}");
            assert!(compare_versions(Pair::new(newer, older), Some(ecosystem)).is_gt(), "{newer} > {older}");
        }
    }

    #[test]
    fn maven_versions_are_ordered() {
        assert_ascending(
            Ecosystem::Maven,
            "2.0-alpha-2 2.0-b3 2.0-M1 2.0.0.RC1 2.0-CR2 2.0-SNAPSHOT 2.0.Final 2.0-sp1 2.0-jre 2.0-3 2.0.1 2.10",
        );
    }

    #[test]
    fn conda_versions_are_ordered() {
        assert_ascending(
            Ecosystem::Conda,
            "2.3dev1 2.3a1 2.3.0rc1 2.3 2.3+4 2.3.post1 2.3.1 2.3post1 2024a 2024b 1!0.5",
        );
        assert_ascending(Ecosystem::Conda, "1.0.2dev1 1.0.2_ 1.0.2a 1.0.2K 1.0.2+a 1.0.2 1.0.2_1");
    }

    #[test]
    fn apk_versions_are_ordered() {
        assert_ascending(
            Ecosystem::Apk,
            "9.7_alpha2-r0 9.7_rc1-r0 9.7-r0 9.7-r10 9.7_git20240101-r0 9.7_p1-r0 9.7a-r0 9.7.1-r0",
        );
        assert_ascending(Ecosystem::Apk, "3.0 3.0025 3.004 3.09 3.1 3.9 3.10 04.1 5");
        assert_ascending(Ecosystem::Apk, "3.1_rc1_pre2 3.1_rc1 3.1-r4 3.1~9f-r3 3.1~a0-r1 3.1~a0-r2 3.1_p");
    }

    /// Compares generated versions with the real tools. `.ci/run` installs all three.
    #[test]
    fn order_agrees_with_dpkg_rpm_and_vercmp() {
        let versions: Vec<String> = ["", "1:"]
            .iter()
            .flat_map(|epoch| {
                ["1.0", "1.0.1", "1.10", "1.9", "1.0a", "1.0rc2", "1.0+git3", "01.0.2"]
                    .map(|release| format!("{epoch}{release}"))
            })
            .flat_map(|release| ["1", "10", "2.1"].map(|revision| format!("{release}-{revision}")))
            .collect();
        let tools = [
            (
                Ecosystem::Deb,
                "dpkg",
                r#"if dpkg --compare-versions $1 lt $2; then echo -1; elif dpkg --compare-versions $1 gt $2; then echo 1; else echo 0; fi"#,
            ),
            (
                Ecosystem::Rpm,
                "rpm",
                r#"rpm --eval "%{lua: local a, b = rpm.ver('$1'), rpm.ver('$2'); print(a < b and -1 or b < a and 1 or 0)}""#,
            ),
            (Ecosystem::Pacman, "vercmp", "vercmp $1 $2"),
        ];
        for (ecosystem, tool, script) in tools {
            if std::process::Command::new(tool).arg("--version").output().is_err() {
                assert!(std::env::var_os("CI").is_none(), "{tool} is not installed");
                continue;
            }
            for (index, good) in versions.iter().enumerate() {
                for bad in [3, 7, 13].map(|stride| &versions[(index + stride) % versions.len()]) {
                    let output =
                        std::process::Command::new("sh").args(["-c", script, "sh", good, bad]).output().unwrap().stdout;
                    let expected = String::from_utf8(output).unwrap().trim().parse::<i32>().unwrap().cmp(&0);
                    assert_eq!(
                        compare_versions(Pair::new(good, bad), Some(ecosystem)),
                        expected,
                        "{tool}: {good} against {bad}"
                    );
                }
            }
        }
    }
}
