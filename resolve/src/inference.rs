//! What languages of the ML family leave unwritten: the rest of a curried function that has had
//! some of its arguments, a tuple that is several arguments, and a type that any of several uses
//! may show.

use std::cmp::Ordering;
use std::rc::Rc;

use rkg_graph::{Argument, DeclKind, ExprId};

use crate::FileRef;
use crate::calls::{Call, Callee};
use crate::evaluate::Evaluator;
use crate::generics::Inference;
use crate::overloads::pair_arguments;
use crate::ty::{Callable, Ty, Value};

impl<'w> Callable<'w> {
    pub fn is_curried(&self) -> bool {
        self.signature().is_some_and(|it| it.is_curried)
    }

    /// How `count` arguments compare with those that it waits for, if it is curried.
    fn saturation(&self, count: usize) -> Ordering {
        match self.is_curried() {
            true => count.cmp(&self.parameters().len()),
            false => Ordering::Equal,
        }
    }

    /// The function that is left, if `count` arguments are too few.
    pub fn partly_applied(&self, count: usize) -> Option<Ty<'w>> {
        self.saturation(count).is_lt().then(|| {
            Ty::Function(Rc::new([Callable {
                applied: self.applied + count as u32,
                ..self.clone()
            }]))
        })
    }
}

impl<'w> Evaluator<'w> {
    /// Passes to a function's `result` those of `count` arguments that the function does not take.
    pub fn with_surplus(
        &mut self,
        result: Ty<'w>,
        callable: &Callable<'w>,
        count: usize,
    ) -> Ty<'w> {
        if !callable.saturation(count).is_gt() {
            return result;
        }
        let surplus = count - callable.parameters().len();
        match &result {
            Ty::Function(next) if next[0].saturation(surplus).is_eq() => self.result_of(&result),
            Ty::Function(next) => next[0].partly_applied(surplus).unwrap_or(Ty::Unknown),
            _ => Ty::Unknown,
        }
    }

    /// Infers from a function that is given for the curried `wanted`: from its parameters where they
    /// are plain, and from what it makes of the arguments that it will get. Says whether it applied.
    pub fn unify_curried(
        &mut self,
        wanted: &Ty<'w>,
        given: &Ty<'w>,
        inference: &mut Inference<'w>,
    ) -> bool {
        let (Ty::Function(wanted_all), Ty::Function(overloads)) = (wanted, given) else {
            return false;
        };
        let ([pattern], [function]) = (&wanted_all[..], &overloads[..]) else {
            return false;
        };
        if !pattern.is_curried() {
            return false;
        }
        let (count, known) = (pattern.parameters().len(), inference.so_far());
        let mut own = Inference::default();
        if function.is_curried() || function.parameters().len() == count {
            for (passed, taken) in pattern.parameters().iter().zip(function.parameters()) {
                let passed = self.in_callable(pattern, passed.value);
                let taken = self.in_callable(function, taken.value);
                if taken.is_generic() {
                    let passed = self.substitute(&passed, &known);
                    self.unify(&taken, &passed, &mut own);
                } else {
                    self.unify(&passed, &taken, inference);
                }
            }
        }
        let result = self.result_of(wanted);
        if result.is_generic() {
            let made = function
                .partly_applied(count)
                .unwrap_or_else(|| self.result_of(given));
            let open = self.type_parameters(function.decl).into_iter();
            let made = self.substitute(
                &made,
                &own.into_subst().or(open.map(|var| (var, Ty::Unknown))),
            );
            let made = self.with_surplus(made, function, count);
            self.unify(&result, &made, inference);
        }
        true
    }

    fn has_tupled_arguments(&self) -> bool {
        self.semantics()
            .nominal
            .is_some_and(|it| it.tupled_arguments)
    }

    /// The type of an argument. Where several go to one parameter, it is the tuple of them all.
    pub fn argument_type(
        &mut self,
        callable: &Callable<'w>,
        call: Call<'w>,
        index: usize,
    ) -> Ty<'w> {
        let is_packed = self.has_tupled_arguments()
            && !callable.is_curried()
            && call.arguments.len() > 1
            && matches!(callable.parameters(), [only] if only.variadic.is_none());
        if !is_packed {
            return self.ty(call.file, call.arguments[index].value);
        }
        let parts = call.arguments.iter().map(|it| self.ty(call.file, it.value));
        Ty::Tuple(parts.collect())
    }

    /// The parts of the call's one argument, if that is a tuple or nothing, and some overload of a
    /// method takes as many.
    pub fn parts_of_argument(&mut self, call: Call<'w>) -> Option<Vec<Ty<'w>>> {
        let ([only], true) = (call.arguments, self.has_tupled_arguments()) else {
            return None;
        };
        let parts = match self.ty(call.file, only.value) {
            Ty::Tuple(parts) => parts.to_vec(),
            nothing if self.is_void(&nothing) => Vec::new(),
            _ => return None,
        };
        let callee = self.ty(call.file, call.callee);
        let spread = vec![Argument::positional(ExprId::UNKNOWN); parts.len()];
        let takes_parts = |one: &Callee<'w>| {
            !one.callable.is_curried() && pair_arguments(&one.callable, &spread).complete
        };
        self.overloads_of(&callee)
            .iter()
            .any(takes_parts)
            .then_some(parts)
    }

    /// Whether the call's one argument may be a tuple that stands for several.
    pub fn may_pass_tuple(&mut self, call: Call<'w>) -> bool {
        self.has_tupled_arguments()
            && matches!(call.arguments, [only] if !matches!(self.ty(call.file, only.value), Ty::Instance(..) | Ty::Function(_)))
    }

    /// Whether `function` has overloads that differ in their parameter at `index`, which then says
    /// nothing of a variable that is passed to it.
    pub fn overloads_differ(&mut self, function: &Ty<'w>, index: usize) -> bool {
        if !self.has_tupled_arguments() {
            return false;
        }
        let mut types = Vec::new();
        for callee in self.overloads_of(function) {
            let parameter = callee.callable.parameters().get(index);
            types.extend(parameter.map(|it| self.in_callable(&callee.callable, it.value)));
        }
        types.windows(2).any(|pair| pair[0] != pair[1])
    }

    pub fn first_known(&mut self, file: FileRef<'w>, choices: &[ExprId]) -> Value<'w> {
        let root = self.semantics().root_type;
        let mut value = Value::MISSING;
        for choice in choices {
            value = self.value(file, *choice);
            let is_known = match value.ty {
                Ty::Instance(decl, _) => {
                    !(decl.file.is_prelude() && Some(decl.get().name.as_str()) == root)
                }
                Ty::Var(decl) => decl.get().kind != DeclKind::TypeParameter,
                Ty::Function(_) | Ty::Tuple(_) | Ty::Type(_) => true,
                _ => false,
            };
            if is_known {
                break;
            }
        }
        value
    }
}
