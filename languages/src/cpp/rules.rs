//! How a name finds its files: among those that the file being resolved includes.
//!
//! A namespace is never loaded whole. A file provides a key for each name in its tables, so a
//! lookup reads only the files that declare the name. As in a compiler, the names in a header mean
//! what they mean in the translation unit that it is part of.
//!
//! A name that no included file declares is sought in the other headers as a last resort: a type
//! may be only declared forward, and a header may count on what was included before it.

use std::sync::LazyLock;

use rkg_graph::{Key, Language, Name, Space, SymbolId, Visibility};
use rkg_resolve::{
    FileRef, Hiding, Located, Module, Nominal, Ranking, Reader, Rules, ScopeRef, Semantics,
    SourceFile,
};

use super::leaks::LEAKED;
use super::platforms::{FOREIGN, is_foreign_path};
use super::tables::{self, USING};
use super::{includes, is_header, joined, linking};
use crate::spelling::CONSTRUCTOR;
use crate::{paths, prelude};

pub(super) struct CppRules;

const SEMANTICS: Semantics = Semantics {
    constructors: &[CONSTRUCTOR],
    call_member: Some("operator()"),
    root_type: Some("$Any"),
    open_globals: true,
    unseen_variables: true,
    prototypes: true,
    nominal: Some(Nominal {
        array_type: "$Array",
        void_type: "$void",
        ranking: Ranking::AsInferred,
        hiding: Hiding::ByName,
        read_only: true,
        explicit_virtuals: true,
        ..Nominal::PLAIN
    }),
    events: crate::events::EMITTER,
    ..Semantics::PLAIN
};

static PRELUDE: LazyLock<Vec<SourceFile>> = LazyLock::new(|| {
    const TEXT: &str = concat!(
        include_str!("prelude/language.hpp"),
        include_str!("prelude/libc.hpp"),
        include_str!("prelude/std.hpp"),
    );
    prelude::read(super::PRELUDE, &[("prelude", TEXT)])
});

pub(super) fn prelude_file() -> FileRef<'static> {
    FileRef(&PRELUDE[0])
}

/// Starts the path of a namespace as the included files have it.
pub(super) const INCLUDED: char = '=';
/// Starts the path of a namespace as the included files have it, or else as any file does.
pub(super) const ANYWHERE: char = '~';

/// Starts the path of a namespace as only the files have it that are not included.
pub(super) const ELSEWHERE: char = '?';

impl Rules for CppRules {
    fn semantics(&self) -> &'static Semantics {
        &SEMANTICS
    }

    fn prelude(&self) -> &'static [SourceFile] {
        &PRELUDE
    }

    fn provides(&self, file: &SourceFile) -> Vec<Key> {
        let mut keys = vec![includes::name_key(paths::file_name(&file.path))];
        for (namespace, table) in tables::tables(&file.facts) {
            keys.push(namespace_key(namespace));
            let names = file.facts[table].bindings.iter();
            let names = names.filter(|one| one.exposure.by_name).map(|one| one.name);
            let names = names.filter(|name| !name.contains(' ') || *name == USING);
            keys.extend(names.map(|name| name_key(namespace, &name)));
        }
        keys.extend(linking::provided_keys(&file.facts));
        keys
    }

    fn module<'w>(&self, reader: &mut Reader<'w>, from: ScopeRef<'w>, path: Name) -> Located<'w> {
        if path.starts_with([INCLUDED, ANYWHERE, ELSEWHERE]) {
            return namespace(path);
        }
        match includes::find(reader, &from.file.path, &path) {
            Some(file) => Located::Module(Module::of(file.top())),
            None => Located::External,
        }
    }

    fn parts_binding<'w>(
        &self,
        reader: &mut Reader<'w>,
        module: &Module<'w>,
        name: Name,
    ) -> Vec<ScopeRef<'w>> {
        let Some((reach, namespace)) = module.place.split_at_checked(1) else {
            return Vec::new();
        };
        let mut found = included_tables(reader, namespace, name);
        if reach.starts_with(ELSEWHERE) {
            return match found.is_empty() && !is_in_prelude(name) {
                true => other_tables(reader, namespace, name),
                false => Vec::new(),
            };
        }
        if found.is_empty() && reach.starts_with(ANYWHERE) && module.parts.is_empty() {
            found = other_tables(reader, namespace, name);
        }
        if found.is_empty() && namespace != FOREIGN {
            found = included_tables(reader, namespace, USING.into());
        }
        found
    }

    fn submodule<'w>(
        &self,
        reader: &mut Reader<'w>,
        module: &Module<'w>,
        name: Name,
    ) -> Located<'w> {
        let Some(outer) = module.place.strip_prefix([INCLUDED, ANYWHERE]) else {
            return Located::Missing;
        };
        let path = joined(outer, &name);
        if tables::table_of(prelude_file().facts(), &path).is_none()
            && reader.provider_paths(namespace_key(&path)).is_empty()
        {
            return Located::Missing;
        }
        namespace(Name::from(&format!("{ANYWHERE}{path}")))
    }

    fn global_scopes<'w>(&self, reader: &mut Reader<'w>, name: Name) -> Vec<ScopeRef<'w>> {
        let declared = other_tables(reader, "", name);
        if !declared.is_empty() {
            return declared;
        }
        let leaked = included_tables(reader, LEAKED, name);
        if leaked.len() == 1 {
            leaked
        } else {
            Vec::new()
        }
    }

    fn main_place(&self, reader: &mut Reader<'_>, symbol: SymbolId) -> Option<SymbolId> {
        linking::main_place(reader, symbol)
    }
}

fn namespace<'w>(place: Name) -> Located<'w> {
    // The prelude's global names come after the repository's, as those of every language do.
    let prelude = prelude_file();
    let table = tables::table_of(prelude.facts(), &place[1..])
        .filter(|_| place.len() > 1 && !place.starts_with(ELSEWHERE));
    Located::Module(Module {
        language: Language::Cpp,
        place,
        parts: Vec::from_iter(table.map(|id| prelude.scope(id))),
    })
}

/// The tables that bind `name` in the translation unit. Those of a usual build displace the rest.
fn included_tables<'w>(reader: &mut Reader<'w>, namespace: &str, name: Name) -> Vec<ScopeRef<'w>> {
    if !namespace.is_empty() && namespace != FOREIGN {
        return best(ranked_tables(reader, namespace, name));
    }
    let origin = reader.origin();
    let (mut abroad, mut home): (Vec<_>, Vec<_>) = (ranked_tables(reader, "", name).into_iter())
        .partition(|((rank, _), table)| *rank == includes::ABROAD && !binds_type(*table, name));
    // C has no overloads, so what the file itself has is what its headers speak of.
    let is_own = |(rank, table): &Ranked<'w>| *rank == USUAL && table.file == origin;
    if origin.language == Language::C && namespace.is_empty() && home.iter().any(is_own) {
        home.retain(is_own);
    }
    let is_foreign = namespace == FOREIGN || is_foreign_path(&origin.path);
    if is_foreign && (namespace == FOREIGN || !home.iter().any(is_own)) {
        abroad.extend(ranked_tables(reader, FOREIGN, name));
        if namespace == FOREIGN || !abroad.is_empty() {
            return best(abroad);
        }
    }
    // A stand-in for the library's function is there for the platforms that lack it.
    if is_in_prelude(name) {
        home.retain(|(rank, table)| *rank == USUAL && !only_declares(reader, *table, name));
    }
    // An option's macro gives way to the function, though its header is not seen to be included.
    let is_optional_macro = |(rank, table): &Ranked<'w>| {
        rank.1
            && table
                .get()
                .named(name)
                .iter()
                .all(|it| it.space == Space::MACRO)
    };
    if !home.is_empty() && home.iter().all(is_optional_macro) {
        let is_function = |table: &ScopeRef<'w>| {
            table
                .get()
                .named(name)
                .iter()
                .any(|it| it.space == Space::FUNCTION)
        };
        if other_tables(reader, "", name).iter().any(is_function) {
            return Vec::new();
        }
    }
    best(home)
}

/// A table, after how its file is included and whether its bindings of a name are all unusual.
type Ranked<'w> = ((u8, bool), ScopeRef<'w>);
const USUAL: (u8, bool) = (includes::USUALLY, false);

fn ranked_tables<'w>(reader: &mut Reader<'w>, namespace: &str, name: Name) -> Vec<Ranked<'w>> {
    let providers = reader.provider_paths(name_key(namespace, &name));
    if providers.is_empty() {
        return Vec::new();
    }
    let unit = reader.inclusions(includes::translation_unit);
    let ranked = providers.iter().filter_map(|path| {
        let rank = *unit.get(path)?;
        let table = table_in(reader, path, namespace)?;
        let is_usual = table.get().named(name).iter().any(tables::is_usual);
        Some(((rank, !is_usual), table))
    });
    ranked.collect()
}

fn binds_type(table: ScopeRef<'_>, name: Name) -> bool {
    (table.get().named(name).iter()).any(|binding| binding.space == Space::TYPE)
}

/// Whether a table has only a prototype of the name, which the repository does not define.
fn only_declares(reader: &mut Reader<'_>, table: ScopeRef<'_>, name: Name) -> bool {
    let mut bindings = table.get().named(name).iter();
    bindings.all(|it| it.space == Space::FUNCTION)
        && linking::is_undefined(reader, table.file, name)
}

/// The nearest tables that bind `name` for other files to use. That of a source file counts
/// for its types, or if its own header is included.
fn other_tables<'w>(reader: &mut Reader<'w>, namespace: &str, name: Name) -> Vec<ScopeRef<'w>> {
    let from = reader.origin().path;
    let mut providers = reader.provider_paths(name_key(namespace, &name));
    let unit = reader.inclusions(includes::translation_unit);
    let is_foreign = is_foreign_path(&from);
    providers.retain(|path| !unit.contains_key(path) && (is_foreign || !is_foreign_path(path)));
    let ranked = providers.iter().map(|path| {
        let distance = usize::MAX - paths::shared_folders(path, &from);
        ((!is_header(path), distance), path)
    });
    let nearest = best(ranked.collect()).into_iter();
    let mut found: Vec<_> = nearest
        .filter_map(|path| table_in(reader, path, namespace))
        .collect();
    // Its header may declare the name by a macro.
    let has_own_header = |source: &str| {
        let stem = source.rsplit_once('.').map_or(source, |(stem, _)| stem);
        unit.contains_key(&Name::from(&format!("{stem}.h")))
    };
    found.retain(|table| {
        let facts = table.file.facts();
        table.get().named(name).iter().any(|binding| {
            let symbol = tables::decl_of(facts, binding.value).and_then(|it| facts[it].symbol);
            let is_shared = symbol.map_or(is_header(&table.file.path), |symbol| {
                facts[symbol].visibility == Visibility::Public
            });
            let path = &table.file.path;
            let is_reachable =
                is_header(path) || binding.space == Space::TYPE || has_own_header(path);
            is_shared && is_reachable && tables::is_usual(binding)
        })
    });
    // Of several that are equally far, nothing tells which is meant.
    if found.len() > 1 {
        found.clear();
    }
    found
}

pub(super) fn is_in_prelude(name: Name) -> bool {
    !prelude_file().top().get().named(name).is_empty()
}

fn table_in<'w>(reader: &mut Reader<'w>, path: &str, namespace: &str) -> Option<ScopeRef<'w>> {
    let file = reader.file(path)?;
    Some(file.scope(tables::table_of(file.facts(), namespace)?))
}

/// Those with the least rank.
pub(super) fn best<R: Ord + Copy, T>(ranked: Vec<(R, T)>) -> Vec<T> {
    let least = ranked.iter().map(|(rank, _)| *rank).min();
    let kept = ranked.into_iter().filter(|(rank, _)| Some(*rank) == least);
    kept.map(|(_, one)| one).collect()
}

fn namespace_key(namespace: &str) -> Key {
    Key::new("c namespace", &[namespace])
}

fn name_key(namespace: &str, name: &str) -> Key {
    Key::new("c name", &[namespace, name])
}
