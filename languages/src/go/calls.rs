//! Calls, and conversions, which are spelt like them.

use rkg_graph::{Argument, DeclKind, Expr, ExprId, Passing};

use super::expressions::{Use, last_name};
use super::{NAMES, Walker};
use crate::syntax::Node;

impl Walker {
    pub(super) fn call(&mut self, node: Node<'_>) -> ExprId {
        let Some(function) = node.first_child() else {
            return ExprId::UNKNOWN;
        };
        // The grammar takes `f[T](x)` and `table[key](x)` for conversions.
        let written: Vec<_> = match node.field("arguments") {
            Some(list) => list.children().collect(),
            None => node.field("operand").into_iter().collect(),
        };
        if let Some(converted) = self.conversion(function) {
            self.arguments(&written);
            return converted;
        }

        let function = without_parentheses(function);
        let (callee, name) = self.callee(function, node);
        let arguments = self.arguments(&written);
        let first = arguments.first().map(|argument| argument.value);
        let arguments = arguments.into();
        let call = self.b.expr(Expr::Call { callee, arguments });
        for (index, node) in written.iter().enumerate() {
            let spread = node
                .first_child()
                .filter(|_| node.kind() == "variadic_argument");
            self.b
                .pass(spread.unwrap_or(*node), ExprId::UNKNOWN, call, index);
        }
        // A function literal that is called on the spot is only a block of its caller.
        if function.kind() != "func_literal" || name.is_some() {
            let list = node.field("arguments").or(node.child("(")).unwrap_or(node);
            self.b.call_site(call, name, list);
        }

        match (function.kind(), function.first_child(), first) {
            ("identifier", _, Some(ty)) if self.allocates(function) => self.b.instance(ty),
            // A method has no type parameters, so its arguments cannot change its result.
            ("selector_expression", Some(operand), _) if !self.may_be_package(operand) => {
                self.b.expr(Expr::Result(callee))
            }
            _ => call,
        }
    }

    /// Whether this is one of the two functions whose argument is a type.
    fn allocates(&self, function: Node<'_>) -> bool {
        matches!(function.text(), "new" | "make") && !self.b.is_local(function.name())
    }

    /// The result of a conversion, where the syntax alone shows it to be one.
    fn conversion(&mut self, function: Node<'_>) -> Option<ExprId> {
        let inner = without_parentheses(function);
        let is_type = match inner.kind() {
            "identifier" if self.b.is_local(inner.name()) => {
                let value = self.b.name(inner.name(), NAMES);
                matches!(self.b.facts[value], Expr::Decl(decl)
                    if self.b.facts[decl].kind != DeclKind::Function)
            }
            "unary_expression" | "pointer_type" => self.is_pointer_type(inner),
            "generic_type" | "qualified_type" => false,
            kind => kind.ends_with("_type"),
        };
        is_type.then(|| self.ty(inner))
    }

    /// `(*T)(x)` converts, and `(*callback)(x)` calls.
    fn is_pointer_type(&mut self, node: Node<'_>) -> bool {
        node.child("*").is_some() && self.may_be_type(node)
    }

    /// What is called, and the name that it is called by.
    fn callee<'t>(&mut self, function: Node<'t>, call: Node<'t>) -> (ExprId, Option<Node<'t>>) {
        match function.kind() {
            _ if call.field("type_arguments").is_some() => {
                let (callee, may_apply) = self.index(call, Use::Call);
                (callee, may_apply.then(|| last_name(function)))
            }
            "identifier" | "type_identifier" | "selector_expression" | "qualified_type" => {
                (self.named(function, NAMES), Some(last_name(function)))
            }
            "index_expression" | "generic_type" | "type_instantiation_expression" => {
                let (callee, may_apply) = self.index(function, Use::Call);
                let generic = function.first_child().filter(|_| may_apply);
                (callee, generic.map(last_name))
            }
            _ => (self.expression(function), None),
        }
    }

    fn arguments(&mut self, written: &[Node<'_>]) -> Vec<Argument> {
        let spread = |value| Argument {
            value,
            passing: Passing::Spread,
        };
        // In `f(g())`, each of the results of `g` is an argument.
        if let [only] = written
            && only.kind() == "call_expression"
        {
            let results = self.expression(*only);
            let first = Argument::positional(self.result_at(results, 0));
            return vec![first, spread(results)];
        }

        let argument = |node: &Node<'_>| match node.kind() {
            "variadic_argument" => spread(self.expression(*node)),
            "interpreted_string_literal" | "raw_string_literal" => {
                Argument::positional(self.b.text(node.text().trim_matches(['"', '`'])))
            }
            _ => Argument::positional(self.expression(*node)),
        };
        written.iter().map(argument).collect()
    }

    /// One of a call's results. Those of a library's function are all alike.
    pub(super) fn result_at(&mut self, results: ExprId, index: usize) -> ExprId {
        self.b.element(results, index as u32, results)
    }
}

fn without_parentheses(node: Node<'_>) -> Node<'_> {
    let is_bracketed = |it: Node<'_>| it.kind().starts_with("parenthesized_");
    node.innermost(|it| it.first_child().filter(|_| is_bracketed(it)))
}
