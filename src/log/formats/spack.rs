use super::autoconf;
use super::prelude::*;

pub const FORMAT: Format = Format::new(
    "spack",
    "Spack: concretized specs, install prefixes with their hashes, the compiler, command lines and the build \
     status",
    RULES,
);

const RULES: &[Rule] = &[
    Rule::anywhere("opt/spack/", |context, captures| parse_install_prefixes(context, captures.text())).sample(
        "-I/s/opt/spack/linux-sles15-zen3/gcc-12.3.0/zlib-ng-2.1.6-m7spivfvsb7llqbtvxckef2zneclqi73",
        "package zlib-ng 2.1.6 m7spivf; tool gcc 12.3.0",
    ),
    Rule::at_start(r"(?:==> Installing|/usr \(external) \S+-[a-z2-7]{32}", |context, captures| {
        context.get_state::<Install>().has_multiple_packages = true;
        parse_install_prefixes(context, &captures[0]);
    })
    .sample(
        "==> Installing xz-5.4.6-m7spivfvsb7llqbtvxckef2zneclqi73 [2/9]\n==> xz: Executing phase: 'build'",
        "package xz 5.4.6 m7spivf",
    ),
    // The concurrent installer prints each change of state. Its status column has been stripped as a line prefix.
    Rule::at_start(
        r"([a-z2-7]{7}) ([\w-]+)@([\w.-]+) (?:staging|fetching from build cache|failed: /)",
        |context, captures| {
            context.get_state::<Install>().has_multiple_packages = true;
            add_spack_package(context, &captures[2], &captures[3], &captures[1]);
        },
    )
    .sample("[ ] m7spivf xz@5.4.6 staging (1s)", "package xz 5.4.6 m7spivf"),
    // The status column is `-`, or has been stripped as a line prefix. A short hash may follow it.
    Rule::at_start(
        concat!(
            r"(?:- +)?(?:(?<hash>[a-z2-7]{7}) +)?(?<caret>\^?)(?<name>[\w-]+)@=?(?<version>\w[\w.-]*)",
            r"(?<variants>.*(?: arch=| platform=)\S+)"
        ),
        parse_spec,
    )
    .sample(
        " -   hdf5@1.14.3%gcc@12.3.0 arch=linux-rhel9-zen4\n[+]      ^cmake@3.27.9 arch=linux-rhel9-zen4\n\
         [+]          ^curl@8.7.1 arch=linux-rhel9-zen4\n[+]  m7spivf  xz@5.4.6 arch=linux-rhel9-zen4",
        "package hdf5 1.14.3; package cmake 3.27.9 direct; package curl 8.7.1 for cmake; tool gcc 12.3.0; \
         tool cmake 3.27.9; package xz 5.4.6 m7spivf",
    ),
    Rule::at_start(r"==> (\S+): (?:Executing phase|(Successfully installed))", |context, captures| {
        if !context.get_state::<Install>().has_multiple_packages {
            context.set_subject(&captures[1], "");
        }
        if captures[2].is_empty() { context.outcome.start_phase() } else { context.outcome.mark_passed() }
    })
    .sample("==> zlib: Executing phase: 'install'", "subject zlib"),
    Rule::at_start(
        r"==> Error: (ProcessError|Installation request failed|The following packages failed|\S+: Package was not)?",
        |context, captures| match &captures[1] {
            "" => add_other_error::<1>(context, captures),
            _ => add_wrapper_error(context, captures),
        },
    )
    .sample("==> Error: ProcessError: Command exited with status 2:", "failure wrapper"),
    Rule::at_start(r"\* \*\*Spack:\*\* (\d\S*)", |context, captures| context.add_tool("spack", &captures[1]))
        .sample("* **Spack:** 0.22.1", "tool spack 0.22.1"),
    Rule::at_start(r"'/\S+' (?:'[^']*' )*?'--?[a-zA-Z]", |context, captures| {
        if ["cmake' ", "configure' ", "meson' "].iter().any(|program| captures.text().contains(program)) {
            autoconf::add_configure_options(context, captures.text());
        }
    })
    .sample("==> [2025-04-21-18:03:10.828679] '/src/configure' '--enable-shared'", "flag --enable-shared; lists flag"),
];

#[derive(Default)]
struct Install {
    /// Whether this is the output of `spack install`, as opposed to the build log of one package.
    has_multiple_packages: bool,
    /// The depth and name of each ancestor of the current spec.
    ancestors: Vec<(usize, String)>,
}

fn parse_spec(context: &mut RuleContext, captures: &Captures) {
    let [hash, name, version, variants] = ["hash", "name", "version", "variants"].map(|group| captures.named(group));
    let column = context.indent + captures.range().end - variants.len() - version.len() - name.len();
    let depth = if captures.named("caret").is_empty() { 0 } else { column };
    let ancestors = &mut context.get_state::<Install>().ancestors;
    ancestors.truncate(ancestors.partition_point(|(ancestor_depth, _)| *ancestor_depth < depth));
    let parent = ancestors
        .last()
        .map(|(ancestor_depth, parent)| if *ancestor_depth == 0 { String::new() } else { parent.clone() });
    ancestors.push((depth, name.to_owned()));
    if let Some(parent) = parent {
        context.add_dependency(&parent, name);
    }
    add_spack_package(context, name, version, hash);
    if let Some(compiler) = pattern!(r"%(?:[\w,]+=)?([a-z-]+)@=?(\d[\d.]*)").captures(captures.text()) {
        context.add_fact(Kind::Tool, None, &Scope::FROM_PATH, &compiler[1], &compiler[2]);
    }
}

/// Records each `name-version-hash` in `text`, and the compiler that its parent directory names.
fn parse_install_prefixes(context: &mut RuleContext, text: &str) {
    let prefix = pattern!(r"(?:/([a-z-]+)-(\d[\d.]*))?[/ ]([\w+-]+?)-(\d[\w.-]*?|develop|main|master)-([a-z2-7]{32})");
    for captures in prefix.captures_iter(text).filter(|captures| !captures[3].starts_with("spack-stage")) {
        if !captures[1].is_empty() {
            context.add_fact(Kind::Tool, None, &Scope::FROM_PATH, &captures[1], &captures[2]);
        }
        add_spack_package(context, &captures[3], &captures[4], &captures[5][..7]);
    }
}

fn add_spack_package(context: &mut RuleContext, name: &str, version: &str, hash: &str) {
    if Some(name) == context.get_subject_name() {
        context.set_subject(name, version);
    } else {
        super::add_package_with_build(context, Ecosystem::Spack, "", name, version, hash);
    }
}
