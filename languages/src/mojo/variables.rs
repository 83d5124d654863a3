//! Declarations and assignments. A variable keeps the type that it starts with.

use rkg_graph::{Expr, ExprId, Name, SiteKind};

use super::lexer::first_word;
use super::signatures::Header;
use super::types::STORED;
use super::{Trimmings, Walker};
use crate::python::NAMES;
use crate::syntax::Node;

/// How many variables without a `var` outlive their block, in one function. Each is declared anew
/// for every block that it leaves.
const MAX_IMPLICIT: usize = 256;

/// An assignment's parts, out of the chain of assignments that it is disguised as.
pub(super) struct Declaration<'t> {
    /// `var`, `alias` and so on. Empty for a plain assignment.
    pub keyword: &'t str,
    pub target: Node<'t>,
    pub ty: Option<Node<'t>>,
    /// Several are the parts of a tuple.
    pub values: Vec<Node<'t>>,
}

impl<'t> Declaration<'t> {
    fn read(mut node: Node<'t>) -> Option<Declaration<'t>> {
        let mut keyword = "";
        if !matches!(node.child("=")?.text(), "=" | ":") {
            keyword = first_word(node.text());
            node = node.field("right")?;
        }
        let (target, right) = (node.field("left")?, node.field("right")?);
        let (ty, values) = match (node.child("=")?.text(), right.kind()) {
            (":", "expression_list") => (right.first_child(), right.children().skip(1).collect()),
            (":", _) => (Some(right), Vec::new()),
            _ => (None, vec![right]),
        };
        Some(Declaration {
            keyword,
            target,
            ty,
            values,
        })
    }
}

impl<'t> Walker<'t> {
    /// Declares a field, an alias or a module's variable, if that is what the statement does.
    pub(super) fn declaration(&mut self, statement: Node<'t>, trimmings: &Trimmings<'t>) -> bool {
        let assignment = statement
            .first_child()
            .filter(|it| it.kind() == "assignment");
        match assignment.and_then(Declaration::read) {
            Some(declaration) if !self.in_function() && !declaration.keyword.is_empty() => {
                self.declare_member(statement, &declaration, trimmings);
                true
            }
            _ => false,
        }
    }

    pub(super) fn assignment(&mut self, node: Node<'t>) -> ExprId {
        let Some(declaration) = Declaration::read(node) else {
            self.block(node);
            return ExprId::UNKNOWN;
        };
        let mut target = declaration.target;
        let is_new = !declaration.keyword.is_empty();
        let block = self.b.open_block();
        let generic = Header::read(target).filter(|_| is_new && target.kind() == "subscript");
        if let Some(header) = &generic {
            self.declare_parameters(header, None);
            target = header.name;
        }
        let declared = declaration.ty.map(|ty| self.ty(ty));
        let value = self.values(&declaration.values);
        if generic.is_some() {
            self.b.close_block(block);
        }

        let place = match target.kind() {
            "attribute" | "subscript" => Some(self.write_to(target, value)),
            _ => {
                let was_assigning = std::mem::replace(&mut self.dialect.is_assigning, !is_new);
                let value = match declaration.keyword {
                    "alias" | "comptime" => declared.unwrap_or(value),
                    _ => self.stored(declared, value),
                };
                self.assign_pattern(target, value);
                self.dialect.is_assigning = was_assigning;
                None
            }
        };
        if let (Some(place), [written]) = (place, &declaration.values[..]) {
            self.b.store(*written, value, place);
        }
        value
    }

    /// What a variable holds that starts with `value`.
    fn stored(&mut self, declared: Option<ExprId>, value: ExprId) -> ExprId {
        match (&self.b.facts[value], declared) {
            // A module of Python's says more than the type `PythonObject` does.
            (Expr::Module { .. }, _) => value,
            (_, Some(declared)) => declared,
            _ => self.b.unwrapped(value, STORED),
        }
    }

    pub(super) fn values(&mut self, nodes: &[Node<'t>]) -> ExprId {
        let values: Vec<_> = nodes.iter().map(|node| self.expression(*node)).collect();
        match values[..] {
            [] => ExprId::UNKNOWN,
            [only] => only,
            _ => self.b.expr(Expr::Tuple(values.into())),
        }
    }

    pub(super) fn augmented_assignment(&mut self, node: Node<'t>) -> ExprId {
        if let Some(left) = node.field("left") {
            let right = self.optional(node.field("right"));
            let target = self.write_to(left, ExprId::UNKNOWN);
            self.operate(target, node.field("operator").unwrap_or(node), right);
        }
        ExprId::UNKNOWN
    }

    /// Returns the place that is written to, as reading it would give it.
    fn write_to(&mut self, target: Node<'t>, value: ExprId) -> ExprId {
        match target.kind() {
            "subscript" => self.subscript(target, Some(value)),
            "identifier" if self.b.is_local(target.name()) => self.b.name(target.name(), NAMES),
            _ if target.text().ends_with(']') => self.expression(target),
            _ => {
                let (place, name) = self.callee(target);
                if let Some(name) = name {
                    self.b.site(SiteKind::Write, place, name);
                }
                place
            }
        }
    }

    pub(super) fn bind_variable(&mut self, target: Node<'t>, value: ExprId) {
        let name = target.name();
        if target.kind() == "attribute" {
            self.write_to(target, value);
        } else if !self.dialect.is_assigning {
            self.declare_typed(name, value);
        } else if let Some(ty) = self.b.declared_type(name) {
            let is_module = matches!(self.b.facts[value], Expr::Module { .. });
            let value = if is_module { value } else { self.b.like(ty) };
            self.b.assign(name, value);
        } else if name != "_" {
            self.declare_typed(name, value);
            if self.dialect.implicit.len() < MAX_IMPLICIT {
                self.dialect.implicit.push((name, value));
            }
        }
    }

    pub(super) fn declare_typed(&mut self, name: Name, value: ExprId) {
        if name != "_" {
            self.b.declare(name, value);
            self.b.set_declared_type(name, value);
        }
    }

    /// What `var` declares ends with its block, and any other variable with its function.
    pub(super) fn in_block(&mut self, walk: impl FnOnce(&mut Self)) {
        let (block, earlier) = (self.b.open_block(), self.dialect.implicit.len());
        walk(self);
        self.b.close_block(block);
        for index in earlier..self.dialect.implicit.len() {
            let (name, value) = self.dialect.implicit[index];
            self.declare_typed(name, value);
        }
    }
}
