use super::prelude::*;

pub const FORMAT: Format =
    Format::new("mock", "mock, Koji and Copr: build.log and root.log, separately or in one directory", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(r"(?:Mock Version:|mock\.py version) (\d[\w.]*)", |context, captures| {
        context.add_tool("mock", &captures[1])
    })
    .sample("INFO buildroot.py:665:  Mock Version: 6.0", "tool mock 6.0"),
    Rule::at_start(r"Building (?:target platforms:|for target) (\w+)", |context, captures| {
        if &captures[1] != "noarch" {
            context.add_system("arch", &captures[1]);
        }
    })
    .sample("Building for target aarch64", "system arch aarch64"),
    Rule::at_start(r"Dynamic buildrequires detected", |context, _| {
        // rpmbuild exits with an error to request more packages, and mock then runs it again.
        context.outcome.finish_harness(true);
        context.outcome.start_harness();
    })
    .sample("error: Failed build dependencies:\nDynamic buildrequires detected", ""),
    Rule::at_start(r"(Done)\(|ERROR: Exception\(", |context, captures| {
        context.set_result(!captures[1].is_empty(), captures)
    })
    .sample("INFO: Done(a-1-1.src.rpm) Config(fedora-41-x86_64) 0 minutes 9 seconds", "success"),
    Rule::at_start(r"kernel version == (\S+)", |context, captures| context.add_system("kernel", &captures[1])).sample(
        "DEBUG buildroot.py:865:  kernel version == 6.12.10-200.fc41.aarch64",
        "system kernel 6.12.10-200.fc41.aarch64",
    ),
    Rule::at_start(r"Start\((?:\S*/)?(\S+)-([^-\s]+-[^-\s]+)\.src\.rpm\)", |context, captures| {
        context.outcome.start_harness();
        context.set_subject(&captures[1], &captures[2]);
    })
    .sample(
        "INFO: Start(/results/a-1.2-1.fc41.src.rpm)  Config(fedora-41-x86_64)",
        "subject a 1.2-1.fc41; source version 1.2-1.fc41",
    ),
    Rule::at_start(r"Executing command: \[", |context, captures| {
        if captures.rest().contains("rpmbuild -b")
            && let Some((_, variables)) = captures.rest().split_once("] with env {")
        {
            for variable in pattern!(r"'([A-Z_]+)': '([^']*)'")
                .captures_iter(variables)
                .filter(|variable| &variable[1] != "HOSTNAME")
            {
                super::shell::add_variable(context, "mock", &variable[1], &variable[2]);
            }
        }
    })
    .sample(
        "Executing command: ['bash', '-c', 'rpmbuild -bb a.spec'] with env {'HOME': '/builddir'} and shell False",
        "env HOME /builddir (mock)",
    ),
    Rule::at_start(r"Copr build error", set_failed).sample("Copr build error: Build failed", "failure wrapper"),
];
