//! Conditions, and what they show about types.

use rkg_graph::{Expr, ExprId};

use super::{Dialect, Walker};
use crate::builder::Test;
use crate::syntax::Node;

impl<'t, D: Dialect> Walker<'t, D> {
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

    pub(super) fn tested_type(&mut self, classes: Option<Node<'t>>) -> ExprId {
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
