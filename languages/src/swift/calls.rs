//! Calls and subscripts, with their labels and trailing closures, and references to functions.

use rkg_graph::{Argument, Expr, ExprId, Passing, SiteKind, Space};

use super::pieces::Piece;
use super::{SUBSCRIPT, Walker, name_of, tokens_of};
use crate::syntax::Node;

/// How the value that is about to be called was written.
#[derive(Clone, Copy, Default)]
pub(super) struct Callee<'t> {
    pub name: Option<Node<'t>>,
    /// The name before the dot.
    pub receiver: Option<Node<'t>>,
}

/// An argument, or a part of a tuple.
pub(super) struct Written<'t> {
    pub label: Option<Node<'t>>,
    pub value: Vec<Node<'t>>,
    is_trailing: bool,
}

impl Written<'_> {
    fn passing(&self) -> Passing {
        match self.label.map(name_of).filter(|label| *label != "_") {
            Some(label) => Passing::Labelled(label),
            None if self.is_trailing => Passing::Trailing,
            None => Passing::Positional,
        }
    }
}

impl Walker {
    /// `pieces` are the brackets and the closures that follow `value`.
    pub(super) fn call(
        &mut self,
        value: ExprId,
        callee: Callee<'_>,
        pieces: &[Piece<'_>],
        expected: ExprId,
    ) -> ExprId {
        let mut written = Vec::new();
        let mut brackets = None;
        for piece in pieces {
            match piece {
                Piece::Arguments(list) => {
                    brackets = Some(*list);
                    written.extend(arguments_in(*list));
                }
                Piece::Trailing { label, closure } => written.push(Written {
                    label: *label,
                    value: vec![*closure],
                    is_trailing: true,
                }),
                _ => {}
            }
        }
        if let Some(list) = brackets.filter(|list| list.text().starts_with('[')) {
            let subscript = self.b.member(value, SUBSCRIPT, Space::FUNCTION);
            let call = self.apply_arguments(subscript, &written, expected);
            self.b
                .named_site(SiteKind::Implicit, call, list, SUBSCRIPT.into());
            return call;
        }
        let is_bare = matches!(self.b.facts[value], Expr::Name { .. });
        let keyword = callee.name.filter(|_| is_bare).map_or("", Node::text);
        match (keyword, &written[..]) {
            ("defer", [block]) => return self.expression_of(&block.value, ExprId::UNKNOWN),
            ("type", [only]) if only.label.is_some_and(|label| label.text() == "of") => {
                let instance = self.expression_of(&only.value, ExprId::UNKNOWN);
                return self.b.type_of(instance);
            }
            _ => {}
        }

        let call = self.apply_arguments(value, &written, expected);
        let Some(name) = callee.name else {
            return call;
        };
        // `move(from:to:)` only names a function.
        if !written.is_empty() && written.iter().all(|one| one.value.is_empty()) {
            self.b.named_site(SiteKind::Read, call, name, name_of(name));
            return self.forwarding_closure(call);
        }
        self.b.named_site(SiteKind::Call, call, name, name_of(name));
        if let Some(receiver) = callee.receiver {
            self.b.receive(receiver, call);
        }
        call
    }

    fn apply_arguments(
        &mut self,
        callee: ExprId,
        written: &[Written<'_>],
        expected: ExprId,
    ) -> ExprId {
        let call = self.b.reserve();
        let mut arguments = Vec::new();
        for (index, one) in (0..).zip(written) {
            let parameter = self.b.expr(Expr::Expected { call, index });
            let mut value = self.expression_of(&one.value, parameter);
            if let [node] = one.value[..] {
                if let (Expr::Decl(lambda), "lambda_literal") = (&self.b.facts[value], node.kind())
                {
                    let lambda = *lambda;
                    self.b.facts[lambda].value = expected;
                }
                self.b.pass(node, value, call, arguments.len());
                value = self.as_literal(node, value);
            }
            let passing = one.passing();
            arguments.push(Argument { value, passing });
        }
        if self.is_async {
            arguments.push(Argument {
                value: ExprId::UNKNOWN,
                passing: Passing::Async,
            });
        }
        // What another call expects is known only once this one's result is.
        if !matches!(
            self.b.facts[expected],
            Expr::Unknown | Expr::Expected { .. }
        ) {
            arguments.push(Argument {
                value: expected,
                passing: Passing::Result,
            });
        }
        self.b.fill_call(call, callee, arguments);
        call
    }

    /// As an argument, a literal fits any type that can be written as one.
    fn as_literal(&mut self, node: Node<'_>, value: ExprId) -> ExprId {
        let (literal, parts): (_, &[&str]) = match node.kind() {
            "integer_literal" | "hex_literal" | "oct_literal" | "bin_literal" => ("$Integer", &[]),
            "real_literal" => ("$Float", &[]),
            "array_literal" => ("$Array", &["$item"]),
            "dictionary_literal" => ("$Dictionary", &["$key", "$value"]),
            kind if kind.ends_with("string_literal") => ("$String", &[]),
            _ => return value,
        };
        let parts = parts.iter();
        let parts = parts.map(|part| self.b.member(value, *part, Space::DATA));
        let parts: Vec<_> = parts.collect();
        self.b.builtin_instance(literal, &parts)
    }

    /// Which initialiser a wrapper's attribute runs depends on the property, so it has no site.
    pub(super) fn attribute_arguments(&mut self, wrapper: ExprId, tokens: &[Node<'_>]) -> ExprId {
        self.apply_arguments(wrapper, &split_arguments(tokens), ExprId::UNKNOWN)
    }

    /// `Type.init` without arguments, which passes on whatever it is given.
    pub(super) fn reference(&mut self, ty: ExprId, name: Node<'_>, expected: ExprId) -> ExprId {
        let given = Argument {
            value: self.unwrapped(expected),
            passing: Passing::Forwarded,
        };
        let call = self.b.reserve();
        self.b.fill_call(call, ty, vec![given]);
        self.b.site(SiteKind::Read, call, name);
        let instance = self.b.instance(ty);
        self.forwarding_closure(instance)
    }
}

/// What is between the brackets of a call or a tuple.
pub(super) fn arguments_in(list: Node<'_>) -> Vec<Written<'_>> {
    if list.kind() != "value_arguments" {
        let mut tokens = tokens_of(list);
        tokens.retain(|token| !matches!(token.kind(), "(" | ")") && !token.range().is_empty());
        return split_arguments(&tokens);
    }
    let mut written = Vec::new();
    for argument in list.children() {
        let mut value: Vec<_> = argument
            .tokens()
            .filter(|it| it.role() == "value")
            .collect();
        let mut labels: Vec<_> = argument
            .children_of("value_argument_label")
            .map(Some)
            .collect();
        if argument.kind() == "ERROR" {
            value.push(argument);
        }
        if labels.is_empty() {
            labels.push(None);
        }
        written.extend(labels.into_iter().map(|label| Written {
            label,
            value: std::mem::take(&mut value),
            is_trailing: false,
        }));
    }
    written
}

fn split_arguments<'t>(tokens: &[Node<'t>]) -> Vec<Written<'t>> {
    let groups = tokens.split(|token| token.kind() == ",");
    let written = groups.filter(|group| !group.is_empty()).map(|group| {
        let (label, value) = match group {
            [label, colon, value @ ..] if colon.kind() == ":" => (Some(*label), value),
            _ => (None, group),
        };
        Written {
            label,
            value: value.to_vec(),
            is_trailing: false,
        }
    });
    written.collect()
}
