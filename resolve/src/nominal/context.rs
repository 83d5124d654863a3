//! What a call's surroundings say of its overload, where types flow inwards too.

use rkg_graph::{Expr, Name, Space};

use super::Fit;
use crate::calls::{Call, Callee, Route};
use crate::evaluate::Evaluator;
use crate::pairing::pair_arguments;
use crate::ty::Ty;

impl<'w> Evaluator<'w> {
    /// An argument such as `.north` is a member of whichever type is expected of it. Once the
    /// parameter of some overload has that member, those that surely lack it drop out.
    pub(super) fn narrow_by_member_names(
        &mut self,
        overloads: &mut Vec<Callee<'w>>,
        call: Call<'w>,
    ) {
        let facts = call.file.facts();
        for (index, argument) in call.arguments.iter().enumerate() {
            if overloads.len() > 1
                && let Expr::Member { of, name, .. } = facts[argument.value]
                && facts[of] == Expr::Null
            {
                let each = overloads.iter();
                let fits = each.map(|one| self.parameter_has(one, call, index, name));
                let fits: Vec<_> = fits.collect();
                if fits.contains(&Fit::Yes) {
                    let mut fits = fits.iter();
                    overloads.retain(|_| fits.next() != Some(&Fit::No));
                }
            }
        }
    }

    fn parameter_has(
        &mut self,
        callee: &Callee<'w>,
        call: Call<'w>,
        index: usize,
        name: Name,
    ) -> Fit {
        let pairing = pair_arguments(&callee.callable, call.arguments);
        let Some(parameter) = pairing.parameters[index] else {
            return Fit::Maybe;
        };
        let declared = self.in_callable(&callee.callable, parameter.value);
        let wanted = self.converted_from(&declared).unwrap_or(declared.clone());
        let has = [&wanted, &declared].into_iter().any(|ty| {
            let member = self.member(&ty.as_value(), name, Space::VALUE);
            member.decls().iter().any(|decl| decl.get().is_static)
        });
        match wanted {
            _ if has => Fit::Yes,
            Ty::Unknown | Ty::External(_) | Ty::Projection(..) => Fit::Maybe,
            _ => Fit::No,
        }
    }

    /// Of overloads that the arguments fit alike, keeps those whose result fits its place.
    pub(super) fn narrow_by_result(&mut self, overloads: &mut Vec<Callee<'w>>, call: Call<'w>) {
        let Some(expected) = call.result else {
            return;
        };
        let expected = self.ty(call.file, expected);
        if !matches!(expected, Ty::Instance(..)) || self.is_void(&expected) {
            return;
        }
        let mut kept = overloads.clone();
        kept.retain(|one| match (&one.route, one.callable.signature()) {
            (Route::Direct, Some(signature)) => {
                let result = self.in_callable(&one.callable, signature.result);
                matches!(result, Ty::Var(_)) || self.is_convertible(&expected, &result) != Fit::No
            }
            _ => true,
        });
        if !kept.is_empty() {
            *overloads = kept;
        }
    }

    /// Of two overloads that differ only in that one is async, a caller that can wait gets that
    /// one, and any other caller the other.
    pub(super) fn narrow_by_waiting(&mut self, overloads: &mut Vec<Callee<'w>>, call: Call<'w>) {
        let suits = |one: &Callee<'w>| {
            one.callable.signature().is_some_and(|it| it.is_async) == call.is_async
        };
        let suited: Vec<_> = overloads.iter().filter(|one| suits(one)).cloned().collect();
        if self
            .guard
            .may_scan(suited.len() * (overloads.len() - suited.len()))
        {
            overloads.retain(|one| {
                let is_twin =
                    |other: &Callee<'w>| self.same_parameters(&one.callable, &other.callable);
                suits(one) || !suited.iter().any(is_twin)
            });
        }
    }
}
