//! How a Java name finds its file: by the package that the file declares, wherever it lies.
//!
//! A package is never loaded whole. Each file provides a key for each name at its top, so a lookup
//! reads only the files that declare the name. Kotlin's files are in the same packages.

use std::sync::LazyLock;

use rkg_graph::{DeclId, Expr, FileFacts, Key, Language, Name, ScopeId, Space};
use rkg_resolve::{
    FileRef, Located, Module, Nominal, Ranking, Reader, Rules, ScopeRef, Semantics, SourceFile,
};

use super::jvm::{ARRAY, VOID, capitalised};
use crate::modules::{made_of, name_and_asker, namespace};
use crate::spelling::{CONSTRUCTOR, is_capitalised};
use crate::{paths, prelude};

pub(crate) struct JavaRules;

pub(crate) const SEMANTICS: Semantics = Semantics {
    constructors: &[CONSTRUCTOR],
    root_type: Some("Object"),
    string_type: Some("String"),
    nominal: Some(Nominal {
        array_type: ARRAY,
        void_type: VOID,
        ranking: Ranking::Erased,
        ..Nominal::PLAIN
    }),
    delegations: &["this", "super"],
    events: crate::events::EMITTER,
    ..Semantics::PLAIN
};

static PRELUDE: LazyLock<Vec<SourceFile>> = LazyLock::new(|| {
    let sources = [
        ("java.lang", include_str!("prelude/lang.java")),
        ("java.lang.reflect", include_str!("prelude/reflect.java")),
        ("java.io", include_str!("prelude/io.java")),
        ("java.math", include_str!("prelude/math.java")),
        ("java.nio.charset", include_str!("prelude/charset.java")),
        ("java.nio.file", include_str!("prelude/file.java")),
        ("java.util.regex", include_str!("prelude/regex.java")),
        ("java.util", include_str!("prelude/util.java")),
        (
            "java.util.concurrent",
            include_str!("prelude/concurrent.java"),
        ),
        (
            "java.util.concurrent.atomic",
            include_str!("prelude/atomic.java"),
        ),
        ("java.util.function", include_str!("prelude/function.java")),
        ("java.util.stream", include_str!("prelude/stream.java")),
    ];
    prelude::read(super::SOURCE, &sources)
});

/// Ends the path of a package that is imported on demand.
pub(crate) const ON_DEMAND: &str = ".*";

/// Bound at the top of a file that has a facade, to the facade's name, or to the empty name if that
/// is made from the file's own.
pub(crate) const FACADE: &str = "<facade>";

impl Rules for JavaRules {
    fn semantics(&self) -> &'static Semantics {
        &SEMANTICS
    }

    fn prelude(&self) -> &'static [SourceFile] {
        &PRELUDE
    }

    fn provides(&self, file: &SourceFile) -> Vec<Key> {
        let Some(package) = declared_package(&file.facts) else {
            return Vec::new();
        };
        let bindings = file.facts[ScopeId::FILE].bindings.iter();
        let shared = bindings.filter(|binding| binding.exposure.by_name);
        let mut keys: Vec<_> = shared.map(|one| name_key(&package, &one.name)).collect();
        keys.push(package_key(&package));
        keys.extend(facade_name(file).map(|name| facade_key(&package, &name)));
        // So that a capitalised package can be told from a type on the way to this one.
        let outer = package.match_indices('.').map(|(dot, _)| &package[..dot]);
        let outer = outer.filter(|path| path.rsplit('.').next().is_some_and(is_capitalised));
        keys.extend(outer.map(package_key));
        keys
    }

    fn module<'w>(&self, reader: &mut Reader<'w>, from: ScopeRef<'w>, path: Name) -> Located<'w> {
        let on_demand = path.strip_suffix(ON_DEMAND);
        let name = on_demand.unwrap_or(&path);
        if let Some(file) = prelude::find(&PRELUDE, name) {
            return Located::Module(Module::of(file.top()));
        }
        if from.file.is_prelude() || on_demand.is_some() && !is_ours(reader, name) {
            return Located::External;
        }
        namespace(Language::Java, name, &from.file.path)
    }

    fn parts_binding<'w>(
        &self,
        reader: &mut Reader<'w>,
        module: &Module<'w>,
        name: Name,
    ) -> Vec<ScopeRef<'w>> {
        let Some((package, asker)) = name_and_asker(module) else {
            return Vec::new();
        };
        let paths = reader.provider_paths(name_key(package, &name));
        let files = super::twins::nearest(reader, paths, name, asker);
        files.into_iter().map(FileRef::top).collect()
    }

    fn submodule<'w>(
        &self,
        reader: &mut Reader<'w>,
        module: &Module<'w>,
        name: Name,
    ) -> Located<'w> {
        let Some((outer, asker)) = name_and_asker(module) else {
            return Located::Missing;
        };
        let inner = format!("{outer}.{name}");
        if let Some(facade) = facade(reader, outer, name) {
            facade
        } else if is_ours(reader, &inner) {
            namespace(Language::Java, &inner, asker)
        } else if is_ours(reader, outer) {
            Located::Missing
        } else {
            Located::External
        }
    }

    /// A facade in the file's own package, or in one that it imports on demand.
    fn global<'w>(&self, reader: &mut Reader<'w>, from: FileRef<'w>, name: Name) -> Located<'w> {
        let scopes = std::iter::successors(Some(from.top()), |scope| scope.parent());
        let mut globs = scopes.flat_map(|scope| &scope.get().globs);
        let found = globs.find_map(|glob| match from.facts()[glob.of] {
            Expr::Module { path, .. } => facade(reader, path.trim_end_matches(ON_DEMAND), name),
            _ => None,
        });
        found.unwrap_or(Located::Missing)
    }
}

/// The class in which Java finds what is at the top of one or more Kotlin files.
fn facade<'w>(reader: &mut Reader<'w>, package: &str, name: Name) -> Option<Located<'w>> {
    let files = reader.providers(facade_key(package, &name));
    (!files.is_empty()).then(|| made_of(files.into_iter().map(FileRef::top)))
}

fn facade_name(file: &SourceFile) -> Option<Name> {
    let binding = file.facts[ScopeId::FILE].named(FACADE.into()).first()?;
    match file.facts[binding.value] {
        Expr::Builtin(name) if !name.is_empty() => Some(name),
        _ => {
            let stem = paths::stem(&file.path).replace(|c: char| !c.is_alphanumeric(), "_");
            Some(Name::from(&(capitalised(&stem) + "Kt")))
        }
    }
}

/// A file's own package is the one glob of its top scope.
fn declared_package(facts: &FileFacts) -> Option<Name> {
    match facts[facts.scopes.first()?.globs.first()?.of] {
        Expr::Module { path, .. } => Some(path),
        _ => None,
    }
}

/// What a type itself declares in a space.
pub(crate) fn members_of(
    file: FileRef<'_>,
    class: DeclId,
    space: Space,
) -> impl Iterator<Item = DeclId> {
    let facts = file.facts();
    let scope = facts[class].members.into_iter();
    let bindings = scope.flat_map(move |scope| &facts[scope].bindings);
    bindings.filter_map(move |binding| match facts[binding.value] {
        Expr::Decl(decl) if binding.space.meets(space) => Some(decl),
        _ => None,
    })
}

/// The type that these names lead to from `outer`, each inside the one before.
pub(crate) fn nested_type<'a>(
    file: FileRef<'_>,
    outer: DeclId,
    mut names: impl Iterator<Item = &'a str>,
) -> Option<DeclId> {
    names.try_fold(outer, |outer, name| {
        file.member(outer, name.into(), Space::TYPE)
    })
}

pub(crate) fn is_ours(reader: &mut Reader<'_>, package: &str) -> bool {
    !reader.provider_paths(package_key(package)).is_empty()
}

fn package_key(package: &str) -> Key {
    Key::new("java package", &[package])
}

fn facade_key(package: &str, name: &str) -> Key {
    Key::new("java facade", &[package, name])
}

fn name_key(package: &str, name: &str) -> Key {
    Key::new("java name", &[package, name])
}
