//! Assigns one group to the changes that have one cause, such as the binary packages of a source package, or a
//! compiler that appears as a package, a tool, a variable and a path.

use crate::ecosystem::get_project_name;
use crate::model::{Change, ComponentId, Ecosystem, Kind, Scope};
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

/// Each system fact, with the variables that set it.
const SYSTEM_VARIABLES: &[(&str, &str)] = &[
    ("timezone", "TZ"),
    ("locale", "LANG LANGUAGE LOCPATH"),
    ("user", "USER LOGNAME USERNAME BUILDUSERNAME BUILDUSERID BUILDUSERGECOS MAIL UID SUDO_UID SUDO_GID SUDO_USER"),
    ("shell", "SHELL"),
    ("umask", "UMASK"),
    ("arch", "BUILD_ARCH HOST_ARCH"),
    ("os", "DISTRIBUTION OSVERSION UNAME_r UNAME_v"),
];
/// Each project, with the variables that can select it. An earlier entry has priority.
const TOOL_VARIABLES: &[(&str, &str)] = &[
    ("clang", "CC CXX FC CPP"),
    ("apple-clang", "CC CXX CPP"),
    ("gcc", "CC CXX FC CPP"),
    ("java", "JAVA_HOME"),
    ("go", "GOROOT GOVERSION"),
    ("lld", "LD"),
    ("binutils", "LD"),
];
/// Installation directory names, with the toolchain that they contain.
const TOOLCHAIN_DIRECTORIES: &[(&str, &str)] = &[
    ("nodejs", "node"),
    ("rust", "rustc"),
    (".rustup", "rustc"),
    ("jvm", "java"),
    ("jdk", "java"),
    ("llvm", "clang"),
    ("cpython", "python"),
];
/// Projects that are never merged into another group.
const TOOLCHAINS: &[&str] = &["gcc", "clang", "binutils", "glibc", "python", "perl"];
/// Two packages whose good and bad versions are equal and this long in total are assumed to share a source package.
const MIN_DISTINCTIVE_VERSION_BYTES: usize = 16;
/// The limit on projects that are searched for in paths, and on flags that are searched for in variables.
const MAX_SEARCHED_NAMES: usize = 2_000;

/// The projects that have a changed package or tool.
struct ChangedProjects<'c> {
    names: HashSet<&'c str>,
    /// The sorted subset of `names` to search for in paths.
    searched_names: Vec<&'c str>,
    /// Maps a project to the project that it was merged into.
    merged: HashMap<ComponentId, ComponentId>,
}

/// Sets `Change::group` for each of `changes`.
pub fn assign_groups<'c>(changes: impl Iterator<Item = &'c mut Change>) {
    let (mut versioned, mut settings): (Vec<_>, Vec<_>) =
        changes.partition(|change| matches!(change.kind, Kind::Tool | Kind::Package));
    assign_projects(&mut versioned);
    let merged = merge_source_packages(&mut versioned);
    let changed = versioned.iter().filter(|change| change.step.is_some() || change.kind == Kind::Package);
    let names: HashSet<&str> = changed.map(|change| change.group.as_str()).collect();
    let mut searched_names: Vec<&str> =
        names.iter().copied().filter(|name| name.len() >= 2 && names.len() <= MAX_SEARCHED_NAMES).collect();
    searched_names.sort_unstable();
    let projects = ChangedProjects { names, searched_names, merged };
    let has_jobs_change = settings.iter().any(|change| change.kind == Kind::System && change.name == "jobs");
    for change in &mut settings {
        change.group = ComponentId::new(match find_setting_group(change, &projects, has_jobs_change) {
            Some(group) => group.to_owned(),
            None => format_default_group(change),
        });
    }
    merge_flag_variables(&mut settings);
}

/// Collects `changes` by group, in the order of each group's first change.
pub fn group_changes<'c>(
    changes: impl IntoIterator<Item = &'c Change>,
) -> IndexMap<&'c str, Vec<&'c Change>, foldhash::fast::RandomState> {
    let mut groups = IndexMap::<_, Vec<_>, _>::default();
    changes.into_iter().for_each(|change| groups.entry(change.group.as_str()).or_default().push(change));
    groups
}

/// Groups packages and tools by project. Maven artifacts that share only their ID are grouped by their full name.
fn assign_projects(changes: &mut [&mut Change]) {
    let mut maven_names: HashMap<String, HashSet<String>> = HashMap::default();
    for change in changes.iter_mut() {
        let project = match change.scope == Scope::PYTEST {
            true => format!("pytest-{}", change.name),
            false => get_project_name(&change.name, change.ecosystem),
        };
        if change.ecosystem == Some(Ecosystem::Maven) && change.name.contains(':') {
            maven_names.entry(project.clone()).or_default().insert(change.name.clone());
        }
        change.group = ComponentId::new(project);
    }
    for change in changes.iter_mut().filter(|change| change.ecosystem == Some(Ecosystem::Maven)) {
        if maven_names.get(change.group.as_str()).is_some_and(|names| names.len() > 1) {
            change.group = ComponentId::new(&change.name);
        }
    }
}

/// Merges the groups of Debian and RPM packages that have the same versions. Returns the merges.
fn merge_source_packages(changes: &mut [&mut Change]) -> HashMap<ComponentId, ComponentId> {
    let mut groups_by_versions = HashMap::default();
    let mut merged: HashMap<ComponentId, ComponentId> = HashMap::default();
    let is_toolchain = |change: &Change| TOOLCHAINS.contains(&change.group.as_str());
    let packages = changes.iter().filter(|change| matches!(change.ecosystem, Some(Ecosystem::Deb | Ecosystem::Rpm)));
    let mut packages: Vec<_> = packages.collect();
    // The first package names the group: a toolchain, or else the shortest name.
    packages.sort_by_key(|change| (!is_toolchain(change), change.group.len()));
    for change in packages {
        let Some(versions) = change.values().transpose() else { continue };
        if versions.good.len() + versions.bad.len() >= MIN_DISTINCTIVE_VERSION_BYTES {
            let get_own_group = || merged.get(&change.group).unwrap_or(&change.group).clone();
            let target = groups_by_versions.entry(versions).or_insert_with(get_own_group);
            if *target != change.group && !is_toolchain(change) {
                merged.entry(change.group.clone()).or_insert_with(|| target.clone());
            }
        }
    }
    for change in changes {
        if let Some(target) = merged.get(&change.group) {
            change.group.clone_from(target);
        }
    }
    merged
}

/// Returns the system fact or changed project that the variable, flag, probe or system fact `change` belongs to.
fn find_setting_group<'a>(change: &'a Change, projects: &'a ChangedProjects, has_jobs_change: bool) -> Option<&'a str> {
    let name = change.name.as_str();
    let find_groups = |table: &'static [(&str, &str)]| {
        table
            .iter()
            .filter(|(_, variables)| variables.split(' ').any(|variable| variable == name))
            .map(|(group, _)| *group)
    };
    let known_group = match change.kind {
        Kind::System => Some(name),
        Kind::Probe if name == "linker" => Some(name),
        Kind::Env if name.starts_with("LC_") => Some("locale"),
        Kind::Env if has_jobs_change && changes_only_job_count(change) => Some("jobs"),
        Kind::Env => find_groups(SYSTEM_VARIABLES)
            .chain(find_groups(TOOL_VARIABLES).filter(|tool| projects.names.contains(tool)))
            .next(),
        _ => None,
    };
    known_group.or_else(|| projects.find_by_name(change)).or_else(|| projects.find_in_paths(change))
}

fn format_default_group(change: &Change) -> String {
    match change.kind {
        Kind::Flag if matches!(change.name.as_str(), "-Werror" | "-Wno-error") => {
            format!("{}={}", change.name, change.bad.as_deref().or(change.good.as_deref()).unwrap_or_default())
        }
        Kind::Flag | Kind::Env => change.name.clone(),
        _ => format!("{} {}", change.kind, change.name),
    }
}

/// Whether the values of `change` are equal apart from `-jN` and `parallel=N`.
fn changes_only_job_count(change: &Change) -> bool {
    let other_words = change.values().map(|value| {
        value.unwrap_or_default().split(' ').filter(|word| !word.starts_with("parallel=") && !word.starts_with("-j"))
    });
    other_words.good.eq(other_words.bad)
}

impl<'c> ChangedProjects<'c> {
    /// Returns the project that a variable or probe is named after, as EasyBuild's `EBROOTZLIB` is.
    fn find_by_name(&self, change: &Change) -> Option<&'c str> {
        let name = ["EBROOT", "EBVERSION", "EBDEVEL"].iter().find_map(|prefix| change.name.strip_prefix(prefix));
        let project = get_project_name(name.unwrap_or(&change.name).split(' ').next()?, None);
        let project = self.merged.get(project.as_str()).map_or(project.as_str(), |target| target.as_str());
        self.names.get(project).copied().filter(|_| change.kind != Kind::Flag)
    }

    /// Returns a project if every path that `change` adds or removes is named after one.
    fn find_in_paths(&self, change: &Change) -> Option<&'c str> {
        let entries = change.values().transpose()?.map(|value| value.split([':', ' ']).collect::<HashSet<_>>());
        let mut paths: Vec<String> =
            entries.good.symmetric_difference(&entries.bad).map(|entry| entry.to_ascii_lowercase()).collect();
        paths.sort_unstable();
        paths.iter().map(|path| self.find_in_path(path)).collect::<Option<Vec<_>>>()?.first().copied()
    }

    fn find_in_path(&self, path: &str) -> Option<&'c str> {
        let is_version_character = |character: char| character.is_ascii_digit() || character == '.';
        let words = path.split(['/', '-', '_']);
        let words: Vec<&str> =
            words.map(|word| word.trim_start_matches("lib").trim_end_matches(is_version_character)).collect();
        let is_in_path =
            |name: &&str| words.iter().any(|word| word == name || TOOLCHAIN_DIRECTORIES.contains(&(word, name)));
        self.searched_names.iter().copied().filter(|_| path.contains('/')).find(is_in_path)
    }
}

/// Moves a variable such as `CFLAGS` into the group of a flag that changed in it.
fn merge_flag_variables(changes: &mut [&mut Change]) {
    let flags = changes.iter().filter(|change| change.kind == Kind::Flag).take(MAX_SEARCHED_NAMES);
    let flags: Vec<Change> = flags.map(|flag| (**flag).clone()).collect();
    for variable in changes.iter_mut().filter(|change| change.is_flags_variable()) {
        if let Some(flag) = flags.iter().find(|flag| variable.contains_flag(flag)) {
            variable.group.clone_from(&flag.group);
        }
    }
}
