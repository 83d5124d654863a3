//! What every declaration has: a symbol with its id and docs, modifiers, attributes and a binding.

use rkg_graph::{
    DeclId, DeclKind, Exposure, ExprId, Name, ScopeId, SiteKind, Space, SymbolIndex, Visibility,
};
use rustc_hash::FxHashMap;

use super::types::is_type;
use super::{Walker, tokens_of};
use crate::builder::{NewSymbol, Walk};
use crate::comments::{block_doc, clean_doc};
use crate::syntax::Node;

/// The parent, the extended type and the name of a symbol.
type Place = (SymbolIndex, Option<Name>, Name);

#[derive(Default)]
pub(super) struct Overloads {
    /// Each symbol by all that a twin on the other side of an `#if` shares with it.
    headers: FxHashMap<(Place, String), SymbolIndex>,
    /// The functions with the same labels, and the parameters of each with their types.
    labelled: FxHashMap<(Name, String), Vec<(SymbolIndex, String)>>,
}

impl Walker {
    /// Makes `decl` a symbol, and walks what is inside it.
    pub(super) fn declaration(
        &mut self,
        decl: DeclId,
        new: NewSymbol<'_>,
        walk: impl FnOnce(&mut Self),
    ) {
        let symbol = self.symbol(decl, new);
        let outer = std::mem::replace(&mut self.b.symbol, symbol);
        let holder = self.holder;
        self.in_block(|this| {
            if this.b.facts[decl].is_static
                && let Some(holder) = &mut this.holder
            {
                holder.is_static = true;
                let ty = this.b.type_of(holder.this);
                this.b.enter_scope();
                this.b.glob(ty, Exposure::LOCAL);
            }
            let each = attributes(new.node);
            let made = each.filter_map(|one| this.attribute(one, SiteKind::Decorator));
            this.wrapped_by = made.reduce(|first, _| first).unwrap_or(ExprId::UNKNOWN);
            walk(this);
        });
        self.holder = holder;
        self.b.symbol = outer;
    }

    fn symbol(&mut self, decl: DeclId, new: NewSymbol<'_>) -> SymbolIndex {
        let holder = self.holder.filter(|_| self.is_in_type());
        let qualifier = holder.and_then(|holder| holder.qualifier);
        let place = (self.b.symbol, qualifier, self.b.facts[decl].name);
        let key = (place, self.header_of(decl, new));
        if let Some(twin) = self.overloads.headers.get(&key) {
            return self.b.extend_symbol(*twin, decl, new, false);
        }
        let symbol = self.b.symbol(decl, new);
        self.overloads.headers.insert(key, symbol);
        self.b.facts[symbol].doc = docs(new.node);
        if is_private(new.node) || holder.is_some_and(|holder| holder.is_private) {
            self.b.facts[symbol].visibility = Visibility::File;
        }
        if let Some(qualifier) = qualifier {
            self.b.qualify(symbol, qualifier);
        }
        symbol
    }

    /// What two declarations of one name cannot share unless they are on two sides of an `#if`.
    fn header_of(&self, decl: DeclId, new: NewSymbol<'_>) -> String {
        let declared = &self.b.facts[decl];
        let holder = new.node.parent().and_then(Node::parent);
        let constraints = holder.and_then(|holder| holder.child("type_constraints"));
        let mut header = format!("{} ", declared.is_static);
        header.push_str(constraints.map_or("", Node::text));
        if declared.kind != DeclKind::Data && !new.kind.is_type() {
            let tokens = new.node.tokens();
            let tokens = tokens.skip_while(|token| *token != new.name);
            let tokens = tokens.take_while(|token| Some(*token) != new.body);
            match declared.kind {
                DeclKind::Variant => header.push_str("case"),
                _ => header.extend(tokens.map(Node::text)),
            }
        }
        // The blocks of one function may each declare a name anew.
        if self.b.scope != ScopeId::FILE && !self.is_in_type() {
            header.push_str(&self.b.scope.0.to_string());
        }
        header
    }

    /// Notes how the current symbol, a function, can be told from its overloads.
    pub(super) fn note_overload(&mut self, labels: String, typed: String) {
        let symbol = self.b.symbol;
        let holder = self.holder.map(|holder| self.b.facts[holder.decl].name);
        let name = self.b.facts[symbol].name;
        let key = (holder.unwrap_or_default(), format!("{name}({labels})"));
        let namesakes = self.overloads.labelled.entry(key).or_default();
        if namesakes.last().is_none_or(|(last, _)| *last != symbol) {
            self.b.distinguish(symbol, &labels);
            namesakes.push((symbol, typed));
        }
    }

    /// An id has the types of the parameters only where their labels are not enough.
    pub(super) fn distinguish_overloads(&mut self) {
        let groups = self.overloads.labelled.values();
        for (symbol, typed) in groups.filter(|group| group.len() > 1).flatten() {
            self.b.distinguish(*symbol, typed);
        }
    }

    /// Whether a declaration here is a member.
    pub(super) fn is_in_type(&self) -> bool {
        self.b.facts[self.b.scope].owner.is_some()
    }

    /// Binds what `node` declares. A function is not in scope as itself, but through its type or
    /// its module, where its overloads join it.
    pub(super) fn bind(&mut self, decl: DeclId, space: Space, node: Node<'_>) {
        let is_function = space == Space::FUNCTION;
        let mut scope = self.b.scope;
        let exposure = if self.is_in_type() {
            self.b.facts[decl].is_static |=
                has_modifier(node, "static") || space != Space::TYPE && has_modifier(node, "class");
            let is_nested = space == Space::TYPE && node.kind() != "associatedtype_declaration";
            Exposure {
                inside: is_nested,
                ..Exposure::PUBLIC
            }
        } else if scope != ScopeId::FILE || is_private(node) && !is_function {
            Exposure::LOCAL
        } else if is_private(node) {
            scope = self.private_functions;
            Exposure::PUBLIC
        } else {
            let mut levels = ["public", "open", "package"].iter();
            Exposure {
                inside: !is_function || self.is_prelude,
                by_name: true,
                by_glob: levels.any(|level| has_modifier(node, level)),
            }
        };
        self.b.bind_decl(scope, decl, space, exposure);
    }

    /// The instance that an attribute makes. One in lower case is the compiler's own, and makes none.
    pub(super) fn attribute(&mut self, node: Node<'_>, kind: SiteKind) -> Option<ExprId> {
        let is_custom = |ty: &Node<'_>| ty.text().starts_with(char::is_uppercase);
        let written = node.children().find(is_type).filter(is_custom)?;
        let (name, applied) = self.named_type(written)?;
        self.b.named_site(kind, applied, name, written.name());
        Some(match &tokens_of(node)[..] {
            [_, _, _, arguments @ .., _] => self.attribute_arguments(applied, arguments),
            _ => self.b.instance(applied),
        })
    }

    /// The property wrapper, if the declaration has one.
    pub(super) fn wrapper(&mut self, node: Node<'_>) -> Option<ExprId> {
        let mut names = attributes(node).filter_map(attribute_name);
        let name = names.find(|name| name.starts_with(char::is_uppercase))?;
        let named = self.b.lookup(name.into(), Space::TYPE);
        Some(self.b.instance(named))
    }
}

pub(super) fn has_modifier(node: Node<'_>, keyword: &str) -> bool {
    let listed = modifiers(node).into_iter().flat_map(Node::children);
    // The `class` of a member is outside the list.
    let mut all = listed.chain(node.tokens().take(2).filter(|it| it.kind() == "class"));
    all.any(|modifier| modifier.text() == keyword)
}

fn modifiers(node: Node<'_>) -> Option<Node<'_>> {
    node.first_child().filter(|one| one.kind() == "modifiers")
}

pub(super) fn is_private(node: Node<'_>) -> bool {
    has_modifier(node, "private") || has_modifier(node, "fileprivate")
}

pub(super) fn has_attribute(node: Node<'_>, name: &str) -> bool {
    attributes(node).any(|attribute| attribute_name(attribute) == Some(name))
}

/// A local declaration has them outside its modifiers.
fn attributes(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let leading = node.tokens();
    let leading = leading.take_while(|one| one.kind() == "attribute" || one.is_comment());
    let listed = modifiers(node).into_iter();
    let listed = listed.flat_map(|list| list.children_of("attribute"));
    leading.filter(|one| !one.is_comment()).chain(listed)
}

fn attribute_name(attribute: Node<'_>) -> Option<&str> {
    let parts = attribute.first_child()?.children_of("type_identifier");
    parts.last().map(Node::text)
}

fn docs(node: Node<'_>) -> Option<String> {
    let mut lines = Vec::new();
    for comment in node.comments_before() {
        if let Some(line) = comment.text().strip_prefix("///") {
            lines.push(line);
        } else if !lines.is_empty() {
            break;
        } else if comment.text().starts_with("/**") {
            return block_doc(comment.text());
        }
    }
    clean_doc(lines.into_iter().rev())
}
