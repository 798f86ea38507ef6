use super::prelude::*;
use super::split_version;

pub const FORMAT: Format = Format::new("pacman", "Packages that pacman installs, as a list or a table", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(
        r"(?:Package|Pacote|Paket|Pakiet|Paquet|Pacchett|Пакет|软件包|パッケージ)\S* \(\d+\):? ",
        |context, captures| {
            parse_row(context, captures.rest());
            context.open_block(parse_row);
        },
    )
    .sample(
        "Packages (2) jsoncpp-1.9.5-1\n   spirv-headers-1:1.3-1\n\nTotal",
        "package jsoncpp 1.9.5-1; package spirv-headers 1:1.3-1",
    ),
    Rule::at_start(r":: \S+ \S+\.\.\.", |context, _| {
        context.open_block(|context, line| {
            if let Some(download) =
                pattern!(r"^\S+-[\d.]+-(x86_64|aarch64|armv7h|riscv64|i686|powerpc\w*) ").captures(line)
            {
                context.add_system_hint("arch", &download[1]);
            }
            line.contains("-any ")
        })
    })
    .sample(":: Retrieving packages...\n cmake-3.22.3-1-aarch64 downloading...", "system arch aarch64"),
    Rule::at_start(r"warning: (\S+) is up to date -- ", |context, captures| {
        split_version(&captures[1], 2).inspect(|(name, version)| context.add_package(Ecosystem::Pacman, name, version));
    })
    .sample("warning: zlib-1:1.3.1-2 is up to date -- skipping", "package zlib 1:1.3.1-2; warning"),
    Rule::at_start(r"error: (?:target not found|failed to prepare)", |context, captures| {
        context.add_error(Specificity::Specific, ErrorCategory::Resolver, 0, captures)
    })
    .sample("error: target not found: libfoo", "failure resolver"),
    Rule::at_start(r":: unable to satisfy dependency ", add_resolver_error::<0>)
        .sample(":: unable to satisfy dependency 'log>=9' required by client", "failure resolver"),
];

fn parse_row(context: &mut RuleContext, line: &str) -> bool {
    let is_version = |word: &&str| word.contains('-') && word.ends_with(|letter: char| letter.is_ascii_digit());
    let mut words = line.split_whitespace();
    // With `VerbosePkgLists`, a row is `repository/name [old_version] new_version`.
    if let Some((_, name)) = words.next().and_then(|first| first.split_once('/')) {
        return words
            .take_while(is_version)
            .last()
            .map(|version| context.add_package(Ecosystem::Pacman, name, version))
            .is_some();
    }
    let packages = line.split_whitespace().take_while(is_version).map_while(|word| split_version(word, 2));
    let package_count = packages.map(|(name, version)| context.add_package(Ecosystem::Pacman, name, version)).count();
    package_count > 0 || line.is_empty()
}
