//! Structs, traits and extensions, and the decorators of any declaration.

use rkg_graph::{DeclId, DeclKind, Expr, ExprId, Name, Parameter, SiteKind, Space, SymbolKind};
use rkg_resolve::markers;

use super::modules::NOMINAL;
use super::signatures::Header;
use super::types::VALUE;
use super::{Trimmings, Walker};
use crate::builder::NewSymbol;
use crate::python::{NAMES, last_name};
use crate::syntax::Node;

impl<'t> Walker<'t> {
    pub(super) fn structure(
        &mut self,
        node: Node<'t>,
        header: &Header<'t>,
        trimmings: &Trimmings<'t>,
    ) {
        let (decl_kind, kind) = match header.keyword {
            "struct" => (DeclKind::Type, SymbolKind::Struct),
            "trait" => (DeclKind::Interface, SymbolKind::Trait),
            _ => (DeclKind::Extension, SymbolKind::Struct),
        };
        let decl = self.b.decl(header.name.name(), decl_kind);
        let (scope, symbol) = (self.b.scope, self.b.symbol);
        if decl_kind == DeclKind::Extension {
            self.b.facts[decl].value = self.ty(header.name);
        } else {
            self.enter_definition(decl, NewSymbol::new(kind, header.name, node), trimmings);
            self.bind_member(decl, NAMES);
        }

        let outer = self.dialect.this.replace(decl);
        let block = self.b.open_block();
        self.b.enter_scope();
        let parameters = self.declare_parameters(header, Some(decl));
        let traits = header.traits.iter().map(|one| self.conformance(decl, *one));
        self.b.facts[decl].bases = traits.collect::<Vec<_>>().into();
        for constraint in &header.rest {
            self.expression(*constraint);
        }

        self.b.scope = self.b.member_scope(decl);
        self.declare_hidden_members(decl, &parameters);
        if let Some(body) = node.field("consequence") {
            self.members(body);
        }
        self.declare_fieldwise_init(decl, trimmings);
        if decl_kind == DeclKind::Extension {
            self.qualify_members(header.name.name());
        }
        self.b.close_block(block);
        self.dialect.parameters.clear();
        (self.b.scope, self.b.symbol, self.dialect.this) = (scope, symbol, outer);
    }

    fn conformance(&mut self, of: DeclId, node: Node<'t>) -> ExprId {
        if let Some(left) = node.field("left") {
            let first = self.conformance(of, left);
            // Either `A & B`, or a trait with the condition of its `where`.
            return match (node.kind(), node.field("right")) {
                ("binary_operator", Some(right)) => {
                    let both = [first, self.conformance(of, right)];
                    self.b.expr(Expr::Intersection(both.into()))
                }
                (_, condition) => {
                    self.optional(condition);
                    first
                }
            };
        }
        if node.kind() == "subscript" {
            return self.ty(node);
        }
        let (named, name) = self.callee(node);
        if let Some(at) = name {
            self.b
                .named_site(SiteKind::Base { of }, named, at, node.name());
        }
        self.b.instance(named)
    }

    /// A type's parameters are its members too, as in `Self.T`.
    fn declare_hidden_members(&mut self, decl: DeclId, parameters: &[Parameter]) {
        for Parameter { name, .. } in parameters {
            let value = self.b.name(*name, NAMES);
            self.declare_data(*name, value);
            self.dialect.parameters.insert(*name, value);
        }
        match self.b.facts[decl].kind {
            DeclKind::Type => {
                let instance = self.b.instance_of(decl);
                self.declare_data(VALUE.into(), instance);
            }
            // The prelude lists all that its traits give, so that they explain no other member.
            DeclKind::Interface => {
                self.declare_data(NOMINAL.complete_member.into(), ExprId::UNKNOWN)
            }
            _ => {}
        }
    }

    /// A member that is no symbol.
    pub(super) fn declare_data(&mut self, name: Name, value: ExprId) {
        self.b.unwritten_field(self.b.scope, name, value);
    }

    /// The constructor that a decorator writes, unless `@value` finds that it is there.
    fn declare_fieldwise_init(&mut self, owner: DeclId, trimmings: &Trimmings<'t>) {
        let Some(decorator) = trimmings
            .decorator("fieldwise_init")
            .or(trimmings.decorator("value"))
        else {
            return;
        };
        let facts = &self.b.facts;
        let members: Vec<_> = self.own_members().map(|member| &facts[member]).collect();
        let fields = members.iter().filter(|one| {
            one.symbol
                .is_some_and(|symbol| facts[symbol].kind == SymbolKind::Field)
        });
        let fields: Vec<_> = fields
            .map(|it| Parameter::required(it.name, it.value))
            .collect();
        let constructors = members.iter().filter(|one| one.name == "__init__");
        let is_written = constructors.flat_map(|one| &one.signature).any(|written| {
            let mut pairs = written.parameters.iter().zip(&fields);
            written.parameters.len() == fields.len()
                && pairs.all(|(argument, field)| {
                    argument.name == field.name || self.is_spelt_alike(argument.value, field.value)
                })
        });
        if is_written && decorator.text().starts_with("@value") {
            return;
        }
        let decl = self.b.decl("__init__".into(), DeclKind::Function);
        let this = self.b.expr(Expr::This(owner));
        self.b.set_signature(decl, fields, this);
        self.bind_member(decl, Space::FUNCTION);
        if decorator.text().contains("implicit") {
            let named = self.b.named(decl);
            self.bind_hidden(markers::CONVERTER, Space::FUNCTION, named);
        }
    }

    /// Whether two types have one name, whatever their parameters.
    fn is_spelt_alike(&self, one: ExprId, other: ExprId) -> bool {
        let name = |mut ty: ExprId| loop {
            match self.b.facts[ty] {
                Expr::Instance(inner) | Expr::Apply { generic: inner, .. } => ty = inner,
                Expr::Name { name, .. } | Expr::Member { name, .. } => return Some(name),
                _ => return None,
            }
        };
        name(one) == name(other)
    }

    /// The declarations in the current scope, in the order of the text.
    fn own_members(&self) -> impl Iterator<Item = DeclId> {
        let bindings = self.b.facts[self.b.scope].bindings.iter();
        bindings.filter_map(|binding| match self.b.facts[binding.value] {
            Expr::Decl(decl) if self.b.facts[decl].name == binding.name => Some(decl),
            _ => None,
        })
    }

    fn qualify_members(&mut self, extended: Name) {
        let symbols = self.own_members().filter_map(|it| self.b.facts[it].symbol);
        for symbol in symbols.collect::<Vec<_>>() {
            self.b.qualify(symbol, extended);
        }
    }

    /// Makes a declaration a symbol, and the current one. Its decorators are the compiler's own.
    pub(super) fn enter_symbol(
        &mut self,
        decl: DeclId,
        new: NewSymbol<'t>,
        trimmings: &Trimmings<'t>,
    ) {
        let start = trimmings.decorators.first().copied();
        self.b.symbol = self.b.symbol(decl, NewSymbol { start, ..new });
        for statement in &trimmings.decorators {
            let Some(decorator) = statement.first_child().and_then(|it| it.field("argument"))
            else {
                continue;
            };
            let function = decorator.field("function").unwrap_or(decorator);
            let built_in = self.b.builtin("_decorator");
            self.b.named_site(
                SiteKind::Decorator,
                built_in,
                last_name(function),
                function.name(),
            );
            if let Some(arguments) = decorator.field("arguments") {
                self.block(arguments);
            }
        }
    }
}
