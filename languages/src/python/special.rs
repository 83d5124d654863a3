//! The special methods that syntax and built-in functions call without naming them.

use rkg_graph::{Expr, ExprId, SiteKind};

use super::{Dialect, NAMES, Walker};
use crate::syntax::Node;

impl<'t, D: Dialect> Walker<'t, D> {
    /// A site at `at` for a method of `receiver` that the language calls there.
    pub fn special_call(
        &mut self,
        receiver: ExprId,
        method: &str,
        arguments: &[ExprId],
        at: Node<'t>,
    ) {
        if !self.is_built_in(receiver) {
            let member = self.b.declared_member(receiver, method, NAMES);
            let called = if D::HAS_OVERLOADS {
                self.b.call(member, arguments)
            } else {
                member
            };
            self.b
                .named_site(SiteKind::Implicit, called, at, method.into());
        }
    }

    /// Whether a value is plainly not of one of the repository's types.
    fn is_built_in(&self, value: ExprId) -> bool {
        match self.b.facts[value] {
            Expr::Instance(of) | Expr::Apply { generic: of, .. } => self.is_built_in(of),
            Expr::Unknown | Expr::Null | Expr::Text(_) | Expr::Tuple(_) | Expr::Builtin(_) => true,
            _ => false,
        }
    }

    /// The method that a call such as `len(value)` runs.
    pub fn special_call_by_function(&mut self, function: Node<'t>, value: ExprId) {
        let method = match function.text() {
            "len" => "__len__",
            "str" | "print" => "__str__",
            "repr" => "__repr__",
            "format" => "__format__",
            "hash" => "__hash__",
            "bool" => "__bool__",
            "int" => "__int__",
            "float" => "__float__",
            "abs" => "__abs__",
            "next" => "__next__",
            "reversed" => "__reversed__",
            "iter" | "list" | "tuple" | "set" | "sorted" | "enumerate" => "__iter__",
            _ => return,
        };
        if !self.b.is_local(function.name()) {
            self.special_call(value, method, &[], function);
        }
    }

    pub(super) fn comparison(&mut self, node: Node<'t>) -> ExprId {
        let operands: Vec<_> = node.children().map(|one| self.expression(one)).collect();
        let operators = node.tokens().filter(|token| token.role() == "operators");
        for (operator, pair) in operators.zip(operands.windows(2)) {
            let methods: &[&str] = match operator.kind() {
                "in" | "not in" => &["__contains__"],
                "==" => &["__eq__"],
                // A class without `__ne__` has the opposite of its `__eq__`.
                "!=" => &["__ne__", "__eq__"],
                "<" => &["__lt__"],
                "<=" => &["__le__"],
                ">" => &["__gt__"],
                ">=" => &["__ge__"],
                _ => continue,
            };
            let (receiver, other) = match methods {
                ["__contains__"] => (pair[1], pair[0]),
                _ => (pair[0], pair[1]),
            };
            for method in methods {
                self.special_call(receiver, method, &[other], operator);
            }
            // Arrays compare element by element, which only a declared result shows.
            if D::HAS_OVERLOADS && operands.len() == 2 {
                let result = self.b.call_method(receiver, methods[0], &[other]);
                let truth = self.built_in("bool", &[]);
                return self.b.first_of(&[result, truth]);
            }
        }
        self.built_in("bool", &[])
    }

    pub(super) fn unary(&mut self, node: Node<'t>) -> ExprId {
        let value = self.optional(node.field("argument"));
        let method = match node.field("operator").map(Node::text) {
            Some("-") => "__neg__",
            Some("+") => "__pos__",
            _ => "__invert__",
        };
        self.special_call(value, method, &[], node);
        value
    }

    /// A value between the braces of an f-string.
    pub(super) fn interpolation(&mut self, node: Node<'t>) -> ExprId {
        let value = self.optional(node.field("expression"));
        let method = match node.field("type_conversion").map(Node::text) {
            Some("!r" | "!a") => "__repr__",
            _ => "__str__",
        };
        self.special_call(value, method, &[], node);
        self.optional(node.field("format_specifier"))
    }

    /// What `container[key]` runs, by whether it is read, assigned to or deleted.
    pub(super) fn special_call_by_subscript(&mut self, container: ExprId, node: Node<'t>) {
        let methods: &[&str] = match (node.parent().map_or("", Node::kind), node.role()) {
            ("assignment", "left") | ("pattern_list", _) => &["__setitem__"],
            ("augmented_assignment", "left") => &["__getitem__", "__setitem__"],
            ("delete_statement", _) => &["__delitem__"],
            _ => &["__getitem__"],
        };
        for method in methods {
            self.special_call(container, method, &[], node.child("[").unwrap_or(node));
        }
    }
}
