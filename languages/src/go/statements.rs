//! Statements.

use rkg_graph::{Expr, ExprId, SiteKind};

use super::expressions::{ELEMENT, KEY, last_name};
use super::{UNCALLED, Walker};
use crate::builder::Walk;
use crate::syntax::Node;

impl Walker {
    pub(super) fn statements(&mut self, parent: Node<'_>) {
        for child in parent.children() {
            self.statement(child);
        }
    }

    pub(super) fn statement(&mut self, node: Node<'_>) {
        match node.kind() {
            "package_clause" | "import_declaration" => {}
            "function_declaration" => self.function_declaration(node),
            "method_declaration" => self.method_declaration(node),
            "type_spec" | "type_alias" => self.type_declaration(node),
            "var_declaration" | "const_declaration" => self.variables(node),
            "block"
            | "if_statement"
            | "for_statement"
            | "expression_switch_statement"
            | "expression_case"
            | "default_case"
            | "communication_case" => {
                self.in_block(|this| this.statements(node));
            }
            "type_switch_statement" => self.in_block(|this| this.type_switch(node)),
            "short_var_declaration" | "assignment_statement" | "receive_statement" => {
                self.assignment(node);
            }
            "range_clause" => self.range(node),
            "inc_statement" | "dec_statement" => self.write_each(node),
            _ => {
                self.expression(node);
            }
        }
    }

    fn assignment(&mut self, node: Node<'_>) {
        let Some(right) = node.field("right") else {
            return self.statements(node);
        };
        let targets: Vec<_> = node.children_in("left").collect();
        // Outside a block, this is a fragment of a function that did not parse.
        if node.child(":=").is_some() && self.block.is_some() {
            self.define(&targets, right, node);
        } else if !self.assign_first_function(&targets, right, node) {
            let values = self.values(right, targets.len());
            let mut written = right.children();
            for (target, value) in targets.into_iter().zip(values) {
                if let (Some(place), Some(node)) = (self.write(target), written.next()) {
                    self.b.store(node, value, place);
                }
            }
        }
    }

    /// The values that the right side of an assignment gives to `count` variables.
    pub(super) fn values(&mut self, right: Node<'_>, count: usize) -> Vec<ExprId> {
        let written: Vec<_> = match right.kind() {
            "expression_list" => right.children().collect(),
            _ => vec![right],
        };
        let mut values: Vec<_> = written.iter().map(|one| self.expression(*one)).collect();
        if let [only] = values[..]
            && count > 1
            && matches!(self.b.facts[only], Expr::Call { .. } | Expr::Result(_))
        {
            return (0..count).map(|at| self.result_at(only, at)).collect();
        }
        // What is left over is the `ok` of a lookup, a receive or an assertion.
        values.resize(count, self.b.expr(Expr::Null));
        values
    }

    fn write_each(&mut self, targets: Node<'_>) {
        for target in targets.children() {
            self.write(target);
        }
    }

    /// Returns what is written to, unless it is a local variable.
    fn write(&mut self, target: Node<'_>) -> Option<ExprId> {
        match target.kind() {
            "identifier" if target.text() == "_" => None,
            "identifier" if self.b.is_local(target.name()) => {
                self.reassign(target);
                None
            }
            "identifier" | "selector_expression" => {
                let written = self.named(target, UNCALLED);
                self.b.site(SiteKind::Write, written, last_name(target));
                Some(written)
            }
            _ => Some(self.expression(target)),
        }
    }

    fn range(&mut self, clause: Node<'_>) {
        let ranged = self.optional(clause.field("right"));
        let Some(left) = clause.field("left") else {
            return;
        };
        if clause.child(":=").is_none() {
            return self.write_each(left);
        }
        // An iterator is a function that passes each item to the function that it is given.
        let of = self.b.parameter_of(ranged, 0);
        for ((index, part), name) in (0..).zip([KEY, ELEMENT]).zip(left.children()) {
            let yielded = self.b.parameter_of(of, index);
            let contained = self.part(ranged, part);
            let item = self.b.union([yielded, contained]);
            self.declare(name, item);
        }
    }

    fn type_switch(&mut self, node: Node<'_>) {
        if let Some(initializer) = node.field("initializer") {
            self.statement(initializer);
        }
        let tested = self.optional(node.field("value"));
        let alias = node.field("alias").and_then(Node::first_child);
        for case in node.children().filter(|child| child.role().is_empty()) {
            self.in_block(|this| {
                let types: Vec<_> = case.fields("type").map(|ty| this.ty(ty)).collect();
                let is_nil = case.field("type").is_some_and(|ty| ty.text() == "nil");
                if let Some(alias) = alias {
                    match types[..] {
                        [only] if !is_nil => this.declare(alias, only),
                        _ => this.declare(alias, tested),
                    }
                }
                for body in case.children().filter(|child| child.role().is_empty()) {
                    this.statement(body);
                }
            });
        }
    }
}
