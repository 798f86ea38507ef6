//! The `--version` output of common tools.

use super::add_tool_with_build;
use super::prelude::*;

pub const FORMAT: Format = Format::new(
    "banners",
    "The `--version` output of compilers, interpreters and build tools, including CUDA and MPI",
    RULES,
);

const RULES: &[Rule] = &[
    Rule::at_start(
        concat!(
            r"(?:GNU Fortran |(?:[^\s=]*-)?(?:gcc|g\+\+|cc|c\+\+)[\d-]*(?:\.exe)? )",
            r"(?:\((?<vendor>[^)]*)\)+|version) (?<version>\d+\.\d+\.\d+)"
        ),
        |context, captures| {
            // `Debian 13.2.0-4` identifies a build, and `GCC` does not.
            let build = Some(captures.named("vendor")).filter(|vendor| vendor.contains(char::is_numeric));
            add_tool_with_build(context, "gcc", captures.named("version"), build.unwrap_or_default())
        },
    )
    .sample("aarch64-linux-gnu-g++-13 (Debian 13.2.0-4) 13.2.0", "tool gcc 13.2.0 Debian 13.2.0-4")
    .negative_sample("sccache version 0.8.1\nnvcc (NVIDIA) 12.2.140"),
    Rule::at_start(r"Apple (?:clang|LLVM) version (\d[\d.]+)", |context, captures| {
        context.add_tool("apple-clang", &captures[1])
    })
    .sample("Apple clang version 15.0.0 (clang-1500.3.9.4)", "tool apple-clang 15.0.0"),
    // Two nightly builds can have the same version.
    Rule::at_start(r"rustc (\d\S*) \(([0-9a-f]+) ", |context, captures| {
        add_tool_with_build(context, "rustc", &captures[1], &captures[2])
    })
    .sample("rustc 1.80.0-nightly (ada5e2c7b 2024-05-31)", "tool rustc 1.80.0-nightly ada5e2c7b"),
    Rule::at_start(
        r"(?:(?:Debian|Ubuntu|FreeBSD|Homebrew|Alpine|AMD|OpenBSD) )?clang version (\d[\d.]+)",
        |context, captures| context.add_tool("clang", &captures[1]),
    )
    .sample("Debian clang version 14.0.6", "tool clang 14.0.6"),
    Rule::at_start(r"(?:ld )?GNU (ld|gold|assembler) (?:\([^)]*\)|version) (\d[\d.]+)", |context, captures| {
        context.add_tool(if &captures[1] == "assembler" { "as" } else { &captures[1] }, &captures[2])
    })
    .sample("GNU ld (GNU Binutils for Debian) 2.40", "tool ld 2.40"),
    Rule::at_start(r"ldd \([^)]*\) (\d[\d.]+)", |context, captures| context.add_tool("glibc", &captures[1]))
        .sample("ldd (Debian GLIBC 2.36-9) 2.36", "tool glibc 2.36"),
    Rule::at_start(
        concat!(
            r"(cmake|git|ccache|Docker|R|SWIG|Bazel|Poetry|go|Bundler|Doxygen|Composer|Conan|Swift)",
            r" \(?[vV]ersion:? (?:go)?(\d+\.[\w.]*(?:-rc\d+)?)"
        ),
        |context, captures| context.add_tool(&captures[1], &captures[2]),
    )
    .sample("go version go1.22.1 linux/amd64", "tool go 1.22.1"),
    Rule::at_start(
        concat!(
            r"(?:(Python|rustc|cargo|ruby|javac|Gradle|uv|conda|mamba|LLD|mold|flex|OpenSSL|PHP|deno|Flutter|bazel",
            r"|Homebrew|Xcode|curl) v?|(ruby)-|GNU (Make) |Apache (Maven) |lib(protoc) |DEBUG (uv) |(Node)\.js v",
            r"|(pnpm|Terraform|OpenTofu) v|(yarn) (?:install|run|add|list) v|Running (Sphinx) v)",
            r"(?<version>\d+\.\d+[\w.]*(?:-nightly|-beta\S*)?)(?:$|[ -])"
        ),
        |context, captures| {
            let (name, version, rest) = (captures.any(), captures.named("version"), captures.rest());
            // Prose such as "Python 3.7 is no longer supported" does not report the version in use.
            let is_prose = rest.starts_with(|letter: char| letter.is_ascii_lowercase())
                && (version.matches('.').count() < 2 || rest.starts_with("is "));
            if !is_prose || name == "Make" {
                context.add_tool(name, version);
            }
        },
    )
    .sample("cargo 1.81.0 (2dbb1af80 2024-08-20)\nPython 3.7 is deprecated", "tool cargo 1.81.0"),
    Rule::at_start(
        concat!(
            r"(autoconf|automake|bison|m4|libtool|tar|sed|mpirun|mpiexec|xz|gettext|ifort|ifx|icc)",
            r" \(([^)]+)\) (\d[\w.]+)"
        ),
        |context, captures| {
            context.add_tool(if &captures[2] == "Open MPI" { "openmpi" } else { &captures[1] }, &captures[3])
        },
    )
    .sample("mpirun (Open MPI) 4.1.4", "tool openmpi 4.1.4"),
    Rule::at_start(
        r"(MPICH Version:|Open MPI:|Cuda compilation tools, release \S+) +V?(\d[\d.]+)",
        |context, captures| {
            let name = match &captures[1] {
                "MPICH Version:" => "mpich",
                "Open MPI:" => "openmpi",
                _ => "cuda",
            };
            context.add_tool(name, &captures[2])
        },
    )
    .sample("Cuda compilation tools, release 12.2, V12.2.140", "tool cuda 12.2.140"),
    Rule::at_start(
        r#"(?:(?:Java: )?(?:openjdk(?: version)?|java version)|Java version:) "?(\d[\d._]*)"#,
        |context, captures| context.add_tool("java", &captures[1]),
    )
    .sample("openjdk version \"17.0.15\" 2025-04-15", "tool java 17.0.15"),
    Rule::at_start(r"This is perl[^(]{0,40}\(v([\d.]+)\)", |context, captures| context.add_tool("perl", &captures[1]))
        .sample("This is perl 5, version 36, subversion 0 (v5.36.0) built for x86_64-linux", "tool perl 5.36.0"),
    Rule::at_start(r"(?:GNU (bash),|Apache (Ant)\S*) version (\d[\d.]+)", |context, captures| {
        context.add_tool(captures.any(), &captures[3])
    })
    .sample("GNU bash, version 5.2.15(1)-release", "tool bash 5.2.15"),
    Rule::at_start(
        r"(?:Intel\(R\) (?:oneAPI DPC\+\+\S* Compiler|(MPI) Library[^,]*, Version)|(NVIDIA)-SMI) (\d[\d.]+)",
        |context, captures| {
            let name = match captures.any() {
                "MPI" => "impi",
                "NVIDIA" => "nvidia-driver",
                _ => "icx",
            };
            context.add_tool(name, &captures[3])
        },
    )
    .sample(
        "| NVIDIA-SMI 535.104.05   Driver Version: 535.104.05   CUDA Version: 12.2 |",
        "tool nvidia-driver 535.104.05",
    ),
    Rule::at_start(r"v([12]\d\.\d+\.\d+)(?:$| )", |context, captures| {
        context.add_tool("node", &captures[1]);
        // `npm --version` usually follows `node --version`.
        context.get_state::<QueriedTool>().0 = "npm".into();
        context.open_block(|context, line| !line.starts_with('v') && parse_version_output(context, line));
    })
    .sample("v20.11.1\n10.2.4", "tool node 20.11.1; tool npm 10.2.4"),
    Rule::at_start(
        // A path outside `bin` is the program under test. For most tools, the `version` subcommand prints the project's
        // version.
        r"[+$] (?:\S*bin/)?(?:([a-z][\w-]*) (?:--version|-v|-dump(?:full)?version)|(zig) version)\b",
        |context, captures| {
            context.get_state::<QueriedTool>().0 = captures.any().to_owned();
            context.open_block(parse_version_output);
            // In a log without newlines, the output is in the same record as the command.
            parse_version_output(context, captures.rest().trim_start());
        },
    )
    .sample(
        "+ ninja --version\n1.11.1\n+ zig version\n0.13.0\n+ just --version\njust 1.36.0\n\
         + hatch --version\nHatch, version 1.9.4\n+ hatch version\n0.2.0\n+ ./demo --version\ndemo 0.2.0",
        "tool ninja 1.11.1; tool zig 0.13.0; tool just 1.36.0; tool hatch 1.9.4",
    ),
    Rule::anywhere("toolcache", |context, captures| add_cached_tools(context, captures.text()))
        .sample("using /opt/hostedtoolcache/Python/3.11.9/x64/bin/python", "tool python 3.11.9"),
];

/// Records each tool that `text` names by its directory in a CI runner's tool cache.
pub fn add_cached_tools(context: &mut RuleContext, text: &str) {
    for directory in pattern!(r"toolcache[/\\]([A-Za-z]+)\w*[/\\](?:stable-)?(\d+\.\d+\.\d+)").captures_iter(text) {
        context.add_fact(Kind::Tool, None, &Scope::FROM_PATH, &directory[1].to_ascii_lowercase(), &directory[2]);
    }
}

/// The tool whose version the previous command queried.
#[derive(Default)]
struct QueriedTool(String);

/// Parses `1.2`, `name 1.2` or `Name, version 1.2` as the version of the [`QueriedTool`].
fn parse_version_output(context: &mut RuleContext, line: &str) -> bool {
    let tool = context.get_state::<QueriedTool>().0.clone();
    let mut words = line.split(' ').peekable();
    let has_name = words.next_if(|word| word.trim_end_matches(',').eq_ignore_ascii_case(&tool)).is_some();
    words.next_if(|word| has_name && word.trim_end_matches(':') == "version");
    let version = words.next().unwrap_or_default().trim_start_matches('v');
    let is_unambiguous = has_name || words.next().is_none() || context.location.column.is_some();
    if is_unambiguous
        && starts_with_digit(version)
        && version.contains('.')
        && context.get_subject_name() != Some(&tool)
    {
        context.get_state::<QueriedTool>().0.clear();
        context.add_tool(&tool, version);
    }
    false
}
