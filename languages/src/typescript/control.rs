//! Branches and loops, and what their conditions show about types.

use rkg_graph::{Expr, ExprId, Space};

use super::expressions::{string_content, unparenthesised};
use super::types::GUARD_PLACE;
use super::variables::Binder;
use super::{Context, Walker, protocol};
use crate::builder::{Place, Test, Walk};
use crate::syntax::Node;

impl<'t> Walker<'t> {
    pub(super) fn if_statement(&mut self, node: Node<'t>) {
        let (_, test) = self.test(node.field("condition"), Context::NONE);
        self.both_sides(test, |this, side| {
            node.fields(side).for_each(|body| this.statement(body));
        });
    }

    pub(super) fn loop_statement(&mut self, node: Node<'t>) {
        let outer = self.b.enter_scope();
        let block = self.b.open_block();
        node.fields("initializer")
            .for_each(|one| self.statement(one));
        if let Some(left) = node.field("left") {
            let value = self.loop_value(node);
            let binder = match node.field("kind") {
                Some(_) => Binder::Local,
                None => Binder::Assign,
            };
            self.pattern(left, value, binder);
        }

        let fork = self.b.fork();
        if node.kind() != "do_statement" {
            let (_, test) = self.test(node.fields("condition").next(), Context::NONE);
            self.b.assume(&test.when_true);
        }
        node.fields("body").for_each(|body| self.statement(body));
        self.optional(node.field("increment"));
        self.b.end_optional_path(fork);
        if node.kind() == "do_statement" {
            self.optional(node.field("condition"));
        }
        self.b.close_hoisting_block(block);
        self.b.scope = outer;
    }

    fn loop_value(&mut self, node: Node<'t>) -> ExprId {
        let iterable = self.optional(node.field("right"));
        if node.child("in").is_some() {
            return self.b.builtin_instance("String", &[]);
        }
        let item = self.part_of(iterable, protocol::ITEM);
        match node.child("await") {
            Some(_) => self.awaited(item),
            None => item,
        }
    }

    /// A `break` goes on after the `switch`, so each case counts as a path that may be skipped.
    pub(super) fn cases(&mut self, body: Node<'t>) {
        for case in body.children() {
            let fork = self.b.fork();
            self.descend(case);
            self.b.end_optional_path(fork);
        }
    }

    pub(super) fn try_statement(&mut self, node: Node<'t>) {
        let fork = self.b.fork();
        node.fields("body").for_each(|body| self.block(body));
        let mut paths = vec![self.b.end_path(fork)];
        if let Some(handler) = node.field("handler") {
            let block = self.b.open_block();
            if let Some(parameter) = handler.field("parameter") {
                self.pattern(parameter, ExprId::UNKNOWN, Binder::Local);
            }
            handler.fields("body").for_each(|body| self.block(body));
            self.b.close_block(block);
            paths.push(self.b.end_path(fork));
        }
        self.b.join(fork, paths);
        node.fields("finalizer").for_each(|last| self.descend(last));
    }

    pub(super) fn ternary(&mut self, node: Node<'t>, context: Context) -> ExprId {
        let (_, test) = self.test(node.field("condition"), Context::NONE);
        let context = Context::expecting(context.expected);
        let values = self.both_sides(test, |this, side| {
            Some(this.value(node.field(side)?, context))
        });
        self.b.either(values.into_iter().flatten())
    }

    /// The value of an expression, with what it shows when it is used as a condition.
    pub(super) fn test(&mut self, node: Option<Node<'t>>, context: Context) -> (ExprId, Test) {
        let Some(node) = node.map(unparenthesised) else {
            return (ExprId::UNKNOWN, Test::default());
        };
        match (node.kind(), node.field("operator").map_or("", Node::text)) {
            ("unary_expression", "!") => {
                let (_, test) = self.test(node.field("argument"), Context::NONE);
                (self.b.builtin_instance("Boolean", &[]), test.negated())
            }
            ("binary_expression", operator @ ("&&" | "||" | "??")) => {
                self.logical(node, operator, Context::expecting(context.expected))
            }
            ("binary_expression", operator) => self.binary(node, operator),
            ("call_expression", _) => {
                let call = self.expression(node);
                (call, self.guard(node, call).unwrap_or_default())
            }
            _ => (self.value(node, context), Test::default()),
        }
    }

    fn logical(&mut self, node: Node<'t>, operator: &str, context: Context) -> (ExprId, Test) {
        let (left, first) = self.test(node.field("left"), context);
        let fork = self.b.fork();
        match operator {
            "&&" => self.b.assume(&first.when_true),
            "||" => self.b.assume(&first.when_false),
            _ => {}
        }
        let (right, second) = self.test(node.field("right"), context);
        self.b.discard_path(fork);
        match operator {
            "&&" => (self.b.like(right), self.b.both(first, second)),
            "||" => {
                let neither = self.b.both(first.negated(), second.negated());
                (self.b.either([left, right]), neither.negated())
            }
            _ => (self.b.either([left, right]), Test::default()),
        }
    }

    fn binary(&mut self, node: Node<'t>, operator: &str) -> (ExprId, Test) {
        let left = self.optional(node.field("left"));
        let right = self.optional(node.field("right"));
        let test = match operator {
            "instanceof" => {
                let instance = self.b.instance(right);
                node.field("left")
                    .and_then(|left| self.has_type(left, instance))
            }
            "===" | "==" => self.typeof_test(node),
            "!==" | "!=" => self.typeof_test(node).map(Test::negated),
            _ => None,
        };
        // Whichever primitive an operator gives, its members are the platform's.
        let is_text = |value: ExprId| matches!(self.b.facts[value], Expr::Text(_));
        let result = if is_text(left) || is_text(right) {
            "String"
        } else {
            "Number"
        };
        (
            self.b.builtin_instance(result, &[]),
            test.unwrap_or_default(),
        )
    }

    /// `typeof value === "string"`.
    fn typeof_test(&mut self, comparison: Node<'t>) -> Option<Test> {
        let operand = comparison.field("left")?;
        operand.child("typeof")?;
        let primitive = match string_content(comparison.field("right")?)? {
            "string" => "String",
            "number" => "Number",
            "boolean" => "Boolean",
            _ => return None,
        };
        let ty = self.b.builtin_instance(primitive, &[]);
        self.has_type(operand.field("argument")?, ty)
    }

    /// What a call shows about its first argument, should the callee be a type guard.
    fn guard(&mut self, node: Node<'t>, call: ExprId) -> Option<Test> {
        let argument = node.field("arguments")?.first_child()?;
        let ty = self.b.element(call, GUARD_PLACE, ExprId::UNKNOWN);
        self.has_type(argument, ty)
    }

    fn has_type(&mut self, subject: Node<'t>, ty: ExprId) -> Option<Test> {
        let (place, value) = self.place(subject)?;
        Some(self.b.type_test(place, value, ty))
    }

    /// The place that a name or a chain of members stands for, with its value.
    fn place(&mut self, node: Node<'t>) -> Option<(Place, ExprId)> {
        let node = unparenthesised(node);
        match node.kind() {
            "identifier" => Some((
                Place::Name(node.name()),
                self.b.name(node.name(), Space::VALUE),
            )),
            "this" => Some((Place::Name(node.name()), self.this())),
            "member_expression" => {
                let (_, of) = self.place(node.field("object")?)?;
                let name = node.field("property")?.name();
                // All unknown values are one expression, so their members cannot be told apart.
                let member = self.b.member(of, name, Space::VALUE);
                (of != ExprId::UNKNOWN).then_some((Place::Member(of, name), member))
            }
            _ => None,
        }
    }

    /// The receiver, as narrowed by any test that reaches here.
    pub(super) fn this(&self) -> ExprId {
        let narrowed = self.b.flow.value(Place::Name("this".into()));
        narrowed.unwrap_or(self.frame.this)
    }
}
