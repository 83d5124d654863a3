//! Handlers that are written in place: a lambda, or the arm of a `match`.
//!
//! The kinds and roles of nodes here are those of Python, Rust and Go.

use rkg_graph::{EdgeKind, LabelKind, SymbolId, SymbolIndex};

use super::Command;
use crate::frameworks::Scene;
use crate::syntax::Node;

/// A call of one of the repository's functions.
struct OwnCall<'t> {
    name: Node<'t>,
    functions: Vec<SymbolId>,
}

impl<'t> Scene<'t, '_> {
    /// Adds the branch `body`, which runs for a command. It may be far from that, so it is a symbol
    /// of its own, which queries join to the command that has the same words.
    pub fn add_dispatch(&mut self, body: Node<'t>, command: Command) -> SymbolIndex {
        let symbol = self.add_command(body, command).symbol;
        self.list(symbol, LabelKind::Dispatch, body);
        self.handle_inline(symbol, body);
        symbol
    }

    /// Links a command that spans `body` to what that hands over to, or else to the symbol around it.
    pub fn handle_inline(&mut self, command: SymbolIndex, body: Node<'t>) {
        self.list(command, LabelKind::Inline, body);
        let call = self.handover_in(body).unwrap_or_else(|| OwnCall {
            name: body.starting_at(body.position()).unwrap_or(body),
            functions: vec![self.id_of(self.owner_of(body.line()))],
        });
        self.link(command, EdgeKind::HandledBy, call.functions, call.name);
    }

    /// The call that a body ends with, past checks of errors and what only libraries do. A body
    /// that does its own work has none: its last call of ours may well only choose a colour.
    fn handover_in(&mut self, body: Node<'t>) -> Option<OwnCall<'t>> {
        let mut work_follows = false;
        for statement in statements(body).into_iter().rev() {
            let mut calls = self.own_calls_in(statement);
            let calls_ours = !calls.is_empty();
            calls.retain(|call| is_sure(call.name, statement));
            // The one that ends last is the outermost.
            if let Some(call) = calls.into_iter().max_by_key(|call| end_of_call(call.name)) {
                return Some(call).filter(|_| !(work_follows && is_assignment(statement)));
            }
            if !is_guard(statement) {
                if calls_ours {
                    return None;
                }
                work_follows |= statement.descendants().any(is_call);
            }
        }
        None
    }

    fn own_calls_in(&mut self, node: Node<'t>) -> Vec<OwnCall<'t>> {
        let sites = self
            .sites_between(node.position(), node.last_position())
            .to_vec();
        let mut calls = Vec::new();
        for site in sites {
            if let Some(call) = self.call_of(site) {
                let (name, functions) = (call.name, self.functions_at(site));
                calls.extend((!functions.is_empty()).then_some(OwnCall { name, functions }));
            }
        }
        calls
    }
}

fn statements(body: Node<'_>) -> Vec<Node<'_>> {
    match body.kind() {
        "block" => Vec::from_iter(body.child("statement_list").unwrap_or(body).children()),
        _ => vec![body],
    }
}

fn is_call(node: Node<'_>) -> bool {
    matches!(node.kind(), "call" | "call_expression" | "macro_invocation")
}

fn end_of_call(name: Node<'_>) -> usize {
    let call = name.ancestors().find(|node| is_call(*node));
    call.unwrap_or(name).range().end
}

/// Whether the call runs once whenever its statement does, and is no mere ingredient of another.
fn is_sure(name: Node<'_>, statement: Node<'_>) -> bool {
    let mut inside = name.ancestors().take_while(|node| *node != statement);
    let is_branch = |node: Node<'_>| match node.role() {
        "consequence" | "alternative" => true,
        "condition" => node.kind() != "let_condition",
        _ => false,
    };
    let shields = |node: Node<'_>| match node.kind() {
        "closure_expression" | "func_literal" | "lambda" | "macro_invocation" => true,
        "match_arm" | "expression_case" | "type_case" | "default_case" | "except_clause" => true,
        "argument_list" | "arguments" => node.children().nth(1).is_some(),
        kind => kind.starts_with("for_") || kind.starts_with("while_"),
    };
    !shields(statement) && !inside.any(|node| is_branch(node) || shields(node))
}

/// What a statement consists of, where the grammar wraps that.
fn content(statement: Node<'_>) -> Node<'_> {
    match statement.kind() {
        "expression_statement" => statement.first_child().unwrap_or(statement),
        _ => statement,
    }
}

/// An `if` without an `else`.
fn is_guard(statement: Node<'_>) -> bool {
    let node = content(statement);
    node.kind().starts_with("if_") && node.field("alternative").is_none()
}

fn is_assignment(statement: Node<'_>) -> bool {
    let kind = content(statement).kind();
    kind.starts_with("assignment") || kind.ends_with("_declaration")
}
