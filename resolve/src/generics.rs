//! Generics: giving type arguments, substituting them, and inferring them from values.

use std::rc::Rc;

use rkg_graph::{Argument, DeclKind, ExprId, Name, Passing, Space};

use crate::FileRef;
use crate::evaluate::Evaluator;
use crate::ty::{Callable, Foreign, Origin, Subst, Ty, Value};
use crate::world::DeclRef;

/// The type arguments that have been inferred so far. The first answer for a parameter stands.
#[derive(Default)]
pub(crate) struct Inference<'w> {
    found: Vec<(DeclRef<'w>, Ty<'w>)>,
    /// Whether members are being compared.
    by_shape: bool,
}

impl<'w> Inference<'w> {
    pub fn into_subst(self) -> Subst<'w> {
        self.found.into_iter().collect()
    }

    pub fn so_far(&self) -> Subst<'w> {
        self.found.iter().cloned().collect()
    }

    /// Lets a parameter that has an answer stand for `actual` as well.
    pub fn widen(&mut self, var: DeclRef<'w>, actual: Ty<'w>) {
        if let Some((_, known)) = self.found.iter_mut().find(|(other, _)| *other == var) {
            *known = Ty::union([known.clone(), actual]);
        }
    }

    fn knows(&self, var: DeclRef<'w>) -> bool {
        self.found.iter().any(|(other, _)| *other == var)
    }
}

impl<'w> Evaluator<'w> {
    pub fn type_parameters(&mut self, decl: DeclRef<'w>) -> Vec<DeclRef<'w>> {
        let mut parameters = Vec::new();
        for ty in self.types(decl.file, &decl.get().type_parameters) {
            if let Ty::Var(parameter) = ty
                && !parameters.contains(&parameter)
            {
                parameters.push(parameter);
            }
        }
        parameters
    }

    /// A generic type or function with the type arguments that were written for it.
    pub fn apply(
        &mut self,
        file: FileRef<'w>,
        generic: ExprId,
        arguments: &[Argument],
    ) -> Value<'w> {
        let mut value = self.value(file, generic);
        let alias = value.decls().first().copied();
        // An alias without type parameters passes them on to a type that it left open.
        let alias = alias.filter(|decl| {
            decl.get().kind == DeclKind::Alias && !decl.get().type_parameters.is_empty()
        });
        let is_unsure = matches!(value.origin, Origin::Unsure);
        value.ty = match (&value.ty, alias) {
            (Ty::Type(_), Some(alias)) => {
                let subst = self.type_arguments(alias, file, arguments);
                let subst = self.match_patterns(alias, subst);
                self.substitute(&value.ty, &subst)
            }
            (Ty::Type(instance), None) => {
                let applied = instance.alternatives().iter().map(|one| match one {
                    Ty::Instance(decl, known) => {
                        let given = self.type_arguments(*decl, file, arguments);
                        Ty::Instance(*decl, known.or(given.entries().to_vec()))
                    }
                    other => other.clone(),
                });
                Ty::union(applied).as_value()
            }
            (Ty::Function(overloads), _) => {
                let applied = overloads.iter().map(|overload| {
                    let given = self.type_arguments(overload.decl, file, arguments);
                    let known = given.entries().iter().filter(|(_, ty)| ty.is_known());
                    Callable {
                        subst: overload.subst.or(known.cloned()),
                        ..*overload
                    }
                });
                Ty::Function(applied.collect())
            }
            (Ty::External(foreign), _) => {
                let mut given = arguments.iter();
                let holds_ours = given.any(|one| self.ty(file, one.value).holds_ours());
                Ty::External(Foreign {
                    holds_ours: holds_ours || foreign.holds_ours,
                    ..*foreign
                })
            }
            (Ty::Union(_), _) if value.ty.instance().is_known() => value.ty,
            (Ty::Instance(..) | Ty::Intersection(_) | Ty::Union(_), _)
                if !self.overloads_of(&value.ty).is_empty() =>
            {
                value.ty
            }
            // A member of an unknown value is not thereby missing.
            (Ty::Unknown, _) if is_unsure && self.semantics().nominal.is_some() => Ty::Unknown,
            // What is named is the same, whatever is known of its type.
            _ => Ty::Missing,
        };
        value
    }

    /// Adds to an alias's type arguments those that it takes out of them by a pattern.
    fn match_patterns(&mut self, alias: DeclRef<'w>, mut subst: Subst<'w>) -> Subst<'w> {
        for pattern in self.types(alias.file, &alias.get().bases) {
            let Ty::Tuple(parts) = &pattern else { continue };
            let [checked, pattern, variables @ ..] = &parts[..] else {
                continue;
            };
            let checked = self.substitute(checked, &subst);
            let mut inference = Inference::default();
            self.unify(pattern, &checked, &mut inference);
            if let Ty::Function(_) = pattern {
                let wanted = self.parameter_of(pattern, 0);
                let given = self.parameter_of(&checked, 0);
                self.unify(&wanted, &given, &mut inference);
            }
            let inferred = inference.into_subst();
            subst = subst.or(variables.iter().filter_map(|variable| match variable {
                Ty::Var(var) => Some((*var, inferred.get(*var).cloned().unwrap_or(Ty::Unknown))),
                _ => None,
            }));
        }
        subst
    }

    fn type_arguments(
        &mut self,
        generic: DeclRef<'w>,
        file: FileRef<'w>,
        arguments: &[Argument],
    ) -> Subst<'w> {
        let mut parameters = self.type_parameters(generic).into_iter();
        let mut entries = Vec::new();
        for argument in arguments {
            let parameter = match argument.passing {
                Passing::Labelled(name) => {
                    let own = parameters
                        .as_slice()
                        .iter()
                        .find(|it| it.get().name == name);
                    let own = own.copied();
                    self.associated_type(generic, name).or(own)
                }
                _ => parameters.next(),
            };
            if let Some(parameter) = parameter {
                entries.push((parameter, self.ty(file, argument.value)));
            }
        }
        for parameter in parameters {
            if parameter.get().value != ExprId::UNKNOWN {
                let default = self.ty(parameter.file, parameter.get().value);
                let given = entries.iter().cloned().collect();
                entries.push((parameter, self.substitute(&default, &given)));
            }
        }
        entries.into_iter().collect()
    }

    fn associated_type(&mut self, interface: DeclRef<'w>, name: Name) -> Option<DeclRef<'w>> {
        let ty = Ty::Instance(interface, Subst::default()).as_value();
        self.member(&ty, name, Space::TYPE).decls().first().copied()
    }

    pub fn substitute(&mut self, ty: &Ty<'w>, subst: &Subst<'w>) -> Ty<'w> {
        if subst.is_empty() || !ty.is_generic() {
            return ty.clone();
        }
        let substituted = self.guarded(|this| this.substitute_within(ty, subst));
        substituted.map_or(Ty::Unknown, Ty::bounded)
    }

    fn substitute_within(&mut self, ty: &Ty<'w>, subst: &Subst<'w>) -> Ty<'w> {
        match ty {
            Ty::Var(var) => subst.get(*var).unwrap_or(ty).clone(),
            Ty::Projection(of, name) => match self.substitute_within(of, subst) {
                same if same == **of => ty.clone(),
                known => self.project(&known, *name),
            },
            Ty::Type(instance) => self.substitute_within(instance, subst).as_value(),
            Ty::Instance(decl, own) if decl.get().kind == DeclKind::Object => {
                Ty::Instance(*decl, self.capture(*decl, own, subst))
            }
            Ty::Instance(decl, own) => Ty::Instance(*decl, self.compose(own, subst)),
            Ty::Function(overloads) => {
                let captured = overloads.iter().map(|overload| Callable {
                    subst: self.capture(overload.decl, &overload.subst, subst),
                    ..*overload
                });
                Ty::Function(captured.collect())
            }
            Ty::Tuple(parts) => Ty::Tuple(self.substitute_each(parts, subst).into()),
            Ty::Union(parts) => Ty::union(self.substitute_each(parts, subst)),
            Ty::Intersection(parts) => Ty::intersection(self.substitute_each(parts, subst)),
            _ => ty.clone(),
        }
    }

    fn substitute_each(&mut self, parts: &[Ty<'w>], subst: &Subst<'w>) -> Vec<Ty<'w>> {
        let parts = parts.iter();
        parts
            .map(|one| self.substitute_within(one, subst))
            .collect()
    }

    fn compose(&mut self, own: &Subst<'w>, outer: &Subst<'w>) -> Subst<'w> {
        let entries = own.entries().iter();
        entries
            .map(|(var, ty)| (*var, self.substitute_within(ty, outer)))
            .collect()
    }

    /// A function or an object may mention any type parameter that is in scope where it is
    /// written, so it keeps the arguments for later.
    fn capture(&mut self, decl: DeclRef<'w>, own: &Subst<'w>, outer: &Subst<'w>) -> Subst<'w> {
        // The parameter of a type in several parts is in scope in the files of them all.
        let has_parts = self.semantics().partial_types;
        let in_reach = |(var, _): &&(DeclRef<'w>, Ty<'w>)| {
            var.file == decl.file
                || var.get().symbol.is_some()
                || has_parts && var.owner().is_some()
        };
        let captured = outer.entries().iter().filter(in_reach);
        self.compose(own, outer).or(captured.cloned())
    }

    /// The associated type of `ty` called `name`.
    fn project(&mut self, ty: &Ty<'w>, name: Name) -> Ty<'w> {
        let associated = self.member(&Ty::Type(Rc::new(ty.clone())), name, Space::TYPE);
        match associated.ty.instance() {
            Ty::External(foreign) if !associated.is_declared() => Ty::External(Foreign {
                name: Name::default(),
                ..foreign
            }),
            other => other.or_unknown(),
        }
    }

    /// Infers the type parameters in `pattern` from a value of type `actual` that is given for it.
    pub fn unify(&mut self, pattern: &Ty<'w>, actual: &Ty<'w>, inference: &mut Inference<'w>) {
        if actual.is_known()
            && pattern != actual
            && pattern.is_generic()
            && !self.is_untyped(actual)
        {
            self.guarded(|this| this.unify_within(pattern, actual, inference));
        }
    }

    fn unify_within(&mut self, pattern: &Ty<'w>, actual: &Ty<'w>, inference: &mut Inference<'w>) {
        match (pattern, actual) {
            (Ty::Var(var), _) if var.get().kind != DeclKind::TypeParameter => {}
            (Ty::Var(var), _) if inference.knows(*var) => {}
            (Ty::Var(var), _) => {
                inference.found.push((*var, actual.clone()));
                for bound in self.bases(*var, &Subst::default()) {
                    self.unify(&bound, actual, inference);
                }
            }
            (Ty::Union(choices), _) => self.unify_with_union(choices, actual, inference),
            (_, Ty::Union(parts)) => {
                for part in parts.iter() {
                    self.unify(pattern, part, inference);
                }
            }
            (Ty::Intersection(parts), _) => {
                for part in parts.iter() {
                    self.unify(part, actual, inference);
                }
            }
            (Ty::Type(pattern), Ty::Type(actual)) => self.unify(pattern, actual, inference),
            (Ty::Tuple(patterns), Ty::Tuple(parts)) => {
                for (pattern, part) in patterns.iter().zip(parts.iter()) {
                    self.unify(pattern, part, inference);
                }
            }
            _ if self.unify_curried(pattern, actual, inference) => {}
            (Ty::Instance(..), Ty::Function(_)) if let Some(source) = self.quoted_type(pattern) => {
                self.unify(&source, actual, inference)
            }
            (Ty::Function(_), _) | (Ty::Instance(..), Ty::Function(_)) => {
                let wanted = self.result_of(pattern);
                if wanted.is_generic() {
                    let result = self.result_of(actual);
                    self.unify(&wanted, &result, inference);
                }
            }
            (Ty::Instance(decl, wanted), _) => {
                self.unify_with_instance(*decl, wanted, actual, inference);
            }
            (Ty::Type(_), Ty::External(_)) => self.unify(&pattern.instance(), actual, inference),
            _ => {}
        }
    }

    /// In `T | Promise<T>`, the bare parameter takes only what the other choices leave.
    fn unify_with_union(
        &mut self,
        choices: &[Ty<'w>],
        actual: &Ty<'w>,
        inference: &mut Inference<'w>,
    ) {
        let (bare, shaped): (Vec<_>, Vec<_>) =
            choices.iter().partition(|one| matches!(one, Ty::Var(_)));
        for choice in shaped.into_iter().chain(bare) {
            self.unify(choice, actual, inference);
        }
    }

    fn unify_with_instance(
        &mut self,
        decl: DeclRef<'w>,
        wanted: &Subst<'w>,
        actual: &Ty<'w>,
        inference: &mut Inference<'w>,
    ) {
        if !matches!(actual, Ty::Instance(given, _) if *given == decl)
            && let Some(inner) = self.converted_from(&Ty::Instance(decl, wanted.clone()))
        {
            return self.unify(&inner, actual, inference);
        }
        if let Ty::External(foreign) = actual {
            if !foreign.holds_ours {
                for (_, pattern) in wanted.entries() {
                    self.unify(pattern, &Ty::external(Name::default()), inference);
                }
            }
            return;
        }
        let lineage = self.lineage(actual);
        let layer = lineage.layer(decl);
        if layer.is_none()
            && let Some(inner) = self.deref(actual, &lineage)
        {
            return self.unify(&Ty::Instance(decl, wanted.clone()), &inner, inference);
        }
        if layer.is_none() && matches!(decl.get().kind, DeclKind::Interface | DeclKind::Object) {
            self.unify_by_shape(&Ty::Instance(decl, wanted.clone()), decl, actual, inference);
        }
        for (var, pattern) in wanted.entries() {
            let argument = match layer.and_then(|layer| layer.subst.get(*var)) {
                Some(argument) => argument.clone(),
                None if var.owner().is_some() => self.project(actual, var.get().name),
                None => continue,
            };
            self.unify(pattern, &argument, inference);
        }
    }

    /// Infers from the members that a value shares with an interface which it does not name.
    fn unify_by_shape(
        &mut self,
        pattern: &Ty<'w>,
        interface: DeclRef<'w>,
        actual: &Ty<'w>,
        inference: &mut Inference<'w>,
    ) {
        // One level only: an interface's members often mention the interface itself.
        if std::mem::replace(&mut inference.by_shape, true) {
            return;
        }
        let bindings = interface.members().map(|scope| &scope.get().bindings[..]);
        for binding in bindings.unwrap_or_default() {
            let given = self.member(actual, binding.name, Space::VALUE);
            if given.is_declared() {
                let wanted = self.member(pattern, binding.name, Space::VALUE);
                self.unify(&wanted.ty, &given.ty, inference);
            }
        }
        inference.by_shape = false;
    }
}
