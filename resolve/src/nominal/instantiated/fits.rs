//! Whether one type converts to another, once their type arguments are all settled.
//!
//! Unlike in `subtypes`, a type parameter here is the caller's own and stands only for itself, type
//! arguments vary only as they are declared to, and each function type is a type of its own.

use rkg_graph::{DeclKind, Variance};

use crate::evaluate::Evaluator;
use crate::nominal::Fit;
use crate::nominal::markers::CONVERTER;
use crate::ty::{Callable, Subst, Ty};
use crate::world::DeclRef;

impl<'w> Evaluator<'w> {
    /// Whether `actual` can be given for `wanted`, as it is or through a converter of either.
    pub(super) fn converts(&mut self, wanted: &Ty<'w>, actual: &Ty<'w>) -> Fit {
        let fit = self.guarded(|this| {
            let each = actual.alternatives().iter().map(|one| {
                match this.converts_by_itself(wanted, one) {
                    Fit::Yes => Fit::Yes,
                    fit => fit.max(this.has_converter(wanted, one)),
                }
            });
            each.min()
        });
        fit.flatten().unwrap_or(Fit::Maybe)
    }

    pub(in crate::nominal) fn converts_by_itself(
        &mut self,
        wanted: &Ty<'w>,
        actual: &Ty<'w>,
    ) -> Fit {
        let fit = self.guarded(|this| match (wanted, actual) {
            (Ty::Missing | Ty::Unknown, _) => Fit::Maybe,
            (Ty::Intersection(parts), _) => this.converts_by_itself(&parts[0], actual),
            (_, Ty::Null) => Fit::certain(!this.is_value_type(wanted)),
            _ if this.is_root(wanted) => Fit::certain(this.can_be_boxed(actual)),
            (Ty::Var(var), _) if var.get().kind == DeclKind::TypeParameter => {
                this.fits_parameter(*var, actual)
            }
            (Ty::Function(wanted), Ty::Function(actual)) => {
                match wanted[0].decl == actual[0].decl {
                    true => this.signatures_agree(&wanted[0], &actual[0], Variance::Covariant),
                    false => Fit::No,
                }
            }
            (Ty::Instance(..), Ty::Function(_)) => {
                let (language, all) = (this.file.language, this.semantics().function_type);
                let function = this.builtin_instance(language, all, None);
                this.converts_by_itself(wanted, &function)
            }
            (Ty::Instance(decl, arguments), _)
                if let Some(layer) = this.lineage(actual).layer(*decl) =>
            {
                let fit = this.arguments_agree(arguments, &layer.subst, true);
                // A lineage keeps one of the ways in which a type implements a generic interface.
                fit.max(this.implements_again(*decl, wanted, actual))
            }
            (Ty::Tuple(parts), _) if let Some(given) = &this.lineage(actual).tuple => {
                let pairs = parts.iter().zip(given.iter());
                let fits = pairs.map(|(wanted, actual)| this.converts(wanted, actual));
                fits.fold(Fit::certain(parts.len() == given.len()), Fit::min)
            }
            (Ty::External(_), Ty::Function(_)) => Fit::Maybe,
            _ => {
                let wanted = this.ranked(wanted.clone());
                this.is_assignable(&wanted, actual)
            }
        });
        fit.unwrap_or(Fit::Maybe)
    }

    fn implements_again(
        &mut self,
        interface: DeclRef<'w>,
        wanted: &Ty<'w>,
        actual: &Ty<'w>,
    ) -> Fit {
        let Ty::Instance(decl, subst) = actual else {
            return Fit::No;
        };
        let mut bases = self.bases(*decl, subst);
        bases.retain(|base| matches!(base, Ty::Instance(one, _) if *one == interface));
        let others = bases.iter().skip(1);
        let fits = others.map(|base| self.converts_by_itself(wanted, base));
        fits.max().unwrap_or(Fit::No)
    }

    fn fits_parameter(&mut self, parameter: DeclRef<'w>, actual: &Ty<'w>) -> Fit {
        match actual {
            Ty::Var(var) if *var == parameter => Fit::Yes,
            _ if !self.is_in_reach(parameter) => Fit::Maybe,
            Ty::Var(var) if var.get().kind == DeclKind::TypeParameter => {
                let bounds = self.bases(*var, &Subst::default());
                let wanted = Ty::Var(parameter);
                let fits = bounds.iter().map(|it| self.converts_by_itself(&wanted, it));
                fits.max().unwrap_or(Fit::No)
            }
            _ => Fit::at_best_maybe(is_vague(actual)),
        }
    }

    /// A parameter that is declared elsewhere is one whose argument has been lost, as that of the
    /// type around a nested one is.
    fn is_in_reach(&self, parameter: DeclRef<'w>) -> bool {
        parameter.file == self.file || parameter.owner().is_some()
    }

    fn has_converter(&mut self, wanted: &Ty<'w>, actual: &Ty<'w>) -> Fit {
        let mut best = Fit::No;
        for converter in self.converters(wanted, CONVERTER) {
            if let Some(source) = self.parameter_types(&converter).first() {
                // A library's wrapper takes whatever converts to the type that it wraps.
                best = best.max(match converter.decl.file.is_prelude() {
                    true => self.converts(source, actual),
                    false => self.converts_by_itself(source, actual),
                });
            }
        }
        for converter in self.converters(actual, self.nominal().conversion_member) {
            let result = self.result_of(&Ty::Function([converter].into()));
            best = best.max(self.converts_by_itself(wanted, &result));
        }
        best
    }

    /// Whether they are one type. An unknown type argument of `wanted` is whatever it is given.
    pub(super) fn is_same(&mut self, wanted: &Ty<'w>, actual: &Ty<'w>) -> Fit {
        let fit = self.guarded(|this| match (wanted, actual) {
            _ if wanted == actual && !is_vague(actual) => Fit::Yes,
            // A constant has its own type first, and then the others that can hold it.
            (Ty::Intersection(parts), other) | (other, Ty::Intersection(parts)) => {
                this.is_same(&parts[0], other)
            }
            (Ty::Var(var), other) | (other, Ty::Var(var))
                if var.get().kind != DeclKind::TypeParameter =>
            {
                let own = this.own_type(*var);
                this.is_same(other, &own)
            }
            (Ty::Instance(one, wanted), Ty::Instance(other, actual)) if one == other => {
                this.arguments_agree(wanted, actual, false)
            }
            (Ty::Function(one), Ty::Function(other)) if one[0].decl == other[0].decl => {
                this.signatures_agree(&one[0], &other[0], Variance::Invariant)
            }
            (Ty::External(one), Ty::External(other)) if !is_vague(wanted) && !is_vague(actual) => {
                Fit::certain(one.name == other.name)
            }
            (Ty::External(foreign), Ty::Instance(decl, _))
            | (Ty::Instance(decl, _), Ty::External(foreign))
                if !foreign.holds_ours && !decl.file.is_prelude() =>
            {
                Fit::No
            }
            (Ty::Var(var), _) | (_, Ty::Var(var)) if !this.is_in_reach(*var) => Fit::Maybe,
            _ if is_vague(wanted) || is_vague(actual) => Fit::Maybe,
            _ => this.is_same_tuple(wanted, actual),
        });
        fit.unwrap_or(Fit::Maybe)
    }

    /// The names of a tuple's parts are no part of its type.
    fn is_same_tuple(&mut self, wanted: &Ty<'w>, actual: &Ty<'w>) -> Fit {
        match (&self.lineage(wanted).tuple, &self.lineage(actual).tuple) {
            (Some(one), Some(other)) if one.len() == other.len() => {
                let pairs = one.iter().zip(other.iter());
                let fits = pairs.map(|(one, other)| self.agrees(one, other, Variance::Invariant));
                fits.min().unwrap_or(Fit::Yes)
            }
            _ => Fit::No,
        }
    }

    fn arguments_agree(&mut self, wanted: &Subst<'w>, actual: &Subst<'w>, may_vary: bool) -> Fit {
        let fits = wanted.entries().iter().map(|(var, wanted)| {
            let variance = match may_vary {
                true => var.get().variance,
                false => Variance::Invariant,
            };
            match var.get().kind {
                DeclKind::TypeParameter => {
                    self.agrees(wanted, actual.get(*var).unwrap_or(&Ty::Unknown), variance)
                }
                _ => Fit::Yes,
            }
        });
        fits.min().unwrap_or(Fit::Yes)
    }

    /// For two uses of one function type. Its parameters vary against its result.
    fn signatures_agree(
        &mut self,
        wanted: &Callable<'w>,
        actual: &Callable<'w>,
        variance: Variance,
    ) -> Fit {
        let Some(signature) = wanted.signature() else {
            return Fit::Maybe;
        };
        let opposite = match variance {
            Variance::Covariant => Variance::Contravariant,
            other => other,
        };
        let parameters = signature.parameters.iter().map(|it| (it.value, opposite));
        let fits = (parameters.chain([(signature.result, variance)])).map(|(part, variance)| {
            let (one, other) = (
                self.in_callable(wanted, part),
                self.in_callable(actual, part),
            );
            self.agrees(&one, &other, variance)
        });
        fits.min().unwrap_or(Fit::Yes)
    }

    /// For one type argument. Only references vary.
    fn agrees(&mut self, wanted: &Ty<'w>, actual: &Ty<'w>, variance: Variance) -> Fit {
        if !wanted.is_known() {
            return Fit::Yes;
        }
        let same = self.is_same(wanted, actual);
        if same == Fit::Yes || self.is_value_type(wanted) || self.is_value_type(actual) {
            return same;
        }
        same.max(match variance {
            Variance::Invariant => Fit::No,
            Variance::Covariant => self.converts_by_itself(wanted, actual),
            Variance::Contravariant => self.converts_by_itself(actual, wanted),
        })
    }
}

/// Whether a type could turn out to be any of several.
pub(super) fn is_vague(ty: &Ty<'_>) -> bool {
    match ty {
        Ty::Missing | Ty::Unknown | Ty::Union(_) => true,
        Ty::External(foreign) => foreign.name.is_empty(),
        _ => false,
    }
}
