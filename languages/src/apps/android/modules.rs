//! Which of the resources of one name is meant, where a repository has several modules or apps.
//!
//! A module's files of one resource, such as its translations, are places of one symbol. The main
//! one is in the `main` source set and in a folder without qualifiers, if there is such a file.

use std::cmp::Reverse;

use rkg_graph::{Expr, Key, Language, Name, SymbolId};
use rkg_resolve::{FileRef, Reader};
use rustc_hash::FxHashMap;

use super::folder_type;
use super::manifest::{FILE_NAME, PACKAGE};
use crate::apps::resources::{self, shared_folders};
use crate::java::packages::{is_ours, nested_type};
use crate::paths;

/// The resources as one file sees them.
pub(super) struct Finder {
    user: Name,
    module: &'static str,
    /// The folder of the Gradle build. Nothing outside it is seen.
    build: &'static str,
    namespaces: FxHashMap<&'static str, Option<Name>>,
    found: FxHashMap<(Key, Option<Name>), Option<Name>>,
}

impl Finder {
    pub fn new(reader: &mut Reader<'_>) -> Finder {
        let user = reader.origin().path;
        let has_settings = |folder: &&str| {
            let mut names = ["settings.gradle.kts", "settings.gradle"].into_iter();
            names.any(|name| reader.file(&paths::join(folder, name)).is_some())
        };
        Finder {
            user,
            module: module_of(user.as_str()),
            build: paths::ancestors(user.as_str())
                .find(has_settings)
                .unwrap_or_default(),
            namespaces: FxHashMap::default(),
            found: FxHashMap::default(),
        }
    }

    /// The main place of a resource. `package` is that of the `R` through which code names it.
    pub fn resource(
        &mut self,
        reader: &mut Reader<'_>,
        qualified: Name,
        package: Option<Name>,
    ) -> Option<SymbolId> {
        let path = self.provider(reader, resources::key(&qualified), package)?;
        Some(SymbolId { path, qualified })
    }

    /// The main one of the nearest module's files that provide a key.
    pub fn provider(
        &mut self,
        reader: &mut Reader<'_>,
        key: Key,
        package: Option<Name>,
    ) -> Option<Name> {
        if let Some(known) = self.found.get(&(key, package)) {
            return *known;
        }
        let mut files = reader.provider_paths(key);
        files.retain(|path| paths::ancestors(path).any(|folder| folder == self.build));
        // The build drops a resource that has only translations.
        files.retain(|path| !is_translation(path));
        if let Some(package) = package {
            let mut named = files.clone();
            named.retain(|path| {
                self.namespace_of(reader, module_of(path.as_str())) == Some(package)
            });
            // A module's `R` may also have the resources of those that it depends on.
            if !named.is_empty() || !self.is_own(reader, package) && !is_ours(reader, &package) {
                files = named;
            }
        }
        let found = files.into_iter().min_by_key(|path| {
            let module = module_of(path.as_str());
            let nearness = shared_folders(&format!("{module}/"), &self.user);
            let is_main = path.contains("src/main/");
            let has_qualifiers = paths::file_name(paths::folder(path)).contains('-');
            let of_module = (module != self.module, Reverse(nearness), module);
            (of_module, !is_main, has_qualifiers, *path)
        });
        self.found.insert((key, package), found);
        found
    }

    /// The full name of a class that a manifest may write as `.Name` or `Name`.
    pub fn in_full(&mut self, reader: &mut Reader<'_>, written: &str) -> String {
        let name = written.strip_prefix('.');
        let name = name.or((!written.contains('.')).then_some(written));
        match name.and_then(|name| Some((self.namespace(reader)?, name))) {
            Some((namespace, name)) => format!("{namespace}.{name}"),
            None => written.to_owned(),
        }
    }

    /// Whether a package is the module's. Where a build computes that, the file's folder tells.
    fn is_own(&mut self, reader: &mut Reader<'_>, package: Name) -> bool {
        let folders = package.replace('.', "/");
        let is_below = |root: &&str| self.user.contains(&format!("/{root}/{folders}/"));
        let is_in_folder = ["java", "kotlin"].iter().any(is_below);
        (self.namespace(reader)).map_or(is_in_folder, |own| own == package)
    }

    fn namespace(&mut self, reader: &mut Reader<'_>) -> Option<Name> {
        self.namespace_of(reader, self.module)
    }

    fn namespace_of(&mut self, reader: &mut Reader<'_>, module: &'static str) -> Option<Name> {
        *self.namespaces.entry(module).or_insert_with(|| {
            let main = format!("src/main/{FILE_NAME}");
            let names = ["build.gradle.kts", "build.gradle", &main, FILE_NAME];
            let mut files = names
                .iter()
                .filter_map(|it| reader.file(&paths::join(module, it)));
            files.find_map(declared_namespace)
        })
    }
}

fn declared_namespace(file: FileRef<'_>) -> Option<Name> {
    let facts = file.facts();
    if let Some(build) = facts.packaging.as_deref() {
        return (!build.namespace.is_empty()).then(|| Name::from(&build.namespace));
    }
    match facts[facts.scopes.first()?.named(PACKAGE.into()).first()?.value] {
        Expr::Builtin(package) => Some(package),
        _ => None,
    }
}

/// Whether its folder is for a language, as `values-fr`, `values-pt-rBR` and `values-b+es+419` are.
fn is_translation(path: &str) -> bool {
    let is_language = |word: &str| {
        let is_code = matches!(word.len(), 2 | 3) && word.bytes().all(|it| it.is_ascii_lowercase());
        word.starts_with("b+") || is_code && word != "car"
    };
    let mut qualifiers = paths::file_name(paths::folder(path)).split('-').skip(1);
    qualifiers.any(is_language)
}

/// The folder around `src/SET/`. In the older layout, it holds `res`, `src` and the manifest.
fn module_of(path: &str) -> &str {
    let is_sources = |folder: &&str| paths::file_name(folder) == "src";
    let set = match folder_type(path) {
        Some(_) => paths::ancestors(path).nth(2),
        None if paths::file_name(path) == FILE_NAME => Some(paths::folder(path)),
        None => None,
    };
    let sources = match set {
        Some(set) => Some(paths::folder(set)).filter(is_sources),
        None => paths::ancestors(path).find(is_sources),
    };
    sources
        .map(paths::folder)
        .or(set)
        .unwrap_or(paths::folder(path))
}

/// The class of a name such as `com.example.Outer$Inner`.
pub(super) fn class_named(reader: &mut Reader<'_>, full: &str) -> Option<SymbolId> {
    let (package, name) = full.rsplit_once('.')?;
    let mut names = name.split('$');
    let (file, outer) = resources::type_in_module(reader, Language::Java, package, names.next()?)?;
    file.target(nested_type(file, outer, names)?)
}
