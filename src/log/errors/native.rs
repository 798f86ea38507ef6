//! Errors and warnings of the C, C++ and Fortran toolchains and their build systems.

use crate::log::formats::prelude::*;
use crate::log::scanner::Line;
use memchr::memmem::Finder;
use std::sync::LazyLock;

pub const FORMAT: Format = Format::new(
    "native-errors",
    "Errors and warnings of compilers, linkers, the loader, CMake, autoconf and Meson",
    RULES,
);

const RULES: &[Rule] = &[
    Rule::anywhere(r"error: (?:ld returned|linker command failed|linking with)", add_wrapper_error)
        .sample("collect2: error: ld returned 1 exit status", "failure wrapper"),
    Rule::anywhere(
        r"error while loading shared|symbol lookup error|version `\S+' not found \(required by",
        |context, captures| context.add_error(Specificity::Specific, ErrorCategory::Loader, 0, captures),
    )
    .sample("./a: error while loading shared libraries: libz.so.1: cannot open shared object file", "failure loader"),
    Rule::anywhere(
        concat!(
            r"undefined reference to|multiple definition of|Undefined symbols for|cannot find -l",
            r"|\bld: cannot |\b(?:ld|ld\.\w+|lld|mold): error: |error LNK|library not found for",
            r"|: relocation R_\w+ against |relocation truncated to fit|\bld: attempted static link|collect2: fatal error: cannot"
        ),
        |context, captures| context.add_error(Specificity::Specific, ErrorCategory::Link, 0, captures),
    )
    .sample("main.c:(.text+0x9): undefined reference to `mesh_refine'", "failure link"),
    // gfortran prints the location and a source excerpt above this line.
    Rule::at_start(r"(?:Fatal )?Error: .* at \(1\)", add_compile_error::<0>)
        .sample("Fatal Error: Cannot open module file 'mesh.mod' for reading at (1)", "failure compile"),
    // The report on a compiler that does not work quotes the compiler's own error.
    Rule::at_start(r"CMake Error( at \S*/CMakeTest\w+Compiler\.cmake)?", |context, captures| {
        let specificity = if captures[1].is_empty() { Specificity::Decisive } else { Specificity::Wrapper };
        context.add_error(specificity, ErrorCategory::Configure, 2, captures)
    })
    .sample(
        "CMake Error at CMakeLists.txt:1 (cmake_minimum_required):\n  Compatibility with CMake < 3.5 has \
         been removed from CMake.",
        "failure configure",
    ),
    Rule::at_start(r"(configure(?:\.ac:\d+)?: error: )|-- Configuring incomplete", |context, captures| {
        let (specificity, category) = if captures[1].is_empty() {
            (Specificity::Wrapper, ErrorCategory::Wrapper)
        } else {
            (Specificity::Decisive, ErrorCategory::Configure)
        };
        // After `in '/dir':`, the message is on the next line.
        context.add_error(specificity, category, usize::from(captures.text().ends_with(':')), captures);
        context.outcome.mark_stopped();
    })
    .sample("configure: error: large file support is required", "failure configure"),
    Rule::anywhere(r"meson(?:\.build|_options\.txt|\.options):\d+:\d+: ERROR: ", |context, captures| {
        context.add_error(Specificity::Decisive, ErrorCategory::Configure, 0, captures);
        context.outcome.mark_stopped();
    })
    .sample("meson.build:4:0: ERROR: Dependency \"zlib\" not found", "failure configure"),
    Rule::anywhere(
        concat!(
            r"(?:\.\w+(?::\d+)+|\.\w+\(\d+(?:,\d+)?\) ?|\b(?:cc1\w*|g?cc|[gc]\+\+|clang[\w+-]*|gfortran",
            r"|f951|lto1|collect2|<command.line>[:\d]*)): (?:[fF]atal |internal compiler )?[eE]rror\b"
        ),
        add_compile_error::<0>,
    )
    .sample("main.c:5:35: error: implicit declaration of function 'f'", "failure compile"),
    Rule::parse_anywhere(r"[wW]arning: |^CMake [\w ]*Warning", parse_warning)
        .sample("a.c:1:2: warning: unused variable 'x' [-Wunused-variable]", "warning"),
];

/// Avoids capture groups, because some logs consist mostly of warnings.
fn parse_warning(context: &mut RuleContext, line: &Line) -> bool {
    static WARNING_LABEL: LazyLock<Finder> = LazyLock::new(|| Finder::new("arning"));
    if context.outcome.has_warning_capacity() {
        let message = &line.text[WARNING_LABEL.find(line.text).unwrap_or(0)..];
        if message.starts_with(b"arning: ") || line.text.starts_with(b"CMake ") {
            context.add_warning(message, line.text);
        }
    }
    false
}
