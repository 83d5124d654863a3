//! Calls: what they run, what they give back, and what they expect of their arguments.

use std::rc::Rc;

use rkg_graph::{Argument, DeclKind, Expr, ExprId, Name, Passing, Space, Variadic};

use crate::evaluate::Evaluator;
use crate::generics::Inference;
use crate::members::Wanted;
use crate::overloads::{pair_arguments, pairing_work};
use crate::ty::{Callable, Foreign, Subst, Ty};
use crate::world::DeclRef;
use crate::{FileRef, Ranking};

/// What one call runs. A callee of a union type runs one thing for each member.
#[derive(Debug, Default)]
pub(crate) struct Selection<'w> {
    pub callees: Vec<Callee<'w>>,
    /// Whether the arguments were too little known to choose among overloads.
    pub ambiguous: bool,
    /// Whether it runs an overload that a library declares and no prelude describes.
    pub in_library: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Callee<'w> {
    /// For a type without a constructor, the type itself.
    pub callable: Callable<'w>,
    pub route: Route<'w>,
}

#[derive(Debug, Clone)]
pub(crate) enum Route<'w> {
    /// The callee is a function.
    Direct,
    /// The callee is a type. This is the instance that it builds.
    Constructs(Ty<'w>),
    /// The callee is an instance that can be called.
    CallMember,
}

/// A call as it is written.
#[derive(Clone, Copy)]
pub(crate) struct Call<'w> {
    pub file: FileRef<'w>,
    pub callee: ExprId,
    pub arguments: &'w [Argument],
    /// What is expected of the result, where that may choose the overload.
    pub result: Option<ExprId>,
    /// Whether the caller can wait, where that may choose the overload.
    pub is_async: bool,
    /// Whether what its lambdas return may be asked for. It may not while their parameters are.
    pub reads_lambdas: bool,
}

impl<'w> Call<'w> {
    pub fn at(file: FileRef<'w>, expr: ExprId) -> Option<Call<'w>> {
        match &file.facts()[expr] {
            Expr::Call { callee, arguments } => {
                let result = arguments.last().filter(|it| it.passing == Passing::Result);
                let arguments = &arguments[..arguments.len() - usize::from(result.is_some())];
                let is_async = arguments
                    .last()
                    .is_some_and(|it| it.passing == Passing::Async);
                Some(Call {
                    is_async,
                    file,
                    callee: *callee,
                    arguments: &arguments[..arguments.len() - usize::from(is_async)],
                    result: result.map(|it| it.value),
                    reads_lambdas: true,
                })
            }
            _ => None,
        }
    }

    /// The lambda that an argument is, whose type must wait for the other arguments'.
    pub fn lambda(&self, index: usize) -> Option<DeclRef<'w>> {
        match self.file.facts()[self.arguments[index].value] {
            Expr::Decl(id) if self.file.facts()[id].kind == DeclKind::Lambda => {
                Some(self.file.decl(id))
            }
            _ => None,
        }
    }
}

impl<'w> Evaluator<'w> {
    pub fn call_result(&mut self, file: FileRef<'w>, expr: ExprId) -> Ty<'w> {
        let Some(call) = Call::at(file, expr) else {
            return Ty::Unknown;
        };
        let mut results = Vec::new();
        let selection = self.select(file, expr);
        for callee in &selection.callees {
            let count = call.arguments.len();
            let rest = callee.callable.partly_applied(count);
            let result = rest.unwrap_or_else(|| self.generic_result(callee));
            let result = self.instantiate(&result, callee, call, count);
            results.push(self.with_surplus(result, &callee.callable, count));
        }
        // A declared type is one type, and a union would claim that it is each of them.
        let differ = results.windows(2).any(|pair| pair[0] != pair[1]);
        if differ && selection.ambiguous && self.semantics().nominal.is_some() {
            return Ty::Unknown;
        }
        for callee in self.value(file, call.callee).ty.alternatives() {
            results.push(match callee {
                Ty::External(foreign) => self.library_result(*foreign, call),
                Ty::Missing => Ty::Missing,
                Ty::Type(built)
                    if selection.in_library
                        && matches!(**built, Ty::Instance(decl, _) if decl.file.is_prelude()) =>
                {
                    (**built).clone()
                }
                _ => Ty::Unknown,
            });
        }
        Ty::union(results)
    }

    fn generic_result(&mut self, callee: &Callee<'w>) -> Ty<'w> {
        match &callee.route {
            Route::Constructs(instance) => instance.clone(),
            _ => self.declared_result(&callee.callable),
        }
    }

    fn library_result(&mut self, function: Foreign, call: Call<'w>) -> Ty<'w> {
        if self.semantics().prelude_has_all_generics
            && let Expr::Member { of, .. } = call.file.facts()[call.callee]
            && let Ty::Module(module) = self.ty(call.file, of)
            && module.parts.iter().any(|part| part.file.is_prelude())
        {
            return Ty::external(Name::default());
        }
        let mut arguments = call.arguments.iter();
        let holds_ours = function.holds_ours
            || arguments.any(|argument| self.ty(call.file, argument.value).holds_ours());
        if !holds_ours
            && let Expr::Member { of, name, .. } = call.file.facts()[call.callee]
            && self.semantics().factories.contains(&name.as_str())
            && let Ty::External(class) = self.ty(call.file, of)
            && class.name.starts_with(char::is_uppercase)
        {
            return Ty::External(class);
        }
        // Without a `new`, only the capital tells a library's class from its function.
        let is_class = function.name.starts_with(char::is_uppercase)
            && !self.semantics().constructors.is_empty()
            && (self.semantics().nominal.is_none() || may_name_a_type(call.file, call.callee));
        match (is_class, holds_ours) {
            (true, _) => Ty::External(Foreign {
                holds_ours,
                ..function
            }),
            (false, true) => Ty::Unknown,
            (false, false) => Ty::external(Name::default()),
        }
    }

    /// The type that a call expects of its argument at `index`.
    pub fn expected(&mut self, file: FileRef<'w>, expr: ExprId, index: usize) -> Ty<'w> {
        let Some(call) = Call::at(file, expr) else {
            return Ty::Unknown;
        };
        let mut expected = Vec::new();
        let is_first_choice = self.ranking() == Ranking::Instantiated;
        for callee in &self.select_with(file, expr, !is_first_choice).callees {
            let pairing = pair_arguments(&callee.callable, call.arguments);
            if let Some(Some(parameter)) = pairing.parameters.get(index) {
                let declared = self.in_callable(&callee.callable, parameter.value);
                // What a lambda needs of a type parameter is its bound, with the rest inferred.
                let declared = match declared {
                    Ty::Var(var) if !var.get().bases.is_empty() => {
                        Ty::intersection(self.bases(var, &callee.callable.subst))
                    }
                    other => other,
                };
                expected.push(self.instantiate(&declared, callee, call, index));
            }
        }
        match self.value(file, call.callee).ty {
            Ty::External(foreign) if !foreign.holds_ours && !self.is_given_ours(call, index) => {
                Ty::external(Name::default())
            }
            _ if is_first_choice => self.agreed(expected),
            _ => Ty::union(expected).or_unknown(),
        }
    }

    /// Whether a library could take one of our types from the call, and hand it to the lambda at
    /// `index`: from another argument, or from what is expected of the result.
    fn is_given_ours(&mut self, call: Call<'w>, index: usize) -> bool {
        let mut sources = Vec::new();
        for (place, argument) in call.arguments.iter().enumerate() {
            match call.lambda(place).map(DeclRef::get) {
                Some(lambda) if place == index => sources.push(lambda.value),
                // Only a lambda without parameters has a result that does not depend on this.
                Some(lambda) => {
                    let signature = lambda.signature.iter();
                    let suppliers = signature.filter(|one| one.parameters.is_empty());
                    sources.extend(suppliers.map(|one| one.result));
                }
                None if place != index => sources.push(argument.value),
                None => {}
            }
        }
        let types = self.types(call.file, &sources);
        types.iter().any(|ty| ty.is_known() && ty.holds_ours())
    }

    /// `ty`, from the callee's signature, with type arguments inferred from the call. Lambdas
    /// count up to the argument `lambdas_before`, since a lambda's own type depends on this.
    fn instantiate(
        &mut self,
        ty: &Ty<'w>,
        callee: &Callee<'w>,
        call: Call<'w>,
        lambdas_before: usize,
    ) -> Ty<'w> {
        if !ty.is_generic() {
            return ty.clone();
        }
        let callable = &callee.callable;
        let pairing = pair_arguments(callable, call.arguments);
        let (lambdas, mut plain): (Vec<usize>, Vec<usize>) =
            (0..call.arguments.len()).partition(|index| call.lambda(*index).is_some());
        if callable.is_curried() {
            // A generic function is applied to what the other arguments show.
            let facts = callable.decl.file.facts();
            plain.sort_by_key(|index| {
                pairing.parameters[*index]
                    .is_some_and(|it| matches!(facts[it.value], Expr::Decl(_)))
            });
        }
        let lambdas = lambdas.into_iter().filter(|index| *index < lambdas_before);

        let mut inference = Inference::default();
        let plain = plain.into_iter().filter(|index| *index != lambdas_before);
        for index in plain.chain(lambdas) {
            let pattern = match (pairing.parameters[index], callable.decl.owner()) {
                (Some(parameter), _) => self.in_callable(callable, parameter.value),
                (None, Some(owner)) if callable.unbound && index == 0 => {
                    let receiver = self.own_type(owner);
                    self.substitute(&receiver, &callable.subst)
                }
                _ => continue,
            };
            let bare = match pattern {
                Ty::Var(var) if self.semantics().nominal.is_some() => Some(var),
                _ => None,
            };
            let pattern = self.with_bounds(pattern, &callable.subst);
            if pattern.is_generic() {
                let mut actual = self.argument_type(callable, call, index);
                if pairing.parameters[index].is_some_and(|one| one.variadic.is_some()) {
                    actual = self.element_type(&actual).unwrap_or(actual);
                }
                self.unify(&pattern, &actual, &mut inference);
                if let Some(var) = bare.filter(|_| !self.is_untyped(&actual)) {
                    inference.widen(var, actual);
                }
            }
        }
        // What the arguments leave open, a lambda learns from what is expected of the result.
        if let Some(lambda) = (0..call.arguments.len()).find_map(|index| call.lambda(index))
            && lambda.get().value != ExprId::UNKNOWN
        {
            let result = self.generic_result(callee);
            let expected = self.ty(call.file, lambda.get().value);
            self.unify(&result, &expected, &mut inference);
        }
        let inferred = self.settled(inference.into_subst());
        let defaults = self.defaults(callable.decl, &inferred);
        self.substitute(ty, &inferred.or(defaults))
    }

    /// A bound such as `F: Fn(Self::Item) -> U` mentions the receiver's type arguments too.
    fn with_bounds(&mut self, pattern: Ty<'w>, subst: &Subst<'w>) -> Ty<'w> {
        match pattern {
            Ty::Var(var) if !subst.is_empty() && !var.get().bases.is_empty() => {
                Ty::intersection(self.bases(var, subst).into_iter().chain([pattern]))
            }
            other => other,
        }
    }

    /// What a function's own type parameters stand for where the call does not say.
    fn defaults(
        &mut self,
        function: DeclRef<'w>,
        inferred: &Subst<'w>,
    ) -> Vec<(DeclRef<'w>, Ty<'w>)> {
        let mut defaults = Vec::new();
        for parameter in self.type_parameters(function) {
            if inferred.get(parameter).is_none() {
                let default = match self.ty(parameter.file, parameter.get().value) {
                    Ty::Unknown => Ty::intersection(self.bases(parameter, inferred)),
                    written => self.substitute(&written, inferred),
                };
                defaults.push((parameter, default));
            }
        }
        defaults
    }

    pub fn select(&mut self, file: FileRef<'w>, expr: ExprId) -> Rc<Selection<'w>> {
        self.select_with(file, expr, true)
    }

    fn select_with(
        &mut self,
        file: FileRef<'w>,
        expr: ExprId,
        reads_lambdas: bool,
    ) -> Rc<Selection<'w>> {
        let Some(call) = Call::at(file, expr) else {
            return Rc::default();
        };
        let call = Call {
            reads_lambdas,
            ..call
        };
        let select = |this: &mut Self| {
            let mut selection = Selection::default();
            let callee = this.value(file, call.callee).ty;
            for overloads in this.overload_sets(&callee) {
                let overloads = this.dispatch_on_argument(overloads, call);
                let lengths = overloads
                    .iter()
                    .map(|one| pairing_work(&one.callable, call.arguments));
                if !this.guard.may_scan(lengths.sum()) {
                    break;
                }
                match this.semantics().nominal {
                    Some(nominal) if nominal.conformance => {
                        this.choose_by_labels(overloads, call, &mut selection)
                    }
                    Some(_) => this.choose_most_specific(overloads, call, &mut selection),
                    None => this.choose_overload(overloads, call, &mut selection),
                }
            }
            Rc::new(selection)
        };
        self.memoised(
            |this| &mut this.selections,
            (file, expr, reads_lambdas),
            select,
        )
        .unwrap_or_default()
    }

    /// A set for each member of a union. Where a type and functions share a name, its constructors
    /// are overloads of them.
    fn overload_sets(&mut self, callee: &Ty<'w>) -> Vec<Vec<Callee<'w>>> {
        let members = callee.alternatives();
        let is_shared = self.semantics().nominal.is_some()
            && members.iter().any(|one| matches!(one, Ty::Type(_)))
            && members.iter().any(|one| matches!(one, Ty::Function(_)));
        let sets = members.iter().map(|one| self.overloads_of(one));
        match is_shared {
            true => vec![sets.flatten().collect()],
            false => sets.collect(),
        }
    }

    /// `Shape::area(&circle)` runs the implementation that the argument's type has.
    fn dispatch_on_argument(
        &mut self,
        overloads: Vec<Callee<'w>>,
        call: Call<'w>,
    ) -> Vec<Callee<'w>> {
        if let ([only], [receiver, ..]) = (overloads.as_slice(), call.arguments)
            && only.callable.unbound
            && self.semantics().extensions
            && let Some(owner) = only.callable.decl.owner()
            && owner.get().kind == DeclKind::Interface
            && let receiver @ Ty::Instance(..) = self.ty(call.file, receiver.value)
        {
            let wanted = Wanted {
                receiver: &receiver,
                name: only.callable.decl.get().name,
                space: Space::FUNCTION,
                on_type: true,
            };
            let interface = Ty::Instance(owner, Subst::default());
            let found = self.implemented_member(wanted, &interface);
            if let implementation @ Ty::Function(_) = found.ty {
                return self.overloads_of(&implementation);
            }
        }
        overloads
    }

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
            let wanted = Wanted {
                receiver: ty,
                name: name.into(),
                space: Space::FUNCTION,
                on_type: false,
            };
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
        let has_signature =
            |layer: &crate::lineage::Layer<'w>| layer.decl.get().signature.is_some();
        let last = lineage.layers.iter().position(has_signature);
        let layers = &lineage.layers[..last.map_or(lineage.layers.len(), |last| last + 1)];

        for name in self.rules(own.decl.file.language).semantics().constructors {
            let wanted = Wanted {
                receiver: &built,
                name: Name::from(name),
                space: Space::FUNCTION,
                on_type: false,
            };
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

    fn declared_result(&mut self, callable: &Callable<'w>) -> Ty<'w> {
        if callable.decl.get().kind == DeclKind::Variant {
            let built = self.built_by(callable.decl);
            return self.substitute(&built, &callable.subst);
        }
        match callable.signature() {
            Some(signature) => self.in_callable(callable, signature.result),
            None => Ty::Unknown,
        }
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

fn may_name_a_type(file: FileRef<'_>, callee: ExprId) -> bool {
    match file.facts()[callee] {
        Expr::Apply { generic, .. } => may_name_a_type(file, generic),
        Expr::Name { space, .. } | Expr::Member { space, .. } => space.meets(Space::TYPE),
        _ => true,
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
