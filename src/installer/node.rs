//! npm and pnpm. Direct dependencies are set in package.json, and transitive ones by overrides.
//!
//! An override of the form `"name@1.2.3": "1.2.3"` applies only to the dependents whose range allows that version, and
//! the first that applies wins. So no package gets a dependency outside its declared range.

use super::{
    Backend, InstallRequest, Query, VersionRange, create_command, create_parse_error, read_optional_file, remove_path,
    replace_file,
};
use crate::ecosystem::revert::Installer;
use serde_yaml::{Mapping, Value};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

const PACKAGE_FILE: &str = "package.json";
const PNPM_WORKSPACE_FILE: &str = "pnpm-workspace.yaml";
const GENERATED_PATHS: [&str; 5] =
    ["node_modules", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock"];

/// The files are YAML mappings because those preserve the order of keys, which `exports` and `overrides` depend on.
pub struct Node {
    installer: Installer,
    package: Mapping,
    pnpm_workspace: Mapping,
}

impl Node {
    pub fn new(installer: Installer, source: &Path) -> io::Result<Self> {
        let package = serde_json::from_str(&fs_err::read_to_string(source.join(PACKAGE_FILE))?);
        let workspace = read_optional_file(&source.join(PNPM_WORKSPACE_FILE))?.unwrap_or_default();
        let workspace = serde_yaml::from_str::<Option<Mapping>>(&workspace);
        Ok(Node {
            installer,
            package: package.map_err(|error| create_parse_error(PACKAGE_FILE, error))?,
            pnpm_workspace: workspace
                .map_err(|error| create_parse_error(PNPM_WORKSPACE_FILE, error))?
                .unwrap_or_default(),
        })
    }
}

impl Backend for Node {
    fn prepare_install(&self, project: &Path, request: &InstallRequest) -> io::Result<Vec<Command>> {
        GENERATED_PATHS.iter().try_for_each(|name| remove_path(&project.join(name)))?;
        let (mut package, mut workspace) = (self.package.clone(), self.pnpm_workspace.clone());
        for section in ["dependencies", "devDependencies", "optionalDependencies"] {
            for (name, spec) in package.get_mut(section).and_then(Value::as_mapping_mut).into_iter().flatten() {
                // A spec with `:` or `/` is a path, URL, alias or workspace member.
                let is_range = spec.as_str().is_some_and(|spec| !spec.contains([':', '/']));
                let version = [&request.requirements, &request.preferences].into_iter().find_map(|facts| {
                    let versions = facts.iter().filter(|fact| name.as_str() == Some(&fact.name));
                    versions.min_by_key(|fact| !fact.details().direct)
                });
                if let Some(fact) = version.filter(|_| is_range) {
                    *spec = fact.value.as_str().into();
                }
            }
        }
        let is_pnpm = self.installer == Installer::Pnpm;
        let settings = if is_pnpm { &mut workspace } else { &mut package };
        let mut overrides = Mapping::new();
        for fact in request.requirements.iter().chain(&request.preferences) {
            overrides.insert(format!("{}@{}", fact.name, fact.value).into(), fact.value.as_str().into());
        }
        // The project's own overrides may force versions outside the declared ranges, so they keep precedence.
        let own_overrides = settings.get("overrides").and_then(Value::as_mapping).cloned().unwrap_or_default();
        settings.insert("overrides".into(), Value::Mapping(own_overrides.into_iter().chain(overrides).collect()));
        replace_file(&project.join(PACKAGE_FILE), serde_json::to_string_pretty(&package)?)?;
        if is_pnpm {
            replace_file(
                &project.join(PNPM_WORKSPACE_FILE),
                serde_yaml::to_string(&workspace).map_err(io::Error::other)?,
            )?;
        }
        let options: &[&str] = if is_pnpm {
            &["install", "--no-frozen-lockfile", "--lockfile"]
        } else {
            &["install", "--no-audit", "--no-fund", "--package-lock=true"]
        };
        Ok(vec![create_command(self.installer.get_program(), options)])
    }

    fn find_conflict<'o>(&self, output: &'o str) -> Option<&'o str> {
        let markers =
            ["code ERESOLVE", "code ETARGET", "code E404", "ERR_PNPM_NO_MATCHING_VERSION", "ERR_PNPM_FETCH_404"];
        markers.iter().find_map(|marker| output.split_once(marker)?.1.split("Fix the upstream").next())
    }

    fn list_versions(&self, query: &Query, name: &str, _: VersionRange) -> io::Result<Vec<String>> {
        let command = create_command(self.installer.get_program(), &["view", name, "versions", "--json"]);
        let Some(output) = query.read_output(command)? else { return Ok(Vec::new()) };
        let mut versions: Vec<String> = serde_json::from_str(&output)?;
        versions.retain(|version| semver::Version::parse(version).is_ok_and(|version| version.pre.is_empty()));
        Ok(versions)
    }

    fn activate(&self, project: &Path, _: &mut Command) -> Option<PathBuf> {
        Some(project.join("node_modules/.bin"))
    }
}
