//! Members that the repository adds to libraries' types. What comes out of a library is seldom
//! known well enough to rule them out, so its members of those names are not external.

use rkg_graph::{DeclId, DeclKind, Expr, Key, Name, SymbolFacts, SymbolKind};

use super::inherited::is_private;
use crate::SourceFile;
use crate::evaluate::Evaluator;
use crate::lineage::Lineage;
use crate::ty::Ty;
use crate::world::DeclRef;

impl<'w> Evaluator<'w> {
    /// Whether a value with this lineage may have a member `name` from an extension of a library's
    /// type: because its own type is unknown, or because it may be a subtype of that one.
    pub fn may_have_addition(&mut self, lineage: &Lineage<'w>, name: Name) -> bool {
        let is_unnamed = matches!(lineage.opaque[..], [Ty::External(it)] if it.name.is_empty());
        self.has_conformance()
            && !lineage.opaque.is_empty()
            && !self.library_additions(name, !is_unnamed).is_empty()
    }

    /// The members called `name` that the repository adds to libraries' types, or only to those
    /// that may have subtypes.
    pub(super) fn library_additions(&mut self, name: Name, only_open: bool) -> Vec<DeclRef<'w>> {
        let rules = self.rules(self.file.language);
        let mut added = Vec::new();
        for path in self.reader.provider_paths(added_member_key(name)) {
            let is_seen = rules.sees_extensions(&mut self.reader, self.file, path);
            let file = is_seen.then(|| self.reader.file(&path)).flatten();
            for member in file.into_iter().flat_map(|file| file.decls()) {
                if member.get().name == name
                    && (member.file == self.file || !is_private(member))
                    && self.extends_library(member)
                    && (!only_open || self.extends_open_type(member))
                {
                    added.push(member);
                }
            }
        }
        added
    }

    /// The other names under which a type called `name` may be extended.
    pub fn aliases_of(&mut self, name: Name) -> Vec<Name> {
        if !self.has_conformance() {
            return Vec::new();
        }
        let files = self.reader.providers(alias_key(name));
        let all = files.iter().flat_map(|file| aliases_in(file));
        let mut aliases: Vec<_> = all.filter(|it| it.1 == name).map(|it| it.0).collect();
        aliases.sort_unstable();
        aliases.dedup();
        aliases
    }

    fn extends_open_type(&mut self, member: DeclRef<'w>) -> bool {
        match member.owner().map(|owner| self.own_type(owner)) {
            Some(Ty::Instance(extended, _)) => {
                let is_class = |it: &SymbolFacts| it.kind == SymbolKind::Class;
                extended.get().kind == DeclKind::Interface
                    || extended.symbol().is_some_and(is_class)
            }
            _ => true,
        }
    }

    /// Whether this is a member of the repository's that an extension adds to a library's type.
    pub(super) fn extends_library(&mut self, member: DeclRef<'w>) -> bool {
        let owner = member.owner();
        let extension = owner.filter(|owner| owner.get().kind == DeclKind::Extension);
        extension.is_some_and(|extension| match self.own_type(extension) {
            Ty::Instance(extended, _) => extended.file.is_prelude(),
            _ => true,
        })
    }
}

/// The keys of the members that the file's extensions add, and of the types that it renames.
pub(crate) fn provided_keys(file: &SourceFile) -> impl Iterator<Item = Key> {
    let facts = &file.facts;
    let is_extension = |owner: DeclId| facts[owner].kind == DeclKind::Extension;
    let members = facts.decls.iter();
    let added = members.filter(move |decl| decl.owner.is_some_and(is_extension));
    let aliases = aliases_in(file).map(|(_, of)| alias_key(of));
    added
        .map(|member| added_member_key(member.name))
        .chain(aliases)
}

/// Each alias at the top of the file, with the last name of the type that it stands for.
fn aliases_in(file: &SourceFile) -> impl Iterator<Item = (Name, Name)> {
    let facts = &file.facts;
    let bindings = facts.scopes.iter().take(1).flat_map(|top| &top.bindings);
    bindings.filter_map(|binding| {
        let mut expr = match facts[binding.value] {
            Expr::Decl(id) if facts[id].kind == DeclKind::Alias => facts[id].value,
            _ => return None,
        };
        loop {
            expr = match facts[expr] {
                Expr::Instance(inner) | Expr::Apply { generic: inner, .. } => inner,
                Expr::Name { name, .. } | Expr::Member { name, .. } | Expr::Builtin(name) => {
                    return (name != binding.name).then_some((binding.name, name));
                }
                _ => return None,
            };
        }
    })
}

fn alias_key(name: Name) -> Key {
    Key::new("alias of", &[&name])
}

fn added_member_key(name: Name) -> Key {
    Key::new("added member", &[&name])
}
