use super::prelude::*;
use super::{machine, split_version};

pub const FORMAT: Format = Format::new(
    "obs",
    "Open Build Service and `osc build`: the worker, all installed packages and the build status",
    RULES,
);

const RULES: &[Rule] = &[
    Rule::at_start(
        r"(?:preinstalled|cumulate|keeping|installing) [\w+.-]+-\d[\w.+~]*-[\w.]*\d(?:$| )",
        |context, captures| {
            let [_, package] = captures.words();
            if let Some((name, version)) = split_version(package, 2) {
                context.add_package(Ecosystem::Rpm, name, version);
                context.mark_list(Kind::Package, Some(Ecosystem::Rpm), &Scope::GLOBAL, super::MIN_SYSTEM_PACKAGE_COUNT);
            }
        },
    )
    .sample("[    6s] [3/244] cumulate bash-5.2.37-20.1", "package bash 5.2.37-20.1"),
    Rule::at_start(r"Using BUILD_ARCH=(\w+)", |context, captures| context.add_system("arch", &captures[1]))
        .sample("[    0s] Using BUILD_ARCH=x86_64:i686", "system arch x86_64"),
    Rule::at_start(
        r#"(\S+) (started|finished|failed) "build (\S+?)(?:\.\w+)?" at (.{15,40}? \d{4})"#,
        |context, captures| match &captures[2] {
            "started" => {
                context.outcome.start_harness();
                context.add_system("hostname", &captures[1]);
                context.set_subject(&captures[3], "");
                machine::add_date(context, &captures[4]);
            }
            outcome => context.set_result(outcome == "finished", captures),
        },
    )
    .sample("[   15s] i01-ch2b finished \"build a.spec\" at Tue Jun 10 11:39:53 UTC 2025.", "success"),
    Rule::at_start(r"Building \S+ for project '\S+ repository '\S+ arch '\S+ srcmd5 '(\w+)'", |context, captures| {
        context.add_source("checksum", &captures[1])
    })
    .sample(
        "Building a for project 'P' repository 'standard' arch 'x86_64' srcmd5 'eebd8c1b'",
        "source checksum eebd8c1b",
    ),
];
