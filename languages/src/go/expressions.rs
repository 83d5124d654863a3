//! Expressions. Indexing, ranging and receiving read fields of the prelude's containers.

use rkg_graph::{DeclKind, Expr, ExprId, Name, SiteKind, Space};

use super::{NAMES, UNCALLED, Walker};
use crate::syntax::Node;

/// What indexing or receiving gives, and the second variable of a `range`.
pub(super) const ELEMENT: &str = "_element";
/// The first variable of a `range`.
pub(super) const KEY: &str = "_key";

impl Walker {
    pub(super) fn optional(&mut self, node: Option<Node<'_>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.expression(node))
    }

    /// The value of an expression. That of a type is the type itself.
    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" | "type_identifier" | "package_identifier" => {
                self.b.read_name(node, NAMES)
            }
            "selector_expression" | "qualified_type" => {
                let member = self.named(node, UNCALLED);
                self.b.read(member, last_name(node))
            }
            "call_expression" | "type_conversion_expression" => self.call(node),
            "index_expression" | "generic_type" | "type_instantiation_expression" => {
                self.index(node, Use::Read).0
            }
            "composite_literal" => {
                let ty = self.optional_ty(node.field("type"));
                if let Some(body) = node.field("body") {
                    self.elements(body, ty);
                }
                ty
            }
            "func_literal" => {
                let decl = self.b.decl(Name::default(), DeclKind::Function);
                self.function(node, decl);
                self.b.named(decl)
            }
            "type_assertion_expression" => {
                self.optional(node.field("operand"));
                self.optional_ty(node.field("type"))
            }
            "slice_expression" => {
                let sliced = self.optional(node.field("operand"));
                for bound in node.children().skip(1) {
                    self.expression(bound);
                }
                sliced
            }
            "unary_expression" => {
                let operand = self.optional(node.field("operand"));
                if let (Some(_), Some(name)) = (node.child("&"), node.child("identifier")) {
                    self.reassign(name);
                }
                match node.child("<-") {
                    Some(_) => self.part(operand, ELEMENT),
                    None => operand,
                }
            }
            "binary_expression" => self.binary(node),
            "parenthesized_expression"
            | "parenthesized_type"
            | "pointer_type"
            | "variadic_argument"
            | "literal_element" => self.optional(node.first_child()),
            "interpreted_string_literal" | "raw_string_literal" => {
                self.b.builtin_instance("string", &[])
            }
            // An untyped constant takes the type of what it is combined with.
            "nil" | "iota" | "true" | "false" | "int_literal" | "float_literal"
            | "imaginary_literal" | "rune_literal" => self.b.expr(Expr::Null),
            "slice_type"
            | "array_type"
            | "implicit_length_array_type"
            | "map_type"
            | "channel_type"
            | "function_type"
            | "struct_type"
            | "interface_type"
            | "negated_type" => {
                let instance = self.ty(node);
                self.b.type_of(instance)
            }
            _ => {
                self.statements(node);
                ExprId::UNKNOWN
            }
        }
    }

    /// What a name or a selector names, without a site for its last name.
    pub(super) fn named(&mut self, node: Node<'_>, space: Space) -> ExprId {
        match (node.kind(), node.first_child()) {
            ("identifier" | "type_identifier", _) => self.b.name(node.name(), NAMES),
            ("selector_expression" | "qualified_type", Some(operand)) => {
                let of = self.qualifier(operand);
                self.b.member(of, last_name(node).name(), space)
            }
            _ => self.expression(node),
        }
    }

    /// A key or an element of a container.
    pub(super) fn part(&mut self, container: ExprId, part: &str) -> ExprId {
        let field = self.b.member(container, part, Space::DATA);
        self.b.like(field)
    }

    /// `a[b]`, and whether it may give type arguments. The grammar cannot tell that from indexing,
    /// so the resolver decides wherever the names in it allow both.
    pub(super) fn index(&mut self, node: Node<'_>, usage: Use) -> (ExprId, bool) {
        let Some(operand) = node.first_child() else {
            return (ExprId::UNKNOWN, false);
        };
        let keys: Vec<_> = match node.field("type_arguments") {
            Some(list) => list.children().filter_map(Node::first_child).collect(),
            None => node.children().skip(1).collect(),
        };
        let may_apply = self.may_be_type(operand) && keys.iter().all(|key| self.may_be_type(*key));
        if !may_apply {
            let container = self.expression(operand);
            for key in keys {
                self.expression(key);
            }
            return (self.part(container, ELEMENT), false);
        }

        let named = self.named(operand, NAMES);
        let arguments: Vec<_> = keys.into_iter().map(|key| self.ty(key)).collect();
        let applied = self.b.apply(named, &arguments);
        let read = match usage {
            Use::Read => named,
            // A generic function is called and not read. A table of functions is read.
            Use::Call => {
                let nameless = self.b.like(applied);
                self.b.first_of(&[nameless, named])
            }
        };
        self.b.read(read, last_name(operand));
        let element = self.part(named, ELEMENT);
        (self.b.first_of(&[applied, element]), true)
    }

    /// Whether this may spell a type or a generic function, for all that the file shows.
    pub(super) fn may_be_type(&mut self, node: Node<'_>) -> bool {
        let inner = node.first_child();
        match node.kind() {
            "identifier" | "type_identifier" if self.b.is_local(node.name()) => {
                let value = self.b.name(node.name(), NAMES);
                matches!(self.b.facts[value], Expr::Decl(_))
            }
            "identifier" | "type_identifier" => true,
            "selector_expression" | "qualified_type" => {
                inner.is_some_and(|qualifier| self.may_be_package(qualifier))
            }
            "unary_expression" if node.child("*").is_none() => false,
            "unary_expression" | "pointer_type" | "index_expression" | "generic_type" => inner
                .is_some_and(|inner| inner.kind() != "index_expression" && self.may_be_type(inner)),
            kind => kind.ends_with("_type") || kind == "type_instantiation_expression",
        }
    }

    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let left = self.optional(node.field("left"));
        let right = self.optional(node.field("right"));
        match node.field("operator").map_or("", Node::text) {
            "==" | "!=" | "<" | "<=" | ">" | ">=" => self.b.expr(Expr::Null),
            "<<" | ">>" => left,
            _ => self.b.union([left, right]),
        }
    }

    /// The braces of a composite literal of the type `ty`.
    fn elements(&mut self, body: Node<'_>, ty: ExprId) {
        for element in body.children() {
            let key = element.field("key").and_then(Node::first_child);
            let field = key.and_then(|key| self.key(key, ty));
            let value = element.field("value").unwrap_or(element);
            match value.child("literal_value") {
                Some(inner) => {
                    let element = self.part(ty, ELEMENT);
                    self.elements(inner, element);
                }
                None => {
                    let given = self.expression(value);
                    if let (Some(field), Some(written)) = (field, value.first_child()) {
                        self.b.store(written, given, field);
                    }
                }
            }
        }
    }

    /// Returns the field that the key may name.
    fn key(&mut self, key: Node<'_>, ty: ExprId) -> Option<ExprId> {
        match key.kind() {
            // A struct's key names a field, and a container's is a value.
            "identifier" => {
                let field = self.b.member(ty, key.name(), Space::DATA);
                self.b.site(SiteKind::Write, field, key);
                if !self.b.is_local(key.name()) {
                    let value = self.b.name(key.name(), NAMES);
                    let read = self.unless_struct(ty, value);
                    self.b.read(read, key);
                }
                return Some(field);
            }
            "literal_value" => {
                let key_type = self.part(ty, KEY);
                self.elements(key, key_type);
            }
            _ => {
                self.expression(key);
            }
        }
        None
    }

    /// `value` if `ty` is a map or a slice, and otherwise something that names nothing.
    fn unless_struct(&mut self, ty: ExprId, value: ExprId) -> ExprId {
        let containers = ["_map", "_slice"].map(|name| self.b.builtin_instance(name, &[]));
        let from = self.b.union(containers);
        let structure = self.b.expr(Expr::Exclude { value: ty, from });
        self.b.first_of(&[structure, value])
    }
}

#[derive(Clone, Copy)]
pub(super) enum Use {
    Read,
    Call,
}

/// The name after the dot, or the node itself.
pub(super) fn last_name(node: Node<'_>) -> Node<'_> {
    match node.kind() {
        "selector_expression" => node.field("field").unwrap_or(node),
        "qualified_type" => node.field("name").unwrap_or(node),
        _ => node,
    }
}
