//! Statements, and the paths that control takes through them.

use rkg_graph::{Expr, ExprId};

use super::{Dialect, NAMES, Walker};
use crate::builder::Test;
use crate::syntax::Node;

impl<'t, D: Dialect> Walker<'t, D> {
    fn block_in(&mut self, node: Node<'t>, field: &str) {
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
        let clauses = |kind| node.children().filter(move |child| child.kind() == kind);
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

    fn match_statement(&mut self, node: Node<'t>) {
        let subject = node.field("subject");
        let values: Vec<_> = node
            .fields("subject")
            .map(|one| self.expression(one))
            .collect();
        let value = match values[..] {
            [only] => only,
            _ => self.b.expr(Expr::Tuple(values.into())),
        };
        let place = subject.and_then(|subject| self.place(subject));

        let fork = self.b.fork();
        let mut paths = vec![self.b.end_path(fork)];
        for case in node.children_in("body") {
            let patterns: Vec<_> = case
                .children()
                .filter(|one| one.role().is_empty())
                .collect();
            let matched = match patterns[..] {
                [only] => self.pattern(only, value),
                _ => self.sequence_pattern(&patterns, value),
            };
            if let Some(place) = place {
                let test = self.b.type_test(place, value, matched);
                self.b.assume(&test.when_true);
            }
            let guard = self.condition(case.field("guard").and_then(Node::first_child));
            self.b.assume(&guard.when_true);
            self.block_in(case, "consequence");
            paths.push(self.b.end_path(fork));
        }
        self.b.join(fork, paths);
    }

    /// Binds the names in a `case` pattern. Returns `value` as the pattern narrows it.
    fn pattern(&mut self, node: Node<'t>, value: ExprId) -> ExprId {
        let parts: Vec<_> = node.children().collect();
        match (node.kind(), &parts[..]) {
            ("case_pattern", [only]) => self.pattern(*only, value),
            ("identifier", _) => {
                self.assign_pattern(node, value);
                value
            }
            ("dotted_name", [name]) => self.pattern(*name, value),
            ("dotted_name", _) => {
                self.dotted_value(node);
                value
            }
            ("as_pattern", [inner, name]) => {
                let matched = self.pattern(*inner, value);
                self.pattern(*name, matched)
            }
            ("union_pattern", _) => {
                let each: Vec<_> = parts.iter().map(|one| self.pattern(*one, value)).collect();
                self.b.union(each)
            }
            ("list_pattern" | "tuple_pattern", _) => self.sequence_pattern(&parts, value),
            ("class_pattern", [class, arguments @ ..]) => {
                let class = self.dotted_value(*class);
                let to = self.b.instance(class);
                let matched = self.b.expr(Expr::Narrow { value, to });
                for argument in arguments {
                    self.class_argument(*argument, matched);
                }
                matched
            }
            _ => {
                for part in parts {
                    self.pattern(part, ExprId::UNKNOWN);
                }
                value
            }
        }
    }

    fn sequence_pattern(&mut self, parts: &[Node<'t>], value: ExprId) -> ExprId {
        for (index, part) in parts.iter().enumerate() {
            let element = self.element_of(value, index);
            self.pattern(*part, element);
        }
        value
    }

    fn class_argument(&mut self, argument: Node<'t>, matched: ExprId) {
        let inner = argument.first_child().unwrap_or(argument);
        let parts: Vec<_> = inner.children().collect();
        if let ("keyword_pattern", [name, pattern]) = (inner.kind(), &parts[..]) {
            let field = self.b.member(matched, name.name(), NAMES);
            self.b.read(field, *name);
            self.pattern(*pattern, field);
        } else {
            self.pattern(argument, ExprId::UNKNOWN);
        }
    }

    fn dotted_value(&mut self, node: Node<'t>) -> ExprId {
        let mut value = None;
        for part in node.children() {
            value = Some(match value {
                None => self.b.read_name(part, NAMES),
                Some(of) => {
                    let member = self.b.member(of, part.name(), NAMES);
                    self.b.read(member, part)
                }
            });
        }
        value.unwrap_or(ExprId::UNKNOWN)
    }

    pub(super) fn condition(&mut self, node: Option<Node<'t>>) -> Test {
        node.map(|node| self.test(node).1).unwrap_or_default()
    }

    /// Walks an expression whose truth matters. Returns its value and what it shows.
    pub(super) fn test(&mut self, node: Node<'t>) -> (ExprId, Test) {
        match (node.kind(), node.first_child()) {
            ("parenthesized_expression", Some(inner)) => self.test(inner),
            ("not_operator", Some(inner)) => {
                let test = self.test(inner).1.negated();
                (self.built_in("bool", &[]), test)
            }
            ("boolean_operator", Some(left)) => {
                // `a or b` is `not (not a and not b)`.
                let is_or = node.child("or").is_some();
                let oriented = |test: Test| if is_or { test.negated() } else { test };
                let (left_value, left) = self.test(left);
                let left = oriented(left);
                let fork = self.b.fork();
                self.b.assume(&left.when_true);
                let right = node.field("right").map(|right| self.test(right));
                let (right_value, right) = right.unwrap_or((ExprId::UNKNOWN, Test::default()));
                self.b.end_optional_path(fork);
                let test = oriented(self.b.both(left, oriented(right)));
                (self.b.union([left_value, right_value]), test)
            }
            ("call", Some(callee)) if callee.text() == "isinstance" => {
                let value = self.expression(node);
                (value, self.isinstance(node, value).unwrap_or_default())
            }
            _ => (self.expression(node), Test::default()),
        }
    }

    fn isinstance(&mut self, node: Node<'t>, call: ExprId) -> Option<Test> {
        let Expr::Call { arguments, .. } = &self.b.facts[call] else {
            return None;
        };
        let (value, classes) = (arguments.first()?.value, arguments.get(1)?.value);
        let place = self.place(node.field("arguments")?.first_child()?)?;
        let ty = self.instance_of_any(classes);
        Some(self.b.type_test(place, value, ty))
    }

    fn tested_type(&mut self, classes: Option<Node<'t>>) -> ExprId {
        let classes = self.optional(classes);
        self.instance_of_any(classes)
    }

    /// An instance of a class, or of any in a tuple of classes.
    fn instance_of_any(&mut self, classes: ExprId) -> ExprId {
        let class = match &self.b.facts[classes] {
            Expr::Tuple(parts) => self.b.union(parts.clone()),
            _ => classes,
        };
        self.b.instance(class)
    }
}
