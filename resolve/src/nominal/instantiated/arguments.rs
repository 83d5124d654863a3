//! The type arguments that a call infers for one overload, and how its arguments then fit.

use rkg_graph::DeclKind;

use super::fits::is_vague;
use super::{Slot, is_written_function};
use crate::calls::Call;
use crate::evaluate::Evaluator;
use crate::inference::Inference;
use crate::nominal::Fit;
use crate::ty::{Callable, Subst, Ty};
use crate::world::DeclRef;

impl<'w> Evaluator<'w> {
    /// Gives each slot its wanted type and its fit. Returns whether the type arguments are within
    /// their bounds, unless the overload does not apply.
    pub(super) fn fill_slots(
        &mut self,
        callable: &Callable<'w>,
        call: Call<'w>,
        slots: &mut [Slot<'w>],
    ) -> Option<Fit> {
        let own = match callable.decl.get().kind {
            DeclKind::Function => self.type_parameters(callable.decl),
            _ => Vec::new(),
        };
        let mut open = own.clone();
        open.retain(|var| callable.subst.get(*var).is_none());
        let mut subst = self.inferred(callable, call, slots, &open);
        for &var in &open {
            if subst.get(var).is_none() {
                let may_tell =
                    |slot: &Slot<'w>| slot.mentions(var) && self.may_tell(slot, var, call);
                if !callable.decl.file.is_prelude() && !slots.iter().any(may_tell) {
                    return None;
                }
                subst = subst.or([(var, Ty::Unknown)]);
            }
        }

        for slot in slots {
            slot.wanted = self.substitute(&slot.declared, &subst);
            let is_bare = matches!(slot.declared, Ty::Var(var) if open.contains(&var));
            slot.fit = match &slot.actual {
                actual if is_bare && is_vague(&slot.wanted) && !self.lacks_type(actual) => Fit::Yes,
                actual if slot.is_receiver => self.converts_by_itself(&slot.wanted, actual),
                actual => self.argument_fit(&slot.wanted, actual, call),
            };
            if slot.fit == Fit::No {
                return None;
            }
        }
        let mut fit = Fit::Yes;
        for var in own {
            let argument = subst.get(var).unwrap_or(&Ty::Unknown);
            let is_void = |part: &Ty<'w>| self.is_void(part);
            let has_void = matches!(argument, Ty::Instance(..)) && argument.any(&mut { is_void });
            if has_void || !callable.decl.file.is_prelude() && !self.can_be_boxed(argument) {
                return None;
            }
            let is_described = matches!(argument, Ty::Instance(it, _) if it.file.is_prelude());
            for bound in self.bases(var, &Subst::default()) {
                fit = fit.min(match self.erased(&bound) {
                    // A prelude lists only the interfaces that it describes.
                    Ty::External(_) if is_described => Fit::Yes,
                    bound => self.converts_by_itself(&bound, argument),
                });
            }
        }
        (fit > Fit::No).then_some(fit)
    }

    /// The callable's type arguments, with those of the `open` parameters that the slots show.
    fn inferred(
        &mut self,
        callable: &Callable<'w>,
        call: Call<'w>,
        slots: &[Slot<'w>],
        open: &[DeclRef<'w>],
    ) -> Subst<'w> {
        let mut inference = Inference::default();
        let telling = |slot: &&Slot<'w>| open.iter().any(|var| slot.mentions(*var));
        let (functions, plain): (Vec<_>, Vec<_>) =
            (slots.iter().filter(telling)).partition(|slot| is_written_function(&slot.actual));
        for slot in plain.into_iter().chain(functions) {
            let (pattern, actual) = (&slot.declared, &slot.actual);
            match (pattern, actual) {
                (Ty::Var(_), _) if self.lacks_type(actual) => {}
                (Ty::Var(var), _) => {
                    self.unify(pattern, actual, &mut inference);
                    inference.widen(*var, actual.clone());
                }
                (_, Ty::Function(_)) => self.infer_from_function(slot, call, &mut inference),
                // What holds a lambda is not asked for the lambda's result.
                _ if actual.any(&mut is_written_function) => {}
                _ => self.unify(pattern, actual, &mut inference),
            }
        }
        let mut entries = Vec::new();
        for (var, ty) in inference.into_subst().entries() {
            if open.contains(var) {
                entries.push((*var, self.widest(ty)));
            }
        }
        callable.subst.or(entries)
    }

    /// Of the types that arguments offer for a type parameter, the one that takes all the others.
    /// If there is none, any of them shows that the overload does not apply.
    fn widest(&mut self, offered: &Ty<'w>) -> Ty<'w> {
        let types: Vec<_> = (offered.alternatives().iter())
            .map(|one| self.boxed(one))
            .collect();
        let takes_all = |one: &&Ty<'w>| {
            let fits = types.iter().map(|other| self.converts(one, other));
            fits.min()
        };
        let widest = types.iter().rev().max_by_key(takes_all);
        widest.cloned().unwrap_or(Ty::Unknown)
    }

    /// Whether an argument that gave a type parameter nothing could have, if more were known.
    fn may_tell(&mut self, slot: &Slot<'w>, var: DeclRef<'w>, call: Call<'w>) -> bool {
        let is_bare = slot.declared == Ty::Var(var);
        let is_empty = slot.actual == Ty::Null || self.is_untyped(&slot.actual);
        if is_empty || is_bare && self.lacks_type(&slot.actual) {
            return false;
        }
        if let (Ty::Function(functions), true) = (&slot.actual, call.reads_lambdas) {
            let result = self.result(&functions[0]);
            if self.is_untyped(&result) && self.lacks_type(&slot.actual) {
                return false;
            }
        }
        // A lambda is given its parameters, so only what it returns can tell.
        if self.lacks_type(&slot.actual)
            && let Some(shape) = self.function_shape(&slot.declared)
        {
            return mentions(&self.result(&shape), var);
        }
        let mut is_open = |ty: &Ty<'w>| {
            is_vague(ty) || matches!(ty, Ty::Function(_) | Ty::External(_)) || *ty == Ty::Var(var)
        };
        slot.actual.any(&mut is_open) || !self.lineage(&slot.actual).opaque.is_empty()
    }
}

impl<'w> Slot<'w> {
    fn mentions(&self, var: DeclRef<'w>) -> bool {
        mentions(&self.declared, var)
    }
}

fn mentions<'w>(ty: &Ty<'w>, var: DeclRef<'w>) -> bool {
    ty.any(&mut |part| match part {
        // A tuple with names is an object, whose parts cannot be seen from here.
        Ty::Instance(decl, _) => decl.get().kind == DeclKind::Object,
        _ => *part == Ty::Var(var),
    })
}
