//! What a package depends on once it has inherited, and which of that is the repository's own.

use rkg_graph::{Dependency, DependencyKind, Ecosystem, FileRole, Origin};
use rkg_resolve::Reader;

use super::MAX_ENTRIES;
use super::gradle::{default_folder, project_path};
use super::workspace::{Placed, Standing};
use crate::paths;

/// A dependency, in the manifest that has it.
pub(super) type Entry<'w> = (Placed<'w>, &'w Dependency);

pub(super) struct Link<'w> {
    /// What makes it a dependency of the package.
    pub written: Entry<'w>,
    /// What gives its name and its requirement: a shared entry, or else the written one.
    pub meant: Entry<'w>,
    /// What gives its origin: a replacement, or else the meant one.
    pub source: Entry<'w>,
    pub target: Option<Placed<'w>>,
}

impl Link<'_> {
    /// A Maven dependency may take its scope from the entry that manages it.
    pub fn kind(&self, ecosystem: Ecosystem) -> DependencyKind {
        match ecosystem {
            Ecosystem::Maven if self.written.1.scope.is_empty() => {
                self.written.1.kind.max(self.meant.1.kind)
            }
            _ => self.written.1.kind,
        }
    }
}

impl<'w> Standing<'w> {
    /// Its own first, in their order.
    pub fn links(&self, reader: &mut Reader<'w>) -> Vec<Link<'w>> {
        let mut links = Vec::new();
        for written in self.entries() {
            let mut shared = self.shared_for(reader, written.1);
            if shared.is_empty() {
                shared.push(written);
            }
            for meant in shared.into_iter().take(MAX_ENTRIES - links.len()) {
                let source = self.replacement_for(meant.1).unwrap_or(meant);
                links.push(Link {
                    written,
                    meant,
                    source,
                    target: self.target_of(reader, source),
                });
            }
        }
        links
    }

    fn entries(&self) -> Vec<Entry<'w>> {
        let own = &self.own.says.dependencies;
        let mut entries: Vec<_> = own.iter().map(|one| (self.own, one)).collect();
        for &other in &self.above {
            let inherited = match self.own.says.ecosystem {
                Ecosystem::Maven | Ecosystem::Dotnet => &other.says.dependencies,
                _ => &other.says.passed_on,
            };
            let is_kept = |one: &&Dependency| {
                let is_overridden = || own.iter().any(|it| it.name == one.name);
                one.kind != DependencyKind::Parent && !is_overridden()
            };
            let room = MAX_ENTRIES.saturating_sub(entries.len());
            let inherited = inherited.iter().take(room).filter(is_kept);
            entries.extend(inherited.map(|one| (other, one)));
        }
        entries
    }

    fn shared_for(&self, reader: &mut Reader<'w>, written: &Dependency) -> Vec<Entry<'w>> {
        let ecosystem = self.own.says.ecosystem;
        if written.origin != Origin::Shared {
            return Vec::new();
        }
        if ecosystem == Ecosystem::Gradle {
            return self.in_catalog(reader, &written.name).unwrap_or_default();
        }
        let is_it = |(_, entry): &Entry<'w>| match ecosystem {
            Ecosystem::Dotnet => entry.name.eq_ignore_ascii_case(&written.name),
            Ecosystem::Npm => entry.key() == written.key() && entry.scope == written.scope,
            _ => entry.key() == written.key(),
        };
        let entries = |it: Placed<'w>| it.says.shared.iter().map(move |entry| (it, entry));
        Vec::from_iter(self.manifests().flat_map(entries).find(is_it))
    }

    /// What `libs.some.name` stands for: one library, or those of a bundle.
    fn in_catalog(&self, reader: &mut Reader<'w>, accessor: &str) -> Option<Vec<Entry<'w>>> {
        let accessor = accessor.strip_prefix("rootProject.").unwrap_or(accessor);
        let (name, alias) = accessor.split_once('.')?;
        let file = format!("gradle/{name}.versions.toml");
        let mut folders = paths::ancestors(&self.own.file.path);
        let catalog = folders.find_map(|folder| Placed::at(reader, folder, &file))?;
        let entries = catalog.says.shared.iter().filter(|it| it.alias == alias);
        Some(entries.map(|entry| (catalog, entry)).collect())
    }

    fn replacement_for(&self, meant: &Dependency) -> Option<Entry<'w>> {
        let ecosystem = self.own.says.ecosystem;
        if matches!(meant.origin, Origin::Path(_)) {
            return None;
        }
        let name = ecosystem.normalised(&meant.name);
        let entries = |it: Placed<'w>| it.says.replacements.iter().map(move |entry| (it, entry));
        let mut all = self.manifests().flat_map(entries);
        all.find(|(_, entry)| entry.name == name)
    }

    fn target_of(&self, reader: &mut Reader<'w>, (holder, one): Entry<'w>) -> Option<Placed<'w>> {
        let ecosystem = self.own.says.ecosystem;
        let is_test = |path: &str| crate::role_by_path(path) == FileRole::Test;
        match (&one.origin, ecosystem) {
            (Origin::Path(path), _) if !path.starts_with('/') => {
                Placed::package_in(reader, ecosystem, &paths::join(holder.folder(), path))
            }
            (Origin::Path(_) | Origin::Address(_), _) => None,
            (Origin::Member, Ecosystem::Gradle) => self.project(reader, &one.name),
            // These tools take a member of the workspace in place of what a registry has.
            (Origin::Member, _) | (_, Ecosystem::Npm | Ecosystem::Go) => {
                let root = self.root?;
                let is_member = |path: &str| root.has_member(paths::folder(path));
                self.own.namesake(reader, &one.name, is_member)
            }
            // These install by name whatever has been built, so the name is all that there is.
            (_, Ecosystem::Python | Ecosystem::Maven) => {
                let is_real = |path: &str| !is_test(path) || is_test(&self.own.file.path);
                self.own.namesake(reader, &one.name, is_real)
            }
            _ => None,
        }
    }

    /// The Gradle project that `:core:data-test` or `projects.core.dataTest` names.
    fn project(&self, reader: &mut Reader<'w>, written: &str) -> Option<Placed<'w>> {
        let root = self.root?;
        let mut members = root.members().iter();
        let folder = match written.strip_prefix("projects.") {
            Some(accessor) => {
                let member = members.find(|it| letters(&it.name).eq(letters(accessor)));
                member?.folder.clone()
            }
            None => {
                let path = project_path(written);
                let member = members.find(|member| member.name == path);
                member.map_or_else(|| default_folder(&path), |it| it.folder.clone())
            }
        };
        let folder = paths::join(root.folder(), &folder);
        Placed::package_in(reader, Ecosystem::Gradle, &folder)
    }
}

/// What a project's path and its accessor have in common.
fn letters(name: &str) -> impl Iterator<Item = u8> {
    let bytes = name.trim_start_matches(':').bytes();
    bytes.filter_map(|byte| match byte {
        b'-' | b'_' => None,
        b':' => Some(b'.'),
        _ => Some(byte.to_ascii_lowercase()),
    })
}
