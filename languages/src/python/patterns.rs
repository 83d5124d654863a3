//! `match`, and the patterns of its cases.

use rkg_graph::{Expr, ExprId};

use super::{Dialect, NAMES, Walker};
use crate::syntax::Node;

impl<'t, D: Dialect> Walker<'t, D> {
    pub(super) fn match_statement(&mut self, node: Node<'t>) {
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
}
