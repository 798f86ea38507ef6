//! CycloneDX and SPDX 2 documents in JSON.

use super::ParseResult;
use super::graph::{PROJECT, PackageGraph};
use super::syntax::Text;
use crate::model::Ecosystem;
use packageurl::PackageUrl;
use serde::Deserialize;

/// The name and version of each package, by its identifier in the document.
type Identities<'d> = foldhash::HashMap<&'d str, (String, String)>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 't"))]
struct CycloneDx<'t> {
    components: Vec<Component<'t>>,
    dependencies: Vec<Dependency<'t>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case", bound(deserialize = "'de: 't"))]
struct Component<'t> {
    bom_ref: Text<'t>,
    r#type: Text<'t>,
    name: Text<'t>,
    version: Option<Text<'t>>,
    purl: Option<Text<'t>>,
    components: Vec<Component<'t>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 't"))]
struct Dependency<'t> {
    r#ref: Text<'t>,
    depends_on: Vec<Text<'t>>,
}

pub fn parse_cyclonedx(text: &str, graph: &mut PackageGraph) -> ParseResult {
    let document: CycloneDx = serde_json::from_str(text)?;
    let mut identities = Identities::default();
    let mut pending: Vec<&Component> = document.components.iter().rev().collect();
    while let Some(component) = pending.pop() {
        pending.extend(&component.components);
        if &*component.r#type != "file" {
            let identity = add_package(&component.name, component.version.as_deref(), component.purl.as_deref(), graph);
            identities.extend(identity.map(|identity| (&*component.bom_ref, identity)));
        }
    }
    for dependency in &document.dependencies {
        for target in &dependency.depends_on {
            add_dependency(&dependency.r#ref, target, &identities, graph);
        }
    }
    Ok(())
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 't"))]
struct Spdx<'t> {
    #[serde(default)]
    document_describes: Vec<Text<'t>>,
    packages: Vec<SpdxPackage<'t>>,
    #[serde(default)]
    relationships: Vec<Relationship<'t>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 't"))]
struct SpdxPackage<'t> {
    #[serde(rename = "SPDXID")]
    id: Text<'t>,
    name: Text<'t>,
    version_info: Option<Text<'t>>,
    external_refs: Vec<ExternalReference<'t>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 't"))]
struct ExternalReference<'t> {
    reference_locator: Text<'t>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 't"))]
struct Relationship<'t> {
    spdx_element_id: Text<'t>,
    related_spdx_element: Text<'t>,
    relationship_type: Text<'t>,
}

pub fn parse_spdx(text: &str, graph: &mut PackageGraph) -> ParseResult {
    let document: Spdx = serde_json::from_str(text)?;
    let describes =
        document.relationships.iter().filter(|relationship| &*relationship.relationship_type == "DESCRIBES");
    let described: std::collections::BTreeSet<&Text> =
        describes.map(|relationship| &relationship.related_spdx_element).chain(&document.document_describes).collect();
    // A single described package is the project. Some generators list every package as described.
    let project_id = described.first().filter(|_| described.len() == 1);
    let mut identities = Identities::default();
    for package in document.packages.iter().filter(|package| Some(&&package.id) != project_id) {
        let mut locators = package.external_refs.iter().map(|reference| &*reference.reference_locator);
        let purl = locators.find(|locator| locator.starts_with("pkg:"));
        let identity = add_package(&package.name, package.version_info.as_deref(), purl, graph);
        identities.extend(identity.map(|identity| (&*package.id, identity)));
    }
    for Relationship { spdx_element_id, related_spdx_element, relationship_type } in &document.relationships {
        if &**relationship_type == "DEPENDS_ON" {
            add_dependency(spdx_element_id, related_spdx_element, &identities, graph);
        } else if relationship_type.ends_with("DEPENDENCY_OF") {
            add_dependency(related_spdx_element, spdx_element_id, &identities, graph);
        }
    }
    Ok(())
}

/// Adds a package under the name that its package manager uses, and returns that name and the version.
fn add_package(
    name: &str,
    version: Option<&str>,
    purl: Option<&str>,
    graph: &mut PackageGraph,
) -> Option<(String, String)> {
    let purl = purl.and_then(|purl| purl.parse::<PackageUrl>().ok());
    let Some(version) = version.or(purl.as_ref().and_then(PackageUrl::version)) else {
        graph.add_unpinned_entry(name);
        return None;
    };
    let ecosystem = purl.as_ref().map_or(Ecosystem::Library, |purl| get_ecosystem(purl.ty()));
    let qualified_name = match (ecosystem, purl.as_ref().and_then(|purl| purl.namespace().zip(Some(purl.name())))) {
        (Ecosystem::Maven, Some((group, artifact))) => format!("{group}:{artifact}"),
        (Ecosystem::Npm | Ecosystem::Composer, Some((namespace, name))) => format!("{namespace}/{name}"),
        _ => name.to_owned(),
    };
    graph.add_package_at(graph.find_line(name), &qualified_name, version).ecosystem = Some(ecosystem);
    Some((qualified_name, version.to_owned()))
}

fn add_dependency(dependent_id: &str, dependency_id: &str, identities: &Identities, graph: &mut PackageGraph) {
    if let Some((name, version)) = identities.get(dependency_id) {
        graph.add_dependency(identities.get(dependent_id).map_or(PROJECT, |(name, _)| name), name, Some(version));
    }
}

fn get_ecosystem(purl_type: &str) -> Ecosystem {
    match purl_type {
        "alpm" => Ecosystem::Pacman,
        "docker" | "oci" => Ecosystem::Image,
        "github" | "githubactions" => Ecosystem::Action,
        "golang" => Ecosystem::Go,
        "hackage" => Ecosystem::Haskell,
        "pub" => Ecosystem::Dart,
        // The other types have the same name in a manifest.
        other => serde_json::from_value(other.into()).unwrap_or(Ecosystem::Library),
    }
}
