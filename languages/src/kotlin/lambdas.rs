//! Lambdas, anonymous functions and references. Each takes its types from what is expected of it.

use rkg_graph::{Exposure, Expr, ExprId, Name, Parameter, SiteKind, Space};

use super::expressions::last_name;
use super::types::is_type;
use super::{THIS, Walker, labelled_this, name_of};
use crate::builder::Place;
use crate::spelling::is_capitalised;
use crate::syntax::Node;

/// The parameter of a lambda that declares none.
const IT: &str = "it";

impl Walker {
    /// `label` is what `this@` calls its receiver.
    pub(super) fn lambda(&mut self, node: Node<'_>, expected: ExprId, label: Name) -> ExprId {
        self.in_body(|this| {
            let parameters = match node.child("->") {
                Some(_) => this.lambda_parameters(node.child("lambda_parameters"), expected),
                None => vec![this.implicit_parameter(expected)],
            };
            if expected != ExprId::UNKNOWN {
                this.lambda_receiver(expected, label);
            }
            let wanted = this.b.expr(Expr::Result(expected));
            let mut result = this.unit();
            for part in node
                .children()
                .filter(|it| it.kind() != "lambda_parameters")
            {
                result = this.statements(part, wanted);
            }
            this.b.function_value(parameters, result)
        })
    }

    fn lambda_parameters(&mut self, list: Option<Node<'_>>, of: ExprId) -> Vec<Parameter> {
        let patterns = list.into_iter().flat_map(Node::children);
        let patterns = patterns.filter(|one| !is_type(one));
        let mut parameters = Vec::new();
        for (index, pattern) in (0..).zip(patterns) {
            let given = self.b.parameter_of(of, index);
            self.pattern(pattern, given);
            parameters.push(Parameter::required(Name::default(), ExprId::UNKNOWN));
        }
        parameters
    }

    /// Only the callee knows whether there is an `it`. If not, the name keeps its outer meaning.
    fn implicit_parameter(&mut self, of: ExprId) -> Parameter {
        let given = self.b.parameter_of(of, 0);
        self.shadow_if_it_exists(IT.into(), given);
        Parameter {
            optional: true,
            ..Parameter::required(IT.into(), ExprId::UNKNOWN)
        }
    }

    /// The same holds for `this`.
    fn lambda_receiver(&mut self, expected: ExprId, label: Name) {
        let given = self.b.expr(Expr::Receiver(expected));
        self.receiver = Some(self.shadow_if_it_exists(THIS.into(), given));
        self.b.declare(labelled_this(label), given);
        self.b.enter_scope();
        self.b.glob(given, Exposure::LOCAL);
    }

    fn shadow_if_it_exists(&mut self, name: Name, given: ExprId) -> ExprId {
        let value = match self.b.flow.value(Place::Name(name)) {
            Some(outer) => self.b.first_of(&[given, outer]),
            None => given,
        };
        self.b.declare(name, value);
        value
    }

    pub(super) fn anonymous_function(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        self.in_body(|this| {
            this.lambda_receiver(expected, Name::default());
            let parameters = this.parameters(node.child("function_value_parameters"));
            let declared = this.type_after(node, ":");
            let result = this.function_body(node.child("function_body"), declared);
            let parameters = parameters.iter().map(|one| one.outside).collect();
            this.b.function_value(parameters, result)
        })
    }

    /// `::name`, `Type::name`, `value::name`, and the same with `class` for the name.
    pub(super) fn reference(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let left = node.first_child().filter(|first| {
            node.kind() == "navigation_expression" || first.kind() == "type_identifier"
        });
        let of = left.map(|left| self.referenced_through(left));
        let Some(name) = last_name(node) else {
            let of = of.unwrap_or(ExprId::UNKNOWN);
            let instance = self.b.instance(of);
            return self.b.builtin_instance("$KClass", &[instance]);
        };
        let mut seek = |space: Space| match of {
            Some(of) => self.extended(of, name_of(name), space),
            None => self.b.lookup(name_of(name), space.with(Space::EXTENSION)),
        };
        let (function, property) = (seek(Space::FUNCTION.with(Space::TYPE)), seek(Space::DATA));
        self.site(SiteKind::Read, property, name);
        self.b.reference(function, expected, name, name_of(name))
    }

    /// What stands before `::`. A class is itself there, and not its companion.
    fn referenced_through(&mut self, left: Node<'_>) -> ExprId {
        let either = Space::DATA.with(Space::TYPE);
        match last_name(left) {
            _ if left.kind() == "type_identifier" => self.variable(left, either, SiteKind::Read),
            Some(name) if is_capitalised(name.text()) => self.named(left, either),
            _ => self.expression(left),
        }
    }
}
