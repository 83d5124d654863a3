//! Functions, their overloads and their parameters.

use rkg_graph::{
    DeclId, DeclKind, Expr, ExprId, Name, Parameter, Space, SymbolIndex, SymbolKind, Variadic,
};

use super::definitions::Standing;
use super::variables::Binder;
use super::{Context, Frame, TYPE_AND_VALUE, Walker, protocol};
use crate::builder::{NewSymbol, Walk};
use crate::syntax::Node;

impl<'t> Walker<'t> {
    pub(super) fn function_declaration(&mut self, node: Node<'t>, standing: Standing<'t>) {
        let at = node.field("name").unwrap_or(node);
        let name = node.field("name").map_or("default".into(), Node::name);
        let hoisted = self.values.get(&(self.b.scope, name)).copied();
        let hoisted = hoisted.filter(|decl| {
            node.kind() == "function_declaration" && self.b.facts[*decl].symbol.is_none()
        });
        let decl = hoisted.unwrap_or_else(|| self.b.decl(name, DeclKind::Function));

        let (kind, space, this) = match self.b.facts[decl].kind {
            DeclKind::Type => (
                SymbolKind::Class,
                TYPE_AND_VALUE,
                self.b.expr(Expr::This(decl)),
            ),
            _ => (SymbolKind::Function, Space::VALUE, ExprId::UNKNOWN),
        };
        let (symbol, is_hidden) = self.overload(decl, standing.symbol(kind, at, node));
        if !is_hidden {
            self.bind(decl, space, standing);
        }
        let context = Context {
            this,
            ..Context::NONE
        };
        self.inside(symbol, |walker| walker.function(node, decl, context));
    }

    /// The symbol of a function, which its overloads share. Also says whether this declaration
    /// implements them, and so is hidden from callers.
    pub(super) fn overload(&mut self, decl: DeclId, new: NewSymbol<'t>) -> (SymbolIndex, bool) {
        let key = (
            self.b.scope,
            self.b.facts[decl].name,
            self.b.facts[decl].is_static,
        );
        let has_body = new.body.is_some();
        let earlier = self.overloads.remove(&key);
        let symbol = match earlier {
            Some(symbol) => self.b.extend_symbol(symbol, decl, new, has_body),
            None => self.b.symbol(decl, new),
        };
        self.describe(symbol, new);
        if !has_body {
            self.overloads.insert(key, symbol);
        }
        (symbol, has_body && earlier.is_some())
    }

    /// An arrow function or a function expression.
    pub(super) fn lambda(&mut self, node: Node<'t>, mut context: Context) -> ExprId {
        let own_name = node.field("name");
        let name = match (context.defines, own_name) {
            (Some(defined), _) => self.b.facts[defined].name,
            (None, name) => name.map_or(Name::default(), Node::name),
        };
        let decl = self.b.decl(name, DeclKind::Lambda);
        if node.kind() == "arrow_function" {
            context.this = self.this();
        } else if self.note_constructor(decl, node) {
            context.this = self.b.expr(Expr::This(decl));
        }

        let outer = self.b.symbol;
        let block = self.b.open_block();
        if let Some(own_name) = own_name {
            if context.defines.is_none() {
                let new = NewSymbol::new(SymbolKind::Function, own_name, node);
                self.b.symbol = self.b.symbol(decl, new);
            }
            let itself = self.b.named(context.defines.unwrap_or(decl));
            self.b.declare(own_name.name(), itself);
        }
        self.function(node, decl, context);
        if context.defines.is_some() && self.b.facts[outer].kind == SymbolKind::Method {
            self.allow_member_calls(decl);
        }
        self.b.close_block(block);
        self.b.symbol = outer;
        self.b.named(decl)
    }

    /// Gives `decl` the signature of anything with parameters, and walks its body if it has one.
    pub(super) fn function(&mut self, node: Node<'t>, decl: DeclId, context: Context) {
        let scope = self.b.enter_scope();
        let fork = self.b.fork();
        let block = self.b.open_block();
        let outer = std::mem::replace(&mut self.frame, Frame::new(Some(block), context.this));
        self.type_parameters(decl, node);
        let documented = self.documented_signature(node);

        let mut parameters = Vec::new();
        let list = node.children_in("parameters");
        for parameter in list.chain(node.field("parameter")) {
            let name = parameter.field("pattern").unwrap_or(parameter).name();
            let declared = match parameter.field("type") {
                Some(annotation) => Some(self.ty(annotation)),
                None => documented.parameter(name),
            };
            self.parameter(parameter, declared, context.expected, &mut parameters);
        }
        if self.b.facts[decl].symbol.is_some() || context.defines.is_some() {
            self.b.mark_parameters(&parameters);
        }
        let this = self.frame.this;
        self.b.declare("this".into(), this);

        let written = node.field("return_type").or(node.field("type"));
        let declared = written.map(|ty| self.result_type(ty, &parameters));
        let declared = declared.or(documented.result);
        if let Some(body) = node.field("body") {
            self.body(node, body, declared, context.expected);
        }
        let frame = std::mem::replace(&mut self.frame, outer);
        let result = declared.unwrap_or_else(|| self.inferred_result(node, frame));
        let lenient = self.is_javascript || self.may_end_in_void(node);
        self.b.set_signature(decl, parameters, result).lenient = lenient;

        self.b.close_hoisting_block(block);
        self.b.discard_path(fork);
        self.b.scope = scope;
    }

    /// A call may leave out a last parameter whose type is `void`, or turns out to be.
    fn may_end_in_void(&self, function: Node<'t>) -> bool {
        let last = function
            .field("parameters")
            .and_then(|list| list.children().last());
        let written = last
            .and_then(|one| one.field("type"))
            .and_then(Node::first_child);
        written.is_some_and(|ty| {
            let mut choices = ty.text().split('|').map(str::trim);
            choices.any(|one| one == "void" || self.type_variables.contains(one))
        })
    }

    fn body(&mut self, node: Node<'t>, body: Node<'t>, declared: Option<ExprId>, of: ExprId) {
        let mut expected = match declared {
            Some(declared) => declared,
            None if of == ExprId::UNKNOWN => of,
            None => self.b.expr(Expr::Result(of)),
        };
        if node.child("async").is_some() && expected != ExprId::UNKNOWN {
            expected = self.awaited(expected);
        }
        self.frame.expected = expected;
        if body.kind() == "statement_block" {
            self.hoist_vars(body);
            self.statements(body);
        } else {
            self.returned(Some(body));
        }
    }

    pub(super) fn returned(&mut self, value: Option<Node<'t>>) {
        if let Some(value) = value {
            let value = self.value(value, Context::expecting(self.frame.expected));
            self.frame.returns.push(value);
        }
    }

    fn inferred_result(&mut self, node: Node<'t>, frame: Frame) -> ExprId {
        if node.child("*").is_some() {
            let yielded = self.b.union(frame.yields);
            return self.b.builtin_instance("Generator", &[yielded]);
        }
        let returned = self.b.union(frame.returns);
        if node.child("async").is_none() {
            return returned;
        }
        let awaited = self.awaited(returned);
        self.b.builtin_instance("Promise", &[awaited])
    }

    /// Declares a parameter's variables, and adds what a caller sees of it to `parameters`.
    fn parameter(
        &mut self,
        node: Node<'t>,
        declared: Option<ExprId>,
        function: ExprId,
        parameters: &mut Vec<Parameter>,
    ) {
        self.decorators(node.fields("decorator"));
        let pattern = node.field("pattern").unwrap_or(node);
        let ty = declared.unwrap_or(ExprId::UNKNOWN);
        let default = node.field("value");
        let default = default.map(|value| self.value(value, Context::expecting(ty)));
        if pattern.kind() == "this" {
            self.frame.this = ty;
            return;
        }

        let index = parameters.len() as u32;
        let expected = (function != ExprId::UNKNOWN).then_some(function);
        let expected = expected.map(|of| self.b.parameter_of(of, index));
        let mut inside =
            declared.unwrap_or_else(|| self.b.either(expected.into_iter().chain(default)));
        let rest = pattern
            .first_child()
            .filter(|_| pattern.kind() == "rest_pattern");
        let target = rest.unwrap_or(pattern);
        let name = match target.kind() {
            "identifier" => target.name(),
            _ => Name::default(),
        };
        let optional = default.is_some() || node.kind() == "optional_parameter";
        match (rest, &self.b.facts[ty]) {
            (None, _) => parameters.push(Parameter {
                optional: optional || self.is_javascript,
                ..Parameter::required(name, ty)
            }),
            (Some(_), Expr::Tuple(parts)) => {
                let required = super::types::required_parts(node);
                parameters.extend(parts.iter().enumerate().map(|(place, part)| Parameter {
                    optional: place >= required,
                    ..Parameter::required(name, *part)
                }));
            }
            (Some(_), _) => {
                parameters.push(Parameter {
                    variadic: Some(Variadic::Positional),
                    ..Parameter::required(name, self.part_of(ty, protocol::ITEM))
                });
                if declared.is_none() {
                    inside = self.b.builtin_instance("Array", &[inside]);
                }
            }
        }

        if declared.is_none() {
            inside = self.distinct(inside);
        }
        self.pattern(target, inside, Binder::Local);
        if !name.is_empty() && (declared.is_some() || !self.is_javascript) {
            self.b.set_declared_type(name, inside);
        }
        self.parameter_property(node, target, inside);
    }

    /// An unknown value gets an expression of its own, so that a test on one of its members says
    /// nothing about another unknown value's.
    fn distinct(&mut self, value: ExprId) -> ExprId {
        match self.b.facts[value] {
            Expr::Instance(ty) if self.b.facts[ty] == Expr::TypeOf(ExprId::UNKNOWN) => {
                self.b.reserve()
            }
            _ => value,
        }
    }

    /// The type of a function, as a type or a call signature writes it.
    pub(super) fn function_type(&mut self, node: Node<'t>) -> ExprId {
        let decl = self.b.decl(Name::default(), DeclKind::Function);
        self.function(
            node,
            decl,
            Context {
                this: self.frame.this,
                ..Context::NONE
            },
        );
        self.b.named(decl)
    }
}
