//! Local variables and local functions.
//!
//! A variable that is given one function and never another is a name for that function. Only the
//! rest of its block can show that, so it has an expression of its own, which an assignment
//! rewrites for the uses before it as well.

use rkg_graph::{DeclKind, Expr, ExprId, SymbolKind};

use super::{NAMES, Walker};
use crate::builder::{NewSymbol, Walk};
use crate::syntax::Node;

pub(super) struct Variable {
    /// A value of its type.
    ty: ExprId,
    is_set: bool,
}

impl Walker {
    /// Declares variables with the types of their values, and returns those.
    pub(super) fn define(
        &mut self,
        names: &[Node<'_>],
        right: Node<'_>,
        whole: Node<'_>,
    ) -> Vec<ExprId> {
        let values = match named_literal(names, right) {
            Some((name, literal)) => vec![self.local_function(name, literal, whole)],
            None => self.values(right, names.len()),
        };
        for (&name, &value) in names.iter().zip(&values) {
            let is_declared = |block| self.b.is_local_to(block, name.name());
            if self.block.is_some_and(is_declared) {
                self.reassign(name);
            } else if self.names_something(value) {
                self.declare_rewritable(name, value, true);
            } else {
                self.declare(name, value);
            }
        }
        values
    }

    fn names_something(&self, value: ExprId) -> bool {
        matches!(
            self.b.facts[value],
            Expr::Decl(_) | Expr::Name { .. } | Expr::Member { .. } | Expr::FirstOf(_)
        )
    }

    pub(super) fn declare_unset(&mut self, name: Node<'_>, ty: ExprId) {
        self.declare_rewritable(name, ty, false);
    }

    fn declare_rewritable(&mut self, name: Node<'_>, ty: ExprId, is_set: bool) {
        let own = self.b.reserve();
        self.b.facts[own] = self.b.facts[ty].clone();
        self.variables.insert(own, Variable { ty, is_set });
        self.declare(name, own);
    }

    /// Notes that a local variable may have been given another value.
    pub(super) fn reassign(&mut self, name: Node<'_>) {
        let own = self.b.name(name.name(), NAMES);
        if let Some(variable) = self.variables.remove(&own) {
            self.b.facts[own] = Expr::Instance(self.b.type_of(variable.ty));
        }
    }

    /// Walks the second half of `var visit func(); visit = func() { visit() }`, which is how a
    /// local function calls itself. Says whether the assignment is of that kind.
    pub(super) fn assign_first_function(
        &mut self,
        names: &[Node<'_>],
        right: Node<'_>,
        whole: Node<'_>,
    ) -> bool {
        let Some((name, literal)) = named_literal(names, right) else {
            return false;
        };
        let own = self.b.name(name.name(), NAMES);
        let Some(variable) = self.variables.get_mut(&own).filter(|one| !one.is_set) else {
            return false;
        };
        variable.is_set = true;
        // The variable may have a named type with methods, which a bare function would lose.
        let declared = variable.ty;
        let is_function = matches!(self.b.facts[declared], Expr::Instance(ty)
            if matches!(self.b.facts[ty], Expr::TypeOf(_)));
        if !is_function {
            return false;
        }
        let function = self.local_function(name, literal, whole);
        if self.variables.contains_key(&own) {
            self.b.facts[own] = self.b.facts[function].clone();
        }
        true
    }

    fn local_function(&mut self, name: Node<'_>, literal: Node<'_>, whole: Node<'_>) -> ExprId {
        let decl = self.b.decl(name.name(), DeclKind::Function);
        let new = NewSymbol {
            body: literal.field("body"),
            ..NewSymbol::new(SymbolKind::Function, name, whole)
        };
        let symbol = self.symbol(decl, new);
        self.inside(symbol, |this| this.function(literal, decl));
        self.b.named(decl)
    }
}

/// The two sides of `name = func() {}`.
fn named_literal<'n, 'v>(names: &[Node<'n>], values: Node<'v>) -> Option<(Node<'n>, Node<'v>)> {
    let literal = values.first_child()?;
    let is_literal = literal.kind() == "func_literal" && values.kind() == "expression_list";
    match names {
        [name] if is_literal && name.kind() == "identifier" && name.text() != "_" => {
            Some((*name, literal))
        }
        _ => None,
    }
}
