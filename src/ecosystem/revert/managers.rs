//! The syntax with which each ecosystem's package manager installs one version of a package.

use super::setting::Package;
use crate::model::Ecosystem::{self, *};

#[derive(Debug)]
pub struct PackageManager {
    pub ecosystem: Ecosystem,
    /// The name of the file in `$ENVDIFF_TRIAL` that lists this ecosystem's specs.
    pub file_name: &'static str,
    pub format_spec: fn(&Package) -> String,
    pub install_command: &'static str,
    /// `None` if a package is removed automatically once nothing depends on it.
    pub remove_command: Option<&'static str>,
}

const MANAGERS: &[PackageManager] = &[
    PackageManager::new(Deb, "apt.txt", |package| join_spec(package, "="), "apt-get install --allow-downgrades")
        .with_remove("apt-get remove"),
    PackageManager::new(Rpm, "dnf.txt", |package| join_spec(package, "-"), "dnf install --allowerasing")
        .with_remove("dnf remove"),
    PackageManager::new(Apk, "apk.txt", |package| join_spec(package, "="), "apk add").with_remove("apk del"),
    PackageManager::new(Portage, "portage.txt", |package| format!("={}", join_spec(package, "-")), "emerge --oneshot"),
    PackageManager::new(Spack, "spack.txt", |package| join_spec(package, "@="), "spack install"),
    PackageManager::new(Module, "modules.txt", |package| join_spec(package, "/"), "module load")
        .with_remove("module unload"),
    PackageManager::new(Conda, "conda.txt", format_conda_spec, "conda install").with_remove("conda remove"),
    PackageManager::new(Pypi, "constraints.txt", |package| join_spec(package, "=="), "pip install")
        .with_remove("pip uninstall"),
    PackageManager::new(Npm, "npm.txt", |package| join_spec(package, "@"), "npm install --no-save"),
    PackageManager::new(Go, "go.txt", |package| join_spec(package, "@"), "go get"),
    PackageManager::new(Gem, "gems.txt", |package| join_spec(package, ":"), "gem install"),
    PackageManager::new(Cargo, "cargo.txt", format_cargo_spec, "cargo update"),
    PackageManager::new(Image, "images.txt", format_image_spec, "docker pull"),
];

impl PackageManager {
    const fn new(
        ecosystem: Ecosystem,
        file_name: &'static str,
        format_spec: fn(&Package) -> String,
        install_command: &'static str,
    ) -> Self {
        PackageManager { ecosystem, file_name, format_spec, install_command, remove_command: None }
    }

    const fn with_remove(self, command: &'static str) -> Self {
        PackageManager { remove_command: Some(command), ..self }
    }

    pub fn find(ecosystem: Ecosystem) -> Option<&'static PackageManager> {
        MANAGERS.iter().find(|manager| manager.ecosystem == ecosystem)
    }
}

fn join_spec(package: &Package, separator: &str) -> String {
    format!("{}{separator}{}", package.fact.name, package.fact.value)
}

/// With a single `=` and no build string, conda would read `1.2` as `1.2.*`.
fn format_conda_spec(package: &Package) -> String {
    match &package.fact.details().build {
        Some(build) => format!("{}={build}", join_spec(package, "=")),
        None => join_spec(package, "=="),
    }
}

fn format_cargo_spec(package: &Package) -> String {
    format!("{} --precise {}", package.format_selector(), package.fact.value)
}

fn format_image_spec(package: &Package) -> String {
    join_spec(package, if package.fact.value.starts_with("sha256:") { "@" } else { ":" })
}
