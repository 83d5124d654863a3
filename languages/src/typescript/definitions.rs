//! What all named declarations share: their symbol, their doc, and their place in a scope.

use rkg_graph::{Arity, DeclId, Exposure, ExprId, Space, SymbolIndex, SymbolKind, Visibility};

use super::expressions::{is_function, uncast};
use super::{Context, Walker, jsdoc};
use crate::builder::{NewSymbol, arity};
use crate::syntax::Node;

/// How a declaration stands in its block.
#[derive(Clone, Copy)]
pub(super) struct Standing<'t> {
    /// The declaration with any `export` or `declare` before it.
    pub statement: Node<'t>,
    pub exposure: Exposure,
}

impl<'t> Standing<'t> {
    pub fn symbol(self, kind: SymbolKind, name: Node<'t>, node: Node<'t>) -> NewSymbol<'t> {
        NewSymbol {
            start: Some(self.statement),
            ..NewSymbol::new(kind, name, node)
        }
    }
}

/// A name that is given a value: a variable, a field, a property or an export.
#[derive(Clone, Copy)]
pub(super) struct Definition<'t> {
    /// Its kind is the one to use unless the value is a function.
    pub symbol: NewSymbol<'t>,
    pub annotation: Option<Node<'t>>,
    pub value: Option<Node<'t>>,
    pub context: Context,
}

impl<'t> Definition<'t> {
    pub fn new(symbol: NewSymbol<'t>, value: Option<Node<'t>>) -> Definition<'t> {
        Definition {
            symbol,
            annotation: None,
            value,
            context: Context::NONE,
        }
    }
}

impl<'t> Walker<'t> {
    /// Makes `decl`, which is data, a symbol with the value that is written for it. As data, a
    /// function is the target of its calls whatever type it is declared with.
    pub(super) fn define(&mut self, decl: DeclId, definition: Definition<'t>) -> SymbolIndex {
        let Definition {
            mut symbol,
            context,
            ..
        } = definition;
        let core = definition.value.map(uncast);
        let function = core.filter(|value| is_function(*value));
        let is_member = symbol.kind == SymbolKind::Field;
        if let Some(function) = function {
            symbol.kind = if is_member {
                SymbolKind::Method
            } else {
                SymbolKind::Function
            };
            symbol.body = function.field("body");
        } else if core.is_some_and(|value| value.span().line_count() > 1) {
            symbol.body = definition.value;
        }
        let index = self.new_symbol(decl, symbol);
        if let Some(qualifier) = context.qualifier {
            self.b.qualify(index, qualifier);
        }

        let outer = std::mem::replace(&mut self.b.symbol, index);
        let declared = match definition.annotation {
            Some(annotation) => Some(self.ty(annotation)),
            None => self.documented_type(symbol.start.unwrap_or(symbol.node)),
        };
        let context = Context {
            expected: declared.unwrap_or(context.expected),
            defines: Some(decl),
            qualifier: None,
            ..context
        };
        let value = definition.value.map(|value| self.value(value, context));
        if let (Some(written), Some(value), None) = (definition.value, value, function) {
            let place = self.b.named(decl);
            self.b.store(written, value, place);
        }
        self.b.facts[decl].value = declared.or(value).unwrap_or(ExprId::UNKNOWN);
        if declared.is_none() {
            self.assigned.follow(decl, value);
        }
        self.b.symbol = outer;
        index
    }

    pub(super) fn new_symbol(&mut self, decl: DeclId, new: NewSymbol<'t>) -> SymbolIndex {
        let index = self.b.symbol(decl, new);
        self.describe(index, new);
        index
    }

    /// Gives a symbol the doc above one of its declarations, unless it has one.
    pub(super) fn describe(&mut self, index: SymbolIndex, new: NewSymbol<'t>) {
        let symbol = &mut self.b.facts[index];
        if symbol.doc.is_none() {
            symbol.doc = jsdoc::doc(new.start.unwrap_or(new.node));
        }
        let modifier = new.node.child("accessibility_modifier");
        if symbol.name.starts_with('#') || modifier.is_some_and(|one| one.text() == "private") {
            symbol.visibility = Visibility::File;
        }
    }

    /// Binds a declaration in the current scope.
    pub(super) fn bind(&mut self, decl: DeclId, space: Space, standing: Standing<'t>) {
        self.b
            .bind_decl(self.b.scope, decl, space, standing.exposure);
        if space.meets(Space::VALUE) {
            self.values
                .insert((self.b.scope, self.b.facts[decl].name), decl);
        }
    }

    /// Lets `receiver.name(...)` reach the current symbol, with the parameters of `function`.
    pub(super) fn allow_member_calls(&mut self, function: DeclId) {
        let declared = match &self.b.facts[function].signature {
            Some(signature) if !self.is_javascript => arity(&signature.parameters),
            // JavaScript lets a call pass any number of arguments.
            _ => Arity { min: 0, max: None },
        };
        let known = &mut self.b.facts[self.b.symbol].member_arity;
        let other = known.unwrap_or(declared);
        *known = Some(Arity {
            min: declared.min.min(other.min),
            max: declared
                .max
                .zip(other.max)
                .map(|(one, other)| one.max(other)),
        });
    }
}
