use super::prelude::*;

pub const FORMAT: Format =
    Format::new("dpkg-buildpackage", "The source package, its patches and architecture, and debhelper's steps", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(
        r"dpkg-buildpackage: (?:info: )?(source package|source version|host architecture) (\S+)",
        |context, captures| match &captures[1] {
            "source package" => {
                context.outcome.clear_success();
                context.set_subject(&captures[2], "");
                context.get_state::<SourcePackageName>().0 = captures[2].to_owned();
            }
            "source version" => {
                let name = std::mem::take(&mut context.get_state::<SourcePackageName>().0);
                context.set_subject(&name, &captures[2]);
            }
            _ => context.add_system("arch", &captures[2]),
        },
    )
    .sample(
        "dpkg-buildpackage: info: source package hello\ndpkg-buildpackage: info: source version 2.1-3",
        "subject hello 2.1-3; source version 2.1-3",
    ),
    Rule::at_start(r"dpkg-source: info: applying (\S+)", |context, captures| context.add_source("patch", &captures[1]))
        .sample("dpkg-source: info: applying fix-build.patch", "source patch fix-build.patch"),
    Rule::at_start(r"dh_(?:auto_(?:configure|build|test|install)|prep)(?:$| )", |context, _| {
        context.outcome.start_phase()
    })
    .sample("make: *** [clean] Error 1\n   dh_auto_configure", ""),
    Rule::at_start(r"dpkg-genchanges(?:$| )|dpkg-buildpackage: info: [\w -]+ upload", mark_passed)
        .sample(" dpkg-genchanges --build=binary", "success"),
    Rule::at_start(r"dpkg-buildpackage: error: ", set_failed)
        .sample("dpkg-buildpackage: error: debian/rules binary subprocess returned exit status 2", "failure wrapper"),
    Rule::at_start(r"I: pybuild \S+ (?:cd \S+ |/usr/bin/)?python(\d\.\d+) ", |context, captures| {
        context.add_fact(Kind::Tool, None, "pybuild", "python", &captures[1]);
    })
    .sample("I: pybuild base:217: python3.8 setup.py clean", "tool python 3.8"),
];

#[derive(Default)]
struct SourcePackageName(String);
