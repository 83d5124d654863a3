//! What `var`, `alias` and `comptime` declare in a module or a type.

use rkg_graph::{DeclKind, ExprId, Space, SymbolKind};

use super::signatures::Header;
use super::types::{VALUE, joins_traits};
use super::variables::Declaration;
use super::{Trimmings, Walker};
use crate::builder::NewSymbol;
use crate::python::{NAMES, doc_of_statement, last_name};
use crate::spelling::{is_camel_case, is_capitalised_past_underscores};
use crate::syntax::Node;

impl<'t> Walker<'t> {
    pub(super) fn declare_member(
        &mut self,
        statement: Node<'t>,
        declaration: &Declaration<'t>,
        trimmings: &Trimmings<'t>,
    ) {
        let Some(header) = Header::read(declaration.target) else {
            return;
        };
        let is_alias = matches!(declaration.keyword, "alias" | "comptime");
        let names_type = is_alias && declaration.is_of_a_type(header.name);
        let kind = match self.dialect.this {
            _ if names_type => SymbolKind::TypeAlias,
            _ if is_alias => SymbolKind::Constant,
            Some(_) => SymbolKind::Field,
            None => SymbolKind::Variable,
        };
        // Data can hold a type too, so a type that is taken for a value still resolves.
        let has_value = !declaration.values.is_empty();
        let decl_kind = if names_type && has_value {
            DeclKind::Alias
        } else {
            DeclKind::Data
        };
        let decl = self.b.decl(header.name.name(), decl_kind);
        self.bind_member(decl, if is_alias { NAMES } else { Space::DATA });

        let (scope, symbol) = (self.b.scope, self.b.symbol);
        self.enter_symbol(
            decl,
            NewSymbol::new(kind, header.name, statement),
            trimmings,
        );
        self.b.facts[self.b.symbol].doc = trimmings.next.and_then(doc_of_statement);
        let block = self.b.open_block();
        self.b.enter_scope();
        self.declare_parameters(&header, Some(decl));
        let declared = declaration.ty.map(|ty| self.ty(ty));
        self.b.facts[decl].value = match declaration.values[..] {
            [aliased] if names_type => self.ty(aliased),
            _ => {
                let value = self.values(&declaration.values);
                match declared {
                    Some(declared) if is_alias => self.value_within(declared, value),
                    declared => declared.unwrap_or(value),
                }
            }
        };
        self.b.close_block(block);
        (self.b.scope, self.b.symbol) = (scope, symbol);
    }

    /// What an alias is whose declared type may be a trait, which would make it a type.
    fn value_within(&mut self, bound: ExprId, value: ExprId) -> ExprId {
        let some_type = self.b.type_of(bound);
        if value == ExprId::UNKNOWN {
            return self.b.unwrapped(some_type, VALUE);
        }
        let instance = self.b.member(some_type, VALUE, Space::DATA);
        self.b.first_of(&[instance, value])
    }
}

impl<'t> Declaration<'t> {
    /// Types are values, so only their spelling tells an alias of one from a constant.
    fn is_of_a_type(&self, name: Node<'t>) -> bool {
        let is_type_name = is_camel_case(name.text());
        let mut value = match self.values[..] {
            [] => return is_type_name || name.text().len() == 1 && name.text() < "a",
            [only] => only,
            _ => return false,
        };
        if Header::of_expression(value).is_some_and(|header| header.keyword != "lambda") {
            return true;
        }
        let is_applied = value.kind() == "subscript";
        while let Some(inner) = value
            .field("value")
            .or(value.field("left").filter(|_| joins_traits(value)))
        {
            value = inner;
        }
        let last = last_name(value).text();
        match value.field("object") {
            // `Colour.Red` is how a case of an enum is written.
            Some(of)
                if !is_applied && of.text() != "Self" && is_camel_case(last_name(of).text()) =>
            {
                false
            }
            _ if !matches!(value.kind(), "identifier" | "attribute") => false,
            _ => is_camel_case(last) || is_type_name && is_capitalised_past_underscores(last),
        }
    }
}
