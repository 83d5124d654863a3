//! An expression as a flat run of pieces.
//!
//! The grammar's nesting cannot be trusted: it reads `a + b.c()` as a call of `a + b.c`, `f(x) { }`
//! as two calls, and `Box<Int>.make()` as two comparisons. The order of the pieces is always right.

use super::types::is_type;
use crate::syntax::Node;

#[derive(Clone)]
pub(super) enum Piece<'t> {
    /// A name, a literal, or anything in brackets of its own.
    Primary(Node<'t>),
    /// The dot of `.name`, whose type is the one that is expected.
    LeadingDot,
    /// `try?`
    Attempt,
    /// The name after a dot.
    Member(Node<'t>),
    /// In round or square brackets.
    Arguments(Node<'t>),
    Trailing {
        label: Option<Node<'t>>,
        closure: Node<'t>,
    },
    TypeArgument(Vec<Piece<'t>>),
    /// The `?` of an optional chain.
    Chain,
    /// `!`
    Force,
    Infix(Node<'t>),
    /// `as` or `is`, and the type.
    Cast(Node<'t>, Node<'t>),
    /// What is between the `?` and the `:` of a ternary.
    Branch(Vec<Node<'t>>),
}

pub(super) fn pieces_of<'t>(nodes: &[Node<'t>]) -> Vec<Piece<'t>> {
    let mut pieces = Vec::new();
    for node in nodes {
        flatten(*node, &mut pieces);
    }
    if pieces.iter().any(|piece| opens_type_argument(piece)) {
        pieces = with_type_arguments(pieces);
    }
    pieces
}

fn flatten<'t>(node: Node<'t>, pieces: &mut Vec<Piece<'t>>) {
    let parts = node.code_tokens();
    match node.kind() {
        "?" => pieces.push(Piece::Chain),
        "(" | ")" | "await" | "unsafe" | "consume" => {}
        "try_operator" => pieces.extend(node.text().ends_with('?').then_some(Piece::Attempt)),
        "navigation_suffix" => pieces.extend(node.field("suffix").map(Piece::Member)),
        "call_suffix" | "constructor_suffix" => {
            let mut label = None;
            for part in node.children() {
                match part.kind() {
                    "value_arguments" => pieces.push(Piece::Arguments(part)),
                    "simple_identifier" => label = Some(part),
                    _ => pieces.push(Piece::Trailing {
                        label: label.take(),
                        closure: part,
                    }),
                }
            }
        }
        "prefix_expression" | "postfix_expression" => {
            let is_prefix = node.kind() == "prefix_expression";
            for part in parts {
                match (part.role(), part.text()) {
                    ("operation", ".") => pieces.push(Piece::LeadingDot),
                    ("operation", "!") if !is_prefix => pieces.push(Piece::Force),
                    // Any other keeps the type of its operand.
                    ("operation", _) => {}
                    _ => flatten(part, pieces),
                }
            }
        }
        "as_expression" | "check_expression" => {
            let mut operator = None;
            for part in parts {
                match operator {
                    None if matches!(part.kind(), "as_operator" | "is") => operator = Some(part),
                    None => flatten(part, pieces),
                    Some(operator) if is_type(&part) => pieces.push(Piece::Cast(operator, part)),
                    Some(_) => {}
                }
            }
        }
        "ternary_expression" => {
            let with_role = |role| node.tokens().filter(move |part| part.role() == role);
            with_role("condition").for_each(|part| flatten(part, pieces));
            pieces.push(Piece::Branch(with_role("if_true").collect()));
            with_role("if_false").for_each(|part| flatten(part, pieces));
        }
        "navigation_expression"
        | "call_expression"
        | "constructor_expression"
        | "macro_invocation"
        | "try_expression"
        | "await_expression"
        | "unsafe_expression"
        | "consume_expression"
        | "directly_assignable_expression" => {
            let parts = parts.filter(|part| part.kind() != "#");
            parts.for_each(|part| flatten(part, pieces));
        }
        "assignment"
        | "additive_expression"
        | "multiplicative_expression"
        | "bitwise_operation"
        | "comparison_expression"
        | "equality_expression"
        | "conjunction_expression"
        | "disjunction_expression"
        | "nil_coalescing_expression"
        | "infix_expression"
        | "range_expression"
        | "open_start_range_expression"
        | "open_end_range_expression" => {
            for part in parts {
                match part.role() {
                    "op" | "operator" | "" if part.kind() != "ERROR" => {
                        pieces.push(Piece::Infix(part));
                    }
                    _ => flatten(part, pieces),
                }
            }
        }
        _ => pieces.push(Piece::Primary(node)),
    }
}

/// A `<` that touches a capitalised name compares nothing.
fn opens_type_argument(piece: &Piece<'_>) -> bool {
    let Piece::Infix(operator) = piece else {
        return false;
    };
    operator.text() == "<"
        && operator.preceding().next().is_some_and(|left| {
            let name = left.text().rsplit(|it: char| !it.is_alphanumeric()).next();
            left.range().end == operator.range().start
                && name.is_some_and(|name| name.starts_with(char::is_uppercase))
        })
}

fn with_type_arguments(flat: Vec<Piece<'_>>) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let mut open = Vec::new();
    for piece in flat {
        let is_after_argument = matches!(pieces.last(), Some(Piece::TypeArgument(_)));
        let mended = match piece {
            Piece::Infix(operator)
                if operator.text() == ">"
                    && let Some(start) = open.pop() =>
            {
                let inner = pieces.split_off(start + 1);
                pieces.pop();
                Piece::TypeArgument(inner)
            }
            Piece::Primary(node) if is_after_argument => match node.kind() {
                "lambda_literal" => Piece::Trailing {
                    label: None,
                    closure: node,
                },
                "tuple_expression" => Piece::Arguments(node),
                _ => Piece::Member(node),
            },
            Piece::LeadingDot if is_after_argument => continue,
            other => other,
        };
        if opens_type_argument(&mended) {
            open.push(pieces.len());
        }
        pieces.push(mended);
    }
    pieces
}
