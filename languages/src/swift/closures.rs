//! Closures and key paths, whose parameters take their types from where they are passed.

use rkg_graph::{DeclKind, Expr, ExprId, Name, Parameter, SiteKind};

use super::pieces::Piece;
use super::types::{VOID, is_type};
use super::{Walker, name_of};
use crate::builder::Walk;
use crate::syntax::Node;

/// How many of `$0`, `$1` and so on are followed.
const MAX_SHORTHANDS: u32 = 16;

impl Walker {
    pub(super) fn closure(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let expected = self.unwrapped(expected);
        self.in_block(|this| {
            for capture in node.children_in("captures") {
                if let (Some(name), Some(value)) = (capture.field("name"), capture.field("value")) {
                    let value = this.expecting(value, ExprId::UNKNOWN);
                    let ty = this.b.like(value);
                    this.b.declare(name_of(name), ty);
                }
            }
            let header = node.field("type");
            let count = match header {
                Some(header) => this.named_parameters(header, expected),
                None => this.shorthand_parameters(node, expected),
            };
            let declared = header.and_then(|header| header.children().find(is_type));
            let declared = declared.map(|written| this.ty(written));
            let wanted = declared.unwrap_or_else(|| this.b.expr(Expr::Result(expected)));
            let returned = this.body(node, wanted);
            let result = match (declared, node.child("statements")) {
                (Some(declared), _) => declared,
                (None, None) => this.b.builtin_instance(VOID, &[]),
                (None, Some(_)) => this.b.union(returned),
            };
            let parameter = Parameter::required(Name::default(), ExprId::UNKNOWN);
            this.b
                .function_value(vec![parameter; count as usize], result)
        })
    }

    fn named_parameters(&mut self, header: Node<'_>, expected: ExprId) -> u32 {
        let written: Vec<_> = header
            .children_under("lambda_function_type_parameters")
            .collect();
        let count = written.len() as u32;
        for (index, parameter) in (0..).zip(written) {
            let ty = match parameter.children().find(is_type) {
                Some(declared) => self.ty(declared),
                None => self.closure_parameter(expected, index, count),
            };
            if let Some(name) = parameter.children_of("simple_identifier").last() {
                self.b.declare(name_of(name), ty);
            }
        }
        count
    }

    fn shorthand_parameters(&mut self, closure: Node<'_>, expected: ExprId) -> u32 {
        let count = shorthands_in(closure).min(MAX_SHORTHANDS);
        for index in 0..count {
            let ty = self.closure_parameter(expected, index, count);
            self.b.declare(Name::from(&format!("${index}")), ty);
        }
        count
    }

    /// A closure with several parameters may be taking apart the one tuple that it is given.
    fn closure_parameter(&mut self, expected: ExprId, index: u32, count: u32) -> ExprId {
        let otherwise = self.b.parameter_of(expected, index);
        if count == 1 {
            return otherwise;
        }
        self.b.element(expected, index, otherwise)
    }

    /// `\Root.path` can be passed as a function from its root to the end of the path.
    pub(super) fn key_path(
        &mut self,
        start: Node<'_>,
        path: &[Piece<'_>],
        expected: ExprId,
    ) -> ExprId {
        let root = match self.named_type(start) {
            Some((name, applied)) => {
                self.b.site(SiteKind::Read, applied, name);
                self.b.instance(applied)
            }
            None => {
                let function = self.unwrapped(expected);
                self.closure_parameter(function, 0, 1)
            }
        };
        let end = self.suffixes(root, path, ExprId::UNKNOWN, SiteKind::Read);
        self.forwarding_closure(end)
    }

    /// A function that takes any arguments, and gives `result`.
    pub(super) fn forwarding_closure(&mut self, result: ExprId) -> ExprId {
        let decl = self.b.decl(Name::default(), DeclKind::Lambda);
        self.b.set_signature(decl, Vec::new(), result).lenient = true;
        self.b.named(decl)
    }
}

/// One more than the highest `$n` in `node`. Those of an inner closure are its own.
fn shorthands_in(node: Node<'_>) -> u32 {
    let counts = node.children().map(|child| match child.kind() {
        "lambda_literal" => 0,
        "simple_identifier" => {
            let digits = child.text().strip_prefix('$');
            let index = digits.and_then(|digits| digits.parse::<u16>().ok());
            index.map_or(0, |index| u32::from(index) + 1)
        }
        _ => shorthands_in(child),
    });
    counts.max().unwrap_or(0)
}

/// Whether the code in `node` waits for anything. What an inner body does is its own.
pub(super) fn waits(node: Node<'_>) -> bool {
    node.tokens().any(|child| match child.kind() {
        "await" | "async" => node.kind() != "function_type",
        "lambda_literal" | "function_declaration" | "class_declaration" => false,
        // The repair has taken the keyword out of their first lines.
        "if_statement" | "for_statement" | "while_statement" | "switch_statement" => {
            let head = child.text().split(['\n', '{']).next();
            head.is_some_and(|head| head.contains(" await ")) || waits(child)
        }
        _ => waits(child),
    })
}
