//! How a C# name finds its file: by the namespace that the file declares, wherever it lies.
//!
//! A namespace is never loaded whole. Each file provides a key for each of its types and extension
//! methods, so a lookup reads only the files that declare the name.

use std::sync::LazyLock;

use rkg_graph::{Key, Language, Name, Space};
use rkg_resolve::{
    FileRef, Hiding, Located, Module, Nominal, Ranking, Reader, Rules, ScopeRef, Semantics,
    SourceFile,
};

use super::entries::{Entry, Request};
use super::{assemblies, dotted};
use crate::dotnet::Project;
use crate::modules::top_bindings;
use crate::prelude;
use crate::spelling::CONSTRUCTOR;

pub(super) struct CSharpRules;

const SEMANTICS: Semantics = Semantics {
    constructors: &[CONSTRUCTOR],
    root_type: Some("Object"),
    string_type: Some("String"),
    tuple_type: Some("_Tuple`1"),
    function_type: Some("_Delegate`1"),
    open_globals: true,
    partial_types: true,
    nominal: Some(Nominal {
        primitive_type: "_Primitive",
        array_type: super::types::ARRAY,
        void_type: "Void",
        complete_member: "_complete",
        collection_type: Some(super::types::COLLECTION),
        unboxed_type: Some(super::types::REF_STRUCT),
        untyped_type: Some(super::types::UNTYPED),
        capitalised_members: true,
        ranking: Ranking::Instantiated,
        hiding: Hiding::ByFit,
        ..Nominal::PLAIN
    }),
    delegations: &["this", "base"],
    events: crate::events::EMITTER,
    ..Semantics::PLAIN
};

static PRELUDE: LazyLock<Vec<SourceFile>> = LazyLock::new(|| {
    let sources = [
        ("core", include_str!("prelude/core.cs")),
        ("system", include_str!("prelude/system.cs")),
        ("collections", include_str!("prelude/collections.cs")),
        ("linq", include_str!("prelude/linq.cs")),
        ("threading", include_str!("prelude/threading.cs")),
        ("text", include_str!("prelude/text.cs")),
        ("hosting", include_str!("prelude/hosting.cs")),
        ("packages", include_str!("prelude/packages.cs")),
    ];
    prelude::read(super::PRELUDE, &sources)
});

/// What [`Module::place`] holds.
struct Place<'a> {
    /// Joined by `;`. Only a project's usings are several.
    namespaces: &'a str,
    /// Whether it is written before a dot, so that a library may hold what follows.
    is_qualifier: bool,
    /// The path of the file that names it.
    asker: &'a str,
}

impl<'a> Place<'a> {
    fn module<'w>(&self, parts: Vec<ScopeRef<'w>>) -> Located<'w> {
        let mark = if self.is_qualifier { "." } else { "" };
        Located::Module(Module {
            language: Language::CSharp,
            place: Name::from(&format!("{}{mark}\0{}", self.namespaces, self.asker)),
            parts,
        })
    }

    fn of(module: &'a Module<'_>) -> Option<Place<'a>> {
        let (namespaces, asker) = module.place.split_once('\0')?;
        Some(Place {
            namespaces: namespaces.trim_end_matches('.'),
            is_qualifier: namespaces.ends_with('.'),
            asker,
        })
    }
}

impl Rules for CSharpRules {
    fn semantics(&self) -> &'static Semantics {
        &SEMANTICS
    }

    /// A name has marks for an attribute and for its number of type parameters.
    fn library_name<'a>(&self, spelling: &'a str) -> &'a str {
        let name = match Request::parse(spelling) {
            Request::Members { name, .. } | Request::Import { name, .. } => name,
            Request::Root if spelling != "::" => spelling,
            _ => "",
        };
        let end = name.find([']', '`']).unwrap_or(name.len());
        name[..end].trim_start_matches('[')
    }

    fn namespaces_in(&self, module: &Module<'_>) -> Vec<Name> {
        let joined = Place::of(module).map_or("", |place| place.namespaces);
        let others = joined
            .split(';')
            .filter(|it| !it.is_empty() && !assemblies::IMPLICIT_USINGS.contains(it));
        others.map(Name::from).collect()
    }

    fn prelude(&self) -> &'static [SourceFile] {
        &PRELUDE
    }

    fn provides(&self, file: &SourceFile) -> Vec<Key> {
        let mut keys = Project::provided_keys(file);
        for (namespace, name) in declared_names(FileRef(file)) {
            keys.extend([name_key(&name), member_key(namespace, &name)]);
        }
        for entry in entries(FileRef(file)) {
            keys.push(entry.key());
            if let Entry::Namespace(name) = entry {
                keys.extend(name.split('.').map(name_key));
                keys.extend(enclosing(name).map(prefix_key));
            }
        }
        keys
    }

    fn module<'w>(&self, reader: &mut Reader<'w>, from: ScopeRef<'w>, path: Name) -> Located<'w> {
        let request = Request::parse(&path);
        let (namespaces, parts) = match request {
            Request::Root => Default::default(),
            Request::Usual => (assemblies::IMPLICIT_USINGS.join(";"), Vec::new()),
            Request::GlobalUsings => assemblies::global_usings(reader, from.file),
            Request::Members { within, name } | Request::Import { within, name } => {
                let mut candidates = enclosing(within).map(|outer| dotted(outer, name));
                let inner = candidates.find(|one| is_ours(reader, one) || in_prelude(one));
                (inner.unwrap_or_else(|| name.to_owned()), Vec::new())
            }
        };
        if matches!(request, Request::Import { .. }) && !is_ours(reader, &namespaces) {
            return Located::External;
        }
        let place = Place {
            namespaces: &namespaces,
            is_qualifier: matches!(request, Request::Root),
            asker: &from.file.path,
        };
        place.module(parts)
    }

    fn parts_binding<'w>(
        &self,
        reader: &mut Reader<'w>,
        module: &Module<'w>,
        name: Name,
    ) -> Vec<ScopeRef<'w>> {
        let Some(place) = Place::of(module) else {
            return Vec::new();
        };
        let may_be_ours = place.may_see_ours(reader, name);
        let described = PRELUDE_NAMES.get(&name).map_or(&[][..], Vec::as_slice);
        let mut parts = Vec::new();
        if !may_be_ours && described.is_empty() {
            return parts;
        }
        for namespace in place.namespaces.split(';') {
            let mut found = Vec::new();
            if may_be_ours {
                let files = reader.providers(member_key(namespace, &name));
                let scopes = files.into_iter().flat_map(|it| scopes_of(it, namespace));
                let scopes = scopes.filter(|scope| !scope.get().named(name).is_empty());
                found = assemblies::visible(reader, place.asker, name, scopes.collect());
            }
            // What is ours takes the place of the library's. Only in the platform's namespaces,
            // which others add to by custom, does an extension method join the library's.
            let is_platform = matches!(namespace.split('.').next(), Some("System" | "Microsoft"));
            let replaces = |scope: &ScopeRef<'w>| !is_platform || declares_type(*scope, name);
            if !found.iter().any(replaces) {
                let described = described.iter().filter(|(other, _)| *other == namespace);
                found.extend(described.map(|(_, scope)| *scope));
            }
            parts.extend(found);
        }
        parts
    }

    fn parts_of_type<'w>(&self, reader: &mut Reader<'w>, part: ScopeRef<'w>) -> Vec<ScopeRef<'w>> {
        assemblies::parts_of_type(reader, part)
    }

    fn submodule<'w>(
        &self,
        reader: &mut Reader<'w>,
        module: &Module<'w>,
        name: Name,
    ) -> Located<'w> {
        let Some(outer) = Place::of(module) else {
            return Located::Missing;
        };
        let inner = dotted(outer.namespaces, &name);
        if outer.may_see_ours(reader, name) && is_ours(reader, &inner) || in_prelude(&inner) {
            let place = Place {
                namespaces: &inner,
                is_qualifier: true,
                ..outer
            };
            return place.module(Vec::new());
        }
        let is_declared = |reader: &mut Reader<'_>| {
            let key = Entry::Namespace(outer.namespaces).key();
            !reader.provider_paths(key).is_empty() && !in_prelude(outer.namespaces)
        };
        match outer.is_qualifier && !is_declared(reader) {
            true => Located::External,
            false => Located::Missing,
        }
    }
}

impl Place<'_> {
    /// Most names are in no namespace of ours. Asking that first saves a key for each using.
    fn may_see_ours(&self, reader: &mut Reader<'_>, name: Name) -> bool {
        !self.asker.starts_with(rkg_resolve::PRELUDE_ROOT)
            && !reader.provider_paths(name_key(&name)).is_empty()
    }
}

/// The namespaces that declare each name of the prelude, with their scopes.
type Declarers = rustc_hash::FxHashMap<Name, Vec<(&'static str, ScopeRef<'static>)>>;

static PRELUDE_NAMES: LazyLock<Declarers> = LazyLock::new(|| {
    let mut names = Declarers::default();
    for (index, file) in PRELUDE.iter().map(FileRef).enumerate() {
        // The types that the language has keywords for are in scope without a using.
        let core = (index == 0).then_some(("System", file.top()));
        for (namespace, scope) in namespaces_in(file).skip(1).chain(core) {
            for same_name in scope.get().bindings.chunk_by(|a, b| a.name == b.name) {
                let declarers = names.entry(same_name[0].name).or_default();
                declarers.push((namespace, scope));
            }
        }
    }
    names
});

fn in_prelude(namespace: &str) -> bool {
    static NAMESPACES: LazyLock<rustc_hash::FxHashSet<&str>> = LazyLock::new(|| {
        let declared = PRELUDE_NAMES.values().flatten();
        declared.flat_map(|(name, _)| enclosing(name)).collect()
    });
    NAMESPACES.contains(namespace)
}

pub(super) fn declares_type(scope: ScopeRef<'_>, name: Name) -> bool {
    let mut bindings = scope.get().named(name).iter();
    bindings.any(|binding| binding.space.meets(Space::TYPE))
}

fn entries(file: FileRef<'_>) -> impl Iterator<Item = Entry<'static>> {
    let distinct = top_bindings(file.facts()).chunk_by(|a, b| a.name == b.name);
    distinct.filter_map(|same_name| Entry::parse(same_name[0].name.as_str()))
}

/// Each scope that holds members of a namespace, after the namespace's name. The global is first.
fn namespaces_in(file: FileRef<'_>) -> impl Iterator<Item = (&'static str, ScopeRef<'_>)> {
    let global = (!file.facts().scopes.is_empty()).then(|| ("", file.top()));
    let others = entries(file).flat_map(move |entry| match entry {
        Entry::Namespace(name) | Entry::Extensions(name) => {
            let scopes = entry.scopes_in(file).into_iter();
            scopes.map(|scope| (name, scope)).collect()
        }
        Entry::Part(_) | Entry::GlobalUsings => Vec::new(),
    });
    global.into_iter().chain(others)
}

fn scopes_of<'w>(file: FileRef<'w>, namespace: &str) -> Vec<ScopeRef<'w>> {
    if namespace.is_empty() {
        return vec![file.top()];
    }
    let entries = [Entry::Namespace(namespace), Entry::Extensions(namespace)];
    entries.iter().flat_map(|it| it.scopes_in(file)).collect()
}

fn declared_names(file: FileRef<'_>) -> impl Iterator<Item = (&'static str, Name)> {
    namespaces_in(file).flat_map(|(namespace, scope)| {
        let bindings = scope.get().bindings.iter();
        let public = bindings.filter(|binding| binding.exposure.by_glob);
        public.map(move |binding| (namespace, binding.name))
    })
}

/// `A.B.C`, `A.B` and `A`.
fn enclosing(namespace: &str) -> impl Iterator<Item = &str> {
    let innermost = Some(namespace).filter(|name| !name.is_empty());
    std::iter::successors(innermost, |inner| Some(inner.rsplit_once('.')?.0))
}

/// Whether a file declares the namespace, or one inside it.
fn is_ours(reader: &mut Reader<'_>, namespace: &str) -> bool {
    !reader.provider_paths(prefix_key(namespace)).is_empty()
}

fn prefix_key(namespace: &str) -> Key {
    Key::new("csharp namespace", &[namespace])
}

fn name_key(name: &str) -> Key {
    Key::new("csharp name", &[name])
}

fn member_key(namespace: &str, name: &str) -> Key {
    Key::new("csharp member", &[namespace, name])
}
