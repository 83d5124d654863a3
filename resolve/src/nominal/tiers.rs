//! The meanings of a name in the order that they are found, as one list of overloads in tiers.

use rkg_graph::DeclKind;

use crate::ty::{Callable, Ty, Value};
use crate::world::DeclRef;

/// What a name means, from the nearest meaning outwards.
#[derive(Default)]
pub(super) struct Tiers<'w> {
    functions: Vec<Callable<'w>>,
    /// The nearest meaning, if it is not a function. It hides all others.
    other: Option<Value<'w>>,
    /// The data that is called, if all the functions are ways of calling it.
    pub only_data: Option<Value<'w>>,
}

impl<'w> Tiers<'w> {
    pub(super) fn push(&mut self, value: Value<'w>) {
        let is_function = |decl: &DeclRef<'w>| decl.get().kind == DeclKind::Function;
        match &value.ty {
            _ if self.is_closed() => {}
            Ty::Function(overloads) if value.decls().iter().any(is_function) => self.add(overloads),
            _ if self.is_empty() => self.other = Some(value),
            _ => {}
        }
    }

    pub(super) fn add(&mut self, overloads: &[Callable<'w>]) {
        let tiers = self.functions.iter().map(|one| one.tier + 1);
        let first = tiers.max().unwrap_or_default();
        let nearer = self.functions.len();
        for overload in overloads {
            let mut known = self.functions[..nearer].iter();
            if !known.any(|one| one.decl == overload.decl) {
                self.only_data = None;
                self.functions.push(Callable {
                    tier: first + overload.tier,
                    ..overload.clone()
                });
            }
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.functions.is_empty() && self.other.is_none()
    }

    pub(super) fn is_closed(&self) -> bool {
        self.other.is_some()
    }

    pub(super) fn into_value(self) -> Option<Value<'w>> {
        let has_functions = !self.functions.is_empty();
        self.other
            .or(self.only_data)
            .or_else(|| has_functions.then(|| Value::functions(self.functions)))
    }
}
