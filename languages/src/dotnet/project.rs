//! Projects: which one a file belongs to, what it compiles, and which others it sees.

use rkg_graph::{Key, Language, Manifest};
use rkg_resolve::{FileRef, Reader, SourceFile};

use super::msbuild::{self, COMPILED, IMPORTS, PROPERTIES, REFERENCES, USINGS};
use crate::paths;

/// How many projects, or imported files, are followed from one project.
const MAX_FILES: usize = 500;

/// A `.csproj` or an `.fsproj`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Project<'w>(pub FileRef<'w>);

/// A project's file among those that it imports, in the order that MSBuild reads them.
pub struct Settings<'w>(Vec<FileRef<'w>>);

/// A `<Using>` item, with its namespace or type.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Using<'w> {
    Namespace(&'w str),
    Static(&'w str),
    Alias { alias: &'w str, of: &'w str },
    Removed(&'w str),
}

impl<'w> Project<'w> {
    /// The keys by which [`Project::of`] finds this file, if it is a project.
    pub fn provided_keys(file: &SourceFile) -> Vec<Key> {
        if file.facts.manifest.is_none() || !msbuild::is_project(&file.path) {
            return Vec::new();
        }
        let listed = Project(FileRef(file)).compiled();
        let listed = listed.map(|path| compiled_key(&path));
        let folder = folder_key(file.language, paths::folder(&file.path));
        listed.chain([folder]).collect()
    }

    /// The nearest project that lists `source`, or else the nearest of its language above it.
    pub fn of(reader: &mut Reader<'w>, source: &SourceFile) -> Option<Project<'w>> {
        let listing = reader.provider_paths(compiled_key(&source.path));
        let holding = paths::ancestors(&source.path).find_map(|folder| {
            let projects = reader.provider_paths(folder_key(source.language, folder));
            (!projects.is_empty()).then_some(projects)
        });
        let holding = holding.unwrap_or_default();
        let both = holding.iter().find(|path| listing.contains(path));
        // A C# project compiles what is in its folder without listing it.
        let by_folder = holding.iter().find(|path| path.ends_with(".csproj"));
        let best = both.or(by_folder).or(listing.first()).or(holding.first());
        reader.file(best?).map(Project)
    }

    /// The paths of the files that it lists, in order. Wildcards are left as they are.
    pub fn compiled(self) -> impl Iterator<Item = String> + 'w {
        paths_in(self.0, COMPILED)
    }

    /// The projects that it references, directly or through others, nearest first.
    pub fn references(self, reader: &mut Reader<'w>) -> Vec<Project<'w>> {
        let mut found = vec![self];
        let mut next = 0;
        while let Some(&project) = found.get(next).filter(|_| next < MAX_FILES) {
            for file in project.settings(reader).0 {
                for other in paths_in(file, REFERENCES).filter_map(|path| reader.file(&path)) {
                    if !found.contains(&Project(other)) {
                        found.push(Project(other));
                    }
                }
            }
            next += 1;
        }
        found.split_off(1)
    }

    pub fn settings(self, reader: &mut Reader<'w>) -> Settings<'w> {
        let folder = paths::folder(&self.0.0.path);
        let before = nearest(reader, folder, "Directory.Build.props");
        let after = nearest(reader, folder, "Directory.Build.targets");
        let mut files = Vec::new();
        for file in before.into_iter().chain([self.0]).chain(after) {
            add_with_imports(reader, file, &mut files);
        }
        Settings(files)
    }

    /// The files of its settings, after those that hold the versions of packages for all projects.
    pub fn files_with_versions(self, reader: &mut Reader<'w>) -> Vec<FileRef<'w>> {
        let mut files = Vec::new();
        let folder = paths::folder(&self.0.0.path);
        if let Some(central) = nearest(reader, folder, "Directory.Packages.props") {
            add_with_imports(reader, central, &mut files);
        }
        let mut settings = self.settings(reader).0;
        settings.retain(|file| !files.contains(file));
        [files, settings].concat()
    }
}

impl<'w> Settings<'w> {
    /// The last value that it is given. Only the properties that `msbuild` keeps have one.
    pub fn property(&self, name: &str) -> Option<&'w str> {
        let named = self.section(PROPERTIES).filter(|(key, _)| *key == name);
        named.last().map(|(_, value)| value)
    }

    pub fn sdk(&self) -> &'w str {
        self.property(msbuild::SDK).unwrap_or_default()
    }

    pub fn usings(&self) -> impl Iterator<Item = Using<'w>> {
        let manifests = self.0.iter().flat_map(|file| &file.facts().manifest);
        manifests.flat_map(usings_in)
    }

    /// The paths of its own files, and of the sources that they list.
    pub fn linked(&self) -> impl Iterator<Item = String> {
        let own = self.0.iter().map(|file| file.path.to_string());
        own.chain(self.0.iter().flat_map(|file| paths_in(*file, COMPILED)))
    }

    fn section(&self, section: &'static str) -> impl Iterator<Item = (&'w str, &'w str)> {
        self.0.iter().flat_map(move |file| entries(*file, section))
    }
}

pub fn usings_in(manifest: &Manifest) -> impl Iterator<Item = Using<'_>> {
    manifest.section(USINGS).map(|(name, how)| match how {
        "" => Using::Namespace(name),
        msbuild::STATIC => Using::Static(name),
        msbuild::REMOVED => Using::Removed(name),
        alias => Using::Alias { alias, of: name },
    })
}

/// Adds `file` after the files that it imports.
fn add_with_imports<'w>(reader: &mut Reader<'w>, file: FileRef<'w>, files: &mut Vec<FileRef<'w>>) {
    if files.len() >= MAX_FILES || files.contains(&file) {
        return;
    }
    // It is in the list meanwhile, so that a circle of imports ends.
    let place = files.len();
    files.push(file);
    let folder = paths::folder(&file.0.path);
    for (path, _) in entries(file, IMPORTS) {
        // This is how a `Directory.Build.props` goes on to the next one up.
        let imported = match path.contains("OfFileAbove") && !folder.is_empty() {
            true => nearest(
                reader,
                paths::folder(folder),
                paths::file_name(&file.0.path),
            ),
            false => reader.file(&paths::join(folder, path)),
        };
        if let Some(imported) = imported {
            add_with_imports(reader, imported, files);
        }
    }
    files[place..].rotate_left(1);
}

/// The file called `name` in `folder`, or in the nearest folder above it that has one.
fn nearest<'w>(reader: &mut Reader<'w>, folder: &str, name: &str) -> Option<FileRef<'w>> {
    let start = paths::join(folder, name);
    let mut folders = paths::ancestors(&start);
    folders.find_map(|folder| reader.file(&paths::join(folder, name)))
}

fn entries<'w>(
    file: FileRef<'w>,
    section: &'static str,
) -> impl Iterator<Item = (&'w str, &'w str)> {
    let manifest = file.facts().manifest.iter();
    manifest.flat_map(move |manifest| manifest.section(section))
}

fn paths_in<'w>(file: FileRef<'w>, section: &'static str) -> impl Iterator<Item = String> + 'w {
    let folder = paths::folder(&file.0.path);
    entries(file, section).map(move |(path, _)| paths::join(folder, path))
}

fn folder_key(language: Language, folder: &str) -> Key {
    Key::new("dotnet project in", &[language.as_str(), folder])
}

fn compiled_key(path: &str) -> Key {
    Key::new("dotnet project of", &[path])
}
