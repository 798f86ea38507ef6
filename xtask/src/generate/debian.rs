//! Builds a Debian source package in the root of a Debian release, with `debian/rules` or with its own build system.

use super::Release;
use super::changes::{Plan, PlannedProject};
use super::chroot::Chroot;
use super::debian_changes::{RELEASES, create_plan, list_reverts};
use super::environment::{Change, Environment, Values};
use super::experiment::Project;
use super::language::{C, Language};
use super::workspace::{CommandOutput, Workspace, recreate_directory};
use anyhow::{Context, Result};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The value in `Environment::packages` of a binary package that comes from the release itself. Any other value is
/// the older release that provides the files of a source package, whose key is `src:NAME`.
pub const CURRENT_VERSION: &str = "current";
/// The file that identifies each build system, and its commands with verbose and with quiet output.
const BUILD_SYSTEMS: [(&str, [&str; 2]); 5] = [
    (
        "meson.build",
        [
            "meson setup _build; meson compile -C _build -j1 -v; meson test -C _build --print-errorlogs",
            "meson setup _build; ninja -C _build -j1; meson test -C _build",
        ],
    ),
    (
        "CMakeLists.txt",
        [
            "cmake -S . -B _build; cmake --build _build --verbose; cd _build; ctest --output-on-failure",
            "cmake -S . -B _build -G Ninja; cmake --build _build -j1; cd _build; ctest",
        ],
    ),
    ("configure", ["sh ./configure; make V=1", "sh ./configure; make"]),
    ("configure.ac", ["autoreconf -fi; ./configure; make V=1", "autoreconf -fi; ./configure; make"]),
    ("Makefile", ["make V=1", "make"]),
];
/// Lists the files of the source package `$SOURCE` and of its versioned forms, except the runtime libraries of
/// GCC and glibc, on which the other packages depend.
const LIST_FILES_SCRIPT: &str = r#"dpkg-query -Wf '${source:Package} ${binary:Package}\n' |
    awk -v source="$SOURCE" '$1 ~ "^" source "(-[0-9.]+|-defaults)?$" &&
        (source !~ /^(gcc|glibc)$/ || $2 !~ /^lib/ || $2 ~ /-dev/) { print $2 }' |
    xargs dpkg -L | grep ^/ | while read -r file; do [ -d "$file" ] || echo "$file"; done"#;
/// Archives the files in `/tmp/files`, and separately the shared libraries that its commands load.
const ARCHIVE_SCRIPT: &str = r"tar -cf /source/files.tar --ignore-failed-read -T /tmp/files
    grep bin/ /tmp/files | xargs ldd 2>/dev/null | grep -o '/lib/x86_64-linux-gnu/[^ ]*' | sort -u | sed 's,^,/usr,' |
    tar -chf /source/libraries.tar --hard-dereference -T -";

/// A root and the log of the installation of its packages.
type Installation = (Chroot, String);

pub struct DebianProject {
    workspace: Workspace,
    name: &'static str,
    /// Whether `debian/rules` builds the project.
    uses_rules: bool,
    apt_options: &'static str,
    version_commands: &'static str,
    build_commands: String,
    /// The installation for each release and set of packages.
    installations: RefCell<BTreeMap<(&'static str, Values), Installation>>,
}

impl DebianProject {
    pub fn prepare(
        release: &Release,
        workspace: Workspace,
        uses_rules: bool,
        rng: &mut fastrand::Rng,
    ) -> Result<(Self, Environment)> {
        let (name, layers) = (release.name, workspace.root.join("layers"));
        recreate_directory(&layers)?;
        let script = format!("cd /tmp; apt-get source --only-source -qq {name}; cp -a {name}-*/. /source");
        Chroot::open(&workspace, release.baseline)?.add_layer(&workspace, layers.join("source"), &script)?;
        let control = fs_err::read_to_string(workspace.checkout.join("debian/control"))?;
        let dependencies = parse_build_dependencies(&control).filter(|name| uses_rules || !name.starts_with("dh-"));
        let packages = dependencies.map(|name| (name.into(), CURRENT_VERSION.into())).collect();
        let mut original = Environment { toolchain: release.baseline, packages, ..Environment::default() };
        let mut version_commands =
            ["dpkg -l", "dpkg-query -W", "head -4 /etc/os-release; cc --version; cmake --version"].as_slice();
        let build_commands = if uses_rules {
            // Any package can be the cause, so the log must list them all.
            version_commands = &version_commands[..2];
            "debian/rules build".into()
        } else {
            let flags = ["-O1", "-O1 -g", "-O0 -g", "-O1 -pipe -Wall"][rng.usize(..4)];
            original.variables = ["CFLAGS", "CXXFLAGS"].map(|name| (name.into(), flags.into())).into();
            let system = BUILD_SYSTEMS.iter().find(|(file, _)| workspace.checkout.join(file).exists());
            let commands = system.context("the source has no known build system")?.1[rng.usize(..2)];
            release.arguments.iter().fold(commands.to_owned(), |commands, target| format!("{commands}; make {target}"))
        };
        let version_commands = version_commands[rng.usize(..version_commands.len())];
        let apt_options = if version_commands.starts_with("dpkg") && rng.bool() { "-qq" } else { "-q" };
        let installations = RefCell::default();
        let project =
            DebianProject { workspace, name, uses_rules, apt_options, version_commands, build_commands, installations };
        Ok((project, original))
    }

    /// Returns a root with the packages of `environment`, and the log of their installation.
    fn install_root(&self, environment: &Environment) -> Result<Installation> {
        let key = (environment.toolchain, environment.packages.clone());
        if let Some(installation) = self.installations.borrow().get(&key) {
            return Ok(installation.clone());
        }
        let installation = match environment.packages.iter().find(|(_, version)| *version != CURRENT_VERSION) {
            Some((source, release)) => self.restore_source_package(environment, source, release)?,
            None => {
                let names = Vec::from_iter(environment.packages.keys().map(String::as_str)).join(" ");
                let script = format!(
                    "set -x; apt-get install -y {} --no-install-recommends make {names}; {}",
                    self.apt_options, self.version_commands
                );
                let base = Chroot::open(&self.workspace, environment.toolchain)?;
                base.add_layer(&self.workspace, self.get_next_layer(), &script)?
            }
        };
        self.installations.borrow_mut().insert(key, installation.clone());
        Ok(installation)
    }

    /// Replaces the files of the source package `key` with those in `release`. APT would also replace its dependencies.
    fn restore_source_package(&self, environment: &Environment, key: &str, release: &str) -> Result<Installation> {
        let mut current = environment.clone();
        current.packages.remove(key);
        let toolchain = RELEASES.into_iter().find(|name| *name == release);
        let older = Environment { toolchain: toolchain.context("unknown Debian release")?, ..current.clone() };
        let list_files = format!("SOURCE={}; {LIST_FILES_SCRIPT}", key.trim_start_matches("src:"));
        let script = format!("{list_files} > /tmp/files; {ARCHIVE_SCRIPT}");
        self.install_root(&older)?.0.run_script(&self.workspace, &script)?;
        let script = "cd /source; tar -xf files.tar -C / --keep-directory-symlink
            tar -xf libraries.tar -C / --skip-old-files; rm files.tar libraries.tar; ldconfig";
        self.install_root(&current)?.0.add_layer(&self.workspace, self.get_next_layer(), script)
    }

    fn get_next_layer(&self) -> PathBuf {
        self.workspace.root.join(format!("layers/{}", self.installations.borrow().len()))
    }
}

impl Project for DebianProject {
    const LANGUAGE: &Language = &C;

    fn get_harness(&self) -> &'static str {
        if self.uses_rules { "debhelper" } else { "shell" }
    }

    fn get_workspace(&self) -> &Workspace {
        &self.workspace
    }

    fn record_installation(&self, environment: &Environment) -> Result<String> {
        Ok(self.install_root(environment)?.1 + &environment.format_exports())
    }

    fn run_tests(&self, environment: &Environment) -> Result<CommandOutput> {
        let exports = environment.format_exports().replace("+ export ", "export ");
        let directory = format!("/home/runner/work/{}", self.name);
        let script = format!(
            "mkdir -p {directory}; cd {directory}; cp -a /source/. .\n{exports}set -x; {}",
            self.build_commands
        );
        self.install_root(environment)?.0.run_script(&self.workspace, &script)
    }

    fn list_sources(&self) -> Result<Vec<Vec<PathBuf>>> {
        Ok(self.workspace.list_sources(&["c", "cc", "cpp"]))
    }
}

impl PlannedProject for DebianProject {
    fn create_plan(&self, original: &Environment, rng: &mut fastrand::Rng) -> Result<Plan> {
        let is_cpp = self.workspace.list_sources(&["cc", "cpp"]).len() > self.workspace.list_sources(&["c"]).len();
        Ok(create_plan(original, self.uses_rules, is_cpp, rng))
    }

    fn list_reverts(&self, original: &Environment, _: &Environment, log: &str) -> Result<Vec<Change>> {
        let names = Vec::from_iter(original.packages.keys().map(String::as_str)).join(" ");
        // Without any name, dpkg-query would list every package.
        let script = format!(r"dpkg-query -Wf '${{source:Package}}\n' dpkg {names} 2>/dev/null | sort -u");
        let sources = self.install_root(original)?.0.run_script(&self.workspace, &script)?.log;
        Ok(list_reverts(original.toolchain, &sources, log))
    }
}

/// Returns the first alternative of each build dependency in `control`, except those that the base root provides.
fn parse_build_dependencies(control: &str) -> impl Iterator<Item = &str> {
    let regex = regex::Regex::new(r"(?m)^Build-Depends:(.*(?:\n[ \t].*)*)").expect("the pattern is valid");
    let field = regex.captures(control).map_or("", |captures| captures.extract::<1>().1[0]);
    let is_for_linux = |entry: &&str| !entry.contains('[') || entry.contains("linux-any") != entry.contains('!');
    let names = field.split(',').filter(is_for_linux).flat_map(|entry| entry.trim().split([' ', '(', '|', ':']).next());
    names.filter(|name| !["", "debhelper", "debhelper-compat", "dpkg-dev"].contains(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn build_dependencies_omit_versions_alternatives_and_other_kernels() {
        let control = "Source: a\nBuild-Depends: debhelper (>= 9), b-dev | c-dev,\n d:native, e [hurd-any],\nVcs: f\n";
        assert_eq!(Vec::from_iter(parse_build_dependencies(control)), ["b-dev", "d"]);
    }
}
