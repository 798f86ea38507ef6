use super::prelude::*;

pub const FORMAT: Format = Format::new(
    "apt",
    "Packages that apt, aptitude and dpkg fetch, unpack or set up; `dpkg -l` and `apt list --installed`; the \
     release in repository URLs",
    RULES,
);

const RULES: &[Rule] = &[
    Rule::at_start(
        r"(?:Setting up|Unpacking|Processing triggers for) [a-z0-9][^\s:]*(?::\w+)? \(\d[^\s)]*\) [.o]",
        |context, captures| {
            let [name, version, _] = captures.last_words();
            add_deb_package(context, name, version.trim_start_matches('(').trim_end_matches(')'))
        },
    )
    .sample("Setting up libinih1:amd64 (59-1) ...", "package libinih1 59-1")
    .negative_sample("Setting up the database (3 tables) ...\nUnpacking objects: 100% (3/3), done."),
    Rule::at_start(
        concat!(
            r"(?:Entpacken von|Paramétrage de|Configurando|A instalar|Configurazione di|Настраивается|正在设置)",
            r" (?:[^(]* )?([a-z0-9]\S*) \((\d[^\s)]*)\)"
        ),
        |context, captures| add_deb_package(context, &captures[1], &captures[2]),
    )
    .sample("Paramétrage de m4:amd64 (1.4.19-3) ...", "package m4 1.4.19-3"),
    // Only the first word of a download line is translated.
    Rule::at_start(
        r"(?:Get:|Holen:|Obter:|Des:|Réception de)\D*\d+ \S+ \S+ (?:\w+ )?[a-z0-9]\S+ \w+ \d\S* \[",
        |context, captures| {
            let [name, architecture, version, _] = captures.last_words();
            add_deb_package(context, name, version);
            if architecture != "all" {
                context.add_system_hint("arch", architecture);
            }
        },
    )
    .sample(
        "Get:7 http://apt.example.org/debian sid/main i386 make i386 4.4.1-2 [396 kB]",
        "package make 4.4.1-2; system arch i386; tool make 4.4.1",
    ),
    Rule::at_start(r"([^\s/]+)/\S*now (\d\S*) \w+ \[", |context, captures| {
        add_listed_package(context, &captures[1], &captures[2])
    })
    .sample("bc/stable,now 1.07.1-3+b1 amd64 [installed]", "package bc 1.07.1-3+b1"),
    Rule::at_start(r"(?:[+$] )?(?:sudo (?:-E )?)?apt(?:-get)? (?:-\S+ )*install ", |context, captures| {
        let names = captures.rest().split(' ').filter(|word| !word.starts_with('-'));
        // In a log without newlines, apt's capitalized output follows the last package name.
        for name in names.take_while(|word| word.starts_with(|letter: char| letter.is_ascii_lowercase())) {
            context.add_direct_dependency(name.split(['=', ':']).next().unwrap_or(name));
        }
    })
    .sample("+ sudo apt-get -q install -y m4\nSetting up m4 (1.4) ...", "package m4 1.4 direct"),
    Rule::at_start(r"[ih]i +([^\s:]+)(?::\w+)? +(\d\S*) ", |context, captures| {
        add_listed_package(context, &captures[1], &captures[2])
    })
    .sample("ii  binutils-common:amd64  2.35.2-2  amd64  Common files", "package binutils-common 2.35.2-2"),
    Rule::at_start(r"(\S+) is already the newest version \((\S+)\)", |context, captures| {
        add_deb_package(context, &captures[1], &captures[2])
    })
    .sample("fakeroot is already the newest version (1.31-1.2).", "package fakeroot 1.31-1.2"),
    Rule::at_start(r"(\S+) set to manually installed", |context, captures| context.add_direct_dependency(&captures[1]))
        .sample("Setting up bison (2:3.8) ...\nbison set to manually installed.", "package bison 2:3.8 direct"),
    Rule::at_start(
        concat!(
            r"(?:E|Error): (?:Unable to (?:locate package|correct problems|satisfy)",
            r"|Package \S+ has no installation candidate|Version \S+ for \S+ was not found)"
        ),
        |context, captures| context.add_error(Specificity::Specific, ErrorCategory::Resolver, 0, captures),
    )
    .sample("E: Unable to locate package libfoo-dev", "failure resolver"),
    Rule::at_start(
        r"The following packages have unmet dependencies:|Unsatisfied dependencies:",
        |context, captures| context.add_error(Specificity::Specific, ErrorCategory::Resolver, 2, captures),
    )
    .sample(
        "The following packages have unmet dependencies:\n a : Depends: b but it is not installable",
        "failure resolver",
    ),
    // Third-party repositories may use any suite, but only the distribution has update and security suites.
    Rule::at_start(r"(?:Get|Hit):\d+ (\S+) ([a-z]+)(?:-updates|-security|/updates) InRelease", |context, captures| {
        let distribution = match &captures[1] {
            url if url.contains("ubuntu") => "Ubuntu ",
            url if url.contains("debian") => "Debian ",
            _ => "",
        };
        context.add_fact(Kind::System, None, "apt", "os", &format!("{distribution}{}", &captures[2]));
    })
    .sample("Hit:2 http://apt.example.org/debian trixie-updates InRelease", "system os Debian trixie (apt)")
    .negative_sample("Get:4 https://vendor.example.org/debian stable InRelease [1825 B]"),
];

/// Records a Debian package, except the placeholder packages that build tools generate from `Build-Depends`.
pub fn add_deb_package(context: &mut RuleContext, name: &str, version: &str) {
    if !name.ends_with("-dummy") && !name.ends_with("-build-deps") {
        context.add_package(Ecosystem::Deb, name.split(':').next().unwrap_or(name), version);
    }
}

fn add_listed_package(context: &mut RuleContext, name: &str, version: &str) {
    add_deb_package(context, name, version);
    context.mark_list(Kind::Package, Some(Ecosystem::Deb), &Scope::GLOBAL, super::MIN_SYSTEM_PACKAGE_COUNT);
}

/// Records each package in a `Build-Depends` field as a direct dependency.
pub fn add_build_dependencies(context: &mut RuleContext, field: &str) {
    for name in field.split([',', '|']).filter_map(|relation| relation.trim_start().split([' ', ':', '(']).next()) {
        context.add_direct_dependency(name);
    }
}
