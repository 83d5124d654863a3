//! The ways in which a value becomes one of another type without being asked to. A type declares
//! each by a [marker](super::markers).

use rkg_graph::Space;

use super::Fit;
use super::markers::{CONVERTER, LITERAL};
use crate::evaluate::Evaluator;
use crate::ty::{Callable, Ty};

impl<'w> Evaluator<'w> {
    /// As [`is_assignable`](Self::is_assignable), but with boxing and other conversions.
    pub(super) fn is_convertible(&mut self, wanted: &Ty<'w>, actual: &Ty<'w>) -> Fit {
        let mut worst = Fit::Yes;
        for one in actual.alternatives() {
            let mut fit = self.is_assignable(wanted, one);
            if let Some(converted) = self.converted(one) {
                fit = fit.max(self.is_assignable(wanted, &converted));
            }
            if fit < Fit::Yes {
                fit = fit.max(self.converts_to(wanted, one));
                fit = fit.max(self.literal_fit(wanted, one));
            }
            worst = worst.min(fit);
        }
        worst
    }

    /// Whether `actual` is a literal, of a kind that the wanted type can be written as.
    fn literal_fit(&mut self, wanted: &Ty<'w>, actual: &Ty<'w>) -> Fit {
        let Ty::Instance(literal, _) = actual else {
            return Fit::No;
        };
        let Some(Ty::Instance(kind, _)) = self.marker(actual, LITERAL, Space::DATA) else {
            return Fit::No;
        };
        let inner = self.converted_from(wanted);
        let lineage = self.lineage(inner.as_ref().unwrap_or(wanted));
        match lineage.layer(kind) {
            // The elements may still not fit.
            Some(_) if !literal.get().type_parameters.is_empty() => Fit::Maybe,
            Some(_) => Fit::Yes,
            None => Fit::at_best_maybe(lineage.layers.is_empty()),
        }
    }

    /// Whether the wanted type declares a way to make one of it from `actual`.
    pub(super) fn converts_to(&mut self, wanted: &Ty<'w>, actual: &Ty<'w>) -> Fit {
        let mut best = Fit::No;
        for converter in self.converters(wanted, CONVERTER) {
            if let Some(source) = self.parameter_types(&converter).into_iter().next() {
                let source = self.ranked(source);
                let fit = self.guarded(|this| this.is_assignable(&source, actual));
                best = best.max(fit.unwrap_or(Fit::Maybe));
            }
        }
        best
    }

    /// The type that a value converts to when it does not fit as it is.
    pub(super) fn converted(&mut self, ty: &Ty<'w>) -> Option<Ty<'w>> {
        self.marker(ty, self.nominal().conversion_member, Space::DATA)
    }

    /// What a wrapper is made from without being asked to, if that is its one type argument.
    pub fn converted_from(&mut self, wrapper: &Ty<'w>) -> Option<Ty<'w>> {
        let Ty::Instance(_, subst) = wrapper else {
            return None;
        };
        let ([(var, inner)], true) = (subst.entries(), self.has_conformance()) else {
            return None;
        };
        let Ty::Function(converters) = self.marker(wrapper, CONVERTER, Space::FUNCTION)? else {
            return None;
        };
        (self.parameter_types(&converters[0]) == [Ty::Var(*var)]).then(|| inner.clone())
    }

    /// For a type that is made from any one value, as a quotation is, the type of that value.
    pub fn quoted_type(&mut self, ty: &Ty<'w>) -> Option<Ty<'w>> {
        let (Ty::Instance(_, subst), true) = (ty, self.nominal().tupled_arguments) else {
            return None;
        };
        let converter = self.marker(ty, CONVERTER, Space::FUNCTION)?;
        let source = self.parameter_of(&converter, 0);
        Some(self.substitute(&source, subst))
    }

    /// The functions that `ty` declares under `name`, with its type arguments.
    pub(super) fn converters(&mut self, ty: &Ty<'w>, name: &str) -> Vec<Callable<'w>> {
        let (Ty::Instance(_, subst), Some(declared)) = (ty, self.marker(ty, name, Space::FUNCTION))
        else {
            return Vec::new();
        };
        match self.substitute(&declared, subst) {
            Ty::Function(all) if self.guard.may_scan(all.len()) => all.to_vec(),
            _ => Vec::new(),
        }
    }

    /// The declared type of a marker that an instance's type has itself, and does not inherit.
    pub(super) fn marker(&mut self, ty: &Ty<'w>, name: &str, space: Space) -> Option<Ty<'w>> {
        let (Ty::Instance(decl, _), Some(_)) = (ty, self.semantics().nominal) else {
            return None;
        };
        let member = self.own_member(*decl, name.into(), space);
        member.exists().then_some(member.ty)
    }
}
