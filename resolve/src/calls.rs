//! Calls, and which overloads each one runs. `callees` has those to choose from, and `results`
//! the types that follow from the choice.

use std::rc::Rc;

use rkg_graph::{Argument, DeclKind, Expr, ExprId, Passing, Space};

use crate::FileRef;
use crate::evaluate::Evaluator;
use crate::members::Wanted;
use crate::pairing::pairing_work;
use crate::ty::{Callable, Subst, Ty};
use crate::world::DeclRef;

/// What one call runs. A callee of a union type runs one thing for each member.
#[derive(Debug, Default)]
pub(crate) struct Selection<'w> {
    pub callees: Vec<Callee<'w>>,
    /// Whether the arguments were too little known to choose among overloads.
    pub ambiguous: bool,
    /// Whether it runs an overload that a library declares and no prelude describes.
    pub in_library: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Callee<'w> {
    /// For a type without a constructor, the type itself.
    pub callable: Callable<'w>,
    pub route: Route<'w>,
}

#[derive(Debug, Clone)]
pub(crate) enum Route<'w> {
    /// The callee is a function.
    Direct,
    /// The callee is a type. This is the instance that it builds.
    Constructs(Ty<'w>),
    /// The callee is an instance that can be called.
    CallMember,
}

/// A call as it is written.
#[derive(Clone, Copy)]
pub(crate) struct Call<'w> {
    pub file: FileRef<'w>,
    pub callee: ExprId,
    pub arguments: &'w [Argument],
    /// What is expected of the result, where that may choose the overload.
    pub result: Option<ExprId>,
    /// Whether the caller can wait, where that may choose the overload.
    pub is_async: bool,
    /// Whether what its lambdas return may be asked for. It may not while their parameters are.
    pub reads_lambdas: bool,
}

impl<'w> Call<'w> {
    pub fn at(file: FileRef<'w>, expr: ExprId) -> Option<Call<'w>> {
        match &file.facts()[expr] {
            Expr::Call { callee, arguments } => {
                let result = arguments.last().filter(|it| it.passing == Passing::Result);
                let arguments = &arguments[..arguments.len() - usize::from(result.is_some())];
                let is_async = arguments
                    .last()
                    .is_some_and(|it| it.passing == Passing::Async);
                Some(Call {
                    is_async,
                    file,
                    callee: *callee,
                    arguments: &arguments[..arguments.len() - usize::from(is_async)],
                    result: result.map(|it| it.value),
                    reads_lambdas: true,
                })
            }
            _ => None,
        }
    }

    /// The callee without its type arguments.
    pub fn bare_callee(&self) -> ExprId {
        match self.file.facts()[self.callee] {
            Expr::Apply { generic, .. } => generic,
            _ => self.callee,
        }
    }

    /// The lambda that an argument is, whose type must wait for the other arguments'.
    pub fn lambda(&self, index: usize) -> Option<DeclRef<'w>> {
        match self.file.facts()[self.arguments[index].value] {
            Expr::Decl(id) if self.file.facts()[id].kind == DeclKind::Lambda => {
                Some(self.file.decl(id))
            }
            _ => None,
        }
    }
}

impl<'w> Evaluator<'w> {
    pub fn select(&mut self, file: FileRef<'w>, expr: ExprId) -> Rc<Selection<'w>> {
        self.select_with(file, expr, true)
    }

    pub fn select_with(
        &mut self,
        file: FileRef<'w>,
        expr: ExprId,
        reads_lambdas: bool,
    ) -> Rc<Selection<'w>> {
        let Some(call) = Call::at(file, expr) else {
            return Rc::default();
        };
        let call = Call {
            reads_lambdas,
            ..call
        };
        let select = |this: &mut Self| {
            let mut selection = Selection::default();
            let callee = this.value(file, call.callee).ty;
            for overloads in this.overload_sets(&callee) {
                let overloads = this.dispatch_on_argument(overloads, call);
                let lengths = overloads
                    .iter()
                    .map(|one| pairing_work(&one.callable, call.arguments));
                if !this.guard.may_scan(lengths.sum()) {
                    break;
                }
                match this.semantics().nominal {
                    Some(nominal) if nominal.conformance => {
                        this.choose_by_labels(overloads, call, &mut selection)
                    }
                    Some(_) => this.choose_most_specific(overloads, call, &mut selection),
                    None => this.choose_overload(overloads, call, &mut selection),
                }
            }
            Rc::new(selection)
        };
        self.memoised(
            |this| &mut this.selections,
            (file, expr, reads_lambdas),
            select,
        )
        .unwrap_or_default()
    }

    /// A set for each member of a union. Where a type and functions share a name, its constructors
    /// are overloads of them.
    fn overload_sets(&mut self, callee: &Ty<'w>) -> Vec<Vec<Callee<'w>>> {
        let members = callee.alternatives();
        let is_shared = self.semantics().nominal.is_some()
            && members.iter().any(|one| matches!(one, Ty::Type(_)))
            && members.iter().any(|one| matches!(one, Ty::Function(_)));
        let sets = members.iter().map(|one| self.overloads_of(one));
        match is_shared {
            true => vec![sets.flatten().collect()],
            false => sets.collect(),
        }
    }

    /// `Shape::area(&circle)` runs the implementation that the argument's type has.
    fn dispatch_on_argument(
        &mut self,
        overloads: Vec<Callee<'w>>,
        call: Call<'w>,
    ) -> Vec<Callee<'w>> {
        if let ([only], [receiver, ..]) = (overloads.as_slice(), call.arguments)
            && only.callable.unbound
            && self.semantics().extensions
            && let Some(owner) = only.callable.decl.owner()
            && owner.get().kind == DeclKind::Interface
            && let receiver @ Ty::Instance(..) = self.ty(call.file, receiver.value)
        {
            let wanted = Wanted {
                receiver: &receiver,
                name: only.callable.decl.get().name,
                space: Space::FUNCTION,
                on_type: true,
            };
            let interface = Ty::Instance(owner, Subst::default());
            let found = self.implemented_member(wanted, &interface);
            if let implementation @ Ty::Function(_) = found.ty {
                return self.overloads_of(&implementation);
            }
        }
        overloads
    }
}
