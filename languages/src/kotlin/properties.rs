//! Properties: of classes, of files, and those that a primary constructor declares.

use rkg_graph::{DeclId, DeclKind, Expr, ExprId, SiteKind, Space, SymbolKind};

use super::declarations::has_modifier;
use super::{Class, Home, Walker, after, name_of};
use crate::builder::declared::Variable;
use crate::builder::{NewSymbol, Walk};
use crate::syntax::Node;

/// What a property's accessors call its storage.
const BACKING_FIELD: &str = "field";

impl Walker {
    pub(super) fn property(&mut self, node: Node<'_>, accessors: &[Node<'_>], home: Home) {
        let variable = node.child("variable_declaration").unwrap_or(node);
        let Some(name) = variable.child("simple_identifier") else {
            return;
        };
        let decl = self.b.decl(name_of(name), DeclKind::Data);
        let space = match node.field("receiver") {
            Some(_) => Space::EXTENSION,
            None => Space::DATA,
        };
        self.house(decl, node, home, space);
        let has_code = node.child("property_delegate").is_some()
            || accessors
                .iter()
                .any(|it| it.child("function_body").is_some());
        let delegate = node.child("property_delegate").and_then(Node::first_child);
        let inline = node.child("getter").or(node.child("setter"));
        let new = NewSymbol {
            body: after(node, "=")
                .or(delegate.and_then(Node::parent))
                .or(inline),
            ..NewSymbol::new(self.property_kind(node, home, has_code), name, node)
        };

        self.in_symbol(decl, new, home, |this| {
            if let Some(last) = accessors.last() {
                let symbol = this.b.symbol;
                this.b.facts[symbol].locations[0].span.end_line = last.span().end_line;
            }
            let type_parameters = this.type_parameters(node);
            let declared = this.type_in(variable);
            let receiver = this.extend(decl, node);
            let expected = declared.unwrap_or(ExprId::UNKNOWN);
            let initial = this.initializer(|this| this.initial_value(node, decl, expected));
            if let (Some(receiver), Some(extension)) = (receiver, this.b.facts[decl].owner) {
                this.b.facts[extension].type_parameters = type_parameters;
                this.enter_receiver(receiver, name_of(name));
            }
            let mut ty = declared.or(initial);
            for accessor in accessors {
                let result = this.in_body(|this| this.accessor(*accessor, ty));
                ty = ty.or(result);
            }
            this.b.facts[decl].value = ty.unwrap_or(ExprId::UNKNOWN);
            this.property_for_java(decl, node, accessors, home);
            this.let_override(decl, home);
            this.join_platforms(decl, name, node, home);
        });
    }

    pub(super) fn parameter_property(&mut self, parameter: &Variable<'_>, class: Class) {
        let (node, home) = (parameter.node, Home::Class(class));
        let decl = self.b.data(parameter.outside.name, parameter.inside);
        self.house(decl, node, home, Space::DATA);
        self.in_block(|this| {
            let place = this.b.named(decl);
            this.b.declare_parameters(&[*parameter]);
            this.b.store(parameter.name, parameter.inside, place);
        });
        let new = NewSymbol {
            body: after(node, "="),
            ..NewSymbol::new(self.property_kind(node, home, false), parameter.name, node)
        };
        self.in_symbol(decl, new, home, |this| {
            this.property_for_java(decl, node, &[], home);
            this.join_platforms(decl, parameter.name, node, home);
        });
    }

    /// A property that runs code, or that may be overridden by one that does, is no mere field.
    fn property_kind(&self, node: Node<'_>, home: Home, has_code: bool) -> SymbolKind {
        let is_virtual = ["abstract", "open", "override"]
            .iter()
            .any(|keyword| has_modifier(node, keyword));
        match home {
            _ if has_code || is_virtual => SymbolKind::Property,
            _ if has_modifier(node, "const") => SymbolKind::Constant,
            Home::Class(class) if self.b.facts[class.decl].kind == DeclKind::Interface => {
                SymbolKind::Property
            }
            Home::Class(_) => SymbolKind::Field,
            _ if is_mutable(node) => SymbolKind::Variable,
            _ => SymbolKind::Constant,
        }
    }

    fn initial_value(&mut self, node: Node<'_>, decl: DeclId, expected: ExprId) -> Option<ExprId> {
        let Some(written) = after(node, "=") else {
            return self.delegated(node);
        };
        let value = self.expecting(Some(written), expected);
        let place = self.b.named(decl);
        self.b.store(written, value, place);
        Some(self.b.like(value))
    }

    /// The type that a property or a variable gets from the delegate after its `by`.
    pub(super) fn delegated(&mut self, node: Node<'_>) -> Option<ExprId> {
        let clause = node.child("property_delegate")?;
        let delegate = self.optional(clause.first_child());
        let null = self.b.expr(Expr::Null);
        let at = clause.child("by").unwrap_or(clause);
        let value = self.operator(delegate, "getValue", &[null, null], at);
        if is_mutable(node) {
            self.operator(delegate, "setValue", &[null, null, value], at);
        }
        Some(value)
    }

    /// Walks a getter or a setter. A getter gives the type of its result.
    fn accessor(&mut self, node: Node<'_>, ty: Option<ExprId>) -> Option<ExprId> {
        self.annotations(node, SiteKind::Decorator);
        let known = ty.unwrap_or(ExprId::UNKNOWN);
        self.b.declare(BACKING_FIELD.into(), known);
        let body = node.child("function_body");
        if node.kind() == "getter" {
            let declared = self.type_after(node, ":").or(ty);
            return body.map(|body| self.function_body(Some(body), declared));
        }
        let parameter = node.child("parameter_with_optional_type")?;
        self.b
            .declare(name_of(parameter.child("simple_identifier")?), known);
        self.function_body(body, None);
        None
    }
}

pub(super) fn is_mutable(property: Node<'_>) -> bool {
    let keyword = property.child("binding_pattern_kind");
    keyword.is_some_and(|keyword| keyword.text() == "var")
}
