//! Expressions other than calls. Arithmetic becomes a call of the prelude's `$Operators`.

use rkg_graph::{Expr, ExprId, SiteKind, Space};

use super::Walker;
use super::imports::segments;
use super::jvm::{MAX_PACKAGE_NAMES, is_type_in_package};
use super::types::is_type;
use crate::spelling::is_capitalised;
use crate::syntax::Node;

/// What a name before a dot may be.
const RECEIVER: Space = Space::DATA.with(Space::TYPE);

impl Walker {
    pub(super) fn optional(&mut self, node: Option<Node<'_>>) -> ExprId {
        self.expecting(node, ExprId::UNKNOWN)
    }

    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        self.optional(Some(node))
    }

    /// An expression in a place that expects a type, from which lambdas take their own.
    pub(super) fn expecting(&mut self, node: Option<Node<'_>>, expected: ExprId) -> ExprId {
        let Some(node) = node else {
            return ExprId::UNKNOWN;
        };
        match node.kind() {
            "identifier" | "field_access" => self.named(node, Space::DATA, SiteKind::Read),
            "this" => self.this(None),
            "method_invocation" => self.invocation(node, expected),
            "object_creation_expression" => self.creation(node, expected),
            "lambda_expression" => self.lambda(node, expected),
            "method_reference" => self.method_reference(node, expected),
            "switch_expression" => self.switch(node, expected),
            "parenthesized_expression" => self.expecting(node.first_child(), expected),
            "ternary_expression" => {
                self.optional(node.field("condition"));
                let chosen = self.expecting(node.field("consequence"), expected);
                let other = self.expecting(node.field("alternative"), expected);
                self.b.union([chosen, other])
            }
            "cast_expression" => {
                let ty = self.cast_type(node);
                self.expecting(node.field("value"), ty);
                ty
            }
            "assignment_expression" => {
                let target = self.target(node.field("left"));
                self.assigned(node.field("right"), target, target);
                target
            }
            "update_expression" => self.target(node.first_child()),
            "binary_expression" | "unary_expression" => self.operation(node),
            "instanceof_expression" => self.type_test(node),
            "array_access" => {
                let array = self.optional(node.field("array"));
                self.optional(node.field("index"));
                self.element(array)
            }
            "array_creation_expression" => self.array(node),
            "array_initializer" => {
                let element = self.element(expected);
                for item in node.children() {
                    self.expecting(Some(item), element);
                }
                expected
            }
            "class_literal" => {
                let ty = self.types_in(Some(node));
                self.b.builtin_instance("Class", &ty)
            }
            "annotation" | "marker_annotation" => {
                self.annotation(node, SiteKind::Read);
                ExprId::UNKNOWN
            }
            _ if is_type(&node) => self.ty(node),
            _ => self.literal(node).unwrap_or_else(|| {
                self.statements(node);
                ExprId::UNKNOWN
            }),
        }
    }

    /// Walks the value that is assigned to `place`, which has the type `ty`.
    pub(super) fn assigned(&mut self, node: Option<Node<'_>>, ty: ExprId, place: ExprId) {
        let value = self.expecting(node, ty);
        // A local variable is a bare type.
        if let Some(node) = node.filter(|_| !matches!(self.b.facts[place], Expr::Instance(_))) {
            self.b.store(node, value, place);
        }
    }

    fn literal(&mut self, node: Node<'_>) -> Option<ExprId> {
        let has_suffix = |letters: [char; 2]| node.text().ends_with(letters);
        let keyword = match node.kind() {
            "null_literal" => return Some(self.b.expr(Expr::Null)),
            "string_literal" => return Some(self.b.text(node.text().trim_matches('"'))),
            "true" | "false" => "boolean",
            "character_literal" => "char",
            kind if kind.ends_with("integer_literal") && has_suffix(['l', 'L']) => "long",
            kind if kind.ends_with("integer_literal") => "int",
            kind if kind.ends_with("point_literal") && has_suffix(['f', 'F']) => "float",
            kind if kind.ends_with("point_literal") => "double",
            _ => return None,
        };
        Some(self.primitive(keyword))
    }

    /// What comes before the dot of a member: a value, a type, or `super`.
    pub(super) fn receiver(&mut self, access: Node<'_>, object: Node<'_>) -> ExprId {
        let through_super = access.child("super").is_some();
        match object.kind() {
            "super" => self.superclass(None),
            _ if through_super => self.superclass(Some(object)),
            "identifier" | "field_access" => self.named(object, RECEIVER, SiteKind::Read),
            _ if is_type(&object) => {
                let instance = self.ty(object);
                self.b.type_of(instance)
            }
            _ => self.expression(object),
        }
    }

    /// A variable, a field or a type, with a site for its use.
    fn named(&mut self, node: Node<'_>, space: Space, usage: SiteKind) -> ExprId {
        let (value, name) = match (node.field("object"), node.field("field")) {
            (Some(class), Some(field)) if field.kind() == "this" => return self.this(Some(class)),
            (Some(object), Some(field)) if space == RECEIVER && self.is_package(object, field) => {
                (self.qualified_type(&segments(node)), field)
            }
            (Some(object), Some(field)) => {
                let of = self.receiver(node, object);
                (self.b.member(of, field.name(), space), field)
            }
            _ => (self.b.name(node.name(), space), node),
        };
        // A local is a bare type, unless it stands for the field that hides it.
        if matches!(self.b.facts[value], Expr::Name { .. } | Expr::Member { .. }) {
            self.b.site(usage, value, name);
        }
        value
    }

    /// Whether `object.name` is spelt as a type in a package, and not as a variable's field.
    fn is_package(&self, object: Node<'_>, name: Node<'_>) -> bool {
        let chain = std::iter::successors(Some(object), |link| link.field("object"));
        let mut links = chain.take(MAX_PACKAGE_NAMES);
        let is_lower = |link: Node<'_>| {
            let name = link.field("field").unwrap_or(link);
            name.kind() == "identifier" && !is_capitalised(name.text())
        };
        let head = links.find(|link| link.kind() != "field_access" || !is_lower(*link));
        is_type_in_package(name.text(), object.kind() == "identifier")
            && head.is_some_and(|head| {
                head.kind() == "identifier" && is_lower(head) && !self.b.is_local(head.name())
            })
    }

    fn target(&mut self, node: Option<Node<'_>>) -> ExprId {
        match node {
            Some(name) if matches!(name.kind(), "identifier" | "field_access") => {
                self.named(name, Space::DATA, SiteKind::Write)
            }
            other => self.optional(other),
        }
    }

    /// `this`, or `Outer.this`.
    pub(super) fn this(&mut self, qualifier: Option<Node<'_>>) -> ExprId {
        match self.enclosing(qualifier) {
            Some(class) => self.b.expr(Expr::This(class.decl)),
            None => ExprId::UNKNOWN,
        }
    }

    /// `super`, `Outer.super` or `Interface.super`.
    pub(super) fn superclass(&mut self, qualifier: Option<Node<'_>>) -> ExprId {
        match (self.enclosing(qualifier), qualifier) {
            (Some(class), _) => class.superclass,
            (None, Some(interface)) => {
                let named = self.named(interface, RECEIVER, SiteKind::Read);
                self.b.instance(named)
            }
            (None, None) => ExprId::UNKNOWN,
        }
    }

    fn enclosing(&self, qualifier: Option<Node<'_>>) -> Option<super::Class> {
        let name = qualifier.map(|node| node.field("field").unwrap_or(node).name());
        let mut classes = self.classes.iter().rev().copied();
        classes.find(|class| name.is_none_or(|name| self.b.facts[class.decl].name == name))
    }

    fn operation(&mut self, node: Node<'_>) -> ExprId {
        let left = self.optional(node.field("left").or(node.field("operand")));
        let right = node.field("right").map(|right| self.expression(right));
        let is_text = |value: ExprId| matches!(self.b.facts[value], Expr::Text(_));
        match (node.field("operator").map_or("", Node::text), right) {
            ("!" | "&&" | "||" | "==" | "!=" | "<" | "<=" | ">" | ">=", _) => {
                self.primitive("boolean")
            }
            ("+", Some(right)) if is_text(left) || is_text(right) => self.b.text(""),
            ("<<" | ">>" | ">>>", _) | (_, None) => self.arithmetic(&[left, left]),
            (_, Some(right)) => self.arithmetic(&[left, right]),
        }
    }

    fn arithmetic(&mut self, operands: &[ExprId]) -> ExprId {
        let operators = self.b.builtin("$Operators");
        self.b.call_method(operators, "combine", operands)
    }

    fn type_test(&mut self, node: Node<'_>) -> ExprId {
        let value = self.optional(node.field("left"));
        let tested = self.field_type(node, "right");
        self.variable(node.field("name"), Some(tested), value);
        if let Some(pattern) = node.field("pattern") {
            self.pattern(pattern, value);
        }
        self.primitive("boolean")
    }

    fn array(&mut self, node: Node<'_>) -> ExprId {
        let element = self.field_type(node, "type");
        let array = self.with_dimensions(element, node);
        for size in node.fields("dimensions") {
            self.statements(size);
        }
        self.expecting(node.field("value"), array);
        array
    }

    fn element(&mut self, array: ExprId) -> ExprId {
        self.b.call_method(array, "$element", &[])
    }
}
