//! Calls that no one writes out: those that the language makes for an operator or a statement,
//! and those that a library makes of an object that it was handed.

use rkg_graph::{DeclKind, Expr, ExprId, Name, SymbolId};

use crate::calls::{Call, Route, Selection};
use crate::evaluate::Evaluator;
use crate::pairing::pair_arguments;
use crate::ty::Ty;

impl<'w> Evaluator<'w> {
    /// The repository's methods that `member` names. An operator on a class is not an instance's.
    pub fn special_methods(&mut self, member: ExprId) -> Vec<SymbolId> {
        if let Some(call) = Call::at(self.file, member) {
            return Vec::from_iter(self.unwritten_call(member, call));
        }
        let Expr::Member {
            of, name, space, ..
        } = self.file.facts()[member]
        else {
            return Vec::new();
        };
        let mut targets = Vec::new();
        for receiver in self.ty(self.file, of).alternatives() {
            if is_instance(receiver) {
                let method = self.member(receiver, name, space);
                targets.extend(method.decls().iter().filter_map(|decl| decl.target()));
            }
        }
        targets
    }

    /// The one function of the repository that a call runs. The language has its own overloads of
    /// an operator, so the arguments must be known to fit.
    fn unwritten_call(&mut self, expr: ExprId, call: Call<'w>) -> Option<SymbolId> {
        let selection = self.select(call.file, expr);
        let [only] = &selection.callees[..] else {
            return None;
        };
        let decl = only.callable.decl;
        let target = decl
            .target()
            .filter(|_| decl.get().kind == DeclKind::Function)?;
        let is_sure = match decl.owner() {
            Some(_) => self.may_apply(only, call),
            None => self.surely_applies(only, call),
        };
        (is_sure && !selection.ambiguous).then_some(target)
    }

    /// The name of the member that calling an instance runs, and that member of each argument
    /// which the call builds into a library's object: an application given to a test client.
    pub fn handed_over(
        &mut self,
        call: Call<'w>,
        selection: &Selection<'w>,
    ) -> Option<(Name, Vec<SymbolId>)> {
        let member = self.semantics().call_member?;
        let mut targets = Vec::new();
        for index in self.arguments_for_library(call, selection) {
            let argument = self.ty(call.file, call.arguments[index].value);
            for instance in argument.alternatives().iter().filter(|ty| is_instance(ty)) {
                let callees = self.overloads_of(instance);
                targets.extend(callees.iter().filter_map(|one| one.callable.decl.target()));
            }
        }
        (!targets.is_empty()).then(|| (member.into(), targets))
    }

    /// The arguments that reach a library's constructor: all of them, or, where the class is ours
    /// and its base a library's, those that our constructor does not name.
    fn arguments_for_library(&mut self, call: Call<'w>, selection: &Selection<'w>) -> Vec<usize> {
        let all = 0..call.arguments.len();
        if let Ty::External(class) = self.ty(call.file, call.callee)
            && class.name.starts_with(char::is_uppercase)
        {
            return all.collect();
        }
        let mut passed_on = Vec::new();
        for callee in &selection.callees {
            if let Route::Constructs(built) = &callee.route
                && callee.callable.decl.target().is_some()
                && self.lineage(built).has_library_base()
            {
                let parameters = pair_arguments(&callee.callable, call.arguments).parameters;
                let is_unnamed =
                    |index: &usize| parameters[*index].is_none_or(|one| one.variadic.is_some());
                passed_on.extend(all.clone().filter(is_unnamed));
            }
        }
        passed_on
    }
}

fn is_instance(ty: &Ty<'_>) -> bool {
    matches!(ty, Ty::Instance(..) | Ty::Var(_) | Ty::Intersection(_))
}
