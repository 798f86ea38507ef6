use super::prelude::*;
use crate::log::scanner::Line;
use bstr::ByteSlice;
use foldhash::HashSet;

pub const FORMAT: Format = Format::new(
    "maven",
    "Maven: the project, plugins, listed and downloaded artifacts (snapshots by timestamp) and the build status",
    RULES,
)
.with_finish(remove_unqualified_duplicates);

const RULES: &[Rule] = &[
    Rule::at_start(r"Building [^:/]+? (\d+\.[\w.-]+)(?: +\[\d+/\d+\])?$", |context, captures| {
        context.get_state::<ModuleVersion>().0 = captures[1].to_owned()
    })
    .sample(
        "[INFO] Building My App 2.4-SNAPSHOT\n[INFO] --- clean:3.2.0:clean (default-clean) @ app ---",
        "subject app 2.4-SNAPSHOT; source version 2.4-SNAPSHOT; package maven-clean-plugin 3.2.0",
    ),
    Rule::at_start(r"--- ([\w.-]+):(\d[\w.-]*):[\w-]+ (?:\([^)]*\) @ (\S+))?", |context, captures| {
        context.outcome.mark_progress();
        context.add_package(Ecosystem::Maven, &get_plugin_artifact_id(&captures[1]), &captures[2]);
        let version = std::mem::take(&mut context.get_state::<ModuleVersion>().0);
        if !version.is_empty() && !captures[3].is_empty() {
            context.set_subject(&captures[3], &version);
        }
    })
    .sample(
        "[INFO] --- maven-dependency-plugin:3.6.0:tree (default-cli) @ app ---\n\
         [INFO] +- junit:junit:jar:4.13.2:test\n[INFO] |  \\- org.hamcrest:hamcrest-core:jar:1.3:test",
        "package maven-dependency-plugin 3.6.0; package junit:junit 4.13.2 (resolved) direct; \
         package org.hamcrest:hamcrest-core 1.3 (resolved) for junit:junit",
    ),
    Rule::at_start(r"Default locale: (\w+), platform encoding: (\S+)", |context, captures| {
        context.add_system_hint("locale", &format!("{}.{}", &captures[1], &captures[2]))
    })
    .sample("Default locale: en_US, platform encoding: UTF-8", "system locale en_US.UTF-8"),
    // `Downloading` is not used: Maven prints it for every repository that it tries.
    Rule::parse_at_start(r"Downloaded from |Downloaded: |Download(?:ed)? http", parse_download).sample(
        "Downloaded from central: https://example.org/m2/org/a/core/9.2-SNAPSHOT/\
         core-9.2-20210927.162816-78.jar (2 kB at 9 kB/s)",
        "package org.a:core 9.2-20210927.162816-78",
    ),
    Rule::at_start(r#"OS name: "[^"]+", version: "([^"]+)", arch: "([^"]+)""#, |context, captures| {
        context.add_system_hint("kernel", &captures[1]);
        context.add_system_hint("arch", &captures[2]);
    })
    .sample(
        "OS name: \"linux\", version: \"5.4.0\", arch: \"amd64\", family: \"unix\"",
        "system arch amd64; system kernel 5.4.0",
    ),
    Rule::at_start(r"BUILD FAILURE", add_wrapper_error).sample("[INFO] BUILD FAILURE", "failure wrapper"),
    Rule::at_start(r"\[ERROR\] (?:Failed to execute goal|Plugin )", |context, captures| {
        // The line is a chain of causes that may exceed the quote limit, and the root cause is last.
        let transfer = pattern!(r"Could not (?:transfer|find) artifact ").captures(captures.text());
        let is_unresolved = captures.rest().contains("Could not resolve dependencies");
        let category = if is_unresolved { ErrorCategory::Resolver } else { ErrorCategory::Other };
        // Since 3.9, the next line names the dependency.
        let continuation_count = usize::from(is_unresolved && transfer.is_none());
        context.add_error(Specificity::Decisive, category, continuation_count, transfer.as_ref().unwrap_or(captures))
    })
    .sample("[ERROR] Failed to execute goal on project app: no such plugin", "failure other"),
    Rule::at_start(r"The following files have been resolved:", |context, _| {
        context.get_state::<NextListRecord>().0 = context.record + 1
    })
    .sample(
        "[INFO] The following files have been resolved:\n[INFO]    org.a:core:jar:1.1:compile\n[INFO] BUILD SUCCESS",
        "package org.a:core 1.1 (resolved); lists maven; success",
    ),
    // A row of `dependency:list`, or of a partial list such as that of `dependency:analyze`. The classifier is optional.
    Rule::at_start(
        r"([\w.-]+:[\w.-]+):[\w-]+:(?:[\w.-]+:)?(\d[\w.+-]*):(?:compile|runtime|test|provided|system)\b",
        |context, captures| {
            if context.get_state::<NextListRecord>().0 == context.record {
                context.get_state::<NextListRecord>().0 += 1;
                add_resolved_artifact(context, &captures[1], &captures[2]);
            } else {
                context.add_package(Ecosystem::Maven, &captures[1], &captures[2]);
            }
        },
    )
    .sample("[INFO]    org.a:native:jar:linux-x86_64:4.1.Final:compile", "package org.a:native 4.1.Final")
    .negative_sample("org.a:app:jar:1.0-SNAPSHOT"),
];

/// The version from `Building NAME VERSION`. The module's artifact ID follows in the first plugin header.
#[derive(Default)]
struct ModuleVersion(String);

/// The record that continues the output of `dependency:list`.
#[derive(Default)]
struct NextListRecord(u64);

/// Records an entry of a complete list or tree of the project's dependencies.
///
/// The list has its own scope because it omits plugins and their dependencies, which the log shows as downloads.
pub fn add_resolved_artifact(context: &mut RuleContext, name: &str, version: &str) {
    const SCOPE: &str = "resolved";
    context.add_fact(Kind::Package, Some(Ecosystem::Maven), SCOPE, name, version);
    context.mark_package_list(Ecosystem::Maven, SCOPE);
}

/// Returns the artifact ID of a plugin. Since 3.9, Maven prints only its goal prefix, such as `compiler`.
fn get_plugin_artifact_id(name: &str) -> String {
    /// The prefixes of plugins named `maven-PREFIX-plugin`. By convention, all others are `PREFIX-maven-plugin`.
    const APACHE_PREFIXES: &str = "antrun archetype assembly bundle checkstyle clean compiler dependency deploy ear ejb \
        enforcer failsafe gpg help install invoker jar jarsigner javadoc jxr plugin pmd release remote-resources \
        resources scm shade site source surefire toolchains war wrapper";
    if name.ends_with("-plugin") || name.contains("maven") {
        name.to_owned()
    } else if APACHE_PREFIXES.split(' ').any(|prefix| prefix == name) {
        format!("maven-{name}-plugin")
    } else {
        format!("{name}-maven-plugin")
    }
}

/// Parses a download line without capture groups, because with an empty cache these are most of the log.
fn parse_download(context: &mut RuleContext, line: &Line) -> bool {
    let url = line.text.split(|byte| *byte == b' ').find(|word| word.contains_str("://")).unwrap_or_default();
    let url = url.to_str_lossy();
    let segments: Vec<&str> = url.split('/').skip(3).collect();
    if let [directories @ .., artifact, directory, file] = &segments[..]
        && let Some(stem) = file.strip_suffix(".jar").or(file.strip_suffix(".pom"))
        && let Some(file_version) = stem.strip_prefix(artifact).and_then(|rest| rest.strip_prefix('-'))
    {
        let name = match find_group(directories, artifact) {
            Some(group) => format!("{}:{artifact}", group.join(".")),
            None => artifact.to_string(),
        };
        let version = if directory.ends_with("-SNAPSHOT") { file_version } else { directory };
        context.add_package(Ecosystem::Maven, &name, version);
    }
    true
}

/// Returns the suffix of `directories` that is the group ID, or `None` if the repository's own path is ambiguous.
fn find_group<'d>(directories: &'d [&'d str], artifact: &str) -> Option<&'d [&'d str]> {
    let after_root = || directories.iter().position(|name| matches!(*name, "maven2" | "m2")).map(|index| index + 1);
    let at_domain = || directories.iter().position(|name| matches!(*name, "org" | "com" | "net" | "io"));
    let at_last = || (directories.last() == Some(&artifact)).then(|| directories.len() - 1);
    let start = after_root().or_else(at_domain).or_else(at_last)?;
    Some(&directories[start..]).filter(|group| !group.is_empty())
}

/// Removes each `artifact` that the log also shows as `group:artifact` with the same version.
fn remove_unqualified_duplicates(context: &mut RuleContext) {
    let artifacts = context.get_facts().iter().filter(|fact| fact.ecosystem == Some(Ecosystem::Maven));
    let qualified: HashSet<(String, String)> =
        artifacts.filter_map(|fact| Some((fact.name.split_once(':')?.1.to_owned(), fact.value.clone()))).collect();
    if !qualified.is_empty() {
        context.retain(|fact| {
            fact.ecosystem != Some(Ecosystem::Maven) || !qualified.contains(&(fact.name.clone(), fact.value.clone()))
        });
    }
}
