//! Values: a type together with the declarations that a name led to.

use std::rc::Rc;

use rkg_graph::Name;

use super::{Callable, MAX_TYPE_PARTS, Ty};
use crate::world::DeclRef;

/// What an expression evaluates to.
#[derive(Debug, Clone)]
pub(crate) struct Value<'w> {
    pub ty: Ty<'w>,
    pub origin: Origin<'w>,
}

/// What an expression names, as opposed to what type it has.
#[derive(Debug, Clone)]
pub(crate) enum Origin<'w> {
    /// Nothing: it is computed, or was passed in.
    Unnamed,
    Decls(Rc<[DeclRef<'w>]>),
    /// Something in a library.
    External,
    /// Nothing declares it, where all that is likely to can be seen. It counts as external.
    Undeclared,
    /// A member of a value about which too little is known.
    Unsure,
}

impl Origin<'_> {
    pub fn is_external(&self) -> bool {
        matches!(self, Origin::External | Origin::Undeclared)
    }
}

impl<'w> Value<'w> {
    pub const MISSING: Value<'w> = Value {
        ty: Ty::Missing,
        origin: Origin::Unnamed,
    };
    pub const UNSURE: Value<'w> = Value {
        ty: Ty::Unknown,
        origin: Origin::Unsure,
    };

    pub fn named(ty: Ty<'w>, decl: DeclRef<'w>) -> Value<'w> {
        Value {
            ty,
            origin: Origin::Decls(Rc::new([decl])),
        }
    }

    /// Names each of the overloads.
    pub fn functions(overloads: Vec<Callable<'w>>) -> Value<'w> {
        Value {
            origin: Origin::Decls(overloads.iter().map(|one| one.decl).collect()),
            ty: Ty::Function(overloads.into()),
        }
    }

    pub fn external(name: Name) -> Value<'w> {
        Value {
            ty: Ty::external(name),
            origin: Origin::External,
        }
    }

    pub fn exists(&self) -> bool {
        self.ty != Ty::Missing
    }

    /// Whether this was found by a declaration or a module, not for want of one.
    pub fn is_declared(&self) -> bool {
        self.exists() && !self.origin.is_external() && !matches!(self.origin, Origin::Unsure)
    }

    pub fn decls(&self) -> &[DeclRef<'w>] {
        match &self.origin {
            Origin::Decls(decls) => decls,
            _ => &[],
        }
    }

    /// A value that is any one of `values`.
    pub fn union(mut values: Vec<Value<'w>>) -> Value<'w> {
        if values.len() == 1 {
            return values.remove(0);
        }
        let mut decls = Vec::new();
        for decl in values.iter().flat_map(Value::decls) {
            if decls.len() < MAX_TYPE_PARTS && !decls.contains(decl) {
                decls.push(*decl);
            }
        }
        let has = |test: fn(&Value<'w>) -> bool| values.iter().any(test);
        let origin = if !decls.is_empty() {
            Origin::Decls(decls.into())
        } else if has(|value| matches!(value.origin, Origin::External)) {
            Origin::External
        } else if has(|value| value.origin.is_external()) {
            Origin::Undeclared
        } else if has(|value| matches!(value.origin, Origin::Unsure)) {
            Origin::Unsure
        } else {
            Origin::Unnamed
        };
        Value {
            ty: Ty::union(values.into_iter().map(|value| value.ty)),
            origin,
        }
    }

    /// The value of a name that has several bindings. Functions become overloads of one another.
    pub fn overloads(values: Vec<Value<'w>>) -> Value<'w> {
        let is_function = |value: &Value<'w>| matches!(value.ty, Ty::Function(_));
        if values.len() > MAX_TYPE_PARTS && values.iter().all(is_function) {
            return Value::many_overloads(&values);
        }
        let mut value = Value::union(values);
        if let Ty::Union(members) = &value.ty {
            let mut overloads = Vec::new();
            for member in members.iter() {
                match member {
                    Ty::Function(more) => overloads.extend(more.iter().cloned()),
                    _ => return value,
                }
            }
            value.ty = Ty::Function(overloads.into());
        }
        value
    }

    /// A union would forget the last of these, and a call of one would go to the next best.
    fn many_overloads(functions: &[Value<'w>]) -> Value<'w> {
        let overloads = functions.iter().flat_map(|function| match &function.ty {
            Ty::Function(overloads) => &overloads[..],
            _ => &[],
        });
        let decls = functions.iter().flat_map(Value::decls);
        Value {
            ty: Ty::Function(overloads.cloned().collect()),
            origin: Origin::Decls(decls.copied().collect()),
        }
    }
}

impl<'w> From<Ty<'w>> for Value<'w> {
    fn from(ty: Ty<'w>) -> Value<'w> {
        Value {
            ty,
            origin: Origin::Unnamed,
        }
    }
}
