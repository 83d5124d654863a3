//! An MSBuild project, or a file that projects import. Whatever has a condition counts.

use rkg_graph::{Dependency, DependencyKind, Origin, Package, Packaging};

use super::Data;
use crate::dotnet::msbuild::{entries, within_own_folder};
use crate::paths;

pub(super) fn read(text: &str, packaging: &mut Packaging) -> Result<(), String> {
    packaging.package = Some(Package::default());
    // Other tools use the endings of shared files too.
    if !text.trim_start().starts_with('<') {
        return Ok(());
    }
    let mut open = vec![Data::xml(text)?];
    while let Some(element) = open.pop() {
        match element.key.to_ascii_lowercase().as_str() {
            "itemgroup" => read_items(&element, packaging),
            "propertygroup" => {
                let properties = element.children.into_iter();
                (packaging.properties).extend(properties.map(|it| (it.key, it.text)));
            }
            "project" | "choose" | "when" | "otherwise" => {
                open.extend(element.children.into_iter().rev());
            }
            _ => {}
        }
    }
    // The last value of a property is the one that holds.
    packaging.properties.reverse();
    Ok(())
}

fn read_items(group: &Data, packaging: &mut Packaging) {
    for item in &group.children {
        let metadata = |name: &str| {
            let mut children = item.children.iter();
            let found = children.find(|child| child.key.eq_ignore_ascii_case(name));
            found.map(|child| child.text.as_str())
        };
        let version = metadata("VersionOverride").or(metadata("Version"));
        let condition = metadata("Condition").or(group.text_of("Condition"));
        let is_private = metadata("PrivateAssets").is_some_and(|it| it.eq_ignore_ascii_case("all"));
        let kind = match is_private || item.key == "GlobalPackageReference" {
            true => DependencyKind::Build,
            false => DependencyKind::Normal,
        };
        let named = |name: &str| {
            let dependency = Dependency::new(name, version.unwrap_or_default(), item.line);
            dependency.used_as(kind, condition.unwrap_or_default())
        };
        let item_type = item.key.to_ascii_lowercase();
        for name in entries(metadata("Include").unwrap_or_default()) {
            match item_type.as_str() {
                "projectreference" => {
                    let path = within_own_folder(&name.replace('\\', "/")).to_owned();
                    let project = named(paths::stem(&path));
                    (packaging.dependencies).push(project.found_at(Origin::Path(path)));
                }
                "packagereference" if version.is_none() => {
                    (packaging.dependencies).push(named(name).found_at(Origin::Shared));
                }
                "packagereference" | "globalpackagereference" => {
                    packaging.dependencies.push(named(name));
                }
                "packageversion" => packaging.shared.push(named(name)),
                _ => {}
            }
        }
        if item_type == "packagereference" && version.is_some() {
            let updated = entries(metadata("Update").unwrap_or_default());
            packaging.shared.extend(updated.map(named));
        }
    }
}
