//! Joins the places of a function or a variable across files, as a linker does.
//!
//! A *link name* is the full path of a name and, in C++, the types of its parameters as they are
//! spelt: `db::Table::Get(const Slice&) const`. The main place is the definition. Where there is
//! one for each platform, it is the prototype that they share.

use rkg_graph::{
    DeclId, Exposure, Expr, FileFacts, FileRole, Key, Name, ScopeId, SiteKind, Space, SymbolId,
};
use rkg_resolve::{FileRef, Reader};

use super::platforms::is_foreign_path;
use super::rules::best;
use super::{Walker, is_header, tables};
use crate::modules::top_bindings;
use crate::paths;
use crate::syntax::Node;

const LINK: &str = "link ";
/// The path of a definition that no other file has a part of. Its twin's prototype leads nowhere.
pub(super) const WHOLE: &str = "!";
/// The spaces that tell the two kinds of binding apart.
const DEFINITION: Space = Space::FUNCTION;
const PROTOTYPE: Space = Space::DATA;
/// How many files may have one link name for it to be followed. Every program has a `main`.
const MAX_FILES: usize = 256;
/// How many places one name may have for those that are spelt differently to be compared.
const MAX_COMPARED: usize = 128;
/// How many places one name may have in one file for any of them to be joined.
const MAX_OVERLOADS: usize = 512;

impl Walker<'_> {
    /// Offers `decl`, whose symbol is the current one, to the other places of `link_name`.
    pub(super) fn link(
        &mut self,
        decl: DeclId,
        link_name: &str,
        is_definition: bool,
        at: Node<'_>,
    ) {
        let name = self.b.facts[decl].name;
        let own = self.b.named(decl);
        let spelt = self.b.builtin(link_name);
        let pair = self.b.expr(Expr::Tuple(Box::new([own, spelt])));
        let space = if is_definition { DEFINITION } else { PROTOTYPE };
        (self.b).bind(
            ScopeId::FILE,
            bound_name(name),
            space,
            pair,
            Exposure::OUTWARD,
        );
        self.b.named_site(SiteKind::PartOf, own, at, name);
    }
}

fn bound_name(name: Name) -> Name {
    Name::from(&format!("{LINK}{name}"))
}

#[derive(Clone, Copy)]
struct Place {
    symbol: SymbolId,
    name: Name,
    /// The link name up to the name itself, with its last `::`.
    outer: &'static str,
    /// The link name after the name. Empty in C, and for a variable.
    shape: &'static str,
    /// How many parameters it has, if it is a function.
    arity: Option<usize>,
    is_definition: bool,
}

impl Place {
    fn read(facts: &FileFacts, path: Name, binding: &rkg_graph::Binding) -> Option<Place> {
        let Expr::Tuple(pair) = &facts[binding.value] else {
            return None;
        };
        let decl = &facts[tables::decl_of(facts, *pair.first()?)?];
        let Expr::Builtin(link_name) = facts[*pair.last()?] else {
            return None;
        };
        let (outer, shape) = link_name.as_str().split_once(SEPARATOR)?;
        let qualified = facts[decl.symbol?].qualified;
        Some(Place {
            symbol: SymbolId { path, qualified },
            name: decl.name,
            outer,
            shape,
            arity: decl.signature.as_ref().map(|it| it.parameters.len()),
            is_definition: binding.space == DEFINITION,
        })
    }

    /// Under a using-directive a definition leaves out namespaces, but never its own class.
    fn key(&self) -> Key {
        let class = self.outer.rsplit("::").next().unwrap_or_default();
        Key::new("c link", &[class, &self.name])
    }

    /// Whether the same parameters are pointers and references, as far as both say.
    fn has_outline_of(&self, other: &Place) -> bool {
        let marks = |place: &Place| place.shape.matches(['*', '&']);
        self.shape.is_empty() || other.shape.is_empty() || marks(self).eq(marks(other))
    }

    fn may_define(&self, prototype: &Place) -> bool {
        let left_out = prototype.outer.strip_suffix(self.outer);
        let is_const = |place: &Place| place.shape.ends_with("const");
        let has_arity = self.arity == prototype.arity
            || prototype.shape.is_empty() && prototype.arity == Some(0) && self.arity.is_some();
        left_out.is_some_and(|it| it.is_empty() || it.ends_with("::"))
            && has_arity
            && is_const(self) == is_const(prototype)
    }
}

/// Stands for the name itself in a link name, between its path and its shape.
const SEPARATOR: char = '\0';

pub(super) fn link_name(outer: &str, shape: &str) -> String {
    format!("{outer}{SEPARATOR}{shape}")
}

pub(super) fn provided_keys(facts: &FileFacts) -> impl Iterator<Item = Key> {
    let bindings = top_bindings(facts).iter();
    let links = bindings.filter(|binding| binding.name.starts_with(LINK));
    let places = links.filter_map(|binding| Place::read(facts, Name::default(), binding));
    places
        .filter(|place| place.outer != WHOLE)
        .map(|place| place.key())
}

fn places_in(file: FileRef<'_>, name: Name) -> impl Iterator<Item = Place> {
    let bindings = file.top().get().named(bound_name(name)).iter();
    bindings.filter_map(move |binding| Place::read(file.facts(), file.path, binding))
}

/// Whether `file` has prototypes of a global function, and no file its definition.
pub(super) fn is_undefined(reader: &mut Reader<'_>, file: FileRef<'_>, name: Name) -> bool {
    let Some(own) = places_in(file, name).find(|place| place.outer.is_empty()) else {
        return false;
    };
    let files = reader.providers(own.key());
    let mut places = files.into_iter().flat_map(|file| places_in(file, name));
    !places.any(|it| it.is_definition && it.outer.is_empty() && !is_foreign_path(&it.symbol.path))
}

pub(super) fn main_place(reader: &mut Reader<'_>, symbol: SymbolId) -> Option<SymbolId> {
    let file = reader.file(&symbol.path)?;
    let name = name_of(file, symbol.qualified)?;
    if file.top().get().named(bound_name(name)).len() > MAX_OVERLOADS {
        return None;
    }
    let own = places_in(file, name).filter(|place| place.symbol == symbol);
    let own = own.max_by_key(|place| place.is_definition)?;

    let paths = reader.provider_paths(own.key());
    if paths.len() <= 1 && own.is_definition || paths.len() > MAX_FILES {
        return None;
    }
    let files = paths.iter().filter_map(|path| reader.file(path));
    let all = files.flat_map(|file| places_in(file, name));
    let all: Vec<_> = all.filter(|place| place.key() == own.key()).collect();

    let in_headers = all
        .iter()
        .filter(|it| !it.is_definition && is_header(&it.symbol.path));
    let is_near = |it: &&Place| it.shape == own.shape || all.len() <= MAX_COMPARED;
    let mut prototypes = in_headers.filter(is_near).filter(|it| own.may_define(it));
    if own.is_definition {
        let shared = prototypes.find(|prototype| {
            let definitions = definitions_of(prototype, &all);
            definitions.len() > 1 && definitions.contains(&symbol)
        });
        return shared.map(|prototype| prototype.symbol);
    }
    // A source file that declares what a header does means the same by it.
    let repeated = prototypes.find(|it| it.shape == own.shape && !is_header(&symbol.path));
    let prototype = repeated.unwrap_or(&own);
    match definitions_of(prototype, &all)[..] {
        [only] => Some(only),
        _ => Some(prototype.symbol),
    }
}

/// The name in an id, where its brackets and dots are not an operator's own.
fn name_of(file: FileRef<'_>, qualified: Name) -> Option<Name> {
    if qualified.contains("operator") || qualified.contains(").") {
        let mut symbols = file.facts().symbols.iter();
        return Some(symbols.find(|one| one.qualified == qualified)?.name);
    }
    let path = qualified.split('(').next()?;
    Some(path.rsplit('.').next()?.split('#').next()?.into())
}

/// The definitions that fit a prototype best, and lie nearest to it.
fn definitions_of(prototype: &Place, all: &[Place]) -> Vec<SymbolId> {
    let header = prototype.symbol.path;
    let fitting = all
        .iter()
        .filter(|it| it.is_definition && it.may_define(prototype));
    let mut found: Vec<_> = fitting
        .clone()
        .filter(|it| it.shape == prototype.shape)
        .collect();
    if found.is_empty() && all.len() <= MAX_COMPARED {
        // A type can be spelt in many ways. What is left over on both sides belongs together.
        let beside = || {
            all.iter()
                .filter(|it| !it.is_definition && it.symbol.path == header)
        };
        let is_declared = |it: &Place| {
            let mut others = all.iter().filter(|other| !other.is_definition);
            !it.shape.is_empty() && others.any(|other| other.shape == it.shape)
        };
        found.extend(fitting.filter(|it| !is_declared(it) && it.has_outline_of(prototype)));
        let is_defined = |it: &Place| {
            all.iter()
                .any(|other| other.is_definition && other.shape == it.shape)
        };
        let is_rival = |it: &Place| {
            it.shape != prototype.shape && it.arity == prototype.arity && !is_defined(it)
        };
        if beside().any(is_rival) || found.iter().any(|it| it.shape != found[0].shape) {
            return Vec::new();
        }
    }
    let ranked = found.into_iter().map(|place| {
        let path = place.symbol.path;
        let is_test = crate::role_by_path(&path) == FileRole::Test;
        let is_apart = is_test && crate::role_by_path(&header) != FileRole::Test;
        let distance = usize::MAX - paths::shared_folders(&path, &header);
        // `b.c` defines what `b.h` declares, and not what `a.h` does under the same name.
        let is_anothers = all.iter().any(|it| {
            let other = it.symbol.path;
            other != header && is_header(&other) && paths::stem(&other) == paths::stem(&path)
        }) && paths::stem(&path) != paths::stem(&header);
        (
            (path != header, is_apart, distance, is_anothers),
            place.symbol,
        )
    });
    let mut nearest = best(ranked.collect());
    nearest.dedup();
    nearest
}
