//! The package that `Package.swift` declares, and the packages that it depends on.

use rkg_graph::{Dependency, Origin, Package, Packaging};

use super::manifests::{argument, as_call, literal};
use crate::packages::swift_identity;
use crate::syntax::Node;

pub(crate) fn packaging(text: &str, packaging: &mut Packaging) -> Result<(), String> {
    let package = packaging.package.insert(Package::default());
    let tree = super::repair::parse(text).map_err(|problem| problem.to_string())?;
    for call in tree.root().descendants() {
        match as_call(call) {
            Some(("Package", arguments)) if package.name.is_empty() => {
                if let Some(name) = argument(arguments, "name") {
                    package.name = literal(name).unwrap_or_default().to_owned();
                    package.line = name.line();
                }
            }
            Some(("package", arguments)) => packaging.dependencies.extend(dependency(arguments)),
            _ => {}
        }
    }
    Ok(())
}

fn dependency(arguments: Node<'_>) -> Option<Dependency> {
    const PLACES: [&str; 3] = ["url", "path", "id"];

    let labelled = |label| Some((label, argument(arguments, label)?));
    let (label, value) = PLACES.into_iter().find_map(labelled)?;
    let place = literal(value)?;
    let (name, origin) = match label {
        "url" => (swift_identity(place), Origin::Address(place.to_owned())),
        "path" => (swift_identity(place), Origin::Path(place.to_owned())),
        _ => (place, Origin::Registry),
    };
    let is_requirement = |one: &Node<'_>| {
        let label = one.field("name").map_or("", Node::text);
        !PLACES.contains(&label) && !["name", "traits"].contains(&label)
    };
    let requirement = arguments.children_of("value_argument").find(is_requirement);
    let words: Vec<_> = requirement
        .map_or("", Node::text)
        .split_whitespace()
        .collect();
    Some(Dependency::new(name, &words.join(" "), value.line()).found_at(origin))
}
