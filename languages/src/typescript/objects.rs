//! Members: of classes, of interfaces and type literals, and of object literals.

use rkg_graph::{DeclId, DeclKind, Exposure, Expr, ExprId, Name, Space, SymbolKind, Visibility};

use super::definitions::Definition;
use super::expressions::{is_function, key_name, takes_context, uncast};
use super::{Context, Walker, protocol};
use crate::builder::{NewSymbol, Origin, Walk};
use crate::syntax::Node;

impl<'t> Walker<'t> {
    /// The body of a class, an interface or a type literal. The current scope is its own.
    pub(super) fn members(&mut self, owner: DeclId, body: Node<'t>) {
        // So that `this.name = ...` further up does not declare the member again.
        for name in body.children().filter_map(|member| member.field("name")) {
            self.assigned.reserve(owner, key_name(name));
        }
        let mut decorators = Vec::new();
        for node in body.children() {
            let mut this = self.frame.this;
            if node.child("static").is_some() {
                this = self.b.type_of(this);
            }
            let context = Context {
                this,
                ..Context::NONE
            };
            match node.kind() {
                "decorator" => decorators.push(node),
                "method_definition" | "method_signature" | "abstract_method_signature" => {
                    self.method(owner, node, &std::mem::take(&mut decorators), context);
                }
                "public_field_definition" | "property_signature" => {
                    self.with_receiver(this, |walker| walker.field(owner, node, context));
                }
                "call_signature" | "construct_signature" => {
                    let signature = self.function_type(node);
                    self.bind_member(owner, protocol::CALL.into(), signature);
                }
                "index_signature" => self.index_signature(owner, node),
                _ => self.with_receiver(this, |walker| walker.descend(node)),
            }
        }
    }

    pub(super) fn bind_member(&mut self, owner: DeclId, name: Name, value: ExprId) {
        let scope = self.members_of(owner);
        self.b
            .bind(scope, name, Space::VALUE, value, Exposure::OUTWARD);
        self.assigned.reserve(owner, name);
    }

    pub(super) fn add_member(&mut self, owner: DeclId, member: DeclId) {
        self.b.facts[member].owner = Some(owner);
        let value = self.b.named(member);
        let name = self.b.facts[member].name;
        self.bind_member(owner, name, value);
        let scope = self.members_of(owner);
        self.values.insert((scope, name), member);
    }

    fn method(&mut self, owner: DeclId, node: Node<'t>, decorators: &[Node<'t>], context: Context) {
        let Some(at) = node.field("name") else {
            return self.descend(node);
        };
        let name = key_name(at);
        let is_setter = node.child("set").is_some();
        let is_accessor = is_setter || node.child("get").is_some();
        let (kind, decl_kind) = match name.as_str() {
            _ if is_accessor => (SymbolKind::Property, DeclKind::Data),
            "constructor" => (SymbolKind::Constructor, DeclKind::Function),
            _ => (SymbolKind::Method, DeclKind::Function),
        };
        let decl = self.b.decl(name, decl_kind);
        self.b.facts[decl].owner = Some(owner);
        self.b.facts[decl].is_static = node.child("static").is_some();
        self.b.facts[decl].is_abstract = node.kind() == "abstract_method_signature"
            || self.b.facts[owner].kind == DeclKind::Interface;

        let new = NewSymbol {
            start: decorators.first().copied(),
            ..NewSymbol::new(kind, at, node)
        };
        let (symbol, is_hidden) = match is_accessor {
            true => (self.new_symbol(decl, new), false),
            false => self.overload(decl, new),
        };
        if is_setter {
            self.b.distinguish(symbol, "setter");
        } else if self.b.facts[decl].is_static {
            self.b.distinguish(symbol, "static");
        }
        if let Some(qualifier) = context.qualifier {
            self.b.qualify(symbol, qualifier);
        }

        self.inside(symbol, |this| {
            this.decorators(decorators.iter().copied());
            this.function(node, decl, context);
            if kind == SymbolKind::Method {
                this.allow_member_calls(decl);
            }
        });

        if is_accessor && let Some(signature) = self.b.facts[decl].signature.take() {
            let given = signature.parameters.first();
            self.b.facts[decl].value = given.map_or(signature.result, |one| one.value);
        }
        if is_setter {
            self.assigned.setters.push((owner, decl));
        } else if !is_hidden {
            self.add_member(owner, decl);
        }
        if matches!(&*name, "[Symbol.iterator]" | "[Symbol.asyncIterator]") {
            let method = self.b.named(decl);
            let iterator = self.b.expr(Expr::Result(method));
            let item = self.part_of(iterator, protocol::ITEM);
            self.bind_member(owner, protocol::ITEM.into(), item);
        }
    }

    fn field(&mut self, owner: DeclId, node: Node<'t>, context: Context) {
        let Some(at) = node.field("name") else {
            return self.descend(node);
        };
        let decl = self.b.data(key_name(at), ExprId::UNKNOWN);
        self.b.facts[decl].is_static = node.child("static").is_some();
        self.add_member(owner, decl);
        let annotation = node.field("type");
        // The fields of a type that is written in passing are not worth a symbol each.
        if self.b.facts[owner].kind == DeclKind::Object
            && self.b.facts[self.b.symbol].kind != SymbolKind::TypeAlias
        {
            self.b.facts[decl].value = self.optional(annotation);
            return;
        }
        let definition = Definition {
            annotation,
            context,
            ..Definition::new(
                NewSymbol::new(SymbolKind::Field, at, node),
                node.field("value"),
            )
        };
        let symbol = self.define(decl, definition);
        self.inside(symbol, |this| this.decorators(node.fields("decorator")));
    }

    /// `constructor(private name: Type)` declares a field too.
    pub(super) fn parameter_property(&mut self, node: Node<'t>, name: Node<'t>, value: ExprId) {
        let modifiers = ["accessibility_modifier", "override_modifier", "readonly"];
        if modifiers.iter().any(|one| node.child(one).is_some())
            && let Expr::This(class) = self.b.facts[self.frame.this]
        {
            let field = self.b.data(name.name(), value);
            self.add_member(class, field);
            let place = self.b.named(field);
            self.b
                .set_origin(name.name(), Origin::ParameterOf(self.b.symbol));
            self.b.store(name, value, place);
            let parent = self.b.facts[class].symbol.unwrap_or(self.b.symbol);
            let new = NewSymbol::new(SymbolKind::Field, name, node);
            self.inside(parent, |this| this.new_symbol(field, new));
        }
    }

    fn index_signature(&mut self, owner: DeclId, node: Node<'t>) {
        let mut key = node.field("index_type");
        if let Some(clause) = node.child("mapped_type_clause") {
            key = clause.field("type");
            if let Some(name) = clause.field("name") {
                self.b.type_parameter(name.name());
            }
        }
        if let Some(key) = key {
            self.ty(key);
        }
        let value = node.field("type").map_or(ExprId::UNKNOWN, |ty| self.ty(ty));
        self.bind_member(owner, protocol::INDEX.into(), value);
        if key.is_none_or(|key| key.text() != "number") {
            self.bind_member(owner, protocol::ANY_KEY.into(), value);
        }
    }

    pub(super) fn object(&mut self, node: Node<'t>, context: Context) -> ExprId {
        let decl = self.b.decl(Name::default(), DeclKind::Object);
        let first_symbol = self.b.facts.symbols.len();
        self.properties(decl, node, context);
        // A written type is one that the object implements. What a callee expects is left out:
        // choosing among its overloads asks for the object's supertypes.
        if self.is_written_type(context.expected) && self.b.facts.symbols.len() > first_symbol {
            self.b.add_bases(decl, [context.expected]);
        }
        // An argument's methods are called through the callee's types, not from afar by name.
        if matches!(self.b.facts[context.expected], Expr::Expected { .. }) && !self.is_javascript {
            for symbol in &mut self.b.facts.symbols[first_symbol..] {
                symbol.visibility = Visibility::File;
            }
        }
        self.b.named(decl)
    }

    fn is_written_type(&self, ty: ExprId) -> bool {
        match self.b.facts[ty] {
            Expr::Instance(named) => !matches!(self.b.facts[named], Expr::TypeOf(_)),
            _ => false,
        }
    }

    /// Makes the entries of an object literal members of `owner`.
    pub(super) fn properties(&mut self, owner: DeclId, node: Node<'t>, context: Context) {
        let mut spreads = Vec::new();
        for entry in node.children() {
            let key = entry.field("key").or(entry.field("name"));
            if let Some(key) = key.filter(|key| key.kind() == "computed_property_name") {
                self.descend(key);
            }
            match (entry.kind(), key, entry.field("value")) {
                ("method_definition", Some(key), _) => {
                    let context = self.property_context(owner, key, context);
                    self.method(owner, entry, &[], context);
                }
                ("pair", Some(key), Some(value)) => self.pair(owner, key, value, context),
                ("shorthand_property_identifier", ..) => {
                    let value = self.expression(entry);
                    let value = self.as_property(value);
                    self.bind_member(owner, entry.name(), value);
                }
                ("spread_element", ..) => spreads.push(self.optional(entry.first_child())),
                _ => self.descend(entry),
            }
        }
        self.b.add_bases(owner, spreads.into_iter().rev());
    }

    fn property_context(&mut self, owner: DeclId, key: Node<'t>, object: Context) -> Context {
        // An object that is given a type is that type to its own methods too.
        let this = match self.is_written_type(object.expected) {
            true => object.expected,
            false => self.b.expr(Expr::This(owner)),
        };
        Context {
            expected: self.part_of(object.expected, &key_name(key)),
            this,
            defines: None,
            qualifier: object.qualifier,
        }
    }

    fn pair(&mut self, owner: DeclId, key: Node<'t>, value: Node<'t>, object: Context) {
        let name = key_name(key);
        if let Some(entry) = key.parent().filter(|_| is_function(uncast(value))) {
            let decl = self.b.data(name, ExprId::UNKNOWN);
            self.add_member(owner, decl);
            let definition = Definition {
                context: self.property_context(owner, key, object),
                ..Definition::new(NewSymbol::new(SymbolKind::Field, key, entry), Some(value))
            };
            self.define(decl, definition);
            return;
        }
        let mut context = Context::NONE;
        if takes_context(value) {
            context = self.property_context(owner, key, object);
            context.qualifier = Some(match object.qualifier {
                Some(outer) => Name::from(&format!("{outer}.{name}")),
                None => name,
            });
        }
        let value = self.value(value, context);
        let value = self.as_property(value);
        self.bind_member(owner, name, value);
    }

    /// A property stands for the declaration or the import that it is given, so that calls reach
    /// that. Of anything else it only has the type.
    pub(super) fn as_property(&mut self, value: ExprId) -> ExprId {
        match self.b.facts[value] {
            Expr::Member {
                space: Space::ANY, ..
            } => value,
            Expr::Member { of, .. } if !matches!(self.b.facts[of], Expr::Name { .. }) => {
                self.b.like(value)
            }
            _ => value,
        }
    }
}
