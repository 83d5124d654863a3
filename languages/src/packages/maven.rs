//! `pom.xml`. A package is named `group:artifact`. Every profile counts.

use rkg_graph::{Dependency, DependencyKind, Origin, Package, Packaging};

use super::Data;
use super::describe::expand;

pub(super) fn read(text: &str, packaging: &mut Packaging) -> Result<(), String> {
    packaging.package = Some(Package::default());
    let project = Data::xml(text)?;
    let parent = project.get("parent");
    let inherited = |key| (project.text_of(key).or(parent.text_of(key))).unwrap_or_default();

    let mut properties = Vec::new();
    for key in ["groupId", "artifactId", "version"] {
        properties.push((format!("project.{key}"), inherited(key).to_owned()));
        let value = parent.get(key).text.clone();
        properties.push((format!("project.parent.{key}"), value));
    }
    // Only these may stand in a name, so that a name never changes with another property.
    let coordinates = properties.clone();
    let name_of =
        |group: &str, artifact: &str| expand(&format!("{group}:{artifact}"), &[&coordinates]);
    let dependency = |entry: &Data| {
        let artifact = entry.get("artifactId");
        let name = name_of(&entry.get("groupId").text, &artifact.text);
        let line = artifact.line.max(entry.line);
        match entry.text_of("version") {
            Some(version) => Dependency::new(&name, version, line),
            None => Dependency::new(&name, "", line).found_at(Origin::Shared),
        }
    };

    if let Some(artifact) = project.text_of("artifactId") {
        packaging.package = Some(Package {
            name: name_of(inherited("groupId"), artifact),
            version: inherited("version").to_owned(),
            line: project.get("artifactId").line,
        });
    }
    if parent.exists() {
        (packaging.dependencies).push(dependency(parent).used_as(DependencyKind::Parent, ""));
    }
    let profiles = project.get("profiles").all("profile");
    for part in [&project].into_iter().chain(profiles) {
        for entry in part.get("dependencies").all("dependency") {
            let kind = match entry.text_of("scope") {
                Some("test") => DependencyKind::Dev,
                _ if entry.get("optional").is_true() => DependencyKind::Optional,
                _ => DependencyKind::Normal,
            };
            let scopes = [entry.text_of("scope"), part.text_of("id")];
            let scope = Vec::from_iter(scopes.into_iter().flatten()).join(" ");
            (packaging.dependencies).push(dependency(entry).used_as(kind, &scope));
        }
        for entry in part
            .at(&["dependencyManagement", "dependencies"])
            .all("dependency")
        {
            let kind = match entry.text_of("scope") {
                Some("test") => DependencyKind::Dev,
                _ => DependencyKind::Normal,
            };
            packaging.shared.push(dependency(entry).used_as(kind, ""));
        }
        for module in &part.get("modules").children {
            packaging.add_member(&module.text, "");
        }
        let own = part.get("properties").children.iter();
        properties.extend(own.map(|it| (it.key.clone(), it.text.clone())));
    }
    packaging.properties = properties;
    Ok(())
}
