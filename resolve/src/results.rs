//! The types that a call gives back and expects of its arguments, with type arguments inferred.

use rkg_graph::{Expr, ExprId, Name, Space};

use crate::calls::{Call, Callee};
use crate::evaluate::Evaluator;
use crate::inference::Inference;
use crate::pairing::pair_arguments;
use crate::ty::{Foreign, Subst, Ty};
use crate::world::DeclRef;
use crate::{FileRef, Ranking};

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
}

fn may_name_a_type(file: FileRef<'_>, callee: ExprId) -> bool {
    match file.facts()[callee] {
        Expr::Apply { generic, .. } => may_name_a_type(file, generic),
        Expr::Name { space, .. } | Expr::Member { space, .. } => space.meets(Space::TYPE),
        _ => true,
    }
}
