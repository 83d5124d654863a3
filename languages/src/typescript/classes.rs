//! Classes, interfaces, enums and namespaces. Those of one name in one scope merge.

use rkg_graph::{
    DeclId, DeclKind, Exposure, Expr, ExprId, Name, ScopeId, SiteKind, Space, SymbolKind,
};

use super::definitions::Standing;
use super::expressions::key_name;
use super::{Frame, TYPE_AND_VALUE, Walker, protocol};
use crate::builder::NewSymbol;
use crate::syntax::Node;

impl<'t> Walker<'t> {
    pub(super) fn class_declaration(&mut self, node: Node<'t>, standing: Standing<'t>) {
        let at = node.field("name").unwrap_or(node);
        let name = node.field("name").map_or("default".into(), Node::name);
        self.named_class(
            name,
            standing.symbol(SymbolKind::Class, at, node),
            node,
            standing,
        );
    }

    /// The class `node`, under a name that may be that of the variable which holds it.
    pub(super) fn named_class(
        &mut self,
        name: Name,
        new: NewSymbol<'t>,
        node: Node<'t>,
        standing: Standing<'t>,
    ) -> DeclId {
        let decl = self.merged_type(name, new);
        self.b.facts[decl].kind = DeclKind::Type;
        self.bind(decl, TYPE_AND_VALUE, standing);
        let outside = standing.statement.fields("decorator");
        let outside = outside.filter(|_| standing.statement != node);
        self.class(node, decl, outside.collect());
        decl
    }

    pub(super) fn class_expression(&mut self, node: Node<'t>) -> ExprId {
        let name = node.field("name");
        let decl = self
            .b
            .decl(name.map_or(Name::default(), Node::name), DeclKind::Type);
        if let Some(name) = name {
            self.b
                .symbol(decl, NewSymbol::new(SymbolKind::Class, name, node));
        }
        self.class(node, decl, Vec::new());
        self.b.named(decl)
    }

    fn class(&mut self, node: Node<'t>, decl: DeclId, mut decorators: Vec<Node<'t>>) {
        decorators.extend(node.fields("decorator"));
        self.inside_type(node, decl, |this| {
            this.decorators(decorators);
            // A class expression can name itself.
            if let Some(name) = node.field("name").filter(|_| node.kind() == "class") {
                let itself = this.b.named(decl);
                this.b.bind(
                    this.b.scope,
                    name.name(),
                    TYPE_AND_VALUE,
                    itself,
                    Exposure::LOCAL,
                );
            }
            for clause in node.children_under("class_heritage") {
                match clause.field("value") {
                    Some(parent) => this.parent_class(decl, parent, clause.field("type_arguments")),
                    None => this.supertypes(decl, clause),
                }
            }
        });
    }

    fn parent_class(&mut self, of: DeclId, parent: Node<'t>, arguments: Option<Node<'t>>) {
        let (named, name) = self.callee(parent);
        if let Some(at) = name {
            self.b
                .named_site(SiteKind::Base { of }, named, at, parent.name());
        }
        let applied = self.applied(named, arguments);
        let instance = self.b.instance(applied);
        // Before the supertypes of an interface that the class merges with.
        let others = self.b.facts[of].bases.iter().copied();
        self.b.facts[of].bases = [instance].into_iter().chain(others).collect();
    }

    fn supertypes(&mut self, of: DeclId, clause: Node<'t>) {
        let bases = clause
            .children()
            .map(|node| self.named_type(node, SiteKind::Base { of }));
        let bases: Vec<_> = bases.collect();
        self.b.add_bases(of, bases);
    }

    pub(super) fn interface(&mut self, node: Node<'t>, standing: Standing<'t>) {
        let Some(name) = node.field("name") else {
            return self.descend(node);
        };
        let is_new = !self.types.contains_key(&(self.b.scope, name.name()));
        let decl = self.merged_type(
            name.name(),
            standing.symbol(SymbolKind::Interface, name, node),
        );
        if is_new {
            self.bind(decl, Space::TYPE, standing);
        }
        let is_global = self
            .namespaces
            .get(&(ScopeId::FILE, protocol::GLOBALS.into()));
        if is_new && is_global.is_some_and(|all| self.b.facts[*all].members == Some(self.b.scope)) {
            // It may be adding to one of the platform's.
            let platform = self.b.builtin_instance("Object", &[]);
            self.b.add_bases(decl, [platform]);
        }
        self.inside_type(node, decl, |this| {
            if let Some(clause) = node.child("extends_type_clause") {
                this.supertypes(decl, clause);
            }
        });
    }

    /// The declaration of a class or an interface, which it shares with any earlier one.
    fn merged_type(&mut self, name: Name, new: NewSymbol<'t>) -> DeclId {
        let key = (self.b.scope, name);
        let is_class = new.kind == SymbolKind::Class;
        if let Some(&decl) = self.types.get(&key)
            && let Some(symbol) = self.b.facts[decl].symbol
            && !(is_class && self.b.facts[decl].kind == DeclKind::Type)
        {
            self.b.extend_symbol(symbol, decl, new, is_class);
            self.describe(symbol, new);
            if is_class {
                self.b.facts[symbol].kind = SymbolKind::Class;
            }
            return decl;
        }
        let decl = self.b.decl(name, DeclKind::Interface);
        let symbol = self.new_symbol(decl, new);
        if !is_class {
            self.b.distinguish(symbol, "type");
        }
        self.types.insert(key, decl);
        decl
    }

    /// Walks the `header` of a class or an interface, and then its members.
    fn inside_type(&mut self, node: Node<'t>, decl: DeclId, header: impl FnOnce(&mut Self)) {
        let (scope, symbol) = (self.b.scope, self.b.symbol);
        self.b.symbol = self.b.facts[decl].symbol.unwrap_or(symbol);
        let is_first = self.b.facts[decl].members.is_none();
        self.b.scope = self.members_of(decl);
        if is_first {
            self.type_parameters(decl, node);
        }
        header(self);
        if let Some(body) = node.field("body") {
            let this = self.b.expr(Expr::This(decl));
            self.with_receiver(this, |walker| walker.members(decl, body));
        }
        (self.b.scope, self.b.symbol) = (scope, symbol);
    }

    /// Walks code that is in no function but has a `this` of its own.
    pub(super) fn with_receiver<T>(
        &mut self,
        this: ExprId,
        walk: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let block = self.b.open_block();
        let outer = std::mem::replace(&mut self.frame, Frame::new(Some(block), this));
        self.b.declare("this".into(), this);
        let walked = walk(self);
        self.frame = outer;
        self.b.close_block(block);
        walked
    }

    pub(super) fn members_of(&mut self, decl: DeclId) -> ScopeId {
        let existing = self.b.facts[decl].members;
        existing.unwrap_or_else(|| self.b.member_scope(decl))
    }

    pub(super) fn enumeration(&mut self, node: Node<'t>, standing: Standing<'t>) {
        let (Some(name), Some(body)) = (node.field("name"), node.field("body")) else {
            return self.descend(node);
        };
        let decl = self.b.decl(name.name(), DeclKind::Type);
        let symbol = self.new_symbol(decl, standing.symbol(SymbolKind::Enum, name, node));
        self.bind(decl, TYPE_AND_VALUE, standing);
        // Its values are strings or numbers, whose members are the platform's either way.
        let primitive = self.b.builtin_instance("String", &[]);
        self.b.add_bases(decl, [primitive]);
        let instance = self.b.instance_of(decl);

        let outer = (self.b.scope, self.b.symbol);
        self.b.scope = self.b.member_scope(decl);
        for case in body.children() {
            let at = case.field("name").unwrap_or(case);
            let variant = self.b.data(key_name(at), instance);
            self.b.facts[variant].is_static = true;
            self.b
                .bind_decl(self.b.scope, variant, TYPE_AND_VALUE, Exposure::PUBLIC);
            self.b.symbol = symbol;
            self.b.symbol = self.new_symbol(variant, NewSymbol::new(SymbolKind::Variant, at, case));
            self.optional(case.field("value"));
        }
        (self.b.scope, self.b.symbol) = outer;
    }

    /// `namespace A.B {}`, or `declare module "name" {}`, which no name in the file reaches.
    pub(super) fn namespace(&mut self, node: Node<'t>, mut standing: Standing<'t>) {
        let Some(path) = node.field("name") else {
            return self.descend(node);
        };
        let is_name = |one: &Node<'t>| matches!(one.kind(), "identifier" | "property_identifier");
        let mut names: Vec<_> = path.descendants().filter(is_name).collect();
        if names.is_empty() {
            names.push(path);
        }
        let outer = (self.b.scope, self.b.symbol);
        for name in names {
            let new = standing.symbol(SymbolKind::Module, name, node);
            let (decl, is_new) = self.merged_namespace(name.name());
            self.b.symbol = match self.b.facts[decl].symbol {
                Some(symbol) => self.b.extend_symbol(symbol, decl, new, false),
                None => self.new_symbol(decl, new),
            };
            if is_new {
                self.b.distinguish(self.b.symbol, "namespace");
                self.b
                    .bind_decl(self.b.scope, decl, TYPE_AND_VALUE, standing.exposure);
            }
            self.b.scope = self.members_of(decl);
            standing.exposure = Exposure::PUBLIC;
        }
        node.fields("body")
            .for_each(|body| self.namespace_body(body));
        (self.b.scope, self.b.symbol) = outer;
    }

    /// `declare global {}`.
    pub(super) fn global_block(&mut self, body: Node<'t>) {
        let outer = std::mem::replace(&mut self.b.scope, ScopeId::FILE);
        let (decl, is_new) = self.merged_namespace(protocol::GLOBALS.into());
        if is_new {
            self.b
                .bind_decl(ScopeId::FILE, decl, Space::TYPE, Exposure::LOCAL);
        }
        self.b.scope = self.members_of(decl);
        self.namespace_body(body);
        self.b.scope = outer;
    }

    fn merged_namespace(&mut self, name: Name) -> (DeclId, bool) {
        let key = (self.b.scope, name);
        if let Some(decl) = self.namespaces.get(&key) {
            return (*decl, false);
        }
        let decl = self.b.decl(name, DeclKind::Module);
        self.namespaces.insert(key, decl);
        (decl, true)
    }

    fn namespace_body(&mut self, body: Node<'t>) {
        let outer = std::mem::replace(&mut self.namespace, self.b.scope);
        self.statements(body);
        self.namespace = outer;
    }
}
