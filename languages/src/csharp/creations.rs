//! `new` in its forms, initializers, and collection expressions.

use rkg_graph::{ExprId, SiteKind, Space};

use super::types::{ARRAY, COLLECTION, UNTYPED, with_names};
use super::{Walker, name_of};
use crate::syntax::Node;

impl Walker<'_> {
    pub(super) fn creation(&mut self, node: Node<'_>) -> ExprId {
        let Some(ty) = node.field("type") else {
            return ExprId::UNKNOWN;
        };
        let class = self.class_of(ty);
        let built = self.b.instance(class);
        let last = ty.field("name").unwrap_or(ty);
        let name = last.child("identifier").unwrap_or(last);
        self.call(class, node.field("arguments"), name);
        self.initializer(node.field("initializer"), built);
        built
    }

    /// `new(...)`, which builds what is expected of it. So it tells that place nothing of its type.
    pub(super) fn implicit_creation(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let built = self.present(expected);
        let class = self.b.type_of(built);
        let keyword = node.child("new").unwrap_or(node);
        self.call(class, node.child("argument_list"), keyword);
        self.initializer(node.child("initializer_expression"), built);
        ExprId::UNKNOWN
    }

    /// What is between the braces: members and elements to assign, or items to add.
    pub(super) fn initializer(&mut self, list: Option<Node<'_>>, built: ExprId) {
        for item in list.into_iter().flat_map(Node::children) {
            let left = item.field("left");
            match left.filter(|_| item.kind() == "assignment_expression") {
                Some(name) if name.kind() == "identifier" => {
                    self.initialize(built, name, item.field("right"));
                }
                Some(index) if index.kind() == "element_binding_expression" => {
                    let element = self.element(built, index);
                    self.assigned(item.field("right"), element, element);
                }
                _ => {
                    let add = self.b.member(built, "Add", Space::FUNCTION);
                    match item.kind() {
                        "initializer_expression" => self.call_with(add, item.children()),
                        _ => self.call_with(add, [item].into_iter()),
                    };
                    self.b
                        .named_site(SiteKind::Implicit, add, item, "Add".into());
                }
            }
        }
    }

    fn initialize(&mut self, built: ExprId, name: Node<'_>, value: Option<Node<'_>>) {
        let member = self.b.member(built, name_of(name), Space::DATA);
        self.b.site(SiteKind::Write, member, name);
        self.assigned(value, member, member);
    }

    /// `record with { Name = value }`.
    pub(super) fn copy(&mut self, node: Node<'_>) -> ExprId {
        let original = self.optional(node.first_child());
        for change in node.children().skip(1) {
            if let Some(name) = change.first_child() {
                self.initialize(original, name, change.children().nth(1));
            }
        }
        self.b.like(original)
    }

    /// `new { Name = value, other.Size }`.
    pub(super) fn anonymous_object(&mut self, node: Node<'_>) -> ExprId {
        let mut members = Vec::new();
        let mut tokens = node.code_tokens().peekable();
        while let Some(first) = tokens.next() {
            if matches!(first.kind(), "new" | "{" | "," | "}") {
                continue;
            }
            let value = match tokens.next_if(|next| next.kind() == "=") {
                Some(_) => tokens.next(),
                None => Some(first),
            };
            let value = self.optional(value);
            members.push((implied_name(first), self.b.like(value)));
        }
        self.b.object(with_names(&members), Space::VALUE, None)
    }

    pub(super) fn array(&mut self, node: Node<'_>) -> ExprId {
        let items = node.child("initializer_expression");
        if node.field("type").is_some() {
            let array = self.field_type(node, "type");
            self.initializer(items, array);
            return array;
        }
        let items = items.into_iter().flat_map(Node::children);
        let values: Vec<_> = items.map(|item| self.expression(item)).collect();
        let element = self.b.union(values);
        self.b.builtin_instance(ARRAY, &[element])
    }

    /// `[a, ..rest]`, which fits any collection.
    pub(super) fn collection(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let wanted = self.item_of(expected);
        let mut values = Vec::new();
        for element in node.children().filter_map(Node::first_child) {
            let value = self.expecting(element.first_child(), wanted);
            values.push(match element.kind() {
                "spread_element" => self.item_of(value),
                _ => value,
            });
        }
        let element = match values.is_empty() {
            true => self.b.builtin_instance(UNTYPED, &[]),
            false => self.b.union(values),
        };
        self.b.builtin_instance(COLLECTION, &[element])
    }
}

/// The name that a member of a tuple or an anonymous object takes from its value.
pub(super) fn implied_name(value: Node<'_>) -> Option<rkg_graph::Name> {
    match value.kind() {
        "identifier" => Some(name_of(value)),
        "member_access_expression" | "member_binding_expression" => {
            value.field("name").map(name_of)
        }
        "conditional_access_expression" => implied_name(value.children().last()?),
        _ => None,
    }
}
