//! Functions, methods, function types and lambdas.

use rkg_graph::{
    DeclId, DeclKind, Exposure, Expr, ExprId, Name, Parameter, Space, SymbolIndex, SymbolKind,
};
use rkg_resolve::markers;

use super::modules::{ANY_MEMBER, NOMINAL};
use super::signatures::{Arguments, Header};
use super::types::POINTEE;
use super::{Trimmings, Walker};
use crate::builder::{NewSymbol, arity};
use crate::python::docstring;
use crate::syntax::Node;

impl<'t> Walker<'t> {
    pub(super) fn function(
        &mut self,
        node: Node<'t>,
        header: &Header<'t>,
        trimmings: &Trimmings<'t>,
    ) {
        let (name, scope, is_local) = (header.name.name(), self.b.scope, self.in_function());
        let owner = self.dialect.this.filter(|_| !is_local);
        let is_test =
            self.dialect.is_test_file && name.starts_with("test_") && header.arguments.is_empty();
        let kind = match owner {
            Some(_) if name == "__init__" => SymbolKind::Constructor,
            Some(_) => SymbolKind::Method,
            None if is_test && !is_local => SymbolKind::Test,
            None => SymbolKind::Function,
        };
        let decl = self.b.decl(name, DeclKind::Function);
        let named = self.b.named(decl);
        let outer = self.b.symbol;
        self.enter_definition(decl, NewSymbol::new(kind, header.name, node), trimmings);
        self.distinguish(outer, header);
        if kind == SymbolKind::Test {
            self.b.join_tests(decl, header.name);
        }
        if is_local {
            self.b.declare(name, named);
        } else {
            self.bind_member(decl, Space::FUNCTION);
        }

        let is_static = trimmings.decorator("staticmethod").is_some();
        let receiver = owner
            .filter(|_| !is_static)
            .map(|owner| self.b.expr(Expr::This(owner)));
        let body = node.field("consequence");
        let (arguments, result) = self.callable(decl, header, receiver, body);
        self.b.facts[decl].is_static = is_static;
        if let Some(owner) = owner {
            self.b.facts[self.b.symbol].member_arity = Some(arity(&arguments.outside));
            let in_trait = self.b.facts[owner].kind == DeclKind::Interface;
            self.b.facts[decl].is_abstract = in_trait && body.is_none_or(is_placeholder);
            if trimmings.decorator("implicit").is_some() {
                self.bind_hidden(markers::CONVERTER, Space::FUNCTION, named);
            }
            if name == "__getitem__" && arguments.outside.is_empty() {
                self.declare_data(POINTEE.into(), result);
            } else if matches!(&*name, "__getattr__" | "__getattr_param__") {
                self.declare_data(ANY_MEMBER.into(), result);
            }
        }
        (self.b.scope, self.b.symbol) = (scope, outer);
    }

    /// Tells the current function from its overloads: by its arguments, or else by its parameters.
    fn distinguish(&mut self, parent: SymbolIndex, header: &Header<'t>) {
        let (symbol, arguments) = (self.b.symbol, header.distinction());
        let parts = [header.bounds(), arguments.clone()];
        let parts: Vec<_> = parts.into_iter().filter(|it| !it.is_empty()).collect();
        let longer = parts.join(", ");
        self.b.distinguish(symbol, &arguments);

        let twins = self
            .dialect
            .overloads
            .entry((parent, header.name.name(), arguments));
        let (first, its_longer) = twins.or_insert_with(|| (symbol, longer.clone()));
        if *first != symbol {
            self.b.distinguish(*first, its_longer);
            self.b.distinguish(symbol, &longer);
        }
    }

    /// Makes a declaration with a body a symbol, and the current one.
    pub(super) fn enter_definition(
        &mut self,
        decl: DeclId,
        new: NewSymbol<'t>,
        trimmings: &Trimmings<'t>,
    ) {
        let body = new.node.field("consequence");
        self.enter_symbol(decl, NewSymbol { body, ..new }, trimmings);
        self.b.facts[self.b.symbol].doc = body.and_then(docstring);
    }

    /// Binds a declaration in the current module or type. Members are named through their type.
    pub(super) fn bind_member(&mut self, decl: DeclId, space: Space) {
        let exposure = match self.b.facts[self.b.scope].owner {
            Some(_) => Exposure::OUTWARD,
            None => Exposure::PUBLIC,
        };
        self.b.bind_decl(self.b.scope, decl, space, exposure);
    }

    /// A lambda, or a function type as a value.
    pub(super) fn unnamed_function(&mut self, header: &Header<'t>) -> ExprId {
        let decl = self.b.decl(Name::default(), DeclKind::Function);
        self.callable(decl, header, None, None);
        let function = self.b.named(decl);
        match header.keyword {
            "lambda" => function,
            _ => self.b.type_of(function),
        }
    }

    /// Gives a declaration its signature, and walks its body. Returns its arguments and result.
    fn callable(
        &mut self,
        decl: DeclId,
        header: &Header<'t>,
        receiver: Option<ExprId>,
        body: Option<Node<'t>>,
    ) -> (Arguments, ExprId) {
        let implicit = std::mem::take(&mut self.dialect.implicit);
        let (_, (arguments, result)) = self.in_locals(|this| {
            let parameters = this.declare_parameters(header, Some(decl));
            this.list_parameters(decl, parameters);
            let arguments = this.declare_arguments(header, receiver);
            let result = header.result.map(|ty| this.ty(ty)).or(arguments.out);
            if let Some(error) = header.error {
                this.declare_error(decl, error);
            }
            for part in &header.rest {
                this.expression(*part);
            }
            if let Some(body) = body {
                this.b.mark_parameters(&arguments.outside);
                // A block of its own, because no variable is in scope before its declaration.
                let block = this.b.open_block();
                this.members(body);
                this.b.close_block(block);
            }
            let nothing = || this.b.builtin_instance(NOMINAL.void_type, &[]);
            (arguments, result.unwrap_or_else(nothing))
        });
        self.dialect.implicit = implicit;
        let signature = self
            .b
            .set_signature(decl, arguments.outside.clone(), result);
        signature.takes_receiver = arguments.has_receiver;
        (arguments, result)
    }

    /// Tells the resolver what a function takes between square brackets.
    fn list_parameters(&mut self, function: DeclId, parameters: Vec<Parameter>) {
        if parameters.is_empty() {
            return;
        }
        let list = self.b.decl(markers::PARAMETERS.into(), DeclKind::Function);
        self.b.set_signature(list, parameters, ExprId::UNKNOWN);
        let members = self.b.member_scope(function);
        self.b
            .bind_decl(members, list, Space::FUNCTION, Exposure::OUTWARD);
    }
}

/// Whether a trait's method is `...`, and so has no default.
fn is_placeholder(body: Node<'_>) -> bool {
    body.children().any(|statement| statement.text() == "...")
}
