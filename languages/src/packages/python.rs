//! `pyproject.toml`: the standard tables, and those of Poetry, PDM and uv.

use rkg_graph::{Dependency, DependencyKind, Origin, Package, Packaging};

use super::Data;
use super::cargo::{add_members, from_table};

pub(super) fn read(text: &str, packaging: &mut Packaging) -> Result<(), String> {
    use DependencyKind::{Build, Dev, Normal, Optional};

    let root = Data::toml(text)?;
    let (project, tool) = (root.get("project"), root.get("tool"));
    let (poetry, uv) = (tool.get("poetry"), tool.get("uv"));

    let mut add = |list: &Data, kind, scope: &str| {
        let listed = list.children.iter().filter_map(from_specifier);
        (packaging.dependencies).extend(listed.map(|one| one.used_as(kind, scope)));
    };
    add(project.get("dependencies"), Normal, "");
    add(root.at(&["build-system", "requires"]), Build, "");
    add(uv.get("dev-dependencies"), Dev, "");
    for (groups, kind) in [
        (project.get("optional-dependencies"), Optional),
        (root.get("dependency-groups"), Dev),
        (tool.at(&["pdm", "dev-dependencies"]), Dev),
    ] {
        for group in &groups.children {
            add(group, kind, &group.key);
        }
    }
    read_poetry(poetry, packaging);

    for source in &uv.get("sources").children {
        packaging.replacements.push(uv_source(source));
    }
    add_members(uv.get("workspace"), packaging);

    // One that only configures tools declares no package.
    let either = |key| {
        let both = [project.get(key), poetry.get(key)];
        both.into_iter().find(|it| it.exists())
    };
    if either("name").is_some() || !packaging.dependencies.is_empty() {
        let text_of = |key| either(key).map(|it| it.text.clone()).unwrap_or_default();
        packaging.package = Some(Package {
            name: text_of("name"),
            version: text_of("version"),
            line: either("name").map_or(1, |name| name.line),
        });
    }
    Ok(())
}

/// From `name[extras] >= 1; marker` or `name @ address`.
fn from_specifier(item: &Data) -> Option<Dependency> {
    let text = item.text.trim();
    let is_in_name = |letter: char| letter.is_alphanumeric() || "-_.".contains(letter);
    let (name, rest) = text.split_at(text.find(|it| !is_in_name(it)).unwrap_or(text.len()));
    if !name.starts_with(char::is_alphanumeric) {
        return None;
    }
    let Some((extras, address)) = rest.split_once('@') else {
        return Some(Dependency::new(name, rest.trim(), item.line));
    };
    let address = address.trim();
    let own_folders = ["file:///${PROJECT_ROOT}/", "{root:uri}/", "file:./"];
    let origin = match own_folders.iter().find_map(|it| address.strip_prefix(it)) {
        Some(path) => Origin::Path(path.to_owned()),
        None => Origin::Address(address.to_owned()),
    };
    Some(Dependency::new(name, extras.trim(), item.line).found_at(origin))
}

fn read_poetry(poetry: &Data, packaging: &mut Packaging) {
    let groups = poetry.get("group").children.iter();
    let groups = groups.map(|group| (group.get("dependencies"), group.key.as_str()));
    let plain = [
        (poetry.get("dependencies"), "main"),
        (poetry.get("dev-dependencies"), "dev"),
    ];
    for (table, group) in plain.into_iter().chain(groups) {
        for entry in table.children.iter().filter(|entry| entry.key != "python") {
            let (kind, scope) = match (group, entry.get("optional").is_true()) {
                ("main", true) => (DependencyKind::Optional, ""),
                ("main", false) => (DependencyKind::Normal, ""),
                _ => (DependencyKind::Dev, group),
            };
            for choice in choices(entry) {
                let mut dependency = from_table(choice).used_as(kind, scope);
                dependency.name.clone_from(&entry.key);
                packaging.dependencies.push(dependency);
            }
        }
    }
}

fn uv_source(entry: &Data) -> Dependency {
    let first = choices(entry).first().unwrap_or(entry);
    let origin = match first.text_of("index") {
        _ if first.get("workspace").is_true() => Origin::Member,
        Some(index) => Origin::Address(format!("index {index}")),
        None => from_table(first).origin,
    };
    Dependency::new(&entry.key, "", entry.line).found_at(origin)
}

/// An entry may be a list, with a table for each platform.
fn choices(entry: &Data) -> &[Data] {
    match entry.get("").exists() {
        true => &entry.children,
        false => std::slice::from_ref(entry),
    }
}
