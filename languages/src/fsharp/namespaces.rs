//! How an F# name finds its file: by the namespace that the file declares, among the files that
//! are compiled before the one that asks.
//!
//! A namespace is never loaded whole. Each file provides a key for each name that it puts in one,
//! those of its `AutoOpen` modules too, so a lookup reads only the files that bind the name.

use std::sync::LazyLock;

use rkg_graph::{Key, Language, Name};
use rkg_resolve::{
    FileRef, Located, Module, Nominal, Reader, Rules, ScopeRef, Semantics, SourceFile,
};

use super::order::visible;
use super::types::{ARRAY, LIST, SEQUENCE, STRING, UNIT};
use crate::dotnet::Project;
use crate::modules::{member_scope, name_and_asker, namespace};
use crate::spelling::{CONSTRUCTOR, joined};
use crate::{paths, prelude};

pub(super) struct FSharpRules;

const SEMANTICS: Semantics = Semantics {
    constructors: &[CONSTRUCTOR],
    root_type: Some("Object"),
    string_type: Some(STRING),
    open_globals: true,
    shadowing_imports: true,
    nominal: Some(Nominal {
        array_type: ARRAY,
        void_type: UNIT,
        explicit_interfaces: true,
        tupled_arguments: true,
        ..Nominal::PLAIN
    }),
    events: crate::events::EMITTER,
    ..Semantics::PLAIN
};

static PRELUDE: LazyLock<Vec<SourceFile>> = LazyLock::new(|| {
    let mut text = include_str!("prelude/types.fsi").to_owned();
    text.push_str(include_str!("prelude/functions.fsi"));
    for (module, collection) in [("Seq", SEQUENCE), ("List", LIST), ("Array", ARRAY)] {
        text.push_str(&format!(
            "module {module} =\n    type many<'T> = {collection}<'T>\n"
        ));
        text.push_str(include_str!("prelude/collections.fsi"));
    }
    prelude::read(super::PRELUDE, &[("core", &text)])
});

/// Starts the name under which the top scope binds a namespace's group of declarations. The module
/// of a file without a header is bound there under the empty name.
pub(super) const NAMESPACE: &str = "namespace ";
/// Starts the path of a namespace without what the asking file puts in it.
pub(super) const OTHER_FILES: &str = "~";
/// Starts the path of a namespace as the implementation of the asking signature file has it.
pub(super) const IMPLEMENTED: &str = "=";
/// Starts the path of a file that a script loads, and is the name that the top scope binds it to.
pub(super) const LOADED: &str = "#";

impl Rules for FSharpRules {
    fn semantics(&self) -> &'static Semantics {
        &SEMANTICS
    }

    fn prelude(&self) -> &'static [SourceFile] {
        &PRELUDE
    }

    fn provides(&self, file: &SourceFile) -> Vec<Key> {
        let mut keys = Project::provided_keys(file);
        // Calls lead to the implementation, not to its signature.
        let top = file
            .facts
            .scopes
            .first()
            .filter(|_| !file.path.ends_with(".fsi"));
        for group in top.into_iter().flat_map(|top| &top.bindings) {
            if group.name.is_empty() {
                keys.push(file_module_key(paths::stem(&file.path)));
            }
            let Some(namespace) = group.name.strip_prefix(NAMESPACE) else {
                continue;
            };
            let ends = namespace.match_indices('.').map(|(dot, _)| dot);
            keys.extend(
                ends.chain([namespace.len()])
                    .map(|end| namespace_key(&namespace[..end])),
            );
            let mut scopes = Vec::from_iter(member_scope(&file.facts, group.value));
            while let Some(scope) = scopes.pop().map(|scope| &file.facts[scope]) {
                keys.extend(
                    scope
                        .bindings
                        .iter()
                        .map(|it| name_key(namespace, &it.name)),
                );
                scopes.extend(
                    scope
                        .globs
                        .iter()
                        .filter_map(|it| member_scope(&file.facts, it.of)),
                );
            }
        }
        keys
    }

    fn module<'w>(&self, reader: &mut Reader<'w>, from: ScopeRef<'w>, path: Name) -> Located<'w> {
        let asker = from.file.path;
        let parts = if let Some(loaded) = path.strip_prefix(LOADED) {
            match reader.file(&paths::join(paths::folder(&asker), loaded)) {
                Some(file) => vec![file.top()],
                None => return Located::External,
            }
        } else if let Some(namespace) = path.strip_prefix(IMPLEMENTED) {
            let implementation = reader.file(asker.strip_suffix('i').unwrap_or_default());
            implementation.map_or(Vec::new(), |file| groups(file, namespace))
        } else {
            return namespace(Language::FSharp, &path, &asker);
        };
        Located::Module(Module {
            language: Language::FSharp,
            place: Name::default(),
            parts,
        })
    }

    fn parts_binding<'w>(
        &self,
        reader: &mut Reader<'w>,
        module: &Module<'w>,
        name: Name,
    ) -> Vec<ScopeRef<'w>> {
        let Some((path, asker)) = name_and_asker(module) else {
            return Vec::new();
        };
        let namespace = path.trim_start_matches(OTHER_FILES);
        let mut providers = reader.provider_paths(name_key(namespace, &name));
        providers.retain(|provider| *provider != asker || namespace == path);
        let files = visible(reader, asker, providers).into_iter();
        files.flat_map(|file| groups(file, namespace)).collect()
    }

    fn submodule<'w>(
        &self,
        reader: &mut Reader<'w>,
        module: &Module<'w>,
        name: Name,
    ) -> Located<'w> {
        let Some((path, asker)) = name_and_asker(module) else {
            return Located::Missing;
        };
        let outer = path.trim_start_matches(OTHER_FILES);
        let inner = joined(outer, ".", &name);
        if !reader.provider_paths(namespace_key(&inner)).is_empty() {
            return namespace(Language::FSharp, &inner, asker);
        }
        if !outer.is_empty() {
            return Located::Missing;
        }
        let mut providers = reader.provider_paths(file_module_key(&name));
        providers.retain(|provider| *provider != asker);
        let file = visible(reader, asker, providers).first().copied();
        let scope = file.and_then(|file| scopes_named(file, Name::default()).pop());
        scope.map_or(Located::Missing, |scope| Located::Module(Module::of(scope)))
    }
}

/// What a file puts in a namespace, the last group first.
fn groups<'w>(file: FileRef<'w>, namespace: &str) -> Vec<ScopeRef<'w>> {
    scopes_named(file, Name::from(&format!("{NAMESPACE}{namespace}")))
}

fn scopes_named(file: FileRef<'_>, name: Name) -> Vec<ScopeRef<'_>> {
    let top = file.facts().scopes.first();
    let bindings = top.into_iter().flat_map(|top| top.named(name)).rev();
    let scopes = bindings.filter_map(|group| member_scope(file.facts(), group.value));
    scopes.map(|scope| file.scope(scope)).collect()
}

fn namespace_key(namespace: &str) -> Key {
    Key::new("fsharp namespace", &[namespace])
}

fn name_key(namespace: &str, name: &str) -> Key {
    Key::new("fsharp name", &[namespace, name])
}

/// The module of `helpers.fsx` is `Helpers`.
fn file_module_key(stem: &str) -> Key {
    let mut letters = stem.chars();
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    Key::new(
        "fsharp file module",
        &[&first.chain(letters).collect::<String>()],
    )
}
