//! What a value has to offer a call, whatever the arguments: its overloads or constructors, and
//! their parameters and results.

use rkg_graph::{DeclKind, ExprId, Name, Variadic};

use crate::calls::{Callee, Route};
use crate::evaluate::Evaluator;
use crate::lineage::Layer;
use crate::members::Wanted;
use crate::ty::{Callable, Ty};
use crate::world::DeclRef;

impl<'w> Evaluator<'w> {
    /// All that calling a value of this type might run.
    pub fn overloads_of(&mut self, ty: &Ty<'w>) -> Vec<Callee<'w>> {
        match ty {
            Ty::Function(overloads) => routed(overloads, &Route::Direct),
            Ty::External(_) if self.has_conformance() => self.constructors(ty),
            Ty::Type(instance) => self.constructors_and_factories(instance),
            Ty::Instance(..) | Ty::Var(_) | Ty::Projection(..) | Ty::Intersection(_) => {
                self.call_members(ty)
            }
            Ty::Union(parts) => {
                let mut each = parts.iter().map(|part| self.overloads_of(part));
                each.find(|found| !found.is_empty()).unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }

    fn call_members(&mut self, ty: &Ty<'w>) -> Vec<Callee<'w>> {
        let lineage = self.lineage(ty);
        if let Some(name) = self.semantics().call_member {
            let wanted = Wanted::method(ty, name.into());
            if let Ty::Function(overloads) = self.member_in(&lineage.layers, wanted).ty {
                return routed(&overloads, &Route::CallMember);
            }
        }
        if self.semantics().nominal.is_some()
            && let Some(method) = self.functional_method(ty)
        {
            return routed(&[method], &Route::CallMember);
        }
        for base in &lineage.opaque {
            if let Ty::Function(overloads) = base {
                return routed(overloads, &Route::Direct);
            }
        }
        let inner = self.deref(ty, &lineage);
        let found = inner.and_then(|inner| self.guarded(|this| this.overloads_of(&inner)));
        found.unwrap_or_default()
    }

    fn constructors_and_factories(&mut self, instance: &Ty<'w>) -> Vec<Callee<'w>> {
        let mut callees = self.constructors(instance);
        if let Some(companion) = self.companion(instance)
            && let mut factories = self.call_members(&companion)
            && !factories.is_empty()
        {
            // A type that has factories is not built without a constructor.
            callees.retain(|one| one.callable.decl.get().kind == DeclKind::Function);
            factories.iter_mut().for_each(|one| one.callable.tier = 1);
            callees.extend(factories);
        }
        callees
    }

    fn constructors(&mut self, instance: &Ty<'w>) -> Vec<Callee<'w>> {
        let built = match instance {
            Ty::Instance(decl, given) => {
                let open = self.type_parameters(*decl).into_iter();
                Ty::Instance(*decl, given.or(open.map(|var| (var, Ty::Var(var)))))
            }
            other => other.clone(),
        };
        let lineage = self.lineage(&built);
        let Some(own) = lineage.layers.first() else {
            return Vec::new();
        };
        let route = Route::Constructs(built.clone());
        if self.has_conformance() {
            return routed(&self.initialisers(&built), &route);
        }
        let implicit = Callable::new(own.decl, own.subst.clone());
        // A type with a signature of its own hides the constructors that it inherits.
        let has_signature = |layer: &Layer<'w>| layer.decl.get().signature.is_some();
        let last = lineage.layers.iter().position(has_signature);
        let layers = &lineage.layers[..last.map_or(lineage.layers.len(), |last| last + 1)];

        for name in self.rules(own.decl.file.language).semantics().constructors {
            let wanted = Wanted::method(&built, Name::from(name));
            if let Ty::Function(overloads) = self.member_in(layers, wanted).ty {
                return routed(&overloads, &route);
            }
        }
        routed(&[implicit], &route)
    }

    /// The type of an expression in a callable's signature.
    pub fn in_callable(&mut self, callable: &Callable<'w>, expr: ExprId) -> Ty<'w> {
        let declared = self.ty(callable.decl.file, expr);
        self.substitute(&declared, &callable.subst)
    }

    pub fn generic_result(&mut self, callee: &Callee<'w>) -> Ty<'w> {
        match &callee.route {
            Route::Constructs(instance) => instance.clone(),
            _ => self.declared_result(&callee.callable),
        }
    }

    fn declared_result(&mut self, callable: &Callable<'w>) -> Ty<'w> {
        if callable.decl.get().kind == DeclKind::Variant {
            let built = self.built_by(callable.decl);
            return self.substitute(&built, &callable.subst);
        }
        self.result(callable)
    }

    /// The result in a function's signature.
    pub fn result(&mut self, function: &Callable<'w>) -> Ty<'w> {
        let result = function.signature().map_or(ExprId::UNKNOWN, |it| it.result);
        self.in_callable(function, result)
    }

    /// The enum that a variant is a case of.
    pub fn built_by(&mut self, variant: DeclRef<'w>) -> Ty<'w> {
        let owner = variant.owner();
        owner.map_or(Ty::Unknown, |owner| self.own_type(owner))
    }

    /// What calling a value gives, whatever the arguments.
    pub fn result_of(&mut self, function: &Ty<'w>) -> Ty<'w> {
        match self.overloads_of(function).first() {
            Some(callee) => self.generic_result(callee),
            None => library_part(function),
        }
    }

    /// What a lambda of this type has as `this`.
    pub fn receiver_of(&mut self, function: &Ty<'w>) -> Ty<'w> {
        let overloads = self.overloads_of(function);
        match overloads.first().map(|callee| &callee.callable) {
            Some(one) if one.signature().is_some_and(|it| it.takes_receiver) => {
                self.in_callable(one, one.decl.get().value)
            }
            Some(_) => Ty::Missing,
            None => library_part(function),
        }
    }

    pub fn parameter_of(&mut self, function: &Ty<'w>, index: usize) -> Ty<'w> {
        if self.overloads_differ(function, index) {
            return Ty::Unknown;
        }
        let overloads = self.overloads_of(function);
        for callee in &overloads {
            let Some(signature) = callee.callable.signature() else {
                continue;
            };
            let mut parameters = signature.parameters.iter();
            let rest = parameters.find(|one| one.variadic == Some(Variadic::Positional));
            if let Some(parameter) = callee.callable.parameters().get(index).or(rest) {
                return self.in_callable(&callee.callable, parameter.value);
            }
        }
        // A declared function type has no more parameters than it says.
        match self.semantics().nominal {
            Some(_) if !overloads.is_empty() => Ty::Missing,
            _ => library_part(function),
        }
    }
}

fn routed<'w>(overloads: &[Callable<'w>], route: &Route<'w>) -> Vec<Callee<'w>> {
    let callee = |callable: &Callable<'w>| Callee {
        callable: callable.clone(),
        route: route.clone(),
    };
    overloads.iter().map(callee).collect()
}

/// The type of something that a value hands out, where no declaration says. A library's method
/// that is known only by its name may be one that we override, and may then be passed anything.
fn library_part<'w>(of: &Ty<'w>) -> Ty<'w> {
    let is_method = |name: Name| name.starts_with(|first: char| !first.is_uppercase());
    match of {
        Ty::External(foreign) if !foreign.holds_ours && !is_method(foreign.name) => {
            Ty::external(Name::default())
        }
        _ => Ty::Unknown,
    }
}
