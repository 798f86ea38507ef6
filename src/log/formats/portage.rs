use super::prelude::*;

pub const FORMAT: Format =
    Format::new("portage", "Portage build logs and `emerge --info`: USE flags, packages, profile and status", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"\* Package: +([\w+-]+/[\w+-]+?)-(\d[^\s:]*)", |context, captures| {
        context.set_subject(&captures[1], &captures[2])
    })
    .sample(" * Package:    sys-libs/libomp-14.0.6", "subject sys-libs/libomp 14.0.6; source version 14.0.6"),
    Rule::at_start(r"\* (USE|FEATURES): +((?:[\w+@.-]+ ?)+)", |context, captures| {
        context.add_env("ebuild", &captures[1], &captures[2]);
        let architectures = ["amd64", "arm64", "x86", "arm", "ppc64", "riscv"];
        captures[2]
            .split(' ')
            .find(|flag| architectures.contains(flag))
            .inspect(|name| context.add_system_hint("arch", name));
    })
    .sample(" * USE:        amd64 test", "env USE amd64 test (ebuild); system arch amd64"),
    Rule::at_start(
        r#"\[(?:ebuild|binary)[^\]]*\] ([\w+-]+/[\w+-]+?)-(\d[^\s:]*)(?:[^"]{0,100} USE="([^"]*)")?"#,
        |context, captures| {
            context.add_package(Ecosystem::Portage, &captures[1], &captures[2]);
            if !captures[3].is_empty() {
                context.add_env(&captures[1], "USE", &captures[3]);
            }
        },
    )
    .sample("[ebuild  N     ] sys-boot/shim-15.8-r1::gentoo", "package sys-boot/shim 15.8-r1"),
    Rule::at_start(r">>> Emerging (?:binary )?\([^)]*\) ([\w+-]+/[\w+-]+?)-(\d[^\s:]*)", |context, captures| {
        context.add_package(Ecosystem::Portage, &captures[1], &captures[2])
    })
    .sample(">>> Emerging (1 of 3) dev-libs/icu-73.2::gentoo", "package dev-libs/icu 73.2"),
    Rule::at_start(
        concat!(
            r"Portage (?<portage>\d\S*) \(python (?<python>[\d.]+)\S* (?<profile>\S+), (?:gcc-(?<gcc>\S+)|\S+), \S+,",
            r" (?<kernel>\S+) (?<arch>\w+)\)"
        ),
        |context, captures| {
            context.add_tool("portage", captures.named("portage"));
            context.add_tool("python", captures.named("python"));
            context.add_system("os", captures.named("profile"));
            if !captures.named("gcc").is_empty() {
                context.add_fact(Kind::Tool, None, &Scope::FROM_PATH, "gcc", captures.named("gcc"));
            }
            context.add_system("kernel", captures.named("kernel"));
            context.add_system("arch", captures.named("arch"));
        },
    )
    .sample(
        "Portage 3.0.38 (python 3.10.8-final-0, default/linux/amd64/17.1, gcc-12, glibc-2.36-r5, 5.19.16 x86_64)",
        "system arch x86_64; system kernel 5.19.16; system os default/linux/amd64/17.1; \
         tool portage 3.0.38; tool python 3.10.8; tool gcc 12",
    ),
    Rule::at_start(
        r"((?:(?:app|dev|sys|llvm)-[\w-]*|virtual)/[\w+-]+): +((?:\d[^\s:,]*(?:::[\w-]+)?(?:, )?)+)",
        |context, captures| {
            for version in captures[2].split(", ").filter_map(|entry| entry.split("::").next()) {
                context.add_package(Ecosystem::Portage, &captures[1], version);
            }
        },
    )
    .sample(
        "dev-libs/icu:    72.1::gentoo, 73.2-r1::gentoo",
        "package dev-libs/icu 72.1; package dev-libs/icu 73.2-r1",
    ),
    Rule::at_start(r"\* strip-unsupported-flags: (\w+): changed '([^']*)' to '([^']*)'", |context, captures| {
        context.add_env("filtered", &captures[1], &captures[3])
    })
    .sample(" * strip-unsupported-flags: CFLAGS: changed '-g -fnew' to '-g'", "env CFLAGS -g (filtered); flag -g"),
    Rule::at_start(r">>> (?:Source compiled|Completed )", |context, _| context.outcome.mark_finished())
        .sample(">>> Source compiled.", "success"),
    Rule::at_start(r">>> (?:Source prepared|Source configured|Configuring source)", |context, _| {
        context.outcome.start_phase();
        context.outcome.clear_success();
    })
    .sample("config.status: creating Makefile\n>>> Source configured.", ""),
    Rule::at_start(r"emerge: there are no |!!! All \w+ (?:packages )?that could satisfy ", add_resolver_error::<0>)
        .sample("emerge: there are no ebuilds to satisfy \">=dev-libs/greeting-9\".", "failure resolver"),
    Rule::at_start(r"\* ERROR: \S+ failed|>>> Failed to emerge ", set_failed)
        .sample(" * ERROR: sys-libs/a-1::gentoo failed (compile phase):", "failure wrapper"),
];
