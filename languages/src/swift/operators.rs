//! Operators, by their precedence. One between two operands is an implicit call of its function.

use rkg_graph::{Expr, ExprId, SiteKind, Space};

use super::Walker;
use super::pieces::{Piece, pieces_of};
use super::types::VOID;
use crate::syntax::Node;

const NUMBERS: [&str; 2] = ["integer_literal", "real_literal"];

/// Loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Assignment,
    Ternary,
    Logic,
    Comparison,
    Coalescing,
    Cast,
    Range,
    Custom,
    Arithmetic,
}

fn precedence(piece: &Piece<'_>) -> Option<Precedence> {
    Some(match piece {
        Piece::Branch(_) => Precedence::Ternary,
        Piece::Cast(..) => Precedence::Cast,
        Piece::Infix(operator) => match operator.text() {
            "&&" | "||" => Precedence::Logic,
            "==" | "!=" | "===" | "!==" | "<" | "<=" | ">" | ">=" | "~=" => Precedence::Comparison,
            "??" => Precedence::Coalescing,
            "..." | "..<" => Precedence::Range,
            "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^" | "<<" | ">>" => Precedence::Arithmetic,
            other if other.ends_with('=') => Precedence::Assignment,
            _ => Precedence::Custom,
        },
        _ => return None,
    })
}

impl Walker {
    /// An expression in a place that expects a type.
    pub(super) fn expecting(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        self.expression_of(&[node], expected)
    }

    /// An expression that the grammar gives as several nodes, or as none.
    pub(super) fn expression_of(&mut self, nodes: &[Node<'_>], expected: ExprId) -> ExprId {
        self.operation(&pieces_of(nodes), expected)
    }

    pub(super) fn operation(&mut self, pieces: &[Piece<'_>], expected: ExprId) -> ExprId {
        let Some(loosest) = pieces.iter().filter_map(precedence).min() else {
            return self.operand(pieces, expected, SiteKind::Read);
        };
        let is_loosest = |piece: &Piece<'_>| precedence(piece) == Some(loosest);
        let operands: Vec<_> = pieces.split(is_loosest).collect();
        let operators: Vec<_> = pieces.iter().filter(|piece| is_loosest(piece)).collect();
        match loosest {
            Precedence::Assignment => self.assignment(&operands),
            Precedence::Ternary => self.ternary(&operands, &operators, expected),
            Precedence::Cast => self.cast(&operands, &operators),
            Precedence::Logic | Precedence::Comparison => {
                let values = self.alike(&operands, ExprId::UNKNOWN);
                self.call_operators(&values, &operators, loosest);
                self.b.builtin_instance("Bool", &[])
            }
            Precedence::Coalescing => {
                let values = self.alike(&operands, expected);
                let values: Vec<_> = values.into_iter().map(|it| self.unwrapped(it)).collect();
                self.b.union(values)
            }
            Precedence::Range => {
                let bounds = self.alike(&operands, ExprId::UNKNOWN);
                let is_closed = matches!(operators[0], Piece::Infix(dots) if dots.text() == "...");
                match (operands.iter().any(|one| one.is_empty()), is_closed) {
                    (true, _) => self.b.builtin_instance("$PartialRange", &[]),
                    (_, true) => self.b.builtin_instance("ClosedRange", &bounds[..1]),
                    (_, false) => self.b.builtin_instance("Range", &bounds[..1]),
                }
            }
            Precedence::Custom => {
                let each = operands
                    .iter()
                    .map(|it| self.operation(it, ExprId::UNKNOWN));
                let values: Vec<_> = each.collect();
                self.call_operators(&values, &operators, loosest)
            }
            Precedence::Arithmetic => {
                // A literal takes the type of the other side.
                let values = self.alike(&operands, expected);
                self.call_operators(&values, &operators, loosest);
                let is_literal = |one: &&[Piece<'_>]| matches!(one, [Piece::Primary(node)] if NUMBERS.contains(&node.kind()));
                let typed = operands.iter().position(|one| !is_literal(one));
                self.b.like(values[typed.unwrap_or(0)])
            }
        }
    }

    /// Calls each operator as a static function of the type on its left, and gives the last result.
    /// One that the language does not have may be a free function too.
    fn call_operators(
        &mut self,
        values: &[ExprId],
        operators: &[&Piece<'_>],
        level: Precedence,
    ) -> ExprId {
        let mut result = ExprId::UNKNOWN;
        for (pair, operator) in values.windows(2).zip(operators) {
            let (Piece::Infix(operator), false) = (operator, level == Precedence::Logic) else {
                continue;
            };
            let ty = self.b.type_of(pair[0]);
            let mut callee = self.b.member(ty, operator.name(), Space::FUNCTION);
            if level == Precedence::Custom {
                let free = self.b.lookup(operator.name(), Space::FUNCTION);
                callee = self.b.expr(Expr::FirstKnown([callee, free].into()));
            }
            result = self.b.call(callee, pair);
            self.b.site(SiteKind::Implicit, result, *operator);
        }
        result
    }

    /// Operands of which each after the first is expected to have the first one's type.
    fn alike(&mut self, operands: &[&[Piece<'_>]], expected: ExprId) -> Vec<ExprId> {
        let first = self.operation(operands[0], expected);
        let wanted = if first == ExprId::UNKNOWN {
            expected
        } else {
            first
        };
        let others = operands[1..].iter().map(|one| self.operation(one, wanted));
        std::iter::once(first).chain(others).collect()
    }

    fn assignment(&mut self, operands: &[&[Piece<'_>]]) -> ExprId {
        let place = match operands[0].iter().any(|one| precedence(one).is_some()) {
            true => self.operation(operands[0], ExprId::UNKNOWN),
            false => self.operand(operands[0], ExprId::UNKNOWN, SiteKind::Write),
        };
        for operand in &operands[1..] {
            let value = self.operation(operand, place);
            if let Some(Piece::Primary(start)) = operand.first()
                && self.is_named(place)
            {
                let whole = start.parent().filter(|_| operand.len() > 1);
                self.b.store(whole.unwrap_or(*start), value, place);
            }
        }
        self.b.builtin_instance(VOID, &[])
    }

    fn ternary(
        &mut self,
        operands: &[&[Piece<'_>]],
        branches: &[&Piece<'_>],
        expected: ExprId,
    ) -> ExprId {
        let mut values = Vec::new();
        for (condition, branch) in operands.iter().zip(branches) {
            self.operation(condition, ExprId::UNKNOWN);
            if let Piece::Branch(nodes) = branch {
                values.push(self.expression_of(nodes, expected));
            }
        }
        let wanted = if expected == ExprId::UNKNOWN {
            values[0]
        } else {
            expected
        };
        values.push(self.operation(operands[branches.len()], wanted));
        self.b.union(values)
    }

    fn cast(&mut self, operands: &[&[Piece<'_>]], casts: &[&Piece<'_>]) -> ExprId {
        let mut value = ExprId::UNKNOWN;
        for (operand, cast) in operands.iter().zip(casts) {
            if let Piece::Cast(operator, written) = cast {
                let ty = self.ty(*written);
                self.operation(operand, ty);
                value = match operator.text() {
                    "is" => self.b.builtin_instance("Bool", &[]),
                    "as?" => self.wrapped(ty),
                    _ => ty,
                };
            }
        }
        self.operation(operands[casts.len()], ExprId::UNKNOWN);
        value
    }
}
