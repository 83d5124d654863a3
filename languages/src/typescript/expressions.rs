//! Expressions. Indexing, iteration and `await` become members that the prelude declares.

use rkg_graph::{Expr, ExprId, Name, Space};

use super::{Context, Walker, protocol};
use crate::syntax::Node;

/// The longest array literal whose items keep types of their own.
const MAX_TUPLE: usize = 8;

impl<'t> Walker<'t> {
    pub(super) fn optional(&mut self, node: Option<Node<'t>>) -> ExprId {
        node.map_or(ExprId::UNKNOWN, |node| self.expression(node))
    }

    pub(super) fn expression(&mut self, node: Node<'t>) -> ExprId {
        self.value(node, Context::NONE)
    }

    pub(super) fn value(&mut self, node: Node<'t>, context: Context) -> ExprId {
        match node.kind() {
            _ if self.is_exports(node) => self.own_exports(),
            "identifier" | "shorthand_property_identifier" => self.b.read_name(node, Space::VALUE),
            "member_expression" | "nested_identifier" | "subscript_expression" => {
                match self.callee(node) {
                    (member, Some(name)) => self.b.read(member, name),
                    (member, None) => member,
                }
            }
            "this" => self.this(),
            "super" => self.parent_receiver(),
            "call_expression" | "new_expression" => self.call(node),
            "arrow_function" | "function_expression" | "generator_function" => {
                self.lambda(node, context)
            }
            "class" => self.class_expression(node),
            "object" => self.object(node, context),
            "array" => self.array(node, context),
            "assignment_expression" => self.assignment(node),
            "augmented_assignment_expression" | "update_expression" => self.update(node),
            "binary_expression" => self.test(Some(node), context).0,
            "ternary_expression" => self.ternary(node, context),
            "parenthesized_expression" | "non_null_expression" | "jsx_expression" => {
                let value = node.first_child().map(|inner| self.value(inner, context));
                let documented = self.documented_cast(node);
                documented.or(value).unwrap_or(ExprId::UNKNOWN)
            }
            "sequence_expression" => {
                let values: Vec<_> = node.children().map(|one| self.expression(one)).collect();
                values.last().copied().unwrap_or(ExprId::UNKNOWN)
            }
            "as_expression" | "satisfies_expression" | "type_assertion" => self.cast(node, context),
            "instantiation_expression" => {
                let generic = self.optional(node.first_child());
                self.applied(generic, node.field("type_arguments"))
            }
            "await_expression" => {
                let value = self.optional(node.first_child());
                self.awaited(value)
            }
            "yield_expression" => {
                let mut value = self.optional(node.first_child());
                if node.child("*").is_some() {
                    value = self.part_of(value, protocol::ITEM);
                }
                self.frame.yields.push(value);
                ExprId::UNKNOWN
            }
            "jsx_opening_element" | "jsx_self_closing_element" => self.element(node),
            "jsx_closing_element" => ExprId::UNKNOWN,
            "type_annotation" => self.ty(node),
            "null" | "undefined" => self.b.expr(Expr::Null),
            "string" => self.b.text(string_content(node).unwrap_or_default()),
            "template_string" => self.literal(node, "String"),
            "number" => self.literal(node, "Number"),
            "regex" => self.literal(node, "RegExp"),
            "true" | "false" | "unary_expression" => self.literal(node, "Boolean"),
            _ => {
                self.descend(node);
                ExprId::UNKNOWN
            }
        }
    }

    fn literal(&mut self, node: Node<'t>, class: &str) -> ExprId {
        self.descend(node);
        self.b.builtin_instance(class, &[])
    }

    /// An expression that is called or assigned to, without a site for itself, and its last name.
    pub(super) fn callee(&mut self, node: Node<'t>) -> (ExprId, Option<Node<'t>>) {
        match node.kind() {
            _ if self.is_exports(node) => (self.own_exports(), None),
            "identifier" => (self.b.name(node.name(), Space::VALUE), Some(node)),
            "member_expression" | "nested_identifier" => {
                let of = self.optional(node.field("object"));
                match node.field("property") {
                    Some(name) => (self.property(of, name.name()), Some(name)),
                    None => (ExprId::UNKNOWN, None),
                }
            }
            "subscript_expression" => self.subscript(node),
            "parenthesized_expression" | "non_null_expression" => match node.first_child() {
                Some(inner) => self.callee(inner),
                None => (ExprId::UNKNOWN, None),
            },
            // `(0, object.method)` is how compilers call a method without its receiver.
            "sequence_expression"
                if let [first, last] = node.children().collect::<Vec<_>>()[..] =>
            {
                self.expression(first);
                self.callee(last)
            }
            _ => (self.expression(node), None),
        }
    }

    fn property(&mut self, of: ExprId, name: Name) -> ExprId {
        match name.as_str() {
            "constructor" => self.b.type_of(of),
            "prototype" => self.b.instance(of),
            _ => self.b.member(of, name, Space::VALUE),
        }
    }

    fn subscript(&mut self, node: Node<'t>) -> (ExprId, Option<Node<'t>>) {
        let of = self.optional(node.field("object"));
        let Some(key) = node.field("index") else {
            return (ExprId::UNKNOWN, None);
        };
        if let Some(name) = string_fragment(key) {
            return (self.property(of, name.name()), Some(name));
        }
        self.expression(key);
        let value = match (key.kind(), key.text().parse()) {
            ("number", Ok(index)) => self.element_of(of, index, protocol::INDEX),
            _ => self.part_of(of, protocol::INDEX),
        };
        (value, None)
    }

    /// A value with the type of a member, which does not name that member.
    pub(super) fn part_of(&mut self, of: ExprId, member: &str) -> ExprId {
        if of == ExprId::UNKNOWN {
            return of;
        }
        let part = self.b.member(of, member, Space::DATA);
        self.b.like(part)
    }

    /// The part of a tuple at `index`, or the `member` of any other value.
    pub(super) fn element_of(&mut self, of: ExprId, index: u32, member: &str) -> ExprId {
        let otherwise = self.part_of(of, member);
        self.b.element(of, index, otherwise)
    }

    pub(super) fn awaited(&mut self, value: ExprId) -> ExprId {
        let awaited = self.b.unwrapped(value, protocol::AWAITED);
        self.b.like(awaited)
    }

    fn parent_receiver(&mut self) -> ExprId {
        let this = self.frame.this;
        match self.b.facts[this] {
            Expr::This(class) => self.b.expr(Expr::Super(class)),
            Expr::TypeOf(inner) if let Expr::This(class) = self.b.facts[inner] => {
                self.b.expr(Expr::Super(class))
            }
            _ => ExprId::UNKNOWN,
        }
    }

    fn cast(&mut self, node: Node<'t>, context: Context) -> ExprId {
        let Some(operand) = cast_operand(node) else {
            return ExprId::UNKNOWN;
        };
        let written = match node.kind() {
            "type_assertion" => node.first_child().and_then(Node::first_child),
            _ => node.children().nth(1),
        };
        let Some(written) = written.filter(|ty| ty.text() != "const") else {
            return self.value(operand, context);
        };
        let expected = self.ty(written);
        let value = self.value(
            operand,
            Context {
                expected,
                ..context
            },
        );
        match node.kind() {
            "satisfies_expression" => value,
            _ => expected,
        }
    }

    fn array(&mut self, node: Node<'t>, context: Context) -> ExprId {
        let mut items = Vec::new();
        for (index, child) in (0..).zip(node.children()) {
            items.push(if child.kind() == "spread_element" {
                let spread = self.optional(child.first_child());
                self.part_of(spread, protocol::ITEM)
            } else if context.expected != ExprId::UNKNOWN && takes_context(child) {
                let expected = self.element_of(context.expected, index, protocol::ITEM);
                self.value(child, Context::expecting(expected))
            } else {
                self.expression(child)
            });
        }
        if (2..=MAX_TUPLE).contains(&items.len()) && node.child("spread_element").is_none() {
            return self.b.expr(Expr::Tuple(items.into()));
        }
        let item = self.b.union(items);
        self.b.builtin_instance("Array", &[item])
    }
}

/// Whether the type that is expected of an expression can matter to it.
pub(super) fn takes_context(node: Node<'_>) -> bool {
    let node = unparenthesised(node);
    is_function(node)
        || matches!(
            node.kind(),
            "object" | "array" | "ternary_expression" | "binary_expression"
        )
}

pub(super) fn is_function(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "arrow_function" | "function_expression" | "generator_function"
    )
}

pub(super) fn unparenthesised(node: Node<'_>) -> Node<'_> {
    node.innermost(bracketed)
}

/// An expression without the parentheses and casts around it.
pub(super) fn uncast(node: Node<'_>) -> Node<'_> {
    node.innermost(|it| bracketed(it).or_else(|| cast_operand(it)))
}

fn bracketed(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "parenthesized_expression" | "jsx_expression" => node.first_child(),
        _ => None,
    }
}

fn cast_operand(node: Node<'_>) -> Option<Node<'_>> {
    match node.kind() {
        "as_expression" | "satisfies_expression" => node.first_child(),
        "type_assertion" => node.children().nth(1),
        _ => None,
    }
}

/// The text of a string that is neither empty, escaped nor interpolated.
pub(super) fn string_fragment(node: Node<'_>) -> Option<Node<'_>> {
    let is_plain =
        matches!(node.kind(), "string" | "template_string") && node.children().count() == 1;
    is_plain.then(|| node.child("string_fragment"))?
}

pub(super) fn string_content(node: Node<'_>) -> Option<&str> {
    string_fragment(node).map(Node::text)
}

/// The name of a member, without the quotes that it may be written in.
pub(super) fn key_name(key: Node<'_>) -> Name {
    string_fragment(key).unwrap_or(key).name()
}
