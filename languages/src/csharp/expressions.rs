//! Expressions other than calls, creations and literals.

use rkg_graph::{Argument, Expr, ExprId, Passing, SiteKind, Space};

use super::calls::label_and_value;
use super::creations::implied_name;
use super::functions::{ARITHMETIC, operator_name};
use super::{Walker, name_of};
use crate::syntax::Node;

impl Walker<'_> {
    pub(super) fn optional(&mut self, node: Option<Node<'_>>) -> ExprId {
        self.expecting(node, ExprId::UNKNOWN)
    }

    pub(super) fn expression(&mut self, node: Node<'_>) -> ExprId {
        self.optional(Some(node))
    }

    /// An expression in a place that expects a type, from which lambdas and `new()` take theirs.
    pub(super) fn expecting(&mut self, node: Option<Node<'_>>, expected: ExprId) -> ExprId {
        let Some(node) = node else {
            return ExprId::UNKNOWN;
        };
        match node.kind() {
            "identifier"
            | "generic_name"
            | "member_access_expression"
            | "member_binding_expression" => self.value_or_method(node, expected),
            "this" | "base" => match (self.classes.last(), node.kind()) {
                (Some(class), "this") => self.b.expr(Expr::This(class.decl)),
                (Some(class), _) => self.b.expr(Expr::Super(class.decl)),
                (None, _) => ExprId::UNKNOWN,
            },
            "invocation_expression" => self.invocation(node),
            "object_creation_expression" => self.creation(node),
            "implicit_object_creation_expression" => self.implicit_creation(node, expected),
            "anonymous_object_creation_expression" => self.anonymous_object(node),
            "array_creation_expression"
            | "implicit_array_creation_expression"
            | "stackalloc_expression"
            | "implicit_stackalloc_expression" => self.array(node),
            "collection_expression" => self.collection(node, expected),
            "initializer_expression" => {
                self.initializer(Some(node), expected);
                ExprId::UNKNOWN
            }
            "with_expression" => self.copy(node),
            "lambda_expression" | "anonymous_method_expression" => self.lambda(node, expected),
            "switch_expression" => self.switch_expression(node, expected),
            "query_expression" => self.query(node),
            "parenthesized_expression" | "ref_expression" | "checked_expression" => {
                self.expecting(node.first_child(), expected)
            }
            "conditional_expression" => {
                self.optional(node.field("condition"));
                let chosen = self.expecting(node.field("consequence"), expected);
                let other = self.expecting(node.field("alternative"), expected);
                self.b.union([chosen, other])
            }
            "conditional_access_expression" => self.conditional_access(node, Self::optional),
            "element_access_expression" => {
                let of = self.optional(node.field("expression"));
                self.element(of, node.field("subscript").unwrap_or(node))
            }
            "element_binding_expression" => self.element(self.receiver, node),
            "cast_expression" => {
                let ty = self.field_type(node, "type");
                self.expecting(node.field("value"), ty);
                ty
            }
            "as_expression" => {
                self.optional(node.field("left"));
                self.field_type(node, "right")
            }
            "is_expression" | "is_pattern_expression" => self.type_test(node),
            "await_expression" => {
                let task = self.optional(node.first_child());
                self.awaited(task)
            }
            "assignment_expression" => self.assignment(node),
            "declaration_expression" => self.out_variable(node, expected),
            "binary_expression" => self.operation(node, expected),
            "prefix_unary_expression" | "postfix_unary_expression" => self.unary(node),
            "tuple_expression" => self.tuple_expression(node, expected),
            "typeof_expression" | "sizeof_expression" => {
                self.field_type(node, "type");
                let is_size = node.kind() == "sizeof_expression";
                self.b
                    .builtin_instance(if is_size { "Int32" } else { "Type" }, &[])
            }
            "default_expression" => self.field_type(node, "type"),
            kind => {
                self.statements(node);
                match kind {
                    "range_expression" => self.b.builtin_instance("Range", &[]),
                    "throw_expression" => self.b.expr(Expr::Null),
                    _ => self.literal(node),
                }
            }
        }
    }

    /// A name or a member, without a site, and the node of its last name.
    pub(super) fn named<'t>(&mut self, node: Node<'t>, space: Space) -> Option<(ExprId, Node<'t>)> {
        let of = match node.kind() {
            "identifier" | "generic_name" => None,
            "member_access_expression" => {
                Some(self.receiver(node.field("expression")?, Space::DATA))
            }
            "member_binding_expression" => Some(self.receiver),
            _ => return None,
        };
        let name = self.simple_name(node.field("name").unwrap_or(node));
        let value = match of {
            // Its type is the receiver's own, but that the base's members are the ones in reach.
            Some(of) if matches!(self.b.facts[of], Expr::Super(_)) => {
                self.b.member(of, name.bound, space)
            }
            Some(of) => {
                let otherwise = self.b.extended_member(of, name.bound, space);
                match name.bound.strip_prefix("Item").map(str::parse::<u32>) {
                    Some(Ok(place @ 1..)) => self.b.element(of, place - 1, otherwise),
                    _ => otherwise,
                }
            }
            None => self.b.name(name.bound, space),
        };
        Some((self.b.apply(value, &name.arguments), name.identifier))
    }

    /// What comes before a dot: a type, a namespace, or something in `space`.
    pub(super) fn receiver(&mut self, node: Node<'_>, space: Space) -> ExprId {
        match node.kind() {
            "predefined_type" | "qualified_name" | "alias_qualified_name" => self.class_of(node),
            "identifier" | "generic_name" | "member_access_expression" => {
                self.used(node, space.with(Space::TYPE), SiteKind::Read)
            }
            _ => self.expression(node),
        }
    }

    /// Where a delegate is expected, its parameters tell which overload a name means.
    fn value_or_method(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let before = self.b.facts.sites.len();
        let value = self.used(node, Space::VALUE, SiteKind::Read);
        let own_site = self.b.facts.sites[before..].last();
        if expected != ExprId::UNKNOWN && own_site.is_some_and(|site| site.expr == value) {
            let given = Argument {
                value: expected,
                passing: Passing::Forwarded,
            };
            let reference = self.b.expr(Expr::Call {
                callee: value,
                arguments: [given].into(),
            });
            if let Some(site) = self.b.facts.sites.last_mut() {
                site.expr = reference;
            }
        }
        value
    }

    /// A name or a member, with a site for its use.
    fn used(&mut self, node: Node<'_>, space: Space, usage: SiteKind) -> ExprId {
        let is_local = node.kind() == "identifier" && self.b.is_local(name_of(node));
        let Some((value, name)) = self.named(node, space) else {
            return ExprId::UNKNOWN;
        };
        if !is_local && name.text() != "_" {
            self.b.named_site(usage, value, name, name_of(name));
        }
        value
    }

    /// `a?.rest`, where `walk` is given the rest.
    fn conditional_access(
        &mut self,
        node: Node<'_>,
        walk: fn(&mut Self, Option<Node<'_>>) -> ExprId,
    ) -> ExprId {
        let condition = self.optional(node.field("condition"));
        let present = self.present(condition);
        let outer = std::mem::replace(&mut self.receiver, present);
        let value = walk(self, node.children().nth(1));
        self.receiver = outer;
        self.nullable(value)
    }

    fn assignment(&mut self, node: Node<'_>) -> ExprId {
        let (left, right) = (node.field("left"), node.field("right"));
        if let Some(parts) = left
            && matches!(parts.kind(), "tuple_expression" | "declaration_expression")
        {
            let value = self.optional(right);
            self.deconstruct(parts, value);
            return value;
        }
        if left.is_some_and(|name| name.text() == "_") {
            return self.optional(right);
        }
        let target = self.target(left);
        self.assigned(right, target, target);
        target
    }

    pub(super) fn target(&mut self, node: Option<Node<'_>>) -> ExprId {
        match node.map(|node| (node, node.kind())) {
            Some((
                name,
                "identifier" | "member_access_expression" | "member_binding_expression",
            )) => self.used(name, Space::DATA, SiteKind::Write),
            Some((access, "conditional_access_expression")) => {
                self.conditional_access(access, Self::target)
            }
            _ => self.optional(node),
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

    /// `out var name`, whose type comes from the call and so cannot help to choose an overload.
    fn out_variable(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let declared = self.declared_type(node);
        self.designation(node, declared.unwrap_or(expected));
        declared.unwrap_or(ExprId::UNKNOWN)
    }

    fn operation(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let left = self.optional(node.field("left"));
        let Some(sign) = node.field("operator") else {
            return left;
        };
        if sign.text() == "??" {
            let right = self.expecting(
                node.field("right"),
                match expected {
                    ExprId::UNKNOWN => left,
                    _ => expected,
                },
            );
            let present = self.present(left);
            return self.b.union([present, right]);
        }
        let right = match node.field("right") {
            Some(number) if number.kind() == "integer_literal" => self.constant(number),
            other => self.optional(other),
        };
        let is_text = |value: ExprId| matches!(self.b.facts[value], Expr::Text(_));
        if sign.text() == "+" && (is_text(left) || is_text(right)) {
            return self.b.text("");
        }
        if !matches!(sign.text(), "&&" | "||") && self.b.facts[right] != Expr::Null {
            self.implicit_call(left, &operator_name(sign.text()), sign);
        }
        match sign.text() {
            "&&" | "||" | "==" | "!=" | "<" | "<=" | ">" | ">=" => self.keyword_type("bool"),
            "<<" | ">>" | ">>>" => self.b.call_method(left, ARITHMETIC, &[left, left]),
            _ => self.b.call_method(left, ARITHMETIC, &[left, right]),
        }
    }

    /// Notes a method that the language calls at `at`, and gives its result.
    pub(super) fn implicit_call(&mut self, of: ExprId, name: &str, at: Node<'_>) -> ExprId {
        let method = self.b.member(of, name, Space::FUNCTION);
        self.b
            .named_site(SiteKind::Implicit, method, at, name.into());
        self.b.call(method, &[])
    }

    fn unary(&mut self, node: Node<'_>) -> ExprId {
        let has = |sign| node.child(sign).is_some();
        if has("++") || has("--") {
            return self.target(node.first_child());
        }
        let operand = self.optional(node.first_child());
        match node.kind() {
            "prefix_unary_expression" if has("!") => self.keyword_type("bool"),
            "prefix_unary_expression" if has("^") => self.b.builtin_instance("Index", &[]),
            _ => operand,
        }
    }

    fn tuple_expression(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let mut parts = Vec::new();
        for (index, part) in (0..).zip(node.children()) {
            let (label, written) = label_and_value(part);
            let wanted = self.part_of(expected, index);
            let value = self.expecting(Some(written), wanted);
            parts.push((label.or(implied_name(written)), self.b.like(value)));
        }
        self.tuple(&parts)
    }
}
