//! How an import finds its file: as a relative path, through `tsconfig.json`, or as a package of
//! the same repository.
//!
//! Nothing is built, so a package's entry point in a missing `dist` is traced back to its source.

use std::cmp::Reverse;
use std::sync::LazyLock;

use rkg_graph::{Key, Language, Manifest, Name};
use rkg_resolve::{FileRef, Located, Module, Reader, Rules, ScopeRef, Semantics, SourceFile};

use super::manifests::section;
use super::protocol;
use crate::modules::{Project, member_scope};
use crate::{paths, prelude};

pub(super) struct TypeScriptRules;

const SEMANTICS: Semantics = Semantics {
    constructors: &["constructor"],
    call_member: Some(protocol::CALL),
    any_member: Some(protocol::ANY_KEY),
    root_type: Some("Object"),
    string_type: Some("String"),
    tuple_type: Some("Array"),
    function_type: Some("Callable"),
    dynamic_members: true,
    open_globals: true,
    manifest: Some("package.json"),
    delegations: &["this", "super"],
    events: crate::events::EMITTER,
    ..Semantics::PLAIN
};

static PRELUDE: LazyLock<Vec<SourceFile>> = LazyLock::new(|| {
    prelude::read(
        super::DECLARATIONS,
        &[("lib", include_str!("prelude.d.ts"))],
    )
});

/// The extensions to try. TypeScript prefers a declaration file to the JavaScript beside it.
const FROM_TYPESCRIPT: &[&str] = &["ts", "tsx", "d.ts", "js", "jsx", "mts", "cts", "mjs", "cjs"];
const FROM_JAVASCRIPT: &[&str] = &["js", "jsx", "ts", "tsx", "mjs", "cjs", "mts", "cts", "d.ts"];
/// How many configurations one import may look through. They can extend each other in a circle.
const MAX_CONFIGS: usize = 16;

impl Rules for TypeScriptRules {
    fn semantics(&self) -> &'static Semantics {
        &SEMANTICS
    }

    fn prelude(&self) -> &'static [SourceFile] {
        &PRELUDE
    }

    fn provides(&self, file: &SourceFile) -> Vec<Key> {
        if let Some(manifest) = &file.facts.manifest {
            return manifest
                .package
                .iter()
                .map(|name| package_key(name))
                .collect();
        }
        let globals = global_scopes(FileRef(file)).flat_map(|scope| &scope.get().bindings);
        globals.map(|binding| global_key(binding.name)).collect()
    }

    fn module<'w>(&self, reader: &mut Reader<'w>, from: ScopeRef<'w>, path: Name) -> Located<'w> {
        let mut search = Search {
            reader,
            from: from.file,
        };
        let is_relative =
            path.starts_with("./") || path.starts_with("../") || matches!(&*path, "." | "..");
        let found = match path.as_str() {
            "" => Some(from.file),
            _ if is_relative => search.relative(&path),
            _ => search.bare(&path),
        };
        match found {
            Some(file) => Located::Module(Module::of(file.top())),
            None if is_relative && !is_asset(&path) => Located::Missing,
            None => Located::External,
        }
    }

    fn global_scopes<'w>(&self, reader: &mut Reader<'w>, name: Name) -> Vec<ScopeRef<'w>> {
        let files = reader.providers(global_key(name));
        files.into_iter().flat_map(global_scopes).collect()
    }
}

fn package_key(name: &str) -> Key {
    Key::new("npm package", &[name])
}

fn global_key(name: Name) -> Key {
    Key::new("typescript global", &[&name])
}

fn global_scopes(file: FileRef<'_>) -> impl Iterator<Item = ScopeRef<'_>> {
    let facts = file.facts();
    let top = facts.scopes.first().into_iter();
    let marks = top.flat_map(|top| top.named(protocol::GLOBALS.into()));
    marks.filter_map(move |mark| Some(file.scope(member_scope(facts, mark.value)?)))
}

/// Whether a path names something that is not code, as a style sheet or a bundler's `?url` is.
fn is_asset(path: &str) -> bool {
    const ASSETS: &[&str] = &[
        "json", "css", "scss", "sass", "less", "svg", "png", "jpg", "jpeg", "gif", "webp", "html",
        "md", "mdx", "txt", "wasm", "node", "vue", "svelte", "astro", "graphql", "yaml", "yml",
    ];
    path.contains('?')
        || path
            .rsplit_once('.')
            .is_some_and(|(_, last)| ASSETS.contains(&last))
}

struct Search<'r, 'w> {
    reader: &'r mut Reader<'w>,
    from: FileRef<'w>,
}

impl<'w> Search<'_, 'w> {
    fn relative(&mut self, written: &str) -> Option<FileRef<'w>> {
        let path = paths::join(paths::folder(&self.from.path), written);
        match paths::file_name(written) {
            "" | "." | ".." => self.folder(&path),
            _ => self.file_or_folder(&path),
        }
    }

    fn bare(&mut self, name: &str) -> Option<FileRef<'w>> {
        if name.starts_with("node:") {
            return None;
        }
        if let Some(found) = self.configured(name) {
            return Some(found);
        }
        if name.starts_with('#') {
            let own = self.packages_above().into_iter().next()?;
            return self.mapped(own, section::IMPORTS, name);
        }
        let (package, subpath) = self.package(name)?;
        if package.manifest.section(section::EXPORTS).next().is_some() {
            self.mapped(package, section::EXPORTS, &format!(".{subpath}"))
        } else if subpath.is_empty() {
            self.folder(package.folder)
        } else {
            self.source_of(package, subpath)
        }
    }

    fn code(&mut self, path: &str) -> Option<FileRef<'w>> {
        self.reader
            .file(path)
            .filter(|file| file.facts.manifest.is_none())
    }

    fn file(&mut self, path: &str) -> Option<FileRef<'w>> {
        let is_typescript = self.from.language == Language::TypeScript;
        let (stem, extensions): (_, &[&str]) = match path.rsplit_once('.') {
            Some((stem, "js" | "jsx")) if is_typescript => (stem, FROM_TYPESCRIPT),
            Some((stem, "js")) => (stem, FROM_JAVASCRIPT),
            Some((stem, "jsx")) => (stem, &["jsx", "tsx"]),
            Some((stem, "mjs")) => (stem, &["mts", "mjs", "d.mts"]),
            Some((stem, "cjs")) => (stem, &["cts", "cjs", "d.cts"]),
            Some((_, "ts" | "tsx" | "mts" | "cts")) => return self.code(path),
            _ if is_typescript => (path, FROM_TYPESCRIPT),
            _ => (path, FROM_JAVASCRIPT),
        };
        extensions
            .iter()
            .find_map(|extension| self.code(&format!("{stem}.{extension}")))
    }

    fn file_or_index(&mut self, path: &str) -> Option<FileRef<'w>> {
        self.file(path)
            .or_else(|| self.file(&paths::join(path, "index")))
    }

    fn file_or_folder(&mut self, path: &str) -> Option<FileRef<'w>> {
        self.file(path).or_else(|| self.folder(path))
    }

    fn folder(&mut self, folder: &str) -> Option<FileRef<'w>> {
        let Some(package) = Project::in_folder(self.reader, folder, "package.json") else {
            return self.file(&paths::join(folder, "index"));
        };
        let entries = package.manifest.section(section::ENTRIES);
        let mut entries = entries.map(|(_, entry)| entry).chain(["index"]);
        entries.find_map(|entry| self.source_of(package, entry))
    }

    /// The file at `target` in a package, or the source that a build would make it from.
    fn source_of(&mut self, package: Project<'w>, target: &str) -> Option<FileRef<'w>> {
        let target = paths::join("", target);
        if let Some(file) = self.file_or_index(&paths::join(package.folder, &target)) {
            return Some(file);
        }
        let stem = match target.rsplit_once('.') {
            Some((stem, "js" | "mjs" | "cjs" | "ts" | "mts" | "cts")) => {
                stem.trim_end_matches(".d")
            }
            _ => &target,
        };
        // Output goes as deep as `dist/esm/src`.
        let tails = std::iter::successors(Some(stem), |path| Some(path.split_once('/')?.1));
        tails.take(4).find_map(|tail| {
            let mut roots = ["src", "source", "lib", ""].iter();
            roots.find_map(|root| {
                self.file_or_index(&paths::join(package.folder, &format!("{root}/{tail}")))
            })
        })
    }

    fn mapped(&mut self, package: Project<'w>, section: &str, name: &str) -> Option<FileRef<'w>> {
        let targets = targets(package.manifest, section, name);
        let found = targets
            .iter()
            .find_map(|target| self.source_of(package, target));
        // A bundle's name says nothing of its source, but the subpath usually does.
        let subpath = if name == "." { "index" } else { name };
        found.or_else(|| (!targets.is_empty()).then(|| self.source_of(package, subpath))?)
    }

    fn packages_above(&mut self) -> Vec<Project<'w>> {
        let folders = paths::ancestors(self.from.path.as_str());
        folders
            .filter_map(|folder| Project::in_folder(self.reader, folder, "package.json"))
            .collect()
    }

    /// The repository's package that `name` starts with, and the rest of `name`.
    fn package<'a>(&mut self, name: &'a str) -> Option<(Project<'w>, &'a str)> {
        let mut slashes = name.match_indices('/').map(|(at, _)| at);
        let end = slashes
            .nth(name.starts_with('@').into())
            .unwrap_or(name.len());
        let (name, subpath) = name.split_at(end);
        let mut candidates = self.reader.provider_paths(package_key(name));
        if candidates.is_empty() {
            return None;
        }
        // A namesake among examples or fixtures is not what an installer would link.
        let is_linked = self.packages_above().iter().any(|above| {
            above.manifest.package.as_deref() == Some(name)
                || above.manifest.get(section::DEPENDENCIES, name).is_some()
                || above.manifest.get(section::WORKSPACE, "").is_some()
        });
        let from = self.from.path;
        candidates.sort_by_key(|path| (Reverse(paths::shared_parts(path, &from)), path.len()));
        let nearest = candidates.first().filter(|_| is_linked)?;
        Some((Project::at(self.reader, nearest)?, subpath))
    }

    /// Through the `paths` and `baseUrl` of the nearest configuration.
    fn configured(&mut self, name: &str) -> Option<FileRef<'w>> {
        let configs = self.configs();
        let base = configs.iter().find_map(|config| {
            let base = config.manifest.get(section::BASE_URL, "")?;
            Some(paths::join(config.folder, base))
        });
        for config in &configs {
            for target in targets(config.manifest, section::PATHS, name) {
                let path = paths::join(base.as_deref().unwrap_or(config.folder), &target);
                if let Some(file) = self.file_or_folder(&path) {
                    return Some(file);
                }
            }
        }
        self.file_or_index(&paths::join(&base?, name))
    }

    /// The nearest configuration, then those that it extends or is made up of.
    fn configs(&mut self) -> Vec<Project<'w>> {
        let nearest = paths::ancestors(self.from.path.as_str()).find_map(|folder| {
            let mut names = ["tsconfig.json", "jsconfig.json"].iter();
            names.find_map(|name| Project::in_folder(self.reader, folder, name))
        });
        let mut pending: Vec<_> = nearest.into_iter().collect();
        let mut configs = Vec::new();
        while let Some(config) = pending.pop().filter(|_| configs.len() < MAX_CONFIGS) {
            configs.push(config);
            let related = config.manifest.section(section::RELATED).take(MAX_CONFIGS);
            let related: Vec<_> = related
                .filter_map(|(how, path)| self.related(config, how, path))
                .collect();
            pending.extend(related.into_iter().rev());
        }
        configs
    }

    fn related(&mut self, config: Project<'w>, how: &str, written: &str) -> Option<Project<'w>> {
        let path = if written.starts_with('.') || how == "references" {
            paths::join(config.folder, written)
        } else {
            let (package, subpath) = self.package(written)?;
            paths::join(package.folder, subpath)
        };
        let files = [
            format!("{path}.json"),
            paths::join(&path, "tsconfig.json"),
            path,
        ];
        let found = files
            .iter()
            .find_map(|file| Project::at(self.reader, file))?;
        // A reference to another folder is another project, whose paths are its own.
        (how == "extends" || found.folder == config.folder).then_some(found)
    }
}

/// The targets of the key that fits `name` best: itself, or the longest text before a `*`.
fn targets(manifest: &Manifest, section: &str, name: &str) -> Vec<String> {
    let fit = |key: &str| match key.split_once('*') {
        Some((before, after)) => Some((
            before.len(),
            name.strip_prefix(before)?.strip_suffix(after)?,
        )),
        None => (key == name).then_some((usize::MAX, "")),
    };
    let fitting = manifest
        .section(section)
        .filter_map(|(key, target)| Some((fit(key)?, target)));
    let fitting: Vec<_> = fitting.collect();
    let best = fitting.iter().map(|((length, _), _)| *length).max();
    let chosen = fitting
        .into_iter()
        .filter(|((length, _), _)| Some(*length) == best);
    chosen
        .map(|((_, star), target)| target.replace('*', star))
        .collect()
}
