//! Inference: what type parameters stand for, from the values that are given for them.

use rkg_graph::{DeclKind, Name, Space};

use crate::evaluate::Evaluator;
use crate::ty::{Subst, Ty};
use crate::world::DeclRef;

/// The type arguments that have been inferred so far. The first answer for a parameter stands.
#[derive(Default)]
pub(crate) struct Inference<'w> {
    found: Vec<(DeclRef<'w>, Ty<'w>)>,
    /// Whether members are being compared.
    by_shape: bool,
}

impl<'w> Inference<'w> {
    pub fn into_subst(self) -> Subst<'w> {
        self.found.into_iter().collect()
    }

    pub fn so_far(&self) -> Subst<'w> {
        self.found.iter().cloned().collect()
    }

    /// Lets a parameter that has an answer stand for `actual` as well.
    pub fn widen(&mut self, var: DeclRef<'w>, actual: Ty<'w>) {
        if let Some((_, known)) = self.found.iter_mut().find(|(other, _)| *other == var) {
            *known = Ty::union([known.clone(), actual]);
        }
    }

    fn knows(&self, var: DeclRef<'w>) -> bool {
        self.found.iter().any(|(other, _)| *other == var)
    }
}

impl<'w> Evaluator<'w> {
    /// Infers the type parameters in `pattern` from a value of type `actual` that is given for it.
    pub fn unify(&mut self, pattern: &Ty<'w>, actual: &Ty<'w>, inference: &mut Inference<'w>) {
        if actual.is_known()
            && pattern != actual
            && pattern.is_generic()
            && !self.is_untyped(actual)
        {
            self.guarded(|this| this.unify_within(pattern, actual, inference));
        }
    }

    fn unify_within(&mut self, pattern: &Ty<'w>, actual: &Ty<'w>, inference: &mut Inference<'w>) {
        match (pattern, actual) {
            (Ty::Var(var), _) if var.get().kind != DeclKind::TypeParameter => {}
            (Ty::Var(var), _) if inference.knows(*var) => {}
            (Ty::Var(var), _) => {
                inference.found.push((*var, actual.clone()));
                for bound in self.bases(*var, &Subst::default()) {
                    self.unify(&bound, actual, inference);
                }
            }
            (Ty::Union(choices), _) => self.unify_with_union(choices, actual, inference),
            (_, Ty::Union(parts)) => {
                for part in parts.iter() {
                    self.unify(pattern, part, inference);
                }
            }
            (Ty::Intersection(parts), _) => {
                for part in parts.iter() {
                    self.unify(part, actual, inference);
                }
            }
            (Ty::Type(pattern), Ty::Type(actual)) => self.unify(pattern, actual, inference),
            (Ty::Tuple(patterns), Ty::Tuple(parts)) => {
                for (pattern, part) in patterns.iter().zip(parts.iter()) {
                    self.unify(pattern, part, inference);
                }
            }
            _ if self.unify_curried(pattern, actual, inference) => {}
            (Ty::Instance(..), Ty::Function(_)) if let Some(source) = self.quoted_type(pattern) => {
                self.unify(&source, actual, inference)
            }
            (Ty::Function(_), _) | (Ty::Instance(..), Ty::Function(_)) => {
                let wanted = self.result_of(pattern);
                if wanted.is_generic() {
                    let result = self.result_of(actual);
                    self.unify(&wanted, &result, inference);
                }
            }
            (Ty::Instance(decl, wanted), _) => {
                self.unify_with_instance(*decl, wanted, actual, inference);
            }
            (Ty::Type(_), Ty::External(_)) => self.unify(&pattern.instance(), actual, inference),
            _ => {}
        }
    }

    /// In `T | Promise<T>`, the bare parameter takes only what the other choices leave.
    fn unify_with_union(
        &mut self,
        choices: &[Ty<'w>],
        actual: &Ty<'w>,
        inference: &mut Inference<'w>,
    ) {
        let (bare, shaped): (Vec<_>, Vec<_>) =
            choices.iter().partition(|one| matches!(one, Ty::Var(_)));
        for choice in shaped.into_iter().chain(bare) {
            self.unify(choice, actual, inference);
        }
    }

    fn unify_with_instance(
        &mut self,
        decl: DeclRef<'w>,
        wanted: &Subst<'w>,
        actual: &Ty<'w>,
        inference: &mut Inference<'w>,
    ) {
        if !matches!(actual, Ty::Instance(given, _) if *given == decl)
            && let Some(inner) = self.converted_from(&Ty::Instance(decl, wanted.clone()))
        {
            return self.unify(&inner, actual, inference);
        }
        if let Ty::External(foreign) = actual {
            if !foreign.holds_ours {
                for (_, pattern) in wanted.entries() {
                    self.unify(pattern, &Ty::external(Name::default()), inference);
                }
            }
            return;
        }
        let lineage = self.lineage(actual);
        let layer = lineage.layer(decl);
        if layer.is_none()
            && let Some(inner) = self.deref(actual, &lineage)
        {
            return self.unify(&Ty::Instance(decl, wanted.clone()), &inner, inference);
        }
        if layer.is_none() && matches!(decl.get().kind, DeclKind::Interface | DeclKind::Object) {
            self.unify_by_shape(&Ty::Instance(decl, wanted.clone()), decl, actual, inference);
        }
        for (var, pattern) in wanted.entries() {
            let argument = match layer.and_then(|layer| layer.subst.get(*var)) {
                Some(argument) => argument.clone(),
                None if var.owner().is_some() => self.project(actual, var.get().name),
                None => continue,
            };
            self.unify(pattern, &argument, inference);
        }
    }

    /// Infers from the members that a value shares with an interface which it does not name.
    fn unify_by_shape(
        &mut self,
        pattern: &Ty<'w>,
        interface: DeclRef<'w>,
        actual: &Ty<'w>,
        inference: &mut Inference<'w>,
    ) {
        // One level only: an interface's members often mention the interface itself.
        if std::mem::replace(&mut inference.by_shape, true) {
            return;
        }
        let bindings = interface.members().map(|scope| &scope.get().bindings[..]);
        for binding in bindings.unwrap_or_default() {
            let given = self.member(actual, binding.name, Space::VALUE);
            if given.is_declared() {
                let wanted = self.member(pattern, binding.name, Space::VALUE);
                self.unify(&wanted.ty, &given.ty, inference);
            }
        }
        inference.by_shape = false;
    }
}
