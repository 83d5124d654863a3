//! Functions, closures and `async` blocks.

use rkg_graph::{DeclId, DeclKind, Exposure, Expr, ExprId, Name, Parameter, Space, SymbolKind};

use super::inference::Expected;
use super::items::Item;
use super::{PATHS, Walker};
use crate::builder::arity;
use crate::syntax::Node;

/// The function or closure whose body is being read.
#[derive(Default)]
pub(super) struct Body {
    pub result: Expected,
    pub returns: Vec<ExprId>,
    /// What each enclosing loop breaks with.
    pub breaks: Vec<Vec<ExprId>>,
}

impl Walker {
    pub(super) fn function(&mut self, item: Item<'_, '_>) {
        let (node, scope) = (item.node, self.b.scope);
        let kind = match self.holder {
            Some(_) => SymbolKind::Method,
            None => item.preface.part_in_tests().unwrap_or(SymbolKind::Function),
        };
        let decl = self.declare(item, (DeclKind::Function, kind), PATHS);
        self.use_rstest_fixtures(node, item.preface);
        if let Some(name) = procedural_macro(item) {
            let named = self.b.named(decl);
            self.b
                .bind(scope, name, Space::MACRO, named, Exposure::OUTWARD);
        }
        let holder = self.holder.take();
        let interface = holder.and_then(|holder| holder.implemented(&self.b));
        self.implementing = interface.map(|interface| (item.name.name(), interface));
        self.b.enter_scope();
        self.generics(decl, node);

        let receiver = holder.map_or(ExprId::UNKNOWN, |holder| holder.receiver);
        let parameters = self.parameters(node.field("parameters"), receiver);
        if self.b.facts[decl].symbol.is_some() {
            self.b.mark_parameters(&parameters);
        }
        let takes_receiver = self.b.is_local("self".into());
        if takes_receiver && self.b.facts[decl].symbol.is_some() {
            self.b.facts[self.b.symbol].member_arity = Some(arity(&parameters));
        }
        let declared = match node.field("return_type") {
            Some(ty) => self.ty(ty),
            None => self.b.expr(Expr::Null),
        };
        let modifiers = node.child("function_modifiers");
        let result = match modifiers.and_then(|modifiers| modifiers.child("async")) {
            Some(_) => self.future(declared),
            None => declared,
        };
        self.b
            .set_signature(decl, parameters, result)
            .takes_receiver = takes_receiver;
        self.b.facts[decl].is_static = holder.is_some() && !takes_receiver;
        self.b.facts[decl].is_abstract = holder.is_some() && node.field("body").is_none();
        self.body.result = Expected::of(declared);
        self.optional(node.field("body"), self.body.result);
    }

    /// Declares the parameters as variables, and returns them without `self`.
    fn parameters(&mut self, list: Option<Node<'_>>, receiver: ExprId) -> Vec<Parameter> {
        let mut parameters = Vec::new();
        for node in list.into_iter().flat_map(Node::children) {
            let pattern = node.field("pattern");
            let ty = match node.kind() {
                "attribute_item" | "variadic_parameter" => continue,
                "self_parameter" => {
                    self.b.declare("self".into(), receiver);
                    continue;
                }
                _ => self.ty(node.field("type").unwrap_or(node)),
            };
            if let Some(pattern) = pattern {
                self.pattern(pattern, ty);
            }
            let name = pattern.map(Node::name).unwrap_or_default();
            if name != "self" {
                parameters.push(Parameter::required(name, ty));
            }
        }
        parameters
    }

    pub(super) fn closure(&mut self, node: Node<'_>, expected: Expected) -> ExprId {
        let decl = self.b.decl(Name::default(), DeclKind::Lambda);
        let of = self.expected_type(expected);
        let block = self.b.open_block();
        let list = node.field("parameters").into_iter().flat_map(Node::tokens);
        let written = list.filter(|one| !matches!(one.kind(), "|" | ",") && !one.is_comment());
        let mut parameters = Vec::new();
        for (index, parameter) in (0..).zip(written) {
            let passed = self.b.parameter_of(of, index);
            let (pattern, value, declared) = match parameter.field("pattern") {
                Some(pattern) if let Some(ty) = parameter.field("type") => {
                    let declared = self.annotated(ty, passed);
                    (pattern, declared, declared)
                }
                _ => (parameter, passed, ExprId::UNKNOWN),
            };
            self.pattern(pattern, value);
            parameters.push(Parameter::required(Name::default(), declared));
        }
        self.closure_result(decl, node, of, parameters);
        self.b.close_block(block);
        self.b.named(decl)
    }

    fn closure_result(
        &mut self,
        decl: DeclId,
        node: Node<'_>,
        expected: ExprId,
        parameters: Vec<Parameter>,
    ) {
        let declared = node.field("return_type").map(|ty| self.ty(ty));
        let wanted = declared.unwrap_or_else(|| self.b.expr(Expr::Result(expected)));
        let returned = self.inner_body(node.field("body"), Expected::of(wanted));
        let mut result = declared.unwrap_or(returned);
        if node.child("async").is_some() {
            result = self.future(result);
        }
        self.b.set_signature(decl, parameters, result);
    }

    /// The value of a body that a `return` leaves without leaving the function around it.
    pub(super) fn inner_body(&mut self, body: Option<Node<'_>>, result: Expected) -> ExprId {
        let outer = std::mem::take(&mut self.body);
        self.body.result = result;
        let tail = self.optional(body, result);
        let inner = std::mem::replace(&mut self.body, outer);
        self.b.union([tail].into_iter().chain(inner.returns))
    }

    pub(super) fn future(&mut self, output: ExprId) -> ExprId {
        self.b.builtin_instance("__Future", &[output])
    }
}

/// The name of the macro that a function implements, if it does.
fn procedural_macro(item: Item<'_, '_>) -> Option<Name> {
    if let Some(derive) = item.preface.find("proc_macro_derive") {
        return Some(derive.field("arguments")?.first_child()?.name());
    }
    let marks = ["proc_macro", "proc_macro_attribute"];
    let is_macro = marks.iter().any(|mark| item.preface.find(mark).is_some());
    is_macro.then(|| item.name.name())
}
