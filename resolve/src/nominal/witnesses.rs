//! Witnesses: which requirements a member meets, and what that shows of associated types.

use rkg_graph::{DeclKind, Expr, ExprId, SymbolId};

use super::conformance::{Standing, callable, labels};
use super::inherited::is_private;
use crate::evaluate::Evaluator;
use crate::lineage::Layer;
use crate::members::Wanted;
use crate::ty::{Callable, Subst, Ty};
use crate::world::DeclRef;

impl<'w> Evaluator<'w> {
    /// The superclass's member that `member` overrides, or else the requirements that it meets.
    /// `None` stands for a library's.
    pub fn witnessed(&mut self, member: DeclRef<'w>, owner: DeclRef<'w>) -> Vec<Option<SymbolId>> {
        let receiver = Ty::Var(owner);
        let lineage = self.lineage(&receiver);
        let all = self.declarations(&lineage.layers, member.get().name);
        let Some(own) = all.iter().find(|one| one.member == member) else {
            return Vec::new();
        };
        let mine = callable(*own, &receiver);
        let mut targets = Vec::new();
        for &other in all.iter().filter(|one| one.space == own.space) {
            let is_above = match other.standing {
                Standing::Requirement => other.layer.decl != owner,
                Standing::Default => other.member.file.is_prelude(),
                Standing::Concrete => {
                    own.standing == Standing::Concrete && other.layer.distance > own.layer.distance
                }
            };
            let theirs = callable(other, &receiver);
            if is_above
                && other.member.get().is_static == member.get().is_static
                && !is_private(other.member)
                && labels(&mine).eq(labels(&theirs))
                && self.could_take_the_same(&mine, &theirs)
            {
                if other.standing == Standing::Concrete {
                    return vec![other.member.target()];
                }
                targets.push(other.member.target());
            }
        }
        targets
    }

    /// An associated type that a concrete type does not name: the type of its witness to a
    /// requirement that has the associated type.
    pub(super) fn implied_type(
        &mut self,
        layers: &[Layer<'w>],
        wanted: Wanted<'_, 'w>,
    ) -> Option<Ty<'w>> {
        if self.standing(&layers[0]) != Standing::Concrete {
            return None;
        }
        let is_wanted = |member: DeclRef<'w>| {
            let facts = member.file.facts();
            matches!(facts[type_or_result(member)], Expr::Instance(named)
                if matches!(facts[named], Expr::Name { name, .. } if name == wanted.name))
        };
        let interfaces = layers.iter().map(|layer| layer.decl);
        for interface in interfaces.filter(|decl| decl.get().kind == DeclKind::Interface) {
            for binding in &interface.members()?.get().bindings {
                let Expr::Decl(id) = interface.file.facts()[binding.value] else {
                    continue;
                };
                let required = Callable::new(interface.file.decl(id), Subst::default());
                if !is_wanted(required.decl) {
                    continue;
                }
                let mut witnesses = self.declarations(layers, binding.name);
                witnesses.retain(|one| {
                    one.standing == Standing::Concrete
                        && one.space == binding.space
                        && labels(&callable(*one, wanted.receiver)).eq(labels(&required))
                });
                if let [only] = witnesses[..]
                    && !is_wanted(only.member)
                {
                    let witness = callable(only, wanted.receiver);
                    return Some(self.in_callable(&witness, type_or_result(only.member)));
                }
            }
        }
        None
    }
}

fn type_or_result(member: DeclRef<'_>) -> ExprId {
    let signature = member.get().signature.as_ref();
    signature.map_or(member.get().value, |it| it.result)
}
