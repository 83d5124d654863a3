//! Overloads under [`Ranking::Instantiated`](crate::Ranking): which of them apply to a call.
//!
//! Each is first given the type arguments that the call infers for it. What a lambda returns counts
//! too, but the types of its parameters come from the call. So they come from a first choice, which
//! does not [read lambdas](Call::reads_lambdas).

mod arguments;
mod betterness;
mod fits;
mod targeted;

use rkg_graph::{DeclKind, Expr, ExprId, Name, Parameter};

use crate::calls::{Call, Callee, Selection};
use crate::evaluate::Evaluator;
use crate::nominal::Fit;
use crate::nominal::candidate::{Given, pair_given};
use crate::ty::{Callable, Origin, Ty};
use crate::world::DeclRef;

/// An overload that may apply.
struct Applied<'w> {
    pub callee: Callee<'w>,
    /// One for each argument, after one for the receiver of an extension.
    pub slots: Vec<Slot<'w>>,
    /// Whether the type arguments are within their bounds.
    pub bounds: Fit,
    /// The collection that a variadic parameter builds, if it builds one.
    pub collected: Option<Ty<'w>>,
    pub uses_defaults: bool,
}

/// An argument and its parameter.
struct Slot<'w> {
    /// The parameter's type as it is written.
    pub declared: Ty<'w>,
    pub wanted: Ty<'w>,
    pub actual: Ty<'w>,
    pub fit: Fit,
    is_receiver: bool,
}

impl<'w> Evaluator<'w> {
    /// Adds the best of the overloads that apply to `selection`, and says whether there are any.
    pub(super) fn choose_instantiated(
        &mut self,
        overloads: &[Callee<'w>],
        call: Call<'w>,
        given: &[Given<'w>],
        selection: &mut Selection<'w>,
    ) -> bool {
        let types = self.with_library_constants(overloads, call, given);
        let is_on_instance = self.is_on_instance(call);
        let all = overloads.iter();
        let all = all.filter(|one| !is_on_instance || !one.callable.decl.get().is_static);
        let all: Vec<_> = all
            .filter_map(|one| self.instantiated(one, call, given, &types))
            .collect();
        let mut best = Vec::new();
        for one in &all {
            let mut others = all.iter().filter(|other| !std::ptr::eq(*other, one));
            // Each pair counts as a step. Past the limit, the site is given up anyway.
            let beats = |other| self.guarded(|this| this.is_better(other, one, call));
            if !others.by_ref().map(beats).any(|wins| wins.unwrap_or(true)) {
                best.push(one);
            }
        }
        selection.ambiguous |= best.len() > 1;
        for one in &best {
            if let Some(receiver) = one.slots.first().filter(|slot| slot.is_receiver) {
                selection.ambiguous |= receiver.fit < Fit::Yes
                    || is_shadowed(one, overloads, &types)
                    || self.may_be_replaced(one, &receiver.actual);
            }
        }
        let callees = best.iter().map(|one| one.callee.clone());
        selection.callees.extend(callees);
        !best.is_empty()
    }

    /// Whether a library has the extension's like, in the builds that leave it out.
    fn may_be_replaced(&mut self, extension: &Applied<'w>, receiver: &Ty<'w>) -> bool {
        extension.callee.callable.decl.get().is_polyfill
            && self.lineage(receiver).has_library_base()
    }

    /// Whether two methods take the same types, whatever they call their type parameters.
    pub(super) fn has_same_signature(&mut self, one: &Callable<'w>, other: &Callable<'w>) -> bool {
        let (mine, theirs) = (
            self.type_parameters(one.decl),
            self.type_parameters(other.decl),
        );
        let renamed = mine.iter().zip(&theirs).map(|(a, b)| (*a, Ty::Var(*b)));
        let one = Callable {
            subst: one.subst.or(renamed),
            ..one.clone()
        };
        let (taken, others) = (self.parameter_types(&one), self.parameter_types(other));
        mine.len() == theirs.len()
            && (taken.iter().zip(&others)).all(|(a, b)| self.is_same(a, b) != Fit::No)
    }

    /// Whether a static method that a using brings may have overloads in a library's type.
    pub(super) fn is_imported_beside_library(
        &mut self,
        method: DeclRef<'w>,
        call: Call<'w>,
    ) -> bool {
        let Expr::Name { scope, space, .. } = call.file.facts()[call.callee] else {
            return false;
        };
        // Only such a type has a member of any name at all.
        method.get().is_static
            && method.file != call.file
            && matches!(
                self.lookup(call.file.scope(scope), Name::default(), space)
                    .origin,
                Origin::External
            )
    }

    /// Whether the receiver can only be a value. A field that is named as its type can be either.
    fn is_on_instance(&mut self, call: Call<'w>) -> bool {
        let Some(receiver) = written_receiver(call) else {
            return false;
        };
        match (&call.file.facts()[receiver], self.ty(call.file, receiver)) {
            (Expr::Name { name, .. }, Ty::Instance(decl, _)) => decl.get().name != *name,
            (_, ty) => matches!(ty, Ty::Instance(..) | Ty::Var(_)),
        }
    }

    /// The arguments' types, where `Shade.Dark` is a `Shade` if that is a library's type which an
    /// overload takes.
    fn with_library_constants(
        &mut self,
        overloads: &[Callee<'w>],
        call: Call<'w>,
        given: &[Given<'w>],
    ) -> Vec<Ty<'w>> {
        let mut types: Vec<_> = given.iter().map(|(ty, _)| ty.clone()).collect();
        let arguments = call.arguments.iter().filter(|_| !call.is_reference());
        for (argument, ty) in arguments.zip(&mut types) {
            if let Some(holder) = self.library_holder(call, argument.value) {
                let mut callables = overloads.iter().map(|one| &one.callable);
                if callables.any(|one| self.parameter_types(one).contains(&holder)) {
                    *ty = holder;
                }
            }
        }
        types
    }

    /// The library's type that the value is written as a static member of.
    fn library_holder(&mut self, call: Call<'w>, value: ExprId) -> Option<Ty<'w>> {
        let Expr::Member { of, .. } = call.file.facts()[value] else {
            return None;
        };
        let (Expr::Name { name, .. } | Expr::Member { name, .. }) = call.file.facts()[of] else {
            return None;
        };
        let is_external = self.value(call.file, of).origin.is_external();
        is_external.then(|| Ty::external(name))
    }

    /// The overload as it is declared, or else with its variadic parameter collecting.
    fn instantiated(
        &mut self,
        callee: &Callee<'w>,
        call: Call<'w>,
        given: &[Given<'w>],
        types: &[Ty<'w>],
    ) -> Option<Applied<'w>> {
        let callable = &callee.callable;
        let pairing = pair_given(callable, given);
        let paired: Option<Vec<&Parameter>> = pairing.parameters.into_iter().collect();
        let paired = paired.filter(|_| pairing.complete)?;
        let optional = callable
            .declared()
            .iter()
            .filter(|one| one.optional)
            .count();
        let uses_defaults = paired.iter().filter(|one| one.optional).count() < optional;

        let is_variadic = callable.is_variadic();
        let collected = paired.iter().filter(|one| one.variadic.is_some()).count();
        let forms = [(false, !is_variadic || collected == 1), (true, is_variadic)];
        let mut found: Option<Applied<'w>> = None;
        for (collects, _) in forms.into_iter().filter(|(_, is_possible)| *is_possible) {
            let (file, collection) = (callable.decl.file, callable.decl.get().value);
            let mut slots = Vec::new();
            if let Some((extension, receiver)) = self.extended_value(callable) {
                let extended = self.own_type(extension);
                let holder = written_receiver(call).and_then(|of| self.library_holder(call, of));
                let receiver = holder.filter(|it| *it == extended).unwrap_or(receiver);
                slots.push(Slot::new(extended, receiver, true));
            }
            for (parameter, actual) in paired.iter().zip(types) {
                let is_whole = parameter.variadic.is_some() && !collects;
                let written = if is_whole {
                    collection
                } else {
                    parameter.value
                };
                slots.push(Slot::new(self.ty(file, written), actual.clone(), false));
            }
            let Some(bounds) = self.fill_slots(callable, call, &mut slots) else {
                continue;
            };
            let applied = Applied {
                callee: callee.clone(),
                slots,
                bounds,
                collected: collects.then(|| self.ty(file, collection)),
                uses_defaults,
            };
            // An argument of unknown type is more often one element than the whole collection.
            let is_sure = applied.slots.last().is_none_or(|it| it.fit == Fit::Yes);
            if is_sure || found.is_none() {
                found = Some(applied);
            }
            if is_sure {
                break;
            }
        }
        found
    }
}

impl<'w> Slot<'w> {
    fn new(declared: Ty<'w>, actual: Ty<'w>, is_receiver: bool) -> Slot<'w> {
        Slot {
            declared,
            wanted: Ty::Unknown,
            actual,
            fit: Fit::Maybe,
            is_receiver,
        }
    }
}

/// What comes before the dot.
fn written_receiver(call: Call<'_>) -> Option<ExprId> {
    match call.file.facts()[call.bare_callee()] {
        Expr::Member { of, .. } => Some(of),
        _ => None,
    }
}

/// A lambda or the name of a method, as opposed to a value of a function type.
fn is_written_function(ty: &Ty<'_>) -> bool {
    let is_written = |one: &Callable<'_>| {
        one.decl.get().kind == DeclKind::Lambda || one.decl.get().symbol.is_some()
    };
    matches!(ty, Ty::Function(overloads) if overloads.iter().any(is_written))
}

/// Whether an extension of ours may give way to a library's member. A prelude's method without
/// parameters stands for all its overloads, none of which is made for a type of ours.
fn is_shadowed<'w>(extension: &Applied<'w>, overloads: &[Callee<'w>], types: &[Ty<'w>]) -> bool {
    let own = &extension.callee.callable;
    let stands_in = |one: &Callable<'w>| {
        one.decl.file.is_prelude()
            && !one.decl.get().is_static
            && one.tier < own.tier
            && one.signature().is_some_and(|it| it.lenient)
    };
    !own.decl.file.is_prelude()
        && overloads.iter().any(|one| stands_in(&one.callable))
        && !types.iter().any(|ty| ty.is_known() && ty.holds_ours())
}
