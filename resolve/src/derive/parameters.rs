//! Where a call's arguments go, for rules that follow a value into a function.

use rkg_graph::{DeclKind, ExprId, Name, Space, SymbolId, Variadic};

use super::Deriver;
use crate::calls::Call;
use crate::pairing::{pair_arguments, pairing_work};

/// What takes an argument.
#[derive(Debug, Clone, Copy)]
pub enum Taker {
    /// `place` counts from 0, the receiver aside.
    Parameter {
        place: usize,
        name: Name,
        is_variadic: bool,
    },
    /// Of a record, which has no constructor to store it.
    Field(SymbolId),
}

impl Deriver<'_> {
    /// One for each argument of a call in this file, or none at all.
    pub fn takers(&mut self, call: ExprId) -> Vec<Option<Taker>> {
        let takers = self.ask(|evaluator| {
            let arguments = Call::at(evaluator.file, call)?.arguments;
            let selection = evaluator.select(evaluator.file, call);
            let callable = &selection.callees.first()?.callable;
            let work = pairing_work(callable, arguments);
            evaluator.guard.may_scan(work).then_some(())?;
            let is_record = callable.decl.get().kind == DeclKind::Type;
            let paired = pair_arguments(callable, arguments).parameters.into_iter();
            let takers = paired.map(|parameter| {
                let parameter = parameter.filter(|it| it.variadic != Some(Variadic::Labelled))?;
                let field = is_record.then(|| {
                    let field = evaluator.own_member(callable.decl, parameter.name, Space::DATA);
                    field.decls().first()?.target()
                });
                if let Some(field) = field.flatten() {
                    return Some(Taker::Field(field));
                }
                let mut declared = callable.parameters().iter();
                Some(Taker::Parameter {
                    place: declared.position(|it| std::ptr::eq(it, parameter))?,
                    name: parameter.name,
                    is_variadic: parameter.variadic.is_some(),
                })
            });
            Some(takers.collect())
        });
        takers.unwrap_or_default()
    }
}
