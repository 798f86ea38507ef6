//! The changes of release, package, compiler and flags that are tried on a C or C++ project.

use super::changes::{Plan, choose_assignments};
use super::debian::CURRENT_VERSION;
use super::environment::{Cause, Change, Environment};

/// Oldest first.
pub const RELEASES: [&str; 4] = ["bullseye", "bookworm", "trixie", "sid"];
/// `FLAGS` stands for `CFLAGS` or `CXXFLAGS`.
const RISKY_ASSIGNMENTS: [&str; 20] = [
    "FLAGS+=-Werror -Wextra",
    "FLAGS+=-Werror=conversion",
    "FLAGS+=-Werror=shadow",
    "FLAGS+=-Werror=cast-qual",
    "FLAGS+=-Werror=format-nonliteral",
    "FLAGS+=-Werror=sign-compare",
    "FLAGS+=-pedantic-errors",
    "FLAGS+=-fvisibility=hidden",
    "FLAGS+=-fno-PIE",
    "FLAGS+=-m32",
    "FLAGS+=-flto",
    "FLAGS+=-fsanitize=address",
    "FLAGS+=-fopenmp",
    "FLAGS+=--coverage",
    "CPPFLAGS+=-D_POSIX_C_SOURCE=199309L",
    "CPPFLAGS+=-DNDEBUG",
    "LDFLAGS+=-static",
    "LDFLAGS+=-fuse-ld=lld",
    "LDFLAGS+=-Wl,--no-undefined",
    "PKG_CONFIG_LIBDIR=/opt/sysroot/lib/pkgconfig",
];
const C_ASSIGNMENTS: [&str; 7] = [
    "CC=clang",
    "CC=clang",
    "CC=g++",
    "CFLAGS+=-std=c99",
    "CFLAGS+=-std=c89",
    "CFLAGS+=-fgnu89-inline",
    "CFLAGS+=-Werror=strict-prototypes",
];
const CPP_ASSIGNMENTS: [&str; 7] = [
    "CXX=clang++",
    "CXX=gcc",
    "CXXFLAGS+=-std=c++98",
    "CXXFLAGS+=-std=c++20",
    "CXXFLAGS+=-fno-exceptions",
    "CXXFLAGS+=-fno-rtti",
    "CXXFLAGS+=-D_GLIBCXX_USE_CXX11_ABI=0",
];
const BACKGROUND_ASSIGNMENTS: [&str; 10] = [
    "FLAGS+=-fstack-protector-strong",
    "FLAGS+=-fno-omit-frame-pointer",
    "FLAGS+=-Wformat",
    "FLAGS+=-fno-strict-aliasing",
    "FLAGS+=-Werror=return-type",
    "CPPFLAGS+=-D_FILE_OFFSET_BITS=64",
    "LDFLAGS+=-Wl,-z,now",
    "TZ=Europe/Berlin",
    "LC_ALL=C.UTF-8",
    "SOURCE_DATE_EPOCH=1700000000",
];
const BACKGROUND_PACKAGES: [&str; 6] = ["zlib1g-dev", "libbz2-dev", "libffi-dev", "jq", "bc", "libexpat1-dev"];
/// A source package of the toolchain, text in a log that it can break, and the regex for its packages and commands.
const TOOLCHAIN_PACKAGES: [(&str, &str, &str); 8] = [
    ("cmake", "CMake Error", "cmake(-data)?"),
    ("gcc", "", r"(gcc|cpp|g\+\+|cc|c\+\+|libgcc|libstdc\+\+)(-[0-9]+)?(-dev|-base|-x86-64-linux-gnu)?"),
    ("dpkg", "-Werror=implicit-function-declaration]", "(dpkg|dpkg-dev|libdpkg-perl)"),
    ("glibc", "", "(glibc|libc6(-dev)?|libc-dev-bin|libc-bin)"),
    ("debhelper", "ompatibility level", "(debhelper|libdebhelper-perl)"),
    ("autoconf", "autoreconf", "autoconf"),
    ("binutils", "ld returned", r"(ld|ld\.bfd|(lib)?binutils(-common|-x86-64-linux-gnu)?)"),
    ("meson", "meson.build:", "meson"),
];

/// With `uses_rules`, only the release is expected to fail. Otherwise, flags and missing packages are tried.
pub fn create_plan(original: &Environment, uses_rules: bool, is_cpp: bool, rng: &mut fastrand::Rng) -> Plan {
    let later = RELEASES.into_iter().skip_while(|release| *release != original.toolchain).skip(1);
    let mut updates: Vec<_> = later.map(|release| Change::set_toolchain(release, Vec::new())).collect();
    if uses_rules {
        updates.reverse();
        return Plan { updates, ..Plan::default() };
    }
    updates.truncate(usize::from(rng.u8(..3) == 0));
    let expand = |assignment: &str| match assignment.strip_prefix("FLAGS") {
        Some(rest) => format!("{}{rest}", if is_cpp { "CXXFLAGS" } else { "CFLAGS" }),
        None => assignment.into(),
    };
    let mut changes = choose_assignments(&RISKY_ASSIGNMENTS.map(expand), 4, rng);
    changes.extend(choose_assignments(if is_cpp { &CPP_ASSIGNMENTS } else { &C_ASSIGNMENTS }, 2, rng));
    let libraries = Vec::from_iter(original.packages.keys().filter(|name| name.ends_with("-dev")));
    rng.shuffle(&mut changes);
    if let Some(name) = rng.choice(libraries).cloned() {
        let causes = ["package", "probe"].map(|kind| Cause::new(kind, &format_library_pattern(&name))).into();
        let description = format!("{name} is not installed");
        changes.insert(
            rng.usize(..3),
            Change::new(description, causes, move |environment| drop(environment.packages.remove(&name))),
        );
    }
    let mut background = choose_assignments(&BACKGROUND_ASSIGNMENTS.map(expand), rng.usize(1..4), rng);
    let package = BACKGROUND_PACKAGES[rng.usize(..BACKGROUND_PACKAGES.len())];
    background.push(Change::set_package(package, CURRENT_VERSION, Vec::new()));
    Plan { updates, changes, background }
}

/// Returns changes that take one package from `release`: a tool that `log` suggests, or a line of `library_sources`.
pub fn list_reverts(release: &str, library_sources: &str, log: &str) -> Vec<Change> {
    let tools = TOOLCHAIN_PACKAGES.iter().filter(|(_, text, _)| log.contains(text));
    let tools = tools.map(|(source, _, pattern)| (*source, pattern.to_string()));
    let is_library = |source: &&str| TOOLCHAIN_PACKAGES.iter().all(|(tool, ..)| tool != source);
    let libraries = library_sources.lines().filter(is_library).map(|source| (source, format_library_pattern(source)));
    let create_revert = |(source, pattern): (&str, String)| {
        let causes = ["package", "tool"].map(|kind| Cause::new(kind, &pattern)).into();
        Change::set_package(&format!("src:{source}"), release, causes)
    };
    tools.chain(libraries).map(create_revert).collect()
}

/// Returns a regex for the development package, the runtime package and the upstream name of the library `package`.
fn format_library_pattern(package: &str) -> String {
    let name = package.trim_start_matches("lib").trim_end_matches("-dev").replace("zlib1g", "zlib");
    let stem = name.trim_end_matches(|character: char| character.is_ascii_digit() || ".-".contains(character));
    format!("(lib)?{}w?[-.0-9]*(g|t64)?(-dev)?", regex::escape(stem))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_library_pattern_matches_only_names_of_that_library() {
        let regex = regex::Regex::new(&format!("^{}$", format_library_pattern("libpng-dev"))).unwrap();
        let names = ["libpng-dev", "libpng16-16t64", "png", "libpnglite0"];
        assert_eq!(names.map(|name| regex.is_match(name)), [true, true, true, false]);
    }
}
