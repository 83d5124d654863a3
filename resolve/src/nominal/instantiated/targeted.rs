//! Arguments that have no type until they are given to a parameter: lambdas, the names of methods,
//! and literal collections.

use rkg_graph::{DeclKind, ExprId};

use super::fits::is_vague;
use super::{Slot, is_written_function};
use crate::calls::Call;
use crate::evaluate::Evaluator;
use crate::inference::Inference;
use crate::nominal::Fit;
use crate::ty::{Callable, Ty};

impl<'w> Evaluator<'w> {
    pub(super) fn argument_fit(&mut self, wanted: &Ty<'w>, actual: &Ty<'w>, call: Call<'w>) -> Fit {
        match actual {
            Ty::Union(parts) => {
                let fits = parts.iter().map(|one| self.argument_fit(wanted, one, call));
                fits.min().unwrap_or(Fit::Maybe)
            }
            Ty::Function(overloads) if is_written_function(actual) => {
                let Some(shape) = self.function_shape(wanted) else {
                    return match self.lacks_type(actual) {
                        true => {
                            Fit::at_best_maybe(!matches!(wanted, Ty::Instance(..) | Ty::Var(_)))
                        }
                        false => self.converts(wanted, actual),
                    };
                };
                let fits = overloads
                    .iter()
                    .map(|one| self.has_shape(&shape, one, call));
                fits.max().unwrap_or(Fit::Maybe)
            }
            Ty::Instance(_, items) if self.is_literal_collection(actual) => {
                let item = items.entries().first().map_or(&Ty::Unknown, |it| &it.1);
                self.collection_fit(wanted, actual, item, call)
            }
            _ if self.is_untyped(actual) => Fit::Yes,
            _ => self.converts(wanted, actual),
        }
    }

    /// Whether a value has no type from which to infer a type argument.
    pub(super) fn lacks_type(&self, ty: &Ty<'w>) -> bool {
        match ty {
            Ty::Null => true,
            Ty::Function(overloads) if let [only] = &overloads[..] => {
                let mut parameters = only.declared().iter();
                only.decl.get().kind == DeclKind::Lambda
                    && parameters.any(|one| one.value == ExprId::UNKNOWN)
            }
            Ty::Function(_) => true,
            _ => self.is_literal_collection(ty) || self.is_untyped(ty),
        }
    }

    fn collection_fit(
        &mut self,
        wanted: &Ty<'w>,
        literal: &Ty<'w>,
        item: &Ty<'w>,
        call: Call<'w>,
    ) -> Fit {
        match wanted {
            Ty::Instance(decl, arguments) if self.lineage(literal).layer(*decl).is_some() => {
                match arguments.entries() {
                    [(_, element)] if element.is_known() => self.argument_fit(element, item, call),
                    entries => Fit::certain(!entries.is_empty()),
                }
            }
            // Any other collection is generic, or has a library's interface.
            Ty::Instance(decl, arguments) => Fit::at_best_maybe(match decl.file.is_prelude() {
                true => !arguments.is_empty(),
                false => {
                    decl.get().kind == DeclKind::Type && self.lineage(wanted).has_library_base()
                }
            }),
            _ => Fit::at_best_maybe(!matches!(wanted, Ty::Function(_) | Ty::Var(_))),
        }
    }

    /// The signature of a function type, or of a type that a lambda is given for as for one.
    pub(in crate::nominal) fn function_shape(&mut self, ty: &Ty<'w>) -> Option<Callable<'w>> {
        let lineage = self.lineage(ty);
        lineage.opaque.iter().find_map(|base| match base {
            Ty::Function(overloads) => overloads.first().cloned(),
            _ => None,
        })
    }

    fn has_shape(&mut self, shape: &Callable<'w>, function: &Callable<'w>, call: Call<'w>) -> Fit {
        let (Some(declared), Some(written)) = (shape.signature(), function.signature()) else {
            return Fit::Maybe;
        };
        let is_lambda = function.decl.get().kind == DeclKind::Lambda;
        if !is_lambda && function.decl.file.is_prelude() {
            return Fit::Maybe;
        }
        if !written.lenient && written.parameters.len() != declared.parameters.len() {
            return Fit::No;
        }
        let function = self.without_own_parameters(function);
        let mut fit = Fit::Yes;
        let (given, taken) = (self.parameter_types(shape), self.parameter_types(&function));
        for (given, taken) in given.iter().zip(&taken) {
            if given.is_known() && taken.is_known() {
                fit = fit.min(match is_lambda {
                    true => self.is_same(given, taken),
                    false => self.converts_by_itself(taken, given),
                });
            }
        }
        let wanted = self.in_callable(shape, declared.result);
        // A lambda's value can be thrown away, and a method's cannot.
        if is_lambda && (!call.reads_lambdas || self.is_void(&wanted)) {
            return fit;
        }
        let result = self.in_callable(&function, written.result);
        fit.min(match (self.is_void(&wanted), self.is_void(&result)) {
            _ if is_vague(&result) && !self.is_root(&wanted) => Fit::Maybe,
            (false, false) if !wanted.is_known() => Fit::Yes,
            (false, false) => self.argument_fit(&wanted, &result, call),
            (wants_none, gives_none) => Fit::certain(wants_none == gives_none),
        })
    }

    /// A generic method that is named as a value takes whatever type arguments suit.
    fn without_own_parameters(&mut self, function: &Callable<'w>) -> Callable<'w> {
        let open = self.type_parameters(function.decl).into_iter();
        Callable {
            subst: function.subst.or(open.map(|var| (var, Ty::Unknown))),
            ..function.clone()
        }
    }

    pub(super) fn infer_from_function(
        &mut self,
        slot: &Slot<'w>,
        call: Call<'w>,
        inference: &mut Inference<'w>,
    ) {
        let (Some(shape), Ty::Function(overloads)) =
            (self.function_shape(&slot.declared), &slot.actual)
        else {
            return;
        };
        let [function] = &overloads[..] else {
            return;
        };
        let function = self.without_own_parameters(function);
        // A method takes whatever converts to its parameters, so those show nothing.
        if function.decl.get().symbol.is_none() {
            let (patterns, types) = (
                self.parameter_types(&shape),
                self.parameter_types(&function),
            );
            for (pattern, ty) in patterns.iter().zip(&types) {
                self.unify(pattern, ty, inference);
            }
        }
        if call.reads_lambdas || function.decl.get().kind != DeclKind::Lambda {
            let (pattern, result) = (self.result(&shape), self.result(&function));
            if !self.is_void(&result) && !self.lacks_type(&result) {
                self.unify(&pattern, &result, inference);
            }
        }
    }

    /// What the overloads that are left expect of one argument, if that can be told: they must
    /// agree on its type or, for a lambda, on those of its parameters.
    pub fn agreed(&mut self, expected: Vec<Ty<'w>>) -> Ty<'w> {
        let Some((first, others)) = expected.split_first() else {
            return Ty::Unknown;
        };
        let mut parameters = |ty| {
            let shape = self.function_shape(ty);
            shape.map(|shape| self.parameter_types(&shape))
        };
        let taken = parameters(first);
        let is_agreed = (others.iter())
            .all(|other| other == first || taken.is_some() && parameters(other) == taken);
        if is_agreed {
            first.clone()
        } else {
            Ty::Unknown
        }
    }
}
