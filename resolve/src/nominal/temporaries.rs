//! Overloads that differ in how they refer to an argument, as `add(const T&)`, `add(T&)` and
//! `add(T&&)` do.
//!
//! A `T&&`, and an argument that is seen to be a temporary, are written as an intersection with the
//! prelude's [`TEMPORARY`]. A `T&`, and any result that is a reference, have [`REFERENCE`]. That
//! changes no type: it is read here, from the expression.

use rkg_graph::{DeclKind, Expr, ExprId};

use super::read_only::mark_of;
use super::{COPY, Fit, READ_ONLY};
use crate::FileRef;
use crate::calls::{Call, Callee, Route};
use crate::evaluate::Evaluator;
use crate::ty::{Callable, Ty};

pub const TEMPORARY: &str = "$Temporary";
pub const REFERENCE: &str = "$Reference";

/// What a parameter is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Takes {
    /// A copy, or `const T&`.
    Any,
    Changeable,
    Temporary,
    /// `T&&`, where `T` is deduced.
    Forwarded,
}

/// What an argument is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Category {
    Temporary,
    Changeable,
    ReadOnly,
    /// One of the last two.
    Lasting,
}

impl Category {
    /// The parameters that suit it, from the best.
    fn preferences(self) -> &'static [Takes] {
        match self {
            Category::Temporary => &[Takes::Temporary, Takes::Forwarded, Takes::Any],
            Category::Changeable => &[Takes::Changeable, Takes::Forwarded, Takes::Any],
            Category::ReadOnly | Category::Lasting => &[Takes::Any, Takes::Changeable],
        }
    }
}

impl<'w> Evaluator<'w> {
    /// Of overloads that are otherwise as good, keeps those that the arguments call for.
    pub(super) fn choose_by_lifetime(&mut self, overloads: &mut Vec<Callee<'w>>, call: Call<'w>) {
        for (index, argument) in call.arguments.iter().enumerate() {
            if !self.nominal().read_only || overloads.len() < 2 {
                return;
            }
            let takes = overloads.iter().map(|it| self.takes(&it.callable, index));
            let Some(takes) = takes.collect::<Option<Vec<_>>>() else {
                return;
            };
            if takes.iter().all(|it| *it == takes[0]) {
                continue;
            }
            let first = &overloads[0].callable;
            if !(overloads[1..].iter()).all(|it| self.same_parameters(first, &it.callable)) {
                return;
            }
            let wanted = self.parameter_types(first).swap_remove(index);
            let Some(category) = self.category(wanted, call.file, argument.value) else {
                continue;
            };
            let tells_changeable = |it: &Takes| matches!(it, Takes::Changeable | Takes::Forwarded);
            if category == Category::Lasting && takes.iter().any(tells_changeable) {
                continue;
            }
            if let Some(best) = category.preferences().iter().find(|it| takes.contains(it)) {
                let mut takes = takes.iter();
                overloads.retain(|_| takes.next() == Some(best));
            }
        }
    }

    fn takes(&mut self, callable: &Callable<'w>, index: usize) -> Option<Takes> {
        let file = callable.decl.file;
        let declared = callable.signature()?.parameters.get(index)?.value;
        Some(match mark(file, declared) {
            Some(REFERENCE) => Takes::Changeable,
            Some(TEMPORARY) => match self.ty(file, declared) {
                Ty::Var(var) if self.type_parameters(callable.decl).contains(&var) => {
                    Takes::Forwarded
                }
                _ => Takes::Temporary,
            },
            _ => Takes::Any,
        })
    }

    fn category(&mut self, wanted: Ty<'w>, file: FileRef<'w>, value: ExprId) -> Option<Category> {
        if mark(file, value) == Some(TEMPORARY) {
            return Some(Category::Temporary);
        }
        let (wanted, actual) = (self.ranked(wanted), self.ty(file, value));
        // A function's type has no name. Any other function must be converted to it.
        let is_code = |it: &Callable<'w>| {
            it.decl.get().kind == DeclKind::Lambda || !it.decl.get().name.is_empty()
        };
        if matches!((&wanted, &actual), (wanted, Ty::Function(all)) if !matches!(wanted, Ty::Var(_)) && all.iter().all(is_code))
        {
            return Some(Category::Temporary);
        }
        match self.is_assignable(&wanted, &actual) {
            // What a conversion makes is one.
            Fit::No => return Some(Category::Temporary),
            Fit::Maybe if value == ExprId::UNKNOWN || !matches!(wanted, Ty::Var(_)) => return None,
            _ => {}
        }
        if Call::at(file, value).is_some() && !self.returns_reference(file, value)? {
            return Some(Category::Temporary);
        }
        Some(match (mark(file, value), &file.facts()[value], &actual) {
            _ if mark_of(&actual).is_some() => Category::ReadOnly,
            (Some(READ_ONLY), ..) => Category::ReadOnly,
            (Some(COPY), ..) => Category::Changeable,
            (.., Ty::Instance(class, _)) if !class.file.is_prelude() => Category::Changeable,
            // A library's type keeps no mark, so only a local variable's own declaration tells.
            (_, Expr::Instance(ty), _) if !matches!(file.facts()[*ty], Expr::TypeOf(_)) => {
                Category::Changeable
            }
            _ => Category::Lasting,
        })
    }

    /// A prelude does not say, and an alias may stand for a reference.
    fn returns_reference(&mut self, file: FileRef<'w>, call: ExprId) -> Option<bool> {
        let selection = self.select(file, call);
        let callee = selection.callees.first()?;
        if matches!(callee.route, Route::Constructs(_)) {
            return Some(false);
        }
        let home = callee.callable.decl.file;
        if home.is_prelude() || selection.ambiguous {
            return None;
        }
        let result = callee.callable.signature()?.result;
        match (mark(home, result), &home.facts()[result]) {
            (Some(REFERENCE), _) => Some(true),
            (None, Expr::Instance(ty)) if !matches!(home.facts()[*ty], Expr::TypeOf(_)) => {
                let named = self.value(home, *ty);
                let mut decls = named.decls().iter();
                let is_plain =
                    decls.all(|it| it.get().kind == DeclKind::Type || it.file.is_prelude());
                (is_plain && named.is_declared()).then_some(false)
            }
            _ => None,
        }
    }
}

fn mark(file: FileRef<'_>, expr: ExprId) -> Option<&'static str> {
    let facts = file.facts();
    if let Expr::Intersection(parts) = &facts[expr]
        && let [_, mark] = parts[..]
        && let Expr::Instance(mark) = facts[mark]
        && let Expr::Builtin(name) = facts[mark]
    {
        return Some(name.as_str());
    }
    None
}
