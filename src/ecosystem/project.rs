//! Maps the name of a package or tool to the name of its upstream project.

use crate::model::{Ecosystem, normalize_package_name, strip_maven_group};

/// Each project, with the stemmed names of its packages that differ from the project name.
const PROJECT_ALIASES: &[(&str, &[&str])] = &[
    (
        "gcc",
        &[
            "g++",
            "gxx",
            "cpp",
            "gcccore",
            "gcc-c++",
            "gcc-wrapper",
            "gfortran",
            "gcc-gfortran",
            "stdc++",
            "stdcxx",
            "gcc-s",
            "gomp",
            "asan",
            "ubsan",
            "tsan",
            "lsan",
            "hwasan",
            "itm",
            "atomic",
            "quadmath",
            "cc1",
            "sanitizer",
            "conda-gcc-specs",
        ],
    ),
    ("clang", &["clangxx", "llvm", "clang-cpp", "c++abi", "cxx"]),
    ("binutils", &["ld", "as", "gold", "ctf", "ctf-nobfd", "gprofng", "sframe"]),
    ("glibc", &["c", "locales", "sysroot"]),
    ("python", &["cpython", "python-abi", "python-gil", "pythoninterp"]),
    ("perl", &["perl-modules", "perl-interpreter"]),
    ("node", &["nodejs"]),
    ("rustc", &["rust", "cargo", "std-rust", "rust-std"]),
    ("java", &["openjdk", "jdk", "javac", "default-jdk", "default-jre"]),
    ("go", &["golang", "golang-go"]),
    ("cuda", &["nvcc", "cuda-nvcc", "cudatoolkit"]),
    ("ninja", &["ninja-build"]),
    ("pkgconf", &["pkg-config", "pkgconfig"]),
    ("openssl", &["ssl", "crypto", "openssl-provider-legacy"]),
    ("ffmpeg", &["avcodec", "avformat", "avutil", "avfilter", "avdevice", "swresample", "swscale", "postproc"]),
    ("zlib", &["z", "zlib1g"]),
    ("xz", &["lzma"]),
    ("setuptools", &["pkg-resources"]),
    ("crypt", &["xcrypt"]),
    ("dpkg", &["dpkg-perl"]),
    ("debhelper", &["debhelper-perl"]),
    ("gettext", &["autopoint"]),
];

/// Suffixes that name a part of a project.
const SUBPACKAGE_SUFFIXES: &[&str] = &[
    "-dev",
    "-devel",
    "-bin",
    "-common",
    "-data",
    "-doc",
    "-utils",
    "-tools",
    "-base",
    "-libs",
    "-lib",
    "-headers",
    "-core",
    "-minimal",
    "-stdlib",
    "-static",
    "-runtime",
    "-all",
    "-headless",
    "-jre",
    "-jdk",
    "-ng",
    "-impl",
    "-for-host",
    "-for-build",
    "-linux-64",
    "-linux-aarch64",
    "-osx-64",
    "-osx-arm64",
];

/// Names whose trailing digits identify the project, although at least two letters precede them.
const NUMBERED_PROJECTS: &[&str] = &["ssh2", "nghttp2", "nghttp3", "mpg123", "dc1394"];

/// Returns the project that a package or tool belongs to: `gpiod` for `libgpiod-dev`, `libgpiod2` and `libgpiod3t64`.
pub fn get_project_name(name: &str, ecosystem: Option<Ecosystem>) -> String {
    let name = normalize_package_name(strip_maven_group(name, ecosystem));
    if ecosystem.is_some_and(|ecosystem| !ecosystem.is_distribution() && ecosystem != Ecosystem::Library) {
        return name;
    }
    let mut stem = strip_target_triplet(name.rsplit('/').next().unwrap_or(&name));
    loop {
        let previous_stem = stem;
        stem = SUBPACKAGE_SUFFIXES.iter().find_map(|suffix| stem.strip_suffix(suffix)).unwrap_or(stem);
        // Trailing digits are part of the name of a conda package, and of a Python module such as `jinja2`.
        let has_version_suffix = match is_python_package(stem) {
            true => strip_version_suffix(stem) == "python",
            false => ecosystem != Some(Ecosystem::Conda),
        };
        if has_version_suffix {
            stem = strip_version_suffix(stem);
        }
        if stem == previous_stem {
            break;
        }
    }
    if is_python_package(stem) && !matches!(stem, "python-abi" | "python-gil") {
        return stem.split_once('-').map_or(stem, |(_, module)| module).to_owned();
    }
    let stem = strip_library_prefix(stem);
    match PROJECT_ALIASES.iter().find(|(_, aliases)| aliases.contains(&stem)) {
        Some((project, _)) => (*project).to_owned(),
        None if stem.starts_with("boost") => "boost".to_owned(),
        None => stem.to_owned(),
    }
}

fn is_python_package(name: &str) -> bool {
    ["python3-", "python-", "py3"].iter().any(|prefix| name.starts_with(prefix))
}

/// Removes a suffix such as `-x86-64-linux-gnu`.
fn strip_target_triplet(name: &str) -> &str {
    let strip = || Some(name.split_once("-linux-gnu")?.0.trim_end_matches("-64").rsplit_once('-')?.0);
    strip().unwrap_or(name)
}

fn strip_library_prefix(name: &str) -> &str {
    name.strip_prefix("lib").filter(|rest| !rest.is_empty() && *rest != "tool").unwrap_or(name)
}

/// Removes a soname or version from the end of `name`, but not the digits of a name such as `x264`, `libx11` or `m4`.
fn strip_version_suffix(name: &str) -> &str {
    let name_without_abi = name.trim_end_matches("t64");
    let stem = name_without_abi.trim_end_matches(|character: char| character.is_ascii_digit() || character == '-');
    let digit_count = name_without_abi[stem.len()..].bytes().take_while(u8::is_ascii_digit).count();
    let numbered_stem = &name[..stem.len() + digit_count];
    let letters = strip_library_prefix(stem);
    let is_numbered_project = letters.len() == 1 && !matches!(stem, "libc" | "libz")
        || NUMBERED_PROJECTS.contains(&strip_library_prefix(numbered_stem));
    match stem {
        "" => name,
        _ if is_numbered_project => numbered_stem,
        _ => stem,
    }
}

/// Returns a key that is equal for names that differ only in a soname or version, such as `libicu72` and `libicu76`.
pub fn compute_rename_key(name: &str) -> String {
    let letters = name.replace("t64", "").replace(|character: char| character.is_ascii_digit() || character == '.', "");
    format!("{} {}", get_project_name(name, None), letters.replace("--", "-").trim_end_matches('-'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packages_of_one_project_share_a_name() {
        for (expected, names) in [
            ("gcc", "gcc g++-14-x86-64-linux-gnu libstdc++6 libgcc-14-dev cpp-12 gcc-14-base"),
            ("python", "python3 python3.11-minimal libpython3.13-stdlib python3-all"),
            ("jinja2", "python3-jinja2 py39-Jinja2"),
            ("glibc", "libc6 libc6-dev libc-bin glibc-devel"),
            ("openssl", "libssl3t64 libssl-dev openssl"),
            ("xml", "libxml2 libxml2-16 libxml2-dev"),
            ("x11", "libx11-6 libx11-dev libX11-devel"),
            ("x264", "libx264-164 libx264-dev x264"),
            ("ssh2", "libssh2-1t64 libssh2-1-dev"),
        ] {
            for name in names.split(' ') {
                assert_eq!(get_project_name(name, Some(Ecosystem::Deb)), expected, "{name}");
            }
        }
    }
}
