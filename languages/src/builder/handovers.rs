//! Handovers: what it takes to follow a function that is passed on, and expressions leave out.

use rkg_graph::{Destination, Expr, ExprId, Handover, Name, Parameter, SymbolIndex};

use super::Builder;
use super::declared::Variable;
use crate::syntax::Node;

/// Where a variable's value came from, when its expression is only a type.
#[derive(Clone, Copy)]
pub enum Origin {
    ParameterOf(SymbolIndex),
    Value(ExprId),
}

impl Builder {
    /// Marks variables that were just declared as the parameters of the current symbol.
    pub fn mark_parameters<'a>(&mut self, parameters: impl IntoIterator<Item = &'a Parameter>) {
        for parameter in parameters {
            self.set_origin(parameter.name, Origin::ParameterOf(self.symbol));
        }
    }

    /// Declares the parameters of the current symbol as local variables.
    pub fn declare_parameters(&mut self, parameters: &[Variable<'_>]) {
        for parameter in parameters {
            self.declare(parameter.outside.name, parameter.inside);
        }
        self.mark_parameters(parameters.iter().map(|one| &one.outside));
    }

    /// Notes what a variable with a written type starts as, where that says more than a type does.
    pub fn note_initial_value(&mut self, name: Name, value: ExprId) {
        if !matches!(self.facts[value], Expr::Instance(_)) {
            self.set_origin(name, Origin::Value(value));
        }
    }

    /// Notes the argument of `call` that is written as `node`, if it is a parameter.
    pub fn pass(&mut self, node: Node<'_>, value: ExprId, call: ExprId, index: usize) {
        if let Some(parameter) = self.parameter_at(node, value) {
            let index = index as u32;
            let to = Destination::Argument { call, index };
            self.hand_over(node, value, Some(parameter), to);
        }
    }

    /// Notes that the value which is written as `node` is assigned to `place`.
    pub fn store(&mut self, node: Node<'_>, value: ExprId, place: ExprId) {
        let parameter = self.parameter_at(node, value);
        let is_plain_data = match self.facts[value] {
            Expr::Instance(ty) => !matches!(self.facts[ty], Expr::Apply { .. }),
            Expr::Unknown | Expr::Null | Expr::Text(_) => true,
            _ => false,
        };
        if parameter.is_some() || !is_plain_data {
            self.hand_over(node, value, parameter, Destination::Place(place));
        }
    }

    /// Notes what the current symbol returns, if it is a function that was declared there.
    pub fn give_back(&mut self, node: Node<'_>, value: ExprId) {
        if matches!(self.facts[value], Expr::Decl(decl) if self.facts[decl].symbol.is_some()) {
            self.hand_over(node, value, None, Destination::Result);
        }
    }

    /// Notes the receiver of `call`, if it is a variable that was given an [`Origin::Value`].
    pub fn receive(&mut self, node: Node<'_>, call: ExprId) {
        if let Some(Origin::Value(value)) = self.origin_at(node) {
            self.hand_over(node, value, None, Destination::Receiver { call });
        }
    }

    /// The parameter that `node` names, alone or with a fallback as in `callback or default`.
    fn parameter_at(&self, node: Node<'_>, value: ExprId) -> Option<(SymbolIndex, Name)> {
        let node = match self.facts[value] {
            Expr::Union(_) => node.field("left").unwrap_or(node),
            _ => node,
        };
        match self.origin_at(node)? {
            Origin::ParameterOf(function) => Some((function, node.name())),
            Origin::Value(_) => None,
        }
    }

    fn origin_at(&self, node: Node<'_>) -> Option<Origin> {
        matches!(node.kind(), "identifier" | "simple_identifier")
            .then(|| self.origin(node.name()))?
    }

    fn hand_over(
        &mut self,
        node: Node<'_>,
        value: ExprId,
        parameter: Option<(SymbolIndex, Name)>,
        to: Destination,
    ) {
        self.facts.handovers.push(Handover {
            value,
            parameter,
            to,
            line: node.line(),
            column: node.column(),
            from: self.symbol,
        });
    }
}
