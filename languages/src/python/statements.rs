//! Statements, and the paths that control takes through them.

use rkg_graph::{Expr, ExprId};

use super::{Dialect, Walker};
use crate::syntax::Node;

impl<'t, D: Dialect> Walker<'t, D> {
    pub(super) fn block_in(&mut self, node: Node<'t>, field: &str) {
        if let Some(block) = node.field(field) {
            self.block(block);
        }
    }

    /// A statement that means the same in every dialect.
    pub fn shared_statement(&mut self, node: Node<'t>) {
        match node.kind() {
            "import_statement" => self.import(node),
            "import_from_statement" => self.import_from(node),
            "future_import_statement" => {}
            "if_statement" => self.if_statement(node),
            "for_statement" | "while_statement" => self.loop_statement(node),
            "try_statement" => self.try_statement(node),
            "except_clause" => self.except_clause(node),
            "with_statement" => self.with_statement(node),
            "match_statement" => self.match_statement(node),
            "global_statement" => self.frame().globals.extend(node.children().map(Node::name)),
            "nonlocal_statement" => self
                .frame()
                .nonlocals
                .extend(node.children().map(Node::name)),
            "assert_statement" => {
                let mut parts = node.children();
                let test = self.condition(parts.next());
                parts.for_each(|message| self.statement(message));
                self.b.assume(&test.when_true);
            }
            "return_statement" => {
                let value = match node.first_child() {
                    Some(value) => self.expression(value),
                    None => self.b.expr(Expr::Null),
                };
                self.b.give_back(node, value);
                self.frame().returns.push(value);
                self.b.flow.leave();
            }
            "raise_statement" | "break_statement" | "continue_statement" => {
                self.block(node);
                self.b.flow.leave();
            }
            "expression_statement" | "block" | "else_clause" | "finally_clause" | "ERROR" => {
                self.block(node);
            }
            _ => {
                self.expression(node);
            }
        }
    }

    fn if_statement(&mut self, node: Node<'t>) {
        // Each `elif` is a fork inside the path on which the earlier tests failed. Every fork joins
        // all that is assigned inside it, so those past this many share the innermost.
        const MAX_FORKS: usize = 64;

        let mut open: Vec<(_, Vec<_>)> = Vec::new();
        for clause in [node].into_iter().chain(node.fields("alternative")) {
            if clause.kind() == "else_clause" {
                self.block(clause);
                continue;
            }
            let test = self.condition(clause.field("condition"));
            let fork = self.b.fork();
            self.b.assume(&test.when_true);
            self.block_in(clause, "consequence");
            let taken = self.b.end_path(fork);
            if let Some((_, paths)) = open.get_mut(MAX_FORKS - 1) {
                paths.push(taken);
                continue;
            }
            open.push((fork, vec![taken]));
            self.b.assume(&test.when_false);
        }
        for (fork, mut paths) in open.into_iter().rev() {
            paths.push(self.b.end_path(fork));
            self.b.join(fork, paths);
        }
    }

    fn loop_statement(&mut self, node: Node<'t>) {
        let test = self.condition(node.field("condition"));
        let fork = self.b.fork();
        self.b.assume(&test.when_true);
        self.loop_variable(node);
        self.block_in(node, "body");
        self.b.end_optional_path(fork);

        let fork = self.b.fork();
        self.block_in(node, "alternative");
        self.b.end_optional_path(fork);
    }

    /// Binds the variables of a `for`, in a statement or a comprehension.
    pub(super) fn loop_variable(&mut self, node: Node<'t>) {
        if let (Some(left), Some(right)) = (node.field("left"), node.field("right")) {
            let iterable = self.expression(right);
            let (start, next) = match node.child("async") {
                Some(_) => ("__aiter__", "__anext__"),
                None => ("__iter__", "__next__"),
            };
            let iterator = self.b.call_method(iterable, start, &[]);
            self.special_call(iterable, start, &[], right);
            self.special_call(iterator, next, &[], right);
            let item = self.b.call_method(iterator, next, &[]);
            self.assign_pattern(left, item);
        }
    }

    fn try_statement(&mut self, node: Node<'t>) {
        let clauses = |kind| node.children_of(kind);
        let fork = self.b.fork();
        self.block_in(node, "body");
        clauses("else_clause").for_each(|clause| self.block(clause));
        let mut paths = vec![self.b.end_path(fork)];
        for clause in clauses("except_clause") {
            self.statement(clause);
            paths.push(self.b.end_path(fork));
        }
        self.b.join(fork, paths);
        clauses("finally_clause").for_each(|clause| self.block(clause));
    }

    fn except_clause(&mut self, clause: Node<'t>) {
        let mut caught = ExprId::UNKNOWN;
        for child in clause.children() {
            match (child.kind(), child.role()) {
                ("block", _) => self.block(child),
                ("as_pattern", _) => {
                    let caught = self.tested_type(child.first_child());
                    self.assign_alias(child, caught);
                }
                (_, "alias") => self.assign_pattern(child, caught),
                _ => caught = self.tested_type(Some(child)),
            }
        }
    }

    fn with_statement(&mut self, node: Node<'t>) {
        let (enter, exit) = match node.child("async") {
            Some(_) => ("__aenter__", "__aexit__"),
            None => ("__enter__", "__exit__"),
        };
        for item in node.children_under("with_clause") {
            let Some(mut value) = item.field("value") else {
                continue;
            };
            if value.kind() == "parenthesized_expression" {
                value = value.first_child().unwrap_or(value);
            }
            let manager = match value.kind() {
                "as_pattern" => self.optional(value.first_child()),
                _ => self.expression(value),
            };
            self.special_call(manager, enter, &[], value);
            self.special_call(manager, exit, &[], value);
            if value.kind() == "as_pattern" {
                let entered = self.b.call_method(manager, enter, &[]);
                self.assign_alias(value, entered);
            }
        }
        self.block_in(node, "body");
    }

    fn assign_alias(&mut self, pattern: Node<'t>, value: ExprId) {
        if let Some(alias) = pattern.field("alias") {
            self.assign_pattern(alias.first_child().unwrap_or(alias), value);
        }
    }
}
