//! Overloads that differ in taking a temporary, as `add(const T&)` and `add(T&&)` do.
//!
//! Such a parameter, and an argument that is seen to be a temporary, are written as an intersection
//! with the prelude's [`TEMPORARY`]. That changes no type: it is read here, from the expression.

use rkg_graph::{Expr, ExprId};

use super::Fit;
use crate::FileRef;
use crate::calls::{Call, Callee, Route};
use crate::evaluate::Evaluator;

pub const TEMPORARY: &str = "$Temporary";

impl<'w> Evaluator<'w> {
    /// Of two overloads that are otherwise as good, keeps the one that the arguments call for.
    pub(super) fn choose_by_lifetime(&mut self, overloads: &mut Vec<Callee<'w>>, call: Call<'w>) {
        let [one, other] = &overloads[..] else {
            return;
        };
        let (one, other) = (&one.callable, &other.callable);
        let (Some(mine), Some(theirs)) = (one.signature(), other.signature()) else {
            return;
        };
        let parameters = mine.parameters.iter().zip(&theirs.parameters);
        let mut pairs = parameters.zip(call.arguments);
        let Some(((mine, _), argument)) = pairs.find(|((mine, theirs), _)| {
            is_marked(one.decl.file, mine.value) != is_marked(other.decl.file, theirs.value)
        }) else {
            return;
        };
        if !self.same_parameters(one, other) {
            return;
        }
        let (wanted, actual) = (
            self.in_callable(one, mine.value),
            self.ty(call.file, argument.value),
        );
        let wanted = self.ranked(wanted);
        let is_temporary = match self.is_assignable(&wanted, &actual) {
            _ if is_marked(call.file, argument.value) => true,
            // What a conversion makes is one.
            Fit::No => true,
            Fit::Yes if Call::at(call.file, argument.value).is_none() => false,
            Fit::Yes if self.constructs(call.file, argument.value) => true,
            // A function may return a reference.
            Fit::Yes | Fit::Maybe => return,
        };
        let is_first = is_temporary == is_marked(one.decl.file, mine.value);
        overloads.remove(usize::from(is_first));
    }

    fn constructs(&mut self, file: FileRef<'w>, call: ExprId) -> bool {
        let selection = self.select(file, call);
        (selection.callees.first()).is_some_and(|one| matches!(one.route, Route::Constructs(_)))
    }
}

fn is_marked(file: FileRef<'_>, expr: ExprId) -> bool {
    let facts = file.facts();
    if let Expr::Intersection(parts) = &facts[expr]
        && let [_, mark] = parts[..]
        && let Expr::Instance(mark) = facts[mark]
    {
        return matches!(facts[mark], Expr::Builtin(name) if name == TEMPORARY);
    }
    false
}
