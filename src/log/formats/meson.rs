use super::prelude::*;
use super::{autoconf, cmake, normalize_probe_result};

pub const FORMAT: Format = Format::new("meson", "Meson: compilers, linkers, dependencies, checks and options", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"The Meson build system", |context, _| {
        context.open_block(|context, line| {
            line.strip_prefix("Version: ")
                .inspect(|version| context.add_tool("meson", version.split(' ').next().unwrap_or(version)));
            false
        })
    })
    .sample("The Meson build system\nVersion: 1.7.2", "tool meson 1.7.2"),
    Rule::at_start(r"Project (name|version): (\S+)", |context, captures| {
        let project = &mut context.get_state::<ProjectName>().0;
        if &captures[1] == "name" {
            *project = captures[2].to_owned();
        } else if let name = std::mem::take(project)
            && !name.is_empty()
        {
            context.set_subject(&name, &captures[2]);
        }
    })
    .sample("Project name: daemon\nProject version: 2.1.0", "subject daemon 2.1.0; source version 2.1.0"),
    Rule::at_start(
        concat!(
            r"(?:Native C\S* compiler|(?:C|C\+\+|Rust|Fortran) compiler for the host machine)",
            r#": [^(]+\((\w+) (\d[\d.]*)( "Apple)?"#
        ),
        |context, captures| {
            context.add_tool(if captures[3].is_empty() { &captures[1] } else { "apple-clang" }, &captures[2])
        },
    )
    .sample("C compiler for the host machine: cc (gcc 12.2.0 \"cc (Debian 12.2.0-14) 12.2.0\")", "tool gcc 12.2.0"),
    Rule::at_start(r"(?:C|C\+\+) linker for the host machine: .+? (ld[\w.]*) (\S+)", |context, captures| {
        context.add_probe("linker", &captures[1]);
        if starts_with_digit(&captures[2]) {
            context.add_tool(
                if &captures[1] == "ld.bfd" { "ld" } else { captures[1].trim_start_matches("ld.") },
                &captures[2],
            );
        }
    })
    .sample("C linker for the host machine: cc ld.bfd 2.40", "probe linker ld.bfd; tool ld 2.40"),
    Rule::at_start(r"(?:Host machine cpu family: (\S+)|Source dir: (\S+))", |context, captures| {
        context.add_system_hint(if captures[1].is_empty() { "build_path" } else { "arch" }, captures.any())
    })
    .sample("Host machine cpu family: x86_64", "system arch x86_64"),
    Rule::at_start(
        concat!(
            r"(?:(?:Run|Build)-time dependency|Dependency|Program|Library) (\S+) (?:\([^)]*\) |for \w+ machine )?",
            r"found: (YES|NO)(?:\.? (?:[fF]ound )?(\d[\w.]*))?"
        ),
        |context, captures| {
            // `found: NO` can have a version, if the installed one does not satisfy the requirement.
            context.add_probe(&captures[1], normalize_probe_result(&captures[2]));
            cmake::add_found_package(context, &captures[1], &captures[3]);
        },
    )
    .sample("Run-time dependency zlib found: YES 1.3.1", "package zlib 1.3.1; probe zlib found"),
    Rule::at_start(
        concat!(
            r"(?:(?:Header \S+ has symbol|(?:Has header|Header|Checking (?:for|if)|Check usable header)[\w ]*)",
            r#" "([^"]+)"[\w ,.+-]*|Compiler for \S+ supports (?:link )?arguments (\S+)): (YES|NO)"#
        ),
        |context, captures| context.add_probe(captures.any(), normalize_probe_result(&captures[3])),
    )
    .sample("Checking for function \"strlcpy\" : NO", "probe strlcpy missing"),
    Rule::at_start(r"Found (ninja|pkg-config|CMake)(?:-|: (?:YES )?\S+ \(?)(\d+(?:\.\d+)+)", |context, captures| {
        context.add_tool(&captures[1], &captures[2])
    })
    .sample("Found pkg-config: YES (/usr/bin/pkg-config) 1.8.1", "tool pkg-config 1.8.1"),
    Rule::at_start(r"(?:[+$] (?:exec )?(?:/usr/bin/)?)?meson setup |Build Options: ", |context, captures| {
        autoconf::add_configure_options(
            context,
            &pattern!(r"(--[\w-]+) ([^\s-])").replace_all(captures.rest(), "${1}=${2}"),
        )
    })
    .sample(
        "+ meson setup --buildtype plain -Db_lto=true build",
        "flag --buildtype plain; flag -Db_lto true; lists flag",
    ),
    Rule::at_start(r"Build targets in project: ", mark_passed).sample("Build targets in project: 3", "success"),
];

#[derive(Default)]
struct ProjectName(String);
