//! Calls under [`Nominal::tupled_arguments`](super::Nominal::tupled_arguments), where a tuple may be
//! passed for several arguments, and several for one.

use rkg_graph::{Argument, ExprId};

use crate::calls::{Call, Callee};
use crate::evaluate::Evaluator;
use crate::pairing::pair_arguments;
use crate::ty::{Callable, Ty};

impl<'w> Evaluator<'w> {
    /// The type of an argument. Where several go to one parameter, it is the tuple of them all.
    pub fn argument_type(
        &mut self,
        callable: &Callable<'w>,
        call: Call<'w>,
        index: usize,
    ) -> Ty<'w> {
        let is_packed = self.nominal().tupled_arguments
            && !callable.is_curried()
            && call.arguments.len() > 1
            && matches!(callable.parameters(), [only] if only.variadic.is_none());
        if !is_packed {
            return self.ty(call.file, call.arguments[index].value);
        }
        let parts = call.arguments.iter().map(|it| self.ty(call.file, it.value));
        Ty::Tuple(parts.collect())
    }

    /// The parts of the call's one argument, if that is a tuple or nothing, and some overload of a
    /// method takes as many.
    pub fn parts_of_argument(&mut self, call: Call<'w>) -> Option<Vec<Ty<'w>>> {
        let ([only], true) = (call.arguments, self.nominal().tupled_arguments) else {
            return None;
        };
        let parts = match self.ty(call.file, only.value) {
            Ty::Tuple(parts) => parts.to_vec(),
            nothing if self.is_void(&nothing) => Vec::new(),
            _ => return None,
        };
        let callee = self.ty(call.file, call.callee);
        let spread = vec![Argument::positional(ExprId::UNKNOWN); parts.len()];
        let takes_parts = |one: &Callee<'w>| {
            !one.callable.is_curried() && pair_arguments(&one.callable, &spread).complete
        };
        self.overloads_of(&callee)
            .iter()
            .any(takes_parts)
            .then_some(parts)
    }

    /// Whether the call's one argument may be a tuple that stands for several.
    pub fn may_pass_tuple(&mut self, call: Call<'w>) -> bool {
        self.nominal().tupled_arguments
            && matches!(call.arguments, [only] if !matches!(self.ty(call.file, only.value), Ty::Instance(..) | Ty::Function(_)))
    }

    /// Whether `function` has overloads that differ in their parameter at `index`, which then says
    /// nothing of a variable that is passed to it.
    pub fn overloads_differ(&mut self, function: &Ty<'w>, index: usize) -> bool {
        if !self.nominal().tupled_arguments {
            return false;
        }
        let mut types = Vec::new();
        for callee in self.overloads_of(function) {
            let parameter = callee.callable.parameters().get(index);
            types.extend(parameter.map(|it| self.in_callable(&callee.callable, it.value)));
        }
        types.windows(2).any(|pair| pair[0] != pair[1])
    }
}
