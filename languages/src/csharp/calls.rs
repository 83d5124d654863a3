//! Calls of methods, indexers and delegates, and the lambdas that they are given.

use rkg_graph::{Argument, DeclKind, Expr, ExprId, Name, Parameter, Passing, SiteKind, Space};

use super::types::UNTYPED;
use super::{INDEXER, Walker, has_modifier, name_of};
use crate::builder::Walk;
use crate::syntax::Node;

impl Walker<'_> {
    pub(super) fn invocation(&mut self, node: Node<'_>) -> ExprId {
        let (Some(function), list) = (node.field("function"), node.field("arguments")) else {
            return ExprId::UNKNOWN;
        };
        if function.text() == "nameof" {
            let arguments = list.into_iter().flat_map(Node::children);
            for named in arguments.filter_map(Node::first_child) {
                self.receiver(named, Space::VALUE);
            }
            return self.b.text("");
        }
        let Some((callee, name)) = self.named(function, Space::FUNCTION) else {
            let callee = self.expression(function);
            let call = self.unrecorded_call(callee, list);
            self.b.call_site(call, None, list.unwrap_or(node));
            return call;
        };
        let call = self.call(callee, list, name);
        self.b
            .receive(function.field("expression").unwrap_or(function), call);
        call
    }

    /// `this(...)` or `base(...)`, after a constructor's parameters.
    pub(super) fn delegation(&mut self, node: Node<'_>) {
        if let Some(keyword) = node.child("this").or(node.child("base")) {
            let instance = self.expression(keyword);
            let class = self.b.type_of(instance);
            self.call(class, node.child("argument_list"), keyword);
        }
    }

    /// `a[i]`, which is a use of an indexer and no call of it.
    pub(super) fn element(&mut self, of: ExprId, list: Node<'_>) -> ExprId {
        let indexer = self.b.member(of, INDEXER, Space::FUNCTION);
        let call = self.unrecorded_call(indexer, Some(list));
        self.b
            .named_site(SiteKind::Read, call, list, INDEXER.into());
        call
    }

    /// A call with the arguments in `list`, and its site at `name`.
    pub(super) fn call(
        &mut self,
        callee: ExprId,
        list: Option<Node<'_>>,
        name: Node<'_>,
    ) -> ExprId {
        let call = self.unrecorded_call(callee, list);
        self.b.named_site(SiteKind::Call, call, name, name_of(name));
        call
    }

    fn unrecorded_call(&mut self, callee: ExprId, list: Option<Node<'_>>) -> ExprId {
        self.call_with(callee, list.into_iter().flat_map(Node::children))
    }

    /// A call without a site. Each of `written` is an argument, or a bare expression.
    pub(super) fn call_with<'t>(
        &mut self,
        callee: ExprId,
        written: impl Iterator<Item = Node<'t>>,
    ) -> ExprId {
        let call = self.b.reserve();
        let mut arguments = Vec::new();
        for (index, argument) in (0..).zip(written) {
            let (label, node) = label_and_value(argument);
            let parameter = match self.may_need_its_type(node) {
                true => self.b.expr(Expr::Expected { call, index }),
                false => ExprId::UNKNOWN,
            };
            let value = self.expecting(Some(node), parameter);
            let value = match node.kind() {
                "integer_literal" => self.constant(node),
                _ if is_untyped(node) => self.b.builtin_instance(UNTYPED, &[]),
                _ => value,
            };
            self.b.pass(node, value, call, arguments.len());
            let passing = label.map_or(Passing::Positional, Passing::Labelled);
            arguments.push(Argument { value, passing });
        }
        self.b.fill_call(call, callee, arguments);
        call
    }

    fn may_need_its_type(&self, argument: Node<'_>) -> bool {
        match argument.kind() {
            // It may name one of several overloads.
            "identifier" => !self.b.is_local(name_of(argument)),
            "invocation_expression" => false,
            kind => kind.ends_with("_expression"),
        }
    }

    /// A lambda, or `delegate (...) { ... }`.
    pub(super) fn lambda(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        self.in_block(|this| {
            let list = node.fields("parameters").last();
            let parameters = this.lambda_parameters(list, expected);
            let is_async = has_modifier(node, "async");
            let mut wanted = this.b.expr(Expr::Result(expected));
            if is_async {
                wanted = this.awaited(wanted);
            }

            let body = node.field("body").or(node.child("block"));
            let returned = this.body(body, wanted);
            let result = match node.field("type") {
                Some(written) => this.ty(written),
                None => this.lambda_result(body, returned, is_async),
            };
            let decl = this.b.decl(Name::default(), DeclKind::Lambda);
            // `delegate { ... }` fits whatever parameters there are.
            this.b.set_signature(decl, parameters, result).lenient = list.is_none();
            this.b.named(decl)
        })
    }

    fn lambda_result(
        &mut self,
        body: Option<Node<'_>>,
        returned: Vec<ExprId>,
        is_async: bool,
    ) -> ExprId {
        let last = body.and_then(|block| block.children().last());
        let only_throws =
            returned.is_empty() && last.is_some_and(|it| it.kind() == "throw_statement");
        if !is_async && (only_throws || body.is_some_and(is_untyped)) {
            return self.b.builtin_instance(UNTYPED, &[]);
        }
        let value = (!returned.is_empty()).then(|| self.b.union(returned));
        if !is_async {
            return value.unwrap_or_else(|| self.keyword_type("void"));
        }
        // It is a `Task` unless it is given for one of the others.
        let mut tasks = Vec::new();
        if let Some(value) = value {
            tasks.push(self.b.builtin_instance("Task`1", &[value]));
            tasks.push(self.b.builtin_instance("_ValueTask`1", &[value]));
        } else {
            tasks.push(self.b.builtin_instance("Task", &[]));
        }
        tasks.push(self.b.builtin_instance("_ValueTask", &[]));
        self.b.expr(Expr::Intersection(tasks.into()))
    }

    fn lambda_parameters(&mut self, list: Option<Node<'_>>, expected: ExprId) -> Vec<Parameter> {
        let nodes: Vec<_> = match list {
            Some(name) if name.kind() == "implicit_parameter" => vec![name],
            _ => list.into_iter().flat_map(Node::children).collect(),
        };
        let mut parameters = Vec::new();
        for (index, node) in (0..).zip(nodes) {
            self.attributes(node, SiteKind::Read);
            let name = name_of(node.field("name").unwrap_or(node));
            let declared = self.declared_type(node);
            let ty = declared.unwrap_or_else(|| self.b.parameter_of(expected, index));
            self.b.declare(name, ty);
            parameters.push(Parameter::required(
                name,
                declared.unwrap_or(ExprId::UNKNOWN),
            ));
        }
        parameters
    }
}

/// The parts of `label: value`, as an argument or in a tuple.
pub(super) fn label_and_value(node: Node<'_>) -> (Option<Name>, Node<'_>) {
    match node.kind() {
        "argument" => {
            let value = node.children().last().unwrap_or(node);
            (node.field("name").map(name_of), value)
        }
        _ => (None, node),
    }
}

/// Whether an expression fits any type.
fn is_untyped(node: Node<'_>) -> bool {
    matches!(
        node.kind(),
        "implicit_object_creation_expression" | "throw_expression"
    ) || node.text() == "default"
}
