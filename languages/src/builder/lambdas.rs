//! Functions as values: lambdas, and references to methods that may be overloaded.

use rkg_graph::{Argument, DeclKind, ExprId, Name, Parameter, Passing, SiteKind, Variadic};

use super::Builder;
use crate::syntax::Node;

impl Builder {
    /// A lambda with these parameters and this result.
    pub fn function_value(&mut self, parameters: Vec<Parameter>, result: ExprId) -> ExprId {
        let decl = self.decl(Name::default(), DeclKind::Lambda);
        self.set_signature(decl, parameters, result);
        self.named(decl)
    }

    /// A reference to `method`, with its site under `name`. It is a lambda that passes on whatever
    /// the `expected` function type gives it.
    pub fn reference(
        &mut self,
        method: ExprId,
        expected: ExprId,
        at: Node<'_>,
        name: Name,
    ) -> ExprId {
        let given = Argument {
            value: expected,
            passing: Passing::Forwarded,
        };
        let call = self.reserve();
        self.fill_call(call, method, vec![given]);
        self.named_site(SiteKind::Read, call, at, name);
        let any = Parameter {
            variadic: Some(Variadic::Positional),
            ..Parameter::required(Name::default(), ExprId::UNKNOWN)
        };
        self.function_value(vec![any], call)
    }
}
