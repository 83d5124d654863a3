//! Python's rules for the resolver: its types, its standard library and its import path.

use std::sync::LazyLock;

use rkg_graph::{Key, Language, Name};
use rkg_resolve::{FileRef, Located, Module, Reader, Rules, ScopeRef, Semantics, SourceFile};

use super::modules::ImportPath;
use crate::modules::member_scope;
use crate::{paths, prelude};

pub(super) struct PythonRules;

const SEMANTICS: Semantics = Semantics {
    constructors: &["__init__", "__new__"],
    call_member: Some("__call__"),
    root_type: Some("object"),
    string_type: Some("str"),
    tuple_type: Some("tuple"),
    dynamic_members: true,
    manifest: Some("pyproject.toml"),
    events: crate::events::EMITTER,
    ..Semantics::PLAIN
};

static PRELUDE: LazyLock<Vec<SourceFile>> = LazyLock::new(|| {
    let sources = [
        ("builtins", include_str!("prelude/builtins.pyi")),
        ("library", include_str!("prelude/library.pyi")),
    ];
    prelude::read(super::SOURCE, &sources)
});

pub(crate) static IMPORT_PATH: ImportPath = ImportPath {
    language: Language::Python,
    extensions: &["py", "pyi"],
    standard_module,
    library_module,
    is_given_by_options: false,
};

impl Rules for PythonRules {
    fn semantics(&self) -> &'static Semantics {
        &SEMANTICS
    }

    fn prelude(&self) -> &'static [SourceFile] {
        &PRELUDE
    }

    fn provides(&self, file: &SourceFile) -> Vec<Key> {
        IMPORT_PATH.provides(file)
    }

    fn module<'w>(&self, reader: &mut Reader<'w>, from: ScopeRef<'w>, path: Name) -> Located<'w> {
        let path = match path.as_str() {
            "typing_extensions" | "collections.abc" => "typing",
            other => other,
        };
        IMPORT_PATH.module(reader, from.file, path)
    }

    fn submodule<'w>(
        &self,
        reader: &mut Reader<'w>,
        module: &Module<'w>,
        name: Name,
    ) -> Located<'w> {
        IMPORT_PATH.submodule(reader, module, name)
    }

    fn fixture_scopes<'w>(&self, reader: &mut Reader<'w>, from: FileRef<'w>) -> Vec<ScopeRef<'w>> {
        let folders = paths::ancestors(&from.path);
        let files = folders.filter_map(|folder| reader.file(&paths::join(folder, "conftest.py")));
        files.map(FileRef::top).collect()
    }
}

/// The module of the standard library called `name`, if there is one.
fn standard_module(name: &str) -> Option<Located<'static>> {
    match name {
        "builtins" => Some(Located::Module(Module::of(FileRef(&PRELUDE[0]).top()))),
        _ => library_module(prelude::find(&PRELUDE, "library")?.top(), name.into()),
    }
}

/// In the prelude, a module with signatures is written as a class, and any other as a variable.
fn library_module<'w>(within: ScopeRef<'w>, name: Name) -> Option<Located<'w>> {
    let facts = within.file.facts();
    let binding = within.get().named(name).first()?;
    let members = member_scope(facts, binding.value);
    let module = members.map(|scope| Module::of(within.file.scope(scope)));
    Some(module.map_or(Located::External, Located::Module))
}
