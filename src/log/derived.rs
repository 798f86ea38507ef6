//! Derives facts from other facts, such as the time zone from `TZ` and a compiler version from its package.

use super::context::RuleContext;
use crate::model::{Ecosystem, Fact, Kind, Scope};
use crate::text::flags::parse_options;
use crate::text::pattern::pattern;
use foldhash::HashSet;

/// Each derived fact, with the variables that provide its value in order of priority.
const VARIABLE_SOURCES: &[(Kind, &str, &[&str])] = &[
    (Kind::System, "hostname", &["HOSTNAME", "SLURMD_NODENAME", "NODE_NAME", "COMPUTERNAME"]),
    (Kind::System, "user", &["BUILDUSERNAME", "USER", "LOGNAME", "USERNAME"]),
    (Kind::System, "timezone", &["TZ"]),
    (Kind::System, "locale", &["LC_ALL", "LANG"]),
    (Kind::System, "shell", &["SHELL"]),
    (Kind::System, "build_path", &["CI_PROJECT_DIR", "GITHUB_WORKSPACE", "WORKSPACE", "PWD"]),
    (
        Kind::Source,
        "revision",
        &[
            "GIT_COMMIT",
            "CI_COMMIT_SHA",
            "GITHUB_SHA",
            "TRAVIS_COMMIT",
            "CIRCLE_SHA1",
            "BUILD_SOURCEVERSION",
            "BUILDKITE_COMMIT",
        ],
    ),
];

/// Adds the derived facts. Call it after every format has finished.
pub fn add_derived_facts(context: &mut RuleContext) {
    context.format = "";
    let mut derived = derive_from_variables(context.get_facts());
    derived.extend(derive_flags(context.get_facts()));
    derived.extend(derive_tools(context.get_facts()));
    for fact in derived {
        context.location = fact.location;
        if let Some(added) = context.add_fact(fact.kind, None, &fact.scope, &fact.name, &fact.value) {
            (added.details, added.template) = (fact.details, None);
        }
    }
    remove_redundant_facts(context);
}

/// Creates a fact with the location and excerpt of `origin`.
fn create_derived_fact(origin: &Fact, kind: Kind, scope: &str, name: &str, value: &str) -> Fact {
    let mut fact = Fact { scope: scope.into(), ..Fact::new(kind, name, value, origin.location.clone()) };
    if !origin.details().excerpt.is_empty() {
        fact.details_mut().excerpt = origin.details().excerpt.clone();
    }
    if origin.details().truncated {
        fact.details_mut().truncated = origin.value.ends_with(value);
    }
    fact
}

fn derive_from_variables(facts: &[Fact]) -> Vec<Fact> {
    let variables: Vec<&Fact> = facts.iter().filter(|fact| fact.kind == Kind::Env && !fact.value.is_empty()).collect();
    let find_variable = |name: &str| variables.iter().copied().find(|fact| fact.name == name);
    let mut derived = Vec::new();
    for &(kind, name, sources) in VARIABLE_SOURCES {
        let is_explicit = facts.iter().any(|fact| fact.kind == kind && fact.name == name && fact.scope != Scope::HINT);
        if let Some(origin) =
            sources.iter().find_map(|source| find_variable(source)).filter(|origin| !is_explicit && origin.value != "/")
        {
            derived.push(create_derived_fact(origin, kind, "", name, &origin.value));
        }
    }
    for origin in ["DEB_BUILD_OPTIONS", "MAKEFLAGS", "MAKEOPTS"].into_iter().filter_map(find_variable) {
        if let Some(jobs) = pattern!(r"(?:parallel=|-j ?)(\d+)").captures(&origin.value) {
            derived.push(create_derived_fact(origin, Kind::System, "", "jobs", &jobs[1]));
        }
    }
    derived
}

/// Returns a flag for each option in a variable such as `CFLAGS`. The variable name is the scope.
fn derive_flags(facts: &[Fact]) -> Vec<Fact> {
    const FLAG_VARIABLES: &[&str] =
        &["CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "FFLAGS", "FCFLAGS", "RUSTFLAGS", "RPM_OPT_FLAGS", "CMAKE_ARGS"];
    let variables = facts.iter().filter(|fact| fact.kind == Kind::Env && FLAG_VARIABLES.contains(&fact.name.as_str()));
    let parse_flags = |origin: &Fact| {
        let options = parse_options(&origin.value).into_iter();
        options
            .map(|(name, value)| create_derived_fact(origin, Kind::Flag, &origin.name, &name, &value))
            .collect::<Vec<_>>()
    };
    // Take one more than the limit, so that `FactBudget` reports the overflow.
    variables.flat_map(parse_flags).take(crate::limits::MAX_FACTS_PER_KIND + 1).collect()
}

/// Returns the tool that `package` provides, if the package version is also the tool version.
fn get_provided_tool(package: &Fact) -> Option<&'static str> {
    const BUILD_TOOLS: &[&str] = &["cmake", "ninja", "meson"];
    const DISTRIBUTION_TOOLS: &[&str] =
        &["gcc", "clang", "python", "perl", "make", "autoconf", "automake", "rustc", "node", "ruby", "go"];
    let ecosystem = package.ecosystem.filter(|_| {
        package.scope != Scope::SUPERSEDED && package.name.len() < 24 && !package.name.starts_with("lib")
    })?;
    let name = package.name.rsplit('/').next()?.to_ascii_lowercase();
    let name = match name.as_str() {
        "python3" => "python",
        "gcccore" | "gcc_impl_linux-64" => "gcc",
        "ninja-build" => "ninja",
        "cmake-core" => "cmake",
        "nodejs" => "node",
        "rust" => "rustc",
        // Debian's metapackages for these tools have their own version scheme.
        "clang" | "go" | "ruby" if ecosystem == Ecosystem::Deb => return None,
        other => other,
    };
    let provided: &[&[&str]] = match ecosystem {
        Ecosystem::Pypi => &[BUILD_TOOLS],
        _ if ecosystem.is_distribution() => &[BUILD_TOOLS, DISTRIBUTION_TOOLS],
        _ => &[],
    };
    provided.iter().flat_map(|tools| tools.iter()).copied().find(|tool| *tool == name)
}

fn derive_tools(facts: &[Fact]) -> Vec<Fact> {
    let derive_tool = |package: &Fact| {
        let name = get_provided_tool(package)?;
        let version = package.value.split_once(':').map_or(&*package.value, |(_, version)| version);
        let upstream = version
            .split(|character: char| !character.is_ascii_digit() && character != '.')
            .next()?
            .trim_end_matches('.');
        upstream.contains('.').then(|| create_derived_fact(package, Kind::Tool, &Scope::FROM_PACKAGE, name, upstream))
    };
    facts.iter().filter_map(derive_tool).collect()
}

/// Removes hints and derived tool versions that have an explicit value, and `3.11` if the log also has `3.11.2`.
fn remove_redundant_facts(context: &mut RuleContext) {
    let is_explicit = |fact: &Fact| fact.scope.is_global() || fact.scope == Scope::CAPTURED;
    let explicit =
        context.get_facts().iter().filter(|fact| matches!(fact.kind, Kind::Tool | Kind::System) && is_explicit(fact));
    let explicit: HashSet<(Kind, String)> = explicit.map(|fact| (fact.kind, fact.name.clone())).collect();
    let tools = context.get_facts().iter().filter(|fact| fact.kind == Kind::Tool && fact.scope.is_global());
    let get_version_prefixes = |tool: &Fact| {
        tool.value
            .match_indices(['.', '+', '-', '_'])
            .map(|(end, _)| (tool.name.clone(), tool.value[..end].to_owned()))
            .take(8)
            .collect::<Vec<_>>()
    };
    let version_prefixes: HashSet<(String, String)> = tools.flat_map(get_version_prefixes).collect();
    context.retain(|fact| match fact.kind {
        Kind::Tool if fact.scope.is_global() => !version_prefixes.contains(&(fact.name.clone(), fact.value.clone())),
        Kind::Tool | Kind::System if !is_explicit(fact) => {
            if fact.scope == Scope::HINT {
                fact.scope = Scope::GLOBAL;
            }
            !explicit.contains(&(fact.kind, fact.name.clone()))
        }
        _ => true,
    });
}
