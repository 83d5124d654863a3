//! `Cargo.toml`.

use rkg_graph::{Dependency, DependencyKind, Origin, Package, Packaging};

use super::Data;

/// The property that `version.workspace = true` stands for.
const SHARED_VERSION: &str = "workspace.package.version";

pub(super) fn read(text: &str, packaging: &mut Packaging) -> Result<(), String> {
    let root = Data::toml(text)?;
    let (name, version) = (
        root.at(&["package", "name"]),
        root.at(&["package", "version"]),
    );
    packaging.package = name.exists().then(|| Package {
        name: name.text.clone(),
        version: match version.get("workspace").is_true() {
            true => format!("${{{SHARED_VERSION}}}"),
            false => version.text.clone(),
        },
        line: name.line,
    });

    for platform in [&root].into_iter().chain(&root.get("target").children) {
        for table in &platform.children {
            let kind = match table.key.as_str() {
                "dependencies" => DependencyKind::Normal,
                "dev-dependencies" | "dev_dependencies" => DependencyKind::Dev,
                "build-dependencies" | "build_dependencies" => DependencyKind::Build,
                _ => continue,
            };
            for entry in &table.children {
                let kind = match entry.get("optional").is_true() {
                    true if kind == DependencyKind::Normal => DependencyKind::Optional,
                    _ => kind,
                };
                (packaging.dependencies).push(dependency(entry).used_as(kind, &platform.key));
            }
        }
    }

    let patches = root.get("patch").children.iter();
    packaging.replacements = patches
        .flat_map(|it| &it.children)
        .map(dependency)
        .collect();
    read_workspace(root.get("workspace"), packaging);
    Ok(())
}

fn read_workspace(workspace: &Data, packaging: &mut Packaging) {
    add_members(workspace, packaging);
    let shared = workspace.get("dependencies").children.iter();
    packaging.shared = shared.map(dependency).collect();
    if let Some(version) = workspace.get("package").text_of("version") {
        (packaging.properties).push((SHARED_VERSION.to_owned(), version.to_owned()));
    }
}

/// From a table with `members` and `exclude`, which uv has too.
pub(super) fn add_members(workspace: &Data, packaging: &mut Packaging) {
    packaging.members = workspace.exists().then(Vec::new);
    for member in &workspace.get("members").children {
        packaging.add_member(&member.text, "");
    }
    for other in &workspace.get("exclude").children {
        packaging.add_member(&format!("!{}/**", other.text), "");
    }
}

fn dependency(entry: &Data) -> Dependency {
    let mut dependency = from_table(entry);
    if entry.get("workspace").is_true() {
        dependency.origin = Origin::Shared;
    }
    if let Some(name) = entry.text_of("package").filter(|name| *name != entry.key) {
        dependency.alias = std::mem::replace(&mut dependency.name, name.to_owned());
    }
    dependency
}

/// From `name = "1"` or `name = { version = "1", path = ".." }`, which Poetry and uv have too.
pub(super) fn from_table(entry: &Data) -> Dependency {
    let text_of = |keys: &[&str]| keys.iter().find_map(|key| entry.text_of(key));
    let origin = match (text_of(&["path"]), text_of(&["git", "url"])) {
        (Some(path), _) => Origin::Path(path.replace('\\', "/")),
        (None, Some(address)) => Origin::Address(match text_of(&["rev", "tag", "branch"]) {
            Some(revision) => format!("{address} {revision}"),
            None => address.to_owned(),
        }),
        (None, None) => Origin::Registry,
    };
    let requirement = entry.text_of("version").unwrap_or(&entry.text);
    Dependency::new(&entry.key, requirement, entry.line).found_at(origin)
}
