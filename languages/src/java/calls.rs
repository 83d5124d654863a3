//! Calls of methods and constructors, and the lambdas and method references that they are given.

use rkg_graph::{Argument, Expr, ExprId, Name, Parameter, SiteKind, Space};

use super::Walker;
use super::jvm::VOID;
use crate::builder::Walk;
use crate::syntax::Node;

impl Walker {
    pub(super) fn invocation(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let Some(name) = node.field("name") else {
            self.statements(node);
            return ExprId::UNKNOWN;
        };
        let method = match node.field("object") {
            Some(object) => {
                let of = self.receiver(node, object);
                self.b.member(of, name.name(), Space::FUNCTION)
            }
            None => self.b.lookup(name.name(), Space::FUNCTION),
        };
        let type_arguments = self.type_arguments(node.field("type_arguments"));
        let callee = self.b.apply(method, &type_arguments);
        let at = (name, name.name());
        let call = self.call(callee, node.field("arguments"), at, expected);
        if let Some(object) = node.field("object") {
            self.b.receive(object, call);
        }
        call
    }

    pub(super) fn creation(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let Some(mut class) = node.field("type").and_then(|ty| self.named_type(ty)) else {
            self.statements(node);
            return ExprId::UNKNOWN;
        };
        let name = class.name.name();
        // `outer.new Inner()`
        if let Some(outer) = node.tokens().next().filter(|first| first.kind() != "new") {
            let outer = self.expression(outer);
            class.applied = self.b.member(outer, name, Space::TYPE);
        }
        self.b.site(SiteKind::Read, class.applied, class.name);
        let arguments = node.field("arguments");
        let built = self.call(class.applied, arguments, (class.name, name), expected);
        // Only a diamond needs the arguments to tell the type.
        let list = node.field("type").and_then(|ty| ty.child("type_arguments"));
        let is_diamond = list.is_some_and(|list| list.first_child().is_none());
        let built = match is_diamond {
            true => built,
            false => self.b.instance(class.applied),
        };
        match node.child("class_body") {
            Some(body) => self.anonymous_class(built, Some(name), body),
            None => built,
        }
    }

    /// `this(...)` or `super(...)`.
    pub(super) fn delegation(&mut self, node: Node<'_>) {
        let Some(keyword) = node.field("constructor") else {
            return self.statements(node);
        };
        self.optional(node.field("object"));
        let instance = match keyword.kind() {
            "this" => self.this(None),
            _ => self.superclass(None),
        };
        let class = self.b.type_of(instance);
        let at = (keyword, keyword.name());
        self.call(class, node.field("arguments"), at, ExprId::UNKNOWN);
    }

    /// A call with the arguments in `list`, and its site under `name`.
    pub(super) fn call(
        &mut self,
        callee: ExprId,
        list: Option<Node<'_>>,
        (at, name): (Node<'_>, Name),
        expected: ExprId,
    ) -> ExprId {
        let call = self.b.reserve();
        let mut arguments = Vec::new();
        for (index, node) in (0..).zip(list.into_iter().flat_map(Node::children)) {
            let parameter = match may_hold_lambda(node) {
                true => self.b.expr(Expr::Expected { call, index }),
                false => ExprId::UNKNOWN,
            };
            let value = self.expecting(Some(node), parameter);
            if let Expr::Decl(lambda) = self.b.facts[value] {
                self.b.facts[lambda].value = expected;
            }
            self.b.pass(node, value, call, arguments.len());
            arguments.push(Argument::positional(value));
        }
        self.b.fill_call(call, callee, arguments);
        self.b.named_site(SiteKind::Call, call, at, name);
        call
    }

    pub(super) fn lambda(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        self.in_block(|this| {
            let parameters = this.lambda_parameters(node.field("parameters"), expected);
            let wanted = this.b.expr(Expr::Result(expected));
            let result = match node.field("body") {
                Some(block) if block.kind() == "block" => {
                    let returned = this.body(block, wanted);
                    let last = block.children().last().map(Node::kind);
                    if returned.is_empty() && last != Some("throw_statement") {
                        this.b.builtin_instance(VOID, &[])
                    } else {
                        this.b.union(returned)
                    }
                }
                body => this.expecting(body, wanted),
            };
            this.b.function_value(parameters, result)
        })
    }

    fn lambda_parameters(&mut self, list: Option<Node<'_>>, expected: ExprId) -> Vec<Parameter> {
        let nodes: Vec<_> = match list {
            Some(name) if name.kind() == "identifier" => vec![name],
            _ => list.into_iter().flat_map(Node::children).collect(),
        };
        let mut parameters = Vec::new();
        for (index, node) in (0..).zip(nodes) {
            let is_typed = node.kind() != "identifier"
                && node.field("type").is_none_or(|ty| ty.text() != "var");
            let (name, ty) = match is_typed.then(|| self.parameter(node)).flatten() {
                Some(declared) => (declared.outside.name, declared.inside),
                None => {
                    let name = node.field("name").unwrap_or(node).name();
                    (name, self.b.parameter_of(expected, index))
                }
            };
            self.b.declare(name, ty);
            parameters.push(Parameter::required(name, ExprId::UNKNOWN));
        }
        parameters
    }

    /// A reference is a lambda that passes whatever it is given to the method.
    pub(super) fn method_reference(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let (Some(object), Some(name)) = (node.first_child(), node.tokens().last()) else {
            return ExprId::UNKNOWN;
        };
        let of = self.receiver(node, object);
        if object.kind() == "array_type" && name.kind() == "new" {
            let length = Parameter::required(Name::default(), ExprId::UNKNOWN);
            let array = self.b.instance(of);
            return self.b.function_value(vec![length], array);
        }
        let (callee, written) = match name.kind() {
            "new" => (of, object.name()),
            _ => (self.b.member(of, name.name(), Space::FUNCTION), name.name()),
        };
        self.b.reference(callee, expected, name, written)
    }
}

fn may_hold_lambda(argument: Node<'_>) -> bool {
    argument.kind().ends_with("_expression") || argument.kind().starts_with("method_")
}
