//! The properties of a build environment that a rebuilder varies.

use crate::model::{Change, Kind, display_as_saved};
use schemars::JsonSchema;
use serde::Serialize;

/// A property of the environment that may differ between two builds of one source, and must not affect their output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Variation {
    Date,
    Timezone,
    Locale,
    BuildPath,
    User,
    Hostname,
    Kernel,
    Arch,
    Cpu,
    Umask,
    Shell,
    Path,
    Home,
    Jobs,
    MergedUsr,
    SourceDateEpoch,
    /// The order in which directories list their files.
    LinkOrder,
    Toolchain,
    Flags,
    Dependencies,
    /// Variables that no other variation covers.
    Environment,
}
display_as_saved!(Variation);

use Variation::*;

/// `(variation, title, page under reproducible-builds.org/docs, generic fix)`, in the order of the variants.
const DESCRIPTIONS: &[(Variation, &str, &str, &str)] = &[
    (
        Date,
        "date",
        "source-date-epoch",
        "Take the time from SOURCE_DATE_EPOCH instead of the clock, and clamp the modification times of archive members to it.",
    ),
    (
        Timezone,
        "time zone",
        "timezones",
        "Format and store times in UTC: `date -u`, gmtime(), or TZ=UTC for the step that writes the file.",
    ),
    (Locale, "locale", "locales", "Run the step that writes the file with LC_ALL=C.UTF-8 and with LANGUAGE unset."),
    (BuildPath, "build path", "build-path", "Record paths relative to the source directory."),
    (User, "user", "archives", "Omit the user name and ID from the output, or write fixed values."),
    (Hostname, "host name", "recording", "Omit the host name from the output, or write a fixed value."),
    (Kernel, "kernel", "recording", "Omit `uname` output and the operating system version from the output."),
    (Arch, "architecture", "perimeter", "Take the architecture from the compiler or --host, not from `uname -m`."),
    (Cpu, "CPU", "perimeter", "Compile for a fixed -march, and select optimized code at run time."),
    (Umask, "umask", "archives", "Set file modes explicitly, with `install -m` or `chmod`."),
    (
        Shell,
        "shell",
        "perimeter",
        "Write POSIX shell, use printf instead of echo, and set SHELL and CONFIG_SHELL explicitly.",
    ),
    (Path, "PATH", "perimeter", "Record a fixed PATH, and program names without their directories."),
    (Home, "HOME", "perimeter", "Read HOME at run time, not at build time."),
    (
        Jobs,
        "job count",
        "stable-outputs",
        "Omit the job count from the output, and merge the results of parallel jobs in a fixed order.",
    ),
    (
        MergedUsr,
        "merged /usr",
        "perimeter",
        "Pass tool paths to configure (GREP=/bin/grep), or record program names without their directories.",
    ),
    (
        SourceDateEpoch,
        "SOURCE_DATE_EPOCH",
        "source-date-epoch",
        "Derive SOURCE_DATE_EPOCH from the source, such as its last commit, and rebuild with the recorded value.",
    ),
    (
        LinkOrder,
        "file order",
        "stable-inputs",
        "Sort the results of find, glob and readdir: `$(sort ...)` in make, `| LC_ALL=C sort` in a shell.",
    ),
    (Toolchain, "toolchain", "recording", "Rebuild with the tool versions of the first build."),
    (Flags, "flags", "recording", "Rebuild with the flags of the first build, and omit them from the output."),
    (Dependencies, "dependencies", "recording", "Rebuild with the dependency versions of the first build."),
    (
        Environment,
        "other variables",
        "perimeter",
        "Omit environment variables from the output, or run that step under `env -i`.",
    ),
];

/// `(variation, first build's value, second build's value)`: the constants that reprotest and Debian's rebuilders set.
pub const MARKERS: &[(Variation, Option<&str>, &str)] = &[
    (BuildPath, Some("const_build_path"), "build-experiment-1"),
    (Hostname, None, "reprotest-capture-hostname"),
    (Hostname, None, "reprotest-capture-domainname"),
    (Hostname, None, "i-capture-the-hostname"),
    (Path, None, "/i_capture_the_path"),
    (Path, None, "/i/capture/the/path"),
    (User, Some("1111"), "2222"),
    (Home, None, "/nonexistent/second-build"),
    (Environment, None, "i_capture_the_environment"),
];

impl Variation {
    pub(crate) fn iter() -> impl Iterator<Item = Variation> {
        DESCRIPTIONS.iter().map(|(variation, ..)| *variation)
    }

    /// Returns the name that sentences use.
    pub fn title(self) -> &'static str {
        DESCRIPTIONS[self as usize].1
    }

    pub(crate) fn format_documentation_url(self) -> String {
        format!("https://reproducible-builds.org/docs/{}/", DESCRIPTIONS[self as usize].2)
    }

    pub(crate) fn get_generic_fix(self) -> &'static str {
        DESCRIPTIONS[self as usize].3
    }

    /// Whether the variation is a set of changes instead of a single value.
    pub(crate) fn is_change_set(self) -> bool {
        self >= Toolchain
    }

    /// Returns the kind and name of the fact that represents the variation.
    pub(crate) fn get_fact_key(self) -> (Kind, String) {
        match self {
            Path | Home | SourceDateEpoch => (Kind::Env, self.title().to_owned()),
            _ => (Kind::System, self.to_string()),
        }
    }

    /// Returns the variation that `change` belongs to.
    pub(crate) fn from_change(change: &Change) -> Option<Variation> {
        match (change.kind, change.name.as_str()) {
            (Kind::Tool, _) => Some(Toolchain),
            (Kind::Package, _) => Some(Dependencies),
            (Kind::Flag, name) if name.ends_with("-prefix-map") => Some(BuildPath),
            (Kind::Flag, _) => Some(Flags),
            (Kind::Env, "PATH") => Some(Path),
            (Kind::Env, "HOME") => Some(Home),
            (Kind::Env, "SOURCE_DATE_EPOCH") => Some(SourceDateEpoch),
            (Kind::Env, "HOSTNAME") => Some(Hostname),
            (Kind::Env, "PWD" | "OLDPWD" | "BUILDDIR") => Some(BuildPath),
            (Kind::Env, name) if name.starts_with("FAKETIME") || name == "NO_FAKE_STAT" => Some(Date),
            (Kind::Env | Kind::System, _) => {
                let grouped = Variation::iter().find(|variation| change.group == variation.to_string());
                grouped.or((change.kind == Kind::Env).then_some(Environment))
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn descriptions_are_in_variant_order() {
        assert!(Variation::iter().enumerate().all(|(index, variation)| index == variation as usize));
        assert_eq!(Variation::iter().last(), Some(Environment));
    }
}
