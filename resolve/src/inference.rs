//! What languages of the ML family leave unwritten: the rest of a curried function that has had
//! some of its arguments, and a type that any of several uses may show.

use std::cmp::Ordering;
use std::rc::Rc;

use rkg_graph::{DeclKind, ExprId};

use crate::FileRef;
use crate::evaluate::Evaluator;
use crate::ty::{Callable, Ty, Value};

impl<'w> Callable<'w> {
    /// How `count` arguments compare with those that it waits for, if it is curried.
    fn saturation(&self, count: usize) -> Ordering {
        match self.signature() {
            Some(signature) if signature.is_curried => count.cmp(&self.parameters().len()),
            _ => Ordering::Equal,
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
