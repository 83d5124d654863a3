//! Mojo's rules for the resolver. Its packages are laid out as Python's are.

use std::sync::LazyLock;

use rkg_graph::{Key, Language, Name};
use rkg_resolve::{
    FileRef, Located, Module, Nominal, PRELUDE_ROOT, Ranking, Reader, Rules, ScopeRef, Semantics,
    SourceFile,
};

use crate::modules::unloaded;
use crate::python::{self, ImportPath};
use crate::{paths, prelude};

pub(super) struct MojoRules;

pub(super) const NOMINAL: Nominal = Nominal {
    array_type: "VariadicList",
    void_type: "NoneType",
    conversion_member: super::types::STORED,
    ranking: Ranking::ByConversions,
    ..Nominal::PLAIN
};

/// What the `__getattr__` of a struct gives.
pub(super) const ANY_MEMBER: &str = "$any";

const SEMANTICS: Semantics = Semantics {
    constructors: &["__init__"],
    call_member: Some("__call__"),
    root_type: Some("AnyType"),
    string_type: Some("StringLiteral"),
    tuple_type: Some("Tuple"),
    any_member: Some(ANY_MEMBER),
    extensions: true,
    // Each release has other built-in names.
    open_globals: true,
    nominal: Some(NOMINAL),
    events: crate::events::EMITTER,
    ..Semantics::PLAIN
};

static PRELUDE: LazyLock<Vec<SourceFile>> = LazyLock::new(|| {
    let parts = [
        include_str!("prelude/traits.mojo"),
        include_str!("prelude/values.mojo"),
        include_str!("prelude/containers.mojo"),
    ];
    let sources = [
        ("builtin", &*parts.concat()),
        ("packages", include_str!("prelude/packages.mojo")),
    ];
    prelude::read(super::SOURCE, &sources)
});

static IMPORT_PATH: ImportPath = ImportPath {
    language: Language::Mojo,
    extensions: &super::EXTENSIONS,
    standard_module,
    library_module: |_, _| None,
    is_given_by_options: true,
};

/// Stands between the folder and the name of a module of Python's. No import of Mojo's has it.
const PYTHON: char = '\0';

/// The path of a module that has the names of all the packages around a file.
pub(super) const ENCLOSING: &str = "<enclosing>";

/// The path of a module that Python imports, with the folder that was added to its path, or `""`.
pub(super) fn python_path(folder: &str, name: &str) -> String {
    format!("{folder}{PYTHON}{name}")
}

impl Rules for MojoRules {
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
        if let Some((folder, name)) = path.split_once(PYTHON) {
            return python_module(reader, from.file, folder, name);
        }
        if path == ENCLOSING {
            return unloaded(Language::Mojo, &[ENCLOSING, &from.file.path].concat());
        }
        // Types move between the standard library's modules, so the prelude stands for them all.
        let package = path.split('.').next().unwrap_or_default();
        if standard_module(package).is_some()
            && let Located::Module(module) = IMPORT_PATH.module(reader, from.file, package)
            && module.parts.iter().any(|part| part.file.is_prelude())
        {
            return Located::Module(module);
        }
        IMPORT_PATH.module(reader, from.file, &path)
    }

    fn parts_binding<'w>(
        &self,
        reader: &mut Reader<'w>,
        module: &Module<'w>,
        name: Name,
    ) -> Vec<ScopeRef<'w>> {
        let is_built_in = || !FileRef(&PRELUDE[0]).top().get().named(name).is_empty();
        let mut parts = Vec::new();
        let Some(path) = module
            .place
            .strip_prefix(ENCLOSING)
            .filter(|_| !is_built_in())
        else {
            return parts;
        };
        for folder in paths::ancestors(path).filter(|_| !path.starts_with(PRELUDE_ROOT)) {
            let package = IMPORT_PATH.package(reader, folder).parts;
            if package
                .iter()
                .any(|part| !part.get().named(name).is_empty())
            {
                return package;
            } else if package.is_empty() {
                break;
            }
            // Its star imports may bring the name.
            parts.extend(package);
        }
        parts
    }

    /// The packages around a module, and the modules in them, need no import either.
    fn global<'w>(&self, reader: &mut Reader<'w>, from: FileRef<'w>, name: Name) -> Located<'w> {
        for folder in paths::ancestors(&from.path).filter(|_| !from.is_prelude()) {
            let package = IMPORT_PATH.package(reader, folder);
            if package.parts.is_empty() {
                break;
            } else if let Some(sibling) = IMPORT_PATH.in_folder(reader, folder, &name) {
                return Located::Module(sibling);
            } else if name == paths::file_name(folder) {
                return Located::Module(package);
            }
        }
        Located::Missing
    }

    fn submodule<'w>(
        &self,
        reader: &mut Reader<'w>,
        module: &Module<'w>,
        name: Name,
    ) -> Located<'w> {
        IMPORT_PATH.submodule(reader, module, name)
    }
}

fn standard_module(name: &str) -> Option<Located<'static>> {
    let packages = prelude::find(&PRELUDE, "packages")?.top().get();
    let is_standard = !packages.named(name.into()).is_empty();
    is_standard.then(|| Located::Module(Module::of(FileRef(&PRELUDE[0]).top())))
}

fn python_module<'w>(
    reader: &mut Reader<'w>,
    from: FileRef<'w>,
    added: &str,
    name: &str,
) -> Located<'w> {
    // The folder is relative to where the program is run, which may be any above it.
    for base in paths::ancestors(&from.path).filter(|_| !added.is_empty()) {
        let folder = paths::join(base, added);
        if let Some(module) = python::IMPORT_PATH.in_folder(reader, &folder, name) {
            return Located::Module(module);
        }
    }
    match python::IMPORT_PATH.module(reader, from, name) {
        // Mojo gets a `PythonObject` from whatever Python's own library declares.
        Located::Module(module) if module.parts.iter().any(|it| it.file.is_prelude()) => {
            Located::External
        }
        located => located,
    }
}
