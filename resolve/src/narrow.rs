//! What a type test or a pattern shows about a value.

use rkg_graph::{DeclKind, ExprId, Name, Space};

use crate::FileRef;
use crate::evaluate::Evaluator;
use crate::inference::Inference;
use crate::ty::{Ty, Value};

impl<'w> Evaluator<'w> {
    pub fn narrow(&mut self, file: FileRef<'w>, value: ExprId, to: ExprId) -> Ty<'w> {
        let (before, to) = (self.ty(file, value), self.ty(file, to));
        if !to.is_known() {
            return before;
        }
        let mut kept = Vec::new();
        for tested in to.alternatives() {
            let members = before.alternatives().iter();
            let subtypes: Vec<_> = members.filter(|one| self.is_subtype(one, tested)).collect();
            if subtypes.is_empty() {
                kept.push(self.refine(tested, &before));
            }
            kept.extend(subtypes.into_iter().cloned());
        }
        Ty::union(kept)
    }

    /// `tested`, with the type arguments that it must have to be a `before` as well.
    fn refine(&mut self, tested: &Ty<'w>, before: &Ty<'w>) -> Ty<'w> {
        let Ty::Instance(decl, given) = tested else {
            return tested.clone();
        };
        let own = self.own_type(*decl);
        let mut inference = Inference::default();
        for layer in &self.lineage(&own).layers {
            let supertype = Ty::Instance(layer.decl, layer.subst.clone());
            self.unify(&supertype, before, &mut inference);
        }
        Ty::Instance(*decl, given.or(inference.into_subst().entries().to_vec()))
    }

    pub fn exclude(&mut self, file: FileRef<'w>, value: ExprId, from: ExprId) -> Ty<'w> {
        let (before, from) = (self.ty(file, value), self.ty(file, from));
        let mut kept = before.alternatives().to_vec();
        for tested in from.alternatives() {
            kept.retain(|member| !self.is_subtype(member, tested));
        }
        Ty::union(kept)
    }

    fn is_subtype(&mut self, ty: &Ty<'w>, of: &Ty<'w>) -> bool {
        match (ty, of) {
            (Ty::Function(_), Ty::Function(_)) => true,
            (_, Ty::Instance(decl, _)) => self.lineage(ty).layer(*decl).is_some(),
            (_, Ty::External(tested)) => {
                let bases = &self.lineage(ty).opaque;
                let is_tested =
                    |base| matches!(base, &Ty::External(one) if one.name == tested.name);
                bases.iter().any(is_tested)
            }
            _ => false,
        }
    }

    pub fn destructure(
        &mut self,
        file: FileRef<'w>,
        value: ExprId,
        pattern: ExprId,
        field: Name,
    ) -> Value<'w> {
        let whole = self.ty(file, value);
        let pattern = self.value(file, pattern);
        let variant = pattern.decls().first().copied();
        let Some(variant) = variant.filter(|decl| decl.get().kind == DeclKind::Variant) else {
            let record = self.refine(&pattern.ty.instance(), &whole);
            return match self.member(&record, field, Space::DATA) {
                found if found.is_declared() => found,
                _ if record.holds_ours() || whole.holds_ours() => Ty::Unknown.into(),
                _ => Ty::external(Name::default()).into(),
            };
        };

        let enumeration = self.built_by(variant);
        let mut inference = Inference::default();
        self.unify(&enumeration, &whole, &mut inference);
        let mut found = self.own_member(variant, field, Space::DATA);
        found.ty = self.substitute(&found.ty, &inference.into_subst());
        found
    }
}
