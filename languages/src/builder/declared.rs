//! What a walker holds on to in a language where types are declared.

use rkg_graph::{ExprId, Parameter};

use crate::syntax::Node;

/// A named type, without a site for its use.
pub struct NamedType<'t> {
    /// The last name in it.
    pub name: Node<'t>,
    /// The type as a value, with its type arguments.
    pub applied: ExprId,
}

/// A parameter, and where it is written.
#[derive(Clone, Copy)]
pub struct Variable<'t> {
    /// As a caller sees it.
    pub outside: Parameter,
    /// Its type in the body.
    pub inside: ExprId,
    pub node: Node<'t>,
    pub name: Node<'t>,
}

impl Variable<'_> {
    pub fn local(&self) -> (Parameter, ExprId) {
        (self.outside, self.inside)
    }
}

/// The values that leave a body.
pub struct Exits {
    pub expected: ExprId,
    pub values: Vec<ExprId>,
}

impl Exits {
    pub fn expecting(expected: ExprId) -> Exits {
        Exits {
            expected,
            values: Vec::new(),
        }
    }
}
