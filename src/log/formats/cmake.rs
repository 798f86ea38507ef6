use super::prelude::*;
use super::{autoconf, normalize_probe_result};

pub const FORMAT: Format =
    Format::new("cmake", "CMake: compilers, checks, found packages and their versions, and `-D` options", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"-- The \w+ compiler identification is (\w+) (\d[\d.]*)", |context, captures| {
        let names = [("GNU", "gcc"), ("AppleClang", "apple-clang"), ("NVIDIA", "cuda"), ("IntelLLVM", "icx")];
        context.add_tool(
            names.iter().find(|(id, _)| *id == &captures[1]).map_or(&captures[1], |(_, name)| name),
            &captures[2],
        );
    })
    .sample("-- The CXX compiler identification is GNU 12.2.0", "tool gcc 12.2.0"),
    Rule::at_start(
        concat!(
            r"-- (?:Looking for (?:(?:C\+\+ )?include (?:file )?)?|Performing Test )(\S+)(?: in \S+)? - ",
            r"(found|not found|Success|Failed)"
        ),
        |context, captures| context.add_probe(&captures[1], normalize_probe_result(&captures[2])),
    )
    .sample("-- Looking for sys/epoll.h - not found", "probe sys/epoll.h missing"),
    Rule::at_start(
        concat!(
            r#"-- Found ([\w+.-]+)(?:, version (\d\S*)"#,
            r#"|:(?:(?: \S+)?(?: [^\s(-]\S*)* +\(found (?:suitable )?(?:exact )?version "(\d[^"]*)")?)"#
        ),
        |context, captures| {
            let version = if captures[2].is_empty() { &captures[3] } else { &captures[2] };
            if captures[0].contains("/pkgconf ") && !version.is_empty() {
                context.add_tool("pkgconf", version);
            }
            add_found_package(context, &captures[1], version);
        },
    )
    .sample("-- Found ZLIB: /usr/lib/libz.so (found version \"1.2.13\")", "package ZLIB 1.2.13; probe ZLIB found"),
    Rule::at_start(
        r"--  +(?:Found (\S+), version (\d\S*)|(?:No package|Package) '([^']+)'(?: found|.{0,40} not found))",
        |context, captures| match &captures[3] {
            "" => add_found_package(context, &captures[1], &captures[2]),
            name => context.add_probe(name, "missing"),
        },
    )
    .sample("--   Found expat, version 2.6.4", "package expat 2.6.4; probe expat found"),
    Rule::at_start(
        r#"(?:-- )?Could NOT find ([\w+.-]+)(?:: Found unsuitable version "(\d[^"]*)")?"#,
        |context, captures| {
            context.add_probe(&captures[1], "missing");
            add_found_package(context, &captures[1], &captures[2]);
        },
    )
    .sample(
        "-- Could NOT find ICU: Found unsuitable version \"60.2\", but required is at least \"64\"",
        "probe ICU missing; package ICU 60.2",
    ),
    Rule::at_start(r"-- (Boost|CMake) [vV]ersion *:? +(\d[\d.]+)", |context, captures| {
        add_found_package(context, &captures[1], &captures[2])
    })
    .sample("-- CMake version: 3.28.3", "probe CMake found; tool cmake 3.28.3"),
    Rule::at_start(r"-- Did not find ([\w+.-]*\w)", |context, captures| context.add_probe(&captures[1], "missing"))
        .sample("-- Did not find gtest, so no tests", "probe gtest missing"),
    Rule::at_start(r"-- ([\w+.-]+) (?:was )?not found", |context, captures| context.add_probe(&captures[1], "missing"))
        .sample("-- googletest was not found - skipping the tests", "probe googletest missing"),
    Rule::at_start(
        r"-- Check for working \w+ compiler: \S*/(x86_64|aarch64|i686|arm\w*|powerpc\w*|riscv64|s390x)-\w+-",
        |context, captures| context.add_system_hint("arch", &captures[1]),
    )
    .sample("-- Check for working C compiler: /usr/bin/riscv64-unknown-linux-gnu-gcc - skipped", "system arch riscv64"),
    Rule::at_start(r"-- Build files have been written to: (\S+)", |context, captures| {
        context.add_system_hint("build_path", &captures[1]);
        context.outcome.mark_passed();
    })
    .sample("-- Build files have been written to: /src/build", "system build_path /src/build; success"),
    Rule::at_start(r"(?:[^\s=]*/)?cmake(?:$| (?:flags:|-[DGSBCW]|--no-warn|[.'/]))", |context, captures| {
        parse_command(context, captures.text())
    })
    .sample("/usr/bin/cmake -S/src -B/b --check-build-system a 0\ncmake -G Ninja ..", "flag -G Ninja; lists flag")
    .negative_sample("cmake version 3.28.3\ncmake --build ."),
    Rule::at_start(
        r"(?:[+$] |==> |running cmd: +|cd \S+ && )(?:\w+=\S+ )*(?:\S*/)?(cmake (?:\S+ )??'?-[DGSBC])",
        |context, captures| parse_command(context, &captures.text()[captures.range().end - captures[1].len()..]),
    )
    .sample("+ cmake -S . -DCMAKE_BUILD_TYPE:STRING=Release", "flag -DCMAKE_BUILD_TYPE Release; lists flag"),
];

/// Parses a CMake command, unless it is a script or regeneration check that a generated makefile runs.
fn parse_command(context: &mut RuleContext, text: &str) {
    if !["--check-build-system", "--regenerate-", " -P ", " -E "].iter().any(|mode| text.contains(mode)) {
        autoconf::parse_arguments(context, text.split_once(' ').map_or("", |(_, options)| options));
    }
}

/// Records what a configure step found: a known build tool as a tool, and anything else as a library.
pub fn add_found_package(context: &mut RuleContext, name: &str, version: &str) {
    context.add_probe(name, "found");
    match name.to_ascii_lowercase().as_str() {
        _ if version.is_empty() => {}
        "python" | "python3" | "pythoninterp" => context.add_tool("python", version),
        "pkgconfig" => context.add_tool("pkg-config", version),
        "cudatoolkit" | "cuda" => context.add_tool("cuda", version),
        "cmake" | "git" | "perl" | "doxygen" | "bison" | "flex" | "swig" | "java" => context.add_tool(name, version),
        _ => context.add_package(Ecosystem::Library, name, version),
    }
}
