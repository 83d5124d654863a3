//! Computation expressions, and the lists, arrays and sequences that are written like them.
//!
//! `builder { let! x = e … }` calls the builder's `Bind` with `e` and a function of `x`, so the
//! signature of `Bind` gives `x` its type.

use std::collections::VecDeque;

use rkg_graph::{Expr, ExprId, Passing, SiteKind, Space};

use super::Walker;
use super::bindings::Level;
use super::calls::spine;
use super::names::{self, plain};
use super::types::SEQUENCE;
use crate::builder::Walk;
use crate::spelling::is_capitalised;
use crate::syntax::Node;

pub(super) struct Computation {
    /// `None` in a collection.
    builder: Option<ExprId>,
    /// The elements of a collection, or what the builder makes of each `return` and `yield`.
    results: Vec<ExprId>,
}

/// The builder's method that a keyword stands for.
fn method_for(keyword: &str) -> Option<&'static str> {
    Some(match keyword {
        "let!" | "use!" | "and!" | "do!" | "match!" => "Bind",
        "return" => "Return",
        "return!" => "ReturnFrom",
        "yield" => "Yield",
        "yield!" => "YieldFrom",
        "for" => "For",
        "while" | "while!" => "While",
        _ => return None,
    })
}

impl Walker {
    pub(super) fn computation_expression(
        &mut self,
        head: Node<'_>,
        builder: ExprId,
        body: Node<'_>,
    ) -> ExprId {
        if head.text() == SEQUENCE {
            return self.collection(body, SEQUENCE, ExprId::UNKNOWN);
        }
        let mut results = self.results_of(body, Some(builder), ExprId::UNKNOWN);
        results.push(self.b.call_method(builder, "Zero", &[]));
        let result = self.one_of(results.into_iter());
        let [delay, run] = ["Delay", "Run"].map(|name| {
            let method = self.b.member(builder, name, Space::VALUE);
            self.b
                .named_site(SiteKind::Implicit, method, body, name.into());
            method
        });
        let thunk = self.curried_type(&[ExprId::UNKNOWN], result);
        let delayed = self.b.call(delay, &[thunk]);
        let delayed = self.first_known(&[delayed, result]);
        let ran = self.b.call(run, &[delayed]);
        let value = self.first_known(&[ran, delayed, ExprId::UNKNOWN]);
        self.b.like(value)
    }

    /// A collection of the prelude's type `kind`, whose elements are the statements of `node`.
    pub(super) fn collection(&mut self, node: Node<'_>, kind: &str, expected: ExprId) -> ExprId {
        let wanted = match expected {
            ExprId::UNKNOWN => expected,
            _ => self.element_of(expected),
        };
        let elements = self.results_of(node, None, wanted);
        let element = self.one_of(elements.into_iter());
        self.b.builtin_instance(kind, &[element])
    }

    fn results_of(&mut self, body: Node<'_>, builder: Option<ExprId>, each: ExprId) -> Vec<ExprId> {
        let results = Vec::new();
        let outer = self.computation.replace(Computation { builder, results });
        self.in_block(|this| {
            for statement in body.children() {
                match statement.kind() {
                    "let" => this.bindings(statement, Level::Local),
                    _ => _ = this.statement(statement, each),
                }
            }
        });
        let own = std::mem::replace(&mut self.computation, outer);
        own.map_or(Vec::new(), |own| own.results)
    }

    /// An expression that stands as a statement. In a collection, it is an element.
    pub(super) fn statement(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let mut value = self.expecting(node, expected);
        let is_compound = matches!(
            node.kind(),
            "block"
                | "parentheses"
                | "if"
                | "match"
                | "try"
                | "for"
                | "while"
                | "keyword_expression"
        );
        if !is_compound
            && self
                .computation
                .as_ref()
                .is_some_and(|it| it.builder.is_none())
        {
            if node.kind() == "range" {
                value = self.element_of(value);
            }
            if let Some(collection) = &mut self.computation {
                collection.results.push(value);
            }
        }
        value
    }

    pub(super) fn outside_computation(&mut self, node: Node<'_>) -> ExprId {
        let computation = self.computation.take();
        let value = self.expression(node);
        self.computation = computation;
        value
    }

    /// The builder's method for `keyword`, with a site for the call that no one writes.
    fn builder_method(&mut self, keyword: Node<'_>) -> Option<ExprId> {
        let (builder, name) = (
            self.computation.as_ref()?.builder?,
            method_for(keyword.kind())?,
        );
        let method = self.b.extended_member(builder, name, Space::VALUE);
        self.b
            .named_site(SiteKind::Implicit, method, keyword, name.into());
        Some(method)
    }

    /// For a loop.
    pub(super) fn call_builder(&mut self, node: Node<'_>) {
        if let Some(keyword) = node.field("keyword") {
            self.builder_method(keyword);
        }
    }

    /// What `let!` and its kin take out of `value`.
    pub(super) fn bind_in_computation(&mut self, value: ExprId, keyword: Node<'_>) -> ExprId {
        let Some(bind) = self.builder_method(keyword) else {
            return ExprId::UNKNOWN;
        };
        let call = self.b.call(bind, &[value, ExprId::UNKNOWN]);
        let rest = self.b.expr(Expr::Expected { call, index: 1 });
        self.parameter_of(rest, 0)
    }

    /// `return`, `yield` and their kin.
    pub(super) fn leave_computation(&mut self, value: ExprId, keyword: Node<'_>) {
        let result = match self.builder_method(keyword) {
            Some(method) => self.b.call(method, &[value]),
            None if keyword.kind() == "yield!" => self.element_of(value),
            None if keyword.kind() == "yield" => value,
            None => return,
        };
        if let Some(computation) = &mut self.computation {
            // With one `yield` written, the other statements are no elements.
            let place = if computation.builder.is_none() {
                0
            } else {
                computation.results.len()
            };
            computation.results.truncate(8);
            computation
                .results
                .insert(place.min(computation.results.len()), result);
        }
    }

    /// A statement that starts with a bare name, which may be a custom operation of the builder.
    pub(super) fn custom_statement(&mut self, node: Node<'_>) -> Option<ExprId> {
        let builder = self.computation.as_ref()?.builder?;
        let is_direct = node.parent().is_some_and(|it| it.kind() == "computation");
        if !is_direct || !matches!(node.kind(), "application" | "identifier") {
            return None;
        }
        let mut operands = VecDeque::new();
        let head = spine(node, &mut operands);
        let name = plain(Some(head).filter(|it| it.kind() == "identifier")?);
        let is_builder = operands
            .iter()
            .any(|it| it.node().is_some_and(|it| it.kind() == "computation"));
        if is_builder
            || is_capitalised(&name)
            || self.b.is_local(name)
            || super::testing::is_test(&name)
        {
            return None;
        }
        let operation = self
            .b
            .extended_member(builder, names::of_operation(&name), Space::VALUE);
        let function = self.value_named(name);
        let callee = self.first_known(&[operation, function]);
        let computation = self.computation.take();
        let value = match operands.is_empty() {
            true => self.read(callee, head),
            false => self.call(
                callee,
                operands.into_iter().map(|it| (it, Passing::Positional)),
                Some(head),
            ),
        };
        self.computation = computation;
        Some(value)
    }
}
