//! Extensions that apply only where their name is in scope.
//!
//! A call gets a receiver's members and the extensions that fit it as one list of overloads, in
//! tiers: the members first, then the extensions of each scope from the inside out.

use std::rc::Rc;

use rkg_graph::{DeclKind, Name, Space};

use super::markers::COMPANION;
use super::tiers::Tiers;
use super::{Fit, Ranking};
use crate::ScopeRef;
use crate::calls::{Callee, Route};
use crate::evaluate::Evaluator;
use crate::inference::Inference;
use crate::names::Access;
use crate::ty::{Callable, Foreign, Origin, Subst, Ty, Value};
use crate::world::DeclRef;

impl<'w> Evaluator<'w> {
    /// A member of `receiver`, or the extensions in scope that stand in for one.
    pub fn extended_member(
        &mut self,
        receiver: &Ty<'w>,
        name: Name,
        space: Space,
        from: ScopeRef<'w>,
    ) -> Value<'w> {
        let member = self.member(receiver, name, space);
        let is_data = member.is_declared() && !matches!(member.ty, Ty::Function(_));
        if *receiver == Ty::Unknown
            && let Some(universal) = self.universal_extension(name, space, from)
        {
            return universal;
        }
        // Data that cannot be called does not keep a call from an extension.
        if is_data
            && self.ranking() == Ranking::Instantiated
            && space == Space::FUNCTION
            && self.overloads_of(&member.ty).is_empty()
        {
            let mut found = Tiers::default();
            self.add_extensions(&mut found, receiver, Fit::Maybe, name, space, from);
            return found.into_value().unwrap_or(member);
        }
        if is_data || !receiver.is_known() || matches!(receiver, Ty::Module(_)) {
            return member;
        }
        let mut found = Tiers::default();
        let mut space = space;
        if member.is_declared() {
            found.push(member.clone());
        } else if member.exists() && space.meets(Space::DATA) && self.nominal().capitalised_members
        {
            // A library's `Count` that is not called is its property, and no extension method.
            space = Space::DATA;
        }
        if self.seeks_callable_data(space) {
            let data = self.extended_member(receiver, name, Space::DATA, from);
            self.add_callable_data(&mut found, data, from);
        }
        self.add_extensions(&mut found, receiver, Fit::Maybe, name, space, from);
        if let Ty::Type(instance) = receiver
            && let Some(companion) = self.companion(instance)
        {
            self.add_extensions(&mut found, &companion, Fit::Maybe, name, space, from);
        }
        match found.into_value() {
            // What may be a member that cannot be seen is not known to be the extension.
            Some(_) if member.exists() && matches!(member.origin, Origin::Unsure) => member,
            Some(value) => value,
            None if member.exists() => member,
            // It may be a type parameter whose argument has been lost.
            None if matches!(receiver, Ty::Var(var) if is_unbounded(*var)) => Value::UNSURE,
            // Any library may have extended the type.
            None => Value {
                ty: Ty::External(Foreign {
                    name: Name::default(),
                    holds_ours: receiver.holds_ours(),
                }),
                origin: Origin::Undeclared,
            },
        }
    }

    /// A bare name, which may be a member or an extension of any implicit receiver. Functions
    /// further out are kept, for a call that fits none of the nearer ones.
    pub fn lookup_on_receivers(
        &mut self,
        from: ScopeRef<'w>,
        name: Name,
        space: Space,
    ) -> Value<'w> {
        let space = space.without(Space::EXTENSION);
        let mut found = Tiers::default();
        let mut has_unknown_receiver = false;
        let mut untyped = None;
        let mut doubtful = Vec::new();
        for (passed, scope) in from.outwards().enumerate() {
            if !self.may_pass_scope(passed) {
                return Value::UNSURE;
            }
            let bound = self.bound(scope, name, space, Access::Inside);
            if bound.exists() {
                found.push(bound);
            }
            let globbed = self.globbed(scope, name, space, Access::Inside);
            if globbed.is_declared() {
                found.push(globbed);
            }
            if self.seeks_callable_data(space) {
                let mut data = self.bound(scope, name, Space::DATA, Access::Inside);
                if !data.exists() {
                    data = self.globbed(scope, name, Space::DATA, Access::Inside);
                }
                if data.is_declared() && !data.ty.is_known() {
                    untyped.get_or_insert(data.clone());
                }
                self.add_callable_data(&mut found, data, from);
            }
            for glob in &scope.get().globs {
                match self.value(scope.file, glob.of).ty {
                    Ty::Unknown => has_unknown_receiver = true,
                    Ty::Missing | Ty::Null | Ty::Module(_) | Ty::Type(_) => {}
                    // An import of all that a library has.
                    Ty::External(_) if scope.parent().is_none() => {}
                    // A lambda that a library calls may have no receiver at all.
                    Ty::External(foreign) if foreign.name.is_empty() => {
                        doubtful.push(Ty::External(foreign));
                    }
                    receiver => {
                        if self.add_extensions(&mut found, &receiver, Fit::Yes, name, space, from) {
                            doubtful.push(receiver);
                        }
                    }
                }
            }
            if found.is_closed() {
                break;
            }
        }
        let builtin = self.builtin(from.file.language, name, space);
        if builtin.exists() && !(found.is_empty() && doubtful.is_empty()) {
            found.push(builtin);
        }
        for receiver in doubtful {
            self.add_extensions(&mut found, &receiver, Fit::Maybe, name, space, from);
        }
        found.into_value().unwrap_or_else(|| {
            let plain = self.lookup(from, name, space);
            match untyped {
                _ if plain.is_declared() => plain,
                Some(data) if data.decls().is_empty() => data,
                _ if has_unknown_receiver => Value::UNSURE,
                _ => plain,
            }
        })
    }

    /// The prelude's functions of the name, if they extend every type and nothing else in scope has
    /// the name. Those apply to a value of which nothing is known.
    fn universal_extension(
        &mut self,
        name: Name,
        space: Space,
        from: ScopeRef<'w>,
    ) -> Option<Value<'w>> {
        let [tier] = &self.extensions_in_scope(from, name)[..] else {
            return None;
        };
        let mut functions = Vec::new();
        for &decl in tier.decls() {
            let extension = extension_of(decl).filter(|_| decl.file.is_prelude())?;
            match self.own_type(extension) {
                Ty::Var(any) if any.get().bases.is_empty() => {
                    let unknown = [any, extension].map(|var| (var, Ty::Unknown));
                    functions.push(Callable::new(decl, unknown.into_iter().collect()));
                }
                _ => return None,
            }
        }
        let is_function = matches!(tier.ty, Ty::Function(_)) && space.meets(Space::FUNCTION);
        is_function.then(|| Value::functions(functions))
    }

    fn seeks_callable_data(&self, space: Space) -> bool {
        self.nominal().calls_data && space.meets(Space::FUNCTION) && !space.meets(Space::DATA)
    }

    fn add_callable_data(&mut self, found: &mut Tiers<'w>, data: Value<'w>, from: ScopeRef<'w>) {
        if !data.is_declared() || found.is_closed() {
            return;
        }
        let call_member = self.semantics().call_member;
        let mut overloads = self.overloads_of(&data.ty);
        // An interface's one method is not run by calling an instance.
        let is_meant = |one: &Callee<'w>| match one.route {
            Route::Direct => true,
            Route::CallMember => call_member == Some(one.callable.decl.get().name.as_str()),
            Route::Constructs(_) => false,
        };
        overloads.retain(is_meant);
        if !overloads.is_empty() {
            let is_first = found.is_empty();
            found.add(&Vec::from_iter(
                overloads.into_iter().map(|one| one.callable),
            ));
            found.only_data = is_first.then_some(data);
        } else if let Some(name) = call_member.filter(|_| data.ty.is_known()) {
            self.add_extensions(
                found,
                &data.ty,
                Fit::Yes,
                name.into(),
                Space::FUNCTION,
                from,
            );
        }
    }

    /// The object that the name of this instance's type also stands for.
    pub fn companion(&mut self, instance: &Ty<'w>) -> Option<Ty<'w>> {
        self.marker(instance, COMPANION, Space::DATA)
    }

    /// The extension that a function belongs to and the value that it was found on, if it was
    /// found by scope.
    pub(super) fn extended_value(&self, callable: &Callable<'w>) -> Option<(DeclRef<'w>, Ty<'w>)> {
        let extension = extension_of(callable.decl).filter(|_| !self.semantics().extensions)?;
        Some((extension, callable.subst.get(extension)?.clone()))
    }

    /// Adds those that the receiver fits at least so surely, and says whether it may fit others.
    fn add_extensions(
        &mut self,
        found: &mut Tiers<'w>,
        receiver: &Ty<'w>,
        least: Fit,
        name: Name,
        space: Space,
        from: ScopeRef<'w>,
    ) -> bool {
        let mut has_others = false;
        for tier in self.extensions_in_scope(from, name).iter() {
            if !self.guard.may_scan(tier.decls().len()) {
                break;
            }
            let mut functions = Vec::new();
            let overloads = tier.ty.alternatives().iter().flat_map(|one| match one {
                Ty::Function(overloads) if space.meets(Space::FUNCTION) => &overloads[..],
                _ => &[],
            });
            for overload in overloads {
                match self.fitted(overload.decl, receiver) {
                    Some((subst, fit)) if fit >= least => {
                        let subst = subst.or(overload.subst.entries().to_vec());
                        functions.push(Callable::new(overload.decl, subst));
                    }
                    fitted => has_others |= fitted.is_some(),
                }
            }
            if !functions.is_empty() {
                found.push(Value::functions(functions));
            } else if space.meets(Space::DATA)
                && let Some(property) = self.extension_property(tier.decls(), receiver)
            {
                found.push(property);
            }
        }
        has_others
    }

    /// The property that extends the most specific of the types which the receiver is known to have.
    fn extension_property(
        &mut self,
        decls: &[DeclRef<'w>],
        receiver: &Ty<'w>,
    ) -> Option<Value<'w>> {
        let mut best: Option<(DeclRef<'w>, Subst<'w>, Ty<'w>)> = None;
        for &decl in decls.iter().filter(|one| one.get().kind == DeclKind::Data) {
            if let Some((subst, Fit::Yes)) = self.fitted(decl, receiver) {
                let extended = self.extended_type(extension_of(decl)?);
                let mut rival = best.iter();
                if rival.all(|(.., other)| self.is_assignable(other, &extended) == Fit::Yes) {
                    best = Some((decl, subst, extended));
                }
            }
        }
        let (decl, subst, _) = best?;
        let declared = self.ty(decl.file, decl.get().value);
        Some(Value::named(self.substitute(&declared, &subst), decl))
    }

    /// What the receiver shows of a member's type parameters, if it may fit the member's extension.
    fn fitted(&mut self, member: DeclRef<'w>, receiver: &Ty<'w>) -> Option<(Subst<'w>, Fit)> {
        let extension = extension_of(member)?;
        let receiver = match (receiver, member.get().is_static) {
            (Ty::Type(instance), true) => instance,
            (Ty::Type(_), false) => return None,
            (Ty::External(_), _) | (_, false) => receiver,
            (_, true) => return None,
        };
        let extended = self.extended_type(extension);
        let fit = match self.ranking() {
            // The rest is checked once the type arguments are known.
            Ranking::Instantiated if member.get().kind == DeclKind::Function => {
                let erased = self.erased(&extended);
                self.converts_by_itself(&erased, receiver)
            }
            _ => self.is_convertible(&extended, receiver),
        };
        if fit == Fit::No {
            return None;
        }
        let mut inference = Inference::default();
        let pattern = self.own_type(extension);
        self.unify(&pattern, receiver, &mut inference);
        let subst = inference.into_subst().or([(extension, receiver.clone())]);
        Some((subst, fit))
    }

    pub(super) fn extended_type(&mut self, extension: DeclRef<'w>) -> Ty<'w> {
        let written = self.own_type(extension);
        self.ranked(written)
    }

    /// What each scope from `from` outwards has of extensions called `name`, and then the prelude.
    fn extensions_in_scope(&mut self, from: ScopeRef<'w>, name: Name) -> Rc<[Value<'w>]> {
        let collect = |this: &mut Self| {
            let mut tiers = vec![
                this.bound(from, name, Space::EXTENSION, Access::Inside),
                this.globbed(from, name, Space::EXTENSION, Access::Inside),
            ];
            let may_have = |(passed, scope): &(usize, ScopeRef<'w>)| {
                !this.may_pass_scope(*passed)
                    || !scope.get().globs.is_empty()
                    || !scope.get().named(name).is_empty()
            };
            match from.outwards().skip(1).enumerate().find(may_have) {
                Some((_, outer)) => {
                    tiers.extend(this.extensions_in_scope(outer, name).iter().cloned())
                }
                None => tiers.push(this.builtin(from.file.language, name, Space::EXTENSION)),
            }
            tiers.retain(|tier| !tier.decls().is_empty());
            tiers.into()
        };
        self.memoised(|this| &mut this.scoped_extensions, (from, name), collect)
            .unwrap_or_default()
    }
}

fn extension_of(member: DeclRef<'_>) -> Option<DeclRef<'_>> {
    member
        .owner()
        .filter(|owner| owner.get().kind == DeclKind::Extension)
}

fn is_unbounded(var: DeclRef<'_>) -> bool {
    var.get().kind == DeclKind::TypeParameter && var.get().bases.is_empty()
}
