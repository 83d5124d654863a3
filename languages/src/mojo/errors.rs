//! Typed errors: what a function `raises`, and so what an `except` catches.

use rkg_graph::{DeclId, Expr, ExprId, Space};

use super::Walker;
use crate::syntax::Node;

/// A function has its error under this name.
const ERROR: &str = "$error";

/// What a `try` calls, and where the call starts.
pub(super) struct Attempt {
    callee: ExprId,
    start: usize,
}

impl<'t> Walker<'t> {
    pub(super) fn declare_error(&mut self, function: DeclId, ty: Node<'t>) {
        let error = self.ty(ty);
        let members = self.b.member_scope(function);
        self.b.unwritten_field(members, ERROR.into(), error);
    }

    pub(super) fn note_attempt(&mut self, callee: ExprId, call: Node<'t>) {
        if let Some(attempts) = &mut self.dialect.attempts {
            let start = call.range().start;
            attempts.push(Attempt { callee, start });
        }
    }

    pub(super) fn attempt(&mut self, statement: Node<'t>) {
        let outer = self.dialect.attempts.replace(Vec::new());
        self.shared_statement(statement);
        // What is left has not been caught here.
        let left = std::mem::replace(&mut self.dialect.attempts, outer);
        if let Some(outer) = &mut self.dialect.attempts {
            outer.extend(left.into_iter().flatten());
        }
    }

    /// `except error:` names a variable, not a type.
    pub(super) fn handler(&mut self, clause: Node<'t>) {
        let mut callees = Vec::new();
        if let Some(attempts) = &mut self.dialect.attempts {
            // An `else` is walked before the handler, which does not catch its errors.
            let caught = attempts.extract_if(.., |it| it.start < clause.range().start);
            callees.extend(caught.map(|it| it.callee));
        }
        self.in_block(|this| {
            for child in clause.children() {
                match child.kind() {
                    "identifier" => {
                        let error = this.first_error(&callees);
                        this.declare_typed(child.name(), error);
                    }
                    _ => this.statement(child),
                }
            }
        });
    }

    /// A `try` has one type of error, which any of its calls shows.
    fn first_error(&mut self, callees: &[ExprId]) -> ExprId {
        let mut errors = Vec::new();
        for &callee in callees {
            let constructor = self.b.member(callee, "__init__", Space::FUNCTION);
            for function in [callee, constructor] {
                errors.push(self.b.member(function, ERROR, Space::DATA));
            }
        }
        errors.push(ExprId::UNKNOWN);
        self.b.expr(Expr::FirstKnown(errors.into()))
    }
}
