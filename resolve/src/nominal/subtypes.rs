//! Whether a value fits a parameter as it is. `conversions` has the other ways.

use rkg_graph::DeclKind;

use super::{Fit, Ranking};
use crate::evaluate::Evaluator;
use crate::ty::{Subst, Ty};

impl<'w> Evaluator<'w> {
    /// Whether `actual` is a subtype of `wanted`, which is [ranked](Self::ranked).
    pub(super) fn is_assignable(&mut self, wanted: &Ty<'w>, actual: &Ty<'w>) -> Fit {
        let fit = match wanted {
            Ty::Var(_) | Ty::Union(_) | Ty::Intersection(_) => {
                self.guarded(|this| this.fits_composite(wanted, actual))
            }
            _ => Some(self.fits_one_type(wanted, actual)),
        };
        fit.unwrap_or(Fit::Maybe)
    }

    fn fits_composite(&mut self, wanted: &Ty<'w>, actual: &Ty<'w>) -> Fit {
        let all = match wanted {
            _ if wanted == actual => Vec::new(),
            // The bounds may mention the parameter itself.
            Ty::Var(var) if var.get().kind == DeclKind::TypeParameter => {
                let bounds = self.bases(*var, &Subst::default());
                let erased = bounds.iter().map(|bound| match bound {
                    Ty::Function(_) => bound.clone(),
                    _ => self.erased(bound),
                });
                erased.collect()
            }
            Ty::Union(parts) => {
                let fits = parts.iter().map(|part| self.is_assignable(part, actual));
                return fits.max().unwrap_or(Fit::Maybe);
            }
            Ty::Intersection(parts) => parts.to_vec(),
            _ => vec![self.erased(wanted)],
        };
        let fits = all.iter().map(|part| self.is_convertible(part, actual));
        fits.min().unwrap_or(Fit::Yes)
    }

    fn fits_one_type(&mut self, wanted: &Ty<'w>, actual: &Ty<'w>) -> Fit {
        let is_root = self.is_root(wanted);
        match actual {
            Ty::Union(parts) => {
                let fits = parts.iter().map(|part| self.is_assignable(wanted, part));
                fits.min().unwrap_or(Fit::Maybe)
            }
            Ty::Null => Fit::certain(!self.is_primitive(wanted)),
            Ty::Function(_) if is_root => Fit::certain(self.ranking() != Ranking::Erased),
            Ty::Function(overloads) => {
                let fits = overloads.iter().map(|one| self.lambda_fit(wanted, one));
                fits.max().unwrap_or(Fit::Maybe)
            }
            _ if is_root => Fit::certain(!self.is_primitive(actual)),
            Ty::Missing | Ty::Unknown => Fit::Maybe,
            Ty::Type(instance) if self.has_conformance() => match wanted {
                Ty::Type(wanted) => self.is_assignable(wanted, instance),
                _ => Fit::at_best_maybe(!matches!(wanted, Ty::Instance(..) | Ty::Function(_))),
            },
            Ty::Instance(..)
                if self.has_conformance() && matches!(wanted, Ty::Type(_) | Ty::Function(_)) =>
            {
                Fit::No
            }
            Ty::External(foreign) if foreign.name.is_empty() => {
                let is_ours = matches!(wanted, Ty::Instance(decl, _) if !decl.file.is_prelude());
                let may_conform = self.has_conformance()
                    && matches!(wanted, Ty::Instance(decl, _) if decl.get().kind == DeclKind::Interface);
                Fit::at_best_maybe(foreign.holds_ours || !is_ours || may_conform)
            }
            _ => self.inherits(wanted, actual),
        }
    }

    fn inherits(&mut self, wanted: &Ty<'w>, actual: &Ty<'w>) -> Fit {
        let lineage = self.lineage(actual);
        match wanted {
            Ty::Instance(decl, arguments) if let Some(layer) = lineage.layer(*decl) => {
                match self.element_type(wanted).zip(self.element_type(actual)) {
                    Some((wanted, actual)) => self.elements_fit(&wanted, &actual),
                    None => {
                        let pairs = arguments.entries().iter().map(|(var, wanted)| {
                            let actual = layer.subst.get(*var).unwrap_or(&Ty::Unknown);
                            self.type_argument_fits(wanted, actual)
                        });
                        pairs.min().unwrap_or(Fit::Yes)
                    }
                }
            }
            Ty::Tuple(parts) => match &lineage.tuple {
                Some(given) if given.len() == parts.len() => {
                    let pairs = parts.iter().zip(given.iter());
                    let fits =
                        pairs.map(|(wanted, actual)| self.type_argument_fits(wanted, actual));
                    fits.min().unwrap_or(Fit::Yes)
                }
                _ => Fit::at_best_maybe(!lineage.opaque.is_empty()),
            },
            Ty::Function(_) => Fit::at_best_maybe(
                !lineage.opaque.is_empty() || !self.overloads_of(actual).is_empty(),
            ),
            Ty::Instance(decl, _) => {
                let is_open = decl.get().kind == DeclKind::Interface || decl.get().is_abstract;
                let unseen = !lineage.opaque.is_empty() && decl.file.is_prelude() && is_open;
                Fit::at_best_maybe(unseen || lineage.has_unknown_base())
            }
            Ty::External(foreign) => {
                let is_it = |base| matches!(base, &Ty::External(one) if one.name == foreign.name);
                if lineage.opaque.iter().any(is_it) {
                    return Fit::Yes;
                }
                Fit::at_best_maybe(!lineage.opaque.is_empty())
            }
            _ => Fit::at_best_maybe(!self.is_primitive(actual)),
        }
    }

    /// Variance is not kept. A subtype is taken to fit, and a supertype may.
    fn type_argument_fits(&mut self, wanted: &Ty<'w>, actual: &Ty<'w>) -> Fit {
        if !wanted.is_known() {
            return Fit::Yes;
        }
        // A library's class was built with nothing to show its type argument.
        if matches!(actual, Ty::Var(open) if open.file.is_prelude()) && wanted != actual {
            let wanted = self.ranked(wanted.clone());
            return self.elements_fit(&wanted, actual).max(Fit::Maybe);
        }
        let (wanted, actual) = (self.ranked(wanted.clone()), self.ranked(actual.clone()));
        let fit = self.guarded(|this| match this.elements_fit(&wanted, &actual) {
            Fit::No if !matches!(actual, Ty::Var(_)) => {
                this.elements_fit(&actual, &wanted).min(Fit::Maybe)
            }
            fit => fit,
        });
        fit.unwrap_or(Fit::Maybe)
    }

    /// Arrays of references are covariant, and arrays of primitives are not.
    fn elements_fit(&mut self, wanted: &Ty<'w>, actual: &Ty<'w>) -> Fit {
        if self.is_primitive(actual) && !matches!(wanted, Ty::Var(_)) {
            return Fit::certain(wanted == actual);
        }
        self.guarded(|this| this.is_assignable(wanted, actual))
            .unwrap_or(Fit::Maybe)
    }

    /// Type arguments as they can be written: each is one type, and no primitive.
    pub fn settled(&mut self, inferred: Subst<'w>) -> Subst<'w> {
        if self.semantics().nominal.is_none() {
            return inferred;
        }
        let entries = inferred.entries().iter().map(|(var, ty)| {
            let boxed = Ty::union(ty.alternatives().iter().map(|one| self.boxed(one)));
            (*var, self.common_type(boxed))
        });
        entries.collect()
    }

    pub(super) fn boxed(&mut self, ty: &Ty<'w>) -> Ty<'w> {
        // A constant has its own type first, and then the others that can hold it.
        let ty = match ty {
            Ty::Intersection(parts) if self.ranking() == Ranking::Instantiated => &parts[0],
            other => other,
        };
        let boxed = self.converted(ty).filter(|_| self.is_primitive(ty));
        boxed.unwrap_or_else(|| ty.clone())
    }

    /// For a union, the nearest supertypes that its members share, as a compiler would have it.
    pub fn common_type(&mut self, ty: Ty<'w>) -> Ty<'w> {
        let (Ty::Union(members), Some(_)) = (&ty, self.semantics().nominal) else {
            return ty;
        };
        let lineages: Vec<_> = members.iter().map(|one| self.lineage(one)).collect();
        // A library's type has supertypes that cannot be seen, and a number may yet be unboxed.
        let has_primitive = members.iter().any(|one| self.is_primitive(one));
        if has_primitive || lineages.iter().any(|one| one.layers.is_empty()) {
            return ty;
        }
        let mut shared: Vec<Ty<'w>> = Vec::new();
        for layer in &lineages[0].layers {
            let is_shared = lineages.iter().all(|one| one.layer(layer.decl).is_some());
            let is_implied = |nearer| self.lineage(nearer).layer(layer.decl).is_some();
            if is_shared && !shared.iter().any(is_implied) {
                shared.push(Ty::Instance(layer.decl, layer.subst.clone()));
            }
        }
        let is_shared = |base: &&Ty<'w>| lineages.iter().all(|one| one.opaque.contains(base));
        if shared.is_empty() {
            shared.extend(lineages[0].opaque.iter().filter(is_shared).cloned());
        }
        if shared.is_empty() {
            return self.builtin_instance(self.file.language, self.semantics().root_type, None);
        }
        Ty::intersection(shared)
    }

    /// A type as a signature has it at run time, which is what tells overloads apart.
    pub(super) fn erased(&mut self, ty: &Ty<'w>) -> Ty<'w> {
        let erased = self.guarded(|this| match ty {
            Ty::Instance(decl, _) => match this.element_type(ty) {
                Some(element) => {
                    let element = this.erased(&element);
                    this.array_of(element)
                }
                None => Ty::Instance(*decl, Subst::default()),
            },
            Ty::Var(var) if var.get().kind == DeclKind::TypeParameter => {
                let bounds = this.bounds(*var, &Subst::default());
                this.erased(bounds.first().unwrap_or(&Ty::Unknown))
            }
            Ty::Var(receiver) => Ty::Instance(*receiver, Subst::default()),
            Ty::External(foreign) if !foreign.name.is_empty() => Ty::external(foreign.name),
            _ => Ty::Unknown,
        });
        erased.unwrap_or(Ty::Unknown)
    }
}
