//! Statements and declarations, and the variables that they declare.

use rkg_graph::{ExprId, SiteKind, Space};

use super::members::initial_value;
use super::{Walker, name_of};
use crate::builder::{Origin, Walk};
use crate::syntax::Node;

impl Walker<'_> {
    pub(super) fn statements(&mut self, node: Node<'_>) {
        for child in node.children() {
            self.statement(child);
        }
    }

    pub(super) fn statement(&mut self, node: Node<'_>) {
        match node.kind() {
            "using_directive" => self.using(node),
            "namespace_declaration" | "file_scoped_namespace_declaration" => self.namespace(node),
            "class_declaration"
            | "struct_declaration"
            | "record_declaration"
            | "union_declaration"
            | "interface_declaration"
            | "enum_declaration"
            | "delegate_declaration" => self.class(node),
            "extension_declaration" => self.extension_block(node),
            "method_declaration"
            | "constructor_declaration"
            | "destructor_declaration"
            | "operator_declaration"
            | "conversion_operator_declaration"
            | "local_function_statement" => self.function(node),
            "field_declaration" | "event_field_declaration" => self.fields(node),
            "property_declaration" | "event_declaration" => self.property(node),
            "indexer_declaration" => self.indexer(node),
            "enum_member_declaration" => self.enum_member(node),
            "attribute" => self.attribute(node, SiteKind::Read),
            "extern_alias_directive"
            | "goto_statement"
            | "break_statement"
            | "continue_statement" => {}

            "variable_declaration" => self.variables(node),
            "catch_declaration" => {
                let ty = self.field_type(node, "type");
                self.designation(node, ty);
            }
            "block" => self.in_block(|this| this.block(node)),
            "foreach_statement" => self.in_block(|this| this.for_each(node)),
            "switch_statement" => self.switch_statement(node),
            "labeled_statement" => node.children().skip(1).for_each(|it| self.statement(it)),
            // What the condition of an `if` declares outlives it.
            "while_statement" | "do_statement" | "for_statement" | "using_statement"
            | "fixed_statement" | "catch_clause" => self.in_block(|this| this.statements(node)),
            "return_statement" => self.returned(node.first_child()),
            "yield_statement" => {
                let item = self.item_of(self.returns.expected);
                self.expecting(node.first_child(), item);
            }
            _ => drop(self.expression(node)),
        }
        if node.kind().ends_with("_statement") {
            self.skipped_branches_in(node);
        }
    }

    /// A local function is in scope in the whole of its block.
    pub(super) fn block(&mut self, node: Node<'_>) {
        if node.child("local_function_statement").is_some() {
            self.b.enter_scope();
        }
        self.statements(node);
    }

    pub(super) fn returned(&mut self, node: Option<Node<'_>>) {
        if node.is_some() {
            let value = self.expecting(node, self.returns.expected);
            self.returns.values.push(value);
        }
    }

    fn variables(&mut self, node: Node<'_>) {
        let declared = self.declared_type(node);
        let holder = node.parent().unwrap_or(node);
        let declarators = node.children();
        for declarator in declarators.filter(|one| one.kind() == "variable_declarator") {
            let expected = declared.unwrap_or(ExprId::UNKNOWN);
            let value = self.expecting(initial_value(declarator), expected);
            let Some(name) = declarator.field("name") else {
                continue;
            };
            let ty = declared.unwrap_or_else(|| self.b.like(value));
            self.b.declare(name_of(name), ty);
            if declared.is_some() {
                self.b.note_initial_value(name_of(name), value);
            }
            if holder.child("using").is_some() {
                let is_async = holder.child("await").is_some();
                self.implicit_call(ty, if is_async { "DisposeAsync" } else { "Dispose" }, name);
            }
        }
    }

    fn for_each(&mut self, node: Node<'_>) {
        let declared = self.declared_type(node);
        let collection = self.optional(node.field("right"));
        let method = match node.child("await") {
            Some(_) => "GetAsyncEnumerator",
            None => "GetEnumerator",
        };
        let enumerator = self.implicit_call(collection, method, node);
        let item = self.b.member(enumerator, "Current", Space::DATA);
        match node.field("left") {
            Some(name) if name.kind() == "identifier" => {
                let ty = declared.unwrap_or_else(|| self.b.like(item));
                self.b.declare(name_of(name), ty);
                self.b.set_origin(name_of(name), Origin::Value(item));
            }
            Some(parts) => self.deconstruct(parts, item),
            None => {}
        }
        if let Some(body) = node.field("body") {
            self.statement(body);
        }
    }

    /// What a loop over the collection is given.
    pub(super) fn item_of(&mut self, collection: ExprId) -> ExprId {
        if collection == ExprId::UNKNOWN {
            return collection;
        }
        let enumerator = self.b.call_method(collection, "GetEnumerator", &[]);
        let item = self.b.member(enumerator, "Current", Space::DATA);
        self.b.like(item)
    }

    fn switch_statement(&mut self, node: Node<'_>) {
        let subject = self.optional(node.field("value"));
        self.in_block(|this| {
            let sections = node.children_in("body");
            for part in sections.flat_map(Node::children) {
                match part.kind().ends_with("_pattern") {
                    true => this.pattern(part, subject),
                    false => this.statement(part),
                }
            }
        });
    }

    pub(super) fn switch_expression(&mut self, node: Node<'_>, expected: ExprId) -> ExprId {
        let subject = self.optional(node.first_child());
        let mut values = Vec::new();
        for arm in node.children().skip(1) {
            self.in_block(|this| {
                for (index, part) in arm.children().enumerate() {
                    match part.kind() {
                        _ if index == 0 => this.pattern(part, subject),
                        "when_clause" => this.statements(part),
                        _ => values.push(this.expecting(Some(part), expected)),
                    }
                }
            });
        }
        self.b.union(values)
    }
}
