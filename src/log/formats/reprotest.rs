use super::prelude::*;

/// reprotest sets its variables for the whole build.
const SCOPE: &str = "build";

pub const FORMAT: Format = Format::new("reprotest", "The variations that reprotest prints with -v", RULES);

const RULES: &[Rule] = &[
    // reprotest prints the values of the experiment build only. The control build uses these fixed values.
    Rule::at_start(r#"INFO:reprotest:build "[\w-]+": "#, |context, captures| {
        if captures.rest().contains("FIX umask") {
            context.add_system("umask", "0022");
        }
        if captures.rest().contains("FIX locales") {
            context.add_env(SCOPE, "LANG", "C.UTF-8");
            context.add_env(SCOPE, "LANGUAGE", "en_US:en");
        }
    })
    .sample(
        "INFO:reprotest:build \"control\": FIX locales, FIX umask",
        "env LANG C.UTF-8; env LANGUAGE en_US:en; system locale C.UTF-8; system umask 0022",
    ),
    Rule::at_start(r"INFO:reprotest\.build:\w+ variation: ", |context, captures| {
        for setting in pattern!(r"(\w+)(?: = |=| )(\S+)").captures_iter(captures.rest()) {
            match &setting[1] {
                "TZ" | "HOME" | "PATH" | "LC_ALL" | "LANGUAGE" => context.add_env(SCOPE, &setting[1], &setting[2]),
                "umask" | "hostname" => context.add_system(&setting[1], &setting[2]),
                "faketime" => context.add_env(SCOPE, "FAKETIME", &setting[2]),
                _ => {}
            }
        }
    })
    .sample(
        "INFO:reprotest.build:LOCALE variation: LC_ALL = et_EE.UTF-8 LANGUAGE = et_EE.UTF-8:fr",
        "env LANGUAGE et_EE.UTF-8:fr; env LC_ALL et_EE.UTF-8; system locale et_EE.UTF-8",
    ),
    Rule::at_start(r"INFO:reprotest:executing build in (/\S*[^/\s])", |context, captures| {
        context.add_system("build_path", &captures[1])
    })
    .sample(
        "INFO:reprotest:executing build in /tmp/reprotest.9SxqOY/const_build_path/",
        "system build_path /tmp/reprotest.9SxqOY/const_build_path",
    ),
    Rule::at_start(r"INFO:reprotest:build successful|Reproduction successful", |context, captures| {
        context.set_result(true, captures)
    })
    .sample("INFO:reprotest:build successful, copying artifacts", "success"),
];
