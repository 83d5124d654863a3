//! How a file's facts hold what it gives to other files. The adapter writes it, and the rules read it.
//!
//! The top scope is the table of the global namespace. It also binds, under names with a space in
//! them, the other tables, the includes and the link names. A binding on a side of an `#if` that a
//! usual build leaves out is marked by not being offered to globs.

use rkg_graph::{
    Binding, DeclId, DeclKind, Exposure, Expr, ExprId, FileFacts, Name, ScopeId, Space, SymbolIndex,
};
use rustc_hash::FxHashSet;

use super::platforms::FOREIGN;
use super::rules::is_in_prelude;
use super::{Home, PRELUDE, Walker};
use crate::modules::{member_scope, top_bindings};
use crate::syntax::Node;

pub(super) const INCLUDES: &str = "# include";
pub(super) const FOREIGN_INCLUDES: &str = "# include foreign";
/// Bound in a table that has a using-directive.
pub(super) const USING: &str = "using namespace";
/// The space of a name that a using-declaration brings in.
pub(super) const IMPORTED: Space = Space::TYPE.with(Space::VALUE);
const TABLE: &str = "namespace ";

/// The table of a namespace, if the file has one.
pub(super) fn table_of(facts: &FileFacts, namespace: &str) -> Option<ScopeId> {
    if namespace.is_empty() {
        return Some(ScopeId::FILE);
    }
    let name = Name::from(&format!("{TABLE}{namespace}"));
    member_scope(facts, facts[ScopeId::FILE].named(name).first()?.value)
}

/// Each table with its namespace.
pub(super) fn tables(facts: &FileFacts) -> impl Iterator<Item = (&str, ScopeId)> {
    let bindings = top_bindings(facts).iter();
    let inner = bindings.filter_map(|binding| {
        let namespace = binding.name.as_str().strip_prefix(TABLE)?;
        Some((namespace, member_scope(facts, binding.value)?))
    });
    inner.chain(facts.scopes.first().map(|_| ("", ScopeId::FILE)))
}

pub(super) fn decl_of(facts: &FileFacts, value: ExprId) -> Option<DeclId> {
    match facts[value] {
        Expr::Decl(decl) => Some(decl),
        _ => None,
    }
}

pub(super) fn is_usual(binding: &Binding) -> bool {
    binding.exposure.by_glob
}

impl Walker<'_> {
    pub(super) fn namespace(&self) -> Name {
        self.at.namespace.unwrap_or_default()
    }

    pub(super) fn table(&mut self, namespace: Name) -> ScopeId {
        if namespace.is_empty() {
            return ScopeId::FILE;
        }
        if let Some(table) = self.tables.get(&namespace) {
            return *table;
        }
        let name = Name::from(&format!("{TABLE}{namespace}"));
        let decl = self.b.decl(name, DeclKind::Module);
        let table = self.b.member_scope(decl);
        self.b.facts[table].parent = Some(ScopeId::FILE);
        (self.b).bind_decl(ScopeId::FILE, decl, Space::TYPE, Exposure::OUTWARD);
        self.tables.insert(namespace, table);
        table
    }

    /// Binds a name in the namespace, the class or the block that `at` is in.
    pub(super) fn bind(&mut self, name: Name, space: Space, value: ExprId, at: Node<'_>) {
        // A bare name reaches a table or a class through a glob, where it meets the overloads that
        // other files declare, and the type arguments of the receiver.
        let (scope, inside) = match self.at.home {
            Home::Namespace
                if space != Space::TYPE
                    && self.is_foreign(at)
                    && (self.namespace().is_empty() || is_in_prelude(name)) =>
            {
                (self.table(FOREIGN.into()), false)
            }
            Home::Namespace => (self.table(self.namespace()), self.file_type == PRELUDE),
            Home::Class(class) => match self.b.facts[class].members {
                Some(members) => (members, space == Space::TYPE),
                None => return,
            },
            Home::Block => (self.b.scope, true),
        };
        let exposure = Exposure {
            inside,
            ..self.exposure(at)
        };
        self.b.bind(scope, name, space, value, exposure);
    }

    pub(super) fn bind_decl(&mut self, decl: DeclId, space: Space, at: Node<'_>) {
        self.bind_decl_as(self.b.facts[decl].name, decl, space, at);
    }

    pub(super) fn bind_decl_as(&mut self, name: Name, decl: DeclId, space: Space, at: Node<'_>) {
        if let Home::Class(class) = self.at.home {
            self.b.facts[decl].owner = Some(class);
        }
        let value = self.b.named(decl);
        self.bind(name, space, value, at);
    }

    pub(super) fn exposure(&self, at: Node<'_>) -> Exposure {
        Exposure {
            by_glob: self.is_usual(at),
            ..Exposure::OUTWARD
        }
    }

    pub(super) fn is_usual(&self, node: Node<'_>) -> bool {
        self.repaired.is_usual(node.range().start)
    }

    /// Where the sides of an `#if` give a name two meanings, keeps that of the usual side.
    /// Overloads are not two meanings.
    pub(super) fn drop_unusual_twins(&mut self) {
        #[derive(PartialEq, Eq, Hash)]
        enum Meaning {
            Any,
            Of(Space),
            Overload(Option<SymbolIndex>),
        }

        let facts = &mut self.b.facts;
        for scope in (0..facts.scopes.len() as u32).map(ScopeId) {
            if facts[scope].bindings.iter().all(is_usual) {
                continue;
            }
            let mut bindings = std::mem::take(&mut facts[scope].bindings);
            let meaning = |binding: &Binding| match decl_of(facts, binding.value) {
                Some(decl) if binding.space == Space::FUNCTION && !self.is_c => {
                    Meaning::Overload(facts[decl].symbol)
                }
                _ if binding.space.meets(Space::MACRO) => Meaning::Of(Space::MACRO),
                _ => Meaning::Of(binding.space),
            };
            let usual = bindings.iter().filter(|one| is_usual(one));
            let taken: FxHashSet<_> = usual
                .flat_map(|one| [(one.name, meaning(one)), (one.name, Meaning::Any)])
                .collect();
            bindings.retain(|one| {
                let is_taken = |meaning| taken.contains(&(one.name, meaning));
                let is_displaced = is_taken(meaning(one))
                    || is_taken(Meaning::Of(Space::MACRO))
                    || is_taken(Meaning::Of(IMPORTED))
                    || one.space.meets(Space::MACRO) && is_taken(Meaning::Any);
                is_usual(one) || !one.exposure.by_name || one.name.contains(' ') || !is_displaced
            });
            facts[scope].bindings = bindings;
        }
    }
}
