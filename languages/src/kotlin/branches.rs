//! `if`, `when`, `try` and jumps, with the smart casts that their conditions make.

use rkg_graph::{Expr, ExprId};

use super::{THIS, Walker, after, name_of};
use crate::builder::{Place, Test, Walk};
use crate::syntax::Node;

/// The value of a `when`'s subject, and the place that its tests narrow.
#[derive(Clone, Copy)]
struct Subject {
    value: ExprId,
    place: Option<Place>,
}

impl Walker {
    /// Walks one branch in a block of its own, and gives its value.
    pub(super) fn branch(&mut self, body: Option<Node<'_>>, expected: ExprId) -> ExprId {
        self.in_block(|this| {
            this.follow_receiver();
            match body {
                Some(body) => this.statements(body, expected),
                None => this.b.expr(Expr::Null),
            }
        })
    }

    pub(super) fn conditional(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let test = self.condition(node.field("condition"));
        let values = self.both_sides(test, |this, side| this.branch(node.field(side), expected));
        self.b.either(values)
    }

    pub(super) fn when(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        self.in_block(|this| {
            let subject = node.child("when_subject").map(|it| this.subject(it));
            let fork = this.b.fork();
            let (mut values, mut paths) = (Vec::new(), Vec::new());
            // What the failed tests of the entries so far have shown, as `!is` does.
            let mut shown = Vec::new();
            for entry in node.children().filter(|it| it.kind() != "when_subject") {
                if entry.kind() != "when_entry" {
                    this.expression(entry);
                    continue;
                }
                this.b.assume(&shown);
                let test = this.entry_test(entry, subject);
                this.b.assume(&test.when_true);
                if let Some(guard) = entry.child("guard_condition") {
                    let guard = this.condition(guard.first_child());
                    this.b.assume(&guard.when_true);
                } else if !test.when_false.is_empty() {
                    shown = test.when_false;
                }
                values.push(this.branch(entry.child("control_structure_body"), expected));
                paths.push(this.b.end_path(fork));
            }
            if !node.children().any(|entry| entry.child("else").is_some()) {
                paths.push(this.b.end_path(fork));
            }
            this.b.join(fork, paths);
            this.b.either(values)
        })
    }

    fn subject(&mut self, node: Node<'_>) -> Subject {
        let written = node.children().last();
        let (value, place) = self.placed(written);
        let variable = node.child("variable_declaration");
        let Some(name) = variable.and_then(|it| it.child("simple_identifier")) else {
            return Subject { value, place };
        };
        self.bind_pattern(node, value);
        let place = Place::Name(name_of(name));
        Subject {
            value: self.b.flow.value(place).unwrap_or(value),
            place: Some(place),
        }
    }

    fn entry_test(&mut self, entry: Node<'_>, subject: Option<Subject>) -> Test {
        let mut tests = Vec::new();
        for condition in entry
            .children_of("when_condition")
            .filter_map(Node::first_child)
        {
            tests.push(match (condition.kind(), subject) {
                ("type_test", Some(subject)) => self.type_test(condition, subject),
                ("range_test", Some(subject)) => {
                    let range = self.optional(condition.first_child());
                    self.operator(range, "contains", &[subject.value], condition);
                    Test::default()
                }
                _ => self.condition(Some(condition)),
            });
        }
        // Where one of several holds, none is certain.
        tests.pop().filter(|_| tests.is_empty()).unwrap_or_default()
    }

    /// Walks a condition, and gives what it shows.
    pub(super) fn condition(&mut self, node: Option<Node<'_>>) -> Test {
        let Some(node) = node else {
            return Test::default();
        };
        match node.kind() {
            "parenthesized_expression" => self.condition(node.first_child()),
            "prefix_expression" if node.child("!").is_some() => {
                self.condition(node.first_child()).negated()
            }
            "conjunction_expression" => self.both(node, |test| test),
            "disjunction_expression" => self.both(node, Test::negated).negated(),
            "check_expression" if node.child("is").is_some() => {
                let (value, place) = self.placed(node.first_child());
                self.type_test(node, Subject { value, place })
            }
            _ => {
                self.expression(node);
                Test::default()
            }
        }
    }

    /// `a && b`, or with each side turned round, `!a && !b`.
    fn both(&mut self, node: Node<'_>, turn: fn(Test) -> Test) -> Test {
        let left = turn(self.condition(node.first_child()));
        let right = self.in_body(|this| {
            this.b.assume(&left.when_true);
            this.follow_receiver();
            turn(this.condition(node.children().skip(1).last()))
        });
        self.b.both(left, right)
    }

    /// `is` or `!is`. That a value is not of some type shows nothing.
    fn type_test(&mut self, node: Node<'_>, subject: Subject) -> Test {
        let (Some(ty), Some(place)) = (self.type_after(node, "is"), subject.place) else {
            return Test::default();
        };
        let test = Test {
            when_false: Vec::new(),
            ..self.b.type_test(place, subject.value, ty)
        };
        match node.child("!") {
            Some(_) => test.negated(),
            None => test,
        }
    }

    /// After `value as Type`, the value is known to be of that type.
    pub(super) fn cast(&mut self, node: Node<'_>) -> ExprId {
        let (value, place) = self.placed(node.first_child());
        let ty = self.type_in(node).unwrap_or(ExprId::UNKNOWN);
        if let Some(place) = place.filter(|_| node.child("as").is_some()) {
            let test = self.b.type_test(place, value, ty);
            self.b.assume(&test.when_true);
        }
        ty
    }

    /// Walks an expression. Gives its place too, if it is one that a test can narrow.
    fn placed(&mut self, node: Option<Node<'_>>) -> (ExprId, Option<Place>) {
        let value = self.optional(node);
        let named = std::iter::successors(Some(value), |value| match self.b.facts[*value] {
            Expr::Narrow { value, .. } => Some(value),
            _ => None,
        });
        let place = node.and_then(|node| match node.kind() {
            "simple_identifier" => Some(Place::Name(name_of(node))),
            "this_expression" => Some(Place::Name(node.name())).filter(|_| node.text() == THIS),
            "navigation_expression" => match self.b.facts[named.last()?] {
                Expr::Member { of, name, .. } => Some(Place::Member(of, name)),
                _ => None,
            },
            _ => None,
        });
        (value, place)
    }

    pub(super) fn attempt(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let fork = self.b.fork();
        let mut values = vec![self.branch(node.child("statements"), expected)];
        let mut paths = vec![self.b.end_path(fork)];
        for handler in node.children_of("catch_block") {
            values.push(self.in_block(|this| {
                let caught = this.type_in(handler);
                this.declare(handler, caught, ExprId::UNKNOWN);
                this.branch(handler.child("statements"), expected)
            }));
            paths.push(self.b.end_path(fork));
        }
        self.b.join(fork, paths);
        if let Some(last) = node.child("finally_block") {
            self.block(last);
        }
        self.b.either(values)
    }

    pub(super) fn jump(&mut self, node: Node<'_>) -> ExprId {
        match after(node, "return") {
            Some(value) => self.expecting(Some(value), self.expected_result),
            None => self.optional(node.children().find(|it| it.kind() != "label")),
        };
        self.b.flow.leave();
        self.b.expr(Expr::Null)
    }
}
