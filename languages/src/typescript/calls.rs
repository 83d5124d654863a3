//! Calls in all their forms: plain, `new`, tagged templates, JSX elements and decorators.

use rkg_graph::{Argument, Expr, ExprId, Passing, SiteKind};

use super::expressions::{is_function, takes_context, uncast};
use super::{Context, Walker};
use crate::syntax::Node;

impl<'t> Walker<'t> {
    pub(super) fn call(&mut self, node: Node<'t>) -> ExprId {
        if let Some(module) = self.module_call(node) {
            return module;
        }
        match node.field("function").or(node.field("constructor")) {
            Some(function) => self.call_of(node, function),
            None => {
                self.descend(node);
                ExprId::UNKNOWN
            }
        }
    }

    fn call_of(&mut self, node: Node<'t>, function: Node<'t>) -> ExprId {
        // The grammar reads `await f<T>()` as `(await f)<T>()`, and other operators likewise.
        let (callee, name) = match (function.kind(), function.children().last()) {
            ("await_expression", Some(operand)) => {
                let call = self.call_of(node, operand);
                return self.awaited(call);
            }
            ("unary_expression" | "binary_expression", Some(operand)) => {
                self.optional(function.field("left"));
                self.call_of(node, operand);
                return ExprId::UNKNOWN;
            }
            ("super", _) => (
                self.parent_constructor().unwrap_or(ExprId::UNKNOWN),
                Some(function),
            ),
            ("this", _) => (self.this(), Some(function)),
            _ => self.callee(function),
        };
        let callee = self.applied(callee, node.field("type_arguments"));
        let call = self.b.reserve();
        let list = node.field("arguments");
        let outer = self.b.symbol;
        self.enter_test_block(node, function);
        let arguments = list.map_or(Vec::new(), |list| self.arguments(list, call));
        self.b.symbol = outer;
        self.note_inheritance(function, list, &arguments);
        self.b.fill_call(call, callee, arguments);
        // A function that is called where it is written is no edge.
        if name.is_some() || !is_function(uncast(function)) {
            self.b.call_site(call, name, list.unwrap_or(node));
        }
        call
    }

    /// The class that the current one extends, as its heritage names it.
    fn parent_constructor(&self) -> Option<ExprId> {
        let facts = &self.b.facts;
        let Expr::This(class) = facts[self.frame.this] else {
            return None;
        };
        match facts[*facts[class].bases.first()?] {
            Expr::Instance(parent) => Some(parent),
            _ => None,
        }
    }

    fn arguments(&mut self, list: Node<'t>, call: ExprId) -> Vec<Argument> {
        let mut arguments = Vec::new();
        let mut nodes: Vec<_> = list.children().collect();
        if list.kind() == "template_string" {
            arguments.push(Argument::positional(ExprId::UNKNOWN));
            nodes = nodes.into_iter().filter_map(Node::first_child).collect();
        }
        for node in nodes {
            let index = arguments.len() as u32;
            arguments.push(if node.kind() == "spread_element" {
                Argument {
                    value: self.optional(node.first_child()),
                    passing: Passing::Spread,
                }
            } else if takes_context(node) {
                let expected = self.b.expr(Expr::Expected { call, index });
                Argument::positional(self.value(node, Context::expecting(expected)))
            } else {
                Argument::positional(self.expression(node))
            });
            let spread = node
                .first_child()
                .filter(|_| node.kind() == "spread_element");
            let index = index as usize;
            self.b
                .pass(spread.unwrap_or(node), arguments[index].value, call, index);
        }
        arguments
    }

    /// An opening tag, which calls its component with the attributes as one argument.
    pub(super) fn element(&mut self, tag: Node<'t>) -> ExprId {
        let is_component = |name: &Node<'t>| match name.kind() {
            "identifier" => !name.text().starts_with(char::is_lowercase),
            kind => kind == "member_expression",
        };
        let mut properties = ExprId::UNKNOWN;
        if let Some(component) = tag.field("name").filter(is_component) {
            let (callee, name) = self.callee(component);
            let callee = self.applied(callee, tag.field("type_arguments"));
            let call = self.framework_call(callee);
            self.b.site(SiteKind::Call, call, name.unwrap_or(component));
            properties = self.b.parameter_of(callee, 0);
        }
        for attribute in tag.fields("attribute") {
            match attribute.children().collect::<Vec<_>>()[..] {
                [name, value] if takes_context(value) => {
                    let expected = self.part_of(properties, name.text());
                    self.value(value, Context::expecting(expected));
                }
                _ => self.descend(attribute),
            }
        }
        ExprId::UNKNOWN
    }

    /// A call whose arguments are not written, and which the callee is free to ignore.
    fn framework_call(&mut self, callee: ExprId) -> ExprId {
        let arguments = Box::new([Argument {
            value: ExprId::UNKNOWN,
            passing: Passing::Spread,
        }]);
        self.b.expr(Expr::Call { callee, arguments })
    }

    /// Records the decorators as those of the current symbol.
    pub(super) fn decorators(&mut self, decorators: impl IntoIterator<Item = Node<'t>>) {
        for node in decorators.into_iter().filter_map(Node::first_child) {
            let function = node.field("function").unwrap_or(node);
            let name = function.field("property").unwrap_or(function);
            let callee = if function == node {
                let (callee, _) = self.callee(node);
                let call = self.framework_call(callee);
                self.b.site(SiteKind::Call, call, name);
                callee
            } else {
                let call = self.expression(node);
                self.b.callee_of(call)
            };
            self.b
                .named_site(SiteKind::Decorator, callee, name, function.name());
        }
    }
}
