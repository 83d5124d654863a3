//! Applications, however they are written: `f a b`, `f(a, b)`, `b |> f a`, `f a <| b`, `new T(a)`.

use std::collections::VecDeque;

use rkg_graph::{Argument, Expr, ExprId, Passing, SiteKind, Space};

use super::Walker;
use super::names::{last_name, plain};
use super::operators::operator;
use super::patterns::without_brackets;
use super::signatures::Style;
use crate::spelling::is_capitalised;
use crate::syntax::Node;

#[derive(Clone, Copy)]
pub(super) enum Operand<'t> {
    Written(Node<'t>),
    Value(ExprId),
    /// A part of the tuple that `||>` passes, if it is not written as one.
    Part(Node<'t>, usize),
}

impl<'t> Operand<'t> {
    pub fn node(self) -> Option<Node<'t>> {
        match self {
            Operand::Written(node) => Some(without_brackets(node)),
            _ => None,
        }
    }

    /// Whether it may need what the call expects of it.
    pub fn is_lambda(self) -> bool {
        self.node().is_some_and(holds_lambda)
    }
}

fn holds_lambda(node: Node<'_>) -> bool {
    let node = without_brackets(node);
    match node.kind() {
        "tuple" | "list" | "array" => node.children().take(8).any(holds_lambda),
        "lambda" | "function" => true,
        _ => matches!(operator(node), ">>" | "<<") || node.text().starts_with("_."),
    }
}

/// The function at the head of `node`. Its arguments go before those in `operands`.
pub(super) fn spine<'t>(mut node: Node<'t>, operands: &mut VecDeque<Operand<'t>>) -> Node<'t> {
    loop {
        node = without_brackets(node);
        let (first, right) = (node.first_child(), node.field("right"));
        let (function, piped, count) = match (node.kind(), operator(node), first, right) {
            ("application", _, Some(function), _) => {
                let arguments: Vec<_> = node.children().skip(1).collect();
                for argument in arguments.into_iter().rev() {
                    operands.push_front(Operand::Written(argument));
                }
                node = function;
                continue;
            }
            (_, sign @ ("|>" | "||>" | "|||>"), Some(value), Some(function))
            | (_, sign @ ("<|" | "<||" | "<|||"), Some(function), Some(value)) => {
                (function, value, sign.len() - 1)
            }
            _ => return node,
        };
        let tuple = without_brackets(piped);
        let parts: Vec<_> = match count {
            1 => vec![Operand::Written(piped)],
            _ if tuple.kind() == "tuple" => tuple.children().map(Operand::Written).collect(),
            _ => (0..count)
                .map(|index| Operand::Part(piped, index))
                .collect(),
        };
        parts
            .into_iter()
            .rev()
            .for_each(|it| operands.push_front(it));
        node = function;
    }
}

/// The name and the value of `name = value` or `?name = value` among a method's arguments.
fn labelled(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let left = node.first_child().filter(|_| operator(node) == "=")?;
    let name = if operator(left) == "?" {
        left.first_child()?
    } else {
        left
    };
    Some((name, node.field("right")?)).filter(|_| name.kind() == "identifier")
}

/// Whether `node` is a tuple with a named part, which only a method takes.
fn names_an_argument(node: Node<'_>) -> bool {
    node.kind() == "tuple" && node.children().last().and_then(labelled).is_some()
}

impl Walker {
    /// The value of `node` applied to `more`, with a site of the given kind for its function.
    pub(super) fn application<'t>(
        &mut self,
        node: Node<'t>,
        more: Vec<Operand<'t>>,
        kind: SiteKind,
    ) -> ExprId {
        let mut operands = VecDeque::from(more);
        let head = spine(node, &mut operands);
        let operands = Vec::from(operands);
        self.perhaps_test(node, head, &operands, |this| {
            let is_body = |it: &Operand<'_>| it.node().is_some_and(|it| it.kind() == "computation");
            let Some(place) = operands.iter().position(is_body) else {
                return this.apply(head, &operands, kind);
            };
            let builder = match place {
                0 => this.expression(head),
                _ => this.apply(head, &operands[..place], kind),
            };
            let body = operands[place].node().unwrap_or(node);
            let built = this.computation_expression(head, builder, body);
            this.apply_result(built, &operands[place + 1..])
        })
    }

    fn apply(&mut self, head: Node<'_>, operands: &[Operand<'_>], kind: SiteKind) -> ExprId {
        let Some(at) = last_name(head) else {
            return self.apply_expression(head, operands);
        };
        let name = plain(at);
        let is_bare = !head.text().starts_with('_') && head.range().start == at.range().start;
        let callee = match head.kind() {
            "generic" if is_bare && is_capitalised(&name) => self.generic_callee(head),
            _ => self.named(head, Space::VALUE),
        };
        if kind == SiteKind::Read && !self.is_variable(head) {
            self.read(callee, at);
        }
        let site = (kind == SiteKind::Call).then_some(at);
        let style = match operands {
            _ if self.is_variable(head) => Style::Function,
            [only] if head.kind() == "dot" && only.node().is_some_and(names_an_argument) => {
                Style::Method
            }
            _ => Style::of(&name),
        };
        let (Style::Method, [first, further @ ..]) = (style, operands) else {
            let call = self.call(
                callee,
                operands.iter().map(|it| (*it, Passing::Positional)),
                site,
            );
            return call;
        };
        // A library's bare name with a capital is a class, and the resolver takes this for a type.
        let callee = if is_bare && head == at {
            self.b.first_of(&[callee])
        } else {
            callee
        };
        let call = self.method_call(callee, Some(*first), site);
        if let Some(object) = head.first_child().filter(|_| head.kind() == "dot") {
            self.b.receive(object, call);
        }
        self.apply_result(call, further)
    }

    /// A lambda that is applied on the spot takes its types from its arguments.
    fn apply_expression(&mut self, head: Node<'_>, operands: &[Operand<'_>]) -> ExprId {
        if let (true, [only]) = (holds_lambda(head), operands)
            && let Some(value) = self.plain_operand(*only)
        {
            let expected = self.curried_type(&[value], ExprId::UNKNOWN);
            let function = self.expecting(head, expected);
            return self.result_of(function);
        }
        let function = self.expression(head);
        self.apply_result(function, operands)
    }

    fn plain_operand(&mut self, operand: Operand<'_>) -> Option<ExprId> {
        match operand {
            Operand::Written(node) => Some(self.expression(node)),
            Operand::Value(value) => Some(value),
            Operand::Part(..) => None,
        }
    }

    /// `Cache<int>` before arguments is a class if one has that many parameters.
    fn generic_callee(&mut self, head: Node<'_>) -> ExprId {
        let class = self
            .named_type(head)
            .map_or(ExprId::UNKNOWN, |(class, _)| class);
        let Expr::Apply { arguments, .. } = self.b.facts[class].clone() else {
            return class;
        };
        let generic = head
            .first_child()
            .map_or(ExprId::UNKNOWN, |it| self.named(it, Space::VALUE));
        let function = self.b.expr(Expr::Apply { generic, arguments });
        self.first_known(&[class, function, class])
    }

    fn apply_result(&mut self, function: ExprId, operands: &[Operand<'_>]) -> ExprId {
        match operands {
            [] => function,
            _ => self.call(
                function,
                operands.iter().map(|it| (*it, Passing::Positional)),
                None,
            ),
        }
    }

    fn method_call<'t>(
        &mut self,
        callee: ExprId,
        argument: Option<Operand<'t>>,
        site: Option<Node<'_>>,
    ) -> ExprId {
        let Some(written) = argument.and_then(Operand::node) else {
            return self.call(
                callee,
                argument.map(|it| (it, Passing::Positional)).into_iter(),
                site,
            );
        };
        let parts: Vec<_> = match written.kind() {
            "tuple" => written.children().collect(),
            "parentheses" if written.first_child().is_none() => Vec::new(),
            _ => vec![written],
        };
        let mut operands = Vec::new();
        let mut setters = Vec::new();
        for part in parts {
            operands.push(match labelled(part) {
                Some((name, value)) if is_capitalised(name.text()) => {
                    setters.push((name, value));
                    continue;
                }
                // What is passed to `?name` is an option of the parameter's type.
                Some((name, value)) if part.text().starts_with('?') => {
                    self.expression(value);
                    (
                        Operand::Value(ExprId::UNKNOWN),
                        Passing::Labelled(plain(name)),
                    )
                }
                Some((name, value)) => (Operand::Written(value), Passing::Labelled(plain(name))),
                None => (Operand::Written(part), Passing::Positional),
            });
        }
        // Nothing here tells a property that is set from a parameter that has a capital.
        if !setters.is_empty() {
            operands.push((Operand::Value(ExprId::UNKNOWN), Passing::Spread));
        }
        let call = self.call(callee, operands.into_iter(), site);
        for (name, value) in setters {
            let property = self.b.member(call, plain(name), Space::DATA);
            self.expecting(value, property);
            self.b
                .named_site(SiteKind::Write, property, name, plain(name));
        }
        call
    }

    pub(super) fn call<'t>(
        &mut self,
        callee: ExprId,
        operands: impl Iterator<Item = (Operand<'t>, Passing)>,
        site: Option<Node<'_>>,
    ) -> ExprId {
        let call = self.b.reserve();
        let operands: Vec<_> = operands.collect();
        let unknown = |(_, passing): &(_, Passing)| Argument {
            value: ExprId::UNKNOWN,
            passing: *passing,
        };
        let mut arguments: Vec<_> = operands.iter().map(unknown).collect();
        // What is piped in comes before the lambdas that it gives types to.
        let mut order: Vec<_> = operands
            .iter()
            .map(|(operand, _)| *operand)
            .enumerate()
            .collect();
        order.sort_by_key(|(_, operand)| operand.is_lambda());
        let mut tuple = ExprId::UNKNOWN;
        for (index, operand) in order {
            arguments[index].value = match operand {
                Operand::Value(value) => value,
                Operand::Part(node, part) => {
                    if part == 0 {
                        tuple = self.expression(node);
                    }
                    self.part_of(tuple, part)
                }
                Operand::Written(node) => {
                    let expected = match operand.is_lambda() {
                        true => self.b.expr(Expr::Expected {
                            call,
                            index: index as u32,
                        }),
                        false => ExprId::UNKNOWN,
                    };
                    let value = self.expecting(node, expected);
                    self.b.pass(node, value, call, index);
                    value
                }
            };
        }
        // A variable that is passed has the type of the parameter.
        let positional = arguments
            .iter()
            .take_while(|it| it.passing == Passing::Positional);
        for (index, argument) in positional.enumerate() {
            self.note(argument.value, |this| this.parameter_of(callee, index));
        }
        // One that is called is a function of what it is given.
        let given: Vec<_> = arguments.iter().map(|it| it.value).collect();
        self.note(callee, |this| this.curried_type(&given, ExprId::UNKNOWN));
        self.b.fill_call(call, callee, arguments);
        if let Some(at) = site {
            self.b.named_site(SiteKind::Call, call, at, plain(at));
        }
        call
    }

    /// `new T(a)`, and the like in an object expression.
    pub(super) fn creation(&mut self, node: Node<'_>) -> ExprId {
        let arguments = node.field("arguments");
        let Some((class, name)) = node.field("type").and_then(|it| self.named_type(it)) else {
            self.optional(arguments);
            return self.field_type(node);
        };
        self.read(class, name);
        self.construct(class, name, arguments);
        self.b.instance(class)
    }

    pub(super) fn construct(&mut self, class: ExprId, name: Node<'_>, arguments: Option<Node<'_>>) {
        let argument = arguments.map(Operand::Written);
        match Style::of(name.text()) {
            Style::Method => self.method_call(class, argument, Some(name)),
            _ => {
                let operands = argument.map(|it| (it, Passing::Positional));
                self.call(class, operands.into_iter(), Some(name))
            }
        };
    }
}
