//! Curried functions, which a call may give fewer arguments than they declare, or more.

use std::cmp::Ordering;
use std::rc::Rc;

use crate::evaluate::Evaluator;
use crate::inference::Inference;
use crate::ty::{Callable, Ty};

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
}
