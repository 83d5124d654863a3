//! How an import finds its file, in Python and in the languages that share its packages.
//!
//! A *root* is a folder on the import path. Nothing in a repository fixes that path, so we take
//! what tools commonly put on it: the folders above the importing file that are not packages, the
//! `src` of each, what their `pyproject.toml` names, and last the roots of other projects.

use rkg_graph::{Key, Language, Name};
use rkg_resolve::{FileRef, Located, Module, Reader, ScopeRef, SourceFile};

use crate::modules::{Project, unloaded};
use crate::paths;

/// What differs between those languages.
pub(crate) struct ImportPath {
    pub language: Language,
    /// Of the files that together make a module.
    pub extensions: &'static [&'static str],
    pub standard_module: fn(&str) -> Option<Located<'static>>,
    /// A module inside one of the standard library.
    pub library_module: for<'w> fn(ScopeRef<'w>, Name) -> Option<Located<'w>>,
    /// Whether the roots are given to a compiler, where no manifest shows them. Any module that is
    /// in no package may then be imported, and so may those beside the file that is run.
    pub is_given_by_options: bool,
}

/// Separates the folders of a namespace package in [`Module::place`].
const FOLDERS: &str = "\0";

impl ImportPath {
    pub fn provides(&self, file: &SourceFile) -> Vec<Key> {
        // Nothing can import a notebook, and a folder of them is no package.
        if file.facts.manifest.is_some() || crate::notebook::is_notebook(&file.path) {
            return Vec::new();
        }
        let mut keys = vec![self.module_key(paths::file_name(module_path(&file.path)))];
        for folder in paths::ancestors(&file.path).filter(|folder| !folder.is_empty()) {
            keys.extend([
                self.folder_key(paths::file_name(folder)),
                self.place_key(folder),
            ]);
        }
        if paths::stem(&file.path) == "__init__" {
            keys.push(self.package_key(paths::folder(&file.path)));
        }
        keys
    }

    pub fn module<'w>(
        &self,
        reader: &mut Reader<'w>,
        from: FileRef<'w>,
        path: &str,
    ) -> Located<'w> {
        let dotted = path.trim_start_matches('.');
        let mut names = dotted
            .split('.')
            .map(str::trim)
            .filter(|name| !name.is_empty());
        let mut located = match path.len() - dotted.len() {
            0 => self.top_level(reader, from, names.next().unwrap_or_default()),
            dots => match paths::ancestors(&from.path).nth(dots - 1) {
                Some(folder) => Located::Module(self.package(reader, folder)),
                None => Located::Missing,
            },
        };
        for name in names {
            if let Located::Module(module) = &located {
                located = self.submodule(reader, module, name.into());
            }
        }
        located
    }

    /// The module `name` in `folder`, which the program has put on the path itself.
    pub fn in_folder<'w>(
        &self,
        reader: &mut Reader<'w>,
        folder: &str,
        name: &str,
    ) -> Option<Module<'w>> {
        self.regular(reader, &paths::join(folder, &name.replace('.', "/")))
    }

    pub fn submodule<'w>(
        &self,
        reader: &mut Reader<'w>,
        module: &Module<'w>,
        name: Name,
    ) -> Located<'w> {
        if let Some(part) = module.parts.first().filter(|part| part.file.is_prelude()) {
            return (self.library_module)(*part, name).unwrap_or(Located::External);
        }
        let folders = module.place.split_terminator(FOLDERS);
        let inner: Vec<_> = folders.map(|folder| paths::join(folder, &name)).collect();
        if let Some(module) = inner.iter().find_map(|path| self.regular(reader, path)) {
            return Located::Module(module);
        }
        if inner.is_empty() {
            return Located::Missing;
        }
        let exists = |folder: &String| !reader.provider_paths(self.place_key(folder)).is_empty();
        let found = self.namespace(inner.into_iter().filter(exists));
        // Other distributions may add to a namespace package.
        let is_open = module.parts.is_empty();
        found.unwrap_or(if is_open {
            Located::External
        } else {
            Located::Missing
        })
    }

    /// Provided by `name.py` and by `name/__init__.py`.
    fn module_key(&self, name: &str) -> Key {
        Key::new("imported module", &[self.language.as_str(), name])
    }

    /// Provided by every file below a folder called `name`.
    fn folder_key(&self, name: &str) -> Key {
        Key::new("imported folder", &[self.language.as_str(), name])
    }

    /// Provided by every file below `folder`.
    fn place_key(&self, folder: &str) -> Key {
        Key::new("imported place", &[self.language.as_str(), folder])
    }

    /// Provided by `folder/__init__.py`. Unlike the file's own key, it does not change with its text.
    fn package_key(&self, folder: &str) -> Key {
        Key::new("imported package", &[self.language.as_str(), folder])
    }

    fn top_level<'w>(&self, reader: &mut Reader<'w>, from: FileRef<'w>, name: &str) -> Located<'w> {
        let standard = (self.standard_module)(name);
        if from.is_prelude() {
            return standard.unwrap_or(Located::External);
        }

        let files = reader.provider_paths(self.module_key(name));
        let mut modules: Vec<&str> = files.iter().map(|path| module_path(path)).collect();
        modules.retain(|path| *path != module_path(&from.path) || self.is_package(reader, path));
        if let Some(standard) = &standard {
            // A module deep in a package is not on the path, so it hides nothing in the library.
            modules.retain(|path| !self.is_nested(reader, path));
            if modules.is_empty() {
                return standard.clone();
            }
        }

        let roots = self.roots_above(reader, &from.path);
        let on_path: Vec<_> = roots.iter().map(|root| paths::join(root, name)).collect();
        let nearest = on_path.iter().find(|path| modules.contains(&path.as_str()));
        // `src/shop/shop.py` is `shop.shop`, although `src/shop` has no `__init__.py`.
        let is_in_namesake = |path: &&String| path.ends_with(&format!("src/{name}/{name}"));
        if let Some(path) = nearest.filter(|path| !is_in_namesake(path)) {
            return self
                .regular(reader, path)
                .map_or(Located::Missing, Located::Module);
        }
        if let Some(standard) = standard {
            return standard;
        }

        let mut folders = self.folders_named(reader, name);
        modules.retain(|path| self.is_installed(reader, path));
        modules.dedup();
        if let [only] = modules[..]
            && !on_path
                .iter()
                .any(|path| is_in_src(path) && folders.contains(path))
        {
            return self
                .regular(reader, only)
                .map_or(Located::Missing, Located::Module);
        }
        folders.retain(|folder| on_path.contains(folder) || self.is_installed(reader, folder));
        folders.retain(|folder| !self.is_package(reader, folder));
        self.namespace(folders.into_iter())
            .unwrap_or(Located::External)
    }

    /// Whether a module is inside a package, or inside what `src` makes a namespace package.
    fn is_nested(&self, reader: &mut Reader<'_>, path: &str) -> bool {
        let mut folders = paths::ancestors(path);
        folders.any(|folder| is_in_src(folder) || self.is_package(reader, folder))
    }

    /// The roots that the file at `path` imports from, nearest first.
    fn roots_above(&self, reader: &mut Reader<'_>, path: &str) -> Vec<String> {
        let mut roots = Vec::new();
        for folder in paths::ancestors(path) {
            if folder.is_empty() || !self.is_package(reader, folder) {
                roots.extend(roots_in(reader, folder));
            }
        }
        if self.is_given_by_options {
            roots.push(paths::folder(path).to_owned());
        }
        roots
    }

    /// Whether installing the nearest project above `path` would make it a top-level module.
    fn is_installed(&self, reader: &mut Reader<'_>, path: &str) -> bool {
        if self.is_given_by_options {
            return !self.is_package(reader, paths::folder(path))
                && self.regular(reader, path).is_some();
        }
        let project = paths::ancestors(path).find(|folder| {
            let mut manifests = ["pyproject.toml", "setup.py"].iter();
            manifests.any(|name| reader.file(&paths::join(folder, name)).is_some())
        });
        let roots = project.map(|folder| roots_in(reader, folder));
        roots.is_some_and(|roots| roots.iter().any(|root| root == paths::folder(path)))
    }

    fn is_package(&self, reader: &mut Reader<'_>, folder: &str) -> bool {
        !reader.provider_paths(self.package_key(folder)).is_empty()
    }

    /// The scopes of a module and of its stub.
    fn sources<'w>(&self, reader: &mut Reader<'w>, stem: &str) -> Vec<ScopeRef<'w>> {
        let files = self
            .extensions
            .iter()
            .filter_map(|extension| reader.file(&format!("{stem}.{extension}")));
        files.map(FileRef::top).collect()
    }

    pub fn package<'w>(&self, reader: &mut Reader<'w>, folder: &str) -> Module<'w> {
        Module {
            language: self.language,
            place: Name::from(&[folder, FOLDERS].concat()),
            parts: self.sources(reader, &paths::join(folder, "__init__")),
        }
    }

    /// The package with an `__init__.py`, or the module, at a path without its extension.
    fn regular<'w>(&self, reader: &mut Reader<'w>, path: &str) -> Option<Module<'w>> {
        let mut module = self.package(reader, path);
        if module.parts.is_empty() {
            module.place = Name::default();
            module.parts = self.sources(reader, path);
        }
        (!module.parts.is_empty()).then_some(module)
    }

    fn folders_named(&self, reader: &mut Reader<'_>, name: &str) -> Vec<String> {
        let files = reader.provider_paths(self.folder_key(name));
        let folders = files.iter().flat_map(|file| paths::ancestors(file));
        let mut folders: Vec<_> = folders
            .filter(|one| paths::file_name(one) == name)
            .collect();
        folders.sort_unstable();
        folders.dedup();
        folders.into_iter().map(str::to_owned).collect()
    }

    fn namespace<'w>(&self, folders: impl Iterator<Item = String>) -> Option<Located<'w>> {
        let place: String = folders.map(|folder| folder + FOLDERS).collect();
        (!place.is_empty()).then(|| unloaded(self.language, &place))
    }
}

/// A file's path without `.py`, or for `__init__.py` its folder.
fn module_path(path: &str) -> &str {
    match paths::stem(path) {
        _ if crate::notebook::is_notebook(path) => path,
        "__init__" => paths::folder(path),
        _ => path.rsplit_once('.').map_or(path, |(module, _)| module),
    }
}

fn is_in_src(path: &str) -> bool {
    paths::file_name(paths::folder(path)) == "src"
}

fn roots_in(reader: &mut Reader<'_>, folder: &str) -> Vec<String> {
    let mut roots = vec![folder.to_owned(), paths::join(folder, "src")];
    if let Some(project) = Project::in_folder(reader, folder, "pyproject.toml") {
        let named = project.manifest.section("roots");
        roots.extend(named.map(|(_, root)| paths::join(folder, root)));
    }
    roots
}
