//! Formats settings as commands that change the current environment.

use super::{Installer, InstallerChoice, Package, Setting};
use crate::model::{Change, Ecosystem, Kind, Scope, Side};
use indexmap::{IndexMap, IndexSet};

/// pip's isolated builds ignore installed packages and read constraints from these variables. The second is newer.
const BUILD_CONSTRAINT_SUFFIX: &str = r#" >envdiff-build.txt; export PIP_CONSTRAINT="$PWD/envdiff-build.txt" PIP_BUILD_CONSTRAINT="$PWD/envdiff-build.txt""#;

/// Returns the shell lines that apply `settings`.
pub fn format_commands(settings: &[Setting], installers: InstallerChoice) -> Vec<String> {
    let (mut variable_lines, mut package_lines) = (IndexSet::new(), IndexSet::new());
    // The arguments of each command that takes several packages, keyed by the text before and after them.
    let mut batches: IndexMap<(String, String), IndexSet<String>> = IndexMap::new();
    // A removal also removes the dependents, unless they were first reverted to versions that do not need the package.
    // Modules are the exception: one may conflict with its replacement.
    let is_removal = |setting: &&Setting| matches!(setting, Setting::Remove(package) if package.manager.ecosystem != Ecosystem::Module);
    let (removals, others): (Vec<&Setting>, Vec<_>) = settings.iter().partition(is_removal);
    for setting in others.into_iter().chain(removals) {
        match *setting {
            Setting::Variable { name, value: Some(value) } => {
                variable_lines.insert(format!("export {name}={}", quote_shell_word(value)))
            }
            Setting::Variable { name, value: None } => variable_lines.insert(format!("unset {name}")),
            Setting::Umask(mask) => variable_lines.insert(format!("umask {mask:04o}")),
            Setting::Install(package) if let Some(line) = format_single_install(&package, installers) => {
                package_lines.insert(line + &format_scope_comment(&package))
            }
            Setting::Install(package) => {
                let key = if package.manager.ecosystem == Ecosystem::Pypi && package.fact.scope == Scope::BUILD {
                    (r"printf '%s\n'".to_owned(), BUILD_CONSTRAINT_SUFFIX.to_owned())
                } else {
                    (format_install_command(&package, installers), format_scope_comment(&package))
                };
                batches.entry(key).or_default().insert(quote_shell_word(&package.format_spec()))
            }
            Setting::Remove(package) => {
                let key = (format_remove_command(&package, installers), format_scope_comment(&package));
                batches.entry(key).or_default().insert(quote_shell_word(&package.fact.name))
            }
        };
    }
    let batch_lines = batches
        .into_iter()
        .map(|((prefix, suffix), words)| format!("{prefix} {}{suffix}", Vec::from_iter(words).join(" ")));
    variable_lines.into_iter().chain(batch_lines).chain(package_lines).collect()
}

/// Returns the command for a package that cannot share a command with others.
fn format_single_install(package: &Package, installers: InstallerChoice) -> Option<String> {
    let (name, version) = (&package.fact.name, quote_shell_word(&package.fact.value));
    let spec = package.format_spec().split(' ').map(quote_shell_word).collect::<Vec<_>>().join(" ");
    let install = format!("{} {spec}", package.manager.install_command);
    Some(match (package.manager.ecosystem, package.replaced) {
        (Ecosystem::Cargo, _) => install,
        // Two versions of a module conflict.
        (Ecosystem::Module, Some(replaced)) => format!("module switch {}/{} {spec}", replaced.name, replaced.value),
        // `bundle add` rejects a gem that the Gemfile lists, and `bundle remove` one that it does not.
        (Ecosystem::Gem, _) if installers.find(Ecosystem::Gem).is_some() => {
            format!(
                "bundle remove {name} 2>/dev/null || true; bundle add {name} --version {version}  # drops its group and options"
            )
        }
        // `require` loads the highest installed version.
        (Ecosystem::Gem, Some(replaced)) => {
            let replaced_spec = quote_shell_word(&format!("{name}:{}", replaced.value));
            format!("{install} && gem uninstall --ignore-dependencies --executables {replaced_spec}")
        }
        // A pull does not move the tag that the Dockerfile names.
        (Ecosystem::Image, replaced) => {
            let tag = replaced.unwrap_or(package.fact).value.split('@').next().filter(|tag| !tag.contains(':'));
            let name = replaced.map_or(name, |replaced| &replaced.name);
            format!("{install} && docker tag {spec} {name}:{}", tag.unwrap_or("latest"))
        }
        _ => return None,
    })
}

fn format_install_command(package: &Package, installers: InstallerChoice) -> String {
    match installers.find(package.manager.ecosystem) {
        Some(Installer::Uv) if package.fact.scope.is_locked() => "uv add".into(),
        Some(Installer::Uv) => "uv pip install".into(),
        Some(installer @ (Installer::Poetry | Installer::Pnpm | Installer::Yarn)) => {
            format!("{} add", installer.get_program())
        }
        Some(installer @ (Installer::Micromamba | Installer::Mamba)) => format!("{} install", installer.get_program()),
        _ => package.manager.install_command.into(),
    }
}

fn format_remove_command(package: &Package, installers: InstallerChoice) -> String {
    match installers.find(package.manager.ecosystem) {
        Some(Installer::Uv) => "uv pip uninstall".into(),
        Some(installer @ (Installer::Micromamba | Installer::Mamba)) => format!("{} remove", installer.get_program()),
        _ => package.manager.remove_command.expect("only a removable package becomes Setting::Remove").into(),
    }
}

fn format_scope_comment(package: &Package) -> String {
    match package.get_project_directory() {
        Some("") => String::new(),
        Some(directory) => format!("  # in {directory}/"),
        None => format!("  # in the {} environment", package.fact.scope),
    }
}

/// Returns the version manager's command that selects the good version of a tool that no package provides.
pub fn format_tool_switch(change: &Change) -> Option<String> {
    let prefix = match change.get_name(Side::Good) {
        "rustc" | "cargo" => "rustup override set ",
        "node" => "nvm install ",
        "python" => "uv venv --clear --python ",
        "go" => "export GOTOOLCHAIN=go",
        "pip" => "pip install pip==",
        "npm" => "npm install --global npm@",
        _ => return None,
    };
    let is_release = |version: &&str| version.split('.').all(|number| number.parse::<u32>().is_ok());
    let version = change.good.as_deref().filter(is_release).filter(|_| change.kind == Kind::Tool)?;
    Some(format!("{prefix}{version}"))
}

/// Quotes `word` as one word of a POSIX shell.
pub fn quote_shell_word(word: &str) -> String {
    shlex::Quoter::new().allow_nul(true).quote(word).expect("quoting fails only on NUL, which is allowed").into_owned()
}
