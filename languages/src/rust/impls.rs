//! Traits, and `impl` blocks, which are extensions of the type that they name.

use rkg_graph::{
    DeclId, DeclKind, Exposure, Expr, ExprId, Name, SiteKind, Space, SymbolIndex, SymbolKind,
};

use super::attributes::Preface;
use super::items::Item;
use super::types::{head_name, last_name};
use super::{PATHS, Walker};
use crate::builder::Builder;
use crate::syntax::Node;

/// How many renames are followed to a type's declared name.
const MAX_RENAMES: usize = 8;

/// A trait or an `impl`, as its items need it.
#[derive(Clone, Copy)]
pub(super) struct Holder {
    decl: DeclId,
    /// The value of `self`.
    pub receiver: ExprId,
    /// Whether its items are a trait's, and so as visible as that is.
    pub is_of_trait: bool,
    /// The trait and the type as written. Empty for a trait.
    pub header: Name,
    /// The type's name, where its symbol is not there to be the items' parent.
    pub qualifier: Option<Name>,
    distinction: Option<Name>,
    test_only: bool,
}

impl Holder {
    pub fn is_trait(self, builder: &Builder) -> bool {
        builder.facts[self.decl].kind == DeclKind::Interface
    }

    /// The trait that an `impl` implements.
    pub fn implemented(self, builder: &Builder) -> Option<ExprId> {
        let bases = &builder.facts[self.decl].bases;
        bases.first().copied().filter(|_| !self.is_trait(builder))
    }

    /// Gives the symbol of an item what it has from here.
    pub fn describe(self, builder: &mut Builder, symbol: SymbolIndex, is_first: bool) {
        builder.facts[symbol].test_only |= self.test_only;
        if let Some(qualifier) = self.qualifier {
            builder.qualify(symbol, qualifier);
        }
        // The first of a type's own members keeps the plain name, whatever else shares it.
        if let Some(distinction) = self.distinction.filter(|_| self.is_of_trait || !is_first) {
            builder.distinguish(symbol, &distinction);
        }
    }
}

impl Walker {
    pub(super) fn trait_item(&mut self, item: Item<'_, '_>) {
        let decl = self.declare(item, (DeclKind::Interface, SymbolKind::Trait), Space::TYPE);
        let receiver = self.b.expr(Expr::This(decl));
        let own = self.b.type_of(receiver);
        self.b.enter_scope();
        self.bind_self(own);
        self.generics(decl, item.node);

        let mut supertraits: Vec<_> = item.node.field("bounds").into_iter().collect();
        let clause = item.node.child("where_clause");
        for predicate in clause.into_iter().flat_map(Node::children) {
            if predicate.field("left").map(Node::text) == Some("Self") {
                supertraits.extend(predicate.field("bounds"));
            }
        }
        let written = supertraits.into_iter().flat_map(Node::children);
        let bases = written.filter_map(|bound| self.base(decl, bound));
        self.b.facts[decl].bases = bases.collect();

        self.b.scope = self.b.member_scope(decl);
        self.holder = Some(Holder {
            decl,
            receiver,
            is_of_trait: true,
            header: Name::default(),
            qualifier: None,
            distinction: None,
            test_only: false,
        });
        self.item_list(item.node.field("body"));
    }

    pub(super) fn implementation(&mut self, node: Node<'_>, preface: &Preface<'_>) {
        match node.field("type") {
            // A negative `impl` implements nothing.
            Some(_) if node.child("!").is_some() => {}
            Some(ty) => self.isolated(|this| this.extension(node, ty, preface)),
            None => self.item_list(node.field("body")),
        }
    }

    fn extension(&mut self, node: Node<'_>, ty: Node<'_>, preface: &Preface<'_>) {
        self.holder = None;
        let name = head_name(ty);
        let kinds = [SymbolKind::Struct, SymbolKind::Enum].into_iter();
        let mut keys = kinds.map(|kind| self.symbol_key(name, kind));
        let is_local = !ty.text().contains("::") || ty.text().find("::") > ty.text().find('<');
        let subject = keys.find_map(|key| self.symbols.get(&key).copied());
        let subject = subject.filter(|_| is_local);
        self.b.symbol = subject.unwrap_or(self.b.symbol);

        let decl = self.b.decl(name, DeclKind::Extension);
        let outer = self.b.enter_scope();
        let own = self.b.named(decl);
        self.bind_self(own);
        self.generics(decl, node);
        if self.type_parameters.contains_key(&(self.b.scope, name)) {
            self.b.facts[decl].name = Name::default();
        } else {
            self.extensions.push((decl, outer));
        }
        let receiver = self.extended_type(ty);
        self.b.facts[decl].value = receiver;
        let implemented = node.field("trait");
        let base = implemented.and_then(|implemented| self.base(decl, implemented));
        self.b.facts[decl].bases = base.into_iter().collect();

        self.b.scope = self.b.member_scope(decl);
        let header = [implemented.map_or("", Node::text), ty.text()].join(" for ");
        self.holder = Some(Holder {
            decl,
            receiver,
            is_of_trait: implemented.is_some(),
            header: Name::from(&header),
            qualifier: subject.is_none().then(|| shown_name(name)),
            distinction: self.distinction(implemented, ty),
            test_only: preface.is_test_only(),
        });
        self.item_list(node.field("body"));
    }

    /// What tells this `impl` from others of its type: its trait, and the type if it says more
    /// than its name does.
    fn distinction(&self, implemented: Option<Node<'_>>, ty: Node<'_>) -> Option<Name> {
        let arguments = ty.field("type_arguments").into_iter();
        let mut arguments = arguments.flat_map(Node::children);
        let is_specific = matches!(
            ty.kind(),
            "reference_type" | "array_type" | "tuple_type" | "unit_type"
        ) || arguments
            .any(|one| one.kind() != "lifetime" && self.parameter_named(one).is_none());
        let implemented = implemented.map(|written| {
            let start = last_name(written).range().start - written.range().start;
            written.text().get(start..).unwrap_or_default()
        });
        match (implemented, is_specific) {
            (Some(name), true) => Some(Name::from(&format!("{name} for {}", ty.text()))),
            (Some(name), false) => Some(name.into()),
            (None, true) => Some(ty.name()),
            (None, false) => None,
        }
    }

    /// A trait that `of` implements or requires.
    fn base(&mut self, of: DeclId, written: Node<'_>) -> Option<ExprId> {
        let path = written.field("type").unwrap_or(written);
        if !matches!(path.kind(), "type_identifier" | "scoped_type_identifier") {
            return self.bound(written);
        }
        let named = self.path(path, Space::TYPE);
        self.b.site(SiteKind::Base { of }, named, last_name(path));
        let applied = self.applied(named, written.field("type_arguments"), ExprId::UNKNOWN);
        Some(self.b.instance(applied))
    }

    pub(super) fn bind_self(&mut self, own_type: ExprId) {
        let (scope, space) = (self.b.scope, Space::TYPE.with(PATHS));
        self.b
            .bind(scope, "Self".into(), space, own_type, Exposure::LOCAL);
    }

    /// Gives each extension the declared name of its type, as far as this file shows it.
    pub(super) fn name_extensions(&mut self) {
        for (decl, scope) in std::mem::take(&mut self.extensions) {
            for _ in 0..MAX_RENAMES {
                let name = self.b.facts[decl].name;
                let rename = |scope| self.renames.get(&(scope, name)).copied();
                let Some(original) = self.b.scopes_from(scope).find_map(rename) else {
                    break;
                };
                self.b.facts[decl].name = original;
            }
        }
    }
}

/// A type's name as part of an id: `__Slice` reads as `slice`.
fn shown_name(name: Name) -> Name {
    match name.strip_prefix("__") {
        Some(builtin) => Name::from(&builtin.to_lowercase()),
        None => name,
    }
}
