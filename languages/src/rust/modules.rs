//! The module tree: which file a `mod` declares, which module declares a file, and where a crate's
//! name or a macro's leads.

use std::sync::LazyLock;

use rkg_graph::{Binding, DeclKind, Expr, FileFacts, Key, Name, ScopeId, Space};
use rkg_resolve::{FileRef, Located, Reader, Rules, ScopeRef, Semantics, SourceFile};

use super::cargo::{Dependency, Package};
use super::routes::Route;
use crate::modules::made_of;
use crate::{paths, prelude};

pub(super) struct RustRules;

const SEMANTICS: Semantics = Semantics {
    deref_member: Some("Target"),
    string_type: Some("str"),
    tuple_type: Some("__Tuple"),
    extensions: true,
    lends_members: true,
    factories: &["new", "default", "from", "with_capacity"],
    manifest: Some("Cargo.toml"),
    events: crate::events::EMITTER,
    ..Semantics::PLAIN
};

static PRELUDE: LazyLock<Vec<SourceFile>> = LazyLock::new(|| {
    let sources = [
        ("std", include_str!("prelude/std.rsi")),
        ("crates", include_str!("prelude/crates.rsi")),
    ];
    prelude::read(super::SOURCE, &sources)
});

/// How deep a module tree may be. `#[path]` can make it circular.
const MAX_DEPTH: usize = 64;

impl Rules for RustRules {
    fn semantics(&self) -> &'static Semantics {
        &SEMANTICS
    }

    fn prelude(&self) -> &'static [SourceFile] {
        &PRELUDE
    }

    fn provides(&self, file: &SourceFile) -> Vec<Key> {
        let mut keys = Vec::new();
        for (_, binding) in module_bindings(&file.facts) {
            if binding.space == Space::MACRO {
                keys.push(macro_key(&binding.name));
            }
            if let Some(route) = route_of(&file.facts, binding) {
                let candidates = candidates(&file.path, route).into_iter();
                keys.extend(candidates.map(|candidate| child_key(&candidate.path)));
            }
        }
        keys
    }

    fn module<'w>(&self, reader: &mut Reader<'w>, from: ScopeRef<'w>, path: Name) -> Located<'w> {
        let file = from.file;
        let scope = match Route::parse(&path) {
            Some(Route::This) => Some(file.top()),
            Some(Route::Parent) => parent(reader, file),
            Some(Route::Crate) => Some(crate_root(reader, file).top()),
            Some(Route::OldRoot) => Package::of(reader, file)
                .filter(|package| package.is_2015())
                .map(|_| crate_root(reader, file).top()),
            Some(Route::Extern(name)) => return extern_crate(reader, file, name),
            Some(Route::Macro(name)) => return macros_in_reach(reader, from, name.into()),
            Some(Route::Exported(root, name)) => return exported(reader, file, root, name.into()),
            Some(route) => child(reader, file, route).map(FileRef::top),
            None => None,
        };
        made_of(scope)
    }

    fn library_name<'a>(&self, path: &'a str) -> &'a str {
        match Route::parse(path) {
            Some(Route::Extern(name)) => name,
            _ => path,
        }
    }

    fn global<'w>(&self, reader: &mut Reader<'w>, from: FileRef<'w>, name: Name) -> Located<'w> {
        if from.is_prelude() || name.starts_with(char::is_uppercase) || name.contains(':') {
            return Located::Missing;
        }
        let found = extern_crate(reader, from, &name);
        if !matches!(found, Located::Missing) {
            return found;
        }
        // An `extern crate a as b` at the root is in scope in the whole crate.
        let root = crate_root(reader, from);
        let mut bindings = root.top().get().named(name).iter();
        match bindings.find_map(|binding| route_of(root.facts(), binding)) {
            Some(Route::Extern(original)) => extern_crate(reader, from, original),
            Some(Route::Crate) => made_of([root.top()]),
            _ => Located::Missing,
        }
    }
}

/// Provided by each file that has a `mod` which may mean the file at `path`.
fn child_key(path: &str) -> Key {
    Key::new("rust module", &[path])
}

/// Provided by each file that defines a macro called `name` outside a function.
fn macro_key(name: &str) -> Key {
    Key::new("rust macro", &[name])
}

/// What the file's module and its inline modules bind.
fn module_bindings(facts: &FileFacts) -> Vec<(ScopeId, &Binding)> {
    let mut found = Vec::new();
    let mut scopes = Vec::from_iter(facts.scopes.first().map(|_| ScopeId::FILE));
    while let Some(scope) = scopes.pop() {
        for binding in &facts[scope].bindings {
            found.push((scope, binding));
            if binding.name != "self" {
                scopes.extend(inline_module(facts, binding));
            }
        }
    }
    found
}

fn inline_module(facts: &FileFacts, binding: &Binding) -> Option<ScopeId> {
    match facts[binding.value] {
        Expr::Decl(decl) if facts[decl].kind == DeclKind::Module => facts[decl].members,
        _ => None,
    }
}

/// The route of a `mod` or an `extern crate`.
fn route_of(facts: &FileFacts, binding: &Binding) -> Option<Route<'static>> {
    let value = match &facts[binding.value] {
        Expr::FirstOf(choices) => *choices.last()?,
        _ => binding.value,
    };
    match facts[value] {
        Expr::Module { path, .. } => Route::parse(path.as_str()),
        _ => None,
    }
}

/// A file that a `mod` may mean.
struct Candidate {
    path: String,
    /// Whether it does so only if the declaring file's children lie beside it, as a root's do.
    needs_own_folder: bool,
}

fn candidates(declaring: &str, route: Route<'_>) -> Vec<Candidate> {
    let folder = paths::folder(declaring);
    let (relative, folders) = match (route, paths::stem(declaring)) {
        (Route::Beside(path), _) | (Route::Child(path), "mod") => (path, vec![("", false)]),
        (Route::Child(path), stem) => (path, vec![(stem, false), ("", true)]),
        _ => return Vec::new(),
    };
    let endings: &[&str] = match paths::file_name(relative).contains('.') {
        true => &[""],
        false => &[".rs", "/mod.rs"],
    };
    let mut found = Vec::new();
    for (inner, needs_own_folder) in folders {
        let stem = paths::join(&paths::join(folder, inner), relative);
        found.extend(endings.iter().map(|ending| Candidate {
            path: format!("{stem}{ending}"),
            needs_own_folder,
        }));
    }
    found
}

fn child<'w>(reader: &mut Reader<'w>, from: FileRef<'w>, route: Route<'_>) -> Option<FileRef<'w>> {
    for candidate in candidates(&from.path, route) {
        if let Some(file) = reader.file(&candidate.path).filter(|file| *file != from) {
            let fits = !candidate.needs_own_folder || !is_named_by_mod(reader, from);
            return fits.then_some(file);
        }
    }
    None
}

/// Each `mod` that may mean the file, with the scope that holds it.
fn declarers<'w>(
    reader: &mut Reader<'w>,
    file: FileRef<'w>,
) -> Vec<(ScopeRef<'w>, Route<'static>)> {
    let mut found = Vec::new();
    for other in reader.providers(child_key(&file.path)) {
        for (scope, binding) in module_bindings(other.facts()) {
            let route = route_of(other.facts(), binding).filter(|route| match route {
                Route::Child(path) | Route::Beside(path) => file.path.contains(paths::stem(path)),
                _ => false,
            });
            let means_file = |route: &Route<'_>| {
                let mut candidates = candidates(&other.path, *route).into_iter();
                candidates.any(|candidate| candidate.path == *file.path)
            };
            found.extend(
                route
                    .filter(means_file)
                    .map(|one| (other.scope(scope), one)),
            );
        }
    }
    found
}

/// Whether a plain `mod` declares the file, which puts its children in a folder of its name.
fn is_named_by_mod<'w>(reader: &mut Reader<'w>, file: FileRef<'w>) -> bool {
    let declarers = declarers(reader, file);
    !matches!(paths::stem(&file.path), "lib" | "main")
        && declarers.iter().any(|(scope, route)| {
            let is_plain = matches!(route, Route::Child(path) if !path.ends_with(".rs"));
            is_plain && scope.file != file
        })
}

/// The module that declares the file. Of several crates that share a file, the first speaks.
fn parent<'w>(reader: &mut Reader<'w>, file: FileRef<'w>) -> Option<ScopeRef<'w>> {
    let mut declarers = declarers(reader, file).into_iter();
    let found = declarers.find(|(scope, route)| child(reader, scope.file, *route) == Some(file));
    found.map(|(scope, _)| scope)
}

/// The file, and those that declare it, up to the root of its crate.
fn lineage<'w>(reader: &mut Reader<'w>, file: FileRef<'w>) -> Vec<FileRef<'w>> {
    let above = |file: &FileRef<'w>| parent(reader, *file).map(|scope| scope.file);
    let files = std::iter::successors(Some(file), above);
    files.take(MAX_DEPTH).collect()
}

fn crate_root<'w>(reader: &mut Reader<'w>, file: FileRef<'w>) -> FileRef<'w> {
    let top = lineage(reader, file).pop().unwrap_or(file);
    let package = Package::of(reader, top);
    let adopter = package.and_then(|package| package.adopter(reader, &top.path));
    adopter.unwrap_or(top)
}

fn extern_crate<'w>(reader: &mut Reader<'w>, from: FileRef<'w>, name: &str) -> Located<'w> {
    let package = Package::of(reader, from);
    let dependency = match package {
        Some(package) => package.dependency(reader, name),
        None => Some(Dependency::External),
    };
    match dependency {
        Some(Dependency::Local(package)) => made_of(package.library(reader).map(FileRef::top)),
        Some(Dependency::External) => match described(name.into()) {
            Some(scope) => made_of([scope]),
            None => Located::External,
        },
        None => Located::Missing,
    }
}

/// The module of the prelude that describes a crate outside the standard library.
fn described<'w>(name: Name) -> Option<ScopeRef<'w>> {
    let crates = prelude::find(&PRELUDE, "crates")?;
    let binding = crates.top().get().named(name).first()?;
    inline_module(crates.facts(), binding).map(|scope| crates.scope(scope))
}

/// The modules that define a macro called `name`, each with whether it exports the macro.
fn definers<'w>(reader: &mut Reader<'w>, name: Name) -> Vec<(ScopeRef<'w>, bool)> {
    let mut found = Vec::new();
    for file in reader.providers(macro_key(&name)) {
        for (scope, binding) in module_bindings(file.facts()) {
            if binding.name == name && binding.space == Space::MACRO {
                found.push((file.scope(scope), binding.exposure.by_glob));
            }
        }
    }
    found
}

/// A `macro_rules!` is in scope by its place in the text, which `#[macro_use]` extends. So the
/// nearest is taken: in a module above, else in the crate, else exported by a dependency.
fn macros_in_reach<'w>(reader: &mut Reader<'w>, from: ScopeRef<'w>, name: Name) -> Located<'w> {
    let mut scopes = std::iter::successors(Some(from), |scope| scope.parent());
    let binds_macro = |scope: ScopeRef<'w>| {
        let mut bindings = scope.get().named(name).iter();
        bindings.any(|binding| binding.exposure.inside && binding.space.meets(Space::MACRO))
    };
    if scopes.any(binds_macro) {
        return Located::Missing;
    }
    let standard = described("__macros".into()).filter(|one| !one.get().named(name).is_empty());
    let definers = definers(reader, name);
    if definers.is_empty() {
        return made_of(standard);
    }

    for above in lineage(reader, from.file) {
        if definers.iter().any(|(scope, _)| *scope == above.top()) {
            return made_of([above.top()]);
        }
    }
    let own = crate_root(reader, from.file);
    let mut scopes: Vec<_> = definers.iter().map(|(scope, _)| *scope).collect();
    scopes.retain(|scope| crate_root(reader, scope.file) == own);
    if !scopes.is_empty() || standard.is_some() {
        // Modules that each have their own, and neither above this one, leave it open.
        scopes.dedup();
        let only = scopes.first().copied().filter(|_| scopes.len() == 1);
        return made_of(only.or(standard));
    }
    let Some(package) = Package::of(reader, from.file) else {
        return Located::Missing;
    };
    let packages = package.locals(reader).into_iter().chain([package]);
    let roots: Vec<_> = packages.filter_map(|one| one.library(reader)).collect();
    exported_by(reader, definers, &roots)
}

fn exported<'w>(reader: &mut Reader<'w>, from: FileRef<'w>, root: &str, name: Name) -> Located<'w> {
    let definers = definers(reader, name);
    let root = match root {
        _ if definers.is_empty() => return Located::Missing,
        "crate" => crate_root(reader, from),
        other => match extern_crate(reader, from, other) {
            Located::Module(module) => module.parts[0].file,
            _ => return Located::Missing,
        },
    };
    exported_by(reader, definers, &[root])
}

fn exported_by<'w>(
    reader: &mut Reader<'w>,
    mut definers: Vec<(ScopeRef<'w>, bool)>,
    roots: &[FileRef<'w>],
) -> Located<'w> {
    definers.retain(|(scope, exports)| *exports && roots.contains(&crate_root(reader, scope.file)));
    made_of(definers.into_iter().map(|(scope, _)| scope))
}
