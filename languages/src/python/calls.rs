//! Calls, the lambdas that they are given, and subscripts.

use rkg_graph::{Argument, Expr, ExprId, Passing};

use super::Walker;
use super::expressions::{is_spelt_as_class, passing_of};
use crate::syntax::Node;

impl<'t> Walker<'t> {
    pub(super) fn call(&mut self, node: Node<'t>) -> ExprId {
        let (Some(function), Some(list)) = (node.field("function"), node.field("arguments")) else {
            return self.literal(node, "object");
        };
        self.note_exports_call(function, list);
        let (callee, name) = self.callee(function);
        let call = self.b.reserve();
        let nodes: Vec<_> = match list.kind() {
            "argument_list" => list.children().collect(),
            _ => vec![list],
        };
        let cast = nodes
            .first()
            .filter(|_| self.typing_name(function) == Some("cast"));
        let cast = cast.map(|ty| self.annotation(*ty));

        let mut arguments = Vec::new();
        for (index, argument) in (0..).zip(&nodes) {
            arguments.push(match cast {
                Some(_) if index == 0 => Argument::positional(ExprId::UNKNOWN),
                _ => self.argument(*argument, call, index),
            });
        }
        if let Some(first) = arguments.first() {
            self.special_call_by_function(function, first.value);
        }
        let special = match (function.text(), &arguments[..], self.enclosing_class()) {
            ("super", _, Some(class)) => Some(self.b.expr(Expr::Super(class))),
            ("type", [value], _) => Some(self.b.type_of(value.value)),
            _ => cast,
        };
        self.b.fill_call(call, callee, arguments);
        self.b.call_site(call, name, list);
        special.unwrap_or(call)
    }

    fn argument(&mut self, node: Node<'t>, call: ExprId, index: u32) -> Argument {
        let (passing, written) = passing_of(node);
        let value = match written {
            Some(lambda) if lambda.kind() == "lambda" => {
                let expected = self.b.expr(Expr::Expected { call, index });
                self.lambda(lambda, expected)
            }
            Some(other) => self.text_or_value(other),
            None => ExprId::UNKNOWN,
        };
        if let Some(written) = written.filter(|_| passing != Passing::Spread) {
            self.b.pass(written, value, call, index as usize);
        }
        Argument { value, passing }
    }

    pub(super) fn lambda(&mut self, node: Node<'t>, expected: ExprId) -> ExprId {
        let mut parameters = self.parameters(node.field("parameters"));
        for (index, parameter) in (0..).zip(&mut parameters) {
            if parameter.inside == ExprId::UNKNOWN {
                parameter.inside = self.b.parameter_of(expected, index);
            }
        }
        let (_, result) = self.in_locals(|this| {
            this.declare_parameters(&parameters);
            this.optional(node.field("body"))
        });
        let parameters = parameters.iter().map(|one| one.outside).collect();
        self.b.function_value(parameters, result)
    }

    pub(super) fn subscript(&mut self, node: Node<'t>) -> ExprId {
        let Some(container) = node.field("value") else {
            return ExprId::UNKNOWN;
        };
        if self.typing_name(container).is_some() {
            let ty = self.annotation(node);
            return self.b.type_of(ty);
        }
        let of = self.expression(container);
        self.special_call_by_subscript(of, node);
        let keys: Vec<_> = node
            .fields("subscript")
            .map(|key| self.text_or_value(key))
            .collect();
        let indexed = self
            .b
            .call_method(of, "__getitem__", &keys[..keys.len().min(1)]);
        match node
            .field("subscript")
            .map(|key| (key.kind(), key.text().parse()))
        {
            Some(("integer", Ok(index))) => self.b.element(of, index, indexed),
            _ if is_spelt_as_class(container) => {
                let types: Vec<_> = keys.iter().map(|key| self.b.instance(*key)).collect();
                let applied = self.b.apply(of, &types);
                self.b.first_of(&[applied, indexed])
            }
            _ => indexed,
        }
    }
}
