//! Private and protected overloads, which a call from outside their type cannot mean.

use rkg_graph::{DeclKind, Expr};

use crate::ScopeRef;
use crate::calls::{Call, Callee, Route};
use crate::evaluate::Evaluator;
use crate::world::DeclRef;

impl<'w> Evaluator<'w> {
    /// Drops those that are out of the call's reach, unless all are.
    pub(super) fn drop_restricted(&mut self, overloads: &mut Vec<Callee<'w>>, call: Call<'w>) {
        let is_restricted = |one: &Callee<'w>| {
            matches!(one.route, Route::Direct) && one.callable.decl.get().is_restricted
        };
        if !overloads.iter().any(is_restricted) || overloads.iter().all(is_restricted) {
            return;
        }
        let Some(from) = scope_of_member(call) else {
            return;
        };
        overloads.retain(|one| {
            let owner = one.callable.decl.owner().filter(|_| is_restricted(one));
            // An extension is owned by what it extends, and not by the type that keeps it.
            let owner = owner.filter(|it| it.get().kind != DeclKind::Extension);
            owner.is_none_or(|owner| self.is_inside_subtype(from, owner))
        });
    }

    fn is_inside_subtype(&mut self, from: ScopeRef<'w>, base: DeclRef<'w>) -> bool {
        let base = self.main_part(base);
        for (passed, scope) in from.outwards().enumerate() {
            if !self.may_pass_scope(passed) {
                return true;
            }
            if let Some(owner) = scope.get().owner {
                let owner = self.main_part(scope.file.decl(owner));
                let around = self.own_type(owner);
                if self.lineage(&around).layer(base).is_some() {
                    return true;
                }
            }
        }
        false
    }
}

/// Where a member is named after its receiver. A bare name is always within reach.
fn scope_of_member(call: Call<'_>) -> Option<ScopeRef<'_>> {
    match call.file.facts()[call.bare_callee()] {
        Expr::Member { extended_in, .. } => extended_in.map(|scope| call.file.scope(scope)),
        _ => None,
    }
}
