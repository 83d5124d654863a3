//! Fields, events, properties, indexers, enum members and primary constructors.

use rkg_graph::{
    DeclId, DeclKind, Exposure, Expr, ExprId, Name, Parameter, ScopeId, SiteKind, Space, SymbolKind,
};

use super::functions::{collection_in, written_types};
use super::{INDEXER, Walker, has_modifier, name_of};
use crate::builder::declared::Variable;
use crate::builder::{NewSymbol, Walk};
use crate::spelling::CONSTRUCTOR;
use crate::syntax::Node;

impl Walker<'_> {
    pub(super) fn fields(&mut self, node: Node<'_>) {
        let Some(variables) = node.child("variable_declaration") else {
            return;
        };
        let kind = match has_modifier(node, "const") {
            true => SymbolKind::Constant,
            false => SymbolKind::Field,
        };
        let mut ty = None;
        for declarator in variables.children() {
            let name = declarator.field("name");
            let Some(name) = name.filter(|_| declarator.kind() == "variable_declarator") else {
                continue;
            };
            let (decl, first) = self.data(name_of(name), node, variables.field("type"));
            let new = NewSymbol {
                body: initial_value(declarator),
                ..NewSymbol::new(kind, name, node)
            };
            self.declaration(decl, first, new, |this| {
                let ty = *ty.get_or_insert_with(|| this.field_type(variables, "type"));
                this.b.facts[decl].value = ty;
                let place = this.b.named(first);
                this.assigned(new.body, ty, place);
                this.skipped_branches_in(declarator);
            });
        }
    }

    pub(super) fn enum_member(&mut self, node: Node<'_>) {
        let (Some(name), Some(class)) = (node.field("name"), self.classes.last().copied()) else {
            return;
        };
        let (decl, first) = self.data(name_of(name), node, None);
        self.b.facts[decl].value = self.own_type(class.decl);
        let new = NewSymbol::new(SymbolKind::Variant, name, node);
        self.declaration(decl, first, new, |this| {
            this.optional(node.field("value"));
        });
    }

    /// A property, or an event with accessors.
    pub(super) fn property(&mut self, node: Node<'_>) {
        let Some(name) = node.field("name") else {
            return self.statements(node);
        };
        let (decl, first) = self.data(name_of(name), node, node.field("type"));
        self.declaration(decl, first, accessed(name, node), |this| {
            if let Some(interface) = this.explicit_interface(node) {
                this.b.distinguish(this.b.symbol, interface);
            }
            this.b.facts[decl].value = this.field_type(node, "type");
            this.accessors(first, this.b.facts[decl].value, node);
        });
    }

    pub(super) fn indexer(&mut self, node: Node<'_>) {
        let Some(keyword) = node.child("this") else {
            return self.statements(node);
        };
        let list = node.field("parameters");
        let decl = self.b.decl(INDEXER.into(), DeclKind::Function);
        let first = self.first_member(decl, node, &written_types(list));
        if self.is_reached_by_name(decl, first, node) {
            self.bind_function(decl, INDEXER.into());
        }
        self.declaration(decl, first, accessed(keyword, node), |this| {
            let parameters = this.parameters(list);
            let ty = this.field_type(node, "type");
            this.signature(decl, node, &parameters, ty);
            this.accessors(first, ty, node);
        });
    }

    fn accessors(&mut self, decl: DeclId, ty: ExprId, node: Node<'_>) {
        for accessor in node.children_in("accessors") {
            self.attributes(accessor, SiteKind::Read);
            self.in_block(|this| {
                if accessor.field("name").is_some_and(|it| it.text() != "get") {
                    this.b.declare("value".into(), ty);
                }
                // The word means the property's own storage, unless a member has that name.
                this.b.declare("field".into(), ty);
                this.body(accessor.field("body"), ty);
            });
        }
        match node.field("value") {
            Some(body) if body.kind() == "arrow_expression_clause" => {
                drop(self.body(Some(body), ty))
            }
            initial => {
                let place = self.b.named(decl);
                self.assigned(initial, ty, place);
            }
        }
    }

    /// Declares a member that reads as data. Returns it, and the first of its twins.
    fn data(&mut self, name: Name, node: Node<'_>, ty: Option<Node<'_>>) -> (DeclId, DeclId) {
        let decl = self.b.decl(name, DeclKind::Data);
        let first = self.first_member(decl, node, "");
        if self.is_reached_by_name(decl, first, node) {
            // A call passes over what cannot be a delegate, as `Count()` does the property `Count`.
            let space = match ty.is_some_and(may_be_delegate) {
                true => Space::VALUE,
                false => Space::DATA,
            };
            self.b
                .bind_decl(self.b.scope, decl, space, Exposure::PUBLIC);
        }
        (decl, first)
    }

    /// Makes `decl` a member of the current type, and gives the first with its name and
    /// `signature`. That is `decl` itself, unless it is a twin or completes a partial member.
    pub(super) fn first_member(&mut self, decl: DeclId, node: Node<'_>, signature: &str) -> DeclId {
        let owner = self.b.facts[self.b.scope].owner;
        let Some(class) = self
            .classes
            .last()
            .filter(|class| Some(class.decl) == owner)
        else {
            return decl;
        };
        let member = &mut self.b.facts[decl];
        member.owner = owner;
        // An operator is sought on its left operand.
        member.is_static = has_modifier(node, "static") && node.kind() != "operator_declaration";
        let interface = node.child("explicit_interface_specifier");
        let interface = interface.map_or("", Node::text);
        let key = format!(
            "{} {interface}{}({signature})",
            class.full_name, member.name
        );
        *self.declared.entry(key).or_insert(decl)
    }

    /// What implements an interface explicitly can be used only through that interface.
    pub(super) fn is_reached_by_name(&self, decl: DeclId, first: DeclId, node: Node<'_>) -> bool {
        decl == first && node.child("explicit_interface_specifier").is_none()
    }

    /// The interface that a member implements explicitly, as it is written.
    pub(super) fn explicit_interface<'t>(&mut self, member: Node<'t>) -> Option<&'t str> {
        let interface = member
            .child("explicit_interface_specifier")?
            .first_child()?;
        self.ty(interface);
        Some(interface.text())
    }

    /// The parameters after a type's name. A record's are its properties, and a class's are
    /// variables of `scope`.
    pub(super) fn primary_constructor(&mut self, node: Node<'_>, list: Node<'_>, scope: ScopeId) {
        let parameters = self.parameters(Some(list));
        let outside: Vec<_> = parameters.iter().map(|one| one.outside).collect();
        let constructor = self.unwritten_constructor(outside.clone());
        self.b.facts[constructor].value = collection_in(&parameters);
        if node.kind() == "record_declaration" {
            self.record_properties(node, &parameters);
            let deconstruct = self.b.decl("Deconstruct".into(), DeclKind::Function);
            self.b.set_signature(deconstruct, outside, ExprId::UNKNOWN);
            self.bind_function(deconstruct, "Deconstruct".into());
        }
        for parameter in &parameters {
            let (name, ty) = (parameter.outside.name, parameter.inside);
            self.b.bind(scope, name, Space::VALUE, ty, Exposure::LOCAL);
        }
        self.in_block(|this| {
            this.b.declare_parameters(&parameters);
            this.base_arguments(node);
        });
    }

    fn record_properties(&mut self, record: Node<'_>, parameters: &[Variable<'_>]) {
        let members = record.children_in("body");
        let written = members.filter_map(|member| member.field("name"));
        let written: rustc_hash::FxHashSet<_> = written.map(name_of).collect();
        for parameter in parameters {
            let (name, node) = (parameter.outside.name, parameter.node);
            if !written.contains(&name) {
                let (decl, first) = self.data(name, node, node.field("type"));
                self.b.facts[decl].value = parameter.inside;
                let new = NewSymbol::new(SymbolKind::Property, parameter.name, node);
                self.declaration(decl, first, new, |_| {});
            }
        }
    }

    /// The call in `class Boat(int size) : Hull(size)`.
    fn base_arguments(&mut self, node: Node<'_>) {
        let (Some(list), Some(class)) = (node.child("base_list"), self.classes.last()) else {
            return;
        };
        let holder = list.child("primary_constructor_base_type").unwrap_or(list);
        if let (Some(ty), Some(arguments)) = (holder.first_child(), holder.child("argument_list")) {
            let base = self.b.expr(Expr::Super(class.decl));
            let base = self.b.type_of(base);
            let name = ty.field("name").unwrap_or(ty);
            let name = name.child("identifier").unwrap_or(name);
            self.call(base, Some(arguments), name);
        }
    }

    /// A constructor that has no symbol but its type's.
    pub(super) fn unwritten_constructor(&mut self, parameters: Vec<Parameter>) -> DeclId {
        let symbol = self.b.symbol;
        let decl = self.b.decl(self.b.facts[symbol].name, DeclKind::Function);
        self.b.facts[decl].symbol = Some(symbol);
        self.b.set_signature(decl, parameters, ExprId::UNKNOWN);
        self.bind_function(decl, CONSTRUCTOR.into());
        decl
    }
}

/// What follows the `=` of a variable or a parameter.
pub(super) fn initial_value(declarator: Node<'_>) -> Option<Node<'_>> {
    declarator.child("=")?;
    declarator.children().last()
}

fn accessed<'t>(name: Node<'t>, node: Node<'t>) -> NewSymbol<'t> {
    NewSymbol {
        body: node.field("accessors").or(node.field("value")),
        ..NewSymbol::new(SymbolKind::Property, name, node)
    }
}

fn may_be_delegate(ty: Node<'_>) -> bool {
    match ty.kind() {
        "nullable_type" => ty.field("type").is_some_and(may_be_delegate),
        kind => !matches!(kind, "predefined_type" | "array_type" | "tuple_type"),
    }
}
