//! Converts one side of a change to an operation that applies it. Every value from a log is validated here.

use super::managers::PackageManager;
use crate::model::{Change, Ecosystem, Fact, Kind, Manifest, Pair, Scope, Side, normalize_package_name};
use crate::text::MASK;
use crate::text::pattern::pattern;

/// The most dependents that are visited for one package. The edges in a log can form a cycle.
const MAX_VISITED_DEPENDENTS: usize = 16;

/// An operation on a build environment.
#[derive(Clone, Copy, Debug)]
pub enum Setting<'m> {
    /// Sets a variable, or unsets it if `value` is `None`.
    Variable {
        name: &'m str,
        value: Option<&'m str>,
    },
    Umask(u32),
    Install(Package<'m>),
    Remove(Package<'m>),
}

/// A package whose name and version are safe to pass to its installer.
#[derive(Clone, Copy, Debug)]
pub struct Package<'m> {
    pub manager: &'static PackageManager,
    pub fact: &'m Fact,
    /// The package that this one replaces.
    pub replaced: Option<&'m Fact>,
    /// Whether several versions of the replaced package are installed, so that its name is ambiguous.
    is_ambiguous: bool,
}

/// Why a change cannot be applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SettingError {
    #[error("its value is a secret")]
    Secret,
    #[error("its name or value is not safe to pass to a command")]
    Malformed,
    #[error("no supported command installs a specific version of it")]
    NoManager,
    #[error("it is installed and removed with the package that depends on it")]
    Transitive,
    #[error("no variable or package in the logs sets it")]
    Indirect,
    #[error("the selected installer does not manage it")]
    OtherInstaller,
    #[error("the installer rejects its good version in this project")]
    Uninstallable,
}

/// A change that cannot be applied.
#[derive(Clone, Debug, serde::Serialize, schemars::JsonSchema)]
pub struct UnappliedChange {
    /// The change.
    #[serde(flatten)]
    pub change: Change,
    /// Why it cannot be applied.
    pub reason: String,
}

impl SettingError {
    /// Whether applying another change of the same group applies this one too, as a package does for its tool.
    pub fn is_resolved_by_group(self) -> bool {
        matches!(self, SettingError::Indirect | SettingError::NoManager)
    }

    pub fn attach_to(self, change: &Change) -> UnappliedChange {
        UnappliedChange { change: change.clone(), reason: self.to_string() }
    }
}

impl<'m> Setting<'m> {
    /// Returns the operation that gives a build the value that `change` has on `side`.
    pub fn from_change(change: &'m Change, side: Side, manifests: Pair<&'m Manifest>) -> Result<Self, SettingError> {
        let (name, value) = (change.get_name(side), *change.values().side(side));
        let other_side = if side == Side::Good { Side::Bad } else { Side::Good };
        let other_manifest = *manifests.side(other_side);
        let sets_timezone = |manifest: &&Manifest| manifest.value(Kind::Env, "TZ").is_some();
        let find_package = |side| Package::new(change.find_fact(side, manifests).ok_or(SettingError::Malformed)?);
        match (change.kind, value) {
            // No rule recognized its line, so it may not be a variable or package at all.
            _ if change.generic => Err(SettingError::Indirect),
            (Kind::Env, _) => Setting::from_variable(name, value),
            (Kind::System, Some(mask)) if name == "umask" => {
                let mask = u32::from_str_radix(mask, 8).ok().filter(|mask| *mask <= 0o777);
                mask.map(Setting::Umask).ok_or(SettingError::Malformed)
            }
            (Kind::System, _) if name == "timezone" && manifests.into_array().iter().any(sets_timezone) => {
                Err(SettingError::Indirect)
            }
            // Other formats, such as `+14`, have a different meaning in `TZ`.
            (Kind::System, Some(zone)) if name == "timezone" && (zone == "UTC" || zone.contains('/')) => {
                Setting::from_variable("TZ", value)
            }
            (Kind::Package, Some(_)) => {
                let replaced = change.find_fact(other_side, manifests);
                let is_ambiguous = replaced.is_some_and(|fact| has_several_versions(fact, other_manifest));
                // The replaced version is optional, unless the selector needs it.
                let replaced = replaced.filter(|fact| Package::new(fact).is_ok());
                let package = Package { replaced, is_ambiguous, ..find_package(side)? };
                (!is_ambiguous || replaced.is_some())
                    .then_some(Setting::Install(package))
                    .ok_or(SettingError::Malformed)
            }
            (Kind::Package, None) => {
                let package = find_package(other_side)?;
                let is_removable =
                    package.manager.remove_command.is_some() && !has_several_versions(package.fact, other_manifest);
                match find_changed_dependent(package.fact, other_manifest, manifests.side(side)) {
                    Some(dependent) => Package::new(dependent).map(Setting::Install),
                    None if is_removable => Ok(Setting::Remove(package)),
                    None => Err(SettingError::Transitive),
                }
            }
            _ => Err(SettingError::Indirect),
        }
    }

    pub fn from_variable(name: &'m str, value: Option<&'m str>) -> Result<Self, SettingError> {
        let text = value.unwrap_or_default();
        if text.contains(MASK) {
            return Err(SettingError::Secret);
        }
        // A manifest escapes control characters, so such a value differs from the original.
        let is_escaped = text.contains("\\u{") || text.contains(char::is_control);
        let is_identifier = name.starts_with(|character: char| !character.is_ascii_digit())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        if is_identifier && !is_escaped { Ok(Setting::Variable { name, value }) } else { Err(SettingError::Malformed) }
    }

    pub fn get_installed_package(self) -> Option<Package<'m>> {
        if let Setting::Install(package) = self { Some(package) } else { None }
    }

    /// Returns the package that is installed or removed.
    pub fn get_package(self) -> Option<Package<'m>> {
        if let Setting::Install(package) | Setting::Remove(package) = self { Some(package) } else { None }
    }

    pub fn get_ecosystem(self) -> Option<Ecosystem> {
        Some(self.get_package()?.manager.ecosystem)
    }
}

impl<'m> Package<'m> {
    /// Validates `fact`. Quoting is not sufficient: an installer reads `-x` as an option and `a/b` as a location.
    pub fn new(fact: &'m Fact) -> Result<Self, SettingError> {
        // No registry serves the image of GitHub's runners, and pytest abbreviates the names of its plugins.
        let is_installable = fact.name != "runner-image" && fact.scope != Scope::PYTEST;
        let manager = fact.ecosystem.and_then(PackageManager::find).filter(|_| is_installable);
        let package =
            Package { manager: manager.ok_or(SettingError::NoManager)?, fact, replaced: None, is_ambiguous: false };
        let is_word = |text: &str, punctuation: &str| {
            text.starts_with(|character: char| character.is_ascii_alphanumeric() || character == '_')
                && text.chars().all(|character| character.is_ascii_alphanumeric() || punctuation.contains(character))
        };
        let is_name = |name: &str| is_word(name, "_.+-");
        let (name, version) = (fact.name.as_str(), fact.value.as_str());
        let is_valid = match package.manager.ecosystem {
            Ecosystem::Npm => {
                pattern!(r"^(?:@\w[\w.-]*/)?\w[\w.-]*$").is_match(name) && semver::Version::parse(version).is_ok()
            }
            Ecosystem::Image => is_word(name, "_.-/:") && is_word(version, "_.-:@"),
            Ecosystem::Go | Ecosystem::Module | Ecosystem::Portage => name.split('/').all(is_name) && is_name(version),
            _ => is_name(name) && is_word(version, "_.+-:~^!,"),
        };
        let is_valid_scope = match package.get_project_directory() {
            Some(directory) => directory.is_empty() || directory.split('/').all(is_name),
            None => is_name(&fact.scope),
        };
        let is_valid_build = fact.details().build.as_deref().is_none_or(is_name) || fact.scope.is_locked();
        if is_valid && is_valid_scope && is_valid_build { Ok(package) } else { Err(SettingError::Malformed) }
    }

    /// Returns this package at the version of `fact`, which an installer has listed.
    pub fn with_fact(self, fact: &'m Fact) -> Self {
        Package { fact, ..self }
    }

    /// Returns the valid packages of `manifest` that were not replaced later in the build.
    pub fn list(manifest: &'m Manifest) -> impl Iterator<Item = Self> {
        let facts = manifest.of_kind(Kind::Package).iter().filter(|fact| fact.scope != Scope::SUPERSEDED);
        facts.filter_map(|fact| Package::new(fact).ok())
    }

    /// Like `list`, without the packages that have several versions: one spec cannot restore those.
    pub fn list_unique(manifest: &'m Manifest) -> impl Iterator<Item = Self> {
        Package::list(manifest).filter(|package| !has_several_versions(package.fact, manifest))
    }

    /// Returns the directory of the project that depends on this package, which is empty for the root.
    /// Returns `None` for a package in a separate environment, such as pip's isolated build environment.
    pub fn get_project_directory(&self) -> Option<&'m str> {
        let scope = &self.fact.scope;
        (scope.is_global() || scope.is_locked())
            .then(|| scope.split_once(" in ").map_or("", |(_, directory)| directory))
    }

    /// Formats the package as its installer expects. A shell expands no character of the result inside a word.
    pub fn format_spec(&self) -> String {
        (self.manager.format_spec)(self)
    }

    /// Returns the name, followed by `@` and the replaced version if the name is ambiguous.
    pub fn format_selector(&self) -> String {
        match self.replaced.filter(|_| self.is_ambiguous) {
            Some(replaced) => format!("{}@{}", self.fact.name, replaced.value),
            None => self.fact.name.clone(),
        }
    }
}

/// Whether `manifest` has another version of the package `fact` in the same scope.
fn has_several_versions(fact: &Fact, manifest: &Manifest) -> bool {
    let is_other_version =
        |other: &Fact| (other.ecosystem, &other.scope) == (fact.ecosystem, &fact.scope) && other.value != fact.value;
    manifest.named(Kind::Package, &fact.name).iter().any(is_other_version)
}

/// For a package that only `source` has, finds the nearest dependent whose version differs in `target`, and returns
/// its fact in `target`.
fn find_changed_dependent<'m>(fact: &Fact, source: &Manifest, target: &'m Manifest) -> Option<&'m Fact> {
    fn find_package<'m>(manifest: &'m Manifest, name: &str, ecosystem: Option<Ecosystem>) -> Option<&'m Fact> {
        let packages = manifest.of_kind(Kind::Package).iter();
        packages.filter(|fact| fact.ecosystem == ecosystem && fact.scope != Scope::SUPERSEDED).find(|fact| {
            fact.name.len() == name.len() && normalize_package_name(&fact.name) == normalize_package_name(name)
        })
    }
    let mut queue = vec![fact.details().needed_by.as_slice()];
    for index in 0..MAX_VISITED_DEPENDENTS {
        for name in *queue.get(index)? {
            match (find_package(source, name, fact.ecosystem), find_package(target, name, fact.ecosystem)) {
                (Some(in_source), Some(in_target)) if in_source.value != in_target.value => return Some(in_target),
                (Some(in_source), None) => queue.push(&in_source.details().needed_by),
                _ => {}
            }
        }
    }
    None
}
