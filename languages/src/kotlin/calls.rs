//! Calls, with their arguments.

use rkg_graph::{Argument, Exposure, Expr, ExprId, Name, Passing, SiteKind, Space};

use super::expressions::{is_reference, last_name};
use super::{Walker, name_of};
use crate::builder::{Place, Walk};
use crate::spelling::is_capitalised;
use crate::syntax::Node;

/// The function that calling a value runs.
pub(super) const INVOKE: &str = "invoke";

/// The functions of the standard library that return only if their first argument holds.
const ASSERTIONS: [&str; 3] = ["check", "require", "assertTrue"];
/// And those that never return.
const FAILURES: [&str; 3] = ["error", "fail", "TODO"];

/// An argument as it is written.
#[derive(Clone, Copy)]
struct Written<'t> {
    node: Node<'t>,
    passing: Passing,
    /// What `this@` calls its receiver, if it is a lambda with a label of its own.
    label: Option<Name>,
}

impl<'t> Written<'t> {
    fn new(node: Node<'t>, passing: Passing) -> Written<'t> {
        Written {
            node,
            passing,
            label: None,
        }
    }
}

impl Walker {
    pub(super) fn call_expression(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let (Some(mut head), Some(suffix)) = (node.first_child(), node.child("call_suffix")) else {
            return self.statements(node, ExprId::UNKNOWN);
        };
        let mut suffixes = vec![suffix];
        // A lambda after the brackets may be parsed as a second call.
        if suffix.child("value_arguments").is_none()
            && let Some(inner) = head.child("call_suffix")
            && inner.child("annotated_lambda").is_none()
        {
            suffixes.insert(0, inner);
            head = head.first_child().unwrap_or(head);
        }
        let name = last_name(head).filter(|_| !is_reference(head));
        let function = match name {
            Some(name) => self.callee(head, name),
            None if head.kind() == "string_literal" => {
                let text = self.expression(head);
                self.extended(text, INVOKE, Space::FUNCTION)
            }
            None => self.expression(head),
        };
        let type_arguments = self.type_arguments(suffixes[0].child("type_arguments"));
        let callee = self.b.apply(function, &type_arguments);

        let written: Vec<_> = suffixes.into_iter().flat_map(arguments).collect();
        let called = name.map_or(INVOKE.into(), name_of);
        let is_bare = head.kind() == "simple_identifier";
        let at = (name.unwrap_or(suffix), called);
        let call = match &written[..] {
            [condition, ..] if is_bare && ASSERTIONS.contains(&called.as_str()) => {
                self.assertion(callee, condition.node, &written, at)
            }
            _ => self.call(callee, &written, at, expected),
        };
        if is_bare && FAILURES.contains(&called.as_str()) {
            self.b.flow.leave();
        }
        if let Some(object) = head.first_child().filter(|_| !is_bare) {
            self.b.receive(object, call);
        }
        call
    }

    fn callee(&mut self, head: Node<'_>, at: Node<'_>) -> ExprId {
        let name = name_of(at);
        let local = self.b.flow.value(Place::Name(name));
        let local = local.filter(|_| self.b.is_local(name));
        let space = match is_capitalised(&name) || at.text().starts_with('`') {
            true => Space::FUNCTION.with(Space::TYPE),
            false => Space::FUNCTION,
        };
        if head.kind() == "navigation_expression" {
            let of = self.receiver(head.first_child(), at);
            let is_safe_call = at.parent().is_some_and(|it| it.child("?.").is_some());
            return match local {
                Some(local) if self.takes_receiver(local) => local,
                _ if name == INVOKE && (is_safe_call || self.is_function(of)) => of,
                _ => self.member_callee(of, at, space),
            };
        }
        let space = space.with(Space::EXTENSION);
        match local {
            Some(local) if self.is_function(local) => local,
            // The variable is what is called only if it can be.
            Some(local) => self.in_block(|this| {
                this.b.enter_scope();
                this.b
                    .bind(this.b.scope, name, Space::DATA, local, Exposure::LOCAL);
                this.b.lookup(name, space)
            }),
            None => {
                let callee = self.b.lookup(name, space);
                self.use_constructed_type(callee, at);
                callee
            }
        }
    }

    fn member_callee(&mut self, of: ExprId, at: Node<'_>, space: Space) -> ExprId {
        let callee = self.extended(of, name_of(at), space);
        self.use_constructed_type(callee, at);
        callee
    }

    /// A call of a constructor is a use of its type too.
    fn use_constructed_type(&mut self, callee: ExprId, at: Node<'_>) {
        let ty = match self.b.facts[callee] {
            Expr::Name { name, space, .. } if space.meets(Space::TYPE) => {
                self.b.lookup(name, Space::TYPE)
            }
            Expr::Member {
                of, name, space, ..
            } if space.meets(Space::TYPE) => self.b.member(of, name, Space::TYPE),
            _ => return,
        };
        self.site(SiteKind::Read, ty, at);
    }

    /// Whether a value is written as a function type or a lambda.
    fn is_function(&self, value: ExprId) -> bool {
        matches!(self.b.facts[value], Expr::Decl(_))
    }

    fn takes_receiver(&self, value: ExprId) -> bool {
        matches!(self.b.facts[value], Expr::Decl(decl)
            if self.b.facts[decl].signature.as_ref().is_some_and(|it| it.takes_receiver))
    }

    /// `left name right`.
    pub(super) fn infix(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let parts: Vec<_> = node.children().collect();
        let [left, name, right] = parts[..] else {
            return self.statements(node, ExprId::UNKNOWN);
        };
        let of = self.expression(left);
        let callee = self.extended(of, name_of(name), Space::FUNCTION);
        let argument = Written::new(right, Passing::Positional);
        self.call(callee, &[argument], (name, name_of(name)), expected)
    }

    /// A call of a constructor of `class`, with the arguments that are a child of `holder`.
    pub(super) fn construct(&mut self, class: ExprId, holder: Node<'_>, at: Node<'_>, name: Name) {
        self.call(class, &arguments(holder), (at, name), ExprId::UNKNOWN);
    }

    fn assertion(
        &mut self,
        callee: ExprId,
        condition: Node<'_>,
        written: &[Written<'_>],
        at: (Node<'_>, Name),
    ) -> ExprId {
        if !matches!(
            condition.kind(),
            "check_expression" | "conjunction_expression"
        ) {
            return self.call(callee, written, at, ExprId::UNKNOWN);
        }
        let test = self.condition(Some(condition));
        let holds = Argument::positional(self.b.builtin_instance("Boolean", &[]));
        let call = self.call_after(callee, vec![holds], &written[1..], at, ExprId::UNKNOWN);
        self.b.assume(&test.when_true);
        call
    }

    fn call(
        &mut self,
        callee: ExprId,
        written: &[Written<'_>],
        at: (Node<'_>, Name),
        expected: ExprId,
    ) -> ExprId {
        self.call_after(callee, Vec::new(), written, at, expected)
    }

    /// A call whose first `arguments` are walked already, and its site under `name`.
    fn call_after(
        &mut self,
        callee: ExprId,
        mut arguments: Vec<Argument>,
        written: &[Written<'_>],
        (at, name): (Node<'_>, Name),
        expected: ExprId,
    ) -> ExprId {
        let call = self.b.reserve();
        for one in written {
            let index = arguments.len() as u32;
            let parameter = match may_hold_lambda(one.node) {
                true => self.b.expr(Expr::Expected { call, index }),
                false => ExprId::UNKNOWN,
            };
            let value = match one.node.kind() {
                "lambda_literal" => self.lambda(one.node, parameter, one.label.unwrap_or(name)),
                _ => self.expecting(Some(one.node), parameter),
            };
            if let ("lambda_literal", Expr::Decl(lambda)) = (one.node.kind(), &self.b.facts[value])
            {
                let lambda = *lambda;
                self.b.facts[lambda].value = expected;
            }
            self.b.pass(one.node, value, call, arguments.len());
            let passing = one.passing;
            arguments.push(Argument { value, passing });
        }
        self.b.fill_call(call, callee, arguments);
        self.b.named_site(SiteKind::Call, call, at, name);
        call
    }
}

/// The arguments in brackets and the lambda after them, which are children of `holder`.
fn arguments(holder: Node<'_>) -> Vec<Written<'_>> {
    let bracketed = holder
        .children_under("value_arguments")
        .filter_map(|argument| {
            let node = match argument.kind() {
                "value_argument" => argument.children().last()?,
                _ => argument,
            };
            let is_spread = argument.child("*").is_some() || node.kind() == "spread_expression";
            let passing = match label_of(argument) {
                Some(label) => Passing::Labelled(name_of(label)),
                None if is_spread => Passing::Spread,
                None => Passing::Positional,
            };
            Some(Written::new(node, passing))
        });
    let trailing = holder.child("annotated_lambda").and_then(|outer| {
        let label = outer.child("label").map(Node::text);
        Some(Written {
            label: label.map(|label| label.trim_end_matches('@').into()),
            ..Written::new(outer.child("lambda_literal")?, Passing::Last)
        })
    });
    bracketed.chain(trailing).collect()
}

/// The name before the `=` of an argument.
pub(super) fn label_of(argument: Node<'_>) -> Option<Node<'_>> {
    argument.child("=").and(argument.child("simple_identifier"))
}

fn may_hold_lambda(argument: Node<'_>) -> bool {
    match argument.kind() {
        "call_expression" => false,
        "navigation_expression" => is_reference(argument),
        "lambda_literal" | "anonymous_function" | "callable_reference" => true,
        kind => kind.ends_with("_expression"),
    }
}
