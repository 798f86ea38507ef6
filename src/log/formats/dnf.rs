use super::prelude::*;
use super::{MIN_SYSTEM_PACKAGE_COUNT, split_version};
use foldhash::HashMap;

/// Expands to a regex that matches an RPM architecture.
macro_rules! architecture {
    () => {
        "(?:x86_64|noarch|aarch64|i686|i586|ppc64le|ppc64|s390x|armv7hl|riscv64)"
    };
}

pub const FORMAT: Format =
    Format::new("dnf", "Transactions of yum, dnf4, dnf5 and zypper; `rpm -qa` and `dnf list --installed`", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(
        concat!(
            r"(?:Installing|Upgrading|Updating|Downgrading|Removing|Skipping packages)[a-z/ ]*:(?:$| \D)",
            r"|Transaction Summary"
        ),
        |context, captures| {
            context.get_state::<Transaction>().section = match captures.words() {
                ["Installing:"] => Section::Requested,
                ["Removing" | "Removing:" | "Skipping"] => Section::NotInstalled,
                _ => Section::Other,
            }
        },
    )
    .sample("Installing:\n m4 noarch 1.4-1 base 9 k\nRemoving:\n bc noarch 1.0-1 @base 9 k", "package m4 1.4-1 direct"),
    Rule::at_start(concat!(r"[\w+.-]+ +", architecture!(), r" +\d[^\s-]*-[^\s-]+ "), |context, captures| {
        let [name, architecture, version] = captures.words();
        let section = context.get_state::<Transaction>().section;
        if section == Section::Requested {
            context.add_direct_dependency(name);
        }
        // dnf5 prints the old version in a `replacing` row below the new one.
        if section != Section::NotInstalled && name != "replacing" {
            add_rpm_package(context, name, version, architecture);
        }
    })
    .sample(" glibc   aarch64 2.41-2.fc42   build   6.3 MiB", "package glibc 2.41-2.fc42; system arch aarch64"),
    // Progress lines also cover packages whose long name wraps in the transaction table.
    Rule::at_start(r"(?:Installing *|Upgrading +|Updating +|Downgrading +): \S+", |context, captures| {
        let [package] = captures.last_words();
        parse_nevra(context, package)
    })
    .sample("  Installing       : 1:findutils-4.5-6.el7.noarch    66/154", "package findutils 1:4.5-6.el7"),
    Rule::at_start(r"\( *\d+/\d+\) Installing: (\S+)", |context, captures| parse_nevra(context, &captures[1]))
        .sample("( 2/15) Installing: m4-1.4.19-1.3.noarch [....done]", "package m4 1.4.19-1.3"),
    Rule::at_start(concat!(r"[\w+.-]+-\d[\w:.+~^]*-[\w.+~^]+\.", architecture!(), r"(?:$| )"), |context, captures| {
        for word in captures.text().split_ascii_whitespace().take_while(|word| has_architecture(word)) {
            parse_nevra(context, word);
            context.mark_list(Kind::Package, Some(Ecosystem::Rpm), &Scope::GLOBAL, MIN_SYSTEM_PACKAGE_COUNT);
        }
    })
    .sample("bash-5.2.26-3.fc40.x86_64", "package bash 5.2.26-3.fc40; system arch x86_64"),
    // A row without an epoch or `@repository` may list a package that is available but not installed.
    Rule::at_start(
        concat!(r"[^\s=]+\.", architecture!(), r" +(?:\d+:\S+ *$|\d+:\S+ +\S+\.|\d\S+ +@)"),
        |context, captures| {
            for entry in pattern!(r"[\w+.-]+\.\w+ +\d\S*-\S+").captures_iter(captures.text()) {
                let [name, version] = entry.words();
                let (name, architecture) = name.rsplit_once('.').unwrap_or_default();
                add_rpm_package(context, name, version, architecture);
            }
        },
    )
    .sample(
        "  acl.noarch 0:2.2-1.el7   xz.noarch 0:5.2-2.el7\nm4.noarch  1.4-1  @base",
        "package acl 2.2-1.el7; package xz 5.2-2.el7; package m4 1.4-1",
    ),
    Rule::at_start(r#"Package "?([^\s"]+)"? (?:is )?already installed"#, |context, captures| {
        parse_nevra(context, &captures[1])
    })
    .sample(
        "Package \"tar-2:1.35-4.fc41.noarch\" is already installed.\ntar-1.35-4.fc41.noarch",
        "package tar 2:1.35-4.fc41",
    ),
    Rule::at_start(
        r"Problem(?: \d+)?: |No matching package to install|No match for argument|nothing provides",
        add_resolver_error::<1>,
    )
    .sample("Problem: nothing provides requested python3dist(a) >= 2", "failure resolver"),
    // dnf5 marks installed packages only by this heading.
    Rule::at_start(r"Installed [pP]ackages$", |context, _| context.open_block(parse_installed_row))
        .sample("Installed packages\nbash.noarch  5.3.0-2.fc43  fedora", "package bash 5.3.0-2.fc43"),
];

#[derive(Clone, Copy, Default, PartialEq)]
enum Section {
    Requested,
    NotInstalled,
    #[default]
    Other,
}

#[derive(Default)]
struct Transaction {
    /// The current section of the transaction table.
    section: Section,
    /// Versions that have an epoch, by package name. `rpm -qa` omits the epoch, which must not look like a second
    /// version.
    epoch_versions: HashMap<String, String>,
    is_architecture_recorded: bool,
}

/// Whether `word` has an RPM architecture suffix, such as `.x86_64`.
pub fn has_architecture(word: &str) -> bool {
    word.rsplit_once('.').is_some_and(|(_, suffix)| architecture!().split([':', '|', ')']).any(|name| name == suffix))
        && !word.ends_with('.')
}

/// Parses `name-version-release.arch`. dnf prints the epoch before the version, and yum before the name.
fn parse_nevra(context: &mut RuleContext, word: &str) {
    if let Some((package_name, architecture)) = word.rsplit_once('.').filter(|_| has_architecture(word))
        && let Some((name, version)) = split_version(package_name, 2).filter(|(_, version)| starts_with_digit(version))
    {
        match name.split_once(':') {
            Some((epoch, name)) => add_rpm_package(context, name, &format!("{epoch}:{version}"), architecture),
            None => add_rpm_package(context, name, version, architecture),
        }
    }
}

fn add_rpm_package(context: &mut RuleContext, name: &str, version: &str, architecture: &str) {
    let version = version.strip_prefix("0:").unwrap_or(version);
    let Transaction { epoch_versions, is_architecture_recorded, .. } = context.get_state();
    let is_first_architecture = architecture != "noarch" && !std::mem::replace(is_architecture_recorded, true);
    if version.contains(':') && epoch_versions.len() < crate::limits::MAX_FACTS_PER_KIND {
        epoch_versions.insert(name.to_owned(), version.to_owned());
    }
    let epoch_version = epoch_versions
        .get(name)
        .filter(|epoch_version| epoch_version.split_once(':').is_some_and(|(_, rest)| rest == version))
        .cloned();
    context.add_package(Ecosystem::Rpm, name, epoch_version.as_deref().unwrap_or(version));
    if is_first_architecture {
        context.add_system_hint("arch", architecture);
    }
}

fn parse_installed_row(context: &mut RuleContext, line: &str) -> bool {
    let Some(row) = pattern!(r"^([\w+.-]+)\.(\w+) +(\d\S*-\S+) +\S+$").captures(line) else { return false };
    add_rpm_package(context, &row[1], &row[3], &row[2]);
    context.mark_list(Kind::Package, Some(Ecosystem::Rpm), &Scope::GLOBAL, MIN_SYSTEM_PACKAGE_COUNT);
    true
}
