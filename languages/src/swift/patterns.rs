//! Patterns. The grammar leaves most as runs of tokens, with a node only for what is in brackets.

use rkg_graph::{Expr, ExprId, Name, SiteKind, Space};

use super::types::is_type;
use super::{USED, Walker, name_of, tokens_of};
use crate::syntax::Node;

/// Which bare names a pattern declares. Any other is a value to compare with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Binding {
    Names,
    /// Those after a `let` or a `var`.
    Marked,
}

impl Walker {
    /// Declares the variables of a pattern that `value` matches.
    pub(super) fn pattern(&mut self, tokens: &[Node<'_>], value: ExprId, binding: Binding) {
        match tokens {
            [] => {}
            [first, rest @ ..] if first.kind() == "case" => self.pattern(rest, value, binding),
            [first, rest @ ..] if first.kind() == "value_binding_pattern" => {
                self.pattern(rest, value, Binding::Names);
            }
            [only] if only.kind() == "pattern" => self.pattern(&tokens_of(*only), value, binding),
            [only] if only.kind() == "simple_identifier" && binding == Binding::Names => {
                let ty = self.b.like(value);
                self.b.declare(name_of(*only), ty);
            }
            [rest @ .., last] if last.kind() == "?" => {
                let inner = self.unwrapped(value);
                let marks = rest.iter().rev().take_while(|one| one.kind() == "?");
                self.pattern(&rest[..rest.len() - marks.count()], inner, binding);
            }
            [rest @ .., keyword, ty] if matches!(keyword.kind(), "as" | "is") => {
                let ty = self.ty(*ty);
                self.pattern(rest, ty, binding);
            }
            [first, ..] if first.kind() == "(" => {
                let whole = self.unwrapped(value);
                for (index, part) in (0..).zip(parts(tokens)) {
                    let element = self.tuple_part(whole, index, parts(tokens).nth(1).is_none());
                    self.pattern(&[part], element, binding);
                }
            }
            _ => match tokens.iter().position(|token| token.kind() == ".") {
                Some(dot) => self.case_pattern(&tokens[..dot], &tokens[dot + 1..], value, binding),
                None => _ = self.expression_of(tokens, value),
            },
        }
    }

    /// Brackets around one part make no tuple.
    pub(super) fn tuple_part(&mut self, of: ExprId, index: u32, is_alone: bool) -> ExprId {
        let otherwise = ExprId::UNKNOWN;
        match is_alone {
            true => of,
            false => self.b.element(of, index, otherwise),
        }
    }

    /// `Type.name(parts)`, as what is before the dot and what is after it.
    fn case_pattern(
        &mut self,
        before: &[Node<'_>],
        after: &[Node<'_>],
        value: ExprId,
        binding: Binding,
    ) {
        let Some(name) = after.first() else {
            return;
        };
        let value = self.owner_of_case(value, *name);
        let enumeration = match before.iter().find(|token| is_type(token)) {
            Some(written) => self.ty(*written),
            None => value,
        };
        let enumeration = self.b.type_of(enumeration);
        let space = after.get(1).map_or(USED, |_| Space::FUNCTION);
        let pattern = self.b.member(enumeration, name_of(*name), space);
        self.b
            .named_site(SiteKind::Read, pattern, *name, name_of(*name));
        for (index, part) in parts(after).enumerate() {
            let field = Name::from(&index.to_string());
            let payload = self.b.expr(Expr::Destructure {
                value,
                pattern,
                field,
            });
            self.pattern(&[part], payload, binding);
        }
    }

    /// Where an optional is expected, only its own two cases are not those of what it wraps.
    pub(super) fn owner_of_case(&mut self, expected: ExprId, name: Node<'_>) -> ExprId {
        match name.text() {
            "some" | "none" => expected,
            _ => self.unwrapped(expected),
        }
    }
}

fn parts<'t>(tokens: &[Node<'t>]) -> impl Iterator<Item = Node<'t>> {
    tokens.iter().copied().filter(|one| one.kind() == "pattern")
}
