//! Selects among the installers of one ecosystem, such as pip and uv.

use crate::model::{Ecosystem, Kind, Manifest, Scope};

/// A program that installs the dependencies of a project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each variant is the name of a program")]
pub enum Installer {
    Uv,
    Poetry,
    Pip,
    Pnpm,
    Yarn,
    Npm,
    Cargo,
    Micromamba,
    Mamba,
    Conda,
    Bundler,
}

/// Each installer's ecosystem, program and lock file. Within an ecosystem, the first that a log shows is selected.
const INSTALLERS: &[(Installer, Ecosystem, &str, Option<&str>)] = &[
    (Installer::Poetry, Ecosystem::Pypi, "poetry", Some("poetry.lock")),
    (Installer::Uv, Ecosystem::Pypi, "uv", Some("uv.lock")),
    (Installer::Pip, Ecosystem::Pypi, "pip", None),
    (Installer::Pnpm, Ecosystem::Npm, "pnpm", Some("pnpm-lock.yaml")),
    (Installer::Yarn, Ecosystem::Npm, "yarn", Some("yarn.lock")),
    (Installer::Npm, Ecosystem::Npm, "npm", Some("package-lock.json")),
    (Installer::Cargo, Ecosystem::Cargo, "cargo", Some("Cargo.lock")),
    (Installer::Micromamba, Ecosystem::Conda, "micromamba", None),
    (Installer::Mamba, Ecosystem::Conda, "mamba", None),
    (Installer::Conda, Ecosystem::Conda, "conda", None),
    (Installer::Bundler, Ecosystem::Gem, "bundler", Some("Gemfile.lock")),
];

/// Selects the installer for each ecosystem.
#[derive(Clone, Copy)]
pub struct InstallerChoice<'m> {
    /// The manifest that shows which installers the build uses.
    pub manifest: &'m Manifest,
    /// Takes precedence in its ecosystem.
    pub preferred: Option<Installer>,
}

impl InstallerChoice<'_> {
    pub fn find(self, ecosystem: Ecosystem) -> Option<Installer> {
        let preferred = self.preferred.filter(|installer| installer.get_ecosystem() == ecosystem);
        preferred.or_else(|| Installer::detect(ecosystem, self.manifest))
    }
}

impl Installer {
    /// Returns the installer of `ecosystem` that a lock file, a format or a tool in `manifest` shows.
    pub fn detect(ecosystem: Ecosystem, manifest: &Manifest) -> Option<Self> {
        let has_format = |name: &str| manifest.formats.iter().any(|format| format == name);
        // A tool that is merely installed on the machine was not necessarily used.
        let was_run = |name: &str| {
            let scopes = [Scope::CAPTURED, Scope::FROM_PACKAGE];
            manifest.named(Kind::Tool, name).iter().any(|tool| !scopes.contains(&tool.scope))
        };
        let shows = |installer: &Installer| has_format(installer.get_program()) || was_run(installer.get_program());
        Installer::find_by_lock_file(ecosystem, has_format).or_else(|| Installer::list(ecosystem).find(shows))
    }

    /// Returns the installer of `ecosystem` for whose lock file's name `exists` returns true.
    pub fn find_by_lock_file(ecosystem: Ecosystem, exists: impl Fn(&str) -> bool) -> Option<Self> {
        Installer::list(ecosystem).find(|installer| installer.get_lock_file().is_some_and(&exists))
    }

    /// Returns the installers of `ecosystem`, in order of precedence.
    fn list(ecosystem: Ecosystem) -> impl Iterator<Item = Self> {
        INSTALLERS.iter().filter(move |row| row.1 == ecosystem).map(|row| row.0)
    }

    pub(crate) fn get_ecosystem(self) -> Ecosystem {
        self.get_row().1
    }

    /// Returns the name of the executable.
    pub fn get_program(self) -> &'static str {
        self.get_row().2
    }

    pub(crate) fn get_lock_file(self) -> Option<&'static str> {
        self.get_row().3
    }

    fn get_row(self) -> &'static (Installer, Ecosystem, &'static str, Option<&'static str>) {
        INSTALLERS.iter().find(|row| row.0 == self).expect("INSTALLERS has a row for every variant")
    }
}
