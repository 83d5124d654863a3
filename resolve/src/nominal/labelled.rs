//! Calls where labels are part of a function's name, and any type can be given more initialisers.
//!
//! Labels decide first. A call whose labels fit nothing in sight goes to a library if one can have
//! a function of that name, and is broken if none can.

use rkg_graph::{DeclKind, Expr, Name, Passing, Space, SymbolId};

use super::conformance::Standing;
use crate::calls::{Call, Callee, Route, Selection};
use crate::evaluate::Evaluator;
use crate::members::Wanted;
use crate::pairing::pair_arguments;
use crate::ty::{Callable, Subst, Ty};
use crate::world::DeclRef;

impl<'w> Evaluator<'w> {
    /// Adds to `selection` the overloads that the call may run.
    pub fn choose_by_labels(
        &mut self,
        mut overloads: Vec<Callee<'w>>,
        call: Call<'w>,
        selection: &mut Selection<'w>,
    ) {
        let has_prelude = overloads
            .iter()
            .any(|one| one.callable.decl.file.is_prelude());
        let fits = |one: &Callee<'w>| pair_arguments(&one.callable, call.arguments).complete;
        if overloads.iter().any(fits) {
            overloads.retain(fits);
        } else if let Some(ty) = overloads.iter().find(|one| is_type(one.callable.decl)) {
            // It inherits initialisers that cannot be seen.
            return selection.callees.push(ty.clone());
        } else if let Some(first) = overloads.first()
            && self.library_may_declare(first)
        {
            overloads.retain(|one| one.callable.decl.file.is_prelude());
            selection.in_library = true;
        }
        self.narrow_by_member_names(&mut overloads, call);
        for one in &mut overloads {
            if one.callable.signature().is_some_and(|it| it.is_disfavoured) {
                one.callable.tier += Standing::Requirement as u32;
            }
        }
        self.narrow_by_waiting(&mut overloads, call);
        let mut chosen = Selection::default();
        self.choose_most_specific(overloads, call, &mut chosen);
        if chosen.callees.len() > 1 {
            self.narrow_by_result(&mut chosen.callees, call);
            chosen.ambiguous = chosen.callees.len() > 1;
        }

        // A library has overloads that no prelude lists, above all of its initialisers.
        if let [only] = &chosen.callees[..]
            && (has_prelude || matches!(only.route, Route::Constructs(_)))
            && self.competes_with_library(only, call)
            && let Some(given) = self.argument_types(call)
        {
            let candidate = self.applied(only, &given);
            chosen.ambiguous |= !candidate.is_some_and(|it| it.surely_applies());
        }
        selection.ambiguous |= chosen.ambiguous;
        selection.in_library |= chosen.in_library;
        selection.callees.extend(chosen.callees);
    }

    fn library_may_declare(&mut self, callee: &Callee<'w>) -> bool {
        let Callable { decl, subst, .. } = &callee.callable;
        let receiver = match (&callee.route, decl.owner()) {
            (Route::Constructs(Ty::Instance(built, _)), _) if !built.file.is_prelude() => {
                return self.has_namesake_in_prelude(*built);
            }
            (Route::Constructs(built), _) => Some(built),
            (_, Some(owner)) => subst.get(owner),
            (_, None) => return self.has_namesake_in_prelude(*decl),
        };
        let lineage = receiver.map(|receiver| self.lineage(receiver));
        lineage.is_some_and(|lineage| self.has_unlisted_members(&lineage))
    }

    fn has_namesake_in_prelude(&mut self, decl: DeclRef<'w>) -> bool {
        let namesake = self.builtin(self.file.language, decl.get().name, Space::ANY);
        decl.owner().is_none() && namesake.exists()
    }

    /// Whether only the types of the arguments tell this from what a library may declare.
    pub(super) fn competes_with_library(&mut self, callee: &Callee<'w>, call: Call<'w>) -> bool {
        let mut arguments = call.arguments.iter();
        arguments.all(|one| !matches!(one.passing, Passing::Labelled(_)))
            && self.extends_library(callee.callable.decl)
    }

    /// The members added to a library's types that an undeclared name may be. The type around the
    /// call may inherit from one of them by a way that cannot be seen.
    pub fn possible_additions(&mut self, call: Call<'w>) -> Vec<SymbolId> {
        let name = match call.file.facts()[call.callee] {
            Expr::Name { name, .. } if self.has_conformance() => name,
            _ => return Vec::new(),
        };
        let mut added = self.library_additions(name, true);
        added.retain(|decl| {
            let function = Callable::new(*decl, Subst::default());
            function.signature().is_some() && pair_arguments(&function, call.arguments).complete
        });
        added.into_iter().filter_map(DeclRef::target).collect()
    }

    /// The initialisers of `built`. A type without a signature also has those of its superclass,
    /// and last of all itself, which stands for the ones that are not written.
    pub fn initialisers(&mut self, built: &Ty<'w>) -> Vec<Callable<'w>> {
        let mut layers = self.lineage(built).layers.clone();
        let Some(own) = layers.first().map(|layer| layer.decl) else {
            return Vec::new();
        };
        let closed = layers.iter().find(|it| it.decl.get().signature.is_some());
        let reach = closed.map_or(u32::MAX, |layer| layer.distance);
        let inherits = closed.is_none_or(|layer| layer.decl.file.is_prelude());
        layers.retain(|layer| match self.standing(layer) {
            Standing::Concrete => layer.distance <= reach,
            Standing::Default => true,
            Standing::Requirement => !is_type(own),
        });
        let mut found = Vec::new();
        for name in self.semantics().constructors {
            let wanted = Wanted::method(built, Name::from(name));
            if let Ty::Function(overloads) = self.member_in(&layers, wanted).ty {
                found.extend(overloads.iter().cloned());
            }
        }
        if is_type(own) && (inherits || own.file.is_prelude()) {
            found.push(Callable {
                tier: Standing::Requirement as u32,
                ..Callable::new(own, Subst::default())
            });
        }
        found
    }
}

fn is_type(decl: DeclRef<'_>) -> bool {
    decl.get().kind == DeclKind::Type
}
