use super::prelude::*;
use super::{autoconf, machine, shell, tree};

pub const FORMAT: Format = Format::new(
    "poudriere",
    "poudriere and pkg: the jail, its environments, OPTIONS, make.conf and installed packages",
    RULES,
);

const RULES: &[Rule] = &[
    Rule::at_start(r"build started at (\d{4}-\d\d-\d\dT[\d:+-]+|.{15,40}? \d{4}\b)", |context, captures| {
        context.outcome.start_harness();
        machine::add_date(context, &captures[1]);
    })
    .sample(
        "build started at Fri Apr  5 04:04:21 BST 2024",
        "system date Fri Apr 5 04:04:21 BST 2024; system timezone BST",
    ),
    Rule::at_start(r"(?:package name:|===> +Cleaning for) (\S+)-(\S+)", |context, captures| {
        context.set_subject(&captures[1], &captures[2])
    })
    .sample("package name: py39-wheel-0.43.0", "subject py39-wheel 0.43.0; source version 0.43.0"),
    Rule::at_start(
        concat!(
            r"building for: FreeBSD (\S+) (\S+) FreeBSD .{0,200}?\b(amd64|i386|arm64|aarch64|armv\d",
            r"|powerpc\w*|riscv\w*)\b"
        ),
        |context, captures| {
            context.add_system("hostname", &captures[1]);
            context.add_system("os", &format!("FreeBSD {}", &captures[2]));
            context.add_system("arch", &captures[3]);
        },
    )
    .sample(
        "building for: FreeBSD job-03 14.0-RELEASE FreeBSD 14.0-RELEASE amd64",
        "system arch amd64; system hostname job-03; system os FreeBSD 14.0-RELEASE",
    ),
    Rule::at_start(r"Poudriere version: \D*(\S+)", |context, captures| context.add_tool("poudriere", &captures[1]))
        .sample("Poudriere version: poudriere-git-3.4.1", "tool poudriere 3.4.1"),
    Rule::at_start(r"Port dir last git commit: (\w+)", |context, captures| {
        context.add_source("revision", &captures[1])
    })
    .sample("Port dir last git commit: 850835c213", "source revision 850835c213"),
    Rule::at_start(
        concat!(
            r"---?(?:Begin )?(CONFIGURE_ENV|MAKE_ENV|CONFIGURE_ARGS|PLIST_SUB|SUB_LIST|make\.conf",
            r"|OPTIONS List|Poudriere Port Flags/Env)---?"
        ),
        |context, captures| {
            context.get_state::<SectionHeading>().0 = captures[1].to_owned();
            parse_section_line(context, captures.rest().trim_start());
            context.open_block(parse_section_line);
        },
    )
    .sample(
        "--MAKE_ENV--\nCC=\"cc\" NO_LINT=YES\n--End MAKE_ENV--\n--PLIST_SUB--\nOSREL=14.0\n\
         --End PLIST_SUB--\n---Begin OPTIONS List---\n  DOCS=on: Build docs\n---End OPTIONS List---",
        "env CC cc; env NO_LINT YES; flag DOCS on; lists env",
    ),
    Rule::at_start(r"---?End [\w. /]+?--+", |context, _| context.get_state::<SectionHeading>().0.clear())
        .sample("--End MAKE_ENV--", ""),
    Rule::at_start(r"Installing (\S+)-(\d[^\s-]*?)\.\.\.", |context, captures| {
        add_freebsd_package(context, &captures[1], &captures[2]);
        tree::start_tree(context, Ecosystem::Freebsd, &captures[1]);
    })
    .sample(
        "[job-01] Installing gmake-4.4...\n[job-01] `-- Installing gettext-0.22...\n\
         [job-01] |   `-- Installing indexinfo-0.3...",
        "package gmake 4.4; package gettext 0.22 for gmake; package indexinfo 0.3 for gettext",
    ),
    Rule::at_start(
        r"===> +(?:Installing existing package /packages/All/(\S+)-|(Configuring|Building|Staging) for )",
        |context, captures| match &captures[2] {
            "" => context.add_direct_dependency(&captures[1]),
            phase => {
                context.outcome.start_phase();
                if phase == "Configuring" {
                    // The jail starts empty, and all build dependencies are installed before this phase.
                    context.mark_package_list(Ecosystem::Freebsd, &Scope::GLOBAL);
                }
            }
        },
    )
    .sample("===>  Configuring for curl-8.7.1\n\n", "lists freebsd"),
    Rule::at_start(r"=> (?:\S+ is not in |\w+ Checksum mismatch|Couldn't fetch it)", add_missing_error)
        .sample("=> a-1.0.tar.gz is not in /usr/ports/misc/a/distinfo.", "failure missing"),
    Rule::at_start(r"build of \S+ (?:\| )?(?:\S+ )?ended at \w", |context, _| context.outcome.end_harness())
        .sample("build of ftp/curl | curl-8.7.1 ended at Fri", "success"),
    Rule::at_start(r"!!! build failure encountered", set_failed)
        .sample("!!! build failure encountered !!!", "failure wrapper"),
    Rule::at_start(r"\*\*\* Error code \d+( \(ignored\))?", |context, captures| match &captures[1] {
        "" => context.set_failed(captures),
        _ => context.outcome.mark_progress(),
    })
    .sample("*** Error code 1", "failure wrapper"),
];

/// Records a FreeBSD package, except the one being built, which poudriere installs to test it.
pub fn add_freebsd_package(context: &mut RuleContext, name: &str, version: &str) {
    if Some(name) != context.get_subject_name() {
        context.add_package(Ecosystem::Freebsd, name, version);
    }
}

/// The heading of the current section.
#[derive(Default)]
struct SectionHeading(String);

fn parse_section_line(context: &mut RuleContext, line: &str) -> bool {
    if line.starts_with("--End ") || line.starts_with("---End ") {
        return false;
    }
    let heading = context.get_state::<SectionHeading>().0.clone();
    match heading.as_str() {
        "CONFIGURE_ENV" | "MAKE_ENV" => {
            let scope = if heading == "MAKE_ENV" { "make" } else { &*Scope::CONFIGURE };
            shell::add_assignments(context, scope, line);
            context.mark_list(Kind::Env, None, scope, 1);
        }
        "CONFIGURE_ARGS" => autoconf::add_configure_options(context, line),
        "make.conf" if crate::log::scanner::parse_assigned_name(line.as_bytes()).is_some() => {
            let (name, value) = line.split_once('=').unwrap_or_default();
            context.add_env("make.conf", name, &shell::unquote_value(value.trim()));
        }
        "OPTIONS List" => {
            for option in pattern!(r"(\w+)=(on|off):").captures_iter(line) {
                context.add_fact(Kind::Flag, None, "options", &option[1], &option[2]);
            }
        }
        _ => {}
    }
    true
}
