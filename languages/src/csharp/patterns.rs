//! Patterns and deconstruction, and the variables that they declare.

use rkg_graph::{ExprId, SiteKind, Space};

use super::calls::label_and_value;
use super::{Walker, name_of};
use crate::syntax::Node;

impl Walker<'_> {
    pub(super) fn type_test(&mut self, node: Node<'_>) -> ExprId {
        let value = self.optional(node.first_child());
        match (node.field("pattern"), node.field("right")) {
            (Some(pattern), _) => self.pattern(pattern, value),
            (None, Some(name)) => drop(self.type_or_constant(name)),
            (None, None) => {}
        }
        self.keyword_type("bool")
    }

    /// What follows `is` is parsed as a type, though it may be a constant.
    fn type_or_constant(&mut self, node: Node<'_>) -> ExprId {
        match (node.field("qualifier"), node.field("name")) {
            (Some(outer), Some(name)) if name.kind() == "identifier" => {
                let outer = self.type_or_constant(outer);
                let space = Space::TYPE.with(Space::DATA);
                let member = self.b.member(outer, name_of(name), space);
                self.b.read(member, name)
            }
            _ if node.kind() == "identifier" => self.receiver(node, Space::DATA),
            _ => self.class_of(node),
        }
    }

    pub(super) fn pattern(&mut self, node: Node<'_>, value: ExprId) {
        match node.kind() {
            "declaration_pattern" | "type_pattern" | "var_pattern" => {
                let ty = self.declared_type(node).unwrap_or(value);
                self.designation(node, ty);
            }
            "recursive_pattern" => {
                let ty = self.declared_type(node);
                let matched = ty.unwrap_or_else(|| self.present(value));
                self.subpatterns(node, matched);
                self.designation(node, matched);
            }
            "list_pattern" => {
                let item = self.item_of(value);
                for part in node
                    .children()
                    .filter(|one| one.kind().ends_with("_pattern"))
                {
                    let is_slice = part.kind() == "slice_pattern";
                    self.pattern(part, if is_slice { value } else { item });
                }
                self.designation(node, value);
            }
            "constant_pattern" => {
                for constant in node.children() {
                    self.receiver(constant, Space::DATA);
                }
            }
            "discard" => {}
            kind if kind.ends_with("_pattern") => {
                node.children().for_each(|part| self.pattern(part, value));
            }
            _ => self.statement(node),
        }
    }

    fn subpatterns(&mut self, node: Node<'_>, value: ExprId) {
        for (index, part) in (0..).zip(node.children_under("positional_pattern_clause")) {
            let element = self.part_of(value, index);
            self.pattern(part.children().last().unwrap_or(part), element);
        }
        for part in node.children_under("property_pattern_clause") {
            if let (Some(path), Some(pattern)) = (part.first_child(), part.children().nth(1)) {
                let names = path.subtree();
                let mut member = value;
                for name in names.filter(|one| one.kind() == "identifier") {
                    let holder = self.present(member);
                    member = self.b.member(holder, name_of(name), Space::DATA);
                    self.b.site(SiteKind::Read, member, name);
                }
                self.pattern(pattern, member);
            }
        }
    }

    /// Declares the name, or the names in brackets, that `node` ends with.
    pub(super) fn designation(&mut self, node: Node<'_>, value: ExprId) {
        if let Some(name) = node.field("name") {
            let ty = self.b.like(value);
            self.b.declare(name_of(name), ty);
        } else if let Some(names) = node.child("parenthesized_variable_designation") {
            self.deconstruct(names, value);
        }
    }

    /// Gives the parts of `value` to what is left of the `=` in `(var a, b) = value`.
    pub(super) fn deconstruct(&mut self, node: Node<'_>, value: ExprId) {
        match node.kind() {
            "declaration_expression" => {
                let ty = self.declared_type(node).unwrap_or(value);
                self.designation(node, ty);
            }
            "tuple_expression" | "parenthesized_variable_designation" => {
                for (index, part) in (0..).zip(node.children()) {
                    let element = self.part_of(value, index);
                    self.deconstruct(label_and_value(part).1, element);
                }
            }
            "identifier" if node.role() == "name" => {
                let ty = self.b.like(value);
                self.b.declare(name_of(node), ty);
            }
            _ => drop(self.target(Some(node))),
        }
    }

    /// A part of a tuple, or of a value that has a method to take it apart.
    pub(super) fn part_of(&mut self, whole: ExprId, index: u32) -> ExprId {
        if whole == ExprId::UNKNOWN {
            return whole;
        }
        let of = self.b.member(whole, "Deconstruct", Space::FUNCTION);
        let otherwise = self.b.parameter_of(of, index);
        self.b.element(whole, index, otherwise)
    }
}
