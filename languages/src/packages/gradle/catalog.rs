//! A version catalog, such as `gradle/libs.versions.toml`.

use std::collections::HashMap;

use rkg_graph::{Dependency, Packaging};

use super::notation::from_coordinates;
use crate::packages::{Data, MAX_ENTRIES};

/// Each entry's alias is what a script writes after `libs.`. The entries of a bundle share one.
pub(in crate::packages) fn catalog(text: &str, packaging: &mut Packaging) -> Result<(), String> {
    let root = Data::toml(text)?;
    let versions = root.get("versions").children.iter();
    let versions: HashMap<_, _> = versions.map(|it| (it.key.as_str(), it)).collect();
    let mut libraries = HashMap::new();
    for entry in &root.get("libraries").children {
        let Some(mut library) = library(entry) else {
            continue;
        };
        let version = entry.get("version");
        let referred = version.text_of("ref").and_then(|name| versions.get(name));
        if let Some(version) = requirement(referred.unwrap_or(&version)) {
            library.requirement = version.to_owned();
        }
        library.alias = accessor(&entry.key);
        libraries.insert(library.alias.clone(), library.clone());
        packaging.shared.push(library);
    }
    for bundle in &root.get("bundles").children {
        let members = bundle.children.iter().take(MAX_ENTRIES);
        for library in members.filter_map(|it| libraries.get(&accessor(&it.text))) {
            packaging.shared.push(Dependency {
                alias: format!("bundles.{}", accessor(&bundle.key)),
                ..library.clone()
            });
        }
    }
    Ok(())
}

fn library(entry: &Data) -> Option<Dependency> {
    let coordinates = match (entry.text_of("group"), entry.text_of("name")) {
        (Some(group), Some(name)) => &format!("{group}:{name}"),
        _ => entry.text_of("module").unwrap_or(&entry.text),
    };
    from_coordinates(coordinates, entry.line)
}

fn requirement(version: &Data) -> Option<&str> {
    let mut rich = ["strictly", "require", "prefer"].into_iter();
    let plain = Some(version.text.as_str()).filter(|text| !text.is_empty());
    plain.or_else(|| rich.find_map(|key| version.text_of(key)))
}

fn accessor(alias: &str) -> String {
    alias.replace(['-', '_'], ".")
}
