//! Patterns: each variable in one gets the part of the value that it matches.

use rkg_graph::{Expr, ExprId, Name, Space};

use super::inference::Expected;
use super::types::is_capitalised;
use super::{PATHS, Walker};
use crate::syntax::Node;

impl Walker {
    pub(super) fn pattern(&mut self, node: Node<'_>, value: ExprId) {
        match node.kind() {
            "identifier" if !is_capitalised(node) => self.b.declare(node.name(), value),
            "self" => self.b.declare(node.name(), value),
            "identifier" | "scoped_identifier" => {
                self.read_path(node, PATHS);
            }
            "tuple_pattern" if node.child(",").is_some() => {
                for (index, part) in positions(node) {
                    let element = index.map(|index| self.element(value, index));
                    self.pattern(part, element.unwrap_or(ExprId::UNKNOWN));
                }
            }
            "tuple_struct_pattern" => self.tuple_struct_pattern(node, value),
            "struct_pattern" => self.struct_pattern(node, value),
            "slice_pattern" => {
                let item = self.item_of(value);
                for part in node.children() {
                    let is_rest = part.child("remaining_field_pattern").is_some()
                        && part.kind() == "captured_pattern";
                    self.pattern(part, if is_rest { value } else { item });
                }
            }
            "macro_invocation" | "const_block" => {
                self.expression(node, Expected::NOTHING);
            }
            _ => {
                for part in node.children() {
                    self.pattern(part, value);
                }
            }
        }
    }

    fn tuple_struct_pattern(&mut self, node: Node<'_>, value: ExprId) {
        let path = node.field("type");
        let pattern = path.map_or(ExprId::UNKNOWN, |path| self.read_path(path, PATHS));
        for (index, part) in positions(node) {
            let field = index.map(|index| Name::from(&index.to_string()));
            let matched = field.map(|field| self.field_of(value, pattern, field));
            self.pattern(part, matched.unwrap_or(ExprId::UNKNOWN));
        }
    }

    fn struct_pattern(&mut self, node: Node<'_>, value: ExprId) {
        let path = node.field("type");
        let pattern = path.map_or(ExprId::UNKNOWN, |path| self.read_path(path, Space::TYPE));
        for field in node.children_of("field_pattern") {
            let Some(name) = field.field("name") else {
                continue;
            };
            let matched = self.field_of(value, pattern, name.name());
            self.b.read(matched, name);
            match field.field("pattern") {
                Some(inner) => self.pattern(inner, matched),
                None => self.b.declare(name.name(), matched),
            }
        }
    }

    pub(super) fn field_of(&mut self, value: ExprId, pattern: ExprId, field: Name) -> ExprId {
        self.b.expr(Expr::Destructure {
            value,
            pattern,
            field,
        })
    }

    pub(super) fn element(&mut self, tuple: ExprId, index: u32) -> ExprId {
        self.b
            .member(tuple, index.to_string().as_str(), Space::DATA)
    }

    /// The pattern of a match arm, then its guard.
    pub(super) fn arm_pattern(&mut self, node: Node<'_>, value: ExprId) {
        for part in node.children() {
            if part.role() == "condition" {
                self.expression(part, Expected::NOTHING);
            } else {
                self.pattern(part, value);
            }
        }
    }
}

/// The parts of a tuple pattern with their positions. Those after a `..` have none that is known.
fn positions(pattern: Node<'_>) -> Vec<(Option<u32>, Node<'_>)> {
    let mut parts = Vec::new();
    let mut index = Some(0);
    for token in pattern.tokens().filter(|token| token.role() != "type") {
        match token.kind() {
            "," => index = index.map(|index| index + 1),
            "remaining_field_pattern" => index = None,
            "(" | ")" | "_" => {}
            _ => parts.push((index, token)),
        }
    }
    parts
}
