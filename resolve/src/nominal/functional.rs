//! Functional interfaces: those with one abstract method, which a lambda can implement.

use rkg_graph::{DeclKind, Expr};

use super::{Fit, Ranking};
use crate::calls::{Call, Callee, Route};
use crate::evaluate::Evaluator;
use crate::members::Wanted;
use crate::ty::{Callable, Ty};

impl<'w> Evaluator<'w> {
    /// The one method that `ty` leaves to its implementers, if it is an interface that has one.
    pub fn functional_method(&mut self, ty: &Ty<'w>) -> Option<Callable<'w>> {
        let lineage = self.lineage(ty);
        let interface = lineage.layers.first()?.decl;
        if self.has_conformance() || interface.get().kind != DeclKind::Interface {
            return None;
        }
        if let Some(mark) = self.nominal().lambda_member {
            interface.members()?.get().named(mark.into()).first()?;
        }
        let mut names = Vec::new();
        for layer in &lineage.layers {
            let facts = layer.decl.file.facts();
            let bindings = &layer.decl.members()?.get().bindings;
            names.extend(bindings.iter().filter_map(|one| match facts[one.value] {
                Expr::Decl(id) if facts[id].is_abstract => Some(one.name),
                _ => None,
            }));
        }
        names.sort_unstable();
        names.dedup();

        let mut found = None;
        for name in names {
            let wanted = Wanted::method(ty, name);
            // To declare again what every instance has leaves nothing to implement.
            if !self.root_method(wanted).exists()
                && let Ty::Function(overloads) = self.nominal_member(&lineage.layers, wanted).ty
            {
                for method in overloads.iter().filter(|one| one.decl.get().is_abstract) {
                    if found.replace(method.clone()).is_some() {
                        return None;
                    }
                }
            }
        }
        found
    }

    /// What a lambda has to be, to have this type.
    pub(super) fn lambda_signature(&mut self, ty: &Ty<'w>) -> Option<Callable<'w>> {
        match ty {
            Ty::Function(overloads) => overloads.first().cloned(),
            _ if self.ranking() == Ranking::Instantiated => self.function_shape(ty),
            _ => self.functional_method(ty),
        }
    }

    pub(super) fn lambda_fit(&mut self, wanted: &Ty<'w>, lambda: &Callable<'w>) -> Fit {
        let Some(method) = self.lambda_signature(wanted) else {
            let is_class =
                matches!(wanted, Ty::Instance(decl, _) if decl.get().kind == DeclKind::Type);
            return Fit::at_best_maybe(!is_class && !self.lineage(wanted).opaque.is_empty());
        };
        let (Some(declared), Some(written)) = (method.signature(), lambda.signature()) else {
            return Fit::Maybe;
        };
        if method.is_curried() && lambda.is_curried() {
            return self.first_parameter_fit(&method, lambda);
        }
        if let Some(call) = Call::at(lambda.decl.file, written.result)
            && call.is_reference()
        {
            return self.reference_fit(call, declared.parameters.len());
        }
        let (mut given, mut taken) = (declared.parameters.len(), written.parameters.len());
        // To all but a lambda, a receiver is one more parameter.
        if lambda.decl.get().kind != DeclKind::Lambda && lambda.decl.get().symbol.is_none() {
            given += usize::from(declared.takes_receiver);
            taken += usize::from(written.takes_receiver);
        }
        let optional = written.parameters.iter().filter(|one| one.optional).count();
        let has_arity = written.lenient || (taken - optional..=taken).contains(&given);
        let lacks_result = self.gives_result(lambda) == Some(false) && self.wants_result(wanted);
        // Where nothing is a value too, a type parameter can stand for it.
        let lacks_result = lacks_result
            && !(self.has_conformance() && matches!(self.result_of(wanted), Ty::Var(_)));
        Fit::certain(has_arity && !lacks_result)
    }

    /// Curried functions have no arity to tell them apart, so their first parameters do.
    fn first_parameter_fit(&mut self, wanted: &Callable<'w>, given: &Callable<'w>) -> Fit {
        let (Some(passed), Some(taken)) = (wanted.parameters().first(), given.parameters().first())
        else {
            return Fit::Maybe;
        };
        let passed = self.in_callable(wanted, passed.value);
        match (&passed, self.in_callable(given, taken.value)) {
            (Ty::Instance(..), taken @ Ty::Instance(..)) => self
                .guarded(|this| this.is_assignable(&taken, &passed))
                .unwrap_or(Fit::Maybe),
            (Ty::Instance(..), Ty::Var(_)) => Fit::Maybe,
            (_, Ty::Unknown) if self.is_void(&passed) => Fit::Maybe,
            _ => Fit::Yes,
        }
    }

    /// Whether the method that is referred to can be given `count` values.
    fn reference_fit(&mut self, reference: Call<'w>, count: usize) -> Fit {
        let method = self.ty(reference.file, reference.callee);
        let overloads = self.overloads_of(&method);
        let Some(first) = overloads.first() else {
            return Fit::Maybe;
        };
        if self.library_may_overload(first, reference) {
            return Fit::Maybe;
        }
        let mut best = Fit::No;
        for callee in &overloads {
            let Some(signature) = callee.callable.signature() else {
                return Fit::Maybe;
            };
            let taken =
                signature.parameters.len() + usize::from(self.is_unbound(callee, reference));
            let is_variadic = callee.callable.is_variadic();
            best = best.max(match callee.callable.decl.file.is_prelude() {
                true => Fit::Maybe,
                false => Fit::certain(count == taken || is_variadic && count + 1 >= taken),
            });
        }
        best
    }

    /// Whether the reference is to an instance method through its type, which takes its receiver
    /// first.
    pub(super) fn is_unbound(&mut self, callee: &Callee<'w>, reference: Call<'w>) -> bool {
        matches!(callee.route, Route::Direct)
            && !callee.callable.decl.get().is_static
            && matches!(reference.file.facts()[reference.callee], Expr::Member { of, .. }
                if matches!(self.ty(reference.file, of), Ty::Type(_)))
    }

    /// Whether `one` suits the lambda better than `other` does, by using what it returns.
    pub(super) fn keeps_result(&mut self, one: &Ty<'w>, other: &Ty<'w>, lambda: &Ty<'w>) -> bool {
        matches!(lambda, Ty::Function(lambda) if self.gives_result(&lambda[0]) == Some(true))
            && self.wants_result(one)
            && self.lambda_signature(other).is_some()
            && !self.wants_result(other)
    }

    fn wants_result(&mut self, interface: &Ty<'w>) -> bool {
        let result = self.result_of(interface);
        result.is_known() && !self.is_void(&result)
    }

    /// `None` where it cannot be told before an overload has given the parameters their types.
    fn gives_result(&mut self, lambda: &Callable<'w>) -> Option<bool> {
        let (file, signature) = (lambda.decl.file, lambda.signature()?);
        let is_written = matches!(file.facts()[signature.result], Expr::Instance(of)
            if matches!(file.facts()[of], Expr::Builtin(_)));
        if !is_written && (signature.lenient || !signature.parameters.is_empty()) {
            return None;
        }
        match self.ty(file, signature.result) {
            Ty::Unknown => None,
            Ty::External(foreign) if foreign.name.is_empty() => None,
            result => Some(!self.is_void(&result)),
        }
    }
}
