//! Telling the prelude's types that [`Nominal`] names.

use super::Nominal;
use crate::evaluate::Evaluator;
use crate::ty::Ty;

impl<'w> Evaluator<'w> {
    pub fn is_root(&self, ty: &Ty<'w>) -> bool {
        is_builtin(ty, self.semantics().root_type)
    }

    pub(super) fn is_value_type(&mut self, ty: &Ty<'w>) -> bool {
        self.has_prelude_base(ty, self.nominal().primitive_type)
    }

    /// A value type of the prelude's own.
    pub(super) fn is_primitive(&mut self, ty: &Ty<'w>) -> bool {
        matches!(ty, Ty::Instance(decl, _) if decl.file.is_prelude()) && self.is_value_type(ty)
    }

    pub(super) fn can_be_boxed(&mut self, ty: &Ty<'w>) -> bool {
        let unboxed = self.nominal().unboxed_type;
        !unboxed.is_some_and(|name| self.has_prelude_base(ty, name))
    }

    pub fn is_void(&self, ty: &Ty<'w>) -> bool {
        is_builtin(ty, self.prelude_name(|all| all.void_type))
    }

    pub fn is_untyped(&self, ty: &Ty<'w>) -> bool {
        is_builtin(ty, self.nominal().untyped_type)
    }

    pub(super) fn is_literal_collection(&self, ty: &Ty<'w>) -> bool {
        is_builtin(ty, self.nominal().collection_type)
    }

    /// The type of the elements, if `ty` is an array.
    pub fn element_type(&self, ty: &Ty<'w>) -> Option<Ty<'w>> {
        match ty {
            Ty::Instance(_, subst) if is_builtin(ty, self.prelude_name(|all| all.array_type)) => {
                let element = subst.entries().first();
                Some(element.map_or(Ty::Unknown, |(_, element)| element.clone()))
            }
            _ => None,
        }
    }

    pub(super) fn array_of(&mut self, element: Ty<'w>) -> Ty<'w> {
        let array = self.prelude_name(|all| all.array_type);
        self.builtin_instance(self.file.language, array, Some(element))
    }

    fn has_prelude_base(&mut self, ty: &Ty<'w>, name: &str) -> bool {
        let lineage = self.lineage(ty);
        let mut types = lineage.layers.iter().map(|layer| layer.decl);
        types.any(|decl| decl.file.is_prelude() && decl.get().name == name)
    }

    fn prelude_name(&self, name: fn(Nominal) -> &'static str) -> Option<&'static str> {
        self.semantics().nominal.map(name)
    }
}

fn is_builtin(ty: &Ty<'_>, name: Option<&str>) -> bool {
    matches!(ty, Ty::Instance(decl, _)
        if decl.file.is_prelude() && Some(decl.get().name.as_str()) == name)
}
