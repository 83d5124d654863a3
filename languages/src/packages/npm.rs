//! `package.json` and `pnpm-workspace.yaml`.

use rkg_graph::{Dependency, DependencyKind, Origin, Package, Packaging};

use super::Data;

pub(super) const PNPM_WORKSPACE: &str = "pnpm-workspace.yaml";

pub(super) fn read(text: &str, packaging: &mut Packaging) -> Result<(), String> {
    let root = Data::json(text)?;
    for (field, kind) in [
        ("dependencies", DependencyKind::Normal),
        ("devDependencies", DependencyKind::Dev),
        ("peerDependencies", DependencyKind::Peer),
        ("optionalDependencies", DependencyKind::Optional),
    ] {
        let listed = root.get(field).children.iter().map(dependency);
        (packaging.dependencies).extend(listed.map(|one| Dependency { kind, ..one }));
    }

    let workspaces = root.get("workspaces");
    let members = workspaces
        .all("")
        .chain(&workspaces.get("packages").children);
    members.for_each(|member| packaging.add_member(&member.text, ""));
    add_catalogs(workspaces, packaging);
    add_catalogs(&root, packaging);

    // One that only says how its folder's modules are loaded declares no package.
    let name = root.get("name");
    let is_package = name.exists() || root.get("scripts").exists();
    packaging.package = (is_package || !packaging.dependencies.is_empty()).then(|| Package {
        name: name.text.clone(),
        version: root.get("version").text.clone(),
        line: name.line,
    });
    Ok(())
}

pub(super) fn read_pnpm(text: &str, packaging: &mut Packaging) -> Result<(), String> {
    let root = Data::yaml(text)?;
    packaging.members = Some(Vec::new());
    for member in &root.get("packages").children {
        packaging.add_member(&member.text, "");
    }
    add_catalogs(&root, packaging);
    Ok(())
}

/// An entry's scope is how a dependency asks for its catalog.
fn add_catalogs(holder: &Data, packaging: &mut Packaging) {
    let named = holder.get("catalogs").children.iter();
    let named = named.map(|catalog| (catalog, catalog.key.as_str()));
    for (catalog, name) in named.chain([(holder.get("catalog"), "")]) {
        let entries = catalog.children.iter().map(dependency);
        let scoped = entries.map(|one| one.used_as(DependencyKind::Normal, &catalog_scope(name)));
        packaging.shared.extend(scoped);
    }
}

fn catalog_scope(name: &str) -> String {
    match name {
        "" | "default" => "catalog".to_owned(),
        _ => format!("catalog {name}"),
    }
}

fn dependency(entry: &Data) -> Dependency {
    let written = entry.text.trim();
    let mut dependency = Dependency::new(&entry.key, written, entry.line);
    let mut rename = |rest: &str| {
        let (name, range) = split_version(rest);
        dependency.alias = std::mem::replace(&mut dependency.name, name.to_owned());
        dependency.requirement = range.to_owned();
    };
    let origin = match written.split_once(':') {
        Some(("npm", rest)) => {
            rename(rest);
            Origin::Registry
        }
        Some(("workspace", path)) if path.starts_with('.') => Origin::Path(path.to_owned()),
        Some(("workspace", rest)) => {
            if !split_version(rest).1.is_empty() {
                rename(rest);
            }
            Origin::Member
        }
        Some(("catalog", name)) => {
            dependency.scope = catalog_scope(name);
            Origin::Shared
        }
        Some(("file" | "link" | "portal", path)) => Origin::Path(path.to_owned()),
        None if written.starts_with('.') => Origin::Path(written.to_owned()),
        None if !written.contains('/') => Origin::Registry,
        _ => Origin::Address(written.to_owned()),
    };
    if matches!(origin, Origin::Path(_) | Origin::Address(_)) {
        dependency.requirement.clear();
    }
    dependency.found_at(origin)
}

/// `@scope/name@1.2` as its name and its version.
pub(super) fn split_version(text: &str) -> (&str, &str) {
    match text.match_indices('@').find(|(at, _)| *at > 0) {
        Some((at, _)) => (&text[..at], &text[at + 1..]),
        None => (text, ""),
    }
}
