//! Blocks, variables, assignments and loops.

use rkg_graph::{Expr, ExprId, SiteKind, Space};

use super::{Home, Walker, after, name_of};
use crate::builder::Walk;
use crate::syntax::Node;

impl Walker {
    /// Walks the statements between a node's braces, for what they do.
    pub(super) fn block(&mut self, node: Node<'_>) {
        self.in_block(|this| {
            let parts = node.children();
            for list in parts.filter(|part| matches!(part.kind(), "statements" | "ERROR")) {
                this.statements(list, ExprId::UNKNOWN);
            }
        });
    }

    /// Walks a node's children as statements, and gives the value of the last.
    pub(super) fn statements(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let mut value = None;
        let mut statements = node.children().peekable();
        while let Some(statement) = statements.next() {
            let is_last = statements.peek().is_none();
            let expected = if is_last { expected } else { ExprId::UNKNOWN };
            value = self.statement(statement, expected);
            self.follow_receiver();
        }
        value.unwrap_or_else(|| self.unit())
    }

    /// Gives a value if the statement is an expression.
    pub(super) fn statement(&mut self, node: Node<'_>, expected: ExprId) -> Option<ExprId> {
        match node.kind() {
            "statements" => return Some(self.statements(node, expected)),
            "property_declaration" | "destructuring_declaration" => self.variables(node),
            "assignment" => self.assignment(node),
            "for_statement" => self.in_body(|this| this.for_loop(node)),
            "while_statement" => self.while_loop(node),
            "do_while_statement" => {
                // The condition sees the variables of the body.
                self.in_body(|this| {
                    for part in node.children() {
                        match part.kind() {
                            "control_structure_body" => this.statements(part, ExprId::UNKNOWN),
                            _ => this.expression(part),
                        };
                    }
                });
            }
            "annotation" => self.annotation(node, SiteKind::Read),
            "import_list" => self.members(node, Home::File),
            "label" | "package_header" => {}
            _ if self.declaration(node, Home::Block) => {}
            _ => return Some(self.expecting(Some(node), expected)),
        }
        None
    }

    pub(super) fn variables(&mut self, node: Node<'_>) {
        self.annotations(node, SiteKind::Read);
        let single = node.child("variable_declaration");
        let declared = single.and_then(|variable| self.type_in(variable));
        let value = match self.delegated(node) {
            Some(value) => value,
            None => self.expecting(after(node, "="), declared.unwrap_or(ExprId::UNKNOWN)),
        };
        match single {
            Some(variable) => self.declare(variable, declared, value),
            None => self.bind_pattern(node, value),
        }
    }

    /// Declares the variable, or the variables in brackets, that are children of `holder`.
    pub(super) fn bind_pattern(&mut self, holder: Node<'_>, value: ExprId) {
        for pattern in holder.children() {
            self.pattern(pattern, value);
        }
    }

    pub(super) fn pattern(&mut self, node: Node<'_>, value: ExprId) {
        match node.kind() {
            "variable_declaration" => {
                let declared = self.type_in(node);
                self.declare(node, declared, value);
            }
            "multi_variable_declaration" => {
                for (index, part) in node.children_of("variable_declaration").enumerate() {
                    let getter = self.extended(value, component(index).as_str(), Space::FUNCTION);
                    let component = self.b.call(getter, &[]);
                    self.pattern(part, component);
                }
            }
            _ => {}
        }
    }

    pub(super) fn declare(&mut self, variable: Node<'_>, declared: Option<ExprId>, value: ExprId) {
        let Some(name) = variable.child("simple_identifier").map(name_of) else {
            return;
        };
        let ty = declared.unwrap_or_else(|| match self.b.facts[value] {
            Expr::Decl(_) | Expr::Parameter { .. } | Expr::Call { .. } => value,
            _ => self.b.like(value),
        });
        self.b.declare(name, ty);
        self.b.set_declared_type(name, ty);
        if declared.is_some() {
            self.b.note_initial_value(name, value);
        }
    }

    fn for_loop(&mut self, node: Node<'_>) {
        let items = self.optional(after(node, "in"));
        let at = node.child("in").unwrap_or(node);
        let iterator = self.operator(items, "iterator", &[], at);
        let item = self.b.call_method(iterator, "next", &[]);
        self.bind_pattern(node, item);
        self.branch(node.child("control_structure_body"), ExprId::UNKNOWN);
    }

    fn while_loop(&mut self, node: Node<'_>) {
        let test = self.condition(node.first_child());
        self.in_body(|this| {
            this.b.assume(&test.when_true);
            this.branch(node.child("control_structure_body"), ExprId::UNKNOWN);
        });
    }
}

/// The function that gives the part at `index` of a value that is taken apart.
pub(super) fn component(index: usize) -> String {
    format!("component{}", index + 1)
}
