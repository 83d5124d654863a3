//! The targets of the repository's packages: which one holds a file, and which one a name means.

use rkg_graph::{Key, Manifest, Name};
use rkg_resolve::Reader;

use super::imports::imports_of;
use super::manifests::{EXCLUDED, FOLDERS};
use crate::modules::Project;
use crate::paths;

pub(super) const MANIFEST_NAME: &str = "Package.swift";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Target {
    pub name: &'static str,
    /// The folder of its manifest.
    pub package: &'static str,
}

pub(super) fn target_of(reader: &mut Reader<'_>, path: &str) -> Option<Target> {
    let manifests = reader.provider_paths(packages_key());
    let packages = manifests.iter().map(|it| paths::folder(it.as_str()));
    let package = packages
        .filter(|package| within(package, path).is_some())
        .max_by_key(|package| package.len())?;
    let (manifest, path) = (manifest_in(reader, package)?, within(package, path)?);
    let holds = |place: &str| place == path || within(place, path).is_some();
    let is_excluded = |target: &str| {
        let mut excluded = manifest.section(EXCLUDED);
        excluded.any(|(name, place)| name == target && holds(place))
    };
    let declared = manifest
        .section(FOLDERS)
        .filter(|(name, folder)| holds(folder) && !is_excluded(name))
        .max_by_key(|(_, folder)| folder.len());
    // The manifest may compute a target that it does not spell out.
    let name = match declared {
        Some((name, _)) => name,
        None => conventional_target(path)?,
    };
    let name = Name::from(name).as_str();
    Some(Target { name, package })
}

/// The `X` of a path that starts `Sources/X/` or `Tests/X/`.
pub(super) fn conventional_target(path: &str) -> Option<&str> {
    let (home, rest) = path.split_once('/')?;
    let (name, _) = rest.split_once('/')?;
    (home == "Sources" || home == "Tests").then_some(name)
}

/// Of the packages that have such a target, the one nearest to `asker`.
pub(super) fn target_named(
    reader: &mut Reader<'_>,
    name: &'static str,
    asker: &str,
) -> Option<Target> {
    let nearest = |files: Vec<Name>| {
        files
            .into_iter()
            .max_by_key(|path| paths::shared_parts(path, asker))
    };
    if let Some(manifest) = nearest(reader.provider_paths(target_key(name))) {
        let package = paths::folder(manifest.as_str());
        return Some(Target { name, package });
    }
    let file = nearest(reader.provider_paths(folder_key(name)))?;
    target_of(reader, &file).filter(|target| target.name == name)
}

/// A target, and all that it imports with `@_exported`.
pub(super) fn with_exported(reader: &mut Reader<'_>, target: Target) -> Vec<Target> {
    let exporters = reader.provider_paths(exporters_key());
    let homes: Vec<_> = exporters.iter().map(|it| target_of(reader, it)).collect();
    let mut reached = vec![target];
    let mut done = 0;
    while let Some(&next) = reached.get(done) {
        for (path, _) in exporters
            .iter()
            .zip(&homes)
            .filter(|it| *it.1 == Some(next))
        {
            let file = reader.file(path).into_iter();
            for import in file.flat_map(|file| imports_of(file.facts())) {
                if import.is_exported
                    && let Some(exported) = target_named(reader, import.module, path)
                    && !reached.contains(&exported)
                {
                    reached.push(exported);
                }
            }
        }
        done += 1;
    }
    reached
}

pub(super) fn manifest_in<'w>(reader: &mut Reader<'w>, package: &str) -> Option<&'w Manifest> {
    Some(Project::in_folder(reader, package, MANIFEST_NAME)?.manifest)
}

/// `path` as seen from `folder`, if it is inside.
pub(super) fn within<'p>(folder: &str, path: &'p str) -> Option<&'p str> {
    match folder {
        "" => Some(path),
        _ => path.strip_prefix(folder)?.strip_prefix('/'),
    }
}

pub(super) fn packages_key() -> Key {
    Key::new("swift packages", &[])
}

pub(super) fn exporters_key() -> Key {
    Key::new("swift exporters", &[])
}

pub(super) fn target_key(name: &str) -> Key {
    Key::new("swift target", &[name])
}

pub(super) fn folder_key(name: &str) -> Key {
    Key::new("swift folder", &[name])
}
