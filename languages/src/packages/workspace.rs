//! Where a package stands: its name, the root of its workspace, and the manifests it inherits from.
//!
//! Edges are made of this, so it reads only what [`Packaging::hash_links`] covers of other files.

use rkg_graph::{DependencyKind, Ecosystem, Member, Name, Packaging};
use rkg_resolve::{FileRef, Reader};

use super::gradle::project_path;
use super::npm::PNPM_WORKSPACE;
use crate::dotnet::{Project, msbuild};
use crate::paths;

/// How many parents of a Maven project are followed.
const MAX_PARENTS: usize = 16;
const GRADLE_BUILDS: [&str; 2] = ["build.gradle.kts", "build.gradle"];
/// The name of a package at the root that has none. The folder's own name is not the repository's.
const NAMELESS_ROOT: &str = "(root)";

/// A manifest in its place.
#[derive(Clone, Copy)]
pub(super) struct Placed<'w> {
    pub file: FileRef<'w>,
    pub says: &'w Packaging,
}

/// A package's manifest, among those that bear on it.
pub(super) struct Standing<'w> {
    pub own: Placed<'w>,
    pub root: Option<Placed<'w>>,
    /// Those that it takes versions, origins or dependencies from, nearest first.
    pub above: Vec<Placed<'w>>,
}

impl<'w> Placed<'w> {
    pub fn of(file: FileRef<'w>) -> Option<Placed<'w>> {
        let says = file.facts().packaging.as_deref()?;
        Some(Placed { file, says })
    }

    pub fn at(reader: &mut Reader<'w>, folder: &str, name: &str) -> Option<Placed<'w>> {
        Placed::of(reader.file(&paths::join(folder, name))?)
    }

    /// The manifest of the package in a folder. For .NET, `place` is the project's file.
    pub fn package_in(reader: &mut Reader<'w>, of: Ecosystem, place: &str) -> Option<Placed<'w>> {
        let own_script = format!("{}.gradle", paths::file_name(place));
        let own_kotlin_script = format!("{own_script}.kts");
        let names: &[&str] = match of {
            Ecosystem::Cargo => &["Cargo.toml"],
            Ecosystem::Python => &["pyproject.toml"],
            Ecosystem::Npm => &["package.json"],
            Ecosystem::Go => &["go.mod"],
            Ecosystem::Maven => &["pom.xml"],
            Ecosystem::Swift => &["Package.swift"],
            Ecosystem::Dotnet if msbuild::is_project(place) => &[""],
            Ecosystem::Dotnet => &[],
            Ecosystem::Gradle if ["", "settings"].contains(&paths::file_name(place)) => {
                &GRADLE_BUILDS
            }
            Ecosystem::Gradle => {
                let [kotlin, groovy] = GRADLE_BUILDS;
                &[kotlin, groovy, &own_kotlin_script, &own_script]
            }
        };
        let mut names = names.iter();
        let found = names.find_map(|name| Placed::at(reader, place, name))?;
        found.says.package.is_some().then_some(found)
    }

    /// The package of this name that is nearest to `self`, of those whose path is wanted.
    pub fn namesake(
        self,
        reader: &mut Reader<'w>,
        name: &str,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Option<Placed<'w>> {
        let own = self.file.path;
        let nearness = |path: &Name| {
            let shared = paths::shared_parts(path, &own);
            (shared, std::cmp::Reverse(path.len()))
        };
        let paths = reader.provider_paths(self.says.ecosystem.key(name));
        let paths = paths.into_iter().filter(|path| is_wanted(path));
        Placed::of(reader.file(&paths.max_by_key(nearness)?)?)
    }

    pub fn folder(self) -> &'w str {
        paths::folder(self.file.0.path.as_str())
    }

    pub fn members(self) -> &'w [Member] {
        self.says.members.as_deref().unwrap_or_default()
    }

    /// The name of the package that it declares, if it declares one.
    pub fn name(self, reader: &mut Reader<'w>) -> Option<String> {
        let (path, ecosystem) = (self.file.0.path.as_str(), self.says.ecosystem);
        let place = match ecosystem {
            Ecosystem::Dotnet => path,
            _ => self.folder(),
        };
        if Placed::package_in(reader, ecosystem, place)?.file != self.file {
            return None;
        }
        let given = match ecosystem {
            Ecosystem::Dotnet => Some(paths::stem(path).to_owned()),
            Ecosystem::Gradle => self.root(reader).and_then(|it| it.name_for(self.folder())),
            _ => self.says.package.as_ref().map(|it| it.name.clone()),
        };
        let names = [given.as_deref(), Some(paths::file_name(self.folder()))];
        let name = names.into_iter().flatten().find(|name| !name.is_empty());
        Some(name.unwrap_or(NAMELESS_ROOT).to_owned())
    }

    /// What Gradle's settings call the project in a folder.
    fn name_for(self, folder: &str) -> Option<String> {
        let within = self.within(folder)?;
        match self.members().iter().find(|member| member.folder == within) {
            Some(member) => Some(member.name.clone()),
            None => (!within.is_empty()).then(|| project_path(&within.replace('/', ":"))),
        }
    }

    /// A folder at or below its own, as seen from there.
    pub fn within(self, folder: &str) -> Option<&str> {
        match (self.folder(), folder.strip_prefix(self.folder())?) {
            ("", rest) | (_, rest @ "") => Some(rest),
            (_, rest) => rest.strip_prefix('/'),
        }
    }

    /// Whether it lists the package in `folder` as a member, or `None` if no pattern fits.
    fn verdict_on(self, folder: &str) -> Option<bool> {
        let within = self.within(folder);
        let mut members = self.members().iter();
        if within == Some("") || members.any(|member| Some(&*member.folder) == within) {
            return Some(true);
        }
        let mut verdict = None;
        for member in self.members() {
            let written = member.folder.as_str();
            let excluded = written.strip_prefix('!');
            if excluded.is_none() && !written.contains('*') && !written.starts_with("..") {
                continue;
            }
            let pattern = paths::join(self.folder(), excluded.unwrap_or(written));
            if fits(&pattern, folder) && verdict != Some(false) {
                verdict = Some(excluded.is_none());
            }
        }
        verdict
    }

    pub fn has_member(self, folder: &str) -> bool {
        self.verdict_on(folder) == Some(true)
    }

    /// The manifest that makes a workspace of it and others. It may be itself.
    fn root(self, reader: &mut Reader<'w>) -> Option<Placed<'w>> {
        let ecosystem = self.says.ecosystem;
        let names: &[&str] = match ecosystem {
            Ecosystem::Cargo => &["Cargo.toml"],
            Ecosystem::Python => &["pyproject.toml"],
            Ecosystem::Npm => &[PNPM_WORKSPACE, "package.json"],
            Ecosystem::Go => &["go.work"],
            Ecosystem::Gradle => &["settings.gradle.kts", "settings.gradle"],
            Ecosystem::Maven => &["pom.xml"],
            Ecosystem::Swift | Ecosystem::Dotnet => return None,
        };
        let is_root = |other: &Placed<'w>| match ecosystem {
            Ecosystem::Gradle => true,
            _ if other.says.members.is_none() => false,
            // What a member depends on by path is a member too.
            Ecosystem::Cargo => other.verdict_on(self.folder()) != Some(false),
            _ => other.has_member(self.folder()),
        };
        paths::ancestors(&self.file.path).find_map(|folder| {
            let mut here = names.iter().filter_map(|it| Placed::at(reader, folder, it));
            here.find(is_root)
        })
    }
}

impl<'w> Standing<'w> {
    pub fn of(reader: &mut Reader<'w>, own: Placed<'w>) -> Standing<'w> {
        let root = own.root(reader);
        let mut above: Vec<Placed<'w>> = match own.says.ecosystem {
            Ecosystem::Maven => parents(reader, own),
            Ecosystem::Dotnet => {
                let files = Project(own.file).files_with_versions(reader).into_iter();
                files.rev().filter_map(Placed::of).collect()
            }
            Ecosystem::Gradle => paths::ancestors(&own.file.path)
                .filter(|folder| root.is_some_and(|root| root.within(folder).is_some()))
                .filter_map(|folder| Placed::package_in(reader, Ecosystem::Gradle, folder))
                .collect(),
            _ => Vec::from_iter(root),
        };
        above.retain(|other| other.file != own.file);
        Standing { own, root, above }
    }

    /// Its own manifest, and then those above.
    pub fn manifests(&self) -> impl Iterator<Item = Placed<'w>> {
        [self.own].into_iter().chain(self.above.iter().copied())
    }
}

fn parents<'w>(reader: &mut Reader<'w>, own: Placed<'w>) -> Vec<Placed<'w>> {
    let mut chain = vec![own];
    while let Some(&child) = chain.last().filter(|_| chain.len() <= MAX_PARENTS) {
        let mut listed = child.says.dependencies.iter();
        let parent = listed.find(|one| one.kind == DependencyKind::Parent);
        let is_new = |path: &str| chain.iter().all(|known| known.file.path != path);
        match parent.and_then(|parent| child.namesake(reader, &parent.name, is_new)) {
            Some(parent) => chain.push(parent),
            None => break,
        }
    }
    chain
}

/// Whether a folder fits a pattern, in which `*` stands for part of a name and `**` for folders.
fn fits(pattern: &str, folder: &str) -> bool {
    let wanted: Vec<&str> = pattern.split('/').collect();
    let names: Vec<&str> = folder.split('/').collect();
    fits_with_gaps(&wanted, &names, &"**", |wanted, name| {
        fits_with_gaps(wanted.as_bytes(), name.as_bytes(), &b'*', |a, b| a == b)
    })
}

/// A `gap` takes any number of items. Only the last one met is ever widened, which is enough.
fn fits_with_gaps<T: PartialEq>(
    pattern: &[T],
    items: &[T],
    gap: &T,
    fits: impl Fn(&T, &T) -> bool,
) -> bool {
    let (mut wanted, mut at) = (0, 0);
    let mut last_gap = None;
    while at < items.len() {
        match (pattern.get(wanted), last_gap) {
            (Some(part), _) if part == gap => {
                wanted += 1;
                last_gap = Some((wanted, at));
            }
            (Some(part), _) if fits(part, &items[at]) => (wanted, at) = (wanted + 1, at + 1),
            (_, Some((after, from))) => {
                (wanted, at) = (after, from + 1);
                last_gap = Some((after, at));
            }
            (_, None) => return false,
        }
    }
    pattern[wanted..].iter().all(|part| part == gap)
}

#[cfg(test)]
mod tests {
    use super::fits;

    #[test]
    fn a_star_stays_within_a_name_and_two_cross_folders() {
        assert!(fits("crates/*", "crates/cli") && !fits("crates/*", "crates/cli/fuzz"));
        assert!(fits("libs/*-core", "libs/a-core-core") && !fits("libs/*-core", "libs/core"));
        assert!(fits("**/test/**", "a/b/test") && !fits("**/test/**", "a/tests/b"));
    }
}
