use super::prelude::*;

pub const FORMAT: Format =
    Format::new("apk", "abuild and apk: the package being built, the installed packages and the Alpine release", RULES);

const RULES: &[Rule] = &[
    Rule::at_start(
        concat!(
            r"\( *\d+/\d+\) (?:Installing|Upgrading|Downgrading|Replacing) ([^\s.@]\S*?)(?:@\w+)? \(",
            r"(?:\S+ -> )?([^\s)]+)\)"
        ),
        |context, captures| context.add_package(Ecosystem::Apk, &captures[1], &captures[2]),
    )
    .sample("(3/21) Installing musl-dev (1.2.4-r2)", "package musl-dev 1.2.4-r2"),
    Rule::at_start(r">>> (\S+): (?:Building \S+ (\S+) \(using abuild|Build complete at)", |context, captures| {
        match &captures[2] {
            "" => context.set_result(true, captures),
            version => {
                context.outcome.start_harness();
                context.set_subject(&captures[1], version);
            }
        }
    })
    .sample(
        ">>> zlib: Building main/zlib 1.3.1-r0 (using abuild 3.12.0-r0) started Mon",
        "subject zlib 1.3.1-r0; source version 1.3.1-r0",
    ),
    Rule::at_start(r">>> ERROR: \S+: \w+ failed", set_failed)
        .sample(">>> ERROR: zlib: build failed", "failure wrapper"),
    Rule::at_start(r">>> \S+: Installing for \w+:((?: [a-z][\w+.:<>=~-]*)+)", |context, captures| {
        captures[1]
            .split(' ')
            .filter_map(|requirement| requirement.split(['<', '>', '=', '~']).next())
            .for_each(|name| context.add_direct_dependency(name))
    })
    .sample(
        ">>> a: Installing for build: zlib-dev>=1.2\n(1/1) Installing zlib-dev (1.3-r0)",
        "package zlib-dev 1.3-r0 direct",
    ),
    Rule::at_start(r"ERROR: (?:unable to select|unsatisfiable)", add_resolver_error::<2>)
        .sample("ERROR: unable to select packages:\n  libfoo (no such package):", "failure resolver"),
    Rule::at_start(
        r"(?:fetch |\S+ \[)https?://\S+/(?:v(\d+\.\d+)|(edge))/main(?:/\w+/APKINDEX|\])",
        |context, captures| {
            context.add_fact(Kind::System, None, "apk", "os", &format!("Alpine {}", captures.any()));
        },
    )
    .sample("fetch https://apk.example.org/alpine/v3.21/main/x86_64/APKINDEX.tar.gz", "system os Alpine 3.21 (apk)")
    .negative_sample("fetch https://apk.example.org/alpine/edge/testing/x86_64/APKINDEX.tar.gz"),
];
