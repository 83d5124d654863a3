//! Read-only instances, which choose among methods that differ in nothing else.
//!
//! A type is made read-only by its intersection with the prelude's [`READ_ONLY`], and changeable
//! again by that with [`COPY`]. The mark is kept as one more type argument, so it changes neither
//! what members the type has nor what it fits. A method that a read-only value may call has
//! [`READ_ONLY`] as its `value`.

use rkg_graph::{DeclKind, ExprId, Name};

use super::{REFERENCE, TEMPORARY};
use crate::calls::Callee;
use crate::evaluate::Evaluator;
use crate::ty::{Callable, Ty};
use crate::world::DeclRef;

pub const READ_ONLY: &str = "$ReadOnly";
pub const COPY: &str = "$Copy";

impl<'w> Evaluator<'w> {
    /// The type that is all of `parts`.
    pub fn all_of(&mut self, parts: Vec<Ty<'w>>) -> Ty<'w> {
        match &parts[..] {
            [ty, Ty::Instance(mark, _)] if is_called(*mark, COPY) => unmarked(ty),
            [ty, Ty::Instance(mark, _)] if is_called(*mark, READ_ONLY) => self.marked(ty, *mark),
            [ty, Ty::Instance(mark, _)]
                if is_called(*mark, TEMPORARY) || is_called(*mark, REFERENCE) =>
            {
                ty.clone()
            }
            _ => Ty::intersection(parts),
        }
    }

    fn marked(&mut self, ty: &Ty<'w>, mark: DeclRef<'w>) -> Ty<'w> {
        match ty {
            Ty::Instance(decl, subst) if !decl.file.is_prelude() => {
                Ty::Instance(*decl, subst.or([(mark, Ty::Null)]))
            }
            Ty::Var(class) if class.get().kind == DeclKind::Type => {
                let own = self.own_type(*class);
                self.marked(&own, mark)
            }
            _ => ty.clone(),
        }
    }

    /// A field of a read-only value is read-only. What such a value points to need not be.
    pub(super) fn as_field_of(&mut self, receiver: &Ty<'w>, name: Name, field: Ty<'w>) -> Ty<'w> {
        match mark_of(receiver) {
            Some(mark) if !name.starts_with('$') => self.marked(&field, mark),
            _ => field,
        }
    }

    /// Of two methods with the same parameters, keeps the one for the receiver's kind.
    pub(super) fn choose_by_receiver(&mut self, overloads: &mut Vec<Callee<'w>>) {
        let is_for_read_only = |one: &Callable<'w>| one.decl.get().value != ExprId::UNKNOWN;
        let suits = |one: &Callable<'w>| {
            let receiver = one.decl.owner().and_then(|owner| one.subst.get(owner));
            receiver.and_then(mark_of).is_some() == is_for_read_only(one)
        };
        let has_any =
            self.nominal().read_only && overloads.iter().any(|one| is_for_read_only(&one.callable));
        if !has_any || !self.guard.may_scan(overloads.len() * overloads.len()) {
            return;
        }
        let all: Vec<_> = overloads.iter().map(|one| one.callable.clone()).collect();
        overloads.retain(|Callee { callable, .. }| {
            let mut others = all.iter().filter(|other| suits(other));
            suits(callable) || !others.any(|other| self.same_parameters(callable, other))
        });
    }
}

pub(super) fn unmarked<'w>(ty: &Ty<'w>) -> Ty<'w> {
    match (ty, mark_of(ty)) {
        (Ty::Instance(decl, subst), Some(mark)) => {
            let entries = subst.entries().iter().filter(|(var, _)| *var != mark);
            Ty::Instance(*decl, entries.cloned().collect())
        }
        _ => ty.clone(),
    }
}

pub(super) fn mark_of<'w>(ty: &Ty<'w>) -> Option<DeclRef<'w>> {
    let Ty::Instance(_, subst) = ty else {
        return None;
    };
    let mut vars = subst.entries().iter().map(|(var, _)| *var);
    vars.find(|var| is_called(*var, READ_ONLY))
}

fn is_called(decl: DeclRef<'_>, name: &str) -> bool {
    decl.get().name == name && decl.file.is_prelude()
}
