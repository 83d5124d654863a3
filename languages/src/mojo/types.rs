//! Types. They are expressions like any other, whose instances an annotation stands for.

use rkg_graph::{Argument, Expr, ExprId, Passing};

use super::Walker;
use crate::python::last_name;
use crate::spelling::is_camel_case;
use crate::syntax::Node;

/// Every struct has an instance of itself under this name. A parameter is a value if its bound
/// has one, and a type if that is a trait, which no syntax tells.
pub(super) const VALUE: &str = "$value";
/// What `pointer[]` gives. Loops once gave pointers, so `item[]` of anything else is the item.
pub(super) const POINTEE: &str = "$pointee";
/// The field of a literal whose type a variable takes from it.
pub(super) const STORED: &str = "__stored__";

impl<'t> Walker<'t> {
    /// A value of the type that `node` is.
    pub(super) fn ty(&mut self, node: Node<'t>) -> ExprId {
        let (left, right) = (node.field("left"), node.field("right"));
        match (node.kind(), left.zip(right)) {
            ("parenthesized_expression", _) if let Some(inner) = node.first_child() => {
                self.ty(inner)
            }
            // Of all numbers, only the width of a scalar tells overloads apart.
            ("integer", _) if node.text() == "1" => self.b.builtin_instance("_One", &[]),
            ("tuple", _) => {
                let parts = node.children().map(|part| self.ty(part)).collect();
                self.b.expr(Expr::Tuple(parts))
            }
            ("binary_operator", Some((left, right))) if node.child("&").is_some() => {
                let both = [self.ty(left), self.ty(right)];
                self.b.expr(Expr::Intersection(both.into()))
            }
            // What follows a `where`.
            ("boolean_operator", Some((left, condition))) => {
                let ty = self.ty(left);
                self.expression(condition);
                ty
            }
            _ => {
                let value = self.expression(node);
                self.instance_of(value)
            }
        }
    }

    fn instance_of(&mut self, ty: ExprId) -> ExprId {
        match self.b.facts[ty] {
            Expr::TypeOf(instance) => instance,
            Expr::Null => self.b.builtin_instance("NoneType", &[]),
            Expr::Unwrap { value, member } if member == VALUE => self.b.instance(value),
            _ => self.b.instance(ty),
        }
    }

    /// A generic type or function, with the values of its parameters.
    pub(super) fn applied(&mut self, generic: ExprId, given: &[Argument], at: Node<'t>) -> ExprId {
        let types = given.iter().zip(at.fields("subscript")).map(|(one, key)| {
            let written = match one.passing {
                Passing::Labelled(_) => key.children().nth(1),
                _ => Some(key),
            };
            let value = match written.filter(|it| it.kind() == "integer") {
                Some(number) => self.ty(number),
                None => self.instance_of(one.value),
            };
            Argument { value, ..*one }
        });
        let arguments: Box<[_]> = types.collect();
        let is_tuple = matches!(self.b.facts[generic], Expr::Name { name, .. } if name == "Tuple");
        if is_tuple
            && arguments
                .iter()
                .all(|one| one.passing == Passing::Positional)
        {
            let parts = arguments.iter().map(|one| one.value).collect();
            let tuple = self.b.expr(Expr::Tuple(parts));
            return self.b.type_of(tuple);
        }
        self.b.expr(Expr::Apply { generic, arguments })
    }
}

/// Whether this is `A & B` between traits, and not between numbers.
pub(super) fn joins_traits(node: Node<'_>) -> bool {
    let right = node.field("right").filter(|_| node.child("&").is_some());
    right.is_some_and(|right| {
        last_name(right).kind() == "identifier" && is_camel_case(last_name(right).text())
    })
}
