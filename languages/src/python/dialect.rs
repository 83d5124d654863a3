//! What sets Python apart from the other languages that are read with its grammar.

use rkg_graph::ExprId;

use super::Walker;
use crate::syntax::Node;

/// A language with Python's statements, operators and imports, and with declarations, calls and
/// variables of its own. What it does not read itself, it leaves to
/// [`shared_statement`](Walker::shared_statement) and
/// [`shared_expression`](Walker::shared_expression).
pub(crate) trait Dialect: Sized {
    /// Whether the operands decide which of an operator's methods runs, and so what it gives.
    const HAS_OVERLOADS: bool;

    /// The prelude's name for a type that Python has built in.
    fn built_in(python: &str) -> &str;

    /// Walks the children of a node.
    fn block<'t>(walker: &mut Walker<'t, Self>, node: Node<'t>);

    fn statement<'t>(walker: &mut Walker<'t, Self>, node: Node<'t>);

    fn expression<'t>(walker: &mut Walker<'t, Self>, node: Node<'t>) -> ExprId;

    /// Gives a value to a name or an attribute.
    fn assign_name<'t>(walker: &mut Walker<'t, Self>, name: Node<'t>, value: ExprId);
}

impl<'t, D: Dialect> Walker<'t, D> {
    pub fn built_in(&mut self, python: &str, type_arguments: &[ExprId]) -> ExprId {
        self.b.builtin_instance(D::built_in(python), type_arguments)
    }

    pub fn block(&mut self, node: Node<'t>) {
        D::block(self, node);
    }

    pub fn statement(&mut self, node: Node<'t>) {
        D::statement(self, node);
    }

    pub fn expression(&mut self, node: Node<'t>) -> ExprId {
        D::expression(self, node)
    }

    pub fn assign_name(&mut self, name: Node<'t>, value: ExprId) {
        D::assign_name(self, name, value);
    }
}

pub(crate) struct Python;

impl Dialect for Python {
    const HAS_OVERLOADS: bool = false;

    fn built_in(python: &str) -> &str {
        python
    }

    fn block<'t>(walker: &mut Walker<'t>, node: Node<'t>) {
        for child in node.children() {
            walker.statement(child);
        }
    }

    fn statement<'t>(walker: &mut Walker<'t>, node: Node<'t>) {
        match node.kind() {
            "function_definition" | "class_definition" | "decorated_definition" => {
                walker.definition(node);
            }
            "type_alias_statement" => walker.type_alias(node),
            _ => walker.shared_statement(node),
        }
    }

    fn expression<'t>(walker: &mut Walker<'t>, node: Node<'t>) -> ExprId {
        match node.kind() {
            "call" => walker.call(node),
            "subscript" => walker.subscript(node),
            "assignment" => walker.assignment(node),
            "augmented_assignment" => walker.augmented_assignment(node),
            "lambda" => walker.lambda(node, ExprId::UNKNOWN),
            _ => walker.shared_expression(node),
        }
    }

    fn assign_name<'t>(walker: &mut Walker<'t>, name: Node<'t>, value: ExprId) {
        walker.assign_variable(name, value);
    }
}
