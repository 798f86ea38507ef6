use super::prelude::*;

pub const FORMAT: Format =
    Format::new("yocto", "BitBake: the build configuration, layers, recipes and the build status", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(
        concat!(
            r"(BB_VERSION|BUILD_SYS|NATIVELSBSTRING|TARGET_\w*|MACHINE|SDKMACHINE|DISTRO\w*|TUNE_FEATURES)",
            r#" += "([^"]*)""#
        ),
        |context, captures| {
            context.add_env("bitbake", &captures[1], &captures[2]);
            match &captures[1] {
                "BB_VERSION" => context.add_tool("bitbake", &captures[2]),
                "BUILD_SYS" => context.add_system("arch", captures[2].split('-').next().unwrap_or_default()),
                "NATIVELSBSTRING" => context.add_system("os", &captures[2]),
                _ => {}
            }
        },
    )
    .sample("MACHINE              = \"qemuarm\"", "env MACHINE qemuarm (bitbake)"),
    Rule::at_start(r#"(meta[\w.-]*) += "[^":]*:(\w+)""#, |context, captures| {
        context.add_package(Ecosystem::Yocto, &captures[1], &captures[2])
    })
    .sample("meta-oe              = \"kirkstone:282e464d\"", "package meta-oe 282e464d"),
    Rule::at_start(r"NOTE: recipe \S+-\d[^\s-]*-r\d+: ", |context, captures| {
        let [_, _, recipe] = captures.words();
        if let Some((name, version)) = super::split_version(recipe.trim_end_matches(':'), 2) {
            context.add_package(Ecosystem::Yocto, name, version);
        }
    })
    .sample("NOTE: recipe zlib-native-1.3.1-r0: task do_fetch: Started", "package zlib-native 1.3.1-r0"),
    Rule::at_start(r"ERROR: Nothing R?PROVIDES ", add_resolver_error::<0>)
        .sample("ERROR: Nothing PROVIDES 'greeting'", "failure resolver"),
    Rule::at_start(r"Shell function do_\w+ finished", mark_passed)
        .sample("DEBUG: Shell function do_compile finished", "success"),
    Rule::at_start(r"ERROR: (?:oe_runmake failed|Task \()|WARNING: exit code \d+ from a shell", set_failed)
        .sample("ERROR: oe_runmake failed", "failure wrapper"),
    Rule::at_start(r"NOTE: Tasks Summary: [^.]*(succeeded|failed)", |context, captures| {
        context.set_result(&captures[1] == "succeeded", captures)
    })
    .sample("NOTE: Tasks Summary: Attempted 9 tasks of which 2 didn't need to be rerun and all succeeded.", "success"),
];
