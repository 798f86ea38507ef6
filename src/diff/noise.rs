//! Distinguishes values that differ between any two runs from real changes.

use crate::model::{Change, Kind, Manifest, Pair};

const PER_RUN_SYSTEM_FACTS: &[&str] = &["date", "hostname", "build_path", "cpu"];
/// Variables that describe the session, the terminal or the working directory.
const PER_RUN_VARIABLES: &str = "HOSTNAME HOST COMPUTERNAME PWD OLDPWD SHLVL WORKSPACE NODE_NAME NODE_LABELS TMPDIR \
    TMP TEMP BUILD_TAG BUILD_URL MASTERMNT MASTERNAME JOURNAL_STREAM SUDO_COMMAND WINDOWID DISPLAY STY TMUX TMUX_PANE \
    COLUMNS LINES XDG_RUNTIME_DIR DBUS_SESSION_BUS_ADDRESS";
/// The prefixes of the variables that CI systems, schedulers and logins set for each run or commit.
const PER_RUN_PREFIXES: &str = "CI_ GITHUB_ GITLAB_ RUNNER_ ACTIONS_ TRAVIS_ CIRCLE_ BUILDKITE_ JENKINS_ HUDSON_ \
    JOB_NAME JOB_BASE_NAME JOB_URL JOB_DISPLAY_ RUN_DISPLAY_ RUN_ARTIFACTS_ RUN_CHANGES_ RUN_TESTS_DISPLAY_ CHANGE_ \
    GIT_COMMIT GIT_BRANCH GIT_PREVIOUS GIT_AUTHOR BUILD_SOURCE AGENT_ SLURM PBS_ LSB_ SSH_ SCHROOT_ XDG_SESSION \
    SYSTEMD_ _ModuleTable __LMOD_ ENVDIFF_";
/// Last words of names that select the environment, even after one of `PER_RUN_PREFIXES`.
const SETTING_WORDS: &[&str] = &["VERSION", "IMAGE", "OS", "ARCH", "DIST", "COMPILER"];
/// Words of names whose version is that of the CI system itself.
const CI_SYSTEM_WORDS: &[&str] = &["SERVER", "AGENT", "JENKINS", "SLURM", "CI_RUNNER"];
/// Suffixes of names whose value is an identifier or a time.
const IDENTIFIER_SUFFIXES: &[&str] =
    &["_ID", "_UUID", "_PID", "_NUMBER", "_TIMESTAMP", "_STARTED_AT", "_START_TIME", "_SHA"];
/// Words that make an identifier specific to one run or commit, as in `BUILD_NUMBER`.
const RUN_WORDS: &str = "BUILD RUN JOB PIPELINE WORKFLOW EXECUTOR SESSION INVOCATION TASK STAGE REQUEST PR COMMIT HEAD \
    PID UUID TIMESTAMP STARTED START";
const SEPARATORS: [char; 9] = ['/', '\\', ':', ' ', '=', '-', '.', ',', ';'];

/// Whether `name` alone shows that the value differs between any two runs.
pub fn is_per_run(kind: Kind, name: &str) -> bool {
    match kind {
        Kind::System => PER_RUN_SYSTEM_FACTS.contains(&name),
        Kind::Env => {
            let is_setting = name.rsplit('_').next().is_some_and(|word| SETTING_WORDS.contains(&word))
                && !CI_SYSTEM_WORDS.iter().any(|word| name.contains(word));
            let has_run_word = || name.split('_').any(|word| RUN_WORDS.split(' ').any(|run_word| run_word == word));
            PER_RUN_VARIABLES.split(' ').any(|variable| variable == name)
                || !is_setting && PER_RUN_PREFIXES.split(' ').any(|prefix| name.starts_with(prefix))
                || is_identifier_name(name) && has_run_word()
        }
        _ => false,
    }
}

fn is_identifier_name(name: &str) -> bool {
    IDENTIFIER_SUFFIXES.iter().any(|suffix| name.ends_with(suffix))
}

/// Whether the name and the values of `change` show that it occurs between any two runs.
pub fn is_per_run_change(change: &Change) -> bool {
    let values = change.values().into_array();
    let is_target_triplet =
        |value: &&str| ["-linux", "-darwin", "-mingw", "-freebsd"].iter().any(|os| value.contains(os));
    if change.kind == Kind::Env && change.name == "HOST" {
        return !values.iter().flatten().any(is_target_triplet);
    }
    let is_generated = |value: &Option<&str>| value.is_some_and(|value| value.split(SEPARATORS).any(looks_random));
    is_per_run(change.kind, &change.name)
        || change.kind == Kind::Env && is_identifier_name(&change.name) && values.iter().all(is_generated)
}

/// Recognizes paths that differ only in the build directory or in generated names.
pub struct NoiseFilter<'m> {
    /// The differing prefixes of the two build directories.
    build_roots: Option<Pair<&'m str>>,
}

impl<'m> NoiseFilter<'m> {
    pub fn new(manifests: Pair<&'m Manifest>) -> Self {
        let paths = manifests.map(|manifest| manifest.value(Kind::System, "build_path").filter(|path| path.len() > 1));
        NoiseFilter { build_roots: paths.transpose().map(find_varying_roots).filter(|roots| roots.good.len() > 1) }
    }

    /// Whether `values` are different paths that are equal apart from the build directory and generated names.
    pub fn is_noise(&self, Pair { good, bad }: Pair<&str>) -> bool {
        let differs_by_root =
            |roots: Pair<&str>| differ_only_in_generated_parts(&good.replace(roots.good, roots.bad), bad);
        good.contains(['/', '\\'])
            && good != bad
            && (self.build_roots.is_some_and(differs_by_root) || differ_only_in_generated_parts(good, bad))
    }
}

/// Removes the common trailing components of `paths`: `/build/1st/app` and `/build/2nd/app` lose `/app`.
pub fn find_varying_roots(paths: Pair<&str>) -> Pair<&str> {
    let components = paths.map(|path| path.rsplit('/'));
    let common = components.good.zip(components.bad).take_while(|(good, bad)| good == bad);
    let suffix_length: usize = common.map(|(component, _)| component.len() + 1).sum();
    paths.map(|path| path.get(..path.len().saturating_sub(suffix_length)).unwrap_or(path))
}

/// Whether `good` and `bad` have the same separators, and each pair of parts between them is equal or generated.
pub fn differ_only_in_generated_parts(good: &str, bad: &str) -> bool {
    let mut offset = 0;
    good.matches(SEPARATORS).eq(bad.matches(SEPARATORS))
        && good.split(SEPARATORS).zip(bad.split(SEPARATORS)).all(|(good_part, bad_part)| {
            let prefix = &good[..offset];
            offset += good_part.len() + 1;
            good_part == bad_part || are_generated_parts(Pair::new(good_part, bad_part), prefix)
        })
}

/// Whether two different `parts` of a value are generated names. `prefix` is the text before them.
fn are_generated_parts(parts: Pair<&str>, prefix: &str) -> bool {
    let Pair { good, bad } = parts;
    let have_generated_length = good.len() == bad.len() && good.len() >= 6;
    let path = prefix.rsplit([':', ' ', '=']).next().unwrap_or(prefix);
    if have_generated_length && (path.contains("/tmp") || path.contains("\\Temp\\") || good.starts_with("tmp")) {
        return true;
    }
    let is_version = is_date(good) && is_date(bad) || are_numbered_names(parts) || prefix.ends_with("sha256:");
    let random_count = parts.into_array().into_iter().filter(|part| looks_random(part)).count();
    !is_version && (random_count == 2 || random_count == 1 && have_generated_length)
}

/// Whether `part` is a date in the form `20240115`.
fn is_date(part: &str) -> bool {
    part.len() == 8 && part.starts_with("20") && jiff::civil::Date::strptime("%Y%m%d", part).is_ok()
}

/// Whether `parts` are the same word with different short numbers, such as `jdk8u292` and `jdk11u22`.
fn are_numbered_names(parts: Pair<&str>) -> bool {
    let letters = parts.map(|part| part.replace(|character: char| character.is_ascii_digit(), ""));
    let has_short_numbers =
        |part: &str| part.split(|character: char| !character.is_ascii_digit()).all(|number| number.len() <= 4);
    letters.good == letters.bad && letters.good.len() >= 3 && parts.into_array().into_iter().all(has_short_numbers)
}

/// Whether `part` looks like a job number, a hash or a name from `mkdtemp`. `2024`, `gcc12` and `x86_64` do not.
pub fn looks_random(part: &str) -> bool {
    let part = part.rsplit('_').next().filter(|last| last.len() >= 5).unwrap_or(part);
    let classify = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let class_changes = part.as_bytes().array_windows().filter(|[a, b]| classify(*a) != classify(*b)).count();
    let trailing_digits = part.bytes().rev().take_while(u8::is_ascii_digit).count();
    // Go creates `go-build2718281828`. Eight digits after a word may be a date.
    let is_number = trailing_digits >= 9 || trailing_digits >= 5 && trailing_digits == part.len();
    let is_hash = part.len() >= 6 && part.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_number || is_hash || part.len() >= 6 && class_changes >= 3 && !part.contains('_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generated_directories_are_noise() {
        assert!(differ_only_in_generated_parts("/tmp/pip-env-xsfs2cnw/bin:/bin", "/tmp/pip-env-qwertyui/bin:/bin"));
        assert!(differ_only_in_generated_parts("/scratch/862714/a", "/scratch/9863647/a"));
        assert!(differ_only_in_generated_parts("/build/a-HsPmj3/x", "/build/a-5mMyWs/x"));
    }

    #[test]
    fn versioned_directories_are_not_noise() {
        assert!(!differ_only_in_generated_parts("/opt/intel/2023/bin", "/opt/intel/2024/bin"));
        assert!(!differ_only_in_generated_parts("/opt/gcc12/bin", "/opt/gcc14/bin"));
        assert!(!differ_only_in_generated_parts("/tmp/gcc-12.2/bin", "/tmp/gcc-14.2/bin"));
        assert!(!differ_only_in_generated_parts("/opt/a/bin:/opt/b/bin", "/opt/b/bin:/opt/a/bin"));
        assert!(!differ_only_in_generated_parts("reg/ci@sha256:3f2a9c1d", "reg/ci@sha256:77b0e4d2"));
    }

    #[test]
    fn only_identifiers_of_the_run_are_per_run_by_name() {
        assert!(is_per_run(Kind::Env, "BUILD_NUMBER") && is_per_run(Kind::Env, "CI_SERVER_VERSION"));
        assert!(!is_per_run(Kind::Env, "AWS_ACCOUNT_ID") && !is_per_run(Kind::Env, "TRAVIS_PYTHON_VERSION"));
    }
}
