use super::apt;
use super::prelude::*;

pub const FORMAT: Format = Format::new(
    "sbuild",
    "sbuild, buildd and Launchpad: all installed packages, direct dependencies, the host and the build status",
    RULES,
);

const RULES: &[Rule] = &[
    Rule::at_start(r"sbuild \(\w+ sbuild\) (\S+) (?:\([^)]*\) )+on (\S+)", |context, captures| {
        context.outcome.start_harness();
        context.add_tool("sbuild", &captures[1]);
        context.add_system("hostname", &captures[2]);
    })
    .sample("sbuild (Debian sbuild) 0.85.0 (04 January 2023) on vm", "system hostname vm; tool sbuild 0.85.0"),
    Rule::at_start(r"Package: (\S+)", |context, captures| {
        context.get_state::<PackageField>().0 = captures[1].to_owned();
    })
    .sample("Package: hello\nSource Version: 1.0", "subject hello 1.0; source version 1.0"),
    Rule::at_start(r"Source[ -]Version: (\S+)", |context, captures| {
        let name = std::mem::take(&mut context.get_state::<PackageField>().0);
        if !name.is_empty() {
            context.set_subject(&name, &captures[1]);
        }
    })
    .sample("Package: hello\nSource-Version: 1.0", "subject hello 1.0; source version 1.0"),
    Rule::at_start(r"Host Architecture: (\S+)", |context, captures| context.add_system("arch", &captures[1]))
        .sample("Host Architecture: armhf", "system arch armhf"),
    Rule::at_start(r"(?:Merged )?Build-Depends(?:-\w+)?: ", |context, captures| {
        apt::add_build_dependencies(context, captures.rest())
    })
    .sample("Merged Build-Depends: a (= 13), bb:native\nSetting up bb (2) ...", "package bb 2 direct"),
    Rule::at_start(r"(Toolchain p|P)ackage versions: ", |context, captures| {
        for (name, version) in captures.rest().split_whitespace().map_while(|package| package.split_once('_')) {
            apt::add_deb_package(context, name, version);
        }
        if &captures[1] == "P" {
            context.mark_package_list(Ecosystem::Deb, &Scope::GLOBAL);
        }
    })
    .sample("Package versions: apt_3.0.4 zlib1g_1:1.3-1\n\n", "package apt 3.0.4; package zlib1g 1:1.3-1; lists deb"),
    Rule::at_start(r"Finished at (\d{4}-\S+)", |context, captures| context.add_system("date", &captures[1]))
        .sample("Finished at 2027-01-02T16:40:06Z", "system date 2027-01-02T16:40:06Z"),
    Rule::at_start(r"Status: (successful|attempted|failed|given-back)", |context, captures| {
        context.set_result(&captures[1] == "successful", captures)
    })
    .sample("Status: successful", "success"),
    Rule::at_start(r"E: Build killed with signal \w+ after", |context, captures| {
        context.add_error(Specificity::Decisive, ErrorCategory::Timeout, 0, captures)
    })
    .sample("E: Build killed with signal TERM after 150 minutes of inactivity", "failure timeout"),
    Rule::at_start(
        r"I: NOTICE: Log filtering will replace '/?([^']+)' with '(?:<<|«)PKGBUILDDIR",
        |context, captures| context.add_system("build_path", &format!("/{}", &captures[1])),
    )
    .sample(
        "I: NOTICE: Log filtering will replace 'build/a-XyZ/a-1' with '<<PKGBUILDDIR>>'",
        "system build_path /build/a-XyZ/a-1",
    ),
];

/// The last `Package:` field.
#[derive(Default)]
struct PackageField(String);
