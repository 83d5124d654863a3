//! Choosing the overload that a call runs.
//!
//! An overload drops out when the arguments cannot fit it, or when another beats it whatever the
//! unknown types turn out to be. If more than one is left, the call is ambiguous.

use rkg_graph::{Expr, Passing, Space};
use rustc_hash::FxHashSet;

use super::candidate::{Candidate, Given};
use super::inherited::is_private;
use super::{Hiding, Ranking};
use crate::calls::{Call, Callee, Route, Selection};
use crate::evaluate::Evaluator;
use crate::overloads::prefer;
use crate::pairing::pair_arguments;
use crate::ty::{Callable, Ty};

impl<'w> Evaluator<'w> {
    /// Adds to `selection` the overloads that the call may run.
    pub fn choose_most_specific(
        &mut self,
        mut overloads: Vec<Callee<'w>>,
        call: Call<'w>,
        selection: &mut Selection<'w>,
    ) {
        if self.ranking() == Ranking::ByConversions {
            return self.choose_by_conversions(overloads, call, selection);
        }
        narrow_by_form(&mut overloads, call);
        self.drop_restricted(&mut overloads, call);
        self.choose_by_receiver(&mut overloads);
        let Some(first) = overloads.first() else {
            return;
        };
        let is_open = self.library_may_overload(first, call);
        let is_reference = call.is_reference();
        let is_extension = self.extended_value(&first.callable).is_some();
        if overloads.len() == 1 && !is_open && !is_reference && !is_extension {
            return selection.callees.extend(overloads);
        }

        let Some(given) = self.argument_types(call) else {
            selection.ambiguous |= overloads.len() > 1;
            let unbound = overloads.iter().map(|one| self.bound_to(one, &Ty::Unknown));
            return selection.callees.extend(unbound);
        };
        let is_instantiated = self.ranking() == Ranking::Instantiated;
        if is_instantiated && self.choose_instantiated(&overloads, call, &given, selection) {
            return;
        }
        let mut candidates = Vec::new();
        for callee in overloads.iter().filter(|_| !is_instantiated) {
            candidates.extend(match is_reference {
                true => self.referenced(callee, call, &given),
                false => self.applied(callee, &given),
            });
        }

        if candidates.is_empty() {
            // A prelude leaves out overloads that give the same result as one that it has. Any
            // other call that fits nothing is broken, and still means what it named.
            let nearest = overloads[0].callable.tier;
            prefer(&mut overloads, |one| {
                one.callable.decl.file.is_prelude() && one.callable.tier == nearest
            });
            if is_open && !overloads[0].callable.decl.file.is_prelude() {
                selection.in_library = true;
                return;
            }
            prefer(&mut overloads, |one| {
                pair_arguments(&one.callable, call.arguments).complete
            });
            let nearest = overloads[0].callable.tier;
            overloads.retain(|one| one.callable.tier == nearest);
        } else {
            overloads.clear();
            for one in &candidates {
                let mut others = candidates.iter();
                // Each pair counts as a step. Past the limit, the site is given up anyway.
                let is_beaten =
                    others.any(|other| self.guarded(|this| this.beats(other, one)).unwrap_or(true));
                if !is_beaten {
                    selection.ambiguous |= one.has_doubtful_receiver();
                    overloads.push(one.callee.clone());
                }
            }
        }
        // Twins on the two sides of a condition are one symbol, as a prototype and its definition are.
        let mut seen = FxHashSet::default();
        overloads.retain(|one| {
            let target = one.callable.decl.target();
            target.is_none_or(|target| seen.insert(self.main_place(target)))
        });
        self.choose_by_lifetime(&mut overloads, call);
        selection.ambiguous |= overloads.len() > 1;
        selection.callees.extend(overloads);
    }

    /// Whether nothing shows that the arguments do not fit.
    pub fn may_apply(&mut self, callee: &Callee<'w>, call: Call<'w>) -> bool {
        let given = self.argument_types(call);
        given.is_some_and(|given| self.applied(callee, &given).is_some())
    }

    /// Whether the arguments fit, and one of them is of the very class that is asked for.
    pub fn surely_applies(&mut self, callee: &Callee<'w>, call: Call<'w>) -> bool {
        let given = self.argument_types(call);
        let candidate = given.and_then(|given| self.applied(callee, &given));
        candidate.is_some_and(|candidate| candidate.takes_one_of_ours())
    }

    /// Whether a library may add overloads that cannot be seen: as a base, or by an import.
    pub(super) fn library_may_overload(&mut self, callee: &Callee<'w>, call: Call<'w>) -> bool {
        let Callable { decl, subst, .. } = &callee.callable;
        if self.has_conformance() {
            return !decl.file.is_prelude() && self.competes_with_library(callee, call);
        }
        let hides_all = self.nominal().hiding == Hiding::ByName;
        if decl.file.is_prelude() || hides_all || !matches!(callee.route, Route::Direct) {
            return false;
        }
        if let Expr::Name { name, .. } = call.file.facts()[call.callee] {
            for import in call.file.top().get().named(name) {
                let imported = self.value_in(call.file, import.value, Space::FUNCTION);
                if imported.origin.is_external() {
                    return true;
                }
            }
        }
        if self.ranking() == Ranking::Instantiated && self.is_imported_beside_library(*decl, call) {
            return true;
        }
        let receiver = decl.owner().and_then(|it| subst.get(self.main_part(it)));
        let lineage = receiver.map(|receiver| self.lineage(receiver));
        lineage.is_some_and(|lineage| self.has_unlisted_members(&lineage))
    }

    /// A reference passes on the parameters of a functional interface, which may be unknown.
    pub(super) fn argument_types(&mut self, call: Call<'w>) -> Option<Vec<Given<'w>>> {
        match call.arguments {
            [only] if call.is_reference() => {
                let interface = self.ty(call.file, only.value);
                let method = self.lambda_signature(&interface)?;
                let types = self.parameter_types(&method).into_iter();
                Some(types.map(|ty| (ty, Passing::Positional)).collect())
            }
            [_] if let Some(parts) = self.parts_of_argument(call) => Some(
                parts
                    .into_iter()
                    .map(|ty| (ty, Passing::Positional))
                    .collect(),
            ),
            all => {
                let given = all
                    .iter()
                    .map(|it| (self.ty(call.file, it.value), it.passing));
                Some(given.collect())
            }
        }
    }

    fn referenced(
        &mut self,
        callee: &Callee<'w>,
        call: Call<'w>,
        arguments: &[Given<'w>],
    ) -> Option<Candidate<'w>> {
        if !self.is_unbound(callee, call) {
            return self.applied(callee, arguments);
        }
        let ((receiver, _), rest) = arguments.split_first()?;
        let bound = self.bound_to(callee, receiver);
        self.applied(&bound, rest)
    }

    /// The method with the type arguments that the reference left open taken from `receiver`.
    fn bound_to(&mut self, callee: &Callee<'w>, receiver: &Ty<'w>) -> Callee<'w> {
        let mut bound = callee.clone();
        if let (Some(owner), Route::Direct) = (callee.callable.decl.owner(), &callee.route) {
            let owner = self.main_part(owner);
            let lineage = self.lineage(receiver);
            let given = lineage.layer(owner).map(|layer| layer.subst.clone());
            let written = callee.callable.subst.entries().iter().cloned();
            let open = self.type_parameters(owner).into_iter();
            let unknown = open.map(|var| (var, Ty::Unknown));
            bound.callable.subst = given.unwrap_or_default().or(written).or(unknown);
        }
        bound
    }
}

/// Drops the overloads that the way in which the call is written rules out.
fn narrow_by_form<'w>(overloads: &mut Vec<Callee<'w>>, call: Call<'w>) {
    prefer(overloads, |one| {
        one.callable.decl.file == call.file || !is_private(one.callable.decl)
    });
    if let Expr::Apply { arguments, .. } = &call.file.facts()[call.callee] {
        let taken = |one: &Callee<'w>| match one.route {
            Route::Direct => one.callable.decl.get().type_parameters.len(),
            _ => arguments.len(),
        };
        prefer(overloads, |one| taken(one) >= arguments.len());
    }
    if call
        .arguments
        .iter()
        .any(|one| one.passing == Passing::Spread)
    {
        prefer(overloads, |one| one.callable.is_variadic());
    }
}
