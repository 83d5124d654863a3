//! Generics: the type arguments that are written, and putting them in place of their parameters.

use std::rc::Rc;

use rkg_graph::{Argument, DeclKind, ExprId, Name, Passing, Space};

use crate::FileRef;
use crate::evaluate::Evaluator;
use crate::inference::Inference;
use crate::ty::{Callable, Foreign, Origin, Subst, Ty, Value};
use crate::world::DeclRef;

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
    pub fn project(&mut self, ty: &Ty<'w>, name: Name) -> Ty<'w> {
        let associated = self.member(&Ty::Type(Rc::new(ty.clone())), name, Space::TYPE);
        match associated.ty.instance() {
            Ty::External(foreign) if !associated.is_declared() => Ty::External(Foreign {
                name: Name::default(),
                ..foreign
            }),
            other => other.or_unknown(),
        }
    }
}
