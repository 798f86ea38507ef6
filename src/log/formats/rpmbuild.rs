use super::prelude::*;

pub const FORMAT: Format =
    Format::new("rpmbuild", "rpmbuild: its phases, patches, the output package and the build status", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"Executing\(", |context, _| context.outcome.start_phase())
        .sample("a.c:1:1: error: expected ';'\nExecuting(%install): /bin/sh -e /var/tmp/rpm-tmp.VBjkr7", ""),
    Rule::at_start(r"Wrote: \S*/([^/\s]+)-([^-\s]+-[^-\s]+)\.(\w+)\.rpm", |context, captures| {
        context.set_subject(&captures[1], &captures[2]);
        if !captures[3].ends_with("src") {
            context.outcome.mark_finished();
        }
    })
    .sample("Wrote: /build/RPMS/x86_64/a-1.2-1.x86_64.rpm", "subject a 1.2-1; source version 1.2-1; success"),
    Rule::at_start(r"error: Bad exit status", set_failed)
        .sample("error: Bad exit status from /var/tmp/rpm-tmp.UmeVW7 (%check)", "failure wrapper"),
    Rule::at_start(
        r"error: (?:(Failed) build dependencies|Installed \(but unpackaged\)|File not found)",
        |context, captures| {
            let category = if captures[1].is_empty() { ErrorCategory::Missing } else { ErrorCategory::Resolver };
            context.add_error(Specificity::Specific, category, 1, captures)
        },
    )
    .sample("error: Failed build dependencies:\n\tcmake is needed by a-1-1.x86_64", "failure resolver"),
    Rule::at_start(r"Processing files: (\S+)-([^-\s]+-[^-\s]+)\.\w+", |context, captures| {
        context.set_subject(&captures[1], &captures[2])
    })
    .sample("Processing files: a-1.2-1.noarch", "subject a 1.2-1; source version 1.2-1"),
    Rule::at_start(r"Checking for unpackaged file\(s\): \S+ \S+", |context, _| context.outcome.start_phase()).sample(
        "a.c:1:1: error: expected ';'\nChecking for unpackaged file(s): /usr/lib/rpm/check-files /b/a-1-1.noarch",
        "",
    ),
    Rule::at_start(
        r"\+ (?:/usr/lib/rpm/rpmuncompress|/usr/bin/cat|/bin/cat) \S+/SOURCES/(\S+\.(?:patch|diff))",
        |context, captures| context.add_source("patch", &captures[1]),
    )
    .sample("+ /usr/lib/rpm/rpmuncompress /builddir/build/SOURCES/gcc14.patch", "source patch gcc14.patch"),
    Rule::at_start(r"setting (SOURCE_DATE_EPOCH)=(\d+)", |context, captures| {
        context.add_env(&Scope::SCRIPT, &captures[1], &captures[2])
    })
    .sample("setting SOURCE_DATE_EPOCH=1700000000", "env SOURCE_DATE_EPOCH 1700000000"),
];
